"""Makes elements of the words in a picture, for the parts of a screen that the UI tree says nothing about."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import regex
from PIL import Image

from console_app.screen import ocr
from console_app.screen.content import unreadable_views
from console_app.screen.image_diff import inside
from console_app.screen.ocr import WHOLE, Line, Pixels, TextReader
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.tree import Tree

#: In the 0 to 1000 space, on an upright screen.
_STATUS_BAR, _BAR, _PADDING = 42, 120, 60
_MIDDLE = Box(420, 460, 580, 540)
#: The lightest scrim, Material's, leaves 68% of the light.
_DIMMED = 0.75
#: Levels of 255 by which a dialog's paper differs from the page's.
_OTHER_PAPER = 12
_DARK = 100
_HAN = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_MARKS = r"<>‹›〈〉く×✕✓√○●◎□■△▲▽▼∇☆★♡•·|丨→←↑↓"
#: What an icon beside a label reads as. A magnifying glass is a Q and a radio button an O.
_ICON = regex.compile(
    rf"^(?:[{_MARKS}]+(?! ?\d)|Q (?=\w)|[O)] (?=\S+ \S|\p{{Lu}})|[QOCVX+](?= ?{_HAN}{{2}}))"
    rf"|(?:[{_MARKS}]+|(?<={_HAN}{{2}} ?)[QOCVXv])$"
)


def unread_regions(tree: Tree | None) -> list[Box]:
    """The parts of a screen that only its picture can tell about."""
    return unreadable_views(tree) if tree else [WHOLE]


def read_words(
    picture: Image.Image, tree: Tree | None, keyboard: Box | None = None, reader: TextReader | None = None
) -> Tree | None:
    """The words alone, as a tree for `filled`. None if there is nothing to read, or no engine. It blocks."""
    regions = unread_regions(tree)
    if not regions or ocr.problem():
        return None
    keyboard = tree.keyboard if tree else keyboard
    above_keys = WHOLE._replace(bottom=keyboard.top) if keyboard and keyboard.width > 900 else WHOLE
    lines = (reader or TextReader()).read(picture, [region.intersection(above_keys) for region in regions])
    lines = [line for line in lines if tree is None or _is_untold(tree, line.box, regions)]
    covers = [_covers(tree, line.box, regions) for line in lines if tree]
    shaded = bool(covers) and all(kinds == {"scrim"} for kinds in covers)
    return _as_tree(picture, lines, keyboard, shaded=shaded)


class LazyWords:
    """The words of one picture, which are read when they are first needed."""

    def __init__(self, read: Callable[[], Tree | None] | None = None) -> None:
        self._read = read
        self._lock = threading.Lock()
        #: None until they have been read, and if there are none to read.
        self.tree: Tree | None = None

    @property
    def pending(self) -> bool:
        return self._read is not None

    def read(self) -> Tree | None:
        """It blocks."""
        with self._lock:
            if self._read:
                self.tree, self._read = self._read(), None
            return self.tree


def words_at(picture: Image.Image, x: int, y: int) -> Tree | None:
    """As `read_words`, for the line under a finger alone, which is far quicker."""
    return None if ocr.problem() else _as_tree(picture, ocr.read_at(picture, x, y), None)


def is_read_well(words: Tree, *, whole: bool) -> bool:
    """Whether most lines are sure. A `whole` screen with no words is blank, protected or still loading."""
    lines = [e for e in words.words if e.layer == "app"]
    sure = sum(not e.is_stray for e in lines)
    # Icons are about square.
    unsure = sum(e.is_stray and e.box.width * words.size[0] > 2 * e.box.height * words.size[1] for e in lines)
    return 2 * unsure <= sure and (sure > 0 or not whole)


def filled(tree: Tree | None, words: Tree | None) -> Tree | None:
    """The phone's own elements, untouched, and after them the words."""
    if tree is None or words is None:
        return tree or words
    first = len(tree.elements)
    moved = (
        replace(e, index=e.index + first, parent=None if e.parent is None else e.parent + first)
        for e in words.elements
    )
    return replace(tree, elements=(*tree.elements, *moved))


def _covers(tree: Tree, box: Box, regions: Sequence[Box]) -> set[str]:
    """For each hollow view at that place, the kind of thing that lies over it, or ""."""
    return {cover.kind if cover else "" for e, cover in tree.stack(*box.centre) if e.box in regions}


def _is_untold(tree: Tree, box: Box, regions: Sequence[Box]) -> bool:
    """Whether it is drawn by a hollow view, and not by something of the tree's that lies over that."""
    under = tree.under(*box.centre)
    told = (e for e in under if e.box not in regions and (e.names or e.editable) and e.box.share < 0.5)
    return bool(_covers(tree, box, regions) & {"", "transparent", "scrim"}) and not any(told)


def _as_tree(picture: Image.Image, lines: list[Line], keyboard: Box | None, *, shaded: bool = False) -> Tree:
    """`shaded` means that the phone's own tree has a scrim over the lines."""
    bar = _STATUS_BAR * (1.8 if picture.width > picture.height else 1)
    status = [line for line in lines if line.box.bottom <= bar]
    lines = _in_reading_order([line for line in lines if line not in status])
    light = np.asarray(picture.reduce(max(1, min(picture.size) // 360))).max(axis=2)
    card, lit = (_MIDDLE, []) if shaded else _dialog(light, lines)
    elements: list[Element] = []
    windows = ((WHOLE, [*status, *(one for one in lines if one not in lit)]), (card or WHOLE, lit))
    for box, own in windows[: 2 if card else 1]:
        root = len(elements)
        elements.append(Element(root, None, box, source="ocr"))
        for line in own:
            element = _element(line, len(elements), root)
            if line in status:
                element = replace(element, layer="system")
            elif not element.is_stray:
                element = replace(element, surface=_surface(light, line.box, [one.box for one in lines]))
            elements.append(element)
    return Tree(tuple(elements), picture.size, keyboard)


def _element(line: Line, index: int, parent: int) -> Element:
    """Where an icon seems to have been read too, the description keeps the line as it was read."""
    kept = [True] * len(line.text)
    for icon in _ICON.finditer(line.text):
        kept[icon.start() : icon.end()] = [False] * len(icon[0])
    if not any(keep and char.isalnum() for char, keep in zip(line.text, kept, strict=True)):
        kept = [True] * len(line.text)
    chars = [(c, sure) for c, sure, keep in zip(line.text, line.confidences, kept, strict=True) if keep]
    text = "".join(char for char, _ in chars).strip()
    return Element(
        index,
        parent,
        line.box,
        text=text,
        description="" if text == line.text.strip() else line.text.strip(),
        source="ocr",
        confidence=round(min((sure for char, sure in chars if not char.isspace()), default=0), 2),
    )


def _in_reading_order(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.top + line.box.bottom):
        if rows and line.box.centre[1] <= rows[-1][0].box.bottom - rows[-1][0].box.height / 4:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.left)]


def _surface(light: Pixels, box: Box, others: list[Box]) -> Box:
    """As far as the paper of the words runs on unmarked, and at most halfway to other words."""
    own = inside(light, box)
    if not own.size:
        return box
    down, across = (SCALE / side for side in light.shape)
    plain = np.abs(light.astype(np.int16) - int(np.median(own))) <= _OTHER_PAPER

    def run(marks: Any, start: float, step: int, pitch: float) -> float:
        cells = marks[int(start / pitch) :] if step > 0 else marks[: int(start / pitch)][::-1]
        return start + step * pitch * (len(cells) if cells.all() else int(cells.argmin()))

    columns = inside(plain, box._replace(left=0, right=SCALE)).all(axis=0) if box.height > down else plain[0]
    left, right = run(columns, box.left, -1, across), run(columns, box.right, 1, across)
    rows = inside(plain, box._replace(top=0, bottom=SCALE)).all(axis=1)
    top = max(run(rows, box.top, -1, down), box.top - box.height)
    bottom = min(run(rows, box.bottom, 1, down), box.bottom + box.height)
    for other in others:
        if other.top < box.centre[1] < other.bottom and other != box:
            if other.left >= box.centre[0]:
                right = min(right, (box.right + other.left) / 2)
            else:
                left = max(left, (other.right + box.left) / 2)
    return box.union(Box(*(round(edge, 2) for edge in (left, top, right, bottom))))


def _dialog(light: Pixels, lines: list[Line]) -> tuple[Box | None, list[Line]]:
    """The card on a darkened page, if there is one, and the lines on it."""
    shades = {line: pixels for line in lines if (pixels := inside(light, _unpadded(line.box))).size}
    peaks = {line: float(np.percentile(pixels, 98)) for line, pixels in shades.items()}
    papers = {line: float(np.median(pixels)) for line, pixels in shades.items()}
    brightest = max(peaks.values(), default=0)
    if not brightest:
        return None, []
    # Dark print on grey paper, around a bright card that has no words: a spinner or an advertisement.
    greyed = len(peaks) > 1 and all(peaks[line] - papers[line] <= _OTHER_PAPER for line in peaks)
    if greyed and brightest < _DIMMED * np.percentile(inside(light, _MIDDLE), 75):
        return _MIDDLE, []
    bright = [line for line, peak in peaks.items() if peak >= _DIMMED * brightest]
    paper = float(np.median([papers[line] for line in bright]))
    card = _widened(light, reduce(Box.union, (line.box for line in bright)), paper)
    if paper < _DARK and card.top < _BAR and card.width > 900 and card.bottom < 2 * _BAR:
        return None, []  # A dark theme's bar, over rows in grey print.

    def is_darkened(line: Line) -> bool:
        """Grey print on the card's own paper is part of it. A scrim changes a dark paper very little."""
        faded = papers[line] < _DIMMED * paper and peaks[line] < brightest / 2
        return faded or abs(papers[line] - paper) > _OTHER_PAPER

    page = [line for line in shades if not card.contains(*line.box.centre) and is_darkened(line)]
    card = reduce(Box.union, (line.box for line in lines if line not in page), card)
    page = [line for line in page if not card.contains(*line.box.centre)]
    if not any(len(line.text) > 1 for line in page):
        return None, []
    # Nothing under a scrim is bright, not even a picture.
    outside = light.copy()
    inside(outside, card._replace(top=max(0, card.top - _PADDING), bottom=card.bottom + _PADDING))[:] = 0
    under = np.concatenate([inside(outside, line.box._replace(left=0, right=SCALE)).ravel() for line in page])
    if np.percentile(under, 99) >= _DIMMED * brightest:
        return None, []
    return card, [line for line in lines if line not in page]


def _unpadded(box: Box) -> Box:
    """A line's box has a margin, which may reach from a darkened page onto the card beside it."""
    across, down = min(box.width / 5, _PADDING / 3), box.height / 6
    return Box(box.left + across, box.top + down, box.right - across, box.bottom - down)


def _widened(light: Pixels, box: Box, paper: float) -> Box:
    """To both sides, as far as that paper reaches."""
    rows = inside(light, box._replace(left=0, right=SCALE))
    own = np.abs(rows - paper) <= min(_OTHER_PAPER, max(2, paper / 4))
    columns = np.flatnonzero(own.mean(axis=0) > 0.2) * SCALE / light.shape[1]
    if not len(columns):
        return box._replace(left=0, right=SCALE)
    return box.union(box._replace(left=float(columns[0]), right=float(columns[-1]) + SCALE / light.shape[1]))
