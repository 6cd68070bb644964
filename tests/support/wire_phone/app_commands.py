"""The shell commands that stop, clear and install apps, open links and change permissions."""

import io
import zipfile
from urllib.parse import urlsplit

from . import services
from .identity import KEYBOARD, SYSTEM_UI
from .shell import NotUnderstood

WITHOUT_ICON = ("android", SYSTEM_UI, KEYBOARD)
VIEW = "android.intent.action.VIEW"
#: Every app asks for all of these.
AT_INSTALL = ("android.permission.INTERNET",)
AT_RUNTIME = tuple(
    f"android.permission.{name}"
    for name in ("POST_NOTIFICATIONS", "ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION", "CAMERA")
)
REQUESTED = (*AT_INSTALL, *AT_RUNTIME, "com.android.vending.BILLING")


def installed(phone):
    return [*(package for package, _ in phone.screens.apps()), *WITHOUT_ICON, *phone.other_packages]


def tell_screens(phone, method, *args):
    """Screens that are only pictures have no state to stop or clear, and open no links."""
    return getattr(phone.screens, method, lambda *_: None)(*args)


def end(process, verb, package):
    phone = process.phone
    phone.managed.append(("stop" if verb == "force-stop" else "kill", package))
    if verb == "force-stop":
        phone.log.write("ActivityManager", f"Force stopping {package} appid=10206 user=0", buffer="system")
    # `am kill` takes only processes in the background.
    if verb == "force-stop" or package != phone.screens.foreground:
        tell_screens(phone, "stop", package)
        phone.activities.stopped(package)


def clear(process, package):
    phone = process.phone
    if phone.habits.clear_refused and phone.habits.coloros:  # appium/appium#14786
        return _thrown(process, "clear", "SecurityException: adb clearing user data is forbidden.")
    if phone.habits.clear_refused:
        cause = "PID 8391 does not have permission android.permission.CLEAR_APP_USER_DATA"
        return _thrown(process, "clear", f"SecurityException: {cause} to clear data of package {package}")
    if package not in installed(phone):
        return process.fail("Failed")
    tell_screens(phone, "clear", package)
    phone.granted.pop(package, None)
    phone.managed.append(("clear", package))
    return process.print("Success")


def permit(process, verb, package, name):
    phone = process.phone
    if phone.habits.grant_refused:
        needed = f"android.permission.{verb.upper()}_RUNTIME_PERMISSIONS"
        cause = f"Neither user 2000 nor current process has {needed}."
        return _thrown(process, verb, f"SecurityException: {verb}RuntimePermission: {cause}")
    if package not in installed(phone):
        return _thrown(process, verb, f"IllegalArgumentException: Unknown package: {package}")
    if name not in AT_RUNTIME:
        cause = f"Permission {name} requested by {package} is not a changeable permission type"
        return _thrown(process, verb, f"SecurityException: {cause}")
    granted = phone.granted.setdefault(package, set())
    (granted.add if verb == "grant" else granted.discard)(name)
    phone.managed.append((verb, package, name))
    return 0


def _last_clipboard_read(process, package):
    """ClipboardService notes the operation at each read. The format is from MuntashirAkon/AppManager#17."""
    process.phone.screens.revision()  # A slow app gets on with its queue.
    dispatcher = process.phone.dispatcher
    if (read := dispatcher.clipboard_reads.get(package)) is None:
        process.print("No operations.\nDefault mode: allow")
    else:
        seconds, milliseconds = divmod(int((dispatcher.now() - read) * 1000), 1000)
        process.print(f"READ_CLIPBOARD: allow; time=+{seconds}s{milliseconds}ms ago")


def appops(process, *args):
    match args:
        case "get", package, "READ_CLIPBOARD":
            _last_clipboard_read(process, package)
        case "get", "com.android.shell", "android:mock_location":
            services.mock_location(process)
        case "set", "com.android.shell", "android:mock_location", mode:
            services.mock_location(process, mode)
        case "get", package, operation:
            modes = [one[3] for one in process.phone.managed if one[:3] == ("appops", package, operation)]
            process.print(
                f"Uid mode: {operation}: {modes[-1]}" if modes else "No operations.\nDefault mode: default"
            )
        case "set", "--uid", package, operation, "allow" | "deny" | "ignore" | "default" as mode:
            process.phone.managed.append(("appops", package, operation, mode))
        case _:
            raise NotUnderstood


def install(process, flags, path):
    phone = process.phone
    if not set(flags) <= {"-r", "-t", "-d", "-g"}:
        raise NotUnderstood
    if path not in phone.files:
        return process.fail(f"Error: Unable to open file: {path}", 255)
    if not zipfile.is_zipfile(io.BytesIO(phone.files[path])):
        return process.fail(f"Failure [INSTALL_PARSE_FAILED_NOT_APK: Failed to parse {path}]")
    if phone.habits.install_refused:
        return process.fail(f"Failure [{phone.habits.install_refused}]")
    phone.managed.append(("install", phone.files[path]))
    return process.print("Success")


def view(process, url, package):
    phone = process.phone
    intent = f"Intent {{ act={VIEW} dat={url}{f' pkg={package}' if package else ''} }}"
    process.print(f"Starting: {intent}")
    browsers = [name for name in phone.other_packages if package in ("", name)]
    in_app = package not in phone.other_packages and phone.activities.open_link(url)
    if not (in_app or (browsers and urlsplit(url).scheme in ("http", "https"))):
        return process.fail(f"Error: Activity not started, unable to resolve {intent}", 0)
    if not in_app:
        phone.activities.cover(browsers[0], same_task=False)
    phone.managed.append(("link", url, package))
    return 0


def resolve_link(process, url, package):
    """PackageManagerShellCommand.runResolveActivity, with --brief."""
    phone, scheme = process.phone, urlsplit(url).scheme
    if scheme in ("http", "https"):
        takers = [name for name in phone.other_packages if package in ("", name)]
    else:
        takers = [name for name, _ in phone.screens.apps() if name.endswith(f".{scheme}")]
    if not takers:
        return process.print("No activity found")
    rank = "priority=0 preferredOrder=0 match=0x208000 specificIndex=-1 isDefault=true"
    return process.print(f"{rank}\n{takers[0]}/.MainActivity")


def dump_package(process, package):
    phone = process.phone
    if package not in installed(phone):
        return process.print(f"Dexopt state:\n  Unable to find package: {package}")
    spec = tell_screens(phone, "spec", package)
    granted = phone.granted.get(package, ())
    # Android 11 lists a runtime permission only once something has been decided about it.
    listed = [name for name in AT_RUNTIME if name in granted or phone.habits.sdk > 30]
    flags = "flags=[ USER_SENSITIVE_WHEN_GRANTED|USER_SENSITIVE_WHEN_DENIED]"
    lines = [
        "Packages:",
        f"  Package [{package}] (7de4a3):",
        "    appId=10206",
        f"    versionCode={spec.build if spec else 1} minSdk=24 targetSdk=34",
        f"    versionName={spec.version if spec else '1.0'}",
        "    requested permissions:",
        *(f"      {name}" for name in REQUESTED),
        "    install permissions:",
        *(f"      {name}: granted=true" for name in AT_INSTALL),
        "    User 0: ceDataInode=377241 installed=true hidden=false",
        "      gids=[3003]",
        "      runtime permissions:",
        *(f"        {name}: granted={str(name in granted).lower()}, {flags}" for name in listed),
        "    User 10: ceDataInode=0 installed=false hidden=false",
        "      runtime permissions:",
        *(f"        {name}: granted=true, {flags}" for name in AT_RUNTIME),
    ]
    return process.print("\n".join(lines))


def _thrown(process, verb, exception):
    trace = "\tat com.android.server.pm.PackageManagerShellCommand.onCommand(PackageManagerShellCommand.java)"
    return process.fail(
        f"\nException occurred while executing '{verb}':\njava.lang.{exception}\n{trace}", 255
    )
