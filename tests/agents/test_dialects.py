import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tapdeck_agents.action_json import InvalidAction, from_json, to_json
from tapdeck_agents.actions import KEYS, Ask, Done, Drag, Flick, Key, LongPress, Open, Swipe, Tap, Type, Wait
from tapdeck_agents.agent import Completion, Event, Turn
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.model_agent import ModelAgent
from tapdeck_agents.screen import Screen
from tests.support.shared import shared

SENT = (1080, 2400)
coordinate = st.integers(0, 1000)
words = st.text(min_size=1) | st.sampled_from(
    ["</think>", "<think>", '{"kind":"done"}', "CLICK:[[1, 2]]", "```"]
)
actions = st.one_of(
    st.builds(Tap, coordinate, coordinate),
    st.builds(LongPress, coordinate, coordinate, st.none() | st.integers(0, 9)),
    st.builds(Swipe, coordinate, coordinate, coordinate, coordinate),
    st.builds(Drag, coordinate, coordinate, coordinate, coordinate),
    st.builds(Flick, st.sampled_from(["up", "left"])),
    st.builds(Type, words, st.booleans()),
    st.builds(Key, st.sampled_from(KEYS)),
    st.builds(Open, words.filter(str.strip)),
    st.builds(Ask, words),
    st.builds(Done, words),
    st.just(Wait()),
)


def read(dialect, reply, sent=SENT):
    try:
        return to_json(DIALECTS[dialect].read(reply, sent).action)
    except InvalidAction:
        return {"kind": "invalid"}


def test_every_labelled_reply_is_read_as_labelled():
    rows = [json.loads(line) for line in shared("replies.jsonl").read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if row["dialect"] in DIALECTS]
    assert rows
    assert {r["id"]: read(r["dialect"], r["reply"], r["sent"]) for r in rows} == {
        r["id"]: r["expect"] for r in rows
    }


@given(actions)
def test_the_json_form_round_trips(action):
    assert from_json(json.loads(json.dumps(to_json(action)))) == action


@given(actions, st.sampled_from(list(DIALECTS)))
def test_what_a_dialect_writes_it_reads_back(action, name):
    written = DIALECTS[name].write(action)
    if written is not None:
        expected = action.path() if isinstance(action, Flick) and name == "contest" else action
        assert DIALECTS[name].read(f"Here goes.\n{written}", SENT) == (expected, "Here goes.")


pieces = [
    "{",
    "}",
    "[",
    "]",
    '"',
    "'",
    ":",
    ",",
    "kind",
    "tap",
    "x",
    "1",
    "\\",
    "CLICK",
    "<think>",
    "</think>",
    " ",
]


@given(st.lists(st.sampled_from(pieces)).map("".join) | st.text(), st.sampled_from(list(DIALECTS)))
def test_no_reply_crashes_the_reader(reply, name):
    assert "kind" in read(name, reply)


@pytest.mark.parametrize(
    "reply", ['{"a":' * 50_000, "CLICK:" + "[" * 50_000, '{"' * 50_000, "</think>" * 50_000]
)
@pytest.mark.parametrize("name", DIALECTS)
def test_runaway_replies_are_invalid(name, reply):
    assert read(name, reply) == {"kind": "invalid"}


@pytest.mark.parametrize(
    ("name", "reply", "expected"),
    [
        ("json", '{"kind":"tap","x":1,"y":2} {"kind":"done"}', {"kind": "invalid"}),
        ("json", '{"kind":"tap","x":1,"y":2} {"kind":"ta', {"kind": "invalid"}),
        ("json", '{"kind":"done"}</think>', {"kind": "done"}),
        ("json", '{"kind":"done"}</think>I am not sure.', {"kind": "invalid"}),
        ("json", 'Type ${PIN}. {"kind":"type","text":"${PIN}"}', {"kind": "type", "text": "${PIN}"}),
        ("json", '{"thought":"a","action":{"kind":"wait"}}', {"kind": "wait"}),
        ("json", '{"kind":"type","text":"\\ud83d\\ude00"}', {"kind": "type", "text": "😀"}),
        ("json", '{"kind":"type","text":"\\ud83d"}', {"kind": "invalid"}),
        ("json", '{"kind":"type","text":__import__("os")}', {"kind": "invalid"}),
        ("contest", "点搜索。click:[5, 6]", {"kind": "tap", "x": 5, "y": 6}),
        ("contest", "CLICK:[[5, 6]]\nCOMPLETE:[]", {"kind": "invalid"}),
        ("contest", 'TYPE:["a", "b"]', {"kind": "invalid"}),
    ],
)
def test_replies(name, reply, expected):
    assert read(name, reply) == expected


def propose(completion, history=(), dialect="json"):
    async def complete(messages):
        return completion

    turn = Turn("Buy tea", Screen(Image.new("RGB", SENT), "com.shop"), history)
    return asyncio.run(ModelAgent(DIALECTS[dialect], complete).propose(turn))


def test_the_model_is_told_what_was_really_performed():
    history = [
        Event("edited", Tap(5, 6), "Sencha"),
        Event("by_hand", Key("back")),
        Event("rejected", Type("{x}"), note="use the list"),
    ]
    text = propose(Completion("COMPLETE:[]"), history, "contest").prompt[1]["content"][0]["text"]
    assert "1. CLICK:[[5, 6]] on “Sencha”. The operator changed your action to this." in text
    assert "2. Press Back. The operator did this by hand." in text
    assert '3. Not performed: TYPE:["{x}"]. The operator refused it. use the list' in text


@pytest.mark.parametrize(
    ("completion", "problem"),
    [
        (Completion('{"kind":"done"}', cut_off=True), "token limit"),
        (Completion("", reasoning='{"kind":"done"}'), "gave no answer"),
        (Completion("All finished!"), "no action"),
    ],
)
def test_an_unreadable_reply_is_never_done(completion, problem):
    proposal = propose(completion)
    assert proposal.action is None
    assert problem in proposal.problem
    assert proposal.reply == completion.text
