"""A contest case's screens. As in the contest's default mode, a miss goes on along the first move."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from console_app.config.files import find_file
from console_app.device.frames import Size
from console_app.device.recorded import Walk
from console_app.errors import BadInput
from console_app.suites.contest.checker import matches
from tapdeck_agents.actions import Action
from tapdeck_agents.dialects.contest import in_contest_words
from tapdeck_agents.language import tr

END = "#"


@dataclass(frozen=True)
class Move:
    action: str
    params: dict[str, Any]
    next: str


class CaseWalk(Walk):
    def __init__(self, folder: Path, states: dict[str, list[Move]]) -> None:
        self._folder = folder
        self._states = states
        self.place = first_state(states)
        #: Each state that was answered, and whether rightly.
        self.marks: list[tuple[str, bool]] = []
        #: A contest agent's own words for the next action, which are checked in its place, unrounded.
        self.verbatim: tuple[Action | None, tuple[str, dict[str, Any]]] | None = None

    @property
    def moves(self) -> list[Move]:
        return self._states[self.place]

    def picture(self) -> Path:
        return picture_of(self._folder, self.place)

    def act(self, action: Action | None, size: Size | None) -> str:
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


def first_state(states: dict[str, list[Move]]) -> str:
    return next((state for state in ("0-0", "1-1") if state in states), "0")


def picture_of(folder: Path, state: str) -> Path:
    if path := find_file(folder, f"{state}.png") or find_file(folder, f"{state}.jpg"):
        return path
    raise BadInput(
        tr("{folder} has no {state}.png or {state}.jpg. Add the picture.", folder=folder, state=state)
    )


def _words(move: Move) -> str:
    shown = (f"{name} {value}" for name, value in move.params.items() if not name.endswith("_real"))
    return " ".join((move.action, *shown))
