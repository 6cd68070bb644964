"""Our client against the wire phone, through the real adb."""

import asyncio

import pytest

from console_app.clock import Clock
from console_app.config.risk_rules import RiskRules
from console_app.config.settings import Settings, Video
from console_app.device.adb_server import AdbServer
from console_app.device.android import automator, screen
from console_app.device.android.screencap import NoPicture
from console_app.device.connect import connect
from console_app.errors import BadInput, CouldNotRun
from console_app.session.gate import Gate
from console_app.session.observation import Observation, Settled
from console_app.session.secrets import Secrets
from tapdeck_agents.actions import DoubleTap, Drag, Key, LongPress, Open, Swipe, Tap, Type
from tests.support.rig import APPROVE, NOTE, SIGN_IN, ScriptedAgent, ScriptedOperator, centre, rigged, until
from tests.support.wire_phone import AWKWARD, Habits

HOSTILE = "a b%s 'c' \"d\" $(reboot); e&f|g\\h"
STAY_ON = "stay_on_while_plugged_in"


def small(**habits):
    """A small video keeps the wire phone's encoder cheap."""
    return Habits(video_max_size=800, **habits)


def tap(name):
    return lambda turn: Tap(*centre(turn.screen.tree, name))


def typing(text):
    return ScriptedAgent(Open("Notes"), tap("New note"), Type(text))


@pytest.fixture
def no_scrcpy(monkeypatch):
    monkeypatch.setenv("SCRCPY_SERVER_PATH", "missing")


@pytest.mark.parametrize("version", ["4.1", "3.3.4"])
async def test_a_run_over_scrcpy_and_the_phone_left_as_it_was(plug, version):
    phone = plug(Habits(scrcpy_version=version))
    settings = Settings(phones={phone.serial: Video(max_size=1024, max_fps=30, megabits=2)})
    async with rigged(phone, settings) as rig:
        assert (phone.scrcpy_options["max_fps"], phone.scrcpy_options["video_bit_rate"]) == ("30", "2000000")
        assert (await rig.run(NOTE.replace("milk", "牛奶 é ☕ milk"))).status == "done"
        assert await rig.shows("牛奶 é ☕ milk")
        assert (rig.device.mode, rig.device.notice, rig.device.feed.latest.size[1]) == (
            f"scrcpy {version}",
            "",
            1024,
        )
        assert phone.settings[STAY_ON] != "0"
        assert (await rig.steps())[2].note == "Pasted and read back."
    assert not any(command.startswith("input") for command in phone.commands)
    await until(lambda: not phone.scrcpy_running and not phone.u2_running and phone.settings[STAY_ON] == "0")
    assert phone.unknown == []


@pytest.mark.parametrize("version", ["4.1", "3.3.4"])
async def test_rotation_voids_the_approval_and_taps_then_land_in_landscape(plug, version):
    phone = plug(small(scrcpy_version=version))
    async with rigged(phone) as rig:

        async def rotate_first(_):
            phone.rotate()
            await until(lambda: rig.device.feed.latest.landscape)
            return APPROVE

        await rig.run("go", ScriptedAgent(tap("Notes"), tap("Notes")), ScriptedOperator(rotate_first))
        steps = await rig.steps()
    assert (steps[0].note, steps[1].outcome) == ("While it waited, the screen rotated.", "performed")
    assert (len(phone.taps), phone.screens.foreground) == (1, "dev.tapdeck.notes")


async def test_a_run_and_its_replay_on_the_awkward_phone(plug):
    phone = plug(AWKWARD())
    async with rigged(phone) as rig:

        async def slowly(_):
            await asyncio.sleep(1.2)  # The clock ticks and the cursor blinks meanwhile.
            return APPROVE

        # Enter, because the keyboard may cover the button.
        instruction = SIGN_IN.replace("tap Sign in", "press Enter")
        ending = await rig.run(instruction, reviewer=ScriptedOperator(APPROVE, APPROVE, slowly, slowly))
        assert [s.outcome for s in await rig.steps()] == ["performed"] * 7, ending
        assert await rig.shows("Matcha")
        assert "tapdeck123" not in phone.clipboard
        phone.screens.restore({})
        assert (await rig.replay(secrets={"PASSWORD": "tapdeck123"})).status == "passed"
    assert len(phone.taps) == 4


@pytest.mark.parametrize("habits", [{"paste_refused": "always"}, {"stale_clipboard": True}])
@pytest.mark.usefixtures("brisk")
async def test_keys_take_over_when_pasting_does_not_work(plug, habits):
    phone = plug(small(**habits))
    phone.clipboard = "old clipboard"
    async with rigged(phone) as rig:
        agent = typing(HOSTILE)
        agent.script.append(Type("牛奶"))
        await rig.run("go", agent)
        steps = await rig.steps()
        assert (await rig.tree()).field.text == HOSTILE
    assert (steps[2].note, steps[3].outcome) == ("Typed as keys and read back.", "failed")


@pytest.mark.usefixtures("no_scrcpy", "brisk")
async def test_without_scrcpy_it_says_so_and_text_stays_out_of_the_shell(plug):
    phone = plug(Habits(no_u2=True, xiaomi_noise=True))
    async with rigged(phone) as rig:
        assert "Using screencap and input" in rig.device.notice
        assert phone.settings[STAY_ON] == "7"
        await rig.run("go", typing(HOSTILE))
        assert (await rig.tree()).field.text == HOSTILE
    assert (phone.settings[STAY_ON], phone.unknown) == ("0", [])


@pytest.mark.usefixtures("no_scrcpy", "brisk")
async def test_without_scrcpy_chinese_goes_through_uiautomator2s_clipboard(plug):
    async with rigged(plug()) as rig:
        await rig.run("go", typing("牛奶 ☕"))
        assert (await rig.tree()).field.text == "牛奶 ☕"


@pytest.mark.parametrize("server", ["scrcpy", "none"])
async def test_every_gesture_arrives(plug, monkeypatch, server):
    if server == "none":
        monkeypatch.setenv("SCRCPY_SERVER_PATH", "missing")
    phone = plug(small())
    # Far from both a tap and the long press, so that a busy computer makes neither into the other.
    monkeypatch.setattr("tests.support.wire_phone.dispatcher.LONG_PRESS_SECONDS", 2)
    actions = [
        DoubleTap(500, 900),
        LongPress(100, 900, 4),
        Swipe(500, 900, 500, 700),
        Drag(100, 800, 900, 800),
        Key("back"),
    ]
    async with rigged(phone) as rig:
        # Straight through the gate, since a session would wait after each for a screen that does not move.
        gate, view = Gate(rig.device, rig.clock, Secrets()), Observation(Settled(await rig.device.frame()))
        for action in actions:
            await gate.perform(action, view)
        await until(lambda: ("key", 4) in phone.inputs)
    ends = [i[2:] for i in phone.inputs if i[0] == "touch" and i[1] == "up"]
    expected = [(540, 2160), (540, 2160), (108, 2160), (540, 1680), (972, 1920)]
    assert ends == [pytest.approx(point, abs=4) for point in expected]
    assert (len(phone.taps), phone.inputs[-1], phone.finger_down) == (2, ("key", 4), False)


@pytest.mark.usefixtures("no_scrcpy")
async def test_the_stay_awake_setting_is_put_back_after_a_crash(plug):
    phone = plug()
    phone.settings[STAY_ON] = "2"
    async with rigged(phone) as rig:
        adb = rig.device._adb
    await screen.hold(adb)
    async with rigged(phone):
        assert phone.settings[STAY_ON] == "7"
    assert phone.settings[STAY_ON] == "2"


async def test_a_server_of_another_version_is_explained(plug, monkeypatch):
    phone = plug(small(scrcpy_version="3.3.4"))
    monkeypatch.setenv("SCRCPY_SERVER_VERSION", "4.1")
    async with rigged(phone) as rig:
        assert "(3.3.4) does not match" in rig.device.notice
        assert (await rig.device.frame()).size == (1080, 2400)


async def test_the_model_never_gets_a_frame_from_before_the_action(plug):
    phone = plug(small())
    async with rigged(phone) as rig:
        await until(lambda: rig.device.feed.latest and rig.device.feed.latest.size[1] == 800)
        phone.habits.frozen_video = True
        agent = ScriptedAgent(tap("Settings"))
        await rig.run("go", agent)
    spot = (540, 2300)
    assert agent.turns[1].screen.picture.getpixel(spot) == phone.screens.picture().getpixel(spot)


async def test_a_video_that_stalls_during_review_voids_the_approval(plug, monkeypatch):
    monkeypatch.setattr("console_app.device.android.screen._SILENCE_SECONDS", 0.2)
    phone = plug(small())
    async with rigged(phone) as rig:
        await until(lambda: rig.device.feed.latest and rig.device.feed.latest.size[1] == 800)

        async def operator(_):
            phone.habits.frozen_video = True
            await rig.device.launch("dev.tapdeck.shop")
            await until(lambda: not rig.device.feed.latest.streamed)
            return APPROVE

        await rig.run("go", ScriptedAgent(tap("Notes")), ScriptedOperator(operator))
        assert (phone.taps, (await rig.steps())[0].outcome) == ([], "stale")


async def test_the_video_comes_back_when_its_server_dies(plug):
    phone = plug(small())
    async with rigged(phone) as rig:
        dead = []
        for _ in range(3):
            dead.append(phone.scrcpy_options["scid"])
            phone.kill_scrcpy()
            await until(lambda: phone.scrcpy_options["scid"] not in dead and rig.device.mode == "scrcpy 4.1")
        assert (await rig.run("tap Notes")).status == "done"
    assert len(phone.taps) == 1


@pytest.mark.parametrize(
    ("habits", "why"),
    [
        ({"hollow_tree": True}, "shows nothing of itself"),
        ({"ui_automation_taken": True}, "another tool"),
        ({"no_u2": True, "dump_not_idle": True}, "never stops moving"),
    ],
)
@pytest.mark.usefixtures("brisk")
async def test_with_no_tree_auto_run_pauses_and_says_why(plug, habits, why):
    phone = plug(small(**habits))
    async with rigged(phone) as rig:
        ending = await rig.run("go", ScriptedAgent(Tap(500, 490)), rig.auto())
    assert (ending.reason, phone.taps) == ("risky", [])
    assert why in ending.message


@pytest.mark.usefixtures("brisk", "impatient")
async def test_with_no_tree_a_waived_run_works_and_replays_by_picture(plug):
    phone = plug(small(hollow_tree=True))
    async with rigged(phone) as rig:
        rules = RiskRules(blind_apps=["dev.tapdeck.launcher"])
        assert (await rig.run("go", ScriptedAgent(Tap(500, 490)), rig.auto(rules))).status == "done"
        recorded = rig.session.record.id
        phone.screens.restore({})
        assert (await rig.replay()).status == "passed"
        phone.screens.press("recents")
        assert "picture differs" in (await rig.replay(recorded)).message
    assert len(phone.taps) == 2


async def test_uiautomator2_is_stopped_when_idle_and_starts_again(plug, monkeypatch):
    monkeypatch.setattr(automator, "IDLE_SECONDS", 0.2)
    phone = plug(small(empty_trees=1))
    async with rigged(phone) as rig:
        assert await rig.shows("Notes")
        await until(lambda: not phone.u2_running)
        assert await rig.shows("Notes")
    assert sum("com.wetest.uia2.Main" in command for command in phone.commands) >= 2


@pytest.mark.parametrize("server", ["scrcpy", "none"])
async def test_refused_input_names_the_setting(plug, monkeypatch, server):
    if server == "none":
        monkeypatch.setenv("SCRCPY_SERVER_PATH", "missing")
    async with rigged(plug(small(input_refused=True))) as rig:
        ending = await rig.run("tap Notes")
        assert (await rig.steps())[0].outcome != "performed"
    assert ending.status == "could_not_run"
    assert "USB debugging (Security settings)" in ending.message


@pytest.mark.usefixtures("no_scrcpy")
async def test_a_picture_is_never_invented(plug):
    async with rigged(plug(Habits(secure_screen=True))) as rig:
        with pytest.raises(NoPicture, match="forbid capture"):
            await rig.device.frame()


async def test_unplugging_ends_the_run_with_the_cause(plug):
    phone = plug(small())
    async with rigged(phone) as rig:

        async def unplug_first(_):
            phone.drop()
            await until(lambda: rig.device.mode == "screencap")
            return APPROVE

        ending = await rig.run("tap Notes", reviewer=ScriptedOperator(unplug_first))
        assert (await rig.steps())[0].outcome == "not_performed"
    assert (ending.status, phone.taps) == ("could_not_run", [])
    assert "Lost the phone" in ending.message


async def test_plugging_and_unplugging_are_followed(plug, adb):
    seen = []

    async def follow():
        async for phones in AdbServer().follow(Clock()):
            seen.append([(phone.serial, phone.status) for phone in phones])

    following = asyncio.create_task(follow())
    await until(lambda: seen)
    phone = plug()
    await until(lambda: seen[-1] == [(phone.serial, "ready")])
    adb.unplug(phone)
    await until(lambda: seen[-1] == [])
    following.cancel()
    assert seen[0] == []


async def test_choosing_a_phone(plug, monkeypatch):
    async def refused(serial, error, message):
        with pytest.raises(error, match=message):
            await connect(serial, Settings(), Clock())

    await refused(None, CouldNotRun, "No phone is attached.*--device practice")
    locked = plug(Habits(unauthorized=True))
    await refused(None, CouldNotRun, "Allow USB debugging")
    first, _ = plug(), plug()
    await refused(None, BadInput, "Several phones")
    await refused("other", CouldNotRun, first.serial)
    monkeypatch.setenv("ANDROID_SERIAL", locked.serial)
    await refused(None, CouldNotRun, "unauthorised")


async def test_a_screenshot_agrees_with_the_video_of_a_still_screen(plug):
    async with rigged(plug(small())) as rig:
        await until(lambda: rig.device.feed.latest and rig.device.feed.latest.size[1] == 800)
        assert (await rig.device.frame(fresh=True)).size[1] == 800
