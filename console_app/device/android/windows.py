"""Asks the window manager which app is in front, and where the keyboard is."""

import re
from typing import NamedTuple

from console_app.device.adb import Adb
from console_app.device.frames import Size
from console_app.device.tree_xml import SYSTEM_UI

_FOCUS = re.compile(r"mCurrentFocus=Window\{\S+ (?:u\d+ )?([^}\n]*)")
_FOCUSED_APP = re.compile(r"mFocusedApp=.*?([\w.]+)/[\w.$]+")
_ACTIVITY = re.compile(r"([\w.]+)/[\w.$]+")
_KEYBOARD = re.compile(r"type=(?:ITYPE_IME|ime) frame=(\S+).*? visible=true")
_KEYBOARD_LISTED = re.compile(r"type=(?:ITYPE_IME|ime) frame=")
_SYSTEM_WINDOWS = ("NotificationShade", "StatusBar", "Keyguard")


class Windows(NamedTuple):
    app: str
    #: The keyboard's bounds as Android writes them, or "" when it is down or Android is older than 11.
    keyboard: str


async def read_windows(adb: Adb) -> Windows:
    found = parse_windows(await adb.shell("dumpsys", "window", "displays"))
    # Before Android 10 the focus is listed with the windows.
    return found if found.app else parse_windows(await adb.shell("dumpsys", "window", "windows"))


async def keyboard_shown(adb: Adb) -> bool:
    dump = _main_display(await adb.shell("dumpsys", "window", "displays"))
    if _KEYBOARD_LISTED.search(dump):
        return bool(_KEYBOARD.search(dump))
    # Before Android 11 only the input method service knows. Its whole dump is long.
    return b"mInputShown=true" in await adb.output("dumpsys input_method | grep mInputShown")


def _main_display(dump: str) -> str:
    # The video, the tree and the input all use display 0, which need not be listed first.
    return next((part for part in dump.split("Display: mDisplayId=")[1:] if re.match(r"0\b", part)), dump)


def parse_windows(dump: str) -> Windows:
    dump = _main_display(dump)
    focus = found[1] if (found := _FOCUS.search(dump)) else ""
    # A pop-up's window has no package in its name.
    activity = _ACTIVITY.match(focus) or _FOCUSED_APP.search(dump)
    app = SYSTEM_UI if focus.startswith(_SYSTEM_WINDOWS) else activity[1] if activity else ""
    keyboard = _KEYBOARD.search(dump)
    return Windows(app, keyboard[1] if keyboard else "")


async def read_display_size(adb: Adb) -> Size | None:
    """In its natural orientation. An override, which is what apps are laid out in, is listed last."""
    sizes = re.findall(r"size: ([1-9]\d*)x([1-9]\d*)", await adb.shell("wm", "size"))
    return (int(sizes[-1][0]), int(sizes[-1][1])) if sizes else None
