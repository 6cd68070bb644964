import csv
import io
import json
from pathlib import Path

import pytest

from console_app.benchmarks.base import BenchmarkOptions
from console_app.benchmarks.comparison import _paired
from console_app.benchmarks.contest.cases import ContestBenchmark
from console_app.benchmarks.results import RunFolder
from console_app.config.profiles import Profile
from console_app.config.settings import Settings, update_settings
from console_app.errors import CouldNotRun
from console_app.runner.evaluation import Batch
from console_app.runner.workspace import Runner
from console_app.session.approval import Decision
from tapdeck_agents.actions import Done
from tests.support.benchmarks import contest_case, move
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint, Raw
from tests.support.model import BACK, DONE, ScriptedModel
from tests.support.rig import ScriptedFrontend

pytestmark = pytest.mark.usefixtures("brisk")

HOSTILE = "=1+1 <script>alert(1)</script>"
DOWN = Raw("{}", 400)


@pytest.fixture
def cases(tmp_path, fast):
    for name in "abc":
        contest_case(tmp_path / "cases" / name, {"0": [move("COMPLETE", "#")]}, HOSTILE)
    return tmp_path / "cases"


def evaluate(cases, folder, *replies, flags=(), **profile):
    with ScriptedModel(*replies) as model:
        update_settings(profiles=[model.profile(**profile)])
        flags = ("--agent", "scripted", "--output-dir", cases.parent / folder, "--json", *flags)
        return tapdeck("eval", "contest", cases, *flags), len(model.requests)


def test_faults_are_retried_counted_apart_and_resumed(cases):
    ran, _ = evaluate(cases, "run", DONE, *[DOWN] * 4)
    assert (ran.code, ran.json["passed_tasks"], ran.json["faults"], ran.json["failed_tasks"]) == (3, 1, 2, 0)
    with (cases.parent / "run/results.jsonl").open("a") as file:
        file.write('{"task": "b", "round": 1, "outc')
    ran, requests = evaluate(cases, "run", DOWN, BACK, DONE)
    assert (ran.code, requests, ran.json["faults"]) == (0, 3, 0)
    kept = RunFolder(cases.parent / "run").results()
    assert [(r.outcome, r.attempts) for r in kept] == [("passed", 1), ("passed", 2), ("failed", 1)]
    ran, requests = evaluate(cases, "run", temperature=1)
    assert (ran.code, requests, "agent.asked_for.temperature" in ran.err) == (2, 0, True)


def test_tasks_that_a_filter_refuses_are_no_score_and_the_run_goes_on(cases, monkeypatch):
    for name in "de":
        contest_case(cases / name, {"0": [move("COMPLETE", "#")]})
    filtered = [
        Raw('{"error": {"code": "data_inspection_failed"}}', status) for status in (400, 400, 403, 451)
    ]
    found = evaluate(cases, "run", *filtered, DONE, *filtered)[0].json
    assert [found[name] for name in ("passed_tasks", "failed_tasks", "refusals", "not_run")] == [1, 0, 4, 0]
    # An endpoint that refuses everything is given up on. Resuming begins with what was not tried.
    monkeypatch.setattr("console_app.runner.evaluation._REFUSALS_IN_A_ROW", 4)
    assert evaluate(cases, "again", *filtered)[0].json["not_run"] == 1
    assert evaluate(cases, "again", DONE, *filtered)[0].json["results"][-1]["outcome"] == "passed"


def test_the_thought_is_the_answer_of_a_model_that_has_no_word_for_one(tmp_path, fast):
    (tmp_path / "t.yaml").write_text("- {instruction: How many, answer_pattern: '12'}")
    said = {"thought": "共有12个好友", "STATUS": "finish"}
    for dialect, reply, passed in (
        ("agentcpm", said, 1),
        ("ui-venus", "<action>CallUser(content='12')</action>", 1),
        ("json", DONE | {"thought": "12"}, 0),
    ):
        with ScriptedModel(reply) as model:
            update_settings(profiles=[model.profile(dialect=dialect)])
            flags = ("--device", "practice", "--agent", "scripted", "--json")
            assert tapdeck("eval", "tasks", tmp_path / "t.yaml", *flags).json["passed_tasks"] == passed


def test_a_prompt_edited_during_a_run_and_a_planner_that_failed_are_not_passed_over(cases):
    (words := cases.parent / "words.txt").write_text("One")

    def edit(_):
        words.write_text("Two")
        return DONE

    with LoopbackEndpoint(DOWN, edit) as model:
        update_settings(profiles=[Profile(name="m", base_url=model.url, model="m", prompt_file=str(words))])
        ran = tapdeck("eval", "contest", cases, "--agent", "m", "--parts", "planner", "--json").json
    assert [r["outcome"] for r in ran["results"]] == ["passed", "broken", "broken"]
    assert ("was edited" in ran["results"][1]["message"], ran["sent"]["runtime_faults"]) == (True, 1)


async def test_tasks_that_another_run_judged_meanwhile_are_not_run_twice(cases):
    options = BenchmarkOptions(("oracle",), end=1)
    first, second = (Batch(ContestBenchmark(cases), options, Settings(), cases / "run") for _ in "ab")
    async with Runner() as runner:
        await first.run(runner)
        with pytest.raises(CouldNotRun, match="meanwhile"):
            await second.run(runner)


def test_a_runs_folder_gives_a_dataset_of_its_passed_attempts_alone(cases):
    contest_case(cases / "a", {"0": [move("TYPE", "1", text="x")], "1": [move("COMPLETE", "#")]}, "Task a")
    typed, folder = {"kind": "type", "text": "x"}, cases.parent / "run"
    ran, _ = evaluate(cases, "run", typed, DOWN, BACK, DONE, typed, DONE)
    assert tapdeck("sessions", "delete", ran.json["results"][2]["session"], "--yes").code == 0
    found = tapdeck("export", "dataset", folder, "-o", cases.parent / "data", "--json").json
    assert (found["examples"], list(found["left_out"])) == (2, ["failed_session"])
    assert len(found["missing_sessions"]) == 1


def test_an_endpoint_that_is_down_leaves_its_tasks_to_the_other(cases):
    with ScriptedModel() as up, ScriptedModel(*[DOWN] * 9) as down:
        update_settings(profiles=[up.profile(), down.profile().model_copy(update={"name": "down"})])
        found = tapdeck(
            "eval", "contest", cases, "--agent", "down", "--agent", "scripted", "--end-index", 2, "--json"
        )
        assert "differ in" in tapdeck("eval", "contest", cases, "--agent", "down", "--agent", "oracle").err
    assert (found.json["passed_tasks"], bool(down.requests)) == (2, True)


def test_reports_keep_text_as_text_and_runs_are_compared(cases):
    evaluate(cases, "one", BACK, BACK)
    evaluate(cases, "two", DONE, BACK, picture_size=800)
    one, two = cases.parent / "one", cases.parent / "two"
    rows = list(csv.DictReader(io.StringIO((one / "results.csv").read_text(encoding="utf-8-sig"))))
    assert [row["instruction"] for row in rows] == [f"'{HOSTILE}"] * 3
    page = (one / "report.html").read_text(encoding="utf-8")
    assert ("1 of 3 passed" in page, "<script" in page) == (True, False)
    found = tapdeck("eval", "compare", one, two, "--json").json
    assert (found["improved"], found["difference"]) == (["a"], 0.3333)
    assert found["differs"] == {"agent.picture_size": [0, 800]}
    assert found["a"]["interval"] == [0.0615, 0.7923]
    assert "may be chance" in tapdeck("eval", "compare", one, two).out


async def test_help_earns_nothing_and_a_stopped_task_is_left_to_run(cases, monkeypatch):
    operator = ScriptedFrontend(Decision("edited", action=Done()), Decision("approved"), Decision("stopped"))
    with ScriptedModel(BACK) as model:
        batch = Batch(
            ContestBenchmark(cases), BenchmarkOptions(("scripted",)), Settings(profiles=[model.profile()])
        )
        async with Runner(operator, auto=False) as runner:
            await batch.run(runner)
    summary = batch.folder.manifest().summary
    assert [summary[name] for name in ("assisted_tasks", "passed_tasks", "not_run")] == [1, 1, 1]


def test_version_1_of_a_run_opens_whole():
    run = RunFolder(Path(__file__).parents[1] / "fixtures/run-1")
    stored = [json.loads(line) for line in (run.path / "results.jsonl").read_text().splitlines()]
    assert [vars(result) for result in run.results()] == [
        line | {"remembered": 0, "sent": {}} for line in stored
    ]
    assert tapdeck("eval", "compare", run.path, run.path, "--json").json["shared_tasks"] == 2


def test_a_judged_task_that_has_changed_is_not_resumed(cases):
    evaluate(cases, "run")
    file = cases / "b/ref.json"
    file.write_text(file.read_text(encoding="utf-8").replace("COMPLETE", "SCROLL"), encoding="utf-8")
    ran, _ = evaluate(cases, "run")
    assert (ran.code, "Task b has changed" in ran.err) == (2, True)


def test_a_task_list_resumes_and_a_risk_stop_is_counted(tmp_path, fast):
    (tmp_path / "a.py").write_text(
        "from tapdeck_agents import *\npropose = lambda turn: Proposal(Tap(1, 1), caution='It pays')"
    )
    flags = ("--device", "practice", "--agent", tmp_path / "a.py", "--output-dir", tmp_path / "run")
    first, again = (
        tapdeck("eval", "tasks", "practice", *flags, "--end-index", 1, "--json").json for _ in "12"
    )
    assert (first["risk_stops"], again["results"]) == (1, first["results"])


@pytest.mark.parametrize(
    ("body", "outcomes"),
    [
        ("raise RuntimeError from ConnectionRefusedError()", ["fault"]),
        ("open(__file__, 'a').write('#')", ["failed", "broken"]),
    ],
)
def test_an_own_agents_outage_or_edit_is_no_score(cases, body, outcomes):
    (cases / "a.py").write_text(f"def propose(turn):\n    {body}\n")
    found = tapdeck(
        "eval", "contest", cases, "--agent", cases / "a.py", "--end-index", len(outcomes), "--json"
    )
    assert [result["outcome"] for result in found.json["results"]] == outcomes


def test_an_attempt_that_a_fault_ended_is_paid_for_and_is_not_audited_as_the_result(cases):
    contest_case(cases / "a", {"0": [move("TYPE", "1", text="x")], "1": [move("COMPLETE", "#")]}, "Task a")
    typed, flags = {"kind": "type", "text": "x"}, ("--end-index", 1)
    ran, _ = evaluate(cases, "one", typed, DOWN, typed, BACK, flags=flags, price_in=1, currency="CNY")
    (result,) = ran.json["results"]
    assert (ran.json["model_calls"], result["model_calls"], ran.json["currency"]) == (3, 2, "CNY")
    assert (ran.json["cost"], result["endpoint"][:16]) == (
        pytest.approx(result["cost"] * 1.5),
        "http://127.0.0.1",
    )
    evaluate(cases, "two", typed, DONE, flags=flags)
    audited = tapdeck("audit", cases.parent / "one", "--against", cases.parent / "two", "--json").json
    assert [row["change"] for row in audited["comparison"]] == ["improved", "only_a"]
    assert "Judged a success" in tapdeck("sessions").out


def test_a_comparison_names_what_only_one_server_refused(cases):
    for folder, *replies in (("A",), ("B", Raw("temperature is unsupported", 400))):
        evaluate(cases, folder, *replies, flags=("--end-index", 1))
    found = tapdeck("eval", "compare", cases.parent / "A", cases.parent / "B", "--json").json
    assert found["differs"] == {"sent.refused": [None, ["temperature"]]}


def test_a_task_whose_judge_changed_is_not_compared(cases):
    evaluate(cases, "one")
    contest_case(cases / "b", {"0": [move("TYPE", "#", text="x")]}, HOSTILE)
    evaluate(cases, "two")
    found = tapdeck("eval", "compare", cases.parent / "one", cases.parent / "two", "--json").json
    assert (found["changed"], found["regressed"], found["shared_tasks"]) == (["b"], [], 2)


def test_the_paired_interval_is_bonett_and_prices():
    gained, lost, n = 9 / 12, 3 / 12, 12
    spread = 1.96 * ((gained + lost - (gained - lost) ** 2) / n) ** 0.5
    assert _paired([1] * 8 + [-1] * 2) == pytest.approx([0.5 - spread, 0.5 + spread], abs=1e-4)


def test_an_agent_that_crashes_says_so_in_its_result(cases):
    (cases / "a.py").write_text("def propose(turn):\n    import absent_library\n")
    ran = tapdeck("eval", "contest", cases, "--agent", cases / "a.py", "--end-index", 1)
    assert "absent_library" in ran.out
