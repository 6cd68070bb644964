"""Wraps the frozen .app as a disk image."""

import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from places import NOTICES

TOOLS = ("ditto", "hdiutil")


def wrap(frozen: Path, dist: Path, version: str) -> list[Path]:
    path = dist / f"tapdeck-{version}-macos-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory(dir=frozen) as scratch:
        volume = Path(scratch, "Tapdeck")
        # ditto keeps the links and attributes that the ad hoc signature covers.
        subprocess.run(["ditto", frozen / "Tapdeck.app", volume / "Tapdeck.app"], check=True)
        (volume / "Applications").symlink_to("/Applications")
        shutil.copy(NOTICES, volume)
        command = ["hdiutil", "create", "-ov", "-volname", "Tapdeck", "-fs", "HFS+", "-format", "ULFO"]
        subprocess.run([*command, "-srcfolder", volume, path], check=True)
    return [path]
