"""A screen as an outside caller sees it, and the reading of an action that names one of its elements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from PIL.Image import Image

from console_app.errors import BadInput
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import Action, Point
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.dialects.marks import marks_of
from tapdeck_agents.elements import Element
from tapdeck_agents.literal import find
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

_LONGEST_TEXT = 300
_MOST_TEXTS = 8
#: The keys that may stand in for a point.
PLACES = {"element": ("x", "y"), "to_element": ("x2", "y2")}


@dataclass(frozen=True)
class ScreenElement:
    """Something on the screen that a finger can reach."""

    #: No other screen of the connection has it, so an old number can never hit something else.
    number: int
    #: Its kind, name and state, as in `Switch “Wi-Fi”, on`.
    summary: str
    #: The words on it, or for a field its hint and its content.
    texts: tuple[str, ...]
    id: str
    #: Where a tap reaches it.
    point: Point

    @property
    def words(self) -> str:
        """The summary, with the texts that it leaves out."""
        more = "".join(f" · “{text}”" for text in self.texts if f"“{text}”" not in self.summary)
        return self.summary + more

    def __str__(self) -> str:
        return f"[{self.number}] {self.words} @{self.point[0]},{self.point[1]}"


@dataclass(frozen=True, eq=False)
class ScreenView:
    """What the phone shows, with secrets painted out and named."""

    _screen: Screen = field(repr=False)
    elements: tuple[ScreenElement, ...]
    toasts: tuple[str, ...] = ()
    #: Why the phone gave no UI tree. Any elements are then words that were read from the picture.
    no_tree: str = ""

    @property
    def app(self) -> str:
        """The package in front, or "" when it is not known."""
        return self._screen.app

    @property
    def picture(self) -> Image:
        return self._screen.picture.copy()

    def thumbnail(self, longest_side: int) -> Image:
        """A copy of the picture that is no larger than this."""
        whole = self._screen.picture
        scale = min(1, longest_side / max(whole.size))
        size = max(1, round(whole.width * scale)), max(1, round(whole.height * scale))
        return self._screen.scaler(size) if self._screen.scaler else whole.resize(size)


class Numbering:
    """Numbers the elements of one caller's screens. A screen that has not changed keeps its numbers."""

    def __init__(self) -> None:
        self.shown: tuple[ScreenElement, ...] = ()
        self.next = 1

    def number(self, elements: Sequence[ScreenElement]) -> tuple[ScreenElement, ...]:
        if list(elements) != [replace(element, number=0) for element in self.shown]:
            self.shown = tuple(replace(e, number=n) for n, e in enumerate(elements, self.next))
            self.next += len(elements)
        return self.shown

    def point(self, number: int) -> Point:
        for element in self.shown:
            if element.number == number:
                return element.point
        raise BadInput(
            f"Element {number} is not on the screen that was seen last. Observe, and choose again."
        )


def elements_of(screen: Screen) -> list[ScreenElement]:
    """In reading order, and not yet numbered. It may block."""
    found, tree = [], screen.tree
    for mark in marks_of(screen, screen.picture.size) if tree else ():
        if tree and mark.words and (hit := tree.at(*mark.point)):
            texts = [short(text, _LONGEST_TEXT) for part in tree.family(hit) for text in _texts(part)]
            shown = tuple(dict.fromkeys(texts))[:_MOST_TEXTS]
            found.append(ScreenElement(0, mark.words, shown, hit.id.rpartition("/")[2], mark.point))
    return found


def _texts(element: Element) -> Sequence[str]:
    if not element.editable:
        return element.names[:1] if element.box.share else ()
    return list(
        filter(None, (element.hint or element.description, "" if element.password else element.value))
    )


def read_action(data: Mapping[str, Any], points: Mapping[str, Point]) -> Action:
    """`points` are those of the elements that it names. Nothing in it is passed over."""
    given = {name: value for name, value in data.items() if value is not None and name not in PLACES}
    for place, point in points.items():
        if given.keys() & PLACES[place]:
            raise BadInput(f"The action has both {place} and a point. Give one of them.")
        given |= zip(PLACES[place], point, strict=True)
    try:
        action = from_json(given)
    except InvalidAction as error:
        raise BadInput(f"That is not an action: {error}.") from None
    unread = given.keys() - {"kind", *(one.name for one in fields(action))}
    if place := next((place for place in points if unread & set(PLACES[place])), ""):
        advice = "Tap the field first." if action.kind == "type" else "Leave it out."
        raise BadInput(f"{action.kind} takes no {place}. {advice}")
    if unread:
        raise BadInput(f"{action.kind} takes no {short(', '.join(sorted(map(str, unread))))}. Leave it out.")
    return action


def named_points(tree: Tree | None, name: str) -> list[Point]:
    """Of the elements that nothing covers and that have this whole text or id."""
    return list(filter(None, map(tree.exposed_point, find(tree, name, whole=True)))) if tree else []


def not_one(name: str, count: int, no_tree: str) -> BadInput:
    if no_tree:
        return BadInput(f"{quoted(name)} cannot be looked for: {no_tree}. Give a point.")
    found = f"{count} elements are" if count else "No element is"
    return BadInput(f"{found} called {quoted(name)}. Observe, and give a whole text, a number or a point.")
