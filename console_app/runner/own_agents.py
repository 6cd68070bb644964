"""Makes an agent of a user's Python file or object, for wherever a profile could be named."""

import contextlib
import inspect
import os
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard, get_args

from console_app.benchmarks.external_agent import AgentFile, ExternalAgent, is_agent_file
from console_app.benchmarks.subprocesses import cancellable, loggable
from console_app.device.blocking import in_thread
from console_app.errors import BadInput
from console_app.session.agents import OwnAgent
from tapdeck_agents.action_json import from_json, to_json
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.language import tr


async def agent_for(agent: object, python: Path | None = None) -> str | None:
    """A profile's name stays as it is. Raises BadInput for a file that does not load, before any run."""
    if not isinstance(agent, str | os.PathLike):
        return None if agent is None else _of_object(agent)
    if not is_agent_file(name := os.fspath(agent)):
        return name
    file = AgentFile(name, python)
    await cancellable(file.describe)
    own = OwnAgent(file.path.name)
    own.open = lambda: contextlib.closing(ExternalAgent(file, None))
    return own


async def call_back(function: Callable[..., Any], argument: object) -> Any:
    """Call a user's function, plain or async. A plain one gets a thread, so that Stop is still heard."""
    if inspect.iscoroutinefunction(function):
        return await function(argument)
    answer = await in_thread(lambda: function(argument))
    return await answer if inspect.isawaitable(answer) else answer


def checked(action: Action) -> Action:
    """Raises InvalidAction for one that no model could have proposed."""
    return from_json(to_json(action))


def is_action(value: object) -> TypeGuard[Action]:
    return isinstance(value, get_args(Action))


def _of_object(agent: object) -> OwnAgent:
    if not callable(getattr(agent, "propose", None if inspect.isclass(agent) else agent)):
        raise BadInput("agent must be a profile's name, a .py file, or an object with propose(turn).")
    own = OwnAgent(f"{getattr(agent, '__name__', type(agent).__name__)} (Python)")
    own.open = lambda: contextlib.nullcontext(_ObjectAgent(agent))
    return own


class _ObjectAgent:
    """As with an agent in a file, what it raises is a failed step. A class is made anew for each run."""

    def __init__(self, agent: Any) -> None:
        self._agent = agent

    async def propose(self, turn: Turn) -> Proposal:
        try:
            if inspect.isclass(self._agent):
                self._agent = await in_thread(self._agent)
            # The log has yet to store the frame's own picture, which the agent may draw on.
            turn = replace(turn, screen=replace(turn.screen, picture=turn.screen.picture.copy()))
            answer = await call_back(getattr(self._agent, "propose", self._agent), turn)
            proposal = Proposal(answer) if is_action(answer) else answer
            if not isinstance(proposal, Proposal):
                raise TypeError(f"propose gave {type(answer).__name__}, and not a Proposal or an action")
            if proposal.action is None:
                problem = proposal.problem or tr("the agent gave no action")
                return replace(proposal, problem=problem, reply=proposal.reply or "")
            return replace(proposal, action=checked(proposal.action))
        except Exception as error:
            problem = tr("the agent failed: {error}", error=f"{type(error).__name__}: {error}")
            return Proposal(None, problem=loggable(problem), reply=loggable(traceback.format_exc()))
