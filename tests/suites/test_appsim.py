"""AppSim-Bench over the wire phone, with a small checkout written here."""

import json

import pytest

from console_app.suites.appsim.extractor import find_extractor
from console_app.suites.appsim.schema import coerced, faults
from console_app.suites.appsim.tasks import AppSim
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint, Raw

TASKS = """
import enum, pathlib, subprocess
from types import SimpleNamespace as Plain

def sees_settings(device_id, result, backup_dir):
    with open(pathlib.Path(__file__).with_name("calls"), "a") as calls:
        calls.write("x")
    adb = ["adb", "-s", device_id, "shell"]
    subprocess.run([*adb, "uiautomator", "dump", "/sdcard/ui.xml"])
    return b"Bluetooth" in subprocess.check_output([*adb, "cat", "/sdcard/ui.xml"])

def counts(device_id, result, backup_dir):
    return result["extracted_answer"]["count"] == 3, "a pair is always truthy"

SCHEMA = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
ASK = dict(verify_func=counts, evaluation_type="answer", answer_schema=SCHEMA)
AppEnum = enum.Enum("AppEnum", {"SETTINGS": "Settings", "NOTES": "Notes"})
APP_TASKS_MAP = {
    AppEnum.SETTINGS: Plain(package_name="dev.tapdeck.settings", task_items=[
        Plain(instruction="看设置", verify_func=sees_settings, human_steps=5),
        Plain(instruction="Count", human_steps=6, **ASK),
    ]),
    AppEnum.NOTES: Plain(package_name="dev.tapdeck.notes", task_items=[
        Plain(instruction="Count again", human_steps=11, **ASK),
    ]),
}
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("API_BASE", "API_KEY", "MODEL_NAME"):
        monkeypatch.delenv(f"ANSWER_EXTRACTOR_{name}", raising=False)
    folder = tmp_path / "App 模拟"
    (folder / "src/appsim/tasks").mkdir(parents=True)
    (folder / "src/appsim/tasks/__init__.py").write_text(TASKS, encoding="utf-8")
    return folder


def test_a_run_resets_extracts_verifies_once_and_writes_upstreams_files(
    checkout, plug, monkeypatch, tmp_path
):
    phone, out, done = plug(), tmp_path / "out", {"action": "done", "text": "There are three."}
    phone.log.write("Old", "from an earlier task")
    no_json_mode = Raw('{"error": {"message": "response_format is wrong"}}', 400)
    with LoopbackEndpoint(
        done, done, no_json_mode, '```json\n{"count": "3"}\n```', done, '{"count": 4}'
    ) as model:
        model.set_env(monkeypatch)
        flags = ("--task", "settings", "NOTES", "--device", phone.serial, "--output-dir", out, "--json")
        ran = tapdeck("eval", "appsim", checkout, *flags)
    assert [r["outcome"] for r in ran.json["results"]] == ["passed", "passed", "failed"], ran.out
    assert (checkout / "src/appsim/tasks/calls").read_text() == "x"
    assert "Old" not in [entry.tag for entry in phone.log.entries]
    assert ["response_format" in request for request in model.requests[2:4]] == [True, False]
    levels = ran.json["groups"]["difficulty"]
    assert {name: part["passed_tasks"] for name, part in levels.items()} == {"L1": 1, "L2": 1, "L3": 0}
    (file,) = out.glob("eval_details_Settings_????????_??????.jsonl")
    state, answer = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    assert (state["id"], state["instruction"], state["verify_result"]) == (0, "看设置", True)
    assert (answer["evaluation_type"], answer["result"]["extracted_answer"]) == ("answer", {"count": 3})


def test_the_warning_comes_even_if_the_code_fails_at_once(checkout):
    (checkout / "src/appsim/tasks/__init__.py").write_text("import absent_package")
    ran = tapdeck("eval", "appsim", checkout, "--task", "A")
    assert ran.code == 2
    assert ran.err.index("executes the code") < ran.err.index("absent_package")


def test_unknown_apps_are_named(checkout):
    ran = tapdeck("eval", "appsim", checkout, "--task", "NOTES", "--task", "ZOOM")
    assert ran.code == 2
    assert "“ZOOM”. Choose from SETTINGS, NOTES" in " ".join(ran.err.split())


def test_with_no_extractor_only_answer_tasks_are_broken(checkout):
    state, answer = AppSim(checkout, ["SETTINGS"]).tasks
    assert not state.problem
    assert "ANSWER_EXTRACTOR_API_BASE" in answer.problem


def test_the_agents_key_stays_with_its_endpoint(checkout, monkeypatch):
    with LoopbackEndpoint() as agent, LoopbackEndpoint() as other:
        agent.set_env(monkeypatch)
        assert find_extractor().key == agent.env["API_KEY"]
        monkeypatch.setenv("ANSWER_EXTRACTOR_API_BASE", other.url)
        assert find_extractor().key == ""


@pytest.mark.parametrize(
    ("schema", "good", "becomes", "bad"),
    [
        ({"type": "integer"}, " -3 ", -3, True),
        ({"type": "integer", "minimum": 2}, 2.0, 2, 1),
        ({"type": "number", "maximum": 2}, "1.5", 1.5, "1e0"),
        ({"type": "boolean"}, "No", False, 0),
        ({"type": "string", "pattern": "a+"}, " aa ", "aa", "aab"),
        ({"enum": ["a"]}, "a", "a", "b"),
        ({"type": "array", "uniqueItems": True, "items": {"type": "integer"}}, ["1", 2], [1, 2], ["1", 1]),
        ({"type": "object", "required": ["a"]}, {"a": None}, {"a": None}, {}),
        ({"type": "object", "additionalProperties": False}, {}, {}, {"a": 1}),
    ],
)
def test_answers_are_fitted_to_their_schema(schema, good, becomes, bad):
    assert coerced(good, schema) == becomes
    assert not list(faults(becomes, schema))
    assert list(faults(coerced(bad, schema), schema))
