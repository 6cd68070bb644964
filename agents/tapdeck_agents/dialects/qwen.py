"""The Qwen dialects: a `mobile_use` tool call, in pixels for Qwen2.5-VL and in thousandths after it."""

from __future__ import annotations

import json
from dataclasses import replace

from tapdeck_agents.actions import Action, Ask, Flick, Key, LongPress, Swipe, Type, Wait
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import ReplyContext
from tapdeck_agents.dialects.mobile_use import ANNOUNCER, SYNTAXES, as_json, common_arguments, tool_call
from tapdeck_agents.dialects.reader import Reader, between
from tapdeck_agents.dialects.spaces import BELOW_THOUSAND, PIXELS, THOUSAND
from tapdeck_agents.language import tr_noop
from tapdeck_agents.layout import Layout
from tapdeck_agents.pictures import FEW_PATCHES_OF_28, FULL_SIZE, PATCHES_OF_32
from tapdeck_agents.prompting import GROUND_RULES

_ACTIONS = {
    "click": "tap `coordinate`",
    "long_press": "hold `coordinate` for `time` seconds",
    "swipe": "move the finger from `coordinate` to `coordinate2`",
    "type": "enter `text` in the focused field",
    "system_button": "press `button`; Menu shows the recent apps",
    "key": "press the Android key named in `text`, such as del, tab or volume_up; clear empties the field",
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

_TOOL = f"""\
You work an Android phone to carry out a task, one action at a time, through this function:
<tools>
{json.dumps({"type": "function", "function": _FUNCTION})}
</tools>

Reply with these parts and nothing else:
"""
_THOUGHT = "Thought: one sentence in {language} on what you see\n"
_CALL = f"""\
Action: one sentence on what you will do
<tool_call>
{{"name": "mobile_use", "arguments": {{"action": "click", "coordinate": [x, y]}}}}
</tool_call>

{GROUND_RULES}"""

#: Qwen's client sets no sampling, so the server takes the model's own.
LAYOUT = Layout(
    words={
        "task": "Task: {instruction}\nSteps so far: {history}\n",
        "no_history": "none",
        "step": "Step {number}: {summary}",
        "separator": "; ",
    },
    bare_text=False,
)
OWL_LAYOUT = Layout(
    words={
        **LAYOUT.words,
        "task": "The date is {date}, a {weekday}.\nTask: {instruction}\n\nEarlier steps:\n{history}",
        "separator": "\n",
    },
    bare_text=False,
    turns=4,
    pictures=5,
    sizing=replace(FULL_SIZE, multiple=28, fewest_pixels=3136, most_pixels=10_035_200),
)

_BUTTONS = {"back": "Back", "home": "Home", "enter": "Enter", "recents": "Menu"}
_ANDROID_KEYS = {
    "backspace": "del", "delete": "forward_del",
    "volume up": "volume_up", "volume down": "volume_down", "mute": "volume_mute",
}  # fmt: skip


def _sentence(reply: str) -> str:
    """What the model says that it does: after "Action:", or for GUI-Owl 1 in a conclusion."""
    prose = reply.rpartition("</think>")[2]
    return between(prose, "<conclusion>", "</conclusion>") or between(prose, "Action:", "<tool_call>")


class Qwen3(Dialect):
    """The dialect of Qwen3-VL, with points in thousandths."""

    about = tr_noop("Qwen3-VL and later")
    models = r"qwen-?3"
    prompt = _TOOL + _THOUGHT + _CALL
    layout = LAYOUT
    reader = Reader(*SYNTAXES, announcer=ANNOUNCER)
    space = BELOW_THOUSAND
    sizing_in_pixels = PATCHES_OF_32
    has_buttons = True

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        reading = super().interpret(call, context)
        # Qwen is taught that its Menu button shows the apps in the background.
        if reading.action == Key("menu") and "button" in call.arguments:
            return reading._replace(action=Key("recents"))
        return reading

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = context.path(action)
        match action:
            case LongPress():
                return as_json({"action": "long_press", "coordinate": path[0], "time": action.seconds})
            case Swipe() | Flick():
                return as_json({"action": "swipe", "coordinate": path[0], "coordinate2": path[1]})
            case Key() if action.key in _BUTTONS:
                return as_json({"action": "system_button", "button": _BUTTONS[action.key]})
            case Key():
                return as_json({"action": "key", "text": _ANDROID_KEYS.get(action.key, action.key)})
            case Type(text="", clear=True):
                return as_json({"action": "key", "text": "clear"})
            case Wait():
                return as_json({"action": "wait", "time": action.seconds})
            case Ask():
                return as_json({"action": "interact", "text": action.text})
        return as_json(common_arguments(action, context, "failure"))

    def reply(self, spelled: str, thought: str) -> str:
        before, _, last = thought.rpartition("\n")
        lines = (before and f"Thought: {before}", last and f"Action: {last}", tool_call(spelled))
        return "\n".join(filter(None, lines))

    def summary(self, reply: str) -> str:
        return _sentence(reply).replace("\n", "").replace('"', "")


class Qwen25(Qwen3):
    """The dialect of Qwen2.5-VL, with points in pixels."""

    about = tr_noop("Qwen2.5-VL and GUI-Owl 1, which answer in pixels")
    models = r"qwen-?2[._-]?5-?vl|gui-?owl"
    layout = replace(LAYOUT, sizing=FEW_PATCHES_OF_28)
    space = PIXELS


class GuiOwl(Qwen3):
    """The dialect of GUI-Owl 1.5, which sees its last four steps again."""

    about = tr_noop("GUI-Owl 1.5, of Mobile-Agent v3.5, and the dated gui-plus models")
    models = r"gui-?owl-?1[._-]5|gui-plus-\d"
    prompt = _TOOL + _CALL
    layout = OWL_LAYOUT
    space = THOUSAND

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(spelled, thought.replace("\n", " "))

    def summary(self, reply: str) -> str:
        return _sentence(reply)
