"""The right control in the wrong state: a tap would not do the same job."""

import pytest

from tests.cases.healing.scenes import blind, healed, page
from tests.support.screens import button

LOW, HIGH = (500, 830), (100, 300, 500, 360)


@pytest.mark.parametrize("recorded", [lambda screen: screen, blind], ids=["tree", "no tree"])
def test_a_disabled_control_is_refused(recorded):
    healing = healed(recorded(page(button("Pay now"))), LOW, page(button("Pay now", enabled=False)))
    assert (healing.found, healing.reason) == (None, "“Pay now” is disabled")


def test_a_lookalike_does_not_stand_in_for_a_disabled_control():
    after = page(button("Pay", id="pay", enabled=False), button("Pay by card", HIGH))
    assert healed(page(button("Pay", id="pay")), LOW, after).found is None


def test_a_control_that_was_disabled_at_recording_too_is_found():
    assert healed(page(button("Pay", enabled=False)), LOW, page(button("Pay", HIGH, enabled=False))).found
