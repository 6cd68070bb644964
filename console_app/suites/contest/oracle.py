"""Answers each state of a case with its first move that can be made. It tests the case, not a model."""

from console_app.suites.contest.checker import matches
from console_app.suites.contest.walk import CaseWalk, Move
from tapdeck_agents.actions import Action, Done, Fail, Flick, Open, Swipe, Tap, Type, on_screen
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.dialects.contest import in_contest_words
from tapdeck_agents.language import tr


class CaseOracle:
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


def _made(move: Move) -> Action:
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
