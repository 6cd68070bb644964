"""Streams the display as H.264 in scrcpy's framing, after upstream's SurfaceEncoder, Streamer and Size."""

import asyncio
import re
import struct
import time
from fractions import Fraction

import av

POLL_SECONDS = 1 / 30
CLIP_POLL_SECONDS = 0.008
REPEAT_SECONDS, REPEATS = 0.1, 2
ENCODER_ALIGNMENT = 2
SESSION = 1 << 31
PARAMETER_SETS = (7, 8)
NAL_START = re.compile(b"\0?\0\0\1(.)", re.DOTALL)


def size_4(screen, limit, alignment):
    major = max(screen)
    if 0 < limit < major:
        screen = [side * limit // major for side in screen]
    return tuple(max(side // alignment * alignment, alignment) for side in screen)


def size_3(screen, limit):
    major, minor, limit = max(screen), min(screen), limit & ~7
    if 0 < limit < major:
        major, minor = limit, limit * minor // major
    major &= ~7
    minor = min((minor + 4) & ~7, major)
    return (minor, major) if screen[1] > screen[0] else (major, minor)


class Video:
    def __init__(self, phone, options, stream):
        self._phone, self._options, self._stream = phone, options, stream
        self._config_flag, self._key_flag = (1 << 62, 1 << 61) if options.modern else (1 << 63, 1 << 62)
        self._began = time.monotonic()
        self._encoder = self._frame = self._shown = self._announced = None
        self._repeats = self._sent_at = 0
        #: When each pre-encoded frame was written.
        self.sent = []

    def size(self):
        limit = min(filter(None, (self._options.max_size, self._phone.habits.video_max_size)), default=0)
        if self._options.modern:
            return size_4(self._phone.display.size, limit, max(ENCODER_ALIGNMENT, self._options.alignment))
        return size_3(self._phone.display.size, limit)

    def reset(self):
        self._announced = None

    async def run(self):
        options = self._options
        if options.stream_meta:
            self._stream.write(b"h264" + (b"" if options.modern else struct.pack(">II", *self.size())))
        self._restart()
        if self._phone.habits.pre_encoded:
            await self._play_clips()
        while True:
            habits = self._phone.habits
            if not habits.frozen_video and time.monotonic() - self._began >= habits.first_frame_seconds:
                self._advance()
            await asyncio.sleep(max(POLL_SECONDS, 1 / options.max_fps if options.max_fps else 0))

    async def _play_clips(self):
        """A clip is when it began, and its packets, each with its time. The first is a key frame."""
        playing, place = None, 0
        while True:
            if self._announced is None:
                self._restart()
                playing = None
            began, packets = clip = self._phone.screens.clip()
            if clip is not playing:
                playing, place = clip, 0
            wait = began + packets[place][0] - time.monotonic() if place < len(packets) else 1
            if wait <= 0:
                self.sent.append(time.monotonic())
                self._send_frame(packets[place][1], round((self.sent[-1] - self._began) * 1e6))
                place += 1
            await asyncio.sleep(min(wait, CLIP_POLL_SECONDS))

    def _restart(self):
        self._announced, self._encoder = self.size(), None
        if self._options.modern and self._options.stream_meta:
            self._stream.write(struct.pack(">III", SESSION, *self._announced))

    def _advance(self):
        if self._announced != self.size():
            self._restart()
        revision = self._phone.display.revision()
        if self._encoder is None or revision != self._shown:
            frame = av.VideoFrame.from_image(self._phone.display.picture())
            self._frame = frame.reformat(*self._announced, "yuv420p", interpolation="AREA", threads=1)
            self._shown, self._repeats = revision, REPEATS
            self._encode()
        elif self._repeats and time.monotonic() - self._sent_at >= REPEAT_SECONDS:
            self._repeats -= 1
            self._encode()

    def _encode(self):
        self._encoder = self._encoder or _open_encoder(*self._announced)
        self._sent_at = time.monotonic()
        self._frame.pts = pts = round((self._sent_at - self._began) * 1e6)
        for packet in self._encoder.encode(self._frame):
            self._send_frame(bytes(packet), pts)

    def _send_frame(self, data, pts):
        # x264 puts the parameter sets inside a key frame; MediaCodec hands them over apart.
        cut = next(m.start() for m in NAL_START.finditer(data) if m[1][0] & 31 not in PARAMETER_SETS)
        if cut:
            self._send(self._config_flag, data[:cut])
        self._send(pts | (self._key_flag if cut else 0), data[cut:])

    def _send(self, flags, data):
        header = struct.pack(">QI", flags, len(data)) if self._options.on("send_frame_meta") else b""
        self._stream.write(header + data)


def _open_encoder(width, height):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
    encoder.time_base, encoder.framerate = Fraction(1, 1_000_000), Fraction(30)
    encoder.thread_count = 1
    # A fixed quantiser keeps a still screen's repeats all but identical.
    encoder.options = {
        "preset": "ultrafast",
        "tune": "zerolatency",
        "qp": "20",
        "x264-params": "keyint=infinite",
    }
    return encoder
