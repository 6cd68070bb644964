"""The subprocess that holds a user's agent, and the channel to its bridge."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from console_app.config.paths import resource
from console_app.errors import BadInput
from console_app.suites.interpreter import environment
from tapdeck_agents.language import tr

_MARK = b"tapdeck-reply "
_MOST_PRINTED = 4000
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
                self._process = subprocess.Popen(
                    [python, "-u", str(resource("bridges/plugged_agent.py"))],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=printed,
                    env=environment(),
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as error:
            self._scratch.cleanup()
            raise BadInput(
                tr(
                    "Cannot start {path} ({error}). Name another Python with --python.",
                    path=python,
                    error=error.strerror,
                )
            ) from error
        self._thread = ThreadPoolExecutor(1)

    def ask(self, request: dict[str, Any]) -> Future[Reply]:
        """If the agent raised or its process ended, the reply has `error`."""
        return self._thread.submit(self._exchange, request)

    def close(self) -> None:
        """Ends the agent's own children too, except on Windows."""
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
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
        for line in self._process.stdout:
            if line.startswith(_MARK) and line.endswith(b"\n"):
                reply: Reply = json.loads(line.removeprefix(_MARK))
                break
        else:
            reply = {"error": tr("its process ended with code {code}", code=self._process.wait())}
        return reply | {"printed": self._printed()}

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
