"""The audit of chosen sessions or trace files, and a comparison of two agents."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem, QWidget

from console_app.audit.accounts import Account, accounts, not_judged
from console_app.audit.report import audit_figures, tables
from console_app.config.files import write_atomic
from console_app.errors import TapdeckError
from console_app.reports.tables import Table
from console_app.store.reader import Sessions
from console_app.ui.dialogs.base import Dialog
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, Choice
from console_app.ui.widgets.layout import STRETCH, named, row
from console_app.ui.widgets.text import Label
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr


class AuditLabels:
    """A word that is not known here, as from another tool's trace, is shown as it is."""

    def __init__(self) -> None:
        self._headings = _headings()
        self._truths = {True: tr("True", "audit"), False: tr("False", "audit")}
        outcomes, reasons, claims = _outcomes(), _reasons(), _claims()
        #: By the name of a column or a figure.
        self._words = {
            **dict.fromkeys(("outcome", "outcomes", "a_outcome", "b_outcome"), outcomes),
            **dict.fromkeys(("reason", "end_reasons", "a_reason", "b_reason"), reasons),
            **dict.fromkeys(("claim", "claims_of_done"), claims),
            "figure": _figures(),
            "interventions": _interventions(),
            "seconds": _phases(),
            "change": _changes(),
            "level": _levels(),
            "trigger": _triggers(),
        }

    def heading(self, name: str) -> str:
        return self._headings.get(name, name)

    def value(self, name: str, value: Any) -> Any:
        words = self._words.get(name, {})
        if isinstance(value, bool):
            return self._truths[value]
        if isinstance(value, Mapping):
            return {words.get(key, key): amount for key, amount in value.items()}
        return words.get(value, value) if isinstance(value, str) else value


def _outcomes() -> dict[str, str]:
    unjudged = {
        not_judged(status): tr("{status}, not judged", status=words) for status, words in _statuses().items()
    }
    return {"success": tr("success", "audit"), "failure": tr("failure", "audit"), **unjudged}


def _headings() -> dict[str, str]:
    return {
        "figure": tr("Figure", "audit heading"),
        "value": tr("Value", "audit heading"),
        "a": tr("A", "audit heading"),
        "b": tr("B", "audit heading"),
        "task": tr("Task", "audit heading"),
        "source": tr("Source", "audit heading"),
        "outcome": tr("Outcome", "audit heading"),
        "reason": tr("Reason", "audit heading"),
        "claim": tr("Claim", "audit heading"),
        "actions": tr("Actions", "audit heading"),
        "invalid_replies": tr("Invalid replies", "audit heading"),
        "tree_requests": tr("Tree requests", "audit heading"),
        "model_calls": tr("Model calls", "audit heading"),
        "failed_requests": tr("Failed requests", "audit heading"),
        "calls_without_usage": tr("Calls without usage", "audit heading"),
        "tokens_in": tr("Tokens in", "audit heading"),
        "tokens_out": tr("Tokens out", "audit heading"),
        "recoveries": tr("Recoveries", "audit heading"),
        "interventions": tr("Interventions", "audit heading"),
        "cost": tr("Cost", "audit heading"),
        "seconds": tr("Seconds", "audit heading"),
        "recovery_id": tr("Recovery id", "audit heading"),
        "step": tr("Step", "audit heading"),
        "level": tr("Level", "audit heading"),
        "trigger": tr("Trigger", "audit heading"),
        "blocked_action": tr("Blocked action", "audit heading"),
        "changed_action": tr("Changed action", "audit heading"),
        "executed": tr("Executed", "audit heading"),
        "strict_rescue": tr("Strict rescue", "audit heading"),
        "change": tr("Change", "audit heading"),
        "a_outcome": tr("A outcome", "audit heading"),
        "b_outcome": tr("B outcome", "audit heading"),
        "a_reason": tr("A reason", "audit heading"),
        "b_reason": tr("B reason", "audit heading"),
        "a_actions": tr("A actions", "audit heading"),
        "b_actions": tr("B actions", "audit heading"),
        "a_model_calls": tr("A model calls", "audit heading"),
        "b_model_calls": tr("B model calls", "audit heading"),
    }


def _figures() -> dict[str, str]:
    return {
        "runs": tr("runs", "audit figure"),
        "outcomes": tr("outcomes", "audit figure"),
        "end reasons": tr("end reasons", "audit figure"),
        "claims of done": tr("claims of done", "audit figure"),
        "claims judged false": tr("claims judged false", "audit figure"),
        "actions": tr("actions", "audit figure"),
        "invalid replies": tr("invalid replies", "audit figure"),
        "tree requests": tr("tree requests", "audit figure"),
        "recoveries": tr("recoveries", "audit figure"),
        "recoveries without trace": tr("recoveries without trace", "audit figure"),
        "recoveries changed": tr("recoveries changed", "audit figure"),
        "recoveries executed": tr("recoveries executed", "audit figure"),
        "strict rescues": tr("strict rescues", "audit figure"),
        "interventions": tr("interventions", "audit figure"),
        "model calls": tr("model calls", "audit figure"),
        "failed requests": tr("failed requests", "audit figure"),
        "calls without usage": tr("calls without usage", "audit figure"),
        "tokens in": tr("tokens in", "audit figure"),
        "tokens out": tr("tokens out", "audit figure"),
        "cost": tr("cost", "audit figure"),
        "seconds": tr("seconds", "audit figure"),
    }


def _statuses() -> dict[str, str]:
    return {
        "running": tr("running", "audit status"),
        "done": tr("done", "audit status"),
        "passed": tr("passed", "audit status"),
        "healed": tr("healed", "audit status"),
        "flaky": tr("flaky", "audit status"),
        "failed": tr("failed", "audit status"),
        "stopped": tr("stopped", "audit status"),
        "could_not_run": tr("could_not_run", "audit status"),
        "interrupted": tr("interrupted", "audit status"),
        "ended": tr("ended", "audit status"),
    }


def _reasons() -> dict[str, str]:
    return {
        "operator": tr("operator", "end reason"),
        "risky": tr("risky", "end reason"),
        "unattended": tr("unattended", "end reason"),
        "question": tr("question", "end reason"),
        "gave_up": tr("gave_up", "end reason"),
        "unreadable": tr("unreadable", "end reason"),
        "max_steps": tr("max_steps", "end reason"),
        "max_seconds": tr("max_seconds", "end reason"),
        "max_tokens": tr("max_tokens", "end reason"),
        "repeated_action": tr("repeated_action", "end reason"),
        "no_new_evidence": tr("no_new_evidence", "end reason"),
        "recovery_exhausted": tr("recovery_exhausted", "end reason"),
        "differs": tr("differs", "end reason"),
        "assertion": tr("assertion", "end reason"),
        "not_found": tr("not_found", "end reason"),
        "action": tr("action", "end reason"),
        "reset": tr("reset", "end reason"),
        "no_app": tr("no_app", "end reason"),
        "no_tree": tr("no_tree", "end reason"),
        "variable": tr("variable", "end reason"),
        "pattern": tr("pattern", "end reason"),
        "file": tr("file", "end reason"),
        "endpoint": tr("endpoint", "end reason"),
        "refused": tr("refused", "end reason"),
        "phone": tr("phone", "end reason"),
        "log": tr("log", "end reason"),
        "crash": tr("crash", "end reason"),
        "official_success_without_agent_finish": tr("official_success_without_agent_finish", "end reason"),
    }


def _claims() -> dict[str, str]:
    return {
        "confirmed": tr("confirmed", "claim of done"),
        "unconfirmed": tr("unconfirmed", "claim of done"),
        "unchecked": tr("unchecked", "claim of done"),
    }


def _interventions() -> dict[str, str]:
    return {
        "by hand": tr("by hand", "intervention"),
        "hint": tr("hint", "intervention"),
        "overruled the runtime": tr("overruled the runtime", "intervention"),
        "edited": tr("edited", "intervention"),
        "rejected": tr("rejected", "intervention"),
        "answered": tr("answered", "intervention"),
        "stopped": tr("stopped", "intervention"),
    }


def _phases() -> dict[str, str]:
    return {
        "model": tr("model", "phase of a run"),
        "review": tr("review", "phase of a run"),
        "looking": tr("looking", "phase of a run"),
        "acting": tr("acting", "phase of a run"),
        "settling": tr("settling", "phase of a run"),
        "runtime's questions": tr("runtime's questions", "phase of a run"),
        "other": tr("other", "phase of a run"),
    }


def _changes() -> dict[str, str]:
    return {
        "only_a": tr("only_a", "comparison"),
        "only_b": tr("only_b", "comparison"),
        "not_judged": tr("not_judged", "comparison"),
        "both_succeeded": tr("both_succeeded", "comparison"),
        "assisted": tr("assisted", "comparison"),
        "both_failed": tr("both_failed", "comparison"),
        "improved": tr("improved", "comparison"),
        "regressed": tr("regressed", "comparison"),
    }


def _levels() -> dict[str, str]:
    return {
        "action": tr("action", "recovery level"),
        "subgoal": tr("subgoal", "recovery level"),
    }


def _triggers() -> dict[str, str]:
    return {
        "repeat": tr("repeat", "recovery trigger"),
        "cycle": tr("cycle", "recovery trigger"),
        "revisit": tr("revisit", "recovery trigger"),
        "stall": tr("stall", "recovery trigger"),
        "progress_stalled": tr("progress_stalled", "recovery trigger"),
        "progress_regressed": tr("progress_regressed", "recovery trigger"),
        "action_failed": tr("action_failed", "recovery trigger"),
    }


#: The CSV holds them all.
_MOST_ROWS = 1000


class AuditDialog(Dialog):
    """Shows the audit of sessions or trace files."""

    def __init__(
        self, parent: QWidget, sessions: Sessions, tasks: Tasks, ids: list[str], search: str | None
    ) -> None:
        super().__init__(parent, tr("Audit"), tr("Close"))
        self._sessions = sessions
        self._tasks = tasks
        #: The runs that can be chosen, by name.
        self._groups: dict[str, list[Account]] = {}
        self._wording = AuditLabels()
        #: As they are saved, with the English keys, and as they are shown.
        self._tables: list[Table] = []
        self._shown: list[Table] = []
        self.first, self.second = (
            named(tr("Runs", "noun"), QComboBox()),
            named(tr("Compared with"), QComboBox()),
        )
        self.second.addItem(tr("Nothing", "to compare with"))
        self.tabs = Choice((tr("Summary"), tr("Runs", "noun"), tr("Recoveries"), tr("Comparison")))
        self.table = named(tr("Figures"), QTableWidget())
        self.table.setShowGrid(False)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        traces = Button(
            tr("Add a folder of traces…"), lambda: tasks.start(self._add_traces()), icon="folder-outline"
        )
        choosing = row(
            Label("A", "neutral"),
            (self.first, 1),
            Label(tr("against B"), "neutral"),
            (self.second, 1),
            traces,
        )
        save = Button(tr("Save this table as CSV…"), lambda: tasks.start(self._save()))
        self.fill(choosing, row(self.tabs, STRETCH), (self.table, 1), beside=save)
        self.cancel.hide()
        self.resize(980, min(760, parent.window().height()))
        for box in (self.first, self.second):
            box.currentIndexChanged.connect(self._figure)
        self.tabs.chosen.connect(self._show)
        self._loading = tasks.start(self.load(tr("These sessions"), ids, search))
        self.finished.connect(lambda: self._loading.cancel())

    async def load(self, name: str, targets: list[str], search: str | None = None) -> None:
        try:
            runs = await accounts(self._sessions, targets, search)
        except TapdeckError as error:
            self.notice.set(str(error), "bad")
            return
        self.notice.set("")
        agents = dict.fromkeys(run.agent for run in runs if run.agent)
        parts = {
            tr("{name}: {value}", name=name, value=agent): [run for run in runs if run.agent == agent]
            for agent in agents
            if len(agents) > 1
        }
        for label, group in ({name: runs} | parts).items():
            new, self._groups[label] = label not in self._groups, group
            for box in (self.first, self.second) if new else ():
                box.addItem(label)
        if not self._groups[self.first.currentText()]:
            self.first.setCurrentText(name)
        self._figure()

    def _figure(self) -> None:
        against = self._groups.get(self.second.currentText()) if self.second.currentIndex() > 0 else None
        data = audit_figures(self._groups.get(self.first.currentText(), []), against)
        self._tables, self._shown = tables(data), tables(data, self._wording.value)
        self.tabs.buttons[-1].setEnabled(len(self._tables) == len(self.tabs.buttons))
        self.tabs.set_current(self.tabs.current if self.tabs.current < len(self._tables) else 0)
        self._show()

    def _show(self) -> None:
        table = self._shown[self.tabs.current]
        self.table.clear()
        self.table.setColumnCount(len(table.headings))
        self.table.setRowCount(min(_MOST_ROWS, len(table.rows)))
        self.table.setHorizontalHeaderLabels([self._wording.heading(name) for name in table.headings])
        for number, cells in enumerate(table.rows[:_MOST_ROWS]):
            for column, text in enumerate(cells):
                self.table.setItem(
                    number, column, QTableWidgetItem(short(text, 160 if self.tabs.current == 0 else 48))
                )
        self.table.resizeColumnsToContents()

    async def _add_traces(self) -> None:
        if folder := await choose_file(self, tr("Add a folder of traces"), Path.home(), ""):
            self._loading = self._tasks.start(self.load(folder.name, [str(folder)]))

    async def _save(self) -> None:
        table = self._tables[self.tabs.current]
        if path := await choose_file(
            self, tr("Save as CSV"), Path.home() / f"{table.title}.csv", tr("CSV (*.csv)"), save=True
        ):
            await asyncio.to_thread(write_atomic, path, table.csv().encode("utf-8-sig"), private=False)
