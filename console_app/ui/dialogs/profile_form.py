"""The form in which one model profile is edited."""

import json
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError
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

from console_app.config.profiles import PARTS, Profile, Provider, explain
from console_app.errors import BadInput
from console_app.ui.dialogs.base import form
from console_app.ui.widgets.controls import Button, Choice
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.text import Label
from tapdeck_agents.dialects import DIALECTS, SPACES, dialect_for
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.tree_use import TREE_USES

_NAMES = {
    "name": tr_noop("The name"),
    "base_url": tr_noop("The address"),
    "model": tr_noop("The model"),
    "key_variable": tr_noop("The key variable"),
    "proxy": tr_noop("The proxy"),
    "extra_body": tr_noop("The extra fields"),
    "currency": tr_noop("The currency"),
    "picture_size": tr_noop("The picture's size"),
}


@dataclass
class ProfileDraft:
    """A profile being edited."""

    values: dict[str, Any]
    #: As it is in the settings, if it is there yet.
    saved: Profile | None = None
    #: A key typed here and not yet saved.
    key: str = field(default="", repr=False)
    #: The ready profile that it began as, until its model has been picked from the endpoint's list.
    provider: Provider | None = None
    offered: list[str] = field(default_factory=list)

    def profile(self, **changes: Any) -> Profile:
        try:
            return Profile.model_validate(self.values | changes)
        except ValidationError as error:
            names = {key: tr(words) for key, words in _NAMES.items()}
            raise BadInput(tr("{fault}.", fault=explain(error, names))) from error

    @property
    def same_endpoint(self) -> bool:
        """Whether the key set for the saved profile may go to the address now in the form."""
        return self.saved is not None and _origin(self.saved.base_url) == _origin(self.values["base_url"])


def new_entry(name: str, fields: dict[str, Any] | None = None) -> ProfileDraft:
    defaults = {key: info.default for key, info in Profile.model_fields.items() if not info.is_required()}
    return ProfileDraft({"name": name, "base_url": "", "model": "", **defaults, **(fields or {})})


def _origin(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return "", url
    return parts.scheme, parts.netloc.lower()


_UNSET = ("auto", None)
_COSTS = {
    "guard": tr_noop("Once, with the error."),
    "recovery": tr_noop("Twice at most; then it is over to you."),
    "subgoals": tr_noop("More requests. Switch it off for a model that only acts."),
    "planner": tr_noop("One more request before each step."),
    "reflector": tr_noop("One more request after each step."),
    "memory": tr_noop("One more request after each step, to note facts for later."),
}


class _Option(QWidget):
    """A number in each request: as the dialect has it, left out, or the user's own."""

    valueChanged = Signal()

    def __init__(self, name: str, number: QSpinBox | QDoubleSpinBox) -> None:
        super().__init__()
        self.how = named(name, QComboBox())
        self.number: Any = named(name, number)
        self.how.addItems([tr("The dialect's own"), tr("Not sent"), tr("This value")])
        self.setLayout(row((self.how, 1), (self.number, 1)))
        self.number.hide()
        self.how.currentIndexChanged.connect(lambda how: self.number.setVisible(how == len(_UNSET)))
        self.how.currentIndexChanged.connect(self.valueChanged)
        self.number.valueChanged.connect(self.valueChanged)

    def value(self) -> Any:
        return (*_UNSET, self.number.value())[self.how.currentIndex()]

    def setValue(self, value: Any) -> None:
        self.how.setCurrentIndex(_UNSET.index(value) if value in _UNSET else len(_UNSET))
        if value not in _UNSET:
            self.number.setValue(value)


class ProfileForm(QWidget):
    """The fields of one model profile."""

    edited = Signal()
    list_wanted = Signal()
    words_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._entry: ProfileDraft | None = None
        #: Each number as its box showed it, and as the profile had it. A box rounds 0.001 to 0.
        self._shown: dict[str, tuple[Any, Any]] = {}
        self.name, self.currency = QLineEdit(), named(tr("Currency"), QLineEdit(maxLength=8))
        self.address = QLineEdit(placeholderText="https://api.openai.com/v1")
        self.model = QLineEdit(placeholderText=tr("As the endpoint names it"))
        self.offered = named(tr("Model"), QComboBox(editable=True))
        self.offered.setLineEdit(self.model)
        self.model.setStyleSheet("border: none; padding: 0; min-height: 0")  # The box around it has these.
        self.offered.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.offered.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offered.setCompleter(None)  # type: ignore[arg-type]  # It would lengthen a name as it is typed.
        self.offered.textActivated.connect(self.choose_model)
        self.list_models = Button(tr("Get the list"), self.list_wanted.emit)
        self.save_words = Button(tr("Start one…"), self.words_wanted.emit)
        self.tree = QComboBox()
        for use, words in TREE_USES.items():
            self.tree.addItem(tr(words), use)
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key_variable = QLineEdit(placeholderText=tr("Or take the key from this environment variable"))
        self.dialect, self.space = QComboBox(), QComboBox()
        self.dialect.addItems(list(DIALECTS))
        self.about = Label(tone="neutral", size=12, wrap=True)
        self.space.addItem(tr("The dialect's own"), "")
        for space in SPACES.values():
            self.space.addItem(tr("{name}: {value}", name=space.name, value=tr(space.about)), space.name)
        self.max_tokens = _Option(tr("Token limit"), QSpinBox(minimum=1, maximum=1_000_000, value=2048))
        self.temperature = _Option(tr("Temperature"), QDoubleSpinBox(maximum=2, singleStep=0.1))
        self.prompt_file = named(
            tr("Prompt file"), QLineEdit(placeholderText=tr("Your own words, or the vendor's"))
        )
        self.extra_body = QLineEdit(placeholderText=tr('JSON for every request, such as {"top_p": 0.8}'))
        self.flags = {name: QCheckBox(tr(words)) for name, words in PARTS.items()} | {
            "stream": QCheckBox(tr("Stream", "verb"))
        }
        self._lines = {
            "name": self.name, "base_url": self.address, "model": self.model,
            "key_variable": self.key_variable, "currency": self.currency,
            "prompt_file": self.prompt_file,
            "proxy": QLineEdit(placeholderText=tr("From the environment; or an address, or none")),
            "ca_file": QLineEdit(placeholderText=tr("A PEM file, if your company inspects HTTPS")),
        }  # fmt: skip
        self._numbers: dict[str, Any] = {
            "max_tokens": self.max_tokens,
            "temperature": self.temperature,
            "deadline_seconds": named(
                tr("Deadline"), QDoubleSpinBox(minimum=0.1, maximum=3600, decimals=1, suffix=tr(" s"))
            ),
            "retries": named(tr("Retries"), QSpinBox(maximum=20, suffix=tr(" retries"))),
            "picture_size": QSpinBox(maximum=8192, singleStep=256, suffix=tr(" px on the longest side")),
            "pictures": QSpinBox(maximum=100, suffix=tr(" in a request, at most")),
            "price_in": named(
                tr("Price of input"),
                QDoubleSpinBox(maximum=1e6, decimals=3, suffix=tr(" in", "price of input")),
            ),
            "price_out": named(
                tr("Price of output"),
                QDoubleSpinBox(maximum=1e6, decimals=3, suffix=tr(" out", "price of output")),
            ),
        }
        for name in ("picture_size", "pictures"):
            self._numbers[name].setSpecialValueText(tr("The dialect's own"))
        self._lay_out()
        for line in (*self._lines.values(), self.key, self.extra_body):
            line.textChanged.connect(self._read)
        for number in self._numbers.values():
            number.valueChanged.connect(self._read)
        for box in (self.dialect, self.space, self.tree):
            box.currentIndexChanged.connect(self._read)
        for flag in self.flags.values():
            flag.toggled.connect(self._read)

    def _lay_out(self) -> None:
        lines, numbers = self._lines, self._numbers
        model = form(
            (tr("Name"), self.name), (tr("Address"), self.address),
            (tr("Key", "API key"), self.key), (tr("Key variable"), self.key_variable),
            (tr("Model"), row((self.offered, 1), self.list_models)),
            (tr("Dialect"), self.dialect), ("", self.about), (tr("Coordinates"), self.space),
            (tr("Sees"), self.tree),
        )  # fmt: skip
        requests = form(
            (tr("Reply", "noun"), row(numbers["deadline_seconds"], numbers["retries"], self.flags["stream"])),
            (tr("Token limit"), self.max_tokens), (tr("Temperature"), self.temperature),
            (tr("Picture"), numbers["picture_size"]), (tr("Number of pictures"), numbers["pictures"]),
            (tr("Prompt file"), row((self.prompt_file, 1), self.save_words)),
            (tr("Extra fields"), self.extra_body),
            (tr("Proxy"), lines["proxy"]), (tr("Certificates"), lines["ca_file"]),
            (tr("A million tokens"), row(numbers["price_in"], numbers["price_out"], self.currency)),
        )  # fmt: skip
        parts = (
            column(self.flags[name], Label(tr(cost), "neutral", size=12), gap=2)
            for name, cost in _COSTS.items()
        )
        self.tabs, pages = Choice((tr("Model"), tr("Requests"), tr("Runtime"))), QStackedWidget()
        for layout in (model, requests, column(*parts, STRETCH, gap=14)):
            layout.setContentsMargins(0, 0, 0, 0)
            pages.addWidget(surface("", layout))
        self.tabs.chosen.connect(pages.setCurrentIndex)
        self.setLayout(column(row(self.tabs, STRETCH), pages, gap=16))

    def show_entry(self, entry: ProfileDraft) -> None:
        self._entry, values = None, entry.values
        self.offered.clear()
        self.offered.addItems(entry.offered)
        self.offered.setCurrentIndex(self.offered.findText(values["model"]))
        for name, line in self._lines.items():
            line.setText(values[name])
        for name, number in self._numbers.items():
            number.setValue(values[name])
            self._shown[name] = number.value(), values[name]
        for name, flag in self.flags.items():
            flag.setChecked(values[name])
        self.key.setText(entry.key)
        self.dialect.setCurrentText(values["dialect"])
        self.space.setCurrentIndex(self.space.findData(values["space"]))
        self.tree.setCurrentIndex(self.tree.findData(values["tree"]))
        extra = values["extra_body"] or ""
        self.extra_body.setText(extra if isinstance(extra, str) else json.dumps(extra, ensure_ascii=False))
        self._entry = entry
        self._explain(entry)

    def choose_model(self, name: str) -> None:
        """Its name may also say which dialect it needs."""
        self.model.setText(name)
        if dialect_for(name) not in ("", self.dialect.currentText()):
            self.dialect.setCurrentText(dialect_for(name))
            self.space.setCurrentIndex(0)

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
            **{name: self._number(name) for name in self._numbers},
            **{name: flag.isChecked() for name, flag in self.flags.items()},
            "dialect": self.dialect.currentText(),
            "space": self.space.currentData(),
            "tree": self.tree.currentData(),
            "extra_body": extra,
        }
        if was_same and not entry.same_endpoint:
            self.key_variable.clear()  # That variable's key was set for the old address.
        self._explain(entry)
        self.edited.emit()

    def _number(self, name: str) -> Any:
        (shown, exact), now = self._shown[name], self._numbers[name].value()
        return exact if now == shown else now

    def _explain(self, entry: ProfileDraft) -> None:
        self.about.setText(tr(DIALECTS[self.dialect.currentText()].about))
        if entry.saved is None:
            self.key.setPlaceholderText(tr("Kept in the system keyring; a local server needs none"))
        else:
            self.key.setPlaceholderText(
                tr("Unchanged", "API key") if entry.same_endpoint else tr("A new address needs its own key")
            )
