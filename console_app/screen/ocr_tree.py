"""Makes elements of the words in a picture, for the parts of a screen that the UI tree says nothing about."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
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
_STATUS_BAR = 42
#: The lightest scrim, Material's, leaves 68% of the light.
_DIMMED = 0.75
#: Levels of 255 by which a dialog's paper differs from the page's.
_OTHER_PAPER = 12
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
    return _as_tree(picture, lines, keyboard)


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


def _is_untold(tree: Tree, box: Box, regions: Sequence[Box]) -> bool:
    """Whether it is drawn by a hollow view, and not by something of the tree's that lies over that."""
    under = tree.under(*box.centre)
    told = (e for e in under if e.box not in regions and (e.names or e.editable) and e.box.share < 0.5)
    return any(e.box in regions for e in under) and not any(told)


def _as_tree(picture: Image.Image, lines: list[Line], keyboard: Box | None) -> Tree:
    bar = _STATUS_BAR * (1.8 if picture.width > picture.height else 1)
    status = [line for line in lines if line.box.bottom <= bar]
    lines = _in_reading_order([line for line in lines if line not in status])
    light = np.asarray(picture.reduce(max(1, min(picture.size) // 360))).max(axis=2)
    card, lit = _dialog(light, lines)
    elements: list[Element] = []
    windows = ((WHOLE, [*status, *(one for one in lines if one not in lit)]), (card, lit))
    for box, own in windows[: 2 if lit else 1]:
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


def _dialog(light: Pixels, lines: list[Line]) -> tuple[Box, list[Line]]:
    """The card on a darkened page, and the lines on it. No lines if there is no such card."""
    shades = {line: pixels for line in lines if (pixels := inside(light, line.box)).size}
    peaks = {line: float(np.percentile(pixels, 98)) for line, pixels in shades.items()}
    brightest = max(peaks.values(), default=0)
    bright = [line for line, peak in peaks.items() if peak >= _DIMMED * brightest]
    if not bright:
        return WHOLE, []
    card = bright[0].box
    for line in bright:
        card = card.union(line.box)
    # A drawer is as tall as the page, and anything else about as wide.
    card = card._replace(left=0) if card.height > 600 else card._replace(left=0, right=WHOLE.right)
    paper = float(np.median([np.median(shades[line]) for line in bright]))
    beside = [line for line in shades if not card.contains(*line.box.centre)]
    # Grey print on the card's own paper is part of it.
    page = [line for line in beside if abs(float(np.median(shades[line])) - paper) > _OTHER_PAPER]
    lit = [line for line in lines if line not in page]
    for line in lit:
        card = card.union(line.box)
    page = [line for line in page if not card.contains(*line.box.centre)]
    if not any(len(line.text) > 1 for line in page):
        return WHOLE, []
    # Nothing under a scrim is bright, not even a picture.
    strips = (line.box._replace(left=card.right % WHOLE.right, right=WHOLE.right) for line in page)
    under = np.concatenate([inside(light, strip).ravel() for strip in strips])
    if under.size == 0 or np.percentile(under, 99) >= _DIMMED * brightest:
        return WHOLE, []
    return card, [line for line in lines if line not in page]
