"""Finds the elements that a selector means, by Maestro's rules."""

from collections.abc import Callable, Mapping
from typing import Any

from console_app.screen.patterns import matches, matches_id
from console_app.screen.read_patterns import comes_close, is_read_as
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.tree import Tree

#: Maestro's keys, such as {"id": "pay", "below": {"text": "Total"}}.
Selector = Mapping[str, Any]
RELATIVES = ("below", "above", "leftOf", "rightOf", "containsChild", "childOf")
STATES = ("enabled", "selected", "checked", "focused")
#: The keys that narrow down which element is meant. The rest say what to do with it.
CRITERIA = ("id", "text", "width", "height", "traits", *STATES, *RELATIVES, "containsDescendants", "index")

_SIDES: dict[str, Callable[[Box, Box], bool]] = {
    "below": lambda one, other: one.top > other.top,
    "above": lambda one, other: one.top < other.top,
    "leftOf": lambda one, other: one.left < other.left,
    "rightOf": lambda one, other: one.left > other.left,
}
_LONG_TEXT = 200


def criteria(selector: Selector) -> dict[str, object]:
    """Without the keys that say what to do."""
    return {key: selector[key] for key in (*CRITERIA, "tolerance") if key in selector}


def select(selector: Selector, tree: Tree, *, near: bool = False) -> list[Element]:
    """Every match, the one that Maestro would take first. The selector's values are resolved.

    With `near`, words that were read from the picture need only come close.
    """
    scope = [e for e in tree.elements if e.box.share and not (e.by_sight and e.parent is None)]
    if "childOf" in selector:
        parent = select(selector["childOf"], tree)[:1]
        scope = [e for holder in parent for e in tree.family(holder) if e.box.share]
        scope += [e for holder in parent for e in tree.words if holder.box.encloses(e.box) and near]
    return _among(selector, scope, tree, near)


def can_be_seen(selector: Selector) -> bool:
    """Whether a picture alone can settle it. A picture shows texts and places, but no ids or states."""
    asked = criteria(selector).keys() - {"index"}
    sides = asked & _SIDES.keys()
    return asked - sides == {"text"} and all(can_be_seen(selector[side]) for side in sides)


def is_ambiguous(selector: Selector, tree: Tree, found: list[Element]) -> bool:
    """Whether several words fit. A picture does not say which is a button, and which a title behind it."""
    seen = [element for element in found if tree.cover(element) is None]
    return criteria(selector).keys() == {"text"} and len(seen) > 1 and all(e.by_sight for e in seen)


def may_be_toast(selector: Selector) -> bool:
    """A toast has only its text."""
    return criteria(selector).keys() == {"text"}


def in_toasts(selector: Selector, toasts: tuple[str, ...]) -> bool:
    """A toast has a text and nothing else."""
    return may_be_toast(selector) and any(matches(selector["text"], toast) for toast in toasts)


def _among(selector: Selector, scope: list[Element], tree: Tree, near: bool) -> list[Element]:
    def fits(element: Element, near: bool) -> bool:
        if not element.by_sight:
            return all(test(element) for test in tests)
        if near:
            return "text" in selector and comes_close(selector["text"], tree, element)
        return len(tests) == 1 and "text" in selector and is_read_as(selector["text"], tree, element)

    found = [element for element in scope if not element.by_sight]
    if tests := _own_tests(selector, tree):
        fitting = [element for element in scope if fits(element, near)]
        if "index" in selector and any(e.doubtful and fits(e, True) for e in scope) and not near:
            return []  # One that was misread would shift the count.
        outer = {holder.index for element in fitting for holder in tree.ancestors(element)}
        found = [element for element in fitting if element.index not in outer]
    for side, lies in _SIDES.items():
        if side in selector:
            others = _among(selector[side], scope, tree, near)
            found = [e for e in found if any(lies(e.box, other.box) for other in others)]
    if "containsChild" in selector:
        parents = {child.parent for child in _among(selector["containsChild"], scope, tree, near)}
        found = [element for element in found if element.index in parents]
    for inner in selector.get("containsDescendants", ()):
        holders = {holder.index for e in _among(inner, scope, tree, near) for holder in tree.ancestors(e)}
        found = [element for element in found if element.index in holders]
    if "index" not in selector:
        return sorted(found, key=lambda element: (element.by_sight, not element.clickable))
    index, ordered = int(selector["index"]), sorted(found, key=lambda e: (e.box.top, e.box.left))
    return [ordered[index]] if -len(ordered) <= index < len(ordered) else []


def _own_tests(selector: Selector, tree: Tree) -> list[Callable[[Element], bool]]:
    def size(element: Element) -> dict[str, int]:
        box = element.box
        return {
            "width": round(box.width * tree.size[0] / SCALE),
            "height": round(box.height * tree.size[1] / SCALE),
        }

    def fits(key: str) -> Callable[[Element], bool]:
        wanted = selector[key]
        if key == "text":
            return lambda e: any(matches(wanted, text) for text in (e.text, e.hint, e.description))
        if key == "id":
            return lambda e: matches_id(wanted, e.id)
        if key in STATES:
            return lambda e: getattr(e, key) is wanted
        if key != "traits":
            return lambda e: bool(abs(size(e)[key] - wanted) <= selector.get("tolerance", 0))
        return lambda e: all(has(trait, e) for trait in wanted)

    def has(trait: str, element: Element) -> bool:
        if trait == "square":
            return abs(size(element)["width"] - size(element)["height"]) < 0.03 * size(element)["height"]
        return len(element.text) > (_LONG_TEXT if trait == "long-text" else 0)

    return [fits(key) for key in ("id", "text", "width", "height", "traits", *STATES) if key in selector]
