"""Passes the operator's input through the gate, in order. In a session, each piece is logged first."""

import asyncio
import contextlib
import math
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.device.lock import DriverLock
from console_app.errors import ActionFailed, TapdeckError
from console_app.session.gate import Gate, Stopped
from console_app.session.manual.events import Check, Input, TextInput, Touch, Wheel
from console_app.session.manual.recorder import DOUBLE_TAP, Recorder
from console_app.session.manual.typing_span import TypingSpan
from console_app.session.results import Effect, TextFailed
from console_app.session.secrets import Secrets
from console_app.session.text_entry import TextEntry
from tapdeck_agents.actions import Key

#: The field is read back once the operator has paused for so long.
_PAUSE = 0.2
#: Taps so far apart are no double tap.
_APART = DOUBLE_TAP + 0.05


class LiveInput:
    """The operator's input during a session, passed through the gate in order."""

    def __init__(self, gate: Gate, clock: Clock, recorder: Recorder | None = None) -> None:
        """With no recorder, nothing is logged."""
        self._gate = gate
        self._clock = clock
        self._recorder = recorder
        self._queue: deque[Input | Check] = deque()
        self._arrived = asyncio.Event()
        self._finishing = False
        #: The text typed since the focus last could have moved.
        self._entry: TextEntry | None = None
        self._typing: TypingSpan | None = None
        #: How late the finger last went down, and when the operator last moved it.
        self._delay, self._touched_at = 0.0, -math.inf
        self._checking: asyncio.Task[None] | None = None
        #: Told of an input that the phone would not take.
        self.on_failure: Callable[[str], None] = lambda _: None

    def send(self, event: Input | Check) -> None:
        if self._finishing:
            return
        last = self._queue[-1] if self._queue else None
        # Digits stay apart, so that they go as keys and a field that they fill can pass the focus on.
        if (
            isinstance(event, TextInput)
            and isinstance(last, TextInput)
            and event.text.isdigit() == last.text.isdigit()
        ):
            self._queue[-1] = TextInput(last.text + event.text)
        else:
            self._queue.append(event)
        self._arrived.set()

    def finish(self) -> None:
        """Let `run` return once what is queued has been sent."""
        self._finishing = True
        self._arrived.set()

    async def run(self) -> None:
        async with self._recorder.recording() if self._recorder else contextlib.nullcontext():
            try:
                while self._queue or not self._finishing:
                    await self._arrived.wait()
                    self._arrived.clear()
                    while self._queue:
                        await self._pass_on(self._queue.popleft())
                if self._checking:
                    await self._checking
            finally:
                self._stop_checking()
                await self._gate.lift()
                await self._gate.keyboard.wipe_clipboard()

    async def _pass_on(self, event: Input | Check) -> None:
        self._stop_checking()
        if not (
            isinstance(event, TextInput) or (event == Key("backspace") and self._entry and self._entry.text)
        ):
            self._entry = None
        if isinstance(event, Check):
            if self._recorder:
                await self._recorder.check(event)
            return
        if isinstance(event, Touch):
            await self._keep_pace(event)
        if self._recorder:
            await self._recorder.intend(event)
            if self._recorder.typing is not self._typing:
                self._entry, self._typing = None, self._recorder.typing
        if isinstance(event, Touch) and event.phase == "down":
            self._delay = self._clock.now() - event.at
        failure = ""
        try:
            await self._send(event)
        except ActionFailed as error:
            await self._gate.lift()
            failure = str(error)
            self.on_failure(failure)
        if self._recorder:
            self._recorder.sent(event, failure)
        if self._entry and self._entry.text and not failure:
            self._checking = asyncio.create_task(self._check(self._entry))

    async def _keep_pace(self, touch: Touch) -> None:
        """Touches that had to wait keep their distance, so a long press stays long and two taps stay two."""
        due = touch.at
        if touch.phase == "down":
            due = min(due, self._touched_at + _APART)
        self._touched_at = touch.at
        if (early := due + self._delay - self._clock.now()) > 0:
            await self._clock.sleep(early)

    async def _send(self, event: Input) -> None:
        if isinstance(event, TextInput):
            observation = self._typing.observation if self._typing else None
            if self._entry is None:
                # Until a tree says otherwise, it may be a password.
                unknown = not (observation and observation.tree and observation.tree.field)
                self._entry = self._gate.typist.begin(None if unknown else observation, secret=unknown)
            async with (
                self._gate.typist.noting_field(event.text, observation)
                if observation
                else contextlib.nullcontext()
            ):
                await self._entry.send(event.text)
        elif isinstance(event, Touch):
            await self._gate.touch(event.phase, event.x, event.y, landscape=event.landscape)
        elif isinstance(event, Wheel):
            await self._gate.require_open().scroll(event.x, event.y, event.right, event.up)
        else:
            await self._gate.require_open().press(event.key)
            if self._entry:
                self._entry.text = self._entry.text[:-1]

    async def _check(self, entry: TextEntry) -> None:
        """In the background, so that the operator never waits for a tree."""
        await self._clock.sleep(_PAUSE)
        with contextlib.suppress(TapdeckError, Stopped):
            try:
                await entry.notice_password()
                seen: Effect | TextFailed = await entry.verify(probe=False)
            except TextFailed as error:
                seen = error
            if self._recorder and self._recorder.typing is not self._typing:
                return  # The app has moved the focus, so this entry looked at another field.
            if isinstance(seen, TextFailed):
                self.on_failure(str(seen))
            if self._recorder and self._typing:
                self._recorder.read_back(self._typing, seen)

    def _stop_checking(self) -> None:
        if self._checking:
            self._checking.cancel()
            self._checking = None


#: Makes a task that its owner will end.
Start = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


class UnloggedInput:
    """The operator's input outside a session. It gives way to any run on the same phone."""

    def __init__(self, device: Device, clock: Clock, on_failure: Callable[[str], None], start: Start) -> None:
        self._start = start
        self._device = device
        self._clock = clock
        self._on_failure = on_failure
        self._live: LiveInput | None = None
        self._task: asyncio.Task[None] | None = None

    def send(self, event: Input) -> None:
        if not isinstance(event, Touch) or event.phase == "down":
            lock = DriverLock(self._device.name, self._device.lock_name)
            try:
                lock.acquire()
            except TapdeckError as error:
                self._on_failure(str(error))
                return
            lock.release()
        if self._live is None or self._task is None or self._task.done():
            self._live = LiveInput(Gate(self._device, self._clock, Secrets()), self._clock)
            self._live.on_failure = self._on_failure
            self._task = self._start(self._run(self._live))
        self._live.send(event)

    async def withdraw(self) -> None:
        """Drop what is queued and lift the finger."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, live: LiveInput) -> None:
        try:
            await live.run()
        except TapdeckError as error:
            self._on_failure(str(error))
