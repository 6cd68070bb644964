"""Wraps the frozen folder as a per-user NSIS installer."""

import subprocess
from pathlib import Path

from places import ICONS, PACKAGING

TOOLS = ("makensis",)


def wrap(frozen: Path, dist: Path, version: str, icons: Path = ICONS) -> list[Path]:
    path = dist / f"tapdeck-{version}-windows-x64-setup.exe"
    values = {"VERSION": version, "FOLDER": frozen / "tapdeck", "ICON": icons / "tapdeck.ico", "OUTPUT": path}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    command = ["makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines]
    subprocess.run([*command, PACKAGING / "tapdeck.nsi"], check=True)
    return [path]
