"""Some models name a field and its text in one reply. That is two actions, so the tap goes first."""

from __future__ import annotations

from tapdeck_agents.actions import Tap
from tapdeck_agents.agent import PERFORMED, Turn
from tapdeck_agents.dialects.base import Reading

_NEAR = 50


def focus_first(reading: Reading, turn: Turn) -> Reading:
    """The reading itself, or a tap on its field where the tree shows that the text would go elsewhere."""
    tree = turn.screen.tree
    if reading.field is None or tree is None:
        return reading
    x, y = reading.field
    under = tree.at(x, y)
    another_field = under is not None and under.editable and not under.focused
    if not another_field and (tree.field or tree.keyboard):
        return reading
    last = next((event.action for event in reversed(turn.history) if event.how in PERFORMED), None)
    # Some fields never report the focus, and would be tapped for ever.
    if isinstance(last, Tap) and max(abs(last.x - x), abs(last.y - y)) <= _NEAR:
        return reading
    return Reading(Tap(x, y), f"{reading.reasoning}\nThe field must be tapped before typing.".strip())
