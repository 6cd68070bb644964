"""The line along the bottom: the connection, who has the keyboard, and the run's counts."""

from PySide6.QtWidgets import QFrame

from console_app.store.records import StepRecord
from console_app.ui.look.layout import STRETCH, row
from console_app.ui.look.text import Badge, Label
from console_app.ui.state.keyboard import Owner
from console_app.ui.state.phones import Phones


class StatusBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.connection, self.keyboard = Badge(12), Badge(12)
        self.counts = Label(tone="neutral", size=12)
        self.setProperty("surface", "bottom")
        sides = (row(self.connection, STRETCH), 1), (row(STRETCH, self.counts), 1)
        self.setLayout(row(sides[0], self.keyboard, sides[1], margins=(16, 6, 16, 6)))

    def show_connection(self, phones: Phones) -> None:
        if device := phones.device:
            size = " · {} × {}".format(*device.feed.latest.size) if device.feed.latest else ""
            self.connection.set(
                "edited" if device.notice else "neutral", f"Mirroring · {device.mode}{size}", "cast-connected"
            )
        else:
            self.connection.set("neutral", "Not connected" if phones.problem else "Connecting…", "cast-off")

    def show_keyboard(self, owner: Owner, *, running: bool) -> None:
        if owner == "phone":
            self.keyboard.set("hand", "Keyboard: the phone · F6 takes it back", "keyboard-outline")
        elif owner == "text":
            self.keyboard.set("neutral", "Keyboard: a text field", "keyboard-outline")
        elif running:
            self.keyboard.set("hand", "Keyboard: the proposal · T takes over", "keyboard-outline")
        else:
            self.keyboard.set("neutral", "Keyboard: the window", "keyboard-outline")

    def show_counts(self, steps: list[StepRecord], limit: int | None) -> None:
        """`limit` is given while an agent is running."""
        asked = [step for step in steps if step.reply is not None]
        parts = []
        if limit:
            parts.append(f"Step {sum(step.source == 'agent' for step in steps)} of at most {limit}")
        elif steps:
            parts.append(f"{len(steps)} step{'s' * (len(steps) != 1)}")
        if asked:
            parts.append(f"Model {asked[-1].timings.get('think', 0) / 1000:.1f} s")
            tokens = sum((step.tokens_in or 0) + (step.tokens_out or 0) for step in asked)
            parts.append(f"{tokens:,} tokens" if tokens else "Tokens unknown")
        elif steps:
            parts.append("No model calls")
        self.counts.setText("     ".join(parts))
