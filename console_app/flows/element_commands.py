"""The commands that can be written for an element that was picked on the screen."""

from typing import Literal, NamedTuple

from console_app.flows.writing import command_text, written
from console_app.screen.patterns import escaped
from console_app.screen.selector_generator import (
    WrittenSelector,
    as_shown,
    check_selectors,
    for_check,
    for_tap,
    percent,
    text_pattern,
)
from console_app.screen.selectors import criteria, select
from tapdeck_agents.elements import Element
from tapdeck_agents.tree import Tree

Purpose = Literal["tap", "visible", "text", "gone", "enabled", "checked", "scroll", "copy"]


class ElementCommand(NamedTuple):
    """A command's name, and the selector of its element."""

    name: str
    selector: WrittenSelector

    def text(self, secrets: list[str]) -> str:
        value = {"element": self.selector} if self.name == "scrollUntilVisible" else self.selector
        return command_text(self.name, written(value, secrets))


def selectors_for(tree: Tree, element: Element) -> list[tuple[WrittenSelector, int]]:
    """The ways to name it, each with the number of elements that it matches. Those with one come first."""
    own: list[WrittenSelector] = [_id(element)] if element.id else []
    own += [words] if (words := _words(element)) else []
    found: list[tuple[WrittenSelector, int]] = []
    own += [criteria(for_tap(tree, element.box.centre)), *check_selectors(tree, element)]
    for selector in own:
        matches = select(selector, tree) if selector else []
        if element in matches and (selector, len(matches)) not in found:
            found.append((dict(selector), len(matches)))
    return [*sorted(found, key=lambda one: one[1] > 1), ({"point": percent(element.box.centre)}, 0)]


def commands_for(
    tree: Tree, element: Element, chosen: WrittenSelector | None = None
) -> dict[Purpose, ElementCommand]:
    """Those that make sense for it. With no `chosen` selector, each takes the one that suits it best."""
    selector = chosen or selectors_for(tree, element)[0][0]
    matches = select(selector, tree) if criteria(selector) else []
    found: dict[Purpose, ElementCommand] = {}
    # A tap or a copy takes the first match, which must be this element.
    if first := not matches or matches[0] is element or not chosen:
        found["tap"] = ElementCommand("tapOn", chosen or for_tap(tree, element.box.centre))
    if not matches:
        return found
    words = _words(element)
    # A row of a list is known by its words. Its id would be any row's.
    plain = chosen or words or selector
    # Another kind of element with the same words must not answer for it.
    if words and not chosen and element.id and any(one.id != element.id for one in select(words, tree)):
        plain = both if element in select(both := _id(element) | words, tree) else words
    found["visible"] = ElementCommand("assertVisible", plain)
    found["gone"] = ElementCommand("assertNotVisible", plain)
    found["scroll"] = ElementCommand("scrollUntilVisible", plain)
    if words:
        found["text"] = ElementCommand("assertVisible", selector | words)
    if words and first and matches[0] is element:
        found["copy"] = ElementCommand("copyTextFrom", selector)
    # With several matches, a check of a state would pass for a namesake's.
    if len(matches) == 1 and not element.by_sight:
        found["enabled"] = ElementCommand("assertVisible", selector | {"enabled": element.enabled})
    if element.checkable and len(matches) == 1:
        found["checked"] = ElementCommand("assertVisible", selector | {"checked": element.checked})
    elif element.checkable and not chosen and (state := for_check(tree, element)):
        found["checked"] = ElementCommand("assertVisible", state)
    return found


def _id(element: Element) -> WrittenSelector:
    return {"id": escaped(element.id.rpartition("/")[2])}


def _words(element: Element) -> WrittenSelector:
    words = element.value if element.value.strip() else as_shown(next(iter(element.names), ""), [element])
    return {"text": text_pattern(words)} if words and not (element.password or element.doubtful) else {}
