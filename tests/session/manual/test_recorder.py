import contextlib
from unittest.mock import AsyncMock

import pytest

from console_app.session.gestures import movements, named
from console_app.session.manual.events import TextInput, Touch, Wheel
from tapdeck_agents.actions import DoubleTap, Drag, Key, LongPress, Open, Swipe, Tap
from tests.support.clock import FastClock
from tests.support.form_phone import FormPhone
from tests.support.rig import (
    APPROVE,
    SIGN_IN,
    Rig,
    ScriptedAgent,
    ScriptedOperator,
    centre,
    never,
    rigged,
    until,
)
from tests.support.wire_phone import FieldScreens, Habits, Input
from tests.support.wire_phone.text_fields import code_boxes, expiry


async def take_over_in(rig, app):
    """Steps 1 and 2 are the agent's: it opens the app, and its next proposal is withdrawn."""
    agent = ScriptedAgent(Open(app), Key("home"))
    running = rig.start("go", agent, ScriptedOperator(APPROVE, never))
    await rig.waiting_at(2)
    rig.session.take_over()
    return agent, running


@pytest.mark.parametrize(
    "action", [Tap(1, 2), LongPress(1, 2, 1.5), Swipe(5, 800, 5, 200, 0.3), Drag(100, 100, 600, 100)]
)
def test_a_performed_gesture_is_named_as_itself(action):
    assert named(list(movements(action))) == action


@pytest.mark.usefixtures("brisk")
async def test_what_was_done_by_hand_becomes_steps_and_the_agent_is_told():
    async with rigged() as rig:
        agent, running = await take_over_in(rig, "Notes")
        rig.tap(*centre(await rig.tree(), "New note"))
        await rig.hand_rests(3)
        for event in (TextInput("牛"), TextInput("x"), Key("backspace"), TextInput("奶")):
            rig.session.hand.send(event)
        await until(
            lambda: rig.session.log.steps[-1].title == "Type “牛奶”" and rig.session.log.steps[-1].after
        )
        rig.tap(*centre(await rig.tree(), "Save"))
        rig.session.hand_back()
        assert (await running).status == "done"
        steps = await rig.steps()
        assert (steps[1].outcome, steps[1].note) == ("not_performed", "The operator took over.")
        assert [s.title for s in steps[2:5]] == ["Tap “New note”", "Type “牛奶”", "Tap “Save”"]
        assert [event.how for event in agent.turns[-1].history] == ["performed", *["by_hand"] * 3]
        assert (await rig.replay()).status == "passed"
        assert await rig.shows("牛奶")


async def test_a_gesture_is_in_the_log_at_finger_down_and_stop_lifts_it():
    async with rigged() as rig:
        _, running = await take_over_in(rig, "Notes")
        rig.session.hand.send(Touch("down", *centre(await rig.tree(), "New note"), False, 0))
        await rig.waiting_at(3)
        await rig.session.log.flush()
        assert (await rig.steps())[2].outcome == "intended"
        rig.session.stop()
        assert (await running).status == "stopped"
        assert (await rig.steps())[2].outcome == "cut_short"
        assert await rig.shows("New note")


@pytest.mark.usefixtures("brisk")
async def test_double_taps_and_wheel_turns_are_each_one_step():
    async with rigged() as rig:
        await rig.run(SIGN_IN)
        _, running = await take_over_in(rig, "Shop")
        hand = rig.session.hand
        for at, phase in enumerate(["down", "up"] * 2):
            hand.send(Touch(phase, 500, 60, False, at / 20))
        for _ in range(3):
            hand.send(Wheel(500, 600, 0, -1))
        rig.session.hand_back()
        await running
        assert [s.action for s in await rig.steps()][2:4] == [
            DoubleTap(500, 60),
            Swipe(500, 705, 500, 495, 1.0),
        ]


@pytest.mark.usefixtures("brisk")
async def test_taking_over_drops_the_request_in_flight_and_the_literal_agent_follows_along():
    async with rigged() as rig:
        running = rig.start("open Notes; tap New note; type milk", reviewer=ScriptedOperator(APPROVE, never))
        await rig.waiting_at(2)
        rig.session.take_over()
        rig.tap(*centre(await rig.tree(), "New note"))
        rig.session.hand_back()
        assert (await running).status == "done"
        assert (await rig.titles())[2:] == ["Tap “New note”", "Type “milk”", "Done"]


@pytest.mark.usefixtures("brisk")
async def test_a_password_typed_before_any_tree_was_read_never_reaches_the_log():
    async with rigged() as rig:
        _, running = await take_over_in(rig, "Shop")
        rig.tap(*centre(await rig.tree(), "Password"))
        rig.session.hand.send(TextInput("hunter2"))
        rig.tap(*centre(await rig.tree(), "Username"))
        rig.session.hand_back()
        await running
        assert (await rig.titles())[3] == "Type “${PASSWORD}”"
        assert b"hunter2" not in rig.bytes_on_disk()


def tap_keys(rig, phone, keys):
    for key in keys:
        x, y = phone.key_point(key)
        rig.tap(round(x / 1.08), round(y / 2.4))


@pytest.mark.usefixtures("brisk")
@pytest.mark.parametrize(("habits", "patient"), [({}, True), ({}, False), ({"no_u2": True}, False)])
async def test_taps_on_the_phones_keyboard_become_one_type_step(plug, habits, patient):
    phone = plug(Habits(system_windows=True, video_max_size=800, **habits))
    async with rigged(phone) as rig:
        _, running = await take_over_in(rig, "Notes")
        rig.tap(*centre(await rig.tree(), "New note"))
        if patient:
            await rig.hand_rests(3)
        else:
            phone.habits.tree_seconds = phone.habits.dump_seconds = 0.7
            await until(lambda: 'focused="true"' in phone.screens.xml())
            await rig.clock.sleep(0.3)
        tap_keys(rig, phone, ["m", "i", "k", "Delete", "l", "k"])
        rig.session.hand_back()
        await running
        assert (await rig.titles())[2:] == ["Tap “New note”", "Type “milk”", "Done"]


@pytest.mark.usefixtures("brisk")
async def test_a_key_tapped_while_the_video_still_shows_the_screen_before_is_typing_too(plug, monkeypatch):
    phone = plug(Habits(system_windows=True, video_max_size=800))
    async with rigged(phone) as rig:
        _, running = await take_over_in(rig, "Notes")
        await until(lambda: rig.session.hand)
        point, old = centre(await rig.tree(), "New note"), await rig.device.frame()
        with monkeypatch.context() as behind:
            behind.setattr(rig.device, "frame", AsyncMock(return_value=old))
            rig.tap(*point)
            await until(lambda: 'focused="true"' in phone.screens.xml())
            tap_keys(rig, phone, "mi")
            await until(lambda: 'text="mi"' in phone.screens.xml())
        tap_keys(rig, phone, "lk")
        rig.session.hand_back()
        await running
        assert (await rig.titles())[2:] == ["Tap “New note”", "Type “milk”", "Done"]


@pytest.mark.usefixtures("brisk")
async def test_a_tap_that_opens_the_keyboard_is_no_key_though_it_follows_one_that_did_nothing(plug):
    screens = FieldScreens(*(Input(f"field{n}") for n in range(9)), focus=None)
    screens.touch = lambda phase, x, y, touch=screens.touch: y > 400 and touch(phase, x, y)
    async with rigged(plug(Habits(system_windows=True), screens)) as rig:
        _, running = await take_over_in(rig, "Form")
        rig.tap(500, 200)
        rig.tap(500, 760)
        await until(lambda: screens.focus == 8)
        rig.session.hand_back()
        await running
        assert [step.action for step in await rig.steps()][2:4] == [Tap(500, 200), Tap(500, 760)]


@pytest.mark.parametrize(
    ("fields", "habits", "pieces", "outcome", "holds"),
    [
        (code_boxes(), {}, ["73", "5102"], ("performed", "verified"), "735102"),
        ([Input("date", formats=expiry)], {}, ["1128"], ("performed", "altered"), "11/28"),
        ([Input("name", pastes="ctrl+v")], {}, ["牛", "a", "1"], ("performed", "verified"), "牛a1"),
        ([Input("name", pastes="refused")], {"pinyin_keyboard": True}, ["a", "1"], ("failed", ""), "1"),
    ],
)
async def test_typing_by_hand_takes_the_same_way_and_is_read_back(fields, habits, pieces, outcome, holds):
    clock, screens = FastClock(), FieldScreens(*fields)
    rig = Rig(FormPhone(screens, clock, Habits(**habits)), clock)
    with contextlib.closing(rig.store):
        _, running = await take_over_in(rig, "Form")
        for piece in pieces:
            rig.session.hand.send(TextInput(piece))
            await until(lambda: rig.session.log.steps[-1].title.endswith(f"{piece}”"))  # noqa: B023
        rig.session.hand_back()
        await running
        step = (await rig.steps())[2]
    assert ((step.outcome, step.verification), step.field_text, screens.text) == (outcome, holds, holds)


@pytest.mark.parametrize("fields", [code_boxes(), [Input("terminal", cls="View")]], ids=["boxes", "view"])
async def test_the_phones_keyboard_is_recorded_in_code_boxes_and_custom_views(fields):
    clock = FastClock()
    rig = Rig(FormPhone(FieldScreens(*fields), clock, Habits(system_windows=True)), clock)
    with contextlib.closing(rig.store):
        _, running = await take_over_in(rig, "Form")
        for key in "code":
            x, y = rig.device.wire.key_point(key)
            rig.tap(round(x / 0.36), round(y / 0.8))
        rig.session.hand_back()
        await running
        assert (await rig.titles())[2:] == ["Type “code”", "Done"]


@pytest.mark.usefixtures("brisk")
async def test_a_password_on_the_phones_keyboard_leaves_no_points_behind(plug):
    phone = plug(Habits(system_windows=True, video_max_size=800))
    async with rigged(phone) as rig:
        _, running = await take_over_in(rig, "Shop")
        rig.tap(*centre(await rig.tree(), "Password"))
        await rig.hand_rests(3)
        tap_keys(rig, phone, "secret")
        rig.session.hand_back()
        await running
        assert (await rig.titles())[2:] == ["Tap “Password”", "Type “${PASSWORD}”", "Done"]


@pytest.mark.usefixtures("brisk")
async def test_live_typing_falls_back_to_keys_when_the_field_refuses_a_paste(plug):
    phone = plug(Habits(paste_refused="always", video_max_size=800))
    async with rigged(phone) as rig:
        _, running = await take_over_in(rig, "Notes")
        rig.tap(*centre(await rig.tree(), "New note"))
        await rig.hand_rests(3)
        rig.session.hand.send(TextInput("milk"))
        rig.session.hand_back()
        await running
        assert (await rig.tree()).field.text == "milk"
