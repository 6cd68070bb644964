"""One task as one session: set it up, let the agent run, and have the benchmark judge."""

from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from console_app.benchmarks.base import Judgement, Task, UngatedAgent
from console_app.benchmarks.results import REFUSED, TaskOutcome, TaskResult
from console_app.device.base import Device
from console_app.device.recorded import RecordedScreens
from console_app.errors import ActionFailed, BadInput, CouldNotRun
from console_app.session.agent_loop import AgentLoop
from console_app.session.agents import ChosenAgent
from console_app.session.budget import Budget
from console_app.session.memory_guide import MemoryGuide
from console_app.session.results import RunResult
from console_app.session.session import Job, Session
from console_app.store.deletion import TOLD
from console_app.store.masking import masked_data
from console_app.store.records import SessionInfo, StepRecord
from console_app.store.status_text import remembered_count
from tapdeck_agents.actions import Ask, Done
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.endpoint import EndpointError, ModelGone
from tapdeck_agents.language import tr
from tapdeck_agents.literal import LiteralAgent

#: Endings in which the agent said something that is no action on the screen.
_SPOKEN = ("", "gave_up", "unreadable", "question")
#: Dialects that have no word for an answer. As in AppSim, the thought that comes with "done" is it.
_ANSWER_IN_THOUGHT = ("agentcpm",)
#: Dialects whose word for calling the user is also how they answer. Their vendor's client ends the run there.
_ANSWER_IN_CALL = ("ui-venus",)
#: With these an endpoint turns away one request, and may well take the next. 200 is an error inside a reply.
_REFUSALS = (200, 400, 403, 413, 422, 451)


def _is_refusal(error: BaseException | None) -> bool:
    return isinstance(error, EndpointError) and error.status in _REFUSALS and not isinstance(error, ModelGone)


@dataclass
class _ScoredAgent:
    """A refused request ends the attempt at once, and so does a call to the user that is an answer."""

    agent: Agent
    dialect: str

    async def propose(self, turn: Turn) -> Proposal:
        try:
            proposal = await self.agent.propose(turn)
        except EndpointError as error:
            if _is_refusal(error):
                raise CouldNotRun(str(error)) from error
            raise
        if isinstance(proposal.action, Ask) and self.dialect in _ANSWER_IN_CALL:
            return replace(proposal, action=Done(proposal.action.text))
        return proposal


class Attempt(Job):
    """The job that runs one task once, and has the benchmark judge it."""

    def __init__(
        self,
        task: Task,
        chosen: ChosenAgent | UngatedAgent,
        screens: Device | None,
        *,
        max_steps: int | None,
        allow_risky: bool,
        judge: str,
        folder: Path,
        guide: MemoryGuide | None = None,
    ) -> None:
        """The task's files go under `folder`, by its session's id."""
        self.task = task
        self.screens = screens
        self.allow_risky = allow_risky
        self.steps = max_steps or task.max_steps
        self._max_steps = max_steps
        self._chosen = chosen
        self._judge = judge
        self._guide = guide
        self._folder = folder
        self._judgement: Judgement | None = None

    @property
    def info(self) -> SessionInfo:
        return SessionInfo(
            instruction=self.task.instruction, agent=self._chosen.info, memory="read" if self._guide else ""
        )

    async def run(self, session: Session) -> RunResult:
        for name in self.task.secret_names():
            session.secrets.add(name, None)
        # Recorded screens hold a secret's name wherever it was typed.
        return await session.run(self._drive, [] if session.device.instant else None)

    async def _drive(self, session: Session) -> RunResult:
        folder = self._folder / session.record.id
        try:
            await self.task.prepare(session)
            if isinstance(self._chosen, UngatedAgent):
                result = await self._chosen.drive(session, self._max_steps, folder)
            else:
                result = await self._loop(session, self._chosen)
            if result.status == "could_not_run" or result.reason == "operator":
                return result
            judged = self._judgement = await self.task.judge(session, result, folder)
        except BadInput as error:
            return RunResult("could_not_run", "task", str(error))
        except EndpointError as error:
            return RunResult("could_not_run", REFUSED if _is_refusal(error) else "endpoint", str(error))
        except (CouldNotRun, ActionFailed) as error:
            reason = REFUSED if _is_refusal(error.__cause__) else error.reason
            return RunResult("could_not_run", reason, str(error))
        finally:
            session.device.stand_ins = ()
        if judged.passed is None:
            return RunResult("could_not_run", "task", judged.why)
        session.record.verdict = "success" if judged.passed else "failure"
        session.record.verdict_by = self._judge
        # An agent that ran out of steps or screens may have done the task all the same.
        return RunResult("passed", result.reason, judged.why) if judged.passed and result.reason else result

    async def _loop(self, session: Session, chosen: ChosenAgent) -> RunResult:
        screens = session.device if isinstance(session.device, RecordedScreens) else None
        if screens and not chosen.needs_words:
            screens.text_reader = None  # Nothing is at risk there, and reading would only slow the run.

        async def referee(step: StepRecord, result: RunResult | None) -> RunResult | None:
            if result and result.status == "done" and chosen.info.dialect in _ANSWER_IN_THOUGHT:
                result = replace(result, answer=result.answer or step.reasoning)
            if screens is None or (result and result.reason not in _SPOKEN):
                return result
            if result:
                step.note = await screens.take(step.action or step.proposal)
                session.log.save(step)
            return (result or RunResult("failed", "walk_over", step.note)) if screens.walk.over else None

        if not isinstance(chosen.agent, LiteralAgent):
            chosen = replace(chosen, agent=_ScoredAgent(chosen.agent, chosen.info.dialect))
        budget, notes = Budget(self.steps), self.task.notes()
        for note in notes:  # For the examples that are made of this session.
            session.log.event(TOLD, from_session=None, text=note)
        return await AgentLoop(chosen, budget, referee=referee, guide=self._guide, context=notes)(session)

    def result(self, session: Session, round_: int, seconds: float) -> TaskResult:
        result = session.result
        task, judged, used, mask = self.task, self._judgement, session.log.usage, session.secrets.mask
        unjudged: TaskOutcome = "broken" if result.reason == "task" else "fault"
        verdict = judged.passed if judged else None
        words = judged.why if judged and (judged.why or judged.passed) else result.message
        problem = next(filter(None, (step.problem for step in session.log.steps)), "")
        if verdict is False and problem not in words:  # Or a crash would pass for a poor score.
            words += " " + tr("The model's reply could not be read: {problem}.", problem=problem)
        model = self._chosen.model if isinstance(self._chosen, ChosenAgent) else None
        profile = model.profile if model else None
        return TaskResult(
            task.id,
            round_,
            mask(session.record.instruction),
            unjudged if verdict is None else "passed" if verdict else "failed",
            mask(words.strip()),
            assisted=any(map(_helped, session.log.steps)),
            groups=task.groups,
            session=session.record.id,
            reason=result.reason,
            agent=session.record.agent,
            endpoint=_address(profile.base_url) if profile else "",
            device=session.device.serial,
            steps=sum(step.source in ("agent", "hand") for step in session.log.steps),
            remembered=remembered_count(session.log.steps),
            seconds=round(seconds, 2),
            model_calls=used.calls,
            tokens_in=used.tokens_in or 0,
            tokens_out=used.tokens_out or 0,
            cost=used.cost,
            currency=profile.currency if profile and used.cost is not None else "",
            details=masked_data(judged.details, mask) if judged else {},
            sent=model.sent if model else {},
        )


def _helped(step: StepRecord) -> bool:
    changed = step.decided_by == "operator" and (step.decision != "approved" or bool(step.objection))
    return changed or step.source in ("hand", "hint")


def _address(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
