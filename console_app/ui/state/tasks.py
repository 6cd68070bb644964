"""The window's background tasks: none is forgotten, and none fails in silence."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import QObject, Signal

from console_app.config.crash_log import log_unexpected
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
        """From any thread."""
        self.failed.emit(str(error) if isinstance(error, TapdeckError) else log_unexpected(error))

    async def close(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.report(error)
