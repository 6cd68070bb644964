"""Stands in front of the private adb server, and plays its mDNS and pairing, which need a real phone."""

import contextlib
import select
import socket
import socketserver
import threading

GUID = "adb-WIRE01-x7Qp2a"
PAIRING_ADDRESS = "127.0.0.1:37123"


class PairingFront:
    """Every other request goes to the real server. The answers are worded as in adb's source."""

    def __init__(self, adb, phone, code="482913"):
        self.adb, self.phone, self.code = adb, phone, code
        self.mdns = "mdns daemon version [Openscreen discovery 0.0.0]"
        self.too_old = self.paired = False
        self.scanned = ""
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._server.daemon_threads = True
        self._server.front = self
        self.port = self._server.server_address[1]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def scan(self, payload):
        assert payload.startswith("WIFI:T:ADB;") and payload.endswith(";;")
        fields = dict(field.split(":") for field in payload[5:-2].split(";"))
        self.code, self.scanned = fields["P"], fields["S"]

    def answer(self, request):
        if not request.startswith(("host:mdns:", "host:pair:")):
            return None
        if self.too_old:
            return _framed("FAIL", "unknown host service")
        if request == "host:mdns:check":
            return _framed("OKAY", self.mdns)
        if request == "host:mdns:services":
            lines = ["studio-other\t_adb-tls-pairing._tcp.\t127.0.0.1:1\n"]
            lines += [f"{self.scanned}\t_adb-tls-pairing._tcp.\t{PAIRING_ADDRESS}\n"] * bool(self.scanned)
            lines += [f"{GUID}\t_adb-tls-connect._tcp\t{self.phone.serial}\n"] * self.paired
            return _framed("OKAY", "".join(lines))
        if request != f"host:pair:{self.code}:{PAIRING_ADDRESS}":
            return b"OKAY" + _framed("FAIL", "Failed: Wrong password or connection was dropped.")
        self.paired = True
        return _framed("OKAY", f"Successfully paired to {PAIRING_ADDRESS} [guid={GUID}]")


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        front, client = self.server.front, self.request
        with contextlib.suppress(OSError):
            if not (length := client.recv(4, socket.MSG_WAITALL)):
                return
            request = client.recv(int(length, 16), socket.MSG_WAITALL)
            if reply := front.answer(request.decode()):
                client.sendall(reply)
                return
            with socket.create_connection(("127.0.0.1", front.adb.port)) as real:
                real.sendall(length + request)
                other = {client: real, real: client}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                    other[ready].sendall(data)


def _framed(status, text):
    return f"{status}{len(text):04x}{text}".encode()
