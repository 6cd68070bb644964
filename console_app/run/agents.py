"""Makes the agent that a name stands for: the literal agent, or a model profile."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from console_app.config.keys import read_key
from console_app.config.profiles import ENV, LITERAL, Profile, env_is_set, env_profile
from console_app.config.settings import Settings
from console_app.errors import BadInput
from tapdeck_agents.agent import Agent
from tapdeck_agents.describe import quoted
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.endpoint import Endpoint, EndpointSpec
from tapdeck_agents.literal.agent import LiteralAgent
from tapdeck_agents.literal.steps import UnreadableStep
from tapdeck_agents.model_agent import ModelAgent


@dataclass(frozen=True)
class ChosenAgent:
    agent: Agent
    #: What the log says of it.
    about: dict[str, Any]


def agent_names(settings: Settings) -> list[str]:
    return [LITERAL, *([ENV] if env_is_set() else []), *(profile.name for profile in settings.profiles)]


def default_agent(settings: Settings) -> str:
    """The environment's if it describes one, else the one last chosen in the window."""
    if env_is_set():
        return ENV
    return settings.agent if settings.agent in agent_names(settings) else LITERAL


def find_profile(name: str, settings: Settings) -> Profile:
    if name.casefold() == ENV:
        return env_profile()
    for profile in settings.profiles:
        if profile.name.casefold() == name.casefold():
            return profile
    raise BadInput(
        f"There is no agent called {quoted(name)}. Choose one of {', '.join(agent_names(settings))}, "
        "or add a model in the window."
    )


@contextlib.asynccontextmanager
async def open_agent(name: str, instruction: str, settings: Settings) -> AsyncIterator[ChosenAgent]:
    """Raises BadInput, before any phone is touched, if this agent cannot take the instruction."""
    if not instruction.strip():
        raise BadInput("The instruction is empty. Say what should be done on the phone.")
    if name.casefold() == LITERAL:
        try:
            literal = LiteralAgent(instruction)
        except UnreadableStep as error:
            raise BadInput(str(error)) from error
        yield ChosenAgent(literal, {"agent": LITERAL})
        return
    profile = find_profile(name, settings)
    async with open_model(profile, await asyncio.to_thread(read_key, profile)) as model:
        yield ChosenAgent(model, {"agent": profile.name, "model": profile.model, "dialect": profile.dialect})


@contextlib.asynccontextmanager
async def open_model(profile: Profile, key: str) -> AsyncIterator[ModelAgent]:
    async with open_endpoint(profile, key) as endpoint:
        yield ModelAgent(DIALECTS[profile.dialect], endpoint.complete, profile.picture_size)


@contextlib.asynccontextmanager
async def open_endpoint(profile: Profile, key: str) -> AsyncIterator[Endpoint]:
    spec = EndpointSpec(
        profile.base_url,
        profile.model,
        key,
        profile.max_tokens,
        profile.temperature,
        profile.deadline_seconds,
    )
    endpoint = Endpoint(spec)
    try:
        yield endpoint
    finally:
        await endpoint.close()
