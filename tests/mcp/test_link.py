import asyncio
import json
import pickle
import stat
import sys
import tomllib
from multiprocessing import AuthenticationError, connection
from pathlib import Path

import pytest

from console_app.cli.mcp import _folder
from console_app.errors import CouldNotRun
from console_app.mcp.configuration import CLIENTS, launch
from console_app.mcp.link import LinkListener, find_window
from tests.support.rig import until


async def test_only_someone_who_can_read_the_key_is_let_in_and_nothing_is_unpickled(home, monkeypatch):
    clients = []
    listener = LinkListener(clients.append)
    (note,) = home.glob("window-*.json")
    written = note.read_bytes()
    if sys.platform != "win32":
        assert [stat.S_IMODE(p.stat().st_mode) for p in (note, Path(listener.address).parent)] == [
            0o600,
            0o700,
        ]
    with connection.Client(listener.address), pytest.raises(AuthenticationError):  # The first says nothing.
        await asyncio.to_thread(connection.Client, listener.address, authkey=b"a guess")
    with await asyncio.to_thread(
        connection.Client, listener.address, None, json.loads(written)["key"].encode()
    ) as own:
        own.send_bytes(b'{"a": 1}')
        own.send_bytes(pickle.dumps({"a": 2}))
        (link,) = await until(lambda: clients)
        assert [await link.receive() for _ in range(3)] == [{"a": 1}, None, None]
    monkeypatch.setattr("console_app.mcp.link.__version__", "99")
    with pytest.raises(CouldNotRun, match="same installation"):
        await find_window()
    monkeypatch.setattr("console_app.mcp.link.__version__", json.loads(written)["version"])
    note.write_text(json.dumps(json.loads(written) | {"address": f"{listener.address}-gone"}))
    with pytest.raises(CouldNotRun, match="cannot be reached"):
        await find_window()
    listener.close()
    note.write_bytes(written)  # As a window leaves it when it is killed.
    assert (await find_window(), list(home.glob("window-*"))) == (None, [])


def test_the_configuration_starts_an_installed_program_that_has_a_console(monkeypatch, home, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "程序 Files/tapdeckw.exe"))
    folder = tmp_path / '我的 "cases"\\new'
    wanted = {
        "command": str(tmp_path / "程序 Files/tapdeck.exe"),
        "args": ["mcp", "--folder", str(folder), "--auto"],
        "env": {"TAPDECK_HOME": str(home)},
    }
    for file, write in CLIENTS.values():
        (servers,) = (
            (tomllib if file.endswith(".toml") else json).loads(write(launch(folder, auto=True))).values()
        )
        assert wanted.items() <= servers["tapdeck"].items()


def test_the_home_folder_is_never_the_clients_by_default(monkeypatch, tmp_path):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "ada")
    (tmp_path / "ada/app").mkdir(parents=True)
    for place, given in (("", ""), ("ada", ""), ("ada/app", str(tmp_path / "ada/app"))):
        monkeypatch.chdir(tmp_path / place)
        assert _folder(None) == given
