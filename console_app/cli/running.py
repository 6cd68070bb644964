"""`tapdeck run` and `tapdeck replay`."""

import asyncio
import contextlib
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Iterator

from console_app.cases.recording import load_recording
from console_app.cases.replay import Approved, Replay
from console_app.cli.output import Output, readable
from console_app.cli.terminal import Progress, Terminal
from console_app.clock import Clock
from console_app.config.settings import Settings, load_settings
from console_app.device.adb import AdbServer
from console_app.device.base import PRACTICE, Device
from console_app.device.connect import connect
from console_app.run.agent_loop import AgentLoop
from console_app.run.agents import default_agent, open_agent
from console_app.run.desk import Desk
from console_app.run.ending import Ending
from console_app.run.session import Session
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.wording import session_state

_EXIT_CODES = {"done": 0, "passed": 0, "could_not_run": 3}


async def run_instruction(
    out: Output,
    instruction: str,
    serial: str | None,
    agent: str | None,
    auto: bool,
    allow_risky: bool,
    max_steps: int | None,
) -> int:
    settings, clock = load_settings(), Clock()
    # Without --auto, answers may also come down a pipe.
    terminal = Terminal(out) if not auto or _attended() else None
    desk = Desk(lambda: settings.risk, clock, terminal, auto=auto, allow_risky=allow_risky)
    async with (
        open_agent(agent or default_agent(settings), readable(instruction), settings) as chosen,
        _phone(out, serial, settings, clock) as device,
    ):
        with contextlib.closing(Store()) as store:
            session = Session(
                device, desk, store, clock, Progress(out), instruction=instruction, **chosen.about
            )
            if terminal:
                terminal.desk = desk
            with _stopping_on_interrupt(session):
                ending = await session.run(AgentLoop(chosen.agent, max_steps or settings.max_steps))
    return _report(out, session, ending)


async def replay_session(out: Output, session_id: str, serial: str | None) -> int:
    settings, clock = load_settings(), Clock()
    desk = Desk(lambda: settings.risk, clock, Terminal(out) if _attended() else None)
    with contextlib.closing(Store()) as store:
        sessions = Sessions(store)
        recording = await load_recording(sessions, readable(session_id))
        replay = Replay(recording, sessions)
        serial = serial or await _recorded_on(recording.session.device)
        async with _phone(out, serial, settings, clock) as device:
            session = Session(device, Approved(desk, clock), store, clock, Progress(out), **replay.about)
            with _stopping_on_interrupt(session):
                ending = await replay.run(session)
    return _report(out, session, ending)


async def _recorded_on(serial: str) -> str | None:
    """The same phone if it is still there; otherwise the usual choice is made."""
    if serial == PRACTICE:
        return serial
    if os.environ.get("ANDROID_SERIAL"):
        return None
    return serial if any(phone.serial == serial for phone in await AdbServer().phones()) else None


@contextlib.asynccontextmanager
async def _phone(out: Output, serial: str | None, settings: Settings, clock: Clock) -> AsyncIterator[Device]:
    device = await connect(serial and readable(serial), settings, clock)
    try:
        out.say((f"{device.name} · {device.mode}", "neutral"))
        if device.notice:
            out.say((device.notice, "edited"))
        yield device
    finally:
        await device.close()


@contextlib.contextmanager
def _stopping_on_interrupt(session: Session) -> Iterator[None]:
    """Ctrl+C, or a CI server ending the job, is Stop: the finger lifts and the log is closed."""
    loop = asyncio.get_running_loop()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {n: signal.signal(n, lambda *_: loop.call_soon_threadsafe(session.stop)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _report(out: Output, session: Session, ending: Ending) -> int:
    steps = session.journal.steps
    tone, words = session_state(session.record)
    out.say((words, tone), f". {ending.message or ending.answer}".rstrip())
    out.say((f"Session {session.record.id}", "neutral"))
    calls = sum(step.reply is not None for step in steps)
    out.result({"session": session.record.id, **vars(ending), "steps": len(steps), "model_calls": calls})
    return _EXIT_CODES.get(ending.status, 1)
