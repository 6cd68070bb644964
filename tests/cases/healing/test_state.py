"""The right control in the wrong state: a tap would not do the same job."""

import pytest

from tests.cases.healing.scenes import blind, healed, page
from tests.support.screens import button, node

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


def box(checked):
    return page(button("Send reports", checkable=True, checked=checked))


def row(checked, **switch):
    inside = node((800, 810, 880, 850), cls="Switch", checkable=True, checked=checked, **switch)
    name = node((100, 800, 600, 860), text="Send reports")
    return page(node((100, 800, 900, 860), name, inside, cls="LinearLayout", clickable=True))


@pytest.mark.parametrize("screen", [box, row])
@pytest.mark.parametrize(("was", "state"), [(False, "on"), (True, "off")])
def test_a_toggle_that_would_flip_the_other_way_is_refused(screen, was, state):
    assert healed(screen(was), LOW, screen(was)).found
    healing = healed(screen(was), LOW, screen(not was))
    assert (healing.found, healing.reason) == (None, f"“Send reports” is already {state}")
    assert healing.candidates[0].name == "Send reports"


def test_a_row_is_found_whatever_the_state_of_a_switch_that_takes_its_own_taps():
    assert healed(row(False, clickable=True), LOW, row(True, clickable=True)).found
