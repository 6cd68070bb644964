"""Makes the environment that is frozen: Tapdeck's wheel and PyInstaller, at pinned versions, and no more."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from places import PACKAGING, ROOT

CONSTRAINTS = PACKAGING / "constraints.txt"
_FREEZER = "pyinstaller==6.22.3"
_REPIN = "Run `uv run packaging/freeze.py --pin`, and commit constraints.txt."


def create(folder: Path) -> Path:
    """Gives its Python."""
    _uv("venv", "--python", sys.executable, folder)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # As an address, because uv splits this option's value at spaces.
    pinned = ("--python", python, "--constraints", CONSTRAINTS.as_uri())
    try:
        _uv("pip", "install", *pinned, "--no-compile-bytecode", "--reinstall-package=tapdeck", ROOT, _FREEZER)
    except subprocess.CalledProcessError:
        sys.exit(f"The pinned versions could not be installed. Did a dependency change? {_REPIN}")
    installed = [row["name"] for row in json.loads(_uv("pip", "list", "--python", python, "--format=json"))]
    if loose := unpinned(installed, CONSTRAINTS.read_text(encoding="utf-8")):
        sys.exit(f"No version is pinned for {', '.join(loose)}. {_REPIN}")
    return python


def pin() -> None:
    """For every system at once. Pins that still fit are kept."""
    form = ("--universal", "--python-version=3.11", "--no-header", "--no-annotate")
    _uv("pip", "compile", *form, ROOT / "pyproject.toml", "-", "-o", CONSTRAINTS, given=_FREEZER)


def unpinned(installed: list[str], constraints: str) -> list[str]:
    pinned = {"tapdeck", *re.findall(r"^([\w-]+)==", constraints, re.MULTILINE)}
    return [name for name in installed if re.sub(r"[-_.]+", "-", name).lower() not in pinned]


def _uv(*arguments: str | Path, given: str = "") -> bytes:
    command = [os.environ.get("UV", "uv"), *arguments, "--quiet"]
    return subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=True).stdout
