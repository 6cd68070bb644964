"""Lists AndroidWorld's tasks, or sets up, judges and tears down one after another on one emulator.

It runs in the user's Python, and lives as long as the run, since a task remembers its starting state. See
benchmarks/androidworld.py.
"""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import json
from pathlib import Path
from typing import Any

from tapdeck_channel import described, serve


def instances(name: str, request: dict[str, Any]) -> list[Any]:
    """Each one's parameters follow from the seed, its name and its position, whatever else is made."""
    from android_world import suite_utils

    suite = suite_utils.create_suite(
        {name: templates()[name]}, n_task_combinations=request["combinations"], seed=request["seed"]
    )
    return list(suite[name])


def templates() -> dict[str, Any]:
    from android_world import registry

    return dict(registry.TaskRegistry().get_registry(family="android_world"))


def listing(request: dict[str, Any]) -> dict[str, Any]:
    import android_world

    difficulties = {}
    with contextlib.suppress(OSError, ValueError, LookupError):
        metadata = Path(android_world.__path__[0], "task_metadata.json").read_text(encoding="utf-8")
        difficulties = {row["task_name"]: row["difficulty"] for row in json.loads(metadata)}
    tasks, apps = [], set()
    for name in sorted(templates()):
        known = {"name": name, "difficulty": difficulties.get(name, "")}
        try:
            made = instances(name, request)
            tasks += [known | about(task) | {"index": index} for index, task in enumerate(made)]
            apps.update(*(task.app_names for task in made))
        except Exception as error:
            tasks += [known | {"index": n, "error": described(error)} for n in range(request["combinations"])]
    return {"tasks": tasks, "apps": packages(apps)}


def about(task: Any) -> dict[str, Any]:
    code = hashlib.sha256(str(task.template).encode())
    for kind in type(task).__mro__:
        if kind.__module__.startswith("android_world"):
            code.update(source_of(inspect.getmodule(kind)))
    return {"goal": task.goal, "steps": int(10 * task.complexity), "code": code.hexdigest()}


def source_of(module: Any) -> bytes:
    """The same whichever line ends its checkout has."""
    return Path(module.__file__).read_bytes().replace(b"\r\n", b"\n")


def packages(apps: set[str]) -> dict[str, str]:
    """By the names that goals use, which are often not those under the icons."""
    from android_world.env import adb_utils

    activities = {name: adb_utils.get_adb_activity(name) for name in sorted(filter(None, apps))}
    return {name: activity.partition("/")[0] for name, activity in activities.items() if activity}


def use_tapdecks_adb(prefix: list[str], serial: str) -> None:
    """android_env knows only the default server, and kills it whenever a command fails."""
    from android_env.components.adb_controller import AdbController

    def command_prefix(_: Any, include_device_name: bool = True) -> list[str]:
        return [*prefix, "-s", serial] if include_device_name else list(prefix)

    AdbController.command_prefix = command_prefix
    AdbController._restart_server = lambda *_, **__: None


class World:
    """One emulator, and the task that is set up on it."""

    env: Any = None
    task: Any = None

    def connect(self, request: dict[str, Any]) -> dict[str, Any]:
        from android_world.env import env_launcher

        use_tapdecks_adb(request["adb"], request["serial"])
        self.env = env_launcher.load_and_setup_env(
            console_port=request["console_port"], grpc_port=request["grpc_port"], adb_path=request["adb"][0]
        )
        return {}

    def start(self, request: dict[str, Any]) -> dict[str, Any]:
        self.task = instances(request["name"], request)[request["index"]]
        self.env.reset(go_home=False)
        self.task.initialize_task(self.env)
        self.env.reset(go_home=self.task.start_on_home_screen)
        self.env.hide_automation_ui()
        return {"goal": self.task.goal}  # Initialising rewords some.

    def reward(self, request: dict[str, Any]) -> dict[str, Any]:
        env = self.env

        def fresh_state(*given: Any, **named: Any) -> Any:
            """The forwarder is silent while Tapdeck reads the UI tree, so its last tree is an old one."""
            del env.get_state
            env.reset(go_home=False)
            env.interaction_cache = request["answer"]
            return env.get_state(*given, **named)

        env.interaction_cache, env.get_state = request["answer"], fresh_state
        try:
            return {"reward": float(self.task.is_successful(env))}
        finally:
            vars(env).pop("get_state", None)

    def tear_down(self, request: dict[str, Any]) -> dict[str, Any]:
        task, self.task = self.task, None
        if task is not None:
            task.tear_down(self.env)
        return {}


def main() -> None:
    world = World()
    serve(lambda request: (listing if request["do"] == "list" else getattr(world, request["do"]))(request))


if __name__ == "__main__":
    main()
