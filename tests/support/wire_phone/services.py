"""Android's services for modes, mock locations and the gallery, as the shell reaches them.

The words of `cmd uimode` and `cmd location` are from AOSP's UiModeManagerService and LocationShellCommand.
Those of `cmd connectivity`, and what the rotation settings do, are from Maestro's AndroidDriver. The answers
of `appops get` and of `scan_file` are from captures in public repositories.
"""

from dataclasses import dataclass, field

from .shell import NotUnderstood

NIGHT_MODES = ("yes", "no", "auto", "custom_schedule", "custom_bedtime")


@dataclass
class Services:
    airplane: bool = False
    night: str = "no"
    #: The shell's mode for the operation MOCK_LOCATION, once it has been set.
    mock_location: str = ""
    #: Whether each test provider is enabled.
    providers: dict = field(default_factory=dict)
    #: Each position that the gps provider reported.
    positions: list = field(default_factory=list)
    gallery: set = field(default_factory=set)


def connectivity(process, *args):
    services = process.phone.services
    match args:
        case ("airplane-mode",):
            process.print("enabled" if services.airplane else "disabled")
        case "airplane-mode", "enable" | "disable" as word:
            services.airplane = word == "enable"
        case _:
            raise NotUnderstood


def uimode(process, *args):
    match args:
        case ("night",):
            pass
        case "night", mode if mode in NIGHT_MODES:
            process.phone.services.night = mode
        case _:
            raise NotUnderstood
    process.print(f"Night mode: {process.phone.services.night}")


def location(process, *args):
    services = process.phone.services
    if process.phone.habits.sdk < 31 or args[:1] != ("providers",):
        raise NotUnderstood
    if services.mock_location != "allow":
        return process.fail("java.lang.SecurityException: not allowed to perform MOCK_LOCATION", 255)
    match args[1:]:
        case "add-test-provider", name:
            services.providers[name] = False
        case "remove-test-provider", name:
            services.providers.pop(name, None)
        case "set-test-provider-enabled", name, word if name in services.providers:
            services.providers[name] = word == "true"
        case "set-test-provider-location", name, "--location", position, "--accuracy", _ if (
            name in services.providers
        ):
            if name == "gps" and services.providers[name]:
                services.positions.append(tuple(map(float, position.split(","))))
        case _:
            raise NotUnderstood
    return 0


def mock_location(process, mode=None):
    services = process.phone.services
    if mode:
        services.mock_location = mode
    elif services.mock_location:
        process.print(f"MOCK_LOCATION: {services.mock_location}")
    else:
        process.print("No operations.\nDefault mode: deny")


def content(process, *args):
    if args[:-1] != ("call", "--uri", "content://media", "--method", "scan_file", "--arg"):
        raise NotUnderstood
    gallery, path = process.phone.services.gallery, args[-1]
    (gallery.add if path in process.phone.files else gallery.discard)(path)
    row = f"content://media/external_primary/images/media/{len(gallery)}" if path in gallery else "null"
    process.print(f"Result: Bundle[{{android.intent.extra.STREAM={row}}}]")


COMMANDS = {"connectivity": connectivity, "uimode": uimode, "location": location}
