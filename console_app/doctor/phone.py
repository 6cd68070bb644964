"""Checks a phone that adb lists as ready, without changing what it shows."""

import asyncio
import re
from dataclasses import replace

from console_app.clock import Clock
from console_app.device.adb import Adb
from console_app.device.android.automator import TAKEN, Automator
from console_app.device.android.screencap import NoPicture, screencap
from console_app.device.frames import Frame
from console_app.device.lock import DriverLock
from console_app.device.tree_xml import NoTree
from console_app.doctor.finding import Finding, guarded
from console_app.errors import CouldNotRun

_ASLEEP = re.compile(r"mWakefulness=(Asleep|Dozing|Dreaming)")
_KEYGUARD = re.compile(r"KeyguardServiceDelegate\s+showing=true")
#: KEYCODE_UNKNOWN passes the same permission check as any key, but means nothing and wakes nothing.
_NO_KEY = 0


async def check_phone(adb: Adb, name: str, clock: Clock) -> list[Finding]:
    lock = DriverLock(name, adb.server.lock_name(adb.serial))
    try:
        lock.acquire()
    except CouldNotRun as error:
        cause, fix = f"{name} was left alone, because it is in use.", "Check again when the run has ended."
        return [Finding("phone.busy", "warning", cause, fix, str(error), adb.serial)]
    try:
        findings = await guarded("screen", _screen(adb, name))
        # A dark screen is black, takes no keys and has no tree, which would look like three more faults.
        if findings[0].id != "screen.dark":
            checks = [guarded("input", _input(adb, name)), guarded("tree", _tree(adb, name, clock))]
            if findings[0].id != "screen.locked":
                checks.append(guarded("capture", _capture(adb, name)))
            findings += [finding for group in await asyncio.gather(*checks) for finding in group]
    finally:
        lock.release()
    attached = Finding("phone.ok", "ok", f"{name} is attached as {adb.serial}.")
    return [replace(finding, subject=adb.serial) for finding in (attached, *findings)]


async def _screen(adb: Adb, name: str) -> list[Finding]:
    power, policy = await asyncio.gather(
        adb.output("dumpsys power | grep mWakefulness="), adb.shell("dumpsys", "window", "policy")
    )
    if _ASLEEP.search(power.decode(errors="replace")):
        fix = "Press its power button and unlock it. Then check again, for the checks that need a lit screen."
        return [Finding("screen.dark", "problem", f"The screen of {name} is off.", fix)]
    if _KEYGUARD.search(policy):
        fix = "Unlock it. Tapdeck keeps a phone awake while it is connected, but does not unlock it."
        return [Finding("screen.locked", "problem", f"{name} is locked.", fix)]
    return [Finding("screen.ok", "ok", f"{name} is awake and unlocked.")]


async def _input(adb: Adb, name: str) -> list[Finding]:
    if "INJECT_EVENTS" in await adb.shell("input", "keyevent", _NO_KEY):
        fix = (
            "In its developer options, switch on “USB debugging (Security settings)”, then restart the phone."
        )
        return [Finding("input.refused", "problem", f"{name} refuses input from a computer.", fix)]
    return [Finding("input.ok", "ok", f"{name} takes input.")]


async def _capture(adb: Adb, name: str) -> list[Finding]:
    try:
        hidden = await asyncio.to_thread(_black, await screencap(adb))
    except NoPicture:
        hidden = True
    if hidden:
        cause = f"{name} gives a black picture or none. The app in front probably forbids capture."
        fix = "Banking apps, password pages and secure keyboards do that. Get past it on the phone itself."
        return [Finding("capture.protected", "problem", cause, fix)]
    return [Finding("capture.ok", "ok", f"{name} gives a picture of its screen.")]


def _black(frame: Frame) -> bool:
    """The system's bars are still drawn around a protected window."""
    width, height = frame.size
    middle = frame.picture().crop((width // 10, height // 10, width * 9 // 10, height * 9 // 10))
    return not any(middle.convert("L").histogram()[4:])


async def _tree(adb: Adb, name: str, clock: Clock) -> list[Finding]:
    # Asking as a run does tells another tool from a server that an open window of ours left running.
    automator = Automator(adb, clock)
    try:
        await automator.dump()
    except NoTree as reason:
        if str(reason) == TAKEN:
            fix = "Close Appium, Maestro or any other automation tool. If none is open, restart the phone."
            return [Finding("tree.taken", "problem", f"Another tool holds the UI tree of {name}.", fix)]
        fix = "Go to a still screen, such as the home screen, and check again."
        return [Finding("tree.none", "warning", f"{name} gave no UI tree.", fix, str(reason))]
    finally:
        await automator.close()
    return [Finding("tree.ok", "ok", f"{name} gives its UI tree.")]
