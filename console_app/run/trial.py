"""Tries a profile outside any run: on the practice phone's first screen, or on targets for calibration."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from console_app.clock import Clock
from console_app.config.profiles import Profile
from console_app.config.settings import Settings
from console_app.device.base import PRACTICE
from console_app.device.connect import connect
from console_app.errors import CouldNotRun
from console_app.run.agents import open_endpoint, open_model, own_prompt
from console_app.run.looking import look
from tapdeck_agents.actions import Open
from tapdeck_agents.agent import Turn
from tapdeck_agents.calibration import Calibration, Shot, calibrate
from tapdeck_agents.describe import describe, quoted
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr
from tapdeck_agents.target import target_of

_WANTED = "Settings"


@dataclass(frozen=True)
class Trial:
    level: Literal["good", "warning", "bad"]
    message: str


async def try_profile(profile: Profile, key: str, clock: Clock) -> Trial:
    phone = await connect(PRACTICE, await asyncio.to_thread(Settings), clock)
    view = await look(phone, clock, str)
    await phone.close()
    turn = Turn(f"Tap the {_WANTED} icon. Do not use the action that opens apps.", await view.screen())
    began = clock.now()
    try:
        async with open_model(profile, key) as agent:
            proposal = await agent.propose(turn)
    except EndpointError as error:
        return Trial("bad", str(error))
    took = tr("The model answered in {seconds:.1f} s", seconds=clock.now() - began)
    if proposal.action is None:
        unread = tr("{answered}, but {problem}. Check the dialect.", answered=took, problem=proposal.problem)
        said = tr("It said: {reply}", reply=quoted(proposal.reply)) if proposal.reply else ""
        return Trial("warning", f"{unread} {said}".strip())
    target = target_of(proposal.action, view.tree)
    did = describe(proposal.action, target.name if target else "")
    if (target and target.label == _WANTED) or isinstance(proposal.action, Open):
        return Trial("good", tr("{answered}: {action}.", answered=took, action=did))
    return Trial(
        "warning",
        tr(
            "{answered}, but missed the {name} icon: {action}. It may not be able to aim taps.",
            answered=took,
            name=_WANTED,
            action=did,
        ),
    )


async def calibrate_profile(
    profile: Profile, key: str, on_shot: Callable[[Shot], object] | None = None
) -> Calibration:
    dialect, prompt = DIALECTS[profile.dialect], own_prompt(profile)
    try:
        async with open_endpoint(profile, key) as endpoint:
            return await calibrate(
                dialect,
                endpoint.complete,
                profile.picture_size,
                system_prompt=prompt,
                space=profile.space or None,
                on_shot=on_shot,
            )
    except EndpointError as error:
        raise CouldNotRun(str(error)) from error
