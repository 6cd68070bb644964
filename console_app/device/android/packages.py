"""Lists and starts apps with stock commands, for when there is no scrcpy server."""

import re
from collections.abc import Mapping

from console_app.device.adb import Adb
from console_app.device.base import App
from console_app.errors import ActionFailed
from tapdeck_agents.language import tr

_MAIN, _LAUNCHER = "android.intent.action.MAIN", "android.intent.category.LAUNCHER"


async def list_packages(adb: Adb) -> list[App]:
    packages = list(await _activities(adb)) or re.findall(
        r"^package:([\w.]+)$", await adb.shell("pm", "list", "packages"), re.MULTILINE
    )
    return [App(package) for package in packages]


async def start_package(adb: Adb, package: str, extras: Mapping[str, str | float] | None = None) -> None:
    if activity := (await _activities(adb)).get(package):
        words = [word for name, value in (extras or {}).items() for word in _extra(name, value)]
        said = await adb.shell(
            "am", "start", "-a", _MAIN, "-c", _LAUNCHER, "-n", f"{package}/{activity}", *words
        )
    elif extras:
        raise ActionFailed(
            tr(
                "The phone does not say how to start {package}, so it cannot be given arguments.",
                package=package,
            )
        )
    else:
        # The last resort, because monkey also switches auto-rotation on.
        said = await adb.shell("monkey", "-p", package, "-c", _LAUNCHER, 1)
    if "Error:" in said or "monkey aborted" in said:
        raise ActionFailed(
            tr(
                "The phone would not open {package}. Check that it has an icon in the launcher.",
                package=package,
            )
        )


async def _activities(adb: Adb) -> dict[str, str]:
    """Empty before Android 7."""
    listed = await adb.shell("cmd", "package", "query-activities", "--brief", "-a", _MAIN, "-c", _LAUNCHER)
    return dict(reversed(re.findall(r"^ *([\w.]+)/([\w.$]+)$", listed, re.MULTILINE)))


def _extra(name: str, value: str | float) -> tuple[str, str, str]:
    if isinstance(value, bool):
        return "--ez", name, str(value).lower()
    if isinstance(value, int):
        return "--ei" if abs(value) < 2**31 else "--el", name, str(value)
    return "--es" if isinstance(value, str) else "--ed", name, str(value)
