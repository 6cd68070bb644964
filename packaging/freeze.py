"""Builds this system's installers into dist/: `uv run packaging/freeze.py`."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import environment
import for_linux
import for_macos
import for_windows
from app_icons import draw_icons
from console_app.device.scrcpy.server_file import NoServer, download_server, file_name
from console_app.version import __version__
from places import DIST, FROZEN, ICONS, PACKAGING, SCRCPY, WORK

_SYSTEMS = {"linux": for_linux, "win32": for_windows, "darwin": for_macos}


def fetch_server(folder: Path, wish: str) -> str:
    """Put the official scrcpy server in the folder if it can be had, and say how that went."""
    why = "It was skipped."
    if wish != "skip":
        try:
            server = download_server()
        except NoServer as error:
            if wish == "require":
                sys.exit(f"{error} A release must hold it. TAPDECK_SCRCPY_MIRROR can name another site.")
            why = str(error)
        else:
            folder.mkdir(parents=True)
            (folder / file_name(server.version)).write_bytes(server.data)
            return f"The scrcpy server {server.version} is inside."
    return f"The scrcpy server is NOT inside. {why} Tapdeck will fetch it on first use, or take a file."


def build(scrcpy: str, *, wrap: bool = True) -> None:
    began = time.monotonic()
    system = _SYSTEMS.get(sys.platform) or sys.exit(f"There is no installer for {sys.platform}.")
    if missing := [tool for tool in system.TOOLS if wrap and not shutil.which(tool)]:
        sys.exit(f"The build needs {', '.join(missing)} on the PATH. See docs/installing.md.")
    if WORK.exists():
        shutil.rmtree(WORK)
    about_server = fetch_server(SCRCPY, scrcpy)
    python = environment.create(WORK / "venv")
    draw_icons(ICONS)
    options = ["--log-level=WARN", f"--distpath={FROZEN}", f"--workpath={WORK / 'pyinstaller'}"]
    # Bytecode that is left uncompressed packs much smaller in the installer, as one stream.
    os.environ["PYINSTALLER_ZLIB_COMPRESSION_LEVEL"] = "0"
    # Away from the checkout, so that only the installed wheel can be imported.
    subprocess.run([python, "-m", "PyInstaller", *options, PACKAGING / "tapdeck.spec"], cwd=WORK, check=True)
    DIST.mkdir(exist_ok=True)
    for made in system.wrap(FROZEN, DIST, __version__) if wrap else ():
        print(f"{made.stat().st_size / 1e6:6.1f} MB  {made}")
    print(f"Built in {time.monotonic() - began:.0f} s. {about_server}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--scrcpy",
        choices=("try", "require", "skip"),
        default="try",
        help="whether to put the official scrcpy server inside (default: try)",
    )
    parser.add_argument("--pin", action="store_true", help="only bring constraints.txt up to date")
    parser.add_argument("--no-installer", action="store_true", help="stop at the frozen folder")
    arguments = parser.parse_args()
    try:
        if arguments.pin:
            environment.pin()
        else:
            build(arguments.scrcpy, wrap=not arguments.no_installer)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed with exit code {error.returncode}. Its words are above.")


if __name__ == "__main__":
    main()
