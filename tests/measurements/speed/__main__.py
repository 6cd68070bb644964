"""Measures Tapdeck's speed against wire phones, and prints a table. It exits with 1 if a target is missed."""

import argparse
import contextlib
import importlib
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from rich.console import Console
from rich.table import Table

from tests.measurements.speed.figures import Figure, Setup
from tests.support.adb_server import AdbServer

SUBJECTS = ("mirror", "control", "steps", "phones", "live", "start", "log", "memory", "taps", "mcp")
#: Set on a developer's machine, they would choose another phone or model.
OUTSIDE = ("API_BASE", "API_KEY", "MODEL_NAME", "ANDROID_SERIAL", "TAPDECK_")


def measure(subject, setup):
    """In a process of its own, so that no subject inherits another's memory, caches or threads."""
    with AdbServer() as adb, tempfile.TemporaryDirectory() as scratch:
        server = Path(scratch, "scrcpy-server")
        server.write_bytes(b"The wire phone runs any file.")
        for name in [name for name in os.environ if name.startswith(OUTSIDE)]:
            del os.environ[name]
        os.environ |= adb.env | {
            "TAPDECK_HOME": str(Path(scratch, "home")),
            "SCRCPY_SERVER_PATH": str(server),
            "SCRCPY_SERVER_VERSION": "4.1",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        module = importlib.import_module(f"{__package__}.{subject}")
        return list(module.measure(setup._replace(adb=adb, scratch=Path(scratch))))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.measurements.speed", description=__doc__)
    parser.add_argument("subjects", nargs="*", metavar="SUBJECT", help=f"any of {', '.join(SUBJECTS)}")
    parser.add_argument("--long", action="store_true", help="2,000 steps for memory, and more laps for taps")
    parser.add_argument("--clips", type=Path, metavar="DIR", help="keep the encoded video here for next time")
    options = parser.parse_args()
    if unknown := set(options.subjects) - set(SUBJECTS):
        parser.error(f"there is no subject {unknown.pop()}; choose from {', '.join(SUBJECTS)}")
    if sys.platform != "linux":
        parser.error("the benchmarks read /proc, and compare two processes' clocks, so they need Linux")
    if not os.environ.get("DISPLAY"):
        parser.error("there is no display; put `xvfb-run -a -s '-screen 0 1920x1200x24'` before the command")
    figures = []
    with contextlib.ExitStack() as stack:
        clips = options.clips or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        clips.mkdir(parents=True, exist_ok=True)
        for subject in options.subjects or SUBJECTS:
            print(f"Measuring {subject}…", file=sys.stderr)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                try:
                    figures += process.submit(measure, subject, Setup(clips, options.long)).result()
                except Exception as error:  # The other subjects' figures are still worth having.
                    sys.excepthook(type(error), error, error.__traceback__)
                    figures.append(Figure(subject, "could not be measured", met=False))
    table = Table("What", "Measured", "Target", "Met", box=None)
    for figure in figures:
        table.add_row(*figure[:3], {True: "yes", False: "NO", None: ""}[figure.met])
    Console(width=150, markup=False).print(table)
    return int(any(figure.met is False for figure in figures))


if __name__ == "__main__":
    # A spawned process can import `measure` only by its module's real name.
    sys.exit(importlib.import_module(f"{__package__}.__main__").main())
