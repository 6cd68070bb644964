"""Makes the agent that a name stands for: the literal agent, or a profile's model."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from console_app.config.keys import read_key
from console_app.config.paths import resource
from console_app.config.profiles import ENV, LITERAL, Profile, env_is_set, env_profile
from console_app.config.prompt_file import OwnWords, read_prompt_file
from console_app.config.settings import Settings
from console_app.errors import BadInput
from console_app.session.observation import Observation
from console_app.session.session import Session
from console_app.store.pictures import without_pictures
from console_app.store.records import AgentInfo, StepFields
from tapdeck_agents.advisers import question
from tapdeck_agents.agent import Agent, Completion, Messages, TooManyPictures
from tapdeck_agents.describe import quoted
from tapdeck_agents.dialects import DIALECTS, Dialect
from tapdeck_agents.endpoint import Endpoint, EndpointError, EndpointSpec
from tapdeck_agents.language import tr
from tapdeck_agents.layout import USUAL_SAMPLING
from tapdeck_agents.literal import LiteralAgent, UnreadableStep
from tapdeck_agents.model_agent import ModelAgent
from tapdeck_agents.sent import Sent, summed

#: A server that asks for a longer wait is not going to serve this run.
_LONGEST_WAIT = 120


class Model:
    """A profile's model as a session uses it. Replies stream, and passing faults are tried again."""

    def __init__(self, profile: Profile, endpoint: Endpoint) -> None:
        self.profile = profile
        self._endpoint = endpoint
        #: With none, as when a profile is tested, a request is made once.
        self.session: Session | None = None
        #: What its requests for an action held, and how many of the runtime's failed.
        self.sent: Sent = {}
        self._takes_one_picture = profile.pictures == 1

    def agent(self) -> ModelAgent:
        """Raises BadInput for a prompt file that cannot be used."""
        dialect = dialect_of(self.profile)
        return ModelAgent(dialect, partial(self.complete, sampling=dialect.layout.sampling), self._count)

    def _count(self, request: Sent) -> None:
        if self.session and "pictures" in set(request["refused"]) - set(self.sent.get("refused", ())):
            self.session.log.event("option_refused", option="pictures")
        self.sent = summed([self.sent, request])

    async def complete(self, messages: Messages, sampling: Mapping[str, Any] = USUAL_SAMPLING) -> Completion:
        """Raises EndpointError."""
        if (session := self.session) is None:
            return await self._endpoint.complete(messages, sampling=sampling)
        tries = 0
        while True:
            try:
                return await self._endpoint.complete(
                    messages,
                    lambda text: session.listener.reply_grew(session.secrets.mask(text)),
                    lambda option: session.log.event("option_refused", option=option),
                    sampling,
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
        pictures = await asyncio.to_thread(lambda: [one.redacted().picture() for one in observations])

        async def put(*, joined: bool) -> tuple[Messages, Completion]:
            prompt = await asyncio.to_thread(question, system, lines, pictures, size, joined=joined)
            return prompt, await self.complete(prompt)

        try:
            prompt, completion = await put(joined=self._takes_one_picture)
        except TooManyPictures:
            prompt, completion = await put(joined=True)
            self._takes_one_picture = True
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
            self.sent = summed([self.sent, {"runtime_faults": 1}])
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
        if self.model is None:
            return isinstance(self.agent, LiteralAgent)
        profile = self.model.profile
        return profile.tree == "always" or (profile.tree != "never" and not DIALECTS[profile.dialect].aims)


class OwnAgent(str):
    """The name of a user's own agent, which goes wherever a profile's does. No text can stand for one."""

    #: Makes the agent for one run.
    open: Callable[[], contextlib.AbstractContextManager[Agent]]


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
    if isinstance(name, OwnAgent):
        with name.open() as own:
            yield ChosenAgent(own, AgentInfo(str(name)))
        return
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
        yield ChosenAgent(model.agent(), info, model)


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
        yield Model(profile, endpoint).agent()


@contextlib.asynccontextmanager
async def open_endpoint(profile: Profile, key: str) -> AsyncIterator[Endpoint]:
    endpoint = Endpoint(endpoint_spec(profile, key))
    try:
        yield endpoint
    finally:
        await endpoint.close()


def endpoint_spec(profile: Profile, key: str) -> EndpointSpec:
    shared = {
        name: getattr(profile, name)
        for name in ("max_tokens", "temperature", "stream", "extra_body", "proxy")
    }
    ca_file = profile.ca_file and str(Path(profile.ca_file).expanduser())
    return EndpointSpec(
        profile.base_url, profile.model, key, deadline=profile.deadline_seconds, ca_file=ca_file, **shared
    )


def dialect_of(profile: Profile) -> Dialect:
    """With all that the profile changes. Raises BadInput for a prompt file that cannot be used."""
    dialect, path = DIALECTS[profile.dialect], Path(profile.prompt_file).expanduser()
    own = read_prompt_file(path, dialect) if profile.prompt_file else OwnWords({}, {})
    names_apps = any("{app}" in text for text in (dialect.words | own.words).values())
    return dialect.adapted(
        words=own.words,
        apps=own.apps or (app_labels() if names_apps else None),
        space=profile.space,
        tree=profile.tree,
        longest_side=profile.picture_size,
        pictures=profile.pictures,
    )


def app_labels() -> dict[str, str]:
    """A name for each known package. The models that are told one know the system's apps in English."""
    labels: dict[str, str] = {}
    for line in resource("app_names.txt").read_text(encoding="utf-8").splitlines():
        left, _, packages = ("" if line.startswith("#") else line).partition("=")
        names = [name.strip() for name in left.split(",")]
        of_system = " com.android." in packages or " com.google." in packages
        label = next((name for name in names if not (of_system or name.isascii())), names[0])
        labels |= dict.fromkeys(packages.split(), label)
    return labels
