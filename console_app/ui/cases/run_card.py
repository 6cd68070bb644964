"""The card beneath the editor: why the run has paused, or how it ended, and what can be done about it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from console_app.flows.failure import Failure
from console_app.ui.dialogs.base import Dialog
from console_app.ui.panes.stills import Stills
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import STRETCH, column, restyle, row
from console_app.ui.widgets.text import Badge, Label, Prose
from tapdeck_agents.language import tr

_IN_A_ROW = 3


class RunCard(QFrame):
    """A state, its explanation, and buttons."""

    def __init__(self, close: Button, buttons: Sequence[Button]) -> None:
        super().__init__()
        self._close, self._buttons = close, buttons
        self._shown: Sequence[Button] = ()
        self.state, self.words = Badge(bold=True), Prose(tallest=88)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._grid.setColumnStretch(_IN_A_ROW, 1)
        self.setLayout(
            column(row(self.state, STRETCH, close), self.words, self._grid, gap=6, margins=(12, 8, 8, 10))
        )
        for button in buttons:
            button.setParent(self)
            button.hide()
        self.hide()

    def set(self, tone: str, state: str, words: str, *buttons: Button, closable: bool = False) -> None:
        self.state.set(tone, state)
        self.words.set(words)
        restyle(self, "surface", {"bad": "bad", "edited": "edited", "waiting": "hand"}.get(tone, "card"))
        self._close.setVisible(closable)
        if buttons != self._shown:
            self._shown = buttons
            for button in self._buttons:
                self._grid.removeWidget(button)
                button.setVisible(button in buttons)
            for number, button in enumerate(buttons):
                self._grid.addWidget(button, *divmod(number, _IN_A_ROW))
        self.show()


class CompareDialog(Dialog):
    """The screen that a step expected, beside the one that it met."""

    def __init__(self, parent: QWidget, failure: Failure) -> None:
        super().__init__(parent, tr("Compare screens"), tr("Close"))
        self.stills = Stills()
        pairs = (tr("When it was recorded"), failure.expected), (tr("At the failure"), failure.observation)
        self.stills.show_frames([(title, view.frame if view else None) for title, view in pairs], None)
        self.fill(Label(failure.cause, wrap=True), (self.stills, 1))
        self.cancel.hide()
        self.finished.connect(lambda: self.stills.show_frames([], None))
        self.resize(720, 660)
