"""The table of logged sessions."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from console_app.store.reader import Summary
from console_app.store.records import SessionRecord
from console_app.store.wording import session_state, session_title, started
from console_app.ui.look.icons import TONE_ICONS, icon
from console_app.ui.look.theme import colour
from console_app.ui.panes.step_row import Index
from tapdeck_agents.language import later, tr

#: Each heading with its width; the instruction takes what is left.
_COLUMNS = (
    (later("Result"), 170),
    (later("Instruction"), 0),
    (later("Steps"), 70),
    (later("Phone"), 150),
    (later("Agent"), 130),
    (later("Started"), 150),
    (later("Session"), 100),
)


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[Summary] = []

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.found)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(_COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        horizontal = orientation == Qt.Orientation.Horizontal
        return tr(_COLUMNS[section][0]) if horizontal and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        summary, column = self.found[index.row()], index.column()
        session = summary.session
        tone, words = session_state(session)
        if role == Qt.ItemDataRole.DisplayRole:
            rest = (session.device_name, session.agent, started(session), session.id)
            return (words, session_title(session), str(summary.steps), *rest)[column]
        if role == Qt.ItemDataRole.ForegroundRole:
            return colour((tone, "text", "neutral")[min(column, 2)])
        return (
            icon(TONE_ICONS[tone], tone) if role == Qt.ItemDataRole.DecorationRole and column == 0 else None
        )


class SessionTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(tr("Sessions"))
        self._model = _Model()
        self.setModel(self._model)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(40)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for column, (_, width) in enumerate(_COLUMNS):
            if width:
                header.resizeSection(column, width)
            else:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def show_sessions(self, found: list[Summary]) -> None:
        kept = {session.id for session in self.chosen()}
        self._model.beginResetModel()
        self._model.found = found
        self._model.endResetModel()
        self.selectRow(next((n for n, summary in enumerate(found) if summary.session.id in kept), 0))

    def chosen(self) -> list[SessionRecord]:
        return [self._model.found[index.row()].session for index in self.selectionModel().selectedRows()]
