"""The fields of one model profile."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from console_app.config.profiles import Profile, explain
from console_app.errors import BadInput
from console_app.ui.dialogs.base import form
from console_app.ui.look.layout import named, row
from tapdeck_agents.dialects import DIALECTS

_NAMES = {
    "name": "The name",
    "base_url": "The address",
    "model": "The model",
    "key_variable": "The key variable",
}
_NOT_SENT = "Not sent"


@dataclass
class Entry:
    """A profile being edited."""

    values: dict[str, Any]
    #: As it is in the settings, if it is there yet.
    saved: Profile | None = None
    #: A key typed here and not yet saved.
    key: str = field(default="", repr=False)

    def profile(self) -> Profile:
        try:
            return Profile.model_validate(self.values)
        except ValidationError as error:
            raise BadInput(f"{explain(error, _NAMES)}.") from error

    @property
    def same_endpoint(self) -> bool:
        """Whether the key set for the saved profile may go to the address now in the form."""
        return self.saved is not None and _origin(self.saved.base_url) == _origin(self.values["base_url"])


def new_entry(name: str) -> Entry:
    defaults = {key: info.default for key, info in Profile.model_fields.items() if not info.is_required()}
    return Entry({"name": name, "base_url": "", "model": "", **defaults})


class ProfileForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entry: Entry | None = None
        self.name = QLineEdit()
        self.address = QLineEdit(placeholderText="https://api.openai.com/v1")
        self.model = QLineEdit(placeholderText="As the endpoint names it")
        self.dialect = QComboBox()
        self.dialect.addItems(list(DIALECTS))
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key_variable = QLineEdit(placeholderText="Or take the key from this environment variable")
        self.max_tokens = QSpinBox(maximum=1_000_000, suffix=" tokens")
        self.max_tokens.setSpecialValueText(_NOT_SENT)
        self.deadline = named("Deadline", QDoubleSpinBox(minimum=0.1, maximum=3600, decimals=1, suffix=" s"))
        self.temperature = QDoubleSpinBox(minimum=-0.1, maximum=2, singleStep=0.1)
        self.temperature.setSpecialValueText(_NOT_SENT)
        self.picture_size = QSpinBox(
            minimum=256, maximum=8192, singleStep=128, suffix=" px on the longest side"
        )
        layout = form(
            ("Name", self.name), ("Address", self.address), ("Model", self.model), ("Dialect", self.dialect),
            ("Key", self.key), ("Key variable", self.key_variable),
            ("Reply limits", row(self.max_tokens, self.deadline)), ("Temperature", self.temperature),
            ("Picture", self.picture_size),
        )  # fmt: skip
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        for line in (self.name, self.address, self.model, self.key, self.key_variable):
            line.textChanged.connect(self._read)
        for number in (self.max_tokens, self.deadline, self.temperature, self.picture_size):
            number.valueChanged.connect(self._read)
        self.dialect.currentIndexChanged.connect(self._read)

    def show_entry(self, entry: Entry) -> None:
        self._entry, values = None, entry.values
        self.name.setText(values["name"])
        self.address.setText(values["base_url"])
        self.model.setText(values["model"])
        self.dialect.setCurrentText(values["dialect"])
        self.key.setText(entry.key)
        self.key_variable.setText(values["key_variable"])
        self.max_tokens.setValue(values["max_tokens"] or 0)
        self.deadline.setValue(values["deadline_seconds"])
        self.temperature.setValue(-0.1 if values["temperature"] is None else values["temperature"])
        self.picture_size.setValue(values["picture_size"])
        self._entry = entry
        self._explain_key(entry)

    def _read(self) -> None:
        if (entry := self._entry) is None:
            return
        was_same = entry.same_endpoint
        entry.key = self.key.text().strip()
        entry.values = {
            "name": self.name.text(),
            "base_url": self.address.text(),
            "model": self.model.text(),
            "dialect": self.dialect.currentText(),
            "key_variable": self.key_variable.text(),
            "max_tokens": self.max_tokens.value() or None,
            "deadline_seconds": self.deadline.value(),
            "temperature": None if self.temperature.value() < 0 else self.temperature.value(),
            "picture_size": self.picture_size.value(),
        }
        if was_same and not entry.same_endpoint:
            self.key_variable.clear()  # That variable's key was set for the old address.
        self._explain_key(entry)
        self.edited.emit()

    def _explain_key(self, entry: Entry) -> None:
        if entry.saved is None:
            self.key.setPlaceholderText("Kept in the system keyring; a local server needs none")
        else:
            self.key.setPlaceholderText(
                "Unchanged" if entry.same_endpoint else "A new address needs its own key"
            )


def _origin(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return "", url
    return parts.scheme, parts.netloc.lower()
