"""Runs a user's own agent in a subprocess, as if it were one of ours."""

import asyncio
import base64
import hashlib
import json
import os
import pickle
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from console_app.benchmarks.bridge import Bridge, BridgeReply, overdue
from console_app.benchmarks.colorbench.config import find_config, read_config
from console_app.benchmarks.contest.cases import CaseWalk
from console_app.benchmarks.scores import flat
from console_app.benchmarks.subprocesses import agent_source, find_python, is_another_address, loggable
from console_app.config.files import read_text
from console_app.device.recorded import Walk
from console_app.errors import BadInput
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import KEYS, SCALE, Action, Done, Fail, Type, Wait
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import Size

#: For loading, which may read a model's weights, and for each step.
SECONDS = 600.0
_SCRIPT = "plugged_agent.py"
_ENVIRONMENT = {"base_url": "API_BASE", "api_key": "API_KEY", "model": "MODEL_NAME"}
_REFUSALS = {
    "none": tr_noop("{path} defines no agent. It needs a class with propose, act or agent_step."),
    "several": tr_noop("{path} defines several agents: {detail}. Call the one to run Agent."),
    "no_set_task": tr_noop("{path}: {detail} has agent_step but no set_task. Add it."),
    "no_pillow": tr_noop(
        "{path} needs Pillow, which {detail} lacks. Install it, or name another Python in the Python field "
        "or with --python."
    ),
    "wrong_prompt": tr_noop(
        "{path} cannot fill in the system prompt of {config} ({detail}). Name a config that was written for "
        "it in the Config field or with --config."
    ),
    "old_python": tr_noop(
        "{path} would run on Python {detail}. Name 3.10 or later in the Python field or with --python."
    ),
}


def is_agent_file(name: str) -> bool:
    return name.casefold().endswith(".py")


class AgentFile:
    """A user's agent as a Python file, with the interpreter that runs it."""

    def __init__(self, name: str, python: Path | None, config: Path | None = None) -> None:
        """`config` is for a ColorBench agent, which otherwise gets the one that is found for it."""
        self.path = Path(name).expanduser().absolute()
        self.python = find_python(python)
        self._source = read_text(self.path)
        self.sha256 = hashlib.sha256(self.path.read_bytes()).hexdigest()
        self.config_path = config or find_config(self.path)
        self._config: dict[str, Any] = {}
        #: It matters only if this proves to be a ColorBench agent.
        self._bad_config: BadInput | None = None
        try:
            self._config = read_config(self.config_path).agent if self.config_path else {}
        except BadInput as error:
            self._bad_config = error

    @property
    def config_sha256(self) -> str:
        shaping = {key: value for key, value in self._config.items() if key not in _ENVIRONMENT}
        return hashlib.sha256(json.dumps(shaping, sort_keys=True).encode()).hexdigest()

    @property
    def config_texts(self) -> dict[str, str]:
        """For `loggable`, since one of them may be a key."""
        return {name: value for name, value in flat(self._config) if isinstance(value, str)}

    def start(self) -> Bridge:
        return Bridge(self.python, _SCRIPT, keys=self.config_texts)

    def request(self) -> dict[str, Any]:
        given = {key: os.environ[name] for key, name in _ENVIRONMENT.items() if os.environ.get(name)}
        if is_another_address(self._config.get("base_url"), given.get("base_url")):
            given.setdefault("api_key", "none")
        return {
            "path": str(self.path),
            "source": self._source,
            "package": str(agent_source()),
            "oldest_python": (3, 10),
            "config": dict.fromkeys((*_ENVIRONMENT, "system_prompt"), "") | self._config | given,
        }

    def protocol(self, reply: BridgeReply) -> str:
        """From the reply to `request`. Raises BadInput if it did not load."""
        self.raise_if_refused(reply)
        if "error" in reply:
            raise BadInput(
                tr(
                    "{path} cannot be loaded: {error}. Correct it, or name a Python that has its packages "
                    "in the Python field or with --python.",
                    path=self.path,
                    error=reply["error"],
                )
            )
        if self._bad_config and reply["protocol"] == "agent_step":
            raise self._bad_config
        return str(reply["protocol"])

    def raise_if_refused(self, reply: BridgeReply) -> None:
        if "refused" in reply:
            cause, detail = reply["refused"]
            raise BadInput(tr(_REFUSALS[cause], path=self.path, detail=detail, config=self.config_path))

    def describe(self) -> dict[str, Any]:
        """For the results. It loads the agent once, and blocks meanwhile."""
        with closing(self.start()) as process:
            reply = process.ask_and_wait(self.request(), SECONDS)
        about = {
            "protocol": self.protocol(reply),
            "model": loggable(reply["model"]) or self.path.name,
            "file": self.path.name,
            "file_sha256": self.sha256,
        }
        if about["protocol"] == "agent_step":
            about["config_sha256"] = self.config_sha256
        return about


_CONTEST: dict[str, tuple[str, dict[str, tuple[str, ...]]]] = {
    "CLICK": ("tap", {"point": ("x", "y")}),
    "SCROLL": ("swipe", {"start_point": ("x", "y"), "end_point": ("x2", "y2")}),
    "TYPE": ("type", {"text": ("text",)}),
    "OPEN": ("open", {"app_name": ("app",)}),
    "COMPLETE": ("done", {}),
}


def from_contest(verb: Any, parameters: dict[str, Any]) -> Action:
    if not isinstance(verb, str) or verb not in _CONTEST:
        raise InvalidAction(
            tr("{verb} is not an action; the actions are {verbs}", verb=repr(verb), verbs=", ".join(_CONTEST))
        )
    kind, wanted = _CONTEST[verb]
    data = {"kind": kind}
    for name, fields in wanted.items():
        values = parameters.get(name) if len(fields) > 1 else [parameters.get(name)]
        if name not in parameters or not isinstance(values, list) or len(values) != len(fields):
            raise InvalidAction(tr("{kind} needs {field}", kind=verb, field=name))
        data.update(zip(fields, values, strict=True))
    return from_json(data)


def from_colorbench(said: Any, size: Size) -> tuple[Action, str]:
    """With a note where it is a miss. ColorBench moves on a miss exactly as on a wait, and goes on."""
    if not said or not isinstance(said, dict):
        raise InvalidAction(tr("the agent gave no action"))
    try:
        return _colorbench(said, size), ""
    except InvalidAction as error:
        return Wait(), tr("Taken as a wait: {problem}.", problem=error)


def _colorbench(said: dict[str, Any], size: Size) -> Action:
    match kind := said.get("action_type"):
        case "click" | "long_press":
            x, y = _scaled(said.get("x"), size[0]), _scaled(said.get("y"), size[1])
            return from_json({"kind": "tap" if kind == "click" else kind, "x": x, "y": y})
        case "swipe":
            return from_json({"kind": kind, "direction": said.get("direction")})
        case "type":
            return Type("") if said.get("text") == "" else from_json({"kind": kind, "text": said.get("text")})
        case "open":
            return from_json({"kind": kind, "app": said.get("app")})
        case "system_button" if said.get("button") in KEYS:
            return from_json({"kind": "key", "key": said["button"]})
        case "wait":
            return Wait()
        case "complete":
            done = from_json({"kind": "done", "text": said.get("text")}) if said.get("text") else Done()
            return Fail() if said.get("status") == "failure" else done
    raise InvalidAction(tr("ColorBench has no such action"))


def _scaled(pixel: Any, side: int) -> int:
    try:
        if 0 <= (whole := int(pixel)) <= side:
            return round(whole * SCALE / side)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidAction(tr("the point is not on the picture"))


class ExternalAgent:
    """It loads at the first step, where Stop can break it off. `walk` is None on a phone."""

    def __init__(self, file: AgentFile, walk: Walk | None) -> None:
        self._file = file
        self._walk = walk
        self._process = file.start()
        self._loaded = self._process.send(file.request())
        #: Once it has missed a deadline, every step fails at once.
        self._overdue = False
        self._steps = 0
        #: Where the outcome of its last answer is: in the history, or in a contest case's marks.
        self._last = 0

    def close(self) -> None:
        self._process.close()

    async def propose(self, turn: Turn) -> Proposal:
        protocol = self._file.protocol(await self._awaited(asyncio.shield(asyncio.wrap_future(self._loaded))))
        if self._overdue:
            reply = overdue(SECONDS)
        else:
            request = await self._request(turn, protocol)
            reply = await self._awaited(asyncio.wrap_future(self._process.send(request)))
        if reply.get("outage"):
            raise outage(reply)
        self._file.raise_if_refused(reply)
        action, note, problem = None, "", ""
        try:
            action, note = _read(protocol, reply, turn)
        except InvalidAction as error:
            problem = loggable(error)
        if protocol == "act" and isinstance(self._walk, CaseWalk) and "error" not in reply:
            self._walk.verbatim = action, (reply["action"], reply["parameters"])
        answer = {name: reply[name] for name in ("action", "parameters") if name in reply}
        said = reply.get("reply") or (json.dumps(answer, ensure_ascii=False) if answer else "")
        return Proposal(
            action,
            reasoning=self._lines(reply.get("reasoning"), note),
            problem=problem,
            reply=self._lines(said, reply.get("printed")),
            tokens_in=_count(reply.get("tokens_in")),
            tokens_out=_count(reply.get("tokens_out")),
            caution=loggable(reply.get("caution")),
        )

    def _lines(self, *parts: object) -> str:
        return "\n\n".join(loggable(part, self._file.config_texts) for part in parts if part)

    async def _awaited(self, reply: asyncio.Future[BridgeReply]) -> BridgeReply:
        try:
            return await asyncio.wait_for(reply, SECONDS)
        except TimeoutError:
            self._overdue = True
            return overdue(SECONDS)

    async def _request(self, turn: Turn, protocol: str) -> dict[str, Any]:
        request = {"instruction": turn.instruction, "picture": str((await self._picture(turn)).absolute())}
        if protocol == "propose":
            # Only classes of tapdeck_agents may cross, and a note can be a subclass of str.
            history = [replace(event, note=str(event.note)) for event in turn.history]
            parts = turn.instruction, turn.screen.app, turn.screen.tree, history, list(map(str, turn.notes))
            return request | {"turn": base64.b64encode(pickle.dumps(parts, 4)).decode()}
        if isinstance(self._walk, CaseWalk):
            outcomes = [right for _, right in self._walk.marks]
        else:
            outcomes = [event.how == "performed" for event in turn.history]
        valid, self._last = outcomes[self._last : self._last + 1] == [True], len(outcomes)
        return {**request, "last_was_valid": valid}

    async def _picture(self, turn: Turn) -> Path:
        """The benchmark's own file where there is one, as its runner would give."""
        if path := self._walk.picture() if self._walk else None:
            return path
        self._steps += 1
        path = self._process.folder / f"{self._steps}.png"
        await asyncio.to_thread(turn.screen.picture.save, path, compress_level=1)
        return path


def outage(reply: BridgeReply) -> EndpointError:
    return EndpointError(
        tr("The agent's endpoint failed: {error}", error=reply["error"]), reply.get("status")
    )


def _read(protocol: str, reply: BridgeReply, turn: Turn) -> tuple[Action, str]:
    if "error" in reply:
        raise InvalidAction(tr("the agent failed: {error}", error=reply["error"]))
    if protocol == "act":
        return from_contest(reply["action"], reply["parameters"]), ""
    if protocol == "agent_step":
        return from_colorbench(reply["action"], turn.screen.picture.size)
    if reply["action"] is None:
        raise InvalidAction(reply["problem"] or tr("the agent gave no action"))
    return from_json(reply["action"]), ""


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None
