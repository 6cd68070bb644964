"""Calls written as a Python function with literal arguments, such as click(point='(5, 6)')."""

from __future__ import annotations

import re
from typing import Any

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.dialects import vocabulary as words
from tapdeck_agents.dialects.call import Call, numbers_in
from tapdeck_agents.dialects.reader import END_OF_THINKING, WRAPPING, Syntax
from tapdeck_agents.dialects.syntax.literals import Cursor, put_once, unescaped
from tapdeck_agents.dialects.syntax.objects import addressed, call_in, merged
from tapdeck_agents.dialects.syntax.salvage import LINE_START, salvage
from tapdeck_agents.language import tr

_NAME = r"[A-Za-z_][A-Za-z0-9_]{0,30}"
_HEAD = re.compile(rf"(?:{LINE_START})?({_NAME})\(", re.MULTILINE)
_KEYWORD = re.compile(rf"\s*{_NAME}\s{{0,9}}[=:]")
_BARE_WORD = re.compile(r"[A-Za-z_]{1,30}(?=\s{0,9}[,)])")

_NEXT_ARGUMENT = re.compile(rf"\s{{0,40}},\s{{0,40}}{_NAME} ?=")
_LAST_ARGUMENT = re.compile(r"\s{0,40},?\s{0,40}\)")
_END_OF_CALL = re.compile(rf"[ \t;.。`]{{0,40}}(?:[\r\n]|\Z|{WRAPPING}|{_NAME}\()")
_IN_TEXT = re.compile(
    rf"""\\.|["']|(?P<beyond>{END_OF_THINKING}|</answer>|(?<![A-Za-z0-9_]){_NAME}\((?:{_NAME}=|\)))""",
    re.DOTALL,
)
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"})


def as_literal(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'"


def _read(cursor: Cursor) -> Call | None:
    head = _HEAD.match(cursor.text, cursor.position)
    assert head
    name, cursor.position = head[1], head.end()
    known = words.is_verb(name) or words.PHONE_TOOL.fullmatch(name)
    if not known and not (_KEYWORD.match(cursor.text, head.end()) or cursor.text.startswith(")", head.end())):
        return None
    try:
        named, unnamed = _arguments(cursor)
    except InvalidAction as error:
        return salvage(cursor, head.end(), error, name if words.is_verb(name) else "")
    if unnamed and isinstance(unnamed[0], dict):
        named = merged(unnamed.pop(0), named)
    if not words.PHONE_TOOL.fullmatch(name):
        return _with_unnamed(addressed(Call(name, named)), unnamed)
    if call := call_in(named, name):
        return _with_unnamed(call, unnamed)
    raise InvalidAction(tr("{function}(...) needs an action", function=name))


def _arguments(cursor: Cursor) -> tuple[dict[str, Any], list[Any]]:
    named: dict[str, Any] = {}
    unnamed = []
    while not cursor.take(")"):
        name = cursor.match(_KEYWORD)[:-1].strip().lower()
        if not name:
            unnamed.append(cursor.literal())
        elif name in words.APP_NAMES and cursor.peek() in ("'", '"'):
            put_once(named, name, _text(cursor))
        elif name in ("action", "direction", "key", "button") and (word := cursor.match(_BARE_WORD)):
            put_once(named, name, word)
        else:
            put_once(named, name, cursor.literal())
        cursor.comma_or(")")
    return named, unnamed


def _with_unnamed(call: Call, unnamed: list[Any]) -> Call:
    """Gives names to arguments that have only one possible meaning."""
    if not unnamed:
        return call
    named: dict[str, Any]
    if call.meaning in words.PRESSES:
        named = {"y": unnamed} if "x" in call.arguments else {"point": unnamed}
    elif len(unnamed) == 1 and not isinstance(unnamed[0], list):
        named = {"direction" if call.meaning in words.STROKES else "value": unnamed[0]}
    elif call.meaning in words.STROKES and len(path := list(numbers_in(unnamed))) == 4:
        named = {"start": path[:2], "end": path[2:]}
    else:
        raise InvalidAction(tr("the arguments of {verb} need names", verb=call.verb[:40]))
    for name, value in call.arguments.items():
        put_once(named, name, value)
    return Call(call.verb, named, call.tool)


def _text(cursor: Cursor) -> str:
    """Models do not escape the quotes in a text, so a quote ends it only where the call can go on or end."""
    text, quote, start = cursor.text, cursor.peek(), cursor.position + 1
    end, inner = None, 0
    for found in _IN_TEXT.finditer(text, start):
        if found["beyond"] and end is not None:
            break
        if found[0] != quote:
            continue
        if _NEXT_ARGUMENT.match(text, found.end()):
            end = found.start()
            break
        if closing := _LAST_ARGUMENT.match(text, found.end()):
            at_end = _END_OF_CALL.match(text, closing.end())
            # With quotes inside and words after it, this is more likely the middle of a text that was cut.
            end = found.start() if at_end or not inner else None
            if at_end and inner % 2 == 0:
                break
        inner += 1
    if end is None:
        cursor.position = len(text)
        raise InvalidAction(tr("the reply was cut off inside a text"))
    cursor.position = end + 1
    return unescaped(text[start:end])


FUNCTIONS = Syntax(rf"(?<![A-Za-z0-9_]){_NAME}\(", _read)
#: For families that write something else. In the middle of their sentences, a call is only a mention.
STRAY_FUNCTIONS = Syntax(rf"{LINE_START}{_NAME}\(", _read, loose=True)
