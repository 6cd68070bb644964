"""Runs every check, side by side."""

import asyncio
import os

from console_app.clock import Clock
from console_app.config.settings import Settings, load_settings
from console_app.device.base import is_practice
from console_app.device.blocking import in_thread
from console_app.doctor.computer import check_data_folder, check_scrcpy, check_settings
from console_app.doctor.connection import check_connection
from console_app.doctor.finding import Finding, guarded
from console_app.doctor.model import check_model
from console_app.doctor.qt_libraries import check_qt


async def examine(serial: str | None, agent: str | None, clock: Clock) -> list[Finding]:
    """With no serial: the phone in ANDROID_SERIAL, else all that are attached."""
    try:
        settings = await asyncio.wait_for(in_thread(load_settings), 10)
    except Exception:  # check_settings names the fault, and the defaults serve the other checks.
        settings = Settings()
    groups = await asyncio.gather(
        check_connection(serial or os.environ.get("ANDROID_SERIAL"), settings, clock),
        *([] if serial and is_practice(serial) else [guarded("scrcpy", in_thread(check_scrcpy))]),
        guarded("model", check_model(agent, settings)),
        guarded("qt", in_thread(check_qt)),
        guarded("data", in_thread(check_data_folder)),
        guarded("settings", in_thread(check_settings)),
    )
    return [finding for group in groups for finding in group]
