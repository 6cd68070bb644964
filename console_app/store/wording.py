"""How a step's and a session's state are put in words, the same in the window and the terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from console_app.store.records import EventRecord, SessionRecord, StepRecord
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
    """For the command line, which is English. What the window may show uses `tr_count`."""
    return f"{number} {noun}{'s' * (number != 1)}"


def session_title(session: SessionRecord) -> str:
    return {"replay": "Replay: ", "case": "Case: "}.get(session.kind, "") + short(session.instruction, 160)


def claim_words(session: SessionRecord) -> str:
    return {
        "confirmed": "The evidence agrees with the model's claim.",
        "unconfirmed": "The evidence does not confirm the model's claim. Check the screen.",
        "unchecked": "This is the model's own claim. Check the screen.",
    }.get(session.claim, "")


def cost_words(cost: float | None, session: SessionRecord) -> str:
    return "" if cost is None else f"{cost:.4f} {(session.setup or {}).get('currency', '')}".strip()


def event_words(event: EventRecord) -> str:
    """Empty for an event that its step already shows."""
    data = event.data
    match event.kind:
        case "subgoal":
            return f"Subgoal {data['state']}: {data['text']} ({evidence_words(data)})"
        case "progress":
            return f"Progress, as the model sees it: {data['verdict']}. {data['evidence']}".strip()
        case "loop":
            return f"Going nowhere: {data['detail']}."
        case "recovery":
            return f"Recovery {data['id']} begins, at the level of the {data['level']}."
        case "tree_request":
            return "The screen's elements go into the prompt."
        case "claim":
            return f"The claim of done is {data['state']}. {data['evidence']}".strip()
        case "advice":
            return f"The {data['role']} says: {data['text']}"
        case "endpoint_retry" | "endpoint_failure":
            return f"A request failed: {data['cause']}"
    return ""


def evidence_words(subgoal: Mapping[str, Any]) -> str:
    template = {"app": "{} is in front", "text": "the screen says “{}”"}.get(
        subgoal["kind"], "it looks so: {}"
    )
    return template.format(subgoal["value"])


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
        if step.decided_by == "runtime":
            return State("edited", "Held back" if step.proposal else "Asked again")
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
