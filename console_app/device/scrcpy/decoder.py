"""Decodes H.264 packets into frames, holding none back."""

import threading

import av
from av.video.reformatter import VideoReformatter
from PIL import Image

from console_app.device.frames import Frame, Pixels, Size

_local = threading.local()


class VideoFrame(Frame):
    """Stays in YUV until someone wants it, since most frames are only ever seen at the mirror's size."""

    def __init__(self, decoded: av.VideoFrame) -> None:
        self._decoded = decoded
        self._lock = threading.Lock()  # PyAV changes a frame's colour fields while converting it.
        self.size = (decoded.width, decoded.height)

    def picture(self) -> Image.Image:
        pixels = self.scaled(self.size)
        return Image.frombytes("RGB", pixels.size, bytes(pixels.data), "raw", "BGRX", pixels.stride)

    def scaled(self, size: Size) -> Pixels:
        if not hasattr(_local, "reformatter"):
            _local.reformatter = VideoReformatter()
        method = "AREA" if size[0] <= self.size[0] else "BILINEAR"
        with self._lock:
            converted = _local.reformatter.reformat(
                self._decoded, *size, "bgra", interpolation=method, threads=1
            )
        plane = converted.planes[0]
        return Pixels(memoryview(plane), size, plane.line_size)


class Decoder:
    def __init__(self) -> None:
        # The default slice threading adds no delay; frame threading and `parse` would each hold frames.
        self._codec = av.CodecContext.create("h264", "r")

    def decode(self, packet: bytes) -> VideoFrame | None:
        """Raises ValueError for a packet that cannot be decoded."""
        try:
            frames = self._codec.decode(av.Packet(packet))
        except av.FFmpegError as error:
            raise ValueError(str(error)) from error
        return VideoFrame(frames[-1]) if frames else None
