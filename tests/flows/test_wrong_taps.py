"""Screens made to draw a wrong tap or a false pass."""

import pytest

from console_app.device.base import Inspection
from console_app.flows.companion import Companion, remember, save_companion
from console_app.flows.library import Library
from console_app.screen.hierarchy import read_tree
from tests.support.flows import flow, play
from tests.support.rig import centre, rigged
from tests.support.screens import APP, SIZE, button, label, node, tree, xml

pytestmark = pytest.mark.usefixtures("brisk")

RULE = "tapdeck: {popups: [{visible: Join us, tapOn: Close}]}"
PAGE = (button("Close", (0, 50, 200, 100)), button("Buy", (100, 500, 900, 560)))
CARD = node(
    (50, 300, 950, 700),
    label("Join us", 310),
    node((100, 400, 900, 450), cls="EditText", hint="Email", focused=True),
    button("Subscribe", (100, 500, 900, 560)),
    button("Close", (100, 620, 900, 680)),
)


def showing(rig, *trees):
    """Each step that is performed brings the next tree, and the last one stays."""

    async def inspect():
        done = sum(step.outcome == "performed" for step in rig.session.log.steps)
        return Inspection(APP, trees[min(done, len(trees) - 1)])

    rig.device.inspect = inspect


async def taps(rig):
    return [(s.source, s.action.y) for s in await rig.steps() if s.action and s.action.kind == "tap"]


async def test_a_pop_up_drawn_inside_the_page_is_dismissed_by_its_own_button(tmp_path):
    (tmp_path / "config.yaml").write_text(RULE)
    async with rigged() as rig:
        showing(rig, tree(*PAGE, CARD), tree(*PAGE))
        await play(rig, flow(tmp_path, "- tapOn: Buy"))
        assert await taps(rig) == [("popup", 650), ("replay", 530)]


async def test_a_pop_up_that_the_flow_types_into_is_left_alone(tmp_path):
    (tmp_path / "config.yaml").write_text(RULE)
    async with rigged() as rig:
        showing(rig, tree(*PAGE, CARD))
        await play(rig, flow(tmp_path, "- tapOn: Email\n- inputText: a"))
        assert await taps(rig) == [("replay", 425)]


async def test_nothing_is_checked_behind_a_pop_up_that_stays(tmp_path):
    (tmp_path / "config.yaml").write_text(RULE)
    async with rigged() as rig:
        showing(rig, tree(CARD))
        ending = await play(rig, flow(tmp_path, "- assertNotVisible: Error"))
    assert (ending.status, "pop-up is still there" in ending.message) == ("failed", True)


async def test_a_dialogs_button_is_taken_before_its_namesake_beneath(tmp_path):
    page = node((0, 0, 1000, 1000), button("Delete", (100, 400, 900, 460)))
    dialog = node((50, 300, 950, 700), button("Delete", (100, 620, 900, 680)))
    async with rigged() as rig:
        showing(rig, read_tree(xml(page, dialog), SIZE, app=APP))
        await play(rig, flow(tmp_path, "- tapOn: Delete"))
        assert await taps(rig) == [("replay", 650)]


async def test_one_empty_tree_at_the_deadline_does_not_end_a_case(tmp_path):
    async with rigged() as rig:
        looks = [Inspection(APP, tree(*PAGE)), Inspection(APP, None, "it was empty")]

        async def inspect():
            return looks.pop() if len(looks) > 1 else looks[0]

        rig.device.inspect = inspect
        ending = await play(rig, flow(tmp_path, "- extendedWaitUntil: {visible: Buy, timeout: 0}"))
    assert ending.status == "passed"


@pytest.mark.parametrize(
    ("selector", "command"),
    [
        ({"point": "50%,50%"}, "- tapOn: {point: '50%,50%', optional: true}"),
        ({"text": "Old"}, "- launchApp\n- runFlow: {optional: true, commands: [{tapOn: Old}]}"),
    ],
)
async def test_an_optional_tap_is_neither_blind_nor_healed(tmp_path, selector, command):
    async with rigged() as rig:
        await play(rig, flow(tmp_path, "- launchApp"))
        screen = await (await rig.session.look()).screen()
        path = flow(tmp_path, "- pressKey: Home", command)
        save_companion(path, Companion([remember(selector, screen, centre(screen.tree, "New note"))]))
        assert "1 optional step failed" in (await play(rig, path, healing="use")).message
        assert await taps(rig) == []


@pytest.mark.parametrize(
    "command",
    [
        "- assertVisible: {text: A, optional: yes}",
        "- extendedWaitUntil: {visible: {text: A, optional: true}}",
        "- runFlow: {optional: true, commands: [{assertVisible: A}]}",
    ],
)
def test_a_check_that_cannot_fail_is_no_check(tmp_path, command):
    library = Library()
    assert not library.has_check(library.load(flow(tmp_path, command)))
