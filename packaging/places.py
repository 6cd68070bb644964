"""Where the build reads and writes."""

from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
DIST = ROOT / "dist"
#: Emptied by every build.
WORK = ROOT / "build" / "freeze"
#: What PyInstaller makes, and each system's installer wraps.
FROZEN = WORK / "frozen"
ICONS = WORK / "icons"
#: Its files go among the program's resources.
SCRCPY = WORK / "scrcpy"
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"
