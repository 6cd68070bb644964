"""The shell commands that list and start apps."""

from . import app_commands, services
from .identity import launcher_activity
from .shell import NotUnderstood
from .xiaomi import grumble

MAIN = "android.intent.action.MAIN"
LAUNCHER = "android.intent.category.LAUNCHER"


def pm(process, *args):
    match args:
        case "list", "packages":
            names = app_commands.installed(process.phone)
        case "list", "packages", "-3":
            names = _launchable(process)
        case "list", "packages", part if not part.startswith("-"):
            names = [name for name in app_commands.installed(process.phone) if part in name]
        case "path", package:
            if package not in app_commands.installed(process.phone):
                return 1
            names = [f"/data/app/~~Zm9v==/{package}-YmFy==/base.apk"]
        case "clear", package:
            grumble(process)
            return app_commands.clear(process, package)
        case "grant" | "revoke" as verb, package, name:
            return app_commands.permit(process, verb, package, name)
        case "install", *flags, path:
            grumble(process)
            return app_commands.install(process, flags, path)
        case _:
            raise NotUnderstood
    for name in names:
        process.print(f"package:{name}")
    return 0


def cmd(process, *args):
    if args and args[0] in services.COMMANDS:
        return services.COMMANDS[args[0]](process, *args[1:])
    if args[:3] == ("package", "resolve-activity", "--brief") and _option(args, "-a") == app_commands.VIEW:
        return app_commands.resolve_link(process, _option(args, "-d"), _option(args, "-p"))
    wanted = args[:2] == ("package", "query-activities") and "--brief" in args
    if not (wanted and _option(args, "-a") == MAIN and _option(args, "-c") == LAUNCHER):
        raise NotUnderstood
    names = _launchable(process)
    lines = [f"{len(names)} activities found:"]
    for number, name in enumerate(names):
        lines += [
            f"  Activity #{number}:",
            "    priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false",
            f"    {name}/.MainActivity",
        ]
    return process.print("\n".join(lines))


def monkey(process, *args):
    package = _option(args, "-p")
    if not package or _option(args, "-c") != LAUNCHER or args[-1] != "1":
        raise NotUnderstood
    grumble(process)
    process.print("\n".join(f"  bash arg: {arg}" for arg in args))
    process.print(f"args: [{', '.join(args)}]")
    if not process.phone.dispatcher.launch(package):
        return process.fail("** No activities found to run, monkey aborted.", 252)
    process.print("Events injected: 1")
    process.print("## Network stats: elapsed time=12ms (0ms mobile, 0ms wifi, 12ms not connected)")
    return 0


def am(process, *args):
    match args:
        case "force-stop" | "kill" as verb, package:
            grumble(process)
            return app_commands.end(process, verb, package)
        case "start", *_ if _option(args, "-a") == app_commands.VIEW:
            return app_commands.view(process, _option(args, "-d"), _option(args, "-p"))
    component = _option(args, "-n")
    if args[:1] != ("start",) or "/" not in component:
        raise NotUnderstood
    package, _, activity = component.partition("/")
    activity = package + activity if activity.startswith(".") else activity
    process.print(f"Starting: Intent {{ cmp={component} }}")
    if activity != launcher_activity(package) or not process.phone.dispatcher.launch(package):
        return process.fail(f"Error type 3\nError: Activity class {{{package}/{activity}}} does not exist.")
    if "-W" in args:
        process.print(f"Status: ok\nLaunchState: COLD\nActivity: {component}\nTotalTime: 12\nComplete")
    return 0


def _launchable(process):
    return [package for package, _ in process.phone.screens.apps()]


def _option(args, flag):
    return args[args.index(flag) + 1] if flag in args[:-1] else ""
