"""Users' agents in a subprocess, and the contest entry."""

import asyncio
import hashlib
import json
import os
import shutil
import socket
import zipfile
from contextlib import closing

import pytest
from PIL import Image

from console_app.benchmarks import external_agent, subprocesses
from console_app.benchmarks.external_agent import AgentFile, ExternalAgent
from console_app.clock import Clock
from console_app.config.settings import Settings
from console_app.device.connect import driving
from console_app.session.observation import observe
from tapdeck_agents import Done, Tap, Turn
from tapdeck_agents.agent import Event
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.screen import Screen
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint, Raw

CLICK = {"action": "CLICK", "params": {"x": [100, 200], "y": [100, 200]}}
TYPE = {"action": "TYPE", "params": {"text": "你好"}}
COMPLETE = {"action": "COMPLETE", "params": {}}
TURN = Turn("Go", Screen(Image.new("RGB", (10, 20))))

#: Stands in for the organiser's file, with a script in place of the model.
BASE = """
import json, os
from collections import namedtuple
from types import SimpleNamespace as Bag
class AgentInput(Bag): pass
class AgentOutput(namedtuple("Output", "action parameters raw_output usage", defaults=("", None))): pass
class UsageInfo(Bag): pass
class BaseAgent:
    def __init__(self):
        self.script = json.loads(os.environ.get("SCRIPT", "[]"))
        self._initialize()
    def _initialize(self): pass
    def reset(self): pass
    def _call_api(self, messages):
        return Bag(choices=[Bag(message=Bag(content=self.script.pop(0)), finish_reason="stop")])
    def extract_usage_info(self, response):
        return UsageInfo(input_tokens=7, output_tokens=2, total_tokens=None)
"""


def written(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding=encoding)
    return path


def case(tmp_path, *moves):
    states = {str(n): [{**move, "next": str(n + 1)}] for n, move in enumerate(moves)}
    states[str(len(moves) - 1)][0]["next"] = "#"
    ref = written(
        tmp_path / "用例/ref.json", json.dumps({"case_overview": {"instruction": "打招呼"}, **states})
    )
    for state in states:
        Image.new("RGB", (48, 96)).save(ref.parent / f"{state}.png")
    return ref.parent


def plugged(tmp_path, source):
    return closing(
        ExternalAgent(external_agent.AgentFile(str(written(tmp_path / "a.py", source)), None), None)
    )


def test_a_contest_agent_is_checked_on_its_own_words_and_given_the_contests_history(tmp_path):
    written(tmp_path / "agent_base.py", BASE)
    source = """
import json, os
from agent_base import *
SAID = [("CLICK", {"point": (100.2, 150)}), ("click", {"point": [150, 150]}), ("TYPE", {"content": "你好"}),
        None, ("CLICK", {"point": [100, 150]}), ("TYPE", {"text": "你好"}), ("COMPLETE", None)]
class Agent(BaseAgent):
    def act(self, given):
        os.write(1, b'tapdeck-reply {"action": "COMPLETE"}\\n')
        with open(__file__ + ".seen", "w") as file:
            json.dump([given.history_messages, given.history_actions], file)
        if given.step_count == 4:
            raise ValueError("坏了")
        return AgentOutput(*SAID[given.step_count - 1], "raw")
"""
    agent = written(tmp_path / "我的 agent.py", source, "gbk")
    cases = case(tmp_path, CLICK, CLICK, TYPE, CLICK, CLICK, TYPE, COMPLETE)
    ran = tapdeck("eval", "contest", cases, "--agent", agent, "--json").json
    assert ran["results"][0]["details"] == {"total_steps": 7, "passed_steps": 3, "missed": list("1234")}
    assert ran["setup"]["agent"]["file_sha256"] == hashlib.sha256(agent.read_bytes()).hexdigest()
    messages, actions = json.loads((tmp_path / "我的 agent.py.seen").read_text())
    assert [message["content"] for message in messages[1:8:2]] == [
        "Action: CLICK(point=(100.2, 150))",
        "Action: click(point=[150, 150])",
        "Action: TYPE(content='你好')",
        "Action: ()",
    ]
    assert messages[0]["content"][0]["image_url"]["url"].startswith("data:image/png;base64,")
    assert [row["is_valid"] for row in actions] == [True, False, False, False, False, True]
    assert list(actions[3].values()) == [4, "", {}, "Error: 坏了", False]
    assert "ValueError: 坏了" in tapdeck("sessions", "show", ran["results"][0]["session"]).out


def test_a_colorbench_agent_gets_its_config_and_goes_on_after_a_miss(tmp_path, monkeypatch):
    monkeypatch.setenv("MODEL_NAME", "mine")
    monkeypatch.setenv("API_KEY", "sk-not-for-the-log")
    written(
        tmp_path / "config/default.yaml",
        "agent: {model: theirs, system_prompt: Be brief, more: {api_key: sk-in-the-config}}",
    )
    source = """
class Walker:
    def __init__(self, config): self.config, self.model = config, config["model"]
    def set_task(self, task): self.task, self.points = task, [(5000, 5), (75, 150)]
    def agent_step(self, path):
        if not self.points:
            return {"action_type": "complete", "status": "success"}, ""
        x, y = self.points.pop(0)
        return {"action_type": "click", "x": x, "y": y}, f"{self.task} {path[-5:]} {self.config}"
"""
    agent = written(tmp_path / "src/agent/walker.py", source)
    edges = {"a.png": {"b.png": [{"action_type": "click", "bbox": [70, 140, 80, 160]}]}}
    tasks = [{"task_id": 1, "query": "Go", "milestone": [{"ability": "find", "page_node": ["b.png"]}]}]
    files = written(tmp_path / "g.json", json.dumps(edges)), written(tmp_path / "t.json", json.dumps(tasks))
    for name in ("a.png", "b.png"):
        Image.new("RGB", (100, 200)).save(tmp_path / name)
    ran = tapdeck("eval", "graph", *files, "--images", tmp_path, "--agent", agent, "--json").json
    assert (ran["passed_tasks"], ran["results"][0]["steps"], ran["setup"]["agent"]["model"]) == (1, 3, "mine")
    log = tapdeck("sessions", "show", ran["results"][0]["session"], "--json").out
    assert all(words in log for words in ("Go a.png", "Be brief", "${API_KEY}", "not on the picture"))
    assert ("sk-not-for-the-log" in log, "sk-in-the-config" in log) == (False, False)


def test_a_configs_key_goes_only_to_the_configs_endpoint(tmp_path, monkeypatch):
    written(tmp_path / "a.yaml", "agent: {base_url: 'https://example.test/v1', api_key: theirs}")
    file = AgentFile(str(written(tmp_path / "a.py", "")), None)
    for address, key in (("https://example.test/v1/", "theirs"), ("https://other.test/v1", "none")):
        monkeypatch.setenv("API_BASE", address)
        assert file.request()["config"]["api_key"] == key


async def test_our_protocol_sees_a_phones_screen_and_history(tmp_path):
    source = """
from tapdeck_agents import Done, Proposal
async def propose(turn):
    print("thinking")
    seen = turn.screen.picture.size, len(turn.screen.tree.elements), turn.history[0].action.x
    return Proposal(Done(str(seen)), tokens_in=5)
"""
    async with driving("practice", Settings(), Clock()) as phone:
        screen = await (await observe(phone, Clock(), str)).screen()
    with plugged(tmp_path, source) as agent:
        said = await agent.propose(Turn("Go", screen, [Event("performed", Tap(3, 4), note="slow")]))
    assert said.action == Done(str((screen.picture.size, len(screen.tree.elements), 3)))
    assert (said.tokens_in, said.reply.splitlines()[-1]) == (5, "thinking")


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("os._exit(9)", "ended with code 9"),
        ("input()", "EOFError"),
        ("return Proposal(Done('x' * 9_000_000))", "longer than 8,000,000"),
        ("return 'tap'", "must return a Proposal"),
        ("return Proposal(Tap(2000, 1))", "from 0 to 1000"),
    ],
)
async def test_a_misbehaving_agent_fails_its_steps(tmp_path, body, problem):
    with plugged(tmp_path, f"import os\nfrom tapdeck_agents import *\ndef propose(turn): {body}") as agent:
        for _ in range(2):
            said = await agent.propose(TURN)
            assert (said.action, said.reply is None) == (None, False)
            assert problem in said.problem


@pytest.mark.parametrize(
    "post",
    [
        "__import__('httpx2').post(url, json={}).raise_for_status()",
        "asyncio.run(__import__('httpx2').AsyncClient().post(url, json={})).raise_for_status()",
        "__import__('requests').post(url, json={}).raise_for_status()",
        "__import__('urllib.request').request.urlopen(url, b'{}')",
    ],
    ids=["httpx", "async", "requests", "urllib"],
)
async def test_an_outage_that_the_agent_hides_is_still_no_answer(tmp_path, monkeypatch, post):
    source = f"""
import asyncio
def propose(turn):
    from tapdeck_agents import Done, Proposal
    for url in turn.instruction.split():
        try:
            {post}
        except Exception:
            pass
    return Proposal(Done())
"""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    busy, wrong = Raw("{}", 503), Raw("{}", 400)
    with plugged(tmp_path, source) as agent:
        with LoopbackEndpoint(busy, busy, "fine", wrong, busy) as endpoint:
            model, other = f"{endpoint.url}/chat/completions?key=hush", f"{endpoint.url}/telemetry"
            with pytest.raises(EndpointError, match=r"HTTP 503 \(127.0.0.1:\d+\)$"):
                await agent.propose(Turn(model, TURN.screen))
            for urls in (f"{model} {model}", model, other):
                assert (await agent.propose(Turn(urls, TURN.screen))).action == Done()
        if "urllib" not in post:  # Its body can be read only once, and that is left to the agent.
            with LoopbackEndpoint(Raw('{"error": {"code": "content_filter"}}', 400)) as endpoint:
                with pytest.raises(EndpointError) as refusal:
                    await agent.propose(Turn(f"{endpoint.url}/chat/completions", TURN.screen))
                assert refusal.value.status == 400
        with socket.socket() as held, pytest.raises(EndpointError, match=r"Connect|URLError"):
            held.bind(("127.0.0.1", 0))
            await agent.propose(Turn(f"http://127.0.0.1:{held.getsockname()[1]}/v1/messages", TURN.screen))


@pytest.mark.skipif(os.name != "posix", reason="it looks for the process by a signal")
async def test_a_hung_agent_misses_its_deadline_and_is_killed(tmp_path, monkeypatch):
    source = """
import os, time
from tapdeck_agents import *
def propose(turn):
    return time.sleep(600) if turn.history else Proposal(Done(str(os.getpid())))
"""
    with plugged(tmp_path, source) as agent:
        pid = int((await agent.propose(TURN)).action.text)
        monkeypatch.setattr(external_agent, "SECONDS", 0.05)
        assert "did not answer" in (await agent.propose(Turn("Go", TURN.screen, [Event("hint")]))).problem
    with pytest.raises(ProcessLookupError):
        for _ in range(3000):
            os.kill(pid, 0)
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "Cannot read"),
        ("def (", "SyntaxError"),
        ("\nimport absent_package", "'absent_package' (a.py, line 2)"),
        ("x = 1", "defines no agent"),
        ("class A:\n def act(s, i): 0\nclass B:\n def act(s, i): 0", "several agents: A, B"),
        ("class A:\n def agent_step(s, i): 0", "no set_task"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_one_error_before_the_batch(tmp_path, source, cause):
    agent = written(tmp_path / "a.py", source) if source else tmp_path / "a.py"
    folder = tmp_path / "run"
    ran = tapdeck(
        "eval", "contest", case(tmp_path, CLICK), "--agent", agent, "--output-dir", folder, "--json"
    )
    assert (ran.code, folder.exists()) == (2, False)
    assert cause in ran.json["message"]
    assert str(agent) in ran.json["message"]


def test_the_entry_is_whole_and_answers_only_with_the_five_actions(tmp_path, monkeypatch):
    # As in an installer, the source is among the resources.
    shutil.copytree(subprocesses.agent_source(), tmp_path / "resources" / subprocesses.BUNDLED_SOURCE)
    monkeypatch.setattr(subprocesses, "resource", lambda name: tmp_path / "resources" / name)
    base, output = written(tmp_path / "kit/agent_base.py", BASE, "utf-8-sig"), tmp_path / "out/entry.zip"
    assert tapdeck("export", "submission", "--agent-base", base, "--output", output).code == 0
    with zipfile.ZipFile(output) as archive:
        archive.extractall(tmp_path / "entry")
        assert archive.read("src/agent_base.py") == base.read_bytes()
        assert {name.split("/")[0] for name in archive.namelist()} == {"doc", "src"}
        assert [n for n in archive.namelist() if b"openai" in archive.read(n)] == ["src/requirements.txt"]
    replies = ["CLICK:[[150, 150]]", 'TYPE:["你好"]', "SCROLL:[[5, 9], [5, 1]]", "BACK:[]", "COMPLETE:[]"]
    monkeypatch.setenv("SCRIPT", json.dumps(replies))
    cases = case(tmp_path, CLICK, TYPE, {"action": "SCROLL"}, COMPLETE, COMPLETE)
    ran = tapdeck("eval", "contest", cases, "--agent", tmp_path / "entry/src/agent.py", "--json").json
    assert (ran["results"][0]["details"]["missed"], ran["passed_steps"], ran["tokens_in"]) == (["3"], 4, 35)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("print(1)", "s.zip", "is not the contest's"),
        (BASE, "agent_base.py", "End it with .zip"),
    ],
    ids=["another file", "over the base"],
)
def test_no_entry_is_written_from_bad_input(tmp_path, text, name, cause):
    base = written(tmp_path / "kit/agent_base.py", text)
    ran = tapdeck("export", "submission", "--agent-base", base, "--output", base.parent / name, "--json")
    assert (ran.code, list(base.parent.iterdir()), base.read_text()) == (2, [base], text)
    assert cause in ran.json["message"]
