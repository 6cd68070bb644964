"""What can be sent to somebody about a session that has ended, and its video."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from platformdirs import user_documents_path
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from console_app.config.files import write_atomic
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.status_text import video_words
from console_app.ui.dialogs.questions import choose_file
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button, MenuButton, add_item
from console_app.ui.widgets.layout import STRETCH, row
from tapdeck_agents.language import tr


class EvidenceBar(QWidget):
    """Plays a session's video and shares the session. It hides itself until that has ended."""

    def __init__(self, sessions: Sessions, tasks: Tasks) -> None:
        super().__init__()
        self._sessions, self._tasks = sessions, tasks
        self._session: SessionRecord | None = None
        #: The step at which the video opens.
        self.step = 0
        self.video = Button(tr("Video"), lambda: tasks.start(self._play()), icon="play-box-outline")
        self.share = MenuButton(
            tr("Share"),
            lambda menu: self.fill(menu, self._session) if self._session else None,
            icon="share-variant-outline",
        )
        self.share.set_text(tr("Share"))
        self.setLayout(row(self.video, self.share, STRETCH, margins=(0, 4, 0, 0)))
        self.hide()

    def show_session(self, session: SessionRecord) -> None:
        if self._session is None or self._session.id != session.id:
            self.step = 0
        self._session = session
        self.video.setVisible(session.video is not None)
        self.setVisible(session.status != "running")

    def fill(self, menu: QMenu, session: SessionRecord) -> None:
        """Add the ways to share a session to any menu."""

        def item(text: str, work: Callable[[SessionRecord], Coroutine[Any, Any, None]]) -> None:
            add_item(menu, text, lambda: self._tasks.start(work(session)))

        item(tr("Copy steps to reproduce"), self._copy_steps)
        item(tr("Bundle for a developer…"), self._save_bundle)
        item(tr("Flow that reproduces it…"), self._save_flow)
        if session.video:
            item(tr("Video file…"), self._save_video)

    # The window starts without what these import.

    async def _play(self) -> None:
        from console_app.ui.panes.video_player import VideoPlayer

        if session := self._session:
            steps = await self._sessions.steps(session.id, prompts=False)
            video = await self._sessions.video(session.id)
            await VideoPlayer(self.window(), self._tasks, session, steps, video).run(self.step)

    async def _copy_steps(self, session: SessionRecord) -> None:
        from console_app.bundles.reproduction import steps_to_reproduce

        QGuiApplication.clipboard().setText(await steps_to_reproduce(self._sessions, session.id))
        self._tasks.told.emit(tr("The steps to reproduce are on the clipboard."))

    async def _save_bundle(self, session: SessionRecord) -> None:
        from console_app.bundles.writing import export_bundle

        if path := await self._choose(session, ".zip", tr("Bundles (*.zip)")):
            self._saved(path, await export_bundle(self._sessions, session.id, path))

    async def _save_flow(self, session: SessionRecord) -> None:
        from console_app.bundles.reproduction import export_flow

        if path := await self._choose(session, ".yaml", tr("Flows (*.yaml)")):
            self._saved(path, await export_flow(self._sessions, session.id, path))

    async def _save_video(self, session: SessionRecord) -> None:
        if path := await self._choose(session, ".mp4", tr("Videos (*.mp4)")):
            await asyncio.to_thread(write_atomic, path, await self._sessions.video(session.id), private=False)
            self._saved(path, [video_words(session)])

    async def _choose(self, session: SessionRecord, suffix: str, kinds: str) -> Path | None:
        start = user_documents_path() / f"tapdeck-{session.id}{suffix}"
        return await choose_file(self.window(), tr("Share"), start, kinds, save=True)

    def _saved(self, path: Path, notes: list[str]) -> None:
        self._tasks.told.emit(" ".join([tr("Saved {path}.", path=path), *notes]).strip())
