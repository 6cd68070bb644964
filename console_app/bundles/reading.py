"""Imports a bundle. It may be anybody's, so nothing is unpacked to the disk and every record is checked."""

import asyncio
import io
import json
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from pydantic import BaseModel, ConfigDict, ValidationError

from console_app.bundles import layout
from console_app.config.files import refuse_newer, require_size, unreadable
from console_app.config.pictures import BAD_PICTURE, open_picture
from console_app.errors import BadInput
from console_app.store import rows, status_text
from console_app.store.importing import WholeScreen, WholeSession
from console_app.store.reader import LONGEST_NAME, Sessions
from console_app.store.records import (
    EventRecord,
    ScreenRecord,
    SessionRecord,
    StepRecord,
    seconds_between,
    timestamp,
    usage,
)
from tapdeck_agents import limits
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size
from tapdeck_agents.tree import Tree

#: What zipfile, json, pydantic, Pillow and our own readers raise for bad data.
_BAD_DATA = (
    zipfile.BadZipFile, zlib.error, struct.error, rows.DamagedRow, *BAD_PICTURE,
    TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError,
)  # fmt: skip
_MANIFEST_BYTES = 10_000
_THUMBNAIL_SIDE = 256
#: A file's entry in the zip's directory takes 46 bytes and its name.
_DIRECTORY_BYTES = 200 * limits.BUNDLE_FILES
#: SQLite's.
_LARGEST_NUMBER = 2**63
_LONGEST_VIDEO = 1e6
#: In one record. The largest UI tree has fewer.
_MOST_VALUES = 500_000
#: A path that leaves the folder, for whoever unzips the bundle after Tapdeck has accepted it.
_ESCAPES = re.compile(r"^[/\\]|:|(^|[/\\])\.\.([/\\]|$)")


@dataclass(frozen=True)
class Imported:
    """The session of a bundle, and whether the log lacked it until now."""

    session: SessionRecord
    new: bool


async def import_bundle(sessions: Sessions, path: Path) -> Imported:
    """Raises BadInput, and then the log is as it was."""
    whole = await asyncio.to_thread(_read, path)
    new = await sessions.add(whole)
    return Imported(await sessions.get(whole.session.id), new)


class _Refused(Exception):
    """Its message is the cause, as a clause."""


def _read(path: Path) -> WholeSession:
    try:
        if path.exists() and not path.is_file():
            raise BadInput(tr("{path} is not an ordinary file. Choose a bundle's zip.", path=path))
        require_size(path, limits.BUNDLE_BYTES, tr("Check that it is the right file."))
        file = _ZipFile(io.FileIO(path))
    except OSError as error:
        raise unreadable(path, error) from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            file.listed = True
            return _Bundle(archive, path).session()
    except _Refused as error:
        cause = str(error)
    except _BAD_DATA as error:
        fault = ".".join(map(str, error.errors()[0]["loc"])) if isinstance(error, ValidationError) else error
        cause = tr("it is damaged, or is no bundle ({error})", error=short(str(fault), 120))
    raise BadInput(
        tr("{path} cannot be imported: {cause}. Ask for it to be exported again.", path=path, cause=cause)
    )


class _ZipFile(io.BufferedReader):
    """zipfile reads the whole directory in one go, and would take a minute over millions of names."""

    listed = False

    def read(self, size: int | None = -1) -> bytes:
        if not self.listed and (size or 0) > _DIRECTORY_BYTES:
            raise _too_many_files()
        return super().read(size)


def _too_many_files() -> _Refused:
    return _Refused(tr("it holds more than {most:,} files", most=limits.BUNDLE_FILES))


def _too_large(name: str, most: int) -> _Refused:
    return _Refused(tr("{name} is larger than {most:,} bytes when unpacked", name=name, most=most))


class _Screen(BaseModel, strict=True):
    number: int
    app: str
    no_tree: str
    tree: dict[str, Any] | None
    picture: bool


class _Types(BaseModel):
    """The log's own readers trust what they read. This holds each field to its annotation."""

    model_config = ConfigDict(strict=True, revalidate_instances="always")

    session: SessionRecord | None = None
    step: StepRecord | None = None
    event: EventRecord | None = None
    tree: Tree | None = None


class _Bundle:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive = archive
        entries = archive.infolist()
        if len(entries) > limits.BUNDLE_FILES:
            raise _too_many_files()
        if sum(entry.file_size for entry in entries) > limits.BUNDLE_BYTES:
            raise _too_large(path.name, limits.BUNDLE_BYTES)
        self._entries = {entry.filename.replace("\\", "/"): entry for entry in entries}
        if len(self._entries) < len(entries) or any(map(_ESCAPES.search, self._entries)):
            raise _Refused(tr("a name in it is repeated, or leads out of its folder"))
        # Whoever unzipped it and zipped the folder again has put everything inside that folder.
        manifests = (name for name in self._entries if name.rpartition("/")[2] == layout.MANIFEST)
        self._folder = min(manifests, key=len, default="").removesuffix(layout.MANIFEST)
        manifest = _parsed(self._bytes(layout.MANIFEST, _MANIFEST_BYTES))
        refuse_newer(path, manifest, "format", layout.VERSION)
        _require(manifest["format"] == layout.VERSION, "format")

    def session(self) -> WholeSession:
        records = self._records()
        first: dict[str, Any] = next(records, {})
        session = _session(first["session"])
        steps: list[StepRecord] = []
        events: list[EventRecord] = []
        screens: dict[int, WholeScreen] = {}
        for record in records:
            if "step" in record:
                steps.append(_step(record["step"]))
                _require(steps[-1].number == len(steps), "step")
            elif "event" in record:
                events.append(_event(record["event"]))
                _require(len(events) == 1 or events[-1].number > events[-2].number, "event")
            else:
                screen = _Screen(**record["screen"])
                _require(screen.number not in screens, "screen")
                screens[screen.number] = self._screen(screen)
        usage(steps, events)
        return WholeSession(session, steps, events, screens, self._video() if session.video else None)

    def _records(self) -> Iterator[Any]:
        with self._open(layout.RECORDS, limits.BUNDLE_RECORDS_BYTES) as file:
            for _ in range(limits.BUNDLE_RECORDS + 1):
                if not (line := file.readline(limits.TREE_CHARACTERS)):
                    return
                if line.strip():
                    yield _parsed(line)
        raise _Refused(tr("it holds more than {most:,} records", most=limits.BUNDLE_RECORDS))

    def _screen(self, screen: _Screen) -> WholeScreen:
        tree = _tree(screen.tree) if screen.tree else None
        if not screen.picture:
            return WholeScreen(ScreenRecord(screen.app, tree, screen.no_tree, None))
        picture = self._bytes(layout.picture(screen.number), limits.PICTURE_BYTES)
        thumbnail = self._bytes(layout.thumbnail(screen.number), limits.MB)
        _require(max(_size(thumbnail)) <= _THUMBNAIL_SIDE, "thumbnail")
        return WholeScreen(ScreenRecord(screen.app, tree, screen.no_tree, picture), _size(picture), thumbnail)

    def _video(self) -> bytes:
        from console_app.screen.video import require_playable

        video = self._bytes(layout.VIDEO, limits.BUNDLE_BYTES)
        try:
            require_playable(video)
        except BadInput:
            raise ValueError(layout.VIDEO) from None
        return video

    def _bytes(self, name: str, most: int) -> bytes:
        with self._open(name, most) as file:
            # With no count, all that the entry really holds is unpacked, whatever size it claims.
            return file.read(self._entries[self._folder + name].file_size + 1)

    def _open(self, name: str, most: int) -> IO[bytes]:
        if (entry := self._entries.get(self._folder + name)) is None:
            raise _Refused(tr("it has no {name}", name=name))
        if entry.file_size > most:
            raise _too_large(name, most)
        # Python sets the other methods no limit on what one block unpacks to.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
            raise _Refused(tr("it is encrypted, or packed in an unusual way"))
        return self._archive.open(entry)


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(what)


def _parsed(data: bytes) -> Any:
    def number(kind: type[float]) -> Callable[[str], float]:
        def read(text: str) -> float:
            _require(abs(value := kind(text)) < _LARGEST_NUMBER, text)
            return value

        return read

    text = data.decode("utf-8-sig")
    _require(text.count(",") <= _MOST_VALUES and not limits.too_deep(text), "JSON")
    parsed = json.loads(text, parse_int=number(int), parse_float=number(float), parse_constant=number(float))
    json.dumps(parsed, ensure_ascii=False).encode()  # Half of a character cannot be stored.
    return parsed


def _size(picture: bytes) -> Size:
    with open_picture(picture) as opened:
        _require(opened.format == "WEBP", "picture")
        return opened.size


# Each of these also says what it has read in words, as the lists will. What cannot be said is refused now.


def _session(data: dict[str, Any]) -> SessionRecord:
    _Types(session=(session := rows.read_session(rows.to_row(data))))
    for id_ in filter(None, (session.replay_of, session.continues)):
        _require(re.fullmatch("[0-9a-f]{8}", id_), "id")
    _require(re.fullmatch("[0-9a-f]{8}", session.id), "id")
    _require(session.status != "running" and len(session.name) <= LONGEST_NAME, "session")
    seconds_between(timestamp(), session.ended_at or session.started_at)
    seconds_between(timestamp(), session.started_at)
    if session.video:
        seconds_between(timestamp(), session.video["started_at"])
        _require(0 < session.video["seconds"] < _LONGEST_VIDEO, "video")
    status_text.started(session)
    for difference in session.differences:
        status_text.difference_words(difference)
    return session


def _step(data: dict[str, Any]) -> StepRecord:
    _Types(step=(step := rows.read_step(rows.to_row(data))))
    seconds_between(timestamp(), step.started_at)
    for message in step.prompt or ():
        content = message["content"]
        parts: list[dict[str, Any]] = [{"text": content}] if isinstance(content, str) else content
        "".join([message["role"], *(p["text"] if "text" in p else p["image_url"]["url"] for p in parts)])
    status_text.step_state(step)
    return step


def _event(data: dict[str, Any]) -> EventRecord:
    _Types(event=(event := rows.read_event(rows.to_row(data))))
    status_text.event_words(event)
    _require(event.kind != "subgoal" or isinstance(event.data["text"], str), "event")
    return event


def _tree(data: dict[str, Any]) -> Tree:
    _require(len(data["elements"]) <= limits.TREE_ELEMENTS, "tree")
    _Types(tree=(tree := rows.read_tree(json.dumps(data))))
    depths: list[int] = []
    for index, element in enumerate(tree.elements):
        _require(element.index == index and (element.parent is None or 0 <= element.parent < index), "tree")
        depths.append(0 if element.parent is None else depths[element.parent] + 1)
    _require(max(depths, default=0) <= limits.TREE_DEPTH and min(tree.size) > 0, "tree")
    return tree
