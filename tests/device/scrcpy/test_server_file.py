import hashlib
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from console_app.device.scrcpy import server_file
from console_app.device.scrcpy.server_file import NoServer, find_server

OFFICIAL = b"the official server"


@pytest.fixture
def releases(tmp_path, monkeypatch):
    """A download site on loopback. Returns the file that it serves."""
    file = tmp_path / "site" / "v4.1" / "scrcpy-server-v4.1"
    file.parent.mkdir(parents=True)
    file.write_bytes(OFFICIAL)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        monkeypatch.setitem(server_file.RELEASES, "4.1", hashlib.sha256(OFFICIAL).hexdigest())
        monkeypatch.setenv("TAPDECK_SCRCPY_MIRROR", f"http://127.0.0.1:{site.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.delenv("SCRCPY_SERVER_PATH")
        yield file
        site.shutdown()


def test_it_is_downloaded_once(releases):
    assert find_server().data == OFFICIAL
    releases.unlink()
    assert find_server().version == "4.1"


def test_a_download_with_another_hash_is_not_kept(releases, home):
    releases.write_bytes(b"<html>Sign in to the Wi-Fi</html>")
    with pytest.raises(NoServer, match="official SHA-256"):
        find_server()
    assert list(home.iterdir()) == []


def test_a_known_hash_outranks_the_stated_version(releases, monkeypatch):
    monkeypatch.setenv("SCRCPY_SERVER_PATH", str(releases))
    monkeypatch.setenv("SCRCPY_SERVER_VERSION", "3.3.4")
    assert find_server().version == "4.1"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("SCRCPY_SERVER_VERSION", "", "Give its version in SCRCPY_SERVER_VERSION"),
        ("SCRCPY_SERVER_VERSION", "2.7; reboot", "does not speak scrcpy"),
        ("SCRCPY_SERVER_PATH", "nowhere", "cannot be read"),
    ],
)
def test_a_bad_choice_names_the_fix(monkeypatch, name, value, message):
    monkeypatch.setenv(name, value)
    with pytest.raises(NoServer, match=message):
        find_server()


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for scrcpy is a shell script")
def test_an_installed_scrcpy_comes_before_a_download(releases, tmp_path):
    program, server = tmp_path / "bin" / "scrcpy", tmp_path / "share" / "scrcpy" / "scrcpy-server"
    for path, data in (
        (program, b"#!/bin/sh\necho 'scrcpy 3.3.4 <site>'"),
        (server, b"a distribution's build"),
    ):
        path.parent.mkdir(parents=True)
        path.write_bytes(data)
    program.chmod(0o755)
    assert (find_server().version, find_server().data) == ("3.3.4", b"a distribution's build")
