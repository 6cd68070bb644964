"""The explorer, on the practice phone."""

import asyncio

import pytest

from console_app.config.profiles import Profile
from console_app.config.risk_rules import RiskRules
from console_app.config.settings import Settings
from console_app.device.base import Inspection
from console_app.graphs.explorer import Explorer, ExplorerLimits
from console_app.session.agents import open_adviser
from tapdeck_agents.actions import Key, Open, Tap
from tests.support.endpoint import LoopbackEndpoint
from tests.support.rig import NOTE, centre, rigged, until

pytestmark = pytest.mark.usefixtures("brisk")

SHOP = "dev.tapdeck.shop"


async def explore(rig, app, chosen=None, **limits):
    rules, limits = RiskRules(), ExplorerLimits(**limits)
    explorer = await Explorer.of(rig.device, app, limits, rules, chosen)
    approvals = rig.auto(explorer.rules, allow_risky=limits.allow_risky)
    return await explorer.run(rig.open(explorer.info, approvals)), explorer.counts


def tried(rig):
    return [(step.reasoning[-2], step.title) for step in rig.session.log.steps if "depth" in step.reasoning]


async def test_it_goes_breadth_first_and_leaves_risky_controls_alone():
    async with rigged() as rig:
        await rig.run(NOTE)
        ending, counts = await explore(rig, "Notes", depth=2)
        depths = [depth for depth, _ in tried(rig)]
        assert (ending.status, ending.reason, counts["lost"]) == ("done", "", 0)
        # The other editor's Back and Save come last.
        assert depths == sorted(depths)
        assert [title for _, title in tried(rig)][-2:] == ["Tap “Back”", "Tap “Save”"]
        assert set(depths) == {"1", "2"}
        refused = [step.title for step in await rig.steps() if step.decision == "rejected"]
        assert refused == ["Tap “Delete”"] * 2
        await rig.device.manager.stop("dev.tapdeck.notes")
        await rig.device.launch("dev.tapdeck.notes")
        assert await rig.shows("milk")


async def test_it_never_acts_outside_the_app():
    async with rigged() as rig:
        ending, counts = await explore(rig, "Notes", trajectories=1)
        assert (ending.reason, counts["trajectories"]) == ("trajectories", 1)
        touch = rig.device.touch

        async def leading_out(phase, x, y, *, landscape):
            await touch(phase, x, y, landscape=landscape)
            if phase == "up" and await rig.shows("This phone is simulated"):
                await rig.device.launch(SHOP)

        rig.device.touch = leading_out
        _, counts = await explore(rig, "Settings", depth=2)
        assert counts["outside"] == 1
        for step in await rig.steps():
            if (await rig.sessions.screen(rig.session.record.id, step.before)).app == SHOP:
                assert step.action is None or isinstance(step.action, Open | Key)


async def test_with_no_tree_the_model_finds_the_controls():
    async with rigged() as rig:
        await rig.device.launch("dev.tapdeck.settings")
        about = centre(await rig.tree(), "About phone")

        async def blind():
            return Inspection(await rig.device.foreground(), None, "it has none")

        rig.device.inspect = blind
        assert (await explore(rig, "Settings"))[0].reason == "no_tree"
        replies = [{"controls": ["About phone", "Pay now", 7]}, {"kind": "tap", "x": about[0], "y": about[1]}]
        with LoopbackEndpoint(*replies, *replies, {"kind": "tap", "x": 500, "y": 900}) as endpoint:
            settings = Settings(profiles=[Profile(name="m", base_url=endpoint.url, model="m")])
            async with open_adviser("m", settings) as chosen:
                assert "--allow-blind" in (await explore(rig, "Settings", chosen))[0].message
                _, counts = await explore(rig, "Settings", chosen, depth=1, allow_blind=True)
        assert (counts["screens"], counts["trajectories"], counts["risky"]) == (2, 1, 1)
        taps = [s.action for s in await rig.steps() if isinstance(s.action, Tap)]
        assert taps == [Tap(*about)]


async def test_stop_ends_it():
    async with rigged() as rig:
        running = asyncio.create_task(explore(rig, "Settings"))
        await until(lambda: rig.session and tried(rig))
        rig.session.stop()
        ending, counts = await running
        assert (ending.status, counts["trajectories"] < 4) == ("stopped", True)


async def test_a_real_phones_wifi_is_left_alone_and_a_switch_that_it_stops_at_is_named():
    async with rigged() as rig:
        touch = rig.device.touch

        async def stopping(phase, x, y, *, landscape):
            await touch(phase, x, y, landscape=landscape)
            if phase == "up" and "Wi-Fi" in rig.session.log.steps[-1].title:
                rig.session.stop()

        rig.device.touch = stopping
        assert "“Wi-Fi” may be left switched" in (await explore(rig, "Settings", depth=2))[0].message
        rig.device.serial = "R58M"
        ending, _ = await explore(rig, "Settings", depth=2)
        assert ending.status == "done"
        assert any("“Wi-Fi” may cut the phone off" in step.note for step in await rig.steps())
