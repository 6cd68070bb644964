"""Checks this computer: the data folder, the settings, the scrcpy server and Qt's libraries. It may block."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from console_app.config.files import new_draft
from console_app.config.paths import home
from console_app.config.settings import load_settings
from console_app.device.scrcpy.server_file import NEWEST, NoServer, find_server
from console_app.doctor.finding import Finding
from console_app.errors import BadInput, CouldNotRun
from console_app.screen import ocr
from tapdeck_agents.language import tr

NO_SCRCPY = "scrcpy.missing"
_LEAST_FREE = 100 << 20


def check_data_folder() -> list[Finding]:
    try:
        folder = home()
        with new_draft(folder) as draft:
            draft.write_bytes(b"A full disk takes an empty file.")
    except (CouldNotRun, OSError) as error:
        cause = tr("The data folder cannot be written to, so nothing can be logged or saved.")
        fix = tr("Check its permissions and the free space, or set TAPDECK_HOME to another folder.")
        return [Finding("data.unusable", "problem", cause, fix, str(error))]
    if shutil.disk_usage(folder).free < _LEAST_FREE:
        fix = tr("Free some space, or delete old sessions.")
        return [
            Finding(
                "data.nearly_full",
                "warning",
                tr("The disk that holds {folder} is nearly full.", folder=folder),
                fix,
            )
        ]
    return [Finding("data.ok", "ok", tr("The data folder is {folder}.", folder=folder))]


def check_settings() -> list[Finding]:
    try:
        load_settings()
    except CouldNotRun:
        return []  # There is no data folder, which has its own finding.
    except (BadInput, OSError) as error:
        fix = tr("Correct the file, or move it away to start afresh.")
        cause = tr("The settings file cannot be read.")
        return [Finding("settings.damaged", "problem", cause, fix, str(error).removesuffix(fix).strip())]
    return [Finding("settings.ok", "ok", tr("The settings can be read."))]


def check_ocr() -> list[Finding]:
    if not (problem := ocr.problem()):
        return [Finding("ocr.ok", "ok", tr("Text can be read from screens that have no UI tree."))]
    cause = tr("Text cannot be read from screens that have no UI tree, because {reason}.", reason=problem)
    if ocr.is_off():
        return [Finding("ocr.off", "warning", cause, tr("Unset {name}.", name=ocr.SWITCH))]
    fix = tr("Install Tapdeck again. On Windows, also install Microsoft's Visual C++ Redistributable.")
    return [Finding("ocr.broken", "warning", cause, fix)]


def check_scrcpy() -> list[Finding]:
    try:
        server = find_server()
    except (NoServer, CouldNotRun) as error:
        cause = tr("There is no scrcpy server, so a phone's picture and input will be slow.")
        fix = tr(
            "Install scrcpy, or get the file scrcpy-server-v{version} from scrcpy's releases. Choose that "
            "file in the window's “Check the setup”, or name it in SCRCPY_SERVER_PATH.",
            version=NEWEST,
        )
        return [Finding(NO_SCRCPY, "warning", cause, fix, str(error))]
    return [Finding("scrcpy.ok", "ok", tr("The scrcpy server {version} is at hand.", version=server.version))]


_NEEDED = ("QtWidgets.*.so", "Qt/plugins/platforms/libqxcb.so")
#: Debian names a package after its library and version, as in libxcb-cursor0. These break that rule.
_PACKAGES = {
    "libglib-2.0": "libglib2.0-0",
    "libgthread-2.0": "libglib2.0-0",
    "libgobject-2.0": "libglib2.0-0",
    "libz": "zlib1g",
    "libgcc_s": "libgcc-s1",
    "libbrotlidec": "libbrotli1",
    "libgssapi_krb5": "libgssapi-krb5-2",
}


def check_qt() -> list[Finding]:
    """Blocks. Only on Linux does Qt depend on libraries that may be absent."""
    if sys.platform != "linux":
        return []
    bundle = getattr(sys, "_MEIPASS", "")
    folder = Path(bundle, "PySide6") if bundle else _installed()
    files = [str(file) for pattern in _NEEDED for file in folder.glob(pattern)] if folder else []
    if not files:
        return [_incomplete("PySide6")]
    if not (ldd := shutil.which("ldd")):
        cause = tr("Qt's libraries were not checked, because there is no ldd.")
        return [Finding("qt.unchecked", "warning", cause, tr("Install ldd, which Debian has in libc-bin."))]
    # A frozen program finds its own libraries first, so ldd must too.
    path = os.pathsep.join(filter(None, (bundle, os.environ.get("LD_LIBRARY_PATH"))))
    env = os.environ | {"LC_ALL": "C", "LD_LIBRARY_PATH": path}
    said = subprocess.run([ldd, *files], capture_output=True, env=env, timeout=20, check=False).stdout
    missing = sorted(set(re.findall(r"(\S+) => not found", said.decode(errors="replace"))))
    if system := [name for name in missing if not name.startswith(("libQt6", "libpyside", "libshiboken"))]:
        cause = tr(
            "The window cannot open without these libraries: {libraries}.", libraries=", ".join(system)
        )
        packages = " ".join(sorted(set(map(debian_package, system))))
        return [
            Finding(
                "qt.missing",
                "problem",
                cause,
                tr("On Debian or Ubuntu, run: sudo apt install {packages}", packages=packages),
            )
        ]
    if missing:
        return [_incomplete(", ".join(missing))]
    return [Finding("qt.ok", "ok", tr("The libraries that the window needs are installed."))]


def debian_package(library: str) -> str:
    name, _, version = library.partition(".so")
    joint = "-" if name[-1].isdigit() and version else ""
    return _PACKAGES.get(name) or f"{name.lower()}{joint}{version.lstrip('.')}"


def _installed() -> Path | None:
    spec = importlib.util.find_spec("PySide6")
    return Path(spec.origin).parent if spec and spec.origin else None


def _incomplete(absent: str) -> Finding:
    return Finding(
        "qt.incomplete", "problem", tr("Part of Qt itself is missing."), tr("Install Tapdeck again."), absent
    )
