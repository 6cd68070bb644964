"""How each case of a suite came out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from console_app.session.results import RunResult
from console_app.store.records import (
    WORST_FIRST,
    EventRecord,
    SessionRecord,
    StepRecord,
    seconds_between,
    usage,
)
from tapdeck_agents.language import tr


@dataclass
class CaseResult:
    """How one case came out."""

    name: str
    path: str
    result: RunResult = field(
        default_factory=lambda: RunResult("stopped", "operator", tr("Stopped before it began."))
    )
    #: One session for each attempt, with secrets masked.
    attempts: list[SessionRecord] = field(default_factory=list)
    seconds: float = 0.0
    steps: int = 0
    model_calls: int = 0
    #: The steps of the deciding attempt that were unverified or altered, with secrets masked.
    doubtful: list[StepRecord] = field(default_factory=list)
    #: From the flow's header.
    tags: Sequence[str] = ()
    properties: Mapping[str, str] = field(default_factory=dict)
    #: Counted from 1, when the cases were dealt to several phones.
    shard: int = 1

    @property
    def last(self) -> SessionRecord | None:
        """The attempt that decided it."""
        return next((a for a in reversed(self.attempts) if a.status == self.result.status), None)


def result_of(
    session: SessionRecord, steps: list[StepRecord], events: Sequence[EventRecord] = ()
) -> CaseResult:
    """For a report on one logged session, of any kind."""
    return CaseResult(
        session.name or session.instruction,
        session.case_path,
        RunResult(session.status, session.reason, session.message),
        [session],
        seconds_between(session.started_at, session.ended_at or session.started_at),
        len(steps),
        usage(steps, events).calls,
        [step for step in steps if step.doubtful],
    )


def overall(verdicts: Sequence[CaseResult]) -> str:
    """The worst status among them."""
    statuses = {verdict.result.status for verdict in verdicts}
    return next((status for status in WORST_FIRST if status in statuses), "passed")
