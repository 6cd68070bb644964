"""The fields that say which of the chosen sessions' steps are wanted."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from console_app.store.records import SessionRecord
from console_app.suites.labels.selection import Wanted
from console_app.ui.look.layout import column, named
from console_app.ui.look.text import Label
from tapdeck_agents.language import tr


class Choosing(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._ids: list[str] = []
        self._question = Label(tr("A recording, a replay or a case names no task. What was it?"), wrap=True)
        self.instruction = named(tr("Instruction"), QLineEdit(placeholderText=tr("Instruction")))
        self.person_only = QCheckBox(tr("Only steps that a person decided"))
        self.setLayout(column(self._question, self.instruction, self.person_only))

    def show_sessions(self, sessions: Sequence[SessionRecord]) -> None:
        if (ids := [session.id for session in sessions]) != self._ids:
            self._ids = ids
            self.instruction.clear()
        for part in (self._question, self.instruction):
            part.setVisible(any(session.kind != "run" for session in sessions))

    @property
    def wanted(self) -> Wanted:
        return Wanted(self._ids, self.instruction.text().strip(), self.person_only.isChecked())
