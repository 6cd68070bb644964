"""The window meets faults: a command line beside it, adb going away, and settings that cannot be read."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from console_app.config.settings import settings_path
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from console_app.ui.views import NAMES
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint
from tests.support.faults import received
from tests.support.flows import NOTES
from tests.support.forked import Forked, needs_fork
from tests.support.rig import until
from tests.support.window import opened
from tests.support.wire_phone import Habits, RenamedScreens
from tests.ui.conftest import qt_loop  # noqa: F401 - a fixture


async def mirroring(me, phone):
    await until(lambda: "scrcpy 4.1" in me.words() and me.mirror.frame)
    phone.rotate()
    await until(lambda: me.mirror.frame and me.mirror.frame.landscape == bool(phone.display.rotation))


@needs_fork
async def test_the_window_and_the_command_line_share_a_log_and_take_turns_at_a_phone(plug):
    phone = plug(Habits(video_max_size=480))
    async with opened() as me:
        await until(lambda: "scrcpy 4.1" in me.words())
        me.instruct("go home")
        await me.proposal("Press Home")
        refused, beside = (
            Forked("run", "go back", "--auto", "--device", d) for d in (phone.serial, "practice")
        )
        refused = await asyncio.to_thread(refused.ended)
        await me.approve("Press Home")
        await me.approve("Done")
        assert (await me.ended()).status == "done"
        assert (await asyncio.to_thread(beside.ended)).code == 0
        listed = await asyncio.to_thread(tapdeck, "sessions", "--json")
    assert (refused.code, "Another Tapdeck run" in refused.err, received(phone)) == (3, True, [("key", 3)])
    assert [(session["status"], session["steps"]) for session in listed.json] == [("done", 2)] * 2


@needs_fork
async def test_the_command_line_drives_a_phone_that_the_window_is_showing(plug):
    phone = plug(Habits(video_max_size=480))
    async with opened() as me:
        await until(lambda: "scrcpy 4.1" in me.words())
        assert (await me.window.phones.device.inspect()).tree
        child = Forked("run", "tap Notes; tap New note; go back; go home", "--auto")
        await until(lambda: phone.inputs)
        me.instruct("tap Shop")
        await until(lambda: "Another Tapdeck run" in me.words())
        assert (await asyncio.to_thread(child.ended)).code == 0
        await mirroring(me, phone)
    assert len(received(phone)) == 4


@pytest.mark.parametrize("fault", ["unplug", "restart adb"])
async def test_the_mirror_comes_back_by_itself(plug, adb, fault):
    phone = plug(Habits(video_max_size=480))
    async with opened() as me:
        await until(lambda: "scrcpy 4.1" in me.words())
        me.instruct("go home")
        await me.proposal("Press Home")
        (phone.drop if fault == "unplug" else adb.restart)()
        await until(lambda: "scrcpy 4.1" not in me.words())
        await asyncio.to_thread(adb.plug, phone)
        await me.approve("Press Home")
        session = await me.ended()
        assert (session.status, "Lost the phone" in session.message) == ("could_not_run", True), session
        await mirroring(me, phone)
    assert received(phone) == []


async def test_a_label_from_the_phone_stays_text(plug, monkeypatch):
    phone = plug(Habits(video_max_size=480), RenamedScreens("<b>Go</b> <img src=x>"))
    phone.screens.launch(NOTES)
    with LoopbackEndpoint({"kind": "tap", "x": 500, "y": 930}) as endpoint:
        endpoint.set_env(monkeypatch)
        async with opened() as me:
            await until(lambda: "scrcpy 4.1" in me.words())
            me.instruct("go")
            await me.proposal("Tap")
            assert "<b>Go</b> <img src=x>" in me.words()
            for name in NAMES:  # Whether or not they have been loaded yet.
                getattr(me.window.views, name)
            assert me.window.suites and me.window.overview
            assert {label.textFormat() for label in me.window.findChildren(QLabel)} == {
                Qt.TextFormat.PlainText
            }


def test_damaged_settings_are_reported_and_never_overwritten():
    settings_path().write_bytes(b'{"profiles": [')
    preferences = Preferences(Tasks())
    preferences.choose(language="en")
    assert ("settings.json" in preferences.problem, preferences.settings.language) == (True, "en")
    assert settings_path().read_bytes() == b'{"profiles": ['
