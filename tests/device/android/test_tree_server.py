"""uiautomator2's server opens a phone to its network, so it needs consent and must not be left running."""

import asyncio
import os
import signal
import subprocess
import threading

import pytest

from console_app import api
from console_app.clock import Clock
from console_app.config.settings import Settings, load_settings, settings_path
from console_app.device.connect import connect
from tapdeck_agents.actions import Open, Tap, Type
from tests.support.cli import TAPDECK, tapdeck
from tests.support.endpoint import HANG, LoopbackEndpoint
from tests.support.flows import flow, play
from tests.support.rig import NOTE, ScriptedAgent, centre, rigged, until
from tests.support.wire_phone import Habits
from tests.support.wire_phone.pages import TextPages
from tests.support.wire_phone.waiting import eventually

ALLOW = "tapdeck tree-server allow"
TILL = TextPages.foreground


def physical(**habits):
    return Habits(video_max_size=400, physical=True, **habits)


def till(*lines):
    return TextPages([*lines, "Next"], ["Thanks", "Close"])


def launches(phone):
    return sum("uia2.Main" in command for command in phone.commands)


def status(phone, *answer):
    said = tapdeck("tree-server", *answer, "--device", phone.serial, "--json").json
    return said["allowed"], said["basis"]


@pytest.mark.parametrize("sdk", [34, 36])
def test_a_physical_phone_runs_saves_and_replays_with_the_stock_dump(plug, brisk, tmp_path, sdk):
    phone, case = plug(physical(sdk=sdk)), tmp_path / "note.yaml"
    start = phone.screens.snapshot()
    ran = tapdeck("run", NOTE.replace("milk", "牛奶 🎉"), "--auto", "--json")
    assert (ran.json["status"], ran.json["unverified"]) == ("done", 0), ran.err
    assert "slower and hears no toasts" in ran.err
    assert tapdeck("save", ran.json["session"], case).code == 0
    phone.screens.restore(start)
    replayed = tapdeck("replay", case if sdk == 34 else ran.json["session"], "--json")
    assert replayed.json["status"] == "passed", replayed.err
    assert (launches(phone), phone.files.keys() & {"/data/local/tmp/u2.jar"}, phone.unknown) == (0, set(), [])


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_session_replays_with_the_other_dump_though_only_one_keeps_emoji(plug, brisk, allowed):
    screens = TextPages(["Hello 👋", "Next 🎉"], ["Thanks 🙏", "Close"])
    async with rigged(plug(physical(), screens)) as rig:
        await rig.device.tree_server.remember(allowed)
        await rig.run("go on", ScriptedAgent(Tap(500, 895)))
        await rig.device.tree_server.remember(not allowed)
        screens.at = 0
        assert ((await rig.replay()).status, rig.session.record.differences, screens.at) == ("passed", [], 1)


def test_the_doctor_and_the_api_do_not_start_it_unasked(plug, brisk, tmp_path):
    phone = plug(physical(), till("Total"))
    findings = tapdeck("doctor", "--json").json["findings"]
    assert [ALLOW in f["fix"] for f in findings if f["id"] == "tree.stock"] == [True]
    result = api.run_case(flow(tmp_path, "- assertNotVisible: Sync failed", app=TILL))
    assert (result.status, result.unverified, launches(phone)) == ("passed", 1, 0)


@pytest.mark.parametrize("sdk", [30, 34])
def test_an_emulator_is_allowed_until_it_is_denied(plug, sdk):
    phone = plug(Habits(sdk=sdk))
    assert [status(phone), status(phone, "deny"), status(phone, "forget")] == [
        (True, "emulator"),
        (False, "answer"),
        (True, "emulator"),
    ]


def test_the_answer_follows_the_phone_and_not_its_address(plug):
    phone, by_wifi = plug(physical()), plug(physical())
    assert [status(phone), status(phone, "allow"), status(by_wifi)] == [
        (False, "default"),
        *[(True, "answer")] * 2,
    ]
    phone.habits.android_id = "77aa000000000001"  # Another phone, which even has the same serial number.
    assert status(phone) == (False, "default")
    phone.habits.android_id, phone.habits.serial_number = "", "0123456789ABCDEF"
    refused = tapdeck("tree-server", "allow", "--device", phone.serial)
    assert (refused.code, "TAPDECK_TREE_SERVER" in refused.err) == (3, True)


def test_the_variable_outranks_the_answer_and_a_bad_value_is_refused(plug, monkeypatch):
    phone = plug(physical())
    monkeypatch.setenv("TAPDECK_TREE_SERVER", " Allow")
    assert (status(phone), load_settings().tree_server) == ((True, "variable"), {})
    monkeypatch.setenv("TAPDECK_TREE_SERVER", "deny")
    assert status(phone, "allow") == (False, "variable")
    monkeypatch.setenv("TAPDECK_TREE_SERVER", "1")
    for command in (["run", "go home", "--auto"], ["tree-server"]):
        ran = tapdeck(*command)
        assert (ran.code, "TAPDECK_TREE_SERVER is “1”. Set it to allow or deny" in ran.err) == (2, True)
    assert "tree.bad_setting" in [f["id"] for f in tapdeck("doctor", "--json").json["findings"]]
    assert launches(phone) == 0


def test_the_terminal_asks_once_about_each_phone(plug, brisk, monkeypatch, tmp_path):
    monkeypatch.setattr("console_app.cli.tree_server.attended", lambda: True)
    phones = [plug(physical(serial_number=name), till("Total")) for name in ("A1", "B2")]
    for name in "ab":
        flow(tmp_path / "cases", "- assertVisible: Total", app=TILL, name=f"{name}.yaml")
    command = ("replay", tmp_path / "cases", *(word for p in phones for word in ("--device", p.serial)))
    ran = tapdeck(*command, typed="maybe\ny\n\n")
    assert (ran.code, ran.out.count("anyone on the phone's network")) == (0, 2)
    assert [status(phone) for phone in phones] == [(True, "answer"), (False, "answer")]
    assert (launches(phones[1]), phones[0].u2_running) == (0, False)
    assert "Allow it?" not in tapdeck("run", "go back", "--auto", "--device", phones[1].serial).out


async def test_it_stops_when_consent_ends_and_does_not_start_on_another_phone_at_the_address(plug):
    phone = plug(physical(), till("Total"))
    async with rigged(phone) as rig:
        await rig.device.tree_server.remember(True)
        assert (await rig.shows("Total"), phone.u2_running) == (True, True)
        saved = settings_path().read_bytes()
        settings_path().write_text("{}")
        assert (await rig.shows("Total"), phone.u2_running) == (True, False)
        settings_path().write_bytes(saved)
        assert (await rig.shows("Total"), phone.u2_running) == (True, True)
        phone.habits.serial_number, phone.habits.no_u2 = "OTHER", True
        await until(lambda: not phone.u2_running)
        phone.habits.no_u2 = False
        assert (await rig.shows("Total"), launches(phone)) == (True, 2)


@pytest.mark.parametrize(
    ("habits", "why"), [({"physical": True}, ALLOW), ({"no_u2": True}, "uiautomator2 failed"), ({}, "")]
)
async def test_a_check_that_could_have_missed_a_toast_says_so(plug, brisk, impatient, tmp_path, habits, why):
    phone = plug(Habits(video_max_size=400, **habits), till("Done 🎉"))
    commands = (
        "- assertNotVisible: Sync failed",
        "- extendedWaitUntil: {notVisible: Saving, timeout: 100}",
        "- assertNotVisible: {id: spinner}",
        "- assertVisible: Done 🎉",
        "- assertNotVisible: {text: Done 😢, enabled: true}",
        "- extendedWaitUntil: {visible: Saved, timeout: 100}",
    )
    async with rigged(phone) as rig:
        ending = await play(rig, flow(tmp_path, *commands, app=TILL))
        steps = await rig.steps()
    assert [step.outcome for step in steps] == [*["passed"] * 5, "differs"]
    assert [step.verification for step in steps] == ["unverified" if why else ""] * 2 + [""] * 4
    assert ("2 steps could not be verified" in ending.message) == bool(why)
    for said in (steps[0].note, ending.message):
        assert (why in said, "would not have been heard" in said) == (True, bool(why))


async def test_a_server_that_restarted_just_before_a_check_may_have_missed_a_toast(
    plug, brisk, tmp_path, monkeypatch
):
    monkeypatch.setattr("console_app.flows.polling.TOAST_SECONDS", 600)
    screens = till("Total")
    phone, touch = plug(Habits(video_max_size=400), screens), screens.touch

    def touch_and_fail(*event):
        touch(*event)
        phone.habits.failing_dumps = 2

    screens.touch = touch_and_fail
    async with rigged(phone) as rig:
        await play(rig, flow(tmp_path, "- tapOn: Next", "- assertNotVisible: Sync failed", app=TILL))
        check = (await rig.steps())[-1]
    assert (check.verification, "started again" in check.note) == ("unverified", True)


async def test_a_moving_screen_and_a_paste_without_scrcpy_name_the_way_to_allow_it(plug, brisk, monkeypatch):
    monkeypatch.setenv("SCRCPY_SERVER_PATH", "missing")
    phone = plug(physical())
    async with rigged(phone) as rig:
        new_note = lambda turn: Tap(*centre(turn.screen.tree, "New note"))  # noqa: E731
        await rig.run("type", ScriptedAgent(Open("Notes"), new_note, Type("tea"), Type("牛奶")))
        keys, pasted = (await rig.steps())[2:4]
        assert (keys.verification, pasted.outcome, ALLOW in pasted.note) == ("verified", "failed", True)
        assert not await rig.device.select_all()
        phone.habits.dump_not_idle = True
        assert ALLOW in (await rig.device.inspect()).no_tree
    assert launches(phone) == 0


async def test_closing_stops_a_server_that_is_still_starting(plug):
    phone = plug(Habits(video_max_size=400, u2_outlives_shell=True, round_trip=0.05), till("Total"))
    device = await connect(phone.serial, Settings(), Clock())
    looking = asyncio.create_task(device.inspect())
    await until(lambda: phone.u2_running)
    await device.close()
    await asyncio.gather(looking, return_exceptions=True)
    assert not phone.u2_running


async def test_a_second_tapdeck_leaves_a_server_that_is_in_use(plug):
    phone = plug(Habits(video_max_size=400), till("Total"))
    async with rigged(phone) as first:
        await first.tree()
        async with rigged(phone) as second:
            found = await second.device.inspect()
            assert (bool(found.tree), found.toasts_since) == (True, None)
        assert (phone.u2_running, launches(phone)) == (True, 1)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM that a process can handle")
@pytest.mark.parametrize("number", [signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_it_is_stopped_at_sigterm_and_after_a_kill_at_the_next_contact(plug, number):
    phone, asked = plug(physical(u2_outlives_shell=True), till("Total")), threading.Event()
    with LoopbackEndpoint(lambda _: asked.set() or HANG) as endpoint:
        env = os.environ | endpoint.env | {"TAPDECK_TREE_SERVER": "allow"}
        with subprocess.Popen(
            [*TAPDECK, "run", "pay", "--auto"], env=env, stdin=subprocess.DEVNULL
        ) as process:
            running = asked.wait(60) and phone.u2_running
            process.send_signal(number)
    assert (running, phone.u2_running) == (True, number == signal.SIGKILL)
    assert eventually(lambda: not phone.scrcpy_running)
    assert tapdeck("run", "go back", "--auto", "--agent", "literal").code == 0
    assert (phone.u2_running, launches(phone)) == (False, 1)
