"""The window's background tasks: none is forgotten, and none fails in silence."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import QObject, Signal

from console_app.errors import TapdeckError


class Tasks(QObject):
    #: A message for the operator.
    failed = Signal(str)
    #: The same, when it is only news.
    told = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        task = asyncio.ensure_future(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    def report(self, error: BaseException) -> None:
        if isinstance(error, TapdeckError):
            self.failed.emit(str(error))
        else:
            logging.getLogger(__name__).error("Unexpected error", exc_info=error)
            self.failed.emit(
                f"Unexpected error ({type(error).__name__}). See tapdeck.log in the data folder."
            )

    async def close(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.report(error)
