"""Notes what a replay ran on, and afterwards what the phone's log says of it."""

import asyncio
import contextlib

from console_app.errors import TapdeckError
from console_app.run.ending import Ending
from console_app.run.session import Driver, Session
from tapdeck_agents.language import tr


def with_evidence(driver: Driver, app: str) -> Driver:
    async def drive(session: Session) -> Ending:
        manager, record = session.device.manager, session.record
        record.app = app
        record.device_name, record.app_version, mark = await asyncio.gather(
            manager.describe_phone(), manager.version(app), manager.mark()
        )
        ending = await driver(session)
        with contextlib.suppress(TapdeckError):
            log = await manager.log_since(mark, app)
            record.crashes = log.crashes
            record.phone_log = log.text if log.crashes or ending.status in ("failed", "could_not_run") else ""
        if not record.crashes:
            return ending
        crash = record.crashes[0].partition("\n")[0].rstrip(".")
        said = tr("The phone's log says: {crash}.", crash=crash)
        return Ending(ending.status, ending.reason, f"{ending.message} {said}")

    return drive
