"""Makes the build's scripts importable, as they are to each other, and stands in for GitHub."""

import hashlib
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from console_app.device.scrcpy import server_file

sys.path.append(str(Path(__file__).parents[2] / "packaging"))


@pytest.fixture
def official(tmp_path, monkeypatch):
    """The file that a loopback mirror serves, and whose hash counts as the official one."""
    file = tmp_path / "site" / "v4.1" / "scrcpy-server-v4.1"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"the official server")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        monkeypatch.setitem(server_file.RELEASES, "4.1", hashlib.sha256(file.read_bytes()).hexdigest())
        monkeypatch.setenv("TAPDECK_SCRCPY_MIRROR", f"http://127.0.0.1:{site.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.delenv("SCRCPY_SERVER_PATH")
        yield file
        site.shutdown()
