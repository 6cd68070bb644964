"""The checks to offer when a session is saved: what holds at its end, and did not before its last step."""

import asyncio
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from console_app.flows.recording import Recording
from console_app.screen.selector_generator import WrittenSelector, check_selectors
from console_app.screen.selectors import select
from console_app.screen.times import without_clocks
from console_app.store.reader import Sessions
from tapdeck_agents.actions import Type, Wait
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.tree import Tree

_LONGEST = 80
#: How many seconds or minutes a clock may move on by itself during one step.
_DRIFT = 4
_HALF_DAY = 12 * 60


@dataclass(frozen=True)
class SuggestedCheck:
    """A check to offer when a session is saved."""

    label: str
    selector: WrittenSelector


async def suggested_checks(recording: Recording, sessions: Sessions) -> list[SuggestedCheck]:
    """Best first. There are none if nothing changed, or if either screen could not be read."""
    acted = [step for step in recording.steps if step.action and not isinstance(step.action, Wait)]
    numbers = ((acted or recording.steps)[-1].before, recording.last_screen)
    before, last = [await sessions.screen_with_words(recording.session.id, number) for number in numbers]
    if not (before and before.tree and last and last.tree):
        return []
    typed = [step.action.text for step in acted if isinstance(step.action, Type)]
    return await asyncio.to_thread(changes, before.tree, last.tree, typed)


def changes(before: Tree, after: Tree, typed: Collection[str] = ()) -> list[SuggestedCheck]:
    """What was typed comes first, then what changed in its place, then what is new, and times last."""
    ranked: dict[str, tuple[tuple[bool, ...], SuggestedCheck]] = {}
    for element, label in _readable(after):
        was = next((old for old in before.content if _same_place(old, element)), None)
        moved = _time_moved(was.value, element.value) if was and label not in typed else None
        if moved is not None and moved <= _DRIFT:
            continue
        if was and (was.value, was.names, was.checked) == (element.value, element.names, element.checked):
            continue
        selectors = check_selectors(after, element)
        if selector := next((s for s in selectors if not select(s, before)), None):
            rank = (label not in typed, moved is not None, was is None, was is None and element.checkable)
            ranked.setdefault(label, (rank, SuggestedCheck(label, selector)))
    return [check for _, check in sorted(ranked.values(), key=lambda found: found[0])]


def _readable(tree: Tree) -> Iterator[tuple[Element, str]]:
    """An icon's description, such as Back, would tell nothing."""
    for element in (e for e in tree.content if not e.is_stray):
        if element.checkable:
            name = next(iter((*tree.context(element), *element.names)), element.id.rpartition("/")[2])
            name = element.names[0] if element.names and "Switch" not in element.cls else name
            yield (
                element,
                tr("{name} is on", name=name) if element.checked else tr("{name} is off", name=name),
            )
        elif not element.password and 0 < len(words := " ".join(element.value.split())) < _LONGEST:
            yield element, words


def _same_place(one: Element, other: Element) -> bool:
    """A text that grows or shrinks keeps an edge or its centre."""
    a, b = one.box, other.box
    aligned = min(abs(a.left - b.left), abs(a.right - b.right), abs(a.centre[0] - b.centre[0])) < 3
    return (one.cls, one.id) == (other.cls, other.id) and abs(a.top - b.top) < 3 and aligned


def _time_moved(old: str, new: str) -> int | None:
    """By how many of its smallest unit, if the two texts differ only in a time or a duration."""
    if old == new or without_clocks(old) != without_clocks(new):
        return None
    pairs = zip(*(reversed(re.findall(r"\d{1,9}", text)) for text in (old, new)), strict=False)
    moved = abs(sum((int(b) - int(a)) * 60**place for place, (a, b) in enumerate(pairs))) % _HALF_DAY
    return int(min(moved, _HALF_DAY - moved))
