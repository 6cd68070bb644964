import asyncio
import dataclasses
import json
import re
from pathlib import Path

import pytest

import console_app
from console_app import BadInput, Reject, StepFailed, connect, run_benchmark, run_case, run_instruction
from console_app.device.base import Crash
from console_app.device.practice.phone import PracticeManager
from tapdeck_agents import Done, Open, Tap, Type
from tests.support.cli import tapdeck
from tests.support.flows import NOTES, flow
from tests.support.manual import DOCS, examples
from tests.support.read_log import logged

pytestmark = pytest.mark.usefixtures("fast", "brisk", "impatient")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *scripts, _ = examples("python.md", "python")  # The last is a test of its own.
    for script in scripts:
        exec(script, {"__name__": "example"})
    assert {path.name for path in tmp_path.glob("cases/*.yaml")} == {"note.yaml", "settings.yaml"}
    assert 'tests="2"' in Path("junit.xml").read_text(encoding="utf-8")
    page = (DOCS / "python.md").read_text(encoding="utf-8")
    assert [name for name in console_app.__all__ if name not in page] == ["__version__"]
    assert all(getattr(console_app, name) for name in console_app.__all__)


def test_the_fixture_logs_each_test_and_a_late_crash_fails_it(tmp_path):
    more = f"""
from console_app.device.base import Crash
from console_app.device.practice.phone import PracticeManager

def test_wrong(phone):
    phone.act(Open("Notes"))
    assert phone.observe().app == "another"

@pytest.mark.tapdeck("practice-v2", name="Mine")
def test_left(phone):
    phone.act(Open("Notes"))
    pytest.skip()

def test_crash(phone, monkeypatch):
    async def crashes_since(*_):
        return [Crash("{NOTES}", 1, "Notes crashed")]
    phone.act(Open("Notes"))
    monkeypatch.setattr(PracticeManager, "crashes_since", crashes_since)
"""
    (tmp_path / "test_app.py").write_text(examples("python.md", "python")[-1] + more, encoding="utf-8")
    failed = []

    class Watch:
        def pytest_runtest_logreport(self, report):
            failed.extend([(report.head_line, report.when)] * report.failed)

    alone = [
        "--disable-plugin-autoload",
        "-pconsole_app.pytest_plugin",
        "-pno:cacheprovider",
        "-pno:faulthandler",
        f"--rootdir={tmp_path}",
        "-s",
    ]
    pytest.main([str(tmp_path / "test_app.py"), *alone, "--tapdeck-device=practice"], [Watch()])
    assert failed == [("test_wrong", "call"), ("test_crash", "call")]
    sessions = [asyncio.run(logged(place))[0] for place in range(4)]
    assert [(s.status, s.reason) for s in sessions] == [
        ("done", ""),
        ("failed", "assertion"),
        ("stopped", "client"),
        ("failed", "app_crash"),
    ]
    assert sessions[0].instruction.endswith("test_app.py::test_about")
    assert (sessions[2].device, sessions[2].agent) == ("practice-v2", "Mine")


def test_a_step_that_did_not_happen_raises_and_a_secret_stays_a_name(monkeypatch):
    monkeypatch.setenv("CODE", "s3cret-value")
    with pytest.raises(KeyError), connect("practice") as phone:
        notes = next(element for element in phone.observe().elements if "Notes" in element.texts)
        step = phone.tap(notes)
        assert (step.target, step.before.tobytes() != step.after.tobytes()) == ("Notes", True)
        with pytest.raises(BadInput, match="seen last"):
            phone.tap(notes)
        for wrong in (
            lambda: phone.tap(dataclasses.replace(notes, number=phone.observe().elements[0].number)),
            lambda: phone.act(Open("Notes"), None),
            lambda: phone.check("Notes", seconds=float("nan")),
            lambda: connect("practice", approve=False),
        ):
            with pytest.raises(BadInput):
                wrong()
        with pytest.raises(BadInput, match="from 0 to 1000"):
            phone.act(Tap(1080, 2400))
        with pytest.raises(StepFailed, match="not on the screen"):
            phone.check("Absent", seconds=0)
        phone.tap("New note")
        with pytest.raises(StepFailed, match="types the secret") as refused:
            phone.act(Type("${CODE}"))
        assert refused.value.step.outcome == "not_performed"
        raise KeyError("s3cret-value")
    session, _ = asyncio.run(logged())
    assert (session.status, session.message) == ("failed", "KeyError: '${CODE}'")
    with pytest.raises(BadInput, match="closed"):
        phone.observe()


def test_a_crash_after_the_last_step_is_raised_on_closing(monkeypatch):
    async def crashes_since(*_):
        return [Crash(NOTES, 1, "Notes crashed")]

    with pytest.raises(StepFailed, match="Notes crashed"), connect("practice") as phone:
        phone.act(Open("Notes"))
        monkeypatch.setattr(PracticeManager, "crashes_since", crashes_since)


def test_the_agent_hears_a_rejection_and_an_unclear_approval_performs_nothing():
    def agent(turn):
        return Done(turn.history[0].note) if turn.history else Open("Shop")

    async def approve(step):
        return isinstance(step.proposal, Done) or Reject("Not the shop")

    result = run_instruction("Shop", device="practice", agent=agent, approve=approve)
    assert (result.answer, [step.outcome for step in result.steps]) == (
        "Not the shop",
        ["not_performed", "performed"],
    )
    assert json.loads(json.dumps(dataclasses.asdict(result)))["status"] == "done"
    for unclear, error in (
        (lambda _: "yes", TypeError),
        (lambda _: None, TypeError),
        (lambda _: 1 / 0, ZeroDivisionError),
    ):
        with pytest.raises(error):
            run_instruction("Shop", device="practice", agent=agent, approve=unclear)
        session, steps = asyncio.run(logged())
        assert (session.reason, [step.outcome for step in steps]) == ("client", ["not_performed"])


def test_a_healed_step_is_put_to_the_function(tmp_path):
    path, asked = tmp_path / "a.yaml", []
    with connect("practice") as phone:
        phone.act(Open("Notes"))
        phone.tap("New note")
        phone.save(path)
    for file in tmp_path.glob("a.*"):
        file.write_text(re.sub("(?i)new.note", r"\g<0>s", file.read_text()))
    result = run_case(path, device="practice", heal=True, approve=lambda step: bool(asked.append(step)))
    assert (result.ok, len(asked)) == (False, 1)


def test_an_agent_that_fails_or_is_none_says_so():
    for agent, words in ((lambda _: 1 / 0, "ZeroDivisionError"), (lambda _: "tap", "gave str")):
        result = run_instruction("Go", device="practice", agent=agent)
        assert (bool(result), result.reason, words in result.message) == (False, "unreadable", True)
    for agent in (object(), Path("absent.py")):
        with pytest.raises(BadInput):
            run_instruction("Go", device="practice", agent=agent)


def test_an_object_takes_a_flows_agent_step_and_a_benchmarks_task(tmp_path):
    class Agent:
        def propose(self, turn):
            return Done()

    assert run_case(flow(tmp_path, "- runAgent: Do nothing"), device="practice", agent=Agent).ok
    scores = run_benchmark("tasks", "practice", devices="practice", agent=Agent(), start_index=2, end_index=3)
    assert [(task["outcome"], task["agent"]) for task in scores.tasks] == [("failed", "Agent (Python)")]
    with pytest.raises(BadInput, match="no benchmark"):
        run_benchmark("chess")
    with pytest.raises(BadInput, match="takes checkout, task="):
        run_benchmark("appsim", tmp_path)


def test_the_command_line_runs_the_manuals_agent_from_its_file(tmp_path):
    path = tmp_path / "我的 agent.py"
    path.write_text(examples("own-agents.md", "python")[0], encoding="utf-8")
    ran = tapdeck("run", "Open Notes", "--device", "practice", "--agent", path, "--auto", "--json")
    assert (ran.code, ran.json["answer"], ran.json["steps"]) == (0, "It is open.", 2)
