"""Asks which cases to run, on which phones, and with which values."""

import re
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from console_app.config.given_paths import is_there
from console_app.errors import BadInput
from console_app.flows.inputs import read_line
from console_app.store.suite_runs import SuiteRun
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.live_phones import LivePhones
from console_app.ui.state.suites import SuitePlan, Suites
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import STRETCH, column, named, row
from console_app.ui.widgets.text import Label
from tapdeck_agents.language import tr, tr_count


class StartDialog(Dialog):
    """Starts a folder of cases, or what did not pass in `rerun`, on the chosen phones."""

    def __init__(self, parent: QWidget, live: LivePhones, suites: Suites, rerun: SuiteRun | None) -> None:
        super().__init__(parent, tr("Rerun failed") if rerun else tr("Run a suite"), tr("Run", "verb"))
        self._suites = suites
        self._rerun = rerun
        self.folder = named(tr("Folder"), QLineEdit(str(live.preferences.case_folder)))
        self.values = QLineEdit(placeholderText="NAME=value; OTHER=value")
        self.tags = QLineEdit(placeholderText=tr("Every case"))
        self.retries = QSpinBox(maximum=10)
        self.on_each = QCheckBox(tr("Run every case on each phone"))
        self.phones = {serial: QCheckBox(name.replace("&", "&&")) for serial, name in live.offered().items()}
        usual = rerun.options["devices"] if rerun else [r.phones.serial for r in live.all if not r.active]
        for serial, box in self.phones.items():
            box.setChecked(serial in usual)
        rows = (
            (tr("Phones"), column(8, *self.phones.values())),
            (tr("Values"), self.values),
            (tr("Retries"), row(named(tr("Retries"), self.retries), STRETCH)),
            ("", self.on_each),
        )
        if rerun:
            self.retries.setValue(rerun.options["retries"])
            self.on_each.setChecked(rerun.options["spread"] == "all")
            about = tr_count(
                len(rerun.unsuccessful),
                "{n} case did not pass. It runs again with the same values, unless you give others.",
                "{n} cases did not pass. They run again with the same values, unless you give others.",
            )
            self.fill(Label(about, "neutral", wrap=True), form(*rows))
        else:
            browse = Button(tr("Choose…"), lambda: live.tasks.start(self._browse()))
            self.fill(form((tr("Folder"), row((self.folder, 1), browse)), (tr("Tags"), self.tags), *rows))
        self.setMinimumWidth(560)

    def save(self) -> None:
        folder = Path(self.folder.text().strip().strip('"'))
        if not self._rerun and not (folder.name and is_there(folder)):
            raise BadInput(tr("There is no such folder. Choose the one that holds the cases."))
        plan = SuitePlan(
            self._rerun or folder,
            [serial for serial, box in self.phones.items() if box.isChecked()],
            read_line(self.values.text()),
            [tag.strip() for tag in re.split("[,，]", self.tags.text()) if tag.strip()],
            self.retries.value(),
            self.on_each.isChecked(),
        )
        self._suites.require_free(plan.serials)
        self._suites.start(plan)

    async def _browse(self) -> None:
        if folder := await choose_file(self, tr("Run a suite"), Path(self.folder.text()), ""):
            self.folder.setText(str(folder))
