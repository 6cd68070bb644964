"""Each dialect flips a switch on the wire phone through the loopback endpoint, upright and turned.

The replies are spelled out here, from the picture that the request carried, and owe nothing to `write`.
"""

import math
import re

import pytest

from console_app.config.profiles import Profile
from console_app.session.agents import open_model
from tapdeck_agents.dialects import DIALECTS
from tests.agents.replies import pictures, words
from tests.support.endpoint import LoopbackEndpoint
from tests.support.rig import centre, rigged, until
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk")


def mobile_use(arguments):
    return f'<tool_call>\n{{"name": "mobile_use", "arguments": {{{arguments}}}}}\n</tool_call>'


CLICK = mobile_use('"action": "click", "coordinate": [$X, $Y]')
SUCCESS = mobile_use('"action": "terminate", "status": "success"')
PIXELS = None
#: The number at the far edge, the tap, and the last word.
FAMILIES = {
    "json": (1000, '{"kind": "tap", "x": $X, "y": $Y}', '{"kind": "done"}'),
    "contest": (1000, "CLICK:[[$X, $Y]]", "COMPLETE:[]"),
    "ui-tars": (1000, "Thought: Go.\nAction: click(point='<point>$X $Y</point>')", "Action: finished()"),
    "ui-tars-1.5": (
        PIXELS,
        "Action: click(start_box='<|box_start|>($X,$Y)<|box_end|>')",
        "Action: finished()",
    ),
    "qwen2.5-vl": (PIXELS, CLICK, SUCCESS),
    "qwen3-vl": (999, f"Thought: Go.\nAction: Tap it.\n{CLICK}", SUCCESS),
    "gui-owl-1.5": (1000, f"Action: Tap it.\n{CLICK}", SUCCESS),
    "ui-venus": (
        999,
        "<think>Go.</think><action>Click(box=($X,$Y))</action><conclusion>Tapped.</conclusion>",
        "<action>Finished(content='')</action>",
    ),
    "mai-ui": (999, f"<thinking>\nGo.\n</thinking>\n{CLICK}", SUCCESS),
    "autoglm": (1000, '点它。\ndo(action="Tap", element=[$X,$Y])', 'finish(message="好了")'),
    "agentcpm": (1000, '{"thought":"点它","POINT":[$X,$Y]}', '{"STATUS":"finish"}'),
    "step-gui": (
        1000,
        "<THINK> 点它 </THINK>\nexplain:打开\taction:CLICK\tpoint:$X,$Y\tsummary:已打开",
        "explain:好了\taction:COMPLETE\treturn:好了\tsummary:完成",
    ),
    "marks": (
        1000,
        'Reason: Go.\nAction: {"action_type": "click", "index": $N}',
        'Action: {"action_type": "status", "goal_status": "complete"}',
    ),
}


def tapping(form, edge, x, y):
    def reply(request):
        width, height = (edge, edge) if edge else pictures(request["messages"])[-1].size
        number = re.search(r"\[(\d+)\] .*“Bluetooth”", words(request["messages"]))
        said = form.replace("$X", str(round(x * width))).replace("$Y", str(round(y * height)))
        return said.replace("$N", number[1]) if number else said

    return reply


async def bluetooth(rig):
    tree = await rig.tree()
    row = tree.at(*centre(tree, "Bluetooth"))
    return row.box, any(element.checked for element in tree.family(row))


async def test_every_dialect_lands_its_tap_in_portrait_and_in_landscape(plug):
    assert FAMILIES.keys() == DIALECTS.keys()
    phone = plug(Habits(video_max_size=640))
    async with rigged(phone) as rig:
        await rig.run("open Settings")
        for landscape in (False, True):
            if landscape:
                phone.rotate()
                await until(lambda: rig.device.feed.latest.landscape)
            width, height = phone.display.size
            assert (width > height) == landscape
            box, on = await bluetooth(rig)
            for name, (edge, tap, done) in FAMILIES.items():
                # Off the middle, where a wrong scale shows. A mark stands for the middle.
                x = (box.left + box.width * (0.5 if name == "marks" else 0.85)) / 1000
                y = box.centre[1] / 1000
                with LoopbackEndpoint(tapping(tap, edge, x, y), done) as endpoint:
                    profile = Profile(name="m", base_url=endpoint.url, model="m", dialect=name)
                    async with open_model(profile, "") as agent:
                        ending = await rig.run("Flip the Bluetooth switch", agent)
                on, case = not on, (name, landscape)
                assert (ending.status, len(phone.taps), await bluetooth(rig)) == ("done", 1, (box, on)), case
                assert math.dist(phone.taps.pop(), (x * width, y * height)) <= 8, case
