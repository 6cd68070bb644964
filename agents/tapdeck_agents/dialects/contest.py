"""The `contest` dialect: the five actions of the ZTE GUI-agent contest, such as CLICK:[[100, 200]]."""

from __future__ import annotations

import json
import re
from typing import Any

from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import Action, Done, Flick, Open, Swipe, Tap, Type, points
from tapdeck_agents.agent import Messages, Turn
from tapdeck_agents.dialects.base import Reading
from tapdeck_agents.dialects.literals import Cursor
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.pictures import SentPicture
from tapdeck_agents.prompts import contest as prompt
from tapdeck_agents.prompts.situation import one_turn

_VERBS = {
    "CLICK": ("tap", ("x", "y"), "one point"),
    "SCROLL": ("swipe", ("x", "y", "x2", "y2"), "two points"),
    "TYPE": ("type", ("text",), "one text"),
    "OPEN": ("open", ("app",), "one app name"),
    "COMPLETE": ("done", ("text",), "nothing, or one text"),
}


def _read_one(match: re.Match[str], cursor: Cursor) -> Reading:
    verb = match["verb"].upper()
    if verb not in _VERBS:
        raise InvalidAction(f"{verb} is not an action; the actions are {', '.join(_VERBS)}")
    kind, names, wanted = _VERBS[verb]
    values: list[Any] = []
    for item in cursor.literal():
        values += item if isinstance(item, list) and len(item) == 2 else [item]
    if len(values) != len(names) and (values or kind != "done"):
        raise InvalidAction(f"{verb} takes {wanted}")
    return Reading(from_json({"kind": kind, **dict(zip(names, values, strict=False))}), "")


_READER = Reader(
    rf"(?<![A-Za-z_])(?P<verb>(?i:{'|'.join(_VERBS)})|[A-Z_]{{3,20}})\s{{0,9}}[:：]\s{{0,9}}(?=\[)", _read_one
)


class ContestDialect:
    def messages(self, turn: Turn, picture: SentPicture) -> Messages:
        return one_turn(prompt.SYSTEM, turn, picture, self.write)

    def read(self, reply: str, sent: tuple[int, int]) -> Reading:
        return _READER.read(reply)

    def write(self, action: Action) -> str | None:
        arguments: list[Any]
        match action:
            case Tap():
                verb, arguments = "CLICK", list(points(action))
            case Swipe() | Flick():
                verb, arguments = "SCROLL", list(points(action))
            case Type(submit=False, clear=False):
                verb, arguments = "TYPE", [action.text]
            case Open():
                verb, arguments = "OPEN", [action.app]
            case Done():
                verb, arguments = "COMPLETE", [action.text] if action.text else []
            case _:
                return None
        return f"{verb}:{json.dumps(arguments, ensure_ascii=False)}"
