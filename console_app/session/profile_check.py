"""Tries a profile outside any run: on the practice phone's first screen, or on targets for calibration."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PIL import Image, ImageDraw

from console_app.clock import Clock
from console_app.config.profiles import Profile
from console_app.config.settings import Settings
from console_app.device.base import PRACTICE
from console_app.device.connect import connect
from console_app.errors import CouldNotRun
from console_app.session.agents import dialect_of, open_endpoint, open_model
from console_app.session.observation import observe
from tapdeck_agents.actions import SCALE, Open
from tapdeck_agents.agent import Turn
from tapdeck_agents.calibration import Calibration, CalibrationShot, CalibrationTarget, calibrate
from tapdeck_agents.describe import describe, quoted
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.target import target_of

_WANTED = "Settings"


@dataclass(frozen=True)
class ProfileCheck:
    """How a test of a profile came out."""

    level: Literal["good", "warning", "bad"]
    message: str


async def try_profile(profile: Profile, key: str, clock: Clock) -> ProfileCheck:
    phone = await connect(PRACTICE, await asyncio.to_thread(Settings), clock)
    observation = await observe(phone, clock, str)
    await phone.close()
    turn = Turn(f"Tap the {_WANTED} icon. Do not use the action that opens apps.", await observation.screen())
    began = clock.now()
    try:
        async with open_model(profile, key) as agent:
            proposal = await agent.propose(turn)
    except EndpointError as error:
        return ProfileCheck("bad", str(error))
    took = tr("The model answered in {seconds:.1f} s", seconds=clock.now() - began)
    if proposal.action is None:
        unread = tr("{answered}, but {problem}. Check the dialect.", answered=took, problem=proposal.problem)
        said = tr("It said: {reply}", reply=quoted(proposal.reply)) if proposal.reply else ""
        return ProfileCheck("warning", f"{unread} {said}".strip())
    target = target_of(proposal.action, observation.tree)
    did = describe(proposal.action, target.name if target else "")
    if (target and target.label == _WANTED) or isinstance(proposal.action, Open):
        return ProfileCheck("good", tr("{answered}: {action}.", answered=took, action=did))
    return ProfileCheck(
        "warning",
        tr(
            "{answered}, but missed the {name} icon: {action}. It may not be able to aim taps.",
            answered=took,
            name=_WANTED,
            action=did,
        ),
    )


async def calibrate_profile(
    profile: Profile, key: str, on_shot: Callable[[CalibrationShot], object] | None = None
) -> Calibration:
    dialect = dialect_of(profile)
    try:
        async with open_endpoint(profile, key) as endpoint:
            return await calibrate(
                dialect, partial(endpoint.complete, sampling=dialect.layout.sampling), on_shot
            )
    except EndpointError as error:
        raise CouldNotRun(str(error)) from error


LEGEND = tr_noop("The frame is the target. The cross is where a tap lands now, and the ring where it could.")


def marked(shot: CalibrationShot) -> Image.Image:
    picture = shot.picture.copy()
    pen = ImageDraw.Draw(picture)

    def at(place: CalibrationTarget) -> CalibrationTarget:
        """A point off the picture is drawn at its edge."""
        x, y = (
            max(0, min(SCALE, value)) * side / SCALE for value, side in zip(place, picture.size, strict=True)
        )
        return x, y

    (left, top), (right, bottom) = at(shot.target[:2]), at(shot.target[2:])
    pen.rounded_rectangle((left - 24, top - 24, right + 24, bottom + 24), 44, outline="#111827", width=12)
    if shot.best:
        pen.circle(at(shot.best), 64, outline="#22c55e", width=20)
    if shot.current:
        x, y = at(shot.current)
        for slope in (1, -1):
            pen.line((x - 48, y - 48 * slope, x + 48, y + 48 * slope), "#ef4444", 20)
    return picture
