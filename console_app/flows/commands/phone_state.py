"""The commands that change the phone itself. device/state.py puts back what they change."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from console_app.device.state import Mode
from console_app.errors import ActionFailed
from console_app.flows.commands.apps import require_installed
from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from console_app.session.gate import Gate
from console_app.session.stepper import Work
from tapdeck_agents.language import tr

#: Maestro goes from one point to the next in so many steps.
_STEPS = 50
_EARTH_RADIUS = 6_371_000


@dataclass(frozen=True)
class SetPermissions:
    """The arguments of setPermissions."""

    app_id: str
    permissions: Mapping[str, str]


@dataclass(frozen=True)
class SetMode:
    """The argument of setAirplaneMode and setDarkMode. The commands that toggle take none."""

    value: str = ""


@dataclass(frozen=True)
class SetOrientation:
    """The argument of setOrientation."""

    #: In quarter turns.
    orientation: int


@dataclass(frozen=True)
class SetLocation:
    """The arguments of setLocation."""

    latitude: float
    longitude: float


@dataclass(frozen=True)
class Travel:
    """The arguments of travel."""

    points: Sequence[tuple[float, float]]
    speed: float = 4


async def set_permissions(context: FlowContext, call: CommandCall) -> None:
    args = call.read(SetPermissions)
    await require_installed(context, args.app_id)
    await _change(
        context, call, lambda gate: gate.require_open().state.set_permissions(args.app_id, args.permissions)
    )


async def set_mode(context: FlowContext, call: CommandCall) -> None:
    mode: Mode = "dark" if "Dark" in call.command.name else "airplane"
    value = call.read(SetMode).value

    async def switch(gate: Gate) -> None:
        on = value == "enabled" if value else not await gate.require_open().state.is_on(mode)
        await gate.require_open().state.switch(mode, on)

    await _change(context, call, switch)


async def assert_mode(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    observation = await context.poller.look()
    try:
        dark = await context.session.device.state.is_on("dark")
    except ActionFailed as error:
        raise Failure(str(error), "phone_state", "could_not_run", observation) from None
    if dark != (call.command.name == "assertDarkMode"):
        raise Failure(tr("Dark mode is on.") if dark else tr("Dark mode is off."), observation=observation)
    context.passed(call, observation)


async def set_orientation(context: FlowContext, call: CommandCall) -> None:
    turns = call.read(SetOrientation).orientation
    await _change(context, call, lambda gate: gate.require_open().state.set_orientation(turns))


async def set_location(context: FlowContext, call: CommandCall) -> None:
    args = call.read(SetLocation)
    await _change(
        context, call, lambda gate: gate.require_open().state.set_location(args.latitude, args.longitude)
    )


async def travel(context: FlowContext, call: CommandCall) -> None:
    args = call.read(Travel)

    async def move(gate: Gate) -> None:
        for point in args.points[:1]:
            await gate.require_open().state.set_location(*point)
        for start, end in pairwise(args.points):
            for step in range(1, _STEPS + 1):
                at = (a + (b - a) * step / _STEPS for a, b in zip(start, end, strict=True))
                await gate.require_open().state.set_location(*at)
                await context.session.clock.sleep(_distance(start, end) / args.speed / _STEPS)

    await _change(context, call, move)


async def add_media(context: FlowContext, call: CommandCall) -> None:
    async def add(gate: Gate) -> None:
        for file in context.library.media(call.command):
            await gate.require_open().state.add_media(file)

    await _change(context, call, add)


async def _change(context: FlowContext, call: CommandCall, work: Work) -> None:
    """What the phone cannot do says nothing about the app."""
    try:
        await context.command(call, work)
    except Failure as failure:
        failure.status, failure.reason = "could_not_run", "phone_state"
        raise


def _distance(start: tuple[float, float], end: tuple[float, float]) -> float:
    """Maestro's, which flows' speeds are tuned to. It takes degrees to radians twice, so it is short."""
    north, east = (math.radians(math.radians(b - a)) for a, b in zip(start, end, strict=True))
    return _EARTH_RADIUS * math.hypot(north, east)
