"""Copies an APK to the phone and installs it, explaining a refusal. It never uninstalls anything."""

import asyncio
import contextlib
import re
import secrets
from pathlib import Path

from console_app.device.adb import Adb
from console_app.device.apk import apk_package
from console_app.errors import ActionFailed, CouldNotRun
from tapdeck_agents.language import later, tr

#: Long enough for a big app, and for a person to answer the question that some phones ask.
_SECONDS = 300
_ALLOW = later(
    "Unlock the phone, switch on “Install via USB” in its developer options, and accept its question."
)
_SIGN = later("The APK is not signed, or was changed after signing. Sign it with apksigner.")
_FIXES = {
    "UPDATE_INCOMPATIBLE": later(
        "The installed app is signed with another key. Sign with that key, or uninstall the app yourself, "
        "which erases its data."
    ),
    "VERSION_DOWNGRADE": later(
        "The phone has a newer version. Raise the versionCode, or uninstall the app yourself, which erases "
        "its data."
    ),
    "INSUFFICIENT_STORAGE": later("The phone is out of space. Free some, and try again."),
    "USER_RESTRICTED": _ALLOW,
    "ABORTED": _ALLOW,
    "VERIFICATION_FAILURE": later("Switch off “Verify apps over USB” in the phone's developer options."),
    "NO_MATCHING_ABIS": later("The APK has no code for this phone's processor. Use a build for its ABI."),
    "OLDER_SDK": later("The app needs a newer Android. Use a newer phone, or lower its minSdk."),
    "DEPRECATED_SDK_VERSION": later(
        "The app targets an Android too old for this phone. Raise its targetSdk."
    ),
    "MISSING_SPLIT": later("The APK is one part of a split app. Use a universal APK."),
    "CONFLICTING_PROVIDER": later(
        "Another app has one of its provider authorities. Rename it, or remove that app."
    ),
    "DUPLICATE_PERMISSION": later(
        "Another app declares one of its permissions. Rename it, or remove that app."
    ),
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
    cause, fix = _explained(said)
    raise ActionFailed(
        tr("The phone would not install {name} ({cause}). {fix}", name=apk.name, cause=cause, fix=fix)
    )


async def _push(adb: Adb, apk: Path, copy: str) -> None:
    try:
        await adb.call(lambda device: device.sync.push(apk, copy, mode=0o644))
    except CouldNotRun as error:
        await adb.shell("echo")  # Raises in its turn if the phone is gone.
        raise ActionFailed(
            tr(
                "{name} could not be copied to the phone. Free some space on it, and try again.",
                name=apk.name,
            )
        ) from error


def _explained(said: str) -> tuple[str, str]:
    """The cause and the fix."""
    if found := re.search(r"INSTALL_(?:PARSE_)?FAILED_(\w+)[^\]\n]*", said):
        fix = _FIXES.get(found[1])
        return found[0][:300], tr(fix) if fix else tr("Check that the build suits this phone.")
    if "not enough space" in said:
        return tr("not enough space"), tr(_FIXES["INSUFFICIENT_STORAGE"])
    cause = re.findall(r"^(?:Failure|Error|java\.lang\.).*", said, re.MULTILINE) or [tr("it gave no reason")]
    return cause[-1][:300], tr("Check that the build suits this phone, and that it allows installs by USB.")
