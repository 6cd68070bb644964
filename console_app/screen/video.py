"""Encodes frames as MP4, and reads them back. Every function here blocks."""

import contextlib
import io
from collections.abc import Generator, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from console_app.errors import BadInput, CouldNotRun
from console_app.screen.frames import Frame, StillFrame
from tapdeck_agents import limits
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

#: The first that FFmpeg has is used. Only x264 is under the GPL, and browsers play all but the last.
ENCODERS: dict[str, dict[str, str]] = {
    "libx264": {"preset": "superfast", "tune": "zerolatency", "crf": "27"},
    "libopenh264": {"b": "2M"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "lag-in-frames": "0", "crf": "36", "b": "0"},
    "mpeg4": {"qmin": "3", "qmax": "6"},
}
FRAME_RATE = 20
_LONGEST_SIDE = 1280
_TICK = Fraction(1, 1000)
#: Some players cannot seek into a long silence, so a still picture is repeated for so many seconds.
_REPEATS = 5
#: The conversion from RGB uses BT.601. Players take a tall picture for BT.709 unless it says so.
_BT601, _LIMITED_RANGE = 6, 1


class Timed(NamedTuple):
    """A frame, and when it appears."""

    seconds: float
    frame: Frame


@cache
def encoder_name() -> str:
    """Raises CouldNotRun if there is none."""
    for name in ENCODERS:
        with contextlib.suppress(ValueError):
            av.Codec(name, "w")
            return name
    raise CouldNotRun(
        tr(
            "Video cannot be recorded, because the FFmpeg in this copy of av has none of these encoders: "
            "{names}. Install av's own wheel, or run without video.",
            names=", ".join(ENCODERS),
        )
    )


def video_size(screen: Size) -> Size:
    return _fitted(screen, (min(max(screen), _LONGEST_SIDE),) * 2)


def size_for_all(screens: Iterable[Size]) -> Size:
    """An MP4 has one size, so that of a screen which turned is square."""
    widths, heights = zip(*map(video_size, screens), strict=True)
    return max(widths), max(heights)


def _fitted(picture: Size, room: Size) -> Size:
    scale = min(room[0] / picture[0], room[1] / picture[1])
    return max(2, round(picture[0] * scale) // 2 * 2), max(2, round(picture[1] * scale) // 2 * 2)


class Encoder:
    """Makes an MP4 in memory. A frame of another shape is put in the middle, on black."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self._file = io.BytesIO()
        self._container = av.open(self._file, "w", format="mp4")
        name = encoder_name()
        stream = self._container.add_stream(name, FRAME_RATE, dict(ENCODERS[name]))
        assert isinstance(stream, av.VideoStream)
        self._stream, codec = stream, stream.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.colorspace, codec.color_range = "yuv420p", _BT601, _LIMITED_RANGE
        codec.time_base = stream.time_base = _TICK
        codec.thread_count, codec.gop_size = 1, 2 * FRAME_RATE
        self._reformatter = VideoReformatter()
        self._last: av.VideoFrame | None = None
        self._at = -1

    @property
    def written(self) -> int:
        return self._file.tell()

    def add(self, seconds: float, frame: Frame) -> None:
        (width, height), (across, down) = self.size, _fitted(frame.size, self.size)
        small = frame.scaled((across, down))
        rows = np.frombuffer(small.data, np.uint8, small.stride * down).reshape(down, -1)
        pixels = np.zeros((height, width, 4), np.uint8)
        left, top = (width - across) // 2, (height - down) // 2
        pixels[top : top + down, left : left + across] = rows[:, : 4 * across].reshape(down, across, 4)
        self._hold(seconds)
        whole = av.VideoFrame.from_ndarray(pixels, "bgra")
        self._last = self._reformatter.reformat(whole, format="yuv420p", threads=1)
        self._write(round(seconds * 1000))

    def finish(self, seconds: float) -> bytes:
        """The last frame lasts until then."""
        self._hold(seconds)
        self._write(round(seconds * 1000))
        self._container.mux(self._stream.encode(None))
        self._container.close()
        return self._file.getvalue()

    def _hold(self, until: float) -> None:
        for at in range(self._at + 1000, round(until * 1000) - 100, 1000)[:_REPEATS]:
            self._write(at)

    def _write(self, milliseconds: int) -> None:
        if self._last:
            self._at = max(milliseconds, self._at + 1) if self._at >= 0 else 0
            self._last.pts, self._last.time_base = self._at, _TICK
            self._container.mux(self._stream.encode(self._last))


def encode(frames: Iterable[Timed], size: Size, seconds: float) -> bytes:
    encoder = Encoder(size)
    for timed in frames:
        encoder.add(*timed)
    return encoder.finish(seconds)


def with_chapters(video: bytes, chapters: Sequence[tuple[float, str]], seconds: float) -> bytes:
    """Each is its start and its title, in order. The pictures are copied as they are."""
    file = io.BytesIO()
    starts: list[int] = []
    for at, _ in chapters:
        starts.append(max(round(at * 1000), starts[-1] + 1) if starts else 0)
    ends = [*starts[1:], max([round(seconds * 1000), *starts]) + 1]
    with _opened(video) as source, av.open(file, "w", format="mp4") as target:
        stream = target.add_stream_from_template(source.streams.video[0], opaque=True)
        target.set_chapters(
            [
                {"id": n, "start": start, "end": end, "time_base": _TICK, "metadata": {"title": title}}
                for n, (start, end, (_, title)) in enumerate(zip(starts, ends, chapters, strict=False))
            ]
        )
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    return file.getvalue()


class _Decoded(StillFrame):
    """It is converted only if it is wanted, which most frames before a seek's target are not."""

    def __init__(self, decoded: av.VideoFrame) -> None:
        self._decoded = decoded
        self.size = decoded.width, decoded.height

    @cached_property
    def _picture(self) -> Image.Image:  # type: ignore[override]
        return Image.fromarray(self._decoded.to_ndarray(format="rgb24"))


def decode(video: bytes, start: float = 0) -> Generator[Timed, None, None]:
    """Begins with the frame that shows at `start`. Raises BadInput if the video is damaged."""
    with _opened(video) as source:
        stream, showing = source.streams.video[0], None
        stream.codec_context.options = {"max_pixels": str(limits.PICTURE_PIXELS)}
        source.seek(round(start * av.time_base))
        for decoded in source.decode(stream):
            timed = Timed(decoded.time or 0, _Decoded(decoded))
            if showing and timed.seconds > start:
                yield showing
            showing = timed
        if showing:
            yield showing


def require_playable(video: bytes) -> None:
    """Reads as far as the first frame. Raises BadInput."""
    with contextlib.closing(decode(video)) as frames:
        if next(frames, None) is None:
            raise _damaged()


@contextlib.contextmanager
def _opened(video: bytes) -> Iterator[av.container.InputContainer]:
    # It may come from a bundle. Left to guess, FFmpeg would also follow a playlist to other files.
    options = {
        "codec_whitelist": "h264,libopenh264,vp9,libvpx-vp9,mpeg4",
        "max_pixels": str(limits.PICTURE_PIXELS),
    }
    try:
        with av.open(
            io.BytesIO(video), "r", format="mp4", options=options, metadata_errors="replace"
        ) as source:
            if not source.streams.video or source.streams.video[0].codec_context is None:
                raise _damaged()
            yield source
    except av.FFmpegError as error:
        raise _damaged() from error


def _damaged() -> BadInput:
    return BadInput(tr("The video is damaged. Record it again."))
