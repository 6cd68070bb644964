"""Tiny benchmarks, written to a folder."""

import json

from PIL import Image


def move(action, following, **params):
    return {"action": action, "params": params, "next": following}


BRANCHED = {
    "0": [move("OPEN", "1", app="美团")],
    "1": [move("CLICK", "2", x=[100, 200], y=[100, 200]), move("CLICK", "1-2", x=[700, 900], y=[100, 200])],
    "1-2": move("TYPE", "2", text="正则 .*茶"),
    "2": [move("COMPLETE", "#")],
}


def contest_case(folder, states=None, instruction="去美团买茶"):
    states = states or BRANCHED
    folder.mkdir(parents=True, exist_ok=True)
    data = {"case_overview": {"instruction": instruction, "app": "美团"}, **states}
    (folder / "ref.json").write_text(json.dumps(data, ensure_ascii=False), encoding="utf-8")
    pictures(folder, [f"{state}.png" for state in states])
    return folder


def pictures(folder, names):
    for number, name in enumerate(names):
        Image.new("RGB", (100, 200), (40 * number, 90, 200)).save(folder / name)


def click(*box):
    return [{"action_type": "click", "bbox": box}]


GRAPH = {
    "home.png": {"shop.png": [{"action_type": "open", "app": "京东"}]},
    "shop.png": {
        "a.png": click(0, 0, 50, 50),
        "b.png": click(0, 0, 50, 50),
        "found.png": [{"action_type": "type", "text": "Green tea"}],
    },
    "found.png": {"paid.png": [{"action_type": "swipe", "direction": "up"}]},
}


def task(number, apps=1, **milestones):
    listed = [{"ability": ability, "page_node": [node]} for ability, node in milestones.items()]
    return {"task_id": number, "query": f"Task {number}", "app_num": apps, "milestone": listed}


def screen_graph(folder, *tasks):
    """Returns the graph's file and the tasks'."""
    pictures(folder, {*GRAPH, *(target for targets in GRAPH.values() for target in targets)})
    for name, data in (("graph", GRAPH), ("tasks", tasks)):
        (folder / f"{name}.json").write_text(json.dumps(data, ensure_ascii=False, indent=1), encoding="utf-8")
    return folder / "graph.json", folder / "tasks.json"
