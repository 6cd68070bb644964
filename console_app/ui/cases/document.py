"""The files that are open in the workbench: their text, problems, marks and drafts."""

import contextlib
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from console_app.config.files import find_file
from console_app.config.given_paths import real
from console_app.errors import BadInput, TapdeckError
from console_app.flows.catalogue import CachedLibrary
from console_app.flows.checking import notes_on, problems_of
from console_app.flows.companion import Companion, RecordedTarget, load_companion, save_companion
from console_app.flows.data_table import SUFFIX, rows_of
from console_app.flows.debugger import Mark
from console_app.flows.discovery import SUFFIXES
from console_app.flows.drafts import Draft, drafts, drop_draft, keep_draft
from console_app.flows.editing import FlowFile, open_flow
from console_app.flows.folder_config import is_config, read_workspace
from console_app.flows.lines import command_lines, insertion
from console_app.flows.model import Flow, FlowError, Problem
from console_app.session.secrets import known_secrets
from console_app.ui.cases.highlighter import Highlighter
from console_app.ui.state.replays import Replays
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.theme import fixed_font


class Document(QObject):
    """One file that is being edited."""

    #: Its problems, its marks or whether it is saved.
    changed = Signal()
    #: Its text, here or on the disk.
    edited = Signal()

    def __init__(self, file: FlowFile, documents: "Documents") -> None:
        super().__init__(documents)
        self.file, self.path, self._documents = file, file.path, documents
        self.is_flow = self.path.suffix.lower() in SUFFIXES and not is_config(self.path)
        self.content = QTextDocument(self)
        self.content.setDocumentLayout(QPlainTextDocumentLayout(self.content))
        self.content.setDefaultFont(fixed_font())
        self.content.setDocumentMargin(8)
        self.content.setPlainText(file.text)
        self.highlighter = Highlighter(self.content) if self.path.suffix.lower() in SUFFIXES else None
        #: Where the cursor was when another file took its place.
        self.cursor = QTextCursor(self.content)
        #: Targets picked since the last save, for the companion.
        self.recorded_targets: list[RecordedTarget] = []
        self.flow: Flow | None = None
        self.problems: list[Problem] = []
        self.notes: list[Problem] = []
        self.has_check = True
        #: The sub-flows and scripts that it runs, however indirectly.
        self.called: set[Path] = set()
        self._marks: list[tuple[QTextCursor, Mark, str]] = []
        self._saved = self._checked = self.text
        self._typing = QTimer(self, singleShot=True, interval=300)
        self._typing.timeout.connect(self.check)
        self.content.contentsChanged.connect(self._typed)

    @property
    def text(self) -> str:
        """Qt's plain text would turn a no-break space into a space."""
        return self.content.toRawText().replace("\u2029", "\n")

    @property
    def dirty(self) -> bool:
        return self.text != self._saved

    @property
    def new_targets(self) -> list[RecordedTarget]:
        """Those that may go to a companion. What a screen showed may have become a secret since."""
        mask = known_secrets().mask
        return [one for one in self.recorded_targets if not one.shows(mask)]

    @property
    def marks(self) -> dict[int, Mark]:
        """By line. A mark moves with its step."""
        return {cursor.blockNumber() + 1: mark for cursor, mark, _ in self._marks}

    def mark(self, line: int, mark: Mark) -> None:
        self._marks = [one for one in self._marks if one[0].blockNumber() + 1 != line]
        if mark:
            self._marks.append((self.cursor_at(line), mark, self._step_at(line)))
        self.changed.emit()

    def clear_marks(self, *kinds: Mark) -> None:
        self._marks = [one for one in self._marks if kinds and one[1] not in kinds]
        self.changed.emit()

    def cursor_at(self, line: int) -> QTextCursor:
        return QTextCursor(self.content.findBlockByNumber(max(1, min(line, self.content.blockCount())) - 1))

    def called_at(self, line: int) -> Path | None:
        """The sub-flow or the script that the step on this line names."""
        if not (self.flow and (lines := command_lines(self.text, line))):
            return None
        named = (c.args["file"] for c in self.flow.walk() if c.line == lines.start and "file" in c.args)
        return next((find_file(self.path.parent, name) for name in named), None)

    def insert(self, line: int, commands: str, *, before: bool = False) -> range:
        """Beside the command on this line. Returns the new lines."""
        after, text = insertion(self.text, line, commands, before=before)
        cursor = self.cursor_at(after)
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock)
        cursor.insertText("\n" + text.removesuffix("\n"))
        self.check()
        return range(after + 1 + text.startswith("---"), after + 1 + text.count("\n"))

    def replace_lines(self, lines: range, text: str) -> None:
        cursor, last = self.cursor_at(lines.start), self.cursor_at(lines[-1]).block()
        cursor.setPosition(last.position() + last.length() - 1, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text.removesuffix("\n"))
        self.check()

    def set_text(self, text: str) -> None:
        """As one edit, which can be undone."""
        if text != self.text:
            cursor = QTextCursor(self.content)
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(text)
            self._marks = []

    def save(self, *, overwrite: bool = False) -> None:
        self.file.save(self.text, overwrite=overwrite)
        self._saved = self.text
        self.check()
        if self.flow and (targets := Companion(self.new_targets).named_in(self.flow)):
            companion = load_companion(self.path)
            for recorded_target in targets:
                companion.add(recorded_target)
            save_companion(self.path, companion)
        self.recorded_targets = []

    def revert(self) -> None:
        """To what the file holds now. Undo brings the edits back."""
        self.file = open_flow(self.path) if self.path.exists() else self.file
        self.set_text(self.file.text)
        self._saved, self.recorded_targets = self.text, []
        self.check()

    def check(self) -> None:
        """Find its problems, and keep or drop its draft."""
        self._typing.stop()
        text = self.text
        edited, self._checked = text != self._checked, text
        try:
            keep_draft(Draft(self.path, self.file.text, text)) if self.dirty else drop_draft(self.path)
        except TapdeckError as error:
            self._documents.tasks.report(error)
        # A tick speaks for the step as it ran.
        self._marks = [
            (cursor, mark, step)
            for cursor, mark, step in self._marks
            if mark in ("failed", "paused", "running") or step == self._step_at(cursor.blockNumber() + 1)
        ]
        self.problems, self.notes = [], []
        if self.is_flow:
            library = CachedLibrary(self._documents.edits() | {self.path: text})
            flow = self.flow = library.load(self.path)
            self.problems, self.has_check = problems_of(flow, library), library.has_check(flow)
            self.notes = [note for note in notes_on(flow, library) if note not in self.problems]
            self.called = {real(one.path) for one in library.files(flow)[1:]}
        elif self.path.name.lower().endswith(SUFFIX):
            try:
                rows_of(text)
            except FlowError as fault:
                self.problems = [fault.problem]
        elif self.highlighter and not self.dirty:
            config = read_workspace(self.path)
            self.problems, self.notes = config.problems, config.notes
        if edited:
            self.edited.emit()
        self.changed.emit()

    def _step_at(self, line: int) -> str:
        text = self.text
        lines = command_lines(text, line) or range(line, line)
        return "\n".join(text.split("\n")[lines.start - 1 : lines.stop - 1])

    def _typed(self) -> None:
        if self.text != self._checked:  # Highlighting counts as a change too.
            self._typing.start()


class Documents(QObject):
    """Every file that has been opened, so that each keeps its edits and its undo history."""

    changed = Signal()
    #: The text of one of them has changed.
    edited = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks = tasks
        self._open: dict[Path, Document] = {}
        #: The one that was last opened, beside whichever phone.
        self.front: Document | None = None
        #: The phone whose run the marks are of. Two runs at once would overwrite each other's.
        self.marked_by: Replays | None = None
        #: When that run ended.
        self.marked_at = ""
        #: The files whose drafts were taken up, until the operator has been told.
        self.recovered = self._recover()

    @property
    def unsaved(self) -> list[Document]:
        return [document for document in self._open.values() if document.dirty]

    def is_open(self, document: Document) -> bool:
        return document in self._open.values()

    def edits(self) -> dict[Path, str]:
        return {document.path: document.text for document in self.unsaved}

    def open(self, path: Path) -> Document:
        """Raises BadInput."""
        return self._open.get(real(path)) or self._add(open_flow(path))

    def _recover(self) -> list[Path]:
        """Take up the edits that an earlier window did not save."""
        for draft in drafts():
            try:
                file = open_flow(draft.path)
            except BadInput:
                file = FlowFile(draft.path, draft.base)
            if file.text == draft.text:
                drop_draft(draft.path)
            else:
                file.text = draft.base  # So that a change made meanwhile is not overwritten unasked.
                self._add(file).set_text(draft.text)
        return list(self.edits())

    def close(self, path: Path) -> None:
        if document := self._open.pop(real(path), None):
            document.content.contentsChanged.disconnect(document._typed)
            document._typing.stop()
            drop_draft(document.path)
            self.front = None if self.front is document else self.front

    def discard(self) -> None:
        for document in self.unsaved:
            self.close(document.path)

    def clear_marks(self, *kinds: Mark) -> None:
        for document in self._open.values():
            document.clear_marks(*kinds)

    def follow_disk(self) -> None:
        """A file with edits is left alone, and so is one that is half written."""
        for document in self._open.values():
            with contextlib.suppress(BadInput):
                if not document.dirty and document.file.changed_elsewhere:
                    document.revert()

    def _add(self, file: FlowFile) -> Document:
        document = self._open[real(file.path)] = Document(file, self)
        document.changed.connect(self.changed)
        document.edited.connect(lambda: self._note_edit(document))
        return document

    def _note_edit(self, edited: Document) -> None:
        """The ticks of its callers were earned with other steps."""
        for document in self._open.values():
            if real(edited.path) in document.called:
                document.clear_marks("passed", "healed")
        self.edited.emit()
