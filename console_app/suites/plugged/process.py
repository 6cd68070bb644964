"""The subprocess that holds a user's agent, and the channel to its bridge."""

import contextlib
import json
import os
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from console_app.config.paths import resource
from console_app.errors import BadInput
from console_app.suites import children
from tapdeck_agents.language import tr

_MARK = b"tapdeck-reply "
_MOST_PRINTED = 4000
_LONGEST_LINE = 8_000_000
_KEYS = ("API_KEY", "VLM_API_KEY", "EVAL_API_KEY", "OPENAI_API_KEY")
#: A shorter key is a stand-in such as EMPTY, and hiding it would garble ordinary words.
_SHORTEST_KEY = 8

Reply = dict[str, Any]


class AgentProcess:
    """Requests are answered in order, so one that was given up on cannot be taken for the next."""

    def __init__(self, python: str) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="tapdeck-agent-", ignore_cleanup_errors=True)
        self.folder = Path(self._scratch.name)
        self._read_to = 0
        try:
            with (self.folder / "printed").open("ab") as printed:
                words = [python, "-uB", str(resource("bridges/plugged_agent.py"))]
                self._process = children.start(words, printed, piped=True)
        except OSError as error:
            self._scratch.cleanup()
            raise BadInput(
                tr(
                    "Cannot start {path} ({error}). Name another Python in the Python field or with "
                    "--python.",
                    path=python,
                    error=error.strerror,
                )
            ) from error
        self._thread = ThreadPoolExecutor(1)

    def ask(self, request: dict[str, Any]) -> Future[Reply]:
        """If the agent raised or its process ended, the reply has `error`."""
        return self._thread.submit(self._exchange, request)

    def close(self) -> None:
        children.kill(self._process)
        self._thread.submit(self._release)
        self._thread.shutdown(wait=False)

    def _release(self) -> None:
        with contextlib.suppress(OSError), self._process:
            pass
        self._scratch.cleanup()

    def _exchange(self, request: dict[str, Any]) -> Reply:
        assert self._process.stdin
        assert self._process.stdout
        with contextlib.suppress(OSError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        while line := self._process.stdout.readline(_LONGEST_LINE):
            if line.startswith(_MARK) and line.endswith(b"\n"):
                reply: Reply = json.loads(line.removeprefix(_MARK))
                break
            if line.startswith(_MARK) and len(line) == _LONGEST_LINE:
                reply = {"error": tr("its answer is longer than {n:,} bytes", n=_LONGEST_LINE)}
                self._skip_line()
                break
        else:
            reply = {"error": tr("its process ended with code {code}", code=self._process.wait())}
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
        return loggable(data.decode(errors="replace"))[-_MOST_PRINTED:].strip()


def loggable(said: object) -> str:
    """Whatever the agent gave as text, without the keys that it was handed or half characters."""
    text = "" if said is None else str(said)
    for name in _KEYS:
        if len(key := os.environ.get(name, "")) >= _SHORTEST_KEY:
            text = text.replace(key, f"${{{name}}}")
    return text.encode(errors="replace").decode()
