"""The scenes in the pictures of the READMEs and of the page on suites."""

import os

import pytest

from console_app.config.profiles import Profile
from console_app.ui.state.suites import SuitePlan
from tests.support.endpoint import LoopbackEndpoint
from tests.support.flows import SHOP, SIGN_IN, flow
from tests.support.rig import centre, until
from tests.support.window import Operator, opened

pytestmark = pytest.mark.skipif(not os.environ.get("TAPDECK_SHOTS"), reason="TAPDECK_SHOTS names no folder")

SCENES = {
    "console": (
        {"theme": "dark"},
        "Sign in as demo with ${PASSWORD} and buy the cheapest green tea",
        "The list shows two green teas. Matcha is one of them, so I open it.",
    ),
    "console-zh": (
        {"theme": "light", "language": "zh_CN"},
        "用 demo 和 ${PASSWORD} 登录，买最便宜的绿茶",
        "列表里有两种绿茶，Matcha 是其中之一，我打开它。",
    ),
}
PHONES = {"practice": "Desk phone", "practice-v2": "Next release"}


@pytest.mark.parametrize("name", SCENES)
async def test_a_proposal_is_dragged_to_another_row(qt_loop, monkeypatch, name):
    settings, instruction, thought = SCENES[name]
    monkeypatch.setenv("PASSWORD", "tapdeck123")

    def tap(label, words=""):
        def reply(_):
            x, y = centre(me.runs.session._seen.tree, label)
            return f'{words}\n{{"kind": "tap", "x": {x + 200 * bool(words)}, "y": {y}}}'

        return reply

    script = (
        {"kind": "open", "app": "Shop"},
        tap("Username"),
        {"kind": "type", "text": "demo"},
        tap("Password"),
        {"kind": "type", "text": "${PASSWORD}", "submit": True},
        tap("Matcha", thought),
    )
    with LoopbackEndpoint(*script) as endpoint:
        profile = Profile(name="scripted", base_url=endpoint.url, model="scripted", subgoals=False)
        async with opened((1440, 900), profiles=[profile], agent="scripted", **settings) as me:
            me.instruct(instruction)
            for _ in script[:-1]:
                await me.approve("")
            review = (await me.proposal("")).review
            proposal = review.step.proposal
            me.drag((proposal.x, proposal.y), (700, centre(review.observation.tree, "Sencha 100 g")[1]))
            assert "Sencha 100 g" in me.words()
            await me.shot(name)


async def test_a_suite_runs_on_two_phones(tmp_path):
    cases, waits = tmp_path / "smoke-tests", "- extendedWaitUntil: {visible: %s, timeout: %d}"
    notes = "- launchApp: {clearState: true}\n- tapOn: New note"
    flow(cases, "- launchApp\n- assertVisible: New note", name="Open the notes.yaml")
    flow(cases, "- launchApp\n- assertVisible: Username", name="Open the shop.yaml", app=SHOP)
    flow(cases, "- launchApp", waits % ("Forgot password", 500), name="Reset a password.yaml", app=SHOP)
    flow(cases, notes, "- inputText: ${TITLE}\n- assertVisible: ${TITLE}", name="Save a note.yaml")
    (cases / "Save a note.data.csv").write_text("TITLE\nGroceries\nHoliday plans\n")
    flow(cases, notes, waits % ("Synced", 120_000), name="Sync the notes.yaml")
    flow(cases, "- launchApp", waits % ("On its way", 120_000), name="Track an order.yaml", app=SHOP)
    flow(cases, SIGN_IN, name="Use a coupon.yaml", app=SHOP)
    async with opened(theme="light", nicknames=PHONES) as me:
        me.click(me.window.top.views.buttons[6])
        view = me.window.suites
        view.suites.start(SuitePlan(cases, list(PHONES)))
        await until(lambda: [line.message[:6] for line in view.lines[5:7]] == ["Step 2", "Step 1"], 90)
        assert view.tally.text() == "5 of 8 done · 4 passed, 1 failed"
        view.cases.selectRow(2)
        await me.shot("suite-running")


async def test_two_phones_wait_in_the_overview():
    async with opened(theme="dark", nicknames=PHONES) as me:
        for serial, app, target in (("practice", "Notes", "New note"), ("practice-v2", "Shop", "Username")):
            me.window.live.show(serial)
            one = Operator(me.window)
            await until(lambda one=one: one.mirror.frame)
            one.instruct(f"open {app}; tap {target}")
            await one.approve("Open")
            await one.proposal("Tap")
        me.click(me.window.strip.overview)
        assert len(me.window.overview.requests.widgets) == 2
        await me.shot("overview")
