"""`tapdeck selftest`: runs every check, apart from the user's own data and phones."""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass

import typer

from console_app.cli.options import Json
from console_app.cli.output import Output
from console_app.cli.selftest_checks import CHECKS, empty_adb_server
from console_app.version import __version__

#: These would point a check at the user's own phone or model.
_IGNORED = ("TAPDECK_OCR", "ANDROID_SERIAL", "API_BASE", "API_KEY", "MODEL_NAME", "TAPDECK_DIALECT")
app = typer.Typer()


@dataclass(frozen=True)
class SelftestResult:
    """How one check of the selftest came out."""

    name: str
    ok: bool
    detail: str
    seconds: float


@app.command()
def selftest(as_json: Json = False) -> None:
    """Check that this installation is whole. It uses no phone, network or data of yours."""
    raise typer.Exit(run_selftest(as_json))


def run_selftest(as_json: bool) -> int:
    out, findings = Output(as_json), []
    with _isolated():
        for name, check in CHECKS.items():
            findings.append(found := _attempt(name, check))
            out.say(("ok     ", "good") if found.ok else ("FAILED ", "bad"), f"{name}: {found.detail}")
    passed = all(found.ok for found in findings)
    if passed:
        out.say((f"Tapdeck {__version__} passed its selftest.", "good"))
    else:
        out.say(
            (f"Tapdeck {__version__} failed its selftest.", "bad"), " Install what is missing, or reinstall."
        )
    out.result(
        {
            "status": "passed" if passed else "failed",
            "version": __version__,
            "frozen": hasattr(sys, "frozen"),
            "checks": list(map(asdict, findings)),
        }
    )
    return 0 if passed else 1


def _attempt(name: str, check: Callable[[], str]) -> SelftestResult:
    began = time.monotonic()
    try:
        ok, detail = True, check()
    except Exception as error:  # A broken installation can fail in any way, and the other checks still count.
        ok, detail = False, f"{type(error).__name__}: {error}"
    return SelftestResult(name, ok, detail, round(time.monotonic() - began, 2))


@contextlib.contextmanager
def _isolated() -> Iterator[None]:
    before = dict(os.environ)
    with (
        tempfile.TemporaryDirectory(prefix="tapdeck-selftest-", ignore_cleanup_errors=True) as folder,
        empty_adb_server() as port,
    ):
        for name in _IGNORED:
            os.environ.pop(name, None)
        os.environ.update(
            TAPDECK_HOME=folder,
            ANDROID_ADB_SERVER_HOST="127.0.0.1",
            ANDROID_ADB_SERVER_PORT=str(port),
            PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring",
            QT_QPA_PLATFORM="offscreen",
        )
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)
