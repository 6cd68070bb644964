"""A session, a step and a screen as the log holds them. docs/database.md describes each field."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from typing_extensions import TypedDict  # Before Python 3.12, pydantic reads no other.

from console_app.errors import BadInput
from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Messages
from tapdeck_agents.describe import describe, quoted
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

Status = Literal[
    "running", "done", "passed", "healed", "flaky", "failed", "stopped", "could_not_run", "interrupted"
]
SessionKind = Literal["run", "recording", "replay", "case", "exploration", "inference"]
Source = Literal["agent", "hand", "hint", "replay", "healed", "popup", "command", "check"]
DecisionKind = Literal["", "approved", "edited", "rejected", "answered", "stopped"]
Decider = Literal["", "operator", "auto", "replay", "runtime"]
StepOutcome = Literal[
    "waiting",
    "intended",
    "performed",
    "failed",
    "cut_short",
    "stale",
    "not_performed",
    "passed",
    "differs",
    "warned",
    "skipped",
]


#: Of an action whose effect can be read: it was as asked, the app made something else of it, or it could
#: not be read. Empty where there is nothing to read, as after a tap.
Verification = Literal["", "verified", "altered", "unverified"]

#: A run may leave memory alone, only "read" it, or have it "on", and so add to it too.
MemoryUse = Literal["", "read", "on"]
#: A proposal from memory is a remembered "step", or a "correction" that took the place of the model's.
Remembered = Literal["", "step", "correction"]

#: The kinds of session that only serve to make a screen graph, and carry out no task.
MAPPING = ("exploration", "inference")
PASSING = ("passed", "healed", "flaky")
WORST_FIRST = ("failed", "could_not_run", "interrupted", "stopped", "flaky", "healed", "done", "passed")
#: Among a case's values, the number of its row in a data table. Given to a run, it chooses that row alone.
ROW = "TAPDECK_ROW"


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def seconds_between(earlier: str, later: str) -> float:
    return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds()


class VideoInfo(TypedDict):
    """What the log says of a session's video."""

    started_at: str
    seconds: float
    #: It holds only the log's screenshots, because the motion between them may show a secret.
    stills: bool


class FlowCommand(TypedDict):
    """A flow's command as it ran, with its variables filled in and its secrets as names."""

    #: The same for all the steps of one run of the command.
    call: int
    name: str
    args: dict[str, Any]


@dataclass(frozen=True)
class AgentInfo:
    """What the log says of the agent that drove a session."""

    agent: str = ""
    model: str = ""
    dialect: str = ""
    #: The profile's settings that shape a run.
    setup: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class SessionInfo:
    """What a job knows of its session before it begins. `SessionRecord` describes the fields."""

    instruction: str
    kind: SessionKind = "run"
    agent: AgentInfo = AgentInfo()
    replay_of: str | None = None
    case_path: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    encodings: dict[str, str] = field(default_factory=dict)
    partial: bool = False
    unsaved: bool = False
    memory: MemoryUse = ""
    continues: str | None = None
    resumes: bool = False


@dataclass
class SessionRecord:
    """One row of the log's sessions table."""

    id: str
    instruction: str
    device: str
    device_name: str
    agent: str
    kind: SessionKind = "run"
    model: str = ""
    dialect: str = ""
    replay_of: str | None = None
    status: Status = "running"
    reason: str = ""
    message: str = ""
    answer: str = ""
    started_at: str = field(default_factory=timestamp)
    ended_at: str | None = None
    version: str = ""
    secrets: list[str] = field(default_factory=list)
    start_state: dict[str, Any] | None = None
    case_path: str = ""
    app: str = ""
    app_version: str = ""
    crashes: list[str] = field(default_factory=list)
    phone_log: str = ""
    #: The profile's settings that shape a run.
    setup: dict[str, Any] | None = None
    #: What the evidence made of the agent's "done".
    claim: Literal["", "confirmed", "unconfirmed", "unchecked"] = ""
    #: Whether the task was really achieved, and who says so.
    verdict: Literal["", "success", "failure"] = ""
    verdict_by: str = ""
    #: The values that were given to a case for this run. A secret's is its name, as in ${PIN}.
    variables: dict[str, str] = field(default_factory=dict)
    #: Only a part of the case was run, so this is not the case's result.
    partial: bool = False
    #: The case was run with edits that its file did not hold, so this is not the file's result.
    unsaved: bool = False
    #: By path, what each of the case's files that is not Unicode was read as.
    encodings: dict[str, str] = field(default_factory=dict)
    #: The number of the step at which a case failed. Retries and clean-ups may have failed too.
    failed_step: int | None = None
    #: The values on a replay's screens that were not the recorded ones: "step", "expected" and "actual".
    differences: list[dict[str, Any]] = field(default_factory=list)
    memory: MemoryUse = ""
    #: By package, the versions of the apps that a run with memory met.
    app_versions: dict[str, str] = field(default_factory=dict)
    #: The session that this one follows up, and whether it takes that one's instruction up again.
    continues: str | None = None
    resumes: bool = False
    #: What a person has called it, in place of its instruction.
    name: str = ""
    video: VideoInfo | None = None
    #: When it came from a bundle. Its paths and its results are then another computer's.
    imported_at: str | None = None

    def name_agent(self, agent: AgentInfo) -> None:
        self.agent, self.model, self.dialect, self.setup = (
            agent.agent,
            agent.model,
            agent.dialect,
            agent.setup,
        )

    def require_own_files(self) -> None:
        """Raises BadInput for an imported session, whose paths could name any file on this computer."""
        if self.imported_at:
            raise BadInput(
                tr(
                    "Session {id} came from a bundle, so its case is on another computer. Export it as a "
                    "flow, and run that.",
                    id=self.id,
                )
            )

    @property
    def contradicted(self) -> bool:
        """Whether the evidence spoke against the agent's last "done". A version 1 log has it as done."""
        return self.claim == "unconfirmed"


@dataclass
class StepRecord:
    """One row of the log's steps table."""

    number: int
    source: Source
    started_at: str = field(default_factory=timestamp)
    before: int | None = None
    after: int | None = None
    expected: int | None = None
    proposal: Action | None = None
    proposed_target: Target | None = None
    reasoning: str = ""
    problem: str = ""
    risk: str = ""
    decision: DecisionKind = ""
    decided_by: Decider = ""
    hint: str = ""
    action: Action | None = None
    target: Target | None = None
    outcome: StepOutcome = "waiting"
    note: str = ""
    #: Milliseconds, by phase.
    timings: dict[str, int] = field(default_factory=dict)
    tokens_in: int | None = None
    tokens_out: int | None = None
    reply: str | None = None
    prompt: Messages | None = None
    cost: float | None = None
    #: Why the runtime would not let auto-run perform it.
    objection: str = ""
    #: Its title, for a step that is not named by its action.
    label: str = ""
    #: The file and line of a flow's command.
    place: str = ""
    #: The selector of a check that the operator added.
    selector: dict[str, Any] | None = None
    #: The change to a flow that would make this step find its target again.
    repair: dict[str, Any] | None = None
    verification: Verification = ""
    #: What the field held after typing, if it could be read.
    field_text: str | None = None
    #: The package that an Open action started. Another, such as a permission dialog's, may be in front.
    started_app: str = ""
    #: The summary of a crash or an ANR that was noticed after this step.
    crash: str = ""
    remembered: Remembered = ""
    #: The id of the route or the correction that its proposal came from.
    memory_entry: str = ""
    #: The operator has taken it back, so it goes into no case, memory or dataset.
    struck_out: bool = False
    command: FlowCommand | None = None

    def add_note(self, sentence: str) -> None:
        self.note = f"{self.note} {sentence}".strip()

    @property
    def doubtful(self) -> bool:
        """Whether it was performed, or passed, without what was asked for being seen."""
        return self.outcome in ("performed", "passed") and self.verification in ("unverified", "altered")

    @property
    def by_sight(self) -> bool:
        """Whether its target was read from the picture, since no UI tree had it."""
        target = self.shown[1]
        return target is not None and target.element.by_sight

    @property
    def shown(self) -> tuple[Action | None, Target | None]:
        """What was done or, if nothing was, what was proposed."""
        return (
            (self.action, self.target)
            if self.action or self.target
            else (self.proposal, self.proposed_target)
        )

    @property
    def title(self) -> str:
        action, target = self.shown
        if self.label or action:
            return self.label or describe(action, target.name if target else "")
        if self.source == "hint":
            return tr("Hint {hint}", hint=quoted(self.hint))
        return {"hand": tr("Input by hand"), "replay": tr("Check the last screen")}.get(
            self.source, tr("No usable reply")
        )


class StepFields(TypedDict, total=False):
    """The fields of a `StepRecord` that a driver may give as it begins a step."""

    label: str
    place: str
    note: str
    hint: str
    problem: str
    reasoning: str
    objection: str
    decided_by: Decider
    expected: int | None
    selector: dict[str, Any] | None
    repair: dict[str, Any] | None
    target: Target | None
    proposed_target: Target | None
    risk: str
    verification: Verification
    timings: dict[str, int]
    prompt: Messages | None
    reply: str | None
    tokens_in: int | None
    tokens_out: int | None
    cost: float | None
    remembered: Remembered
    memory_entry: str
    command: FlowCommand | None


def step_times(video: VideoInfo, steps: Sequence[StepRecord]) -> dict[int, float]:
    """By number, the second of the video at which each step was decided on."""
    times, following = {}, video["seconds"]
    for step in reversed(steps):
        began = seconds_between(video["started_at"], step.started_at)
        times[step.number] = max(0.0, min(began + step.timings.get("review", 0) / 1000, following))
        following = min(began, following)
    return times


def failed_step(steps: list[StepRecord], session: SessionRecord) -> StepRecord | None:
    """The step to look at first in a replay that did not pass."""
    if session.status not in ("failed", "could_not_run"):
        return None
    if session.reason in ("app_crash", "app_anr"):
        return next((step for step in reversed(steps) if step.crash), None)
    failures = [step for step in steps if step.outcome == "differs"]
    named = [step for step in failures if step.number == session.failed_step]
    return next(reversed(named or failures), None)


@dataclass(frozen=True)
class EventRecord:
    """Something that the runtime noticed, decided or asked."""

    number: int
    #: The number of the last step before it, or 0.
    step: int
    kind: str
    data: dict[str, Any]
    at: str = field(default_factory=timestamp)


@dataclass(frozen=True)
class Usage:
    """How often a session called a model, and what that cost."""

    calls: int
    tokens_in: int
    tokens_out: int
    #: None when no call had a price.
    cost: float | None

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out


def usage(steps: Sequence[StepRecord], events: Sequence[EventRecord] = ()) -> Usage:
    """Of every call to a model: for a step's action, or for one of the runtime's questions."""
    calls = [(s.tokens_in, s.tokens_out, s.cost) for s in steps if s.reply is not None]
    asked = (event.data for event in events if event.kind == "model_call")
    calls += [(call.get("tokens_in"), call.get("tokens_out"), call.get("cost")) for call in asked]
    costs = [cost for _, _, cost in calls if cost is not None]
    tokens_in, tokens_out = sum(call[0] or 0 for call in calls), sum(call[1] or 0 for call in calls)
    return Usage(len(calls), tokens_in, tokens_out, sum(costs) if costs else None)


@dataclass(frozen=True)
class ScreenRecord:
    """One logged screen, with its picture and its UI tree."""

    app: str
    tree: Tree | None
    no_tree: str
    #: WebP. None only if the program died while it was being encoded.
    picture: bytes | None = field(repr=False)
