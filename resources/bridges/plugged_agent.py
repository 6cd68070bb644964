"""Runs a user's agent for Tapdeck, in the user's Python.

The first request loads the file, and each later one is a step. See benchmarks/external_agent.py.
"""

from __future__ import annotations

import asyncio
import base64
import dataclasses
import importlib.util
import inspect
import io
import pickle
import sys
import traceback
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from tapdeck_channel import serve
from tapdeck_outages import Watch, outage_of


class Refused(Exception):
    """Its arguments are a cause, which Tapdeck puts into words, and a detail."""


class OwnPackage:
    """Supplies tapdeck_agents alone: the folder around it holds packages built for another Python."""

    def __init__(self, folder: str) -> None:
        self._init = Path(folder, "__init__.py")

    def find_spec(self, name: str, *_: Any) -> Any:
        return importlib.util.spec_from_file_location(name, self._init) if name == "tapdeck_agents" else None


class Propose:
    def __init__(self, made: Any, request: dict[str, Any]) -> None:
        self.agent = made() if inspect.isclass(made) else made
        self._loop = asyncio.new_event_loop()

    def step(self, request: dict[str, Any]) -> dict[str, Any]:
        from PIL import Image

        from tapdeck_agents.action_json import to_json
        from tapdeck_agents.agent import Proposal, Turn
        from tapdeck_agents.screen import Screen

        instruction, app, tree, history, notes = pickle.loads(base64.b64decode(request["turn"]))
        with Image.open(request["picture"]) as picture:
            screen = Screen(picture.convert("RGB"), app, tree)
        said = self.agent.propose(Turn(instruction, screen, history, notes=notes))
        said = self._loop.run_until_complete(said) if inspect.isawaitable(said) else said
        if not isinstance(said, Proposal):
            raise TypeError(f"propose must return a Proposal, not {type(said).__name__}")
        if said.action is not None and not dataclasses.is_dataclass(said.action):
            raise TypeError(f"a Proposal needs an action such as Tap, not {type(said.action).__name__}")
        kept = ("reasoning", "problem", "caution", "reply", "tokens_in", "tokens_out")
        return {"action": said.action and to_json(said.action), **{key: getattr(said, key) for key in kept}}


class Act:
    def __init__(self, made: Any, request: dict[str, Any]) -> None:
        self.agent = made()
        self._input = getattr(sys.modules.get("agent_base"), "AgentInput", SimpleNamespace)
        self._messages: list[dict[str, Any]] = []
        self._actions: list[dict[str, Any]] = []
        self._count = 0

    def step(self, request: dict[str, Any]) -> dict[str, Any]:
        from PIL import Image

        self._count += 1
        if self._count == 1:
            try:
                self.agent.reset()
            except Exception:  # The contest goes on too.
                traceback.print_exc()
        elif self._actions:
            self._actions[-1]["is_valid"] = request["last_was_valid"]
        picture = Image.open(request["picture"])
        given = self._input(
            instruction=request["instruction"],
            current_image=picture,
            step_count=self._count,
            history_messages=self._messages,
            history_actions=self._actions,
            extra={},
        )
        try:
            said = self.agent.act(given)
            action, parameters, raw = said.action, said.parameters, getattr(said, "raw_output", "")
            if parameters and not isinstance(parameters, dict):
                raise TypeError(f"parameters must be a dict, not {type(parameters).__name__}")
        except BaseException as error:
            self._remember(picture, "", {}, f"Error: {error}")
            raise
        self._remember(picture, action, parameters, raw)
        usage = getattr(said, "usage", None)
        return {
            "action": action,
            "parameters": {key: value for key, value in (parameters or {}).items() if isinstance(key, str)},
            "reasoning": raw,
            "tokens_in": getattr(usage, "input_tokens", None),
            "tokens_out": getattr(usage, "output_tokens", None),
        }

    def _remember(self, picture: Any, action: Any, parameters: Any, raw: Any) -> None:
        png = io.BytesIO()
        picture.save(png, "PNG")
        url = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        pairs = (parameters or {}).items()
        spelled = ", ".join(f"{k}='{v}'" if isinstance(v, str) else f"{k}={v}" for k, v in pairs)
        self._messages += [
            {"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]},
            {"role": "assistant", "content": f"Action: {action}({spelled})"},
        ]
        row = {"step": self._count, "action": action, "parameters": parameters, "raw_output": raw}
        self._actions.append({**row, "is_valid": False})


class Prompt(str):
    """A config's system prompt. ColorBench's agents hide the error if it was written for another agent."""

    unfilled = ""

    def format(self, *given: Any, **named: Any) -> str:
        try:
            return super().format(*given, **named)
        except (LookupError, ValueError) as error:
            Prompt.unfilled = f"{type(error).__name__}: {error}"
            raise


class AgentStep:
    def __init__(self, made: Any, request: dict[str, Any]) -> None:
        if not callable(getattr(made, "set_task", None)):
            raise Refused("no_set_task", made.__name__)
        config = request["config"]
        if isinstance(config["system_prompt"], str):
            config["system_prompt"] = Prompt(config["system_prompt"])
        self.agent = made(config) if inspect.signature(made).parameters else made()
        self._begun = False

    def step(self, request: dict[str, Any]) -> dict[str, Any]:
        if not self._begun:
            self.agent.set_task(request["instruction"])
            self._begun = True
        Prompt.unfilled = ""
        said = self.agent.agent_step(request["picture"])
        if not isinstance(said, (tuple, list)) or len(said) != 2:
            raise TypeError("agent_step must return an action and a description")
        if Prompt.unfilled and not said[0]:
            raise Refused("wrong_prompt", Prompt.unfilled)
        return {"action": said[0], "reasoning": said[1]}


PROTOCOLS = {"propose": Propose, "act": Act, "agent_step": AgentStep}


def load(request: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    if sys.version_info[:2] < tuple(request["oldest_python"]):
        raise Refused("old_python", sys.version.split()[0])
    path = Path(request["path"])
    sys.path[0] = str(path.parent)
    # ColorBench's agents import one another as src.agent.name.
    sys.path += [str(folder.parent) for folder in path.parents[:2] if folder.name == "src"]
    sys.meta_path.append(OwnPackage(request["package"]))
    sys.argv = [str(path)]
    module = ModuleType("plugged_" + path.stem if path.stem in sys.modules else path.stem)
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(request["source"], str(path), "exec", dont_inherit=True), vars(module))
    made = find_agent(module)
    protocol = protocol_of(made)
    if protocol != "agent_step" and not importlib.util.find_spec("PIL"):
        raise Refused("no_pillow", sys.executable)
    runner = PROTOCOLS[protocol](made, request)
    models = (getattr(runner.agent, name, None) for name in ("model_id", "model"))
    return runner, {"protocol": protocol, "model": next((m for m in models if isinstance(m, str)), "")}


def protocol_of(made: Any) -> str:
    order = ("act",) if hasattr(made, "_call_api") and hasattr(made, "act") else PROTOCOLS
    return next((name for name in order if callable(getattr(made, name, None))), "")


def find_agent(module: ModuleType) -> Any:
    """The class called Agent, else the file's only agent class, else its function `propose`."""
    classes = {
        name: value
        for name, value in vars(module).items()
        if inspect.isclass(value) and protocol_of(value) and not inspect.isabstract(value)
    }
    own = {value for value in classes.values() if value.__module__ == module.__name__}
    named = classes.get("Agent")
    if named and (named in own or not any(named in other.__mro__ for other in own)):
        return named
    last = [one for one in own if not any(one in other.__mro__[1:] for other in own)]
    if len(last) > 1:
        raise Refused("several", ", ".join(sorted(one.__name__ for one in last)))
    if not last and not callable(getattr(module, "propose", None)):
        raise Refused("none", "")
    return last[0] if last else module


class Plugged:
    """The agent, once the first request has loaded it."""

    def __init__(self) -> None:
        self._runner: Any = None
        self._watch = Watch()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        loading = self._runner is None
        try:
            if loading:
                self._runner, reply = load(request)
            else:
                reply = self._runner.step(request)
        except Refused as refusal:
            reply = {"refused": refusal.args}
        except BaseException as error:
            traceback.print_exc()
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == sys.argv[0]]
            where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
            reply = {"error": f"{type(error).__name__}: {error}{where}", **outage_of(error)}
        failure = self._watch.take()
        # Whatever it answered or raised, its model had no say.
        return failure if failure and not loading else reply


if __name__ == "__main__":
    serve(Plugged().answer)
