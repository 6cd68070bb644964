"""Keeps memory in the log: learns from sessions that have ended, finds, edits, exports and imports."""

import asyncio
import json
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import ValidationError

from console_app.config.files import read_text, refuse_newer, require_shallow, write_atomic
from console_app.config.validation import fault_words
from console_app.errors import BadInput
from console_app.memory.entries import (
    ENTRY,
    LONGEST_NOTE,
    PACKAGE,
    VERSION,
    AppNote,
    Entry,
    MemoryFile,
    Route,
    text_of,
)
from console_app.memory.instructions import lookup_key, normalised, similar
from console_app.memory.learning import context_of, lessons
from console_app.screen.same_screen import is_launcher
from console_app.store.database import Store, purge, transaction
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.store.rows import DamagedRow
from tapdeck_agents.actions import Open
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr
from tapdeck_agents.limits import FILE_BYTES

if TYPE_CHECKING:
    from sqlite_utils import Database

#: Of the entries that fit an instruction, and of an app's newest corrections, how many are looked at.
_MOST_FITTING, _MOST_OF_APP = 20, 300
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
#: What a session did on the phone.
_ACTS = """SELECT title, struck_out, memory_entry, decision FROM steps WHERE session = ?
    AND outcome = 'performed' AND json_extract(action, '$.kind') NOT IN ('done', 'fail')"""
#: Whether the operator departed from memory in a session.
_MENDED = """SELECT 1 FROM steps WHERE session = ?
    AND (source = 'hand' OR memory_entry != '' AND decision IN ('edited', 'rejected'))"""


class Listing(NamedTuple):
    """One entry, as a list shows it."""

    id: str
    kind: str
    enabled: bool
    app: str
    text: str
    learned_at: str
    session: str | None


class Memory:
    """The remembered routes, corrections and notes of one log."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def catch_up(self) -> None:
        """Learn anew from each session that has ended, been judged or had a step struck out since."""
        sessions = Sessions(self._store)
        query = "SELECT session, changes FROM unlearned JOIN sessions ON id = session ORDER BY started_at"
        for session_id, changes in await self._store.run(lambda db: db.execute(query).fetchall()):
            session = await sessions.get(session_id)
            learned = await lessons(sessions, session)
            await self._store.run(partial(_relearn, session=session, changes=changes, learned=learned))

    async def context(self, continues: str | None, instruction: str) -> str:
        """A run's own value of `Route.context`."""
        return await context_of(Sessions(self._store), continues, instruction)

    async def fitting(self, instruction: str, kind: str) -> list[Entry]:
        """Entries that may be for this instruction, also those switched off: its own first, newest first."""
        await self.catch_up()
        query = """SELECT id FROM memory INDEXED BY memory_patterns
            WHERE kind = ?1 AND (key = ?2 OR ?2 LIKE pattern ESCAPE '\\')
            ORDER BY key = ?2 DESC, learned_at DESC LIMIT ?3"""
        values = [kind, _key(instruction), _MOST_FITTING]
        return await self._store.run(
            lambda db: [_get(db, id_) for (id_,) in db.execute(query, values).fetchall()]
        )

    async def of_app(self, app: str, instruction: str) -> list[Entry]:
        """The app's notes and its corrections for similar instructions that are switched on, newest first."""
        query = """SELECT id, text FROM memory WHERE app = ? AND kind = ? AND enabled
            ORDER BY learned_at DESC LIMIT ?"""

        def read(db: "Database") -> list[Entry]:
            notes = [id_ for id_, _ in db.execute(query, [app, "note", _MOST_OF_APP])]
            corrections = db.execute(query, [app, "correction", _MOST_OF_APP])
            near = [id_ for id_, text in corrections if similar(text, instruction)]
            return [_get(db, id_) for id_ in (*notes, *near[:_MOST_FITTING])]

        return await self._store.run(read)

    async def listings(self, words: str = "") -> list[Listing]:
        await self.catch_up()
        query = f"SELECT {', '.join(Listing._fields)} FROM memory ORDER BY learned_at DESC"
        found = map(Listing._make, await self._store.run(lambda db: db.execute(query).fetchall()))
        return [
            one._replace(enabled=bool(one.enabled))
            for one in found
            if all(word in f"{one.kind} {one.app} {one.text}".casefold() for word in words.casefold().split())
        ]

    async def get(self, entry: str) -> Entry:
        await self.catch_up()
        return await self._store.run(lambda db: _get(db, entry.strip().lower()))

    async def add_note(self, app: str, text: str, session: str | None = None) -> AppNote:
        """The caller has taken secrets out of the text."""
        if not re.fullmatch(PACKAGE, app.strip()):
            raise BadInput(
                tr("{app} is not an app's package. Give one such as com.example.app.", app=quoted(app))
            )
        note = AppNote(app=app.strip(), text=_checked(text), session=session, learned_at=datetime.now(UTC))
        await self._save([note])
        return note

    async def reword(self, entry: str, text: str) -> Entry:
        """Change a note's text, or the instruction that a route or a correction is for."""
        found = await self.get(entry)
        found = found.model_copy(
            update={"text" if isinstance(found, AppNote) else "instruction": _checked(text)}
        )
        await self._save([found])
        await self._store.run(purge)
        return found

    async def switch(self, entry: str, *, enabled: bool) -> Entry:
        found = await self.get(entry)

        def write(db: "Database") -> None:
            with transaction(db):
                if enabled:
                    db.execute("UPDATE memory SET enabled = 1 WHERE id = ?", [found.id])
                    db.execute("DELETE FROM dismissed WHERE entry = ?", [found.id])
                else:
                    _dismiss(db, [found.id], forget=False)

        await self._store.run(write)
        return found.model_copy(update={"enabled": enabled})

    async def forget(self, entries: Sequence[str]) -> None:
        ids = [(await self.get(entry)).id for entry in entries]

        def remove(db: "Database") -> None:
            with transaction(db):
                _dismiss(db, ids, forget=True)
            purge(db)

        await self._store.run(remove)

    async def export(self, path: Path, words: str = "") -> int:
        """Returns how many entries were written."""
        ids = [one.id for one in await self.listings(words)]
        entries = await self._store.run(
            lambda db: [_get(db, id_).model_copy(update={"session": None}) for id_ in ids]
        )
        data = MemoryFile(entries=entries).model_dump_json(indent=1).encode()
        if len(data) >= FILE_BYTES:
            raise BadInput(
                tr("That is too much for one file. Search for an app or a word, and export what is found.")
            )
        await asyncio.to_thread(write_atomic, path, data + b"\n")
        return len(entries)

    async def import_(self, path: Path) -> tuple[int, int]:
        """Returns how many entries were added, and how many were here already. Those stay as they are."""
        entries = await asyncio.to_thread(_read_file, path)
        await self.catch_up()

        def write(db: "Database") -> int:
            added, now = 0, datetime.now(UTC)
            with transaction(db):
                for entry in entries:
                    known = db.execute("SELECT 1 FROM memory WHERE id = ?", [entry.id]).fetchone()
                    if not (known or (isinstance(entry, Route) and _rivals(db, entry))):
                        # One from the future would outweigh every correction that is made here.
                        when = min(max(entry.learned_at, _EARLIEST), now)
                        _put(db, entry.model_copy(update={"session": None, "learned_at": when}))
                        added += 1
            return added

        added = await self._store.run(write)
        return added, len(entries) - added

    async def _save(self, entries: Sequence[Entry]) -> None:
        def write(db: "Database") -> None:
            with transaction(db):
                for entry in entries:
                    _put(db, entry)

        await self._store.run(write)


def _key(instruction: str) -> str:
    return lookup_key(normalised(instruction))


def _checked(text: str) -> str:
    if not 0 < len(text.strip()) <= LONGEST_NOTE:
        raise BadInput(tr("The text must have from 1 to {most} characters.", most=LONGEST_NOTE))
    return text.strip()


def _get(db: "Database", entry: str) -> Entry:
    row = db.execute("SELECT data, enabled FROM memory WHERE id = ?", [entry]).fetchone()
    if row is None:
        raise BadInput(tr("Memory has no entry {id}. `tapdeck memory` lists them.", id=quoted(entry)))
    try:
        return ENTRY.validate_json(row[0]).model_copy(update={"enabled": bool(row[1])})
    except ValidationError as error:
        raise DamagedRow(f"memory entry {entry}") from error


def _put(db: "Database", entry: Entry) -> None:
    learned = None if isinstance(entry, AppNote) else entry
    row: dict[str, Any] = {
        "id": entry.id,
        "kind": entry.kind,
        "session": entry.session,
        "enabled": entry.enabled,
        "learned_at": entry.learned_at.astimezone(UTC).isoformat(timespec="milliseconds"),
        "app": entry.app,
        "text": text_of(entry),
        "key": _key(learned.instruction) if learned else "",
        "pattern": learned.template.like if learned else "",
        "data": entry.model_dump_json(),
    }
    db.execute(
        f"REPLACE INTO memory ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values())
    )


def _relearn(db: "Database", session: SessionRecord, changes: int, learned: Sequence[Entry]) -> None:
    with transaction(db):
        # If it has changed again or been deleted meanwhile, what was learned is out of date.
        if not db.execute(
            "DELETE FROM unlearned WHERE session = ? AND changes = ?", [session.id, changes]
        ).rowcount:
            return
        own = "FROM memory WHERE session = ? AND kind != 'note'"
        worded = dict(db.execute(f"SELECT id, text {own}", [session.id]).fetchall())
        db.execute(f"DELETE {own}", [session.id])
        _dismiss(db, _discredited(db, session, worded.keys() - {one.id for one in learned}), forget=False)
        marks = "SELECT entry, forgotten FROM dismissed WHERE session = ?"
        forgotten = dict(db.execute(marks, [session.id]).fetchall())
        for lesson in (one for one in learned if not forgotten.get(one.id)):
            kept = {
                "enabled": lesson.id not in forgotten,
                "instruction": worded.get(lesson.id, text_of(lesson)),
            }
            entry = lesson.model_copy(update=kept)
            if not isinstance(entry, Route) or _supersede(db, entry):
                _put(db, entry)


def _discredited(db: "Database", session: SessionRecord, withdrawn: set[str]) -> set[str]:
    """The entries that hold a session's struck-out steps, or its way to a failure.

    Those are the ones that it used, and the routes that took steps from them, from its own route or from
    its `withdrawn` corrections. A route has its session's id.
    """
    failed = session.verdict == "failure"
    bad = [act for act in db.execute(_ACTS, [session.id]) if failed or act[1]]
    titles = {title for title, *_ in bad}
    found = {entry for _, _, entry, decision in bad if entry and decision == "approved"}
    sources = [session.id, *withdrawn, *found] if bad else []
    takers = "SELECT DISTINCT session FROM steps WHERE memory_entry = ? AND memory_entry != ''"
    while sources:
        for (copy,) in db.execute(takers, [sources.pop()]).fetchall():
            if copy in found or copy == session.id:
                continue
            kept = titles & {title for title, struck, *_ in db.execute(_ACTS, [copy]) if not struck}
            # A plain copy may have other values, and so other titles.
            if (kept == titles if failed else kept) or not db.execute(_MENDED, [copy]).fetchone():
                found.add(copy)
                sources.append(copy)
    return found


def _dismiss(db: "Database", entries: Iterable[str], *, forget: bool) -> None:
    """Switch them off or delete them, so that learning from their sessions again does not undo it."""
    among, ids = "id IN (SELECT value FROM json_each(?))", json.dumps(list(entries))
    db.execute(
        f"REPLACE INTO dismissed SELECT id, session, ? FROM memory WHERE session IS NOT NULL AND {among}",
        [forget, ids],
    )
    db.execute(f"{'DELETE FROM memory' if forget else 'UPDATE memory SET enabled = 0'} WHERE {among}", [ids])


def _rivals(db: "Database", route: Route) -> list[Route]:
    """The routes for its instruction that begin where it does."""
    found = db.execute("SELECT id FROM memory WHERE kind = 'route' AND key = ?", [_key(route.instruction)])
    routes = (_get(db, id_) for (id_,) in found.fetchall())
    return [other for other in routes if isinstance(other, Route) and _start(other) == _start(route)]


def _supersede(db: "Database", route: Route) -> bool:
    """Remove its rivals, unless they are switched off. False if one of those is to stay."""
    for other in _rivals(db, route):
        old, new = ([(m.title, m.target and m.target.item[:1]) for m in one.moves] for one in (other, route))
        # A run that found the last steps done already says nothing against them.
        shorter = other.enabled and len(new) < len(old) and new == old[: len(new)]
        if (
            (other.enabled and other.learned_at > route.learned_at)
            or shorter
            or (old == new and not other.enabled)
        ):
            return False
        db.execute("DELETE FROM memory WHERE id = ? AND enabled", [other.id])
    return True


def _start(route: Route) -> object:
    first = route.steps[0]
    anywhere = first.screen is None or is_launcher(first.screen.app) or isinstance(first.move.parsed, Open)
    return None if anywhere or first.screen is None else (first.screen.app, first.screen.page)


def _read_file(path: Path) -> list[Entry]:
    fix = tr("Choose a file that Tapdeck's memory was exported to.")
    text = read_text(path)
    require_shallow(path, text)
    try:
        data = json.loads(text)
        refuse_newer(path, data, "tapdeck_memory", VERSION)
        entries = MemoryFile.model_validate_json(text).entries
        for entry in entries:
            for move in () if isinstance(entry, AppNote) else entry.moves:
                move.check()
    except ValidationError as error:
        fault = error.errors()[0]
        words = fault_words(fault, ".".join(map(str, fault["loc"])) or "memory")
        raise BadInput(tr("{path}: {fault}. {fix}", path=path, fault=words, fix=fix)) from error
    except ValueError as error:
        raise BadInput(tr("{path}: {fault}. {fix}", path=path, fault=error, fix=fix)) from error
    return entries
