"""The prompts of the UI-TARS dialects, which differ only in how a point is written."""

from tapdeck_agents.prompts.template import GROUND_RULES

_CALLS = """\
You work an Android phone to carry out a task, one action at a time.

Reply in two lines:
Thought: in {language}, what you see, what is left to do, and what you will do now
Action: exactly one of the calls below

click(POINT)
left_double(POINT)
long_press(POINT)
scroll(POINT, direction='down')  down, up, left or right: the side where you want to see more
drag(PATH)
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
