"""The UI-TARS dialects: a Thought line, then an Action line with one Python-style call."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from tapdeck_agents import actions
from tapdeck_agents.actions import Action, Key, Type
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import OPPOSITE_IF_VERTICAL, ReplyContext
from tapdeck_agents.dialects.reader import END_OF_THINKING, Reader, Syntax
from tapdeck_agents.dialects.spaces import PIXELS
from tapdeck_agents.dialects.syntax.functions import FUNCTIONS, as_literal
from tapdeck_agents.dialects.syntax.literals import Cursor
from tapdeck_agents.dialects.syntax.tags import TAGS
from tapdeck_agents.language import tr_noop
from tapdeck_agents.layout import ALL, PICTURE, Layout
from tapdeck_agents.pictures import FULL_SIZE, PATCHES_OF_28
from tapdeck_agents.prompting import GROUND_RULES

_CALLS = """\
You work an Android phone to carry out a task, one action at a time.

Reply in two lines:
Thought: in {language}, what you see, what is left to do, and what you will do now
Action: exactly one of the calls below

click(POINT)
left_double(POINT)
long_press(POINT)
scroll(POINT, direction='down')  down or up: the side where you want to see more; left or right: the way \
the finger moves
drag(PATH)  a swipe along this path
type(content='text')  escape quotes with a backslash; end with \\n to press Enter afterwards
open_app(app_name='name')
press_back()
press_home()
hotkey(key='enter')
wait()  the screen is still loading
call_user(content='question')  you need the operator, or the task cannot be done
finished(content='the answer, if any')  the screen shows that the task is finished

"""

_TAGGED, _BOXED = "'<point>x y</point>'", "'<|box_start|>(x,y)<|box_end|>'"


def _prompt(point: str, path: str) -> str:
    return _CALLS.replace("POINT", point).replace("PATH", path) + GROUND_RULES


HOSTED = _prompt(f"point={_TAGGED}", f"start_point={_TAGGED}, end_point={_TAGGED}")
OPEN = _prompt(f"start_box={_BOXED}", f"start_box={_BOXED}, end_box={_BOXED}")

LAYOUT = Layout(
    words={"task": "\n\nTask: {instruction}"},
    opening=(("user", "prompt+task"),),
    first=(PICTURE,),
    turns=ALL,
    pictures=5,
    sizing=replace(FULL_SIZE, most_pixels=2_116_800),
    sampling={"max_tokens": 1000, "temperature": 0.0, "top_p": 0.7, "thinking": {"type": "disabled"}},
)

_ACTION = r"Action ?[:：]|<seed:tool_call>"
_END_OF_THOUGHT = re.compile(rf"{_ACTION}|<function|{END_OF_THINKING}|\n(?=\w{{1,30}}\()")
_VERBS = {"tap": "click", "double_tap": "left_double", "long_press": "long_press", "swipe": "drag"}
_REFLECTION = re.compile(r"Reflection:.*?(?=Action_Summary:|Action:|\Z)", re.DOTALL)
_BARE_BOX = re.compile(r"((?:start|end)_box=')(\(\d{1,9},\d{1,9}\))'")


def _pass_over_thought(cursor: Cursor) -> None:
    """A call that the thought mentions is never the answer."""
    end = _END_OF_THOUGHT.search(cursor.text, cursor.position)
    cursor.position = end.start() if end else len(cursor.text)


class UiTars(Dialect):
    """The dialect of the hosted UI-TARS models."""

    about = tr_noop("UI-TARS 1.0, and the hosted Doubao UI-TARS and Seed models")
    models = "ui-?tars|doubao|seed-?1"
    prompt = HOSTED
    layout = LAYOUT
    reader = Reader(
        Syntax(r"(?:Thought|Reflection|Action_Summary)[:：]", _pass_over_thought),
        FUNCTIONS,
        TAGS,
        announcer=_ACTION,
    )
    sizing_in_pixels = PATCHES_OF_28
    scroll = OPPOSITE_IF_VERTICAL
    has_buttons = True

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        reading = super().interpret(call, context)
        action = reading.action
        if isinstance(action, actions.Drag):
            # It has no other word for a swipe along a path, and its executors do not hold first.
            return reading._replace(action=actions.Swipe(action.x, action.y, action.x2, action.y2))
        if not isinstance(action, Type) or not action.text.endswith("\n"):
            return reading
        text = action.text[:-1]
        return reading._replace(action=replace(action, text=text, submit=True) if text else Key("enter"))

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = context.path(action)
        match action:
            case actions.Flick():
                start = self._places(path[:1]) + ", " if action.x is not None else ""
                return f"scroll({start}direction='{self.scroll[action.direction]}')"
            case actions.LongPress(seconds=seconds) if seconds is not None:
                return f"long_press({self._places(path)}, time='{seconds:g}')"
            case Type():
                return "type(content={})".format(as_literal(action.text + "\n" * action.submit))
            case Key():
                return (
                    f"press_{action.key}()"
                    if action.key in ("back", "home")
                    else f"hotkey(key='{action.key}')"
                )
            case actions.Open():
                return f"open_app(app_name={as_literal(action.app)})"
            case actions.Wait():
                return "wait()"
            case actions.Ask():
                return f"call_user(content={as_literal(action.text)})"
            case actions.Done():
                return f"finished(content={as_literal(action.text)})"
            case actions.Fail() | actions.Drag():
                return None
        return f"{_VERBS.get(action.kind, action.kind)}({self._places(path)})"

    def _places(self, path: Sequence[Sequence[float]]) -> str:
        names = ("start_point", "end_point") if len(path) > 1 else ("point",)
        return ", ".join(f"{name}='<point>{x} {y}</point>'" for name, (x, y) in zip(names, path, strict=True))

    def reply(self, spelled: str, thought: str) -> str:
        return super().reply(f"Action: {spelled}", thought and f"Thought: {thought}")

    def replayed(self, reply: str) -> str:
        return _REFLECTION.sub("", reply).strip()


class OpenUiTars(UiTars):
    """The dialect of the open UI-TARS weights, which write a point in another way."""

    about = tr_noop("The open UI-TARS-1.5-7B, which answers in pixels, unlike the hosted model of that name")
    models = r"ui-?tars-?1[._-]5"
    prompt = OPEN
    layout = replace(LAYOUT, sizing=PATCHES_OF_28, sampling={**LAYOUT.sampling, "max_tokens": 65535})
    space = PIXELS

    def replayed(self, reply: str) -> str:
        """Servers take the tokens around a point out of a reply, and the model was tuned with them."""
        return _BARE_BOX.sub(r"\1<|box_start|>\2<|box_end|>'", super().replayed(reply))

    def _places(self, path: Sequence[Sequence[float]]) -> str:
        named = zip(("start_box", "end_box"), path, strict=False)
        return ", ".join(f"{name}='<|box_start|>({x},{y})<|box_end|>'" for name, (x, y) in named)
