"""What holds for every dialect: the round trip, and that no reply can break the reader."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapdeck_agents import actions as a
from tapdeck_agents.action_json import InvalidAction, from_json, to_json
from tapdeck_agents.dialects import DIALECTS, SPACES
from tests.agents.replies import INVALID, SENT, agrees, read
from tests.support.shared import shared

PIECES = [
    *"{}[]()\"':,=\\ \t\n15x", "kind", "action", '"action":', '"coordinate":', "[5, 6]", "click",
    "click(", "type(content='", "do(", 'text="', "finish(", "')", '")', "CLICK", "TYPE", "action:",
    "value:", "point:", "summary:", "POINT", "index", "Action: ", "Thought: ", "<think>", "</think>",
    "<tool_call>", "</tool_call>", "<answer>", "<function=click>", "<parameter=point>", "</parameter>",
    "```", "<|im_end|>", "${PIN}", "点",
]  # fmt: skip
jumble = st.lists(st.sampled_from(PIECES), min_size=1).map("".join)
n = st.integers(0, 1000)
words = st.text(min_size=1) | jumble
seconds = st.none() | st.integers(1, 9)
directions = st.sampled_from(list(a.DIRECTIONS))
actions = st.one_of(
    *(st.builds(press, n, n) for press in (a.Tap, a.DoubleTap)),
    *(st.builds(stroke, n, n, n, n) for stroke in (a.Swipe, a.Drag)),
    *(st.builds(speech, words) for speech in (a.Ask, a.Done, a.Fail)),
    st.builds(a.LongPress, n, n, seconds),
    st.builds(a.Flick, directions),
    st.builds(a.Flick, directions, n, n),
    st.builds(a.Type, words, st.booleans(), st.booleans()),
    st.builds(a.Key, st.sampled_from(a.KEYS + a.BUTTONS)),
    st.builds(a.Open, words.filter(str.strip)),
    st.builds(a.Wait, seconds),
)
every_dialect = pytest.mark.parametrize("name", DIALECTS)


def rows(name):
    return [json.loads(line) for line in shared(name).read_text(encoding="utf-8").split("\n") if line]


def test_real_replies_are_read_and_agree_with_their_own_parser():
    real = [row for row in rows("mobilepilot/raw_outputs.jsonl") if row["raw"].strip()]
    got = [read("qwen3-vl", row["raw"]) for row in real]
    assert sum(action != INVALID for action in got) >= 0.95 * len(real)
    for row, action in zip(real, got, strict=True):
        if row["upstream_point"]:
            assert [action.get("x"), action.get("y")] == row["upstream_point"], row["raw"]


def test_no_labelled_reply_changes_its_meaning_when_cut_short():
    for row in rows("replies.jsonl"):
        name, reply = row["dialect"], row["reply"]
        # Step-GUI's fields have no closing mark, so there only the endpoint can tell that a reply was cut.
        if "/ok-" in row["id"] and name != "step-gui":
            whole = read(name, reply, row["sent"]) | {"seconds": None}
            for length in range(len(reply)):
                cut = read(name, reply[:length], row["sent"])
                assert cut == INVALID or cut | {"seconds": None} == whole, reply[:length]


@given(actions)
def test_the_json_form_round_trips(action):
    assert from_json(json.loads(json.dumps(to_json(action)))) == action


def comparable(action):
    return to_json(action.path() if isinstance(action, a.Flick) else action) | {"seconds": None}


@every_dialect
@given(actions, st.sampled_from([None, *SPACES]), st.sampled_from([(560, 1260), (1484, 672)]), words)
def test_what_a_dialect_writes_it_reads_back(name, action, space, sent, thought):
    dialect = DIALECTS[name].adapted(space=space)
    if reply := dialect.write(action, sent, thought=thought):
        assert agrees(comparable(dialect.read(reply, sent).action), comparable(action))


AWKWARD_TEXT = 'it\'s "x") \\n {a}\n${PIN} ☕'
SAMPLES = {
    "tap": a.Tap(1000, 0), "double": a.DoubleTap(5, 6), "hold": a.LongPress(5, 6),
    "swipe": a.Swipe(1, 2, 3, 4), "flick": a.Flick("left"), "drag": a.Drag(1, 2, 3, 4),
    "type": a.Type(AWKWARD_TEXT), "submit": a.Type("a", True), "back": a.Key("back"),
    "enter": a.Key("enter"), "recents": a.Key("recents"), "open": a.Open("时钟"), "wait": a.Wait(),
    "ask": a.Ask("Who?"), "done": a.Done(), "answer": a.Done("42"), "fail": a.Fail(),
}  # fmt: skip
CANNOT_SAY = {
    "json": "",
    "marks": "",
    "ui-tars": "drag fail",
    "ui-tars-1.5": "drag fail",
    "qwen2.5-vl": "double drag submit",
    "qwen3-vl": "double drag submit",
    "gui-owl-1.5": "double drag submit",
    "ui-venus": "submit fail",
    "mai-ui": "swipe submit recents",
    "autoglm": "drag submit enter recents fail",
    "agentcpm": "double drag submit recents open answer",
    "step-gui": "double drag submit",
    "contest": "double hold drag submit back enter recents wait ask fail",
}


@pytest.mark.parametrize("name", CANNOT_SAY)
def test_a_dialect_says_all_that_its_family_has_words_for(name):
    unsaid = [word for word, action in SAMPLES.items() if DIALECTS[name].write(action, SENT) is None]
    assert unsaid == CANNOT_SAY[name].split()


@pytest.mark.parametrize("name", ["json", "qwen3-vl", "ui-tars", "agentcpm"])
def test_a_duration_survives_where_the_family_has_one(name):
    hold = replace(SAMPLES["hold"], seconds=1.5)
    assert DIALECTS[name].read(DIALECTS[name].write(hold, SENT), SENT).action == hold


@every_dialect
def test_the_thought_comes_back_as_the_reasoning(name):
    reply = DIALECTS[name].write(a.Done(), SENT, thought="All there.")
    assert DIALECTS[name].read(reply, SENT).reasoning == "All there."


@every_dialect
@given(jumble | st.text(), actions, st.integers(0, 99), st.integers(0, 3))
def test_no_reply_crashes_the_reader(name, junk, action, place, dropped):
    good = DIALECTS[name].write(action, SENT) or ""
    for reply in (
        junk,
        good[:place] + junk + good[place + dropped :],
        good[:place] + good[place + dropped :],
    ):
        assert "kind" in read(name, reply)


def test_an_endless_reply_is_refused_unread():
    with pytest.raises(InvalidAction, match="longer than 1,000,000"):
        DIALECTS["json"].read('{"kind": "done"}' + " " * 1_000_000, SENT)
