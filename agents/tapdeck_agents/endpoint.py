"""Talks to an OpenAI-compatible endpoint. This is the only module that uses the openai SDK."""

from __future__ import annotations

import asyncio
import ipaddress
import json
import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from tapdeck_agents.agent import Completion, Messages
from tapdeck_agents.describe import short

if TYPE_CHECKING:
    import openai

_ADVICE = {
    401: "Check the profile's key.",
    402: "The account has no credit left.",
    403: "Check that the key may use this model.",
    404: "Check the model's name, and that the address ends in the API's base path, usually /v1.",
    413: "Lower the profile's picture size.",
    429: "Wait a little and try again, or check the account's quota.",
}


class EndpointError(Exception):
    """No reply could be had. The message names the cause and the fix, and never holds the key."""

    #: The HTTP status of the answer, or None when the endpoint was not reached.
    status: int | None = None


@dataclass(frozen=True)
class EndpointSpec:
    base_url: str
    model: str
    key: str = field(default="", repr=False)
    max_tokens: int | None = 2048
    temperature: float | None = 0.0
    deadline: float = 120.0


class Endpoint:
    def __init__(self, spec: EndpointSpec) -> None:
        self._spec = spec
        self._client: openai.AsyncOpenAI | None = None
        options = {"max_tokens": spec.max_tokens, "temperature": spec.temperature}
        self._options: dict[str, Any] = {name: value for name, value in options.items() if value is not None}

    async def complete(self, messages: Messages) -> Completion:
        """Cancelling this closes the connection."""
        if self._client is None:
            # Importing the SDK takes most of a second, which would freeze a window.
            self._client = await asyncio.to_thread(self._connect)
        try:
            body = await asyncio.wait_for(self._request(self._client, messages), self._spec.deadline)
        except asyncio.TimeoutError:
            raise self._error(
                f"did not answer within {self._spec.deadline:g} s",
                "Try again, or raise the profile's deadline.",
            ) from None
        try:
            return self._completion(body)
        except EndpointError as error:
            error.status = 200
            raise

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    def _connect(self) -> openai.AsyncOpenAI:
        import openai

        key = self._spec.key
        if not (key.isascii() and key.isprintable()):
            raise EndpointError(
                "The key holds characters that no key has. Copy it again, with nothing around it."
            )
        # The SDK fills these from OPENAI_* variables, which were not set for this endpoint.
        inherited = [
            line.split(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        ]
        headers: dict[str, Any] = dict.fromkeys(
            ["OpenAI-Organization", "OpenAI-Project", *inherited], openai.omit
        )
        headers["Authorization"] = f"Bearer {key or 'none'}"
        local = _is_local(urlsplit(self._spec.base_url).hostname or "")
        try:
            # A redirect would carry the screen, and perhaps the key, to an address nobody chose.
            http = openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not local)
            client = openai.AsyncOpenAI(
                base_url=self._spec.base_url,
                api_key=key or "none",
                max_retries=0,
                timeout=openai.Timeout(None, connect=10),
                default_headers=headers,
                http_client=http,
            )
        except Exception as error:  # The HTTP library has its own types for a bad address or proxy.
            raise self._error(
                f"cannot be used ({error})", "Check the address and the proxy variables."
            ) from None
        _ = client.chat.completions.with_raw_response  # Loads the rest of the SDK on this thread.
        return client

    async def _request(self, client: openai.AsyncOpenAI, messages: Messages) -> str:
        import openai

        create: Any = client.chat.completions.with_raw_response.create
        while True:
            try:
                response = await create(
                    model=self._spec.model, messages=[], extra_body={"messages": messages}, **self._options
                )
            except openai.APIStatusError as error:
                status, said = error.status_code, _said(error.response.text)
                if status in (400, 422) and self._adapt(said):
                    continue
                refusal = self._error(f"answered {status}: {said}", _advice(status))
                refusal.status = status
                raise refusal from None
            except openai.APIConnectionError as error:
                cause = str(error.__cause__ or "") or "no connection"
                advice = "Check the address, and that the server is running."
                raise self._error(f"cannot be reached ({cause})", advice) from None
            return str(response.text)

    def _adapt(self, refusal: str) -> bool:
        """Drop or rename the option that a server refuses, for the rest of this endpoint's life."""
        for name in ("max_tokens", "max_completion_tokens", "temperature"):
            if name in self._options and name in refusal:
                value = self._options.pop(name)
                if name == "max_tokens" and "max_completion_tokens" in refusal:
                    self._options["max_completion_tokens"] = value
                return True
        return False

    def _completion(self, text: str) -> Completion:
        body = _json(text)
        if isinstance(body, dict) and body.get("error"):
            raise self._error(
                f"reported an error: {_said(text)}", "Try again, or check the provider's status."
            )
        try:
            choice = body["choices"][0]
            message, usage = choice["message"], body.get("usage") or {}
            return Completion(
                _text(message.get("content")),
                reasoning=_text(message.get("reasoning") or message.get("reasoning_content")),
                cut_off=choice.get("finish_reason") == "length",
                tokens_in=_count(usage.get("prompt_tokens")),
                tokens_out=_count(usage.get("completion_tokens")),
            )
        except (TypeError, LookupError, AttributeError):
            raise self._error(
                f"sent something other than a chat reply: {_said(text)}", _ADVICE[404]
            ) from None

    def _error(self, what: str, advice: str) -> EndpointError:
        if self._spec.key:
            what = what.replace(self._spec.key, "<key>")
        return EndpointError(f"The endpoint {self._spec.base_url} {short(what, 400).rstrip('.')}. {advice}")


def _advice(status: int) -> str:
    if 300 <= status < 400:
        return "It redirects, and Tapdeck does not follow. Put the final address in the profile."
    if status >= 500:
        return "The fault is on the server. Try again, or read its log."
    return _ADVICE.get(status, "Check the model's name, and that the model takes pictures.")


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _said(text: str) -> str:
    """The server's own words, out of the several shapes that error bodies have."""
    said = _json(text)
    if isinstance(said, list) and said:
        said = said[0]
    for name in ("error", "message", "detail"):
        if isinstance(said, dict) and said.get(name):
            said = said[name]
    if said is None and text.lstrip().startswith("<"):
        return "a web page"
    return _text(" ".join((said if isinstance(said, str) else text).split())) or "nothing"


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    # Half of a surrogate pair is valid in JSON, but cannot be stored or printed.
    return content.encode("utf-8", "replace").decode() if isinstance(content, str) else ""


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 2**53 else None
