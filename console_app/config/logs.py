"""Tapdeck's own log files: unexpected errors, and the debug log of what was said to adb and the phone."""

import contextlib
import io
import logging
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path

from console_app.config.files import unwritable
from console_app.config.paths import home, restrict_to_user
from console_app.errors import TapdeckError
from console_app.version import __version__
from tapdeck_agents.language import tr

#: Libraries' loggers are left out, since uiautomator2's and the model client's quote what they send.
LOG = logging.getLogger("tapdeck")
LOG.propagate = False
LOG.setLevel(logging.DEBUG)

_FORMAT = logging.Formatter("%(asctime)s %(process)d %(message)s")
_LARGEST = 4 << 20


class _PrivateFile(RotatingFileHandler):
    """Keeps one older file beside it. A line that cannot be written raises OSError."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, maxBytes=_LARGEST, backupCount=1, encoding="utf-8", errors="replace")
        self.setFormatter(_FORMAT)

    def _open(self) -> io.TextIOWrapper:
        Path(self.baseFilename).touch(0o600)
        restrict_to_user(Path(self.baseFilename))
        return super()._open()

    def handleError(self, record: logging.LogRecord) -> None:
        raise OSError(self.baseFilename)


class _DebugFile(_PrivateFile):
    #: It was asked for on the command line, which the setting does not undo.
    forced = False

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not disturb the run that is being logged."""


def log_unexpected(error: BaseException) -> str:
    """Returns the message for the user."""
    kind = type(error).__name__
    try:
        path = home() / "tapdeck.log"
        record = logging.makeLogRecord(
            {"msg": f"Tapdeck {__version__}", "exc_info": (type(error), error, error.__traceback__)}
        )
        with contextlib.closing(_PrivateFile(path)) as file:
            file.handle(record)
    except (OSError, TapdeckError):
        return tr("Tapdeck met an unexpected error ({kind}), and could not write its log file.", kind=kind)
    return tr(
        "Tapdeck met an unexpected error ({kind}). Nothing is lost. The details are in {path}",
        kind=kind,
        path=path,
    )


def debug_log_path() -> Path:
    return home() / "debug.log"


def set_debug_log(on: bool, *, forced: bool = False) -> None:
    """Raises CouldNotRun."""
    file = next((handler for handler in LOG.handlers if isinstance(handler, _DebugFile)), None)
    if on and file is None:
        path = debug_log_path()
        try:
            file = _DebugFile(path)
        except OSError as error:
            raise unwritable(path, error) from error
        file.forced = forced
        LOG.addHandler(file)
        LOG.debug("Tapdeck %s", __version__)
    elif file and not on and (forced or not file.forced):
        LOG.removeHandler(file)
        file.close()


@contextlib.contextmanager
def captured() -> Iterator[io.StringIO]:
    """What is logged inside the block, whether or not the file is being written."""
    text = io.StringIO()
    handler = logging.StreamHandler(text)
    handler.setFormatter(_FORMAT)
    LOG.addHandler(handler)
    try:
        yield text
    finally:
        LOG.removeHandler(handler)
