import json
import os
import shutil
from pathlib import Path

import pytest

from console_app.benchmarks.colorbench.config import find_config
from console_app.benchmarks.colorbench.tasks import ScreenGraph
from tapdeck_agents.actions import Drag, Flick, Key, Open, Swipe, Tap, Type
from tests.support.benchmarks import screen_graph, task
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint
from tests.support.shared import shared

SHOP, BACK, MISS = Open("JD"), Key("back"), Tap(900, 900)


@pytest.mark.parametrize(
    ("actions", "place", "over"),
    [
        ([SHOP, Type("TEA"), Flick("up")], "paid", False),
        ([SHOP, Type("tea"), Swipe(500, 800, 900, 500)], "paid", False),
        ([SHOP, Type("tea"), Drag(500, 800, 500, 200)], "paid", False),
        ([SHOP, Type("tea"), Drag(500, 200, 500, 800), Swipe(5, 5, 5, 5)], "found", False),
        ([SHOP, Type("coffee")], "shop", False),
        ([SHOP, Type("tea"), MISS, BACK], "found", False),
        ([SHOP, Type("tea"), Key("home"), BACK, BACK], "shop", False),
        ([BACK], "home", True),
        ([SHOP, Open("QQ")], "shop", True),
    ],
)
async def test_where_actions_lead(tmp_path, actions, place, over):
    screens = ScreenGraph(*screen_graph(tmp_path, task(1, pay="paid.png"))).screens("seed")
    for action in actions:
        await screens.take(action)
    assert (screens.walk.place, screens.walk.over) == (f"{place}.png", over)


async def test_a_choice_depends_on_the_seed_alone(tmp_path):
    graph, places = ScreenGraph(*screen_graph(tmp_path, task(1, pay="paid.png"))), []
    for seed in "abcdefgh" * 2:
        screens = graph.screens(seed)
        await screens.take(SHOP)
        await screens.take(Tap(500, 250))
        places.append(screens.walk.place)
    assert (places[:8], set(places)) == (places[8:], {"a.png", "b.png"})


def test_a_models_figures(tmp_path, monkeypatch):
    files = screen_graph(
        tmp_path, task(1, search="found.png"), task(2, 2, pay="paid.png", like="a.png", search="found.png")
    )
    replies = [{"kind": "open", "app": "京东"}, {"kind": "type", "text": "tea"}, {"kind": "done"}]
    with LoopbackEndpoint(*replies * 2) as endpoint:
        endpoint.set_env(monkeypatch)
        found = tapdeck("eval", "graph", *files, "--json").json
    assert (found["sr"], found["cr"], found["cross_app"]["cr"]) == (0.5, 0.6667, 0.3333)
    assert [found["capabilities"][name] for name in ("search", "pay", "like")] == [1, 0, None]


@pytest.mark.parametrize("name", ["Jingdong", "com.jingdong.app.mall"])
def test_a_model_is_told_the_apps_and_leaves_a_trajectory_for_the_scorer(tmp_path, monkeypatch, fast, name):
    queries = {1: "Buy tea/coffee", 2: "茶?" if os.name == "nt" else "茶" * 300}
    files = screen_graph(tmp_path, *(task(n, find="shop.png") | {"query": q} for n, q in queries.items()))
    with LoopbackEndpoint(*[{"kind": "open", "app": name}, {"kind": "done"}] * 2) as endpoint:
        endpoint.set_env(monkeypatch)
        found = tapdeck("eval", "graph", *files, "--output-dir", tmp_path / "run", "--json").json
    assert (found["sr"], "names: 京东." in str(endpoint.requests[0])) == (1, True)
    assert json.loads((tmp_path / "run/trajectories/Buy tea_coffee/trajectory.json").read_bytes()) == [
        {"id": 0, "screenshot": "home.png", "action": {"action_type": "open", "app": "京东"}},
        {"id": 1, "screenshot": "shop.png", "action": {"action_type": "complete", "status": "success"}},
    ]
    assert "Task 2 has no trajectory file" in found["warnings"][-1]


@pytest.mark.parametrize(
    ("agent", "config"),
    [("agent", "default"), ("agent_tars", "uitars"), ("agent_tars_dpo", "uitars"), ("agent_qwen3", "qwen3"),
     ("agent_atlas", "osatlas"), ("mine", "mine"), ("walker", "default")],
)  # fmt: skip
def test_an_agent_gets_its_own_config(tmp_path, agent, config):
    (tmp_path / "config").mkdir()
    for name in ("default", "mlas", "osatlas", "qwen3", "uitars", "mine"):
        (tmp_path / f"config/{name}.yaml").touch()
    assert find_config(tmp_path / f"src/agent/{agent}.py").stem == config


def test_a_config_names_the_graph_and_one_for_another_agent_is_no_score(tmp_path):
    (tmp_path / "config").mkdir()
    screen_graph(tmp_path, task(1, find="shop.png"))
    (tmp_path / "a.py").write_text(
        """
class Walker:
    def __init__(self, config): self.prompt = config["system_prompt"]
    def set_task(self, task): pass
    def agent_step(self, path):
        try:
            return {"action_type": "open", "app": self.prompt.format(app="京东")}, ""
        except Exception:
            return None, None
""",
        encoding="utf-8",
    )
    results = []
    for prompt in ("{app}", "{width}"):
        (tmp_path / "config/x.yaml").write_text(
            f"agent: {{system_prompt: '{prompt}'}}\n"
            "graph: {graph_file: ./graph.json, root_node: home.png}\n"
            "tasks: {tasks_file: ./tasks.json, max_steps: 2}"
        )
        flags = ("--config", tmp_path / "config/x.yaml", "--agent", tmp_path / "a.py", "--json")
        results += tapdeck("eval", "graph", *flags).json["results"]
    assert [(result["outcome"], result["steps"]) for result in results] == [("passed", 2), ("broken", 0)]
    assert "KeyError: 'width'" in results[1]["message"]


def test_a_run_of_the_first_release_is_resumed_and_gains_its_trajectories(tmp_path, fast):
    files = screen_graph(
        tmp_path,
        task(1, search="found.png", pay="paid.png"),
        task(2, 2, like="gone.png"),
        task(3, find="shop.png"),
    )
    run = shutil.copytree(Path(__file__).parents[1] / "fixtures/run-1", tmp_path / "run")
    manifest = json.loads((run / "run.json").read_text())
    manifest["setup"]["source"] |= {"graph": str(files[0]), "tasks": str(files[1]), "images": str(tmp_path)}
    (run / "run.json").write_text(json.dumps(manifest))
    found = tapdeck("eval", "graph", *files, "--agent", "oracle", "--output-dir", run, "--json").json
    assert (found["results"][0]["session"], found["passed_tasks"]) == ("e85a18db", 2)
    assert len(json.loads((run / "trajectories/Task 1/trajectory.json").read_text())) == 4


def test_only_the_oracle_runs_without_pictures_and_a_missing_one_spoils_its_own_task(tmp_path, monkeypatch):
    files = screen_graph(
        tmp_path, task(1, pay="paid.png"), task(2, like="a.png", find="b.png"), {"task_id": 3}
    )
    (tmp_path / "paid.png").unlink()
    results = tapdeck("eval", "graph", *files, "--agent", "oracle", "--json").json["results"]
    assert [result["outcome"] for result in results] == ["broken", "passed", "broken"]
    assert "no picture paid.png" in results[0]["message"]
    (tmp_path / "home.png").unlink()
    assert tapdeck("eval", "graph", *files, "--agent", "oracle", "--json").json["passed_tasks"] == 2
    with LoopbackEndpoint() as endpoint:
        endpoint.set_env(monkeypatch)
        ran = tapdeck("eval", "graph", *files)
    assert (ran.code, "--images" in ran.err) == (2, True)


def test_colorbench_as_published():
    files = shared("colorbench/graph.json"), shared("colorbench/tasks.head-invalid.json")
    graph = ScreenGraph(*files)
    assert (len(graph.tasks), len(graph.unpassable)) == (175, 19)
    found = tapdeck(
        "eval", "graph", *files, "--agent", "oracle", "--start-index", 34, "--end-index", 40, "--json"
    ).json
    assert (
        [r["task"] for r in found["results"] if r["outcome"] != "passed"]
        == found["unpassable"]
        == ["38", "39"]
    )
    assert "lacks a comma" in found["warnings"][0]
