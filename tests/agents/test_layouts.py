"""The shape of each family's requests. The right values were read from the vendors' own clients."""

import datetime

import pytest

from tapdeck_agents.actions import Key, Tap
from tapdeck_agents.agent import Completion, Event, TooManyPictures, Turn
from tapdeck_agents.dialects import DIALECTS, dialect_for
from tapdeck_agents.model_agent import ModelAgent
from tapdeck_agents.sent import pictures_in
from tests.agents.replies import SENT, words
from tests.agents.test_model_agent import Run, screen

SMALL = screen(size=(54, 120))
CLICK = '<tool_call>\n{"arguments": {"action": "click", "coordinate": [5, 6]}}\n</tool_call>'
LONG = "Step by step. " * 40 + "End."


def shape(prompt):
    """A role's first letter, then T for a text and P for a picture, or nothing for a bare string."""
    return " ".join(
        one["role"][0] + "".join("T" if "text" in p else "P" for p in one["content"] if isinstance(p, dict))
        for one in prompt
    )


async def after(name, steps, **options):
    run = Run(name, **options)
    for n in range(steps):
        await run.step(DIALECTS[name].write(Key("back"), SENT, thought=f"Page {n}."), SMALL)
    return (await run.ask(on=SMALL)).prompt


@pytest.mark.parametrize(
    ("name", "first", "seventh"),
    [
        ("qwen3-vl", "sT uTP", "sT uTP"),
        ("gui-owl-1.5", "sT uTP", "sT uTP aT uP aT uP aT uP aT uP"),
        ("autoglm", "s uPT", "s" + " uT a" * 6 + " uPT"),
        ("mai-ui", "sT uT uP", "sT uT aT aT aT aT uP aT uP aT uP"),
        ("ui-tars", "u uP", "u a a uP a uP a uP a uP a uP"),
        ("agentcpm", "s uTP", "s uTP"),
        ("ui-venus", "uTP", "uTP"),
        ("step-gui", "uTTPT", "uTTPT"),
    ],
)
async def test_the_order_of_parts(name, first, seventh):
    assert (shape(await after(name, 0)), shape(await after(name, 6))) == (first, seventh)


async def test_agentcpm_is_told_nothing_of_steps_that_went_as_proposed():
    assert await after("agentcpm", 3) == await after("agentcpm", 0)


@pytest.mark.parametrize(
    ("name", "reply", "told"),
    [
        ("qwen3-vl", f'Thought: {LONG}\nAction: Tap "Go".\n{CLICK}', "so far: Step 1: Tap Go.\n"),
        ("qwen2.5-vl", f"{CLICK}<conclusion>Tapped Go.</conclusion>", "so far: Step 1: Tapped Go.\n"),
        ("qwen3-vl", CLICK, "so far: Step 1: Tap at 5, 6\n"),
        ("gui-owl-1.5", f"Action: {LONG}\n{CLICK}", f"\nAction: {LONG}\n{CLICK}"),
        (
            "autoglm",
            f'{LONG}\ndo(action="Tap", element=[5, 6])',
            f'<think>{LONG}</think><answer>do(action="Tap", element=[5, 6])</answer>',
        ),
        (
            "autoglm",
            '<think>Not do(x)</think>\n<answer>do(action="Back")</answer>',
            '\n<think>Not do(x)</think><answer>do(action="Back")</answer>\n',
        ),
        (
            "mai-ui",
            '好</think><tool_call>{"arguments": {"action": "type", "text": "好"}}</tool_call>',
            '<thinking>\n好\n</thinking>\n<tool_call>\n{"name":"mobile_use","arguments":'
            '{"action":"type","text":"\\u597d"}}\n</tool_call>',
        ),
        (
            "ui-tars",
            "Reflection: no\nAction_Summary: a\nAction: wait()\n",
            "tea\nAction_Summary: a\nAction: wait()",
        ),
        (
            "ui-venus",
            "<think> a </think>\n<action>Click(box=(5, 6))</action>\n<conclusion>b</conclusion>",
            "\nStep 0: <think>a</think><action>Click(box=(5, 6))</action>\n",
        ),
    ],
)
async def test_a_past_reply_comes_back_as_the_vendors_client_sends_it(name, reply, told):
    run = Run(name)
    run.history.append(Event("performed", (await run.ask(reply, SMALL)).action, "A label"))
    text = words((await run.ask(on=SMALL)).prompt)
    assert told in text and "A label" not in text


async def test_every_text_of_a_request_can_be_the_users():
    own = {"prompt": "P {year}", "task": "{goal}@{app}", "screen": "@{app}", "other_app": "?"}
    prompt = await after("autoglm", 1, words=own, apps={"com.shop": "商店"})
    texts = words(prompt).split("\n")
    assert [*texts[:2], texts[3]] == [f"P {datetime.date.today().year}", "Buy tea@商店", "@商店"]
    own = {"prompt": "P", "task": "{task}|{history}", "step": "{index}={summary}", "separator": "+"}
    assert words(await after("qwen3-vl", 2, words=own)) == "P\nBuy tea|0=Page 0.+1=Page 1."
    assert words(await after("ui-tars", 0, words={"prompt": "Do {instruction}!"})) == "Do Buy tea!"


async def test_with_fewer_pictures_gui_owl_lists_the_steps_that_it_no_longer_sees():
    prompt = await after("gui-owl-1.5", 3, pictures=2)
    assert shape(prompt) == "sT uTP aT uP" and "Step 1: Page 0.\nStep 2: Page 1." in words(prompt[1:2])


async def test_a_lower_limit_on_pictures_is_kept_only_if_it_helped():
    counts, takes, history = [], 9, []

    async def complete(messages):
        counts.append(pictures_in(messages))
        if counts[-1] > takes:
            raise TooManyPictures
        return Completion("Action: click(point='(5,6)')")

    agent = ModelAgent(DIALECTS["ui-tars"], complete)
    for takes in (9, 0, 9, 2, 2):
        try:
            await agent.propose(Turn("Go", SMALL, tuple(history)))
            history.append(Event("performed", Tap(5, 6)))
        except TooManyPictures:
            assert not takes
    assert counts == [1, 2, 1, 2, 3, 2, 2]


def test_a_models_name_points_to_its_dialect():
    names = {
        "ByteDance-Seed/UI-TARS-1.5-7B": "ui-tars-1.5", "doubao-1-5-ui-tars-250428": "ui-tars",
        "qwen2.5vl:7b": "qwen2.5-vl", "GUI-Owl-7B": "qwen2.5-vl", "GUI-Owl-1.5-8B-Instruct": "gui-owl-1.5",
        "Qwen/Qwen3-VL-8B": "qwen3-vl", "UI-Venus-1.5-8B": "ui-venus", "MAI-UI-8B": "mai-ui", "gpt-5.5": "",
    }  # fmt: skip
    assert {name: dialect_for(name) for name in names} == names
