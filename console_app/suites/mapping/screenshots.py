"""A folder of screenshots, and the trajectory and the matrix that are written beside them. It blocks."""

import hashlib
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pydantic import BaseModel, ValidationError

from console_app.config.files import (
    find_file,
    read_text,
    refuse_newer,
    require_writable,
    unreadable,
    write_whole,
)
from console_app.errors import BadInput
from console_app.suites.mapping import trajectory
from console_app.suites.mapping.folder import digest, keep_if_edited
from console_app.suites.mapping.matrix import Links, matrix_of
from console_app.suites.mapping.trajectory import Line
from console_app.suites.reading import read_json
from tapdeck_agents.language import tr

RECEIPT, FORMAT = "tapdeck-inferred.json", 1
_SCREENSHOT = re.compile(r"screenshot_step_(\d+)_raw\.(?:png|jpe?g|webp)", re.IGNORECASE)


class _Receipt(BaseModel):
    """What the trajectory was written for, since pictures get replaced and renumbered."""

    format: int = FORMAT
    #: By picture, the digest of it and the next.
    pairs: dict[str, str] = {}
    matrix: str = ""


class Screenshots:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pictures = _pictures(folder)
        query = find_file(folder, "query.txt")
        self.query = " ".join(read_text(query).split()) if query else ""
        if not self.query:
            raise BadInput(tr("{path} needs a query.txt that says what the task was. Add it.", path=folder))
        self.file = find_file(folder, trajectory.FILE) or folder / trajectory.FILE
        name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "", self.query)[:50].strip(". ")
        self.matrix = folder / f"{name or 'adjacency_matrix'}.csv"
        require_writable(self.file)
        self.warnings: list[str] = []
        self._receipt = _read_receipt(folder / RECEIPT)
        sums = [_digest_of(picture) for picture in self.pictures]
        self._pairs = {
            picture.name: digest((one + other).encode())
            for picture, (one, other) in zip(self.pictures, pairwise(sums), strict=False)
        }
        #: By picture: what an earlier run found, or a person corrected, and then what this one adds.
        self.lines = self._still_true(trajectory.read_trajectory(self.file)[1] if self.file.exists() else [])

    @property
    def unknown(self) -> list[str]:
        return [name for name in self._pairs if name not in self.lines]

    def write(self) -> None:
        names = [picture.name for picture in self.pictures]
        lines = [self.lines.get(name) or Line(name, None) for name in names[:-1]]
        links: Links = {name: {} for name in names}
        for line, following in zip(lines, names[1:], strict=True):
            links[line.picture][following] = [line.action] if line.action else []
        matrix = matrix_of(links)
        self.warnings += keep_if_edited(self.matrix, self._receipt.matrix, digest(matrix))
        self._receipt = _Receipt(pairs=self._pairs, matrix=digest(matrix))
        last = Line(names[-1], trajectory.COMPLETE, "", 1.0)
        trajectory.write_trajectory(self.file, self.query, [*lines, last])
        write_whole(self.matrix, matrix, private=False)
        write_whole(self.folder / RECEIPT, self._receipt.model_dump_json(indent=1).encode(), private=False)

    def _still_true(self, earlier: list[Line]) -> dict[str, Line]:
        """An action follows its two pictures, whatever they are called now. Another tool's has only names."""
        lines = {line.picture: line for line in earlier if line.action not in (None, trajectory.COMPLETE)}
        if not self._receipt.pairs:
            then = set(pairwise(line.picture for line in earlier))
            now = pairwise(picture.name for picture in self.pictures)
            return {
                name: lines[name] for name, following in now if name in lines and (name, following) in then
            }
        found = {}
        for name, pair in self._pairs.items():
            fitting = [was for was in (name, *lines) if was in lines and self._receipt.pairs.get(was) == pair]
            if fitting:
                found[name] = replace(lines[fitting[0]], picture=name)
        return found


def _read_receipt(path: Path) -> _Receipt:
    data = read_json(path) if path.exists() else {}
    refuse_newer(path, data, "format", FORMAT)
    try:
        return _Receipt.model_validate(data)
    except ValidationError:
        raise BadInput(tr("{path} is damaged. Delete it.", path=path)) from None


def _digest_of(picture: Path) -> str:
    try:
        with picture.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(picture, error) from error


def _pictures(folder: Path) -> list[Path]:
    try:
        found = [(int(m[1]), path) for path in folder.iterdir() if (m := _SCREENSHOT.fullmatch(path.name))]
    except OSError as error:
        raise unreadable(folder, error) from error
    if len(found) < 2 or len(dict(found)) < len(found):
        raise BadInput(
            tr(
                "{path} needs two or more pictures named Screenshot_step_<n>_raw.png, each with its own n.",
                path=folder,
            )
        )
    return [path for _, path in sorted(found)]
