"""Reads logged sessions as labels, and chooses those that may be shown to another model."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Literal

from console_app.benchmarks.results import RunFolder
from console_app.config.given_paths import is_folder
from console_app.device.recorded import is_blank
from console_app.errors import BadInput
from console_app.memory.instructions import refers_back
from console_app.session.agent_loop import history
from console_app.session.secrets import without_spelled
from console_app.store.deletion import TOLD
from console_app.store.pictures import is_painted_over, read_picture
from console_app.store.reader import Sessions
from console_app.store.records import EventRecord, ScreenRecord, SessionRecord, StepRecord
from tapdeck_agents.actions import Action, Done
from tapdeck_agents.agent import PERFORMED, Event, Turn
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.screen import Screen
from tapdeck_agents.target import Target

LabelSource = Literal["person", "auto-run", "replay"]
#: "told" is a step that followed a refusal or a hint.
Correction = Literal["none", "edited", "by hand", "told"]

_DECIDERS: dict[str, LabelSource] = {"operator": "person", "auto": "auto-run"}
_LIVE = ("agent", "hand", "hint")


@dataclass(frozen=True)
class ActionLabel:
    """One action that was performed in a logged session, with the screen and the task that it answers."""

    session: SessionRecord
    step: StepRecord
    #: The task that it served. "" where the log names none: in a recording, a flow, a task's set-up.
    instruction: str
    #: It always has a picture.
    before: ScreenRecord
    #: None if the run ended first. A command may lie between it and the next label's `before`.
    after: ScreenRecord | None
    action: Action
    target: Target | None
    #: What the model wanted on this same screen, if the operator edited or refused that.
    refused: StepRecord | None
    decided_by: LabelSource
    correction: Correction
    #: What was performed before, and all that the operator said. Proposals that came to nothing are left out.
    history: tuple[Event, ...]
    #: How much of `history` had happened when `refused` was proposed.
    known: int
    #: What a benchmark told the model of its rules.
    notes: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return f"{self.session.id}-{self.step.number}"

    @property
    def proposal(self) -> Action | None:
        """The model's, where it differed."""
        return self.refused.proposal if self.refused else None

    def before_refusal(self) -> "ActionLabel":
        """As things stood when the model made its proposal, before anyone said that it was wrong."""
        return replace(self, history=self.history[: self.known])

    def turn(self, screen: Screen) -> Turn:
        """For another agent, which proposed none of it: corrected steps are told like any others."""
        told = [replace(e, how="performed") if e.how in ("edited", "by_hand") else e for e in self.history]
        return Turn(self.instruction, screen, told, notes=self.notes)


def screen_of(logged: ScreenRecord) -> Screen:
    """Blocks while the picture is decoded."""
    assert logged.picture
    return Screen(read_picture(logged.picture), logged.app, logged.tree)


async def read_labels(sessions: Sessions, session_id: str, instruction: str = "") -> list[ActionLabel]:
    """In order, with "done" and "give up". Raises BadInput for a session that is unknown or still running.

    A command or a check is no action, and a step that was refused, stale, failed or cut short did not happen.
    A "done" is known to be wrong if the evidence contradicted it, or the session was judged a failure. None
    of these is a label, nor is a step that was struck out.
    `instruction` is the task of a session that has none: a recording, a replay, a case, or a follow-up that
    refers to an earlier run.
    """
    session = await sessions.get(session_id)
    if session.status == "running":
        raise BadInput(tr("Session {id} is still running. Use it when it has ended.", id=session.id))
    session.instruction = without_spelled(session.instruction)
    steps = [s for s in await sessions.steps(session.id, prompts=False) if s.source != "check"]
    events = await sessions.events(session.id)
    wrong = _contradicted(session, steps, events)
    steps = [step for step in steps if step.number not in wrong and not step.struck_out]
    screens: dict[int | None, ScreenRecord] = {}
    for number in {number for step in steps for number in (step.before, step.after)}:
        if (screen := await sessions.screen(session.id, number)) and screen.picture:
            screens[number] = screen
    labels = []
    leans = session.continues is not None and refers_back(session.instruction)
    # An agent is told nothing of a flow that ran before it.
    for live, stretch in groupby(steps, lambda step: step.source in _LIVE):
        task = (
            instruction.strip()
            if session.kind not in ("run", "inference") or leans
            else session.instruction
            if live
            else ""
        )
        labels += _labels(session, list(stretch), screens, task)
    notes = tuple(e.data["text"] for e in events if e.kind == TOLD and e.data["from_session"] is None)
    return [replace(label, notes=notes) for label in labels]


def _contradicted(
    session: SessionRecord, steps: Sequence[StepRecord], events: Sequence[EventRecord]
) -> set[int]:
    """The numbers of the steps that said "done" against the evidence. A case may have several agents."""
    claims = [step.number for step in steps if isinstance(step.action, Done)]
    # A claim is checked just before its step, and again after it if the screen has changed.
    checks = {e.step for e in events if e.kind == "claim" and e.data["state"] == "unconfirmed"}
    return {n for n in claims if checks & {n - 1, n} or (session.contradicted and n == claims[-1])}


def _labels(
    session: SessionRecord, steps: Sequence[StepRecord], screens: Mapping[int | None, ScreenRecord], task: str
) -> list[ActionLabel]:
    labels: list[ActionLabel] = []
    events: list[Event] = []
    refused, told, known = None, False, 0
    for step in steps:
        if step.outcome == "performed" and step.action:
            before, edited = screens.get(step.before), step.decision == "edited"
            if edited:
                refused, known = step, len(events)
            if refused and (refused.proposal in (None, step.action) or screens.get(refused.before) != before):
                refused = None
            correction: Correction = (
                "by hand" if step.source == "hand" else "edited" if edited else "told" if told else "none"
            )
            if before and not (isinstance(step.action, Done) and session.verdict == "failure"):
                decider = _DECIDERS.get(step.decided_by, "replay")
                labels.append(
                    ActionLabel(
                        session, step, "" if step.source == "popup" else task, before,
                        screens.get(step.after), step.action, step.target, refused, decider, correction,
                        tuple(events), known if refused else len(events),
                    )
                )  # fmt: skip
            refused, told = None, False
        elif step.decided_by == "operator" and (step.decision == "rejected" or step.source == "hint"):
            told = True
            if step.proposal:
                refused, known = step, len(events)
        if step.source not in ("command", "popup"):
            events += filter(_lasts, history([step], str))
    return labels


def _lasts(event: Event) -> bool:
    if event.how in PERFORMED:
        return event.action is not None
    return event.how in ("hint", "rejected") and bool(event.note)


#: Why a step is left out, by the name that JSON has for it.
REASONS = {
    "no_task": tr_noop("the log names no task for it; a recording, a replay or a case needs an instruction"),
    "not_a_person": tr_noop("no person decided it"),
    "failed_session": tr_noop(
        "no person decided it, and the session was judged a failure or its “done” was contradicted"
    ),
    "no_picture": tr_noop("it ran on a graph without pictures"),
    "secret": tr_noop("its whole picture is painted out to hide a secret"),
    "unsayable": tr_noop("the dialect cannot say its action"),
    "placeholder": tr_noop("its text holds a tag, such as <image>, that the trainer would take as its own"),
    "no_pair": tr_noop("the operator refused or changed no proposal there"),
    "same_target": tr_noop("the proposal would have done the same"),
    "not_in_contest": tr_noop("the contest can only tap, swipe, type, open an app and finish"),
}
_MOST_NAMED = 6


@dataclass(frozen=True)
class LabelFilter:
    """Which sessions' steps are wanted as labels."""

    #: Ids, and folders of benchmark runs.
    sessions: Sequence[str]
    #: The task of those that have none.
    instruction: str = ""
    person_only: bool = False


@dataclass
class Selection:
    """The labels that were chosen, and a count of those left out for each reason."""

    #: With each session once, by its id as the log spells it.
    wanted: LabelFilter
    labels: list[ActionLabel] = field(default_factory=list)
    #: By a name in REASONS.
    left_out: dict[str, list[ActionLabel]] = field(default_factory=dict)
    #: A run's sessions that this log does not hold.
    missing: list[str] = field(default_factory=list)

    def leave_out(self, label: ActionLabel, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(label)

    def omissions(self) -> list[str]:
        """A sentence for each reason."""
        absent = tr(
            "Left out {n} of the run's sessions, which were deleted or are in another computer's log.",
            n=len(self.missing),
        )
        return [absent] * bool(self.missing) + [
            tr(
                "Left out {n}: {reason} ({steps}).",
                n=len(found),
                reason=tr(REASONS[why]),
                steps=_named(found),
            )
            for why, found in self.left_out.items()
        ]

    def nothing_left(self) -> BadInput:
        why = self.omissions() or [tr("Nothing was performed.")]
        return BadInput(" ".join([tr("No step can be used. Choose other sessions or options."), *why]))

    def earlier(self, label: ActionLabel) -> list[ActionLabel]:
        """Those before it in the same run whose pictures may be shown."""
        unvouched = (*self.left_out.get("not_a_person", ()), *self.left_out.get("failed_session", ()))
        found = [
            other
            for other in (*self.labels, *unvouched)
            if other.session.id == label.session.id
            and len(other.history) < len(label.history)
            and label.history[: len(other.history)] == other.history
            and other.step.number < label.step.number
        ]
        return sorted(found, key=lambda other: other.step.number)


async def select(sessions: Sessions, wanted: LabelFilter) -> Selection:
    """Raises BadInput if nothing is left."""
    named: list[str] = []
    missing: list[str] = []
    for given in wanted.sessions:
        if is_folder(Path(given)) and not await sessions.exists(given):
            for session in await asyncio.to_thread(_judged_sessions, Path(given)):
                (named if await sessions.exists(session) else missing).append(session)
        else:
            named.append((await sessions.get(given)).id)
    ids = list(dict.fromkeys(named))
    selection = Selection(LabelFilter(ids, wanted.instruction.strip(), wanted.person_only), missing=missing)
    for session in ids:
        for label in await read_labels(sessions, session, wanted.instruction):
            if reason := await asyncio.to_thread(_objection, label, wanted):
                selection.leave_out(label, reason)
            else:
                selection.labels.append(label)
    if not selection.labels:
        raise selection.nothing_left()
    return selection


def _judged_sessions(folder: Path) -> list[str]:
    """An attempt with no verdict is left out, since nothing says that its steps were right."""
    run = RunFolder(folder)
    if run.manifest().setup.get("benchmark") == "sessions":
        raise BadInput(tr("{path} asked about logged sessions. Give those sessions instead.", path=folder))
    judged = [r.session for r in run.results() if r.session and r.outcome in ("passed", "failed")]
    if not judged:
        raise BadInput(tr("No task in {path} has been judged. Resume the run first.", path=folder))
    return judged


def is_hidden(screen: ScreenRecord, session: SessionRecord) -> bool:
    """With no tree to find a secret's field by, the whole picture may have been painted out."""
    return bool(session.secrets and screen.picture and is_painted_over(read_picture(screen.picture)))


def _objection(label: ActionLabel, wanted: LabelFilter) -> str:
    if not label.instruction:
        return "no_task"
    if is_blank(label.before.picture or b""):
        return "no_picture"
    if is_hidden(label.before, label.session):
        return "secret"
    if label.decided_by == "person":
        return ""
    if label.session.verdict == "failure" or (label.session.contradicted and not label.session.verdict):
        return "failed_session"
    return "not_a_person" if wanted.person_only else ""


def _named(labels: Sequence[ActionLabel]) -> str:
    return ", ".join(label.id for label in labels[:_MOST_NAMED]) + (", …" * (len(labels) > _MOST_NAMED))
