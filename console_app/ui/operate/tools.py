"""The buttons beside the phone that change what the mouse does on it."""

from PySide6.QtWidgets import QWidget

from console_app.run.hand.events import Check
from console_app.run.looking import View
from console_app.ui.look.button import Button
from console_app.ui.phone.mirror import Use
from console_app.ui.state.picking import Picking
from console_app.ui.state.runs import Runs
from tapdeck_agents.language import tr


class Tools:
    def __init__(self, runs: Runs, picking: Picking, proposal: QWidget) -> None:
        """`proposal` is what gets the keyboard when the phone gives it up."""
        self._runs = runs
        self._picking = picking
        self._proposal = proposal
        self.take_over = Button(
            tr("Take over"), self.toggle_hand, kind="side", icon="hand-back-right-outline"
        )
        self.record = Button(tr("Record", "verb"), runs.record, kind="side", icon="record-circle-outline")
        self.add_check = Button(tr("Add check"), self.toggle_check, kind="side", icon="check-circle-outline")
        self.inspect = Button(tr("Inspect", "verb"), self._toggle_inspector, kind="side", icon="crosshairs")
        self.buttons = (self.take_over, self.record, self.add_check, self.inspect)
        self.record.setToolTip(tr("Record a case by hand, with no model"))
        for button in (self.add_check, self.inspect):
            button.setCheckable(True)

    @property
    def use(self) -> Use:
        runs = self._runs
        if runs.taken_over or not runs.active:
            return "pick" if self._picking.active else "phone"
        return "edit" if runs.waiting else "watch"

    def refresh(self) -> None:
        runs, picking = self._runs, self._picking
        self.take_over.setVisible(runs.active and not runs.recording)
        self.take_over.setEnabled(runs.steerable)
        self.take_over.set_text(tr("Hand back") if runs.taken_over else tr("Take over"))
        self.record.setVisible(not runs.active)
        self.add_check.setVisible(runs.taken_over)
        self.add_check.setChecked(picking.for_check)
        self.inspect.setEnabled(self.use in ("phone", "pick"))
        self.inspect.setChecked(picking.active and not picking.for_check)

    def toggle_hand(self) -> None:
        if self._runs.taken_over:
            self._proposal.setFocus()
            self._runs.hand_back()
        else:
            self._runs.take_over()

    def toggle_check(self) -> None:
        if self._picking.for_check:
            self._picking.end()
        else:
            self._picking.begin(self.into_run)

    def into_run(self, check: Check, view: View) -> None:
        self._runs.use_phone(check)

    def _toggle_inspector(self) -> None:
        if self._picking.active and not self._picking.for_check:
            self._picking.end()
        else:
            self._picking.begin()
