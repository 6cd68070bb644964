"""Says whether two screens are the same. Six purposes ask that, and each has its own threshold.

The features that they share come first. Then, from the strictest purpose to the most forgiving:
loop detection, a screen graph, memory, the recheck of an approval, a session's replay, and healing.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from PIL import Image, ImageFilter

from console_app.screen.content import ScreenContent
from console_app.screen.frames import Frame, StillFrame
from console_app.screen.healing.controls import Landmarks, Traits
from console_app.screen.healing.patches import THUMBNAIL, pixels
from console_app.screen.healing.words import extends, lasting, numbered, opposed, renumbered
from console_app.screen.image_diff import (
    Cells,
    Shades,
    changed_cells,
    difference,
    extent,
    fine_shades,
    inside,
    is_cursor,
)
from console_app.screen.times import without_clocks, without_numbers
from tapdeck_agents.actions import Point
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

_LAUNCHER = re.compile(r"launcher|\.home$|trebuchet")


def is_launcher(app: str) -> bool:
    """Whether the package is a home screen, whose widgets and badges change by themselves."""
    return bool(_LAUNCHER.search(app))


def labels(tree: Tree, form: Callable[[str], str], *, placeholders: bool = True) -> dict[str, str]:
    """A screen's labels, by the form of each that lasts. What was typed into a field is no label."""
    named = (e for e in tree.content if e.names and not (e.editable and (e.value or not placeholders)))
    return {form(e.names[0]): e.names[0] for e in named}


def around(point: Point) -> Box:
    """The part of the picture that stands for a target where no tree gives its box."""
    x, y = point
    return Box(max(0, x - 120), max(0, y - 30), x + 120, y + 30)


def changed_in(cells: Cells, area: Box) -> bool:
    part = inside(cells, area)
    return bool(part.sum() > 2 and not is_cursor(part))


def same_element(one: Target, other: Target) -> bool:
    a, b = one.element, other.element
    if (a.cls, a.id, a.package, a.password) != (b.cls, b.id, b.package, b.password):
        return False
    if a.editable:  # Its text is its content, not its name.
        return (a.hint, a.description) == (b.hint, b.description)
    return without_clocks(one.label) == without_clocks(other.label)


def same_context(one: Target, other: Target) -> bool:
    return list(map(without_clocks, one.context)) == list(map(without_clocks, other.context))


# Loop detection: any change at all, apart from what ticks, makes another screen.

#: The share of the screen beyond which a video is the screen itself, and no part that may be ignored.
_LARGEST_VIDEO = 0.5


@dataclass(frozen=True, eq=False)
class ExactScreen:
    """A screen reduced to what loop detection compares."""

    app: str
    rows: int | None
    shades: Shades = field(repr=False)
    #: Where it changes by itself.
    restless: tuple[Box, ...]

    @classmethod
    def of(
        cls, app: str, tree: Tree | None, frame: Frame, moving: Cells | None, ticking: Iterable[Box]
    ) -> Self:
        rows = tuple(
            (
                e.cls,
                e.id,
                *map(without_clocks, (e.text, e.description)),
                e.checked,
                e.selected,
                e.focused,
                e.enabled,
            )
            for e in (tree.content if tree else ())
        )
        video = None if moving is None else extent(moving)
        restless = (*ticking, *([video] if video and video.share < _LARGEST_VIDEO else []))
        return cls(app, None if tree is None else hash(rows), fine_shades(frame), restless)

    def same(self, other: Self) -> bool:
        trees_agree = self.rows is None or other.rows is None or self.rows == other.rows
        alike = self.app == other.app and trees_agree
        return alike and not difference(self.shades, other.shades, self.restless + other.restless)


# A screen graph: a typed word or a flipped switch makes another screen. A wrong merge would let an agent skip
# a step and still score, so in doubt the answer is mostly no.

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


class Snapshot:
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
        return fine_shades(StillFrame(picture)) if picture else None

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
        ticks = all(_CLOCK.fullmatch(without_clocks(name)) for name in element.names)
        passive = ticks and not self.tree.control(element).actionable
        return element.cls, element.id, *(("#",) if passive else element.names)


@dataclass(frozen=True)
class Likeness:
    """Whether two snapshots show one screen, and whether that is sure."""

    same: bool
    sure: bool
    #: From 0 to 1, to choose among doubts.
    closeness: float = 0.0
    #: Nothing but the status bar or a cursor tells them apart, so one picture will do for both.
    twins: bool = False


_APART = Likeness(False, True)


def likeness(one: Snapshot, other: Snapshot) -> Likeness:
    if one.app and other.app and one.app != other.app:
        return _APART
    return _by_trees(one, other) if one.tree and other.tree else _by_pictures(one, other)


def _by_trees(one: Snapshot, other: Snapshot) -> Likeness:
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


def _by_pictures(one: Snapshot, other: Snapshot) -> Likeness:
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


def closest(look: Snapshot, known: dict[str, Snapshot]) -> tuple[str, Likeness]:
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


# Memory: every word and setting counts, wherever it stands. The rows of lists are kept apart from the rest,
# because they may come and go without changing what a button beside the list does.

_PRICE = re.compile(r"\d[\d,. ]*[.,]\d\d(?!\d)|[$€£¥₹] ?\d[\d,.]*")


def same_but_for_rows(then: ScreenContent, now: ScreenContent) -> bool:
    """An empty list may show a few words in the place of its rows."""
    if bool(then.rows) == bool(now.rows):
        return then.page == now.page
    full, empty = (then, now) if then.rows else (now, then)
    extra = [text for text in empty.page if text not in full.page]
    rest = tuple(text for text in empty.page if text in full.page)
    return bool(rest) and rest == full.page and len(extra) <= 3 and same_figures(then, now)


def rows_came_or_went(then: ScreenContent, now: ScreenContent) -> bool:
    """Whether rows were only added, or only removed. A row that says something else may be a setting."""
    few, many = sorted((then.rows, now.rows), key=len)
    remaining = iter(many)
    return all(row in remaining for row in few)


def about_another_item(then: ScreenContent, now: ScreenContent, names: Iterable[str]) -> bool:
    """Whether both are an item's own page, headed by one of the names, and only its particulars differ."""
    if len(then.page) != len(now.page) or not same_figures(*(c.mapped(_priceless) for c in (then, now))):
        return False
    pairs = list(zip(then.page, now.page, strict=True))
    changed = [(a, b) for a, b in pairs if a != b]
    return (
        any((name, name) in pairs for name in names)
        and 2 * len(changed) <= len(pairs)
        and not any(opposed(a, b) or extends(a, b) for a, b in changed if _priceless(a) != _priceless(b))
    )


def same_figures(then: ScreenContent, now: ScreenContent) -> bool:
    before, after = (Counter(re.findall(r"\d+", " ".join(content.page))) for content in (then, now))
    return before == after


def _priceless(text: str) -> str:
    return _PRICE.sub("#", text)


# The recheck of an approval: a banner or a ticker may come and go, away from the target.

#: The share of a screen's labels that must remain.
_APPROVAL_LABELS = 0.75
#: With no tree, the share of the picture that may change.
_APPROVAL_CELLS = 0.1


def labels_remain(then: Tree, now: Tree) -> bool:
    before, after = (labels(tree, without_clocks, placeholders=False).keys() for tree in (then, now))
    return len(before & after) >= _APPROVAL_LABELS * max(len(before), len(after))


def picture_remains(cells: Cells) -> bool:
    return bool(cells.mean() <= _APPROVAL_CELLS)


# A session's replay: numbers may differ, since `flows/value_diff.py` compares those.

#: The share of the recorded labels and ids that must be there.
_REPLAY_MARKS = 0.6
#: With no tree, the share of the picture that may differ away from the target.
_REPLAY_CELLS = 0.02


def tree_difference(
    then: Tree, now: Tree, previous: Tree | None, typed: Iterable[str], *, scrolled: bool
) -> str:
    """`previous` is the recorded screen one action earlier, and `typed` all the text entered so far."""
    wanted, found = labels(then, without_numbers), labels(now, without_numbers)
    if not scrolled:
        # What the last action brought up is the evidence that it worked.
        brought = wanted.keys() - labels(previous, without_numbers).keys() if previous else set()
        if brought and len(brought & found.keys()) * 2 <= len(brought):
            return _missing(wanted, found, brought)
        for text in typed:
            if _shows(then, text) and not _shows(now, text):
                return tr("the typed text {text} is not on the screen", text=quoted(text))
    # A list does not stop in the same place twice, so after a swipe only its frame is compared.
    marks, present = _marks(then, worded=not scrolled), _marks(now, worded=not scrolled)
    if len(marks & present) < _REPLAY_MARKS * len(marks):
        return _missing(wanted, found, set(wanted))
    return ""


def picture_difference(then: Frame, now: Frame, aimed_at: Iterable[Point]) -> str:
    cells = changed_cells(then, now)
    if any(changed_in(cells, around(point)) for point in aimed_at):
        return tr("the picture differs at the target")
    return (
        tr("{share:.0%} of the picture differs", share=cells.mean()) if cells.mean() > _REPLAY_CELLS else ""
    )


def _marks(tree: Tree, *, worded: bool) -> set[str]:
    return {e.id for e in tree.content if e.id} | (set(labels(tree, without_numbers)) if worded else set())


def _shows(tree: Tree, text: str) -> bool:
    return any(text in e.text or text in e.description for e in tree.content)


def _missing(wanted: dict[str, str], found: dict[str, str], among: set[str]) -> str:
    gone = [quoted(name) for form, name in wanted.items() if form in among and form not in found][:3]
    instead = [quoted(name) for form, name in found.items() if form not in wanted][:3]
    if not gone:
        return tr("the screen is laid out differently")
    listed = tr(", ", "list").join
    if instead:
        return tr(
            "expected {gone}, but the screen shows {instead}", gone=listed(gone), instead=listed(instead)
        )
    return tr("expected {gone}", gone=listed(gone))


# Healing: the screen may have been redesigned.

#: The share of labels and ids needed when the title agrees or there is none, and of words when it changed.
_ENOUGH = 0.25
_ENOUGH_RETITLED = 0.6
#: Pages built from one layout share all their ids, so labels count double.
_LABELS, _IDS = 2, 1
#: With no tree, the share of the thumbnail that must have kept its shade.
_ENOUGH_PICTURE = 0.7
_SAME_SHADE = 24
_DRAWN = 6
_ENOUGH_DRAWN = 0.5


def same_landmarks(then: Landmarks, now: Landmarks, target: Traits | None) -> bool:
    # The target's own name is no evidence: every dialog has an "OK".
    own = {lasting(name) for name in target.names} if target else set()
    if _switched(then.tab, now.tab, then, now):
        return False
    if then.title and now.title and not _same_title(then.title, now.title):
        if _contrary(then.title, now.title) or _switched(then.title, now.title, then, now):
            return False
        # Ids and toolbar icons are the same on all of an app's pages, so only the words on it can speak.
        return (_shared(_lasting(then.texts) - own, _lasting(now.texts) - own) or 0) >= _ENOUGH_RETITLED
    if target and not target.cls:
        # Words from a picture are all that there is to go by, and bare numbers and Cancel are everywhere.
        own |= {"#", "cancel", "取消"}
    named = _shared(_lasting(then.labels) - own, _lasting(now.labels) - own)
    ids = _shared(set(then.ids), set(now.ids) - {target.id if target else ""}) if then.ids else None
    parts = [(weight, share) for weight, share in ((_LABELS, named), (_IDS, ids)) if share is not None]
    return sum(weight * share for weight, share in parts) >= _ENOUGH * sum(weight for weight, _ in parts)


def same_thumbnail(then: Image.Image, now: Image.Image) -> bool:
    a, b = pixels(then.resize(THUMBNAIL)), pixels(now)
    if (np.abs(a - b) <= _SAME_SHADE).mean() < _ENOUGH_PICTURE:
        return False
    # Most pages are mostly white, so also ask whether something is drawn in the same places.
    drawn_a, drawn_b = (np.abs(shades - np.median(shades)) > _DRAWN for shades in (a, b))
    return bool((drawn_a & drawn_b).sum() >= _ENOUGH_DRAWN * (drawn_a | drawn_b).sum())


def _same_title(then: str, now: str) -> bool:
    return not _contrary(then, now) and (lasting(then) == lasting(now) or extends(then, now))


def _contrary(then: str, now: str) -> bool:
    return opposed(then, now) or (numbered(then) and renumbered(then, now))


def _switched(old: str, new: str, then: Landmarks, now: Landmarks) -> bool:
    """Both screens offer both pages, and the other one is open."""
    if not old or not new or _same_title(old, new):
        return False
    return any(_same_title(old, name) for name in now.texts) and any(
        _same_title(name, new) for name in then.texts
    )


def _lasting(names: Iterable[str]) -> set[str]:
    return set(map(lasting, names))


def _shared(then: set[str], now: set[str]) -> float | None:
    """None where there is too little on either screen to say."""
    if not then and len(now) <= 1:
        return None
    return len(then & now) / math.sqrt(len(then) * len(now)) if then and now else 0.0
