"""Runs every check, and packs the findings and the logs into one file that a user can send us."""

import asyncio
import io
import json
import os
import platform
import re
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from console_app.clock import Clock
from console_app.config.files import write_atomic
from console_app.config.paths import home
from console_app.config.settings import Settings, load_settings
from console_app.device.base import is_practice
from console_app.device.blocking import in_thread
from console_app.doctor.computer import check_data_folder, check_ocr, check_qt, check_scrcpy, check_settings
from console_app.doctor.connection import check_connection
from console_app.doctor.finding import Finding, as_text, guarded
from console_app.doctor.model import check_model
from console_app.errors import BadInput, CouldNotRun
from console_app.version import __version__
from tapdeck_agents.language import tr


async def examine(serial: str | None, agent: str | None, clock: Clock) -> list[Finding]:
    """With no serial: the phone in ANDROID_SERIAL, else all that are attached."""
    try:
        settings = await asyncio.wait_for(in_thread(load_settings), 10)
    except Exception:  # check_settings names the fault, and the defaults serve the other checks.
        settings = Settings()
    groups = await asyncio.gather(
        check_connection(serial or os.environ.get("ANDROID_SERIAL"), settings, clock),
        guarded("ocr", in_thread(check_ocr)),
        *([] if serial and is_practice(serial) else [guarded("scrcpy", in_thread(check_scrcpy))]),
        guarded("model", check_model(agent, settings)),
        guarded("qt", in_thread(check_qt)),
        guarded("data", in_thread(check_data_folder)),
        guarded("settings", in_thread(check_settings)),
    )
    return [finding for group in groups for finding in group]


_LIBRARIES = ("adbutils", "uiautomator2", "av", "pillow", "openai", "PySide6-Essentials")
#: Of an unexpected error: when, where and its kind. Its message could hold anything.
_TRACE = re.compile(
    r"^(?:\d{4}-\d\d-\d\d \S+ Tapdeck \S+$"
    r'|[ |]+File ".*", line \d+, in \S+$|[\w.]+(?:Error|Exception)(?=:|$))',
    re.MULTILINE,
)


def check_report_name(path: Path) -> None:
    """So that a slip cannot overwrite a case or a log."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        raise BadInput(
            tr("The report is a zip file, and {path} is not. Use a name such as report.zip.", path=path)
        )


def write_report(path: Path, findings: Sequence[Finding], commands: str) -> None:
    """`commands` is the debug log of the checks themselves. It blocks."""
    check_report_name(path)
    files = {
        "findings.txt": as_text(findings),
        "findings.json": json.dumps([asdict(finding) for finding in findings], indent=2, ensure_ascii=False),
        "versions.json": json.dumps(_versions(), indent=2),
        "doctor.log": commands,
        "debug.log": _read("debug.log.1") + _read("debug.log"),
        "errors.log": "\n".join(_TRACE.findall(_read("tapdeck.log"))),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            if text:
                archive.writestr(name, text.encode("utf-8", "replace"))
    write_atomic(path, data.getvalue())


def _read(name: str) -> str:
    """Nothing for a file that is not there. A data folder that cannot be used has its own finding."""
    try:
        return (home() / name).read_text("utf-8", "replace")
    except (OSError, CouldNotRun):
        return ""


def _versions() -> dict[str, str]:
    versions = {"tapdeck": __version__, "python": platform.python_version(), "system": platform.platform()}
    for name in _LIBRARIES:
        try:
            versions[name] = metadata.version(name)
        except metadata.PackageNotFoundError:  # An installer need not keep it.
            versions[name] = ""
    return versions
