"""A laid-out screen: the one immutable tree that is painted, dumped as XML and tapped."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from console_app.screen.hierarchy import SYSTEM_UI

WIDTH, HEIGHT = SIZE = (1080, 2400)
STATUS_BAR = 110


class Rect(NamedTuple):
    """A rectangle in the practice phone's pixels."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def cut(self, to: Rect) -> Rect:
        return Rect(*map(max, self[:2], to[:2]), *map(min, self[2:], to[2:]))

    def inset(self, left: int, top: int, right: int, bottom: int) -> Rect:
        return Rect(self.left + left, self.top + top, self.right - right, self.bottom - bottom)

    def middle(self, width: int, height: int, *, left: int | None = None) -> Rect:
        """A rectangle of this size at the centre, or at the same height starting from `left`."""
        left = self.left + (self.width - width) // 2 if left is None else left
        top = self.top + (self.height - height) // 2
        return Rect(left, top, left + width, top + height)


SCREEN = Rect(0, 0, WIDTH, HEIGHT)


class ShapeMark(NamedTuple):
    """A filled rectangle, perhaps with round corners."""

    box: Rect
    color: str
    radius: int = 0


class Gradient(NamedTuple):
    """A rectangle that fades from one colour to another."""

    box: Rect
    top: str
    bottom: str


class Shade(NamedTuple):
    """Darkens everything painted before it."""

    brightness: float


class IconMark(NamedTuple):
    """An icon to paint."""

    box: Rect
    color: str
    name: str


class TextMark(NamedTuple):
    """Text in a box of fixed size, so that bounds do not depend on the fonts of the computer."""

    box: Rect
    color: str
    text: str
    size: int
    bold: bool = False
    align: str = "left"
    lines: int = 1
    #: A field's text starts at the top, and loses its beginning rather than its end.
    editing: bool = False
    cursor: str = ""


Paint = ShapeMark | Gradient | Shade | IconMark | TextMark


@dataclass(frozen=True)
class View:
    """One laid-out view of the practice phone, as Android's View is."""

    box: Rect
    #: An Android class, by its short name if it is in android.widget.
    cls: str
    id: str = ""
    text: str = ""
    description: str = ""
    hint: str = ""
    #: The attributes that are true, such as "checked".
    flags: tuple[str, ...] = ()
    marks: tuple[Paint, ...] = ()
    children: tuple[View, ...] = ()
    #: How many pixels its content can scroll.
    reach: int = 0
    tap: Callable[[], None] | None = field(default=None, compare=False)
    hold: Callable[[], None] | None = field(default=None, compare=False)

    def under(self, x: float, y: float) -> Iterator[View]:
        """The views at a point, innermost first."""
        if self.box.contains(x, y):
            for child in reversed(self.children):
                yield from child.under(x, y)
            yield self


class Scene(NamedTuple):
    """All that the practice phone shows at one moment."""

    package: str
    status_bar: View
    #: The window in front, which alone takes input and shows in the UI tree.
    window: View
    #: What is painted under a dialog.
    behind: tuple[View, ...] = ()


def line_height(size: int) -> int:
    return round(size * 1.36)


_FLAGS = ("checkable", "checked", "focused", "password", "selected")
_SPECIAL = re.compile('[&<>"\x00-\x1f]')


def dump(scene: Scene, *, canvas: bool = False) -> str:
    window = View(SCREEN, "android.view.SurfaceView") if canvas else scene.window
    windows = _node(window, 0, scene.package, SCREEN) + _node(scene.status_bar, 1, SYSTEM_UI, SCREEN)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<hierarchy rotation="0">{windows}</hierarchy>'


def _node(view: View, index: int, package: str, clip: Rect) -> str:
    box = view.box.cut(clip)
    if box.empty or view.cls == "Space":
        return ""
    flags = {name: name in view.flags for name in _FLAGS} | {
        "clickable": view.tap is not None,
        "long-clickable": view.hold is not None,
        "focusable": view.tap is not None,
        "scrollable": view.reach > 0,
        "enabled": True,
    }
    attributes = {
        "index": str(index),
        "text": view.text,
        "resource-id": view.id and f"{package}:id/{view.id}",
        "class": view.cls if "." in view.cls else f"android.widget.{view.cls}",
        "package": package,
        "content-desc": view.description,
        "hint": view.hint,
        **{name: str(value).lower() for name, value in flags.items()},
        "bounds": "[{},{}][{},{}]".format(*box),
    }
    head = " ".join(f'{name}="{_escaped(value)}"' for name, value in attributes.items())
    children = "".join(_node(child, i, package, box) for i, child in enumerate(view.children))
    return f"<node {head}>{children}</node>"


def _escaped(text: str) -> str:
    # Control characters too are written as references, as Android writes them.
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", text)
