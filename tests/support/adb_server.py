"""Runs a private real adb server that can see only the phones a test plugs in."""

import os
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import adbutils

HOST = "127.0.0.1"
PATIENCE = 20
NO_DISCOVERY = {"ADB_USB": "0", "ADB_MDNS": "0", "ADB_EMU": "0", "ADB_LOCAL_TRANSPORT_MAX_PORT": "0"}
#: adb's server has died while several phones came and went at once.
_PLUGGING = threading.Lock()


class AdbServer:
    def __enter__(self):
        with socket.create_server((HOST, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.env = {"ANDROID_ADB_SERVER_HOST": HOST, "ANDROID_ADB_SERVER_PORT": str(self.port)}
        self._home = tempfile.TemporaryDirectory(prefix="adb-home-")
        self._log = Path(self._home.name, "server.log")
        self._program = adbutils.adb_path()
        self._start()
        return self

    def restart(self):
        """As when another tool swaps in its own server. No phone is connected afterwards."""
        self._process.kill()
        self._process.wait()
        self._start()

    def _start(self):
        # A developer's own adb settings could name another server, or their keys.
        env = {name: value for name, value in os.environ.items() if not name.startswith(("ADB_", "ANDROID_"))}
        env |= NO_DISCOVERY | dict.fromkeys(("HOME", "TMPDIR", "ANDROID_USER_HOME"), self._home.name)
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [self._program, "-P", str(self.port), "nodaemon", "server"],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            self._wait(self._answers, "start")
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        self._home.cleanup()

    def plug(self, phone):
        """Connect the phone, for the first time or after a drop, and return its serial."""
        if self.state(phone) == "offline":
            # adb's own retries come seconds apart.
            self.unplug(phone)
        phone.attach()
        with _PLUGGING:
            self._ask(f"host:connect:{phone.serial}")
            self._wait(lambda: self.state(phone) in ("device", "unauthorized"), f"list {phone.serial}")
        return phone.serial

    def unplug(self, phone):
        with _PLUGGING:
            self._ask(f"host:disconnect:{phone.serial}")
            self._wait(lambda: self.state(phone) is None, f"forget {phone.serial}")

    def state(self, phone):
        """What `adb devices` says about the phone, or None if it is not listed."""
        return dict(line.split("\t") for line in self._ask("host:devices").splitlines()).get(phone.serial)

    def _ask(self, request):
        # adbutils would start a daemon of its own if this one were not listening yet.
        with socket.create_connection((HOST, self.port), timeout=PATIENCE) as link:
            link.sendall(f"{len(request):04x}{request}".encode())
            with link.makefile("rb") as reply:
                reply.read(4)
                return reply.read(int(reply.read(4) or b"0", 16)).decode()

    def _answers(self):
        try:
            return bool(self._ask("host:version"))
        except ConnectionError:
            return False

    def _wait(self, condition, goal):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"adb did not {goal}:\n{self._log.read_text(errors='replace')}")
            time.sleep(0.01)
