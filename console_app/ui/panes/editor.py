"""The fields that edit a proposal's kind, points and text."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from console_app.ui.look.layout import STRETCH, column, named, row, surface
from console_app.ui.panes.key_names import key_name
from console_app.ui.state.draft import KINDS, Draft
from tapdeck_agents.actions import KEYS, SCALE, Done, Fail, Key, Open, Type, points
from tapdeck_agents.language import later, tr

_PLACEHOLDERS = {
    "type": later("Text to type"),
    "open": later("App name or package"),
    "done": later("Answer (optional)"),
    "fail": later("Why (optional)"),
}


class Editor(QWidget):
    #: A choice was made in a list, and the keyboard can go back to the proposal.
    chosen = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._showing = False
        self.kind, self.key = QComboBox(), QComboBox()
        for kind, words in KINDS.items():
            self.kind.addItem(tr(words), kind)
        self.kind.setPlaceholderText(tr("Choose an action"))
        self.kind.setMaxVisibleItems(len(KINDS))
        self.key.addItems([key_name(key) for key in KEYS])
        self.numbers = [self._number(name) for name in ("x", "y", tr("to x"), "y")]
        self.text = QLineEdit(maxLength=1_000_000)
        self.clear, self.submit = QCheckBox(tr("Clear the field first")), QCheckBox(tr("Then press Enter"))
        self._start = surface("", row(*self.numbers[:2]))
        self._end = surface("", row(*self.numbers[2:]))
        self._options = surface("", row(self.clear, self.submit, STRETCH, gap=16))
        first = row((self.kind, 4), (self.key, 5), (self._start, 5))
        self.setLayout(column(first, self._end, self.text, self._options))
        for field, name in (
            (self.kind, tr("Kind of action")),
            (self.key, tr("Key", "on the phone")),
            (self.text, tr("Text")),
        ):
            field.setAccessibleName(name)
        self.kind.activated.connect(self._kind_chosen)
        self.key.activated.connect(self._key_chosen)
        self.text.textEdited.connect(self._text_edited)
        self.clear.clicked.connect(self._text_edited)
        self.submit.clicked.connect(self._text_edited)
        draft.changed.connect(self._show)

    def _number(self, name: str) -> QSpinBox:
        field = named(name, QSpinBox(minimum=0, maximum=SCALE, singleStep=5, prefix=f"{name}  "))
        field.setMinimumWidth(64)
        field.valueChanged.connect(self._number_edited)
        return field

    def _show(self) -> None:
        action = self._draft.action
        kind, path = action.kind if action else "", points(action)
        self._showing = True
        self.kind.setCurrentIndex(self.kind.findData(kind))
        for field, value in zip(self.numbers, (n for point in path for n in point), strict=False):
            if field.value() != value:
                field.setValue(value)
        if isinstance(action, Key):
            self.key.setCurrentIndex(KEYS.index(action.key))
        text = action.app if isinstance(action, Open) else getattr(action, "text", "")
        if text != self.text.text():
            self.text.setText(text)
        self.text.setPlaceholderText(tr(_PLACEHOLDERS.get(kind, "")))
        self.clear.setChecked(isinstance(action, Type) and action.clear)
        self.submit.setChecked(isinstance(action, Type) and action.submit)
        self._showing = False
        self._start.setVisible(bool(path))
        self._end.setVisible(len(path) == 2)
        self.key.setVisible(kind == "key")
        self.text.setVisible(kind in _PLACEHOLDERS)
        self._options.setVisible(kind == "type")

    def _kind_chosen(self) -> None:
        self._draft.change_kind(self.kind.currentData())
        if self.text.isVisible():
            self.text.setFocus()
        else:
            self.chosen.emit()

    def _key_chosen(self, index: int) -> None:
        self._draft.edit(Key(KEYS[index]))
        self.chosen.emit()

    def _number_edited(self) -> None:
        if not self._showing:
            values = [field.value() for field in self.numbers]
            for end in range(len(points(self._draft.action))):
                self._draft.move(end, values[2 * end], values[2 * end + 1])

    def _text_edited(self) -> None:
        action, text = self._draft.action, self.text.text()
        if isinstance(action, Type):
            self._draft.edit(Type(text, submit=self.submit.isChecked(), clear=self.clear.isChecked()))
        elif isinstance(action, Open):
            self._draft.edit(Open(text))
        elif isinstance(action, Done | Fail):
            self._draft.edit(replace(action, text=text))
