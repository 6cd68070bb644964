"""Makes the agent that a name stands for: the literal agent, or a model profile."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from console_app.config.files import read_text
from console_app.config.keys import read_key
from console_app.config.profiles import ENV, LITERAL, Profile, env_is_set, env_profile
from console_app.config.settings import Settings
from console_app.errors import BadInput
from console_app.run.model import Model
from tapdeck_agents.agent import Agent, Complete
from tapdeck_agents.describe import quoted
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.endpoint import Endpoint, EndpointSpec
from tapdeck_agents.language import tr
from tapdeck_agents.literal.agent import LiteralAgent
from tapdeck_agents.literal.steps import UnreadableStep
from tapdeck_agents.model_agent import ModelAgent


@dataclass(frozen=True)
class ChosenAgent:
    agent: Agent
    #: What the log says of it.
    about: dict[str, Any]
    #: None for an agent that is no model, which the runtime leaves alone.
    model: Model | None = None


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
        tr(
            "There is no agent called {name}. Choose one of {names}, or add a model in the window.",
            name=quoted(name),
            names=", ".join(agent_names(settings)),
        )
    )


@contextlib.asynccontextmanager
async def open_agent(
    name: str, instruction: str, settings: Settings, **changes: Any
) -> AsyncIterator[ChosenAgent]:
    """Raises BadInput, before any phone is touched, if this agent cannot take the instruction.

    `changes` replace fields of the profile.
    """
    if not instruction.strip():
        raise BadInput(tr("The instruction is empty. Say what should be done on the phone."))
    if name.casefold() == LITERAL:
        try:
            literal = LiteralAgent(instruction)
        except UnreadableStep as error:
            raise BadInput(str(error)) from error
        yield ChosenAgent(literal, {"agent": LITERAL})
        return
    profile = find_profile(name, settings).model_copy(update=changes)
    async with open_endpoint(profile, await asyncio.to_thread(read_key, profile)) as endpoint:
        model = Model(profile, endpoint)
        setup = profile.model_dump(exclude={"name", "model", "dialect", "key_variable", "proxy", "ca_file"})
        about = {"agent": profile.name, "model": profile.model, "dialect": profile.dialect, "setup": setup}
        yield ChosenAgent(_model_agent(profile, model.complete), about, model)


@contextlib.asynccontextmanager
async def open_adviser(name: str, settings: Settings) -> AsyncIterator[ChosenAgent | None]:
    """A model for a driver that makes its own way. The literal agent is none."""
    if name.casefold() == LITERAL:
        yield None
    else:
        async with open_agent(name, name, settings) as chosen:
            yield chosen


@contextlib.asynccontextmanager
async def open_model(profile: Profile, key: str) -> AsyncIterator[ModelAgent]:
    """The bare model, outside any session."""
    async with open_endpoint(profile, key) as endpoint:
        yield _model_agent(profile, endpoint.complete)


@contextlib.asynccontextmanager
async def open_endpoint(profile: Profile, key: str) -> AsyncIterator[Endpoint]:
    shared = {
        name: getattr(profile, name)
        for name in ("max_tokens", "temperature", "stream", "extra_body", "proxy")
    }
    ca_file = profile.ca_file and str(Path(profile.ca_file).expanduser())
    spec = EndpointSpec(
        profile.base_url, profile.model, key, deadline=profile.deadline_seconds, ca_file=ca_file, **shared
    )
    endpoint = Endpoint(spec)
    try:
        yield endpoint
    finally:
        await endpoint.close()


def own_prompt(profile: Profile) -> str | None:
    return (
        read_text(Path(profile.prompt_file).expanduser()).replace("\r\n", "\n")
        if profile.prompt_file
        else None
    )


def _model_agent(profile: Profile, complete: Complete) -> ModelAgent:
    dialect, prompt = DIALECTS[profile.dialect], own_prompt(profile)
    return ModelAgent(
        dialect, complete, profile.picture_size, system_prompt=prompt, space=profile.space or None
    )
