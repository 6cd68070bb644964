import asyncio
import threading

import pytest
from PySide6.QtCore import QEvent

from console_app.ui.app import make_loop
from tapdeck_agents.language import install


@pytest.fixture(autouse=True)
def qt_loop(qapp, caplog):
    """Also fails a test that leaves a task, a window or a picture's thread behind, or logs an error."""
    loop = make_loop(qapp)
    yield loop
    tasks = asyncio.all_tasks(loop)
    loop.close()
    install(None)
    asyncio.set_event_loop(None)
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert tasks == set()
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []
    assert [t.name for t in threading.enumerate() if t.name in ("tapdeck-scaler", "tapdeck-video")] == []
    assert [r.exc_text or r.message for r in caplog.get_records("call") if r.levelname == "ERROR"] == []
