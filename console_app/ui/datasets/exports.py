"""The dialogs that export sessions as training data, and as contest cases."""

import asyncio
import threading
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from console_app.config.settings import load_settings, update_settings
from console_app.datasets.contest_cases import write_cases
from console_app.datasets.labels import LabelFilter, Selection, select
from console_app.datasets.sharegpt import write_dataset
from console_app.errors import BadInput, TapdeckError
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.ui.dialogs.base import Dialog, form
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import LayoutItem, column, named, row
from console_app.ui.widgets.text import Label, Prose
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.language import tr, tr_count

#: Sessions, or the folder of a benchmark run.
Chosen = Sequence[SessionRecord] | Path


class LabelFilterFields(QWidget):
    """The fields that say which of the chosen sessions' steps are wanted."""

    def __init__(self) -> None:
        super().__init__()
        self._ids: list[str] = []
        self._question = Label(tr("A recording, a replay or a case names no task. What was it?"), wrap=True)
        self.instruction = named(tr("Instruction"), QLineEdit(placeholderText=tr("Instruction")))
        self.person_only = QCheckBox(tr("Only steps that a person decided"))
        self.setLayout(column(self._question, self.instruction, self.person_only))

    def show_sessions(self, sessions: Sequence[SessionRecord]) -> None:
        if (ids := [session.id for session in sessions]) != self._ids:
            self._ids = ids
            self.instruction.clear()
        for part in (self._question, self.instruction):
            part.setVisible(any(session.kind != "run" for session in sessions))

    def show_run(self, folder: Path) -> None:
        self.show_sessions([])
        self._ids = [str(folder)]

    @property
    def wanted(self) -> LabelFilter:
        return LabelFilter(self._ids, self.instruction.text().strip(), self.person_only.isChecked())


class _ExportDialog(Dialog):
    """It stays open afterwards, to say what was written and what was left out."""

    def __init__(self, parent: QWidget, sessions: Sessions, tasks: Tasks, chosen: Chosen, title: str) -> None:
        super().__init__(parent, title, tr("Export"))
        self._sessions = sessions
        self._tasks = tasks
        self.closing = threading.Event()
        self.heading, self.choosing = Label(size=15, bold=True), LabelFilterFields()
        if isinstance(chosen, Path):
            self.heading.set(chosen.name)
            self.choosing.show_run(chosen)
        else:
            self.heading.set(tr_count(len(chosen), "{n} session", "{n} sessions"))
            self.choosing.show_sessions(chosen)
        self.folder = named(tr("Folder"), QLineEdit())
        self.folder_row = row((self.folder, 1), Button(tr("Choose…"), lambda: tasks.start(self._choose())))
        self.outcome = Prose(tallest=160)
        self.outcome.set("")
        self.setMinimumWidth(600)

    def lay_out(self, about: str, folder: str, *items: LayoutItem) -> None:
        self.folder.setText(str(user_documents_path() / folder))
        self.fill(self.heading, Label(about, "neutral", wrap=True), *items, self.outcome)

    async def write(self, selection: Selection, folder: Path) -> list[str]:
        """Returns what to say: the news, then any details."""
        raise NotImplementedError

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        # Qt does not make a window taller for wrapped text that appears in it.
        if event.type() == QEvent.Type.LayoutRequest and self.layout():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return handled

    def submit(self) -> None:
        if self.ok.isEnabled():
            self.ok.setEnabled(False)
            self.outcome.set("")
            self.notice.set(tr("Exporting…"), "hand")
            work = self._tasks.start(self._export())
            self.finished.connect(lambda: work.cancel())

    async def _export(self) -> None:
        try:
            if not (folder := self.folder.text().strip()):
                raise BadInput(tr("Choose a folder."))
            selection = await select(self._sessions, self.choosing.wanted)
            news, *details = await self.write(selection, Path(folder).expanduser())
        except TapdeckError as error:
            self.notice.set(str(error), "bad")
        except asyncio.CancelledError:
            self.closing.set()
            raise
        else:
            self.notice.set(news, "hand")
            self.outcome.set("\n".join(details))
            self.cancel.set_text(tr("Close"))
        finally:
            if not self.closing.is_set():
                self.ok.setEnabled(True)

    async def _choose(self) -> None:
        if folder := await choose_file(self, tr("Choose a folder."), user_documents_path(), ""):
            self.folder.setText(str(folder))


class DatasetDialog(_ExportDialog):
    """Exports sessions as training data."""

    def __init__(
        self, parent: QWidget, sessions: Sessions, tasks: Tasks, chosen: Chosen, dialect: str = ""
    ) -> None:
        super().__init__(parent, sessions, tasks, chosen, tr("Export training data"))
        self.kind, self.dialect = QComboBox(), QComboBox()
        self.kind.addItem(tr("Conversations, one for each step (SFT)"), "sft")
        self.kind.addItem(tr("Chosen and rejected pairs, from corrections (DPO)"), "pairs")
        for name in DIALECTS:
            self.dialect.addItem(name, name)
        self.dialect.setCurrentText(dialect or ("" if isinstance(chosen, Path) else chosen[0].dialect))
        self.longest = QSpinBox(maximum=8192, singleStep=256, suffix=tr(" px"))
        self.longest.setSpecialValueText(tr("The dialect's own"))
        self.lossless = QCheckBox(tr("From now on, log pictures without loss"))
        try:
            settings = load_settings()
            self.lossless.setChecked(settings.lossless_pictures)
            for profile in settings.profiles:
                self.dialect.addItem(tr("As the profile “{name}”", name=profile.name), profile)
        except TapdeckError:
            self.lossless.setEnabled(False)  # The window has said what is wrong with the file.
        self.lossless.toggled.connect(self._keep_lossless)
        fields = form(
            (tr("Format"), self.kind),
            (tr("Dialect"), self.dialect),
            (tr("Longest side"), self.longest),
            (tr("Folder"), self.folder_row),
        )
        about = tr(
            "For LLaMA-Factory, in a dialect's own prompt, syntax and coordinates. Secrets are left out."
        )
        self.lay_out(about, "Tapdeck dataset", fields, self.choosing, self.lossless)

    async def write(self, selection: Selection, folder: Path) -> list[str]:
        how = self.kind.currentData(), self.dialect.currentData(), self.longest.value()
        written = await asyncio.to_thread(write_dataset, selection, folder, *how, self.closing.is_set)
        news = tr(
            "Saved {path}. Examples: {n}, of which a person decided {person}.",
            path=written.file,
            n=written.examples,
            person=written.decided_by["person"],
        )
        return [
            news,
            *selection.omissions(),
            tr("Give LLaMA-Factory these settings:"),
            *written.training_lines,
        ]

    def _keep_lossless(self, wanted: bool) -> None:
        try:
            update_settings(lossless_pictures=wanted)
        except TapdeckError as error:
            self.notice.set(str(error), "bad")


class ContestDialog(_ExportDialog):
    """Exports sessions as contest cases."""

    def __init__(
        self, parent: QWidget, sessions: Sessions, tasks: Tasks, chosen: Sequence[SessionRecord]
    ) -> None:
        super().__init__(parent, sessions, tasks, chosen, tr("Export contest cases"))
        self.choosing.person_only.hide()
        about = tr(
            "Each session becomes a folder of screenshots with a ref.json, for the ZTE contest's runner."
        )
        self.lay_out(about, "Tapdeck contest cases", form((tr("Folder"), self.folder_row)), self.choosing)

    async def write(self, selection: Selection, folder: Path) -> list[str]:
        cases, warnings = await asyncio.to_thread(write_cases, selection, folder)
        return [tr("Saved {path}.", path=cases[0] if len(cases) == 1 else folder), *warnings]
