"""Makes the agent that a name stands for: the literal agent, or a profile's model."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from console_app.config.files import read_text
from console_app.config.keys import read_key
from console_app.config.profiles import ENV, LITERAL, Profile, env_is_set, env_profile
from console_app.config.settings import Settings
from console_app.errors import BadInput
from console_app.session.observation import Observation
from console_app.session.session import Session
from console_app.store.pictures import without_pictures
from console_app.store.records import AgentInfo, StepFields
from tapdeck_agents.advisers import question
from tapdeck_agents.agent import Agent, Complete, Completion, Messages
from tapdeck_agents.describe import quoted
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.endpoint import Endpoint, EndpointError, EndpointSpec
from tapdeck_agents.language import tr
from tapdeck_agents.literal import LiteralAgent, UnreadableStep
from tapdeck_agents.model_agent import ModelAgent

#: A server that asks for a longer wait is not going to serve this run.
_LONGEST_WAIT = 120


class Model:
    """A profile's model as a session uses it. Replies stream, and passing faults are tried again."""

    def __init__(self, profile: Profile, endpoint: Endpoint) -> None:
        self.profile = profile
        self._endpoint = endpoint
        #: With none, as when a profile is tested, a request is made once.
        self.session: Session | None = None

    async def complete(self, messages: Messages) -> Completion:
        """Raises EndpointError."""
        if (session := self.session) is None:
            return await self._endpoint.complete(messages)
        tries = 0
        while True:
            try:
                return await self._endpoint.complete(
                    messages,
                    lambda text: session.listener.reply_grew(session.secrets.mask(text)),
                    lambda option: session.log.event("option_refused", option=option),
                )
            except EndpointError as error:
                if (
                    error.retry_after is None
                    or error.retry_after > _LONGEST_WAIT
                    or tries >= self.profile.retries
                ):
                    raise
                seconds, tries = min(_LONGEST_WAIT, max(error.retry_after, 2**tries)), tries + 1
                session.log.event("endpoint_retry", attempt=tries, seconds=seconds, cause=str(error))
                if not await _count_down(session, seconds, str(error)):
                    raise

    async def ask(
        self, system: str, lines: Sequence[str], observations: Sequence[Observation]
    ) -> tuple[str, StepFields]:
        """One question about these screens. Returns the answer, and what the log keeps of the call.

        A reply that was cut off is no answer, since it may be the middle of a thought. Raises EndpointError.
        """
        assert self.session
        clock, lines = self.session.clock, list(map(self.session.secrets.mask, lines))
        size, began = self.profile.picture_size, clock.now()
        prompt = await asyncio.to_thread(
            lambda: question(system, lines, [v.redacted().picture() for v in observations], size)
        )
        completion = await self.complete(prompt)
        return "" if completion.cut_off else completion.text, {
            "prompt": without_pictures(prompt),
            "reply": completion.text,
            "tokens_in": completion.tokens_in,
            "tokens_out": completion.tokens_out,
            "cost": self.profile.cost(completion.tokens_in, completion.tokens_out),
            "timings": {"think": round((clock.now() - began) * 1000)},
        }

    async def consult(
        self, role: str, system: str, lines: Sequence[str], *observations: Observation
    ) -> str | None:
        """A question of the runtime's, logged. The run goes on without the answer, so a fault gives None."""
        assert self.session
        self.session.listener.doing(role)
        try:
            answer, call = await self.ask(system, lines, observations)
        except EndpointError as error:
            self.session.log.event("endpoint_failure", role=role, cause=str(error))
            return None
        self.session.log.event("model_call", role=role, **call)
        return answer


async def _count_down(session: Session, seconds: float, cause: str) -> bool:
    """False if the operator gave up on it."""
    given_up, clock = asyncio.Event(), session.clock
    deadline, shown = clock.now() + seconds, 0
    try:
        while (left := deadline - clock.now()) > 0 and not given_up.is_set():
            if math.ceil(left) != shown:
                shown = math.ceil(left)
                session.listener.retrying(shown, cause, given_up.set)
            await clock.sleep(min(0.1, left + 0.001))
    finally:
        session.listener.retrying(0, cause, given_up.set)
    return not given_up.is_set()


@dataclass(frozen=True)
class ChosenAgent:
    """An agent that is ready to run, with what the log says of it."""

    agent: Agent
    #: What the log says of it.
    info: AgentInfo
    #: None for an agent that is no model, which the runtime leaves alone.
    model: Model | None = None

    @property
    def needs_words(self) -> bool:
        """Whether it chooses among a screen's elements, so that those read from the picture count too."""
        return isinstance(self.agent, LiteralAgent) or self.info.dialect == "marks"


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
        yield ChosenAgent(literal, AgentInfo(LITERAL))
        return
    profile = find_profile(name, settings).model_copy(update=changes)
    async with open_endpoint(profile, await asyncio.to_thread(read_key, profile)) as endpoint:
        model = Model(profile, endpoint)
        setup = profile.model_dump(exclude={"name", "model", "dialect", "key_variable", "proxy", "ca_file"})
        info = AgentInfo(profile.name, profile.model, profile.dialect, setup)
        yield ChosenAgent(_model_agent(profile, model.complete), info, model)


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
