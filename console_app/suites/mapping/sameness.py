"""Says whether two looks show one screen in one state. A typed word or a flipped switch makes another.

A wrong merge would let an agent skip a step and still score, so in doubt the answer is mostly no.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image, ImageFilter

from console_app.device.fine_print import Shades, difference, fine_print
from console_app.device.frames import Size, StillFrame
from console_app.run.recheck import steady
from console_app.suites.mapping.atlas import is_launcher
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

#: The share of two trees' elements, and of two pictures' blocks, that must agree for there to be a doubt.
_CLOSE_TREES = 0.8
_CLOSE_PICTURES = 0.97
#: With equal trees, a map, a photo or a web page may still fill this much of the picture differently.
_UNSEEN_BY_TREE = 0.05
_BLOCK = 6
#: Levels of 255, in the mean of a block.
_SHADE = 10
#: In the 0 to 1000 space.
_DRIFT = 6
_CLOCK = re.compile(r"#\s*(?:[ap]m|ago|前)?", re.IGNORECASE)


class Look:
    """The picture is asked for only when the tree does not settle the question."""

    def __init__(
        self, picture: Callable[[], Image.Image | None], app: str = "", tree: Tree | None = None
    ) -> None:
        self.picture = picture
        self.app = app
        self.tree = tree
        #: Known once the picture has been read.
        self.size: Size | None = None

    @cached_property
    def fine(self) -> Shades | None:
        picture = self.picture()
        self.size = picture.size if picture else None
        return fine_print(StillFrame(picture)) if picture else None

    @cached_property
    def coarse(self) -> Shades | None:
        return None if self.fine is None else np.asarray(Image.fromarray(self.fine).reduce(_BLOCK))

    @cached_property
    def elements(self) -> list[Element]:
        """Layouts are left out: they come and go without showing."""
        return [e for e in self.tree.content if e.names or e.actionable] if self.tree else []

    @cached_property
    def words(self) -> Counter[tuple[str, ...]]:
        return Counter(self._words(e) for e in self.elements)

    @cached_property
    def state(self) -> object:
        """What the user has set."""
        fields = [(e.id, e.value, e.focused) for e in self.elements if e.editable]
        chosen = [(e.id, e.names) for e in self.tree.content if e.checked or e.selected] if self.tree else []
        switches = [(e.checked, e.enabled) for e in self.elements if e.checkable or not e.enabled]
        return fields, chosen, switches, bool(self.tree and self.tree.keyboard)

    def _words(self, element: Element) -> tuple[str, ...]:
        assert self.tree
        # A time that can be tapped is one that the user sets.
        ticks = all(_CLOCK.fullmatch(steady(name)) for name in element.names)
        passive = ticks and not self.tree.control(element).actionable
        return element.cls, element.id, *(("#",) if passive else element.names)


@dataclass(frozen=True)
class Likeness:
    same: bool
    sure: bool
    #: From 0 to 1, to choose among doubts.
    closeness: float = 0.0
    #: Nothing but the status bar or a cursor tells them apart, so one picture will do for both.
    twins: bool = False


_APART = Likeness(False, True)


def likeness(one: Look, other: Look) -> Likeness:
    if one.app and other.app and one.app != other.app:
        return _APART
    return _by_trees(one, other) if one.tree and other.tree else _by_pictures(one, other)


def _by_trees(one: Look, other: Look) -> Likeness:
    shared = 2 * (one.words & other.words).total() / max(1, one.words.total() + other.words.total())
    if shared < _CLOSE_TREES or one.state != other.state:
        return _APART
    if one.words != other.words:
        # A home screen's widgets and badges change by themselves, and every session begins there.
        return Likeness(is_launcher(one.app), False, shared)
    if any(
        abs(a.box.top - b.box.top) > _DRIFT or abs(a.box.left - b.box.left) > _DRIFT
        for a, b in zip(one.elements, other.elements, strict=True)
        if a.names == b.names
    ):
        return Likeness(False, False, shared)
    pictures = _by_pictures(one, other)
    if pictures.twins:
        return pictures
    agree = pictures.closeness >= 1 - _UNSEEN_BY_TREE
    return Likeness(agree or is_launcher(one.app), agree, shared)


def _by_pictures(one: Look, other: Look) -> Likeness:
    a, b = one.coarse, other.coarse
    if a is None or b is None or a.shape != b.shape:
        return _APART
    changed = int((np.abs(a.astype(np.int16) - b) > _SHADE).sum())
    closeness = 1 - changed / a.size
    if closeness < _CLOSE_PICTURES:
        return Likeness(False, True, closeness)
    fine = [look.fine for look in (one, other) if look.fine is not None]
    if one.size != other.size:  # Edges then fall between other pixels.
        fine = [np.asarray(Image.fromarray(shades).filter(ImageFilter.BoxBlur(0.5))) for shades in fine]
    # A cursor changes a column of blocks, and a pale highlight many more.
    twins = changed <= 8 and difference(fine[0], fine[1]) is None
    return Likeness(twins, twins, closeness, twins)


def closest(look: Look, known: dict[str, Look]) -> tuple[str, Likeness]:
    """The known look that is most likely the same screen, or no name. Blocks."""
    best = ("", _APART)
    for name, other in known.items():
        found = likeness(look, other)
        if found.twins:
            return name, found
        if (found.same or not found.sure) and (not best[0] or _rank(found) > _rank(best[1])):
            best = name, found
    return best


def _rank(found: Likeness) -> tuple[bool, bool, float]:
    return found.same, found.sure, found.closeness
