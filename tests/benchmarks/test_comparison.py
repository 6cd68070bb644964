"""Tasks chosen by id, frozen lists, and the paired test."""

import json
from pathlib import Path

import pytest
from PIL import Image

from console_app.benchmarks.base import BenchmarkOptions
from console_app.benchmarks.colorbench.tasks import ScreenGraph
from console_app.benchmarks.comparison import comparison, exact_p, verdict_words
from console_app.benchmarks.contest.cases import ContestBenchmark
from console_app.benchmarks.frozen import choose_tasks, freeze
from console_app.benchmarks.grounding import Grounding
from console_app.benchmarks.tasklist.tasks import TaskList
from console_app.errors import BadInput
from tests.benchmarks.test_grounding import written
from tests.support.benchmarks import contest_case, move, screen_graph, task
from tests.support.cli import tapdeck
from tests.support.shared import shared

FINISH = {"0": [move("COMPLETE", "#")]}


@pytest.fixture
def evaluate(tmp_path, fast, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a", "b,c", "d"):
        contest_case(tmp_path / "cases" / name, FINISH)
    return lambda *flags: tapdeck("eval", "contest", "cases", "--agent", "oracle", "--json", *flags)


def test_a_frozen_list_is_run_whole_and_compared_only_with_itself(evaluate):
    frozen = evaluate("--task-id", "d, a", "--freeze", "two.json").json
    evaluate("--task-id", "b,c", "--freeze", "other.json")
    for folder, file in (("A", "two.json"), ("B", "two.json"), ("C", "other.json")):
        found = evaluate("--frozen", file, "--output-dir", folder).json
        assert [result["task"] for result in found["results"]] == (["b,c"] if folder == "C" else ["d", "a"])
    compared = tapdeck("eval", "compare", "A", "B", "--json").json
    assert (compared["frozen"], compared["shared_tasks"], compared["p_value"]) == (frozen["sha256"], 2, 1)
    assert "different frozen lists" in tapdeck("eval", "compare", "A", "C").err
    assert "differs in frozen" in evaluate("--output-dir", "A").json["message"]
    both = comparison(Path("A"), Path("B"))
    assert "Both ran" in verdict_words(both)[-1]
    assert "Only part" in verdict_words(both | {"a": {"not_run": 1}})[-1]


def test_a_run_that_departs_from_its_list_is_refused(evaluate, tmp_path):
    def refusal(*flags):
        ran = evaluate(*flags)
        assert ran.code == 2
        return ran.json["message"]

    evaluate("--freeze", "list.json")
    assert "never replaced" in refusal("--freeze", "list.json")
    assert "No task has the id “e”" in refusal("--task-id", "a,e")
    for flags, words in (
        (("--seed", 1), "seed is 42, not 1"),
        (("--repeat", 2), "repeat is 1, not 2"),
        (("--max-steps", 9), "task a is 1, not 9"),
        (("--end-index", 1), "run whole"),
    ):
        assert words in refusal("--frozen", "list.json", *flags)
    contest_case(tmp_path / "cases/d", FINISH, "Another task")
    assert "have changed: d" in refusal("--frozen", "list.json")
    data = json.loads(Path("list.json").read_text())
    Path("list.json").write_text(json.dumps(data | {"tasks": data["tasks"][:2]}))
    assert "was edited" in refusal("--frozen", "list.json")


def test_another_picture_or_verifier_is_a_departure(tmp_path):
    (tmp_path / "t.yaml").write_text("- {instruction: Go, verifier: [python, check.py]}")
    (tmp_path / "check.py").write_text("exit(1)")
    graph, case = screen_graph(tmp_path, task(1, find="shop.png")), contest_case(tmp_path / "a", FINISH)
    samples = written(tmp_path, {"bbox_xywh": [9, 9, 9, 9]})
    for load, changed in (
        (lambda: TaskList(tmp_path / "t.yaml"), "check.py"),
        (lambda: ScreenGraph(*graph), "paid.png"),
        (lambda: ContestBenchmark(case), "a/0.png"),
        (lambda: Grounding(samples, tmp_path / "images"), "images/a.png"),
    ):
        freeze(load(), BenchmarkOptions(()), file := tmp_path / f"{changed}.json")
        assert choose_tasks(load(), BenchmarkOptions((), frozen=file))
        Image.new("RGB", (200, 400), "red").save(tmp_path / changed, "PNG")
        with pytest.raises(BadInput, match="pictures or their judges' code have changed"):
            choose_tasks(load(), BenchmarkOptions((), frozen=file))


def test_version_1_of_a_frozen_list_keeps_its_hash(evaluate, tmp_path):
    file = Path(__file__).parents[1] / "fixtures/frozen-1.json"
    for name in "ad":  # A real picture's bytes depend on who compressed it.
        (tmp_path / "cases" / name / "0.png").write_bytes(b"picture")
    tasks, hash_ = choose_tasks(ContestBenchmark(tmp_path / "cases"), BenchmarkOptions((), frozen=file))
    assert ([one.id for one in tasks], hash_) == (["a", "d"], json.loads(file.read_text())["sha256"])


@pytest.mark.parametrize(
    ("improved", "regressed", "p"),
    # The last is MobilePilot's own figure for its 471 ScreenSpot pairs.
    [(0, 0, 1), (3, 3, 1), (9, 0, 2 / 512), (1, 5, 14 / 64), (61, 79, 0.1505276971716133)],
)
def test_the_paired_test_is_mcnemars_exact_one(improved, regressed, p):
    assert exact_p(improved, regressed) == pytest.approx(p)


def test_a_pair_with_no_verdict_is_named_and_left_out(tmp_path):
    rows = [
        ("a", "failure", "success"),
        ("b", "success", "infrastructure_error"),
        ("c", "success", "partial"),
    ]
    table = "Title\nTask ID;old_status;new_status\n" + "\n".join(map(";".join, rows))
    (tmp_path / "pairs.csv").write_text(table, encoding="utf-8-sig")
    runs = [{"task_id": r[0], "variant": f"v{n}", "status": r[n]} for r in rows for n in (1, 2)]
    (tmp_path / "runs.jsonl").write_text("\n".join(map(json.dumps, runs)))
    for place in (tmp_path / "pairs.csv", tmp_path):
        found = tapdeck("eval", "compare", place, "--json").json
        assert [found[name] for name in ("improved", "regressed", "unpaired")] == [["a"], ["c"], ["b"]]
    assert "these are 4" in tapdeck("eval", "compare", tmp_path, tmp_path).err


def test_mobilepilots_30_pairs():
    said = tapdeck("eval", "compare", shared("mobilepilot/paired-30.csv")).out
    assert "9 improved and 0 regressed. The exact paired test gives p = 0.00391." in said
