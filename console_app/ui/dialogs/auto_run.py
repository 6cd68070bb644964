"""Edits what pauses auto-run, and how it paces itself."""

import re

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QPlainTextEdit, QSpinBox, QWidget

from console_app.config.settings import RiskRules, Settings
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.look.button import Button
from console_app.ui.look.layout import column, named, row, scrolling, surface
from console_app.ui.look.text import Label, heading
from console_app.ui.state.preferences import Preferences
from tapdeck_agents.language import later, tr

_OWN = later("something risky")
#: Stands in the list for an app whose package the phone would not give.
_UNKNOWN_APP = later("(unknown)")


class AutoRunDialog(Dialog):
    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        super().__init__(parent, tr("Auto-run and risk rules"))
        self._preferences = preferences
        settings = preferences.settings
        self.words = {
            kind: _list_box(44 if kind == _OWN else 72)
            for kind in (*RiskRules().words, *settings.risk.words, _OWN)
        }
        self.passwords = QCheckBox(tr("Pause before typing into a password field"))
        self.apps, self.blind_apps = _list_box(58), _list_box(58)
        self.preview = QDoubleSpinBox(maximum=30, decimals=1, singleStep=0.2, suffix=tr(" s"))
        self.max_steps = QSpinBox(minimum=1, maximum=10_000, suffix=tr(" steps"))
        self.max_seconds = named(
            tr("Time budget"), QDoubleSpinBox(maximum=1e6, decimals=0, singleStep=60, suffix=tr(" s"))
        )
        self.max_tokens = named(
            tr("Token budget"), QSpinBox(maximum=2_000_000_000, singleStep=10_000, suffix=tr(" tokens"))
        )
        self.max_seconds.setSpecialValueText(tr("Any time"))
        self.max_tokens.setSpecialValueText(tr("Any tokens"))
        budgets = row(named(tr("Step budget"), self.max_steps), self.max_seconds, self.max_tokens)
        about = tr(
            "Auto-run waits for you when the target shows one of these words. Separate them with commas."
        )
        content = column(
            heading(tr("Words", "of risk")),
            Label(about, "neutral", wrap=True),
            form(*((_kind_label(kind), box) for kind, box in self.words.items()), label_width=150),
            self.passwords,
            8,
            heading(tr("Apps, by package")),
            form(
                (tr("Always pause in"), self.apps),
                (tr("Tap with no UI tree in"), self.blind_apps),
                label_width=150,
            ),
            8,
            heading(tr("Pace and budgets")),
            form(
                (tr("Show each action for"), self.preview), (tr("End a run after"), budgets), label_width=150
            ),
            margins=(0, 0, 8, 0),
        )
        defaults = Button(tr("Restore defaults"), lambda: self._show(Settings()))
        self.fill((scrolling(surface("", content)), 1), beside=defaults)
        self.resize(860, min(860, parent.height() - 40))
        self._show(settings)

    def save(self) -> None:
        rules = RiskRules(
            words={kind: words for kind, box in self.words.items() if (words := _items(box))},
            password_fields=self.passwords.isChecked(),
            apps=_items(self.apps),
            blind_apps=["" if app == tr(_UNKNOWN_APP) else app for app in _items(self.blind_apps)],
        )
        self._preferences.save(
            risk=rules,
            preview_seconds=self.preview.value(),
            max_steps=self.max_steps.value(),
            max_seconds=self.max_seconds.value(),
            max_tokens=self.max_tokens.value(),
        )

    def _show(self, settings: Settings) -> None:
        rules = settings.risk
        for kind, box in self.words.items():
            box.setPlainText(", ".join(rules.words.get(kind, [])))
        self.passwords.setChecked(rules.password_fields)
        self.apps.setPlainText(", ".join(rules.apps))
        self.blind_apps.setPlainText(", ".join(app or tr(_UNKNOWN_APP) for app in rules.blind_apps))
        self.preview.setValue(settings.preview_seconds)
        self.max_steps.setValue(settings.max_steps)
        self.max_seconds.setValue(settings.max_seconds)
        self.max_tokens.setValue(settings.max_tokens)


def _kind_label(kind: str) -> str:
    """A kind that the user added to the settings file stays in their words."""
    words = tr(kind) if kind in (*RiskRules().words, _OWN) else kind
    return words[:1].upper() + words[1:]


def _list_box(height: int) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True)
    box.setFixedHeight(height)
    return box


def _items(box: QPlainTextEdit) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,，、;；\n]", box.toPlainText())))))
