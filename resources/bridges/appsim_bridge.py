"""Lists the tasks of an AppSim-Bench checkout, or calls one verifier. It runs under the user's Python.

    python appsim_bridge.py REQUEST.json REPLY.json

The reply is a file because the checkout's code prints.
"""

import contextlib
import importlib
import json
import re
import subprocess
import sys
import traceback
from pathlib import Path
from typing import Any

from tapdeck_channel import described

DUMP = re.compile(r"uiautomator dump(?: --\w+)* (/(?:sdcard|data/local/tmp)/[\w./-]+)")
NO_DUMP = "tapdeck-no-dump"


class Dumps:
    """A failed `uiautomator dump` leaves an earlier task's file, which a verifier would then judge.

    So each file is overwritten just before the verifier dumps to it.
    """

    def __init__(self, serial: str) -> None:
        self._shell = ["adb", "-s", serial, "shell"]
        self._paths: set[str] = set()
        sys.addaudithook(self._overhear)

    def failed(self) -> bool:
        return any(self._run(f"cat {path}") == NO_DUMP for path in self._paths)

    def _overhear(self, event: str, given: tuple[Any, ...]) -> None:
        if event == "subprocess.Popen":
            words = given[1] if isinstance(given[1], (list, tuple)) else [given[1]]
            for path in DUMP.findall(" ".join(map(str, words))):
                self._paths.add(path)
                self._run(f"echo {NO_DUMP} > {path}")

    def _run(self, command: str) -> str:
        ran = subprocess.run([*self._shell, command], capture_output=True, check=False)
        return ran.stdout.decode(errors="replace").strip()


def forbid_tree_server() -> list[str]:
    """Keep a verifier from starting uiautomator2's server. The list gains an item at each attempt."""
    tried: list[str] = []

    def refuse(*_: object) -> None:
        tried.append("launch")
        raise PermissionError("uiautomator2's server is not allowed on this phone")

    with contextlib.suppress(ImportError):
        vars(importlib.import_module("uiautomator2.core"))["launch_uiautomator"] = refuse
    return tried


def listing(apps: dict[Any, Any]) -> dict[str, Any]:
    def task(item: Any) -> dict[str, Any]:
        return {
            "instruction": item.instruction,
            "human_steps": getattr(item, "human_steps", None),
            "is_reasoning": getattr(item, "is_reasoning", None),
            "evaluation_type": getattr(item, "evaluation_type", "state"),
            "answer_schema": getattr(item, "answer_schema", None),
        }

    return {
        "apps": [
            {"name": key.name, "value": key.value, "package": app.package_name}
            | {"tasks": list(map(task, app.task_items))}
            for key, app in apps.items()
        ]
    }


def verdict(apps: dict[Any, Any], request: dict[str, Any]) -> dict[str, Any]:
    item = {key.name: app for key, app in apps.items()}[request["app"]].task_items[request["index"]]
    if item.instruction != request["instruction"]:
        return {"error": "its tasks have changed since they were listed"}
    dumps = Dumps(request["arguments"]["device_id"])
    tried = [] if request["tree_server"] else forbid_tree_server()
    try:
        reply = {"returned": item.verify_func(**request["arguments"])}
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        reply = {"raised": described(error)}
    return reply | {"blind": dumps.failed(), "needs_tree_server": bool(tried)}


def main() -> None:
    request = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    sys.path[0] = request["source"]
    try:
        apps = importlib.import_module("appsim.tasks").APP_TASKS_MAP
        reply = verdict(apps, request) if "app" in request else listing(apps)
    except Exception as error:
        reply = {"error": described(error)}
    Path(sys.argv[2]).write_text(json.dumps(reply, default=repr, skipkeys=True), encoding="utf-8")


if __name__ == "__main__":
    main()
