"""Runs a set-up command or a verifier to its end, with a deadline and the phone within its reach."""

import asyncio
import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from console_app.device.adb_server import AdbServer
from console_app.device.base import Device
from console_app.device.blocking import in_thread
from console_app.errors import BadInput, CouldNotRun
from console_app.suites import children
from tapdeck_agents.language import tr

_MOST_BYTES = 20_000


@dataclass(frozen=True)
class Finished:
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

    def run(self) -> Finished:
        with self._started({}) as (process, output):
            return _finished(process.wait(self.seconds), output)

    async def run_on(self, device: Device, variables: Mapping[str, str]) -> Finished:
        """It may read the UI tree, which Android gives to one client at a time. Cancelling kills it."""
        reach = await asyncio.to_thread(_reaching, device.serial)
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
                process = children.start(self.words, output, folder=self.folder, variables=variables)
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
                    children.kill(process)
                    process.wait()


def make_folder(folder: Path) -> Path:
    """As an absolute path, since a program runs elsewhere."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CouldNotRun(
            tr(
                "Cannot write {path} ({error}). Check its folder and the free space.",
                path=folder,
                error=error.strerror,
            )
        ) from error
    return folder.absolute()


def _finished(code: int, output: IO[bytes]) -> Finished:
    output.seek(max(0, output.seek(0, os.SEEK_END) - _MOST_BYTES))
    return Finished(code, output.read().decode("utf-8", "replace"))


def _reaching(serial: str) -> dict[str, str]:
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
