"""Reads what a screen and a control say from a UI tree: the page's texts, its lists' rows, and its state."""

import zlib
from base64 import b85decode, b85encode
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from console_app.screen.frames import SKETCH, StillFrame
from console_app.screen.healing.controls import LISTS
from console_app.screen.image_diff import inside, is_cursor, status_rows
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.tree import Tree

#: Classes of views that draw their own content.
OPAQUE = ("WebView", "SurfaceView", "TextureView", "FlutterView")
#: A row is at most this share of the screen.
_LARGEST_ITEM = 0.35
_SMALLEST_CANVAS = 0.5
_CELLS = SKETCH[0] * SKETCH[1]
#: Levels of 255.
_OTHER_SHADE = 24


@dataclass(frozen=True)
class ScreenContent:
    """What a screen says, without where it says it."""

    app: str
    #: The texts outside any list, in order.
    page: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    #: What the fields hold, and the names of what is switched on or selected.
    entered: tuple[str, ...]
    checked: tuple[str, ...]
    #: Where words were read from the picture, a small grey copy of it, since they say nothing of a switch.
    drawn: str = field(default="", compare=False, repr=False)

    def looks_like(self, other: "ScreenContent") -> bool:
        """Whether nothing but a cursor differs in the parts that no tree tells of."""
        if not (self.drawn and other.drawn):
            return self.drawn == other.drawn
        try:
            one, two = (
                np.frombuffer(zlib.decompressobj().decompress(b85decode(c.drawn), _CELLS), np.uint8)
                for c in (self, other)
            )
            changed = np.abs(one.astype(np.int16) - two).reshape(SKETCH[::-1]) > _OTHER_SHADE
        except (ValueError, zlib.error):  # It may have been imported.
            return False
        rows = np.flatnonzero(changed.any(axis=1))
        return not len(rows) or (len(rows) > 3 and is_cursor(changed))

    def mapped(self, change: Callable[[str], str]) -> "ScreenContent":
        """With each text changed, except what was entered."""
        page, checked, *rows = (tuple(map(change, texts)) for texts in (self.page, self.checked, *self.rows))
        return ScreenContent(self.app, page, tuple(rows), self.entered, checked, self.drawn)

    def folded(self) -> "ScreenContent":
        return self.mapped(str.casefold)


@dataclass(frozen=True)
class ControlContent:
    """What a control says, and what the others of its kind beside it say."""

    cls: str
    id: str
    actionable: bool
    #: For a field, its hint and never its content.
    label: str
    #: If it is part of one item among several: the texts of that item, and of each of them in order.
    item: tuple[str, ...]
    items: tuple[tuple[str, ...], ...]
    #: Whether it is enabled, and whether each switch in it or in its item is on.
    state: tuple[bool, ...]

    @property
    def name(self) -> str:
        return self.label or self.id.rpartition("/")[2]


def screen_content(app: str, tree: Tree | None, picture: Image.Image | None = None) -> ScreenContent | None:
    """None if the tree cannot say what is on the screen. One with words read by sight needs its picture."""
    if tree is None:
        return None
    regions = [Box(0, 0, SCALE, SCALE)] if tree.by_sight else unreadable_views(tree)
    if regions and not (picture and tree.words):
        return None
    page: list[str] = []
    rows: dict[int, list[str]] = {}
    listed = _data_rows(tree)
    # Dumps list windows in no fixed order.
    for window in sorted((e for e in tree.content if e.parent is None), key=lambda e: -e.box.share):
        for element in (e for e in tree.family(window) if e.box.share):
            row = next((e for e in (element, *tree.ancestors(element)) if e.index in listed), None)
            (page if row is None else rows.setdefault(row.index, [])).extend(_said(element))
    # A wheel or a grid of bare numbers is a setting, and no data.
    page += [text for row in rows.values() if not any(map(str.isalpha, "".join(row))) for text in row]
    marked = (e for e in tree.content if e.checked or e.selected)
    return ScreenContent(
        app,
        tuple(sorted(page) if regions else page),  # Two readings may order a row's words differently.
        tuple(tuple(row) for row in rows.values() if row),
        tuple("•" if e.password else e.value for e in tree.content if e.editable and e.value),
        tuple(tree.label(e) or next(iter(tree.context(e)), e.id) for e in marked),
        _drawn(picture, regions) if picture and regions else "",
    )


def _drawn(picture: Image.Image, regions: list[Box]) -> str:
    grey = np.asarray(picture.convert("L").resize(SKETCH, Image.Resampling.BOX))
    kept = np.zeros_like(grey)
    for region in regions:
        inside(kept, region)[:] = inside(grey, region) & 0xF8
    kept[: status_rows(len(kept), StillFrame(picture))] = 0
    return b85encode(zlib.compress(kept.tobytes())).decode()


def control_content(tree: Tree, element: Element) -> ControlContent:
    item, items, listed = element, [], _list_rows(tree)
    for holder in () if element.editable else (element, *tree.ancestors(element)):
        if holder.box.share > _LARGEST_ITEM:
            break
        if found := _items(tree, holder, listed):
            item, items = holder, found
            # The buttons in a row are of a kind too, but it is the row that was chosen.
            if holder.index in listed:
                break
    texts = [tuple(text for e in tree.family(one) if e.box.share for text in _said(e)) for one in items]
    marks = (e.checked or e.selected for e in tree.family(item) if e.checkable or e.selected)
    label = next(iter(_said(element)), "") if element.editable else tree.label(element)
    own = texts[items.index(item)] if items else ()
    return ControlContent(
        element.cls, element.id, element.actionable, label, own, tuple(texts), (element.enabled, *marks)
    )


def unreadable_views(tree: Tree) -> list[Box]:
    """The views that draw their own content, and say nothing of it."""
    opaque = (e for e in tree.content if e.cls.endswith(OPAQUE) or _is_canvas(tree, e))
    return [e.box for e in opaque if not any(inner.names for inner in tree.family(e) if inner is not e)]


def _is_canvas(tree: Tree, view: Element) -> bool:
    """A bare view that fills the page. A scrim or a background has the words of other views within it."""
    if view.cls != "android.view.View" or view.box.share < _SMALLEST_CANVAS:
        return False
    return not any(e.names and not e.by_sight and view.box.contains(*e.box.centre) for e in tree.content)


def _said(element: Element) -> list[str]:
    if element.by_sight:
        return [] if element.is_stray or element.layer != "app" else [element.text]
    texts = (element.hint, element.description) if element.editable else element.names
    return [text for text in dict.fromkeys(texts) if text]


def _list_rows(tree: Tree) -> set[int]:
    """The children of lists, and tappable groups that are all that a view holds and share one id."""
    children: dict[int, list[Element]] = {}
    for element in tree.content:
        if element.parent is not None:
            children.setdefault(element.parent, []).append(element)
    found: set[int] = set()
    for parent, inner in children.items():
        holder, first = tree.elements[parent], inner[0]
        repeated = first.id and all(
            (e.id, e.cls) == (first.id, first.cls) and e.clickable and e.index in children for e in inner
        )
        if holder.cls.endswith(LISTS) or (repeated and holder.box.share > _LARGEST_ITEM):
            found |= {e.index for e in inner}
    return found


def _data_rows(tree: Tree) -> set[int]:
    """The rows that are built as most of their list is. Forms and detail pages are lists of unlike rows."""
    lists: dict[int | None, dict[int, tuple[str, ...]]] = {}
    for row in (tree.elements[index] for index in _list_rows(tree)):
        if first := next((e for e in tree.family(row) if e.names), None):
            lists.setdefault(row.parent, {})[row.index] = (row.cls, row.id, first.cls, first.id)
    return {
        index
        for builds in lists.values()
        for index, build in builds.items()
        if 2 * list(builds.values()).count(build) > len(builds)
        and tree.elements[index].box.share <= _LARGEST_ITEM
    }


def _items(tree: Tree, element: Element, listed: set[int]) -> list[Element]:
    """The element and its like, if it is one of a list, of a pair with one id, or of three of one class."""
    beside = [e for e in tree.content if e.parent == element.parent and e.parent is not None]
    if element.index in listed:
        return beside
    alike = [e for e in beside if e.cls == element.cls and any(inner.actionable for inner in tree.family(e))]
    even = [e for e in alike if abs(e.box.height - element.box.height) <= 1]
    twins = [e for e in even if e.id == element.id]
    return alike if element in alike and (len(twins) > 1 or len(even) > 2) else []
