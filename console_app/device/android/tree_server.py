"""Starts, stops and calls uiautomator2's server on a phone, and hears of toasts from what it prints.

The server keeps toasts out of its dump. Its `getLastToast` holds one text for ever, with no time, so a toast
from a minute ago would look like one on the screen. It also prints each toast as it appears, which dates it
and costs no round trip.
"""

import atexit
import contextlib
import re
import socket
import threading
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

from console_app.clock import Clock
from console_app.device.adb import Adb
from console_app.device.base import TOAST_SECONDS
from console_app.device.blocking import start_thread
from console_app.device.lock import DriverLock
from console_app.errors import CouldNotRun

# A toast's text may span lines.
_TOAST = re.compile(rb"detect toast:\[(.*?)\]\r?\n", re.DOTALL)
_LONGEST = 8192


class Toasts:
    """The toasts that uiautomator2's server has heard."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._unread = b""
        self._heard: deque[tuple[float, str]] = deque(maxlen=16)

    def hear(self, output: bytes) -> None:
        """Called on the thread that reads the server's output, with pieces cut anywhere."""
        *parts, rest = _TOAST.split(self._unread + output)
        self._unread = rest[-_LONGEST:]
        for text in filter(None, parts[1::2]):
            self._heard.append((self._clock.now(), text.decode("utf-8", "replace").replace("\r\n", "\n")))

    def recent(self) -> tuple[str, ...]:
        since = self._clock.now() - TOAST_SECONDS
        return tuple(dict.fromkeys(text for when, text in self._heard.copy() if when >= since))


def toast_texts(heard: str, names: Mapping[str, str], front: str) -> tuple[str, ...]:
    """What a toast said, on Android 12 or later. `names` are the apps' labels, by package.

    The server prints the toast's texts joined by commas. The last is the app's name, unless the app is an
    old one or draws the toast itself. Where the names are not known, both readings are given.
    """
    for name in sorted(filter(None, names.values()), key=len, reverse=True):
        if heard.endswith(f", {name}"):
            return (heard.removesuffix(f", {name}"),)
    text, comma, _ = heard.rpartition(", ")
    return (text, heard) if comma and not names.get(front) else (heard,)


class ServerOutput:
    """The adbutils connection to the running server, with a copy of all it says going to `toasts`."""

    def __init__(self, connection: Any, toasts: Toasts) -> None:
        self._socket: socket.socket = connection.conn
        # Otherwise ten minutes without a toast would end the reading.
        self._socket.settimeout(None)
        self._toasts = toasts
        self.close = connection.close
        #: The server has gone, or its connection has.
        self.ended = False

    @property
    def conn(self) -> "ServerOutput":
        return self

    def recv(self, size: int) -> bytes:
        output = b""
        try:
            output = self._socket.recv(size)
        finally:
            self.ended = not output
        self._toasts.hear(output)
        return output


_CALL_SECONDS = 10.0
_STOP_SECONDS = 3.0
#: NanoHTTPD closes a connection that has been silent for 5 s.
_SPARE_SECONDS = 3.0
#: A last argument, which the server ignores. It tells our server from one that the user's own script started.
_MARK = "tapdeck"
#: The brackets keep it from matching the shell that runs the search.
_OURS = rf"com.wetest.uia2.Mai[n].*{_MARK}"


class TreeServer:
    """One life of the server. If another program has one running, that one is used and left running."""

    def __init__(self, adb: Adb, toasts: Toasts, clock: Clock) -> None:
        self._adb = adb
        self._toasts = toasts
        self._clock = clock
        self._lock = _owner_lock(adb)
        self._owner = False
        self._client: Any = None
        self._stream: ServerOutput | None = None
        self._stopped = False
        self._launching = threading.Lock()
        self._ready_at = 0.0
        self._spare: tuple[float, Future[socket.socket]] | None = None

    @property
    def listening_since(self) -> float | None:
        """Since when its toasts have been heard. None if they are not: only its launcher gets them."""
        return self._ready_at if self._client and self._stream and not self._stream.ended else None

    async def start(self) -> None:
        with contextlib.suppress(CouldNotRun):
            self._lock.acquire()
            self._owner = True
        if self._owner:
            await _kill(self._adb, self._clock)
        self._client = await self._adb.call(self._start)
        self._ready_at = self._clock.now()

    async def call(self, method: str, params: list[object]) -> Any:
        return await self._adb.call(lambda _: self._client.jsonrpc_call(method, params))

    async def stop(self) -> None:
        """Also while it is starting."""
        self._stopped = True
        try:
            with self._launching:
                if self._stream:
                    self._stream.close()
                self._drop_spare()
            if self._owner:  # Closing its shell only sends it a hang-up signal.
                with contextlib.suppress(CouldNotRun):
                    await _kill(self._adb, self._clock)
        finally:
            self._lock.release()

    def launch(self, device: Any, command: str) -> ServerOutput:
        """Only once: uiautomator2 would start it again by itself, without asking whether it still may."""
        if self._stream or self._stopped:
            raise ConnectionAbortedError
        stream = ServerOutput(device.shell(f"{command} {_MARK}", stream=True), self._toasts)
        with self._launching:
            self._stream = stream
            if self._stopped:
                stream.close()
        return stream

    def connection(self, port: int) -> socket.socket:
        """Opening one takes a round trip, so the next call's is opened while this call is under way."""
        with self._launching:
            if self._spare and self._clock.now() - self._spare[0] > _SPARE_SECONDS:
                self._drop_spare()
            spare, self._spare = self._spare, None
            if self._client and not self._stopped:
                self._spare = self._clock.now(), start_thread(lambda: _connect(self._adb, port))
        return spare[1].result() if spare and not spare[1].exception() else _connect(self._adb, port)

    def _drop_spare(self) -> None:
        if self._spare:
            self._spare[1].add_done_callback(_close)
            self._spare = None

    def _start(self, device: Any) -> Any:
        from uiautomator2.core import BasicUiautomatorServer

        client = BasicUiautomatorServer(_ClientDevice(device, self))
        atexit.unregister(client.stop_uiautomator)
        return client


async def stop_abandoned(adb: Adb, clock: Clock) -> None:
    """Stop a server that was left by a Tapdeck that was killed, or that lost the phone."""
    lock = _owner_lock(adb)
    with contextlib.suppress(CouldNotRun):
        lock.acquire()
        try:
            await _kill(adb, clock)
        finally:
            lock.release()


def _owner_lock(adb: Adb) -> DriverLock:
    """Held by the Tapdeck whose server is running."""
    return DriverLock(adb.serial, f"tree server {adb.server.lock_name(adb.serial)}")


async def _kill(adb: Adb, clock: Clock) -> None:
    """Returns once it is gone, since Android gives the UI tree to no other client before that."""
    deadline = clock.now() + _STOP_SECONDS
    while True:
        said = await adb.shell("pgrep", "-f", _OURS, timeout=_STOP_SECONDS)
        pids = [line for line in said.splitlines() if line.isdecimal()]
        if not pids or clock.now() > deadline:
            return
        await adb.shell("kill", "-9", *pids, timeout=_STOP_SECONDS)


class _ClientDevice:
    """The adbutils device as uiautomator2 gets it: its sockets time out, and its launches come to us."""

    def __init__(self, device: Any, server: TreeServer) -> None:
        self._device = device
        self._server = server

    def __getattr__(self, name: str) -> Any:
        return getattr(self._device, name)

    def shell(self, command: Any, **options: Any) -> Any:
        if options.get("stream"):
            return self._server.launch(self._device, command)
        return self._device.shell(command, **options)

    def create_connection(self, network: object, port: int) -> socket.socket:
        return self._server.connection(port)


def _close(opened: Future[socket.socket]) -> None:
    if not opened.exception():
        opened.result().close()


def _connect(adb: Adb, port: int) -> socket.socket:
    """Always TCP. adbutils' own method first asks for adb's version, and sleeps 10 ms after that."""
    link = adb.server.client().make_connection()
    try:
        for request in (f"host:transport:{adb.serial}", f"tcp:{port}"):
            link.send_command(request)
            link.check_okay()
    except BaseException:
        link.close()
        raise
    connection: socket.socket = link.conn
    connection.settimeout(_CALL_SECONDS)  # uiautomator2's own timeout never reaches the socket.
    # A request's head and body are written apart, and the body would wait 40 ms for an acknowledgement.
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
