"""Checks and conditions on what is visible. They are never healed."""

from collections.abc import Mapping
from typing import Any

from console_app.cases.flow.model import Selector
from console_app.cases.flow.variables import is_true
from console_app.cases.flow.wording import selector_words
from console_app.cases.playing.failure import Failure, blind
from console_app.cases.playing.missing import missing, search
from console_app.cases.playing.stage import LOOKUP, OPTIONAL_LOOKUP, Call, Stage
from console_app.run.looking import View
from console_app.run.settling import settle
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

_ANIMATION = 15.0


async def assert_visibility(stage: Stage, call: Call) -> None:
    await stage.options.pace(call.words)
    whole = {"assertVisible": "visible", "assertNotVisible": "notVisible"}.get(call.command.name)
    args, shown = ({whole: call.args}, {whole: call.shown}) if whole else (call.args, call.shown)
    seconds, target = call.args.get("timeout", LOOKUP * 1000) / 1000, None
    for key in (key for key in ("visible", "notVisible") if key in args):
        view, holds = await _await(stage, args[key], seconds, visible=key == "visible")
        found = await stage.seeker.find(args[key], view)
        target = Target.of(view.tree, found[0]) if view.tree and found else target
        if not holds and key == "visible":
            failure = missing(shown[key], view, await search(stage.memories(call, shown[key]), view))
            failure.reason = "assertion"
            raise failure
        if not holds:
            cause = tr("Expected no {element}, and it is on the screen.", element=selector_words(shown[key]))
            raise Failure(cause, view=view, fields={"proposed_target": target})
    toast = "visible" in args and target is None
    stage.passed(call, view, target=target, note=tr("Seen in a toast.") if toast else "")


async def holds(stage: Stage, condition: Mapping[str, Any]) -> bool:
    if condition.get("platform", "Android") != "Android" or not is_true(condition.get("true", "true")):
        return False
    for key in (key for key in ("visible", "notVisible") if key in condition):
        if not (await _await(stage, condition[key], OPTIONAL_LOOKUP, visible=key == "visible"))[1]:
            return False
    return True


async def wait_for_animation(stage: Stage, call: Call) -> None:
    await stage.options.pace(call.words)
    session = stage.session
    deadline = session.clock.now() + call.args.get("timeout", _ANIMATION * 1000) / 1000
    session.watcher.doing("settling")
    while (
        moving := (await settle(session.device, session.clock)).moving is not None
    ) and session.clock.now() < deadline:
        pass
    stage.seeker.forget()
    note = tr("The screen kept moving.") if moving else ""
    session.note("command", await stage.seeker.look(), "performed", note=note, **call.named)


async def _await(stage: Stage, selector: Selector, seconds: float, *, visible: bool) -> tuple[View, bool]:
    """Raises Failure if in the end there is no tree to go by."""
    async for view in stage.seeker.watch(seconds, selector):
        shows = await stage.seeker.shows(selector, view)
        if shows == visible and (shows or view.tree):
            return view, True
    if view.tree is None:
        raise blind(view)
    return view, False
