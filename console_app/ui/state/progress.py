"""Passes what a session reports on to the window."""

import time
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from console_app.session.log import SessionListener
from console_app.session.observation import Observation
from console_app.store.records import EventRecord, SessionRecord, StepRecord


class Retry(NamedTuple):
    """A request to the model that is waiting to be sent again."""

    seconds: int
    cause: str
    give_up: Callable[[], None]


class Progress(QObject):
    """What the running session reports, as Qt signals."""

    #: A new session has begun.
    began = Signal()
    #: The session's own fields, or what it is doing.
    changed = Signal()
    step_changed = Signal(object)
    steps_dropped = Signal(int)
    event_logged = Signal(object)
    #: More of the model's reply has come.
    reply_grew = Signal()
    #: A screen's number and its view.
    screen_logged = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        #: The running session, or the last one.
        self.session: SessionRecord | None = None
        self.activity = ""
        #: When it began, by `time.monotonic`.
        self.since = time.monotonic()
        self.reply = ""
        #: The package on the last screen that a session saw.
        self.app = ""
        #: The request that waits to be sent again.
        self.retry: Retry | None = None
        self.listener: SessionListener = _Relay(self)
        #: Delays the news of an activity. One that is over by then could not have been read, and showing
        #: it would have held up the step.
        self.announcing = QTimer(self, singleShot=True, interval=80)
        self.announcing.timeout.connect(self.changed)

    @property
    def running(self) -> bool:
        return self.session is not None and self.session.status == "running"


class _Relay(SessionListener):
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def session_changed(self, session: SessionRecord) -> None:
        progress = self._progress
        earlier, progress.session = progress.session, session
        if earlier is None or earlier.id != session.id:
            progress.activity = ""
            progress.began.emit()
        progress.changed.emit()

    def doing(self, activity: str) -> None:
        self._progress.activity, self._progress.reply = activity, ""
        self._progress.since = time.monotonic()
        if not self._progress.announcing.isActive():
            self._progress.announcing.start()

    def step_changed(self, step: StepRecord) -> None:
        self._progress.step_changed.emit(step)

    def event_logged(self, event: EventRecord) -> None:
        self._progress.event_logged.emit(event)

    def reply_grew(self, text: str) -> None:
        self._progress.reply = text
        self._progress.reply_grew.emit()

    def retrying(self, seconds: int, cause: str, give_up: Callable[[], None]) -> None:
        self._progress.retry, self._progress.reply = Retry(seconds, cause, give_up) if seconds else None, ""
        self._progress.changed.emit()

    def steps_dropped(self, last_kept: int) -> None:
        self._progress.steps_dropped.emit(last_kept)

    def screen_logged(self, number: int, view: Observation) -> None:
        self._progress.app = view.app
        self._progress.screen_logged.emit(number, view)
