"""What the dialogs share: a form, a line for errors, and Cancel and Save."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QWidget

from console_app.errors import TapdeckError
from console_app.ui.look.button import Button
from console_app.ui.look.layout import STRETCH, Item, column, fit_to_screen, room_for, row
from console_app.ui.look.text import Label, Notice
from tapdeck_agents.language import tr


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, verb: str = "") -> None:
        """With no `verb`, the main button says Save."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.notice = Notice()
        self.ok = Button(verb or tr("Save"), self.submit, kind="primary")
        self.cancel = Button(tr("Cancel"), self.reject)
        self.ok.setMinimumWidth(88)
        self.ok.setDefault(True)

    def fill(self, *items: Item, beside: Item = 0) -> None:
        buttons = row(beside, STRETCH, self.cancel, self.ok)
        self.setLayout(column(*items, self.notice, 4, buttons, gap=12, margins=24))

    def showEvent(self, event: QShowEvent) -> None:
        fit_to_screen(self)
        self.resize(self.size().boundedTo(room_for(self)))
        super().showEvent(event)

    def save(self) -> None:
        """Raise TapdeckError to keep the dialog open, with what was typed in it."""

    def submit(self) -> None:
        try:
            self.save()
        except TapdeckError as error:
            self.notice.set(str(error), "bad")
        else:
            self.accept()


def form(*rows: tuple[str, QWidget | QLayout], label_width: int = 0) -> QFormLayout:
    layout = QFormLayout()
    layout.setHorizontalSpacing(16)
    layout.setVerticalSpacing(10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        label = Label(name, "neutral")
        label.setMinimumSize(label_width, 32)
        if isinstance(field, QWidget):
            field.setAccessibleName(name)
        layout.addRow(label, field)
    return layout
