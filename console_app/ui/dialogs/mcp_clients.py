"""Offers the configuration that connects an MCP client to this installation."""

import os
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from console_app.mcp.configuration import CLIENTS, launch
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import named, row
from console_app.ui.widgets.text import Label
from console_app.ui.widgets.theme import fixed_font
from tapdeck_agents.language import tr


class McpClientsDialog(Dialog):
    """Shows a client's configuration, and copies it."""

    def __init__(self, parent: QWidget, folder: Path, tasks: Tasks) -> None:
        super().__init__(parent, tr("Connect a coding agent"), tr("Copy"))
        self.client = QComboBox()
        self.client.addItems(list(CLIENTS))
        self.folder = named(tr("Folder for its cases"), QLineEdit(str(folder)))
        self.auto = QCheckBox(tr("Auto-run its actions, and ask only before a risky one"))
        self.place = Label(wrap=True)
        self.text = named(tr("Configuration"), QPlainTextEdit(readOnly=True, tabChangesFocus=True))
        self.text.setFont(fixed_font())
        about = tr(
            "A coding agent that speaks MCP can drive the phone, and needs no model key. While this window "
            "is open, you see its actions here first. It can use files only in the folder below."
        )
        choose = Button(tr("Choose…"), lambda: tasks.start(self._choose()))
        fields = form(
            (tr("Client"), self.client),
            (tr("Folder for its cases"), row((self.folder, 1), choose)),
            ("", self.auto),
        )
        self.auto.setAccessibleName(self.auto.text())
        self.fill(Label(about, "neutral", wrap=True), fields, self.place, (self.text, 1))
        self.cancel.set_text(tr("Close"))
        for signal in (self.client.currentIndexChanged, self.folder.textChanged, self.auto.toggled):
            signal.connect(self._show)
        self._show()
        self.resize(680, 620)

    def submit(self) -> None:
        QApplication.clipboard().setText(self.text.toPlainText())
        self.notice.set(tr("Copied. Paste it there, and start the client again."), "good")

    def _show(self) -> None:
        file, write = CLIENTS[self.client.currentText()]
        typed = self.folder.text().strip().strip('"')
        folder = Path(os.path.expanduser(typed))  # noqa: PTH111
        whole = folder.is_absolute()
        self.place.set(tr("Add this to {file}, beside any servers that it has:", file=file))
        self.text.setPlainText(write(launch(folder, auto=self.auto.isChecked())) if whole else "")
        self.notice.set("" if whole else tr("Give the folder's whole path."))
        self.ok.setEnabled(whole)

    async def _choose(self) -> None:
        if folder := await choose_file(self, tr("Folder for its cases"), Path(self.folder.text()), ""):
            self.folder.setText(str(folder))
