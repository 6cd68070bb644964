"""Asks for the name of a new variable."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.look.text import Label
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


class VariableDialog(Dialog):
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
