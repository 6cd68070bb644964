"""Runs a flow's JavaScript in QuickJS, inside WebAssembly and on a thread of its own, within limits."""

import asyncio
import contextlib
import json
import re
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

from console_app.config.paths import resource
from tapdeck_agents import limits
from tapdeck_agents.describe import join_surrogates, short
from tapdeck_agents.language import tr

#: Answers what a script asks of Tapdeck: a name, then its values. Raises ValueError with the cause.
Host = Callable[..., Awaitable[Any]]

#: These say that the script is broken. Any other error was thrown by it on purpose, as a check.
_FAULTS = ("SyntaxError", "ReferenceError", "TypeError", "RangeError", "InternalError", "HostError")
#: The lines that a ${…} may have. Each file's come after them.
_INLINE_LINES = 1000


@dataclass(eq=False)
class ScriptError(Exception):
    """A script ended with an error, or came to a limit."""

    cause: str
    #: The script's file and line, as far as they are known.
    file: Path | None = None
    line: int = 0
    #: The script threw it on purpose.
    thrown: bool = False

    def __str__(self) -> str:
        place = ":".join(map(str, filter(None, (self.file and self.file.name, self.line))))
        return tr("In {place}: {cause}", place=place, cause=self.cause) if place else self.cause


class ScriptEngine:
    """One case's JavaScript. Nothing is loaded until the first script runs."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._worker: _Worker | None = None
        #: For `maestro.copiedText`. It is handed over once, since a script may change it.
        self.copied: str | None = None
        #: Every script has one name in a stack trace, so each file is moved down to lines of its own.
        self._lines: dict[Path, range] = {}

    async def evaluate(self, source: str, variables: Mapping[str, str]) -> tuple[str, bool]:
        """Its value as text, and whether it has one: undefined and null do not. Raises ScriptError."""
        answer = await self._run(source, variables, "text")
        return join_surrogates(answer.get("text", "undefined")), "text" in answer and not answer["isNull"]

    async def execute(self, source: str, variables: Mapping[str, str], file: Path | None = None) -> None:
        await self._run(source, variables, "nothing", file)

    async def check_syntax(self, source: str, file: Path | None = None) -> None:
        """Nothing of it is run."""
        await self._run(source, {}, "syntax", file)

    async def output_texts(self) -> list[tuple[str, str]]:
        """The texts in `output`, each with its own key."""
        found = await self._ask("__named()") if self._worker else []
        return [(name, join_surrogates(text)) for name, text in found]

    def close(self) -> None:
        """It also ends a script that is running."""
        if self._worker:
            self._worker.end()
            self._worker = None

    async def _run(
        self,
        source: str,
        variables: Mapping[str, str],
        wanted: Literal["text", "nothing", "syntax"],
        file: Path | None = None,
    ) -> dict[str, Any]:
        if file:
            first = max((lines.stop for lines in self._lines.values()), default=_INLINE_LINES)
            lines = self._lines.setdefault(file, range(first, first + len(source.splitlines()) + 2))
            source = "\n" * lines.start + re.sub(r"\A#!", "//", source)
        request = {"source": source, "variables": dict(variables), "copied": self.copied, "wanted": wanted}
        self.copied = None
        try:
            answer: dict[str, Any] = await self._ask(f"__run({json.dumps(request)})")
        except ScriptError as error:
            error.file = file
            raise
        if "error" not in answer:
            return answer
        cause = join_surrogates(answer["error"]).removeprefix("HostError: ")
        # With no memory left for an error, the engine throws null.
        if cause in ("InternalError: out of memory", "null"):
            self.close()
            raise ScriptError(_too_large(), file)
        thrown = answer.get("name") not in _FAULTS
        for number in map(int, re.findall(r"<input>:(\d+)", str(answer.get("stack")))):
            for path, lines in self._lines.items():
                if number in lines:
                    raise ScriptError(cause, path, number - lines.start, thrown)
        raise ScriptError(cause, file, 0, thrown)

    async def _ask(self, code: str) -> Any:
        """The script's calls are answered here, on the event loop, so that Stop ends a request too."""
        loop, worker = asyncio.get_running_loop(), self._worker or _Worker()
        self._worker, running, waiting = (
            worker,
            float(limits.SCRIPT_SECONDS),
            float(limits.SCRIPT_WAIT_SECONDS),
        )
        try:
            message = worker.send(code)
            while True:
                began, late = loop.time(), _too_slow
                async with asyncio.timeout(running):
                    kind, data = await message
                running -= loop.time() - began
                if kind == "done":
                    return json.loads(data)
                if kind == "broken":
                    raise ScriptError(data)
                began, late = loop.time(), _too_patient
                async with asyncio.timeout(waiting):
                    try:
                        answer = {"value": await self._host(*json.loads(data))}
                    except ValueError as error:
                        answer = {"error": str(error)}
                waiting -= loop.time() - began
                message = worker.send(json.dumps(answer))
        except BaseException as error:
            self.close()
            if isinstance(error, TimeoutError):
                raise ScriptError(late()) from None
            raise


class _Worker:
    """The engine's thread. It answers each text that it is sent with one message."""

    def __init__(self) -> None:
        self._inbox: SimpleQueue[tuple[str, Future[tuple[str, str]]] | None] = SimpleQueue()
        self._reply: Future[tuple[str, str]] = Future()
        self._ended = False
        threading.Thread(target=self._serve, name="tapdeck-script", daemon=True).start()

    def send(self, text: str) -> Awaitable[tuple[str, str]]:
        reply: Future[tuple[str, str]] = Future()
        reply.set_running_or_notify_cancel()
        self._inbox.put((text, reply))
        return asyncio.wrap_future(reply)

    def end(self) -> None:
        self._ended = True
        self._inbox.put(None)

    def _receive(self) -> str:
        if self._ended or (message := self._inbox.get()) is None:
            raise EOFError
        text, self._reply = message
        return text

    def _call(self, request: str) -> str:
        if not self._ended:
            self._reply.set_result(("call", request))
        return self._receive()

    def _serve(self) -> None:
        with contextlib.suppress(EOFError):
            code = self._receive()
            try:
                self._evaluate(code)
            except Exception as error:
                if not self._ended:
                    self._reply.set_result(("broken", _breakdown(error)))

    def _evaluate(self, code: str) -> None:
        import quickjs_rs

        with quickjs_rs.Runtime(memory_limit=limits.SCRIPT_BYTES) as runtime:
            # The library's own limit counts the wait for a server, and cannot be cut short by Stop.
            runtime._engine_rt.set_interrupt_handler(lambda: self._ended)
            context = runtime.new_context()
            # The library's own limit misses large blocks, so the sandbox itself is kept from growing.
            context._engine_ctx._inst.store.set_limits(memory_size=limits.SCRIPT_BYTES)
            context.register("__host", self._call, is_async=False)
            context.eval(resource("script_globals.js").read_text(encoding="utf-8"))
            while True:
                answer = context.eval(code)
                context._engine_ctx.run_pending_jobs()  # What follows an `await`.
                self._reply.set_result(("done", answer))
                code = self._receive()


def _breakdown(error: Exception) -> str:
    """Why the engine cannot go on."""
    if type(error).__name__ == "MemoryLimitError" or str(error) == "Error: null":
        return _too_large()
    if type(error).__name__ == "Trap":
        return tr("The script's calls are nested too deeply. Look for a function that calls itself.")
    return tr("The JavaScript engine failed ({error}). Run `tapdeck selftest`.", error=short(str(error), 200))


def _too_slow() -> str:
    return tr(
        "The script ran for over {most:g} s. Look for a loop that never ends.", most=limits.SCRIPT_SECONDS
    )


def _too_patient() -> str:
    return tr(
        "The script waited over {most:g} s for its requests. Check the server.",
        most=limits.SCRIPT_WAIT_SECONDS,
    )


def _too_large() -> str:
    return tr(
        "The script needs over {most} MB of memory. Look for a list that keeps growing.",
        most=limits.SCRIPT_BYTES // limits.MB,
    )
