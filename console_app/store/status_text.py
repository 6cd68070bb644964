"""How a step's and a session's state are put in words, the same in the window and the terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import groupby
from typing import Any, Literal, NamedTuple

from console_app.config.files import encoding_warning
from console_app.store.records import EventRecord, SessionRecord, StepRecord
from tapdeck_agents.actions import Type
from tapdeck_agents.describe import describe, quoted, short
from tapdeck_agents.language import tr, tr_count, tr_noop

Tone = Literal["good", "edited", "hand", "waiting", "neutral", "bad"]


class StatusText(NamedTuple):
    """A state in words, and the tone in which it is shown."""

    tone: Tone
    words: str


_SESSIONS = {
    "running": StatusText("waiting", tr_noop("Running")),
    "done": StatusText("good", tr_noop("Done")),
    "passed": StatusText("good", tr_noop("Passed")),
    "healed": StatusText("edited", tr_noop("Healed")),
    "flaky": StatusText("edited", tr_noop("Flaky")),
    "failed": StatusText("bad", tr_noop("Failed")),
    "stopped": StatusText("neutral", tr_noop("Stopped")),
    "could_not_run": StatusText("bad", tr_noop("Could not run")),
    "interrupted": StatusText("neutral", tr_noop("Interrupted")),
}
_OUTCOMES = {
    "failed": StatusText("bad", tr_noop("Failed")),
    "differs": StatusText("bad", tr_noop("Not as expected")),
    "passed": StatusText("good", tr_noop("Passed")),
    "warned": StatusText("edited", tr_noop("Optional, and failed")),
    "skipped": StatusText("neutral", tr_noop("Skipped")),
    "cut_short": StatusText("neutral", tr_noop("Broken off")),
    "stale": StatusText("neutral", tr_noop("Not performed: the screen changed")),
}
_DOUBTS = {"unverified": tr_noop("Unverified · {state}"), "altered": tr_noop("Altered · {state}")}

_SOURCES = {
    "hand": StatusText("hand", tr_noop("Done by hand")),
    "check": StatusText("hand", tr_noop("Check added")),
    "healed": StatusText("edited", tr_noop("Healed")),
    "popup": StatusText("hand", tr_noop("Pop-up dismissed")),
    "command": StatusText("good", tr_noop("Done")),
}
_TALLIES = {
    "running": tr_noop("{n} running"),
    "done": tr_noop("{n} done"),
    "passed": tr_noop("{n} passed"),
    "healed": tr_noop("{n} healed"),
    "flaky": tr_noop("{n} flaky"),
    "failed": tr_noop("{n} failed"),
    "stopped": tr_noop("{n} stopped"),
    "could_not_run": tr_noop("{n} could not run"),
    "interrupted": tr_noop("{n} interrupted"),
}

_SUBGOALS = {
    "set": tr_noop("Subgoal set: {text} ({evidence})"),
    "reached": tr_noop("Subgoal reached: {text} ({evidence})"),
    "abandoned": tr_noop("Subgoal abandoned: {text} ({evidence})"),
    "refused": tr_noop("Subgoal refused: {text} ({evidence})"),
}
_RECOVERIES = {
    "action": tr_noop("Recovery {number} begins, at the level of the action."),
    "subgoal": tr_noop("Recovery {number} begins, at the level of the subgoal."),
}
_CLAIMS = {
    "confirmed": tr_noop("The claim of done is confirmed. {evidence}"),
    "unconfirmed": tr_noop("The claim of done is contradicted. {evidence}"),
    "refused": tr_noop("The claim of done is refused. {evidence}"),
}
_ADVICE = {
    "planner": tr_noop("The planner says: {text}"),
    "reflector": tr_noop("The reflector says: {text}"),
    "memory": tr_noop("The memory says: {text}"),
}


def status_state(status: str) -> StatusText:
    return _translated(_SESSIONS[status])


def session_state(session: SessionRecord, verdict: str | None = None) -> StatusText:
    """A verdict, by default its own, outweighs the agent's word."""
    if session.reason == "assisted":
        return StatusText("edited", tr("Assisted, not a pass"))
    if session.partial or session.unsaved:
        kind = tr("Partial run") if session.partial else tr("Unsaved edits")
        tone, words = status_state(session.status)
        return (
            StatusText("neutral", kind)
            if session.status == "passed"
            else StatusText(tone, f"{kind} · {words}")
        )
    verdict = session.verdict if verdict is None else verdict
    if verdict == "failure" and session.status != "failed":
        return StatusText("bad", tr("Judged a failure"))
    if verdict == "success" and session.status != "passed":
        return StatusText("good", tr("Judged a success"))
    if session.differences and session.status == "passed":
        return StatusText("edited", tr("Passed, with differences"))
    if session.contradicted and session.status == "done":
        return StatusText("bad", tr("Contradicted by the evidence"))
    return status_state(session.status)


def tally(statuses: Iterable[str]) -> str:
    counts = (tr(_TALLIES[name], n=count) for name, count in Counter(statuses).items())
    return tr(", ", "between counts").join(counts)


def counted(number: int, noun: str) -> str:
    """For the command line, which is English. What the window may show uses `tr_count`."""
    return f"{number} {noun}{'s' * (number != 1)}"


def session_title(session: SessionRecord) -> str:
    kinds = {
        "replay": tr_noop("Replay: {title}"),
        "case": tr_noop("Case: {title}"),
    }
    title = short(session.instruction, 160)
    return session.name or (tr(kinds[session.kind], title=title) if session.kind in kinds else title)


def recording_words(steps: Iterable[StepRecord]) -> str:
    """What to call a recording, which has no instruction: what was touched first, and last."""
    done = [step for step in steps if step.outcome == "performed" and step.action]
    touched = (step.target for step in done if not isinstance(step.action, Type))
    names = [short(one.name, 30) for one in touched if one and one.name] or [short(s.title, 30) for s in done]
    names = [name for name, _ in groupby(names)]
    if not names:
        return tr("Recorded by hand")
    shown = names if len(names) <= 5 else [*names[:2], "…", *names[-2:]]
    return tr("By hand: {names}", names=tr(", ", "between counts").join(shown))


def clock_words(seconds: float) -> str:
    """A place in a video."""
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def video_words(session: SessionRecord) -> str:
    stills = session.video and session.video["stills"]
    return (
        tr("The video has only the screenshots, because the motion between them may show a secret.")
        if stills
        else ""
    )


def claim_words(session: SessionRecord) -> str:
    return {
        "confirmed": tr("The evidence agrees with the model's claim."),
        # The message of a run that failed for this says so already.
        "unconfirmed": "" if session.reason else tr("The evidence contradicts the model's claim."),
        "unchecked": tr("This is the model's own claim. Check the screen."),
    }.get(session.claim, "")


def run_notes(session: SessionRecord) -> list[str]:
    """How it differed from a plain run of its instruction or its file."""
    notes = []
    if session.imported_at:
        notes.append(tr("It was imported from a bundle."))
    if session.continues:
        notes.append(tr("It continues session {id}.", id=session.continues))
    if session.partial:
        notes.append(tr("Only some steps ran, so this is not the case's result."))
    if session.unsaved:
        notes.append(tr("It ran with edits that were not saved, so this is not the file's result."))
    if session.variables:
        notes.append(tr("Values for this run: {values}", values=variable_words(session)))
    return notes + [encoding_warning(*file) for file in session.encodings.items()]


def variable_words(session: SessionRecord) -> str:
    return "; ".join(f"{name}={value}" for name, value in session.variables.items())


def cost_words(cost: float | None, session: SessionRecord) -> str:
    return "" if cost is None else f"{cost:.4f} {(session.setup or {}).get('currency', '')}".strip()


def event_words(event: EventRecord) -> str:
    """Empty for an event that its step already shows."""
    data = event.data
    match event.kind:
        case "subgoal":
            return tr(_SUBGOALS[data["state"]], text=data["text"], evidence=evidence_words(data))
        case "progress":
            return tr(
                "Progress, as the model sees it: {verdict}. {evidence}",
                verdict=progress_words(data["verdict"]),
                evidence=data["evidence"],
            ).strip()
        case "loop":
            return tr("Going nowhere: {detail}.", detail=data["detail"])
        case "recovery":
            return tr(_RECOVERIES[data["level"]], number=data["id"])
        case "tree_request":
            return tr("The screen's elements go into the prompt.")
        case "claim":
            return tr(_CLAIMS[data["state"]], evidence=data["evidence"]).strip()
        case "correction_offered":
            return tr("The model proposed what was corrected before: {action}", action=data["title"])
        case "advice":
            return tr(_ADVICE[data["role"]], text=data["text"])
        case "endpoint_retry" | "endpoint_failure":
            return tr("A request failed: {cause}", cause=data["cause"])
    return ""


def progress_words(verdict: str) -> str:
    return {
        "completed": tr("completed", "progress"),
        "progress": tr("progress", "progress"),
        "stalled": tr("stalled", "progress"),
        "regressed": tr("regressed", "progress"),
        "uncertain": tr("uncertain", "progress"),
    }.get(verdict, verdict)


def evidence_words(subgoal: Mapping[str, Any]) -> str:
    value = subgoal["value"]
    if subgoal["kind"] == "app":
        return tr("{app} is in front", app=value)
    return (
        tr("the screen says “{text}”", text=value)
        if subgoal["kind"] == "text"
        else tr("it looks so: {look}", look=value)
    )


def started(session: SessionRecord) -> str:
    """In local time."""
    return f"{datetime.fromisoformat(session.started_at).astimezone():%Y-%m-%d %H:%M}"


def step_state(step: StepRecord, *, live: bool = False) -> StatusText:
    """`live` is whether its session is still running."""
    if step.struck_out:
        return StatusText("neutral", tr("Struck out"))
    if step.crash:
        return StatusText("bad", tr("The app crashed or hung"))
    state = _outcome_state(step, live=live)
    if step.doubtful:
        return StatusText("edited", tr(_DOUBTS[step.verification], state=state.words))
    return state._replace(words=tr("{state}, by sight", state=state.words)) if step.by_sight else state


def verification_counts(steps: Iterable[StepRecord]) -> dict[str, int]:
    """How many steps were "unverified", and how many "altered"."""
    counts = Counter(step.verification for step in steps if step.doubtful)
    return {"unverified": counts["unverified"], "altered": counts["altered"]}


def verification_words(steps: Iterable[StepRecord]) -> str:
    unverified, altered = verification_counts(steps).values()
    said = (
        unverified
        and tr_count(unverified, "{n} step could not be verified.", "{n} steps could not be verified."),
        altered and tr_count(altered, "{n} step had an altered result.", "{n} steps had an altered result."),
    )
    return " ".join(sentence for sentence in said if sentence)


def remembered_count(steps: Iterable[StepRecord]) -> int:
    """How many steps were performed as memory proposed them."""
    return sum(bool(s.remembered) and (s.decision, s.outcome) == ("approved", "performed") for s in steps)


def remembered_words(steps: Iterable[StepRecord]) -> str:
    count = remembered_count(steps)
    return tr_count(count, "{n} step came from memory.", "{n} steps came from memory.") if count else ""


def field_words(step: StepRecord) -> str:
    """What the field held, where that is not simply what was typed."""
    if step.field_text is None or step.verification == "verified" or quoted(step.field_text) in step.note:
        return ""
    return tr("The field holds {text}.", text=quoted(step.field_text))


def difference_words(difference: Mapping[str, Any]) -> str:
    """One of a session's `differences`, as a sentence."""
    change = change_words(difference["expected"], difference["actual"])
    if difference["step"] is None:
        return tr("{where}: {difference}.", where=tr("After the last step"), difference=change)
    return tr("Before step {number}: {difference}.", number=difference["step"], difference=change)


def change_words(expected: str | None, actual: str | None) -> str:
    """A value is "" where there was none, and None where only the pictures could be compared."""
    if expected is None or actual is None:
        return tr("the picture differs where no text could be read")
    then, now = (f"“{short(text, 120)}”" for text in (expected, actual))
    if not actual:
        return tr("{expected} is gone", expected=then)
    if not expected:
        return tr("{actual} is new", actual=now)
    return tr("{expected} is now {actual}", expected=then, actual=now)


def _outcome_state(step: StepRecord, *, live: bool) -> StatusText:
    if step.outcome in _OUTCOMES:
        return _translated(_OUTCOMES[step.outcome])
    if step.outcome == "waiting":
        return (
            StatusText("waiting", tr("Waiting", "step state"))
            if live
            else StatusText("neutral", tr("Not performed"))
        )
    if step.outcome == "intended":
        return (
            StatusText("waiting", tr("Performing", "step state"))
            if live
            else StatusText("neutral", tr("May have been performed"))
        )
    if step.source == "hint":
        return StatusText("hand", tr("Told to the agent"))
    if step.decision == "answered":
        return StatusText("hand", tr("Answered {answer}", answer=quoted(step.hint)))
    if step.outcome == "not_performed":
        if step.decided_by == "runtime":
            return StatusText("edited", tr("Held back") if step.proposal else tr("Asked again"))
        if step.decision == "rejected":
            return StatusText("bad", tr("Rejected", "step state") if step.proposal else tr("Asked again"))
        return StatusText("neutral", tr("Not performed"))
    if step.source in _SOURCES:
        return _translated(_SOURCES[step.source])
    if step.source == "agent" and not (step.decision or step.action):
        return StatusText("edited", tr("Outside the gate", "step state"))
    if step.decision == "edited":
        was = step.proposed_target.name if step.proposed_target else ""
        if step.proposal and step.action and step.proposal.kind == step.action.kind != "type" and was:
            return StatusText(
                "edited",
                tr("Edited", "step state")
                if step.target and step.target.name == was
                else tr("Edited, was {name}", name=quoted(was)),
            )
        return StatusText("edited", tr("Edited, was: {action}", action=describe(step.proposal, was)))
    if step.remembered:
        return StatusText(
            "good", tr("Remembered") if step.remembered == "step" else tr("Corrected from memory")
        )
    return StatusText(
        "good",
        {"auto": tr("Auto-run", "step state"), "replay": tr("Replayed", "step state")}.get(
            step.decided_by, tr("Approved", "step state")
        ),
    )


def _translated(state: StatusText) -> StatusText:
    return StatusText(state.tone, tr(state.words))
