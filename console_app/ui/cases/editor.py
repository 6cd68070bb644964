"""Edits a case: its steps as a list to trim and reorder, and the chosen step as text."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QItemSelectionModel, Qt, QTimer, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from console_app.flows.checking import notes_on
from console_app.flows.companion import RecordedTarget, load_companion, save_companion
from console_app.flows.descriptions import command_words
from console_app.flows.editing import Outline, open_flow, outline, value_of, with_variable
from console_app.flows.library import Library
from console_app.flows.model import CHECKS, Command, Problem
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.icons import icon
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.text import Label, Notice
from console_app.ui.widgets.theme import fixed_font
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


class Document:
    """A case being edited: its text in steps, what is wrong with it, and its undo history."""

    outline: Outline

    def __init__(self, path: Path) -> None:
        self.file = open_flow(path)
        #: Targets picked since the last save, for the companion.
        self.recorded_targets: list[RecordedTarget] = []
        self._earlier: list[Outline] = []
        #: As last read, to name the app and the other steps after a slip.
        self.app = ""
        self._last_read: dict[str, Command] = {}
        self._take(outline(self.file.text))
        self._saved = self.outline.text

    @property
    def dirty(self) -> bool:
        return self.outline.text != self._saved

    @property
    def takes_steps(self) -> bool:
        """Not while it has no header, or has commands that could not be taken apart."""
        last = [line for line in self.outline.header.split("\n") if line.strip()[:1] not in ("", "#")][-1:]
        return bool(self.outline.steps) or any(line.partition("#")[0].strip() == "---" for line in last)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def _slipped(self) -> bool:
        """Whether it has steps and nothing can be read, as when one line is not YAML."""
        return bool(self.outline.steps) and not (self.flow.app or self.flow.commands)

    def change(self, new: Outline) -> None:
        if new != self.outline:
            self._earlier.append(self.outline)
            self._take(new)

    def regroup(self, number: int | None) -> int | None:
        """What was typed into one step may be several, or none. Text that is not yet YAML stays as it is.

        Returns the new position of the step that was at `number`.
        """
        again, before = outline(self.outline.text), self.commands_before(number)
        if not again.steps and self.outline.steps:
            return number
        self.outline = again
        return None if number is None else before

    def commands_before(self, number: int | None) -> int:
        """Not the step's own position, while a step above it holds several commands or none."""
        if number is None:
            return 0
        return len(outline(self.outline.spliced(number, len(self.outline.steps)).text).steps)

    def undo(self) -> None:
        self._take(self._earlier.pop())

    def save(self, *, overwrite: bool = False) -> None:
        self.file.save(self.outline.text, overwrite=overwrite)
        self._saved = self.outline.text
        if self.recorded_targets:
            companion = load_companion(self.file.path)
            for recorded_target in self.recorded_targets:
                companion.add(recorded_target)
            save_companion(self.file.path, companion)
            self.recorded_targets = []

    def command(self, number: int) -> Command | None:
        step, lines = self.outline.steps[number], self.outline.lines_of(number)
        if self._slipped:
            return self._last_read.get(step)
        if found := next((command for command in self.flow.commands if command.line in lines), None):
            self._last_read[step] = found
        return found

    def within(self, number: int | None, found: list[Problem]) -> list[Problem]:
        """Those of one step, or with None those of the header."""
        lines = (
            range(self.outline.header.count("\n") + 1) if number is None else self.outline.lines_of(number)
        )
        return [problem for problem in found if problem.line in lines]

    def _take(self, new: Outline) -> None:
        library = Library({self.file.path: new.text})
        self.outline = new
        self.flow = library.load(self.file.path)
        if not self._slipped:
            self.app = self.flow.app
        self.notes = notes_on(self.flow, library)
        self.has_check = library.has_check(self.flow)


class VariableDialog(Dialog):
    """Asks for the name of a new variable."""

    def __init__(self, parent: QWidget, value: str, make: Callable[[str, bool], None]) -> None:
        """`make` is given the name and whether it is a secret, and may raise TapdeckError."""
        super().__init__(parent, tr("Make a variable"), tr("Make", "a variable"))
        self._make = make
        self.name = QLineEdit(placeholderText="ITEM")
        self.secret = QCheckBox(tr("It is a secret: keep its value out of the file"))
        about = tr("{value} stays as the default, and a run can give another value.", value=quoted(value))
        self.fill(Label(about, "neutral", wrap=True), form((tr("Name"), self.name)), self.secret)
        self.setMinimumWidth(420)
        self.name.setFocus()

    def save(self) -> None:
        self._make(self.name.text().strip(), self.secret.isChecked())


_ICONS = {
    "tapOn": "gesture-tap",
    "inputText": "keyboard-outline",
    "scroll": "swap-vertical",
    "scrollUntilVisible": "swap-vertical",
    "swipe": "gesture-swipe",
    "launchApp": "rocket-launch-outline",
}


class CaseEditor(QWidget):
    """A case's steps as a list, and the chosen step as text."""

    changed = Signal()

    def __init__(self, add_check: Button) -> None:
        super().__init__()
        self.document: Document | None = None
        self._showing = False
        #: The step in the text box. None is the header.
        self._open: int | None = None
        self.steps = named(tr("Steps of the case"), QListWidget())
        self.steps.setSelectionMode(QListWidget.SelectionMode.ContiguousSelection)
        self.steps.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = Button(tr("Add step"), lambda: self.insert("- tapOn: Text on the screen"), icon="plus")
        self.add_check = add_check
        self.up = _tool(tr("Move up (Alt+Up)"), "arrow-up", lambda: self.shift(-1))
        self.down = _tool(tr("Move down (Alt+Down)"), "arrow-down", lambda: self.shift(1))
        self.remove = _tool(tr("Remove the chosen steps (Delete)"), "trash-can-outline", self._remove)
        self.undo = _tool(tr("Undo (Ctrl+Z)"), "undo", self._undo)
        bar = row(self.add, add_check, STRETCH, self.up, self.down, self.remove, self.undo, gap=4)
        self.setLayout(column(bar, (self.steps, 1)))

        self.text = named(tr("The step as YAML"), QPlainTextEdit(tabChangesFocus=True))
        self.text.setFont(fixed_font())
        self.text.setMinimumHeight(96)
        self.notice = Notice()
        self.variable = Button(tr("Make the value a variable…"), self._ask_variable, icon="variable")
        #: Goes in the pane beside the list.
        self.detail = surface("", column((self.text, 1), self.notice, self.variable))
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self.flush)
        self.text.textChanged.connect(lambda: None if self._showing else self._typing.start())
        self.steps.itemSelectionChanged.connect(self._chosen)
        self.steps.model().rowsMoved.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        for keys, button in (
            ("Alt+Up", self.up),
            ("Alt+Down", self.down),
            ("Del", self.remove),
            ("Ctrl+Z", self.undo),
        ):
            QShortcut(keys, self.steps, button.click, context=Qt.ShortcutContext.WidgetShortcut)

    @property
    def number(self) -> int | None:
        return self._open

    def show_document(self, document: Document) -> None:
        self.flush()
        same, self.document = self.document and self.document.file.path == document.file.path, document
        self._show(self._open if same else 0)

    def flush(self) -> None:
        """Take in what has been typed."""
        document, text = self.document, self.text.toPlainText().rstrip("\n") + "\n"
        if document and self.text.document().isModified():
            self._typing.stop()
            self.text.document().setModified(False)
            was, number = document.outline, self._open
            document.change(
                replace(was, header=text) if number is None else was.spliced(number, number + 1, text)
            )
            self._show(number, keep_text=True)

    def insert(self, step: str) -> None:
        """After the chosen step."""
        if outline := self._outline():
            at = 0 if self._open is None else self._open + 1
            self._apply(outline.spliced(at, at, step), at)

    def shift(self, by: int) -> None:
        if (
            (outline := self._outline())
            and self._open is not None
            and 0 <= self._open + by < len(outline.steps)
        ):
            self._apply(outline.moved(self._open, self._open + by), self._open + by)

    def _outline(self) -> Outline | None:
        self.flush()
        return self.document.outline if self.document else None

    def _apply(self, outline: Outline, number: int | None) -> None:
        if self.document:
            self.document.change(outline)
            self._show(number)

    def _remove(self) -> None:
        rows = sorted(index.row() - 1 for index in self.steps.selectedIndexes() if index.row())
        if rows and (outline := self._outline()):
            self._apply(outline.spliced(rows[0], rows[-1] + 1), rows[0])

    def _undo(self) -> None:
        if self._outline() and self.document:
            self.document.undo()
            self._show(self._open)

    def _dropped(self) -> None:
        order = [self.steps.item(n).data(Qt.ItemDataRole.UserRole) for n in range(self.steps.count())]
        if outline := self._outline():
            order.remove(None)
            moved = order.index(self._open) if self._open in order else None
            self._apply(replace(outline, steps=tuple(outline.steps[n] for n in order)), moved)

    def _ask_variable(self) -> None:
        outline, number = self._outline(), self._open
        if outline and number is not None and (value := value_of(outline.steps[number])):

            def make(name: str, secret: bool) -> None:
                self._apply(with_variable(outline, number, name, secret=secret), number)

            VariableDialog(self, value.text or value.node.value, make).open()

    def _chosen(self) -> None:
        item = self.steps.currentItem()
        if not self._showing and self.document and item:
            number = item.data(Qt.ItemDataRole.UserRole)
            self.flush()
            self._show(self.document.regroup(number))

    def _show(self, number: int | None, *, keep_text: bool = False) -> None:
        document = self.document
        if document is None:
            return
        steps, self._showing = document.outline.steps, True
        self._open = number = min(number, len(steps) - 1) if steps and number is not None else None
        while self.steps.count() > len(steps) + 1:
            self.steps.takeItem(self.steps.count() - 1)
        for position, step in enumerate([None, *range(len(steps))]):
            _fill(self.steps.item(position) or QListWidgetItem(self.steps), document, step)
        position = 0 if number is None else number + 1
        if self.steps.currentRow() != position or not self.steps.item(position).isSelected():
            self.steps.setCurrentRow(position, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if not keep_text:
            self.text.setPlainText(
                (document.outline.header if number is None else steps[number]).rstrip("\n")
            )
        problems = document.within(number, document.flow.problems)
        said = (
            tr("Line {line}: {cause}. {suggestion}", line=p.line, cause=p.cause, suggestion=p.suggestion)
            for p in problems or document.within(number, document.notes)
        )
        self.notice.set("\n".join(said), "bad" if problems else "edited")
        for button in (self.up, self.down, self.remove):
            button.setEnabled(number is not None)
        for button in (self.add, self.add_check):
            button.setEnabled(document.takes_steps)
        self.undo.setEnabled(document.can_undo)
        self.variable.setEnabled(number is not None and value_of(steps[number]) is not None)
        self._showing = False
        self.changed.emit()


def _fill(item: QListWidgetItem, document: Document, number: int | None) -> None:
    command = None if number is None else document.command(number)
    words = (
        command_words(command.name, command.args, document.app)
        if command
        else tr("A step that cannot be read")
    )
    if number is not None and (
        remark := re.search(r"^- \w+: +# *(.+)", document.outline.steps[number], re.MULTILINE)
    ):
        words += f" · {remark[1]}"
    item.setText(
        tr("Header · {app}", app=document.app or tr("no app"))
        if number is None
        else f"{number + 1}   {words}"
    )
    item.setData(Qt.ItemDataRole.UserRole, number)
    if document.within(number, document.flow.problems):
        item.setIcon(icon("alert-circle-outline", "bad"))
    elif command and command.name in CHECKS:
        item.setIcon(icon("check-circle-outline", "good"))
    else:
        item.setIcon(icon(_icon_name(command.name) if command else "file-outline", "neutral"))
    if number is None:
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsDragEnabled)


def _icon_name(command: str) -> str:
    return _ICONS.get("inputText" if command.startswith("inputRandom") else command, "chevron-right")


def _tool(name: str, picture: str, act: Callable[[], None]) -> Button:
    button = named(name, Button("", act, kind="quiet", icon=picture))
    button.setToolTip(name)
    return button
