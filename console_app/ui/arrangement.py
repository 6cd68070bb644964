"""Remembers the window's place and the widths of its panes."""

import contextlib

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QWidget

from console_app.errors import TapdeckError
from console_app.ui.state.preferences import Preferences


class Arrangement:
    def __init__(self, window: QWidget, preferences: Preferences) -> None:
        self._window = window
        self._preferences = preferences
        self._splitters: dict[str, QSplitter] = {}

    def keep(self, name: str, splitter: QSplitter) -> None:
        self._splitters[name] = splitter
        splitter.restoreState(self._saved(name))

    def restore(self) -> bool:
        """Whether there was a place to go back to. Qt moves a window whose screen has gone."""
        return self._window.restoreGeometry(self._saved("window"))

    def save(self) -> None:
        states = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        states["window"] = self._window.saveGeometry()
        layout = {name: bytes(state.toBase64().data()).decode() for name, state in states.items()}
        with contextlib.suppress(TapdeckError):  # It is not worth keeping the window open for.
            self._preferences.save(layout=self._preferences.settings.layout | layout)

    def _saved(self, name: str) -> QByteArray:
        return QByteArray.fromBase64(
            self._preferences.settings.layout.get(name, "").encode("ascii", "ignore")
        )
