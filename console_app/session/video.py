"""A session's videos: the one that the log keeps, and those that a flow asks for.

A UI tree says where a secret is only for the moment at which it was read, and a value may become a secret
long after it was shown. So nothing is written until the session ends. If it met a secret, the moving
pictures are dropped, and the video is made of the log's screenshots, which are painted.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFont, ImageOps

from console_app.config.files import write_atomic
from console_app.config.logs import log_unexpected
from console_app.config.pictures import open_picture
from console_app.device.base import Device
from console_app.errors import CouldNotRun, TapdeckError
from console_app.screen.frames import StillFrame
from console_app.session.app_log import is_app
from console_app.session.log import SessionLog
from console_app.session.redaction import Redactor
from console_app.store.database import Store
from console_app.store.pictures import read_picture
from console_app.store.reader import Sessions
from console_app.store.records import StepRecord, VideoInfo, seconds_between, step_times, timestamp
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

if TYPE_CHECKING:
    from console_app.screen.video import Timed
    from console_app.screen.video_recorder import VideoRecorder

#: How long the last picture stays.
_TAIL = 1.0
#: In English, as reports are. The font that is sure to be there has no other script.
_LEFT_OUT = "Screenshots only: the motion between them\nis left out, because it may show a secret."
#: By log: the phones and the apps that this process's sessions gave a secret to. An app may go on showing it
#: on any phone, and a phone in Recents, in a notification, or before the session has looked at it.
_GIVEN_SECRETS: dict[Path, set[str]] = {}
#: What a video shows if no screenshot was logged in its time.
_BLANK = (360, 800)


async def require_encoder() -> None:
    """Raises CouldNotRun. FFmpeg is loaded only here, since most runs have no use for it."""

    def find() -> None:
        from console_app.screen.video import encoder_name

        encoder_name()

    await asyncio.to_thread(find)


@dataclass
class _Clip:
    recorder: "VideoRecorder"
    #: None for the log's own.
    path: Path | None
    #: Which of the session's steps it shows.
    steps: slice
    started_at: str = field(default_factory=timestamp)
    ended_at: str = ""

    def stop(self, steps: int) -> None:
        if not self.ended_at:
            self.ended_at, self.steps = timestamp(), slice(self.steps.start, steps)
            self.recorder.stop()


class SessionVideo:
    """Records a session, or parts of it, and saves what may be shown when the session ends."""

    def __init__(self, device: Device, store: Store, log: SessionLog, redactor: Redactor) -> None:
        self._device = device
        self._store = store
        self._log = log
        self._redactor = redactor
        self._clips: list[_Clip] = []
        #: Whether the log is to keep a video of the whole session.
        self.wanted = False
        #: A sentence for each video that could not be saved. The session's verdict does not depend on them.
        self.problems: list[str] = []

    @contextlib.asynccontextmanager
    async def recording(self) -> AsyncIterator[None]:
        """Around the whole session, while its log is open."""
        try:
            if self.wanted:
                await self._begin(None)
            yield
            for clip in self._clips:
                clip.stop(len(self._log.steps))
            for clip in self._clips:
                await self._try_saving(clip)
        finally:
            for clip in self._clips:
                clip.stop(len(self._log.steps))
            self._clips = []
            if self._log.masked_session().secrets:
                apps = filter(is_app, self._log.apps)
                _GIVEN_SECRETS.setdefault(self._store.path, set()).update(apps, [self._device.serial])

    async def start_clip(self, path: Path) -> None:
        """It ends the clip before it. Raises CouldNotRun if there is no encoder."""
        self.stop_clip()
        await self._begin(path)

    def stop_clip(self) -> Path | None:
        """Where it will be saved, if one was being recorded."""
        for clip in self._clips:
            if clip.path and not clip.ended_at:
                clip.stop(len(self._log.steps))
                return clip.path
        return None

    async def _begin(self, path: Path | None) -> None:
        await require_encoder()
        from console_app.screen.video_recorder import VideoRecorder

        first = None
        with contextlib.suppress(TapdeckError):  # The session will say so itself, if it matters.
            first = await self._device.frame()
        self._clips.append(
            _Clip(VideoRecorder(self._device.feed, first), path, slice(len(self._log.steps), None))
        )

    async def _try_saving(self, clip: _Clip) -> None:
        try:
            await self._save(clip)
        except Exception as error:
            cause = str(error) if isinstance(error, TapdeckError) else log_unexpected(error)
            self.problems.append(tr("The video was not saved. {cause}", cause=cause))

    async def _save(self, clip: _Clip) -> None:
        from console_app.screen.video import with_chapters

        await self._log.pictures_written()
        steps = await Sessions(self._store).steps(self._log.session.id, prompts=False)
        seconds = max(0.0, seconds_between(clip.started_at, clip.ended_at)) + _TAIL
        info = VideoInfo(started_at=clip.started_at, seconds=round(seconds, 3), stills=self._in_doubt(steps))
        video: bytes | None
        if info["stills"]:
            video = await self._of_stills(clip, steps, info)
        else:
            video = await asyncio.to_thread(clip.recorder.video, seconds)
        if video is None:
            raise CouldNotRun(tr("The phone gave no picture for it."))
        times = step_times(info, steps)
        chapters = [(times[step.number], f"{step.number}. {step.title}") for step in steps[clip.steps]]
        video = await asyncio.to_thread(with_chapters, video, chapters, seconds)
        if clip.path:
            await asyncio.to_thread(write_atomic, clip.path, video, private=False)
        else:
            await self._log.keep_video(video, info)

    def _in_doubt(self, steps: list[StepRecord]) -> bool:
        """Whether any frame may show a secret."""
        return bool(
            self._log.masked_session().secrets
            # Somebody may have typed into it on the phone itself, and each character shows for a moment.
            or self._redactor.saw_password_field
            # Typing by hand whose field was never read.
            or any(step.source == "hand" and step.action is None for step in steps)
            or {self._device.serial, *self._log.apps} & _GIVEN_SECRETS.get(self._store.path, set())
        )

    async def _of_stills(self, clip: _Clip, steps: list[StepRecord], info: VideoInfo) -> bytes:
        from console_app.screen.video import encode, size_for_all

        sessions, session = Sessions(self._store), self._log.session.id
        own = {number for step in steps for number in (step.before, step.after)}
        logged = [(screen.at, number) for number, screen in self._log.screens.items() if number in own]
        earlier = [(clip.started_at, number) for at, number in logged if at < clip.started_at][-1:]
        stills = []
        for at, number in (*earlier, *(one for one in logged if clip.started_at <= one[0] <= clip.ended_at)):
            if (screen := await sessions.screen(session, number)) and screen.picture:
                stills.append((seconds_between(clip.started_at, at), screen.picture))

        def make() -> bytes:
            size = size_for_all([open_picture(data).size for _, data in stills] or [_BLANK])
            return encode(_captioned(stills, size), (size[0], size[1] + _band(size)), info["seconds"])

        return await asyncio.to_thread(make)


def _band(size: Size) -> int:
    return min(size) // 16 * 2


def _captioned(stills: list[tuple[float, bytes]], size: Size) -> Iterator["Timed"]:
    """Each above a band that says what is left out."""
    from console_app.screen.video import Timed

    band = _band(size)
    blank = Image.new("RGB", (size[0], size[1] + band))
    font, middle = ImageFont.load_default(max(1, band * 0.32)), (size[0] / 2, size[1] + band / 2)
    ImageDraw.Draw(blank).text(middle, _LEFT_OUT, "white", font, "mm", align="center")
    if not stills:
        yield Timed(0, StillFrame(blank))
    for seconds, data in stills:
        page = blank.copy()
        page.paste(ImageOps.pad(read_picture(data), size))
        yield Timed(seconds, StillFrame(page))
