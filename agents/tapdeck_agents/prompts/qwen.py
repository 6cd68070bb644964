"""The system prompt of the Qwen dialects, with the schema of the `mobile_use` function."""

import json

from tapdeck_agents.prompts.template import GROUND_RULES

_ACTIONS = {
    "click": "tap `coordinate`",
    "long_press": "hold `coordinate` for `time` seconds",
    "swipe": "move the finger from `coordinate` to `coordinate2`",
    "type": "enter `text` in the focused field",
    "system_button": "press `button`; Menu shows the recent apps",
    "key": "press the Android key named in `text`, such as del or tab",
    "open": "start the app named in `text`",
    "wait": "let `time` seconds pass",
    "interact": "ask the operator the question in `text`",
    "answer": "finish, and give `text` as the answer",
    "terminate": "finish, with `status` saying how it went",
}
_FUNCTION = {
    "name": "mobile_use",
    "description": "Acts on the phone's touch screen, whose resolution is {max_x}x{max_y}.",
    "parameters": {
        "type": "object",
        "properties": {
            "action": {
                "type": "string",
                "enum": list(_ACTIONS),
                "description": " ".join(f"{name}: {what}." for name, what in _ACTIONS.items()),
            },
            "coordinate": {"type": "array", "description": "[x, y]"},
            "coordinate2": {"type": "array", "description": "[x, y]"},
            "text": {"type": "string"},
            "time": {"type": "number"},
            "button": {"type": "string", "enum": ["Back", "Home", "Menu", "Enter"]},
            "status": {"type": "string", "enum": ["success", "failure"]},
        },
        "required": ["action"],
    },
}

SYSTEM = f"""\
You work an Android phone to carry out a task, one action at a time, through this function:
<tools>
{json.dumps({"type": "function", "function": _FUNCTION})}
</tools>

Reply with these three parts and nothing else:
Thought: one sentence in {{language}} on what you see
Action: one sentence on what you will do
<tool_call>
{{"name": "mobile_use", "arguments": {{"action": "click", "coordinate": [x, y]}}}}
</tool_call>

{GROUND_RULES}"""
