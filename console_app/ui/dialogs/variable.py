"""Asks for the name of a new variable."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.look.text import Label
from tapdeck_agents.describe import quoted


class VariableDialog(Dialog):
    def __init__(self, parent: QWidget, value: str, make: Callable[[str, bool], None]) -> None:
        """`make` is given the name and whether it is a secret, and may raise TapdeckError."""
        super().__init__(parent, "Make a variable", "Make")
        self._make = make
        self.name = QLineEdit(placeholderText="ITEM")
        self.secret = QCheckBox("It is a secret: keep its value out of the file")
        about = f"{quoted(value)} stays as the default, and a run can give another value."
        self.fill(Label(about, "neutral", wrap=True), form(("Name", self.name)), self.secret)
        self.setMinimumWidth(420)
        self.name.setFocus()

    def save(self) -> None:
        self._make(self.name.text().strip(), self.secret.isChecked())
