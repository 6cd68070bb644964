"""SIGKILL at random moments of a run on the wire phone."""

import asyncio
import signal
import time
from contextlib import closing

import pytest

from console_app.store.database import Store
from console_app.store.reader import Sessions
from tests.support.endpoint import LoopbackEndpoint
from tests.support.faults import FULL, logged, received, seeded
from tests.support.flows import flow
from tests.support.forked import Forked, needs_fork
from tests.support.rig import rigged, until
from tests.support.wire_phone import Habits

#: Each batch begins with no database.
BATCHES, KILLS = (40, 5) if FULL else (1, 2)
REPLIES = (
    {"kind": "swipe", "x": 500, "y": 800, "x2": 500, "y2": 700},
    {"kind": "open", "app": "dev.tapdeck.notes"},
    {"kind": "tap", "x": 500, "y": 930},
    {"kind": "type", "text": "牛奶"},
    {"kind": "key", "key": "home"},
    {"kind": "done"},
)
FLOW = "- launchApp\n- tapOn: New note\n- inputText: 牛奶\n- swipe: {direction: UP}\n- pressKey: Home"
ACTIONS = len(REPLIES) - 1


def choose_moment(random, phone):
    """A condition and a delay. Tied to what the phone has seen, so that a slow machine changes little."""
    kind = random.choices(("start", "command", "input"), (1, 4, 4))[0]
    if kind == "start":
        return lambda: True, random.uniform(0, 0.3)
    if kind == "command":
        count = random.randint(1, 28)
        return lambda: len(phone.commands) >= count, random.uniform(0, 0.3)
    count = random.randint(1, ACTIONS)
    return lambda: len(received(phone)) >= count, random.choice((0, random.uniform(0, 0.5)))


async def kill_at(child, condition, delay):
    """False if it had ended by then."""
    while child.process.is_alive() and not condition():
        time.sleep(0.001)
    time.sleep(delay)
    child.process.kill()
    ran = await asyncio.to_thread(child.ended)
    assert ran.code in (0, -signal.SIGKILL), ran
    return ran.code != 0


async def check_log(phone, known):
    """Returns what became of the session."""
    with closing(Store()) as store:
        sessions = Sessions(store)
        found = {summary.session.id: summary.session for summary in await sessions.search()}
        assert await store.run(lambda db: db.execute("PRAGMA integrity_check").fetchall()) == [("ok",)]
        assert {name: found[name] for name in known} == known, "the earlier sessions are as they were"
        new = [session for name, session in found.items() if name not in known]
        known.update(found)
        if not new:
            assert (received(phone), phone.managed) == ([], [])
            return "before the session began"
        (session,) = new
        steps = await sessions.steps(session.id)
    got, intended = received(phone), logged(steps)
    assert got in (intended, intended[:-1]), "only the last intent can have been kept from the phone"
    if session.status == "interrupted":
        return "interrupted"
    assert (session.status in ("done", "passed"), len(got)) == (True, ACTIONS), session
    return "after the session ended"


@needs_fork
@pytest.mark.parametrize("batch", range(BATCHES))
async def test_after_a_kill_the_log_opens_and_holds_every_input(plug, tmp_path, batch, record_property):
    phone, random, known, kills = plug(Habits(video_max_size=480)), seeded("kills", batch), {}, 0
    with LoopbackEndpoint() as endpoint:
        while kills < KILLS:
            phone.screens.restore({})
            for record in (phone.inputs, phone.commands, phone.managed):
                record.clear()
            endpoint.script[:] = REPLIES
            moment = choose_moment(random, phone)
            if kills == 0 and not FULL:
                moment = lambda: phone.finger_down, 0
            command = (
                ("replay", flow(tmp_path, FLOW)) if kills % 2 else ("run", "go", "--auto", "--allow-risky")
            )
            killed = await kill_at(Forked(*command, "--device", phone.serial, **endpoint.env), *moment)
            await until(lambda: not phone.scrcpy_running and not phone.u2_running)
            fate = await check_log(phone, known)
            if killed:
                kills += 1
                record_property("kills", 1)
                record_property(f"kills: {fate}", 1)
                record_property("kills: inputs checked", len(received(phone)))
                record_property("kills: with a finger down", int(phone.finger_down))
            if phone.finger_down:
                taps = len(phone.taps)
                async with rigged(phone):
                    assert (phone.finger_down, len(phone.taps)) == (False, taps), "connecting lifts it"
