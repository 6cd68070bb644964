"""A script of resources/bridges that lives on in the user's Python, and answers one request after another."""

import asyncio
import contextlib
import json
import os
import tempfile
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from console_app.benchmarks.subprocesses import kill, loggable, start
from console_app.config.files import printed_text
from console_app.config.paths import resource
from console_app.errors import BadInput
from tapdeck_agents.language import tr

_MARK = b"tapdeck-reply "
_MOST_PRINTED = 4000
_LONGEST_LINE = 8_000_000

#: If the user's code raised, ended or took too long, it has `error`. `printed` is the end of its output.
BridgeReply = dict[str, Any]


class Bridge:
    """Requests are answered in order, so one that was given up on cannot be taken for the next."""

    def __init__(
        self,
        python: str,
        script: str,
        variables: Mapping[str, str] | None = None,
        *,
        apart: bool = False,
        keys: Mapping[str, str] | None = None,
    ) -> None:
        """With `apart`, it works in a scratch folder. `keys` are those that it gets in a request."""
        self._scratch = tempfile.TemporaryDirectory(prefix="tapdeck-bridge-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        self._hidden = {**(variables or {}), **(keys or {})}
        self._read_to = 0
        try:
            with (self.folder / "printed").open("ab") as printed:
                words = [python, "-uB", str(resource(f"bridges/{script}"))]
                folder = self.folder if apart else None
                self._process = start(words, printed, piped=True, folder=folder, variables=variables)
        except (OSError, ValueError) as error:
            self._scratch.cleanup()
            raise BadInput(
                tr(
                    "Cannot start {path} ({error}). Name another Python in the Python field or with "
                    "--python.",
                    path=python,
                    error=getattr(error, "strerror", error),
                )
            ) from error
        self._thread = ThreadPoolExecutor(1)

    def send(self, request: dict[str, Any]) -> Future[BridgeReply]:
        return self._thread.submit(self._exchange, request)

    def ask_and_wait(self, request: dict[str, Any], seconds: float) -> BridgeReply:
        try:
            return self.send(request).result(seconds)
        except TimeoutError:
            return overdue(seconds)

    async def ask(self, request: dict[str, Any], seconds: float) -> BridgeReply:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self.send(request)), seconds)
        except TimeoutError:
            return overdue(seconds)

    def close(self) -> None:
        kill(self._process)
        self._thread.submit(self._release)
        self._thread.shutdown(wait=False)

    def _release(self) -> None:
        with contextlib.suppress(OSError), self._process:
            pass
        self._scratch.cleanup()

    def _exchange(self, request: dict[str, Any]) -> BridgeReply:
        assert self._process.stdin
        assert self._process.stdout
        with contextlib.suppress(OSError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        while line := self._process.stdout.readline(_LONGEST_LINE):
            if line.startswith(_MARK) and line.endswith(b"\n"):
                reply: BridgeReply = json.loads(line.removeprefix(_MARK))
                break
            if line.startswith(_MARK) and len(line) == _LONGEST_LINE:
                reply = {"error": tr("its answer is longer than {n:,} bytes", n=_LONGEST_LINE)}
                self._skip_line()
                break
        else:
            reply = {"error": tr("its process ended with code {code}", code=self._process.wait())}
            reply["lost"] = True
        if "error" in reply:
            reply["error"] = loggable(reply["error"], self._hidden)
        return reply | {"printed": self._printed()}

    def _skip_line(self) -> None:
        """Or the bridge would still be writing it while the next request is written to the bridge."""
        assert self._process.stdout
        while (piece := self._process.stdout.readline(_LONGEST_LINE)) and not piece.endswith(b"\n"):
            pass

    def _printed(self) -> str:
        """The end of what it has printed since the last reply."""
        with (self.folder / "printed").open("rb") as file:
            file.seek(max(self._read_to, file.seek(0, os.SEEK_END) - 8 * _MOST_PRINTED))
            data, self._read_to = file.read(), file.tell()
        return loggable(printed_text(data), self._hidden)[-_MOST_PRINTED:].strip()


def overdue(seconds: float) -> BridgeReply:
    """`lost` says that the bridge will answer nothing more."""
    error = tr("it did not answer within {seconds:g} seconds", seconds=seconds)
    return {"error": error, "lost": True, "printed": ""}
