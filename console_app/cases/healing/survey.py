"""Describes every control of a screen the same way, at recording and at replay."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from console_app.cases.healing import naming
from console_app.cases.healing.cover import Cover
from console_app.cases.healing.traits import Traits
from console_app.cases.healing.wording import plain
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

_LARGEST_ROW = 0.25
_ROW_NAMES = 4


@dataclass(frozen=True)
class Control:
    element: Element
    #: The part that shows its name. Nested controls with one face are one target.
    face: Element
    traits: Traits
    hidden: bool
    overlapped: bool


class _Row(NamedTuple):
    names: tuple[str, ...]
    first: str


class Survey:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        #: Each element's own name, by its index.
        self.names = [naming.own_name(tree, e) if e.box.share else "" for e in tree.elements]
        self._often = Counter(self.names)
        self._inside: dict[int, list[str]] = {}
        self._children: dict[int | None, list[Element]] = defaultdict(list)
        for element in tree.elements:
            self._children[element.parent].append(element)
        cover = Cover(tree)
        self._hidden = {e.index for e in tree.content if cover.hides(e)}
        self._overlapped = {e.index for e in tree.content if cover.overlaps(e)}
        covered = self._hidden | self._overlapped
        self.shown = [e for e in tree.content if e.index not in covered]
        self._elements = naming.controls(tree)
        self._faces = {e.index: naming.face(tree, e) for e in self._elements}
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
        best = min(
            hits,
            key=lambda c: (c.overlapped, c.traits.role == "text", places[c.element.index]),
            default=None,
        )
        if best and not best.overlapped:
            return best
        # Beside the words of a row that is not marked clickable.
        for row in under:
            if row.box.share <= _LARGEST_ROW and row.index not in self._overlapped:
                face = naming.face(self.tree, row)
                beside = (c for c in self.controls if c.element is face and c.traits.role == "text")
                if found := next(beside, None):
                    return found
        return best

    def _control(self, n: int) -> Control:
        element = self._elements[n]
        face, around = self._faces[element.index], list(self.tree.ancestors(element))
        twins = self._twins[self._kind(element)]
        label, description = self._label(element), naming.description(self.tree, element)
        traits = Traits(
            cls=naming.short(element.cls.rpartition(".")[2]),
            role=naming.role(element),
            id=self._id(element),
            label=label,
            description="" if description == label else description,
            holder=next((naming.bare_id(e) for e in around if e.id), ""),
            row=self._rows[element.index].names,
            heads_row=self._rows[element.index].first == label,
            row_is_own=self._row_is_own(element),
            before=self._neighbour(face, range(n - 1, -1, -1)),
            after=self._neighbour(face, range(n + 1, len(self._elements))),
            scrolls=any(map(naming.scrolls, around)),
            in_list=any(naming.scrolls(e) and not e.cls.endswith("ScrollView") for e in around),
            same_id=len(self._by_id[self._id(element)]),
            same_label=len(self._by_label[self._called(element)]),
            twins=len(twins),
            ordinal=twins.index(face.index),
        )
        return Control(
            element, face, traits, element.index in self._hidden, element.index in self._overlapped
        )

    def _row(self, element: Element) -> _Row:
        label = self._label(element)
        for holder in (element, *self.tree.ancestors(element)):
            if holder.box.share > _LARGEST_ROW or naming.scrolls(holder):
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
        return naming.bare_id(element) or naming.bare_id(self._faces[element.index])

    def _called(self, element: Element) -> Hashable:
        # A title or a caption often repeats a button's words, and is no rival to it.
        return plain(self._label(element)), naming.takes_taps(element)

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


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))
