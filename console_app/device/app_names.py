"""Works out which installed app a name or a package means."""

import unicodedata
from functools import cache

from console_app.config.paths import resource
from console_app.device.base import App, Device
from console_app.errors import ActionFailed
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


async def find_app(device: Device, name: str) -> App:
    """Only a package that the phone itself listed comes back, so no outside text reaches a shell."""
    # The list is slow to make, and is remade only in case the app was installed since.
    matches = matching(await device.apps(), name) or matching(await device.apps(refresh=True), name)
    if len(matches) == 1:
        return matches[0]
    if matches:
        listed = ", ".join(f"{app.name} ({app.package})" if app.name else app.package for app in matches[:6])
        raise ActionFailed(
            tr("{name} could be any of: {listed}. Use the package's name.", name=quoted(name), listed=listed)
        )
    raise ActionFailed(
        tr(
            "This phone has no app called {name}. Use the name under its icon, or its package.",
            name=quoted(name),
        )
    )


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
        [app for app in apps if wanted in app.name.casefold().split()],
        [
            app
            for app in apps
            if not wanted.isascii() and len(wanted) > 1 and _plain(app.name).startswith(wanted)
        ],
        [app for app in apps if wanted != "android" and wanted in app.package.casefold().split(".")[1:]],
    )
    return next((found for found in ways if found), [])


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
