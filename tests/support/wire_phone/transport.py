"""Speaks the daemon's side of adb's transport: many streams over one TCP connection."""

import asyncio
import itertools
import struct
import time

from .identity import PROPERTIES

HEADER = struct.Struct("<4sIIIII")
VERSION = 0x01000001
MAX_PAYLOAD = 1 << 20
AUTH_TOKEN, AUTH_PUBLIC_KEY = 1, 3
HUNG_UP = (asyncio.IncompleteReadError, ConnectionError)
# With no features listed, clients keep to the plain shell and the first version of sync.
BANNER = "device::{};features=".format(
    ";".join(f"ro.product.{key}={PROPERTIES[f'ro.product.{key}']}" for key in ("name", "model", "device"))
)


class DelayLine:
    """A queue whose items come out in order, half a round trip after they went in."""

    def __init__(self, phone):
        self._phone = phone
        self._queue = asyncio.Queue()

    def put(self, item):
        self._queue.put_nowait((time.monotonic() + self._phone.habits.round_trip / 2, item))

    async def get(self):
        due, item = await self._queue.get()
        await asyncio.sleep(max(0, due - time.monotonic()))
        return item


class Stream:
    """One socket on the phone: read from `reader`, and `write` without waiting."""

    def __init__(self, link, local, remote):
        self.link, self.local, self.remote = link, local, remote
        self.reader = asyncio.StreamReader()
        self.closed = asyncio.Event()
        self.acknowledged = asyncio.Event()
        self._outbox = DelayLine(link.phone)
        self._pump = link.spawn(self._send_in_turn())

    def accept(self):
        self._outbox.put((b"OKAY", b""))

    def write(self, data):
        if self.closed.is_set():
            raise BrokenPipeError
        for start in range(0, len(data), MAX_PAYLOAD):
            self._outbox.put((b"WRTE", data[start : start + MAX_PAYLOAD]))

    def close(self):
        if not self.closed.is_set():
            self.closed.set()
            self.reader.feed_eof()
            self._outbox.put((b"CLSE", b""))

    def closed_by_host(self):
        self.close()
        self._pump.cancel()

    async def _send_in_turn(self):
        command = None
        try:
            while command != b"CLSE":
                command, data = await self._outbox.get()
                self.acknowledged.clear()
                self.link.send(command, self.local, self.remote, data)
                if command == b"WRTE":
                    await self.acknowledged.wait()
        finally:
            self.link.streams.pop(self.local, None)


class Link:
    """One adb server's connection. What was started through it dies with it, as when a cable is pulled."""

    def __init__(self, phone, find_service, reader, writer):
        self.phone = phone
        self.streams = {}
        #: Reverse tunnels, from the phone's socket name to the desktop's.
        self.tunnels = {}
        self._find_service = find_service
        self._reader, self._writer = reader, writer
        self._inbox = DelayLine(phone)
        self._ids = itertools.count(1)
        self._tasks = set()

    async def serve(self):
        self.spawn(self._deliver())
        try:
            while True:
                command, remote, local, length, _, _ = HEADER.unpack(await self._reader.readexactly(24))
                self._receive(command, remote, local, await self._reader.readexactly(length))
        except HUNG_UP:
            pass
        finally:
            self.cut()
            while self._tasks:
                for task in self._tasks:
                    task.cancel()
                await asyncio.wait(self._tasks)

    def cut(self):
        self._writer.transport.abort()

    def spawn(self, coroutine):
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def send(self, command, first, second, data=b""):
        if not self._writer.is_closing():
            magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
            # From this version of the protocol on, only the handshake's checksums are read.
            checksum = sum(data) if command in (b"CNXN", b"AUTH") else 0
            self._writer.write(HEADER.pack(command, first, second, len(data), checksum, magic) + data)

    async def dial(self, name):
        """Connect from the phone through a reverse tunnel."""
        if name not in self.tunnels:
            raise ConnectionRefusedError
        stream = self._new_stream(0)
        self.send(b"OPEN", stream.local, 0, self.tunnels[name].encode() + b"\0")
        while not stream.remote:
            if stream.closed.is_set():
                raise ConnectionRefusedError
            await asyncio.sleep(0.005)
        return stream

    def _receive(self, command, remote, local, data):
        # Flow control skips the delay line. Otherwise a round trip per packet would also cap the bandwidth.
        stream = self.streams.get(local)
        if command == b"AUTH" and remote == AUTH_PUBLIC_KEY:
            self.spawn(self._await_consent())
        elif command in (b"CNXN", b"AUTH"):
            self._greet()
        elif command == b"OKAY":
            if stream:
                stream.remote = remote
                stream.acknowledged.set()
        else:
            if command == b"WRTE" and stream:
                self.send(b"OKAY", local, remote)
            self._inbox.put((command, remote, stream, data))

    def _greet(self):
        if self.phone.habits.unauthorized:
            self.send(b"AUTH", AUTH_TOKEN, 0, bytes(range(20)))
        else:
            self.send(b"CNXN", VERSION, MAX_PAYLOAD, BANNER.encode())

    async def _await_consent(self):
        while self.phone.habits.unauthorized:
            await asyncio.sleep(0.05)
        self._greet()

    async def _deliver(self):
        while True:
            command, remote, stream, data = await self._inbox.get()
            if command == b"OPEN":
                self._open(remote, data.rstrip(b"\0").decode(errors="replace"))
            elif command == b"WRTE" and stream and not stream.closed.is_set():
                stream.reader.feed_data(data)
            elif command == b"CLSE" and stream:
                stream.closed_by_host()

    def _open(self, remote, name):
        stream = self._new_stream(remote)
        if service := self._find_service(name):
            stream.accept()
            self.spawn(service(stream)).add_done_callback(lambda _: stream.close())
        else:
            # A refusal is a close from the id 0.
            del self.streams[stream.local]
            stream.local = 0
            stream.close()

    def _new_stream(self, remote):
        stream = Stream(self, next(self._ids), remote)
        self.streams[stream.local] = stream
        return stream

    def _reap(self, task):
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and not isinstance(error, HUNG_UP):
            self.phone.faults.append(error)
