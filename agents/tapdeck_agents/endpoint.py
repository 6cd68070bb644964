"""Talks to an OpenAI-compatible endpoint. This is the only module that uses the openai SDK."""

from __future__ import annotations

import asyncio
import difflib
import ipaddress
import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Final, Literal
from urllib.parse import parse_qsl, urlsplit

from tapdeck_agents import refusals
from tapdeck_agents.agent import Completion, Messages, TooManyPictures
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.layout import USUAL_SAMPLING
from tapdeck_agents.limits import REFUSAL_BYTES
from tapdeck_agents.responses import BadReply, ChatReply, Listener, model_names, said
from tapdeck_agents.sent import pictures_in

if TYPE_CHECKING:
    import httpx2
    import openai


#: As a proxy: go straight to the endpoint, whatever the environment says.
NO_PROXY = "none"
#: As a token limit or a temperature: whatever the sampling of the request has.
AUTO: Final = "auto"
_LIST_SECONDS = 10
_MOST_OFFERED = 5
_AZURE = re.compile(r"\.azure(?:-api)?\.(?:com|net|us|cn)/|/openai/deployments/|[?&]api-version=")
_ADVICE = {
    200: tr_noop("Try again, or check the provider's status."),
    401: tr_noop("Check the profile's key."),
    402: tr_noop("The account has no credit left."),
    403: tr_noop("Check that the key may use this model."),
    404: tr_noop("Check the model's name, and that the address ends in the API's base path, usually /v1."),
    407: tr_noop("The proxy wants a password. Put it in HTTPS_PROXY."),
    413: tr_noop("Lower the profile's picture size."),
    429: tr_noop("Wait a little and try again, or check the account's quota."),
}
#: Options that some servers refuse by name, and can do without. So can any of a dialect's sampling.
_DISPENSABLE = (
    "max_tokens", "max_completion_tokens", "temperature", "top_p", "seed", "frequency_penalty",
    "stream_options", "stream",
)  # fmt: skip


class EndpointError(Exception):
    """No reply could be had. The message names the cause and the fix, and never holds the key."""

    def __init__(self, message: str, status: int | None = None, retry_after: float | None = None) -> None:
        super().__init__(message)
        #: The HTTP status, or None if the server gave none.
        self.status = status
        #: The least wait in seconds before another try, or None if trying again is no use.
        self.retry_after = retry_after


class ModelGone(EndpointError):
    """The endpoint does not offer the model: it was withdrawn, or never had that name."""


class PicturesRefused(EndpointError, TooManyPictures):
    """The endpoint refused a request with several pictures, perhaps for their number."""


class _Refusal(Exception):
    def __init__(self, status: int, text: str, wait: str) -> None:
        self.status, self.text, self.wait = status, text, wait
        self.what = tr("answered {status}: {said}", status=status, said=said(text))


@dataclass(frozen=True)
class EndpointSpec:
    """Where a model is served, and the options of each request to it."""

    base_url: str
    model: str
    key: str = field(default="", repr=False)
    max_tokens: int | Literal["auto"] | None = AUTO
    temperature: float | Literal["auto"] | None = AUTO
    deadline: float = 120.0
    stream: bool = False
    #: More fields for every request.
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    #: Empty follows the environment, except for a server on this computer.
    proxy: str = ""
    #: A PEM file of certificates to trust as well as the system's.
    ca_file: str = ""


def options_of(spec: EndpointSpec, sampling: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that are asked for beside the messages: `sampling`, but for what the spec sets."""
    own = {"max_tokens": spec.max_tokens, "temperature": spec.temperature}
    if spec.max_tokens == AUTO and "max_completion_tokens" in spec.extra_body:
        own["max_tokens"] = None
    options = {**sampling, **{name: value for name, value in own.items() if value != AUTO}, **spec.extra_body}
    return {name: value for name, value in options.items() if value is not None}


class Endpoint:
    """A connection to an OpenAI-compatible endpoint."""

    def __init__(self, spec: EndpointSpec) -> None:
        self._spec = spec
        self._client: openai.AsyncOpenAI | None = None
        #: What goes in place of each option that the server has refused, for the rest of this one's life.
        self._instead: dict[str, dict[str, Any]] = {}

    async def complete(
        self,
        messages: Messages,
        on_text: Listener = None,
        on_refused: Listener = None,
        sampling: Mapping[str, Any] = USUAL_SAMPLING,
    ) -> Completion:
        """Cancelling this closes the connection.

        `on_text` is given the reply as it grows, and `on_refused` each option that is no longer sent.
        """
        client = await self._connected()
        try:
            return await asyncio.wait_for(
                self._request(client, messages, sampling, on_text, on_refused), self._spec.deadline
            )
        except asyncio.TimeoutError:
            what = tr("did not answer within {seconds:g} s", seconds=self._spec.deadline)
            raise self._error(what, tr("Try again, or raise the profile's deadline.")) from None
        except BadReply as error:
            if error.status is None:
                raise self._error(str(error), _advice(404)) from None
            raise await self._explained(str(error), str(error), error.status, "", messages) from None
        except _Refusal as refusal:
            raise await self._explained(
                refusal.what, refusal.text, refusal.status, refusal.wait, messages
            ) from None

    async def models(self) -> list[str]:
        """The names in the endpoint's own list, the newest first where it dates them."""
        import httpx2
        import openai

        client = await self._connected()

        async def fetch() -> list[str]:
            async with client.models.with_streaming_response.list() as response:
                return await model_names(response.iter_bytes())

        by_hand = tr("Give the model's name yourself.")
        try:
            names = await asyncio.wait_for(fetch(), _LIST_SECONDS)
        except asyncio.TimeoutError:
            raise self._error(
                tr("did not answer within {seconds:g} s", seconds=_LIST_SECONDS), by_hand
            ) from None
        except BadReply as error:
            raise self._error(str(error), by_hand) from None
        except _Refusal as refusal:
            advice = _advice(refusal.status) if refusal.status in (401, 403) else by_hand
            raise self._error(refusal.what, advice, refusal.status) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            raise self._unreachable(error.__cause__ or error) from None
        if not names:
            raise self._error(tr("lists no models"), by_hand)
        return names

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()
            self._client = None

    async def _connected(self) -> openai.AsyncOpenAI:
        if self._client is None:
            # Importing the SDK takes most of a second, which would freeze a window.
            self._client = await asyncio.to_thread(self._connect)
        return self._client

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
        if spec.key and _AZURE.search(spec.base_url + "/"):
            headers["api-key"] = spec.key
        address = urlsplit(spec.base_url)
        direct = spec.proxy == NO_PROXY or (not spec.proxy and _is_local(address.hostname or ""))
        plain = direct and address.scheme == "http"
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
                base_url=address._replace(query="").geturl(),
                default_query=dict(parse_qsl(address.query, keep_blank_values=True)),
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
        self,
        client: openai.AsyncOpenAI,
        messages: Messages,
        sampling: Mapping[str, Any],
        on_text: Listener,
        on_refused: Listener,
    ) -> Completion:
        import httpx2
        import openai

        create: Any = client.chat.completions.with_streaming_response.create
        known = dict(self._instead)
        while True:
            options = self._options(sampling)
            try:
                body = {**options, "messages": messages}
                async with create(model=self._spec.model, messages=[], extra_body=body) as response:
                    completion = await ChatReply().read(response.iter_bytes(), on_text)
                shaping = {name: value for name, value in options.items() if not name.startswith("stream")}
                return replace(completion, options=shaping, refused=list(self._instead))
            except _Refusal as refusal:
                option = refusal.status in (400, 422) and self._adapt(refusal.text, options, sampling)
                if not option:
                    if refusal.status in (400, 422):
                        self._instead = known  # Some servers quote the whole request in any complaint.
                    raise
                if on_refused:
                    on_refused(option)
            except (openai.APIConnectionError, httpx2.HTTPError) as error:
                raise self._unreachable(error.__cause__ or error) from None

    def _options(self, sampling: Mapping[str, Any]) -> dict[str, Any]:
        streams = self._spec.stream and "stream" not in self._instead
        streaming = {"stream": True, "stream_options": {"include_usage": True}} if streams else {}
        options = options_of(self._spec, {**sampling, **streaming})
        for name, instead in self._instead.items():
            if name in options:
                del options[name]
                options |= instead
        return options

    def _adapt(self, refusal: str, options: Mapping[str, Any], sampling: Mapping[str, Any]) -> str:
        """Drop, rename or lower the option that a server refuses. Returns its name, or nothing."""
        named = (n for n in (*_DISPENSABLE, *sampling) if re.search(rf"(?<![a-z_]){n}(?![a-z_])", refusal))
        for name in named:
            # A complaint about the limit's size is no reason to go without one.
            dispensable = not name.endswith("_tokens") or refusals.UNKNOWN_OPTION.search(refusal)
            if name in options and dispensable and self._instead.get(name) != {}:
                renamed = name == "max_tokens" and "max_completion_tokens" in refusal
                self._instead[name] = {"max_completion_tokens": options[name]} if renamed else {}
                return name
        # A vendor's limit may be more than this server has room for. The user's own is theirs to lower.
        limit, usual = options.get("max_tokens"), USUAL_SAMPLING["max_tokens"]
        vendors = self._spec.max_tokens == AUTO and "max_tokens" not in self._spec.extra_body
        if vendors and limit and limit > usual and refusals.TOO_MANY_TOKENS.search(refusal):
            self._instead["max_tokens"] = {"max_tokens": usual}
            return "max_tokens"
        return ""

    async def _explained(
        self, what: str, text: str, status: int, wait: str, messages: Messages
    ) -> EndpointError:
        """The error for a refusal, with the advice that fits its cause."""
        if status in (200, 400, 403, 422, 451) and refusals.FILTERED.search(text):
            return self._error(what, tr("Its content filter refused the task or the screen."), status)
        said_gone = status in (200, 400, 403, 404, 410, 422) and refusals.NO_SUCH_MODEL.search(text)
        if (said_gone or status == 404) and (advice := await self._other_models(sure=bool(said_gone))):
            return self._error(what, advice, status, kind=ModelGone)
        if pictures_in(messages) > 1 and refusals.may_be_the_pictures(status, text):
            advice = tr("It may take fewer pictures in one request. Raise that limit on the server.")
            return self._error(what, advice, status, kind=PicturesRefused)
        if status in (400, 422) and refusals.TOO_MANY_TOKENS.search(text):
            advice = tr("Lower the profile's token limit or picture size, or give the server more context.")
            return self._error(what, advice, status)
        return self._error(what, _advice(status), status, wait)

    async def _other_models(self, *, sure: bool) -> str:
        """Advice for a model that is not offered. A bare 404 shows that only if the list lacks it too."""
        model = self._spec.model
        try:
            names = await self.models()
        except EndpointError:
            names = []
        if not sure and (not names or model in names):
            return ""
        gone = tr("It does not offer the model {model}, which may have been withdrawn.", model=model)
        others = difflib.get_close_matches(model, [one for one in names if one != model], _MOST_OFFERED, 0)
        if not others:
            return f"{gone} " + tr("Check the model's name in the profile.")
        return f"{gone} " + tr("Choose one from its list, such as {names}.", names=", ".join(others))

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

    def _error(
        self,
        what: str,
        advice: str,
        status: int | None = None,
        wait: str = "",
        kind: type[EndpointError] = EndpointError,
    ) -> EndpointError:
        if self._spec.key:
            what = what.replace(self._spec.key, "<key>")
        passing = status is not None and (status in (408, 429) or status >= 500) and kind is EndpointError
        return kind(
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
