"""The `json` dialect, for general models: one object with a kind and named coordinates."""

from __future__ import annotations

import json

from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.actions import Action
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import Sight
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.syntax.objects import OBJECTS
from tapdeck_agents.dialects.vocabulary import END_NAMES, START_NAMES
from tapdeck_agents.language import later, tr
from tapdeck_agents.prompts.plain_json import SYSTEM


class PlainJson(Dialect):
    about = later("General models that can point, such as Gemini, Claude and GPT")
    prompt = SYSTEM
    reader = Reader(OBJECTS)

    def interpret(self, call: Call, sight: Sight) -> Reading:
        # Gemini writes a pair y first and the others x first, so a pair has no single meaning here.
        if isinstance(call.first((*START_NAMES, *END_NAMES)), list | str):
            raise InvalidAction(tr("give the point as x and y, each by its name"))
        return super().interpret(call, sight)

    def spell(self, action: Action, sight: Sight) -> str:
        data = to_json(action)
        numbers = (number for point in sight.path(action) for number in point)
        data |= {name: n for name, n in zip(("x", "y", "x2", "y2"), numbers, strict=False) if name in data}
        return json.dumps(data, ensure_ascii=False)
