"""Tells an outage of a user's agent's endpoint from a wrong answer, even if the agent hides the error."""

from __future__ import annotations

import contextlib
import functools
import inspect
import re
import sys
from importlib.machinery import PathFinder
from typing import Any
from urllib.parse import urlsplit

#: Each method takes the request first. openai and most other SDKs send through httpx or httpx2.
SENDERS = {
    "httpx": (("Client", "send"), ("AsyncClient", "send")),
    "httpx2": (("Client", "send"), ("AsyncClient", "send")),
    "requests": (("Session", "send"),),
    "urllib.request": (("OpenerDirector", "open"),),
}
#: Other requests, such as for telemetry, say nothing about the model.
MODEL_PATH = re.compile(
    r"(/completions|/responses|/messages|/chat|/generat(e|ion)|generateContent|/score)/?$", re.I
)
#: How providers word a content filter's refusal. Any other 400 may be the agent's own mistake.
FILTERED = re.compile(
    r"content.?(filter|policy|management|exists risk)|data.?inspection|moderation|sensitive|inappropriate"
    r"|prohibited|safety|high risk|敏感|不安全|违规",
    re.I,
)


def outage_of(error: BaseException | None) -> dict[str, Any]:
    """What a reply gains if its endpoint failed, as openai, httpx, requests and urllib say it."""
    for _ in range(10):
        if error is None:
            break
        if status_of(answer := getattr(error, "response", error)) is not None:
            return refusal_in(answer)
        names = ("Connect", "Timeout", "URLError", "RemoteProtocol")
        if isinstance(error, ConnectionError) or any(word in type(error).__name__ for word in names):
            return {"outage": True}
        error = error.__cause__ or error.__context__
    return {}


def status_of(answer: Any) -> int | None:
    status = getattr(answer, "status_code", None) or getattr(answer, "status", None)
    return status if isinstance(status, int) else None


def refusal_in(answer: Any) -> dict[str, Any]:
    status = status_of(answer) or 200
    refused = status in (401, 402, 403, 404, 408, 429, 451) or status >= 500
    if status in (400, 422):
        with contextlib.suppress(Exception):  # A body that is streamed cannot be read here.
            refused = bool(FILTERED.search(answer.text))
    return {"outage": True, "status": status} if refused else {}


class Watch:
    """Notes how the last request to a model ended. It changes no request, answer or error."""

    def __init__(self) -> None:
        self._failure: dict[str, Any] = {}
        sys.meta_path.insert(0, self)
        for name in SENDERS.keys() & sys.modules.keys():
            self._watch(sys.modules[name])

    def take(self) -> dict[str, Any]:
        """A reply that says why the last request since the previous call failed, if it did."""
        failure, self._failure = self._failure, {}
        return failure

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """A library is watched once the agent imports it, and not imported for that."""
        spec: Any = PathFinder.find_spec(name, path) if name in SENDERS else None
        if spec is None or not hasattr(spec.loader, "get_filename") or hasattr(spec.loader, "archive"):
            return None  # A zip's loader serves other modules too.
        execute = spec.loader.exec_module

        def execute_and_watch(module: Any) -> None:
            execute(module)
            self._watch(module)

        spec.loader.exec_module = execute_and_watch
        return spec

    def _watch(self, module: Any) -> None:
        for name, method in SENDERS[module.__name__]:
            owner = getattr(module, name, None)
            if send := getattr(owner, method, None):
                setattr(owner, method, self._watched(send))

    def _watched(self, send: Any) -> Any:
        @functools.wraps(send)
        def plain(client: Any, *given: Any, **named: Any) -> Any:
            try:
                answer = send(client, *given, **named)
            except Exception as error:
                self._note(given, named, error)
                raise
            self._note(given, named, answer)
            return answer

        @functools.wraps(send)
        async def awaited(client: Any, *given: Any, **named: Any) -> Any:
            try:
                answer = await send(client, *given, **named)
            except Exception as error:
                self._note(given, named, error)
                raise
            self._note(given, named, answer)
            return answer

        return awaited if inspect.iscoroutinefunction(send) else plain

    def _note(self, given: tuple[Any, ...], named: dict[str, Any], outcome: Any) -> None:
        request = given[0] if given else named.get("request") or named.get("fullurl")
        try:
            url = urlsplit(str(getattr(request, "url", None) or getattr(request, "full_url", request)))
        except ValueError:
            return
        if not MODEL_PATH.search(url.path):
            return
        status = status_of(outcome)
        failed = outage_of(outcome) if isinstance(outcome, Exception) else refusal_in(outcome)
        # Only the host is named, since the rest of a URL can hold a key.
        cause = f"HTTP {status}" if status else type(outcome).__name__
        self._failure = failed and failed | {"error": f"{cause} ({url.netloc.rpartition('@')[2]})"}
