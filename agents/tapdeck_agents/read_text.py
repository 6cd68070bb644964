"""Compares words that were read from a picture with a text. They are weaker evidence than a tree's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

#: Characters that print alike. No letter is ever taken for a digit.
_ALIKE = str.maketrans(
    {"I": "l", "’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "•": "·", "。": "."}
)
_MOST_LINES = 6
#: In heights of a line.
_LABEL_GAP, _TOUCHING = 0.7, 0.25


def legible_form(text: str) -> str:
    """Equal for texts that a picture cannot tell apart. A space counts only between digits."""
    plain = unicodedata.normalize("NFKC", text).translate(_ALIKE)
    plain = re.sub(r"(?<=\w) ?\.{2,}$", "", plain)  # An ellipsis is read as any number of dots, or as none.
    plain = re.sub(r"\.{2,}", "..", plain).replace("°°", "°")
    return re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", " ".join(plain.split())).casefold()


def reads_as(text: str, wanted: str) -> bool:
    """In any letter case. A capital I may have been read for a small l, but not for a small i."""
    return any(
        legible_form(one) == legible_form(other)
        for one, other in ((text, wanted), (text.lower(), wanted.lower()))
    )


def readings(tree: Tree, element: Element) -> Iterator[tuple[str, Element]]:
    """Its own text, and then that with each further piece of a label that was read in pieces.

    Each comes with the least sure of its pieces.
    """
    for name in element.names:
        yield name, element
    for follows in (_follows_on_line, _follows_below):
        text, last, weakest = element.text, element, element
        for _ in range(_MOST_LINES):
            later = (e for e in tree.words if e.index > last.index and e.parent == last.parent and e.text)
            following = next((e for e in later if follows(tree, last, e)), None)
            if following is None:
                break
            text, last = f"{text} {following.text}", following
            weakest = min(weakest, following, key=lambda e: e.confidence)
            yield text, weakest


def label_pieces(tree: Tree, element: Element) -> list[Element]:
    """The words close beside it on its line, which may be part of the same label."""
    return [e for e in tree.words if _follows_on_line(tree, e, element) or _follows_on_line(tree, element, e)]


def stands_alone(tree: Tree, word: Element) -> bool:
    """Whether another reading would part it from its neighbours in the same way."""
    others = (e for e in tree.words if not e.is_stray)
    return not any(
        _follows_on_line(tree, e, word, _TOUCHING) or _follows_on_line(tree, word, e, _TOUCHING)
        for e in others
    )


def _follows_on_line(tree: Tree, one: Element, other: Element, gap: float = _LABEL_GAP) -> bool:
    height = one.box.height * tree.size[1] / tree.size[0]
    return (
        one is not other
        and one.box.top < other.box.centre[1] < one.box.bottom
        and (-height < other.box.left - one.box.right < gap * height)
    )


def _follows_below(tree: Tree, one: Element, other: Element) -> bool:
    height = one.box.height * tree.size[1] / tree.size[0]
    aligned = min(abs(one.box.left - other.box.left), abs(one.box.centre[0] - other.box.centre[0])) < height
    near = one.box.centre[1] < other.box.top < one.box.bottom + 0.5 * one.box.height
    return aligned and near and 0.65 < other.box.height / one.box.height < 1.5
