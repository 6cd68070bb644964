"""Checks and conditions on what is visible. They are never healed."""

from dataclasses import dataclass

from console_app.flows.context import LOOKUP, OPTIONAL_LOOKUP, CommandCall, FlowContext
from console_app.flows.descriptions import selector_words
from console_app.flows.failure import Failure, blind
from console_app.flows.polling import covered_words, under_keyboard
from console_app.flows.targets import ClearingScroller, missing, search
from console_app.flows.variables import is_true
from console_app.screen.selectors import Selector
from console_app.session.observation import Observation, settle
from console_app.store.masking import masked_data
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

_ANIMATION = 15.0
#: As in Maestro, an element is gone once it has stayed away for this long.
_ABSENCE = 0.5


@dataclass(frozen=True)
class Timeout:
    """The time that extendedWaitUntil or waitForAnimationToEnd is given."""

    #: In milliseconds. None is the command's own default.
    timeout: float | None = None

    def seconds(self, default: float) -> float:
        return default if self.timeout is None else self.timeout / 1000


@dataclass(frozen=True)
class Condition:
    """What `when` or `while` asks. All of it must hold."""

    platform: str = "Android"
    true: str = "true"
    visible: Selector | None = None
    not_visible: Selector | None = None

    @property
    def is_ruled_out(self) -> bool:
        """Whatever the screen shows."""
        return self.platform != "Android" or not is_true(self.true)


async def assert_visibility(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    whole = {"assertVisible": "visible", "assertNotVisible": "notVisible"}.get(call.command.name)
    args, shown = ({whole: call.args}, {whole: call.shown}) if whole else (call.args, call.shown)
    seconds, target = call.read(Timeout).seconds(LOOKUP), None
    doubt = ""
    for key in (key for key in ("visible", "notVisible") if key in args):
        scroller = ClearingScroller(context, call)
        observation, holds = await (
            _await_visible(context, args[key], seconds, scroller)
            if key == "visible"
            else _await_gone(context, args[key], seconds)
        )
        found, tree = await context.poller.find(args[key], observation), observation.full_tree
        if tree and found:
            target = Target.of(tree, min(found, key=lambda e: tree.hidden_by(e) is not None))
        if holds:
            doubt = context.poller.toast_doubt(args[key], observation) if key == "notVisible" else ""
            continue
        words = selector_words(shown[key])
        if key == "notVisible" and not found and (near := await _near_match(context, args[key], observation)):
            target = Target.of(tree, near) if tree else None
            cause = tr(
                "Expected no {element}, and the picture shows {text}, which is too close to tell apart.",
                element=words,
                text=quoted(near.text),
            )
        elif key == "notVisible":
            cause = tr("Expected no {element}, and it is on the screen.", element=words)
        elif tree and found:
            cause = covered_words(words, tree, found[0])
        else:
            attempt = await search(context.recorded_targets(call, shown[key]), observation)
            failure = missing(
                shown[key], observation, attempt, context.poller.toast_doubt(args[key], observation)
            )
            failure.reason = "assertion"
            raise failure
        raise Failure(cause, observation=observation, fields={"proposed_target": target})
    toast = "visible" in args and target is None
    note = doubt or (tr("Seen in a toast.") if toast else "")
    if "notVisible" in args and observation.words.tree:
        note = " ".join([tr("Not in the picture, which was read by sight."), note]).strip()
    context.passed(call, observation, target=target, note=note, verification="unverified" if doubt else "")


async def holds(context: FlowContext, condition: Condition) -> bool:
    if condition.is_ruled_out:
        return False
    if condition.visible:
        observation, visible = await _await_visible(context, condition.visible, OPTIONAL_LOOKUP)
        if not visible:
            await _require_absent(context, condition.visible, observation)
            return False
    if condition.not_visible:
        # One of `visible` and `notVisible` always holds, so that an either-or never skips both.
        return (await _await_gone(context, condition.not_visible, OPTIONAL_LOOKUP, or_covered=True))[1]
    return True


async def wait_for_animation(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    session = context.session
    seconds = call.read(Timeout).seconds(_ANIMATION)
    deadline = session.clock.now() + (_ANIMATION if seconds < 0 else seconds)
    session.listener.doing("settling")
    while (
        moving := (await settle(session.device, session.clock)).moving is not None
    ) and session.clock.now() < deadline:
        pass
    context.poller.forget()
    note = tr("The screen kept moving.") if moving else ""
    session.note("command", await context.poller.look(), "performed", note=note, **call.named)


async def _await_visible(
    context: FlowContext, selector: Selector, seconds: float, scroller: ClearingScroller | None = None
) -> tuple[Observation, bool]:
    """Raises Failure if in the end there is no tree to go by."""
    async for observation in context.poller.watch(seconds, selector):
        if await context.poller.shows(selector, observation):
            return observation, True
        if scroller and (found := await context.poller.find(selector, observation)):
            await scroller.clear(observation, found[0])
    if observation.full_tree is None:
        raise blind(observation)
    return observation, False


async def _near_match(context: FlowContext, selector: Selector, observation: Observation) -> Element | None:
    """Words in the picture that may be the selector's text, misread."""
    found = await context.poller.find(selector, observation, near=True) if observation.words.tree else []
    return next((element for element in found if element.by_sight), None)


async def _require_absent(context: FlowContext, selector: Selector, observation: Observation) -> None:
    """Raises Failure unless the screen shows that it is missing, and not only that it was not found."""
    if await context.poller.find(selector, observation):
        return  # It is covered.
    if near := await _near_match(context, selector, observation):
        cause = tr(
            "Whether {element} is there cannot be told: the picture shows {text}, which is very close.",
            element=selector_words(masked_data(dict(selector), context.session.secrets.mask)),
            text=quoted(near.text),
        )
        raise Failure(cause, "no_tree", "could_not_run", observation)
    if failure := context.poller.unreadable(selector, observation):
        raise failure


async def _await_gone(
    context: FlowContext, selector: Selector, seconds: float, *, or_covered: bool = False
) -> tuple[Observation, bool]:
    """An error that the keyboard happens to hide is not gone. Raises Failure as `_await_visible` does."""
    poller, clock = context.poller, context.session.clock

    async def absent(observation: Observation) -> bool:
        there = await poller.shows(selector, observation) or (
            not or_covered and await poller.find(selector, observation)
        )
        return not (
            there
            or poller.unreadable(selector, observation)
            or (not or_covered and under_keyboard(selector, observation))
            or await _near_match(context, selector, observation)
        )

    async for observation in poller.watch(seconds, selector):
        until = clock.now() + (0 if context.session.device.instant else _ABSENCE)
        while await absent(observation):
            if clock.now() >= until:
                return observation, True
            observation = await poller.look_again()
    shown = await poller.shows(selector, observation)
    if not shown and (or_covered or not await _near_match(context, selector, observation)):
        await _require_absent(context, selector, observation)
        hidden = None if or_covered else under_keyboard(selector, observation)
        if hidden and not await poller.find(selector, observation):
            raise hidden
    return observation, False
