"""Actions that press a control, though they are no tap on its label."""

from dataclasses import replace

import pytest

from console_app.config.risk_rules import RiskRules
from console_app.session.risk.rules import assess
from tapdeck_agents.actions import Swipe, Tap, Type
from tapdeck_agents.elements import Box
from tests.support.screens import button, node, view


def pauses(action, observation):
    return assess(action, observation, RiskRules()) is not None


@pytest.mark.parametrize(
    ("action", "risky"),
    [(Swipe(500, 830, 500, 830), True), (Swipe(500, 805, 500, 855), True), (Swipe(500, 830, 500, 300), False),
     (Type("milk\t "), True), (Type("oat milk\ttea"), False)],
)  # fmt: skip
def test_a_swipe_that_stays_on_a_button_presses_it_and_so_does_space(action, risky):
    field = node((100, 300, 900, 360), cls="EditText", hint="Note", focused=True)
    assert pauses(action, view(field, button("Pay now"))) == risky


def test_with_no_tree_a_tiny_swipe_is_a_blind_tap():
    assert [pauses(Swipe(500, 830, 500, end), view()) for end in (825, 300)] == [True, False]


def test_the_enter_key_of_a_keyboard_that_is_not_in_the_tree():
    field = node((100, 520, 800, 580), cls="EditText", hint="Message", text="hi", focused=True)
    chat = view(field, button("Send", (820, 520, 980, 580)))
    chat = replace(chat, tree=replace(chat.tree, keyboard=Box(0, 600, 1000, 1000)))
    assert [pauses(Tap(x, 930), chat) for x in (920, 500)] == [True, False]


def test_a_control_as_large_as_the_page():
    assert pauses(Tap(500, 500), view(node((0, 200, 1000, 900), text="Tap to pay $5", clickable=True)))
