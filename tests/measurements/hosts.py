"""Spreads one suite over two pytest-xdist hosts on this computer, and prints where each case ran.

Each host is an execnet socket server on loopback, with its own adb server, two wire phones and data folder.
xdist copies the cases to it. Run it as `python -m tests.measurements.hosts`.
"""

import contextlib
import os
import socket
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from tests.support.adb_server import HOST, AdbServer
from tests.support.flows import flow
from tests.support.wire_phone import Habits, PracticeScreens, WirePhone

PASSES = "- launchApp\n- assertVisible: New note"
FAILS = "- launchApp\n- extendedWaitUntil: {visible: never, timeout: 1}"
PHONES = 2
UNUSED = [f"-pno:{name}" for name in ("pytest-qt", "hypothesispytest", "anyio", "cacheprovider")]


def checkout(folder):
    for number in range(5):
        flow(folder, PASSES, name=f"cases/{number}.yaml")
    flow(folder, "- launchApp\n- assertVisible: ${WORDS}", name="cases/rows.yaml")
    (folder / "cases/rows.data.csv").write_text("WORDS\nNew note\nNotes\n")
    flow(folder, FAILS, name="cases/fails.yaml")
    flow(folder, "- nonsense", name="cases/broken.yaml")


def environment(folder, adb):
    outside = ("PYTEST", "ANDROID_", "TAPDECK_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(outside)}
    return (
        kept
        | adb.env
        | {
            "TAPDECK_HOME": str(folder / "home"),
            "SCRCPY_SERVER_PATH": str(folder / "scrcpy-server"),
            "SCRCPY_SERVER_VERSION": Habits().scrcpy_version,
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
    )


@contextlib.contextmanager
def host(folder):
    """Gives its `--tx` values, one for each phone, and its phones' serials."""
    folder.mkdir()
    (folder / "scrcpy-server").write_bytes(b"The wire phone runs any file.")
    with contextlib.ExitStack() as stack:
        adb, specs, serials = stack.enter_context(AdbServer()), [], []
        for _ in range(PHONES):
            serials.append(
                adb.plug(stack.enter_context(WirePhone(PracticeScreens(), Habits(video_max_size=480))))
            )
            with socket.create_server((HOST, 0)) as probe:
                address = f"{HOST}:{probe.getsockname()[1]}"
            command = [sys.executable, "-u", "-m", "execnet.script.socketserver", address]
            server = subprocess.Popen(
                command, cwd=folder, env=environment(folder, adb), stdout=subprocess.PIPE
            )
            stack.enter_context(server)
            stack.callback(server.kill)
            server.stdout.readline()
            specs.append(f"socket={address}//chdir=work")
        yield specs, serials


def main():
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        lead, *folders = (Path(scratch, name) for name in ("lead", "a", "b"))
        checkout(lead)
        hosts = {folder: stack.enter_context(host(folder)) for folder in folders}
        workers = [f"--tx={spec}" for specs, _ in hosts.values() for spec in specs]
        arguments = [
            "--tapdeck",
            str(lead / "cases"),
            "--dist=loadgroup",
            "--rsyncdir=cases",
            *workers,
            "--junitxml=junit.xml",
        ]
        no_phones = environment(lead, stack.enter_context(AdbServer()))
        subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "--show-capture=no", *UNUSED, *arguments],
            cwd=lead,
            env=no_phones,
        )
        suite = ElementTree.parse(lead / "junit.xml").find("testsuite")
        assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["9", "1", "1"], suite.attrib
        ran = Counter()
        for properties in suite.iterfind("testcase/properties"):
            facts = {one.get("name").removeprefix("tapdeck_"): one.get("value") for one in properties}
            folder = Path(facts["home"]).parent
            assert facts["device"] in hosts[folder][1], facts
            with contextlib.closing(sqlite3.connect(folder / "home/tapdeck.db")) as db:
                logged = db.execute("SELECT status FROM sessions WHERE id = ?", [facts["session"]]).fetchall()
            assert logged == [(facts["status"],)], facts
            ran[folder.name, facts["device"]] += 1
        for (name, serial), count in sorted(ran.items()):
            print(f"Host {name}, phone {serial}: {count} cases")
        assert len(ran) == len(folders) * PHONES


if __name__ == "__main__":
    main()
