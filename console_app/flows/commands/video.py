"""startRecording and stopRecording."""

import asyncio
from pathlib import Path

from console_app.config.files import require_writable
from console_app.errors import TapdeckError
from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from tapdeck_agents.language import tr


async def start_recording(context: FlowContext, call: CommandCall) -> None:
    folder = context.output / "startRecording" if context.output else Path()
    # A secret stays a name, in a file's name too.
    path = folder / (call.shown["path"].replace("\\", "/") + ".mp4")
    observation = await context.poller.look()
    try:
        await asyncio.to_thread(require_writable, path)
        await context.session.video.start_clip(path := path.resolve())
    except (TapdeckError, ValueError) as error:
        raise Failure(str(error), "file", "could_not_run", observation) from None
    context.session.note("command", observation, "performed", note=_saved_as(path), **call.named)


async def stop_recording(context: FlowContext, call: CommandCall) -> None:
    if path := context.session.video.stop_clip():
        context.session.note("command", None, "performed", note=_saved_as(path), **call.named)
    else:
        context.session.note("command", None, "skipped", note=tr("Nothing was being recorded."), **call.named)


def _saved_as(path: Path) -> str:
    return tr("It is saved as {path} when the case ends.", path=path)
