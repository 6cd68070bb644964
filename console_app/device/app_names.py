"""Works out which installed app a name or a package means."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from console_app.config.paths import resource
from console_app.device.base import App, Device
from console_app.errors import ActionFailed
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

#: "Google Drive" is also called "Drive".
_MAKERS = re.compile("^(google|samsung|microsoft|xiaomi|huawei|谷歌|三星|小米|华为)")


async def find_app(device: Device, name: str) -> App:
    """Only a package that the phone itself listed comes back, so no outside text reaches a shell."""
    # The list is slow to make, and is remade only in case the app was installed since.
    matches = _meant(device, await device.apps(), name) or _meant(
        device, await device.apps(refresh=True), name
    )
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ActionFailed(
            tr(
                "{name} could be any of: {listed}. Use the package's name.",
                name=quoted(name),
                listed=_listed(matches),
            )
        )
    if others := similar(await device.apps(), name):
        raise ActionFailed(
            tr(
                "This phone has no app called {name}. It has {listed}.",
                name=quoted(name),
                listed=_listed(others),
            )
        )
    raise ActionFailed(
        tr(
            "This phone has no app called {name}. Use the name under its icon, or its package.",
            name=quoted(name),
        )
    )


def _meant(device: Device, apps: list[App], name: str) -> list[App]:
    """An app that has a stand-in is never meant, even if the stand-in is missing."""
    found = matching(apps, name)
    for called in (name, *(app.name or app.package for app in found)):
        if stand_in := standing_in(device.stand_ins, called):
            return [app for app in apps if app.package == stand_in.package]
    return found


def standing_in(stand_ins: Sequence[App], name: str) -> App | None:
    """The first that has this name, another name of the same app, or the name of this package's app."""
    others = [alias for alias, (_, packages) in _aliases().items() if name.strip() in packages]
    found = (app for called in (name, *others) for app in matching(list(stand_ins), called))
    return next(found, None) if stand_ins else None


def matching(apps: list[App], name: str) -> list[App]:
    """The apps that fit in the strictest way that any does."""
    exact = _plain(name)
    wanted = (
        _plain(name.casefold().strip().removeprefix("the ").removesuffix("app").removesuffix("应用")) or exact
    )
    names, packages = _aliases().get(wanted, (set(), set()))
    ways = (
        [app for app in apps if app.package.casefold() == name.strip().casefold()],
        [app for app in apps if app.name and _plain(app.name) == exact],
        [app for app in apps if app.name and _plain(app.name) == wanted],
        [app for app in apps if _plain(app.name) in names],
        [app for app in apps if app.package in packages],
    )
    if found := next(filter(None, ways), []):
        return found
    # A package's last part stands in for a label. Any other part may be the maker's, or a sister app's.
    return [
        app
        for app in apps
        if (app.name and _MAKERS.sub("", _plain(app.name)) == wanted)
        or (not app.name and _package_name(app.package) in (wanted, exact))
    ]


def similar(apps: list[App], name: str) -> list[App]:
    """The apps whose name or package holds this one, as YouTube Music's does. They are other apps."""
    wanted = _plain(name)
    return [
        app for app in apps if wanted and (wanted in _plain(app.name) or wanted in app.package.split("."))
    ]


def _package_name(package: str) -> str:
    parts = [part for part in package.casefold().split(".")[1:] if part not in ("android", "app", "mobile")]
    # org.telegram.messenger is Telegram's, and not the app called Messenger.
    return package if not parts or any(part in _aliases() for part in parts[:-1]) else parts[-1]


def _listed(apps: list[App]) -> str:
    return ", ".join(f"{app.name} ({app.package})" if app.name else app.package for app in apps[:6])


@cache
def _aliases() -> dict[str, tuple[set[str], set[str]]]:
    table: dict[str, tuple[set[str], set[str]]] = {}
    for line in resource("app_names.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            left, _, right = line.partition("=")
            names = set(map(_plain, left.split(",")))
            table |= dict.fromkeys(names, (names, set(right.split())))
    return table


def _plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
