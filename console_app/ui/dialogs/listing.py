"""Shows lines of text: a repair to accept, or the phone's log."""

from collections.abc import Iterable

from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from console_app.ui.dialogs.base import Dialog
from console_app.ui.look.layout import named
from console_app.ui.look.text import Label
from console_app.ui.look.theme import colour, fixed_font
from tapdeck_agents.language import tr


class ListingDialog(Dialog):
    def __init__(
        self, parent: QWidget, title: str, about: str, lines: Iterable[tuple[str, str]], verb: str = ""
    ) -> None:
        """Each line comes with its colour's token. With no `verb` there is nothing to decide."""
        super().__init__(parent, title, verb or tr("Close"))
        self.text = named(title, QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.text.setFont(fixed_font())
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        cursor, look = self.text.textCursor(), QTextCharFormat()
        for line, token in lines:
            look.setForeground(colour(token))
            cursor.insertText(f"{line}\n", look)
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.fill(Label(about, "neutral", wrap=True), (self.text, 1))
        self.cancel.setVisible(bool(verb))
        self.resize(760, 480)
