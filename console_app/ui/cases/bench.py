"""The middle of the workbench: the open file, the buttons that run it, and the state of its run."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from console_app.config.given_paths import real
from console_app.errors import BadInput, TapdeckError
from console_app.flows.debugger import Debugger, Mark
from console_app.flows.folder_config import Popup
from console_app.flows.inputs import read_line
from console_app.flows.learning import can_teach, learn_targets
from console_app.flows.lines import command_lines
from console_app.flows.model import Command
from console_app.flows.popup_rules import add_rule, dismissal, rule_for
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, StepRecord, timestamp
from console_app.store.status_text import run_notes, session_state, started, tally
from console_app.ui.cases.document import Document, Documents
from console_app.ui.cases.editor import Editor
from console_app.ui.cases.labels import FileTitle, Remark
from console_app.ui.cases.phone_pane import PICK, USE, PhonePane
from console_app.ui.cases.run_card import CompareDialog, RunCard
from console_app.ui.cases.writer import StepWriter
from console_app.ui.dialogs.questions import confirm
from console_app.ui.state.replays import Replays
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import column, named, row, surface
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.language import tr, tr_count


@dataclass(frozen=True)
class Elsewhere:
    """What the other views do for this one."""

    #: Bring the view in which proposals are approved to the front, or this one back.
    show_proposal: Callable[[], None]
    come_back: Callable[[], None]
    open_session: Callable[[str], None]
    repair: Callable[[SessionRecord], object]


class Bench(QWidget):
    """Edits the open file, and runs it."""

    def __init__(
        self,
        replays: Replays,
        sessions: Sessions,
        documents: Documents,
        phone: PhonePane,
        elsewhere: Elsewhere,
        more: Button,
    ) -> None:
        super().__init__()
        self._replays, self._runs, self._tasks = replays, replays.runs, replays.runs.tasks
        self._sessions, self._documents, self._phone, self._elsewhere = sessions, documents, phone, elsewhere
        #: The folder that is open, and what is told of each file that comes to the front.
        self.folder = Path()
        self.on_open: Callable[[Path], None] = lambda path: None
        #: Those of the last run that was begun here. Each row of a data table has a session.
        self._debugger: Debugger | None = None
        self._ran: dict[str, SessionRecord] = {}
        self._case = Path()
        #: By case, its results in the log, and the ids of those whose cards were dismissed.
        self._results: Mapping[Path, list[SessionRecord]] = {}
        self._dismissed: set[str] = set()
        self._paused: Command | None = None
        self._popup: Popup | None = None
        self._away = self._healed = self._active = False
        self._came_from: list[Path] = []
        self.editor = Editor()
        self.back = _tool(tr("Back to the last file (Alt+Left)"), "arrow-left", self.go_back)
        self.title = FileTitle()
        self.save = Button(
            tr("Save"), lambda: self._tasks.start(self.save_current()), icon="content-save-outline"
        )
        self.run = self._button(tr("Run", "verb"), self.start, kind="primary", icon="play")
        self.step = self._button(
            tr("Step", "verb"), lambda: self.start(stepping=True), icon="debug-step-over"
        )
        self.writer = StepWriter(self, replays, phone)
        self.record, self.instruction = self.writer.record, self.writer.instruction
        self.variables = named(
            tr("Variables"), QLineEdit(placeholderText=tr("Values for this run: NAME=value; OTHER=value"))
        )
        self.remark = Remark()
        self.again = self._button(tr("Try this step again"), self._try_again)
        self.compare = self._button(tr("Compare screens"), self._compare)
        self.take_over = self._button(tr("Take over"), lambda: phone.set_mode(USE))
        self.give_up = self._button(
            tr("Let it fail"), lambda: self._debugger.let_fail() if self._debugger else None
        )
        self.rule = self._button(tr("Close this pop-up with it"), lambda: self._add_rule(self._popup))
        self.teach = self._button(tr("Remember the targets"), lambda: self._tasks.start(self._teach()))
        self.teach.setToolTip(tr("Keep how they look in the companion, so that these steps can heal"))
        self.repair = self._button(tr("Review the repair…"), lambda: elsewhere.repair(self._last))
        self.details = self._button(tr("Steps and pictures"), lambda: elsewhere.open_session(self._last.id))
        offers = (
            self.again,
            self.compare,
            self.take_over,
            self.give_up,
            self.rule,
            self.teach,
            self.repair,
            self.details,
        )
        self.card = RunCard(_tool(tr("Dismiss", "notice"), "close", self.dismiss), offers)
        top = column(
            row(self.back, (self.title, 1), self.save, more, gap=4),
            row(self.run, self.step, self.record, None, gap=4),
            gap=6,
            margins=(12, 8, 8, 8),
        )
        bottom = column(self.card, self.remark, self.instruction, self.variables, gap=4, margins=8)
        self.setLayout(column(surface("top", top), (self.editor, 1), surface("bottom", bottom), gap=0))
        for button in (self.step, self.record):  # As tall as the primary one.
            button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)
        self.run.setToolTip("F5")
        self.step.setToolTip("F10")
        self.editor.followed.connect(self.guarded(self.follow))
        self.editor.cursorPositionChanged.connect(self._show_remark)
        phone.rule_wanted.connect(self.guarded(self._rule_from_pick))
        documents.changed.connect(self._show_file)
        documents.edited.connect(self._drop_pass)
        self._runs.changed.connect(self._show_run)
        self._runs.progress.changed.connect(self._note_session)
        self._runs.progress.step_changed.connect(self._note_step)

    @property
    def document(self) -> Document:
        assert self.editor.shown
        return self.editor.shown

    @property
    def _last(self) -> SessionRecord:
        """The one that the card is about."""
        return _worst(list(self._ran.values()) if self._has_ending else self._logged_failures)

    @property
    def _logged_failures(self) -> list[SessionRecord]:
        """Those of the open case that the tree shows, such as a suite's."""
        runs = self._results.get(self.editor.shown.path, []) if self.editor.shown else []
        return [run for run in runs if session_state(run).tone == "bad" and run.id not in self._dismissed]

    def take_results(self, results: Mapping[Path, list[SessionRecord]]) -> None:
        """A later run, such as a suite's, takes the place of the one that the marks and the card are of."""
        if results == self._results:
            return
        self._results, documents = results, self._documents
        if not (self._replays.in_workbench or self._other_phone):
            if any(run.started_at > documents.marked_at for runs in results.values() for run in runs):
                documents.clear_marks()
            ours = max((run.started_at for run in self._ran.values()), default="")
            if any(run.started_at > ours for run in results.get(self._case, ())):
                self._ran = {}
        self._show_card()

    def guarded(self, act: Callable[[], object]) -> Callable[[], None]:
        """For a click or a key. A refusal becomes a message."""

        def call() -> None:
            try:
                act()
            except TapdeckError as error:
                self._tasks.report(error)

        return call

    def open(self, path: Path, *, returning: bool = False) -> None:
        """With `returning`, Back leads to the file that is open now. Raises BadInput."""
        document, earlier = self._documents.open(path), self.editor.shown
        if document is not earlier:
            self._came_from = [*self._came_from, earlier.path] if returning and earlier else []
            self._documents.follow_disk()
        self._documents.front = document
        self.editor.show_document(document)
        self.on_open(document.path)
        self._show_card()

    def follow(self) -> None:
        if path := self.document.called_at(self.editor.line):
            self.open(path, returning=True)

    def go_back(self) -> None:
        if self._came_from:
            *rest, path = self._came_from
            self.guarded(lambda: self.open(path))()
            self._came_from = rest
            self._show_file()

    async def save_current(self) -> None:
        """The only way in which an edit reaches a file."""
        document = self.document
        question = tr("Replace {name}?", name=document.path.name)
        detail = tr("Another program has changed it since you began to edit it here.")
        if document.dirty and (
            not document.file.changed_elsewhere or await confirm(self, question, detail, tr("Replace"))
        ):
            document.save(overwrite=True)

    def start(self, *, stepping: bool = False, to_cursor: bool = False) -> None:
        """Begin a run, or go on with the one that is paused."""
        until = (real(self.document.path), self._steps().start) if to_cursor else None
        if self._paused and self._debugger:
            self._debugger.resume(stepping=stepping, until=until)
            self._phone.set_mode(PICK)
        else:
            self._debug(None, stepping=stepping, until=until)

    def run_selection(self, lines: range | None = None) -> None:
        lines = lines or self._steps()
        if self._paused and self._debugger:
            self._phone.set_mode(PICK)
            self._debugger.run_aside(self.document.path, lines)
        else:
            self._debug(lines)

    def run_from_cursor(self) -> None:
        flow = self.document.flow
        first = max(self._steps().start, flow.commands[0].line if flow and flow.commands else 0)
        self.run_selection(range(first, self.editor.blockCount() + 1))

    def _button(self, text: str, act: Callable[[], object], **look: str) -> Button:
        return Button(text, self.guarded(act), **look)

    def _steps(self) -> range:
        if not (lines := self.editor.steps):
            raise BadInput(tr("Select the steps first."))
        return lines

    @property
    def _other_phone(self) -> Replays | None:
        """Another phone whose run from the workbench is going on."""
        other = self._documents.marked_by
        return other if other and other is not self._replays and other.in_workbench else None

    def take_documents(self) -> None:
        if self._runs.active:
            raise BadInput(tr("A run is going on. Stop it first."))
        if other := self._other_phone:
            raise BadInput(
                tr("{phone} is running a case from here. Stop it first.", phone=other.runs.phones.name)
            )
        if self._documents.marked_by is not self._replays:
            self._documents.marked_by = self._replays
            self._documents.clear_marks()

    def _debug(
        self, lines: range | None, *, stepping: bool = False, until: tuple[Path, int] | None = None
    ) -> None:
        given = read_line(self.variables.text())
        self.take_documents()
        self._documents.follow_disk()
        self.document.check()  # An edit that is noted later would count as made after the run.
        self._documents.clear_marks(*(("failed",) if lines else ()))
        self._ran, self._case, self._healed = {}, self.document.path, False
        self._debugger = Debugger(
            self._documents.edits,
            self._mark,
            self._runs.changed.emit,
            stepping=stepping,
            until=until,
            selection=bool(lines),
        )
        self._phone.set_mode(PICK)
        self.editor.setFocus()
        self._replays.debug(self._case, given, self._debugger, lines)

    def _mark(self, command: Command, mark: Mark) -> None:
        with contextlib.suppress(BadInput):  # Its file has gone since the run read it.
            document = self._documents.open(command.path)
            document.mark(command.line, mark)
            if mark == "running" and document is self.editor.shown:
                self.editor.reveal(command.line)

    def _note_session(self) -> None:
        session = self._runs.progress.session
        if self._replays.debugger and session and (self._runs.session or session.id in self._ran):
            self._ran[session.id] = session
            self._show_card()

    def _note_step(self, step: StepRecord) -> None:
        self._healed = self._healed or bool(self._replays.debugger and step.repair)

    def _show_run(self) -> None:
        runs, debugger = self._runs, self._replays.debugger
        was, self._paused = self._paused, debugger.paused if debugger else None
        ended, self._active = self._active and not runs.active, self._replays.in_workbench
        if self._active and runs.waiting and not runs.waiting.automatic and not self._away:
            self._away = True
            self._elsewhere.show_proposal()
        elif self._away and (self._paused or not runs.active):
            self._away = False
            self._elsewhere.come_back()
        self.writer.follow_run(ended=ended)
        if ended:
            self._documents.clear_marks("running", "paused")
            self._documents.marked_at = timestamp()
            self._phone.set_mode(PICK)
            self._documents.changed.emit()  # The other phones may edit again.
        if debugger and self._paused and self._paused is not was:
            view = debugger.failure.observation if debugger.failure else None
            tree = view.full_tree if view else None
            button = dismissal(tree) if tree else None
            self._popup = rule_for(tree, button) if tree and button else None
            self.rule.set_text(
                tr("Always tap {button}", button=quoted(short(button.names[0], 20))) if button else ""
            )
            self._show_command(self._paused)
        elif ended and self._ran and self._debugger and self._debugger.selection and self._debugger.failed:
            self._show_command(self._debugger.failed)
        self._show_file()
        self._show_card()

    def _show_command(self, command: Command) -> None:
        with contextlib.suppress(BadInput):
            self.open(command.path, returning=True)
            stops = [line for line, mark in self.document.marks.items() if mark in ("paused", "failed")]
            self.editor.go_to(min(stops, key=lambda line: abs(line - command.line), default=command.line))

    def _show_file(self) -> None:
        if (document := self.editor.shown) is None:
            return
        busy = self._replays.in_workbench and not self._paused
        busy = busy or self._other_phone is not None
        self.title.describe(document, self.folder)
        self.back.setVisible(bool(self._came_from))
        self.save.setEnabled(document.dirty)
        self.editor.setReadOnly(busy)
        idle = document.is_flow and not self._runs.active
        self.run.set_text(tr("Continue") if self._paused else tr("Run", "verb"))
        for button in (self.run, self.step):
            button.setEnabled(bool(self._paused) or (idle and not document.problems))
        self.writer.offer(idle=idle)
        for button in (self.run, self.step, self.record):
            button.updateGeometry()
        self.editor.decorate()
        self._show_remark()

    def _show_remark(self) -> None:
        if (document := self.editor.shown) is None:
            return
        self.remark.describe(document, self.editor.line, self.folder)

    def _show_card(self) -> None:
        debugger = self._debugger
        failure = debugger.failure if debugger else None
        compare = [self.compare] if failure and failure.expected else []
        if self._paused and failure:
            offers = [
                self.again,
                self.take_over,
                self.give_up,
                *compare,
                *([self.rule] if self._popup else []),
            ]
            self.card.set("bad", tr("Paused at a failure"), self._masked(failure.cause), *offers)
        elif self._paused:
            self.card.set("waiting", tr("This step is next."), self._replays.paused or "")
        elif self._has_ending:
            last, rows = self._last, [one.status for one in self._ran.values()]
            tone, state = session_state(last)
            said = [f"{tally(rows)}. {last.instruction}:"] if len(rows) > 1 else []
            offers = [self.again] if last.partial and failure else []
            offers += (
                [self.repair]
                if self._healed and last.id not in self._replays.repaired
                else [self.teach]
                if can_teach(last)
                else []
            )
            words = " ".join([*said, last.message, *(run_notes(last) if len(rows) == 1 else ())])
            self.card.set(tone, state, words, *offers, *compare, self.details, closable=True)
        elif self._logged_failures and not self._runs.active:
            last = self._last
            words = f"{last.instruction} · {last.device_name} · {started(last)}\n{last.message}"
            self.card.set(*session_state(last), words, self.details, closable=True)
        else:
            self.card.hide()

    @property
    def _has_ending(self) -> bool:
        """Whether a run of the open file has ended, with more to say than its marks do."""
        if self._runs.active or not self._ran or self._case not in (self.document.path, *self._came_from):
            return False
        last = _worst(list(self._ran.values()))
        return not (last.partial and last.status == "passed")

    def _masked(self, text: str) -> str:
        return self._runs.session.secrets.mask(text) if self._runs.session else text

    def dismiss(self) -> None:
        self._dismissed |= {*self._ran, *(run.id for run in self._logged_failures)}
        self._ran = {}
        self._show_card()

    def _drop_pass(self) -> None:
        """It speaks for the steps as they ran."""
        if not self._runs.active and all(session_state(run).tone == "good" for run in self._ran.values()):
            self._ran = {}
            self._show_card()

    def _try_again(self) -> None:
        if self._paused:
            self.start()
        elif failed := [line for line, mark in self.document.marks.items() if mark == "failed"]:
            self.run_selection(command_lines(self.document.text, max(failed)))

    def _compare(self) -> None:
        if self._debugger and self._debugger.failure:
            CompareDialog(self, self._debugger.failure).open()

    def _rule_from_pick(self) -> None:
        view, element = self._phone.picking.view, self._phone.picking.chosen
        self._add_rule(rule_for(view.full_tree, element) if view and view.full_tree and element else None)

    def _add_rule(self, rule: Popup | None) -> None:
        if rule is None or self._debugger is None or self._runs.session is None:
            raise BadInput(tr("That is no pop-up with words of its own. Pick the button that closes one."))
        path = add_rule(self._case, self.folder, rule, self._runs.session.secrets.names)
        self._tasks.told.emit(tr("The rule is in {path}.", path=path.name))
        self._debugger.dismiss(rule)
        self.start()

    async def _teach(self) -> None:
        count = 0
        for session in list(self._ran.values()):
            count += sum((await learn_targets(self._sessions, session.id)).values())
        self._tasks.told.emit(
            tr_count(count, "{n} new target is remembered.", "{n} new targets are remembered.")
        )


def _worst(ran: list[SessionRecord]) -> SessionRecord:
    """The last one that did not pass, if there is one."""
    return next((one for one in reversed(ran) if one.status != "passed"), ran[-1])


def _tool(name: str, picture: str, act: Callable[[], None]) -> Button:
    button = named(name, Button("", act, kind="quiet", icon=picture))
    button.setToolTip(name)
    return button
