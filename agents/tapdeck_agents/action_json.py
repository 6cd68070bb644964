"""The JSON form of an action, which the log, the command line and the `json` dialect share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import MISSING, fields
from typing import Any, get_args

from tapdeck_agents.actions import DIRECTIONS, FLOW_KEYS, KEYS, SCALE, Action, Flick

LONGEST_SECONDS = 600

_BY_KIND: dict[str, Any] = {cls.kind: cls for cls in get_args(Action) if cls is not Flick}
KINDS = tuple(_BY_KIND)


class InvalidAction(ValueError):
    """The text or data does not describe exactly one action. The message says why."""


def to_json(action: Action) -> dict[str, Any]:
    """Fields at their default are left out."""
    given = {f.name: getattr(action, f.name) for f in fields(action) if getattr(action, f.name) != f.default}
    return {"kind": action.kind, **given}


def from_json(data: Mapping[str, Any], *, any_key: bool = False) -> Action:
    """Check every field, and ignore those the kind does not have. Nothing is clamped or guessed.

    `any_key` admits the keys that only a flow may press.
    """
    kind = data.get("kind")
    if not isinstance(kind, str) or kind not in _BY_KIND:
        raise InvalidAction(f"{_shown(kind)} is not an action; the kinds are {', '.join(KINDS)}")
    by_direction = kind == "swipe" and "direction" in data and data.get("x2") is None
    cls = Flick if by_direction else _BY_KIND[kind]
    values = {}
    for field in fields(cls):
        value = data.get(field.name)
        required = field.default is MISSING
        only_clears = kind == "type" and data.get("clear") is True
        if required and (value is None or (value == "" and not only_clears)):
            raise InvalidAction(f"{kind} needs {field.name}")
        if value is not None:
            values[field.name] = _checked(field.name, value, KEYS + FLOW_KEYS if any_key else KEYS)
    if ("x" in values) != ("y" in values):
        raise InvalidAction(f"{kind} needs both x and y")
    action: Action = cls(**values)
    return action


def _checked(name: str, value: Any, keys: tuple[str, ...]) -> Any:
    if name in ("x", "y", "x2", "y2"):
        return _coordinate(name, value)
    if name == "seconds":
        if not _is_number(value) or not 0 <= value <= LONGEST_SECONDS:
            raise InvalidAction(f"seconds must be a number from 0 to {LONGEST_SECONDS}, not {_shown(value)}")
        return value
    if name in ("submit", "clear"):
        if not isinstance(value, bool):
            raise InvalidAction(f"{name} must be true or false, not {_shown(value)}")
        return value
    if not isinstance(value, str):
        raise InvalidAction(f"{name} must be text in quotes, not {_shown(value)}")
    if any("\ud800" <= char <= "\udfff" for char in value):
        raise InvalidAction(f"{name} holds half of a character")
    if name == "app" and not value.strip():
        raise InvalidAction("open needs app")
    choices = {"key": keys, "direction": tuple(DIRECTIONS)}.get(name)
    if choices is None:
        return value
    if value.lower() not in choices:
        raise InvalidAction(f"{name} must be one of {', '.join(choices)}, not {_shown(value)}")
    return value.lower()


def _coordinate(name: str, value: Any) -> int:
    if not _is_number(value) or not 0 <= value <= SCALE:
        raise InvalidAction(f"{name} must be a number from 0 to {SCALE}, not {_shown(value)}")
    if 0 < value < 1:
        raise InvalidAction(f"{name} is {value}, which looks like a fraction of the screen; use 0 to {SCALE}")
    return round(float(value))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 40 else text[:39] + "…"
