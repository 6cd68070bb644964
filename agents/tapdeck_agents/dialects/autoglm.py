"""The `autoglm` dialect: reasoning, then do(action="Tap", ...) or finish(message="...")."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from tapdeck_agents import actions
from tapdeck_agents.actions import Action, Type, Wait
from tapdeck_agents.agent import Messages
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import Sight
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.spaces import BELOW_THOUSAND
from tapdeck_agents.dialects.syntax.functions import FUNCTIONS
from tapdeck_agents.dialects.vocabulary import PRESSES, TEXT_NAMES, plain
from tapdeck_agents.language import later
from tapdeck_agents.pictures import Size, Sizing
from tapdeck_agents.prompts.autoglm import SYSTEM
from tapdeck_agents.prompts.layouts import system, turns
from tapdeck_agents.prompts.situation import Situation
from tapdeck_agents.screen import Screen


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
    about = later("AutoGLM-Phone, from Zhipu, hosted or open")
    prompt = SYSTEM
    # Its reasoning is free text, so only its own two functions are calls.
    reader = Reader(FUNCTIONS._replace(start=r"(?<![A-Za-z0-9_])(?:do|finish)\("), announcer="<answer>")
    space = BELOW_THOUSAND
    sizing = Sizing(multiple=28, most_pixels=5_000_000)

    def interpret(self, call: Call, sight: Sight) -> Reading:
        if plain(call.verb) in ("note", "callapi"):
            # These touch nothing. What the model noted comes back to it as its thought.
            return Reading(Wait(0), str(call.first(TEXT_NAMES) or ""))
        reading = super().interpret(call, sight)
        if call.meaning in PRESSES and "message" in call.arguments:
            return reading._replace(
                caution=str(call.arguments["message"] or "The model marked this as sensitive.")
            )
        if isinstance(reading.action, Type) and sight.screen and _may_hold_text(sight.screen):
            # The model expects its text to replace what is there.
            return reading._replace(action=replace(reading.action, clear=True))
        return reading

    def spell(self, action: Action, sight: Sight) -> str | None:
        path = sight.path(action)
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

    def arrange(self, situation: Situation) -> Messages:
        app = json.dumps({"current_app": situation.turn.screen.app}, ensure_ascii=False)
        return [system(situation.prompt), *turns(situation, [situation.task()], [app])]
