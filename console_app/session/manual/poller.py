"""Keeps a UI tree ready while the operator uses the phone, so that a gesture seldom waits for one."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import NamedTuple, Protocol

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.screen.frames import Frame
from console_app.screen.ocr_tree import unread_regions
from console_app.session.observation import (
    Observation,
    Settled,
    has_changed,
    has_moved,
    lazy_words,
    observation_of,
    settle,
    timed_inspection,
    with_exposure,
)
from console_app.store.masking import Mask
from tapdeck_agents.language import tr
from tapdeck_agents.tree import Tree

_POLL = 0.05
#: How long a slow app may take to show an input, such as a tap that moves the focus.
_PATIENCE = 2.0
#: A tree that takes longer than this is slow.
_SLOW = 1.0


class Moment(NamedTuple):
    """A point in a recording: the count of inputs so far, and the time."""

    inputs: int
    time: float


class ObservationListener(Protocol):
    """Is told of each observation that the poller makes."""

    def __call__(self, observation: Observation, asked_at: Moment, *, password: bool, still: bool) -> None:
        """`password` means that the phone asks for one, in a field that the tree does not have."""


def _is_hollow(observation: Observation) -> bool:
    return observation.hollow or bool(observation.tree and unread_regions(observation.tree))


class HierarchyPoller:
    """Reads a UI tree after each input, and whenever the picture changes."""

    def __init__(
        self, device: Device, clock: Clock, mask: Mask, seen: Observation | None, learn: ObservationListener
    ) -> None:
        self._device = device
        self._clock = clock
        self._mask = mask
        self._learn = learn
        self._still = seen
        self._busy = False
        #: Counts each beginning and each end of an input.
        self._inputs = 0
        self._read_at = self._last_input = Moment(0, -math.inf)
        #: Says whether a tree shows the last input. None once one has, or the app has had its time.
        self._expected: Callable[[Tree], bool] | None = None
        #: Whether the last tree showed the input before the one that is under way.
        self.showed_last_input = False
        #: Whether trees take so long that the operator would feel each one.
        self.slow = seen is not None and seen.seconds > _SLOW
        self._watching: asyncio.Task[None] | None = None
        #: Set when a tree has been read, or the reading has ended.
        self._news = asyncio.Event()
        #: Read again and again, though the picture says that nothing has changed.
        self.eager = False
        #: Whether whoever is waiting for trees has had enough.
        self._enough: Callable[[], bool] | None = None
        #: The newest tree and the keyboard's place, which may no longer be true.
        self.last_tree = seen.tree if seen else None
        self.keyboard = self.last_tree.keyboard if self.last_tree else None
        #: The app draws itself, so only the picture will ever say what is on it.
        self._hollow = seen is not None and _is_hollow(seen)

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        self._watching = asyncio.create_task(self._watch())
        self._watching.add_done_callback(lambda _: self._news.set())
        try:
            yield
        finally:
            self._watching.cancel()
            await asyncio.gather(self._watching, return_exceptions=True)

    async def begin_input(self) -> Observation:
        """What the operator is acting on: the last still view if it still shows, else only a picture."""
        frame = await self._frame()
        still, up_to_date = self._still, self._read_at.inputs == self._inputs
        self._busy, self.showed_last_input = True, self._shows_input
        self._inputs += 1
        if still and not await has_moved(still.settled, frame):
            # An input too recent to show may have moved the focus, though the controls are where they were.
            return still if up_to_date or not still.tree or not still.tree.field else await self._bare(frame)
        return await self._bare(frame)

    def end_input(self, expected: Callable[[Tree], bool] | None = None) -> Moment:
        """No tree is current until it is as `expected`."""
        self._busy, self._expected = False, expected
        self._inputs += 1
        self._last_input = Moment(self._inputs, self._clock.now() + 2 * self._device.lag)
        return self._last_input

    async def is_current(self) -> bool:
        """Whether the last tree shows the last input, and the picture has not moved since."""
        still = self._still
        return (
            self._shows_input
            and still is not None
            and not await has_moved(still.settled, await self._frame())
        )

    async def make_current(self) -> None:
        if not self._shows_input:
            await self.read_until(lambda: self._shows_input)
        elif not await self.is_current():
            await self.read_anew()

    async def read_anew(self) -> None:
        """Wait for a tree that is asked for from now on."""
        began = self._clock.now()
        await self.read_until(lambda: self._read_at.time >= began)

    async def catch_up(self) -> None:
        """Wait for a tree that was asked for after the last input."""
        await self.read_until(lambda: self._read_at.inputs == self._inputs)

    async def read_until(self, enough: Callable[[], bool]) -> None:
        assert self._watching
        self._busy, self._enough = False, enough
        try:
            while not enough():
                if self._watching.done():
                    return self._watching.result()
                self._news.clear()
                await self._news.wait()
        finally:
            self._enough = None
        return None

    @property
    def _shows_input(self) -> bool:
        return self._read_at.inputs == self._inputs and self._expected is None

    async def _watch(self) -> None:
        while True:
            awaited = self._enough is not None and not self._enough()
            behind = awaited or self.eager or self._still is None or self._read_at.inputs != self._inputs
            # A slow tree that is begun between two keys would hold up the one after the last.
            typing = self.eager and self.slow and self._clock.now() - self._last_input.time < _SLOW
            if not self._busy and (awaited or not typing) and (behind or await self._changed()):
                await self._read()
            await self._clock.sleep(_POLL)

    async def _read(self) -> None:
        settled = await settle(self._device, self._clock)
        asked_at = Moment(self._inputs, self._clock.now())
        found, seconds = await timed_inspection(self._device, self._clock)
        self.slow = seconds > _SLOW
        focused = found.tree and found.tree.field
        password = self.eager and not focused and await self._device.password_field()
        observation = await observation_of(self._device, settled, found, self._mask)
        still = not await has_moved(settled, await self._device.frame()) and asked_at.inputs == self._inputs
        observation = await with_exposure(
            observation, self._device, self._clock, self._mask, unsure=not still
        )
        tree = self.last_tree = observation.tree
        self.keyboard = tree.keyboard if tree else found.keyboard
        self._still = observation if still else None
        if self._expected and asked_at.inputs == self._inputs:
            overdue = asked_at.time - self._last_input.time >= _PATIENCE
            if overdue or tree is None or self._expected(tree):
                self._expected = None
        self._learn(observation, asked_at, password=password, still=still and not self._busy)
        self._read_at, self._hollow = asked_at, _is_hollow(observation)
        self._news.set()
        await observation.read_words()

    async def _changed(self) -> bool:
        return self._still is not None and await has_changed(self._still.settled, await self._frame())

    async def _frame(self) -> Frame:
        # A mirror keeps the feed current; without video, asking the phone would take half a second.
        feed = self._device.feed
        return feed.latest if feed.watched and feed.latest else await self._device.frame()

    async def _bare(self, frame: Frame) -> Observation:
        observation = Observation(Settled(frame), no_tree=tr("the operator acted before a UI tree was read"))
        if self._hollow:
            observation = replace(observation, words=lazy_words(self._device, frame, None))
        return await with_exposure(observation, self._device, self._clock, self._mask, unsure=True)
