"""The fields of one model profile, on three pages."""

import json
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from console_app.ui.dialogs.base import form
from console_app.ui.dialogs.profile_entry import Entry
from console_app.ui.look.controls import Choice
from console_app.ui.look.layout import STRETCH, column, named, row, surface
from console_app.ui.look.text import Label
from tapdeck_agents.dialects import DIALECTS, SPACES
from tapdeck_agents.language import later, tr

_PARTS = {
    "guard": (
        later("Ask again after an unreadable reply"),
        later("Once, with the error and the screen's elements."),
    ),
    "recovery": (
        later("Notice loops and stalls, and recover"),
        later("Twice at most; then it is over to you."),
    ),
    "subgoals": (
        later("Set subgoals, and check the claim of done"),
        later("More requests. Switch it off for a model that only acts."),
    ),
    "planner": (later("Planner"), later("One more request before each step.")),
    "reflector": (later("Reflector"), later("One more request after each step.")),
    "memory": (later("Memory"), later("One more request after each step, to note facts for later.")),
}


class ProfileForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entry: Entry | None = None
        self.name, self.currency = QLineEdit(), named(tr("Currency"), QLineEdit(maxLength=8))
        self.address = QLineEdit(placeholderText="https://api.openai.com/v1")
        self.model = QLineEdit(placeholderText=tr("As the endpoint names it"))
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key_variable = QLineEdit(placeholderText=tr("Or take the key from this environment variable"))
        self.dialect, self.space = QComboBox(), QComboBox()
        self.dialect.addItems(list(DIALECTS))
        self.about = Label(tone="neutral", size=12, wrap=True)
        self.space.addItem(tr("The dialect's own"), "")
        for space in SPACES.values():
            self.space.addItem(tr("{name}: {value}", name=space.name, value=tr(space.about)), space.name)
        self.max_tokens = named(tr("Token limit"), QSpinBox(maximum=1_000_000, suffix=tr(" tokens")))
        self.temperature = QDoubleSpinBox(minimum=-0.1, maximum=2, singleStep=0.1)
        for optional in (self.max_tokens, self.temperature):
            optional.setSpecialValueText(tr("Not sent"))
        self.extra_body = QLineEdit(placeholderText=tr('JSON for every request, such as {"top_p": 0.8}'))
        self.flags = {name: QCheckBox(tr(words)) for name, (words, _) in _PARTS.items()} | {
            "stream": QCheckBox(tr("Stream", "verb"))
        }
        self._lines = {
            "name": self.name, "base_url": self.address, "model": self.model,
            "key_variable": self.key_variable, "currency": self.currency,
            "prompt_file": QLineEdit(
                placeholderText=tr("A text file to use instead of the dialect's prompt")
            ),
            "proxy": QLineEdit(placeholderText=tr("From the environment; or an address, or none")),
            "ca_file": QLineEdit(placeholderText=tr("A PEM file, if your company inspects HTTPS")),
        }  # fmt: skip
        self._numbers: dict[str, Any] = {
            "deadline_seconds": named(
                tr("Deadline"), QDoubleSpinBox(minimum=0.1, maximum=3600, decimals=1, suffix=tr(" s"))
            ),
            "retries": named(tr("Retries"), QSpinBox(maximum=20, suffix=tr(" retries"))),
            "picture_size": QSpinBox(
                minimum=256, maximum=8192, singleStep=128, suffix=tr(" px on the longest side")
            ),
            "price_in": named(
                tr("Price of input"),
                QDoubleSpinBox(maximum=1e6, decimals=3, suffix=tr(" in", "price of input")),
            ),
            "price_out": named(
                tr("Price of output"),
                QDoubleSpinBox(maximum=1e6, decimals=3, suffix=tr(" out", "price of output")),
            ),
        }
        self._lay_out()
        for line in (*self._lines.values(), self.key, self.extra_body):
            line.textChanged.connect(self._read)
        for number in (*self._numbers.values(), self.max_tokens, self.temperature):
            number.valueChanged.connect(self._read)
        for box in (self.dialect, self.space):
            box.currentIndexChanged.connect(self._read)
        for flag in self.flags.values():
            flag.toggled.connect(self._read)

    def _lay_out(self) -> None:
        lines, numbers = self._lines, self._numbers
        model = form(
            (tr("Name"), self.name), (tr("Address"), self.address), (tr("Model"), self.model),
            (tr("Key", "API key"), self.key), (tr("Key variable"), self.key_variable),
            (tr("Dialect"), self.dialect), ("", self.about), (tr("Coordinates"), self.space),
        )  # fmt: skip
        requests = form(
            (tr("Reply", "noun"), row(self.max_tokens, numbers["deadline_seconds"], self.flags["stream"])),
            (tr("After a fault"), numbers["retries"]),
            (tr("Temperature"), self.temperature), (tr("Picture"), numbers["picture_size"]),
            (tr("Prompt file"), lines["prompt_file"]), (tr("Extra fields"), self.extra_body),
            (tr("Proxy"), lines["proxy"]), (tr("Certificates"), lines["ca_file"]),
            (tr("A million tokens"), row(numbers["price_in"], numbers["price_out"], self.currency)),
        )  # fmt: skip
        parts = (
            column(self.flags[name], Label(tr(cost), "neutral", size=12), gap=2)
            for name, (_, cost) in _PARTS.items()
        )
        self.tabs, pages = Choice((tr("Model"), tr("Requests"), tr("Runtime"))), QStackedWidget()
        for layout in (model, requests, column(*parts, STRETCH, gap=14)):
            layout.setContentsMargins(0, 0, 0, 0)
            pages.addWidget(surface("", layout))
        self.tabs.chosen.connect(pages.setCurrentIndex)
        self.setLayout(column(row(self.tabs, STRETCH), pages, gap=16))

    def show_entry(self, entry: Entry) -> None:
        self._entry, values = None, entry.values
        for name, line in self._lines.items():
            line.setText(values[name])
        for name, number in self._numbers.items():
            number.setValue(values[name])
        for name, flag in self.flags.items():
            flag.setChecked(values[name])
        self.key.setText(entry.key)
        self.dialect.setCurrentText(values["dialect"])
        self.space.setCurrentIndex(self.space.findData(values["space"]))
        self.max_tokens.setValue(values["max_tokens"] or 0)
        self.temperature.setValue(-0.1 if values["temperature"] is None else values["temperature"])
        extra = values["extra_body"] or ""
        self.extra_body.setText(extra if isinstance(extra, str) else json.dumps(extra, ensure_ascii=False))
        self._entry = entry
        self._explain(entry)

    def _read(self) -> None:
        if (entry := self._entry) is None:
            return
        was_same = entry.same_endpoint
        entry.key = self.key.text().strip()
        try:
            extra = json.loads(self.extra_body.text().strip() or "{}")
        except (ValueError, RecursionError):
            extra = self.extra_body.text()  # It is refused, by name, when the profile is checked.
        entry.values = {
            **{name: line.text() for name, line in self._lines.items()},
            **{name: number.value() for name, number in self._numbers.items()},
            **{name: flag.isChecked() for name, flag in self.flags.items()},
            "dialect": self.dialect.currentText(),
            "space": self.space.currentData(),
            "max_tokens": self.max_tokens.value() or None,
            "temperature": None if self.temperature.value() < 0 else self.temperature.value(),
            "extra_body": extra,
        }
        if was_same and not entry.same_endpoint:
            self.key_variable.clear()  # That variable's key was set for the old address.
        self._explain(entry)
        self.edited.emit()

    def _explain(self, entry: Entry) -> None:
        self.about.setText(tr(DIALECTS[self.dialect.currentText()].about))
        if entry.saved is None:
            self.key.setPlaceholderText(tr("Kept in the system keyring; a local server needs none"))
        else:
            self.key.setPlaceholderText(
                tr("Unchanged", "API key") if entry.same_endpoint else tr("A new address needs its own key")
            )
