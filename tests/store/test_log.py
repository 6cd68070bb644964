import contextlib
import os
import sqlite3
import subprocess

import pytest

from console_app.errors import BadInput, CouldNotRun
from console_app.store.database import Store
from console_app.store.reader import Sessions
from tests.support.cli import TAPDECK, tapdeck
from tests.support.endpoint import HANG, LoopbackEndpoint
from tests.support.rig import NOTE, rigged


def count(rig, table):
    with contextlib.closing(sqlite3.connect(rig.store.path)) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
async def test_only_its_owner_can_read_it(home):
    async with rigged() as rig:
        await rig.run("open Notes")
        modes = {
            path.stat().st_mode & 0o077 for path in (home, *home.glob("tapdeck.db"), *home.glob("*-wal"))
        }
    assert modes == {0}


async def test_pictures_are_stored_once_and_go_with_their_last_session():
    async with rigged() as rig:
        ids = []
        for _ in range(2):
            rig.device.restore({})
            await rig.run("open Notes; go home")
            ids.append(rig.session.record.id)
        steps = await rig.steps()
        assert steps[0].after == steps[1].before
        assert (count(rig, "screens"), count(rig, "pictures")) == (6, 2)
        await rig.sessions.delete(ids[0])
        assert count(rig, "pictures") == 2
        await rig.sessions.delete(ids[1])
        assert [count(rig, table) for table in ("steps", "screens", "pictures")] == [0, 0, 0]


async def test_search_takes_words_as_text():
    async with rigged() as rig:
        await rig.run(NOTE.replace("milk", "100% 牛奶"))
        await rig.run("open Settings")
        for words, found in {
            "": 2,
            "牛奶 SAVE": 1,
            "%": 1,
            "_": 0,
            "' OR 1=1 --": 0,
            "settings done": 1,
        }.items():
            assert len(await rig.sessions.search(words)) == found, words


def test_a_killed_run_shows_as_interrupted_with_its_steps():
    statuses = []

    def kill(_):
        statuses.append(tapdeck("sessions", "--json").json[0]["status"])
        process.kill()
        return HANG

    with LoopbackEndpoint({"kind": "open", "app": "Notes"}, kill) as endpoint:
        command = [*TAPDECK, "run", "do it", "--auto", "--device", "practice"]
        process = subprocess.Popen(command, env=os.environ | endpoint.env)
        process.wait()
    (session,) = tapdeck("sessions", "--json").json
    assert (statuses, session["status"], session["steps"]) == (["running"], "interrupted", 1)


@pytest.mark.parametrize(
    ("script", "error", "words"),
    [
        ("PRAGMA user_version = 99", BadInput, "newer Tapdeck"),
        ("CREATE TABLE recipes (name)", BadInput, "not a Tapdeck log"),
        (None, CouldNotRun, "damaged"),
    ],
)
async def test_a_database_that_cannot_be_used_is_left_as_it_is(script, error, words):
    with contextlib.closing(Store()) as store:
        store.path.write_bytes(b"" if script else b"garbage " * 500)
        if script:
            with contextlib.closing(sqlite3.connect(store.path)) as db:
                db.executescript(script)
        before = store.path.read_bytes()
        with pytest.raises(error, match=words):
            await Sessions(store).search()
        assert store.path.read_bytes() == before
