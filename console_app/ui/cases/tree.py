"""The folder's files as a tree, each case with its latest result."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from console_app.flows.catalogue import MOST_FILES, Entry, changed_since, natural, read_entries, stamps
from console_app.flows.data_table import MOST_ROWS, SUFFIX, latest_by_row
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.status_text import StatusText, session_state
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import column, named
from console_app.ui.widgets.text import Label, tooltip
from console_app.ui.widgets.theme import colour, font
from tapdeck_agents.language import tr, tr_count

_WORST_FIRST = ("bad", "waiting", "neutral", "hand", "edited", "good")
#: Above so many files, a folder opens with its sub-folders closed.
_FEW = 24
_PATH = Qt.ItemDataRole.UserRole
_SESSION = Qt.ItemDataRole.UserRole + 1


class CaseTree(QWidget):
    """The flows in the chosen folder."""

    #: A file's path.
    picked = Signal(object)
    #: The id of the session that a row of a data table came to.
    row_opened = Signal(str)

    def __init__(self, sessions: Sessions) -> None:
        super().__init__()
        self._sessions = sessions
        self.folder = Path()
        self.entries: dict[Path, Entry] = {}
        self.items: dict[Path, QTreeWidgetItem] = {}
        self._results: dict[Path, list[SessionRecord | None]] = {}
        #: The ids of the results that were earned with files that have changed since.
        self._outdated: set[str] = set()
        self._stamps: object = None
        self._unsaved: set[Path] = set()
        self._current: Path | None = None
        self._refreshing = asyncio.Lock()
        self.search = named(tr("Filter"), QLineEdit(placeholderText=tr("Filter by name or tag")))
        self.search.setClearButtonEnabled(True)
        self.tree = named(tr("Cases"), QTreeWidget(columnCount=2))
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(14)
        self.tree.setStyleSheet("QTreeView::item { padding: 4px 0; }")
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(0)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.remark = Label(tone="neutral", size=12, wrap=True)
        self.setLayout(column(self.search, (self.tree, 1), self.remark))
        self.search.textChanged.connect(self._filter)
        self.tree.currentItemChanged.connect(self._chosen)
        self.tree.itemActivated.connect(
            lambda item: self.row_opened.emit(run) if (run := item.data(0, _SESSION)) else None
        )

    @property
    def targets(self) -> list[Path]:
        """What Run all runs. Only the folder as a whole has its config.yaml's order."""
        if not self.search.text().strip():
            return [self.folder]
        return [p for p, entry in self.entries.items() if entry.is_case and not self.items[p].isHidden()]

    @property
    def chosen_folder(self) -> Path:
        item = self.tree.currentItem()
        path: Path = item.data(0, _PATH) if item else self.folder
        return path.parent if path in self.entries else path

    async def refresh(self, folder: Path, *, results: bool) -> None:
        """Reads only what has changed on the disk."""
        async with self._refreshing:
            found = await asyncio.to_thread(stamps, folder)
            if changed := (folder, found) != self._stamps:
                paths = sorted(found, key=lambda path: _order(path.relative_to(folder)))
                if folder != self.folder or paths != list(self.entries):
                    self._build(folder, paths)
                read = {e.path: e for e in await asyncio.to_thread(read_entries, folder, paths)}
                self.entries, self._stamps = {path: read[path] for path in paths}, (folder, found)
            if changed or results:
                latest = {p: await self._latest(e) for p, e in self.entries.items() if e.flow}
                runs = [(self.entries[path], run) for path, own in latest.items() for run in own if run]
                read_at = await self._sessions.read_at([run for _, run in runs])
                self._outdated = await asyncio.to_thread(
                    lambda: {run.id for entry, run in runs if changed_since(entry, read_at[run.id])}
                )
                self._results = latest
                self._describe()
                self._filter()

    @property
    def results(self) -> dict[Path, list[SessionRecord]]:
        """The latest of each case, or of each of its rows."""
        return {path: list(filter(None, runs)) for path, runs in self._results.items()}

    def choose(self, path: Path | None) -> None:
        """Show it as the chosen one, without picking it."""
        self._current = path
        if path in self.items:
            self.tree.blockSignals(True)
            self.tree.setCurrentItem(self.items[path])
            self.tree.blockSignals(False)

    def show_unsaved(self, paths: set[Path]) -> None:
        if paths != self._unsaved:
            self._unsaved = paths
            self._describe()

    def state(self, path: Path) -> StatusText:
        entry = self.entries[path]
        if entry.problems:
            return StatusText("bad", tr_count(len(entry.problems), "{n} problem", "{n} problems"))
        if entry.flow is None:
            return StatusText("neutral", "")
        if entry.callers and not entry.is_case:
            return StatusText("neutral", tr("Sub-flow"))
        states = list(map(self._state, self._results.get(path, [None])))
        tone, words = min(states, key=lambda state: _WORST_FIRST.index(state.tone))
        words = words if entry.is_case else tr("{state} · left out of Run all", state=words)
        if entry.has_check:
            return StatusText(tone, words)
        return StatusText("edited" if tone == "good" else tone, tr("{state} · no check", state=words))

    def _state(self, run: SessionRecord | None) -> StatusText:
        if run is None:
            return StatusText("waiting", tr("Never run"))
        tone, words = state = session_state(run)
        if run.id not in self._outdated:
            return state
        return StatusText(tone if tone == "bad" else "waiting", tr("{state} · changed since", state=words))

    async def _latest(self, entry: Entry) -> list[SessionRecord | None]:
        if entry.rows:
            return latest_by_row(await self._sessions.history(entry.path, 2 * MOST_ROWS), entry.rows)
        return [await self._sessions.result(entry.path)]

    def _build(self, folder: Path, paths: list[Path]) -> None:
        was_open = {path: item.isExpanded() for path, item in self.items.items()}
        self.folder, self.items = folder, {}
        self.entries = {path: self.entries.get(path, Entry(path)) for path in paths}
        self.tree.blockSignals(True)
        self.tree.clear()
        for path in paths:
            for part in (*reversed([p for p in path.parents if folder in p.parents]), path):
                if part not in self.items:
                    item = self.items[part] = QTreeWidgetItem(
                        self.items.get(part.parent) or self.tree, [part.name]
                    )
                    item.setData(0, _PATH, part)
                    item.setFont(1, font(11))
                    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    item.setExpanded(was_open.get(part, len(paths) <= _FEW))
        self.tree.blockSignals(False)
        self.remark.set(tr("Only the first {n} files are shown.", n=MOST_FILES) * (len(paths) > MOST_FILES))
        self._describe()
        self.choose(self._current)

    def _describe(self) -> None:
        failing: set[Path] = set()
        for path, entry in self.entries.items():
            item, (tone, words) = self.items[path], self.state(path)
            part = entry.callers and not entry.is_case
            name = "cog-outline" if entry.config else "subdirectory-arrow-right" if part else ""
            if entry.problems or not name:
                name = "close" if tone == "bad" and not entry.problems else TONE_ICONS[tone]
            item.setIcon(
                0,
                icon(name, "neutral" if tone == "waiting" else tone)
                if words or entry.config
                else icon("file-outline", "neutral"),
            )
            item.setText(0, path.name if entry.config else path.stem)
            rows = tr_count(len(entry.rows), "{n} row", "{n} rows") if entry.rows else ""
            brief = "" if entry.has_check or part else tr("no check")
            if any(run and run.id in self._outdated for run in self._results.get(path, ())):
                rows = tr("changed", "since its last run")
            unsaved = self._unsaved & {path, path.with_name(path.stem + SUFFIX)}
            item.setText(1, tr("unsaved") if unsaved else rows or brief)
            item.setFirstColumnSpanned(not item.text(1))
            item.setForeground(1, colour("edited" if unsaved else "neutral"))
            about = (entry.flow.title, ", ".join(entry.flow.tags)) if entry.flow else ()
            item.setToolTip(0, tooltip("\n".join(filter(None, (words, *about, entry.left_out)))))
            item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, words)
            self._describe_rows(item, self._results.get(path, []) if entry.rows else [])
            failing.update(path.parents if tone == "bad" else ())
        for path in self.items.keys() - self.entries.keys():
            self.items[path].setIcon(
                0,
                icon(
                    *(("folder-alert-outline", "bad") if path in failing else ("folder-outline", "neutral"))
                ),
            )

    def _describe_rows(self, item: QTreeWidgetItem, runs: list[SessionRecord | None]) -> None:
        while item.childCount() > len(runs):
            item.takeChild(item.childCount() - 1)
        for number, run in enumerate(runs):
            child, (tone, words) = item.child(number) or QTreeWidgetItem(item), self._state(run)
            child.setFirstColumnSpanned(True)
            child.setText(0, f"{number + 1} · {words}")
            child.setIcon(
                0,
                icon(
                    "close" if tone == "bad" else TONE_ICONS[tone], "neutral" if tone == "waiting" else tone
                ),
            )
            child.setToolTip(0, tooltip(run.message if run else ""))
            child.setData(0, _PATH, item.data(0, _PATH))
            child.setData(0, _SESSION, run.id if run else "")

    def _chosen(self, item: QTreeWidgetItem | None) -> None:
        if item and (path := item.data(0, _PATH)) in self.entries and path != self._current:
            self.picked.emit(path)

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        shown = {part for path in self._matching(words) for part in (path, *path.parents)}
        for path, item in self.items.items():
            item.setHidden(path not in shown)
            if words and path not in self.entries:
                item.setExpanded(True)

    def _matching(self, words: list[str]) -> Iterator[Path]:
        for path, entry in self.entries.items():
            about = (entry.flow.title, *entry.flow.tags) if entry.flow else ()
            text = " ".join((path.relative_to(self.folder).as_posix(), *about)).casefold()
            if all(word in text for word in words):
                yield path


def _order(path: Path) -> list[tuple[bool, list[tuple[int, str]], str]]:
    """Folders come before files."""
    return [
        *((False, natural(name), name) for name in path.parts[:-1]),
        (True, natural(path.stem), path.name),
    ]
