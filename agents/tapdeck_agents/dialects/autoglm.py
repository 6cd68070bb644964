"""The `autoglm` dialect: reasoning, then do(action="Tap", ...) or finish(message="...")."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any

from tapdeck_agents import actions
from tapdeck_agents.actions import Action, Type, Wait
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import ReplyContext
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.spaces import BELOW_THOUSAND
from tapdeck_agents.dialects.syntax.functions import FUNCTIONS
from tapdeck_agents.dialects.vocabulary import PRESSES, TEXT_NAMES, plain
from tapdeck_agents.language import tr_noop
from tapdeck_agents.layout import ALL, PICTURE, Layout
from tapdeck_agents.pictures import Size
from tapdeck_agents.prompting import GROUND_RULES
from tapdeck_agents.screen import Screen

SYSTEM = (
    """\
The date is {date}, a {weekday}. You work an Android phone to carry out a task, one action at a time.

Reply as <think>a few words in {language} on why</think><answer>one call</answer>, with one of these calls:

do(action="Tap", element=[x,y])
do(action="Tap", element=[x,y], message="why")  for a tap that pays or touches private data
do(action="Double Tap", element=[x,y])
do(action="Long Press", element=[x,y])
do(action="Swipe", start=[x,y], end=[x,y])  the finger's path
do(action="Type", text="...")  replaces what the focused field holds
do(action="Launch", app="name")
do(action="Back")
do(action="Home")
do(action="Wait", duration="2 seconds")
do(action="Take_over", message="...")  you need the operator, or the task cannot be done
finish(message="...")  the screen shows that the task is finished

"""
    + GROUND_RULES
)

LAYOUT = Layout(
    words={
        "task": '{instruction}\n\n{"current_app": "{app}"}',
        "screen": 'The screen now:\n\n{"current_app": "{app}"}',
        "home": "System Home",
        "other_app": "{package}",
    },
    first=(PICTURE, "task"),
    later=(PICTURE, "screen"),
    turns=ALL,
    sampling={"max_tokens": 3000, "temperature": 0.0, "top_p": 0.85, "frequency_penalty": 0.2},
)

# Its reasoning is free text, so only its own two functions are calls.
_CALL = r"(?<![A-Za-z0-9_])(?:do|finish)\("
_TAGS = re.compile(r"</?(?:think|answer)>")


def _call(function: str, **arguments: Any) -> str:
    written = (
        f"{k}={json.dumps(v, ensure_ascii=False, separators=(',', ':'))}" for k, v in arguments.items()
    )
    return f"{function}({', '.join(written)})"


def _may_hold_text(screen: Screen) -> bool:
    field = screen.tree.field if screen.tree else None
    # Android does not always report what a password field holds.
    return field is None or field.password or bool(field.value)


class AutoGlm(Dialect):
    """The dialect of AutoGLM."""

    about = tr_noop("AutoGLM-Phone, from Zhipu, hosted or open")
    models = "autoglm"
    prompt = SYSTEM
    layout = LAYOUT
    reader = Reader(FUNCTIONS._replace(start=_CALL), announcer="<answer>")
    space = BELOW_THOUSAND

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        if plain(call.verb) in ("note", "callapi"):
            # These touch nothing. What the model noted comes back to it as its thought.
            return Reading(Wait(0), str(call.first(TEXT_NAMES) or ""))
        reading = super().interpret(call, context)
        if call.meaning in PRESSES and "message" in call.arguments:
            return reading._replace(
                caution=str(call.arguments["message"] or "The model marked this as sensitive.")
            )
        if isinstance(reading.action, Type) and context.screen and _may_hold_text(context.screen):
            # The model expects its text to replace what is there.
            return reading._replace(action=replace(reading.action, clear=True))
        return reading

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = context.path(action)
        match action:
            case actions.Tap() | actions.DoubleTap() | actions.LongPress():
                return _call("do", action=action.kind.replace("_", " ").title(), element=path[0])
            case actions.Swipe() | actions.Flick():
                return _call("do", action="Swipe", start=path[0], end=path[1])
            case Type():
                return _call("do", action="Type", text=action.text)
            case actions.Key(key="back" | "home"):
                return _call("do", action=action.key.title())
            case actions.Open():
                return _call("do", action="Launch", app=action.app)
            case Wait():
                seconds = 1 if action.seconds is None else action.seconds
                return _call("do", action="Wait", duration=f"{seconds:g} seconds")
            case actions.Ask():
                return _call("do", action="Take_over", message=action.text)
            case actions.Done():
                return _call("finish", message=action.text)
        return None

    def recall(self, action: Action, sent: Size) -> str | None:
        return super().recall(replace(action, clear=False) if isinstance(action, Type) else action, sent)

    def reply(self, spelled: str, thought: str) -> str:
        return f"<think>{thought}</think><answer>{spelled}</answer>"

    def replayed(self, reply: str) -> str:
        after_thought = max(0, reply.find("</think>"), reply.find("<answer>"))
        if not (call := re.compile(_CALL).search(reply, after_thought)):
            return ""
        thought, spelled = _TAGS.sub("", reply[: call.start()]), reply[call.start() :]
        return self.reply(spelled.rpartition("</answer>")[0] or spelled, thought.strip())
