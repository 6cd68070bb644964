"""Keeps every test away from the developer's own data, keys and phones."""

import asyncio
import gc
import inspect
import os
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path

import keyring
import pytest
from hypothesis import settings
from keyring.backend import KeyringBackend
from PIL import Image

from console_app.clock import Clock
from console_app.device.practice.painter import paint
from console_app.screen.frames import StillFrame
from tests.support.adb_server import AdbServer
from tests.support.clock import FastClock
from tests.support.wire_phone import PracticeScreens, WirePhone

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")
# Its default screen is smaller than the window. A path with a drive's colon would be cut there.
SCREEN = os.path.relpath(Path(__file__).parent / "support/screen.json")
os.environ.setdefault("QT_QPA_PLATFORM", f"offscreen:configfile={SCREEN}")
# Without bytecode, each worker and each program that a test starts would compile the source anew.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# By default, a fifteenth of the time goes into looking for garbage among the libraries.
gc.set_threshold(50_000, 10, 20)
# Pillow keeps this many freed pictures, where it would have the system clear new pages for each.
Image.core.set_blocks_max(16)

#: Tests of parsers and pure functions, which run where adb does not.
WITHOUT_ADB = (
    "agents/", "screen/", "config/", "session/risk/", "flows/test_check", "flows/test_editing",
    "session/test_secret_text", "cli/test_parse", "test_docs",
)  # fmt: skip
OUTSIDE = (
    "API_BASE",
    "API_KEY",
    "MODEL_NAME",
    "TAPDECK_DIALECT",
    "TAPDECK_SPACE",
    "TAPDECK_SUBGOALS",
    "TAPDECK_TREE_SERVER",
    "ANDROID_SERIAL",
    "PASSWORD",
    "PASSWORD_2",
)


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.keys = {}

    def get_password(self, service, username):
        return self.keys.get(username)

    def set_password(self, service, username, password):
        self.keys[username] = password

    def delete_password(self, service, username):
        self.keys.pop(username, None)


@pytest.fixture(scope="session")
def adb():
    with AdbServer() as server:
        yield server


@pytest.fixture(scope="session")
def closed_port():
    """Nothing listens on it, and nothing can start to."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield {"ANDROID_ADB_SERVER_HOST": "127.0.0.1", "ANDROID_ADB_SERVER_PORT": str(held.getsockname()[1])}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, request):
    place = request.path.relative_to(Path(__file__).parent).as_posix()
    pure = place.startswith(WITHOUT_ADB) and "adb" not in request.fixturenames
    server_address = request.getfixturevalue("closed_port") if pure else request.getfixturevalue("adb").env
    folder = tmp_path / "数据 home"
    server = tmp_path / "scrcpy 服务器"
    server.write_bytes(b"The wire phone runs any file.")
    for name in OUTSIDE:
        monkeypatch.delenv(name, raising=False)
    for name, value in {
        **server_address,
        "TAPDECK_HOME": str(folder),
        "XDG_DOCUMENTS_DIR": str(tmp_path / "documents"),
        "SCRCPY_SERVER_PATH": str(server),
        "SCRCPY_SERVER_VERSION": "4.1",
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        # Reading a screen takes up to a second, so only the tests that ask for `ocr` do it.
        "TAPDECK_OCR": "on" if "ocr" in request.fixturenames else os.environ.get("TAPDECK_OCR", "off"),
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("console_app.session.secrets._USED", {})  # Or one test's secrets are another's.
    yield folder
    log = folder / "tapdeck.log"
    assert not log.exists(), f"An unexpected error was logged: {log.read_text(encoding='utf-8')}"


@pytest.fixture(autouse=True)
def keys():
    backend = MemoryKeyring()
    keyring.set_keyring(backend)
    return backend.keys


@pytest.fixture
def ocr():
    """Words are read from pictures, as they are by default."""


@pytest.fixture
def fast(monkeypatch):
    """Waits cost no time, for code that makes its own clock. Only for the practice phone."""
    clock = FastClock()
    monkeypatch.setattr(Clock, "now", lambda _: clock.now())
    monkeypatch.setattr(Clock, "sleep", lambda _, seconds: clock.sleep(seconds))


@pytest.fixture
def impatient(request, monkeypatch):
    """What will never appear is given up on sooner, and a proposal in the window can be approved at once."""
    monkeypatch.setattr("console_app.flows.replay.PATIENCE", 2.0)
    for module in ("context", "commands.checks"):
        monkeypatch.setattr(f"console_app.flows.{module}.LOOKUP", 3.0)
        monkeypatch.setattr(f"console_app.flows.{module}.OPTIONAL_LOOKUP", 1.0)
    if "qt_loop" in request.fixturenames:
        monkeypatch.setattr("console_app.ui.state.keyboard.ARMING_SECONDS", 0.02)


#: One test after another shows the same screens of the practice phone.
painted_once = lru_cache(maxsize=24)(paint)


def small_frame(whole):
    if not hasattr(whole, "third"):
        whole.third = whole.reduce(3)
    return StillFrame(whole.third)


@pytest.fixture
def brisk(monkeypatch):
    """For a test that is about neither settling nor pixels, which are most of a step's cost.

    Screens change with no slide, so they are soon known to be at rest, and the practice phone's pictures are
    a third as wide, unless screenshots are wanted.
    """
    monkeypatch.setattr("console_app.device.practice.system._TRANSITION", 1e-6)
    monkeypatch.setattr("console_app.session.observation.QUIET", 0.03)
    monkeypatch.setattr("console_app.device.android.phone.AndroidPhone.key_interval", 0.005)
    if not os.environ.get("TAPDECK_SHOTS"):
        monkeypatch.setattr("console_app.device.practice.system.paint", painted_once)
        monkeypatch.setattr("console_app.device.practice.phone.StillFrame", small_frame)


@pytest.fixture
def plug(adb, monkeypatch):
    """Makes a wire phone and attaches it to the private adb server."""
    with ExitStack() as stack:

        def plug(habits=None, screens=None):
            phone = stack.enter_context(WirePhone(screens or PracticeScreens(), habits))
            monkeypatch.setenv("SCRCPY_SERVER_VERSION", phone.habits.scrcpy_version)
            adb.plug(phone)
            stack.callback(adb.unplug, phone)
            return phone

        yield plug


@pytest.fixture(scope="session")
def qapp_args():
    """With QT_QPA_PLATFORM=xcb, each worker has an X server, or its windows would lose the one keyboard."""
    if os.environ["QT_QPA_PLATFORM"] == "xcb":
        # It ends with its last client, so it outlives Qt and not this process.
        command = shlex.split("Xvfb -displayfd 1 -terminate -nolisten tcp -screen 0 1920x1200x24")
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
    yield ["tapdeck"]


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests: on the window's own loop if they use the window, else on a new one."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    fixtures = pyfuncitem.funcargs
    test = pyfuncitem.obj(**{name: fixtures[name] for name in inspect.signature(pyfuncitem.obj).parameters})
    (fixtures["qt_loop"].run_until_complete if "qt_loop" in fixtures else asyncio.run)(test)
    return True
