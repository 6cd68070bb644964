"""A session, a step and a screen as the log holds them. docs/database.md describes each field."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from tapdeck_agents.actions import Action
from tapdeck_agents.agent import Messages
from tapdeck_agents.describe import describe, quoted
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

Status = Literal["running", "done", "passed", "failed", "stopped", "could_not_run", "interrupted"]
Source = Literal["agent", "hand", "hint", "replay"]
Verdict = Literal["", "approved", "edited", "rejected", "answered", "stopped"]
Decider = Literal["", "operator", "auto", "replay"]
Result = Literal[
    "waiting", "intended", "performed", "failed", "cut_short", "stale", "not_performed", "differs"
]


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass
class SessionRecord:
    id: str
    instruction: str
    device: str
    device_name: str
    agent: str
    kind: Literal["run", "replay"] = "run"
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


@dataclass
class StepRecord:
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
    decision: Verdict = ""
    decided_by: Decider = ""
    hint: str = ""
    action: Action | None = None
    target: Target | None = None
    outcome: Result = "waiting"
    note: str = ""
    #: Milliseconds, by phase.
    timings: dict[str, int] = field(default_factory=dict)
    tokens_in: int | None = None
    tokens_out: int | None = None
    reply: str | None = None
    prompt: Messages | None = None

    @property
    def shown(self) -> tuple[Action | None, Target | None]:
        """What was done or, if nothing was, what was proposed."""
        return (self.action, self.target) if self.action else (self.proposal, self.proposed_target)

    @property
    def title(self) -> str:
        action, target = self.shown
        if action:
            return describe(action, target.name if target else "")
        if self.source == "hint":
            return f"Hint {quoted(self.hint)}"
        return {"hand": "Input by hand", "replay": "Check the last screen"}.get(
            self.source, "No usable reply"
        )


@dataclass(frozen=True)
class ScreenRecord:
    app: str
    tree: Tree | None
    no_tree: str
    #: WebP. None only if the program died while it was being encoded.
    picture: bytes | None = field(repr=False)
