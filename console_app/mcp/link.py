"""The link between a server and the open window: a Unix socket or a named pipe, which carries JSON.

Both ends prove that they have read a key from the data folder, where only its owner can.
"""

import asyncio
import contextlib
import json
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from multiprocessing import AuthenticationError, connection
from pathlib import Path
from secrets import token_hex
from typing import Any

from filelock import FileLock, Timeout

from console_app.config.files import write_atomic
from console_app.config.paths import home
from console_app.device.blocking import in_thread, start_thread
from console_app.errors import CouldNotRun
from console_app.version import __version__

#: Named, because multiprocessing would take some addresses for TCP.
_FAMILY = "AF_PIPE" if sys.platform == "win32" else "AF_UNIX"
_LONGEST_MESSAGE = 32_000_000
#: How soon a thread that waits for a message notices that its own end has closed.
_POLL = 0.2
_HANDSHAKE_SECONDS = 10.0

Message = dict[str, Any]


class LinkEnd:
    """One end of a connection. No object is ever unpickled from it."""

    def __init__(self, connected: Any) -> None:
        self._connection = connected
        self._loop = asyncio.get_running_loop()
        self._received: asyncio.Queue[Message | None] = asyncio.Queue()
        self._writing = threading.Lock()
        self.closed = False
        start_thread(self._read)

    async def send(self, message: Message) -> None:
        """If the other end has gone, `receive` says so."""

        def write() -> None:
            with self._writing, contextlib.suppress(OSError):
                self._connection.send_bytes(json.dumps(message).encode())

        await asyncio.shield(in_thread(write))

    async def receive(self) -> Message | None:
        """None from the moment that either end has closed."""
        if (message := await self._received.get()) is None:
            self._received.put_nowait(None)
        return message

    def close(self) -> None:
        self.closed = True

    def _read(self) -> None:
        try:
            with contextlib.suppress(OSError, EOFError, ValueError, RecursionError):
                while not self.closed:
                    if self._connection.poll(_POLL):
                        message = json.loads(self._connection.recv_bytes(_LONGEST_MESSAGE))
                        self._pass_on(message if isinstance(message, dict) else {})
        finally:
            self.closed = True
            self._pass_on(None)
            with self._writing:
                self._connection.close()

    def _pass_on(self, message: Message | None) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._received.put_nowait, message)


class LinkListener:
    """The window's side. A note in the data folder says where it listens."""

    def __init__(self, on_client: Callable[[LinkEnd], object]) -> None:
        """Raises OSError or TapdeckError."""
        name, self._key = token_hex(8), token_hex(32)
        self._on_client = on_client
        self._loop = asyncio.get_running_loop()
        self._closed = False
        self._note = home() / f"window-{name}.json"
        with contextlib.ExitStack() as made:
            if sys.platform == "win32":
                self.address = rf"\\.\pipe\tapdeck-{name}"
            else:
                # Only its owner can enter it. The data folder's path may be too long for a socket's.
                folder = tempfile.mkdtemp(prefix="tapdeck-")
                made.callback(shutil.rmtree, folder, ignore_errors=True)
                self.address = str(Path(folder, "link"))
            self._listener = made.enter_context(connection.Listener(self.address, _FAMILY, backlog=8))
            made.callback(_remove, self._note)
            made.enter_context(_lock_of(self._note))
            note = {"version": __version__, "address": self.address, "key": self._key}
            write_atomic(self._note, json.dumps(note).encode())
            self._made = made.pop_all()
        self._accepting = start_thread(self._accept)

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(OSError):  # It includes a wait that timed out.
            self._note.unlink(missing_ok=True)
            with connection.Client(self.address, _FAMILY):  # Nothing else would wake the thread.
                self._accepting.exception(1)
        with contextlib.suppress(OSError):
            self._made.close()

    def _accept(self) -> None:
        while True:
            connected = self._listener.accept()
            if self._closed:
                connected.close()
                return
            # In its own thread, so that a stranger who says nothing holds nobody up.
            start_thread(partial(self._admit, connected))

    def _admit(self, connected: Any) -> None:
        try:
            connection.deliver_challenge(connected, self._key.encode())
            connection.answer_challenge(connected, self._key.encode())
            self._loop.call_soon_threadsafe(self._welcome, connected)
        except (AuthenticationError, AssertionError, OSError, EOFError, RuntimeError):
            connected.close()

    def _welcome(self, connected: Any) -> None:
        if self._closed:
            connected.close()
        else:
            self._on_client(LinkEnd(connected))


async def find_window() -> LinkEnd | None:
    """None if no window is open. Raises CouldNotRun for one that is, and cannot be used."""
    for path in home().glob("window-*.json"):
        with contextlib.suppress(Timeout):
            with _lock_of(path):
                pass
            _remove(path)  # That window has died.
            continue
        try:
            note = json.loads(path.read_bytes())
            if note["version"] != __version__:
                raise CouldNotRun(
                    f"The window is Tapdeck {note['version']}, and this server is {__version__}. "
                    "Start both from the same installation."
                )
            connect = partial(connection.Client, note["address"], _FAMILY, note["key"].encode())
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                return LinkEnd(await in_thread(connect))
        except (AuthenticationError, AssertionError, OSError, EOFError, ValueError, LookupError):
            # To act without it would be to act unseen by someone who thinks that they are watching.
            raise CouldNotRun(
                "Tapdeck's window is open, but cannot be reached. Ask the user to close it or start it again."
            ) from None
    return None


def _lock_of(note: Path) -> FileLock:
    """A window holds it for as long as it lives."""
    return FileLock(note.with_suffix(".lock"), blocking=False, thread_local=False)


def _remove(note: Path) -> None:
    for path in (note, note.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            path.unlink()
