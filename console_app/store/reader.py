"""Finds, reads and deletes logged sessions."""

import asyncio
import contextlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from filelock import Timeout

from console_app.errors import BadInput
from console_app.screen.ocr_tree import filled, read_words, unread_regions
from console_app.store import rows
from console_app.store.database import Store, note_unlearned, transaction
from console_app.store.deletion import Deletion, delete_sessions, erase
from console_app.store.importing import WholeSession, add_session
from console_app.store.pictures import painted, picture_row, read_picture
from console_app.store.records import (
    EventRecord,
    ScreenRecord,
    SessionKind,
    SessionRecord,
    Status,
    StepRecord,
)
from console_app.store.unpainted import unpainted_secrets
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr, tr_count

if TYPE_CHECKING:
    from sqlite_utils import Database

_SEARCHED = " || ' ' || ".join(
    ("id", "name", "instruction", "device_name", "agent", "model", "status", "verdict", "answer")
)
_INTERRUPT = "UPDATE sessions SET status = 'interrupted', message = ? WHERE id = ? AND status = 'running'"
#: As the list shows it: a verdict, or evidence against "done", outweighs the status.
_RESULT = """CASE WHEN verdict = 'failure' THEN 'failed'
    WHEN verdict = 'success' THEN CASE status WHEN 'passed' THEN status ELSE 'done' END
    WHEN claim = 'unconfirmed' AND status = 'done' THEN 'failed' ELSE status END"""

KINDS: tuple[str, ...] = get_args(SessionKind)
RESULTS: tuple[str, ...] = tuple(status for status in get_args(Status) if status != "running")
#: What a list can be sorted by.
ORDERS = {
    "started": "started_at",
    "name": "CASE name WHEN '' THEN instruction ELSE name END COLLATE NOCASE",
    "result": _RESULT,
    "steps": "steps",
    "phone": "device_name COLLATE NOCASE",
    "agent": "agent COLLATE NOCASE",
    "id": "id",
}
LONGEST_NAME = 160
MOST_DAYS = 36_500
_LONGEST_CONVERSATION = 5


@dataclass(frozen=True)
class SessionFilter:
    """A session must meet each part that is given."""

    older_than: timedelta | None = None
    kinds: Sequence[str] = ()
    results: Sequence[str] = ()
    #: Their serials.
    devices: Sequence[str] = ()


class Order(NamedTuple):
    """How a list is sorted. Among equals, the newest comes first."""

    by: str = "started"
    descending: bool = True

    @classmethod
    def usual(cls, by: str) -> "Order":
        """The newest or the longest first, and words from A to Z."""
        return cls(by, by in ("started", "steps"))


@dataclass(frozen=True)
class LogSize:
    """How many sessions the log holds, and its size on the disk."""

    sessions: int
    #: Of the log's files together.
    bytes: int

    @property
    def words(self) -> str:
        size = f"{self.bytes / 1e9:.1f} GB" if self.bytes >= 1e9 else f"{self.bytes / 1e6:.1f} MB"
        return tr_count(
            self.sessions,
            "The log holds {n} session and takes {size}.",
            "The log holds {n} sessions and takes {size}.",
            size=size,
        )


@dataclass(frozen=True)
class Summary:
    """A session with its number of steps, for a list."""

    session: SessionRecord
    steps: int


class Sessions:
    """Finds and reads logged sessions."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def store(self) -> Store:
        return self._store

    async def search(
        self,
        words: str = "",
        limit: int = -1,
        offset: int = 0,
        only: SessionFilter | None = None,
        order: Order | None = None,
    ) -> list[Summary]:
        """Every word must be in the session's own fields, or in the title or the hint of a step."""
        by, descending = order or Order()
        condition, values = _where(words, only)
        query = (
            "SELECT *, (SELECT count(*) FROM steps WHERE session = id) AS steps FROM sessions "
            f"WHERE {condition} ORDER BY {ORDERS[by]} {'DESC' if descending else 'ASC'}, started_at DESC "
            f"LIMIT {limit:d} OFFSET {offset:d}"
        )

        def read(db: "Database") -> list[Summary]:
            self._mark_interrupted(db)
            return [Summary(rows.read_session(row), row["steps"]) for row in db.query(query, values)]

        return await self._store.run(read)

    async def ended(self, words: str = "", only: SessionFilter | None = None) -> list[str]:
        """The ids of the sessions that `search` would find, less those that are running."""
        condition, values = _where(words, only)

        def read(db: "Database") -> list[str]:
            self._mark_interrupted(db)
            query = f"SELECT id FROM sessions WHERE status != 'running' AND {condition}"
            return [session for (session,) in db.execute(query, values)]

        return await self._store.run(read)

    async def devices(self) -> dict[str, str]:
        """By serial, the latest name of each phone in the log."""
        query = "SELECT device, device_name, max(started_at) FROM sessions GROUP BY device ORDER BY 2"
        return await self._store.run(lambda db: {serial: name for serial, name, _ in db.execute(query)})

    async def size(self) -> LogSize:
        """It first erases what an earlier deletion had to leave in the files."""

        def read(db: "Database") -> LogSize:
            self._mark_interrupted(db)
            erase(self._store, db)
            files = (self._store.path, Path(f"{self._store.path}-wal"))
            return LogSize(db.table("sessions").count, sum(f.stat().st_size for f in files if f.exists()))

        return await self._store.run(read)

    async def history(self, case: Path, limit: int) -> list[SessionRecord]:
        """A case's runs, newest first."""
        return await self._runs_of(case, limit)

    async def result(self, case: Path) -> SessionRecord | None:
        """The latest run of the whole case as it was saved."""
        return next(iter(await self._runs_of(case, 1, "NOT partial AND NOT unsaved")), None)

    async def read_at(self, runs: Sequence[SessionRecord]) -> dict[str, str]:
        """By id, when each run's files were read. A suite run reads them all as it begins."""
        query = """SELECT session, started_at FROM suite_cases JOIN suite_runs ON id = run
            WHERE session IN (SELECT value FROM json_each(?))"""
        own = {run.id: run.started_at for run in runs}
        return own | await self._store.run(lambda db: dict(db.execute(query, [json.dumps(list(own))])))

    async def get(self, session: str) -> SessionRecord:
        return await self._store.run(lambda db: self._get(db, session))

    async def conversation(self, last: str | None) -> list[SessionRecord]:
        """A session and the last few that it continues, oldest first, as far as they are still there."""
        chain: list[SessionRecord] = []
        while last and len(chain) < _LONGEST_CONVERSATION and await self.exists(last):
            chain.insert(0, await self.get(last))
            last = chain[0].continues
        return chain

    async def resumption(self, session: str) -> str | None:
        """The id of the session that took this one up again, if one did."""
        query = "SELECT id FROM sessions WHERE continues = ? AND resumes AND imported_at IS NULL"
        return await self._store.run(lambda db: next((id_ for (id_,) in db.execute(query, [session])), None))

    async def exists(self, session: str) -> bool:
        return await self._store.run(lambda db: db.table("sessions").count_where("id = ?", [session]) > 0)

    async def steps(self, session: str, *, prompts: bool = True) -> list[StepRecord]:
        columns = ", ".join(f'"{f.name}"' for f in fields(StepRecord) if prompts or f.name != "prompt")
        query = f"SELECT {columns} FROM steps WHERE session = ? ORDER BY number"
        return await self._store.run(lambda db: list(map(rows.read_step, db.query(query, [session]))))

    async def step(self, session: str, number: int) -> StepRecord | None:
        query = "SELECT * FROM steps WHERE session = ? AND number = ?"
        return await self._store.run(
            lambda db: next(map(rows.read_step, db.query(query, [session, number])), None)
        )

    async def events(self, session: str) -> list[EventRecord]:
        query = "SELECT * FROM events WHERE session = ? ORDER BY number"
        return await self._store.run(lambda db: list(map(rows.read_event, db.query(query, [session]))))

    async def screen_rows(self, session: str) -> list[dict[str, Any]]:
        """Each with its tree as data, and its picture as a hash."""
        query = "SELECT number, app, picture, no_tree, tree FROM screens WHERE session = ? ORDER BY number"
        return await self._store.run(
            lambda db: [
                row | {"tree": json.loads(row["tree"] or "null")} for row in db.query(query, [session])
            ]
        )

    async def screen_numbers(self, session: str) -> list[int]:
        query = "SELECT number FROM screens WHERE session = ? ORDER BY number"
        return await self._store.run(lambda db: [number for (number,) in db.execute(query, [session])])

    async def judge(self, session: str, verdict: str, by: str = "operator") -> SessionRecord:
        """An empty verdict takes an earlier one back."""

        def write(db: "Database") -> SessionRecord:
            record = self._get(db, session)
            if record.status == "running":
                raise BadInput(
                    tr("Session {session} is still running. Judge it when it has ended.", session=record.id)
                )
            with transaction(db):
                db.table("sessions").update(
                    record.id, {"verdict": verdict, "verdict_by": by if verdict else ""}
                )
                note_unlearned(db, record.id)
            return self._get(db, session)

        return await self._store.run(write)

    async def rename(self, session: str, name: str) -> SessionRecord:
        """An empty name takes an earlier one back. The caller has taken any secret out of it."""
        name = " ".join(name.split())
        if len(name) > LONGEST_NAME:
            raise BadInput(tr("A name can have {most} characters. Shorten it.", most=LONGEST_NAME))

        def write(db: "Database") -> SessionRecord:
            record = self._get(db, session)
            if record.status == "running":
                raise BadInput(tr("Session {id} is still running. Use it when it has ended.", id=record.id))
            with transaction(db):
                db.execute("UPDATE sessions SET name = ? WHERE id = ?", [name, record.id])
            return replace(record, name=name)

        return await self._store.run(write)

    async def strike(self, session: str, numbers: Sequence[int], *, out: bool = True) -> None:
        """Strike steps out, or put them back. They stay in the log."""

        def write(db: "Database") -> None:
            record = self._get(db, session)
            if record.status == "running":
                raise BadInput(tr("Session {id} is still running. Use it when it has ended.", id=record.id))
            with transaction(db):
                for number in numbers:
                    query = "UPDATE steps SET struck_out = ? WHERE session = ? AND number = ?"
                    if not db.execute(query, [out, record.id, max(0, min(number, 2**31))]).rowcount:
                        raise BadInput(tr("Session {id} has no step {number}.", id=record.id, number=number))
                note_unlearned(db, record.id)

        await self._store.run(write)

    async def instructions(self, limit: int) -> list[str]:
        """Of the latest runs, each once and newest first."""
        query = """SELECT instruction FROM sessions WHERE kind = 'run' AND imported_at IS NULL
            ORDER BY started_at DESC LIMIT ?"""
        found = await self._store.run(lambda db: db.execute(query, [20 * limit]).fetchall())
        return list(dict.fromkeys(instruction for (instruction,) in found))[:limit]

    async def screen(self, session: str, number: int | None) -> ScreenRecord | None:
        def read(db: "Database") -> ScreenRecord | None:
            found = _screen(db, "app, tree, no_tree, data", session, number)
            if found is None:
                return None
            app, tree, no_tree, picture = found
            return ScreenRecord(app, rows.read_tree(tree) if tree else None, no_tree, picture)

        screen = await self._store.run(read)
        if screen and (late := await self._painted_late(session, number)):
            return replace(screen, picture=late["data"])
        return screen

    async def screen_with_words(self, session: str, number: int | None) -> ScreenRecord | None:
        """The log keeps only the phone's own tree. This adds the words that the picture shows beyond it."""
        screen = await self.screen(session, number)
        if screen is None or (data := screen.picture) is None or not unread_regions(screen.tree):
            return screen
        words = await asyncio.to_thread(lambda: read_words(read_picture(data), screen.tree))
        return replace(screen, tree=filled(screen.tree, words))

    async def thumbnail(self, session: str, number: int | None) -> bytes | None:
        if late := await self._painted_late(session, number):
            return bytes(late["thumbnail"])
        found = await self._store.run(lambda db: _screen(db, "thumbnail", session, number))
        return found[0] if found else None

    async def video(self, session: str) -> bytes:
        """As MP4. Raises BadInput if none was recorded."""

        def read(db: "Database") -> bytes:
            record = self._get(db, session)
            for (data,) in db.execute("SELECT data FROM videos WHERE session = ?", [record.id]):
                return bytes(data)
            raise BadInput(tr("Session {id} has no video. Switch video on, and run it again.", id=record.id))

        return await self._store.run(read)

    async def add(self, whole: WholeSession) -> bool:
        """Store a session from elsewhere, whole or not at all. False if the log has it already."""
        return await self._store.run(lambda db: add_session(db, whole))

    async def delete(self, session: str) -> Deletion:
        def remove(db: "Database") -> Deletion:
            record = self._get(db, session)
            deletion = delete_sessions(self._store, db, [record.id])
            if record.status == "running" and deletion.running:
                raise BadInput(tr("Session {session} is still running. Stop it first.", session=record.id))
            if deletion.running:
                raise BadInput(
                    tr("Session {session} is being replayed. Stop the replay first.", session=record.id)
                )
            return deletion

        return await self._store.run(remove)

    async def delete_many(self, sessions: Sequence[str]) -> Deletion:
        """Those that are running, or being replayed, are left alone."""

        def remove(db: "Database") -> Deletion:
            self._mark_interrupted(db)
            return delete_sessions(self._store, db, sessions)

        return await self._store.run(remove)

    async def _painted_late(self, session: str, number: int | None) -> dict[str, Any] | None:
        """For a picture that an earlier release logged with a secret in it. The log is left as it is."""
        if not (boxes := await self._store.run(lambda db: unpainted_secrets(db, session, number))):
            return None
        found = await self._store.run(lambda db: _screen(db, "data", session, number))
        if not (found and found[0]):
            return None
        return await asyncio.to_thread(lambda: picture_row(painted(read_picture(found[0]), boxes)))

    async def _runs_of(self, case: Path, limit: int, condition: str = "1") -> list[SessionRecord]:
        query = f"""SELECT * FROM sessions WHERE case_path = ? AND imported_at IS NULL AND {condition}
            ORDER BY started_at DESC LIMIT ?"""

        def read(db: "Database") -> list[SessionRecord]:
            self._mark_interrupted(db)
            return list(map(rows.read_session, db.query(query, [str(case.resolve()), limit])))

        return await self._store.run(read)

    def _get(self, db: "Database", session: str) -> SessionRecord:
        self._mark_interrupted(db)
        for row in db.query("SELECT * FROM sessions WHERE id = ?", [session.strip().lower()]):
            return rows.read_session(row)
        raise BadInput(
            tr("There is no session {session}. `tapdeck sessions` lists them.", session=quoted(session))
        )

    def _mark_interrupted(self, db: "Database") -> None:
        for (session,) in db.execute("SELECT id FROM sessions WHERE status = 'running'").fetchall():
            lock = self._store.running_lock(session)
            with contextlib.suppress(Timeout, OSError):
                with lock, transaction(db):
                    db.execute(_INTERRUPT, [tr("Tapdeck ended before the run did."), session])
                    note_unlearned(db, session)
                Path(lock.lock_file).unlink(missing_ok=True)


def _where(words: str, only: SessionFilter | None) -> tuple[str, list[str]]:
    """An SQL condition, and its values."""
    values = ["%" + "".join(f"\\{c}" if c in "%_\\" else c for c in w) + "%" for w in words.split()[:20]]
    conditions = [
        f"({_SEARCHED} LIKE ?{n} ESCAPE '\\' OR EXISTS "
        f"(SELECT 1 FROM steps WHERE session = id AND title || ' ' || hint LIKE ?{n} ESCAPE '\\'))"
        for n in range(1, len(values) + 1)
    ]
    only = only or SessionFilter()
    if only.older_than is not None:
        values.append((datetime.now(UTC) - only.older_than).isoformat(timespec="milliseconds"))
        conditions.append(f"started_at < ?{len(values)}")
    for column, wanted in (("kind", only.kinds), (_RESULT, only.results), ("device", only.devices)):
        if wanted:
            values.append(json.dumps(list(wanted)))
            conditions.append(f"{column} IN (SELECT value FROM json_each(?{len(values)}))")
    return " AND ".join(conditions) or "1", values


def _screen(db: "Database", columns: str, session: str, number: int | None) -> tuple[Any, ...] | None:
    query = (
        f"SELECT {columns} FROM screens LEFT JOIN pictures ON hash = picture WHERE session = ? AND number = ?"
    )
    found: tuple[Any, ...] | None = db.execute(query, [session, number]).fetchone()
    return found
