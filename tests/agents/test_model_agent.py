"""What each family is sent, turn after turn."""

import itertools

import pytest
from PIL import Image

from tapdeck_agents.actions import Ask, Done, Drag, Flick, Key, Open, Tap, Type
from tapdeck_agents.agent import Completion, Event, Turn
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.model_agent import ModelAgent
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree
from tests.agents.replies import INVALID, SENT, pictures, read, words

pytestmark = pytest.mark.usefixtures("brisk")

every_dialect = pytest.mark.parametrize("name", DIALECTS)


def screen(*elements, size=(540, 1200), colour="white"):
    nodes = [Element(0, None, Box(0, 0, 1000, 1000))]
    nodes += [Element(n, 0, Box(*box), **fields) for n, (box, fields) in enumerate(elements, 1)]
    return Screen(Image.new("RGB", size, colour), "com.shop", Tree(tuple(nodes), size) if elements else None)


def field(**states):
    return (100, 100, 900, 200), {"cls": "android.widget.EditText", "hint": "Search", **states}


def button(text, box=(100, 800, 500, 900)):
    return box, {"cls": "android.widget.Button", "text": text, "clickable": True}


class Run:
    def __init__(self, name, task="Buy tea", **options):
        self.agent = ModelAgent(DIALECTS[name].adapted(**options), self._complete)
        self.task, self.history = task, []

    async def _complete(self, messages):
        return self._reply if isinstance(self._reply, Completion) else Completion(self._reply)

    async def ask(self, reply="", on=None, notes=()):
        self._reply = reply
        return await self.agent.propose(Turn(self.task, on or screen(), tuple(self.history), notes=notes))

    async def step(self, reply, on=None):
        self.history.append(Event("performed", (await self.ask(reply, on)).action))


async def test_the_model_is_told_what_was_really_performed():
    run = Run("contest")
    run.history = [
        Event("edited", Tap(5, 6), "Sencha"),
        Event("by_hand", Key("back")),
        Event("rejected", Type("{x}"), note="use the list"),
    ]
    text = words((await run.ask()).prompt)
    assert "1. CLICK:[[5, 6]] on “Sencha”. The operator changed your action to this." in text
    assert "2. Press Back. The operator did this by hand." in text
    assert '3. Not performed: TYPE:["{x}"]. The operator refused it. use the list' in text


@every_dialect
async def test_an_edit_replaces_the_models_action_and_its_thought(name):
    run = Run(name)
    assert (await run.ask(DIALECTS[name].write(Type("coffee"), SENT, thought="Espresso it is."))).action
    run.history += [Event("edited", Type("${BLEND}")), Event("by_hand", Drag(1, 2, 3, 4))]
    run.history += [Event("answered", Ask("Which?"), note="the green one"), Event("hint", note="be quick")]
    prompt = (await run.ask(notes=["Subgoal: the cart"])).prompt
    text = words(prompt)
    assert all(said in text for said in ("Buy tea", "${BLEND}", "by hand", "the green one", "be quick"))
    assert "coffee" not in text and "Espresso" not in text
    assert "${PASSWORD}" in text and "{max_x}" not in text
    assert prompt[-1]["role"] == "user" and "Subgoal: the cart" in words(prompt[-1:])


@every_dialect
async def test_a_long_run_keeps_its_prompt_short_and_the_operators_hint(name):
    run = Run(name)
    run.history = [Event("hint", note="never pay"), *[Event("performed", Type("x" * 5000))] * 500]
    text = words((await run.ask()).prompt)
    assert "never pay" in text and ("earlier steps are left out" in text) == (name != "agentcpm")
    assert len(text) < 4000 + 130 * DIALECTS[name].layout.longest_history


@pytest.mark.parametrize(
    ("name", "count"), [("ui-tars", 5), ("gui-owl-1.5", 5), ("mai-ui", 3), ("autoglm", 1), ("qwen3-vl", 1)]
)
async def test_the_latest_pictures_are_sent_again_where_the_family_expects_them(name, count):
    run = Run(name)
    for n in range(6):
        await run.step(
            DIALECTS[name].write(Key("back"), SENT, thought=f"Page {n}."), screen(colour=(n * 40,) * 3)
        )
    prompt = (await run.ask(on=screen(colour=(240,) * 3))).prompt
    assert [round(p.getpixel((9, 9))[0] / 40) for p in pictures(prompt)] == list(range(7))[-count:]
    assert "Page 0." in words(prompt)


async def test_pixels_in_the_history_are_those_of_the_picture_they_were_meant_for():
    run = Run("ui-tars-1.5")
    await run.step("Thought: There.\nAction: click(start_box='(266,294)')")
    run.history.append(Event("by_hand", Flick("up")))
    prompt = (await run.ask(on=screen(size=(1200, 540)))).prompt
    assert [message["content"] for message in prompt if message["role"] == "assistant"] == [
        "Thought: There.\nAction: click(start_box='<|box_start|>(266,294)<|box_end|>')",
        "Action: scroll(direction='down')",
    ]


async def test_step_gui_gets_its_last_true_summary_and_what_happened_since():
    run = Run("step-gui")
    await run.step("action:AWAKE\tvalue:Shop\tsummary:opened")
    await run.step("action:CLICK\tpoint:1,2\tsummary:in the shop")
    await run.ask("action:CLICK\tpoint:3,4\tsummary:paid")
    run.history.append(Event("edited", Key("back")))
    (message,) = (await run.ask()).prompt
    text = words([message])
    assert "in the shop\naction:BACK. The operator changed" in text
    assert "paid" not in text and "value:Shop" not in text


@pytest.mark.parametrize(
    ("name", "size", "longest", "sent"),
    [
        ("json", (1080, 2400), 1280, (576, 1280)),
        ("qwen2.5-vl", (1080, 2400), 4000, (672, 1484)),
        ("qwen2.5-vl", (1080, 2400), 1280, (616, 1344)),
        ("ui-tars-1.5", (1080, 2400), 0, (1092, 2408)),
        ("ui-tars-1.5", (1440, 3200), 0, (1176, 2660)),
        ("ui-tars-1.5", (2400, 1080), 1280, (1344, 616)),
        ("ui-tars", (1080, 2400), 0, (975, 2168)),
        ("qwen3-vl", (1080, 2400), 0, (1080, 2400)),
        ("json", (1080, 2400), 0, (576, 1280)),
        ("agentcpm", (1080, 2400), 4000, (504, 1120)),
    ],
)
async def test_pictures_are_sized_so_that_no_server_resizes_them(name, size, longest, sent):
    (picture,) = pictures((await Run(name, longest_side=longest).ask(on=screen(size=size))).prompt)
    assert picture.size == sent


@pytest.mark.parametrize("name", [name for name in DIALECTS if name != "marks"])
def test_a_picture_for_answers_in_pixels_lies_within_llama_cpps_bounds(name):
    sizing = DIALECTS[name].adapted(space="pixels").sizing
    screens = [(108, 240), (720, 1600), (1080, 2520), (1440, 3200), (2560, 1600)]
    for size, longest in itertools.product(screens, [0, 256, 1280, 8192]):
        patch, (width, height) = sizing.multiple, sizing.fit(size, longest)
        assert patch in (28, 32) and width % patch == height % patch == 0
        assert 1024 <= width * height / patch**2 <= 4096


async def test_the_users_own_prompt_is_filled_by_plain_replacement():
    template = '{instruction}|{language}|{width}x{height}|{"a": {b}}|{0.__class__}'
    prompt = (await Run("json", "输入 ${PIN} {width}", words={"prompt": template}).ask()).prompt
    assert prompt[0]["content"] == '输入 ${PIN} {width}|Chinese|540x1200|{"a": {b}}|{0.__class__}'
    assert "stands for a secret" in words(prompt[1:])


@pytest.mark.parametrize(
    ("space", "point", "corner"),
    [("1000", "500,250", "999x999"), ("pixels", "352,384", "704x1536"), ("fraction", "0.5,0.25", "1x1")],
)
async def test_the_space_can_be_overridden_for_one_agent(space, point, corner):
    proposal = await Run("qwen3-vl", space=space).ask(f'{{"action":"click","coordinate":[{point}]}}')
    assert proposal.action == Tap(500, 250)
    assert f"resolution is {corner}." in words(proposal.prompt)
    assert DIALECTS["qwen3-vl"].space.name == "1000"


@pytest.mark.parametrize(
    ("completion", "problem"),
    [
        (Completion('{"kind":"done"}', cut_off=True), "token limit"),
        (Completion("", reasoning='{"kind":"done"}'), "gave no answer"),
        (Completion("All finished!"), "no action"),
    ],
)
async def test_an_unreadable_reply_is_never_done(completion, problem):
    proposal = await Run("json").ask(completion)
    assert proposal.action is None
    assert problem in proposal.problem
    assert proposal.reply == completion.text


@pytest.mark.parametrize(
    ("ending", "caution"), [(', message="pays")', "pays"), (', message="pa', "sensitive"), (")", "")]
)
async def test_autoglms_warning_reaches_the_proposal(ending, caution):
    proposal = await Run("autoglm").ask(f'do(action="Tap", element=[5,6]{ending}')
    assert proposal.action == Tap(5, 6)
    assert caution in proposal.caution and bool(caution) == bool(proposal.caution)


@pytest.mark.parametrize(("held", "clear"), [("old", True), ("Search", False)])
async def test_autoglm_replaces_what_a_field_holds(held, clear):
    proposal = await Run("autoglm").ask(
        'do(action="Type", text="tea")', screen(field(focused=True, text=held))
    )
    assert proposal.action == Type("tea", clear=clear)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("step-gui", "action:TYPE\tvalue:tea\tpoint:500,150"),
        ("marks", '{"action_type": "input_text", "text": "tea", "index": 1}'),
    ],
)
async def test_a_named_field_without_the_focus_is_tapped_first_and_only_once(name, reply):
    run = Run(name)
    assert (await run.ask(reply, screen(field(focused=True)))).action == Type("tea")
    await run.step(reply, screen(field()))
    await run.step(reply, screen(field()))
    assert [event.action for event in run.history] == [Tap(500, 150), Type("tea")]


async def test_marks_are_listed_drawn_and_chosen():
    shop = screen(button("Pay"), field(password=True, text="hunter2"))
    proposal = await Run("marks").ask('Reason: Go.\nAction: {"action_type": "click", "index": 2}', shop)
    assert (proposal.action, proposal.reasoning) == (Tap(300, 850), "Go.")
    assert "[1] field “Search”, password\n[2] Button “Pay”" in words(proposal.prompt)
    assert min(pictures(proposal.prompt)[0].getpixel((56, 962))) < 128
    assert shop.picture.getcolors() == [(540 * 1200, (255, 255, 255))]
    assert (
        DIALECTS["marks"].write(Tap(300, 850), SENT, shop) == 'Action: {"action_type": "click", "index": 2}'
    )
    for wrong in ('"index": 3', '"index": 0', '"index": true', '"x": 5, "y": 6'):
        assert read("marks", f'{{"action_type": "click", {wrong}}}', screen=shop) == INVALID


async def test_what_a_dialog_covers_gets_no_mark():
    page = screen(button("Hidden", (300, 450, 700, 550)))
    dialog = (Element(2, None, Box(100, 300, 900, 700)), Element(3, 2, Box(600, 620, 800, 680), text="OK"))
    covered = Screen(page.picture, tree=Tree(page.tree.elements + dialog, page.tree.size))
    text = words((await Run("marks").ask(on=covered)).prompt)
    assert "“OK”" in text and "Hidden" not in text


async def test_with_no_tree_marks_are_the_cells_of_a_grid():
    run = Run("marks")
    proposal = await run.ask('{"action_type": "click", "index": 10}')
    assert proposal.action == Tap(188, 83) and "grid" in words(proposal.prompt[-1:])
    assert (await run.ask('{"action_type": "scroll", "direction": "down"}')).action == Flick("up")
    assert (await run.ask('{"action_type": "status", "goal_status": "complete"}')).action == Done()


async def test_with_no_tree_marks_reach_every_point():
    run = Run("marks")
    for arguments, action in (
        ('"click", "x": 7, "y": 993', Tap(7, 993)),
        ('"click", "index": 10, "x": 130, "y": 60', Tap(130, 60)),
        ('"click", "index": 10, "x": 900, "y": 900', Tap(188, 83)),
        ('"drag", "index": 10, "x2": 5, "y2": 6', Drag(188, 83, 5, 6)),
        ('"click", "x": 1500, "y": 6', None),
        ('"click", "coordinate": [5, 6]', None),
    ):
        proposal = await run.ask(f'{{"action_type": {arguments}}}')
        assert proposal.action == action and '"x" and "y" in place of the index' in words(proposal.prompt)


@every_dialect
async def test_with_the_picture_only_nothing_of_the_tree_is_in_the_prompt(name):
    run = Run(name, tree="never")
    run.history = [
        Event("performed", Tap(5, 6), "Sencha"),
        Event("failed", Type("a"), "Sencha", "“Sencha” takes no text."),
        Event("stale", Tap(5, 6), "Sencha", "“Sencha” has moved."),
        Event("performed", Type("a"), note="The field holds “Sencha”."),
        Event("failed", Open("Tea"), note="No app called Tea."),
        Event("rejected", Tap(5, 6), "Sencha", "not that"),
    ]
    text = words((await run.ask(on=screen(button("Sencha")))).prompt)
    assert "Sencha" not in text and "No app called Tea." in text and "not that" in text
    assert text.count("Failed:") == 1  # That typing failed is known only from the tree.


@every_dialect
async def test_the_tree_can_be_in_every_prompt(name):
    text = words((await Run(name, tree="always").ask(on=screen(button("Sencha")))).prompt)
    assert text.count("“Sencha”") == 1
