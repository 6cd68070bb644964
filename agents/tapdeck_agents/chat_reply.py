"""Puts a chat reply together from the bytes of a response, streamed or whole."""

from __future__ import annotations

import json
import re
from typing import Any

from tapdeck_agents.agent import Completion
from tapdeck_agents.language import tr
from tapdeck_agents.limits import RESPONSE_BYTES, too_deep

#: How much of a growing reply is shown.
_TAIL = 20_000


class BadReply(Exception):
    """The message completes "The endpoint …"."""

    def __init__(self, what: str, status: int | None = None) -> None:
        super().__init__(what)
        #: The code of an error that came inside a 200.
        self.status = status


class _Growing:
    """A text that comes in many pieces. Adding one costs the same however long the text is."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.tail = ""

    def add(self, piece: str) -> None:
        if piece:
            self._pieces.append(piece)
            self.tail = (self.tail + piece)[-_TAIL:]

    def whole(self) -> str:
        return "".join(self._pieces)


class ChatReply:
    def __init__(self) -> None:
        self._pending = b""
        self._received = 0
        self._streamed = False
        self._text, self._reasoning, self._finish = _Growing(), _Growing(), ""
        self._calls: dict[object, list[str]] = {}
        self._usage: dict[str, Any] = {}
        self._chosen = False
        #: The stream has said that it is over.
        self.over = False

    @property
    def so_far(self) -> str:
        return _storable(f"{self._reasoning.tail}\n{self._text.tail}"[-_TAIL:].strip())

    def feed(self, data: bytes) -> None:
        """Servers that cannot stream ignore the request to, so the bytes decide which kind this is."""
        self._received += len(data)
        if self._received > RESPONSE_BYTES:
            raise BadReply(tr("never stops sending"), 200)
        self._pending += data
        self._streamed = self._streamed or self._pending.lstrip().startswith(
            (b"data:", b":", b"event:", b"id:")
        )
        if self._streamed and b"\n" in data:
            *lines, self._pending = self._pending.split(b"\n")
            for line in lines:
                self._line(line)

    def completion(self) -> Completion:
        if not self._streamed:
            self._take(self._pending.decode("utf-8", "replace"))
        else:
            self._line(self._pending)
            if not (self.over or self._finish):
                raise BadReply(tr("broke off in the middle of its reply"), 502)
        if self._finish == "error":
            raise BadReply(tr("broke off in the middle of its reply"), 502)
        if not self._chosen:
            raise BadReply(
                tr(
                    "sent something other than a chat reply: {said}",
                    said=said(self._pending.decode("utf-8", "replace")),
                )
            )
        # A server with a tool parser moves the model's call out of the text.
        calls = (
            f'<tool_call>{{"name": {json.dumps(n)}, "arguments": {a or "{}"}}}</tool_call>'
            for n, a in self._calls.values()
        )
        return Completion(
            _storable("\n".join(filter(None, (self._text.whole(), *calls)))),
            reasoning=_storable(self._reasoning.whole()),
            cut_off=self._finish == "length",
            tokens_in=_count(self._usage.get("prompt_tokens")),
            tokens_out=_count(self._usage.get("completion_tokens")),
        )

    def _line(self, line: bytes) -> None:
        name, _, value = line.decode("utf-8", "replace").partition(":")
        if name.strip() == "data" and value.strip() == "[DONE]":
            self.over = True
        elif name.strip() == "data" and value.strip():
            self._take(value)

    def _take(self, text: str) -> None:
        body = _json(text)
        body = body[0] if isinstance(body, list) and body else body
        try:
            choice = (body.get("choices") or [{}])[0]
            if error := body.get("error") or choice.get("error"):
                raise BadReply(tr("reported an error: {said}", said=said(json.dumps(error))), _status(error))
            self._usage = dict(body.get("usage") or self._usage)
            self._finish = choice.get("finish_reason") or self._finish
            self._chosen |= any(isinstance(choice.get(name), dict) for name in ("delta", "message"))
            part = choice.get("delta") or choice.get("message") or {}
            self._text.add(_text(part.get("content")))
            self._reasoning.add(_text(part.get("reasoning") or part.get("reasoning_content")))
            for position, call in enumerate(part.get("tool_calls") or ()):
                known, new = (
                    self._calls.setdefault(call.get("index", position), ["", ""]),
                    call.get("function") or {},
                )
                arguments = new.get("arguments") or ""
                known[0] += _text(new.get("name"))
                known[1] += (
                    arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
                )
        except (TypeError, LookupError, AttributeError, ValueError):
            raise BadReply(tr("sent something other than a chat reply: {said}", said=said(text))) from None


def said(text: str) -> str:
    """The server's own words, out of the several shapes that error bodies have."""
    words = _json(text)
    if isinstance(words, list) and words:
        words = words[0]
    for name in ("error", "message", "detail"):
        if isinstance(words, dict) and words.get(name):
            words = words[name]
    if words is None and text.lstrip().startswith("<"):
        return tr("a web page")
    return _storable(" ".join((words if isinstance(words, str) else text).split())) or tr(
        "nothing", "what a server said"
    )


def _status(error: Any) -> int:
    """Providers give an HTTP status as a number, as a text, or only as a word."""
    names = [str(error.get(name)) for name in ("code", "status", "type")] if isinstance(error, dict) else []
    for name in names:
        if re.fullmatch(r"[45][0-9][0-9]", name):
            return int(name)
    words = " ".join(names).lower()
    if "rate_limit" in words:
        return 429
    return 500 if re.search("server_?error|internal|overloaded|unavailable|api_error", words) else 200


def _json(text: str) -> Any:
    try:
        return None if too_deep(text) else json.loads(text)
    except ValueError:
        return None


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return content if isinstance(content, str) else ""


def _storable(text: str) -> str:
    """An emoji may arrive as two halves in two pieces. A lone half is valid JSON, but cannot be stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 2**53 else None
