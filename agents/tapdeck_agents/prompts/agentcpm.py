"""The system prompt of the `agentcpm` dialect, in Chinese as the model was tuned, with its JSON Schema."""

import json

from tapdeck_agents.prompts.template import GROUND_RULES_IN_CHINESE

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
