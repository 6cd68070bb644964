"""Works out from a tree what lies over what: windows, and pop-ups drawn inside a window."""

from tapdeck_agents.actions import Point
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

#: A holder with more of the screen than this is the page, or the shade over it.
_LARGEST_POPUP = 0.8


def reaches(tree: Tree, element: Element, point: Point) -> bool:
    """Whether a tap there goes to the element's window, and not to a dialog or a keyboard over it."""
    return any(hit.index == element.index for hit in tree.under(*point))


def foremost(tree: Tree, matches: list[Element]) -> Element:
    """The first match, unless a dialog over it holds one too, as when Delete asks "Delete?"."""
    hits = tree.under(*matches[0].box.centre)
    if not hits or hits[0].layer != "app":
        return matches[0]
    top = _lineage(tree, hits[0])[-1]
    return next((match for match in matches if _lineage(tree, match)[-1] == top), matches[0])


def popup_parts(tree: Tree, sign: Element, button: Element) -> set[int]:
    """The indexes of a pop-up's elements. Many are no window of their own, but a card over the page."""
    above_sign = _lineage(tree, sign)
    shared = [index for index in _lineage(tree, button)[1:] if index in above_sign] or [button.index]
    cards = [index for index in shared if tree.elements[index].box.share <= _LARGEST_POPUP]
    return {element.index for element in tree.family(tree.elements[cards[-1] if cards else shared[0]])}


def _lineage(tree: Tree, element: Element) -> list[int]:
    return [element.index, *(holder.index for holder in tree.ancestors(element))]
