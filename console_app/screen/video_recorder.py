"""Encodes a feed's frames as they come, whether they are scrcpy's, screenshots or the practice phone's."""

import threading
import time
from concurrent.futures import Future

from console_app.errors import CouldNotRun
from console_app.screen.frames import Feed, Frame
from console_app.screen.video import FRAME_RATE, Encoder, Timed, decode, encode, size_for_all, video_size
from tapdeck_agents import limits
from tapdeck_agents.language import tr


class VideoRecorder:
    """A sink of a feed, with a thread of its own that skips the frames it has no time for.

    The video stays in memory. Only at a session's end is it known whether it may be written.
    """

    def __init__(self, feed: Feed, first: Frame | None) -> None:
        """The feed's own latest frame may be an old one, so the caller brings the first."""
        self._feed = feed
        self._began = time.monotonic()
        self._newest = Timed(0, first) if first else None
        self._wake, self._stopped = threading.Event(), threading.Event()
        #: One for each stretch in which the screen kept its size, with its start.
        self._parts: list[tuple[float, Encoder]] = []
        self._encoded: Future[None] = Future()
        self._wake.set()
        feed.watch(self._take)
        threading.Thread(target=self._run, name="tapdeck-recorder", daemon=True).start()

    def stop(self) -> None:
        self._feed.unwatch(self._take)
        self._stopped.set()
        self._wake.set()

    def video(self, seconds: float) -> bytes | None:
        """After `stop`: an MP4 of that length, or None if no frame came. It blocks."""
        self._encoded.result()
        if not self._parts:
            return None
        if len(self._parts) == 1:
            return self._parts[0][1].finish(seconds)
        ends = [*(start for start, _ in self._parts[1:]), seconds]
        frames = (
            Timed(start + at, frame)
            for (start, encoder), end in zip(self._parts, ends, strict=True)
            for at, frame in decode(encoder.finish(max(0, end - start - 0.01)))
        )
        return encode(frames, size_for_all(encoder.size for _, encoder in self._parts), seconds)

    def _take(self) -> None:
        """On the publisher's thread, which must not be held up."""
        if frame := self._feed.latest:
            self._newest = Timed(time.monotonic() - self._began, frame)
            self._wake.set()

    def _run(self) -> None:
        try:
            done, last = None, False
            while not last:
                self._wake.wait()
                self._wake.clear()
                last, newest, began = self._stopped.is_set(), self._newest, time.monotonic()
                if newest and newest is not done:
                    self._add(done := newest)
                self._stopped.wait(began + 1 / FRAME_RATE - time.monotonic())
        except Exception as error:
            self._parts = []
            self._encoded.set_exception(error)
        else:
            self._encoded.set_result(None)

    def _add(self, timed: Timed) -> None:
        size = video_size(timed.frame.size)
        # A screenshot that stands in for the stream may differ a little in size, and is fitted.
        if not self._parts or (self._parts[-1][1].size[0] > self._parts[-1][1].size[1]) != (
            size[0] > size[1]
        ):
            self._parts.append((timed.seconds if self._parts else 0, Encoder(size)))
        start, encoder = self._parts[-1]
        encoder.add(timed.seconds - start, timed.frame)
        if sum(encoder.written for _, encoder in self._parts) > limits.VIDEO_BYTES:
            raise CouldNotRun(
                tr(
                    "It grew past {most} MB. Record a shorter run.",
                    most=limits.VIDEO_BYTES // limits.MB,
                )
            )
