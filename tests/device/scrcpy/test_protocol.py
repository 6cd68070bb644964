"""The expected bytes were captured from the real scrcpy 4.1 client, or derived from its source."""

import io

import pytest

from console_app.device.scrcpy import messages
from console_app.device.scrcpy.demuxer import BrokenStream, demux

VIDEO = (1080, 2400)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            messages.touch("down", 540, 1200, VIDEO, messages.MOUSE),
            "02 00 ffffffffffffffff 0000021c 000004b0 0438 0960 ffff 00000001 00000001",
        ),
        (
            messages.touch("up", 540, 1200, VIDEO, messages.MOUSE),
            "02 01 ffffffffffffffff 0000021c 000004b0 0438 0960 0000 00000001 00000000",
        ),
        (
            messages.touch("move", 540, 1200, VIDEO),
            "02 02 fffffffffffffffe 0000021c 000004b0 0438 0960 ffff 00000000 00000000",
        ),
        (messages.scroll(540, 1200, VIDEO, 0, -1), "03 0000021c 000004b0 0438 0960 0000 f800 00000000"),
        (messages.scroll(540, 1200, VIDEO, 99, -99), "03 0000021c 000004b0 0438 0960 7fff 8000 00000000"),
        (messages.key(66, down=True), "00 00 00000042 00000000 00000000"),
        (messages.key(66, down=False), "00 01 00000042 00000000 00000000"),
        (next(messages.text("1")), "01 00000001 31"),
        (messages.start_app("com.android.settings"), "10 14 636f6d2e616e64726f69642e73657474696e6773"),
        (messages.reset_video(), "11"),
        (
            messages.set_clipboard("你好", sequence=1, paste=True),
            "09 0000000000000001 01 00000006 e4bda0e5a5bd",
        ),
    ],
)
def test_messages(message, expected):
    assert message == bytes.fromhex(expected)


def test_long_text_is_split_as_the_server_requires():
    assert [len(message) for message in messages.text("a" * 301)] == [305, 6]


def items(stream, major):
    found = []
    with pytest.raises(BrokenStream) as ended:
        found.extend(demux(io.BytesIO(bytes.fromhex(stream)).read, major))
    return found, str(ended.value)


def test_a_4_stream_with_a_rotation():
    stream = (
        "68323634 80000000 00000438 00000960  4000000000000000 00000001 aa  2000000000000000 00000001 bb"
        "0000000000004000 00000001 cc  80000000 00000960 00000438"
    )
    assert items(stream, 4) == ([VIDEO, b"\xaa\xbb", b"\xcc", (2400, 1080)], "the video stream ended")


def test_a_3_stream_has_other_flags():
    stream = "68323634 00000438 00000960  8000000000000000 00000001 aa  4000000000000000 00000001 bb"
    assert items(stream, 3)[0] == [VIDEO, b"\xaa\xbb"]


@pytest.mark.parametrize(
    ("stream", "cause"), [("00000001", "encoder"), ("68323634 0000000000000000 ffffffff", "damaged")]
)
def test_a_bad_stream_is_named(stream, cause):
    assert cause in items(stream, 4)[1]
