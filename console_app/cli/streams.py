"""Makes the standard streams behave the same on every system."""

import errno
import io
import sys
from typing import Any, TextIO


def is_terminal(stream: TextIO | None) -> bool:
    """Windows says so of every device, NUL included, where nobody would ever answer."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def prepare_output() -> None:
    """A file or a pipe gets UTF-8. A GBK or ASCII terminal gets what it can show."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream.isatty():
            stream.reconfigure(errors="replace")
        elif sys.platform == "win32":
            pipe = io.BufferedWriter(WindowsPipe(io.FileIO(stream.fileno(), "w", closefd=False)))
            setattr(sys, name, io.TextIOWrapper(pipe, "utf-8", "replace", line_buffering=True))
        else:
            stream.reconfigure(encoding="utf-8", errors="replace")


class WindowsPipe(io.RawIOBase):
    """Windows reports a reader that has gone as an invalid argument. This says so once, as others do."""

    def __init__(self, file: io.FileIO) -> None:
        self._file = file
        self._broken = False

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def write(self, data: Any) -> int:
        if self._broken:
            return len(data)
        try:
            return self._file.write(data)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.EPIPE):
                raise
            self._broken = True
            raise BrokenPipeError(errno.EPIPE, "The reader has gone") from error
