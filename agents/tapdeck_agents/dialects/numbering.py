"""Numbers the things on a screen that can be tapped, or the cells of a grid, and draws the numbers."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from tapdeck_agents.actions import SCALE, Point
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.pictures import Size
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

_MOST_MARKS = 150
#: Each costs a search of the whole tree.
_MOST_CANDIDATES = 600
#: Along the shorter side. A cell is then about as wide as the smallest button that Android allows.
_CELLS = 8
_COLOURS = ("#c2185b", "#1565c0", "#2e7d32", "#6a1b9a", "#bf360c")


class Mark(NamedTuple):
    box: Box
    #: Where a tap reaches it. That is its centre, unless something else lies there.
    point: Point
    #: Empty for the cell of a grid.
    words: str = ""


def marks_of(screen: Screen | None, sent: Size) -> tuple[Mark, ...]:
    """A mark's number is its place here, counted from 1."""
    return (_elements(screen.tree) if screen and screen.tree else ()) or _grid(sent)


def draw(picture: Image.Image, marks: tuple[Mark, ...]) -> None:
    pen = ImageDraw.Draw(picture)
    font = ImageFont.load_default(max(11, min(picture.size) // 32))
    across, down = picture.width / SCALE, picture.height / SCALE
    boxes = [
        (m.box.left * across, m.box.top * down, m.box.right * across, m.box.bottom * down) for m in marks
    ]
    colours = [_COLOURS[n % len(_COLOURS) if mark.words else 0] for n, mark in enumerate(marks)]
    for mark, box, colour in zip(marks, boxes, colours, strict=True):
        pen.rectangle(box, outline=colour, width=2 if mark.words else 1)
    # The numbers go on last, so that no outline crosses one. Each moves aside for those already there.
    taken: list[Box] = []
    for number, (box, colour) in enumerate(zip(boxes, colours, strict=True), 1):
        _, rise, width, height = font.getbbox(str(number))
        left, top = max(0.0, box[0]), max(0.0, box[1])
        for other in sorted(taken):
            if abs(other.top - top) < other.height and other.left - width - 4 < left < other.right:
                left = other.right + 1
        taken.append(Box(left, top, left + width + 4, top + height - rise + 4))
        pen.rectangle(taken[-1], fill=colour)
        pen.text((left + 2, top + 2 - rise), str(number), "white", font)


@lru_cache(maxsize=2)
def _elements(tree: Tree) -> tuple[Mark, ...]:
    """Asks what a tap would reach, which leaves out what a dialog or the keyboard covers."""
    candidates = [
        e for e in tree.elements if e.box.share and e.layer != "keyboard" and (e.actionable or e.names)
    ]
    reached: dict[Element, Point] = {}
    for candidate in sorted(candidates, key=lambda e: not e.actionable)[:_MOST_CANDIDATES]:
        point = candidate.box.centre
        hit = tree.at(*point)
        if hit and hit.layer != "keyboard" and (hit is candidate or hit not in reached):
            reached[hit] = point
    kept = sorted(reached, key=lambda e: not e.actionable)[:_MOST_MARKS]
    in_reading_order = sorted(kept, key=lambda e: (e.box.top, e.box.left))
    return tuple(Mark(e.box, reached[e], _words(tree, e)) for e in in_reading_order)


def _words(tree: Tree, element: Element) -> str:
    kind = "field" if element.editable else element.cls.rpartition(".")[2] or "element"
    name = (element.hint or element.description) if element.editable else tree.label(element)
    name = name or element.id.rpartition("/")[2]
    states = {
        f"holds {quoted(element.value)}": element.editable and element.value and not element.password,
        "password": element.password,
        "focused": element.editable and element.focused,
        "on" if element.checked else "off": element.checkable,
        "selected": element.selected,
        "disabled": not element.enabled,
    }
    return ", ".join([f"{kind} {quoted(name)}" if name else kind, *filter(states.get, states)])


def _grid(sent: Size) -> tuple[Mark, ...]:
    columns, rows = (min(3 * _CELLS, round(_CELLS * side / min(sent))) for side in sent)
    width, height = SCALE / columns, SCALE / rows
    boxes = (
        Box(column * width, row * height, (column + 1) * width, (row + 1) * height)
        for row in range(rows)
        for column in range(columns)
    )
    return tuple(Mark(box, box.centre) for box in boxes)
