"""The `step-gui` dialect: a THINK block, then fields with tabs between them, ending in a summary."""

from __future__ import annotations

from dataclasses import replace
from types import MappingProxyType

from tapdeck_agents import actions
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Messages
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import Sight
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.syntax.fields import FIELDS
from tapdeck_agents.language import later
from tapdeck_agents.prompts.layouts import user
from tapdeck_agents.prompts.situation import Situation
from tapdeck_agents.prompts.step_gui import REMINDER, SYSTEM


class StepGui(Dialect):
    about = later("Step-GUI and GELab-Zero, from StepFun")
    prompt = SYSTEM
    reader = Reader(FIELDS)
    # The vendor's executor turns only the vertical directions round.
    scroll = MappingProxyType({"up": "down", "down": "up", "left": "left", "right": "right"})

    def interpret(self, call: Call, sight: Sight) -> Reading:
        reading = self.into_field(super().interpret(call, sight), call, sight)
        return reading._replace(summary=call.arguments.get("summary", ""))

    def spell(self, action: Action, sight: Sight) -> str | None:
        path = [f"{x},{y}" for x, y in sight.path(action)]
        match action:
            case actions.Tap():
                return f"action:CLICK\tpoint:{path[0]}"
            case actions.LongPress():
                return f"action:LONGPRESS\tpoint:{path[0]}"
            case actions.Swipe() | actions.Flick():
                return f"action:SLIDE\tpoint1:{path[0]}\tpoint2:{path[1]}"
            case actions.Key(key="back" | "home"):
                return f"action:{action.key.upper()}"
            case actions.Key():
                return f"action:HOT_KEY\tkey:{action.key}"
            case actions.Open():
                return f"action:AWAKE\tvalue:{action.app}"
            case actions.Wait():
                return f"action:WAIT\tvalue:{1 if action.seconds is None else action.seconds:g}"
            case actions.Type() | actions.Ask() | actions.Fail():
                verb = {"type": "TYPE", "ask": "INFO", "fail": "ABORT"}[action.kind]
                return f"action:{verb}\tvalue:{action.text}"
            case actions.Done():
                return f"action:COMPLETE\treturn:{action.text}"
        return None

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(spelled, thought and f"<THINK> {thought} </THINK>")

    def arrange(self, situation: Situation) -> Messages:
        """The last summary that came true stands for the steps before it. What happened since corrects it."""
        last = next((step for step in reversed(situation.steps) if step.summary), None)
        past = situation.past()
        if last:
            since = [s for s in situation.steps if s.number >= last.number or s.event.note]
            past = [f"Your summary: {last.summary}", *replace(situation, steps=since).past()]
        lines = [situation.prompt, "", situation.task(), "", *past, "", *situation.present(), REMINDER]
        return [user(lines, situation.picture)]
