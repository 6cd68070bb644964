"""Talks to an OpenAI-compatible endpoint. This is the only module that uses the openai SDK."""

from __future__ import annotations

import asyncio
import ipaddress
import os
import re
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from tapdeck_agents.agent import Completion, Messages
from tapdeck_agents.chat_reply import BadReply, ChatReply, said
from tapdeck_agents.describe import short
from tapdeck_agents.language import later, tr
from tapdeck_agents.limits import REFUSAL_BYTES

if TYPE_CHECKING:
    import httpx2
    import openai

#: As a proxy: go straight to the endpoint, whatever the environment says.
NO_PROXY = "none"
_ADVICE = {
    200: later("Try again, or check the provider's status."),
    401: later("Check the profile's key."),
    402: later("The account has no credit left."),
    403: later("Check that the key may use this model."),
    404: later("Check the model's name, and that the address ends in the API's base path, usually /v1."),
    407: later("The proxy wants a password. Put it in HTTPS_PROXY."),
    413: later("Lower the profile's picture size."),
    429: later("Wait a little and try again, or check the account's quota."),
}
#: Options that some servers refuse by name, and can do without.
_DISPENSABLE = (
    "max_tokens", "max_completion_tokens", "temperature", "top_p", "seed", "frequency_penalty",
    "stream_options", "stream",
)  # fmt: skip
_UNKNOWN = re.compile(
    r"unsupported|not support|unknown|unrecogni|not permitted|deprecated|不支持", re.IGNORECASE
)

Listener = Callable[[str], None] | None


class EndpointError(Exception):
    """No reply could be had. The message names the cause and the fix, and never holds the key."""

    def __init__(self, message: str, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        #: The HTTP status, or None if the server gave none.
        self.status = status
        #: The least wait in seconds before another try, or None if trying again is no use.
        self.retry_after = retry_after


class _Refusal(Exception):
    def __init__(self, status: int, text: str, wait: str) -> None:
        self.status, self.text, self.wait = status, text, wait


@dataclass(frozen=True)
class EndpointSpec:
    base_url: str
    model: str
    key: str = field(default="", repr=False)
    max_tokens: int | None = 2048
    temperature: float | None = 0.0
    deadline: float = 120.0
    stream: bool = False
    #: More fields for every request.
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    #: Empty follows the environment, except for a server on this computer.
    proxy: str = ""
    #: A PEM file of certificates to trust as well as the system's.
    ca_file: str = ""


class Endpoint:
    def __init__(self, spec: EndpointSpec) -> None:
        self._spec = spec
        self._client: openai.AsyncOpenAI | None = None
        options: dict[str, Any] = {"max_tokens": spec.max_tokens, "temperature": spec.temperature}
        if spec.stream:
            options |= {"stream": True, "stream_options": {"include_usage": True}}
        self._options = {
            name: value for name, value in {**options, **spec.extra_body}.items() if value is not None
        }

    async def complete(
        self, messages: Messages, on_text: Listener = None, on_refused: Listener = None
    ) -> Completion:
        """Cancelling this closes the connection.

        `on_text` is given the reply as it grows, and `on_refused` each option that is no longer sent.
        """
        if self._client is None:
            # Importing the SDK takes most of a second, which would freeze a window.
            self._client = await asyncio.to_thread(self._connect)
        try:
            return await asyncio.wait_for(
                self._request(self._client, messages, on_text, on_refused), self._spec.deadline
            )
        except asyncio.TimeoutError:
            what = tr("did not answer within {seconds:g} s", seconds=self._spec.deadline)
            raise self._error(what, tr("Try again, or raise the profile's deadline.")) from None
        except BadReply as error:
            raise self._error(str(error), _advice(error.status or 404), error.status) from None

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    def _connect(self) -> openai.AsyncOpenAI:
        import openai

        spec = self._spec
        if not (spec.key.isascii() and spec.key.isprintable()):
            raise EndpointError(
                tr("The key holds characters that no key has. Copy it again, with nothing around it.")
            )
        # The SDK fills these from OPENAI_* variables, which were not set for this endpoint.
        inherited = [
            line.split(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        ]
        headers: dict[str, Any] = dict.fromkeys(
            ["OpenAI-Organization", "OpenAI-Project", *inherited], openai.omit
        )
        headers["Authorization"] = f"Bearer {spec.key or 'none'}"
        direct = spec.proxy == NO_PROXY or (
            not spec.proxy and _is_local(urlsplit(spec.base_url).hostname or "")
        )
        plain = direct and urlsplit(spec.base_url).scheme == "http"
        try:
            # A redirect would carry the screen, and perhaps the key, to an address nobody chose.
            http = openai.DefaultAsyncHttpxClient(
                follow_redirects=False,
                event_hooks={"response": [_raise_refusal]},
                trust_env=not direct and not spec.proxy,
                proxy=None if direct else spec.proxy or None,
                # Loading certificates takes a tenth of a second, and plain HTTP has no use for them.
                verify=not plain and _trusting(spec.ca_file or os.environ.get("SSL_CERT_FILE", "")),
            )
            client = openai.AsyncOpenAI(
                base_url=spec.base_url,
                api_key=spec.key or "none",
                max_retries=0,
                timeout=openai.Timeout(None, connect=10),
                default_headers=headers,
                http_client=http,
            )
        except Exception as error:  # The HTTP library has its own types for a bad address or proxy.
            advice = tr("Check the address, the proxy and the certificate file.")
            raise self._error(tr("cannot be used ({error})", error=error), advice) from None
        _ = client.chat.completions.with_streaming_response  # Loads the rest of the SDK on this thread.
        return client

    async def _request(
        self, client: openai.AsyncOpenAI, messages: Messages, on_text: Listener, on_refused: Listener
    ) -> Completion:
        import httpx2
        import openai

        create: Any = client.chat.completions.with_streaming_response.create
        while True:
            reply = ChatReply()
            try:
                body = {**self._options, "messages": messages}
                async with create(model=self._spec.model, messages=[], extra_body=body) as response:
                    async for data in response.iter_bytes():
                        reply.feed(data)
                        if reply.over:
                            break
                        if on_text and reply.so_far:
                            on_text(reply.so_far)
                return reply.completion()
            except _Refusal as refusal:
                status, text = refusal.status, refusal.text
                if status in (400, 422) and (option := self._adapt(text)):
                    if on_refused:
                        on_refused(option)
                else:
                    raise self._error(
                        tr("answered {status}: {said}", status=status, said=said(text)),
                        _advice(status),
                        status,
                        refusal.wait,
                    ) from None
            except (openai.APIConnectionError, httpx2.HTTPError) as error:
                raise self._unreachable(error.__cause__ or error) from None

    def _adapt(self, refusal: str) -> str:
        """Drop or rename the option that a server refuses, for the rest of this endpoint's life."""
        for name in _DISPENSABLE:
            # A complaint about the limit's size is no reason to go without one.
            if name.endswith("_tokens") and not _UNKNOWN.search(refusal):
                continue
            if name in self._options and re.search(rf"(?<![a-z_]){name}(?![a-z_])", refusal):
                value = self._options.pop(name)
                if name == "max_tokens" and "max_completion_tokens" in refusal:
                    self._options["max_completion_tokens"] = value
                if name == "stream":
                    self._options.pop("stream_options", None)
                return name
        return ""

    def _unreachable(self, cause: BaseException) -> EndpointError:
        what = tr("cannot be reached ({cause})", cause=str(cause) or tr("no connection"))
        if "certificate" in str(cause).lower():
            return self._error(
                what, tr("If your company inspects HTTPS, give the profile its certificate file.")
            )
        error = self._error(what, tr("Check the address, and that the server is running."))
        # A connection that dropped may work next time. One that was refused will be refused again.
        error.retry_after = None if type(cause).__name__ in ("ConnectError", "ProxyError") else 0
        return error

    def _error(self, what: str, advice: str, status: int | None = None, wait: str = "") -> EndpointError:
        if self._spec.key:
            what = what.replace(self._spec.key, "<key>")
        passing = status is not None and (status in (408, 429) or status >= 500)
        return EndpointError(
            tr(
                "The endpoint {url} {fault}. {advice}",
                url=self._spec.base_url,
                fault=short(what, 400).rstrip("."),
                advice=advice,
            ),
            status,
            (float(wait) if re.fullmatch(r"\d{1,9}(\.\d+)?", wait, re.ASCII) else 0) if passing else None,
        )


async def _raise_refusal(response: httpx2.Response) -> None:
    """The SDK would read the whole body of an error, even one that has no end."""
    if not response.is_success:
        body = b""
        async for data in response.aiter_bytes():
            body += data
            if len(body) >= REFUSAL_BYTES:
                break
        text = body[:REFUSAL_BYTES].decode(response.encoding or "utf-8", "replace")
        raise _Refusal(response.status_code, text, response.headers.get("retry-after", ""))


def _advice(status: int) -> str:
    if 300 <= status < 400:
        return tr("It redirects, and Tapdeck does not follow. Put the final address in the profile.")
    if status >= 500:
        return tr("The fault is on the server. Try again, or read its log.")
    if status in _ADVICE:
        return tr(_ADVICE[status])
    return tr("Check the model's name, and that the model takes pictures.")


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _trusting(ca_file: str) -> ssl.SSLContext | bool:
    if not ca_file:
        return True
    context = ssl.create_default_context()
    context.load_verify_locations(ca_file)
    # Python 3.13 turns this on, and the certificates of many company proxies do not meet it.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context
