"""Remembers the window's place and the widths of its panes."""

import contextlib

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QWidget

from console_app.errors import TapdeckError
from console_app.ui.state.preferences import Preferences


class Arrangement:
    def __init__(self, window: QWidget, preferences: Preferences, **splitters: QSplitter) -> None:
        self._window = window
        self._preferences = preferences
        self._splitters = splitters

    def restore(self) -> bool:
        """Whether there was a place to go back to. Qt moves a window whose screen has gone."""
        saved = {
            k: QByteArray.fromBase64(v.encode("ascii", "ignore"))
            for k, v in self._preferences.settings.layout.items()
        }
        for name in saved.keys() & self._splitters.keys():
            self._splitters[name].restoreState(saved[name])
        return "window" in saved and self._window.restoreGeometry(saved["window"])

    def save(self) -> None:
        states = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        states["window"] = self._window.saveGeometry()
        with contextlib.suppress(TapdeckError):  # It is not worth keeping the window open for.
            self._preferences.save(
                layout={name: bytes(state.toBase64().data()).decode() for name, state in states.items()}
            )
