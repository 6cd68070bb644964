"""Suite runs as the log holds them. Each keeps its cases' results, so it outlives their sessions."""

import contextlib
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import Timeout

from console_app.errors import BadInput
from console_app.store import rows
from console_app.store.database import Store, transaction
from console_app.store.records import PASSING, ROW, WORST_FIRST, SessionRecord, timestamp
from tapdeck_agents.language import tr

if TYPE_CHECKING:
    from sqlite_utils import Database

UNFINISHED = ("waiting", "running")
_JSON = ("options", "variables", "sessions", "tags", "properties")


@dataclass
class SuiteCase:
    """One row of the log's suite_cases table."""

    number: int
    name: str
    path: str = ""
    #: The session that it replays, if it has no file.
    replay_of: str = ""
    #: A session's status, or "waiting".
    status: str = "waiting"
    reason: str = ""
    #: Only for a case that never began. A session's message stays with the session, and is deleted with it.
    message: str = ""
    device: str = ""
    device_name: str = ""
    app: str = ""
    app_version: str = ""
    #: A value that is or may be a secret is its own name, as in ${PIN}.
    variables: dict[str, str] = field(default_factory=dict)
    #: One for each attempt.
    sessions: list[str] = field(default_factory=list)
    #: The one that decided it.
    session: str = ""
    seconds: float = 0.0
    steps: int = 0
    model_calls: int = 0
    shard: int = 1
    ordering: str = ""
    tags: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)


@dataclass
class SuiteRun:
    """One row of the log's suite_runs table, with its cases."""

    id: str
    name: str
    started_at: str = field(default_factory=timestamp)
    ended_at: str | None = None
    rerun_of: str | None = None
    #: What a rerun repeats: "devices", "heal", "retries", "agent", "config" and "spread".
    #: By a case's path, "columns" has those of its data table. In a rerun, "missed" names the phones on
    #: which cases had failed and none has now run.
    options: dict[str, Any] = field(default_factory=dict)
    cases: list[SuiteCase] = field(default_factory=list)

    @property
    def status(self) -> str:
        """The worst of its cases', once it has ended."""
        found = {case.status for case in self.cases}
        return next((s for s in WORST_FIRST if s in found), "stopped") if self.ended_at else "running"

    @property
    def finished(self) -> list[SuiteCase]:
        return [case for case in self.cases if case.status not in UNFINISHED]

    @property
    def unsuccessful(self) -> list[SuiteCase]:
        return [case for case in self.finished if case.status not in PASSING]

    @property
    def phones(self) -> dict[str, str]:
        """By serial. Two of one name are told apart."""
        names = {case.device: case.device_name or case.device for case in self.cases if case.device}
        counts = Counter(names.values())
        return {serial: f"{name} · {serial}" if counts[name] > 1 else name for serial, name in names.items()}

    @property
    def builds(self) -> list[str]:
        return list(
            dict.fromkeys(f"{case.app} {case.app_version}".strip() for case in self.cases if case.app)
        )

    @property
    def values(self) -> list[str]:
        """As NAME=value, without those of data tables."""
        return list(
            dict.fromkeys(f"{n}={value}" for case in self.cases for n, value in self.given(case).items())
        )

    @property
    def title(self) -> str:
        return tr("{name}, rerun of {id}", name=self.name, id=self.rerun_of) if self.rerun_of else self.name

    def row(self, case: SuiteCase) -> dict[str, str]:
        """The case's values that came from its data table."""
        columns = (
            self.options.get("columns", {}).get(case.path, case.variables) if ROW in case.variables else ()
        )
        return {name: value for name, value in case.variables.items() if name in columns and name != ROW}

    def given(self, case: SuiteCase) -> dict[str, str]:
        """The rest of its values."""
        row = self.row(case)
        return {name: value for name, value in case.variables.items() if name not in row and name != ROW}


class SuiteRuns:
    """Finds, reads and deletes suite runs."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def latest(self, limit: int = 50, known: Sequence[SuiteRun] = ()) -> list[SuiteRun]:
        """Those of the `known` ones that had ended are not read again."""
        return await self._store.run(lambda db: self._read(db, "1", [], limit, known))

    async def get(self, run: str) -> SuiteRun:
        """`run` is an id, or "last"."""
        wanted = run.strip().lower()
        found = await self._store.run(lambda db: self._read(db, "? IN (id, 'last')", [wanted], 1))
        if not found:
            raise BadInput(tr("There is no suite run {id}. `tapdeck suites` lists them.", id=run))
        return found[0]

    async def before(self, run: SuiteRun) -> SuiteRun | None:
        """The run that it reran, or else the last ended run, no rerun, with its name and a case of it."""
        where = """name = ? AND started_at < ? AND ended_at AND rerun_of IS NULL AND EXISTS (
            SELECT 1 FROM suite_cases WHERE run = id AND (path, replay_of) IN (
                SELECT path, replay_of FROM suite_cases WHERE run = ?))"""
        values = [run.name, run.started_at, run.id]
        if run.rerun_of:
            where, values = "id = ?", [run.rerun_of]
        return next(iter(await self._store.run(lambda db: self._read(db, where, values, 1))), None)

    async def sessions(self, run: SuiteRun) -> dict[str, SessionRecord]:
        """By id, those of its sessions that have not been deleted."""
        ids = json.dumps([session for case in run.cases for session in case.sessions])
        query = "SELECT * FROM sessions WHERE id IN (SELECT value FROM json_each(?))"
        return await self._store.run(
            lambda db: {r["id"]: rows.read_session(r) for r in db.query(query, [ids])}
        )

    async def steps_under_way(self) -> dict[str, tuple[int, str]]:
        """By serial, the number and the title of the step that each running phone is at."""
        query = """SELECT device, max(number), title FROM sessions JOIN steps ON session = id
            WHERE status = 'running' GROUP BY id"""
        return await self._store.run(
            lambda db: {serial: (n, title) for serial, n, title in db.execute(query)}
        )

    async def delete(self, run: SuiteRun) -> None:
        """Its sessions stay."""
        if not run.ended_at:
            raise BadInput(tr("A run is going on. Stop it first."))

        def delete(db: "Database") -> None:
            with transaction(db):
                db.execute("DELETE FROM suite_runs WHERE id = ?", [run.id])

        await self._store.run(delete)

    def _read(
        self, db: "Database", where: str, values: list[str], limit: int, known: Sequence[SuiteRun] = ()
    ) -> list[SuiteRun]:
        self._mark_interrupted(db)
        query = f"SELECT * FROM suite_runs WHERE {where} ORDER BY started_at DESC, rowid DESC LIMIT {limit:d}"
        ended = {run.id: run for run in known if run.ended_at}
        found = [ended.get(r["id"]) or SuiteRun(**_from_row(r, SuiteRun)) for r in db.query(query, values)]
        for run in (run for run in found if run.id not in ended):
            own = db.query("SELECT * FROM suite_cases WHERE run = ? ORDER BY number", [run.id])
            run.cases = [SuiteCase(**_from_row(row, SuiteCase)) for row in own]
        return found

    def _mark_interrupted(self, db: "Database") -> None:
        for (run,) in db.execute("SELECT id FROM suite_runs WHERE ended_at IS NULL").fetchall():
            lock = self._store.running_lock(run)
            with contextlib.suppress(Timeout, OSError):
                with lock, transaction(db):
                    db.execute(
                        "UPDATE suite_cases SET status = 'interrupted', message = ? "
                        "WHERE run = ? AND status IN (?, ?)",
                        [tr("Tapdeck ended before the run did."), run, *UNFINISHED],
                    )
                    db.execute(
                        "UPDATE suite_runs SET ended_at = coalesce(ended_at, started_at) WHERE id = ?", [run]
                    )
                Path(lock.lock_file).unlink(missing_ok=True)


def write_run(db: "Database", run: SuiteRun, cases: list[SuiteCase]) -> None:
    """The run's own row, and these of its cases."""
    with transaction(db):
        own = _to_row(run)
        del own["cases"]
        db.table("suite_runs").upsert(own, pk="id")
        for case in cases:
            row = {"run": run.id, **_to_row(case)}
            marks = ", ".join("?" * len(row))
            db.execute(
                f"INSERT OR REPLACE INTO suite_cases ({', '.join(row)}) VALUES ({marks})", [*row.values()]
            )


def _to_row(record: SuiteRun | SuiteCase) -> dict[str, Any]:
    return {k: json.dumps(v, ensure_ascii=False) if k in _JSON else v for k, v in vars(record).items()}


def _from_row(row: dict[str, Any], record: type) -> dict[str, Any]:
    known = {f.name for f in fields(record)}
    return {k: json.loads(v) if k in _JSON else v for k, v in row.items() if k in known}
