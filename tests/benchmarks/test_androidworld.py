"""AndroidWorld with a stand-in package, and with the real one if it is named."""

import os
from types import SimpleNamespace

import pytest

from console_app.benchmarks.androidworld import AndroidWorld, _console_port
from console_app.errors import BadInput
from tests.benchmarks.worlds import MOCKED_EMULATOR, STAND_IN, install
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk")

DONE = {"kind": "done"}


@pytest.fixture
def world(tmp_path, monkeypatch):
    return install(STAND_IN, tmp_path / "world", monkeypatch)


def test_tasks_are_set_up_judged_and_torn_down_and_a_dead_bridge_spoils_one(world, fast, adb, monkeypatch):
    async def console_port(device):
        return 5556

    monkeypatch.setattr("console_app.benchmarks.androidworld._console_port", console_port)
    with LoopbackEndpoint(DONE | {"text": "30"}, DONE, {"kind": "open", "app": "Jotter"}, DONE) as model:
        model.set_env(monkeypatch)
        found = tapdeck("eval", "androidworld", "--device", "practice", "--json").json
    count, dies, endless, half, raises = results = found["results"]
    assert [r["outcome"] for r in results] == ["passed", "broken", "failed", "failed", "broken"]
    assert (count["instruction"], count["groups"]) == ("Say 30", {"difficulty": "easy"})
    assert "Say 30" in str(model.requests[0])
    assert ("ended with code 7" in dies["message"], "no database" in raises["message"]) == (True, True)
    assert (endless["details"], half["details"]["reward"]) == ({"reward": 1, "finished": False}, 0.5)
    assert (found["mean_reward"], found["rewarded_unfinished"], found["failed_tasks"]) == (0.3, 1, 2)
    assert "Started dev.tapdeck.notes" in tapdeck("sessions", "show", endless["session"], "--json").out
    pids, calls = zip(*(line.split(" ", 1) for line in (world / "log").read_text().splitlines()), strict=True)
    connect = f"connect 8556 -H 127.0.0.1 -P {adb.port} -s practice"
    torn_down = [f"tear_down {name}" for name in ("Endless", "Half", "Raises")]
    assert (list(calls), len(set(pids))) == ([connect, "tear_down Count", connect, *torn_down], 2)


async def test_it_runs_on_nothing_but_an_emulator(plug):
    emulator, phone = (
        SimpleNamespace(serial=plug(Habits(physical=p)).serial, name="") for p in (False, True)
    )
    assert await _console_port(emulator) == int(emulator.serial.rpartition(":")[2]) - 1
    with pytest.raises(BadInput, match="only on an emulator"):
        await _console_port(phone)


def test_a_task_is_known_by_its_seed_and_not_by_a_goal_that_holds_the_time(world):
    once, again, other = (AndroidWorld(None, seed, 2).tasks for seed in (1, 1, 2))
    assert [(task.id, task.max_steps) for task in once[:2]] == [("Count", 2), ("Count_1", 2)]
    assert once[0].digest == again[0].digest not in (other[0].digest, once[1].digest)


def test_a_python_without_the_package_is_named():
    ran = tapdeck("eval", "androidworld")
    assert (ran.code, "No module named 'android_world'" in " ".join(ran.err.split())) == (2, True)


@pytest.mark.skipif("TAPDECK_ANDROIDWORLD_PYTHON" not in os.environ, reason="it needs AndroidWorld")
def test_the_real_package_on_a_mocked_emulator(tmp_path, plug, monkeypatch):
    python, phone = os.environ["TAPDECK_ANDROIDWORLD_PYTHON"], plug(Habits(video_max_size=400))
    settings = install(MOCKED_EMULATOR, tmp_path / "world", monkeypatch)
    tasks = AndroidWorld(tmp_path / python, 30).tasks
    assert (len(tasks), sum(task.max_steps > 30 for task in tasks)) == (116, 21)

    def switch_on(_):
        (settings / "wifi_on").write_text("1")
        return DONE

    with LoopbackEndpoint(switch_on, DONE, DONE, DONE | {"text": "6"}) as model:
        model.set_env(monkeypatch)
        ids = "SystemWifiTurnOn,SystemWifiTurnOff,ClockTimerEntry,TasksDueNextWeek"
        flags = ("--task-id", ids, "--python", python)
        found = tapdeck("eval", "androidworld", "--device", phone.serial, *flags, "--json").json
    assert [r["outcome"] for r in found["results"]] == ["passed", "failed", "failed", "passed"]
