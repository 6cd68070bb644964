"""A bundle opens whole in another data folder, holds no secret, and is refused if it is hostile."""

import contextlib
import io
import json
import sqlite3
import struct
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from console_app.store.pictures import PAINT
from tests.support.cli import tapdeck
from tests.support.flows import SHOP, SIGN_IN, flow

pytestmark = pytest.mark.usefixtures("fast", "brisk", "impatient")

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAMPLE = FIXTURES / "bundle-1.zip"


def files_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def tables(home):
    with contextlib.closing(sqlite3.connect(home / "tapdeck.db")) as db:
        db.row_factory = sqlite3.Row
        found = {
            table: [dict(row) for row in db.execute(f"SELECT * FROM {table} ORDER BY 1, 2")]
            for table in ("sessions", "steps", "events", "screens", "pictures", "videos")
        }
    for row in (*found["sessions"], *found["pictures"]):
        row |= {"imported_at": None, "thumbnail": None}
    return found


def test_a_failed_case_arrives_whole_with_a_flow_that_fails_alike(home, tmp_path, monkeypatch):
    flow(tmp_path, SIGN_IN, app=SHOP, name="parts/login.yaml")
    case = flow(
        tmp_path,
        "- runFlow: parts/login.yaml",
        "- repeat: {times: 2, commands: [waitForAnimationToEnd]}",
        "- tapOn: {text: '${TEA}', index: 0}",
        "- assertVisible: Sold out",
        "- inputText: never reached",
        app=SHOP,
    )
    options = ("--device", "practice", "--json")
    ran = tapdeck("replay", case, "-e", "TEA=Matcha", "--video", tmp_path / "videos", *options).json
    session, bundle = ran["session"], tmp_path / "错误 report.zip"
    assert tapdeck("sessions", "export", session, "--format", "bundle", "--output", bundle).code == 0
    files = files_of(bundle)
    assert [name for name, data in files.items() if b"tapdeck123" in data] == []
    assert files["video.mp4"] == Path(ran["video"]).read_bytes()
    assert b'href="video.mp4#t=' in files["report.html"]
    assert SHOP.encode() in files["app.log"]
    assert (
        "Sold out” is visible" in files["steps.txt"].decode().partition("It goes wrong")[0].splitlines()[-1]
    )

    monkeypatch.setenv("TAPDECK_HOME", str(other := tmp_path / "other"))
    assert tapdeck("sessions", "import", bundle, "--json").json == {
        "session": session,
        "status": "failed",
        "new": True,
    }
    assert tables(other) == tables(home)
    assert tapdeck("sessions", "import", bundle, "--json").json["new"] is False
    for command in ("replay", "repair"):  # They would use whatever is at its path on this computer.
        assert "came from a bundle" in tapdeck(command, session).err

    (again := tmp_path / "again.yaml").write_bytes(files["flow.yaml"])
    commands = [line.partition("  #")[0] for line in again.read_text(encoding="utf-8").splitlines()[3:]]
    assert commands[-5:] == [
        "- waitForAnimationToEnd",
        "- tapOn:",
        "    text: Matcha",
        "    index: 0",
        "- assertVisible: Sold out",
    ]
    monkeypatch.setenv("PASSWORD", "tapdeck123")
    second = tapdeck("replay", again, *options).json
    assert (second["status"], second["steps"]) == ("failed", ran["steps"])
    assert "Sold out" in second["message"]


def test_what_an_earlier_release_left_unmasked_stays_behind(home, tmp_path):
    home.mkdir()
    (home / "tapdeck.db").write_bytes((FIXTURES / "tapdeck-1.db").read_bytes())
    with contextlib.closing(sqlite3.connect(home / "tapdeck.db")) as db, db:
        (session,) = db.execute("SELECT id FROM sessions").fetchone()
        db.execute("UPDATE sessions SET instruction = 'Note that the password is hunter22'")
        db.execute("UPDATE steps SET reasoning = 'I type hunter22'")
        db.execute("UPDATE screens SET tree = replace(tree, 'New note', 'hunter22')")
        (number, tree) = db.execute(
            "SELECT number, tree FROM screens WHERE instr(tree, 'hunter22')"
        ).fetchone()
    tapdeck("sessions", "export", session, "--format", "bundle", "--output", tmp_path / "old.zip")
    files = files_of(tmp_path / "old.zip")
    assert [name for name, data in files.items() if b"hunter22" in data] == []
    left, top, right, bottom = next(e for e in json.loads(tree)["elements"] if "hunter22" in str(e))["box"]
    picture = Image.open(io.BytesIO(files[f"pictures/{number}.webp"]))
    middle = (left + right) * picture.width / 2000, (top + bottom) * picture.height / 2000
    assert picture.getpixel(middle) == pytest.approx(PAINT, abs=6)
    assert tapdeck("sessions", "import", tmp_path / "old.zip").code == 0


@pytest.mark.parametrize("folder", ["", "unzipped and zipped again/"])
def test_the_sample_of_version_1_opens_and_teaches_memory_nothing(tmp_path, folder):
    files = {folder + name: data for name, data in files_of(SAMPLE).items()}
    files[f"{folder}records.jsonl"] += b" \r\n"
    session = tapdeck("sessions", "import", zipped(tmp_path / "b.zip", files), "--json").json["session"]
    shown = tapdeck("sessions", "show", session, "--json").json
    assert [step["title"] for step in shown["steps"]] == [
        "Open Notes",
        "Tap “New note”",
        "Type “milk”",
        "Tap “Save”",
        "Done",
    ]
    tapdeck("sessions", "export", session, "--format", "video", "--output", tmp_path / "v.mp4")
    assert (tmp_path / "v.mp4").read_bytes() == files[f"{folder}video.mp4"]
    assert (shown["memory"], tapdeck("sessions", "judge", session, "success").code) == ("on", 0)
    assert tapdeck("memory", "--json").json == []


def changed(kind, change):
    def edit(files):
        records = [json.loads(line) for line in files["records.jsonl"].splitlines()]
        data = next(record[kind] for record in records if kind in record)
        data.update(change(data) or {}) if callable(change) else data.update(change)
        return files | {"records.jsonl": "\n".join(map(json.dumps, records))}

    return edit


def adding(record):
    return lambda files: files | {"records.jsonl": files["records.jsonl"] + json.dumps(record).encode()}


def event(kind, **data):
    return adding(
        {"event": {"number": 99, "step": 1, "kind": kind, "data": data, "at": "2026-01-01T00:00:00+00:00"}}
    )


HOSTILE = {
    "no manifest": (lambda f: {"readme.txt": b"hello"}, "has no bundle.json"),
    "newer": (lambda f: f | {"bundle.json": '{"format": 2}'}, "newer Tapdeck"),
    "a list for a manifest": (lambda f: f | {"bundle.json": "[]"}, "damaged"),
    "escapes": (lambda f: f | {"../../evil": b""}, "leads out"),
    "a drive": (lambda f: f | {"C:\\evil": b""}, "leads out"),
    "no records": (lambda f: f | {"records.jsonl": b""}, "damaged"),
    "deep": (lambda f: f | {"records.jsonl": "[" * 100_000}, "damaged"),
    "lost picture": (lambda f: {n: d for n, d in f.items() if n != "pictures/2.webp"}, "has no pictures/2"),
    "no picture": (lambda f: f | {"pictures/2.webp": b"%!PS"}, "damaged"),
    "no video": (lambda f: f | {"video.mp4": b"#EXTM3U\nother.mp4"}, "video.mp4"),
    "a path for an id": (changed("session", {"id": "../../x"}), "damaged"),
    "running": (changed("session", {"status": "running"}), "damaged"),
    "unknown status": (changed("session", {"status": "great"}), "damaged"),
    "no time": (changed("session", {"started_at": "yesterday"}), "damaged"),
    "no zone": (changed("session", {"started_at": "2026-01-01T00:00:00"}), "damaged"),
    "a number for a text": (changed("session", {"instruction": 7}), "damaged"),
    "half a character": (changed("session", {"message": "\ud800"}), "damaged"),
    "bad difference": (changed("session", {"differences": [{}]}), "damaged"),
    "huge number": (changed("step", {"tokens_in": 10**30}), "damaged"),
    "not a number": (changed("step", {"cost": float("nan")}), "damaged"),
    "a gap in the steps": (changed("step", {"number": 7}), "damaged"),
    "bad action": (changed("step", {"action": {"kind": "format"}}), "damaged"),
    "bad prompt": (changed("step", {"prompt": [{"content": 3}]}), "damaged"),
    "bad event": (event("subgoal"), "damaged"),
    "bad count": (event("model_call", tokens_in="many"), "damaged"),
    "its own parent": (changed("screen", lambda s: s["tree"]["elements"][1].update(parent=1)), "damaged"),
    "bad box": (changed("screen", lambda s: s["tree"]["elements"][1].update(box=["a"] * 4)), "damaged"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_bundle_is_refused_and_leaves_nothing(tmp_path, home, name):
    edit, said = HOSTILE[name]
    ran = tapdeck("sessions", "import", zipped(tmp_path / "b.zip", edit(files_of(SAMPLE))))
    assert (ran.code, said in ran.err) == (2, True), ran.err
    assert not (home / "tapdeck.db").exists()


def test_a_huge_bundle_is_refused_from_its_directory_alone(tmp_path):
    def claiming(offset, value, signature=b"PK\x01\x02"):
        data = bytearray(SAMPLE.read_bytes() if signature[2] == 1 else bytes(5_000_000) + SAMPLE.read_bytes())
        struct.pack_into("<I", data, data.rfind(signature) + offset, value)
        (path := tmp_path / "b.zip").write_bytes(data)
        return tapdeck("sessions", "import", path).err

    assert "larger than 500,000,000 bytes when unpacked" in claiming(24, 4_000_000_000)
    assert "more than 20,000 files" in claiming(12, 4_500_000, b"PK\x05\x06")
    packed = zipped(tmp_path / "b.zip", {"bundle.json": "{}"}, zipfile.ZIP_BZIP2)
    assert "unusual way" in tapdeck("sessions", "import", packed).err
    (tmp_path / "cut.zip").write_bytes(SAMPLE.read_bytes()[:-99])
    for path in (tmp_path / "cut.zip", tmp_path, tmp_path / "absent.zip"):
        assert tapdeck("sessions", "import", path).code == 2


def test_another_session_with_its_id_is_not_replaced(tmp_path):
    tapdeck("sessions", "import", SAMPLE)
    other = changed("session", {"started_at": "2020-01-01T00:00:00+00:00"})(files_of(SAMPLE))
    assert (
        "another session with the id" in tapdeck("sessions", "import", zipped(tmp_path / "b.zip", other)).err
    )
