"""Says what an action does, in a few plain words."""

from __future__ import annotations

import unicodedata

from tapdeck_agents.actions import Action, Ask, Done, Fail, Key, Open, Point, Type, Wait, points
from tapdeck_agents.language import tr, tr_noop

_KEYS = {
    "back": tr_noop("Press Back"),
    "home": tr_noop("Press Home"),
    "recents": tr_noop("Press Recents"),
    "enter": tr_noop("Press Enter"),
    "menu": tr_noop("Press Menu"),
    "backspace": tr_noop("Press Backspace"),
    "delete": tr_noop("Press Delete"),
    "tab": tr_noop("Press Tab"),
    "up": tr_noop("Press Up"),
    "down": tr_noop("Press Down"),
    "left": tr_noop("Press Left"),
    "right": tr_noop("Press Right"),
    "volume up": tr_noop("Press Volume up"),
    "volume down": tr_noop("Press Volume down"),
    "mute": tr_noop("Press Mute"),
    "power": tr_noop("Press Power"),
    "camera": tr_noop("Press Camera"),
}
_SWIPES = {
    "up": tr_noop("Swipe up"),
    "down": tr_noop("Swipe down"),
    "left": tr_noop("Swipe left"),
    "right": tr_noop("Swipe right"),
}
#: By the kind of a press, or the direction of a drag.
_ON_TARGET = {
    "tap": tr_noop("Tap {target}"),
    "double_tap": tr_noop("Double tap {target}"),
    "long_press": tr_noop("Long press {target}"),
    "up": tr_noop("Drag {target} up"),
    "down": tr_noop("Drag {target} down"),
    "left": tr_noop("Drag {target} left"),
    "right": tr_noop("Drag {target} right"),
}
_AT_POINT = {
    "tap": tr_noop("Tap at {x}, {y}"),
    "double_tap": tr_noop("Double tap at {x}, {y}"),
    "long_press": tr_noop("Long press at {x}, {y}"),
    "up": tr_noop("Drag at {x}, {y} up"),
    "down": tr_noop("Drag at {x}, {y} down"),
    "left": tr_noop("Drag at {x}, {y} left"),
    "right": tr_noop("Drag at {x}, {y} right"),
}


def describe(action: Action | None, target: str = "") -> str:
    """`target` is the name of the element under the finger, if it has one."""
    match action:
        case None:
            return tr("No action")
        case Type():
            return _typing(action)
        case Key() if action.key in _KEYS:
            return tr(_KEYS[action.key])
        case Key():  # One that only a flow may press, under the name that the flow has for it.
            return tr("Press {key}", key=action.key.capitalize())
        case Open():
            return tr("Open {app}", app=short(action.app))
        case Wait():
            return (
                tr("Wait", "step title")
                if action.seconds is None
                else tr("Wait {seconds:g} s", seconds=action.seconds)
            )
        case Ask():
            return tr("Ask {question}", question=quoted(action.text))
        case Done():
            return (
                tr("Done: {answer}", answer=short(action.text)) if action.text else tr("Done", "step title")
            )
        case Fail():
            return (
                tr("Give up: {why}", why=short(action.text)) if action.text else tr("Give up", "step title")
            )
    start, *end = points(action)
    if action.kind == "swipe":
        return tr(_SWIPES[heading(start, end[0])])
    way = heading(start, end[0]) if end else action.kind
    return (
        tr(_ON_TARGET[way], target=quoted(target)) if target else tr(_AT_POINT[way], x=start[0], y=start[1])
    )


def heading(start: Point, end: Point) -> str:
    dx, dy = end[0] - start[0], end[1] - start[1]
    if abs(dx) > abs(dy):
        return "right" if dx > 0 else "left"
    return "down" if dy > 0 else "up"


def quoted(text: str) -> str:
    return f"“{short(text)}”"


def short(text: str, limit: int = 80) -> str:
    line = text.replace("\r", "").replace("\n", " ⏎ ")
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _typing(action: Type) -> str:
    text = quoted(action.text)
    if action.clear and action.submit:
        return tr("Clear the field and type {text} and submit", text=text)
    if action.clear:
        return tr("Clear the field and type {text}", text=text)
    return tr("Type {text} and submit", text=text) if action.submit else tr("Type {text}", text=text)


def folded(text: str) -> str:
    """For comparing: full-width forms, letter case and runs of spaces make no difference."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def join_surrogates(text: str, errors: str = "replace") -> str:
    """Make one character of each emoji that came as two halves. `errors` says what becomes of a lone half."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", errors)
