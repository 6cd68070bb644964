import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from console_app.config.settings import update_settings
from tests.support.cli import tapdeck
from tests.support.endpoint import Raw
from tests.support.model import ScriptedModel, opening
from tests.support.shared import shared

pytestmark = pytest.mark.usefixtures("brisk")

NOTHING = {"kind": "tap", "x": 500, "y": 800}
TASK = "=打开 Notes with ${PIN_CODE}"
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def run(fast, monkeypatch):
    monkeypatch.setenv("PIN_CODE", "8675309")

    def run(*actions, verdict, typed=None):
        with ScriptedModel(*actions) as model:
            update_settings(profiles=[model.profile(price_in=1, price_out=2, currency="CNY")])
            mode = ["--auto"] if typed is None else []
            ran = tapdeck(
                "run", TASK, "--device", "practice", "--agent", "scripted", "--json", *mode, typed=typed or ""
            )
        assert tapdeck("sessions", "judge", ran.json["session"], verdict).code == 0
        return ran.json["session"]

    return run


def test_a_session_and_its_export_give_the_same_account(run, tmp_path):
    session = run("8675309?", *[NOTHING] * 3, opening("Notes"), verdict="success")
    exported = tapdeck("sessions", "export", session, "--format", "jsonl").out
    kinds = [json.loads(line)["event"] for line in exported.splitlines()]
    assert kinds[:4] == ["session", "protocol_guard", "screen", "step"]
    assert "8675309" not in exported
    (tmp_path / "run.jsonl").write_text(exported * 2, encoding="utf-16", newline="\r\n")
    found = tapdeck("audit", session, "--json").json
    assert tapdeck("audit", tmp_path / "run.jsonl", "--json").json == found
    assert tapdeck("audit", tmp_path, session, "--json").json == found
    assert "success" in tapdeck("audit", session, "--table", "runs").out.split()
    wanted = {
        "invalid_replies": 1,
        "tree_requests": 2,
        "recoveries": 1,
        "strict_rescues": 1,
        "model_calls": 6,
    }
    assert {name: found["summary"][name] for name in wanted} == wanted
    assert (found["summary"]["outcomes"], found["summary"]["cost"]) == ({"success": 1}, {"CNY": 0.007608})
    assert found["recoveries"][0]["trigger"] == "repeat"


def test_a_claim_is_no_success_and_a_rescue_needs_the_model_to_manage_alone(run):
    stuck = (*[NOTHING] * 3, opening("Notes"), NOTHING)
    run(*stuck, verdict="failure")
    run(*stuck, verdict="none")
    run(*stuck, verdict="success", typed="\n\n\ne\ntap New note\n\n")
    summary = tapdeck("audit", "--json").json["summary"]
    assert summary["outcomes"] == {"failure": 1, "done, not judged": 1, "success": 1}
    assert (summary["recoveries_executed"], summary["strict_rescues"], summary["claims_judged_false"]) == (
        3,
        0,
        1,
    )
    assert summary["interventions"] == {"edited": 1}


def test_two_runs_are_compared_task_by_task(run, tmp_path):
    first, second = run(*[NOTHING] * 4, verdict="failure"), run(opening("Notes"), verdict="success")
    assert "improved" in tapdeck("audit", first, "--against", second, "--csv", tmp_path / "c.csv").out
    (row,) = csv.DictReader(io.StringIO((tmp_path / "c.csv").read_text(encoding="utf-8-sig")))
    assert (row["task"], row["change"], row["a_reason"]) == (f"'{TASK}", "improved", "repeated_action")


def test_mobilepilots_recoveries_are_derived_as_its_own_table_has_them():
    folder = shared("mobilepilot")
    names = ("task", "recovery_id", "step", "level", "trigger", "changed_action", "executed", "strict_rescue")
    ours = list(
        csv.DictReader(
            io.StringIO(tapdeck("audit", folder / "traces", "--table", "recoveries", "--csv", "-").out)
        )
    )
    tasks = {path.name.partition("--")[0] for path in (folder / "traces").iterdir()}
    theirs = [
        r for r in csv.DictReader(io.StringIO((folder / "recovery-25.csv").read_text())) if r["task"] in tasks
    ]
    assert len(ours) == 4
    assert [[row[name] for name in names] for row in ours] == [
        [row[name] for name in names] for row in theirs
    ]


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ([], (None, False, False)),
        ([{"event": "agent_recovery_replan", "candidate_action": "TAP:1"}], (False, False, False)),
        (
            [
                {"event": "agent_recovery_replan", "candidate_action": "BACK"},
                {"event": "execution", "executed": True},
            ],
            (True, True, True),
        ),
    ],
)
def test_a_recovery_is_derived_from_the_events_when_the_trace_does_not_sum_it_up(tmp_path, then, expected):
    events = [
        {"event": "execution", "executed": True},
        {"event": "agent_recovery_triggered", "blocked_action": "TAP:1"},
    ]
    events += [*then, {"event": "official_reward", "reward": 1.0}]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, events)))
    (found,) = tapdeck("audit", tmp_path, "--json").json["recoveries"]
    assert (found["changed_action"], found["executed"], found["strict_rescue"]) == expected


def test_a_mobilepilot_folder_gives_each_line_of_runs_jsonl_once(tmp_path):
    (tmp_path / "traces").mkdir()
    (tmp_path / "traces/A--v2--hybrid.jsonl").write_text('{"event": "execution", "executed": true}')
    (tmp_path / "replies.jsonl").write_text('{"reply": "x"}')
    runs = [
        {"task_id": "A", "status": "success", "trace_path": "D:\\runs\\traces\\A--v2--hybrid.jsonl"},
        {"task_id": "B", "status": "partial", "executed_action_count": 4, "recovery_trigger_count": 2},
        {"task_id": "C", "status": "infrastructure_error"},
    ]
    (tmp_path / "runs.jsonl").write_text("\n".join(map(json.dumps, runs)))
    summary = tapdeck("audit", tmp_path, "--json").json["summary"]
    assert summary["outcomes"] == {"success": 1, "failure": 1, "could_not_run, not judged": 1}
    assert [summary[name] for name in ("actions", "recoveries", "recoveries_without_trace")] == [5, 2, 2]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ('{"event": "execution"}\n{"event": "exe', "line 2, is not JSON"),
        ('{"reply": "x"}', "line 1, names no event"),
        ('{"event": "execution", "metrics": 3}', "unexpected field"),
        ('{"event": "execution", "metrics": {"estimated_list_cost_cny": NaN}}', "unexpected field"),
        ((FIXTURES / "export-1.jsonl").read_text().replace('"unchecked"', '["x"]'), "field (claim)"),
        ('{"event": "session", "format": 99}', "newer Tapdeck"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_trace_is_named(tmp_path, text, words):
    (tmp_path / "t.jsonl").write_text(text)
    ran = tapdeck("audit", tmp_path / "t.jsonl")
    assert (ran.code, words in ran.err) == (2, True)


def test_version_1_of_the_log_and_of_the_export_open_whole(home, fast, monkeypatch):
    monkeypatch.setenv("PIN_CODE", "8675309")
    home.mkdir()
    shutil.copy(FIXTURES / "tapdeck-1.db", home / "tapdeck.db")
    kept = [json.loads(line) for line in (FIXTURES / "export-1.jsonl").read_text().splitlines()]
    session = kept[0]["session"]
    now = [json.loads(line) for line in tapdeck("sessions", "export", session).out.splitlines()]
    assert [{name: new[name] for name in old} for old, new in zip(kept, now, strict=True)] == kept
    assert tapdeck("audit", FIXTURES / "export-1.jsonl", "--json").json["summary"]["strict_rescues"] == 1
    assert tapdeck("replay", session, "--json").json["status"] == "passed"


def test_requests_of_unknown_cost_are_counted(run):
    session = run(Raw("", 503), Raw('{"choices": [{"message": {"content": "Hmm"}}]}'), verdict="none")
    summary = tapdeck("audit", session, "--json").json["summary"]
    assert (summary["model_calls"], summary["failed_requests"], summary["calls_without_usage"]) == (2, 1, 1)
