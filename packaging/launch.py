"""Starts the frozen program, after undoing what freezing does to a process."""

import os
import sys
from collections.abc import MutableMapping
from pathlib import Path


def restore_environment(environment: MutableMapping[str, str], platform: str) -> None:
    """Make it fit for the programs that Tapdeck starts, such as adb, scrcpy and the browser."""
    if platform == "linux":
        # The loader has already read it, so this process still finds its own libraries.
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.pop("LD_LIBRARY_PATH_ORIG", ""):
            environment["LD_LIBRARY_PATH"] = original
        # Our Qt finds its plugins beside itself, and another program's Qt must not find them.
        for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            environment.pop(name, None)
    elif platform == "darwin":
        # Finder starts programs without the shell's PATH, and adb is not inside on a Mac.
        usual = ("/opt/homebrew/bin", "/usr/local/bin", Path.home() / "Library/Android/sdk/platform-tools")
        environment["PATH"] = ":".join([environment.get("PATH") or os.defpath, *map(str, usual)])
    # A second Tapdeck started from this one must set itself up again.
    environment["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def supply_streams() -> None:
    """The windowed Windows program has none, and libraries write to them without asking."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


if __name__ == "__main__":
    restore_environment(os.environ, sys.platform)
    supply_streams()
    if sys.platform == "win32" and sys.argv[1:] in (["--add-to-path"], ["--remove-from-path"]):
        from user_path import set_on_path

        set_on_path(str(Path(sys.executable).parent), present=sys.argv[1] == "--add-to-path")
        sys.exit()

    from console_app.cli.main import main

    main()
