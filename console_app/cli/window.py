"""Opens the window, or says why it cannot be opened."""

import os
import sys

from console_app.errors import CouldNotRun, TapdeckError
from console_app.ui.tuning import before_start

_DISPLAYS = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def open_window() -> None:
    try:
        # Qt would abort the process rather than report this.
        if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
            raise CouldNotRun(
                "There is no display for the window. `tapdeck --help` lists what works without one."
            )
        before_start()
        try:
            from console_app.ui.app import run_window
        except ImportError as error:
            raise CouldNotRun(
                f"Qt could not be loaded ({error}). Install the system library it names."
            ) from error
        run_window()
    except TapdeckError as error:
        from console_app.cli.output import Output

        Output(as_json=False).error(str(error))
        _tell_without_console(str(error))
        sys.exit(error.exit_code)


def _tell_without_console(message: str) -> None:
    """The windowed Windows program would otherwise vanish without a word. Qt may be what failed."""
    if sys.platform == "win32" and sys.__stderr__ is None:
        import ctypes

        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, message, "Tapdeck", error_icon)
