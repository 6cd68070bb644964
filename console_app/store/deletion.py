"""Deletes sessions, with what replays copied and later runs were told of them, and says what is left."""

import contextlib
import json
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from console_app.store import rows
from console_app.store.database import READER_SECONDS, Store, checkpoint, transaction
from console_app.store.records import SessionRecord
from tapdeck_agents.language import tr, tr_count, tr_noop

if TYPE_CHECKING:
    from sqlite_utils import Database

WHAT_GOES = tr_noop(
    "The steps, pictures and video are removed for good, also from memory, from later runs' prompts and from "
    "any replays, which keep only their result. Cases, reports and exports that were saved from them stay."
)

#: The kind of event that holds a `text` of a run's prompts, and the session that it came from.
TOLD = "told"
_UNTOLD = "(This came from a session that has been deleted.)"

#: Why the log's files may still hold deleted content, or "" if they do not.
Obstacle = Literal["", "reader", "run", "disk"]
_OBSTACLES = {
    "reader": tr_noop(
        "The content is still in the log's files, because another program is reading them. Close that "
        "program; Tapdeck erases the content when it next lists the sessions."
    ),
    "run": tr_noop(
        "Traces may still be in the log's files, because they cannot be rewritten while a run is going on. "
        "Tapdeck erases them when it next lists the sessions after the run."
    ),
    "disk": tr_noop(
        "Traces may still be in the log's files, because they could not be rewritten. That takes free space "
        "of twice their size. Tapdeck tries again when it next lists the sessions."
    ),
}
#: A file beside the log, which is there from a deletion until the log has been rewritten.
_DUE = "tapdeck.db.erase"

#: All that a replay keeps. Its steps, screens and messages repeat the session that it replayed.
_KEPT = (
    "id", "kind", "agent", "device", "device_name", "replay_of", "status", "reason", "verdict", "verdict_by",
    "started_at", "ended_at", "version", "imported_at",
)  # fmt: skip
_AMONG = "IN (SELECT value FROM json_each(?))"
#: Each of the sessions, with itself, its replays and theirs.
_FAMILIES = f"""
    WITH RECURSIVE family(root, id, status) AS (
        SELECT id, id, status FROM sessions WHERE id {_AMONG}
        UNION SELECT root, replay.id, replay.status
        FROM family JOIN sessions AS replay ON replay_of = family.id
    ) SELECT * FROM family"""


@dataclass(frozen=True)
class Deletion:
    """What deleting sessions removed, and what is left."""

    deleted: list[str]
    #: Replays that now hold only their result.
    emptied_replays: list[str]
    #: Sessions that were left alone, because they or a replay of them are running.
    running: list[str]
    #: Pictures that stay, because another session showed the very same screen.
    shared_pictures: int
    not_erased: Obstacle
    #: The folders beside the log in which other models were tried on the sessions. They hold copies.
    trials: list[str]


def delete_sessions(store: Store, db: "Database", sessions: Sequence[str]) -> Deletion:
    with transaction(db):
        families = db.execute(_FAMILIES, [json.dumps(list(sessions))]).fetchall()
        running = {root for root, _, status in families if status == "running"}
        deleted = {root for root, _, _ in families} - running
        replays = {member for root, member, _ in families if root in deleted} - deleted
        if deleted:
            (store.folder / _DUE).touch()
        gone = [json.dumps([*deleted, *replays])]
        used = db.execute(f"SELECT DISTINCT picture FROM screens WHERE session {_AMONG}", gone)
        pictures = [json.dumps([picture for (picture,) in used])]
        kept = list(
            db.query(f"SELECT {', '.join(_KEPT)} FROM sessions WHERE id {_AMONG}", [json.dumps([*replays])])
        )
        db.execute(f"DELETE FROM sessions WHERE id {_AMONG}", gone)
        for fields in kept:
            record = SessionRecord(instruction=tr("Replay of a deleted session"), **fields)
            db.table("sessions").insert(rows.to_row(rows.session_data(record)))
        unused = "NOT EXISTS (SELECT 1 FROM screens WHERE picture = hash)"
        db.execute(f"DELETE FROM pictures WHERE hash {_AMONG} AND {unused}", pictures)
        (shared,) = db.execute(f"SELECT count(*) FROM pictures WHERE hash {_AMONG}", pictures).fetchone()
    obstacle = erase(store, db, READER_SECONDS) if deleted else ""
    trials = list(_trials(store, deleted | replays))
    return Deletion(sorted(deleted), sorted(replays), sorted(running), shared, obstacle, trials)


def _trials(store: Store, sessions: set[str]) -> Iterator[str]:
    for manifest in sorted(store.folder.glob("benchmarks/*/run.json")):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):  # Another kind of run.
            if sessions.intersection(json.loads(manifest.read_bytes())["setup"]["source"]["sessions"]):
                yield str(manifest.parent)


def erase(store: Store, db: "Database", seconds: float = 0) -> Obstacle:
    """Take what was deleted out of the files. Readers are waited for so long.

    `secure_delete` is not enough: when SQLite moves rows between pages, it can leave copies behind.
    """
    due, obstacle = store.folder / _DUE, None
    if due.exists():
        _clear_prompts(db)
        if not (obstacle := _rewrite(store, db)):
            due.unlink(missing_ok=True)
    return (obstacle or "") if checkpoint(db, seconds) else "reader"


def _clear_prompts(db: "Database") -> None:
    """Take out what runs were told of deleted sessions. One that is still going has its turn later."""
    query = """SELECT session, number, json_extract(data, '$.text') AS text FROM events WHERE kind = ?
        AND json_extract(data, '$.from_session') NOT IN (SELECT id FROM sessions)
        AND session NOT IN (SELECT id FROM sessions WHERE status = 'running' OR imported_at IS NOT NULL)
        ORDER BY length(text) DESC"""
    with transaction(db):
        for session, number, text in db.execute(query, [TOLD]).fetchall():
            db.execute("DELETE FROM events WHERE session = ? AND number = ?", [session, number])
            values = [json.dumps(text, ensure_ascii=False)[1:-1], _UNTOLD, session]
            db.execute("UPDATE steps SET prompt = replace(prompt, ?, ?) WHERE session = ?", values)
            db.execute("UPDATE events SET data = replace(data, ?, ?) WHERE session = ?", values)


def _rewrite(store: Store, db: "Database") -> Obstacle:
    if db.execute("SELECT count(*) FROM sessions WHERE status = 'running'").fetchone()[0]:
        return "run"  # It could not log its next step meanwhile.
    db.conn.executescript("PRAGMA incremental_vacuum")
    pages, size = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size"))
    if shutil.disk_usage(store.folder).free < 2 * pages * size:
        return "disk"
    try:
        db.vacuum()
    except sqlite3.OperationalError as error:
        return "reader" if error.sqlite_errorcode == sqlite3.SQLITE_BUSY else "disk"
    return ""


def what_is_left(deletion: Deletion) -> list[str]:
    """A sentence for each thing that stays, with the reason."""
    replays, running, shared = len(deletion.emptied_replays), len(deletion.running), deletion.shared_pictures
    said = (
        replays
        and tr_count(replays, "{n} replay keeps only its result.", "{n} replays keep only their results."),
        running
        and tr_count(
            running,
            "{n} session stays, because it is running or being replayed.",
            "{n} sessions stay, because they are running or being replayed.",
        ),
        shared
        and tr_count(
            shared,
            "{n} picture stays, because another session showed the same screen.",
            "{n} pictures stay, because other sessions showed the same screens.",
        ),
        *(
            tr("The trial in {folder} keeps its own copies. Delete that folder too.", folder=folder)
            for folder in deletion.trials
        ),
        deletion.not_erased and tr(_OBSTACLES[deletion.not_erased]),
    )
    return [sentence for sentence in said if sentence]
