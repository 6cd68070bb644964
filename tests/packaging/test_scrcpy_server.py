"""The scrcpy server reaches the app from an installer or from the user, and only with its official hash."""

import hashlib

import pytest

from console_app.device.scrcpy import server_file
from console_app.device.scrcpy.server_file import NoServer, adopt_server, find_server
from console_app.errors import BadInput
from freeze import fetch_server


@pytest.fixture
def inside(tmp_path, monkeypatch):
    monkeypatch.setattr(server_file, "resource", lambda name: tmp_path / "resources" / name)
    return tmp_path / "resources" / "scrcpy"


def test_the_app_finds_what_the_build_fetched(official, inside):
    assert "is inside" in fetch_server(inside, "require")
    official.unlink()
    assert find_server().data == b"the official server"


def test_a_server_changed_after_the_build_is_not_used(official, inside):
    fetch_server(inside, "require")
    (inside / official.name).write_bytes(b"something else")
    official.unlink()
    with pytest.raises(NoServer):
        find_server()


@pytest.mark.parametrize("served", [None, b"<html>Sign in</html>"])
def test_without_it_a_local_build_says_so_and_a_release_fails(official, inside, served):
    official.write_bytes(served) if served else official.unlink()
    assert "NOT inside" in fetch_server(inside, "try")
    with pytest.raises(SystemExit, match="A release must hold it"):
        fetch_server(inside, "require")
    assert not inside.exists()


def test_a_picked_file_is_used_after_it_is_gone(official, tmp_path, monkeypatch):
    official.unlink()
    picked = tmp_path / "下载 (1)"
    picked.write_bytes(b"an older server")
    monkeypatch.setitem(server_file.RELEASES, "3.3.4", hashlib.sha256(b"an older server").hexdigest())
    assert adopt_server(picked).version == "3.3.4"
    picked.unlink()
    assert (find_server().version, find_server().data) == ("3.3.4", b"an older server")


@pytest.mark.parametrize(("name", "message"), [("wrong", "SHA-256"), ("absent", "be read"), (".", "be read")])
def test_a_wrong_pick_is_refused_and_not_kept(tmp_path, home, name, message):
    (tmp_path / "wrong").write_bytes(b"a picture")
    with pytest.raises(BadInput, match=message):
        adopt_server(tmp_path / name)
    assert list(home.glob("*")) == []
