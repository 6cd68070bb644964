"""Reads text files however people saved them, within limits, and writes files whole or not at all."""

import contextlib
import os
import tempfile
from pathlib import Path

from console_app.errors import BadInput, CouldNotRun
from tapdeck_agents import limits
from tapdeck_agents.language import tr

#: By suffix. No encoding that is read takes more than four bytes for a character.
_MOST_BYTES = {
    ".jsonl": limits.LINES_FILE_BYTES,
    **dict.fromkeys((".yaml", ".yml"), 4 * limits.YAML_CHARACTERS),
}


def read_text(path: Path) -> str:
    """Refuses a file that is too large for its kind, and a .json file that is nested too deeply."""
    text = _decoded(path, read_bytes(path))
    if path.suffix.casefold() == ".json":
        require_shallow(path, text)
    return text


def read_bytes(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(tr("{path} is not an ordinary file. Check the path.", path=path))
        most = _MOST_BYTES.get(path.suffix.casefold(), limits.FILE_BYTES)
        require_size(path, most, tr("Check that it is the right file, or split it up."))
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> BadInput:
    return BadInput(
        tr(
            "Cannot read {path} ({error}). Check the path and its permissions.",
            path=path,
            error=error.strerror,
        )
    )


def require_size(path: Path, most: int, fix: str) -> None:
    """Also raises OSError."""
    if path.stat().st_size > most:
        raise BadInput(
            tr("{path} is larger than {most:,} MB. {fix}", path=path, most=most // limits.MB, fix=fix)
        )


def require_shallow(path: Path, json_text: str) -> None:
    if limits.too_deep(json_text):
        raise BadInput(
            tr(
                "{path} is nested too deeply: more than {most} levels. Correct it.",
                path=path,
                most=limits.JSON_DEPTH,
            )
        )


def _decoded(path: Path, data: bytes) -> str:
    # Accented UTF-8 is often valid GBK too, and a guess may then prefer that.
    if b"\0" not in data:
        with contextlib.suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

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
                # Some disks say only now that they are full, and a power cut must not leave an empty file.
                file.flush()
                os.fsync(file.fileno())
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


def refuse_newer(path: Path, data: object, key: str, known: int) -> None:
    """Before anything else is checked, since a newer format may look like damage."""
    if isinstance(data, dict) and isinstance(data.get(key), int) and data[key] > known:
        raise BadInput(tr("{path} was written by a newer Tapdeck. Update Tapdeck.", path=path))


def refuse_replacing(output: Path, *inputs: str) -> None:
    """`inputs` are suffixes. If the output's name is left out, a wildcard puts an input there."""
    if output.suffix.casefold() in inputs:
        raise BadInput(tr("{path} looks like an input, and would be replaced. Name the output.", path=output))
