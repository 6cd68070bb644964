"""Describes a screen's controls and landmarks, the same way at recording and at replay."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from console_app.screen.healing.words import plain
from tapdeck_agents.actions import Point
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.tree import Tree


@dataclass(frozen=True)
class Traits:
    """The plain facts that are kept about a control, to know it again."""

    #: The class without its package, as is the id.
    cls: str
    #: "field", "toggle", "slider", "button" or "text".
    role: str
    id: str
    label: str
    description: str
    #: The id of the nearest view around it that has one.
    holder: str
    #: The other names in its row, the most telling first.
    row: tuple[str, ...]
    #: Its label is the first name in its row, as a title is and an "Add" button is not.
    heads_row: bool
    #: No control that could be taken for it stands beside the first name in `row`.
    row_is_own: bool
    #: The label, or else the id, of the controls on either side of it in reading order.
    before: str
    after: str
    #: It lies in something that scrolls, and that is a list of items, not a long page.
    scrolls: bool
    in_list: bool
    #: How many controls on the screen have this id, and how many as passive as it have this label.
    same_id: int
    same_label: int
    #: How many have its class, id and label, and which of those it is, from 0.
    twins: int
    ordinal: int
    #: None in a fingerprint of version 1, which kept no state.
    enabled: bool | None = None
    #: Of the switch that it is or flips, if there is one.
    checked: bool | None = None
    #: The words of the card or the row that a button acts on.
    card: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in (self.label, self.description) if name)

    @property
    def passive(self) -> bool:
        return self.role == "text"

    @property
    def name(self) -> str:
        return self.label or self.id or self.cls


@dataclass(frozen=True)
class Landmarks:
    """What else was on the screen. It tells another screen, and a sibling from a renamed control."""

    title: str
    #: The name of the selected tab.
    tab: str
    #: Words that can be seen, and names that only a screen reader speaks.
    texts: tuple[str, ...]
    descriptions: tuple[str, ...]
    ids: tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.texts + self.descriptions


_LONGEST_NAME = 60
_LARGEST_CONTROL = 0.35
_LARGEST_ICON = 0.05
LISTS = ("RecyclerView", "ListView", "GridView")
SLIDERS = ("SeekBar", "RatingBar", "Slider")
#: A switch reports its state as its text.
_STATES = {"on", "off", "开启", "关闭", "开", "关"}


def short(name: str) -> str:
    return " ".join(name.split())[:_LONGEST_NAME]


def bare_id(element: Element) -> str:
    return short(element.id.rpartition("/")[2])


def scrolls(element: Element) -> bool:
    return element.cls.endswith(LISTS) or (element.scrollable and "Pager" not in element.cls)


def takes_taps(element: Element) -> bool:
    """Lists and whole pages are often marked clickable, though a tap is meant for something in them."""
    if element.editable or element.cls.endswith(SLIDERS):
        return True
    return element.actionable and element.box.share <= _LARGEST_CONTROL and not element.cls.endswith(LISTS)


def role(element: Element) -> str:
    if element.editable:
        return "field"
    if element.cls.endswith(SLIDERS):
        return "slider"
    if element.checkable:
        return "toggle"
    return "button" if takes_taps(element) else "text"


def controls(tree: Tree) -> list[Element]:
    """What takes taps, and the words and icons outside those: many rows are not marked clickable."""
    parents = {e.parent for e in tree.elements}
    return [
        e
        for e in tree.elements
        if e.box.share
        and (
            takes_taps(e)
            or (
                (own_name(tree, e) or ("Image" in e.cls and e.box.share <= _LARGEST_ICON))
                and (e.index not in parents or e.box.share <= _LARGEST_CONTROL)
                and not any(map(takes_taps, tree.ancestors(e)))
            )
        )
    ]


def own_name(tree: Tree, element: Element) -> str:
    if element.editable:
        return short(element.hint) or description_of(tree, element)
    if not element.names or element.is_stray:
        return ""
    text = "" if element.checkable and element.text.casefold() in _STATES else element.text
    return _untyped(tree, element, text) or description_of(tree, element)


def description_of(tree: Tree, element: Element) -> str:
    return "" if element.by_sight else _untyped(tree, element, element.description)


def face_of(tree: Tree, element: Element) -> Element:
    """The element that shows a control's name: itself, or the best one inside it."""
    if own_name(tree, element):
        return element
    named = (e for e in tree.family(element) if e.box.share and own_name(tree, e))
    # A button inside a row does not name the row, and an icon's description or a count says little.
    return min(
        named,
        key=lambda e: (takes_taps(e), not e.text, not any(map(str.isalpha, own_name(tree, e)))),
        default=element,
    )


def _untyped(tree: Tree, element: Element, name: str) -> str:
    """Some toolkits repeat a field's content in its description, or in the view around or inside it."""
    if not name.strip():
        return ""
    near = [element, *islice(tree.ancestors(element), 1), *islice(tree.family(element), 1, 2)]
    return "" if any(e.editable and e.value and e.value in name for e in near) else short(name)


_LARGEST_ROW = 0.25
_LARGEST_CARD = 0.4
_MOST_CARD_BUTTONS = 5
_ROW_NAMES = 4
#: In the 0 to 1000 space.
_CARD_REACH = 80


@dataclass(frozen=True)
class Control:
    """One control of a screen, with its traits."""

    element: Element
    #: The part that shows its name. Nested controls with one face are one target.
    face: Element
    traits: Traits
    #: No part of it is within a finger's reach.
    covered: bool


class _Row(NamedTuple):
    names: tuple[str, ...]
    first: str


class ControlIndex:
    """Every control of a screen, described in the same way."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        #: Each element's own name, by its index.
        self.names = [own_name(tree, e) if e.box.share else "" for e in tree.elements]
        self._often = Counter(self.names)
        self._inside: dict[int, list[str]] = {}
        self._children: dict[int | None, list[Element]] = defaultdict(list)
        for element in tree.elements:
            self._children[element.parent].append(element)
        self.shown = [e for e in tree.content if not tree.hidden_by(e)]
        self._elements = controls(tree)
        self._faces = {e.index: face_of(tree, e) for e in self._elements}
        self._by_id = self._grouped(self._id)
        self._by_label = self._grouped(self._called)
        self._twins = self._grouped(self._kind)
        self._rows = {e.index: self._row(e) for e in self._elements}
        self._beside: dict[Hashable, set[int]] = defaultdict(set)
        for e in self._elements:
            for name in self._rows[e.index].names:
                self._beside[self._called_or_kind(e), name].add(self._faces[e.index].index)
        self.controls = [self._control(n) for n in range(len(self._elements))]

    def at(self, x: float, y: float) -> Control | None:
        """The control that a tap here is meant for."""
        under = self.tree.under(x, y)
        places = {e.index: n for n, e in enumerate(under)}
        hits = [c for c in self.controls if c.element.index in places]
        if hits:
            return min(hits, key=lambda c: (c.traits.role == "text", places[c.element.index]))
        # Beside the words of a row that is not marked clickable.
        for row in under:
            if row.box.share <= _LARGEST_ROW:
                face = face_of(self.tree, row)
                beside = (c for c in self.controls if c.element is face and c.traits.role == "text")
                if found := next(beside, None):
                    return found
        return None

    def _control(self, n: int) -> Control:
        element = self._elements[n]
        face, around = self._faces[element.index], list(self.tree.ancestors(element))
        twins = self._twins[self._kind(element)]
        label, description = self._label(element), description_of(self.tree, element)
        traits = Traits(
            cls=short(element.cls.rpartition(".")[2]),
            role=role(element),
            id=self._id(element),
            label=label,
            description="" if description == label else description,
            holder=next((bare_id(e) for e in around if e.id), ""),
            row=self._rows[element.index].names,
            heads_row=self._rows[element.index].first == label,
            row_is_own=self._row_is_own(element),
            before=self._neighbour(face, range(n - 1, -1, -1)),
            after=self._neighbour(face, range(n + 1, len(self._elements))),
            scrolls=any(map(scrolls, around)),
            in_list=any(scrolls(e) and not e.cls.endswith("ScrollView") for e in around),
            same_id=len(self._by_id[self._id(element)]),
            same_label=len(self._by_label[self._called(element)]),
            twins=len(twins),
            ordinal=twins.index(face.index),
            enabled=element.enabled,
            checked=self._checked(element),
            card=self._card(element, face),
        )
        return Control(element, face, traits, self.tree.exposed_point(element) is None)

    def _checked(self, element: Element) -> bool | None:
        """Of itself, or of the one switch in its row, which a tap on the row flips."""
        for holder in (element, *self.tree.ancestors(element)):
            if holder is not element and (takes_taps(element) or holder.box.share > _LARGEST_ROW / 2):
                break
            switches = [e for e in self.tree.family(holder) if e.checkable and e.box.share]
            if switches:
                return switches[0].checked if holder.checkable or len(switches) == 1 else None
        return None

    def _card(self, element: Element, face: Element) -> tuple[str, ...]:
        """The words that say what a button is about: those of the card around it, and of no other button."""
        own = {e.index for e in self.tree.family(element)}
        if not takes_taps(element) or len(distinct(self.names[index] for index in own)) > 1:
            return ()
        around = list(self.tree.ancestors(element))
        mine = {element.index, *(e.index for e in around)}

        def words(elements: Iterable[Element]) -> tuple[str, ...]:
            passive = (e for e in elements if e.text and not e.editable and e.index not in own)
            names = distinct(self.names[e.index] for e in passive if self._owner(e) in (None, *mine))
            # A caption under an icon is that button's name.
            return tuple(name for name in names if not self._by_label.get((plain(name), True)))[:_ROW_NAMES]

        for holder in around:
            if holder.box.share > _LARGEST_CARD or scrolls(holder):
                break
            family = list(self.tree.family(holder))
            if sum(map(takes_taps, family)) > _MOST_CARD_BUTTONS:
                return ()  # It is a toolbar or a form.
            if found := words(family):
                return found
        if element.checkable and element.text:
            return ()  # What stands above an option is only its section's heading.
        # A flat layout has no view for a card, so take the words just above the button or beside it.
        box, siblings = face.box, self._children[element.parent]
        return words(e for e in siblings if box.top - _CARD_REACH < e.box.bottom and e.box.top < box.bottom)

    def _owner(self, element: Element) -> int | None:
        takers = (e.index for e in (element, *self.tree.ancestors(element)) if takes_taps(e))
        return next(takers, None)

    def _row(self, element: Element) -> _Row:
        label = self._label(element)
        for holder in (element, *self.tree.ancestors(element)):
            if holder.box.share > _LARGEST_ROW or scrolls(holder):
                break
            if holder.index not in self._inside:
                self._inside[holder.index] = distinct(self.names[e.index] for e in self.tree.family(holder))
            if set(self._inside[holder.index]) - {label}:
                return self._ranked(self._inside[holder.index], label)
        # A flat layout has no view for a row, so take the words on the same line.
        top, bottom = 2 * element.box.top, 2 * element.box.bottom
        line = (e for e in self._children[element.parent] if top <= e.box.top + e.box.bottom <= bottom)
        return self._ranked(distinct(self.names[e.index] for e in line), label)

    def _ranked(self, names: list[str], label: str) -> _Row:
        # "In stock" is in every row, and a price or a count changes.
        ranked = sorted(names, key=lambda name: (not any(map(str.isalpha, name)), self._often[name] > 1))
        return _Row(tuple(name for name in ranked if name != label)[:_ROW_NAMES], next(iter(ranked), ""))

    def _neighbour(self, face: Element, places: range) -> str:
        others = (self._elements[n] for n in places)
        others = (e for e in others if e.layer == face.layer and self._faces[e.index] is not face)
        return next((self._label(e) or self._id(e) for e in others), "")

    def _label(self, element: Element) -> str:
        return self.names[self._faces[element.index].index]

    def _id(self, element: Element) -> str:
        return bare_id(element) or bare_id(self._faces[element.index])

    def _called(self, element: Element) -> Hashable:
        # A title or a caption often repeats a button's words, and is no rival to it.
        return plain(self._label(element)), takes_taps(element)

    def _kind(self, element: Element) -> Hashable:
        return element.cls, self._id(element), plain(self._label(element))

    def _called_or_kind(self, element: Element) -> Hashable:
        return plain(self._label(element)) or self._kind(element)

    def _row_is_own(self, element: Element) -> bool:
        row = self._rows[element.index].names
        return bool(row) and len(self._beside[self._called_or_kind(element), row[0]]) == 1

    def _grouped(self, key: Callable[[Element], Hashable]) -> dict[Hashable, list[int]]:
        groups: dict[Hashable, dict[int, None]] = defaultdict(dict)
        for element in self._elements:
            groups[key(element)][self._faces[element.index].index] = None
        return {name: list(faces) for name, faces in groups.items()}


def words_beside(tree: Tree, box: Box) -> str:
    """The first words that were read on its line, which tell one row's switch from the next."""
    line = (e for e in tree.words if not e.is_stray and box.top < e.box.bottom and e.box.top < box.bottom)
    return next((short(e.text) for e in line if any(map(str.isalpha, e.text))), "")


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))


_MOST = 50
#: A title lies within this distance of the top of its window.
_TITLE_BAND = 130


def landmarks(index: ControlIndex, target: Control | None = None, near: Point | None = None) -> Landmarks:
    """All but the target's own. With `near`, a crowded screen gives only those nearest to it."""
    own = {e.index for e in index.tree.family(target.element)} if target else set()
    others = [e for e in index.shown if e.index not in own]
    if near:
        others.sort(key=lambda e: math.dist(e.box.centre, near))

    def kept(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(distinct(names)[: _MOST if near else None]))

    top = min((e.box.top for e in index.shown), default=0)
    written = [e for e in index.shown if _is_written(e) and any(map(str.isalpha, e.text))]
    # In a picture, nothing tells a title from the tabs and buttons around it.
    titles = (
        e for e in written if not e.by_sight and e.box.top <= top + _TITLE_BAND and _may_be_title(e, index)
    )
    tabs = (e for e in written if _is_selected(e, index))
    return Landmarks(
        title=next((index.names[e.index] for e in titles), ""),
        tab=next((index.names[e.index] for e in tabs), ""),
        texts=kept(index.names[e.index] for e in others if _is_written(e)),
        descriptions=kept(index.names[e.index] for e in others if not _is_written(e)),
        # The framework's own ids are on every screen.
        ids=kept(bare_id(e) for e in others if not e.id.startswith("android:")),
    )


def _is_written(element: Element) -> bool:
    return bool(element.text) and not element.editable


def _may_be_title(element: Element, index: ControlIndex) -> bool:
    """Not a tab or a menu item. An action bar's title is often part of its "up" button, though."""
    return "bar" in bare_id(element) or not any(map(takes_taps, (element, *index.tree.ancestors(element))))


def _is_selected(element: Element, index: ControlIndex) -> bool:
    return element.selected or (element.parent is not None and index.tree.elements[element.parent].selected)
