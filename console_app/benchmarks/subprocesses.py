"""Runs users' code in subprocesses, with a deadline and in a Python of their own, and kills what is left."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

import psutil

import tapdeck_agents
from console_app.benchmarks import windows_job
from console_app.config.files import printed_text, unwritable
from console_app.config.paths import resource
from console_app.device.adb_server import AdbServer
from console_app.device.base import Device
from console_app.device.blocking import in_thread
from console_app.errors import BadInput
from tapdeck_agents.language import tr

#: An installer's modules are bytecode, so it carries the source among its resources.
BUNDLED_SOURCE = "source/tapdeck_agents"


def agent_source() -> Path:
    bundled = resource(BUNDLED_SOURCE)
    return bundled if bundled.is_dir() else Path(tapdeck_agents.__path__[0])


T = TypeVar("T")

#: Within `cancellable`: it is cancelled when the load is.
_load: ContextVar[Future[None] | None] = ContextVar("load", default=None)


def start(
    words: Sequence[str],
    output: IO[bytes],
    *,
    piped: bool = False,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    """It prints to `output`, or with `piped` only its errors. Raises OSError or ValueError."""
    # In UTF-8 mode, because Chinese Windows would otherwise read files and pipes as GBK.
    environment = {**os.environ, "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8", **(variables or {})}
    child = subprocess.Popen(
        words,
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
        stdout=subprocess.PIPE if piped else output,
        stderr=output,
        start_new_session=True,
        creationflags=windows_job.CREATION_FLAGS,
    )
    windows_job.begin(child)
    if load := _load.get():
        load.add_done_callback(lambda _: kill(child) if child.returncode is None else None)
    return child


def kill(child: "subprocess.Popen[bytes]") -> None:
    """With its own children. It does not wait."""
    with contextlib.suppress(psutil.Error):
        for process in psutil.Process(child.pid).children(recursive=True) if child.returncode is None else ():
            with contextlib.suppress(psutil.Error):
                process.kill()
    # Its job or group also holds those whose parent has ended.
    windows_job.end(child)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()


async def cancellable(load: Callable[[], T]) -> T:
    """Runs a blocking load in a thread. Cancelling kills what it has started, and whatever it starts next."""
    given_up: Future[None] = Future()
    token = _load.set(given_up)
    try:
        return await asyncio.to_thread(load)
    except asyncio.CancelledError:
        given_up.cancel()
        raise
    finally:
        _load.reset(token)


def find_python(chosen: Path | None) -> str:
    """By default the one that runs Tapdeck, or from an installer the one on the PATH."""
    if chosen is None and not getattr(sys, "frozen", False):
        return sys.executable
    if chosen:
        places = (
            chosen.expanduser() / name for name in ("", "bin/python", "Scripts/python.exe", "python.exe")
        )
        pythons = filter(None, map(shutil.which, map(str, places)))
    else:
        names = ("python3", "python", "py")
        on_path = (shutil.which(name, path=folder) for name in names for folder in os.get_exec_path())
        pythons = filter(_is_python, filter(None, on_path))
    if found := next(pythons, None):
        return str(Path(found).absolute())  # Resolving its link would leave the virtual environment.
    raise BadInput(
        tr(
            "There is no Python at {path}. To run your code, name one in the Python field or with --python.",
            path=chosen or "PATH",
        )
    )


#: The names of variables that hold a key.
KEY_NAME = re.compile(r"API_?KEY|(^|_)(KEYS?|TOKEN|SECRET|CREDENTIALS?|AK|SK)(_?\d+)?$", re.IGNORECASE)
#: A shorter key is a stand-in such as EMPTY, and hiding it would garble ordinary words.
_SHORTEST_KEY = 8


def loggable(said: object, variables: Mapping[str, str] | None = None) -> str:
    """Whatever the user's code gave as text, without the keys that it was handed or half characters."""
    text = "" if said is None else str(said)
    for name, key in (*os.environ.items(), *(variables or {}).items()):
        if len(key) >= _SHORTEST_KEY and KEY_NAME.search(name):
            text = text.replace(key, f"${{{name}}}")
    return text.encode(errors="replace").decode()


def is_another_address(written: object, given: str | None) -> bool:
    """Whether the environment replaces a file's endpoint. The key in that file is then not for it."""
    return bool(given and "://" in str(written) and str(written).strip("/ ") != given.strip("/ "))


def _is_python(program: str) -> bool:
    """Windows comes with a python.exe that only points to its Store, and macOS with one like it."""
    try:
        return Program([program, "-c", "pass"], Path(), 30, program).run().code == 0
    except BadInput:
        return False


_MOST_BYTES = 20_000


@dataclass(frozen=True)
class ProgramResult:
    """The exit code and the output of a program that has ended."""

    code: int
    #: The end of what it printed, on both streams.
    output: str

    @property
    def last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2].strip()[:300]


@dataclass(frozen=True)
class Program:
    """Running raises BadInput if it cannot start, or outlasts its seconds."""

    words: Sequence[str]
    folder: Path
    seconds: float
    #: What messages call it.
    name: str

    def run(self) -> ProgramResult:
        with self._started({}) as (process, output):
            return _finished(process.wait(self.seconds), output)

    async def run_on(self, device: Device, variables: Mapping[str, str]) -> ProgramResult:
        """It may read the UI tree, which Android gives to one client at a time. Cancelling kills it."""
        reach = await asyncio.to_thread(reaching, device.serial)
        await device.release_tree()
        with self._started({**reach, **variables}) as (process, output):
            finished = _finished(await in_thread(lambda: process.wait(self.seconds)), output)
        await device.foreground()  # Raises if the phone went away meanwhile, which is no verdict.
        return finished

    @contextlib.contextmanager
    def _started(self, variables: Mapping[str, str]) -> Iterator[tuple["subprocess.Popen[bytes]", IO[bytes]]]:
        # A file, because a child that it leaves running would hold a pipe open.
        with tempfile.TemporaryFile() as output:
            try:
                process = start(self.words, output, folder=self.folder, variables=variables)
            except (OSError, ValueError) as error:
                raise BadInput(
                    tr("{name} cannot start ({error}). Check its path.", name=self.name, error=error)
                ) from None
            try:
                yield process, output
            except subprocess.TimeoutExpired:
                raise BadInput(
                    tr(
                        "{name} did not end within {seconds:g} s. Find out what it waits for.",
                        name=self.name,
                        seconds=self.seconds,
                    )
                ) from None
            finally:
                # What a command that ended has left running, such as a server, is meant to stay.
                if process.poll() is None:
                    kill(process)
                    process.wait()


def make_folder(folder: Path) -> Path:
    """As an absolute path, since a program runs elsewhere."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    return folder.absolute()


def _finished(code: int, output: IO[bytes]) -> ProgramResult:
    cut = output.seek(max(0, output.seek(0, os.SEEK_END) - _MOST_BYTES))
    # The rest of a UTF-8 character that was cut in two would look like another encoding.
    data = output.read().lstrip(bytes(range(0x80, 0xC0)) if cut else b"")
    return ProgramResult(code, loggable(printed_text(data)))


def reaching(serial: str) -> dict[str, str]:
    """Variables that lead both the adb program and adbutils to our server and our phone."""
    import adbutils

    server = AdbServer()
    variables = {
        "ANDROID_SERIAL": serial,
        "ANDROID_ADB_SERVER_HOST": server.host,
        "ANDROID_ADB_SERVER_PORT": str(server.port),
        "ADB_SERVER_SOCKET": f"tcp:{server.host}:{server.port}",
    }
    with contextlib.suppress(RuntimeError, adbutils.AdbError):
        ours = shutil.which(adbutils.adb_path())
        if ours and ours != shutil.which("adb"):
            variables["PATH"] = os.pathsep.join([str(Path(ours).parent), os.environ.get("PATH", "")])
    return variables


def adb_command() -> list[str]:
    """The same for a program that takes no notice of those variables."""
    import adbutils

    server = AdbServer()
    return [shutil.which(adbutils.adb_path()) or "adb", "-H", server.host, "-P", str(server.port)]
