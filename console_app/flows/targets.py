"""Waits for a command's target to be there, uncovered and still, and explains one that is not."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from rapidfuzz import fuzz

from console_app.flows.companion import RecordedTarget
from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.descriptions import selector_words
from console_app.flows.failure import Failure, blind
from console_app.flows.polling import clearing_swipe, covered_words, foremost, why_unseen
from console_app.flows.values import Spot
from console_app.screen import ocr
from console_app.screen.frames import StillFrame
from console_app.screen.healing.matching import Healing, heal
from console_app.screen.image_diff import inside
from console_app.screen.selectors import Selector, can_be_seen, is_ambiguous
from console_app.session.observation import Observation, Settled, has_moved
from tapdeck_agents.actions import SCALE, Point, on_screen
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

_NEAREST = 3
#: A candidate that scores less is only noise.
_LIKE = 0.25


async def search(
    recorded_targets: list[RecordedTarget], observation: Observation
) -> tuple[RecordedTarget, Healing] | None:
    """The best attempt at healing. Two memories that point to different places heal nothing."""
    screen = await observation.screen(words=True)
    tries = [(m, await asyncio.to_thread(heal, m.fingerprint, screen)) for m in recorded_targets]
    found = [(recorded_target, healing) for recorded_target, healing in tries if healing.found]
    places = [healing.found for _, healing in found if healing.found]
    if any(not places[0].box.contains(*other.point) for other in places):
        return found[0][0], Healing(None, tr("its selector was recorded on several targets"), places)
    return max(found or tries, key=lambda t: t[1].candidates[0].score if t[1].candidates else 0, default=None)


def missing(
    shown: Selector, observation: Observation, attempt: tuple[RecordedTarget, Healing] | None, more: str = ""
) -> Failure:
    failure = blind(observation)
    readable = observation.full_tree and can_be_seen(shown) and ocr.can_read(shown["text"])
    if observation.full_tree and not (observation.tree or readable or "point" in shown):
        failure = blind(observation, why_unseen(shown))
    elif observation.full_tree or shown.keys() == {"point"}:
        named = observation.tree or shown.keys() != {"point"}
        words = selector_words(shown, bare_point=True) if named else tr("the recorded target")
        near = [c.element for c in attempt[1].candidates if c.element and c.score >= _LIKE] if attempt else []
        near = near or (_nearest(shown, observation.full_tree) if observation.full_tree else [])
        listed = tr(", ", "list").join(
            dict.fromkeys(
                _named(observation.full_tree, element) for element in near[:_NEAREST] if observation.full_tree
            )
        )
        if listed:
            cause = tr(
                "Expected {element}, and it is not on the screen. Nearest: {nearest}.",
                element=words,
                nearest=listed,
            )
        else:
            cause = tr("Expected {element}, and it is not on the screen.", element=words)
        failure = Failure(cause, "not_found", observation=observation)
    failure.cause = f"{failure.cause} {more}".strip()
    if attempt:
        recorded_target = attempt[0]
        failure.expected = Observation(
            Settled(StillFrame(recorded_target.picture())),
            recorded_target.fingerprint.app,
            no_tree=tr("it was not kept"),
        )
        failure.fields["proposed_target"] = Target(
            Element(0, None, recorded_target.fingerprint.box), recorded_target.fingerprint.name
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


_WHOLE = Box(0, 0, SCALE, SCALE)
#: A screen that has not moved for this long has probably finished loading.
_LOADED = 3.0
_MOST_CLEARINGS = 3


@dataclass(frozen=True)
class FoundElement:
    """The screen on which a wait for an element ended, and the element if it was there."""

    observation: Observation
    #: None when the target is not there.
    element: Element | None = None
    point: Point = (0, 0)
    count: int = 0


class ClearingScroller:
    """Scrolls one command's target out from under a bar, for as long as that moves it."""

    def __init__(self, context: FlowContext, call: CommandCall) -> None:
        self._context = context
        self._call = call
        self._tried: list[Box] = []

    async def clear(self, observation: Observation, element: Element) -> bool:
        """Whether it swiped."""
        swipe = clearing_swipe(observation.full_tree, element) if observation.full_tree else None
        if swipe is None or element.box in self._tried or len(self._tried) == _MOST_CLEARINGS:
            return False
        label = tr("Scroll the target into the clear")
        step = await self._context.poller.act(swipe, observation, place=self._call.command.place, label=label)
        if step.outcome != "stale":
            self._tried.append(element.box)
        return True


async def wait_for_element(
    context: FlowContext,
    call: CommandCall,
    selector: Selector,
    *,
    touch: bool = True,
    give_up: Callable[[Observation], Awaitable[bool]] | None = None,
) -> FoundElement:
    """`give_up` is asked once about each screen that stays still without the target."""
    poller, clock = context.poller, context.session.clock
    last: FoundElement | None = None
    still: tuple[Observation, float] | None = None
    scroller, covered = ClearingScroller(context, call), False
    several = 0
    async for observation in poller.watch(call.patience, selector, least=2):
        found = await poller.find(selector, observation)
        if observation.full_tree and found:
            if touch and is_ambiguous(selector, observation.full_tree, found):
                last, several = None, len(found)
                continue
            element, several = foremost(observation.full_tree, found), 0
            point = await _point_in(context, observation.full_tree, element, selector)
            now = FoundElement(observation, element, point or element.box.centre, len(found))
            # Where something never stops moving, only a second look shows that the target is not part of it.
            restless = (
                observation.settled.moving is not None
                and inside(observation.settled.moving, element.box).any()
            )
            at_rest = not restless or (last is not None and last.point == now.point)
            covered = point is None if touch else observation.full_tree.hidden_by(element) is not None
            if not covered and (at_rest or not touch):
                return now
            last = now
            if covered:
                await scroller.clear(observation, element)
            continue
        last, several = None, 0
        if still is None or await has_moved(still[0].settled, observation.frame):
            still = observation, clock.now()
        elif give_up and clock.now() - still[1] >= _LOADED:
            if await give_up(observation):
                break
            still = observation, float("inf")
    words = selector_words(call.shown.get("from") or call.shown.get("cropOn") or call.shown)
    if several:
        cause = tr(
            "{element} is in {count} places in the picture, which does not say which is the control. "
            "Add index, below or above.",
            element=words,
            count=several,
        )
        raise Failure(cause, "not_found", "could_not_run", observation)
    if last and last.element and observation.full_tree:
        moving = tr("Found {element}, but it never stops moving.", element=words)
        raise Failure(
            covered_words(words, observation.full_tree, last.element, last.point) if covered else moving,
            "not_found",
            observation=observation,
            fields={"proposed_target": Target.of(observation.full_tree, last.element)},
        )
    return FoundElement(observation)


async def require(
    context: FlowContext, call: CommandCall, key: str = "", *, touch: bool = False
) -> tuple[FoundElement, Element]:
    """For a target that is never healed. `key` is where the command holds its selector."""
    selector, shown = (call.args[key], call.shown[key]) if key else (call.args, call.shown)
    seen = await wait_for_element(context, call, selector, touch=touch)
    if seen.element is None:
        raise missing(
            shown, seen.observation, await search(context.recorded_targets(call, shown), seen.observation)
        )
    return seen, seen.element


async def place(context: FlowContext, spot: Spot, box: Box = _WHOLE) -> Point:
    if spot.percent:
        return on_screen(box.left + box.width * spot.x / 100), on_screen(box.top + box.height * spot.y / 100)
    observation = await context.poller.look()
    width, height = (
        observation.tree.size if observation.tree else (await context.session.device.screenshot()).size
    )
    x, y = box.left + spot.x * SCALE / width, box.top + spot.y * SCALE / height
    if not box.contains(x, y):
        point = f"{spot.x:g},{spot.y:g}"
        if box is _WHOLE:
            cause = tr(
                "The point {point} lies outside the screen of {width} × {height} pixels. Give it in percent.",
                point=point,
                width=width,
                height=height,
            )
        else:
            cause = tr("The point {point} lies outside the element. Give it in percent.", point=point)
        raise Failure(cause, "action", observation=observation)
    return on_screen(x), on_screen(y)


async def _point_in(context: FlowContext, tree: Tree, element: Element, selector: Selector) -> Point | None:
    """None where a finger would not reach the element."""
    if "point" not in selector:
        return tree.exposed_point(element)
    point = await place(context, selector["point"], element.box)
    return None if tree.cover(element, point) else point
