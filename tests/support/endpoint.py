"""An OpenAI-compatible endpoint on loopback that plays a script."""

import contextlib
import json
import select
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

#: In a script: never answer, and note when the client hangs up.
HANG = object()


@dataclass
class Raw:
    """In a script: this exact HTTP response."""

    body: str
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Stream:
    """In a script: events. A text is a piece of the reply, a dict a whole chunk; a function is called."""

    pieces: list
    finished: bool = True


@dataclass
class Endless:
    """In a script: these bytes over and over, `pause` seconds apart, until the client hangs up."""

    piece: bytes
    status: int = 200
    pause: float = 0


class LoopbackEndpoint:
    """Each request takes the next item of `script`: a reply's text, an action as a dict, Raw or HANG.

    An item may also be a function of the request's body that returns one of those.
    """

    def __init__(self, *script, models=None):
        #: What it lists under /models: names, or Raw. With none, that page is not found.
        self.models = models
        self.paths = []
        self.script = list(script)
        self.requests = []
        self.headers = []
        self.hung_up = threading.Event()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self._thread = threading.Thread(target=self._serve)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.env = {"API_BASE": self.url, "API_KEY": "sk-loopback-key", "MODEL_NAME": "scripted"}

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        socket.create_connection(self._server.server_address).close()  # Wakes the thread.
        self._thread.join()
        self._server.server_close()

    def _serve(self):
        while not self._closing.is_set():
            self._server.handle_request()

    def set_env(self, monkeypatch):
        """Make this the profile `env`."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    def prompt(self, index=-1):
        """The text of a request's last message."""
        return "".join(part.get("text", "") for part in self.requests[index]["messages"][-1]["content"])


def chat(content, **choice):
    message = {"role": "assistant", "content": content, **choice.pop("message", {})}
    usage = {"prompt_tokens": 1200, "completion_tokens": 34}
    return Raw(
        json.dumps({"choices": [{"message": message, "finish_reason": "stop", **choice}], "usage": usage})
    )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        endpoint = self.server.endpoint
        endpoint.paths.append(self.path)
        if isinstance(endpoint.models, list):
            self._send(Raw(json.dumps({"data": [{"id": name} for name in endpoint.models]})))
        else:
            self._send(endpoint.models or Raw("", 404))

    def do_POST(self):
        endpoint = self.server.endpoint
        endpoint.paths.append(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint.headers.append({name.lower(): value for name, value in self.headers.items()})
        endpoint.requests.append(body)
        item = endpoint.script.pop(0) if endpoint.script else Raw('{"error": "the script has ended"}', 500)
        item = item(body) if callable(item) else item
        if item is HANG:
            while not endpoint._closing.is_set():
                if select.select([self.connection], [], [], 0.02)[0]:
                    endpoint.hung_up.set()
                    break
            return
        if isinstance(item, Stream):
            self._stream(item)
            return
        if isinstance(item, Endless):
            self.send_response(item.status)
            self.end_headers()
            with contextlib.suppress(OSError):
                while not endpoint._closing.wait(item.pause):
                    self.wfile.write(item.piece)
            endpoint.hung_up.set()
            return
        if isinstance(item, dict):
            item = json.dumps(item, ensure_ascii=False)
        self._send(item if isinstance(item, Raw) else chat(item))

    def _send(self, raw):
        data = raw.body.encode()
        self.send_response(raw.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **raw.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _stream(self, stream):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(b": keep-alive\r\n\r\n")
        for piece in stream.pieces:
            if callable(piece):
                piece()
                continue
            chunk = piece if isinstance(piece, dict) else {"choices": [{"delta": {"content": piece}}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\r\n\r\n".encode())
        if stream.finished:
            self.wfile.write(
                b'data: {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 3}}\n\n'
            )
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass
