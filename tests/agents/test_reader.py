"""What the reader forgives and what it refuses, on replies that the labelled ones do not cover."""

import pytest

from tapdeck_agents.action_json import InvalidAction
from tapdeck_agents.actions import Ask, Done, Fail, Flick, Key, LongPress, Open, Swipe, Tap, Type, Wait
from tapdeck_agents.dialects import DIALECTS

SENT = (500, 2000)
TAP = Tap(5, 6)
CLICK = '{"action": "click", "coordinate": [5, 6]}'


def xml(function, newline="", **values):
    inner = "".join(f"<parameter={k}>{newline}{v}{newline}</parameter>\n" for k, v in values.items())
    return f"<function={function}>\n{inner}</function>"


READ = [
    ("json", '{"kind":"done"}</think>', Done()),
    ("json", '{"kind":"done"}</think>\n</think>', Done()),
    ("json", 'Type ${PIN}. {"kind":"type","text":"${PIN}"}', Type("${PIN}")),
    ("json", '{"thought":"a","action":{"kind":"wait"}}', Wait()),
    ("json", '{"kind":"type","text":"\\ud83d\\ude00"}', Type("😀")),
    ("json", '{"Action":"Click","x":"5","y":6.2}', TAP),
    ("json", '{"kind":"tap","x":5,"y":6,"why":"it is', TAP),
    ("json", '{"kind":"key","key":"menu"}', Key("menu")),
    ("contest", "点搜索。click:[5, 6]", TAP),
    ("qwen3-vl", f"{CLICK}\n{CLICK}", TAP),
    ("qwen3-vl", f"left_click(70, 80)\n<tool_call>{CLICK}", TAP),
    ("qwen3-vl", "Action: tap at (5, 6)", TAP),
    ("qwen3-vl", '{"name": "click", "arguments": {"x": 5, "y": 6}}', TAP),
    ("qwen3-vl", '{"action": "swipe", "coordinate": [1, 2], "coordinate2": [3, 4]', Swipe(1, 2, 3, 4)),
    ("qwen3-vl", '{"action": "system_button", "button": "Menu"}', Key("recents")),
    ("qwen3-vl", '{"action": "key", "text": "KEYCODE_DEL"}', Key("backspace")),
    ("qwen3-vl", '{"action": "type", "text": "a\\n"}', Type("a\n")),
    ("qwen3-vl", 'mobile_use(action="open", text="Files")', Open("Files")),
    ("qwen3-vl", xml("mobile_use", "\n", action="type", text="007"), Type("007")),
    ("qwen3-vl", xml("mobile_use", "\n", action="type", text=CLICK + "\n"), Type(CLICK + "\n")),
    ("qwen3-vl", xml("mobile_use", "\n", action="wait", time="2"), Wait(2)),
    ("qwen2.5-vl", '{"action": "click", "coordinate": [500, 500]}', Tap(1000, 250)),
    ("mai-ui", f'{{"action": "wait"}}?</think><tool_call>{CLICK}', TAP),
    ("ui-tars", "Thought: click(point='(9,9)') failed.\nAction: press_back()", Key("back")),
    ("ui-tars", "Thought: a\nAction：\n```\nclick(start_box='[4, 4, 6, 8]')\n```", TAP),
    ("ui-tars", "Action: click(start_box='<bbox>4 4 6 8</bbox>')", TAP),
    ("ui-tars", "Action: click(start_box='<|box_start|>(4,4),(6,8)<|box_end|>')", TAP),
    ("ui-tars", "Action: click(start_box=(5,6))<|im_end|>", TAP),
    ("ui-tars", "Action: click(start_box='(5,6)", TAP),
    ("ui-tars", "Action: click(point=<point>5 6</point>)", TAP),
    ("ui-tars", "Action: drag(start_box='(1,2)' end_box='(3,4)')", Swipe(1, 2, 3, 4)),
    ("ui-tars", "Action: scroll(point='<point>5 6</point>', direction='left')", Flick("left", 5, 6)),
    ("ui-tars-1.5", "Action: scroll(direction='right')", Flick("right")),
    ("ui-tars", "Action: hotkey(key='mute')", Key("mute")),
    ("ui-tars", "Action: hotkey(key='lock')", Key("power")),
    ("gui-owl-1.5", '{"action": "key", "text": "volume_up"}', Key("volume up")),
    ("gui-owl-1.5", '{"action": "key", "text": "KEYCODE_VOLUME_DOWN"}', Key("volume down")),
    ("gui-owl-1.5", '{"action": "key", "text": "power"}', Key("power")),
    ("qwen2.5-vl", '{"action": "key", "text": "camera"}', Key("camera")),
    ("qwen2.5-vl", '{"action": "key", "text": "clear"}', Type("", clear=True)),
    ("ui-venus", "<action>Click(box=(5, 6))</action><conclusion>Next, PressBack()</conclusion>", TAP),
    ("ui-venus", "<think>Wait()</think><action>Scroll(start=(1,2), end=(3,4))</action>", Swipe(1, 2, 3, 4)),
    ("ui-venus", "<action>PressRecent()</action>", Key("recents")),
    ("ui-venus", "<action>Launch(app='微信')</action>", Open("微信")),
    ("ui-venus", "<action>CallUser(content='Which?')</action>", Ask("Which?")),
    ("ui-tars", "Action: scroll(start_box='(1,2)', end_box='(3,4)')", Swipe(1, 2, 3, 4)),
    ("ui-tars", "Action: long_press(start_box='(5,6)', time='2')", LongPress(5, 6, 2)),
    ("ui-tars", "Action: type(content='\\n')", Key("enter")),
    ("ui-tars", "Action: type(content='f('a') now')", Type("f('a') now")),
    ("ui-tars", "Action: type(content='a')\nThat types ('a')", Type("a")),
    ("ui-tars", "Action: finished()", Done()),
    ("ui-tars", "Action: call_user()", Ask("The model needs your help on this screen.")),
    ("ui-tars", "<think_never_used_51>wait()</think_never_used_51>" + xml("press_home"), Key("home")),
    ("ui-tars", xml("type", content="tea\\n"), Type("tea", submit=True)),
    ("ui-tars", xml("scroll", direction="up", point="<point>5 6</point>"), Flick("down", 5, 6)),
    ("autoglm", 'do(action="Back") no. <answer>do(action="Home")</answer>', Key("home")),
    ("autoglm", 'do(action="Type", text="say "a", "b" twice")', Type('say "a", "b" twice')),
    ("autoglm", 'finish(message="1. f("a")\n2. g")', Done('1. f("a")\n2. g')),
    ("autoglm", 'do(action="Wait", duration="500 ms")', Wait(0.5)),
    ("autoglm", 'do(action="Note", message="True")', Wait(0)),
    ("agentcpm", '{"POINT":[5,6],"duration":200,"STATUS":"finish"}', TAP),
    ("agentcpm", '{"thought":"Which?","STATUS":"need_feedback"}', Ask("Which?")),
    ("agentcpm", '{"STATUS":"interrupt"}', Fail()),
    ("step-gui", "action:SCROLL\tpoint:5,6\tdirection:down", Flick("up", 5, 6)),
    ("step-gui", "action:SCROLL\tpoint:5,6\tdirection:left", Flick("left", 5, 6)),
    ("step-gui", "explain:go action:CLICK point:5, 6 summary:ok", TAP),
    ("step-gui", "explain:last action:BACK failed\taction:CLICK\tpoint:5,6", TAP),
    ("step-gui", "explain:a\\taction:CLICK\\tpoint:5,6\\tsummary:b", TAP),
    ("step-gui", "action:BACK, no</THINK>\nexplain:a\taction:HOME\tsummary:b</think>", Key("home")),
    ("step-gui", "```\naction:TYPE\tvalue:a  point:b\n```", Type("a  point:b")),
    ("step-gui", "action:TYPE\tvalue:a</think>b\tsummary:c", Type("a</think>b")),
    ("step-gui", "explain:a   action:TYPE   value:to point:b   summary:c", Type("to point:b")),
    ("step-gui", "action:COMPLETE\treturn:one\ntwo\tsummary:c", Done("one\ntwo")),
]

REFUSED = [
    ("json", '{"kind":"tap","x":1,"y":2} {"kind":"done"}', "more than one"),
    ("json", '{"kind":"tap","x":1,"y":2} {"kind":"ta', "cut off"),
    ("json", '{"kind":"tap","x":1,"y":2', "cut off"),
    ("json", '{"kind":"done"}</think>I am not sure.', "no action"),
    ("json", '{"kind":"type","text":"\\ud83d"}', "half of a character"),
    ("json", '{"kind":"type","text":__import__("os")}', "not a value"),
    ("json", '{"kind":"tap","point":[5,6]}', "by its name"),
    ("json", '{"kind":"scroll","direction":"down"}', "either way"),
    ("contest", "CLICK:[[5, 6]]\nCOMPLETE:[]", "more than one"),
    ("contest", 'TYPE:["a", "b"]', "one text"),
    ("qwen3-vl", 'Action: Tap it.\n<tool_call>{"coordinate": [5, 6]}', "no action"),
    ("qwen3-vl", "I would not click(5, 6) here.", "no action"),
    ("qwen3-vl", "left_click(5, 6", "cut off"),
    ("qwen3-vl", "left_click(5, 6)\nleft_click(7, 8)", "more than one"),
    ("qwen3-vl", 'left_click(5, 6)\n<tool_call>{"action": "click", "coordinate": [7,', "cut off"),
    ("qwen3-vl", f"<tool_call>{CLICK}</tool_call><tool_call>{CLICK.replace('5', '7')}", "more than one"),
    ("qwen3-vl", '{"action": "click", "coordinate": [5, 6, 7', "cut off"),
    ("qwen3-vl", '{"action": "click", "coordinate": [5, 6], "action": "long_press"}', "twice"),
    ("qwen3-vl", '{"action": "type", "coordinate": [5, 6], "text": "tea"', "cut off"),
    ("qwen3-vl", '{"text": "say \\"action\\": \\"click\\", \\"coordinate\\": [5, 6]', "cut off"),
    ("qwen3-vl", '{"action": "terminate", "status": "success"', "cut off"),
    ("qwen3-vl", '{"action": "right_click", "coordinate": [5, 6]}', "not an action"),
    ("qwen3-vl", '{"action": "click", "coordinate": [0, 0, 1500, 9]}', "0 to 1000"),
    ("qwen3-vl", f'{{"name": "browser", "arguments": {CLICK}}}', "not a tool"),
    ("mai-ui", '{"name": "click", "arguments": {"coordinate": [5, 6]}}', "not a tool"),
    ("mai-ui", '<tool_call>{"coordinate": [5, 6]}</tool_call>', "no action"),
    ("ui-tars", "Thought: next I will click(point='(5,6)') and", "no action"),
    ("ui-tars", "Action: type(content='a')\n\nclick(point='(5,6)')", "more than one"),
    ("ui-tars", "Action: click(point='(5,6)'\n\npress_back()", "more than one"),
    ("ui-tars", "Action: click(point='(5,6)' press_back()", "expected a comma"),
    ("autoglm", 'do(action="Tap", element=[5,6]*2)', "expected a comma"),
    ("step-gui", "action:CLICK\tpoint:(5,6", "cut off"),
    ("ui-tars", "Action: type(content='f('a') and th", "cut off"),
    ("ui-tars", "Action: finished(content='all", "cut off"),
    ("json", '{"kind":"key","key":"power"}', "key must be one of"),
    ("ui-tars", "Action: pinch(point='(5,6)')", "not an action"),
    ("ui-tars", "<function=finished>", "cut off"),
    ("autoglm", 'do(action="Type", text="a") then finish(message="b")', "more than one"),
    ("autoglm", 'do(action="Tap", element=[5,6*2])', "expected a comma"),
    ("agentcpm", '{"POINT":[5,6]', "cut off"),
    ("agentcpm", '{"STATUS":"maybe"}', "status"),
    ("step-gui", "action:CLICK\tpoint:5,6\tsummary:a\naction:BACK", "twice"),
    ("step-gui", "action:TYPE\tvalue:\tsummary:a", "needs text"),
]


@pytest.mark.parametrize(("name", "reply", "action"), READ)
def test_a_reply_with_one_meaning_is_read(name, reply, action):
    assert DIALECTS[name].read(reply, SENT).action == action


@pytest.mark.parametrize(("name", "reply", "reason"), REFUSED)
def test_any_other_is_refused_with_the_reason(name, reply, reason):
    with pytest.raises(InvalidAction, match=reason):
        DIALECTS[name].read(reply, SENT)


@pytest.mark.parametrize(
    ("dialect", "reply"),
    [
        ("json", '{"kind":"tap","x":[100,900],"y":[300,700]}'),
        ("json", '{"kind":"tap","x":"100 900","y":"300 700"}'),
        ("json", '{"kind":"tap","x":[100,200,300],"y":400}'),
        ("json", '{"kind":"tap","y":[100,200]}'),
        ("json", '{"kind":"tap","point":{"x":[100,900],"y":[300,700]}}'),
        ("json", '{"kind":"tap","x":100,"y":300,"point":{"x":900,"y":700}}'),
        ("json", '{"kind":"tap","x":100,"y":300,"x":900}'),
        ("json", '{"kind":"tap","x":100,"y":300,"x2":900,"y2":700}'),
        ("json", '{"kind":"tap","x":100,"y":300,"args":{"x":900,"y":700}}'),
        ("json", '{"kind":"tap","action":"long_press","x":100,"y":300}'),
        ("json", '{"kind":"swipe","x":1,"y":2,"x2":[100,900],"y2":[300,700]}'),
        ("json", '{"kind":"swipe","x":500,"y":800,"x2":500,"y2":200,"direction":"down"}'),
        ("json", '{"kind":"type","text":"yes","content":"no"}'),
        ("json", '{"kind":"key","key":"back","button":"enter"}'),
        ("json", '{"kind":"open","app":"Notes","app_name":"Shop"}'),
        ("json", '{"kind":"wait","time":[1,60]}'),
        ("json", '{"kind":"wait","seconds":1,"time":60}'),
        ("json", '{"kind":"done","status":"failure"}'),
        ("json", '{"kind":"done","success":false}'),
        ("qwen3-vl", '{"action":"click","coordinate":[100,300],"point":[900,700]}'),
        ("qwen3-vl", '{"action":"click","coordinate":[[100,300],[900,700]]}'),
        ("qwen3-vl", '{"action":"click","coordinate":[900,700,100,300]}'),
        ("qwen3-vl", '{"action":"click","coordinate":[100,300],"coordinate2":[900,700]}'),
        ("qwen3-vl", '{"action":"click","coordinate":[100,300],"point":[900,700]'),
        ("qwen3-vl", '{"name":"click","arguments":{"action":"long_press","coordinate":[1,2]}}'),
        ("qwen3-vl", '{"action":"terminate","status":"success","goal_status":"infeasible"}'),
        ("ui-tars", "Action: click(point='<point>100 300</point><point>900 700</point>')"),
        ("ui-tars", "Action: click(start_box='(100,300)', point='<point>900 700</point>')"),
        ("ui-tars", "Action: click(x=[100,900], y=[300,700])"),
        ("autoglm", 'do(action="Tap", element=[[100,300],[900,700]])'),
        ("agentcpm", '{"POINT":[[100,300],[900,700]]}'),
        ("step-gui", "action:CLICK\tpoint:100,300\tpoint1:900,700"),
        ("contest", "CLICK:[[[100,900],[300,700]]]"),
    ],
)
def test_a_reply_with_two_readings_is_invalid(dialect, reply):
    with pytest.raises(InvalidAction):
        DIALECTS[dialect].read(reply, (1000, 1000))


@pytest.mark.parametrize(
    ("dialect", "reply"),
    [
        ("json", '{"kind":"tap","action":"click","x":200,"y":300}'),
        ("json", '{"kind":"tap","x":200,"y":300,"args":{"x":200,"y":300}}'),
        ("qwen3-vl", '{"action":"click","coordinate":[200,300],"x":200,"y":300}'),
        ("qwen3-vl", '{"action":"click","coordinate":[200,300],"element":"Row 2"}'),
        ("qwen3-vl", '{"action":"click","coordinate":[200,300],"element":[150,250,400,400]}'),
        ("qwen3-vl", '{"action":"click","x":200, 300}'),
        ("ui-tars", "Action: click(start_box='(100,200),(300,400)')"),
    ],
)
def test_saying_the_same_thing_twice_is_one_reading(dialect, reply):
    assert DIALECTS[dialect].read(reply, (1000, 1000)).action == Tap(200, 300)
