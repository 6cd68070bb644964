"""The ZTE contest as a benchmark: reads its cases, and scores them by its checker's exact rules."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import regex

from console_app.benchmarks.base import Benchmark, BenchmarkKind, Judgement, SourceField, Task, read_json
from console_app.benchmarks.results import TaskResult
from console_app.benchmarks.scores import share
from console_app.config.files import find_file
from console_app.device.recorded import RecordedScreens, Walk
from console_app.errors import BadInput
from console_app.session.results import RunResult
from console_app.session.session import Session
from tapdeck_agents.actions import Action, Done, Drag, Fail, Flick, Open, Swipe, Tap, Type, on_screen
from tapdeck_agents.agent import Agent, Proposal, Turn
from tapdeck_agents.dialects.contest import in_contest_words
from tapdeck_agents.language import tr, tr_noop
from tapdeck_agents.pictures import Size

ACTIONS = ("CLICK", "SCROLL", "TYPE", "OPEN", "COMPLETE")
PATTERN = "正则"
_DEGREES = 10
#: In the 0 to 1000 space, so whole numbers must be equal.
_PRECISE = 0.14


def can_match(action: str, wanted: Mapping[str, Any]) -> bool:
    """False for a move that is unknown or miswritten, which would fail every model in silence."""
    if action == "CLICK" or (action == "SCROLL" and "x" in wanted):
        ranges = (wanted.get("x"), wanted.get("y"))
        if not all(
            isinstance(r, list) and [isinstance(n, int | float) for n in r] == [True] * 2 for r in ranges
        ):
            return False
        # A scroll's pairs are its start and its end, in either order.
        return action == "SCROLL" or all(wanted[axis][0] < wanted[axis][1] for axis in "xy")
    if action in ("TYPE", "OPEN"):
        return isinstance(wanted.get("text" if action == "TYPE" else "app"), str)
    return action in ACTIONS


def matches(action: str, given: Mapping[str, Any], wanted_action: str, wanted: Mapping[str, Any]) -> bool:
    try:
        return action == wanted_action and action in ACTIONS and _fits(action, given, wanted)
    except (TypeError, ValueError, LookupError, AttributeError, TimeoutError, regex.error):
        return False


def _fits(action: str, given: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    if action == "CLICK":
        pairs = zip(given["point"], (wanted["x"], wanted["y"]), strict=True)
        inside = [low < value < high for value, (low, high) in pairs]
        return all(inside)
    if action == "TYPE" and PATTERN in wanted["text"]:
        pattern = wanted["text"].replace(f"{PATTERN} ", "")
        return bool(regex.match(pattern, given.get("text", ""), timeout=1))
    if action == "TYPE":
        return bool(given.get("text", "") == wanted["text"])
    if action == "OPEN":
        return bool(given.get("app_name", "") == wanted["app"])
    return action == "COMPLETE" or _scrolls_alike(given, wanted)


def _scrolls_alike(given: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    (x, y), (x2, y2), precise = given["start_point"], given["end_point"], wanted.get("is_precise")
    if "x" not in wanted:
        return True
    start, end = zip(wanted["x"], wanted["y"], strict=True)
    if precise:
        return max(math.dist((x, y), start), math.dist((x2, y2), end)) < _PRECISE
    if precise is not False:
        return True
    ours, theirs = complex(x2 - x, y2 - y), complex(end[0] - start[0], end[1] - start[1])
    if not ours or not theirs:
        return True
    turn = ours / theirs
    return abs(math.degrees(math.atan2(turn.imag, turn.real))) < _DEGREES


END = "#"


@dataclass(frozen=True)
class CaseMove:
    """One action that a contest case accepts, and the state that it leads to."""

    action: str
    params: dict[str, Any]
    next: str


class CaseWalk(Walk):
    """A contest case's screens. As in the contest's default mode, a miss goes on along the first move."""

    def __init__(self, folder: Path, states: dict[str, list[CaseMove]]) -> None:
        self._folder = folder
        self._states = states
        self.place = first_state(states)
        #: Each state that was answered, and whether rightly.
        self.marks: list[tuple[str, bool]] = []
        #: A contest agent's own words for the next action, which are checked in its place, unrounded.
        self.verbatim: tuple[Action | None, tuple[str, dict[str, Any]]] | None = None

    @property
    def moves(self) -> list[CaseMove]:
        return self._states[self.place]

    def picture(self) -> Path:
        return picture_of(self._folder, self.place)

    def act(self, action: Action | None, size: Size | None) -> str:
        if isinstance(action, Drag):  # The contest has one word for any stroke.
            action = Swipe(action.x, action.y, action.x2, action.y2)
        said = self.verbatim[1] if self.verbatim and self.verbatim[0] == action else in_contest_words(action)
        moves, self.verbatim = self.moves, None
        hit = next((move for move in moves if matches(*said, move.action, move.params)), None)
        self.marks.append((self.place, hit is not None))
        note = (
            tr("Right.")
            if hit
            else tr("Wrong. The case accepts: {moves}", moves="; ".join(map(_words, moves)))
        )
        following = (hit or moves[0]).next
        self.over = following == END
        self.place = self.place if self.over else following
        return note


def first_state(states: dict[str, list[CaseMove]]) -> str:
    return next((state for state in ("0-0", "1-1") if state in states), "0")


def picture_of(folder: Path, state: str) -> Path:
    if path := find_file(folder, f"{state}.png") or find_file(folder, f"{state}.jpg"):
        return path
    raise BadInput(
        tr("{folder} has no {state}.png or {state}.jpg. Add the picture.", folder=folder, state=state)
    )


def _words(move: CaseMove) -> str:
    shown = (f"{name} {value}" for name, value in move.params.items() if not name.endswith("_real"))
    return " ".join((move.action, *shown))


class CaseOracle:
    """The agent that answers each state with its first possible move. It tests the case, not a model."""

    def __init__(self, walk: CaseWalk) -> None:
        self._walk = walk

    async def propose(self, turn: Turn) -> Proposal:
        for move in self._walk.moves:
            try:
                action = _made(move)
            except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
                continue
            if matches(*in_contest_words(action), move.action, move.params):
                return Proposal(action)
        return Proposal(Fail(tr("No move of this state can be made.")))


def _made(move: CaseMove) -> Action:
    params = move.params
    if move.action == "CLICK":
        return Tap(*(on_screen(sum(params[axis]) / 2) for axis in "xy"))
    if move.action == "SCROLL" and "x" in params:
        (x, x2), (y, y2) = params["x"], params["y"]
        return Swipe(*map(on_screen, (x, y, x2, y2)))
    if move.action == "TYPE":
        # The usual pattern only allows more text around the words.
        text = params["text"]
        return Type(text.replace("正则 ", "").replace(".*", "") if "正则" in text else text)
    if move.action == "OPEN":
        return Open(str(params["app"]))
    return Flick("up") if move.action == "SCROLL" else Done()


#: The contest allows a step for each state whose name is a number, and counts running out as no failure.
MOST_STEPS, _WITH_NO_NUMBERS = 45, 20


@dataclass(kw_only=True)
class ContestCase(Task):
    """One case of the ZTE contest as a task."""

    folder: Path
    states: dict[str, list[CaseMove]] = field(default_factory=dict)

    def files(self) -> list[Path]:
        return [picture_of(self.folder, state) for state in self.states]

    def screens(self, seed: str) -> RecordedScreens:
        return RecordedScreens("contest", self.id, CaseWalk(self.folder, self.states))

    def oracle(self, screens: RecordedScreens) -> Agent:
        assert isinstance(screens.walk, CaseWalk)
        return CaseOracle(screens.walk)

    async def judge(self, session: Session, result: RunResult, folder: Path) -> Judgement:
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


class ContestBenchmark(Benchmark):
    """A folder of contest cases as a benchmark."""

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

    def figures(self, results: Sequence[TaskResult]) -> dict[str, Any]:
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


def _states(file: Path, data: dict[str, Any], warnings: list[str]) -> dict[str, list[CaseMove]]:
    """Only those that can be reached, so that a leftover does no harm."""
    states: dict[str, list[CaseMove]] = {}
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
            CaseMove(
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


KIND = BenchmarkKind(
    "contest",
    tr_noop("Contest cases"),
    tr_noop("The ZTE contest's cases: folders of screenshots, each with a ref.json. No phone is needed."),
    (SourceField("folder", tr_noop("Folder of cases"), "DIR", "folder"),),
    lambda given, _: ContestBenchmark(Path(given["folder"]).expanduser()),
)
