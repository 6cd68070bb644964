"""Calls written as XML-like tags: <function=click><parameter=point>5 6</parameter></function>."""

from __future__ import annotations

import re
from typing import Any

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.reader import Syntax
from tapdeck_agents.dialects.syntax.literals import Cursor, put_once
from tapdeck_agents.dialects.syntax.objects import addressed
from tapdeck_agents.dialects.vocabulary import PHONE_TOOL, is_verb
from tapdeck_agents.language import tr

_NAMED = r"""(?:=| name=)["']?[\w.-]{1,40}["']?>"""
_FUNCTION = re.compile(rf"<function(?:_\w{{1,60}})?{_NAMED}")
_PARAMETER = re.compile(rf"\s*<parameter(?:_\w{{1,60}})?{_NAMED}")
_END_OF_VALUE = re.compile(r"</parameter(?:_\w{1,60})?>")
_END = re.compile(r"\s*</(?:function\w{0,61}|(?:seed:)?tool_call)>")


def _read(cursor: Cursor) -> Call:
    function = _name(cursor.match(_FUNCTION))
    arguments: dict[str, Any] = {}
    while tag := cursor.match(_PARAMETER):
        start = cursor.position
        end = _END_OF_VALUE.search(cursor.text, start)
        cursor.position = end.end() if end else len(cursor.text)
        if not end:
            raise InvalidAction(tr("the reply was cut off inside {tag}", tag=_name(tag)))
        put_once(arguments, _name(tag).lower(), _value(_name(tag), cursor.text[start : end.start()]))
    if not cursor.match(_END) and (cursor.peek() or not arguments):
        raise InvalidAction(tr("the call of {function} is cut off or broken", function=function))
    if PHONE_TOOL.fullmatch(function) and "action" not in arguments:
        raise InvalidAction(tr("{function} needs an action", function=function))
    return addressed(
        Call(function if is_verb(function) else arguments.get("action", ""), arguments, function)
    )


def _name(tag: str) -> str:
    return tag.partition("=")[2].strip("\"'>")


def _value(name: str, written: str) -> str:
    """Always text, so that typed digits stay as they are. Points are read from text later."""
    if written.startswith("\r\n"):
        written = written.replace("\r\n", "\n")
    if name == "content" and not written.startswith("\n"):
        # Seed puts a value on the line of its tags, so a final newline, real or escaped, is meant.
        return written[:-2] + "\n" if written.endswith("\\n") else written
    return written.removeprefix("\n").removesuffix("\n")


TAGS = Syntax(_FUNCTION.pattern, _read)
