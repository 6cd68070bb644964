"""Adds a session that was logged elsewhere."""

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from console_app.errors import BadInput
from console_app.store import rows
from console_app.store.database import transaction
from console_app.store.records import EventRecord, ScreenRecord, SessionRecord, StepRecord, timestamp
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

if TYPE_CHECKING:
    from sqlite_utils import Database


class WholeScreen(NamedTuple):
    """A screen, with its picture's size and thumbnail if it has a picture."""

    record: ScreenRecord
    size: Size = (0, 0)
    thumbnail: bytes = b""


@dataclass(frozen=True)
class WholeSession:
    """All that the log holds of one session."""

    session: SessionRecord
    steps: list[StepRecord]
    events: list[EventRecord]
    screens: dict[int, WholeScreen]
    video: bytes | None


def add_session(db: "Database", whole: WholeSession) -> bool:
    """False if the log has it already. Raises BadInput if another session has its id."""
    session = replace(whole.session, imported_at=timestamp())

    def insert(table: str, data: dict[str, Any]) -> None:
        row = rows.to_row(data)
        names = ", ".join(f'"{name}"' for name in row)
        db.execute(f"INSERT INTO {table} ({names}) VALUES ({', '.join('?' * len(row))})", [*row.values()])

    with transaction(db):
        query = (
            "SELECT started_at, EXISTS (SELECT 1 FROM steps WHERE session = id) FROM sessions WHERE id = ?"
        )
        for started_at, has_steps in db.execute(query, [session.id]).fetchall():
            if started_at != session.started_at:
                raise BadInput(
                    tr(
                        "This log has another session with the id {id}. Delete that one, or set another "
                        "TAPDECK_HOME.",
                        id=session.id,
                    )
                )
            if has_steps or not (whole.steps and session.replay_of):
                return False
            # Only its result was left, when the session that it replayed was deleted.
            db.execute("DELETE FROM sessions WHERE id = ?", [session.id])
        own = {"session": session.id}
        insert("sessions", rows.session_data(session))
        for step in whole.steps:
            insert("steps", own | rows.step_data(step))
        for event in whole.events:
            insert("events", own | vars(event))
        for number, (screen, size, thumbnail) in whole.screens.items():
            # The hash is never taken on trust, or it could stand for another session's picture.
            digest = hashlib.sha256(screen.picture).hexdigest() if screen.picture else None
            if digest:
                values = [digest, *size, thumbnail, screen.picture]
                db.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?, ?, ?, ?)", values)
            tree = rows.tree_data(screen.tree) if screen.tree else None
            data = {"app": screen.app, "no_tree": screen.no_tree, "tree": tree, "picture": digest}
            insert("screens", own | data | {"number": number, "painted": 1})
        if whole.video:
            db.execute("INSERT INTO videos VALUES (?, ?)", [session.id, whole.video])
    return True
