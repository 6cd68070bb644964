"""Puts a stored suite run in words, makes its results for a report, and compares it with another."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from typing import cast

from console_app.reports.results import CaseResult
from console_app.session.results import RunResult
from console_app.session.secrets import placeholder
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.records import PASSING, ROW, SessionRecord, Status
from console_app.store.status_text import StatusText, Tone, session_state, status_state, tally
from console_app.store.suite_runs import UNFINISHED, SuiteCase, SuiteRun, SuiteRuns
from tapdeck_agents.language import tr, tr_noop

#: A case is slower when it takes both so many times as long, and so many seconds more.
SLOWER_TIMES, SLOWER_SECONDS = 1.5, 2.0
#: In the order in which they are listed.
_CHANGES: dict[str, tuple[Tone, str]] = {
    "newly_failing": ("bad", tr_noop("Newly failing")),
    "still_failing": ("bad", tr_noop("Still failing")),
    "no_result": ("edited", tr_noop("No result")),
    "flaky": ("edited", tr_noop("Flaky")),
    "slower": ("edited", tr_noop("Slower")),
    "unknown_row": ("edited", tr_noop("Perhaps another row")),
    "fixed": ("good", tr_noop("Fixed")),
    "new": ("neutral", tr_noop("First result")),
    "absent": ("neutral", tr_noop("Not in this run")),
}


@dataclass(frozen=True)
class Change:
    """How one case differs between an earlier run and a later one."""

    kind: str
    name: str
    before: SuiteCase | None
    after: SuiteCase | None
    #: In words, those of the earlier run and of the later. They name the phones, if there are several.
    outcomes: tuple[str, str]

    @property
    def state(self) -> StatusText:
        tone, words = _CHANGES[self.kind]
        return StatusText(tone, tr(words))


def compare(before: SuiteRun, after: SuiteRun) -> list[Change]:
    """Cases that are as they were are left out unless they still fail, as are passes that a rerun skips."""
    phones = before.phones | after.phones
    named = phones if len(phones) > 1 else {}
    changes = [
        Change(kind, case.name, old, new, (_outcome_words(old, named), _outcome_words(new, named)))
        for old, new in _pairs(before, after)
        if (case := new or old)
        and (kind := _change(old, new, unknown_row=bool(old and _is_unkept(before.row(old)))))
        and not (kind == "absent" and after.rerun_of and case.status in PASSING)
    ]
    return sorted(changes, key=lambda change: list(_CHANGES).index(change.kind))


def _pairs(before: SuiteRun, after: SuiteRun) -> list[tuple[SuiteCase | None, SuiteCase | None]]:
    """A row is known by its values, or by its number if they were not kept.

    A case that ran on several phones is paired by its phone, or else by that phone's place in the run.
    """

    def key(run: SuiteRun, case: SuiteCase, row_by: str, phone_by: str) -> tuple[object, ...]:
        row = run.row(case)
        numbered = row_by == "number" or not row or _is_unkept(row)
        which = case.variables.get(ROW) if numbered else frozenset(row.items())
        return case.path, case.replay_of, which, getattr(case, phone_by, None)

    old = {case.number: case for case in before.cases}
    earlier: dict[int, SuiteCase] = {}
    for by in product(("number", "values"), ("device", "shard", "")):
        left = defaultdict(list)
        for case in old.values():
            left[key(before, case, *by)].append(case)
        for case in (case for case in after.cases if case.number not in earlier):
            fitting = (one for one in left[key(after, case, *by)] if one.number in old)
            if match := next((one for one in fitting if _may_be(before.row(one), after.row(case))), None):
                earlier[case.number] = old.pop(match.number)
    return [*((earlier.get(case.number), case) for case in after.cases), *((c, None) for c in old.values())]


def _is_unkept(row: dict[str, str]) -> bool:
    return bool(row) and all(value == placeholder(name) for name, value in row.items())


def _may_be(one: dict[str, str], other: dict[str, str]) -> bool:
    return all(one[n] == other[n] or placeholder(n) in (one[n], other[n]) for n in one.keys() & other.keys())


def _change(before: SuiteCase | None, after: SuiteCase | None, *, unknown_row: bool) -> str:
    if after is None:
        return "absent"
    was = before.status if before else ""
    if after.status == "failed":
        return "still_failing" if was == "failed" else "newly_failing"
    if after.status not in PASSING:
        return "no_result"
    if after.status == "flaky":
        return "flaky"
    if was == "failed":
        return "unknown_row" if unknown_row else "fixed"
    if before is None or was not in PASSING:
        return "new"
    slower = after.seconds >= max(before.seconds * SLOWER_TIMES, before.seconds + SLOWER_SECONDS)
    return "slower" if slower and len(after.sessions) <= 1 else ""


def case_state(case: SuiteCase, session: SessionRecord | None = None) -> StatusText:
    if case.status == "waiting":
        return StatusText("neutral", tr("Waiting", "case"))
    return session_state(session) if session else status_state(case.status)


def case_message(case: SuiteCase, session: SessionRecord | None) -> str:
    return session.message if session else tr("Its session was deleted.") if case.session else case.message


def _outcome_words(case: SuiteCase | None, phones: dict[str, str]) -> str:
    if case is None:
        return "–"
    return " · ".join(filter(None, (case_state(case).words, seconds_words(case), phones.get(case.device))))


def seconds_words(case: SuiteCase) -> str:
    return tr("{seconds:.1f} s", seconds=case.seconds) if case.sessions else ""


def rerun_words(run: SuiteRun | None) -> str:
    """So that nobody takes a rerun's result for the suite's."""
    if not (run and run.rerun_of):
        return ""
    said = [tr("This is a rerun, with only what did not pass in suite run {id}.", id=run.rerun_of)]
    for phone in run.options.get("missed", ()):
        said.append(tr("Nothing ran on {phone}, where a case had failed.", phone=phone))
    return " ".join(said)


def run_time(run: SuiteRun) -> str:
    return f"{datetime.fromisoformat(run.started_at).astimezone():%Y-%m-%d %H:%M}"


def run_tally(run: SuiteRun) -> str:
    counts = tally(case.status for case in run.finished)
    if run.ended_at:
        return counts
    done = tr("{done} of {total} done", done=len(run.finished), total=len(run.cases))
    return f"{done} · {counts}" if counts else done


def run_facts(run: SuiteRun) -> str:
    return " · ".join([run_time(run), *run.builds, *run.phones.values(), *run.values])


async def results_of(run: SuiteRun, store: Store) -> list[CaseResult]:
    """For the reports. A case that has yet to end counts as one that could not run."""
    sessions, results = await SuiteRuns(store).sessions(run), []
    for case in run.cases:
        last = sessions.get(case.session)
        result = RunResult(cast(Status, case.status), case.reason, case_message(case, last))
        if case.status in UNFINISHED:
            result = RunResult("could_not_run", "", tr("It had not ended when this report was made."))
        steps = await Sessions(store).steps(last.id, prompts=False) if last else []
        results.append(
            CaseResult(
                case.name,
                case.path,
                result,
                [sessions[attempt] for attempt in case.sessions if attempt in sessions],
                case.seconds,
                case.steps,
                case.model_calls,
                [step for step in steps if step.doubtful],
                case.tags,
                case.properties,
                case.shard,
            )
        )
    return results
