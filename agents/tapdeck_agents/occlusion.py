"""Works out what lies over what on a screen, and so what a finger would hit.

Windows are ordered by their size and kind. Inside a window, siblings are ordered by Android's drawing order
where the dump has it. Otherwise the picture decides, and failing that the order of the tree and the shapes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from tapdeck_agents.elements import Box, Element

#: How a text or an icon looks in the picture: legible, legible but darkened, or not there at all.
Appearance = Literal["drawn", "dimmed", "blank"]
#: "scrim" dims the page around a dialog or a sheet. "panel" is a bar, a card or a page. "control" is one
#: thing that takes taps, such as a floating button. "transparent" takes taps and hides nothing.
CoverKind = Literal["window", "keyboard", "scrim", "panel", "control", "transparent"]

# These are shares of the screen.
_WHOLE_PAGE = 0.7
_LARGEST_ROW = 0.15
_SMALLEST_DIALOG = 0.04
#: A layer with fewer things on it is a holder of floating buttons, and no page.
_SMALLEST_PAGE = 4
#: When this share of the texts beneath a layer is missing from the picture, the layer hides them.
_TELLING = 0.2
# These are in the 0 to 1000 space.
_STATUS_BAR = 60
_TALLEST_BAR = 350
_LOW = 600
_LISTS = ("RecyclerView", "ListView", "GridView", "ScrollView", "WebView")
#: Views that fill their box with a picture, and may have no name.
_PICTURES = ("ImageView", "ImageButton", "WebView", "SurfaceView", "TextureView", "VideoView")


@dataclass(frozen=True)
class Cover:
    """What keeps a finger from an element."""

    kind: CoverKind
    box: Box
    #: None for a keyboard that is not in the tree. For a scrim, the dialog or the sheet that lies on it.
    element: Element | None = None
    #: False where the order was inferred, so that what seems to be beneath may take the tap after all.
    certain: bool = True


class Occlusion:
    """The layers of one tree."""

    def __init__(
        self, elements: Sequence[Element], keyboard: Box | None, appearance: Mapping[int, Appearance]
    ) -> None:
        self._elements = elements
        self._keyboard = keyboard
        self._appearance = appearance
        self._children: dict[int | None, list[Element]] = {}
        for element in elements:
            self._children.setdefault(element.parent, []).append(element)
        # For each element and all that it holds: the last index, the box, how many names there are, and how
        # many names and controls, with the box around those.
        self._last = list(range(len(elements)))
        extent = [e.box for e in elements]
        self._names = [int(bool(e.names and e.box.share)) for e in elements]
        self._things = [int(bool((e.names or e.actionable) and e.box.share)) for e in elements]
        self._used = [e.box if self._things[e.index] else Box(0, 0, 0, 0) for e in elements]
        for element in reversed(elements):
            if (parent := element.parent) is not None:
                self._last[parent] = max(self._last[parent], self._last[element.index])
                extent[parent] = extent[parent].union(extent[element.index])
                self._used[parent] = self._used[parent].union(self._used[element.index])
                self._names[parent] += self._names[element.index]
                self._things[parent] += self._things[element.index]
        self._spread = {
            parent: [(e, extent[e.index]) for e in children if extent[e.index].share]
            for parent, children in self._children.items()
        }
        self._stacks: dict[tuple[float, float], dict[int, Cover | None]] = {}
        self._seen: dict[tuple[int, int], Counter[Appearance]] = {}
        self._dialogs: dict[int, Element | None] = {}
        self._lit: dict[int | None, list[Element]] = {}
        self._covered: dict[tuple[int, tuple[int, ...], int, tuple[int, ...]], dict[int, Cover]] = {}
        self._above: dict[tuple[int, int], bool] = {}

    def stack(self, x: float, y: float) -> Mapping[int, Cover | None]:
        """The index of every element at the point, with what covers it there."""
        if (x, y) not in self._stacks:
            self._stacks[x, y] = self._across_windows(x, y)
        return self._stacks[x, y]

    def _across_windows(self, x: float, y: float) -> dict[int, Cover | None]:
        found: dict[int, Cover | None] = {}
        windows = self._children_at(None, x, y)
        for window in windows:
            cover = self._over_window(window, windows, x, y)
            found |= {index: cover or own for index, own in self._within(window, x, y).items()}
        return found

    def _over_window(self, window: Element, here: list[Element], x: float, y: float) -> Cover | None:
        if keyboard := self._keyboard if self._keyboard and self._keyboard.contains(x, y) else None:
            return None if window.layer == "keyboard" else Cover("keyboard", keyboard)
        if window.layer == "keyboard":  # Its window may be as large as the screen.
            return Cover("transparent", window.box)
        # Dumps list windows in no fixed order, but a dialog or a bar is smaller than what it covers.
        for other in sorted(self._children[None], key=_window_order):
            if _window_order(other) >= _window_order(window):
                break
            if other.layer == "keyboard" or not other.box.share:
                continue
            if other in here and (self._things[other.index] or other.box.share < _WHOLE_PAGE):
                return Cover("window", other.box, other)
            if self._is_modal(other, window):
                return Cover("scrim", window.box, other)
        return None

    def _is_modal(self, window: Element, page: Element) -> bool:
        """A dialog or a menu takes the taps outside its box too. A field's suggestions do not."""
        if not (window.layer == page.layer == "app" and page.box.contains(*window.box.centre)):
            return False
        if self._is_dimmed(page, window):
            return True
        suggests = any(e.focused and e.editable for e in self._family(page)) and any(
            e.cls.endswith("ListView") for e in self._family(window)
        )
        floats = window.package not in (page.package, "android") and bool(self._appearance)
        large = window.box.share >= _SMALLEST_DIALOG and self._things[window.index] > 1
        return large and not suggests and not floats

    def _within(self, holder: Element, x: float, y: float) -> dict[int, Cover | None]:
        found: dict[int, Cover | None] = {}
        if holder.box.share and holder.box.contains(x, y):
            found[holder.index] = None
        branches = [(child, self._within(child, x, y)) for child in self._children_at(holder.index, x, y)]
        if len(branches) > 1:
            self._lay_over(branches)
        for branch, inside in branches:
            drawer = self._open_drawer(holder, branch)
            if drawer and not drawer.box.contains(x, y):
                inside = dict.fromkeys(inside, Cover("scrim", holder.box, drawer))
            found |= inside
        return found

    def _lay_over(self, branches: list[tuple[Element, dict[int, Cover | None]]]) -> None:
        """Adds to the stack of each of these siblings what the others cover."""
        exposed = {branch.index: _exposed(inside) for branch, inside in branches}
        for branch, inside in branches:
            unhidden = [index for index, cover in inside.items() if not _hides(cover)]
            for other, _ in branches:
                if not unhidden:
                    break
                if other is not branch and exposed[other.index] and self._is_above(other, branch):
                    inside |= self._covers(other, exposed[other.index], branch, tuple(unhidden))
                    unhidden = [index for index in unhidden if not _hides(inside[index])]
            exposed[branch.index] = _exposed(inside)

    def _covers(
        self, upper: Element, exposed: tuple[int, ...], lower: Element, targets: tuple[int, ...]
    ) -> dict[int, Cover]:
        """Real screens stack dozens of whole-page layouts, which meet in the same way at every point."""
        key = upper.index, exposed, lower.index, targets
        if key not in self._covered:
            shown = [self._elements[index] for index in exposed]
            covers = ((index, self._cover(upper, shown, lower, self._elements[index])) for index in targets)
            self._covered[key] = {index: cover for index, cover in covers if cover}
        return self._covered[key]

    def _is_above(self, one: Element, other: Element) -> bool:
        key = one.index, other.index
        if key not in self._above:
            self._above[key] = self._seems_above(one, other)
        return self._above[key]

    def _seems_above(self, one: Element, other: Element) -> bool:
        if _is_ordered(one, other):
            return one.drawing_order > other.drawing_order
        for upper, lower in ((one, other), (other, one)):
            if self._is_opaque(upper, lower) and not self._is_opaque(lower, upper):
                return upper is one
        for upper, lower in ((one, other), (other, one)):
            worded = any(e.text for e in self._family(lower))
            if worded and self._blots_out(upper, lower) and not self._blots_out(lower, upper):
                return upper is one
        # Android sorts siblings by their place for accessibility, so an earlier one may be drawn last.
        earlier, later = sorted((one, other), key=lambda e: e.index)
        if one.parent not in self._lit:
            self._lit[one.parent] = self._lit_over_scrim(one.parent)
        lit = self._lit[one.parent]
        if one in lit or other in lit:
            return one is next(e for e in lit if e in (one, other))
        for is_over in (self._is_overlay, self._is_coach_mark):
            if is_over(one) != is_over(other):
                return is_over(one)
        raised = (
            _is_drawer(earlier, later) or self._is_pinned(earlier, later) or self._overprints(earlier, later)
        )
        return one is (earlier if raised else later)

    def _cover(self, upper: Element, exposed: list[Element], lower: Element, target: Element) -> Cover | None:
        """Whether `upper`, with `exposed` at the point, keeps a finger from the target in `lower`."""
        certain = _is_ordered(upper, lower)
        takers = [e for e in exposed if e.actionable or e.scrollable or e.cls.endswith("WebView")]
        if not certain:  # A list with nothing in it was left behind by the one that is in use.
            takers = [e for e in takers if not _scrolls(e) or self._last[e.index] > e.index or e.names]
        panels = [e for e in exposed if self._is_panel(e, lower, target)]
        if taker := min(takers, key=lambda e: e.box.share, default=None):
            own = self._is_own(taker, target) or (not certain and self._is_backing(taker, target))
            if own and not any(panel.box.share > _LARGEST_ROW for panel in panels):
                return None
            if self._names[taker.index] and taker.box.share < _WHOLE_PAGE and not panels:
                return Cover("control", taker.box, taker, certain)
        if panels and (taker or _is_drawer(upper, lower) or not self._shows_through(lower, panels[0])):
            return Cover("panel", panels[0].box, panels[0], certain)
        for layer in (e for e in exposed if e.box.share >= _WHOLE_PAGE):
            dialog = self._dialog_on(layer)
            if dialog and not self._holds(dialog, target) and self._is_scrim(layer, lower, dialog):
                return Cover("scrim", layer.box, dialog, certain)
        if overlay := next(filter(self._is_overlay, exposed), None):
            hides = not self._shows_through(lower, overlay)
            return Cover("scrim" if hides else "transparent", overlay.box, overlay, certain)
        if sheet := next((e for e in exposed if self._conceals(e, lower, target)), None):
            return Cover("scrim" if sheet.box.share >= _WHOLE_PAGE else "panel", sheet.box, sheet, certain)
        if taker is None:
            return None
        small = taker.box.share < _LARGEST_ROW and not taker.box.encloses(target.box)
        hides = small or self._is_opaque(upper, lower)
        return Cover("control" if hides else "transparent", taker.box, taker, certain)

    def _is_own(self, taker: Element, target: Element) -> bool:
        """A row's label often lies beneath the field, the switch or the bare view that takes its taps."""
        if taker.box.share > _LARGEST_ROW or not taker.box.encloses(target.box):
            return False
        if self._appearance.get(target.index) == "blank":
            return False
        apart = (e for e in (target, *self._ancestors(target)) if not self._holds(e, taker))
        if control := next((e for e in apart if e.actionable and e.box.share <= _LARGEST_ROW), None):
            return not self._names[taker.index] and control.box.encloses(taker.box)
        worded = any(e.text and not (e.editable or e.checkable) for e in self._family(taker))
        in_list = any(_scrolls(e) and not self._holds(e, taker) for e in self._ancestors(target))
        return not worded and not in_list

    def _conceals(self, sheet: Element, lower: Element, target: Element) -> bool:
        """Whether a picture, a tooltip or a coach mark has taken the place of the target's words."""
        if not sheet.box.encloses(target.box):
            return False
        own = self._seen_in(target, sheet)
        if sheet.text and sheet.box.share <= _LARGEST_ROW:
            return not own["drawn"] and any(e.text for e in self._family(target))
        return self._is_coach_mark(sheet) or (own["blank"] > 0 and self._blots_out(sheet, lower))

    def _is_coach_mark(self, layer: Element) -> bool:
        """A shade over the whole page, with a few words on it and no card behind them."""
        if (
            layer.box.share < _WHOLE_PAGE
            or layer.parent is None
            or self._things[layer.index] >= _SMALLEST_PAGE
        ):
            return False
        page = self._seen_in(self._elements[layer.parent], layer) - self._seen_in(layer, layer)
        return page["dimmed"] > 1 and not page["drawn"] and any(e.text for e in self._family(layer))

    def _blots_out(self, sheet: Element, lower: Element) -> bool:
        """Whether none of the words beneath it is in the picture. An empty layout is no cause of that."""
        beneath = self._seen_in(lower, sheet)
        if not 0 < beneath["blank"] == beneath.total():
            return False
        return sheet.actionable or any(e.names or e.cls.endswith(_PICTURES) for e in self._family(sheet))

    def _is_panel(self, element: Element, lower: Element, target: Element) -> bool:
        """It holds things of its own, on what is probably a background of its own."""
        if not self._names[element.index] or target.box.encloses(element.box):
            return False
        if self._is_opaque(element, lower):
            return True
        if element.box.share >= _WHOLE_PAGE:
            page = self._things[element.index] >= _SMALLEST_PAGE and self._dialog_on(element) is None
            return page and self._names[lower.index] > 0
        holder = self._elements[lower.parent] if lower.parent is not None else lower
        return holder.box.share > _LARGEST_ROW and self._last[element.index] > element.index

    def _is_scrim(self, layer: Element, page: Element, dialog: Element) -> bool:
        around = self._elements[page.parent] if page.parent is not None else page
        if self._is_dimmed(around, dialog):
            return True
        # A view with nothing in it has no other use. A layout with nothing in it is only a slot.
        bare = layer.cls.endswith(".View") and self._last[layer.index] == layer.index
        takes_taps = layer.actionable and not _scrolls(layer)
        return takes_taps or (bare and not self._seen_beside(around, dialog)["drawn"])

    def _is_overlay(self, layer: Element) -> bool:
        """Whether it is a spinner's layer or a bare shade. These take taps, whatever a dump says."""
        if layer.box.share < _WHOLE_PAGE or layer.parent is None or self._names[layer.index] > 1:
            return False
        family = self._family(layer)
        if any(_scrolls(e) or (e.actionable and e.box.share < _WHOLE_PAGE) for e in family):
            return False
        if any(is_spinner(e) and e.index in self._appearance for e in family):
            return self._seen_in(layer, layer)["blank"] == 0
        page = self._seen_in(self._elements[layer.parent], layer)
        return not self._names[layer.index] and page["dimmed"] > 0 == page["drawn"]

    def _dialog_on(self, layer: Element) -> Element | None:
        """The card or the sheet that is all that a layer shows, or that follows an empty layer."""
        if layer.index not in self._dialogs:
            self._dialogs[layer.index] = self._find_dialog(layer)
        return self._dialogs[layer.index]

    def _find_dialog(self, layer: Element) -> Element | None:
        def is_card(e: Element) -> bool:
            return _SMALLEST_DIALOG <= e.box.share < 0.95 * layer.box.share and self._names[e.index] > 0

        inside = self._names[layer.index] - bool(layer.names)
        if inside:
            return next(
                (e for e in self._family(layer) if is_card(e) and self._names[e.index] == inside), None
            )
        siblings = sorted(self._children[layer.parent], key=lambda e: (e.drawing_order, e.index))
        later = [e for e in reversed(siblings[siblings.index(layer) + 1 :]) if self._names[e.index]]
        cards = list(filter(None, (e if is_card(e) else self._dialog_on(e) for e in later)))
        return max(cards, key=lambda card: self._seen_in(card, card)["drawn"] > 0, default=None)

    def _lit_over_scrim(self, parent: int | None) -> list[Element]:
        """A dialog and then its scrim, of the parent's children, if the picture shows all else darkened."""
        siblings = self._children[parent]
        for layer in (e for e in siblings if e.box.share >= _WHOLE_PAGE and parent is not None):
            dialog = self._dialog_on(layer)
            if dialog and parent is not None and self._is_dimmed(self._elements[parent], dialog):
                return [next(e for e in siblings if self._holds(e, dialog)), layer]
        return []

    def _open_drawer(self, holder: Element, page: Element) -> Element | None:
        """DrawerLayout paints its scrim itself, so no element stands for it."""
        if not holder.cls.endswith("DrawerLayout"):
            return None
        drawers = (e for e in self._children[holder.index] if _is_drawer(e, page) and self._things[e.index])
        return next(drawers, None)

    def _is_pinned(self, bar: Element, page: Element) -> bool:
        """Whether it is a bar or a floating button, with a page that scrolls beneath it."""
        used = self._used[bar.index]
        scrim = page.box.share >= _WHOLE_PAGE and page.actionable and not _scrolls(page)
        if scrim or not used.share or page.box.share < 2 * used.share:
            return False
        floats = bar.box.share >= _WHOLE_PAGE or (used.top > _LOW and used.width < 250)
        if floats and page.box.share >= _WHOLE_PAGE and not any(e.text for e in self._family(bar)):
            return self._things[page.index] >= _SMALLEST_PAGE
        lists = (e for e in self._family(page) if _scrolls(e) and e.box.share > 2 * used.share)
        if not any(lists):
            return False
        if bar.box.share >= _WHOLE_PAGE:  # A see-through holder of a bottom bar.
            return used.top > _LOW and self._shows_through(bar, page)
        at_top = used.top <= page.box.top + _STATUS_BAR and used.height < _TALLEST_BAR
        return at_top or self._shows_through(bar, page)

    def _overprints(self, panel: Element, other: Element) -> bool:
        """Whether the picture shows a fixed panel's own words where the other's should be."""
        if panel.box.share >= _WHOLE_PAGE or any(map(_scrolls, self._family(panel))):
            return False  # A list's rows do pass beneath a button.
        words = [e for e in self._family(other) if e.text and panel.box.encloses(e.box)]
        if not (words and self._appearance and self._names[panel.index] > self._names[other.index]):
            return False
        unseen = not any(self._appearance.get(e.index) == "drawn" for e in words)
        return unseen and not self._seen_in(panel, panel)["blank"]

    def _is_backing(self, strip: Element, target: Element) -> bool:
        """Whether it is the nameless picture or colour behind a bar's buttons."""
        wide = strip.box.width > max(900, 2 * target.box.width) and strip.box.share <= _LARGEST_ROW
        unseen = self._seen_in(target, strip)["blank"]
        return wide and not self._names[strip.index] and strip.box.encloses(target.box) and not unseen

    def _is_dimmed(self, page: Element, dialog: Element) -> bool:
        beside, on = self._seen_beside(page, dialog), self._seen_in(dialog, dialog)
        return beside["dimmed"] > 4 * beside["drawn"] and on["drawn"] > on["dimmed"]

    def _is_opaque(self, upper: Element, lower: Element) -> bool:
        """Any stray line passes for a drawn text, so a few blank ones outweigh many that are not."""
        own = self._seen_in(upper, upper)
        return own["drawn"] > 0 and _blank_share(self._seen_in(lower, upper)) - _blank_share(own) >= _TELLING

    def _shows_through(self, lower: Element, upper: Element) -> bool:
        beneath = self._seen_in(lower, upper)
        return beneath["drawn"] > beneath["dimmed"] and _blank_share(beneath) < _TELLING

    def _seen_in(self, branch: Element, region: Element) -> Counter[Appearance]:
        """How the branch's texts and icons look, of those that lie wholly inside the region's box."""
        key = branch.index, region.index
        if key not in self._seen:
            inside = (e.index for e in self._family(branch) if region.box.encloses(e.box))
            self._seen[key] = Counter(self._appearance[i] for i in inside if i in self._appearance)
        return self._seen[key]

    def _seen_beside(self, branch: Element, region: Element) -> Counter[Appearance]:
        key = branch.index, ~region.index
        if key not in self._seen:
            beside = (e.index for e in self._family(branch) if not region.box.intersection(e.box).share)
            self._seen[key] = Counter(self._appearance[i] for i in beside if i in self._appearance)
        return self._seen[key]

    def _children_at(self, parent: int | None, x: float, y: float) -> list[Element]:
        return [e for e, extent in self._spread.get(parent, ()) if extent.contains(x, y)]

    def _family(self, element: Element) -> Sequence[Element]:
        return self._elements[element.index : self._last[element.index] + 1]

    def _ancestors(self, element: Element) -> Iterator[Element]:
        while element.parent is not None:
            element = self._elements[element.parent]
            yield element

    def _holds(self, holder: Element, element: Element) -> bool:
        return holder.index <= element.index <= self._last[holder.index]


def is_spinner(element: Element) -> bool:
    """A bar that shows how far something has got is far wider."""
    return element.cls.endswith("ProgressBar") and element.box.width < 4 * element.box.height


def _exposed(stack: Mapping[int, Cover | None]) -> tuple[int, ...]:
    return tuple(index for index, cover in stack.items() if cover is None)


def _hides(cover: Cover | None) -> bool:
    return cover is not None and cover.kind != "transparent"


def _blank_share(seen: Counter[Appearance]) -> float:
    return seen["blank"] / max(1, seen.total())


def _window_order(window: Element) -> tuple[float, int]:
    """The topmost comes first."""
    return window.box.share, -window.index


def _is_ordered(one: Element, other: Element) -> bool:
    """Nodes that are no views, as in a web page or in Flutter, have no drawing order."""
    return 0 < one.drawing_order != other.drawing_order > 0


def _scrolls(element: Element) -> bool:
    return element.scrollable or element.cls.endswith(_LISTS)


def _is_drawer(panel: Element, page: Element) -> bool:
    """As tall as the page, and narrower."""
    return panel.box.height >= 0.9 * page.box.height > 500 and 0 < panel.box.width < 0.95 * page.box.width
