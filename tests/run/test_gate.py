"""What the gate sends when the phone is slow, or a field takes text in its own way."""

from unittest.mock import AsyncMock

import pytest

from console_app.device.base import Inspection
from console_app.errors import ActionFailed
from console_app.run.gate import Gate
from console_app.run.secrets import Secrets
from tapdeck_agents.actions import LongPress, Type
from tests.support.clock import FastClock
from tests.support.screens import APP, label, node, tree, view

FIELD = node((100, 300, 900, 360), cls="EditText", text="", focused=True)


def phone():
    return AsyncMock(lag=0, **{"take.return_value": None})


async def test_a_hold_is_timed_from_when_the_finger_is_down():
    clock, device, times = FastClock(), phone(), {}

    async def touch(phase, *_, landscape):
        await clock.sleep(3 if phase == "down" else 0)
        times[phase] = clock.now()

    device.touch = touch
    await Gate(device, clock, Secrets()).perform(LongPress(500, 500), view())
    assert times["up"] - times["down"] >= 0.6


async def test_a_code_that_submits_itself_is_not_entered_again():
    device, before = phone(), view(FIELD, label("Enter the code", 100))
    gate = Gate(device, FastClock(), Secrets())
    device.inspect.return_value = Inspection(APP, tree(FIELD, label("Wrong code", 100)))
    assert "the screen has changed" in await gate.perform(Type("123456"), before)
    device.type_keys.assert_not_called()
    device.inspect.return_value = Inspection(APP, before.tree)
    with pytest.raises(ActionFailed):
        await gate.perform(Type("123456"), before)
    device.type_keys.assert_called_once()
