"""Lists the keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from console_app.ui.dialogs.base import Dialog
from console_app.ui.widgets.layout import STRETCH, column, row
from console_app.ui.widgets.text import Label, heading
from tapdeck_agents.language import tr, tr_noop

_GROUPS = {
    tr_noop("Anywhere"): {
        "Ctrl+1, Ctrl+2, Ctrl+3": tr_noop("Operate, Cases, Sessions"),
        "Ctrl+4, Ctrl+5, Ctrl+6": tr_noop("Benchmarks, Graphs, Memory"),
        "Ctrl+7, Ctrl+0": tr_noop("Suites, and the overview of the phones"),
        "Ctrl+J": tr_noop("Go to the next phone that waits for you"),
        "Ctrl+Shift+A": tr_noop("Switch auto-run on or off"),
        "Ctrl+.": tr_noop("Stop the run"),
        "Tab, Shift+Tab": tr_noop("Move between controls; Space presses one"),
        "F1": tr_noop("This list"),
    },
    tr_noop("The proposal"): {
        "Enter": tr_noop("Approve, or take the next step"),
        "R": tr_noop("Reject"),
        "U": tr_noop("Undo the edit"),
        "T": tr_noop("Take over. To hand back, press F6 first"),
        "Esc": tr_noop("Stop the run"),
    },
    tr_noop("The phone"): {
        "F6": tr_noop("Move the keyboard to the phone, and back"),
        "Esc": tr_noop("Press the phone's Back key"),
        "Ctrl+V": tr_noop("Paste into the phone"),
    },
    tr_noop("A case's steps"): {
        "F5, F10": tr_noop("Run or continue, and take one step"),
        "Ctrl+F10": tr_noop("Run to the cursor"),
        "Ctrl+Enter": tr_noop("Run the selection"),
        "Ctrl+Z": tr_noop("Undo"),
        "Ctrl+S": tr_noop("Save"),
    },
}


class ShortcutsDialog(Dialog):
    """Lists the keyboard shortcuts."""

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
