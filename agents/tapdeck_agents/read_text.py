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
_LABEL_GAP, _TOUCHING, _LOOSE_GAP = 0.7, 0.25, 1.2
#: In the 0 to 1000 space. A narrower line did not end for want of room.
_FULL_LINE = 550


def legible_form(text: str) -> str:
    """Equal for texts that a picture cannot tell apart. A space counts only between digits."""
    plain = unicodedata.normalize("NFKC", text).translate(_ALIKE)
    # An ellipsis is read as any number of dots, or as none. After a digit it may hide more digits.
    plain = re.sub(r"(?<=[^\W\d]) ?\.{2,}$", "", plain)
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


def paragraph(tree: Tree, element: Element) -> Iterator[Element]:
    """It, and all the words that might carry its text on, however they are spaced and aligned."""

    def may_follow(one: Element, other: Element) -> bool:
        overlap = min(element.box.left, one.box.left) < other.box.right and other.box.left < one.box.right
        below = one.box.centre[1] < other.box.top < one.box.bottom + _LOOSE_GAP * one.box.height
        return (below and overlap) or _follows_on_line(tree, one, other)

    last: Element | None = element
    while last:
        yield last
        later = (e for e in tree.elements[last.index + 1 :] if e.parent == last.parent and e.text)
        last = next((e for e in later if may_follow(last, e)), None)


def line_above(tree: Tree, word: Element) -> Element | None:
    """The line that it stands close under, as a label's second line or a row's description does."""
    return next((e for e in tree.words if not e.is_stray and _follows_below(tree, e, word)), None)


def carries_on(tree: Tree, word: Element) -> bool:
    """Whether it is a later line of a sentence, whose first lines may say the opposite."""
    above = line_above(tree, word)
    if above is None or not (above.text[-1].isalpha() or above.text[-1] in ",，、"):
        return False
    if word.text[:1].islower():
        return len(above.text.split()) > 2
    # Chinese has no capitals to go by.
    sizes = [e.box.width / _ems(e.text) for e in (above, word)]
    wide = unicodedata.east_asian_width(word.text[:1] or " ") == "W"
    return wide and above.box.width > _FULL_LINE and 0.95 < sizes[1] / sizes[0] < 1.3


def is_read_whole(tree: Tree, word: Element) -> bool:
    """The engine leaves out the letters that it does not know, so that "결제 5000원" reads as "5000"."""
    length = word.box.width * tree.size[0] / (word.box.height * tree.size[1])
    return length <= 1.3 * _ems(word.description or word.text) + 0.8


def _ems(text: str) -> float:
    return sum(1 if unicodedata.east_asian_width(char) in "WF" else 0.5 for char in text)


def label_lines(tree: Tree, word: Element) -> list[Element]:
    """It, with the lines above it that name its row, and the line below if its label is wrapped."""
    lines = [word]
    while len(lines) < 3 and (above := line_above(tree, lines[0])):
        lines.insert(0, above)
    below = (e for e in tree.words if not e.is_stray and _follows_below(tree, word, e))
    centred = word.box.height * tree.size[1] / tree.size[0] / 4
    return lines + [
        e for e in below if e.text[0].islower() or abs(e.box.centre[0] - word.box.centre[0]) < centred
    ]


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
