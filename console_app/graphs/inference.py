"""The driver that finds the actions between screenshots. Each is a proposal that can be corrected."""

import asyncio
import hashlib
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel, ValidationError

from console_app.benchmarks.base import read_json
from console_app.config.files import (
    find_file,
    read_text,
    refuse_newer,
    require_writable,
    unreadable,
    write_atomic,
)
from console_app.config.given_paths import portable_name
from console_app.device.recorded import RecordedScreens, Walk, read_still
from console_app.errors import BadInput
from console_app.graphs import trajectory_file
from console_app.graphs.colorbench_actions import action_of, spelt
from console_app.graphs.folder import digest, keep_if_edited
from console_app.graphs.matrix import Links, matrix_of
from console_app.graphs.trajectory_file import TrajectoryLine
from console_app.screen.frames import StillFrame
from console_app.session.agent_loop import ending_at
from console_app.session.agents import ChosenAgent
from console_app.session.observation import Observation, Settled
from console_app.session.results import RunResult
from console_app.session.session import Job, Session
from console_app.store.records import AgentInfo, SessionInfo, StepRecord
from tapdeck_agents.actions import Action, Type
from tapdeck_agents.advisers import read_transition
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.graph_prompts import TRANSITION
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

RECEIPT, FORMAT = "tapdeck-inferred.json", 1
_SCREENSHOT = re.compile(r"screenshot_step_(\d+)_raw\.(?:png|jpe?g|webp)", re.IGNORECASE)


class _Receipt(BaseModel):
    """What the trajectory was written for, since pictures get replaced and renumbered."""

    format: int = FORMAT
    #: By picture, the digest of it and the next.
    pairs: dict[str, str] = {}
    matrix: str = ""


class Screenshots:
    """A folder of screenshots, and the trajectory and the matrix that are written beside them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pictures = _pictures(folder)
        query = find_file(folder, "query.txt")
        self.query = " ".join(read_text(query).split()) if query else ""
        if not self.query:
            raise BadInput(tr("{path} needs a query.txt that says what the task was. Add it.", path=folder))
        self.file = find_file(folder, trajectory_file.FILE) or folder / trajectory_file.FILE
        name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "", self.query)[:50].strip(". ")
        self.matrix = folder / portable_name(f"{name or 'adjacency_matrix'}.csv")
        require_writable(self.file)
        self.warnings: list[str] = []
        self._receipt = _read_receipt(folder / RECEIPT)
        sums = [_digest_of(picture) for picture in self.pictures]
        self._pairs = {
            picture.name: digest((one + other).encode())
            for picture, (one, other) in zip(self.pictures, pairwise(sums), strict=False)
        }
        #: By picture: what an earlier run found, or a person corrected, and then what this one adds.
        self.lines = self._still_true(
            trajectory_file.read_trajectory(self.file)[1] if self.file.exists() else []
        )

    @property
    def unknown(self) -> list[str]:
        return [name for name in self._pairs if name not in self.lines]

    def write(self) -> None:
        names = [picture.name for picture in self.pictures]
        lines = [self.lines.get(name) or TrajectoryLine(name, None) for name in names[:-1]]
        links: Links = {name: {} for name in names}
        for line, following in zip(lines, names[1:], strict=True):
            links[line.picture][following] = [line.action] if line.action else []
        matrix = matrix_of(links)
        self.warnings += keep_if_edited(self.matrix, self._receipt.matrix, digest(matrix))
        self._receipt = _Receipt(pairs=self._pairs, matrix=digest(matrix))
        last = TrajectoryLine(names[-1], trajectory_file.COMPLETE, "", 1.0)
        trajectory_file.write_trajectory(self.file, self.query, [*lines, last])
        write_atomic(self.matrix, matrix, private=False)
        write_atomic(self.folder / RECEIPT, self._receipt.model_dump_json(indent=1).encode(), private=False)

    def _still_true(self, earlier: list[TrajectoryLine]) -> dict[str, TrajectoryLine]:
        """An action follows its two pictures, whatever they are called now. Another tool's has only names."""
        lines = {
            line.picture: line for line in earlier if line.action not in (None, trajectory_file.COMPLETE)
        }
        if not self._receipt.pairs:
            then = set(pairwise(line.picture for line in earlier))
            now = pairwise(picture.name for picture in self.pictures)
            return {
                name: lines[name] for name, following in now if name in lines and (name, following) in then
            }
        found = {}
        for name, pair in self._pairs.items():
            fitting = [was for was in (name, *lines) if was in lines and self._receipt.pairs.get(was) == pair]
            if fitting:
                found[name] = replace(lines[fitting[0]], picture=name)
        return found


def _read_receipt(path: Path) -> _Receipt:
    data = read_json(path) if path.exists() else {}
    refuse_newer(path, data, "format", FORMAT)
    try:
        return _Receipt.model_validate(data)
    except ValidationError:
        raise BadInput(tr("{path} is damaged. Delete it.", path=path)) from None


def _digest_of(picture: Path) -> str:
    try:
        with picture.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(picture, error) from error


def _pictures(folder: Path) -> list[Path]:
    try:
        found = [(int(m[1]), path) for path in folder.iterdir() if (m := _SCREENSHOT.fullmatch(path.name))]
    except OSError as error:
        raise unreadable(folder, error) from error
    if len(found) < 2 or len(dict(found)) < len(found):
        raise BadInput(
            tr(
                "{path} needs two or more pictures named Screenshot_step_<n>_raw.png, each with its own n.",
                path=folder,
            )
        )
    return [path for _, path in sorted(found)]


class _Slides(Walk):
    """It is turned by the driver, once the action on a picture is settled."""

    def __init__(self, pictures: list[Path]) -> None:
        self._pictures = {picture.name: picture for picture in pictures}
        self.place = pictures[0].name

    def picture(self) -> Path:
        return self._pictures[self.place]

    def act(self, action: Action | None, size: Size | None) -> str:
        return ""


class Inference(Job):
    """The job that finds the action between each two screenshots of a folder."""

    allow_risky = True

    def __init__(self, files: Screenshots, chosen: ChosenAgent | None) -> None:
        """With no model, the operator gives each action."""
        self.files = files
        self.chosen = chosen
        self._slides = _Slides(files.pictures)
        self.screens = self.device = RecordedScreens("screenshots", files.folder.resolve().name, self._slides)

    @property
    def info(self) -> SessionInfo:
        agent = self.chosen.info if self.chosen else AgentInfo()
        return SessionInfo(kind="inference", instruction=self.files.query, agent=agent)

    async def run(self, session: Session) -> RunResult:
        return await session.run(self._drive, secrets=[])

    async def _drive(self, session: Session) -> RunResult:
        if self.chosen and self.chosen.model:
            self.chosen.model.session = session
        for picture, following in pairwise(self.files.pictures):
            self._slides.place = picture.name
            ahead = Observation(Settled(StillFrame(await asyncio.to_thread(read_still, following))))
            self.device.ahead = ahead.frame
            result = await self._settle(session, picture.name, await session.look(), ahead)
            await asyncio.to_thread(self.files.write)
            if result:
                return result
        if self.files.unknown:
            words = tr(
                "No action was found for {names}. Run it again where someone can give one.",
                names=", ".join(self.files.unknown),
            )
            return RunResult("failed", "unreadable", words)
        wrote = tr("Wrote {file} and {matrix}.", file=self.files.file, matrix=self.files.matrix.name)
        return RunResult("done", message=" ".join([wrote, *self.files.warnings]))

    async def _settle(
        self, session: Session, name: str, observation: Observation, ahead: Observation
    ) -> RunResult | None:
        """Propose until an action is accepted, or there is nobody to give one."""
        hints: list[str] = []
        size, known = observation.frame.size, self.files.lines.get(name)
        while True:
            if known and known.action:
                proposal, sureness = (
                    Proposal(action_of(known.action, size), known.reasoning),
                    known.confidence,
                )
            else:
                proposal, sureness = await self._ask(session, observation, ahead, hints)
            model = self.chosen.model if self.chosen else None
            cost = model.profile.cost(proposal.tokens_in, proposal.tokens_out) if model else None
            step = (await session.step(proposal, observation, "agent", cost=cost)).step
            if step.outcome == "performed" and step.action and (action := spelt(step.action, size)):
                kept = known if step.decision == "approved" else None
                self.files.lines[name] = _vouched(
                    kept or TrajectoryLine(name, action, proposal.reasoning, sureness), step
                )
                return None
            result = ending_at(step)
            if result and result.reason == "unreadable":
                return None
            if result:
                return result
            hints, known = [*hints, *filter(None, [step.hint])], None

    async def _ask(
        self, session: Session, observation: Observation, ahead: Observation, hints: list[str]
    ) -> tuple[Proposal, float]:
        """First what was done, from both pictures; then where, in the model's own dialect."""
        if not (self.chosen and self.chosen.model):
            return Proposal(
                None, problem=tr("no model is chosen, so give the action yourself"), reply=""
            ), 0.0
        session.listener.doing("thinking")
        lines = [f"Task: {self.files.query}", *(f"The operator says: {hint}" for hint in hints)]
        try:
            answer, call = await self.chosen.model.ask(TRANSITION, lines, [observation, ahead])
            session.log.event("model_call", role="transition", **call)
            words, sureness = read_transition(answer)
            if not words:
                return Proposal(None, problem=tr("it does not say what was done"), reply=answer), 0.0
            proposal = await self.chosen.agent.propose(Turn(words, await observation.screen()))
        except EndpointError as error:
            return Proposal(None, problem=str(error)), 0.0
        action = (
            replace(proposal.action, submit=False) if isinstance(proposal.action, Type) else proposal.action
        )
        if action and not spelt(action, observation.frame.size):
            return replace(proposal, action=None, problem=tr("a trajectory cannot hold that action")), 0.0
        return replace(proposal, action=action, reasoning=words, caution=""), trajectory_file.sureness(
            sureness
        )


def _vouched(line: TrajectoryLine, step: StepRecord) -> TrajectoryLine:
    if step.decision == "edited":
        return replace(line, reasoning=tr("Corrected by the operator."), confidence=1.0)
    return replace(line, confidence=1.0) if step.decided_by == "operator" else line
