"""The adb server and one phone behind it, with deadlines and plain errors. The server is never killed."""

import asyncio
import contextlib
import os
import shlex
import socket
import subprocess
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from console_app.clock import Clock
from console_app.device.blocking import in_thread
from console_app.errors import BadInput, CouldNotRun

T = TypeVar("T")

TIMEOUT = 15.0

_FIXES = {
    "unauthorized": "Unlock the phone and accept its “Allow USB debugging?” question.",
    "offline": "Unplug it and plug it in again, or switch its debugging off and on.",
    "no": "This user may not open its USB port. Install Android's udev rules, then plug it in again.",
}


@dataclass(frozen=True)
class Listing:
    serial: str
    #: adb's word for it: "device" when it is ready.
    state: str
    model: str = ""

    @property
    def name(self) -> str:
        return self.model or self.serial

    @property
    def status(self) -> str:
        return {"device": "ready", "no": "no permission", "unauthorized": "unauthorised"}.get(
            self.state, self.state
        )

    @property
    def problem(self) -> str:
        """What stops it being used and how to mend that, or ""."""
        if self.state == "device":
            return ""
        fix = _FIXES.get(self.state, "Wait until Android has started.")
        return f"{self.name} is not ready ({self.status}). {fix}"


class AdbServer:
    def __init__(self) -> None:
        self.host = os.environ.get("ANDROID_ADB_SERVER_HOST") or "127.0.0.1"
        port = os.environ.get("ANDROID_ADB_SERVER_PORT") or "5037"
        if not (port.strip().isdecimal() and 0 < int(port) < 65536):
            raise BadInput(f"ANDROID_ADB_SERVER_PORT is {port!r}. Set it to a port number, or unset it.")
        self.port = int(port)
        self.local = self.host in ("127.0.0.1", "localhost")

    def lock_name(self, serial: str) -> str:
        return f"{'' if self.local else self.host}:{self.port}/{serial}"

    def client(self) -> Any:
        import adbutils

        return adbutils.AdbClient(self.host, self.port, socket_timeout=TIMEOUT)

    async def phones(self) -> list[Listing]:
        """Starts a server on this computer if none is running."""
        found = await in_thread(self._list)
        return [Listing(i.serial, i.state, i.tags.get("model", "").replace("_", " ")) for i in found]

    async def follow(self, clock: Clock) -> AsyncIterator[list[Listing] | CouldNotRun]:
        """The phones now and after every change, or why they cannot be listed."""
        while True:
            try:
                yield await self.phones()
                with self.translating():
                    reader, writer = await asyncio.open_connection(sock=await in_thread(self._track))
                    with contextlib.closing(writer):
                        while await reader.read(4096) and not reader.at_eof():
                            yield await self.phones()
                yield []
            except CouldNotRun as error:
                yield error
            # Another tool may be swapping in its own server. Give it time, or the two would fight.
            await clock.sleep(3)

    @contextlib.contextmanager
    def translating(self) -> Iterator[None]:
        import adbutils

        try:
            yield
        except (adbutils.AdbError, OSError, ValueError, subprocess.SubprocessError) as error:
            if "No adb exe" in str(error) or isinstance(error, FileNotFoundError):
                raise CouldNotRun(
                    "adb was not found. Install Android's platform-tools and put adb on PATH."
                ) from error
            raise CouldNotRun(
                f"The adb server at {self.host}:{self.port} does not answer ({error}). "
                "Start it, or check ANDROID_ADB_SERVER_HOST and ANDROID_ADB_SERVER_PORT."
            ) from error

    def require_running(self) -> None:
        """adbutils answers a refused connection by starting a server here, which is not always wanted."""
        socket.create_connection((self.host, self.port), 3).close()

    def _list(self) -> list[Any]:
        with self.translating():
            if not self.local:
                self.require_running()
            return list(self.client().list(extended=True))

    def _track(self) -> socket.socket:
        connection = self.client().make_connection()
        connection.send_command("host:track-devices")
        connection.check_okay()
        tracking: socket.socket = connection.conn
        return tracking


class Adb:
    """One phone."""

    def __init__(self, server: AdbServer, serial: str) -> None:
        self.server = server
        self.serial = serial

    async def call(self, use: Callable[[Any], T]) -> T:
        """Run `use` with the adbutils device, on a thread."""

        def work() -> T:
            with self._translating():
                self.server.require_running()
                return use(self.server.client().device(self.serial))

        return await in_thread(work)

    async def start(self, command: str) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """Start a command line. Closing the writer ends it."""
        return await asyncio.open_connection(sock=await self.call(lambda d: d.open_shell(command).conn))

    async def output(self, command: str, timeout: float = TIMEOUT) -> bytes:
        with self._translating():
            async with asyncio.timeout(timeout):
                reader, writer = await self.start(command)
                with contextlib.closing(writer):
                    return await reader.read()

    async def shell(self, *words: object, timeout: float = TIMEOUT) -> str:
        """Each word is quoted, so text stays text. The output is UTF-8 whatever this computer's locale."""
        data = await self.output(shlex.join(map(str, words)), timeout)
        return data.decode("utf-8", "replace").replace("\r\n", "\n").strip()

    async def round_trip(self, clock: Clock) -> float:
        """Seconds for the phone to accept a command, less the time spent on this side of the server."""

        def timed(device: Any) -> float:
            with device.open_transport(timeout=TIMEOUT) as connection:
                began = clock.now()
                connection.send_command("shell:echo")
                connection.check_okay()
                return clock.now() - began

        return await self.call(timed)

    def _lost(self, cause: object) -> CouldNotRun:
        return CouldNotRun(
            f"Lost the phone {self.serial} ({cause}). Check its cable or network, and try again."
        )

    @contextlib.contextmanager
    def _translating(self) -> Iterator[None]:
        import adbutils

        try:
            yield
        except (adbutils.AdbError, OSError, EOFError) as error:
            raise self._lost(str(error).partition("\n")[0] or "it did not answer in time") from error
