"""A session's steps as they happen: masked, written to the log, and shown to whoever watches."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Unpack
from weakref import WeakKeyDictionary

from console_app.screen.ocr_tree import LazyWords
from console_app.session.observation import Observation
from console_app.session.redaction import Exposure
from console_app.session.secrets import Secrets
from console_app.store.database import Store
from console_app.store.masking import masked_event, masked_session, masked_step
from console_app.store.records import (
    EventRecord,
    SessionRecord,
    Source,
    StepFields,
    StepRecord,
    Usage,
    VideoInfo,
    timestamp,
    usage,
)
from console_app.store.writer import SessionWriter


class SessionListener:
    """A front end. It is given masked copies, and may keep them."""

    def step_changed(self, step: StepRecord) -> None: ...

    def event_logged(self, event: EventRecord) -> None: ...

    def reply_grew(self, text: str) -> None: ...

    def retrying(self, seconds: int, cause: str, give_up: Callable[[], None]) -> None:
        """Called each second until the request is sent again, and with 0 when the wait is over."""

    def steps_dropped(self, last_kept: int) -> None: ...

    def screen_logged(self, number: int, observation: Observation) -> None: ...

    def session_changed(self, session: SessionRecord) -> None: ...

    def doing(self, activity: str) -> None:
        """One of "looking", "thinking", "acting" and "settling"."""


class LoggedScreen(NamedTuple):
    """When a screen was logged, and whose it was."""

    at: str
    app: str


class SessionLog:
    """A session's steps as they happen. It masks them, writes them, and tells the listener."""

    def __init__(
        self, store: Store, session: SessionRecord, secrets: Secrets, listener: SessionListener
    ) -> None:
        self.session = session
        self.steps: list[StepRecord] = []
        self.events: list[EventRecord] = []
        #: Every app that a logged screen showed.
        self.apps: set[str] = set()
        self.screens: dict[int, LoggedScreen] = {}
        self._writer = SessionWriter(store, session.id)
        self._secrets = secrets
        self._listener = listener
        self._numbers: WeakKeyDictionary[Observation, int] = WeakKeyDictionary()
        self._exposures: dict[int, tuple[Exposure, LazyWords]] = {}

    async def open(self) -> None:
        await self._writer.open(self.masked_session())
        self._listener.session_changed(self.masked_session())

    async def close(self) -> None:
        self._writer.session(self.masked_session())
        try:
            await self._writer.close()
        finally:
            # Only now can a front end read the last pictures back.
            self._listener.session_changed(self.masked_session())

    async def flush(self) -> None:
        await self._writer.flush()

    async def pictures_written(self) -> None:
        await self._writer.pictures_written()

    async def keep_video(self, data: bytes, info: VideoInfo) -> None:
        await self._writer.video(data)
        self.session.video = info

    def begin(
        self, source: Source, observation: Observation | None, **fields: Unpack[StepFields]
    ) -> StepRecord:
        step = StepRecord(
            len(self.steps) + 1, source, before=self.screen(observation) if observation else None, **fields
        )
        self.steps.append(step)
        return step

    def save(self, step: StepRecord) -> None:
        self._secrets.mask.notice(step.crash)
        masked = masked_step(step, self._secrets.mask)
        self._writer.step(masked)
        self._listener.step_changed(masked)

    def event(self, kind: str, /, **data: Any) -> None:
        event = EventRecord(len(self.events) + 1, len(self.steps), kind, data)
        self.events.append(event)
        self._writer.event(masked_event(event, self._secrets.mask))
        self._listener.event_logged(masked_event(event, self._secrets.mask))

    @property
    def usage(self) -> Usage:
        return usage(self.steps, self.events)

    def drop_after(self, step: StepRecord) -> None:
        del self.steps[step.number :]
        self._writer.drop_steps_after(step.number)
        self._listener.steps_dropped(step.number)

    def screen(self, observation: Observation) -> int:
        """Log a view once, however many steps refer to it: one step's after is the next one's before."""
        if observation not in self._numbers:
            self.apps.update(filter(None, [observation.app]))
            # An expected screen comes from a file or from another session.
            own = replace(observation, redactor=self._secrets.mask)
            tree = own.redactor.tree(observation.tree) if observation.tree else None
            number = self._writer.screen(
                lambda: own.redacted().picture(),
                observation.app,
                tree,
                observation.no_tree,
                streamed=observation.frame.streamed,
            )
            self._numbers[observation], self._exposures[number] = (
                number,
                (observation.exposure, observation.words),
            )
            self.screens[number] = LoggedScreen(timestamp(), observation.app)
            self._listener.screen_logged(number, own)
        return self._numbers[observation]

    def scrub(self) -> None:
        """Take any secret learnt since the last call out of everything written so far."""
        if self._secrets.names == self.session.secrets:
            return
        redactor = self._secrets.mask
        self._writer.scrub(redactor)
        self._writer.repaint(lambda number, tree: redactor.boxes(tree, *self._exposures[number]))
        self._writer.session(self.masked_session())
        self._listener.session_changed(self.masked_session())
        for step in self.steps:
            self._listener.step_changed(masked_step(step, self._secrets.mask))
        for event in self.events:
            self._listener.event_logged(masked_event(event, self._secrets.mask))

    def masked_session(self) -> SessionRecord:
        for logged in (self.session.phone_log, *self.session.crashes):
            self._secrets.mask.notice(logged)
        self.session.secrets = self._secrets.names
        return masked_session(self.session, self._secrets.mask)
