"""Writes commands as YAML that reads the same in every parser."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from console_app.flows import variables
from console_app.screen.selector_generator import WHOLE_PLACEHOLDER
from console_app.screen.selectors import criteria

_PLAIN = re.compile(r"[^\W\d_](?:[\w ./-]*[\w.])?")
_RESERVED = ("true", "false", "yes", "no", "on", "off", "null", "y", "n")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def scalar(value: object) -> str:
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value) and value.lower() not in _RESERVED:
        return value
    if "\\" in value and value.isprintable():
        return "'" + value.replace("'", "''") + "'"  # A pattern's backslashes stay single.
    return _UNPRINTABLE.sub(lambda char: f"\\u{ord(char[0]):04x}", json.dumps(value, ensure_ascii=False))


def command_text(name: str, value: object = None, remark: str = "") -> str:
    """One item of the list of commands. A selector with only a text takes the short form."""
    first, *rest = [name] if value is None or value == {} else _entry(name, value)
    return "\n".join([f"- {first}{comment(remark, '  ')}", *(f"  {line}" for line in rest)]) + "\n"


def selector_change(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """Such as "sign_in → login_button". The keys are named where they differ."""
    sides = [criteria(one) or {"point": one.get("point", "")} for one in (old, new)]
    if len(sides[0]) == 1 and sides[0].keys() == sides[1].keys() and sides[0].keys() <= {"id", "text"}:
        return " → ".join(str(value) for side in sides for value in side.values())
    return " → ".join(map(selector_line, sides))


def selector_line(selector: Mapping[str, Any]) -> str:
    return " ".join(mapping_text(selector).split())


def comment(remark: str, before: str = "") -> str:
    return f"{before}# {''.join(c if c.isprintable() else ' ' for c in remark)}" if remark else ""


def mapping_text(data: Mapping[str, Any]) -> str:
    return "".join(f"{line}\n" for key, value in data.items() for line in _entry(key, value))


def _entry(key: str, value: object) -> Iterator[str]:
    if isinstance(value, Mapping) and value.keys() == {"text"} and key != "arguments":
        value = value["text"]
    if isinstance(value, Mapping):
        yield f"{key}:"
        yield from (f"  {line}" for name, inner in value.items() for line in _entry(name, inner))
    elif isinstance(value, list):
        yield f"{key}:"
        for item in value:
            lines = mapping_text(item).splitlines() if isinstance(item, Mapping) else [scalar(item)]
            yield from (f"  {'- ' if n == 0 else '  '}{line}" for n, line in enumerate(lines))
    else:
        yield f"{key}: {scalar(value)}"


def written(data: Any, secrets: list[str]) -> Any:
    """As a flow must spell it: a secret's name is a variable, and any other ${…} is only text."""
    if isinstance(data, dict):
        return {key: written(value, secrets) for key, value in data.items()}
    if isinstance(data, list):
        return [written(item, secrets) for item in data]
    if not isinstance(data, str):
        return data
    parts = WHOLE_PLACEHOLDER.split(data)
    return "".join(
        p if p[2:-1].partition(".")[0] in secrets and WHOLE_PLACEHOLDER.fullmatch(p) else variables.literal(p)
        for p in parts
    )
