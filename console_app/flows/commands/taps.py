"""tapOn, doubleTapOn and longPressOn, and the healing of their targets."""

from dataclasses import dataclass
from typing import Any

from console_app.flows.companion import RecordedTarget, identity
from console_app.flows.context import AIMS, CommandCall, FlowContext
from console_app.flows.targets import FoundElement, missing, place, search, wait_for_element
from console_app.flows.values import Spot
from console_app.flows.writing import selector_change, written
from console_app.screen.healing.matching import Healing
from console_app.screen.selector_generator import for_tap
from console_app.screen.selectors import criteria
from console_app.session.observation import Observation
from console_app.store.records import StepRecord
from tapdeck_agents.actions import DoubleTap, LongPress, Point, Press, Tap
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

#: Maestro holds for this long.
_HOLD = 3.0
#: Android takes two taps within so many milliseconds for a double tap.
_DOUBLE_TAP_GAP = 300
#: In the 0 to 1000 space. A flow's points are whole percents.
_SAME_POINT = 15


@dataclass(frozen=True)
class TapCommand:
    """What tapOn, doubleTapOn and longPressOn take beside their selector."""

    point: Spot | None = None
    repeat: float = 1
    #: In milliseconds.
    delay: float = 0

    @property
    def is_double_tap(self) -> bool:
        return self.repeat == 2 and self.delay < _DOUBLE_TAP_GAP


async def tap(context: FlowContext, call: CommandCall) -> None:
    args, recorded_targets = call.read(TapCommand), context.recorded_targets(call, call.shown)
    # An optional target is expected to be absent at times, so its absence is nothing to heal.
    to_heal = [] if call.optional or context.optional_depth else recorded_targets
    for _ in range(AIMS):
        seen, there = await (
            _by_point(context, call, args.point, recorded_targets)
            if args.point and not criteria(call.args)
            else _by_selector(context, call, to_heal)
        )
        if there:
            note = (
                tr("{count} elements match; the first is taken.", count=seen.count) if seen.count > 1 else ""
            )
            step = await context.poller.act(
                _press(call, seen.point), seen.observation, problem=note, **call.title
            )
        else:
            step = await _heal(context, call, seen.observation, to_heal)
        if step.outcome != "stale":
            break
    await context.performed(step)
    if step.action:
        for _ in range(_presses(call) - 1):
            await context.session.clock.sleep(args.delay / 1000)
            await context.act(call, step.action, popups=False)


async def _by_selector(
    context: FlowContext, call: CommandCall, recorded_targets: list[RecordedTarget]
) -> tuple[FoundElement, bool]:
    async def healable(observation: Observation) -> bool:
        # Unattended, the real target gets all of its time to appear. A person can judge sooner.
        if context.options.healing != "propose" and observation.tree:
            return False
        attempt = await search(recorded_targets, observation)
        return bool(attempt and attempt[1].found)

    seen = await wait_for_element(context, call, call.args, give_up=healable)
    return seen, seen.element is not None


async def _by_point(
    context: FlowContext, call: CommandCall, spot: Spot, recorded_targets: list[RecordedTarget]
) -> tuple[FoundElement, bool]:
    """A point whose picture is remembered waits for that picture, instead of being tapped blind."""
    point = await place(context, spot)
    elsewhere = 0
    async for observation in context.poller.watch(call.patience):
        attempt = await search(recorded_targets, observation)
        if attempt is None:
            return FoundElement(observation, point=point), True
        found = attempt[1].found
        if found and all(abs(a - b) <= _SAME_POINT for a, b in zip(found.point, point, strict=True)):
            return FoundElement(observation, point=found.point), True
        elsewhere = elsewhere + 1 if found else 0
        if elsewhere > 2:
            break
    return FoundElement(observation), False


async def _heal(
    context: FlowContext, call: CommandCall, observation: Observation, recorded_targets: list[RecordedTarget]
) -> StepRecord:
    attempt = await search(recorded_targets, observation)
    if attempt is None or (found := attempt[1].found) is None:
        raise missing(
            call.shown,
            observation,
            attempt,
            tr("Not healed: {reason}.", reason=attempt[1].reason) if attempt else "",
        )
    repair = _repair(context, call, attempt, observation, found.point)
    reason = attempt[1].reason
    if found.name:
        guess = tr("It now seems to be {name}: {reason}.", name=quoted(found.name), reason=reason)
    else:
        guess = tr("It now seems to be elsewhere: {reason}.", reason=reason)
    session = context.session
    changed = attempt[1].state_change
    doubt = tr("A tap might now do the opposite: {change}.", change=changed) if changed else ""
    if doubt and context.options.healing != "propose":
        advice = tr("Run the case in the window, where a person can judge it.")
        raise missing(call.shown, observation, attempt, f"{guess} {doubt} {advice}")
    if context.options.healing == "suggest":
        failure = missing(
            call.shown,
            observation,
            attempt,
            tr(
                "{guess} Pass --heal to use it, or accept it with `tapdeck repair {id}`.",
                guess=guess,
                id=session.record.id,
            ),
        )
        failure.fields["repair"] = repair
        raise failure
    was = tr("The selector has changed: {change}.", change=selector_change(call.shown, repair["new"]))
    if found.name == attempt[0].fingerprint.name:
        guess = tr("It seems to be the same element: {reason}.", reason=reason)
    step = await context.poller.act(
        _press(call, found.point),
        observation,
        "healed",
        reasoning=f"{was} {guess}",
        repair=repair,
        objection=doubt,
        **call.title,
    )
    if step.outcome == "performed" and isinstance(step.action, Press):
        step.repair = _repair(context, call, attempt, observation, (step.action.x, step.action.y))
    else:
        step.repair = None
    session.log.save(step)
    if step.decision == "stopped" and step.decided_by == "operator":
        session.stop()
    if step.outcome != "not_performed":
        return step
    if step.decided_by == "operator":
        raise missing(call.shown, observation, attempt, tr("The operator rejected the healed target."))
    failure = missing(
        call.shown,
        observation,
        attempt,
        tr("{guess} It needs a person, because {risk}", guess=guess, risk=step.risk or doubt),
    )
    failure.reason, failure.fields["repair"] = "risky", repair
    raise failure


def _repair(
    context: FlowContext,
    call: CommandCall,
    attempt: tuple[RecordedTarget, Healing],
    observation: Observation,
    point: Point,
) -> dict[str, Any]:
    return {
        "path": str(call.command.path.resolve()),
        "line": call.command.line,
        "command": call.command.name,
        "was": attempt[0].fingerprint.name,
        "old": identity(call.command.args),
        "new": written(for_tap(observation.full_tree, point), context.session.secrets.names),
        "point": list(point),
    }


def _press(call: CommandCall, point: Point) -> Press:
    if call.command.name == "longPressOn":
        return LongPress(*point, _HOLD)
    double = call.command.name == "doubleTapOn" or call.read(TapCommand).is_double_tap
    return DoubleTap(*point) if double else Tap(*point)


def _presses(call: CommandCall) -> int:
    return 1 if isinstance(_press(call, (0, 0)), DoubleTap) else int(call.read(TapCommand).repeat)
