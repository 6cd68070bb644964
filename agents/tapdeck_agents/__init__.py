"""Agents: given a screen and an instruction, propose one action.

Only the names in ``__all__`` are public. Every submodule is private and may change in any release.
"""

from tapdeck_agents.actions import Done, Fail, Key, LongPress, Open, Swipe, Tap, Type, Wait
from tapdeck_agents.agent import Proposal, Turn
from tapdeck_agents.screen import Screen

__all__ = [
    "Done",
    "Fail",
    "Key",
    "LongPress",
    "Open",
    "Proposal",
    "Screen",
    "Swipe",
    "Tap",
    "Turn",
    "Type",
    "Wait",
]
