"""Reads text files however people saved them, within limits, and writes files whole or not at all."""

import contextlib
import locale
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from console_app.config.given_paths import FORBIDDEN, is_device_name
from console_app.config.paths import restrict_to_user
from console_app.errors import BadInput, CouldNotRun
from tapdeck_agents import limits
from tapdeck_agents.language import tr, tr_noop

_WINDOWS = sys.platform == "win32"
#: Windows's limit for a folder. That for a file is 260.
_LONG_PATH = 248
_PAUSES = (0.02, 0.1, 0.3, 0.6)
#: By suffix. No encoding that is read takes more than four bytes for a character.
_MOST_BYTES = {
    ".jsonl": limits.LINES_FILE_BYTES,
    **dict.fromkeys((".yaml", ".yml"), 4 * limits.YAML_CHARACTERS),
}
#: The encodings that are not Unicode, each with the name that people know it by.
_LEGACY = {
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift_JIS",
    "cp949": "EUC-KR",
}
_CODECS = {name: codec for codec, name in _LEGACY.items()}
#: One letter with an accent is no word, but one Chinese, Japanese or Korean character is.
_WORD = re.compile(r"[^\0-\x7f]{2,}|[\u3040-\ud7af]")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")))

#: Front ends add themselves, to be given the path and the encoding of what `read_text` had to guess.
encoding_listeners: list[Callable[[Path, str], None]] = []


@dataclass(frozen=True)
class TextFile:
    """A file's text, and its encoding if that is not Unicode."""

    text: str
    #: What it was read as, if it is not Unicode.
    encoding: str


class BadFile(BadInput):
    """A file cannot be read. `tapdeck check` shows the cause and the advice apart."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(tr("{cause}. {advice}", cause=cause, advice=advice))
        self.cause = cause
        self.advice = advice


def read_file(path: Path) -> TextFile:
    """For a caller that shows the encoding itself.

    Refuses a file that is too large for its kind, and a .json file that is nested too deeply.
    """
    file = _decoded(path, read_bytes(path))
    if path.suffix.casefold() == ".json":
        require_shallow(path, file.text)
    return file


def read_text(path: Path, warnings: list[str] | None = None) -> str:
    """An encoding that is not Unicode is named in `warnings`, or without them to the front end."""
    file = read_file(path)
    if file.encoding and warnings is not None:
        warnings.append(encoding_warning(path, file.encoding))
    elif file.encoding:
        for listener in encoding_listeners:
            listener(path, file.encoding)
    return file.text


def encoding_warning(path: Path | str, encoding: str) -> str:
    return tr(
        "{path} is not Unicode, and was read as {encoding}. If its text looks wrong, save it as UTF-8 in the "
        "program that made it.",
        path=path,
        encoding=encoding,
    )


def other_readings(file: TextFile) -> set[str]:
    """The words outside ASCII that it would hold, had it been written in one of the other encodings."""
    words: set[str] = set()
    for codec in _LEGACY if file.encoding else ():
        with contextlib.suppress(UnicodeError):
            words.update(_WORD.findall(file.text.encode(_CODECS[file.encoding]).decode(codec)))
    return {word for word in words if word not in file.text}


def encoded_as(text: str, encoding: str) -> bytes | None:
    """For a file that was read as `encoding`. If that guess was wrong, its words keep their bytes.

    None if the text cannot be written so, or would not be read back as it is.
    """
    with contextlib.suppress(UnicodeError):
        data = text.encode(_CODECS[encoding])
        if data.decode(_guess_codec(data)) == text:
            return data
    return None


def read_bytes(path: Path) -> bytes:
    _refuse_device(path)
    try:
        if path.exists() and not path.is_file():
            raise BadFile(tr("{path} is not an ordinary file", path=path), tr("Check the path."))
        most = _MOST_BYTES.get(path.suffix.casefold(), limits.FILE_BYTES)
        require_size(path, most, tr("Check that it is the right file, or split it up."))
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> BadFile:
    cause = tr("Cannot read {path} ({error})", path=path, error=error.strerror)
    if _too_long(path, error):
        return BadFile(cause, tr("Its path may be too long for Windows. Move it to a shorter one."))
    return BadFile(cause, tr("Check the path and its permissions."))


def require_size(path: Path, most: int, fix: str) -> None:
    """Also raises OSError."""
    if path.stat().st_size > most:
        raise BadFile(tr("{path} is larger than {most:,} MB", path=path, most=most // limits.MB), fix)


def require_shallow(path: Path, json_text: str) -> None:
    if limits.too_deep(json_text):
        cause = tr("{path} is nested too deeply: more than {most} levels", path=path, most=limits.JSON_DEPTH)
        raise BadFile(cause, tr("Correct it."))


def _decoded(path: Path, data: bytes) -> TextFile:
    codec = _guess_codec(data)
    try:
        return TextFile(data.decode(codec), _LEGACY.get(codec, ""))
    except UnicodeDecodeError:
        raise BadFile(tr("{path} is not text, or is damaged", path=path), tr("Save it as UTF-8.")) from None


def printed_text(data: bytes) -> str:
    """What a program and its children printed. Each may have used UTF-8 or a Windows code page."""
    lines = data.splitlines(keepends=True)
    legacy = {line: None for line in lines if line.decode(errors="ignore").encode() != line}
    if not legacy:
        return data.decode()
    sample, codec = b"".join(legacy), locale.getencoding()
    # A few words are too little to guess from, so this computer's own code page comes first.
    if codec not in ("cp936", "cp950", "cp932", "cp949") or "\ufffd" in sample.decode(codec, "replace"):
        codec = _guess_codec(sample)
    return "".join(line.decode(codec if line in legacy else "utf-8", "replace") for line in lines)


def _guess_codec(data: bytes) -> str:
    import chardet

    # A flow is mostly English keywords, which would outvote its few other words. UTF-16 has no such lines.
    lines = [] if b"\0" in data else [line for line in data.splitlines(keepends=True) if not line.isascii()]
    guess = chardet.detect(
        b"".join(lines) or data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, *_LEGACY),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return guess["encoding"] or "utf-8"


def write_atomic(path: Path, data: bytes, *, private: bool = True) -> None:
    """Only the owner can read a private file. Any other keeps the permissions that it had."""
    try:
        _refuse_new_name(path)
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with new_draft(path.parent) as draft:
            if private:
                restrict_to_user(draft)
            with draft.open("wb") as file:
                file.write(data)
                # Some disks say only now that they are full, and a power cut must not leave an empty file.
                file.flush()
                os.fsync(file.fileno())
            if not private and not _WINDOWS:
                draft.chmod(path.stat().st_mode if path.exists() else 0o644)
            _replace(draft, path)
    except OSError as error:
        raise unwritable(path, error) from error


class ResultFiles:
    """Writes a run's results, so that one which is open in another program does not cost the others."""

    def __init__(self) -> None:
        self._failures: list[CouldNotRun] = []

    def write(self, path: Path, data: bytes) -> None:
        try:
            write_atomic(path, data, private=False)
        except CouldNotRun as error:
            self._failures.append(error)

    def raise_failures(self) -> None:
        if self._failures:
            raise CouldNotRun(" ".join(map(str, self._failures)))


@contextlib.contextmanager
def new_draft(folder: Path) -> Iterator[Path]:
    """An empty file, for the length of the block. On Windows, tempfile tries a closed folder for ever."""
    draft = folder / f"{os.urandom(5).hex()}.tmp"
    draft.touch(0o600, exist_ok=False)
    try:
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    """On Windows any reader is in the way, and a virus scanner or another Tapdeck soon lets go."""
    for pause in _PAUSES if _WINDOWS else ():
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def _refuse_device(path: Path) -> None:
    if _WINDOWS and (name := next(filter(is_device_name, path.parts), None)):
        raise BadFile(tr("Windows keeps the name {name} for a device", name=name), tr("Use another name."))


def _refuse_new_name(path: Path) -> None:
    _refuse_device(path)
    if _WINDOWS and (sign := FORBIDDEN.search("".join(path.parts[bool(path.anchor) :]))):
        cause = tr("Windows does not allow “{sign}” in the name {path}", sign=sign[0], path=path)
        raise BadFile(cause, tr("Use another name."))


def unwritable(path: Path, error: OSError) -> CouldNotRun:
    if _WINDOWS and isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113
        message = tr_noop(
            "Cannot write {path} ({error}). If it is open in another program, close it. Otherwise check "
            "that it is not read-only."
        )
    elif _too_long(path, error):
        message = tr_noop(
            "Cannot write {path} ({error}). Its path is too long for Windows. Use a shorter one."
        )
    else:
        message = tr_noop("Cannot write {path} ({error}). Check its folder and the free space.")
    return CouldNotRun(tr(message, path=path, error=error.strerror))


def _too_long(path: Path, error: OSError) -> bool:
    """Unless long paths are switched on, Windows says that such a path is not there."""
    return _WINDOWS and isinstance(error, FileNotFoundError) and len(str(path.absolute())) >= _LONG_PATH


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
    _refuse_new_name(path)
    try:
        if path.is_dir():
            raise BadInput(tr("{path} is a folder. Give a file's name.", path=path))
        path.parent.mkdir(parents=True, exist_ok=True)
        with new_draft(path.parent):
            pass
    except OSError as error:
        if _too_long(path, error):
            raise BadInput(str(unwritable(path, error))) from error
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
