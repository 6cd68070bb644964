"""takeScreenshot and assertScreenshot, at the screen's own size."""

import asyncio
import io
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from console_app.config.files import find_file, write_atomic
from console_app.config.pictures import BAD_PICTURE, load_picture
from console_app.errors import TapdeckError
from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from console_app.flows.targets import require
from console_app.screen.frames import StillFrame
from console_app.screen.selectors import Selector
from console_app.session.observation import Observation, Settled, has_changed
from console_app.store.pictures import MOST_PAINTED, painted_alike
from tapdeck_agents.actions import SCALE
from tapdeck_agents.language import tr

#: As in Maestro, a pixel differs when its colour is more than a tenth of the colour cube's diagonal away.
_TOLERANCE = 0.1**2 * 3 * 255**2
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tiff")


@dataclass(frozen=True)
class Screenshot:
    """The arguments of takeScreenshot and assertScreenshot."""

    path: str
    crop_on: Selector | None = None
    threshold_percentage: float = 95


async def take_screenshot(context: FlowContext, call: CommandCall) -> None:
    observation, picture = await _picture(context, call)
    # A secret stays a name, in a file's name too.
    path, encoded = _folder(context) / (call.shown["path"].replace("\\", "/") + ".png"), io.BytesIO()
    await asyncio.to_thread(picture.save, encoded, "PNG")
    try:
        await asyncio.to_thread(write_atomic, path, encoded.getvalue(), private=False)
    except (TapdeckError, ValueError) as error:
        raise Failure(str(error), "file", "could_not_run", observation) from None
    context.session.note(
        "command", observation, "performed", note=tr("Saved as {path}.", path=path.resolve()), **call.named
    )


async def assert_screenshot(context: FlowContext, call: CommandCall) -> None:
    args = call.read(Screenshot)
    suffix = "" if args.path.lower().endswith(_SUFFIXES) else ".png"
    name = call.shown["path"] + suffix  # As takeScreenshot names it, with a secret as its name.
    places = product((name, args.path + suffix), (call.command.path.parent, _folder(context), Path()))
    path = next(filter(None, (find_file(folder, file) for file, folder in places)), None)
    if path is None:
        cause = tr("The picture {name} is not beside the flow. Make it with takeScreenshot.", name=name)
        raise Failure(cause, "file", "could_not_run")
    try:
        wanted = await asyncio.to_thread(load_picture, path)
    except BAD_PICTURE as error:
        raise Failure(
            tr("{path} is not a picture ({error}). Make it again.", path=path, error=error),
            "file",
            "could_not_run",
        ) from None
    observation, picture = await _picture(context, call)
    expected, least = Observation(Settled(StillFrame(wanted))), args.threshold_percentage
    if wanted.size != picture.size:
        sizes = ["{} × {}".format(*one.size) for one in (wanted, picture)]
        cause = tr(
            "Expected {expected} pixels, and the screen gives {actual}. Use the same kind of phone.",
            expected=sizes[0],
            actual=sizes[1],
        )
        raise Failure(cause, observation=observation, expected=expected)
    hidden = 0.0
    if context.session.secrets.names:
        wanted, picture, hidden = await asyncio.to_thread(painted_alike, wanted, picture)
        expected = Observation(Settled(StillFrame(wanted)))
    if hidden > MOST_PAINTED:
        cause = tr("Nearly all of the picture is painted out to hide a secret. Check another part or screen.")
        raise Failure(cause, "file", "could_not_run", observation)
    # What is painted out is no evidence of a match.
    share = max(0.0, await asyncio.to_thread(_matching, wanted, picture) - 100 * hidden) / (1 - hidden)
    if share < least:
        raise Failure(
            tr("Only {share:.1f}% of the pixels match, and {least:g}% must.", share=share, least=least),
            observation=observation,
            expected=expected,
        )
    context.passed(call, observation, note=tr("{share:.1f}% of the pixels match.", share=share))


def _folder(context: FlowContext) -> Path:
    return context.output / "takeScreenshot" if context.output else Path()


async def _picture(context: FlowContext, call: CommandCall) -> tuple[Observation, Image.Image]:
    await context.options.pace(call.words)
    seen, element = await require(context, call, "cropOn") if call.read(Screenshot).crop_on else (None, None)
    observation = seen.observation if seen else await context.poller.clear_view()
    session = context.session
    shot = replace(observation, settled=Settled(await session.device.screenshot()))
    if session.secrets.names and await has_changed(observation.settled, shot.frame):
        # The picture lies between two trees, and either may be its own.
        again = replace(await session.look(), settled=shot.settled)
        shot = replace(again, exposure=replace(again.exposure, unsure=True, earlier=observation.tree))
    picture = await asyncio.to_thread(lambda: shot.redacted().picture())
    if element:
        left, top, right, bottom = (
            round(e * s / SCALE) for e, s in zip(element.box, picture.size * 2, strict=True)
        )
        picture = picture.crop((left, top, right, bottom))
    return observation, picture


def _matching(one: Image.Image, other: Image.Image) -> float:
    distances = ((np.asarray(one, np.int32) - np.asarray(other, np.int32)) ** 2).sum(axis=2)
    return float(100 * (distances <= _TOLERANCE).mean())
