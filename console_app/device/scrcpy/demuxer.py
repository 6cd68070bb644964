"""Splits the video socket into sizes and whole H.264 packets."""

import struct
from collections.abc import Callable, Iterator

from console_app.device.frames import Size
from tapdeck_agents.language import tr

#: Far above any key frame; a length beyond it means that the stream is out of step.
_LARGEST_PACKET = 32 << 20


class BrokenStream(Exception):
    pass


def demux(read: Callable[[int], bytes], major_version: int) -> Iterator[Size | bytes]:
    """`read` returns exactly so many bytes, or fewer at the end. The stream starts at the codec's id."""

    def exactly(count: int) -> bytes:
        data = read(count)
        if len(data) < count:
            raise BrokenStream(tr("the video stream ended"))
        return data

    if exactly(4) != b"h264":
        raise BrokenStream(tr("the phone could not start its H.264 encoder"))
    sessions = major_version >= 4
    config_flag = 1 << (62 if sessions else 63)
    if not sessions:
        width, height = struct.unpack(">II", exactly(8))
        yield width, height
    config = b""
    while True:
        header = exactly(12)
        if sessions and header[0] & 0x80:
            width, height = struct.unpack(">II", header[4:])
            yield width, height
            continue
        flags, length = struct.unpack(">QI", header)
        if not 0 < length <= _LARGEST_PACKET:
            raise BrokenStream(tr("the video stream is damaged"))
        if flags & config_flag:
            config = exactly(length)  # The decoder refuses it alone, so it rides with the next packet.
        else:
            yield config + exactly(length)
            config = b""
