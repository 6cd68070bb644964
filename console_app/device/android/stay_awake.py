"""Keeps the phone awake when there is no scrcpy server to do it, and puts the setting back."""

import contextlib

from console_app.config.files import write_whole
from console_app.config.paths import phone_note
from console_app.device.adb import Adb
from console_app.errors import CouldNotRun

_SETTING = ("global", "stay_on_while_plugged_in")
_ALWAYS = "7"


async def hold(adb: Adb) -> None:
    before = (await adb.shell("settings", "get", *_SETTING)).rpartition("\n")[2]
    if before != _ALWAYS:
        # Noted first, so that after a crash or a pulled cable the next connection can put it back.
        write_whole(phone_note("stay-awake", adb.serial), (before if before.isdecimal() else "0").encode())
        await adb.shell("settings", "put", *_SETTING, _ALWAYS)


async def put_back(adb: Adb) -> None:
    with contextlib.suppress(CouldNotRun, OSError):
        note = phone_note("stay-awake", adb.serial)
        await adb.shell("settings", "put", *_SETTING, note.read_text("ascii", "ignore"), timeout=3)
        note.unlink()
