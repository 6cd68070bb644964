"""Plays a session's video beside its steps."""

import asyncio
import time
from bisect import bisect_right

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QSlider, QWidget

from console_app.screen.frames import Feed
from console_app.screen.video import decode
from console_app.store.records import SessionRecord, StepRecord, step_times
from console_app.store.status_text import clock_words, session_title, step_state, video_words
from console_app.ui.dialogs.base import Dialog
from console_app.ui.phone.canvas import Canvas
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.icons import TONE_ICONS, icon
from console_app.ui.widgets.layout import named, row
from console_app.ui.widgets.text import Label
from tapdeck_agents.language import tr

_TICK = 0.05


class VideoPlayer(Dialog):
    """The video with its steps. A click on a step goes to its moment."""

    def __init__(
        self, parent: QWidget, tasks: Tasks, session: SessionRecord, steps: list[StepRecord], video: bytes
    ) -> None:
        super().__init__(parent, session_title(session), tr("Close"))
        assert session.video
        self._tasks, self._video, self._seconds = tasks, video, session.video["seconds"]
        times = step_times(session.video, steps)
        self._times = [times[step.number] for step in steps]
        self._playing: asyncio.Task[None] | None = None
        self._feed = Feed()
        #: The second that is on show.
        self.position = 0.0
        self.paused = True
        self.canvas = Canvas()
        self.canvas.setMinimumSize(280, 280)
        self.canvas.watch(self._feed)
        self.steps = named(tr("Steps"), QListWidget())
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for row_, step in enumerate(steps):
            tone = step_state(step).tone
            self.steps.addItem(f"{clock_words(times[step.number])}   {step.number}. {step.title}")
            self.steps.item(row_).setIcon(icon(TONE_ICONS[tone], tone))
            self.steps.item(row_).setSizeHint(QSize(0, 36))
        self.play = Button("", lambda: self.go_to(self._resume_at(), paused=not self.paused))
        self.play.setFixedWidth(96)
        self.slider = named(tr("Position"), QSlider(Qt.Orientation.Horizontal))
        self.slider.setRange(0, round(self._seconds * 1000))
        self.slider.setSingleStep(200)
        self.slider.setPageStep(2000)
        self.clock = Label(tone="neutral")
        self.fill(
            (row((self.canvas, 1), (self.steps, 1), gap=16), 1), row(self.play, (self.slider, 1), self.clock)
        )
        self.notice.set(video_words(session), "hand")
        self.cancel.hide()
        self.resize(800, 680)
        self.slider.valueChanged.connect(lambda value: self.go_to(value / 1000, paused=self.paused))
        self.steps.currentRowChanged.connect(self._go_to_row)
        self.steps.clicked.connect(lambda index: self._go_to_row(index.row()))
        self._closed = asyncio.Event()
        self.finished.connect(self._release)

    async def run(self, step: int) -> None:
        """Play from the step with this number, until it is closed or the window is."""
        self.show()
        self.go_to(self._times[step - 1] if 1 < step <= len(self._times) else 0, paused=False)
        try:
            await self._closed.wait()
        finally:
            if not self._closed.is_set():
                self.reject()

    def _go_to_row(self, index: int) -> None:
        if index >= 0:
            self.go_to(self._times[index], paused=self.paused)

    def go_to(self, seconds: float, *, paused: bool) -> None:
        if self._playing:
            self._playing.cancel()
        self._set_paused(paused)
        self._show(seconds)
        self._playing = self._tasks.start(self._play(seconds))

    def _resume_at(self) -> float:
        return 0 if self.position >= self._seconds else self.position

    async def _play(self, start: float) -> None:
        frames, began = decode(self._video, start), None
        while timed := await asyncio.to_thread(next, frames, None):
            if began is not None:
                await self._wait(began, timed.seconds)
            self._feed.publish(timed.frame)
            if self.paused:
                return
            began = began or time.monotonic() - start
        self._show(self._seconds)
        self._set_paused(True)

    async def _wait(self, began: float, until: float) -> None:
        while (now := time.monotonic() - began) < until:
            await asyncio.sleep(min(_TICK, until - now))
            self._show(min(until, time.monotonic() - began))

    def _set_paused(self, paused: bool) -> None:
        self.paused = paused
        self.play.set_text(tr("Play") if paused else tr("Pause"))
        self.play.set_icon("play" if paused else "pause")

    def _show(self, seconds: float) -> None:
        self.position = seconds
        self.clock.setText(f"{clock_words(seconds)} / {clock_words(self._seconds)}")
        with QSignalBlocker(self.slider), QSignalBlocker(self.steps):
            if not self.slider.isSliderDown():
                self.slider.setValue(round(seconds * 1000))
            self.steps.setCurrentRow(bisect_right(self._times, seconds) - 1)

    def _release(self) -> None:
        if self._playing:
            self._playing.cancel()
        self.canvas.watch(None)
        self._closed.set()
