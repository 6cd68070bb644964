"""The `json` dialect, for general models: one object with a kind and named coordinates."""

from __future__ import annotations

import json
import re

from tapdeck_agents.action_json import from_json, to_json
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Messages, Turn
from tapdeck_agents.dialects.base import Reading
from tapdeck_agents.dialects.literals import Cursor
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.pictures import SentPicture
from tapdeck_agents.prompts import plain_json as prompt
from tapdeck_agents.prompts.situation import one_turn


def _read_one(match: re.Match[str], cursor: Cursor) -> Reading | None:
    cursor.position = match.start()
    data = {key.lower(): value for key, value in cursor.literal().items()}
    thought = data.get("thought")
    if "kind" not in data and isinstance(data.get("action"), dict):
        data = data["action"]
    if "kind" not in data:
        return None
    if isinstance(data["kind"], str):
        data["kind"] = data["kind"].lower()
    for x, y in (("x", "y"), ("x2", "y2")):
        if isinstance(data.get(x), list) and len(data[x]) == 2 and y not in data:
            data[x], data[y] = data[x]
    return Reading(from_json(data), thought if isinstance(thought, str) else "")


# A brace followed by a name and a colon, or by a quote: "{NAME}" and "{}" in prose are not objects.
_READER = Reader(r"""\{(?=\s{0,200}(?:["'“]|\w{1,30}[:：]))""", _read_one)


class JsonDialect:
    def messages(self, turn: Turn, picture: SentPicture) -> Messages:
        return one_turn(prompt.SYSTEM, turn, picture, self.write)

    def read(self, reply: str, sent: tuple[int, int]) -> Reading:
        return _READER.read(reply)

    def write(self, action: Action) -> str:
        return json.dumps(to_json(action), ensure_ascii=False)
