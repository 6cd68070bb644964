"""A user's agent as one of ours, for one task."""

import asyncio
import base64
import json
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

from console_app.device.recorded import Walk
from console_app.suites.contest.walk import CaseWalk
from console_app.suites.plugged import loading
from console_app.suites.plugged.answers import from_colorbench, from_contest
from console_app.suites.plugged.process import AgentProcess, Reply, loggable
from tapdeck_agents.action_json import InvalidAction, from_json
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr


class PluggedAgent:
    """It loads at the first step, where Stop can break it off. `walk` is None on a phone."""

    def __init__(self, file: loading.AgentFile, walk: Walk | None) -> None:
        self._file = file
        self._walk = walk
        self._process = AgentProcess(file.python)
        self._loaded = self._process.ask(file.request())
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
            reply = loading.overdue()
        else:
            request = await self._request(turn, protocol)
            reply = await self._awaited(asyncio.wrap_future(self._process.ask(request)))
        if reply.get("outage"):
            raise EndpointError(tr("The agent's endpoint failed: {error}", error=loggable(reply["error"])))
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
            reasoning=_lines(reply.get("reasoning"), note),
            problem=problem,
            reply=_lines(said, reply.get("printed")),
            tokens_in=_count(reply.get("tokens_in")),
            tokens_out=_count(reply.get("tokens_out")),
            caution=loggable(reply.get("caution")),
        )

    async def _awaited(self, reply: asyncio.Future[Reply]) -> Reply:
        try:
            return await asyncio.wait_for(reply, loading.SECONDS)
        except TimeoutError:
            self._overdue = True
            return loading.overdue()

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


def _read(protocol: str, reply: Reply, turn: Turn) -> tuple[Action, str]:
    if "error" in reply:
        raise InvalidAction(tr("the agent failed: {error}", error=reply["error"]))
    if protocol == "act":
        return from_contest(reply["action"], reply["parameters"]), ""
    if protocol == "agent_step":
        return from_colorbench(reply["action"], turn.screen.picture.size)
    if reply["action"] is None:
        raise InvalidAction(reply["problem"] or tr("the agent gave no action"))
    return from_json(reply["action"]), ""


def _lines(*parts: object) -> str:
    return "\n\n".join(loggable(part) for part in parts if part)


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**40 else None
