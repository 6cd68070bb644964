"""Finds and reads contest cases, and scores them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from console_app.device.recorded import RecordedScreens
from console_app.errors import BadInput
from console_app.run.ending import Ending
from console_app.run.session import Session
from console_app.suites.benchmark import Benchmark, Judgement, Task
from console_app.suites.contest.checker import can_match
from console_app.suites.contest.oracle import CaseOracle
from console_app.suites.contest.walk import END, CaseWalk, Move, first_state, picture_of
from console_app.suites.reading import read_json
from console_app.suites.results import Result
from console_app.suites.scores import share
from tapdeck_agents.agent import Agent
from tapdeck_agents.language import tr

#: The contest allows a step for each state whose name is a number, and counts running out as no failure.
MOST_STEPS, _WITH_NO_NUMBERS = 45, 20


@dataclass(kw_only=True)
class ContestCase(Task):
    folder: Path
    states: dict[str, list[Move]] = field(default_factory=dict)

    def screens(self, seed: str) -> RecordedScreens:
        return RecordedScreens("contest", self.id, CaseWalk(self.folder, self.states))

    def oracle(self, screens: RecordedScreens) -> Agent:
        assert isinstance(screens.walk, CaseWalk)
        return CaseOracle(screens.walk)

    async def judge(self, session: Session, ending: Ending, folder: Path) -> Judgement:
        assert isinstance(session.device, RecordedScreens)
        walk = session.device.walk
        assert isinstance(walk, CaseWalk)
        missed = [state for state, right in walk.marks if not right]
        details = {
            "total_steps": len(walk.marks),
            "passed_steps": len(walk.marks) - len(missed),
            "missed": missed,
        }
        if missed:
            return Judgement(False, tr("Wrong at state {states}.", states=", ".join(missed)), details)
        return Judgement(walk.over or len(walk.marks) >= self.max_steps, "", details)


class Contest(Benchmark):
    has_oracle = True

    def __init__(self, folder: Path) -> None:
        files = sorted(
            p for p in folder.rglob("*") if p.name.casefold() == "ref.json" and "__MACOSX" not in p.parts
        )
        if not files:
            raise BadInput(
                tr("{path} holds no ref.json. Give the folder of the contest's cases.", path=folder)
            )
        warnings: list[str] = []
        super().__init__(
            "contest", {"folder": str(folder.resolve())}, [_case(folder, f, warnings) for f in files]
        )
        self.warnings = warnings

    def figures(self, results: Sequence[Result]) -> dict[str, Any]:
        passed, steps = (
            sum(r.won for r in results),
            sum(r.details["total_steps"] for r in results if r.scored),
        )
        right = sum(r.details["passed_steps"] for r in results if r.scored)
        return {
            "total_cases": len(results),
            "passed_cases": passed,
            "case_accuracy": share(passed, len(results)),
            "total_steps": steps,
            "passed_steps": right,
            "step_accuracy": share(right, steps),
        }


def _case(root: Path, file: Path, warnings: list[str]) -> ContestCase:
    name = file.parent.relative_to(root).as_posix() if file.parent != root else root.resolve().name
    case = ContestCase(id=name, instruction="", max_steps=_WITH_NO_NUMBERS, folder=file.parent)
    try:
        data = read_json(file)
        overview = data.get("case_overview") if isinstance(data, dict) else None
        if not isinstance(overview, dict) or not isinstance(overview.get("instruction"), str):
            raise BadInput(tr("{path} has no instruction under case_overview. Add one.", path=file))
        case.instruction = overview["instruction"]
        case.groups = {"app": str(overview["app"])} if overview.get("app") else {}
        case.max_steps = min(MOST_STEPS, sum(map(str.isdigit, data)) or _WITH_NO_NUMBERS)
        case.states = _states(file, data, warnings)
        case.definition = repr(case.states)
    except BadInput as error:
        case.problem = str(error)
    return case


def _states(file: Path, data: dict[str, Any], warnings: list[str]) -> dict[str, list[Move]]:
    """Only those that can be reached, so that a leftover does no harm."""
    states: dict[str, list[Move]] = {}
    pending = [first_state(data)]
    while pending:
        if (state := pending.pop()) == END or state in states:
            continue
        written = data.get(state) if state != "case_overview" else None
        moves = [m for m in (written if isinstance(written, list) else [written]) if isinstance(m, dict)]
        if not moves:
            raise BadInput(
                tr(
                    "{path} leads to state {state}, which has no move. Add it, or correct next.",
                    path=file,
                    state=state,
                )
            )
        picture_of(file.parent, state)
        states[state] = [
            Move(
                str(m.get("action")),
                m["params"] if isinstance(m.get("params"), dict) else {},
                str(m.get("next", END)),
            )
            for m in moves
        ]
        pending += [move.next for move in states[state]]
        if unknown := [move.action for move in states[state] if not can_match(move.action, move.params)]:
            words = tr(
                "{path}, state {state}: no answer can match {action}. Correct the action or its params.",
                path=file,
                state=state,
                action=unknown[0],
            )
            if len(unknown) == len(moves):
                raise BadInput(words)
            warnings.append(words)
    return states
