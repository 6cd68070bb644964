"""A screen's elements, and the questions asked of them: what is here, and what is it called."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from tapdeck_agents.actions import SCALE, Point, on_screen
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.occlusion import Appearance, Cover, Occlusion

#: Whole pages are often marked clickable. Above this share of the screen, that says nothing about a tap.
_LARGEST_CONTROL = 0.35
_LARGEST_ROW = 0.15
#: These can hold the focus while a keyboard is up for something else.
_NO_TEXT_INPUT = (
    "Button",
    "ImageView",
    "Layout",
    "ListView",
    "RecyclerView",
    "Spinner",
    "SeekBar",
    "WebView",
)


@dataclass(frozen=True)
class Tree:
    """A screen's elements, and the questions that are asked of them."""

    elements: tuple[Element, ...]
    #: The screen in pixels, as it was turned.
    size: tuple[int, int]
    #: Where the on-screen keyboard is, if one is up.
    keyboard: Box | None = None
    #: How the texts look in the screenshot, by their index, if it has been read.
    appearance: Mapping[int, Appearance] = dataclasses.field(default_factory=dict, compare=False)

    def ancestors(self, element: Element) -> Iterator[Element]:
        while element.parent is not None:
            element = self.elements[element.parent]
            yield element

    def family(self, element: Element) -> Iterator[Element]:
        """The element and everything inside it."""
        yield element
        later = (self.elements[i] for i in range(element.index + 1, len(self.elements)))
        yield from takewhile(lambda e: e.parent is not None and e.parent >= element.index, later)

    def label(self, element: Element) -> str:
        """Its own name, or for a row or a button with no text the first name inside it."""
        named = self.family(element) if element.box.share <= _LARGEST_CONTROL else [element]
        return next((e.names[0] for e in named if e.names), "")

    def control(self, element: Element) -> Element:
        """What reacts when this element is tapped: itself, or the button or row around it."""
        if element.actionable:
            return element
        around = next((e for e in self.ancestors(element) if e.actionable), element)
        return around if around.box.share <= _LARGEST_CONTROL else element

    def context(self, element: Element) -> tuple[str, ...]:
        """The other names in its row, which tell one "Add" button from the next."""
        if element.by_sight:
            line = (e for e in self.words if e.box.top < element.box.centre[1] < e.box.bottom)
            return tuple(e.text for e in line if not e.is_stray and e is not element)
        for holder in (element, *self.ancestors(element)):
            if holder.box.share > _LARGEST_ROW or holder.scrollable:
                break
            names = [e.names[0] for e in self.family(holder) if e.names and not e.editable]
            others = tuple(name for name in names if name != self.label(element))
            if others:
                return others
        return ()

    def cover(self, element: Element, point: tuple[float, float] | None = None) -> Cover | None:
        """What would keep a finger from the element at that point of it, or by default at its centre."""
        if element.by_sight:
            dialog = next((e for e in self.elements[element.index + 1 :] if e.parent is None), None)
            return Cover("scrim", Box(0, 0, SCALE, SCALE), dialog, certain=False) if dialog else None
        return self._occlusion.stack(*(point or _middle(element.box))).get(element.index)

    def exposed_point(self, element: Element) -> Point | None:
        """Where to tap it: its centre, else well inside a part that nothing covers. None if there is none."""
        if self.cover(element) is None:
            return element.box.centre
        box, own = element.box, self.control(element)
        across, down = box.width / 10, box.height / 10
        for right, below in ((-3, 0), (3, 0), (0, -3), (0, 3), (-3, -3), (3, -3), (-3, 3), (3, 3)):
            x, y = _middle(box)[0] + right * across, _middle(box)[1] + below * down
            around = [(x + 1.5 * a * across, y + 1.5 * b * down) for a in (-1, 0, 1) for b in (-1, 0, 1)]
            # A button inside a row is not the row.
            hit = self.at(x, y)
            if all(self.cover(element, spot) is None for spot in around) and (
                hit is None or hit.index == own.index or not hit.actionable or not own.actionable
            ):
                return on_screen(x), on_screen(y)
        return None

    def hidden_by(self, element: Element) -> Cover | None:
        """What keeps the element from being seen, or None if a good part of it is in view."""
        cover = self.cover(element)
        return None if cover is None or cover.kind == "transparent" or self.exposed_point(element) else cover

    def stack(self, x: float, y: float) -> list[tuple[Element, Cover | None]]:
        """Every element at a point, smallest first, with what covers it there."""
        found = [(self.elements[index], cover) for index, cover in self._occlusion.stack(x, y).items()]
        on = [e for e in self.words if e.box.contains(x, y)]
        # The blank around words may run on into a control of the phone's own tree.
        told = any(not cover and e.actionable and e.box.share <= _LARGEST_ROW for e, cover in found)
        near = [e for e in self.words if e.surface and e.surface.contains(x, y) and not told]
        found += [(e, self.cover(e)) for e in on or near[:1]]
        return sorted(found, key=lambda pair: (pair[0].box.share, -pair[0].index))

    def under(self, x: float, y: float) -> list[Element]:
        """The elements at a point that nothing covers there, smallest first."""
        return [element for element, cover in self.stack(x, y) if cover is None]

    def at(self, x: float, y: float) -> Element | None:
        """The target of a tap at this point, or None where there is only background."""
        hits = self.under(x, y)
        if word := next((e for e in hits if e.by_sight and e.names), None):
            return word
        small = [e for e in hits if e.box.share <= _LARGEST_CONTROL or e.editable]
        # Many rows that react to a tap are not marked clickable.
        rows = (e for e in small if e.names or (e.box.share <= _LARGEST_ROW and self.label(e)))
        return next((e for e in small if e.actionable), None) or next(rows, None)

    @cached_property
    def field(self) -> Element | None:
        """The text field that has the focus, or a custom view that has it while the keyboard is up."""
        focused = [e for e in self.elements if e.focused and e.layer != "keyboard"]
        custom = (
            e
            for e in focused
            if self.keyboard
            and not (e.checkable or e.scrollable or e.cls.endswith(_NO_TEXT_INPUT))
            and len(list(self.family(e))) == 1
        )
        return next((e for e in focused if e.editable), None) or next(custom, None)

    @cached_property
    def content(self) -> tuple[Element, ...]:
        """The apps' own elements: no status bar, navigation bar or keyboard."""
        return tuple(e for e in self.elements if e.layer == "app" and e.box.share)

    @cached_property
    def words(self) -> tuple[Element, ...]:
        """The lines that were read from the picture. They follow the phone's own elements."""
        return tuple(e for e in self.elements if e.by_sight and e.parent is not None)

    @property
    def by_sight(self) -> bool:
        """Whether the phone gave nothing, so that all of it was read from the picture."""
        return bool(self.elements) and self.elements[0].by_sight

    @cached_property
    def _occlusion(self) -> Occlusion:
        return Occlusion([e for e in self.elements if not e.by_sight], self.keyboard, self.appearance)


def _middle(box: Box) -> tuple[float, float]:
    """Unrounded, so that it lies inside even the thinnest box."""
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2
