"""Copies an APK to the phone and installs it, explaining a refusal. It never uninstalls anything."""

import asyncio
import contextlib
import re
import secrets
from pathlib import Path

from console_app.device.adb import Adb
from console_app.device.apk import apk_package
from console_app.errors import ActionFailed, CouldNotRun

#: Long enough for a big app, and for a person to answer the question that some phones ask.
_SECONDS = 300
_UNINSTALL = "or uninstall the app yourself, which erases its data."
_ALLOW = "Unlock the phone, switch on “Install via USB” in its developer options, and accept its question."
_SIGN = "The APK is not signed, or was changed after signing. Sign it with apksigner."
_FIXES = {
    "UPDATE_INCOMPATIBLE": f"The installed app is signed with another key. Sign with that key, {_UNINSTALL}",
    "VERSION_DOWNGRADE": f"The phone has a newer version. Raise the versionCode, {_UNINSTALL}",
    "INSUFFICIENT_STORAGE": "The phone is out of space. Free some, and try again.",
    "USER_RESTRICTED": _ALLOW,
    "ABORTED": _ALLOW,
    "VERIFICATION_FAILURE": "Switch off “Verify apps over USB” in the phone's developer options.",
    "NO_MATCHING_ABIS": "The APK has no code for this phone's processor. Use a build for its ABI.",
    "OLDER_SDK": "The app needs a newer Android. Use a newer phone, or lower its minSdk.",
    "DEPRECATED_SDK_VERSION": "The app targets an Android too old for this phone. Raise its targetSdk.",
    "MISSING_SPLIT": "The APK is one part of a split app. Use a universal APK.",
    "CONFLICTING_PROVIDER": "Another app has one of its provider authorities. Rename it, or remove that app.",
    "DUPLICATE_PERMISSION": "Another app declares one of its permissions. Rename it, or remove that app.",
    "NO_CERTIFICATES": _SIGN,
    "INCONSISTENT_CERTIFICATES": _SIGN,
}


async def install(adb: Adb, apk: Path) -> str:
    package = await asyncio.to_thread(apk_package, apk)
    copy = f"/data/local/tmp/tapdeck-{secrets.token_hex(4)}.apk"
    try:
        await _push(adb, apk, copy)
        # -t admits the test-only builds that Android Studio makes.
        said = await adb.shell("pm", "install", "-r", "-t", copy, timeout=_SECONDS)
    finally:
        with contextlib.suppress(CouldNotRun):
            await adb.shell("rm", "-f", copy, timeout=3)
    if re.search(r"^Success$", said, re.MULTILINE):
        return package
    await adb.shell("echo")  # An answer also ends early when the cable is pulled.
    raise ActionFailed(f"The phone would not install {apk.name} {_explained(said)}")


async def _push(adb: Adb, apk: Path, copy: str) -> None:
    try:
        await adb.call(lambda device: device.sync.push(apk, copy, mode=0o644))
    except CouldNotRun as error:
        await adb.shell("echo")  # Raises in its turn if the phone is gone.
        raise ActionFailed(
            f"{apk.name} could not be copied to the phone. Free some space on it, and try again."
        ) from error


def _explained(said: str) -> str:
    if found := re.search(r"INSTALL_(?:PARSE_)?FAILED_(\w+)[^\]\n]*", said):
        return f"({found[0][:300]}). {_FIXES.get(found[1], 'Check that the build suits this phone.')}"
    if "not enough space" in said:
        return f"(not enough space). {_FIXES['INSUFFICIENT_STORAGE']}"
    cause = re.findall(r"^(?:Failure|Error|java\.lang\.).*", said, re.MULTILINE) or ["it gave no reason"]
    return f"({cause[-1][:300]}). Check that the build suits this phone, and that it allows installs by USB."
