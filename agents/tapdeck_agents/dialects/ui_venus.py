"""The `ui-venus` dialect: a think block, one call such as Click(box=(5,6)), and a conclusion."""

from __future__ import annotations

import re

from tapdeck_agents import actions
from tapdeck_agents.actions import Action
from tapdeck_agents.dialects.base import Dialect
from tapdeck_agents.dialects.meaning import ReplyContext
from tapdeck_agents.dialects.reader import Reader, Syntax, between
from tapdeck_agents.dialects.spaces import BELOW_THOUSAND
from tapdeck_agents.dialects.syntax.functions import FUNCTIONS, as_literal
from tapdeck_agents.dialects.syntax.literals import Cursor
from tapdeck_agents.language import tr_noop
from tapdeck_agents.layout import PICTURE, Layout
from tapdeck_agents.pictures import PATCHES_OF_32
from tapdeck_agents.prompting import GROUND_RULES

PROMPT = (
    """\
You work an Android phone to carry out a task, one action at a time, with one of these calls:

Click(box=(x,y))
DoubleClick(box=(x,y))
LongPress(box=(x,y))
Scroll(start=(x,y), end=(x,y))  the finger's path
Drag(start=(x,y), end=(x,y))  hold until the thing lifts, then move it
Type(content='text')  into the focused field
Launch(app='name')
PressBack()
PressHome()
PressEnter()
PressRecent()
Wait()  the screen is still loading
CallUser(content='question')  you need the operator, or the task cannot be done
Finished(content='the answer, if any')  the screen shows that the task is finished

Reply in {language}, in three parts:
<think>what you see and what is left to do</think>
<action>the call</action>
<conclusion>one sentence on what it does</conclusion>

"""
    + GROUND_RULES
)

LAYOUT = Layout(
    words={
        "task": "\n\nTask: {instruction}\n\nSteps so far:\n{history}\n",
        "no_history": "",
        "step": "Step {index}: {reply}",
        "separator": "\n",
    },
    opening=(),
    first=("prompt+task", PICTURE),
    sampling={"temperature": 0.0},
)

_END_OF_CONCLUSION = re.compile(r"</conclusion>|<action>|\Z")
_PRESSES = {"tap": "Click", "double_tap": "DoubleClick", "long_press": "LongPress"}
_KEYS = {"back": "PressBack", "home": "PressHome", "enter": "PressEnter", "recents": "PressRecent"}
_SPEECH = {"type": "Type", "ask": "CallUser", "done": "Finished"}


def _pass_over_conclusion(cursor: Cursor) -> None:
    """A call that the conclusion mentions is never the answer."""
    end = _END_OF_CONCLUSION.search(cursor.text, cursor.position)
    cursor.position = end.start() if end else len(cursor.text)


class UiVenus(Dialect):
    """The dialect of UI-Venus 1.5."""

    about = tr_noop("UI-Venus 1.5, from Ant Group")
    models = r"ui-?venus-?1[._-]5"
    prompt = PROMPT
    layout = LAYOUT
    reader = Reader(Syntax("<conclusion>", _pass_over_conclusion), FUNCTIONS, announcer="<action>")
    space = BELOW_THOUSAND
    sizing_in_pixels = PATCHES_OF_32

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = [f"({x},{y})" for x, y in context.path(action)]
        match action:
            case actions.Tap() | actions.DoubleTap() | actions.LongPress():
                return f"{_PRESSES[action.kind]}(box={path[0]})"
            case actions.Swipe() | actions.Flick() | actions.Drag():
                return f"{'Drag' if action.kind == 'drag' else 'Scroll'}(start={path[0]}, end={path[1]})"
            case actions.Type() | actions.Ask() | actions.Done():
                return f"{_SPEECH[action.kind]}(content={as_literal(action.text)})"
            case actions.Key() if action.key in _KEYS:
                return f"{_KEYS[action.key]}()"
            case actions.Open():
                return f"Launch(app={as_literal(action.app)})"
            case actions.Wait():
                return "Wait()"
        return None

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(f"<action>{spelled}</action>", thought and f"<think>{thought}</think>")

    def replayed(self, reply: str) -> str:
        thought = between(reply, "<think>", "</think>")
        call = between(reply.rpartition("</think>")[2], "<action>", "</action>")
        return f"<think>{thought}</think><action>{call}</action>" if thought and call else call
