"""The `agentcpm` dialect: one compact JSON object, whose keys take the place of a verb."""

from __future__ import annotations

import json
from typing import Any

from PIL import Image

from tapdeck_agents import actions
from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import Action
from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.call import Call, numbers_in
from tapdeck_agents.dialects.meaning import ReplyContext
from tapdeck_agents.dialects.reader import Reader, Syntax
from tapdeck_agents.dialects.syntax.literals import Cursor
from tapdeck_agents.dialects.syntax.objects import OBJECT_START
from tapdeck_agents.dialects.vocabulary import plain
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.layout import Layout
from tapdeck_agents.pictures import Sizing
from tapdeck_agents.prompting import GROUND_RULES_IN_CHINESE

_POINT = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
_SCHEMA = {
    "type": "object",
    "required": ["thought"],
    "additionalProperties": False,
    "properties": {
        "thought": {"type": "string", "description": "为什么这样做"},
        "POINT": {**_POINT, "description": "手指落下的位置；单独使用就是点击"},
        "to": {
            "description": "与 POINT 连用表示滑动：手指移动的方向，或者终点",
            "oneOf": [{"enum": ["up", "down", "left", "right"]}, _POINT],
        },
        "duration": {"type": "integer", "description": "毫秒；与 POINT 连用是长按，单独使用是等待"},
        "PRESS": {"enum": ["HOME", "BACK", "ENTER"], "description": "要按的键"},
        "TYPE": {"type": "string", "description": "写进当前输入框的文字"},
        "STATUS": {
            "enum": ["continue", "finish", "satisfied", "impossible", "need_feedback"],
            "description": "依次表示：还没做完、做完了、本来就不用做、做不到、需要问操作员",
        },
    },
}

SYSTEM = f"""\
你通过安卓手机的屏幕完成任务，每次只做一个动作。
回复只能是一个不带空白的 JSON 对象，POINT、TYPE、PRESS 三者最多出现一个，并符合这份 Schema：
{json.dumps(_SCHEMA, ensure_ascii=False, separators=(",", ":"))}

{GROUND_RULES_IN_CHINESE}"""

#: Where vLLM puts the picture for this model. With none, the picture would come before the question.
PICTURE_TOKEN = "(<image>./</image>)"
LAYOUT = Layout(
    words={"task": "<Question>{instruction}</Question>\n{notes}现在的屏幕：" + PICTURE_TOKEN},
    # It was tuned with no history at all, but the operator's corrections must reach it.
    longest_history=6,
    sizing=Sizing(longest_side=1120, resample=Image.Resampling.LANCZOS, quality=75),
    sampling={"max_tokens": 2048, "temperature": 0.1},
)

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
    """The dialect of AgentCPM-GUI."""

    about = tr_noop("AgentCPM-GUI, from OpenBMB; it cannot open an app by name")
    models = "agentcpm"
    prompt = SYSTEM
    layout = LAYOUT
    reader = Reader(Syntax(OBJECT_START, _read))

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = context.path(action)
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
