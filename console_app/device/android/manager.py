"""Lists, starts, stops, clears and installs an Android phone's apps, with stock commands."""

import asyncio
import contextlib
import re
import secrets
import shlex
from collections.abc import Mapping
from pathlib import Path

from console_app.device.adb import Adb
from console_app.device.android.logcat import mark_log, read_crashes, read_log, require_logging
from console_app.device.apk import apk_package
from console_app.device.base import App, AppManager, Crash, PhoneLog
from console_app.errors import ActionFailed, CouldNotRun
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr, tr_noop

_MAIN, _LAUNCHER = "android.intent.action.MAIN", "android.intent.category.LAUNCHER"


async def list_packages(adb: Adb) -> list[App]:
    return [App(package) for package in await _activities(adb)]


async def start_package(adb: Adb, package: str, extras: Mapping[str, str | float] | None = None) -> None:
    activity = (await _activities(adb)).get(package)
    words = [word for name, value in (extras or {}).items() for word in _extra(name, value)]
    start = ("am", "start", "-a", _MAIN, "-c", _LAUNCHER, "-n", f"{package}/{activity}", *words)
    if not activity or re.search("^Error", await adb.shell(*start), re.MULTILINE):
        raise ActionFailed(
            tr(
                "The phone would not open {package}. Check that it has an icon in the launcher.",
                package=package,
            )
        )


async def _activities(adb: Adb) -> dict[str, str]:
    listed = await adb.shell("cmd", "package", "query-activities", "--brief", "-a", _MAIN, "-c", _LAUNCHER)
    return dict(reversed(re.findall(r"^ *([\w.]+)/([\w.$]+)$", listed, re.MULTILINE)))


def _extra(name: str, value: str | float) -> tuple[str, str, str]:
    if isinstance(value, bool):
        return "--ez", name, str(value).lower()
    if isinstance(value, int):
        return "--ei" if abs(value) < 2**31 else "--el", name, str(value)
    return "--es" if isinstance(value, str) else "--ed", name, str(value)


#: Long enough for a big app, and for a person to answer the question that some phones ask.
_SECONDS = 300
_ALLOW = tr_noop(
    "Unlock the phone, switch on “Install via USB” in its developer options, and accept its question."
)
_SIGN = tr_noop("The APK is not signed, or was changed after signing. Sign it with apksigner.")
_FIXES = {
    "UPDATE_INCOMPATIBLE": tr_noop(
        "The installed app is signed with another key. Sign with that key, or uninstall the app yourself, "
        "which erases its data."
    ),
    "VERSION_DOWNGRADE": tr_noop(
        "The phone has a newer version. Raise the versionCode, or uninstall the app yourself, which erases "
        "its data."
    ),
    "INSUFFICIENT_STORAGE": tr_noop("The phone is out of space. Free some, and try again."),
    "USER_RESTRICTED": _ALLOW,
    "ABORTED": _ALLOW,
    "VERIFICATION_FAILURE": tr_noop("Switch off “Verify apps over USB” in the phone's developer options."),
    "NO_MATCHING_ABIS": tr_noop("The APK has no code for this phone's processor. Use a build for its ABI."),
    "OLDER_SDK": tr_noop("The app needs a newer Android. Use a newer phone, or lower its minSdk."),
    "DEPRECATED_SDK_VERSION": tr_noop(
        "The app targets an Android too old for this phone. Raise its targetSdk."
    ),
    "MISSING_SPLIT": tr_noop("The APK is one part of a split app. Use a universal APK."),
    "CONFLICTING_PROVIDER": tr_noop(
        "Another app has one of its provider authorities. Rename it, or remove that app."
    ),
    "DUPLICATE_PERMISSION": tr_noop(
        "Another app declares one of its permissions. Rename it, or remove that app."
    ),
    "NO_CERTIFICATES": _SIGN,
    "INCONSISTENT_CERTIFICATES": _SIGN,
}


async def install(adb: Adb, apk: Path) -> str:
    package = await asyncio.to_thread(apk_package, apk)
    copy = f"/data/local/tmp/tapdeck-{secrets.token_hex(4)}.apk"
    try:
        await push(adb, apk, copy)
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


async def push(adb: Adb, file: Path, copy: str) -> None:
    try:
        await adb.call(lambda device: device.sync.push(file, copy, mode=0o644))
    except CouldNotRun as error:
        await adb.shell("echo")  # Raises in its turn if the phone is gone.
        raise ActionFailed(
            tr(
                "{name} could not be copied to the phone. Free some space on it, and try again.",
                name=file.name,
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


#: Where phone makers put the switch that lets a computer grant permissions and clear data.
UNLOCK = tr_noop(
    "In its developer options, switch on “USB debugging (Security settings)” (Xiaomi) or “Disable "
    "permission monitoring” (OPPO, realme, OnePlus), then restart the phone."
)

_PREFIX = "android.permission."
_GROUPS = {
    "bluetooth": "BLUETOOTH_CONNECT BLUETOOTH_SCAN",
    "calendar": "READ_CALENDAR WRITE_CALENDAR",
    "camera": "CAMERA",
    "contacts": "READ_CONTACTS WRITE_CONTACTS",
    "location": "ACCESS_COARSE_LOCATION ACCESS_FINE_LOCATION",
    "medialibrary": "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE "
    "READ_MEDIA_AUDIO READ_MEDIA_IMAGES READ_MEDIA_VIDEO",
    "microphone": "RECORD_AUDIO",
    "notifications": "POST_NOTIFICATIONS",
    "phone": "ANSWER_PHONE_CALLS CALL_PHONE",
    "sms": "READ_SMS RECEIVE_SMS SEND_SMS",
    "storage": "READ_EXTERNAL_STORAGE WRITE_EXTERNAL_STORAGE",
}
#: Set with `appops`, not with `pm`.
ALL_FILES = _PREFIX + "MANAGE_EXTERNAL_STORAGE"
#: Android 11 may leave a permission out of the runtime list until it is first granted.
_LISTS_ALL_FROM_SDK = 31


async def read_permissions(adb: Adb, package: str) -> dict[str, bool]:
    """Those that can be changed, and whether each is granted."""
    said = await adb.output(f"getprop ro.build.version.sdk; dumpsys package {shlex.quote(package)}")
    return changeable(said.decode("utf-8", "replace").replace("\r\n", "\n"))


def permission_changes(held: Mapping[str, bool], permissions: Mapping[str, str]) -> dict[str, str]:
    """By Android's names. Only names that the phone itself listed go into a command."""
    named = _named(permissions)
    wanted = {name: named.get(name, permissions.get("all")) for name in held}
    return {
        name: value
        for name, value in wanted.items()
        if value is not None and (name == ALL_FILES or held[name] != (value == "allow"))
    }


def _named(permissions: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value
        for key, value in permissions.items()
        for name in ([_PREFIX + part for part in _GROUPS[key].split()] if key in _GROUPS else [key])
    }


async def set_permissions(adb: Adb, package: str, permissions: Mapping[str, str]) -> None:
    if not permissions:
        return
    changes = permission_changes(await read_permissions(adb, package), permissions)
    commands = [shlex.join(_command(package, name, value)) for name, value in changes.items()]
    if commands:
        said = await adb.output("; ".join(commands), timeout=60)
        if re.search(rb"(GRANT|REVOKE)_RUNTIME_PERMISSIONS", said) and changes.keys() & _named(permissions):
            raise ActionFailed(
                tr(
                    "The phone does not let a computer change the permissions of {package}. {fix}",
                    package=package,
                    fix=tr(UNLOCK),
                )
            )


def changeable(dump: str) -> dict[str, bool]:
    """Whether each is granted, from the phone's SDK level followed by `dumpsys package`."""
    runtime = {name: "granted=true" in rest for name, rest in _section(dump, "runtime permissions")}
    requested = [name for name, _ in _section(dump, "requested permissions")]
    fixed = dict(_section(dump, "install permissions"))
    sdk = re.search(r"^\d+$", dump, re.MULTILINE)
    complete = sdk and int(sdk[0]) >= _LISTS_ALL_FROM_SDK
    unlisted = [name for name in requested if name == ALL_FILES or not (complete or name in fixed)]
    return dict.fromkeys(unlisted, False) | runtime


def _section(dump: str, title: str) -> list[tuple[str, str]]:
    """The first of that title, which is the main user's: a work profile's comes after it."""
    found = re.search(rf"^( *){title}:\n((?:\1 +.*\n?)*)", dump, re.MULTILINE)
    return re.findall(r"^ +(\w[\w.]*)(.*)", found[2], re.MULTILINE) if found else []


def _command(package: str, name: str, value: str) -> tuple[str, ...]:
    if name == ALL_FILES:
        mode = value if value in ("allow", "deny") else "default"
        return "appops", "set", "--uid", package, name.removeprefix(_PREFIX), mode
    return "pm", "grant" if value == "allow" else "revoke", package, name


# Quoting keeps text from the shell. This keeps it from being read as an option.
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*", re.ASCII)
_BROWSERS = ("com.android.chrome", "org.mozilla.firefox")
# Anchored, because `am` repeats the link, and Xiaomi phones print a harmless java.io trace.
_COMPLAINT = re.compile(r"^(?:Error: |Security exception: |java\.lang\.\w+: ).*", re.MULTILINE)


class AndroidManager(AppManager):
    """An Android phone's apps and its log."""

    def __init__(self, adb: Adb, name: str) -> None:
        self._adb = adb
        self._name = name

    async def installed(self, package: str) -> bool:
        return bool(_PACKAGE.fullmatch(package)) and "package:/" in await self._ask("pm", "path", package)

    async def version(self, package: str) -> str:
        dump = await self._adb.shell("dumpsys", "package", package) if _PACKAGE.fullmatch(package) else ""
        # The first of each: an updated system app lists its factory version further down.
        name, code = re.search(r"versionName=(.*)", dump), re.search(r"versionCode=(\d+)", dump)
        if name and name[1] not in ("", "null"):
            return f"{name[1]} ({code[1]})" if code else name[1]
        return code[1] if code else ""

    async def describe_phone(self) -> str:
        said = await asyncio.gather(
            *(self._adb.shell("getprop", name) for name in ("ro.product.model", "ro.build.version.release"))
        )
        model, release = (text.rpartition("\n")[2] for text in said)
        return f"{model or self._name}, Android {release}".strip()

    async def start(self, package: str, arguments: Mapping[str, str | float]) -> None:
        await start_package(self._adb, _checked(package), arguments)

    async def stop(self, package: str) -> None:
        await self._end("force-stop", package)

    async def kill(self, package: str) -> None:
        await self._end("kill", package)

    async def clear(self, package: str) -> None:
        said = await self._ask("pm", "clear", _checked(package), timeout=60)
        if re.search(r"^Success$", said, re.MULTILINE):
            return
        if not await self.installed(package):
            raise ActionFailed(
                tr("{package} is not installed, so it cannot be cleared. Install it first.", package=package)
            )
        if re.search(
            "CLEAR_APP_USER_DATA|adb clearing user data is forbidden", said
        ):  # The second is ColorOS.
            raise ActionFailed(
                tr(
                    "The phone does not let a computer clear the data of {package}. {fix}",
                    package=package,
                    fix=tr(UNLOCK),
                )
            )
        raise ActionFailed(
            tr(
                "The phone would not clear the data of {package} ({cause}). Check that no device policy "
                "protects the app.",
                package=package,
                cause=_complaint(said) or tr("it gave no reason"),
            )
        )

    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        await set_permissions(self._adb, _checked(package), permissions)

    async def open_link(self, url: str, *, browser: bool = False) -> str:
        if not url.strip() or re.search("[\x00-\x1f\ud800-\udfff]", url):
            raise ActionFailed(tr("The link is empty or holds a control character. Write it on one line."))
        chosen = [name for name in _BROWSERS if browser and await self.installed(name)]
        through = ("-p", chosen[0]) if chosen else ()
        intent = ("-a", "android.intent.action.VIEW", "-d", url, *through)
        resolved, said = await asyncio.gather(
            self._ask("cmd", "package", "resolve-activity", "--brief", *intent),
            self._ask("am", "start", *intent),
        )
        if "unable to resolve" in (complaint := _complaint(said)):
            raise ActionFailed(
                tr(
                    "No app on the phone opens {url}. Check the link, and that its app is installed.",
                    url=quoted(url),
                )
            )
        if complaint:
            raise ActionFailed(
                tr(
                    "The phone would not open {url} ({complaint}). Check that its activity is exported.",
                    url=quoted(url),
                    complaint=complaint,
                )
            )
        return taker[1] if (taker := re.search(r"^([\w.]+)/[\w.$]+$", resolved, re.MULTILINE)) else ""

    async def install(self, apk: Path) -> str:
        return await install(self._adb, apk)

    async def mark(self) -> str:
        return await mark_log(self._adb)

    async def log_since(self, mark: str, package: str) -> PhoneLog:
        return await read_log(self._adb, mark, package)

    async def crashes_since(self, mark: str) -> list[Crash]:
        return await read_crashes(self._adb, mark)

    async def require_logging(self) -> None:
        await require_logging(self._adb)

    async def _end(self, verb: str, package: str) -> None:
        if complaint := _complaint(await self._ask("am", verb, _checked(package))):
            raise ActionFailed(
                tr(
                    "The phone would not stop {package} ({complaint}). {fix}",
                    package=package,
                    complaint=complaint,
                    fix=tr(UNLOCK),
                )
            )

    async def _ask(self, *words: str, timeout: float = 30) -> str:
        """These commands wait for the package manager, which is slow just after a boot or an install."""
        return await self._adb.shell(*words, timeout=timeout)


def _checked(package: str) -> str:
    if not _PACKAGE.fullmatch(package):
        raise ActionFailed(
            tr("{package} is not a package's name. Use one such as com.example.app.", package=quoted(package))
        )
    return package


def _complaint(said: str) -> str:
    return found[0][:300] if (found := _COMPLAINT.search(said)) else ""
