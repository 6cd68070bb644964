"""Checks that a real scrcpy client, named by TAPDECK_REAL_SCRCPY, takes the wire phone for a real one."""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager

import adbutils
import av
import pytest
from PIL import ImageGrab

from tests.support.adb_server import AdbServer
from tests.support.wire_phone import Habits, WirePhone
from tests.support.wire_phone.card import TEAL, Card
from tests.support.wire_phone.waiting import eventually

CLIENT = shlex.split(os.environ.get("TAPDECK_REAL_SCRCPY", ""))
WINDOW = ["--window-borderless", "--window-x=0", "--window-y=0", "--window-width=360", "--window-height=800"]
TEAL_ENOUGH = pytest.approx(TEAL, abs=16)

pytestmark = pytest.mark.skipif(not CLIENT, reason="TAPDECK_REAL_SCRCPY does not name a real scrcpy client")


@pytest.fixture
def adb():
    with AdbServer() as server:
        yield server


@pytest.fixture
def env(adb, tmp_path):
    (tmp_path / "server").write_bytes(b"never run")
    return adb.env | {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "ADB": adbutils.adb_path(),
        "SCRCPY_SERVER_PATH": str(tmp_path / "server"),
    }


@pytest.fixture
def phone(adb, env):
    version = re.match(r"scrcpy (\S+)", run([*CLIENT, "--version"], env))[1]
    with WirePhone(Card(), Habits(scrcpy_version=version)) as phone:
        env["ANDROID_SERIAL"] = adb.plug(phone)
        yield phone
    assert phone.unknown == []


@pytest.fixture
def desktop(env):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is absent")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x1000x24", "-nolisten", "tcp", "-noreset"]
    with running(command, env, stdout=subprocess.PIPE, text=True) as xvfb:
        env["DISPLAY"] = f":{xvfb.stdout.readline().strip()}"
        yield env["DISPLAY"]


def run(command, env):
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout


@contextmanager
def running(command, env, **options):
    with subprocess.Popen(command, env=env, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(10)
            finally:
                process.kill()


@pytest.mark.parametrize("tunnel", [[], ["--force-adb-forward"]], ids=["reverse", "forward"])
def test_it_records_video_that_decodes(phone, env, tmp_path, tunnel):
    phone.habits.ticking_clock = True
    film = tmp_path / "film.mkv"
    run([*CLIENT, *tunnel, "--no-window", "--no-audio", "--time-limit=2", f"--record={film}"], env)
    with av.open(film) as container:
        pictures = [frame.to_image() for frame in container.decode(video=0)]
    assert len(pictures) > 1
    assert pictures[-1].size == Card.size
    assert pictures[-1].getpixel((540, 1200)) == TEAL_ENOUGH
    assert ("tunnel_forward" in phone.scrcpy_options) == bool(tunnel)
    assert eventually(lambda: not phone.scrcpy_running)


def test_it_lists_the_apps(phone, env):
    assert re.search(r"- Card +test\.card", run([*CLIENT, "--list-apps"], env))


def test_it_shows_the_screen_and_its_input_arrives_before_and_after_rotation(phone, env, desktop):
    def colour(*point):
        return ImageGrab.grab(xdisplay=desktop).getpixel(point)[:3]

    def xdotool(line):
        run(["xdotool", *line.split()], env)

    options = ["--max-size=1024", "--stay-awake", "--start-app=test.card", "--render-driver=software"]
    with running([*CLIENT, *WINDOW, *options], env | {"SDL_AUDIODRIVER": "dummy"}):
        assert eventually(lambda: colour(90, 600) == TEAL_ENOUGH, 30)
        assert phone.settings["stay_on_while_plugged_in"] == "7"
        xdotool("mousemove 90 600 sleep 0.5 click 1 click 5 click 3")
        assert eventually(lambda: ("key", 4) in phone.inputs)
        assert phone.taps == [pytest.approx((270, 1800), abs=8)]
        assert [event[3:] for event in phone.inputs if event[0] == "scroll"] == [(0, -1)]
        assert ("launch", "test.card") in phone.inputs

        phone.rotate()
        # The window turns too, to about 800 by 360, with the app in its middle.
        assert eventually(lambda: colour(420, 90) == TEAL_ENOUGH)
        xdotool("mousemove 420 90 sleep 0.5 click 1")
        assert eventually(lambda: len(phone.taps) == 2)
        assert phone.taps[1] == pytest.approx((1260, 270), abs=12)
    assert eventually(lambda: phone.settings["stay_on_while_plugged_in"] == "0")
