"""Writes one session to the log as it happens."""

import asyncio
import contextlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from console_app.store import rows
from console_app.store.database import Store, note_unlearned, purge, sync, transaction
from console_app.store.masking import Mask, masked_event, masked_session, masked_step, masked_tree
from console_app.store.pictures import painted, picture_row, read_picture
from console_app.store.records import EventRecord, SessionRecord, StepRecord
from tapdeck_agents.elements import Box
from tapdeck_agents.tree import Tree

if TYPE_CHECKING:
    from sqlite_utils import Database


class SessionWriter:
    """Writes are queued at once, even from a task being cancelled. `flush` puts them on the disk."""

    def __init__(self, store: Store, session: str) -> None:
        self._store = store
        self._id = session
        self._running = store.running_lock(session)
        # Encoding takes a tenth of a second, and no tap should wait behind it.
        self._encoder = ThreadPoolExecutor(1, "tapdeck-pictures")
        self._screens = 0
        self._failure: BaseException | None = None

    async def open(self, session: SessionRecord) -> None:
        await self._store.run(lambda _: self._running.acquire())
        self.session(session)
        await self.flush()

    def session(self, session: SessionRecord) -> None:
        self._put("sessions", rows.session_data(session))

    def step(self, step: StepRecord) -> None:
        self._put("steps", {"session": self._id, **rows.step_data(step)})

    def event(self, event: EventRecord) -> None:
        self._put("events", {"session": self._id, **vars(event)})

    def drop_steps_after(self, number: int) -> None:
        def drop(db: "Database") -> None:
            with transaction(db):
                db.execute("DELETE FROM steps WHERE session = ? AND number > ?", [self._id, number])
            purge(db)

        self._queue(drop)

    def screen(
        self,
        picture: Callable[[], Image.Image],
        app: str,
        tree: Tree | None,
        no_tree: str,
        *,
        streamed: bool = False,
    ) -> int:
        """Returns the screen's number. `picture` is called on another thread."""
        self._screens += 1
        number = self._screens
        data = {"app": app, "no_tree": no_tree, "tree": rows.tree_data(tree) if tree else None}
        self._put("screens", {"session": self._id, "number": number, "painted": 1, **data})

        def attach(db: "Database", row: dict[str, Any]) -> None:
            with transaction(db):
                db.table("pictures").insert(row, ignore=True)
                # On a full disk the screen's row may be missing, and that failure is the one to report.
                db.execute(
                    "UPDATE screens SET picture = ? WHERE session = ? AND number = ?",
                    [row["hash"], self._id, number],
                )

        def encode() -> None:
            row = picture_row(picture(), streamed=streamed)
            self._queue(lambda db: attach(db, row))

        self._encoder.submit(encode).add_done_callback(self._note_failure)
        return number

    def scrub(self, mask: Mask) -> None:
        """Put everything this session has written through the mask."""

        def rewrite(db: "Database") -> None:
            own = [self._id]
            with transaction(db):
                session = masked_session(rows.read_session(db.table("sessions").get(self._id)), mask)
                _upsert(db, "sessions", rows.session_data(session))
                for row in list(db.query("SELECT * FROM steps WHERE session = ?", own)):
                    step = masked_step(rows.read_step(row), mask)
                    _upsert(db, "steps", {"session": self._id, **rows.step_data(step)})
                for row in list(db.query("SELECT * FROM events WHERE session = ?", own)):
                    _upsert(db, "events", row | vars(masked_event(rows.read_event(row), mask)))
                for row in list(
                    db.query("SELECT * FROM screens WHERE session = ? AND tree IS NOT NULL", own)
                ):
                    tree = masked_tree(rows.read_tree(row["tree"]), mask)
                    _upsert(db, "screens", row | {"tree": rows.tree_data(tree)})
            purge(db)

        self._queue(rewrite)

    def repaint(self, boxes: Callable[[int, Tree | None], list[Box]]) -> None:
        """Paint out of each picture so far the boxes for its screen's number and tree."""
        last = self._screens

        def rewrite(db: "Database") -> None:
            query = "SELECT * FROM screens WHERE session = ? AND number <= ? AND picture IS NOT NULL"
            for row in list(db.query(query, [self._id, last])):
                if hidden := boxes(row["number"], rows.read_tree(row["tree"]) if row["tree"] else None):
                    old = db.table("pictures").get(row["picture"])
                    new = picture_row(painted(read_picture(old["data"]), hidden))
                    with transaction(db):
                        db.table("pictures").insert(new, ignore=True)
                        db.table("screens").update((self._id, row["number"]), {"picture": new["hash"]})
                        unused = "NOT EXISTS (SELECT 1 FROM screens WHERE picture = hash)"
                        db.execute(f"DELETE FROM pictures WHERE hash = ? AND {unused}", [old["hash"]])
            purge(db)

        if last:  # It waits its turn behind the pictures that are still being encoded.
            self._encoder.submit(self._queue, rewrite)

    async def video(self, data: bytes) -> None:
        """Raises CouldNotRun. A video that does not fit on the disk takes nothing else with it."""

        def write(db: "Database") -> None:
            with transaction(db):
                db.execute("INSERT INTO videos VALUES (?, ?)", [self._id, data])

        await self._store.run(write)

    async def pictures_written(self) -> None:
        """From then on, the log's readers find every picture so far, painted as it finally is."""
        await asyncio.wrap_future(self._encoder.submit(lambda: None))

    async def flush(self) -> None:
        """Raises CouldNotRun if anything queued so far could not be written."""
        self._queue(sync)
        await self._store.run(lambda _: None)
        if failure := self._failure:
            self._failure = None
            raise failure

    async def close(self) -> None:
        def ended(db: "Database") -> None:
            with transaction(db):
                note_unlearned(db, self._id)

        try:
            await asyncio.to_thread(self._encoder.shutdown)
            self._queue(ended)
            await self.flush()
        finally:
            self._running.release()
            with contextlib.suppress(OSError):
                Path(self._running.lock_file).unlink(missing_ok=True)

    def _put(self, table: str, data: dict[str, Any]) -> None:
        def write(db: "Database") -> None:
            with transaction(db):
                _upsert(db, table, data)

        self._queue(write)

    def _queue(self, work: Callable[["Database"], None]) -> None:
        self._store.submit(work).add_done_callback(self._note_failure)

    def _note_failure(self, done: Future[None]) -> None:
        self._failure = self._failure or done.exception()


def _upsert(db: "Database", table: str, data: dict[str, Any]) -> None:
    key = "id" if table == "sessions" else ("session", "number")
    db.table(table).upsert(rows.to_row(data), pk=key)
