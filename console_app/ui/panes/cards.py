"""The cards of the right pane that only tell: a past step, a session's result, and work in progress."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QProgressBar

from console_app.session.conversation import can_resume
from console_app.store.records import MAPPING, SessionRecord, StepRecord
from console_app.store.status_text import (
    claim_words,
    difference_words,
    field_words,
    remembered_words,
    run_notes,
    session_state,
    verification_words,
)
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import LayoutItem, column, row, surface
from console_app.ui.widgets.text import Badge, Label, Notice, Prose
from tapdeck_agents.describe import describe, short
from tapdeck_agents.language import tr


class Card(QFrame):
    """A card of the right pane."""

    def fill(self, *items: LayoutItem) -> None:
        self.setProperty("surface", "card")
        self.setLayout(column(*items, gap=10, margins=16))


@dataclass(frozen=True)
class SessionButtons:
    """What can be done with a session that has ended."""

    replay: Callable[[SessionRecord], object]
    save: Callable[[SessionRecord], object]
    repair: Callable[[SessionRecord], object]
    is_repaired: Callable[[SessionRecord], bool]
    edit: Callable[[SessionRecord], object]
    judge: Callable[[SessionRecord, str], object]
    phone_log: Callable[[SessionRecord], object]
    resume: Callable[[SessionRecord], object]
    #: Keeps a step's hint as a note on its app.
    keep_hint: Callable[[SessionRecord, StepRecord], object]


class StepCard(Card):
    """The card of a step that has ended."""

    def __init__(self, strike: Callable[[], object], keep_hint: Callable[[], object]) -> None:
        super().__init__()
        self.strike = Button(tr("Strike this step out"), strike, icon="format-strikethrough-variant")
        self.strike.setToolTip(tr("It stays in the log, and goes into no replay, case, memory or dataset."))
        self.keep_hint = Button(tr("Keep the hint as a note"), keep_hint, icon="note-text-outline")
        self.title = Prose(size=17, bold=True, tallest=66)
        self.reasoning = Prose("neutral", tallest=120)
        self.trouble = Notice()
        self.crash = Notice()
        self.facts = Prose(tallest=120)
        self.fill(
            self.title, self.reasoning, self.crash, self.trouble, self.facts, self.keep_hint, self.strike
        )

    def show_step(self, step: StepRecord, session: SessionRecord | None) -> None:
        ended = session is not None and session.status != "running" and session.kind in ("run", "recording")
        self.strike.setVisible(
            ended and (step.outcome == "performed" or step.decision == "rejected" or step.struck_out)
        )
        self.strike.set_text(tr("Put this step back") if step.struck_out else tr("Strike this step out"))
        self.keep_hint.setVisible(bool(step.hint))
        self.title.set(step.title)
        self.reasoning.set(step.reasoning)
        self.crash.set(short(step.crash, 400), "bad")
        went_wrong = step.doubtful or step.outcome in ("failed", "differs", "warned", "stale", "cut_short")
        self.trouble.set(
            " ".join(filter(None, (step.note, field_words(step)))) if went_wrong else step.problem,
            "edited" if step.outcome in ("stale", "warned", "performed") else "bad",
        )
        proposed = describe(step.proposal, step.proposed_target.name if step.proposed_target else "")
        facts = {
            tr("Proposed", "fact"): proposed if step.decision == "edited" and step.proposal else "",
            tr("In the case"): step.place,
            tr("Risk"): step.risk,
            tr("The runtime objected"): step.objection,
            tr("Answer", "noun") if step.decision == "answered" else tr("Hint"): step.hint,
        }
        lines = [tr("{name}: {text}", name=name, text=text) for name, text in facts.items() if text]
        self.facts.set("\n".join([*lines, *([step.note] if step.note and not went_wrong else [])]))


class ResultCard(Card):
    """The card of a session's result."""

    def __init__(self, session_actions: SessionButtons) -> None:
        super().__init__()
        self._session: SessionRecord | None = None
        self.state = Badge(17, bold=True)
        self.message = Prose(tallest=160)
        self.caveat = Label(tone="neutral", wrap=True)
        self.notes = Prose("neutral", tallest=120)
        self.crash = Notice()
        self.differences = Prose("edited", tallest=160)
        self._is_repaired = session_actions.is_repaired
        self.repair = self._button(tr("Review the repair…"), session_actions.repair, "auto-fix", "primary")
        self.save = self._button(tr("Save as case…"), session_actions.save, "content-save-outline")
        self.replay = self._button(tr("Replay with no model"), session_actions.replay, "replay")
        self.edit = self._button(tr("Edit the case"), session_actions.edit, "pencil-outline")
        self.phone_log = self._button(tr("The phone's log…"), session_actions.phone_log, "text-box-outline")
        self.resume = self._button(tr("Resume this run"), session_actions.resume, "play")
        self._session_actions = session_actions
        self.verdicts = {
            "success": Button(
                tr("Yes"), lambda: self._judge("success"), kind="side", icon="thumb-up-outline"
            ),
            "failure": Button(
                tr("No"), lambda: self._judge("failure"), kind="side", icon="thumb-down-outline"
            ),
        }
        for button in self.verdicts.values():
            button.setCheckable(True)
        self._judging = surface(
            "", row((Label(tr("Was the task achieved?"), wrap=True), 1), *self.verdicts.values())
        )
        buttons = (
            self._judging,
            self.resume,
            self.repair,
            self.save,
            row(self.replay, self.edit),
            self.phone_log,
        )
        self.fill(self.state, self.message, self.differences, self.notes, self.caveat, self.crash, *buttons)

    def show_session(self, session: SessionRecord, steps: list[StepRecord], *, brief: bool = False) -> None:
        """`brief` leaves out the message, which the step beside it already gives."""
        self._session, case = session, bool(session.case_path)
        self.message.set("" if brief else session.message or session.answer)
        self.notes.set("\n".join(run_notes(session)))
        self.differences.set("\n".join(map(difference_words, session.differences)))
        # A case's or a replay's message counts them already.
        doubts = verification_words(steps) if brief or session.kind not in ("case", "replay") else ""
        self.caveat.set(" ".join(filter(None, (claim_words(session), doubts, remembered_words(steps)))))
        ours = not session.imported_at  # Its files, and what it replayed, are on another computer.
        self.resume.setVisible(ours and can_resume(session))
        self._judging.setVisible(bool(session.model) and session.kind == "run")
        self._show_verdict(session.verdict)
        said = session.reason in ("app_crash", "app_anr")  # By the message, or by the step beside it.
        self.crash.set(session.crashes[0].partition("\n")[0] if session.crashes and not said else "", "bad")
        acted = any(
            step.action and step.after != step.before and step.outcome == "performed" for step in steps
        )
        self.repair.setVisible(ours and any(step.repair for step in steps) and not self._is_repaired(session))
        self.save.setVisible(acted and session.kind in ("run", "recording"))
        again = (acted or case or bool(session.replay_of)) if ours else acted and not case
        self.replay.setVisible(again and session.kind not in MAPPING)
        self.replay.set_text(tr("Run again") if case else tr("Replay with no model"))
        self.edit.setVisible(ours and case)
        self.phone_log.setVisible(bool(session.phone_log))

    def _judge(self, verdict: str) -> None:
        """A second click takes it back."""
        if self._session:
            self._show_verdict("" if self._session.verdict == verdict else verdict)
            self._session_actions.judge(self._session, "" if self._session.verdict == verdict else verdict)

    def _show_verdict(self, verdict: str) -> None:
        assert self._session
        self.state.set(*session_state(self._session, verdict))
        for name, button in self.verdicts.items():
            button.setChecked(name == verdict)

    def _button(self, text: str, act: Callable[[SessionRecord], object], icon: str, kind: str = "") -> Button:
        return Button(text, lambda: self._session and act(self._session), icon=icon, kind=kind)


#: A wait of fewer seconds is not worth counting.
_NOTICEABLE = 2


class BusyCard(Card):
    """The card that says what a run is doing, with the model's reply as it grows."""

    def __init__(self, give_up: Callable[[], object]) -> None:
        super().__init__()
        self.title = Label(size=17, bold=True, wrap=True)
        self.body = Label(tone="neutral", wrap=True)
        bar = QProgressBar()
        bar.setRange(0, 0)
        bar.setTextVisible(False)
        self.reply, self.trouble = Prose("neutral", tallest=220), Notice()
        self.give_up = Button(tr("Stop trying"), give_up)
        self.elapsed = Label(tone="neutral")
        #: When, by `time.monotonic`, the run began to do what the title says.
        self.since: float | None = None
        self._ticking = QTimer(self, interval=250)
        self._ticking.timeout.connect(self._show_elapsed)
        self.fill(row((self.title, 1), self.elapsed), self.body, self.reply, self.trouble, bar, self.give_up)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_elapsed()
        self._ticking.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticking.stop()

    def _show_elapsed(self) -> None:
        seconds = 0 if self.since is None else int(time.monotonic() - self.since)
        self.elapsed.setText(tr("{seconds} s", seconds=seconds) if seconds >= _NOTICEABLE else "")

    def show_reply(self, text: str) -> None:
        """Its end stays in sight."""
        self.reply.set(text[-3000:])
        self.reply.verticalScrollBar().setValue(self.reply.verticalScrollBar().maximum())


class PromptCard(Card):
    """Says what the operator is in the middle of, with the ways on."""

    def __init__(self, *buttons: LayoutItem) -> None:
        super().__init__()
        self.title, self.body = Label(size=17, bold=True, wrap=True), Label(tone="neutral", wrap=True)
        self.fill(self.title, self.body, *buttons)

    def set(self, title: str, body: str) -> None:
        self.title.set(title)
        self.body.set(body)
