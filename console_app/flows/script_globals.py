"""What a script may ask of Tapdeck: http, faker, the console and the time zone. It can reach nothing else.

resources/script_globals.js gives these their JavaScript names.
"""

import contextlib
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from console_app.flows.fake_data import fake
from tapdeck_agents import limits
from tapdeck_agents.describe import join_surrogates
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    import httpx2

_MOST_LINES = 200
_MOST_REDIRECTS = 20


class ScriptGlobals:
    """Answers one case's scripts, and keeps what they print and request for the log."""

    def __init__(self, encoded: Callable[[str, str], None] = lambda *_: None) -> None:
        """`encoded` is told each text that btoa is given, and what it makes of it."""
        self._encoded = encoded
        self._lines: list[str] = []
        #: Whether a server has said "undefined", so that the word need not mean a missing value.
        self.heard_undefined = False

    def take_lines(self) -> list[str]:
        """What was printed and requested since the last call."""
        lines, self._lines = self._lines, []
        return lines

    async def answer(self, name: str, *values: Any) -> Any:
        """Raises ValueError, which the script gets as an error."""
        match name, values:
            case "log", (text,):
                return self._log(text)
            case "encoded", (str(text), str(code)):
                return self._encoded(text, code)
            case "http", (method, url, dict(options)):
                return await self._request(str(method), url, options)
            case "faker", (call, arguments):
                return fake(call, *arguments)
            case "zone", (milliseconds,):
                with contextlib.suppress(OverflowError, OSError, ValueError):
                    return time.localtime(milliseconds / 1000).tm_gmtoff * 1000
                return time.localtime().tm_gmtoff * 1000  # Windows knows no zone before 1970.
            case "intl", _:
                raise ValueError(
                    tr("Tapdeck's JavaScript has no Intl or locales. Build the text from its parts.")
                )
        raise ValueError(tr("http takes an address, and then an object with headers and body."))

    def _log(self, line: str) -> None:
        # A line is kept whole or not at all, since no mask knows half a secret.
        if len(self._lines) < _MOST_LINES:
            fits = len(line) <= limits.SCRIPT_TEXT_CHARACTERS
            self._lines.append(join_surrogates(line) if fits else tr("A very long line is left out."))
        elif len(self._lines) == _MOST_LINES:
            self._lines.append(tr("Further lines are left out."))

    async def _request(self, method: str, url: str, options: Mapping[str, Any]) -> dict[str, Any]:
        import httpx2

        try:
            address = httpx2.URL(url)
        except (httpx2.InvalidURL, UnicodeError):
            address = httpx2.URL()
        if address.scheme not in ("http", "https") or not address.host:
            raise ValueError(
                tr("http needs an address that starts with http:// or https://. Check its variables.")
            )
        if not 0 <= (address.port or 0) <= 65535:
            raise ValueError(tr("http needs a port from 1 to 65535. Check the address."))
        # The user, the query, the headers and the body may all hold credentials.
        named = f"{method} {address.scheme}://{address.netloc.decode()}{address.path}"
        parts = _parts(options)
        try:
            # Neither a proxy nor a password from this computer's settings joins in.
            async with httpx2.AsyncClient(trust_env=False, timeout=None) as client:
                answer = await _exchange(client, client.build_request(method, address, **parts))
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError, _Refused) as error:
            # The library's other complaints quote a header.
            plain = isinstance(error, httpx2.NetworkError | _Refused)
            cause = (str(error) if plain else "") or type(error).__name__
            said = tr(
                "{request} failed ({cause}). Check the request and the server.", request=named, cause=cause
            )
            self._log(said)
            raise ValueError(said) from None
        self._log(f"{named} → {answer['status']}")
        self.heard_undefined |= "undefined" in answer["body"]
        return answer


def _parts(options: Mapping[str, Any]) -> dict[str, Any]:
    headers, body, form = (options.get(key) for key in ("headers", "body", "multipartForm"))
    given = headers.items() if isinstance(headers, dict) else ()
    parts: dict[str, Any] = {"headers": [(name, _text(value).strip()) for name, value in given]}
    if isinstance(form, dict):
        if any(isinstance(value, dict) and "filePath" in value for value in form.values()):
            raise ValueError(
                tr("A script cannot read a file, so filePath is refused. Upload it before the run.")
            )
        return parts | {"files": [(name, (None, _text(value).encode())) for name, value in form.items()]}
    if body is not None and not isinstance(body, str):
        raise ValueError(tr("A request's body must be a text. Use JSON.stringify."))
    return parts | {"content": body and join_surrogates(body).encode()}


class _Refused(Exception):
    """Tapdeck will not go on with a request."""


async def _exchange(client: "httpx2.AsyncClient", request: "httpx2.Request") -> dict[str, Any]:
    first = request.url
    for _ in range(_MOST_REDIRECTS):
        async with contextlib.aclosing(await client.send(request, stream=True)) as response:
            if response.next_request is None:
                return await _read(response)
        request, to = response.next_request, response.next_request.url
        same_port = (to.scheme, to.port) in ((first.scheme, first.port), ("https", None))
        if to.host != first.host or not same_port:
            raise _Refused(
                tr("it leads on to {host}, which the script did not name", host=to.netloc.decode())
            )
    raise _Refused(tr("it is redirected again and again"))


async def _read(response: "httpx2.Response") -> dict[str, Any]:
    body = bytearray()
    async for piece in response.aiter_bytes():
        body += piece
        if len(body) > limits.RESPONSE_BYTES:
            raise _Refused(tr("the answer is larger than {most} MB", most=limits.RESPONSE_BYTES // limits.MB))
    return {
        "ok": response.is_success,
        "status": response.status_code,
        "body": body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff"),
        "headers": {name: ",".join(response.headers.get_list(name)) for name in response.headers},
    }


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else join_surrogates(str(value))
