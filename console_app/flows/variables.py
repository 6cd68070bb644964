"""Finds the ${…} in a flow's text, and the names that JavaScript mentions. flows/scope.py fills them in."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from console_app.screen.patterns import PART

#: As in Maestro, it runs to the last } before the next $, and a backslash before it makes it text.
_SLOT = re.compile(r"(\\?)\$\{([^$]*)\}")
_PLAIN = re.compile(rf"\s*([^\W\d]\w*)({PART})\s*")
#: Texts, comments and regular expressions, in which neither a brace nor a name counts.
_INERT = (
    r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"""
    r"|(?<=[(,=])\s?/(?:[^/\\\n]|\\.)++/"
)
_TEMPLATE = r"`(?:[^`\\]|\\.)*+`"
_BRACES = re.compile(rf"{_INERT}|{_TEMPLATE}|([{{}}])")
_NAME = r"(?<![\w$])(?<![^.]\.)[^\W\d]\w*"
_NAMES = re.compile(rf"{_INERT}|({_TEMPLATE}|{_NAME})")
#: JavaScript's own words, and what every script is given.
_RESERVED = frozenset(
    re.findall(
        r"\w+",
        "true false null undefined NaN Infinity typeof instanceof in of new delete void this var let const "
        "function return if else for while do break continue switch case default try catch finally throw "
        "class async await output maestro http faker json relativePoint console globalThis JSON Math Date "
        "String Number Boolean Array Object RegExp Error parseInt parseFloat isNaN",
    )
)


class Slot(NamedTuple):
    """One ${…}."""

    source: str
    #: Maestro would read on to a later brace, and then refuse it.
    overrun: bool = False

    @property
    def plain(self) -> tuple[str, str] | None:
        """If it is only a variable: its name, and what picks a part, as in CARD.slice(12,16)."""
        found = _PLAIN.fullmatch(self.source)
        return (found[1], found[2]) if found and found[1] not in _RESERVED else None


def pieces(text: str) -> Iterator[str | Slot]:
    """Its plain stretches and its slots, in order."""
    position = 0
    while found := _SLOT.search(text, position):
        yield text[position : found.start()]
        source = found[2] if found[1] else _balanced(found[2])
        yield found[0][1:] if found[1] else Slot(source, source != found[2])
        position = found.start(2) + len(source) + 1
    yield text[position:]


def slots(text: str) -> list[Slot]:
    return [piece for piece in pieces(text) if isinstance(piece, Slot)]


def has_variables(text: str) -> bool:
    return bool(_SLOT.search(text))


def is_spoilt(text: str) -> bool:
    """Whether it has a ${…} that stays text, because a $ stands inside it."""
    return bool(re.search(r"(?<!\\)\$\{[^${}]*\$(?!\{)[^}]*\}", text))


def names(text: str) -> Iterator[str]:
    """The variables that its slots may read."""
    return (name for slot in slots(text) for name in names_in_script(slot.source))


def names_in_script(source: str) -> list[str]:
    """It errs towards too many, since the script's own variables are among them."""
    found = (name for word in _NAMES.findall(source) for name in re.findall(_NAME, word))
    return [name for name in dict.fromkeys(found) if name not in _RESERVED]


def literal(text: str) -> str:
    """Text that expands to itself."""
    return _SLOT.sub(lambda slot: f"\\{slot[0]}", text)


def with_default(name: str, default: str) -> str:
    """A header's value that gives way to one from outside. A slot cannot hold $, so it is escaped."""
    written = json.dumps(default, ensure_ascii=False).replace("$", "\\u0024").replace("}", "\\u007d")
    return f"${{{name} || {written}}}"


def is_name(word: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z_]\w*", word, re.ASCII)) and word not in _RESERVED


def is_true(value: str) -> bool:
    """By Maestro's rule, which looks at the text. So NaN is true, and the text "0" is not."""
    zero = re.fullmatch(r"\s*[+-]?(?:0+\.?0*|\.0+)(?:[eE][+-]?[0-9]+)?[fFdD]?\s*", value)
    return not (zero or not value.strip() or value.lower() == "false" or value in ("undefined", "null"))


def _balanced(source: str) -> str:
    """Up to a closing brace that nothing opened, as in the JSON {"name": "${NAME}"}."""
    depth = 0
    for found in _BRACES.finditer(source):
        depth += {"{": 1, "}": -1}.get(found[1], 0)
        if depth < 0:
            return source[: found.start()]
    return source
