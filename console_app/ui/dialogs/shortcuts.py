"""Lists the keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from console_app.ui.dialogs.base import Dialog
from console_app.ui.look.layout import STRETCH, column, row
from console_app.ui.look.text import Label, heading
from tapdeck_agents.language import later, tr

_GROUPS = {
    later("Anywhere"): {
        "Ctrl+1, Ctrl+2, Ctrl+3": later("Operate, Cases, Sessions"),
        "Ctrl+4, Ctrl+5": later("Benchmarks, Graphs"),
        "Ctrl+Shift+A": later("Switch auto-run on or off"),
        "Ctrl+.": later("Stop the run"),
        "Tab, Shift+Tab": later("Move between controls; Space presses one"),
        "F1": later("This list"),
    },
    later("The proposal"): {
        "Enter": later("Approve, or take the next step"),
        "R": later("Reject"),
        "U": later("Undo the edit"),
        "T": later("Take over. To hand back, press F6 first"),
        "Esc": later("Stop the run"),
    },
    later("The phone"): {
        "F6": later("Move the keyboard to the phone, and back"),
        "Esc": later("Press the phone's Back key"),
        "Ctrl+V": later("Paste into the phone"),
    },
    later("A case's steps"): {
        "Alt+Up, Alt+Down": later("Move the step"),
        "Del": later("Remove the chosen steps"),
        "Ctrl+Z": later("Undo"),
        "Ctrl+S": later("Save"),
    },
}


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Keyboard shortcuts"), tr("Close"))
        sides = (column(gap=8), column(gap=8))
        for number, (title, keys) in enumerate(_GROUPS.items()):
            grid = QGridLayout()
            grid.setColumnMinimumWidth(0, 150)
            grid.setColumnStretch(1, 1)
            for line, (key, words) in enumerate(keys.items()):
                grid.addWidget(
                    Label(QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText), bold=True),
                    line,
                    0,
                )
                grid.addWidget(Label(tr(words)), line, 1)
            sides[number % 2].addLayout(column(heading(tr(title)), grid, 12))
        self.fill(row(*sides, gap=32), STRETCH)
        self.cancel.hide()
