"""Holds a selector's text against words that were read from a picture, exactly and nearly."""

import re
from collections.abc import Iterator

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from console_app.screen.patterns import matches, plain_text
from tapdeck_agents.elements import Element
from tapdeck_agents.read_text import carries_on, legible_form, paragraph, readings, reads_as
from tapdeck_agents.tree import Tree

#: The share of a text's characters that may differ in a near match.
_NEAR = 0.25
#: A shorter text is near too many others, unless they were read badly.
_SHORTEST_NEAR = 3
_SURE = 0.9
#: For a text that lies within a longer line, the fewest characters and the least likeness, of 100.
_SHORTEST_PART, _LIKE_A_PART = 5, 80
#: In the 0 to 1000 space. A narrower line that ends in dots is a whole text, such as "Loading…".
_CUT_LINE, _EDGE = 300, 990


def is_read_as(pattern: str, tree: Tree, word: Element) -> bool:
    """Whether it is the text beyond doubt. A label that was read in pieces is found by its first."""
    if word.doubtful:
        return False
    if (wanted := plain_text(pattern)) is None:
        return any(matches(pattern, name) for name in word.names)
    fits = any(reads_as(text, wanted) and not weakest.doubtful for text, weakest in readings(tree, word))
    return fits and not carries_on(tree, word)


def comes_close(pattern: str, tree: Tree, word: Element) -> bool:
    """Whether the screen may show the text there, and it was misread, joined to its neighbours or cut up."""
    wanted = plain_text(pattern)
    for text, weakest in (*readings(tree, word), *_run_on(tree, word, len(pattern))):
        if wanted is None:
            close = matches(pattern, text) or any(_is_near(w, text, weakest) for w in _words(pattern))
        else:
            close = _is_near(wanted, text, weakest)
        if close:
            return True
    return False


def _run_on(tree: Tree, word: Element, length: int) -> Iterator[tuple[str, Element]]:
    """Its text with more and more of what follows, until a text of that length that begins in it must end."""
    text = ""
    for last in paragraph(tree, word):
        text = f"{text} {last.text}".strip()
        yield text, last
        if len(text) > len(word.text) + length:
            return


def _is_cut_short(wanted: str, text: str, word: Element) -> bool:
    """Whether it is the start of the text, up to an ellipsis or to the edge of the screen."""
    dotted = text.endswith(("..", "…"))
    one, start = legible_form(wanted), legible_form(text.rstrip(".… "))
    if not (dotted or word.box.right > _EDGE) or len(start) < _SHORTEST_NEAR:
        return False
    if Levenshtein.distance(one[: len(start)], start) > len(start) // 8:
        return False
    within_word = re.match(rf"{re.escape(text.rstrip('.…'))}[a-z0-9]", wanted, re.IGNORECASE)
    return not dotted or word.box.width > _CUT_LINE or bool(within_word)


def _is_near(wanted: str, text: str, word: Element) -> bool:
    one, other = legible_form(wanted), legible_form(text)
    share = 2 * _NEAR if word.doubtful else _NEAR
    slips = max(1, int(share * len(one))) if len(one) >= _SHORTEST_NEAR or word.confidence < _SURE else 0
    if Levenshtein.distance(one, other) <= min(slips, len(one) - 1):
        return True
    if len(other) <= len(one):
        return _is_cut_short(wanted, text, word)
    # "Pay" is in "Pay now", but not in "Payment".
    if re.search(rf"(?<![a-z0-9]){re.escape(wanted.casefold())}(?![a-z0-9])", text.casefold()):
        return True
    return len(one) >= _SHORTEST_PART and fuzz.partial_ratio(one, other) >= _LIKE_A_PART


def _words(pattern: str) -> list[str]:
    """The longest stretch of plain text in each of a pattern's alternatives."""
    bare = re.sub(r"\\\w|\[[^\]]*\]|\{[^}]*\}|\(\?\w*:?|.[?*]", "\0", pattern)
    stretches = (re.findall(r"[^\0.+()^$]+", choice.replace("\\", "")) for choice in bare.split("|"))
    return [longest for found in stretches if (longest := max(found, key=len, default="").strip())]
