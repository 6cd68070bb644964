"""Opens and migrates the database, and runs everything that touches it in order on one thread."""

import asyncio
import contextlib
import os
import re
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from json import JSONDecodeError
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from filelock import FileLock

from console_app.config.paths import home, restrict_to_user
from console_app.errors import BadInput, LogFailed
from console_app.store.rows import DamagedRow
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    from sqlite_utils import Database


#: "TAPD" in SQLite's application_id, which tells our files from other databases.
APPLICATION_ID = 0x54415044


def _version_1(db: "Database") -> None:
    for statement in (
        """CREATE TABLE sessions (
            id TEXT PRIMARY KEY, kind TEXT NOT NULL, instruction TEXT NOT NULL,
            device TEXT NOT NULL, device_name TEXT NOT NULL,
            agent TEXT NOT NULL, model TEXT NOT NULL, dialect TEXT NOT NULL, replay_of TEXT,
            status TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL, answer TEXT NOT NULL,
            started_at TEXT NOT NULL, ended_at TEXT, version TEXT NOT NULL,
            secrets TEXT NOT NULL, start_state TEXT,
            case_path TEXT NOT NULL, app TEXT NOT NULL, app_version TEXT NOT NULL,
            crashes TEXT NOT NULL, phone_log TEXT NOT NULL,
            setup TEXT, claim TEXT NOT NULL, verdict TEXT NOT NULL, verdict_by TEXT NOT NULL)""",
        """CREATE TABLE pictures (
            hash TEXT PRIMARY KEY, width INTEGER NOT NULL, height INTEGER NOT NULL,
            thumbnail BLOB NOT NULL, data BLOB NOT NULL)""",
        """CREATE TABLE screens (
            session TEXT NOT NULL REFERENCES sessions(id) ON DELETE CASCADE, number INTEGER NOT NULL,
            picture TEXT REFERENCES pictures(hash), app TEXT NOT NULL, no_tree TEXT NOT NULL, tree TEXT,
            PRIMARY KEY (session, number))""",
        """CREATE TABLE steps (
            session TEXT NOT NULL REFERENCES sessions(id) ON DELETE CASCADE, number INTEGER NOT NULL,
            source TEXT NOT NULL, title TEXT NOT NULL, started_at TEXT NOT NULL,
            before INTEGER, after INTEGER, expected INTEGER,
            proposal TEXT, proposed_target TEXT, reasoning TEXT NOT NULL, problem TEXT NOT NULL,
            risk TEXT NOT NULL, decision TEXT NOT NULL, decided_by TEXT NOT NULL, hint TEXT NOT NULL,
            action TEXT, target TEXT, outcome TEXT NOT NULL, note TEXT NOT NULL, timings TEXT NOT NULL,
            tokens_in INTEGER, tokens_out INTEGER, reply TEXT, prompt TEXT,
            cost REAL, objection TEXT NOT NULL,
            label TEXT NOT NULL, place TEXT NOT NULL, selector TEXT, repair TEXT,
            PRIMARY KEY (session, number))""",
        """CREATE TABLE events (
            session TEXT NOT NULL REFERENCES sessions(id) ON DELETE CASCADE, number INTEGER NOT NULL,
            step INTEGER NOT NULL, at TEXT NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL,
            PRIMARY KEY (session, number))""",
        "CREATE INDEX sessions_by_start ON sessions (started_at)",
        "CREATE INDEX sessions_running ON sessions (id) WHERE status = 'running'",
        "CREATE INDEX sessions_by_case ON sessions (case_path, started_at)",
        "CREATE INDEX screens_by_picture ON screens (picture)",
        # Lets a search read the titles without the prompts that lie beside them.
        "CREATE INDEX steps_titles ON steps (session, title)",
    ):
        db.execute(statement)


def _version_2(db: "Database") -> None:
    for table, column in (
        ("sessions", "variables TEXT NOT NULL DEFAULT '{}'"),
        ("sessions", "partial INTEGER NOT NULL DEFAULT 0"),
        ("sessions", "unsaved INTEGER NOT NULL DEFAULT 0"),
        ("sessions", "encodings TEXT NOT NULL DEFAULT '{}'"),
        ("sessions", "differences TEXT NOT NULL DEFAULT '[]'"),
        ("sessions", "failed_step INTEGER"),
        ("sessions", "memory TEXT NOT NULL DEFAULT ''"),
        ("sessions", "app_versions TEXT NOT NULL DEFAULT '{}'"),
        ("sessions", "continues TEXT"),
        ("sessions", "resumes INTEGER NOT NULL DEFAULT 0"),
        ("sessions", "name TEXT NOT NULL DEFAULT ''"),
        ("sessions", "video TEXT"),
        ("sessions", "imported_at TEXT"),
        ("steps", "command TEXT"),
        ("steps", "remembered TEXT NOT NULL DEFAULT ''"),
        ("steps", "memory_entry TEXT NOT NULL DEFAULT ''"),
        ("steps", "struck_out INTEGER NOT NULL DEFAULT 0"),
        ("steps", "verification TEXT NOT NULL DEFAULT ''"),
        ("steps", "field_text TEXT"),
        ("steps", "crash TEXT NOT NULL DEFAULT ''"),
        ("steps", "started_app TEXT NOT NULL DEFAULT ''"),
        ("screens", "painted INTEGER NOT NULL DEFAULT 0"),
    ):
        db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    # Version 1 named the failed step only by its place, at the head of the session's message.
    db.execute(
        """UPDATE sessions SET failed_step = (
            SELECT max(number) FROM steps WHERE session = sessions.id AND outcome = 'differs' AND place != ''
            AND instr(sessions.message, place || ',') = 1)
        WHERE status IN ('failed', 'could_not_run')"""
    )
    # It named the package that a step started only in the note, where a weak password may have masked it.
    opened = (
        "SELECT rowid, note FROM steps WHERE instr(action, '\"kind\":\"open\"') AND NOT instr(note, '${')"
    )
    for row, note in db.execute(opened).fetchall():
        if package := re.search(r"[A-Za-z]\w*(?:\.\w+)+", note, re.ASCII):
            db.execute("UPDATE steps SET started_app = ? WHERE rowid = ?", [package[0], row])
    db.execute("CREATE INDEX sessions_by_source ON sessions (replay_of) WHERE replay_of IS NOT NULL")
    for statement in (
        """CREATE TABLE memory (
            id TEXT PRIMARY KEY, kind TEXT NOT NULL, session TEXT REFERENCES sessions(id) ON DELETE CASCADE,
            enabled INTEGER NOT NULL, learned_at TEXT NOT NULL, app TEXT NOT NULL, text TEXT NOT NULL,
            key TEXT NOT NULL, pattern TEXT NOT NULL, data TEXT NOT NULL)""",
        # Lets a look-up read the patterns without the entries that lie beside them.
        "CREATE INDEX memory_patterns ON memory (kind, key, pattern, learned_at, id)",
        "CREATE INDEX memory_by_app ON memory (app, kind, learned_at)",
        "CREATE INDEX memory_by_session ON memory (session)",
        "CREATE INDEX steps_by_memory ON steps (memory_entry) WHERE memory_entry != ''",
        """CREATE TABLE dismissed (
            entry TEXT PRIMARY KEY, session TEXT NOT NULL REFERENCES sessions(id) ON DELETE CASCADE,
            forgotten INTEGER NOT NULL)""",
        "CREATE INDEX dismissed_by_session ON dismissed (session)",
        """CREATE TABLE unlearned (
            session TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE, changes INTEGER NOT NULL)""",
        """CREATE TABLE videos (
            session TEXT PRIMARY KEY REFERENCES sessions(id) ON DELETE CASCADE, data BLOB NOT NULL)""",
        """CREATE TABLE suite_runs (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, started_at TEXT NOT NULL, ended_at TEXT, rerun_of TEXT,
            options TEXT NOT NULL)""",
        """CREATE TABLE suite_cases (
            run TEXT NOT NULL REFERENCES suite_runs(id) ON DELETE CASCADE, number INTEGER NOT NULL,
            name TEXT NOT NULL, path TEXT NOT NULL, replay_of TEXT NOT NULL,
            status TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL,
            device TEXT NOT NULL, device_name TEXT NOT NULL, app TEXT NOT NULL, app_version TEXT NOT NULL,
            variables TEXT NOT NULL, sessions TEXT NOT NULL, session TEXT NOT NULL,
            seconds REAL NOT NULL, steps INTEGER NOT NULL, model_calls INTEGER NOT NULL,
            shard INTEGER NOT NULL, ordering TEXT NOT NULL, tags TEXT NOT NULL, properties TEXT NOT NULL,
            PRIMARY KEY (run, number))""",
        "DROP INDEX steps_titles",
        "CREATE INDEX steps_words ON steps (session, title, hint)",
    ):
        db.execute(statement)


MIGRATIONS: tuple[Callable[["Database"], None], ...] = (_version_1, _version_2)
VERSION = len(MIGRATIONS)


T = TypeVar("T")

_BUSY_SECONDS = 10
#: How long a purge waits for readers. Writers are held up meanwhile.
READER_SECONDS = 2.0


class Store:
    """The open log. Everything that touches it runs in order on one thread."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self.path = self.folder / "tapdeck.db"
        self._thread = ThreadPoolExecutor(1, "tapdeck-store")
        self._db: Database | None = None

    def submit(self, work: Callable[["Database"], T]) -> Future[T]:
        """Work is done in the order submitted, whatever becomes of the task that asked for it."""
        return self._thread.submit(self._do, work)

    async def run(self, work: Callable[["Database"], T]) -> T:
        return await asyncio.shield(asyncio.wrap_future(self.submit(work)))

    def close(self) -> None:
        self._thread.submit(self._close)
        self._thread.shutdown()

    def running_lock(self, session: str) -> FileLock:
        """Held for as long as a session runs, so that a crash can be told from a slow step."""
        return FileLock(self.folder / f"running-{session}.lock", blocking=False, thread_local=False)

    def _do(self, work: Callable[["Database"], T]) -> T:
        try:
            if self._db is None:
                self._db = self._open()
            return work(self._db)
        except (sqlite3.DatabaseError, OSError, DamagedRow, UnicodeDecodeError, JSONDecodeError) as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> LogFailed:
        # Damage to a text or to the schema is an OperationalError too, with no code or the general one.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if isinstance(error, OSError) or (
            isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR
        ):
            return LogFailed(
                tr(
                    "Cannot use the log {path} ({error}). Check the free space and the permissions.",
                    path=self.path,
                    error=error,
                )
            )
        return LogFailed(
            tr(
                "The log {path} is damaged ({error}). Move it away to start a new one; the .recover "
                "command of sqlite3 may save its contents.",
                path=self.path,
                error=error,
            )
        )

    def _open(self) -> "Database":
        from sqlite_utils import Database

        # SQLite gives its side files the permissions of the main one. Closing a file drops this process's
        # locks on it, so one that exists is left alone.
        if not self.path.exists():
            os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            restrict_to_user(self.path)
        self.path.chmod(self.path.stat().st_mode & 0o700)
        db = Database(
            sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level="IMMEDIATE"),
            execute_plugins=False,
        )
        try:
            with FileLock(self.folder / "tapdeck.db.lock", timeout=60):
                self._migrate(db)
            # secure_delete: a scrubbed password or a deleted session must not linger in free pages.
            # fullfsync: on macOS a plain fsync stops at the drive's cache.
            for pragma in (
                "foreign_keys = ON",
                "secure_delete = ON",
                "synchronous = NORMAL",
                "fullfsync = ON",
            ):
                db.execute(f"PRAGMA {pragma}")
        except BaseException:
            db.close()
            raise
        return db

    def _migrate(self, db: "Database") -> None:

        version = db.execute("PRAGMA user_version").fetchone()[0]
        if db.table_names() and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise BadInput(
                tr("{path} is not a Tapdeck log. Move it away, or set another TAPDECK_HOME.", path=self.path)
            )
        if version > VERSION:
            raise BadInput(
                tr(
                    "{path} is from a newer Tapdeck. Update Tapdeck, or set another TAPDECK_HOME.",
                    path=self.path,
                )
            )
        if version == 0:
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")
            db.enable_wal()
        for number, migrate in enumerate(MIGRATIONS[version:], version + 1):
            with db.atomic():
                migrate(db)
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {number}")

    def _close(self) -> None:
        if self._db is not None:
            with contextlib.suppress(sqlite3.DatabaseError):
                checkpoint(self._db)  # Finishes a purge that a reader held up.
            self._db.close()


def note_unlearned(db: "Database", session: str) -> None:
    """Within a transaction: have memory learn from this session anew, if it ran here with memory on."""
    db.execute(
        """INSERT INTO unlearned SELECT id, 1 FROM sessions WHERE id = ? AND memory = 'on'
        AND imported_at IS NULL ON CONFLICT DO UPDATE SET changes = changes + 1""",
        [session],
    )


def sync(db: "Database") -> None:
    """Put all that has been committed on the disk, so that it survives a power cut.

    Ordinary commits do not wait for the disk. One that does takes the whole write-ahead log with it.
    """

    db.execute("PRAGMA synchronous = FULL")
    try:
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")  # A write that changes nothing.
    finally:
        db.execute("PRAGMA synchronous = NORMAL")


def purge(db: "Database") -> None:
    """Take overwritten rows out of the write-ahead log, and give free pages back."""
    db.conn.executescript("PRAGMA incremental_vacuum")
    checkpoint(db, READER_SECONDS)


def checkpoint(db: "Database", seconds: float = 0) -> bool:
    """Empty the write-ahead log into the main file. False if a reader outlasted the wait."""
    db.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")


def transaction(db: "Database") -> sqlite3.Connection:
    """A context that takes the write lock first: a read cannot be upgraded once another process writes."""
    db.conn.execute("BEGIN IMMEDIATE")
    return db.conn
