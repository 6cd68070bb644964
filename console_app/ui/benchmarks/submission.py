"""Asks for the contest's agent_base.py, and saves a submission."""

import asyncio
from pathlib import Path

from PySide6.QtWidgets import QWidget

from console_app.suites.contest.submission import write_submission
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.language import tr


async def save_submission(parent: QWidget, tasks: Tasks) -> None:
    title = tr("Choose the contest's agent_base.py")
    if not (base := await choose_file(parent, title, Path.home(), tr("Python files (*.py)"))):
        return
    start, kinds = Path.home() / "submission.zip", tr("ZIP files (*.zip)")
    if output := await choose_file(parent, tr("Save the submission"), start, kinds, save=True):
        await asyncio.to_thread(write_submission, base, output)
        tasks.told.emit(tr("Saved {path}.", path=output))
