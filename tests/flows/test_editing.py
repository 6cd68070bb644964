from pathlib import Path

import pytest

from console_app.errors import BadInput
from console_app.flows.editing import outline, with_selector, with_variable
from console_app.flows.parser import read_flow
from tests.support.flows import expand
from tests.support.shared import shared

TEXT = """\
# About the case
appId: a.b  # the app
---
# First
- launchApp

# Second
- tapOn:  # why
    # how
    id: "old#1"  # which
    index: 0
    optional: false
- retry:
    commands:
      - tapOn: Next
      - inputText: 'say "hi"'  # greeting
# The end
"""


def test_real_flows_come_apart_and_together_unchanged():
    paths = list(shared("maestro").rglob("*.y*ml"))
    assert len(paths) >= 230
    for path in paths:
        text = path.read_text(encoding="utf-8")
        parts = outline(text)
        flow = read_flow(path)
        assert flow.problems or len(parts.steps) == len(flow.commands), path
        assert parts.text.rstrip().splitlines() == text.rstrip().splitlines(), path


def test_a_new_selector_keeps_the_other_keys_and_every_comment():
    text = with_selector(
        with_selector(TEXT, 15, {"id": "next"}), 8, {"text": "Pay (now)", "below": {"text": "Total"}}
    )
    _, tap, retry = read_flow(Path("x.yaml"), text).commands
    assert tap.args == {"text": "Pay (now)", "below": {"text": "Total"}, "optional": "false"}
    assert [command.args for command in retry.inner] == [{"id": "next"}, {"text": 'say "hi"'}]
    assert all(f"# {words}" in text for words in ("why", "how", "which", "Second", "greeting", "The end"))


def test_a_value_becomes_a_variable_with_itself_as_the_default():
    parts = outline(TEXT).spliced(0, 1, "- inputText: 'say \"hi\"'  # first")
    edited = with_variable(with_variable(parts, 0, "WORDS"), 2, "PIN", secret=True)
    flow = read_flow(Path("x.yaml"), edited.text)
    assert edited.steps[0] == '- inputText: "${WORDS}"  # first\n'
    assert (flow.problems, list(flow.env)) == ([], ["WORDS"])
    assert [expand(flow.env["WORDS"], given) for given in ({}, {"WORDS": "x"})] == ['say "hi"', "x"]
    with pytest.raises(BadInput, match="already has"):
        with_variable(edited, 2, "WORDS")
