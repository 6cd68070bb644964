"""Keeps the details of an unexpected error in a file, and says where."""

import traceback
from datetime import datetime

from console_app.config.paths import home
from console_app.errors import TapdeckError
from console_app.version import __version__
from tapdeck_agents.language import tr

_LARGEST = 1 << 20


def log_unexpected(error: BaseException) -> str:
    """Returns the message for the user."""
    kind = type(error).__name__
    try:
        path = home() / "tapdeck.log"
        if path.exists() and path.stat().st_size > _LARGEST:
            path.replace(path.with_suffix(".log.1"))
        path.touch(0o600)
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"\n{datetime.now().astimezone():%Y-%m-%d %H:%M:%S%z} Tapdeck {__version__}\n")
            traceback.print_exception(error, file=file)
    except (OSError, TapdeckError):
        return tr("Tapdeck met an unexpected error ({kind}), and could not write its log file.", kind=kind)
    return tr(
        "Tapdeck met an unexpected error ({kind}). Nothing is lost. The details are in {path}",
        kind=kind,
        path=path,
    )
