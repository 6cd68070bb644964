"""The JSON form of an action, which the log, the command line and the `json` dialect share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any, get_args

from tapdeck_agents.actions import BUTTONS, DIRECTIONS, FLOW_KEYS, KEYS, SCALE, Action, Flick
from tapdeck_agents.language import tr

LONGEST_SECONDS = 600

_BY_KIND: dict[str, Any] = {cls.kind: cls for cls in get_args(Action) if cls is not Flick}
KINDS = tuple(_BY_KIND)


class InvalidAction(ValueError):
    """The text or data does not describe exactly one action. The message says why."""


def to_json(action: Action) -> dict[str, Any]:
    """Fields at their default are left out."""
    given = {f.name: getattr(action, f.name) for f in fields(action) if getattr(action, f.name) != f.default}
    return {"kind": action.kind, **given}


def from_json(
    data: Mapping[str, Any], *, any_key: bool = False, keys: tuple[str, ...] = KEYS + BUTTONS
) -> Action:
    """Check every field, and ignore those the kind does not have. Nothing is clamped or guessed.

    `any_key` also admits the keys that only a flow may press.
    """
    kind = data.get("kind")
    if not isinstance(kind, str) or kind not in _BY_KIND:
        raise InvalidAction(
            tr("{kind} is not an action; the kinds are {kinds}", kind=_shown(kind), kinds=", ".join(KINDS))
        )
    by_direction = kind == "swipe" and "direction" in data and data.get("x2") is None
    cls = Flick if by_direction else _BY_KIND[kind]
    values = {}
    for field in fields(cls):
        value = data.get(field.name)
        required = field.default is MISSING
        only_clears = kind == "type" and data.get("clear") is True
        if required and (value is None or (value == "" and not only_clears)):
            raise InvalidAction(tr("{kind} needs {field}", kind=kind, field=field.name))
        if value is not None:
            values[field.name] = _checked(field.name, value, keys + FLOW_KEYS * any_key)
    if ("x" in values) != ("y" in values):
        raise InvalidAction(tr("{kind} needs both x and y", kind=kind))
    action: Action = cls(**values)
    return action


def _checked(name: str, value: Any, keys: tuple[str, ...]) -> Any:
    if name in ("x", "y", "x2", "y2"):
        return _coordinate(name, value)
    if name == "seconds":
        if not _is_number(value) or not 0 <= value <= LONGEST_SECONDS:
            raise InvalidAction(
                tr(
                    "seconds must be a number from 0 to {most}, not {value}",
                    most=LONGEST_SECONDS,
                    value=_shown(value),
                )
            )
        return value
    if name in ("submit", "clear"):
        if not isinstance(value, bool):
            raise InvalidAction(
                tr("{name} must be true or false, not {value}", name=name, value=_shown(value))
            )
        return value
    if not isinstance(value, str):
        raise InvalidAction(tr("{name} must be text in quotes, not {value}", name=name, value=_shown(value)))
    if any("\ud800" <= char <= "\udfff" for char in value):
        raise InvalidAction(tr("{name} holds half of a character", name=name))
    if name == "app" and not value.strip():
        raise InvalidAction(tr("open needs app"))
    choices = {"key": keys, "direction": tuple(DIRECTIONS)}.get(name)
    if choices is None:
        return value
    if value.lower() not in choices:
        raise InvalidAction(
            tr(
                "{name} must be one of {choices}, not {value}",
                name=name,
                choices=", ".join(choices),
                value=_shown(value),
            )
        )
    return value.lower()


def _coordinate(name: str, value: Any) -> int:
    if not _is_number(value) or not 0 <= value <= SCALE:
        raise InvalidAction(
            tr(
                "{name} must be a number from 0 to {most}, not {value}",
                name=name,
                most=SCALE,
                value=_shown(value),
            )
        )
    if 0 < value < 1:
        raise InvalidAction(
            tr(
                "{name} is {value}, which looks like a fraction of the screen; use 0 to {most}",
                name=name,
                value=value,
                most=SCALE,
            )
        )
    return round(float(value))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 40 else text[:39] + "…"
