"""The middle of the workbench: the open file, the buttons that run it, and the state of its run."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from console_app.config.files import encoding_warning, find_file
from console_app.config.given_paths import real
from console_app.errors import BadInput, TapdeckError
from console_app.flows.codegen import NewCase
from console_app.flows.companion import remember
from console_app.flows.debugger import Debugger, Mark
from console_app.flows.descriptions import command_words
from console_app.flows.element_commands import ElementCommand
from console_app.flows.folder_config import Popup
from console_app.flows.inputs import read_line
from console_app.flows.learning import can_teach, learn_targets
from console_app.flows.lines import command_lines
from console_app.flows.model import Command
from console_app.flows.popup_rules import add_rule, dismissal, rule_for
from console_app.session.manual.events import Check
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, StepRecord
from console_app.store.status_text import run_notes, session_state, tally
from console_app.ui.cases.document import Document, Documents
from console_app.ui.cases.editor import Editor, problem_words
from console_app.ui.cases.phone_pane import PICK, USE, PhonePane
from console_app.ui.cases.run_card import CompareDialog, RunCard
from console_app.ui.dialogs.questions import confirm
from console_app.ui.state.replays import Replays
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import column, named, restyle, row, surface
from console_app.ui.widgets.text import Label, tooltip
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.language import tr, tr_count
from tapdeck_agents.target import Target


@dataclass(frozen=True)
class Elsewhere:
    """What the other views do for this one."""

    #: Bring the view in which proposals are approved to the front, or this one back.
    show_proposal: Callable[[], None]
    come_back: Callable[[], None]
    open_session: Callable[[str], None]
    repair: Callable[[SessionRecord], object]


class Bench(QWidget):
    """Edits the open file, runs it, and writes what is done on the phone into it."""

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
        self._paused: Command | None = None
        self._popup: Popup | None = None
        self._away = self._recording = self._handed = self._healed = self._active = False
        self._came_from: list[Path] = []
        self.editor = Editor()
        self.back = _tool(tr("Back to the last file (Alt+Left)"), "arrow-left", self.go_back)
        self.title = Label(size=14, bold=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.save = Button(
            tr("Save"), lambda: self._tasks.start(self.save_current()), icon="content-save-outline"
        )
        self.run = self._button(tr("Run", "verb"), self.start, kind="primary", icon="play")
        self.step = self._button(
            tr("Step", "verb"), lambda: self.start(stepping=True), icon="debug-step-over"
        )
        self.record = self._button(
            tr("Record from here"), self._toggle_recording, icon="record-circle-outline"
        )
        self.instruction = named(
            tr("Instruction"), QLineEdit(placeholderText=tr("Type an instruction to insert its steps"))
        )
        self.variables = named(
            tr("Variables"), QLineEdit(placeholderText=tr("Values for this run: NAME=value; OTHER=value"))
        )
        self.remark = Label(size=12, wrap=True)
        self.remark.setFixedHeight(2 * self.remark.fontMetrics().lineSpacing() + 2)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.again = self._button(tr("Try this step again"), self._try_again)
        self.compare = self._button(tr("Compare screens"), self._compare)
        self.take_over = self._button(tr("Take over"), lambda: phone.set_mode(USE))
        self.give_up = self._button(
            tr("Let it fail"), lambda: self._debugger.let_fail() if self._debugger else None
        )
        self.rule = self._button("", lambda: self._add_rule(self._popup))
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
        self.card = RunCard(_tool(tr("Dismiss", "notice"), "close", self._dismiss), offers)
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
        self.instruction.returnPressed.connect(self.guarded(self._instruct))
        self.editor.followed.connect(self.guarded(self.follow))
        self.editor.cursorPositionChanged.connect(self._show_remark)
        phone.commanded.connect(lambda command: self.guarded(lambda: self._write(command))())
        phone.rule_wanted.connect(self.guarded(self._rule_from_pick))
        documents.changed.connect(self._show_file)
        self._runs.changed.connect(self._show_run)
        self._runs.progress.changed.connect(self._note_session)
        self._runs.progress.step_changed.connect(self._note_step)

    @property
    def document(self) -> Document:
        assert self.editor.shown
        return self.editor.shown

    @property
    def called(self) -> Path | None:
        """The sub-flow or the script that the step at the cursor names."""
        flow, lines = self.document.flow, command_lines(self.document.text, self.editor.line)
        named = (
            c.args["file"]
            for c in (flow.walk() if flow and lines else ())
            if lines and c.line == lines.start and "file" in c.args
        )
        return next((find_file(self.document.path.parent, name) for name in named), None)

    @property
    def _last(self) -> SessionRecord:
        """The last one that did not pass, if there is one."""
        ran = list(self._ran.values())
        return next((one for one in reversed(ran) if one.status != "passed"), ran[-1])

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
        if path := self.called:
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

    def _take_documents(self) -> None:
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
        self._take_documents()
        self._documents.follow_disk()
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
        if self._recording and runs.taken_over and runs.recording and not self._handed:
            self._handed = True
            self._phone.set_mode(USE)
        if ended:
            self._documents.clear_marks("running", "paused")
            self._recording = False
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
        path, busy = document.path, self._replays.in_workbench and not self._paused
        busy = busy or self._other_phone is not None
        name = (
            " / ".join(path.relative_to(self.folder).parts[-2:]) if self.folder in path.parents else path.name
        )
        self.title.setText(tr("{title} (not saved)", title=name) if document.dirty else name)
        self.title.setToolTip(tooltip(str(path)))
        self.back.setVisible(bool(self._came_from))
        self.save.setEnabled(document.dirty)
        self.editor.setReadOnly(busy)
        idle = document.is_flow and not self._runs.active
        self.run.set_text(tr("Continue") if self._paused else tr("Run", "verb"))
        for button in (self.run, self.step):
            button.setEnabled(bool(self._paused) or (idle and not document.problems))
        self.record.set_text(tr("Finish recording") if self._recording else tr("Record from here"))
        self.record.set_icon("stop" if self._recording else "record-circle-outline", "bad" * self._recording)
        self.record.setEnabled(idle or self._recording)
        self.instruction.setEnabled(idle)
        for button in (self.run, self.step, self.record):
            button.updateGeometry()
        self.editor.decorate()
        self._show_remark()

    def _show_remark(self) -> None:
        if (document := self.editor.shown) is None:
            return
        line, file, tone = self.editor.line, document.file, "edited"
        if document.problems:
            tone, said = "bad", problem_words(min(document.problems, key=lambda one: abs(one.line - line)))
        elif file.encoding:
            said = encoding_warning(file.path.name, file.encoding)
        elif note := next((note for note in document.notes if note.line == line), None):
            said = problem_words(note)
        elif called := self.called:
            tone, said = "neutral", tr("F12, or Ctrl and a click, opens {name}.", name=called.name)
        elif not document.has_check:
            said = tr("This case has no check, so it passes whatever the app shows.")
        else:
            tone, said = "neutral", ""
        self.remark.setText(said[:400])
        self.remark.setToolTip(tooltip(said))
        restyle(self.remark, "tone", tone)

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
        else:
            self.card.hide()

    @property
    def _has_ending(self) -> bool:
        """Whether a run of the open file has ended, with more to say than its marks do."""
        if self._runs.active or not self._ran or self._case not in (self.document.path, *self._came_from):
            return False
        return not (self._last.partial and self._last.status == "passed")

    def _masked(self, text: str) -> str:
        return self._runs.session.secrets.mask(text) if self._runs.session else text

    def _dismiss(self) -> None:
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

    def _write(self, command: ElementCommand) -> None:
        document, view, element = self.document, self._phone.picking.view, self._phone.picking.chosen
        if not (view and view.full_tree and element):
            return
        if not self._runs.active:
            self._take_documents()
        if self._runs.recording:
            words = command_words(command.name, command.selector)
            self._runs.use_phone(Check(words, command.selector, Target.of(view.full_tree, element)))
            self._phone.set_mode(USE)
            return
        if not document.is_flow:
            raise BadInput(tr("Open a flow to write the step in."))

        async def keep() -> None:
            screen = await view.screen()
            document.recorded_targets.append(
                await asyncio.to_thread(remember, command.selector, screen, element.box.centre)
            )

        if self._paused and self._debugger:
            self._debugger.take_edits()  # Or the new step could pass for the paused one, and run twice.
        session, steps = self._runs.session, self.editor.steps
        # It is true only once a later step has taken the element away.
        later = command.name == "assertNotVisible"
        waits = bool(self._paused and steps and document.marks.get(steps.start) in ("paused", "failed"))
        text = command.text(session.secrets.names if session else [])
        lines = document.insert(self.editor.line, text, before=waits and not later)
        self.editor.go_to(lines[-1])
        if command.name in ("tapOn", "assertVisible") and "point" not in command.selector:
            self._tasks.start(keep())
        if later:
            self._tasks.told.emit(
                tr("The check is written. It has not run, since the element is still there.")
            )
        else:
            self.run_selection(lines)

    def _toggle_recording(self) -> None:
        if self._recording:
            self._runs.hand_back() if self._runs.taken_over else self._runs.stop()
        else:
            self._take_documents()
            self._recording, self._handed = True, False
            self._insert_from(None)

    def _instruct(self) -> None:
        if instruction := self.instruction.text().strip():
            self._take_documents()
            self._insert_from(instruction)

    def _insert_from(self, instruction: str | None) -> None:
        document, place = self.document, QTextCursor(self.editor.textCursor())

        def receive(new: NewCase) -> None:
            lines = document.insert(place.blockNumber() + 1, new.text)
            document.recorded_targets += new.companion.recorded_targets
            self.open(document.path)
            self.editor.go_to(lines[-1])
            if instruction:
                self.instruction.clear()
            if new.warnings:
                self._tasks.told.emit(" ".join(new.warnings))

        self._dismiss()
        self._replays.write(instruction, receive)


def _tool(name: str, picture: str, act: Callable[[], None]) -> Button:
    button = named(name, Button("", act, kind="quiet", icon=picture))
    button.setToolTip(name)
    return button
