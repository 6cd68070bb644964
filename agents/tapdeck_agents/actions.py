"""The actions an agent may propose. Points run from 0 to 1000 on each axis, from the top left."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

SCALE = 1000

KEYS = (
    "back", "home", "recents", "enter", "menu", "backspace", "delete", "tab",
    "up", "down", "left", "right",
)  # fmt: skip

#: The phone's own buttons, which some vendors' prompts offer. They are no words of the literal agent.
BUTTONS = ("volume up", "volume down", "mute", "power", "camera")

#: The further keys that a flow may press, as Maestro spells them. No model may propose one but a button.
FLOW_KEYS = (
    "lock", "power", "escape", "volume up", "volume down",
    "remote dpad up", "remote dpad down", "remote dpad left", "remote dpad right", "remote dpad center",
    "remote media play pause", "remote media stop", "remote media next", "remote media previous",
    "remote media rewind", "remote media fast forward",
    "remote system navigation up", "remote system navigation down",
    "remote button a", "remote button b", "remote menu",
    "tv input", "tv input hdmi 1", "tv input hdmi 2", "tv input hdmi 3",
)  # fmt: skip

#: The way the finger moves, as a unit vector.
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}

Point = tuple[int, int]


@dataclass(frozen=True)
class Tap:
    """Tap a point."""

    kind: ClassVar[str] = "tap"
    x: int
    y: int


@dataclass(frozen=True)
class DoubleTap:
    """Tap a point twice in quick succession."""

    kind: ClassVar[str] = "double_tap"
    x: int
    y: int


@dataclass(frozen=True)
class LongPress:
    """Hold a finger on a point."""

    kind: ClassVar[str] = "long_press"
    x: int
    y: int
    seconds: float | None = None


@dataclass(frozen=True)
class Swipe:
    """Move a finger from one point to another."""

    kind: ClassVar[str] = "swipe"
    x: int
    y: int
    x2: int
    y2: int
    seconds: float | None = None


@dataclass(frozen=True)
class Flick:
    """A swipe given by the finger's direction, and perhaps by where it starts."""

    kind: ClassVar[str] = "swipe"
    direction: str
    x: int | None = None
    y: int | None = None

    def path(self) -> Swipe:
        """Two fifths of the screen, ending short of the edge."""
        dx, dy = DIRECTIONS[self.direction]
        x = 500 - 200 * dx if self.x is None else self.x
        y = 500 - 200 * dy if self.y is None else self.y

        def end(start: int, sign: int) -> int:
            return max(min(start, 20), min(max(start, SCALE - 20), start + 400 * sign))

        return Swipe(x, y, end(x, dx), end(y, dy))


@dataclass(frozen=True)
class Drag:
    """Press until the thing lifts, move it, and let go."""

    kind: ClassVar[str] = "drag"
    x: int
    y: int
    x2: int
    y2: int


@dataclass(frozen=True)
class Type:
    """Type text into the focused field, perhaps clearing it first and pressing Enter afterwards."""

    kind: ClassVar[str] = "type"
    text: str
    #: Press Enter afterwards.
    submit: bool = False
    #: Empty the field first.
    clear: bool = False


@dataclass(frozen=True)
class Key:
    """Press one of the phone's keys, such as "back"."""

    kind: ClassVar[str] = "key"
    key: str


@dataclass(frozen=True)
class Open:
    """Start an app by its name or its package."""

    kind: ClassVar[str] = "open"
    app: str


@dataclass(frozen=True)
class Wait:
    """Do nothing for a while."""

    kind: ClassVar[str] = "wait"
    seconds: float | None = None


@dataclass(frozen=True)
class Ask:
    """Put a question to the operator."""

    kind: ClassVar[str] = "ask"
    text: str


@dataclass(frozen=True)
class Done:
    """End the task as finished, with its answer if it has one."""

    kind: ClassVar[str] = "done"
    text: str = ""


@dataclass(frozen=True)
class Fail:
    """Give the task up, with the reason."""

    kind: ClassVar[str] = "fail"
    text: str = ""


Press = Tap | DoubleTap | LongPress
Stroke = Swipe | Flick | Drag
Action = Press | Stroke | Type | Key | Open | Wait | Ask | Done | Fail


def points(action: Action | None) -> tuple[Point, ...]:
    """Where the finger lands, then where it lifts if that is elsewhere."""
    if isinstance(action, Flick):
        action = action.path()
    if isinstance(action, Swipe | Drag):
        return (action.x, action.y), (action.x2, action.y2)
    if isinstance(action, Press):
        return ((action.x, action.y),)
    return ()


def on_screen(value: float) -> int:
    """The nearest valid coordinate."""
    return max(0, min(SCALE, round(value)))
