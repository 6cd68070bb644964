"""Decides what a key means in the Operate view."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from console_app.ui.look.button import Button
from console_app.ui.operate.view import Operate
from console_app.ui.state.runs import Runs

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def take_key(operate: Operate, runs: Runs, event: QKeyEvent) -> None:
    """Only keys that their owner left unused come this far."""
    key, keyboard = event.key(), operate.keyboard
    if key == Qt.Key.Key_F6:
        order = {"phone": operate.right, "text": operate.right, "proposal": operate.mirror}
        usable = order[keyboard.owner].focusPolicy() != Qt.FocusPolicy.NoFocus
        (order[keyboard.owner] if usable else operate.composer.box).setFocus()
    elif keyboard.owner == "text" and key in (*_ENTER, Qt.Key.Key_Escape):
        operate.proposal.end_hint()
        operate.right.setFocus()
    elif not keyboard.armed:
        keyboard.stray_key()
    elif not event.modifiers() & ~(Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.ShiftModifier):
        _command(operate, runs, key, event.text())


def _command(operate: Operate, runs: Runs, key: int, text: str) -> None:
    if key == Qt.Key.Key_Escape and runs.active and not operate.picking.active:
        runs.stop()
    elif key == Qt.Key.Key_Escape:
        operate.go_live()
    elif key in _ENTER and isinstance(focused := operate.window().focusWidget(), Button):
        focused.click()
    elif key in _ENTER:
        operate.approve()
    elif key == Qt.Key.Key_R and operate.deciding:
        operate.proposal.begin_hint()
    elif key == Qt.Key.Key_U and operate.deciding:
        operate.draft.undo()
    elif key == Qt.Key.Key_T and runs.steerable and not runs.recording:
        operate.tools.toggle_hand()
    elif text.strip():
        operate.keyboard.stray_key()
