"""Frames go into an MP4 and come out at their times, with any encoder."""

import io

import av
import pytest
from PIL import Image

from console_app.errors import BadInput, CouldNotRun
from console_app.screen import video
from console_app.screen.frames import Feed, StillFrame
from console_app.screen.video import Timed, decode, encode, with_chapters
from console_app.screen.video_recorder import VideoRecorder
from tests.support.rig import until

RED, GREEN, BLUE = (200, 30, 30), (30, 200, 30), (30, 30, 200)


def still(colour, size=(90, 200)):
    return StillFrame(Image.new("RGB", size, colour))


def colour_at(data, seconds, point=None):
    picture = next(decode(data, seconds)).frame.picture()
    return pytest.approx(picture.getpixel(point or (picture.width // 2, picture.height // 2)), abs=8)


@pytest.fixture
def only(monkeypatch):
    def only(name):
        monkeypatch.setattr(video, "ENCODERS", {"absent": {}, name: video.ENCODERS.get(name, {})})
        video.encoder_name.cache_clear()

    yield only
    video.encoder_name.cache_clear()


@pytest.mark.parametrize("name", ["libx264", "libvpx-vp9", "mpeg4"])
def test_each_frame_shows_from_its_time_and_the_steps_are_chapters(only, name):
    only(name)
    data = encode([Timed(0, still(RED)), Timed(1.5, still(GREEN)), Timed(60, still(BLUE))], (90, 200), 61)
    data = with_chapters(data, [(0.2, "1. 点击“设置”"), (1.5, "2. Back"), (1.5, "3. Done")], 61)
    assert [colour_at(data, at) for at in (0, 1.4, 1.6, 59, 60.5, 99)] == [RED, RED, GREEN, GREEN, BLUE, BLUE]
    with av.open(io.BytesIO(data)) as file:
        chapters = [(round(c["start"] * c["time_base"], 1), c["metadata"]["title"]) for c in file.chapters()]
        assert file.duration / av.time_base == pytest.approx(61, abs=1)
    assert chapters == [(0, "1. 点击“设置”"), (1.5, "2. Back"), (1.5, "3. Done")]


def test_with_no_encoder_the_error_names_the_fix(only):
    only("also absent")
    with pytest.raises(CouldNotRun, match="Install av's own wheel, or run without video"):
        video.encoder_name()


async def test_a_screen_that_turns_stays_upright_and_whole_in_a_square_video():
    feed = Feed()
    recorder = VideoRecorder(feed, still(RED))
    for count, frame in enumerate((still(GREEN, (200, 90)), still(BLUE, (45, 100))), 1):
        await until(lambda: len(recorder._parts) == count)  # noqa: B023
        feed.publish(frame)
    recorder.stop()
    frames = [timed.frame.picture() for timed in decode(recorder.video(60))]
    assert not feed.watched
    assert {frame.size for frame in frames} == {(200, 200)}
    seen = [[max(range(3), key=f.getpixel(at).__getitem__) if max(f.getpixel(at)) > 99 else None
             for at in ((100, 5), (5, 100))] for f in frames]  # fmt: skip
    assert [one for n, one in enumerate(seen) if one not in seen[:n]] == [[0, None], [None, 1], [2, None]]


def test_a_recording_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("tapdeck_agents.limits.VIDEO_BYTES", -1)
    recorder = VideoRecorder(Feed(), still(RED))
    recorder.stop()
    with pytest.raises(CouldNotRun, match="Record a shorter run"):
        recorder.video(1)


@pytest.mark.parametrize("data", [b"", b"\0" * 999, b"ffconcat version 1.0\nfile other.mp4\n"])
def test_what_is_no_mp4_is_not_played(data):
    with pytest.raises(BadInput, match="damaged"):
        next(decode(data))
