"""Loopback stand-ins, so that the selftest reaches no real adb server or model."""

import contextlib
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler
from socketserver import BaseRequestHandler, StreamRequestHandler, ThreadingTCPServer

REPLY = "你好"


def empty_adb_server() -> contextlib.AbstractContextManager[int]:
    """Gives its port. A closed port would not do: adbutils would start a real server on it."""
    return _serving(_NoPhones)


def chat_endpoint() -> contextlib.AbstractContextManager[int]:
    """Gives its port. It answers REPLY to anything."""
    return _serving(_Chat)


class _NoPhones(StreamRequestHandler):
    def handle(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            request = self.rfile.read(int(self.rfile.read(4), 16))
            self.wfile.write(b"OKAY00040029" if request == b"host:version" else b"OKAY0000")


class _Chat(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        body = json.dumps({"choices": [{"message": {"content": REPLY}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def _serving(handler: type[BaseRequestHandler]) -> Iterator[int]:
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
