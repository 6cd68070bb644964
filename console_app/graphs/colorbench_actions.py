"""Actions as ColorBench's graphs spell them: in pixels, and with its names."""

import math
from typing import Any

from console_app.benchmarks.colorbench.trajectories import in_colorbench_words
from tapdeck_agents.actions import (
    DIRECTIONS,
    KEYS,
    SCALE,
    Action,
    Done,
    Fail,
    Flick,
    Key,
    LongPress,
    Open,
    Point,
    Swipe,
    Tap,
    Type,
    Wait,
    on_screen,
)
from tapdeck_agents.describe import heading
from tapdeck_agents.elements import Box
from tapdeck_agents.pictures import Size

Spelt = dict[str, Any]

PRESSES = ("click", "long_press")
_KINDS = {"input_text": "type", "input": "type", "long_click": "long_press", "open_app": "open"}


def spelt(action: Action, size: Size, box: Box | None = None) -> Spelt | None:
    """None for what no graph holds, such as a double tap."""
    words = None if isinstance(action, Done | Fail) else in_colorbench_words(action, size)
    if words and box and isinstance(action, Tap | LongPress):
        words["bbox"] = _pixel_box(box, size)
    return words


def action_of(action: Spelt, size: Size) -> Action:
    """The other way round, on a picture of this size."""
    kind = action["action_type"]

    def point(x: float, y: float) -> Point:
        return on_screen(x * SCALE / size[0]), on_screen(y * SCALE / size[1])

    if kind in PRESSES:
        left, top, right, bottom = action.get("bbox", (0, 0, 0, 0))
        at = point(action.get("x", (left + right) / 2), action.get("y", (top + bottom) / 2))
        return Tap(*at) if kind == "click" else LongPress(*at)
    if kind == "swipe":
        x1, y1, x2, y2 = corners = [action.get(name, "") for name in ("x1", "y1", "x2", "y2")]
        known = all(isinstance(value, int) for value in corners)
        return Swipe(*point(x1, y1), *point(x2, y2)) if known else Flick(action["direction"])
    if kind == "system_button":
        return Key(action["button"])
    return Type(action["text"]) if kind == "type" else Open(action["app"]) if kind == "open" else Wait()


def _pixel_box(box: Box, size: Size) -> list[int]:
    """Its last pixels, since a graph counts a box's edges as inside and neighbours must not overlap."""
    left, top, right, bottom = (round(v * side / SCALE) for v, side in zip(box, size * 2, strict=True))
    return [left, top, max(left, right - 1), max(top, bottom - 1)]


def respelt(written: Any) -> Spelt | None:
    """From any of the spellings that ColorBench's tools write. None if it is unknown or incomplete."""
    try:
        kind = written["action_type"].strip().lower()
        action: Spelt = written | {"action_type": (kind := _KINDS.get(kind, kind))}
        if kind in PRESSES:
            action |= {axis: _number(action[axis]) for axis in "xy" if "bbox" not in action or axis in action}
            if "bbox" in action:
                left, top, right, bottom = map(_number, action["bbox"])
                action["bbox"] = [left, top, right, bottom]
        elif kind == "swipe" and action.get("direction") not in DIRECTIONS:
            corners = [action.get(name) for name in ("x1", "y1", "x2", "y2")]
            ends = [*action["touch_xy"], *action["lift_xy"]] if "touch_xy" in action else corners
            return _swipe(*map(_number, ends))
        elif kind == "open":
            return {"action_type": kind, "app": (action.get("app") or action["details"]).strip()}
        elif kind == "system_button":
            button = (action.get("button") or action["button_type"]).lower()
            return {"action_type": kind, "button": button} if button in KEYS else None
        elif kind not in ("swipe", "wait") and not (kind == "type" and isinstance(action["text"], str)):
            return None
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        return None
    return action


def _swipe(x1: int, y1: int, x2: int, y2: int) -> Spelt:
    corners = {"x1": x1, "y1": y1, "x2": x2, "y2": y2}
    return {"action_type": "swipe", "direction": heading((x1, y1), (x2, y2)), **corners}


def _number(value: Any) -> int:
    """Some tools write them as text."""
    return math.trunc(float(value))
