"""The settings as the window holds them."""

from pathlib import Path
from typing import Any

from platformdirs import user_documents_path
from PySide6.QtCore import QObject, Signal

from console_app.config.logs import set_debug_log
from console_app.config.settings import Settings, load_settings, update_settings
from console_app.errors import TapdeckError
from console_app.ui.state.tasks import Tasks


class Preferences(QObject):
    """The settings as the window holds them."""

    changed = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        #: Why the file could not be read. The defaults then serve, and the file is left as it is.
        self.problem = ""
        try:
            self.settings = load_settings()
        except TapdeckError as error:
            self.settings, self.problem = Settings(), str(error)
        self._follow_debug_log()
        self.changed.connect(self._follow_debug_log)

    @property
    def case_folder(self) -> Path:
        return Path(self.settings.case_folder or user_documents_path() / "Tapdeck cases")

    def save(self, **changes: Any) -> None:
        """Raises TapdeckError, and then changes nothing."""
        self.settings = update_settings(**changes)
        self.changed.emit()

    def choose(self, **changes: Any) -> None:
        """For a choice that should hold until the window closes even if it cannot be saved."""
        try:
            self.save(**changes)
        except TapdeckError as error:
            self.settings = self.settings.model_copy(update=changes)
            self.changed.emit()
            self._tasks.report(error)

    def set_nickname(self, serial: str, nickname: str) -> None:
        self.choose(nicknames=self.settings.with_nickname(serial, nickname))

    def _follow_debug_log(self) -> None:
        try:
            set_debug_log(self.settings.debug_log)
        except TapdeckError as error:
            self._tasks.report(error)
