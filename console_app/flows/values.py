"""The kinds of scalar in a flow. Each turns text into a value, or raises ValueError with what it must be."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from console_app.screen import patterns
from tapdeck_agents.actions import FLOW_KEYS, KEYS
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

Scalar = Callable[[str], object]

_POINT = re.compile(r"\s*(\d{1,5}(?:\.\d+)?)\s*(%?)\s*[,，]\s*(\d{1,5}(?:\.\d+)?)\s*(%?)\s*")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_ORIENTATIONS = ("PORTRAIT", "LANDSCAPE_LEFT", "UPSIDE_DOWN", "LANDSCAPE_RIGHT")
#: How many characters `eraseText` erases unless it is told.
ERASED = 50
#: Maestro has no command that empties a field. Here an `eraseText` with this label does.
CLEAR_LABEL = "Clear the field"
#: Maestro's names for keys that actions call something else.
KEY_NAMES = {f"remote dpad {way}": way for way in ("up", "down", "left", "right")} | {"remote menu": "menu"}


class Spot(NamedTuple):
    """A point as a flow writes it, in pixels or in percent."""

    x: float
    y: float
    #: Otherwise it is in pixels.
    percent: bool


def text(value: str) -> str:
    return value


def words(value: str) -> str:
    if not value.strip():
        raise ValueError(tr("is empty", "after a key"))
    return value.strip()


def truth(value: str) -> str:
    """Unlike the other kinds, it takes a variable with no value as false."""
    return value


def assertion(value: str) -> str:
    """As `truth`, for a check."""
    return value


def script(value: str) -> str:
    """Its ${…} are run by its command, and not filled in."""
    return value


def pattern(value: str) -> str:
    return patterns.checked(value)


def package(value: str) -> str:
    if not re.fullmatch(r"\w[\w.-]*", value.strip(), re.ASCII):
        raise ValueError(tr("must be a package such as com.example.app, not {value}", value=quoted(value)))
    return value.strip()


def name(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", value, re.ASCII):
        raise ValueError(tr("must be a name such as SMS_CODE, not {value}", value=quoted(value)))
    return value


def flag(value: str) -> bool:
    if value.strip().lower() not in _FLAGS:
        raise ValueError(tr("must be true or false, not {value}", value=quoted(value)))
    return _FLAGS[value.strip().lower()]


def crash(value: str) -> str | None:
    """Words of the crash that is expected. "" is any crash, and None is no crash."""
    return {True: "", False: None, None: words(value)}[_FLAGS.get(value.strip().lower())]


def number(least: float, most: int) -> Callable[[str], float]:
    def read(value: str) -> float:
        plain = value.strip().replace("_", "")
        if (
            not re.fullmatch(r"[-+]?(\d{1,12}(\.\d*)?|\.\d+)(e-?\d{1,2})?", plain, re.ASCII)
            or not least <= float(plain) <= most
        ):
            raise ValueError(
                tr(
                    "must be a number from {least} to {most}, not {value}",
                    least=least,
                    most=most,
                    value=quoted(value),
                )
            )
        return float(plain)

    return read


def point(value: str) -> Spot:
    found = _POINT.fullmatch(value)
    if not found:
        raise ValueError(tr("must be a point such as 50%,80% or 540,1900, not {value}", value=quoted(value)))
    spot = Spot(float(found[1]), float(found[3]), bool(found[2] or found[4]))
    if spot.percent and max(spot.x, spot.y) > 100:
        raise ValueError(tr("must lie from 0% to 100%, not at {value}", value=value))
    return spot


def one_of(choices: Iterable[str]) -> Callable[[str], str]:
    known = {choice.lower(): choice for choice in choices}

    def read(value: str) -> str:
        if value.strip().lower() not in known:
            listed = ", ".join(list(known.values())[:14]) + ("…" if len(known) > 14 else "")
            raise ValueError(tr("must be one of {choices}, not {value}", choices=listed, value=quoted(value)))
        return known[value.strip().lower()]

    return read


def key(value: str) -> str:
    own = ("recents", "delete", *KEY_NAMES.values())
    named = one_of([*(key for key in KEYS if key not in own), *FLOW_KEYS])(value)
    return KEY_NAMES.get(named, named)


def traits(value: str) -> list[str]:
    return [one_of(("text", "square", "long-text"))(trait.replace("_", "-")) for trait in value.split()]


def orientation(value: str) -> int:
    """In quarter turns."""
    plain = [name.replace("_", "") for name in _ORIENTATIONS]
    wanted = value.strip().upper().replace("_", "")
    return plain.index(wanted) if wanted in plain else _ORIENTATIONS.index(one_of(_ORIENTATIONS)(value))


def position(value: str) -> tuple[float, float]:
    north, comma, east = value.partition(",")
    if not comma:
        raise ValueError(tr("must be a position such as 48.86, 2.29, not {value}", value=quoted(value)))
    return latitude(north), longitude(east)


milliseconds = number(0, 86_400_000)
#: Below 0, a command waits for its usual time, or not at all.
timeout = number(-86_400_000, 86_400_000)
latitude = number(-90, 90)
longitude = number(-180, 180)
direction = one_of(("up", "down", "left", "right"))
