"""Reads text files however people saved them, and writes files whole or not at all."""

import contextlib
import os
import tempfile
from pathlib import Path

from console_app.errors import BadInput, CouldNotRun
from tapdeck_agents.language import tr


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        if path.exists() and not path.is_file():
            raise BadInput(tr("{path} is not an ordinary file. Check the path.", path=path))
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(
            tr(
                "Cannot read {path} ({error}). Check the path and its permissions.",
                path=path,
                error=error.strerror,
            )
        ) from error
    # Accented UTF-8 is often valid GBK too, and a guess may then prefer that.
    if b"\0" not in data:
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "gb18030"], threshold=1.0).best()
    if best is None:
        raise BadInput(tr("{path} is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.", path=path))
    return str(best)


def write_whole(path: Path, data: bytes, *, private: bool = True) -> None:
    """Only the owner can read a private file. Any other keeps the permissions that it had."""
    try:
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name, suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            if not private:
                Path(draft).chmod(path.stat().st_mode if path.exists() else 0o644)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise CouldNotRun(
            tr(
                "Cannot write {path} ({error}). Check its folder and the free space.",
                path=path,
                error=error.strerror,
            )
        ) from error


def find_file(folder: Path, written: str) -> Path | None:
    """A file named as on Windows too: with backslashes, and in any letter case."""
    path = folder
    try:
        for part in Path(written.strip().replace("\\", "/")).parts:
            if not (path / part).exists():
                part = next((p.name for p in path.iterdir() if p.name.casefold() == part.casefold()), part)
            path /= part
        return Path(os.path.normpath(path)) if path.is_file() else None
    except (OSError, ValueError):
        return None


def require_writable(path: Path) -> None:
    """So that a long run does not end with nowhere to put its result."""
    try:
        if path.is_dir():
            raise BadInput(tr("{path} is a folder. Give a file's name.", path=path))
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise BadInput(
            tr("Cannot write {path} ({error}). Choose another folder.", path=path, error=error.strerror)
        ) from error
