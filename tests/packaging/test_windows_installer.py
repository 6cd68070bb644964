"""Installs the Windows installer that TAPDECK_INSTALLER names, uses the program, and uninstalls it.

It works in the real user's folders, so it is for a Wine prefix or a runner that is thrown away.
"""

import json
import locale
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import av
import pytest
from PIL import ImageGrab

from console_app.config.paths import home as data_folder
from tests.support.cli import Ran
from tests.support.flows import flow
from tests.support.wire_phone import Habits

INSTALLER = os.environ.get("TAPDECK_INSTALLER", "")
pytestmark = pytest.mark.skipif(not INSTALLER, reason="TAPDECK_INSTALLER names no Windows installer")

LOCAL = Path(os.environ.get("LOCALAPPDATA", ""))
FOLDER, DATA = LOCAL / "Programs/Tapdeck", LOCAL / "Tapdeck"
PROGRAM = FOLDER / "tapdeck.exe"
#: Longer than the installer's own strings.
USERS_PATH = ";".join(f"%USERPROFILE%\\工具 {number}" for number in range(80))


def users_path(value=None):
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        if value:
            winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, value)
        return winreg.QueryValueEx(key, "Path")[0]


def without_python():
    return os.environ | {"PATH": os.path.expandvars(r"%SystemRoot%\system32"), "TAPDECK_OCR": "on"}


def installed(*arguments, folder=None):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        env=without_python(),
        cwd=folder,
    )
    return Ran(done.returncode, done.stdout, done.stderr)


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.5)
    return found


@pytest.fixture(scope="module", autouse=True)
def installation():
    """Over a used copy of the program that TAPDECK_EARLIER_INSTALLER names, or the first release's log."""
    assert not PROGRAM.exists() and not DATA.exists(), "Tapdeck is in use here, and this would remove it."
    print(f"\n{locale.getencoding()}, {str(FOLDER)!a}, {Path(INSTALLER).stat().st_size / 1e6:.1f} MB")
    users_path(USERS_PATH)
    if earlier := os.environ.get("TAPDECK_EARLIER_INSTALLER"):
        subprocess.run([earlier, "/S"], check=True)
        (FOLDER / "_internal/earlier.dll").touch()
        used = [PROGRAM, "run", "open Notes; tap New note", "--auto", "--device", "practice"]
        subprocess.run(used, stdin=subprocess.DEVNULL, capture_output=True, env=without_python(), check=True)
    else:
        DATA.mkdir()
        shutil.copy(Path(__file__).parents[1] / "fixtures/tapdeck-1.db", DATA / "tapdeck.db")
    assert (DATA / "tapdeck.db").exists()
    subprocess.run([INSTALLER, "/S", "/PATH"], check=True)
    yield
    subprocess.run([FOLDER / "uninstall.exe", "/S"], check=True)
    wait_for(lambda: not FOLDER.exists())
    assert users_path() == USERS_PATH
    assert (DATA / "tapdeck.db").exists()
    shutil.rmtree(DATA)


def test_it_is_small_enough_and_on_the_path():
    assert Path(INSTALLER).stat().st_size <= 160_000_000
    assert users_path() == f"{USERS_PATH};{FOLDER}"
    assert "NanoHTTPD" in (FOLDER / "_internal/THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")


def test_the_release_carries_the_source_of_its_libiconv():
    import sources

    (library,) = (FOLDER / "_internal/av.libs").glob("libiconv*.dll")
    assert f"\0{sources.LIBICONV}\0".encode("utf-16-le") in library.read_bytes()


def test_the_earlier_releases_data_is_kept(monkeypatch):
    monkeypatch.delenv("TAPDECK_HOME")
    assert data_folder() == DATA
    (listed,) = installed("sessions", "--json").json
    assert installed("sessions", "show", listed["session"], "--json").json["steps"]
    assert not (FOLDER / "_internal/earlier.dll").exists()


def test_the_selftest_passes():
    ran = installed("selftest")
    print(ran.out, ran.err)
    assert (ran.code, "passed its selftest" in ran.out) == (0, True)


def test_a_run_is_saved_and_replayed_with_a_video(plug, tmp_path):
    phone, text = plug(Habits(video_max_size=480)), "牛奶 pa$$word 100%% %OS% *"
    ran = installed("run", f'open Notes; tap New note; type "{text}"; tap Save', "--auto", "--json")
    assert (ran.code, f"Type “{text}”" in ran.err) == (0, True), ran
    assert text in phone.screens.xml()
    saved = installed("save", ran.json["session"], "便签.yaml", folder=tmp_path)
    assert saved.code == 0, saved
    replayed = installed("replay", "便*.yaml", "--video", "视频", "--html", "报告.html", folder=tmp_path)
    assert replayed.code == 0, replayed
    (video,) = (tmp_path / "视频").glob("*.mp4")
    with av.open(str(video)) as film:
        assert len(list(film.decode(video=0))) > 3


def test_a_flow_runs_a_script(tmp_path):
    (tmp_path / "脚本.js").write_text("output.word = '牛奶' + 6 * 7", encoding="utf-8")
    case = flow(tmp_path, "- runScript: 脚本.js", "- assertTrue: ${output.word == '牛奶42'}")
    ran = installed("replay", case, "--device", "practice", "--json")
    assert (ran.code, ran.json["status"]) == (0, "passed"), ran


def test_an_mcp_client_is_served():
    server = {"command": str(PROGRAM), "args": ["mcp", "--device", "practice", "--auto"]}
    client = [sys.executable, "-m", "tests.support.mcp_client"]
    config = json.dumps({"mcpServers": {"tapdeck": server}})
    call = json.dumps({"tool": "act", "action": {"kind": "open", "app": "Notes"}})
    done = subprocess.run(client, input=f"{config}\n{call}\n", capture_output=True, text=True)
    assert done.stdout.startswith('{"ok": true'), done


def test_the_window_opens_and_closes(monkeypatch):
    import win32con
    import win32gui

    def windows():
        found = []
        win32gui.EnumWindows(lambda handle, _: found.append(handle), None)
        shown = filter(win32gui.IsWindowVisible, found)
        return [one for one in shown if win32gui.GetClassName(one).startswith("Qt")]

    monkeypatch.delenv("QT_QPA_PLATFORM")
    with subprocess.Popen([FOLDER / "tapdeckw.exe"], env=without_python()) as program:
        try:
            window, *_ = wait_for(windows)
            time.sleep(20)
            assert "Tapdeck" in win32gui.GetWindowText(window)
            if shots := os.environ.get("TAPDECK_SHOTS"):
                Path(shots).mkdir(exist_ok=True)
                ImageGrab.grab(win32gui.GetWindowRect(window)).save(
                    Path(shots, f"{locale.getencoding()}.png")
                )
            win32gui.PostMessage(window, win32con.WM_CLOSE)
            assert program.wait(60) == 0
        finally:
            program.kill()
