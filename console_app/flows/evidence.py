"""Notes what a case or a replay ran on, and holds its ending to what was seen of the app."""

import asyncio
import contextlib
from dataclasses import replace

from console_app.errors import ActionFailed, CouldNotRun, TapdeckError
from console_app.session.crash_monitor import AppCrashed
from console_app.session.results import RunResult
from console_app.session.session import Driver, Session
from console_app.store.status_text import verification_words
from tapdeck_agents.language import tr

_PASSING = ("passed", "healed", "flaky")


def with_evidence(driver: Driver, app: str) -> Driver:
    """`app` is the one to report on. The driver tells `session.crashes` which apps are under test."""

    async def drive(session: Session) -> RunResult:
        manager, record, first = session.device.manager, session.record, len(session.log.steps)
        record.app = app
        phone, record.app_version = await asyncio.gather(manager.describe_phone(), manager.version(app))
        record.device_name = session.phone_name(phone)
        async with contextlib.AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(session.crashes.testing())
            except ActionFailed as error:
                return _unread(error)
            result = await _tested(driver, session)
        if record.crashes or result.status in ("failed", "could_not_run"):
            with contextlib.suppress(TapdeckError):
                record.phone_log = (await manager.log_since(session.crashes.mark, app)).text
        counted = verification_words(session.log.steps[first:])
        return replace(result, message=f"{result.message} {counted}".strip())

    return drive


async def _tested(driver: Driver, session: Session) -> RunResult:
    monitor, result = session.crashes, None
    try:
        result = await driver(session)
    except AppCrashed:
        pass
    except CouldNotRun:
        await monitor.catch_up()  # An app that hangs can take the phone's answers with it.
        if not monitor.unexpected:
            raise
    if result and result.status in _PASSING:
        try:
            await session.device.manager.require_logging()
            await monitor.read(wait=True)
        except ActionFailed as error:
            result = _unread(error)
    else:
        await monitor.catch_up()
    if not monitor.unexpected:
        assert result
        return result
    crash = monitor.unexpected[0]
    said = f"{crash.summary.rstrip('.')}."
    if step := monitor.step_before(crash):
        where = ", ".join(filter(None, (step.place, step.title)))
        said = tr("After step {number} ({step}): {crash}", number=step.number, step=where, crash=said)
    if result and result.status == "failed":
        said = f"{said} {result.message}"
    return RunResult("failed", "app_anr" if crash.anr else "app_crash", said)


def _unread(error: ActionFailed) -> RunResult:
    said = tr("Tapdeck cannot tell whether the app crashed. {cause}", cause=error)
    return RunResult("could_not_run", "device_log", said)
