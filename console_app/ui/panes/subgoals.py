"""A run's subgoals, each with the evidence that shows it reached."""

from typing import Any

from PySide6.QtWidgets import QFrame, QWidget

from console_app.store.records import EventRecord
from console_app.store.wording import evidence_words
from console_app.ui.look.icons import Icon
from console_app.ui.look.layout import STRETCH, column, row
from console_app.ui.look.text import Label, heading, tooltip
from tapdeck_agents.describe import short

_SHOWN = 3
_STATES = {
    "set": ("circle-outline", "waiting", "Until {}"),
    "reached": ("check", "good", "Reached: {}"),
    "abandoned": ("minus-circle-outline", "neutral", "Given up. It needed that {}"),
}


class _Row(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.icon, self.text, self.evidence = (
            Icon(),
            Label(wrap=True),
            Label(tone="neutral", size=12, wrap=True),
        )
        self.setLayout(row(column(self.icon, STRETCH), (column(self.text, self.evidence, gap=0), 1)))


class Subgoals(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._heading, self._rows = heading(""), [_Row() for _ in range(_SHOWN)]
        self.setProperty("surface", "top")
        self.setLayout(column(self._heading, *self._rows, gap=6, margins=(16, 12, 16, 12)))
        self.hide()

    def show_events(self, events: list[EventRecord]) -> None:
        goals: list[dict[str, Any]] = []
        for data in (
            event.data for event in events if event.kind == "subgoal" and event.data["state"] in _STATES
        ):
            goals[len(goals) - (data["state"] != "set") :] = [data]
        reached = sum(goal["state"] == "reached" for goal in goals)
        self._heading.setText(f"Subgoals · {reached} of {len(goals)} reached")
        shown = goals[-_SHOWN:]
        for number, line in enumerate(self._rows):
            line.setVisible(number < len(shown))
            if number < len(shown):
                icon, token, words = _STATES[shown[number]["state"]]
                evidence = words.format(evidence_words(shown[number]))
                line.icon.set(icon, token)
                line.text.set(short(shown[number]["text"], 90))
                line.evidence.set(short(evidence, 110) if number == len(shown) - 1 else "")
                line.setToolTip(tooltip(f"{shown[number]['text']}\n{evidence}"))
        self.setVisible(bool(goals))
