"""The `mai-ui` dialect: a thinking block, then a `mobile_use` call whose swipes go by direction."""

from __future__ import annotations

import json
import re

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import Action, Ask, DoubleTap, Drag, Flick, Key, LongPress, Wait
from tapdeck_agents.describe import short
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import ReplyContext
from tapdeck_agents.dialects.mobile_use import ANNOUNCER, SYNTAXES, as_json, common_arguments, tool_call
from tapdeck_agents.dialects.reader import Reader, Syntax, between
from tapdeck_agents.dialects.spaces import BELOW_THOUSAND
from tapdeck_agents.dialects.syntax.literals import Cursor
from tapdeck_agents.dialects.syntax.objects import call_in
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.layout import ALL, PICTURE, Layout
from tapdeck_agents.pictures import PATCHES_OF_32
from tapdeck_agents.prompting import GROUND_RULES

SYSTEM = (
    """\
You work an Android phone to carry out a task, one action at a time.

Think briefly in {language}, and then make exactly one call:
<thinking>
what you see and what you will do
</thinking>
<tool_call>
{"name": "mobile_use", "arguments": ARGUMENTS}
</tool_call>

ARGUMENTS is one of these:
{"action": "click", "coordinate": [x, y]}
{"action": "double_click", "coordinate": [x, y]}
{"action": "long_press", "coordinate": [x, y]}
{"action": "swipe", "direction": "up", "coordinate": [x, y]}  up, down, left or right: the way the finger \
moves; the coordinate may be left out
{"action": "drag", "start_coordinate": [x, y], "end_coordinate": [x, y]}
{"action": "type", "text": "..."}
{"action": "open", "text": "the app's name"}
{"action": "system_button", "button": "back"}  back, home, menu or enter
{"action": "wait"}
{"action": "ask_user", "text": "..."}
{"action": "answer", "text": "..."}  finish with this answer
{"action": "terminate", "status": "success"}  success or fail

"""
    + GROUND_RULES
)

LAYOUT = Layout(
    words={"task": "{instruction}"},
    opening=(("system", "prompt"), ("user", "task")),
    first=(PICTURE,),
    bare_text=False,
    turns=ALL,
    pictures=3,
    sampling={
        "max_tokens": 2048, "temperature": 0.0, "top_p": 1.0, "top_k": -1, "seed": 42,
        "frequency_penalty": 0.0, "presence_penalty": 0.0, "repetition_penalty": 1.0,
    },
)  # fmt: skip

_GROUNDING = re.compile(r'<answer>\s{0,20}(?=\{\s{0,20}"coordinate")')


def _read_grounding(cursor: Cursor) -> Call | None:
    """In its grounding mode the model gives a point alone, and the tag stands for the verb."""
    cursor.match(_GROUNDING)
    return call_in({"action": "click", **cursor.literal()})


class MaiUi(Dialect):
    """The dialect of MAI-UI."""

    about = tr_noop("MAI-UI, from Tongyi")
    models = "mai-?ui"
    prompt = SYSTEM
    layout = LAYOUT
    reader = Reader(Syntax(_GROUNDING.pattern, _read_grounding), *SYNTAXES, announcer=ANNOUNCER)
    space = BELOW_THOUSAND
    sizing_in_pixels = PATCHES_OF_32

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        # This model is also trained to call MCP tools, whose names could be anything.
        if call.tool not in ("", "mobile_use"):
            raise InvalidAction(tr("{tool} is not a tool here; call mobile_use", tool=short(call.tool, 40)))
        return super().interpret(call, context)

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = context.path(action)
        match action:
            case DoubleTap() | LongPress():
                return as_json({"action": action.kind.replace("tap", "click"), "coordinate": path[0]})
            case Flick():
                start = None if action.x is None else path[0]
                return as_json({"action": "swipe", "direction": action.direction, "coordinate": start})
            case Drag():
                return as_json({"action": "drag", "start_coordinate": path[0], "end_coordinate": path[1]})
            case Key(key="back" | "home" | "menu" | "enter"):
                return as_json({"action": "system_button", "button": action.key})
            case Wait():
                return as_json({"action": "wait"})
            case Ask():
                return as_json({"action": "ask_user", "text": action.text})
        return as_json(common_arguments(action, context, "fail"))

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(tool_call(spelled), thought and f"<thinking>\n{thought}\n</thinking>")

    def replayed(self, reply: str) -> str:
        """The call is compact, and all in ASCII."""
        thought, _, rest = reply.replace("</thinking>", "</think>").rpartition("</think>")
        try:
            arguments = json.loads(between(rest, "<tool_call>", "</tool_call>"))["arguments"]
        except (ValueError, LookupError, TypeError, RecursionError):
            return ""
        call = json.dumps({"name": "mobile_use", "arguments": arguments}, separators=(",", ":"))
        thought = re.sub(r"^\s*<think(?:ing)?>", "", thought).strip().strip('"')
        return f"<thinking>\n{thought}\n</thinking>\n<tool_call>\n{call}\n</tool_call>"
