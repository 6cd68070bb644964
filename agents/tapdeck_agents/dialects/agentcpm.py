"""The `agentcpm` dialect: one compact JSON object, whose keys take the place of a verb."""

from __future__ import annotations

import json
from typing import Any

from tapdeck_agents import actions
from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Messages
from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.call import Call, numbers_in
from tapdeck_agents.dialects.meaning import Sight
from tapdeck_agents.dialects.reader import Reader, Syntax
from tapdeck_agents.dialects.syntax.literals import Cursor
from tapdeck_agents.dialects.syntax.objects import OBJECT_START
from tapdeck_agents.dialects.vocabulary import plain
from tapdeck_agents.language import later, tr
from tapdeck_agents.pictures import Sizing
from tapdeck_agents.prompts.agentcpm import SYSTEM
from tapdeck_agents.prompts.layouts import one_turn
from tapdeck_agents.prompts.situation import Situation

_LONGEST_TAP = 200
_USUAL_DURATION = 1000


def _read(cursor: Cursor) -> Call | None:
    """Nothing is salvaged here: with no verb, a point that was cut off from its `to` would become a tap."""
    data = {name: value for name, value in cursor.literal().items() if value is not None}
    if sum(name in data for name in ("POINT", "TYPE", "PRESS")) > 1:
        raise InvalidAction(tr("give only one of POINT, TYPE and PRESS"))
    if "to" in data and "POINT" not in data:
        raise InvalidAction(tr("to needs a POINT to start from"))
    verb, arguments = _verb(data)
    arguments |= {"thought": data.get("thought"), "duration_ms": data.get("duration")}
    return Call(verb, arguments) if verb else None


def _verb(data: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """An action beside a final status is performed first, and the model then looks again."""
    status = plain(data.get("STATUS", "continue"))
    if "to" in data:
        is_word = isinstance(data["to"], str) and data["to"].isalpha()
        return "swipe", {"point": data["POINT"], "direction" if is_word else "end": data["to"]}
    if "POINT" in data:
        held = sum(numbers_in(data.get("duration", 0))) > _LONGEST_TAP
        return "long_press" if held else "tap", {"point": data["POINT"]}
    if "TYPE" in data:
        return "type", {"text": data["TYPE"]}
    if "PRESS" in data:
        return "key", {"key": data["PRESS"]}
    if status == "needfeedback":
        return "ask_user", {"text": data.get("thought")}
    if status not in ("continue", "start"):
        return "status", {"status": status}
    return "wait" if "duration" in data else "", {}


def _compact(data: dict[str, Any]) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


class AgentCpm(Dialect):
    about = later("AgentCPM-GUI, from OpenBMB; it cannot open an app by name")
    prompt = SYSTEM
    reader = Reader(Syntax(OBJECT_START, _read))
    sizing = Sizing(longest_side=1120)
    # It was tuned with no history at all, but the operator's corrections must reach it.
    longest_history = 6

    def spell(self, action: Action, sight: Sight) -> str | None:
        path = sight.path(action)
        match action:
            case actions.Tap():
                return _compact({"POINT": path[0]})
            case actions.LongPress() | actions.Wait():
                duration = _USUAL_DURATION if action.seconds is None else round(action.seconds * 1000)
                return _compact({"POINT": path[0], "duration": duration} if path else {"duration": duration})
            case actions.Flick():
                return _compact({"POINT": path[0], "to": action.direction})
            case actions.Swipe():
                return _compact({"POINT": path[0], "to": path[1]})
            case actions.Type():
                return _compact({"TYPE": action.text})
            case actions.Key(key="back" | "home" | "enter"):
                return _compact({"PRESS": action.key.upper()})
            case actions.Ask():
                return _compact({"thought": action.text, "STATUS": "need_feedback"})
            case actions.Done() | actions.Fail():
                return _compact({"STATUS": "finish" if action.kind == "done" else "impossible"})
        return None

    def reply(self, spelled: str, thought: str) -> str:
        return _compact({"thought": thought, **json.loads(spelled)}) if thought else spelled

    def arrange(self, situation: Situation) -> Messages:
        return one_turn(situation, f"<Question>{situation.turn.instruction}</Question>")
