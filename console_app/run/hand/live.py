"""Passes the operator's input through the gate, in order, each piece logged before it is sent."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from console_app.clock import Clock
from console_app.errors import ActionFailed, TapdeckError
from console_app.run.gate import Gate, Stopped
from console_app.run.hand.events import Check, Input, Text, Touch, Wheel
from console_app.run.hand.recorder import Recorder
from console_app.run.typist import has_keys
from tapdeck_agents.actions import Key
from tapdeck_agents.language import tr

#: The app reads the clipboard a moment after the paste key, so the next text must not replace it sooner.
_BETWEEN_PASTES = 0.08


@dataclass
class _Burst:
    """Text typed since the focus last could have moved."""

    by_keys: bool
    pasted: str = ""
    refused: bool = False


class LiveInput:
    def __init__(self, gate: Gate, clock: Clock, recorder: Recorder | None = None) -> None:
        """With no recorder, nothing is logged."""
        self._gate = gate
        self._clock = clock
        self._recorder = recorder
        self._queue: deque[Input | Check] = deque()
        self._arrived = asyncio.Event()
        self._finishing = False
        self._burst: _Burst | None = None
        self._checking: asyncio.Task[None] | None = None
        #: Told of an input that the phone would not take.
        self.on_failure: Callable[[str], None] = lambda _: None

    def send(self, event: Input | Check) -> None:
        if self._finishing:
            return
        if isinstance(event, Text) and self._queue and isinstance(self._queue[-1], Text):
            self._queue[-1] = Text(self._queue[-1].text + event.text)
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
                    await self._retype_if_refused()
                    while self._queue:
                        await self._pass_on(self._queue.popleft())
                if self._checking:
                    await self._checking
                    await self._retype_if_refused()
            finally:
                self._end_burst()
                await self._gate.lift()

    async def _pass_on(self, event: Input | Check) -> None:
        if isinstance(event, Check):
            self._end_burst()
            if self._recorder:
                await self._recorder.check(event)
            return
        if self._recorder:
            await self._recorder.intend(event)
        failure = ""
        try:
            await self._send(event)
        except ActionFailed as error:
            await self._gate.lift()
            failure = str(error)
            self.on_failure(failure)
        if self._recorder:
            self._recorder.sent(event, failure)

    async def _send(self, event: Input) -> None:
        if isinstance(event, Text):
            await self._type(event.text)
        elif isinstance(event, Touch):
            self._end_burst()
            await self._gate.touch(event.phase, event.x, event.y, landscape=event.landscape)
        elif isinstance(event, Wheel):
            await self._gate.passage().scroll(event.x, event.y, event.right, event.up)
        else:
            if event == Key("backspace") and self._burst:
                self._burst.pasted = self._burst.pasted[:-1]
            else:
                self._end_burst()
            await self._gate.passage().press(event.key)

    async def _type(self, text: str) -> None:
        """The typist's choice of method, except that the operator is not kept waiting for a tree."""
        first = self._burst is None
        burst = self._burst = self._burst or _Burst(bool(self._recorder and self._recorder.in_password_field))
        if not (burst.by_keys and has_keys(text)) and await self._gate.passage().paste(text):
            burst.pasted += text
            if first:
                self._checking = asyncio.create_task(self._check_paste(burst))
            await self._clock.sleep(_BETWEEN_PASTES)
        elif has_keys(text):
            await self._gate.passage().type_keys(text)
        else:
            raise ActionFailed(tr("The phone refused to paste, and key presses cannot spell this text."))

    async def _check_paste(self, burst: _Burst) -> None:
        with contextlib.suppress(TapdeckError, Stopped):
            field = await self._gate.typist.read_back("")
            burst.refused = field is not None and not field.value
            if field and field.password:
                burst.by_keys = True
                await self._gate.passage().clear_clipboard()
            self._arrived.set()

    async def _retype_if_refused(self) -> None:
        burst = self._burst
        if burst and burst.refused and burst.pasted:
            burst.refused, burst.by_keys = False, True
            if has_keys(burst.pasted):
                await self._gate.passage().type_keys(burst.pasted)
            else:
                self.on_failure(tr("This field refuses pasted text, and key presses cannot spell it."))

    def _end_burst(self) -> None:
        self._burst = None
        if self._checking:
            self._checking.cancel()
            self._checking = None
