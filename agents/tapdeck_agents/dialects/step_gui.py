"""The `step-gui` dialect: a THINK block, then fields with tabs between them, ending in a summary."""

from __future__ import annotations

from collections.abc import Sequence

from tapdeck_agents import actions
from tapdeck_agents.actions import Action
from tapdeck_agents.dialects.base import Dialect, Reading
from tapdeck_agents.dialects.call import Call
from tapdeck_agents.dialects.meaning import OPPOSITE_IF_VERTICAL, ReplyContext
from tapdeck_agents.dialects.reader import Reader
from tapdeck_agents.dialects.syntax.fields import FIELDS
from tapdeck_agents.language import tr_noop
from tapdeck_agents.layout import PICTURE, Layout
from tapdeck_agents.pictures import PATCHES_OF_32
from tapdeck_agents.prompting import GROUND_RULES_IN_CHINESE, PromptStep

SYSTEM = (
    """\
你通过安卓手机的屏幕完成任务，每次只做一个动作。可用的动作如下，字段之间用制表符隔开：

点一下：action:CLICK\tpoint:x,y
按住不放：action:LONGPRESS\tpoint:x,y
手指从一点滑到另一点：action:SLIDE\tpoint1:x,y\tpoint2:x,y
往 point 处的输入框写字：action:TYPE\tvalue:文字\tpoint:x,y
启动应用：action:AWAKE\tvalue:应用名
回到上一页：action:BACK
回到桌面：action:HOME
等页面加载：action:WAIT\tvalue:秒数
向操作员提问：action:INFO\tvalue:问题
任务做不到：action:ABORT\tvalue:原因
屏幕显示任务已经做完：action:COMPLETE\treturn:结果

"""
    + GROUND_RULES_IN_CHINESE
)

REMINDER = """\
请照这个样子回复。summary 是你下一步仅有的记忆，要写上到这一步为止的全部进展：
<THINK> 你的判断 </THINK>
explain:这一步的目的\taction:动作和它的字段\tsummary:到目前为止的进展"""

LAYOUT = Layout(
    words={
        "task": "\n任务：{instruction}\n到目前为止：{history}\n{notes}现在的屏幕：\n",
        "no_history": "还没有做过任何动作",
        "step": "{summary}",
        "separator": "\n",
        "closing": "\n" + REMINDER,
    },
    opening=(),
    first=("prompt", "task", PICTURE, "closing"),
    sampling={"max_tokens": 4096, "temperature": 0.1, "top_p": 0.95, "frequency_penalty": 0.0},
)


class StepGui(Dialect):
    """The dialect of Step-GUI."""

    about = tr_noop("Step-GUI and GELab-Zero, from StepFun")
    models = "step-?gui|gelab"
    prompt = SYSTEM
    layout = LAYOUT
    reader = Reader(FIELDS)
    sizing_in_pixels = PATCHES_OF_32
    scroll = OPPOSITE_IF_VERTICAL
    has_buttons = True

    def interpret(self, call: Call, context: ReplyContext) -> Reading:
        reading = self.into_field(super().interpret(call, context), call, context)
        return reading._replace(summary=call.arguments.get("summary", ""))

    def spell(self, action: Action, context: ReplyContext) -> str | None:
        path = [f"{x},{y}" for x, y in context.path(action)]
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

    def listed(self, steps: Sequence[PromptStep]) -> Sequence[PromptStep]:
        """The last summary that came true stands for the steps before it. What happened since corrects it."""
        last = next((step.number for step in reversed(steps) if step.summary), 0)
        return [step for step in steps if step.number >= last or step.event.note]
