"""Waits for the screen to stop moving, and gets a picture and a UI tree that belong together."""

import asyncio
import math
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from console_app.clock import Clock
from console_app.device.base import SPLASH_SECONDS, Device, Focus, Inspection
from console_app.screen.frames import Frame, StillFrame
from console_app.screen.image_diff import Cells, changed_cells, changed_finely, fine_shades, is_motion, joined
from console_app.screen.ocr_tree import LazyWords, filled, read_words, unread_regions
from console_app.session.redaction import Exposure, Redactor
from console_app.store.masking import Mask, masked_tree
from console_app.store.pictures import painted
from tapdeck_agents.appearance import reading_size, with_appearance
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

#: How long the screen must hold still.
QUIET = 0.15
#: How long an app may take to show the first sign of an input.
GRACE = 0.4
CAP = 3.0
_POLL = 0.02
#: The picture has paused once the next frame is this much later than the last one was.
_OVERDUE = 1.5


@dataclass(frozen=True)
class Settled:
    """The frame on which the screen came to rest, or on which the wait for that ended."""

    frame: Frame
    #: The cells that were still changing when the cap was reached: a video, a spinner. None when at rest.
    moving: Cells | None = None


class MotionListener(Protocol):
    """Is told when the screen moves and pauses while it settles."""

    def moved(self) -> None: ...

    def paused(self, frame: Frame, left: float) -> None:
        """The movement seems to be over. If it is, the wait ends in `left` seconds."""


async def settle(
    device: Device,
    clock: Clock,
    before: Frame | None = None,
    *,
    cap: float = CAP,
    motion_listener: MotionListener | None = None,
) -> Settled:
    """`before` is the frame on which an input was just sent, if one was."""
    if device.instant:
        return Settled(await device.frame())
    start = clock.now()
    # Silence means nothing until the input has reached the phone and its first frame has come back.
    patience = (GRACE + 2 * device.lag) if before else QUIET + device.lag
    anchor, since = before or await device.frame(), start
    compared, unconfirmed = anchor, before is not None
    recent: deque[tuple[float, Cells]] = deque()
    while True:
        asked = clock.now()
        quiet = asked - since >= patience
        # When an input seems to have done nothing, the video may have stalled: make sure.
        frame = await device.frame(fresh=quiet and unconfirmed)
        came = max(start, clock.now() - frame.age)
        cells = None if frame is compared else await asyncio.to_thread(changed_cells, anchor, frame)
        compared = frame
        if cells is not None and is_motion(cells):
            anchor, since, unconfirmed = frame, came, False
            # A change that comes sooner than the input could have caused it is not the input's effect.
            patience = max(QUIET + device.lag, start + 2 * device.lag + QUIET - since)
            recent.append((since, cells))
            if motion_listener:
                motion_listener.moved()
            if since - start >= cap + 2 * device.lag:
                lately = [c for at, c in recent if at > since - cap / 2 and c.shape == cells.shape]
                return Settled(frame, np.logical_or.reduce(lately))
        elif quiet:
            return Settled(frame)
        still, pause = clock.now() - since, _OVERDUE * anchor.interval
        if motion_listener and recent and still >= pause:
            motion_listener.paused(frame, patience - still)
        # Wake just when the picture would count as paused, or as quiet.
        due = pause if recent and still < pause else min(patience, still + _POLL)
        await clock.sleep(max(0.001, due - still))


async def has_moved(settled: Settled, frame: Frame) -> bool:
    """Whether anything has moved, apart from what never stops."""
    return frame is not settled.frame and is_motion(await changes(settled, frame))


async def has_changed(settled: Settled, frame: Frame) -> bool:
    """The same, down to a digit. A tree that was read for the one picture may not hold for the other."""
    return frame is not settled.frame and (
        await has_moved(settled, frame)
        or await asyncio.to_thread(changed_finely, settled.frame, frame, settled.moving)
    )


async def changes(settled: Settled, frame: Frame) -> Cells:
    cells = await asyncio.to_thread(changed_cells, settled.frame, frame)
    return (
        cells & ~settled.moving
        if settled.moving is not None and settled.moving.shape == cells.shape
        else cells
    )


#: A read cannot be withdrawn, so one begun too soon holds up the next. With slower trees that is no bargain.
_SLOWEST_HEAD_START = 1.0


class HierarchyPrefetch:
    """Reads the UI tree while the picture is still being confirmed as still, to save a wait."""

    def __init__(self, device: Device, clock: Clock, seconds: float) -> None:
        """`seconds` is how long the last tree took."""
        self._device = device
        self._clock = clock
        self._seconds = seconds
        self._reading: tuple[Frame, asyncio.Task[tuple[Inspection, float]]] | None = None

    def paused(self, frame: Frame, left: float) -> None:
        # No sooner than it must, so that the tree is as new as one read afterwards would be when used.
        if self._reading is None and left < self._seconds <= _SLOWEST_HEAD_START:
            task = asyncio.create_task(timed_inspection(self._device, self._clock))
            task.add_done_callback(lambda _: task.cancelled() or task.exception())  # It may never be awaited.
            self._reading = frame, task

    def moved(self) -> None:
        self.close()

    def close(self) -> None:
        if self._reading:
            self._reading[1].cancel()
            self._reading = None

    async def result(self, still: Frame) -> tuple[Inspection, float] | None:
        """Only if the picture has not changed since the read began, even by one digit."""
        if self._reading is None:
            return None
        then, task = self._reading
        if not await has_changed(Settled(then), still):
            return (await asyncio.gather(task, asyncio.to_thread(_prepare, still)))[0]
        self.close()
        return None


def _prepare(frame: Frame) -> None:
    """What the log, the agent and the runtime will ask for next. The frame keeps both."""
    frame.picture()
    fine_shades(frame)


async def timed_inspection(device: Device, clock: Clock) -> tuple[Inspection, float]:
    began = clock.now()
    return await device.inspect(), clock.now() - began


_ATTEMPTS = 3
_SPLASH_POLL = 0.1


@dataclass(frozen=True, eq=False)
class Observation:
    """One look at the phone: a picture, the foreground app, and the UI tree that belongs to them."""

    settled: Settled
    app: str = ""
    tree: Tree | None = None
    #: Why there is no tree.
    no_tree: str = ""
    toasts: tuple[str, ...] = ()
    #: How long the phone took to give the tree.
    seconds: float = 0.0
    #: `app` has not got past its splash, though it was waited for.
    starting: bool = False
    #: As in `Inspection`.
    toasts_since: float | None = -math.inf
    #: That of the session that looked, and what it knew then.
    redactor: Redactor = field(default_factory=Redactor)
    exposure: Exposure = field(default_factory=Exposure)
    #: As in `Inspection`.
    hollow: bool = False
    #: The words in the picture that `tree` says nothing of.
    words: LazyWords = field(default_factory=LazyWords)

    async def read_words(self) -> None:
        """Make `full_tree` whole. It costs nothing where the phone's own tree is."""
        if self.words.pending:
            self.redactor.notice_screen(await asyncio.to_thread(self.words.read), ())

    @property
    def full_tree(self) -> Tree | None:
        """The phone's tree, and the words that have been read where it is missing or hollow."""
        return self._filled if self.words.tree else self.tree

    @cached_property
    def _filled(self) -> Tree | None:
        return filled(self.tree, self.words.tree and self.redactor.tree(self.words.tree))

    @property
    def frame(self) -> Frame:
        """As the phone showed it. This is only for the mirror, and for comparing with another live frame."""
        return self.settled.frame

    def redacted(self) -> Frame:
        """The frame with every secret painted out, for whatever is stored or sent. It may block."""
        boxes = self.redactor.boxes(self.tree, self.exposure, self.words)
        return StillFrame(painted(self.frame.picture(), boxes)) if boxes else self.frame

    async def screen(self, *, words: bool = False) -> Screen:
        """With `words`, its tree is the full one."""
        if words:
            await self.read_words()

        def make() -> Screen:
            frame, tree = self.redacted(), self.full_tree if words else self.tree
            return Screen(frame.picture(), self.app, tree and self.redactor.tree(tree), scaler=frame.resized)

        return await asyncio.to_thread(make)


async def observe(
    device: Device,
    clock: Clock,
    mask: Mask,
    settled: Settled | None = None,
    early: HierarchyPrefetch | None = None,
) -> Observation:
    settled = settled or Settled(await device.frame())
    read = await early.result(settled.frame) if early else None
    ticks = unsure = False
    for attempts_left in reversed(range(_ATTEMPTS)):
        found, seconds = read or await timed_inspection(device, clock)
        for _ in range(_ATTEMPTS):  # One activity may start the next.
            if not found.starting or (await past_splash(device, clock)).starting:
                break
            settled = await settle(device, clock)
            found, seconds = await timed_inspection(device, clock)
        frame, moving, read = await device.frame(), settled.moving, None
        if not await has_changed(settled, frame):
            # An encoder repeats a still picture. The first copy has been converted already.
            if frame.streamed and settled.frame.streamed and moving is None:
                frame = settled.frame
            break
        if is_motion(cells := await changes(settled, frame)):
            if attempts_left:
                settled = await settle(device, clock)
            else:  # It moves in fits, so this tree may not be this picture's. Whoever acts on it must know.
                moving = joined(cells, moving)
        elif attempts_left and not ticks:
            settled, ticks = Settled(frame, moving), True
        else:  # Such as a countdown. Given the picture from before the read, a recheck will read again.
            frame, unsure = settled.frame, True
            break
    observation = replace(await observation_of(device, Settled(frame, moving), found, mask), seconds=seconds)
    return await with_exposure(observation, device, clock, mask, unsure=unsure or moving is not None)


async def with_exposure(
    observation: Observation, device: Device, clock: Clock, mask: Mask, *, unsure: bool
) -> Observation:
    """Note what painting will need to know. `unsure` means that the tree may not be this picture's."""
    if not isinstance(mask, Redactor):
        return observation
    exposure = mask.exposure(observation.app, observation.tree, clock.now(), unsure=unsure)
    # The stock dump leaves the keyboard out.
    unseen = bool(exposure.fields) and not (observation.tree and observation.tree.keyboard)
    keyboard = unseen and await device.keyboard_shown()
    exposure = replace(
        exposure, keyboard=keyboard, toasts=observation.toasts, landscape=observation.frame.landscape
    )
    return replace(observation, redactor=mask, exposure=exposure)


async def past_splash(device: Device, clock: Clock) -> Focus:
    """Wait until an app that is starting has a window of its own, or is overdue."""
    deadline = clock.now() + SPLASH_SECONDS  # An app that keeps restarting is never overdue.
    while (focus := await device.focus()).starting and not focus.overdue and clock.now() < deadline:
        await clock.sleep(_SPLASH_POLL)
    return focus


async def with_emoji(observation: Observation, device: Device, mask: Mask) -> Observation:
    """For an agent that has to tell one emoji from another, which as dots are all alike."""
    return (
        replace(observation, tree=masked_tree(await device.restore_emoji(observation.tree), mask))
        if observation.tree
        else observation
    )


async def observation_of(device: Device, settled: Settled, found: Inspection, mask: Mask) -> Observation:
    if isinstance(mask, Redactor):
        mask.notice_screen(found.tree, found.toasts)
    observation = Observation(
        settled, found.app, toasts=tuple(map(mask, found.toasts)), toasts_since=found.toasts_since
    )
    if found.starting:
        return replace(observation, no_tree=found.no_tree, starting=True)
    if found.tree is None:
        words = lazy_words(device, settled.frame, None, found.keyboard)
        return replace(observation, no_tree=found.no_tree, hollow=found.hollow, words=words)
    if (found.tree.size[0] > found.tree.size[1]) != settled.frame.landscape:
        return replace(observation, no_tree=tr("the screen rotated while its UI tree was read"))
    tree = await asyncio.to_thread(_seen_in, found.tree, settled.frame)
    return replace(
        observation,
        tree=mask.tree(tree) if isinstance(mask, Redactor) else masked_tree(tree, mask),
        words=lazy_words(device, settled.frame, tree),
    )


def lazy_words(device: Device, frame: Frame, tree: Tree | None, keyboard: Box | None = None) -> LazyWords:
    reader = device.text_reader
    if reader is None or not unread_regions(tree):
        return LazyWords()
    return LazyWords(lambda: read_words(frame.picture(), tree, keyboard, reader))


def _seen_in(tree: Tree, frame: Frame) -> Tree:
    return with_appearance(tree, frame.reduced(reading_size(frame.size)))
