"""One node of a UI tree, and the rectangle it covers."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tapdeck_agents.actions import SCALE, Point, on_screen

Layer = Literal["app", "system", "keyboard"]

_LEAST_CONFIDENCE = 0.4


class Box(NamedTuple):
    """A rectangle in the 0 to 1000 space. It keeps fractions, so that pixels can be recovered."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(0.0, self.right - self.left)

    @property
    def height(self) -> float:
        return max(0.0, self.bottom - self.top)

    @property
    def share(self) -> float:
        """The part of the screen it covers, from 0 to 1."""
        left, top, right, bottom = self
        return (right - left) * (bottom - top) / SCALE**2 if right > left and bottom > top else 0.0

    @property
    def centre(self) -> Point:
        return on_screen((self.left + self.right) / 2), on_screen((self.top + self.bottom) / 2)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def encloses(self, other: Box) -> bool:
        """Whether nearly all of the other lies inside it."""
        return self.intersection(other).share >= 0.9 * other.share > 0

    def intersection(self, other: Box) -> Box:
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def union(self, other: Box) -> Box:
        """The box around both. An empty one is nowhere, and adds nothing."""
        if not (self.share and other.share):
            return self if self.share else other
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


@dataclass(frozen=True)
class Element:
    """One node of a UI tree."""

    #: Its place in ``Tree.elements``, which lists parents before their children.
    index: int
    #: None for the root of a window.
    parent: int | None
    box: Box
    cls: str = ""
    package: str = ""
    id: str = ""
    text: str = ""
    description: str = ""
    hint: str = ""
    layer: Layer = "app"
    clickable: bool = False
    long_clickable: bool = False
    scrollable: bool = False
    checkable: bool = False
    checked: bool = False
    enabled: bool = True
    focused: bool = False
    selected: bool = False
    password: bool = False
    #: Its text is known to be its placeholder, though the tree gives no hint.
    showing_hint: bool = False
    #: Among its siblings, from 1: a higher one is drawn later. 0 where the dump does not say.
    drawing_order: int = 0
    #: "ocr" for words that were read from the picture. Nothing is known of those but their text and place.
    source: Literal["tree", "ocr"] = "tree"
    #: From 0 to 1: how sure the reading of its least sure character is.
    confidence: float = 1.0
    #: For such words, the blank around them, which is probably their row or their button.
    surface: Box | None = None

    @property
    def by_sight(self) -> bool:
        return self.source == "ocr"

    @property
    def doubtful(self) -> bool:
        """Whether its text may well be misread, and so proves nothing."""
        return self.confidence < _LEAST_CONFIDENCE

    @property
    def is_stray(self) -> bool:
        """Whether it was read from the picture, and is a misreading or an icon taken for a letter."""
        return self.by_sight and (self.doubtful or sum(map(str.isalnum, self.text)) < 2)

    @property
    def editable(self) -> bool:
        return self.password or self.cls.endswith(("EditText", "AutoCompleteTextView", "SearchAutoComplete"))

    @property
    def actionable(self) -> bool:
        return self.clickable or self.long_clickable or self.checkable or self.editable

    @property
    def names(self) -> tuple[str, ...]:
        """What a person might call it, best first. A field's hint outlasts its content."""
        if self.editable:
            names = (self.hint, self.description, self.text)
        else:
            names = (self.text, self.description, self.hint)
        return tuple(" ".join(name.split()) for name in names if name.strip())

    @property
    def value(self) -> str:
        """A field's content. Android reports the hint as the text of an empty field."""
        return "" if self.showing_hint or self.text == self.hint else self.text


EMOJI = re.compile("[\U00010000-\U0010ffff]")


def as_dumped(text: str) -> str:
    return EMOJI.sub("..", text)
