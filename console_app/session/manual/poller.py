"""Keeps a UI tree ready while the operator uses the phone, so that no gesture waits for one."""

import asyncio
import math
from dataclasses import replace
from typing import NamedTuple, Protocol

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.screen.frames import Frame
from console_app.screen.ocr_tree import unread_regions
from console_app.session.observation import (
    GRACE,
    Observation,
    Settled,
    has_changed,
    has_moved,
    lazy_words,
    observation_of,
    settle,
    with_exposure,
)
from console_app.store.masking import Mask
from tapdeck_agents.language import tr
from tapdeck_agents.tree import Tree

_POLL = 0.05


class Moment(NamedTuple):
    """A point in a recording: the count of inputs so far, and the time."""

    inputs: int
    time: float

    def is_from(self, other: "Moment") -> bool:
        """Whether it is no earlier than the other, by both counts."""
        return self.inputs >= other.inputs and self.time >= other.time


START = Moment(0, -math.inf)


class ObservationListener(Protocol):
    """Is told of each observation that the poller makes."""

    def __call__(
        self, observation: Observation, asked_at: Moment, earlier: Tree | None, *, still: bool
    ) -> None: ...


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
        self._read_at = START
        self._last_input = self._due = -math.inf
        #: Counts each beginning and each end of an input.
        self.inputs = 0
        #: The newest tree, which may no longer be true.
        self.last_tree = seen.tree if seen else None
        #: The app draws itself, so only the picture will ever say what is on it.
        self._hollow = seen is not None and _is_hollow(seen)

    async def begin_input(self) -> Observation:
        """What the operator is acting on: the last still view if it still shows, else only a picture."""
        frame = await self._frame()
        still, up_to_date = self._still, self._read_at.inputs == self.inputs
        self._busy = True
        self.inputs += 1
        if still and not await has_moved(still.settled, frame):
            # An input too recent to show may have moved the focus, though the controls are where they were.
            return still if up_to_date or not still.tree or not still.tree.field else await self._bare(frame)
        return await self._bare(frame)

    def end_input(self) -> int:
        self._busy, self._last_input = False, self._clock.now()
        self.inputs += 1
        return self.inputs

    def read_once_shown(self) -> Moment:
        """Order a tree for when the app has had time to show the last input. One read sooner may lack it."""
        self._due = self._last_input + GRACE + 2 * self._device.lag
        return Moment(self.inputs, self._due)

    async def watch(self) -> None:
        while True:
            due = self._read_at.time < self._due <= self._clock.now()
            behind = due or self._still is None or self._read_at.inputs != self.inputs
            if not self._busy and (behind or await self._changed()):
                await self._read()
            await self._clock.sleep(_POLL)

    async def caught_up(self, watching: asyncio.Task[None]) -> None:
        """Wait for a tree that was asked for after the last input, and for one that was ordered."""
        self._busy = False
        while self._read_at.inputs != self.inputs or self._read_at.time < self._due:
            if watching.done():
                return watching.result()
            await self._clock.sleep(_POLL)
        return None

    async def _read(self) -> None:
        settled = await settle(self._device, self._clock)
        asked_at = Moment(self.inputs, self._clock.now())
        observation = await observation_of(self._device, settled, await self._device.inspect(), self._mask)
        still = not await has_moved(settled, await self._device.frame()) and asked_at.inputs == self.inputs
        observation = await with_exposure(
            observation, self._device, self._clock, self._mask, unsure=not still
        )
        earlier, self.last_tree = self.last_tree, observation.tree
        self._still = observation if still else None
        self._learn(observation, asked_at, earlier, still=still and not self._busy)
        self._read_at, self._hollow = asked_at, _is_hollow(observation)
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
