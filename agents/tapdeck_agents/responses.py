"""Reads what an endpoint sends back: a chat reply, its list of models, or the words of an error."""

from __future__ import annotations

import json
import re
from collections.abc import AsyncIterator, Callable, Mapping
from typing import TYPE_CHECKING, Any

from tapdeck_agents.agent import Completion
from tapdeck_agents.describe import join_surrogates, short
from tapdeck_agents.language import tr
from tapdeck_agents.limits import RESPONSE_BYTES, too_deep

if TYPE_CHECKING:
    import httpx2


#: How much of a growing reply is shown.
_TAIL = 20_000
#: The reasons for which a reply ends that are the server's doing, and not the model's.
_BROKEN_OFF = re.compile("error|abort|cancel|time_?out|insufficient|overload|unavailable")
_WITHHELD = re.compile("content_?filter|sensitive|safety|prohibited|blocklist")
_CUT_OFF = re.compile("length|max_\\w*tokens|context_window")

Listener = Callable[[str], None] | None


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
    """Puts a chat reply together from a response, streamed or whole."""

    def __init__(self) -> None:
        self._text, self._reasoning, self._finish = _Growing(), _Growing(), ""
        self._calls: dict[object, list[str]] = {}
        self._usage: dict[str, Any] = {}
        self._chosen = False
        self._model = ""

    @property
    def so_far(self) -> str:
        return join_surrogates(f"{self._reasoning.tail}\n{self._text.tail}"[-_TAIL:].strip())

    async def read(self, chunks: AsyncIterator[bytes], on_text: Listener = None) -> Completion:
        """Servers that cannot stream ignore the request to, so the bytes decide which kind this is."""
        chunks, body = _limited(chunks), bytearray()
        async for chunk in chunks:
            body += chunk if body else chunk.lstrip()
            if body.startswith((b"data:", b":", b"event:", b"id:")):
                await self._follow(_events(bytes(body), chunks), on_text)
                return self._completion("")
        text = body.decode("utf-8", "replace")
        self._take(text)
        return self._completion(text)

    async def _follow(self, events: httpx2.EventSource, on_text: Listener) -> None:
        async for event in events:
            if event.data.strip() == "[DONE]":
                return
            if event.data.strip():
                self._take(event.data)
            if on_text and self.so_far:
                on_text(self.so_far)
        if not self._finish:
            raise BadReply(tr("broke off in the middle of its reply"), 502)

    def _completion(self, body: str) -> Completion:
        if _BROKEN_OFF.search(self._finish):
            raise BadReply(tr("broke off in the middle of its reply"), 502)
        if _WITHHELD.search(self._finish):
            raise BadReply(tr("withheld its reply ({reason})", reason=self._finish), 400)
        if not self._chosen:
            raise BadReply(
                tr(
                    "sent something other than a chat reply: {said}",
                    said=said(body),
                )
            )
        # A server with a tool parser moves the model's call out of the text.
        calls = (
            f'<tool_call>{{"name": {json.dumps(n)}, "arguments": {a or "{}"}}}</tool_call>'
            for n, a in self._calls.values()
        )
        return Completion(
            join_surrogates("\n".join(filter(None, (self._text.whole(), *calls)))),
            reasoning=join_surrogates(self._reasoning.whole()),
            cut_off=bool(_CUT_OFF.search(self._finish)),
            tokens_in=_count(self._usage.get("prompt_tokens")),
            tokens_out=_written(self._usage),
            model=join_surrogates(short(self._model)),
        )

    def _take(self, text: str) -> None:
        body = _json(text)
        body = body[0] if isinstance(body, list) and body else body
        try:
            choice = (body.get("choices") or [{}])[0]
            if error := body.get("error") or choice.get("error"):
                raise BadReply(tr("reported an error: {said}", said=said(json.dumps(error))), _status(error))
            self._usage = dict(body.get("usage") or self._usage)
            self._finish = _text(choice.get("finish_reason")).lower() or self._finish
            self._model = _text(body.get("model")) or self._model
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


async def model_names(chunks: AsyncIterator[bytes]) -> list[str]:
    body = _json(b"".join([chunk async for chunk in _limited(chunks)]).decode("utf-8", "replace"))
    listed = (body.get("data") or body.get("models")) if isinstance(body, dict) else body
    entries = [one for one in listed if isinstance(one, dict)] if isinstance(listed, list) else []
    entries.sort(key=lambda one: _count(one.get("created")) or 0, reverse=True)
    # Gemini lists "models/NAME", and is asked for NAME.
    names = (_text(one.get("id") or one.get("name")).removeprefix("models/").strip() for one in entries)
    return list(dict.fromkeys(name for name in names if name and name.isprintable() and len(name) < 300))


async def _limited(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    received = 0
    async for chunk in chunks:
        received += len(chunk)
        if received > RESPONSE_BYTES:
            raise BadReply(tr("never stops sending"), 200)
        yield chunk


def _events(head: bytes, rest: AsyncIterator[bytes]) -> httpx2.EventSource:
    """Servers give any content type, indent lines and leave out blank ones, so each line is made an event."""
    import httpx2

    async def content() -> AsyncIterator[bytes]:
        chunk: bytes | None = head
        at_start = True
        while chunk is not None:
            if lines := re.sub(rb"\n\s*", b"\n\n", chunk.lstrip() if at_start else chunk):
                at_start = lines.endswith(b"\n")
                yield lines
            chunk = await anext(rest, None)
        yield b"\n\n"

    headers, request = {"content-type": "text/event-stream"}, httpx2.Request("POST", "/")
    response = httpx2.Response(200, headers=headers, content=content(), request=request)
    return httpx2.EventSource(response, max_event_size=None)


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
    return join_surrogates(" ".join((words if isinstance(words, str) else text).split())) or tr(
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


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 2**53 else None


def _written(usage: Mapping[str, Any]) -> int | None:
    """Thinking is billed as output, but some servers count it only in the total, or only in the details."""
    read, written, total = (_count(usage.get(f"{name}_tokens")) for name in ("prompt", "completion", "total"))
    details = usage.get("completion_tokens_details")
    thought = _count((details if isinstance(details, dict) else usage).get("reasoning_tokens")) or 0
    if written is not None and thought > written:
        written += thought
    return max(written or 0, total - read) if read is not None and total else written
