"""The text editor, with line numbers and results in its margin."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit, QToolTip, QWidget

from console_app.flows.lines import completions, whole_commands
from console_app.flows.model import Problem
from console_app.flows.refactoring import calls_from
from console_app.ui.cases.document import Document
from console_app.ui.widgets.icons import paint_icon
from console_app.ui.widgets.text import tooltip
from console_app.ui.widgets.theme import colour, fixed_font
from tapdeck_agents.language import tr, tr_noop

Key, Move = Qt.Key, QTextCursor.MoveOperation
#: Each mark's icon, colour, the ground of its line, and its word.
_MARKS = {
    "running": ("play", "waiting", "accent_soft", tr_noop("Running")),
    "paused": ("pause", "waiting", "accent_soft", tr_noop("This step is next.")),
    "passed": ("check", "good", "", tr_noop("Passed")),
    "healed": ("auto-fix", "edited", "", tr_noop("Healed")),
    "warned": ("alert-outline", "edited", "", tr_noop("Optional, and failed")),
    "skipped": ("minus", "neutral", "", tr_noop("Skipped")),
    "failed": ("close", "bad", "bad_soft", tr_noop("Failed")),
}
_ICON = 16
_INDENT = "  "


def problem_words(problem: Problem) -> str:
    return tr(
        "Line {line}: {cause}. {suggestion}",
        line=problem.line,
        cause=problem.cause,
        suggestion=problem.suggestion,
    )


class Editor(QPlainTextEdit):
    """Shows one document at a time."""

    #: Ctrl and a click, on a line that may name another file.
    followed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shown: Document | None = None
        #: Gives the folder's flows, to complete a runFlow with.
        self.flows: Callable[[], list[Path]] = list
        self.setAccessibleName(tr("The file's text"))
        self.setFont(fixed_font())
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setStyleSheet("QPlainTextEdit { border: none; border-radius: 0; padding: 0; }")
        self._margin = _Margin(self)
        self._words = QStringListModel(self)
        self.completer = QCompleter(self._words, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated[str].connect(self._complete)  # type: ignore[index]
        self.updateRequest.connect(lambda *_: self._margin.update())
        self.blockCountChanged.connect(self._fit_margin)
        self.cursorPositionChanged.connect(self.decorate)

    @property
    def line(self) -> int:
        return self.textCursor().blockNumber() + 1

    @property
    def steps(self) -> range:
        """The lines of the steps that the selection or the cursor touches."""
        return whole_commands(self.shown.text, *self._selected()) if self.shown else range(0)

    def show_document(self, document: Document) -> None:
        if document is not self.shown:
            if self.shown:
                self.shown.cursor = self.textCursor()
            self.shown = document
            self.setDocument(document.content)
            self.setTextCursor(document.cursor)
            self._recolour()
            self._fit_margin()
        document.check()

    def go_to(self, line: int) -> None:
        if self.shown:
            cursor = self.shown.cursor_at(line)
            cursor.movePosition(Move.EndOfBlock)
            self.setTextCursor(cursor)
            self.horizontalScrollBar().setValue(0)

    def reveal(self, line: int) -> None:
        """Scroll to it, and leave the cursor where it is."""
        bar = self.verticalScrollBar()
        if not bar.value() < line <= bar.value() + bar.pageStep():
            bar.setValue(line - 1 - bar.pageStep() // 2)

    def decorate(self) -> None:
        if (document := self.shown) is None:
            return
        grounds = {self.line: "pane"} | {n: _MARKS[m][2] for n, m in document.marks.items() if _MARKS[m][2]}
        extras = []
        for line, token in grounds.items():
            look = QTextCharFormat()
            look.setBackground(colour(token))
            look.setProperty(QTextFormat.Property.FullWidthSelection, True)
            extras.append(_extra(document.cursor_at(line), look))
        for problem in document.problems[:100]:
            look, cursor = QTextCharFormat(), document.cursor_at(problem.line)
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(colour("bad"))
            cursor.movePosition(Move.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            extras.append(_extra(cursor, look))
        self.setExtraSelections(extras)
        self._margin.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, popup = event.key(), self.completer.popup()
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if (
            popup
            and popup.isVisible()
            and key in (Key.Key_Return, Key.Key_Enter, Key.Key_Tab, Key.Key_Escape)
        ):
            event.ignore()  # The completer takes it.
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif key == Key.Key_Escape:
            self.focusNextChild()  # Tab indents, so this is the keyboard's way out.
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._new_line()
        elif key == Key.Key_Tab and not self.textCursor().hasSelection():
            self.insertPlainText(_INDENT)
        elif key in (Key.Key_Tab, Key.Key_Backtab):
            self._each_line(*(("^", _INDENT) if key == Key.Key_Tab else ("^ {1,2}", "")))
        elif control and key == Key.Key_Slash:
            commented = self.textCursor().block().text().lstrip().startswith("#")
            self._each_line(*((r"^( *)# ?", r"\1") if commented else ("^", "# ")))
        elif control and key == Key.Key_Space:
            self._offer(least=0)
        else:
            super().keyPressEvent(event)
            if event.text().isalnum() or (popup and popup.isVisible() and key != Key.Key_Shift):
                self._offer(least=1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.followed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_margin()
        if self.isVisible() and event.size().height() < event.oldSize().height():
            self.ensureCursorVisible()  # The card beneath must not hide the step that it is about.

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._recolour()

    def _recolour(self) -> None:
        if self.shown and self.shown.highlighter:
            self.shown.highlighter.rehighlight()
        self.decorate()

    def _selected(self) -> tuple[int, int]:
        cursor = self.textCursor()
        ends = cursor.selectionStart(), max(cursor.selectionStart(), cursor.selectionEnd() - 1)
        first, last = (self.document().findBlock(end).blockNumber() + 1 for end in ends)
        return first, last

    def _new_line(self) -> None:
        cursor = self.textCursor()
        before = _before(cursor, Move.StartOfBlock)
        opens = before.partition(" #")[0].rstrip().endswith(":")
        margin = len(before) - len(before.lstrip(" -" if opens else " ")) + len(_INDENT) * opens
        self.insertPlainText("\n" + " " * margin)
        self.ensureCursorVisible()

    def _each_line(self, pattern: str, replacement: str) -> None:
        if self.shown:
            (first, last), edit = self._selected(), self.textCursor()
            edit.beginEditBlock()
            for cursor in map(self.shown.cursor_at, range(first, last + 1)):
                if found := re.match(pattern, cursor.block().text()):
                    cursor.movePosition(Move.Right, QTextCursor.MoveMode.KeepAnchor, found.end())
                    cursor.insertText(found.expand(replacement))
            edit.endEditBlock()

    def _offer(self, *, least: int) -> None:
        cursor = self.textCursor()
        typed, words = completions(
            _before(cursor, Move.Start),
            lambda: calls_from(self.shown.path, self.flows()) if self.shown else [],
        )
        fits = self.shown and self.shown.is_flow and cursor.atBlockEnd() and len(typed) >= least
        if not (popup := self.completer.popup()):
            return
        if not fits or not words or typed in words:
            popup.hide()
            return
        self._words.setStringList(words)
        popup.setFont(fixed_font())
        popup.setStyleSheet(
            f"background: {colour('card').name()}; border: 1px solid {colour('strong_line').name()}"
        )
        place = self.cursorRect().translated(
            self._margin.width() - self.fontMetrics().horizontalAdvance(typed), 2
        )
        place.setWidth(max(240, min(popup.sizeHintForColumn(0) + 32, self.width())))
        self.completer.complete(place)
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _complete(self, word: str) -> None:
        cursor = self.textCursor()
        typed, _ = completions(_before(cursor, Move.Start))
        cursor.movePosition(Move.Left, QTextCursor.MoveMode.KeepAnchor, len(typed))
        cursor.insertText(word)

    def _fit_margin(self) -> None:
        width = 16 + self.fontMetrics().horizontalAdvance("9" * max(2, len(str(self.blockCount())))) + _ICON
        self.setViewportMargins(width, 0, 0, 0)
        self._margin.setGeometry(0, 0, width, self.viewport().height())


class _Margin(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, document = self._editor, self._editor.shown
        if document is None:
            return
        signs = {note.line: ("information-outline", "edited") for note in document.notes}
        signs |= {line: _MARKS[mark][:2] for line, mark in document.marks.items()}
        signs |= {problem.line: ("alert-circle-outline", "bad") for problem in document.problems}
        block, left = editor.firstVisibleBlock(), self.width() - _ICON
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("field"))
            painter.setFont(editor.font())
            while block.isValid() and (place := editor.cursorRect(QTextCursor(block))).top() < self.height():
                line = block.blockNumber() + 1
                painter.setPen(colour("text" if line == editor.line else "neutral"))
                painter.drawText(
                    QRect(0, place.top(), left - 6, place.height()), Qt.AlignmentFlag.AlignRight, str(line)
                )
                if line in signs:
                    paint_icon(
                        painter, QRect(left, place.center().y() - _ICON // 2 + 1, _ICON, _ICON), *signs[line]
                    )
                block = block.next()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (document := self._editor.shown):
            line = self._editor.cursorForPosition(QPoint(0, event.y())).blockNumber() + 1
            said = [problem_words(p) for p in (*document.problems, *document.notes) if p.line == line]
            said += [tr(_MARKS[mark][3])] if (mark := document.marks.get(line)) else []
            QToolTip.showText(event.globalPos(), tooltip("\n".join(said)), self)
            return True
        return super().event(event)


def _before(cursor: QTextCursor, start: QTextCursor.MoveOperation) -> str:
    copy = QTextCursor(cursor)
    copy.setPosition(cursor.selectionStart())
    copy.movePosition(start, QTextCursor.MoveMode.KeepAnchor)
    return copy.selectedText().replace("\u2029", "\n")


def _extra(cursor: QTextCursor, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
    extra = QTextEdit.ExtraSelection()
    extra.cursor, extra.format = cursor, look
    return extra
