"""Calls written as name:value fields with tabs between them, or with what became of the tabs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.reader import END_OF_THINKING, Syntax
from tapdeck_agents.dialects.syntax.literals import Cursor, put_once
from tapdeck_agents.language import tr

_KNOWN = r"(?i:explain|action(?:_type)?|point[12]?|value|return|direction|key|summary) ?[:：]"
_NAME = re.compile(r"(\w{1,30}) ?[:：]")
_CLOSE = re.compile(END_OF_THINKING)
_TRAILER = re.compile(r"(?:```|</answer>|<\|\w{1,30}\|>)\Z")
_TAB = rf"\t {{0,9}}(?=[a-z_0-9]{{1,30}}:|{_KNOWN})"
#: Where a field ends, strongest first. Free text ends only at a gap as strong as the reply uses elsewhere.
_GAPS = [
    re.compile(rf"{_TAB}|(?:\n {{0,9}}|\\t{weaker})(?={_KNOWN})|(?P<close>{END_OF_THINKING})|\Z")
    for weaker in ("", "|  ", "|  | ")
]
_ACTION = r"(?i:action(?:_type)?) ?[:：]"
_GAP_BEFORE_ACTION = [re.compile(gap + _ACTION) for gap in (r"(?:[\t\n]|\\t) {0,9}", "  ", " ")]
_STRENGTHS = {"  ": 1, " ": 2}
_OPEN_POINT = re.compile(r"[(\[][^)\]]*")
_FREE_TEXT = ("explain", "value", "return", "summary")


def _read(cursor: Cursor) -> Call | None:
    fields: dict[str, Any] = {}
    # All are split before any is judged, so that a refusal leaves nothing to be gone over again.
    for name, value in list(_split(cursor)):
        if name in ("explain", "summary"):
            fields[name] = value
        else:
            # Only free text runs over several lines. After anything else, they are prose.
            put_once(fields, name, value if name in _FREE_TEXT else value.partition("\n")[0])
        if name.startswith("point") and _OPEN_POINT.fullmatch(value):
            raise InvalidAction(tr("the reply was cut off inside a point"))
    return Call(fields["action"], fields) if "action" in fields else None


def _split(cursor: Cursor) -> Iterator[tuple[str, str]]:
    text = cursor.text
    strength = _strength_before_action(text, cursor.position)
    while named := _NAME.match(text, cursor.position):
        name = named[1].lower().removesuffix("_type")
        gap = _end(text, named.end(), name, _GAPS[strength if name in _FREE_TEXT else -1])
        written = text[named.end() : gap.start()]
        cursor.position = gap.start() if gap["close"] else gap.end()
        if name == "action":
            strength = _STRENGTHS.get(gap[0], 0)
        yield name, _without_trailers(written) if gap["close"] or not gap[0] else written.strip()


def _strength_before_action(text: str, start: int) -> int:
    close = _CLOSE.search(text, start)
    end = close.start() if close else len(text)
    return next((n for n, gap in enumerate(_GAP_BEFORE_ACTION) if gap.search(text, start, end)), 0)


def _end(text: str, start: int, name: str, gaps: re.Pattern[str]) -> re.Match[str]:
    found = gaps.finditer(text, start)
    first = next(found)
    if first["close"] and name in ("value", "return"):
        # The tag is part of the text if the same line goes on to another field.
        later = next(gap for gap in found if not gap["close"])
        if later[0].startswith("\t") and "\n" not in text[first.start() : later.start()]:
            return later
    return first


def _without_trailers(written: str) -> str:
    written = written.strip()
    for _ in range(3):
        written = _TRAILER.sub("", written).rstrip()
    return written


FIELDS = Syntax(r"(?<![A-Za-z0-9_])(?i:explain|action(?:_type)?) ?[:：]", _read)
