"""The jobs that an agent or the operator drives: an instruction, a recording, and mapping an app."""

import contextlib
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING

from console_app.errors import BadInput
from console_app.memory.library import Memory
from console_app.runner.workspace import Runner, Workspace
from console_app.session.agent_loop import AgentLoop, Referee
from console_app.session.agents import ChosenAgent, agent_names, default_agent, open_adviser, open_agent
from console_app.session.budget import Budget
from console_app.session.conversation import Conversation, read_conversation
from console_app.session.memory_guide import MemoryGuide
from console_app.session.results import RunResult
from console_app.session.secrets import names_in
from console_app.session.session import Job, Session
from console_app.store.masking import masked_step
from console_app.store.reader import Sessions
from console_app.store.records import SessionInfo
from console_app.store.status_text import recording_words
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    from console_app.graphs.explorer import Explorer, ExplorerLimits


class InstructionJob(Job):
    """An agent carries out an instruction."""

    def __init__(
        self,
        instruction: str,
        chosen: ChosenAgent,
        budget: Budget,
        referee: Referee | None,
        guide: MemoryGuide | None,
        conversation: Conversation | None,
    ) -> None:
        context = conversation.lines if conversation else ()
        self._loop = AgentLoop(chosen, budget, referee=referee, guide=guide, context=context)
        self._conversation = conversation
        self._info = SessionInfo(
            instruction=instruction,
            agent=chosen.info,
            memory="on" if guide else "",
            continues=conversation.last.id if conversation else None,
            resumes=bool(conversation and conversation.resumes),
        )
        self.allow_risky = referee is not None  # Nothing can be harmed on recorded screens.

    @property
    def info(self) -> SessionInfo:
        return self._info

    async def run(self, session: Session) -> RunResult:
        if self._conversation:
            last = self._conversation.last
            await session.secrets.inherit(last.id, last.secrets, names_in(self._info.instruction))
        try:
            return await session.run(self._drive)
        finally:
            session.secrets.bequeath(session.record.id)

    async def _drive(self, session: Session) -> RunResult:
        if self._conversation:
            self._conversation.note_in(session.log)
        return await self._loop(session)


class RecordingJob(Job):
    """The operator uses the phone, with no agent. It ends when they hand the phone back."""

    def __init__(self, take_over: Callable[[], None]) -> None:
        self._take_over = take_over

    @property
    def info(self) -> SessionInfo:
        return SessionInfo(kind="recording", instruction=tr("Recorded by hand"))

    async def run(self, session: Session) -> RunResult:
        return await session.run(self._drive)

    async def _drive(self, session: Session) -> RunResult:
        await session.look()
        session.steerable = True
        self._take_over()
        try:
            await session.operator_done()
        finally:
            steps = (masked_step(step, session.secrets.mask) for step in session.log.steps)
            session.record.instruction = recording_words(steps)
        return RunResult("done")


@contextlib.asynccontextmanager
async def open_instruction(
    runner: Runner,
    instruction: str | None,
    agent: str | None = None,
    budget: Budget | None = None,
    referee: Referee | None = None,
    *,
    memory: bool | None = None,
    continues: str | None = None,
) -> AsyncIterator[InstructionJob]:
    """Raises BadInput before any phone is touched. A `referee` ends a run on recorded screens.

    With no instruction, the session that it `continues` is resumed. `memory` overrides the setting.
    """
    settings, conversation = runner.settings, None
    if continues is not None:
        conversation = await read_conversation(Sessions(runner.store), continues, resumes=instruction is None)
        instruction = conversation.instruction if instruction is None else instruction
        agent = agent or (
            conversation.last.agent if conversation.last.agent in agent_names(settings) else None
        )
    instruction = instruction or ""
    async with open_agent(agent or default_agent(settings), instruction, settings) as chosen:
        if conversation and chosen.model is None:
            raise BadInput(
                tr("The literal agent cannot continue a session. Choose a model, or begin a new task.")
            )
        remembers = (settings.memory if memory is None else memory) and chosen.model and not referee
        guide = MemoryGuide(Memory(runner.store), settings.risk) if remembers else None
        yield InstructionJob(instruction, chosen, budget or Budget.of(settings), referee, guide, conversation)


@contextlib.asynccontextmanager
async def open_exploration(
    workspace: Workspace, app: str, limits: "ExplorerLimits", agent: str | None = None
) -> AsyncIterator["Explorer"]:
    from console_app.graphs.explorer import Explorer  # The window starts without it.

    settings = workspace.runner.settings
    async with open_adviser(agent or default_agent(settings), settings) as chosen:
        yield await Explorer.of(await workspace.connect(), app, limits, settings.risk, chosen)
