"""Keeps unsaved text in the data folder, so that it outlives a crash."""

import contextlib
import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from console_app.config.files import write_atomic
from console_app.config.paths import home

VERSION = 1


@dataclass(frozen=True)
class Draft:
    """The unsaved text of a file, and what the file held when the editing began."""

    path: Path
    base: str
    text: str


def keep_draft(draft: Draft) -> None:
    data = {"version": VERSION, "path": str(draft.path), "base": draft.base, "text": draft.text}
    write_atomic(_file(draft.path), json.dumps(data).encode())


def drop_draft(path: Path) -> None:
    with contextlib.suppress(OSError):
        _file(path).unlink()


def drafts() -> list[Draft]:
    """One that cannot be read, or that a newer Tapdeck wrote, is left where it is."""
    found = []
    for file in sorted((home() / "drafts").glob("*.json")):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            data = json.loads(file.read_bytes())
            if data["version"] == VERSION:
                found.append(Draft(Path(data["path"]), str(data["base"]), str(data["text"])))
    return found


def _file(path: Path) -> Path:
    return home() / "drafts" / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:24]}.json"
