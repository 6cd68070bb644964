"""Recovers a complete verb and its complete points from broken syntax, and never anything else."""

from __future__ import annotations

import re
from typing import Any

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.dialects import vocabulary as words
from tapdeck_agents.dialects.call import NUMBER, Call
from tapdeck_agents.dialects.reader import END_OF_THINKING, Syntax
from tapdeck_agents.dialects.syntax.literals import Cursor, put_once

LINE_START = r"(?:^|(?<=>))[ \t]{0,8}(?:Action[:：] ?)?"

_NUMBER = re.compile(NUMBER)
_END = re.compile(rf"</?tool_call>|</answer>|{END_OF_THINKING}|```|\n(?=\r?\n|\{{|Action|\w{{1,30}}\()|\Z")
_ANOTHER_CALL = re.compile(r"\w\(|\{")
# A name, the start of a function, or else a whole text, so that nothing inside a text is taken for those.
_TOKEN = re.compile(
    r"""(["']?)\b(?P<name>\w{1,30})\1\s{0,9}[:=：]\s{0,9}|(?P<function>\w\()"""
    r"""|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?""",
    re.DOTALL,
)
_WORD = re.compile(r"""[A-Za-z ]{0,20}["']([:\w ]{1,30})["']|(\w{1,30})(?=\s{0,9},)""")
_NEXT = rf"(?:[ \t]{{0,9}}[,，]\s{{0,20}}| {{1,9}}){NUMBER}"
# Only what closes a point shows that its last number is whole. More numbers or a sum may not follow.
_POINT = re.compile(
    rf"""(?:[\s"'(\[,]|<\|box_start\|>|<point>|<bbox>){{0,40}}({NUMBER}{_NEXT}(?:{_NEXT}{_NEXT})?)"""
    r"""\s{0,20}(?:[)\]}"']|</|,(?= ?"))(?![\s,(\[]{0,9}(?:[0-9]|(?<=[(\[])\Z)| ?[-+*])"""
)
_ONE_NUMBER = re.compile(rf"""["']?({NUMBER})(?=\s{{0,9}}(?:["')\]}}]|,(?!\s{{0,9}}[0-9])|\n))""")


def salvage(cursor: Cursor, start: int, error: InvalidAction, verb: str = "") -> Call:
    """Looks again at the call that began at `start`. Raises `error` unless its meaning is beyond doubt."""
    text, failed_at = cursor.text, cursor.position
    stop = _END.search(text, start)
    end = stop.start() if stop else len(text)
    cursor.position = max(failed_at, end)
    try:
        call = _gathered(text[start:end], verb)
        whole = call.start() and (
            call.meaning in words.PRESSES or (call.meaning in words.STROKES and call.end())
        )
    except InvalidAction:
        raise error from None
    if not whole or _ANOTHER_CALL.search(text, end, failed_at):
        raise error
    return call


def _gathered(broken: str, verb: str) -> Call:
    found: dict[str, Any] = {"action": verb} if verb else {}
    position = 0
    while token := _TOKEN.search(broken, position):
        name, position = (token["name"] or "").lower(), token.end()
        if token["function"]:
            raise InvalidAction("a second call, or an expression")
        if name in (*words.START_NAMES, *words.END_NAMES, "x", "y", "x2", "y2"):
            value = (_POINT if len(name) > 2 else _ONE_NUMBER).match(broken, position)
            if not value:
                raise InvalidAction(f"{name} is not whole")
            put_once(found, name, _NUMBER.findall(value[1]))
            position = value.end(1) + len(_closing_quote(broken, token.end(), value.end(1)))
        elif name in (*words.VERB_NAMES, "name"):
            if not (word := _WORD.match(broken, position)):
                raise InvalidAction(f"{name} is not whole")
            put_once(found, "name" if name == "name" else "action", word[1] or word[2])
            position = word.end()
            if unnamed := _POINT.match(broken, position):
                put_once(found, "coordinate", _NUMBER.findall(unnamed[1]))
        elif name:
            # Its value is not trusted, but that it was there may matter: AutoGLM's `message` is a warning.
            found.setdefault(name, None)
    tool = found.get("name", "")
    if tool and not words.PHONE_TOOL.fullmatch(tool):
        raise InvalidAction("another tool is addressed")
    return Call(found.get("action", ""), found, tool)


def _closing_quote(broken: str, start: int, end: int) -> str:
    """The rest of a point that was written inside quotes, lest its last quote seem to open a text."""
    rest = broken[end : end + 20]
    return rest[: rest.find(broken[start]) + 1] if broken[start] in "'\"" else ""


_PRESS = r"(?i:(?:left[_ ]|double[_ ])?(?:click|tap)|long[_ ]?press)"
_FILLER = r"""(?:[\s"'(\[{:=]|(?i:at|x|coordinates?|point)\b|<tool_call>){1,30}"""
_BARE = re.compile(
    rf"""{LINE_START}({_PRESS}){_FILLER}({NUMBER})["']?(?:, ?| )(?:["']?y["']? ?[=:] ?)?["']?({NUMBER})"""
    r"""(?:["')\]}]{1,5}\.?[ \t]{0,9}(?=[\r\n<]|\Z)|(?=\r?\n))""",
    re.MULTILINE,
)


def _read_bare(cursor: Cursor) -> Call:
    found = _BARE.match(cursor.text, cursor.position)
    assert found
    cursor.position = found.end()
    return Call(found[1], {"x": found[2], "y": found[3]})


#: A line that is only a verb and a point, in any punctuation: left_click [5, 6].
BARE_PRESSES = Syntax(_BARE.pattern, _read_bare, loose=True)
