"""The programs on the phone's PATH, and the small ones in full."""

import hashlib
import re

from . import app_commands, automation, logcat, packages, scrcpy_server, services
from .dumpsys import dumpsys
from .identity import PROPERTIES, RELEASES
from .input_command import input_command
from .panels import screencap
from .shell import NotUnderstood


def echo(process, *words):
    if words[:1] == ("-n",):
        process.stdout(" ".join(words[1:]).encode())
    else:
        process.print(" ".join(words))


def getprop(process, name=None, default=""):
    habits = process.phone.habits
    sdk = habits.sdk
    properties = PROPERTIES | {"ro.build.version.sdk": str(sdk), "ro.build.version.release": RELEASES[sdk]}
    properties["ro.serialno"] = habits.serial_number
    if not habits.physical:
        properties["ro.boot.qemu" if sdk >= 31 else "ro.kernel.qemu"] = "1"
    if name:
        process.print(properties.get(name, default))
    else:
        process.print("\n".join(f"[{key}]: [{value}]" for key, value in sorted(properties.items())))


def wm(process, *args):
    if args != ("size",):
        raise NotUnderstood
    # These sizes do not turn with the screen.
    width, height = process.phone.screens.size
    if process.phone.habits.override_size:
        process.print(f"Physical size: {width * 4 // 3}x{height * 4 // 3}\nOverride size: {width}x{height}")
    else:
        process.print(f"Physical size: {width}x{height}")


def ps(process, *args):
    if args != ("-A", "-o", "PID,NAME"):
        raise NotUnderstood
    running = {1: "init", logcat.SYSTEM_SERVER: "system_server", **process.phone.activities.processes}
    process.print("\n".join(["  PID NAME", *(f"{pid:5} {name}" for pid, name in running.items())]))


def settings(process, *args):
    values = process.phone.settings
    match args:
        case "get", "secure", "android_id":
            process.print(process.phone.habits.android_id or "null")
        case "get", "global" | "secure" | "system", name:
            process.print(values.get(name, "null"))
        case "put", "global" | "secure" | "system", name, value:
            values[name] = value
        case "delete", "global" | "secure" | "system", name:
            process.print(f"Deleted {int(values.pop(name, None) is not None)} rows")
        case _:
            raise NotUnderstood
    if args[0] != "get" and args[2].endswith("_rotation"):
        # With its sensor on, the phone is taken to stand upright.
        fixed = values.get("accelerometer_rotation") == "0"
        process.phone.display.turn_to(int(values.get("user_rotation", 0)) if fixed else 0)


def rm(process, *args):
    status = 0
    for path in (arg for arg in args if not arg.startswith("-")):
        if process.phone.files.pop(path, None) is None and not {"-f", "-rf"} & set(args):
            status = process.fail(f"rm: {path}: No such file or directory")
    return status


def _file_reader(name, describe):
    def program(process, *paths):
        status = 0
        for path in paths:
            if path in process.phone.files:
                process.stdout(describe(path, process.phone.files[path]))
            else:
                status = process.fail(f"{name}: {path}: No such file or directory")
        return status

    return program


def grep(process, *args):
    match args:
        case "-E" | "-e", pattern:
            pass
        case (pattern,):
            pattern = "|".join(re.escape(choice) for choice in pattern.split(r"\|"))
        case _:
            raise NotUnderstood
    lines = [line for line in process.stdin.splitlines(keepends=True) if re.search(pattern.encode(), line)]
    process.stdout(b"".join(lines))
    return int(not lines)


async def app_process(process, *args):
    servers = {"com.genymobile.scrcpy.Server": scrcpy_server.main, "com.wetest.uia2.Main": automation.u2_main}
    if len(args) < 2 or args[1] not in servers:
        raise NotUnderstood
    if process.env.get("CLASSPATH") not in process.phone.files:
        # The missing class is named only in logcat.
        return process.fail("Aborted", 134)
    return await servers[args[1]](process, *args[2:])


PROGRAMS = {
    "am": packages.am,
    "app_process": app_process,
    "appops": app_commands.appops,
    "cat": _file_reader("cat", lambda _, content: content),
    "cmd": packages.cmd,
    "content": services.content,
    "date": logcat.date,
    "dumpsys": dumpsys,
    "echo": echo,
    "getprop": getprop,
    "grep": grep,
    "input": input_command,
    "kill": automation.kill,
    "logcat": logcat.logcat,
    "md5sum": _file_reader(
        "md5sum", lambda path, data: f"{hashlib.md5(data).hexdigest()}  {path}\n".encode()
    ),
    "monkey": packages.monkey,
    "pgrep": automation.pgrep,
    "pm": packages.pm,
    "ps": ps,
    "rm": rm,
    "screencap": screencap,
    "settings": settings,
    "true": lambda *_: 0,
    "uiautomator": automation.uiautomator,
    "wm": wm,
}
