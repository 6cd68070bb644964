"""Reads text files however people saved them, and writes files whole or not at all."""

import os
import tempfile
from pathlib import Path

from console_app.errors import BadInput, CouldNotRun


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(
            f"Cannot read {path} ({error.strerror}). Check the path and its permissions."
        ) from error
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030"], threshold=1.0).best()
    if best is None:
        raise BadInput(f"{path} is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.")
    return str(best)


def write_whole(path: Path, data: bytes) -> None:
    """Only the owner can read the result."""
    try:
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise CouldNotRun(
            f"Cannot write {path} ({error.strerror}). Check its folder and the free space."
        ) from error
