"""What the fault suite shares: its form, its seed, and the phone's inputs set against the log."""

import os
import random

import pytest

from tapdeck_agents.actions import Key, Open, Press, Stroke, Type

FULL = os.environ.get("TAPDECK_FAULTS", "").casefold() == "full"
SEED = os.environ.get("TAPDECK_FAULTS_SEED", "0")
full_only = pytest.mark.skipif(not FULL, reason="TAPDECK_FAULTS=full runs it")

#: Outcomes of a step whose input may have left for the phone.
SENT = ("intended", "performed", "cut_short", "failed")
_KEYS = {"back": 4, "home": 3, "enter": 66}


def seeded(*names):
    return random.Random(repr((SEED, *names)))


def received(phone):
    """One entry for each action that reached the phone, in order."""
    found = []
    for entry in list(phone.inputs):
        match entry:
            case "touch", "down", x, y:
                width, height = phone.display.size
                found.append(("touch", x * 1000 / width, y * 1000 / height))
            case ("text" | "key") as kind, value, *_:
                found.append((kind, value))
            case "launch", _:
                found.append(("launch",))
    return found


def logged(steps):
    """The same for the steps that the log says were sent, or were about to be."""
    found = []
    for step in (step for step in steps if step.outcome in SENT):
        action = step.action
        if isinstance(action, Press | Stroke):
            found.append(("touch", pytest.approx(action.x, abs=8), pytest.approx(action.y, abs=8)))
        elif isinstance(action, Type):
            found.append(("text", action.text))
        elif isinstance(action, Key):
            found.append(("key", _KEYS[action.key]))
        elif isinstance(action, Open) or step.source == "command":
            found.append(("launch",))
    return found
