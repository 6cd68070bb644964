"""Finds the system libraries that Qt lacks, without loading Qt, which would abort the process."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from console_app.doctor.finding import Finding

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
        cause = "Qt's libraries were not checked, because there is no ldd."
        return [Finding("qt.unchecked", "warning", cause, "Install ldd, which Debian has in libc-bin.")]
    # A frozen program finds its own libraries first, so ldd must too.
    path = os.pathsep.join(filter(None, (bundle, os.environ.get("LD_LIBRARY_PATH"))))
    env = os.environ | {"LC_ALL": "C", "LD_LIBRARY_PATH": path}
    said = subprocess.run([ldd, *files], capture_output=True, env=env, timeout=20, check=False).stdout
    missing = sorted(set(re.findall(r"(\S+) => not found", said.decode(errors="replace"))))
    if system := [name for name in missing if not name.startswith(("libQt6", "libpyside", "libshiboken"))]:
        cause = f"The window cannot open without these libraries: {', '.join(system)}."
        packages = " ".join(sorted(set(map(debian_package, system))))
        return [
            Finding("qt.missing", "problem", cause, f"On Debian or Ubuntu, run: sudo apt install {packages}")
        ]
    if missing:
        return [_incomplete(", ".join(missing))]
    return [Finding("qt.ok", "ok", "The libraries that the window needs are installed.")]


def debian_package(library: str) -> str:
    name, _, version = library.partition(".so")
    joint = "-" if name[-1].isdigit() and version else ""
    return _PACKAGES.get(name) or f"{name.lower()}{joint}{version.lstrip('.')}"


def _installed() -> Path | None:
    spec = importlib.util.find_spec("PySide6")
    return Path(spec.origin).parent if spec and spec.origin else None


def _incomplete(absent: str) -> Finding:
    return Finding(
        "qt.incomplete", "problem", "Part of Qt itself is missing.", "Install Tapdeck again.", absent
    )
