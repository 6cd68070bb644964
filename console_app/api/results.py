"""What the Python API gives back. Later releases may add fields."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from PIL.Image import Image

from console_app.api.blocking import complete
from console_app.errors import TapdeckError
from console_app.flows.codegen import NewCase
from console_app.flows.recording import logged_screen
from console_app.reports.results import CaseResult
from console_app.session.observation import Observation
from console_app.session.session import Session
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.records import PASSING, StepRecord
from console_app.store.status_text import remembered_count, verification_counts
from tapdeck_agents.actions import Action

T = TypeVar("T")
#: A screen of a session that is running, or its session's id and its number in the log.
_Source = Observation | tuple[str, int | None] | Callable[[], Image] | None


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a session, with secrets as names. Its words are those of docs/database.md."""

    number: int
    title: str
    #: What was proposed, and what was allowed. A flow's check or command has neither.
    proposal: Action | None
    action: Action | None
    #: The name of the element that it went to.
    target: str
    reasoning: str
    #: Why the risk rules wanted a person, if they did.
    risk: str
    decision: str
    hint: str
    outcome: str
    note: str
    verification: str
    #: A flow's file and line.
    place: str
    _before: _Source = field(default=None, repr=False, compare=False)
    _after: _Source = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, step: StepRecord, before: _Source, after: _Source = None, **changes: str) -> Self:
        same = ("number", "title", "proposal", "action", "reasoning", "risk", "decision", "hint")
        values: dict[str, Any] = {
            name: getattr(step, name) for name in (*same, "outcome", "verification", "place")
        }
        target = step.shown[1]
        values |= {"target": target.name if target else "", "note": step.note or step.problem}
        values.update(changes)
        return cls(**values, _before=before, _after=after)

    @property
    def before(self) -> Image | None:
        """The screenshot that it was proposed on."""
        return _picture(self._before)

    @property
    def after(self) -> Image | None:
        return _picture(self._after)


class StepFailed(TapdeckError, AssertionError):
    """An action was not performed, a check did not hold, or the app crashed."""

    exit_code = 1

    def __init__(self, message: str, step: Step | None = None) -> None:
        super().__init__(message)
        self.step = step


@dataclass(frozen=True, kw_only=True)
class Result:
    """How a run ended. It is true only if it is `ok`."""

    #: Its id in the log. It is empty for a folder's case that never began.
    session: str
    #: The words of `--json`: see docs/command-line.md.
    status: str
    reason: str
    message: str
    #: What the agent gave with "done".
    answer: str
    #: The phone's serial.
    device: str
    model_calls: int
    #: The app's crashes and ANRs: a line of summary, then the top of the stack.
    crashes: tuple[str, ...] = ()
    #: How many steps had an effect that could not be read, and how many had another than was asked for.
    unverified: int = 0
    altered: int = 0
    #: How many steps came from memory.
    remembered: int = 0
    #: A case's file.
    path: str = ""

    def __bool__(self) -> bool:
        return self.ok

    @property
    def ok(self) -> bool:
        """Done, passed, healed or flaky."""
        return self.status in ("done", *PASSING)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """They are read from the log when they are first wanted."""
        steps = _from_log(lambda sessions: sessions.steps(self.session, prompts=False))
        return tuple(Step.of(s, (self.session, s.before), (self.session, s.after)) for s in steps)


def session_result(session: Session) -> Result:
    counts = verification_counts(session.log.steps)
    return Result(
        session=session.record.id,
        device=session.record.device,
        model_calls=session.log.usage.calls,
        remembered=remembered_count(session.log.steps),
        crashes=tuple(session.log.masked_session().crashes),
        **vars(session.result),
        unverified=counts["unverified"],
        altered=counts["altered"],
    )


def case_result(case: CaseResult) -> Result:
    last, counts = case.last, verification_counts(case.doubtful)
    return Result(
        session=last.id if last else "",
        device=last.device if last else "",
        model_calls=case.model_calls,
        crashes=tuple(last.crashes if last else ()),
        **vars(case.result),
        unverified=counts["unverified"],
        altered=counts["altered"],
        path=case.path,
    )


@dataclass(frozen=True)
class FolderResult:
    """How a folder's cases came out. It is true only if it is `ok`."""

    #: The worst of theirs.
    status: str
    results: tuple[Result, ...]

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    @property
    def ok(self) -> bool:
        return self.status in PASSING


@dataclass(frozen=True)
class SavedCase:
    """A case that has been written."""

    path: Path
    #: What its author should look at.
    warnings: tuple[str, ...]
    #: The names of the secrets that it needs.
    secrets: tuple[str, ...]

    @classmethod
    def of(cls, path: Path, case: NewCase) -> Self:
        return cls(path, tuple(case.warnings), tuple(case.secrets))


@dataclass(frozen=True)
class BenchmarkResult:
    """A run of a benchmark, as docs/benchmarks.md describes its files."""

    folder: Path
    #: The summary in run.json.
    summary: dict[str, Any]
    #: The latest line of results.jsonl for each task and round.
    tasks: tuple[dict[str, Any], ...]


def _picture(source: _Source) -> Image | None:
    if isinstance(source, Observation):
        return source.redacted().picture().copy()
    if isinstance(source, tuple):
        screen = _from_log(lambda sessions: logged_screen(sessions, *source))
        return screen.picture if screen else None
    return source() if source else None


def _from_log(read: Callable[[Sessions], Awaitable[T]]) -> T:
    async def reading() -> T:
        with closing(Store()) as store:
            return await read(Sessions(store))

    return complete(reading())
