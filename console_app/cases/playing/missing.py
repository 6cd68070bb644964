"""Explains a target that is not there: how it used to look, and what comes nearest now."""

import asyncio
import re

from rapidfuzz import fuzz

from console_app.cases.companion import Memory
from console_app.cases.flow.model import Selector
from console_app.cases.flow.wording import selector_words
from console_app.cases.healing.matching import heal
from console_app.cases.healing.verdict import Healing
from console_app.cases.playing.failure import Failure, blind
from console_app.device.frames import StillFrame
from console_app.run.looking import View
from console_app.run.settling import Settled
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

_NEAREST = 3
#: A candidate that scores less is only noise.
_LIKE = 0.25


async def search(memories: list[Memory], view: View) -> tuple[Memory, Healing] | None:
    """The best attempt at healing. Two memories that point to different places heal nothing."""
    screen = await view.screen()
    tries = [(m, await asyncio.to_thread(heal, m.fingerprint, screen)) for m in memories]
    found = [(memory, healing) for memory, healing in tries if healing.found]
    places = [healing.found for _, healing in found if healing.found]
    if any(not places[0].box.contains(*other.point) for other in places):
        return found[0][0], Healing(None, tr("its selector was recorded on several targets"), places)
    return max(found or tries, key=lambda t: t[1].candidates[0].score if t[1].candidates else 0, default=None)


def missing(shown: Selector, view: View, attempt: tuple[Memory, Healing] | None, more: str = "") -> Failure:
    failure = blind(view)
    if view.tree or shown.keys() == {"point"}:
        words = selector_words(shown, bare_point=True) if view.tree else tr("the recorded target")
        near = [c.element for c in attempt[1].candidates if c.element and c.score >= _LIKE] if attempt else []
        near = near or (_nearest(shown, view.tree) if view.tree else [])
        listed = tr(", ", "list").join(
            dict.fromkeys(_named(view.tree, element) for element in near[:_NEAREST] if view.tree)
        )
        if listed:
            cause = tr(
                "Expected {element}, and it is not on the screen. Nearest: {nearest}.",
                element=words,
                nearest=listed,
            )
        else:
            cause = tr("Expected {element}, and it is not on the screen.", element=words)
        failure = Failure(cause, "not_found", view=view)
    failure.cause = f"{failure.cause} {more}".strip()
    if attempt:
        memory = attempt[0]
        failure.expected = View(
            Settled(StillFrame(memory.picture())), memory.fingerprint.app, no_tree=tr("it was not kept")
        )
        failure.fields["proposed_target"] = Target(
            Element(0, None, memory.fingerprint.box), memory.fingerprint.name
        )
    return failure


def _nearest(selector: Selector, tree: Tree) -> list[Element]:
    def likeness(element: Element) -> float:
        pairs = [(selector.get("text", ""), name) for name in element.names]
        pairs.append((selector.get("id", "").rpartition("/")[2], element.id.rpartition("/")[2]))
        return max(
            (fuzz.ratio(re.sub(r"\\|\.\*", "", a).casefold(), b.casefold()) for a, b in pairs if a), default=0
        )

    return sorted((e for e in tree.content if likeness(e) >= 50), key=likeness, reverse=True)


def _named(tree: Tree, element: Element) -> str:
    label, name = tree.label(element), element.id.rpartition("/")[2]
    states = [
        word
        for word, on in (
            (tr("disabled", "element state"), not element.enabled),
            (tr("checked", "element state"), element.checked),
        )
        if on
    ]
    details = tr(", ", "list").join([*([f"id {name}"] if name else []), *states])
    called = quoted(label) if label else element.cls.rpartition(".")[2]
    return tr("{name} ({details})", name=called, details=details) if details else called
