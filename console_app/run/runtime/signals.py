"""Notices a run that is going nowhere. It goes by screens as well as actions, so a long scroll is no loop."""

import math
from collections import deque
from dataclasses import dataclass, field

from console_app.device.motion import Shades, differs_at_all, fine_print
from console_app.run.looking import View
from console_app.run.recheck import steady
from tapdeck_agents.actions import Action, Drag, Flick, Press, Swipe, Type, Wait, points
from tapdeck_agents.describe import describe, heading
from tapdeck_agents.language import tr
from tapdeck_agents.target import target_of

_WINDOW = 24
_LONGEST_CYCLE = 8
#: Actions in a row that change nothing. Waiting for a slow page counts half.
_STALL = 3
#: In the 0 to 1000 space.
_SAME_POINT = 30


@dataclass(frozen=True)
class Signal:
    #: "repeat", "cycle", "revisit" or "stall".
    name: str
    detail: str


@dataclass(frozen=True, eq=False)
class Act:
    """An action, as far as it matters whether two are the same."""

    action: Action
    target: str = ""
    element: tuple[object, ...] | None = None

    @classmethod
    def on(cls, action: Action, view: View) -> "Act":
        target = target_of(action, view.tree)
        small = target and target.element.box.share < 0.15
        return cls(
            action,
            target.name if target else "",
            (target.name, target.element.box) if target and small else None,
        )

    @property
    def words(self) -> str:
        return describe(self.action, self.target)

    def same(self, other: "Act") -> bool:
        one, two = self.action, other.action
        if one.kind != two.kind:
            return False
        if isinstance(one, Swipe | Flick):
            return heading(*points(one)) == heading(*points(two))
        if isinstance(one, Press) and self.element and other.element:
            return self.element == other.element
        if isinstance(one, Press | Drag):
            return all(math.dist(a, b) <= _SAME_POINT for a, b in zip(points(one), points(two), strict=True))
        return isinstance(one, Wait) or one == two


@dataclass(frozen=True, eq=False)
class _Screen:
    app: str
    rows: int | None
    shades: Shades = field(repr=False)

    def same(self, other: "_Screen") -> bool:
        trees_agree = self.rows is None or other.rows is None or self.rows == other.rows
        return self.app == other.app and trees_agree and not differs_at_all(self.shades, other.shades)


@dataclass(frozen=True)
class _Move:
    before: _Screen
    act: Act
    changed: bool


class Signals:
    """Comparing pictures takes milliseconds, so call it off the event loop."""

    def __init__(self) -> None:
        self._moves: deque[_Move] = deque(maxlen=_WINDOW)

    def forget(self) -> None:
        self._moves.clear()

    def before(self, act: Act, view: View) -> Signal | None:
        """Whether doing this next would only go round again."""
        moves, here = list(self._moves), _screen(view)
        if isinstance(act.action, Wait):
            return None
        again = [n for n, move in enumerate(moves) if move.act.same(act) and move.before.same(here)]
        # A round that showed anything new, such as a higher count on another screen, got somewhere.
        if len(again) >= 2 and all(
            any(move.before.same(old.before) for old in moves[: again[-1]]) for move in moves[again[-1] :]
        ):
            length = len(moves) - again[-1]
            if length == again[-1] - again[-2] == 1:
                return Signal(
                    "repeat", tr("{action} has been done twice here, and changed nothing", action=act.words)
                )
            if length == again[-1] - again[-2] <= _LONGEST_CYCLE:
                return Signal(
                    "cycle",
                    tr("the same {count} actions have gone round twice, back to this screen", count=length),
                )
            return Signal(
                "revisit", tr("the run has left this screen twice by {action}, and is back", action=act.words)
            )
        # Text that is typed again and again piles up, so the screens differ though nothing is gained.
        acts = [*(move.act for move in moves), act]
        for length in range(1, _LONGEST_CYCLE // 2 + 1) if isinstance(act.action, Type) else ():
            recent = acts[-(3 * length + 1) :]
            if len(recent) > 3 * length and all(
                a.same(b) for a, b in zip(recent, recent[length:], strict=False)
            ):
                return Signal(
                    "cycle", tr("{action} keeps coming round, with the same steps between", action=act.words)
                )
        return None

    def after(self, act: Act, before: View, after: View) -> tuple[bool, Signal | None]:
        """Note a performed action. Returns whether the screen changed, and a stall if there is one."""
        was = _screen(before)
        self._moves.append(_Move(was, act, changed := not was.same(_screen(after))))
        idle = 0.0
        for move in reversed(self._moves):
            if move.changed:
                break
            idle += 0.5 if isinstance(move.act.action, Wait) else 1
        return changed, Signal(
            "stall", tr("the last actions have all left the screen as it was")
        ) if idle >= _STALL else None


def _screen(view: View) -> _Screen:
    rows = (
        None
        if view.tree is None
        else hash(
            tuple(
                (
                    e.cls,
                    e.id,
                    steady(e.text),
                    steady(e.description),
                    e.checked,
                    e.selected,
                    e.focused,
                    e.enabled,
                )
                for e in view.tree.content
            )
        )
    )
    return _Screen(view.app, rows, fine_print(view.frame))
