"""How a step's and a session's state are put in words, the same in the window and the terminal."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from console_app.store.records import SessionRecord, StepRecord
from tapdeck_agents.describe import describe, quoted, short

Tone = Literal["good", "edited", "hand", "waiting", "neutral", "bad"]


class State(NamedTuple):
    tone: Tone
    words: str


_SESSIONS = {
    "running": State("waiting", "Running"),
    "done": State("good", "Done"),
    "passed": State("good", "Passed"),
    "healed": State("edited", "Healed"),
    "flaky": State("edited", "Flaky"),
    "failed": State("bad", "Failed"),
    "stopped": State("neutral", "Stopped"),
    "could_not_run": State("bad", "Could not run"),
    "interrupted": State("neutral", "Interrupted"),
}
_OUTCOMES = {
    "failed": State("bad", "Failed"),
    "differs": State("bad", "Not as expected"),
    "passed": State("good", "Passed"),
    "warned": State("edited", "Optional, and failed"),
    "skipped": State("neutral", "Skipped"),
    "cut_short": State("neutral", "Broken off"),
    "stale": State("neutral", "Not performed: the screen changed"),
}

_SOURCES = {
    "hand": State("hand", "Done by hand"),
    "check": State("hand", "Check added"),
    "healed": State("edited", "Healed"),
    "popup": State("hand", "Pop-up dismissed"),
    "command": State("good", "Done"),
}


def status_state(status: str) -> State:
    return _SESSIONS[status]


def session_state(session: SessionRecord) -> State:
    return status_state(session.status)


def tally(statuses: Iterable[str]) -> str:
    return ", ".join(f"{count} {_SESSIONS[name].words.lower()}" for name, count in Counter(statuses).items())


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def session_title(session: SessionRecord) -> str:
    return {"replay": "Replay: ", "case": "Case: "}.get(session.kind, "") + short(session.instruction, 160)


def started(session: SessionRecord) -> str:
    """In local time."""
    return f"{datetime.fromisoformat(session.started_at).astimezone():%Y-%m-%d %H:%M}"


def step_state(step: StepRecord, *, live: bool = False) -> State:
    """`live` is whether its session is still running."""
    if step.outcome in _OUTCOMES:
        return _OUTCOMES[step.outcome]
    if step.outcome == "waiting":
        return State("waiting", "Waiting") if live else State("neutral", "Not performed")
    if step.outcome == "intended":
        return State("waiting", "Performing") if live else State("neutral", "May have been performed")
    if step.source == "hint":
        return State("hand", "Told to the agent")
    if step.decision == "answered":
        return State("hand", f"Answered {quoted(step.hint)}")
    if step.outcome == "not_performed":
        if step.decision == "rejected":
            return State("bad", "Rejected" if step.proposal else "Asked again")
        return State("neutral", "Not performed")
    if step.source in _SOURCES:
        return _SOURCES[step.source]
    if step.decision == "edited":
        was = step.proposed_target.name if step.proposed_target else ""
        if step.proposal and step.action and step.proposal.kind == step.action.kind != "type" and was:
            return State(
                "edited",
                "Edited" if step.target and step.target.name == was else f"Edited, was {quoted(was)}",
            )
        return State("edited", f"Edited, was: {describe(step.proposal, was)}")
    return State("good", {"auto": "Auto-run", "replay": "Replayed"}.get(step.decided_by, "Approved"))
