"""AppSim-Bench over the wire phone, with a small checkout written here."""

import json
from types import SimpleNamespace

import pytest

from console_app.benchmarks.appsim.checkout import Checkout
from console_app.benchmarks.appsim.extractor import coerced, faults, find_extractor
from console_app.benchmarks.appsim.tasks import AppSim, SimTask, reported
from console_app.device.app_names import find_app
from console_app.device.base import App
from console_app.errors import ActionFailed
from tapdeck_agents import actions
from tests.benchmarks.checkout import TASKS, write_checkout
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint, Raw
from tests.support.wire_phone import Habits

pytestmark = pytest.mark.usefixtures("brisk")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("API_BASE", "API_KEY", "MODEL_NAME"):
        monkeypatch.delenv(f"ANSWER_EXTRACTOR_{name}", raising=False)
    return write_checkout(tmp_path)


def test_a_run_resets_extracts_verifies_once_and_writes_upstreams_files(
    checkout, plug, monkeypatch, tmp_path
):
    phone, out = plug(Habits(video_max_size=400)), tmp_path / "out"
    done = {"action": "done", "text": "There are three."}
    phone.log.write("Old", "from an earlier task")
    no_json_mode = Raw('{"error": {"message": "response_format is wrong"}}', 400)
    with LoopbackEndpoint(done, done, no_json_mode, '```json\n{"count": "3"}\n```') as model:
        model.set_env(monkeypatch)
        flags = ("--task", "settings", "NOTES", "--device", phone.serial, "--output-dir", out, "--json")
        ran = tapdeck("eval", "appsim", checkout, *flags, "--end-index", 2)
    assert [r["outcome"] for r in ran.json["results"]] == ["passed", "failed"], ran.out
    assert "[False, " in ran.json["results"][1]["message"]
    assert ran.json["setup"]["source"]["apps"] == ["SETTINGS", "NOTES"]
    assert (checkout / "src/appsim/tasks/calls").read_text() == "x"
    assert "Old" not in [entry.tag for entry in phone.log.entries]
    assert ["response_format" in request for request in model.requests[2:4]] == [True, False]
    levels = ran.json["groups"]["difficulty"]
    assert {name: part["passed_tasks"] for name, part in levels.items()} == {"L1": 1, "L2": 0}
    assert {n: part["passed_tasks"] for n, part in ran.json["groups"]["reasoning"].items()} == {
        "no": 1,
        "yes": 0,
    }
    (file,) = out.glob("eval_details_Settings_????????_??????.jsonl")
    state, answer = map(json.loads, file.read_text(encoding="utf-8").splitlines())
    assert (state["id"], state["instruction"], state["verify_result"]) == (0, "看设置", True)
    assert (answer["evaluation_type"], answer["result"]["extracted_answer"]) == ("answer", {"count": 3})
    assert answer["result"]["executed_actions"] == [{"action": "finished", "content": "There are three."}]


def test_an_own_agent_gets_its_dotenv_is_logged_and_judged_and_its_outage_is_no_score(
    checkout, fast, monkeypatch, tmp_path
):
    async def prepare(task, session):  # The reset needs adb, and is tested above.
        session.record.app = task.app.package

    monkeypatch.setattr(SimTask, "prepare", prepare)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("M3A_ANSWER", "Four.")
    monkeypatch.setenv("AZURE_KEY", "not-for-run-json")
    monkeypatch.setenv("AZURE_ENDPOINT", "https://example.test/?key=secret")
    out = tmp_path / "out"
    flags = ("--task", "SETTINGS", "--task-id", "SETTINGS-1", "--device", "practice", "--agent", "appsim:M3A")
    with LoopbackEndpoint(Raw("{}", 503), "fine", '{"count": 4}') as model:
        lines = [f"{name}API_BASE={model.url}" for name in ("M3A_", "")]
        lines += ["MODEL_NAME=extractor", "M3A_ANSWER=Ten.", "export M3A_API_KEY='sk-not-for-the-log'"]
        (checkout / ".env").write_text("\r\n".join(lines), encoding="utf-16")
        assert "--allow-risky" in tapdeck("eval", "appsim", checkout, *flags).err
        found = tapdeck("eval", "appsim", checkout, *flags, "--allow-risky", "--output-dir", out, "--json")
    (result,) = found.json["results"]
    assert (result["outcome"], result["attempts"], result["steps"]) == ("passed", 2, 1)
    assert "Four." in model.requests[-1]["messages"][-1]["content"]
    agent = found.json["setup"]["agent"]
    assert (agent["model"], agent["ungated"]) == ("appsim:m3a_agent", True)
    assert agent["variables"] == {"M3A_ANSWER": "Four."}
    log = tapdeck("sessions", "show", result["session"], "--json").out
    assert all(words in log for words in ("outside the gate", "action_type", "It is there.", "Four."))
    assert (out / "tasks" / result["session"] / "agent.log").read_text() == "the key is ${M3A_API_KEY}"


async def test_an_apps_name_opens_its_clone_and_never_the_real_one(tmp_path):
    tasks = TASKS.replace('"NOTES": "Notes"', '"WECHAT": "Wechat"').replace(".NOTES", ".WECHAT")
    checkout = write_checkout(tmp_path, tasks.replace("dev.tapdeck.notes", "com.example.fakewechat"))
    installed = [App("com.tencent.mm", "微信"), App("com.android.chrome", "Chrome")]

    async def apps(refresh=False):
        return installed

    phone = SimpleNamespace(apps=apps, stand_ins=AppSim(checkout, ["SETTINGS"]).tasks[0].clones)
    with pytest.raises(ActionFailed):
        await find_app(phone, "微信")
    installed.append(App("com.example.fakewechat", "Sim"))
    for name in ("微信", "WeChat", "weixin app", "com.tencent.mm"):
        assert (await find_app(phone, name)).package == "com.example.fakewechat"
    assert (await find_app(phone, "Chrome")).package == "com.android.chrome"


def test_a_failed_dump_is_a_fault_and_never_an_earlier_tasks_screen(checkout, plug, monkeypatch):
    monkeypatch.setattr("console_app.runner.evaluation._ATTEMPTS", 1)
    phone = plug(Habits(video_max_size=400, dump_not_idle=True))
    phone.files["/sdcard/ui.xml"] = b'<node text="Bluetooth"/>'
    with LoopbackEndpoint({"action": "done"}) as model:
        model.set_env(monkeypatch)
        flags = ("--task", "SETTINGS", "--device", phone.serial, "--end-index", 1, "--json")
        (result,) = tapdeck("eval", "appsim", checkout, *flags).json["results"]
    assert (result["outcome"], "gave no UI tree" in result["message"]) == ("fault", True)


def test_a_verifier_cannot_start_uiautomator2s_server_on_a_phone_that_has_not_allowed_it(
    plug, monkeypatch, tmp_path
):
    monkeypatch.setattr("console_app.runner.evaluation._ATTEMPTS", 1)
    starts = "    import uiautomator2\n    uiautomator2.connect(device_id)\n    adb = ["
    checkout = write_checkout(tmp_path, TASKS.replace("    adb = [", starts))
    phone = plug(Habits(video_max_size=400, physical=True))
    with LoopbackEndpoint({"action": "done"}) as model:
        model.set_env(monkeypatch)
        flags = ("--task", "SETTINGS", "--device", phone.serial, "--end-index", 1, "--json")
        (result,) = tapdeck("eval", "appsim", checkout, *flags).json["results"]
    assert (result["outcome"], "tapdeck tree-server allow" in result["message"]) == ("fault", True)
    assert phone.u2_process is None


def test_actions_are_reported_under_the_keys_that_verifiers_read():
    done = (
        actions.Tap(1, 2),
        actions.Flick("up"),
        actions.Type("5 条"),
        actions.Key("back"),
        actions.Open("微信"),
    )
    assert list(map(reported, done)) == [
        {"action": "click", "point": "<point>1 2</point>"},
        {"action": "drag", "start_point": "<point>500 700</point>", "end_point": "<point>500 300</point>"},
        {"action": "type", "content": "5 条"},
        {"action": "press_back"},
        {"action": "open_app", "app_name": "微信"},
    ]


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
    state, answer, hybrid = AppSim(checkout, ["SETTINGS", "NOTES"]).tasks
    assert hybrid.groups == {"app": "NOTES", "type": "hybrid", "difficulty": "L3"}
    assert hybrid.problem == answer.problem
    assert not state.problem
    assert "ANSWER_EXTRACTOR_API_BASE" in answer.problem


def test_the_agents_key_stays_with_its_endpoint(checkout, monkeypatch):
    with LoopbackEndpoint() as agent, LoopbackEndpoint() as other:
        agent.set_env(monkeypatch)
        assert find_extractor().key == agent.env["API_KEY"]
        monkeypatch.setenv("ANSWER_EXTRACTOR_API_BASE", other.url)
        assert find_extractor().key == ""
    (checkout / ".env").write_text("M3A_API_BASE=https://example.test/v1\nM3A_API_KEY=theirs")
    assert "M3A_API_KEY" in Checkout(checkout, None).dotenv
    monkeypatch.setenv("M3A_API_BASE", other.url)
    assert Checkout(checkout, None).dotenv == {}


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
