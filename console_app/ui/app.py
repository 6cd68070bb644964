"""Runs the window, with asyncio on Qt's event loop."""

import asyncio
import signal
import sys
import threading
from collections.abc import AsyncGenerator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import qasync
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from console_app.clock import Clock
from console_app.config.paths import home
from console_app.ui.tuning import after_start
from console_app.ui.window import Window

_SIZE = QSize(1440, 900)
_TITLE_BAR = 48


def make_loop(app: QApplication) -> asyncio.AbstractEventLoop:
    loop: asyncio.AbstractEventLoop = qasync.QEventLoop(app)
    loop.set_default_executor(ThreadPoolExecutor(8, "tapdeck-work"))
    asyncio.set_event_loop(loop)

    def finish(generator: AsyncGenerator[Any, Any]) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(loop.create_task, generator.aclose())

    # asyncio.run closes an async generator that was left early. qasync does not.
    sys.set_asyncgen_hooks(finalizer=finish)
    # Clean-up is asynchronous, and would be cut short if Qt quit with the window.
    app.setQuitOnLastWindowClosed(False)
    return loop


def run_window() -> None:
    home()  # Without a data folder, say so before any window opens.
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Tapdeck")
    loop = make_loop(app)
    window = Window(app, Clock())
    room = app.primaryScreen().availableSize()
    window.resize(_SIZE.boundedTo(room))
    roomy = room.width() > _SIZE.width() and room.height() > _SIZE.height() + _TITLE_BAR
    if window.arrangement.restore() or roomy:
        window.show()
    else:
        window.showMaximized()

    def report(error: BaseException | None) -> None:
        if error:
            window.tasks.report(error)

    sys.excepthook = lambda _, error, __: report(error)
    threading.excepthook = lambda hook: report(hook.exc_value)
    loop.set_exception_handler(lambda _, context: report(context.get("exception")))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(window.close))
    after_start()
    try:
        loop.run_until_complete(window.serve())
    finally:
        loop.close()
