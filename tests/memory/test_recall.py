"""What a later run is offered, over real HTTP on the practice phone."""

import re
from datetime import timedelta

import pytest

from console_app.errors import BadInput
from console_app.session.budget import Budget
from tapdeck_agents.actions import Key, Open, Type
from tests.support.memory import NOTES, PRODUCTS, add_to_cart, cheapest, search, state, top_row, write

MATCHA = [Open("Shop"), "Matcha", add_to_cart()]
BLUETOOTH = [Open("Settings"), "Bluetooth"]


def sources(outcome):
    return "".join({"step": "m", "correction": "c", "": "-"}[step.remembered] for step in outcome.steps)


async def test_a_corrected_run_is_repeated_with_one_request_and_no_correction(run):
    first = await run("add Matcha to the cart", MATCHA, mistakes={1: "Chamomile"})
    again = await run("Add Matcha to the cart.", MATCHA, mistakes={1: "Chamomile"})
    assert (first.corrections, again.corrections, sources(again), len(again.prompts)) == (1, 0, "mmm-", 1)
    assert again.steps[1].reasoning == f"Remembered from step 2 of session {first.id}. No model was asked."
    assert all(name in again.prompts[0] for name in ("Matcha", "Add to cart"))


async def test_the_runtime_asks_nothing_about_a_remembered_step(run):
    await run("add Matcha to the cart", MATCHA)
    again = await run("add Matcha to the cart", MATCHA, subgoals=True)
    assert sources(again).startswith("mmm")
    assert {event.step for event in again.session.log.events if event.kind == "model_call"} == {3}


@pytest.mark.parametrize(
    ("learned", "asked"),
    [
        (("search for tea", search("tea")), ("search for coffee", search("coffee"))),
        (('write a note "milk"', write("milk")), ('write a note "Not 牛奶, $5"', write("Not 牛奶, $5"))),
        (
            ("add Matcha to the cart", MATCHA),
            ("add chamomile to the cart", [Open("Shop"), "Chamomile", add_to_cart()]),
        ),
        (("turn on Bluetooth", BLUETOOTH), ("turn on Dark theme", [Open("Settings"), "Dark theme"])),
    ],
)
async def test_other_values_take_the_same_route(run, learned, asked):
    await run(*learned)
    again = await run(*asked)
    assert (again.wrong, again.remembered) == ([], len(asked[1]))


async def test_a_switch_that_is_already_on_is_left_to_the_model(run):
    await run("turn on Bluetooth", BLUETOOTH)
    again = await run("turn on Bluetooth", [Open("Settings")], state(bluetooth="on"))
    other = await run("turn on Wi-Fi", [Open("Settings")])
    assert (sources(again), sources(other), again.wrong, other.wrong) == ("m-", "m-", [], [])


async def test_a_choice_among_changed_data_goes_to_the_model_with_the_old_choice_as_a_hint(run):
    plan = [Open("Shop"), cheapest, add_to_cart()]
    await run("buy the cheapest thing", plan)
    assert sources(await run("buy the cheapest thing", plan)) == "mmm-"
    products = [row | {"price": "1.00"} if row["name"] == "Matcha" else row for row in PRODUCTS]
    again = await run("buy the cheapest thing", plan, products=products)
    assert (sources(again), again.wrong) == ("m---", [])
    assert "an earlier run did this here: Tap “Shortbread”" in again.prompts[0]


async def test_a_choice_is_known_as_one_in_any_language(run):
    plan = [Open("Notes"), top_row]
    await run("öffne die neueste Notiz", plan, state(notes=["a", "b"]))
    again = await run("öffne die neueste Notiz", plan, state(notes=["c", "a", "b"]))
    assert (sources(again), again.wrong) == ("m--", [])


@pytest.mark.parametrize("notes", [[], ["a"]])
async def test_a_button_beside_a_changed_list_is_still_remembered(run, notes):
    await run('write a note "milk"', write("milk"), state(notes=notes))
    assert sources(await run('write a note "milk"', write("milk"), state(notes=["milk", *notes]))) == "mmmm-"


async def test_text_that_the_instruction_does_not_give_is_the_models_to_write(run):
    await run("note the date", write("1 May"))
    again = await run("note the date", write("2 May"))
    assert (sources(again)[:3], again.wrong) == ("mm-", [])


async def test_memory_resumes_after_a_pop_up_and_heals_in_a_new_version(run):
    await run("add Matcha to the cart", MATCHA)
    again = await run("add Matcha to the cart", MATCHA, version=2)
    assert (sources(again), again.steps[3].title) == ("m-mm-", "Tap “Add to my cart”")


async def test_a_reworded_button_that_the_route_never_pressed_leaves_the_page_known(run):
    plan = [Open("Shop"), "Matcha", Key("back"), "Cart"]
    await run("look at Matcha, then show the cart", plan)
    assert sources(await run("look at Matcha, then show the cart", plan, version=2)) == "m-mmm-"


async def test_a_risky_step_pauses_auto_run_and_is_not_recalled_for_another_amount(run):
    plan = [Open("Shop"), "Cart", "Pay"]
    await run("check out", plan, state(cart=["Matcha"]))
    again = await run("check out", plan, state(cart=["Matcha"]), auto=True)
    assert [(s.remembered, s.decided_by) for s in again.steps[1:3]] == [
        ("step", "auto"),
        ("step", "operator"),
    ]
    assert sources(await run("check out", plan, state(cart=["Assam"]))) == "mm--"


async def test_correcting_a_remembered_step_replaces_it_even_if_the_run_is_not_reviewed_to_its_end(
    run, trainer
):
    await run("show my usual tea", [Open("Shop"), "Matcha"])
    changed = await run("show my usual tea", [Open("Shop"), "Chamomile"], auto=True)
    assert (changed.corrections, changed.steps[-1].decided_by) == (1, "auto")
    again = await run("show my usual tea", [Open("Shop"), "Chamomile"], mistakes={1: "Matcha"})
    assert (sources(again), again.corrections) == ("mm-", 0)
    assert [one.kind for one in await trainer.memory.listings()].count("route") == 1


async def test_a_repeated_mistake_is_replaced_by_the_correction(run):
    first = await run("add Matcha to the cart", MATCHA, mistakes={1: "Chamomile"}, auto=True)
    again = await run("add Matcha to the cart", MATCHA, mistakes={1: "Chamomile"}, auto=True)
    assert (first.corrections, again.corrections, sources(again)) == (1, 0, "-c--")
    assert "this was proposed earlier: Tap “Chamomile”" in again.prompts[1]
    assert "The operator chose this instead: Tap “Matcha”" in again.prompts[1]
    assert "proposed earlier" not in again.prompts[2]
    (event,) = [e for e in again.session.log.events if e.kind == "correction_offered"]
    assert (event.data["title"], again.steps[1].reply is not None) == ("Tap “Chamomile”", True)


async def test_a_correction_only_informs_a_similar_task(run):
    await run("turn on Bluetooth now", BLUETOOTH, mistakes={1: "Wi-Fi"}, hint="The second row.", auto=True)
    other = await run("turn off Wi-Fi on Bluetooth now", [Open("Settings"), "Wi-Fi"])
    assert (sources(other), other.wrong) == ("---", [])
    assert "They said: The second row." in other.prompts[1]


async def test_a_hint_ends_recall_for_that_run(run):
    await run('write a note "milk"', write("milk"))
    again = await run(
        'write a note "milk"', [Open("Notes"), "New note", Type("tea"), "Save"], hint="Make it tea."
    )
    assert sources(again) == "mmm---"


async def test_only_a_reviewed_or_judged_success_is_learned(run, trainer):
    first = await run("turn on Bluetooth", BLUETOOTH, auto=True)
    assert await trainer.memory.listings() == []
    await trainer.sessions.judge(first.id, "success")
    assert [one.session for one in await trainer.memory.listings()] == [first.id]
    await trainer.sessions.judge(first.id, "failure")
    assert await trainer.memory.listings() == []


async def test_a_route_that_led_to_a_failure_is_switched_off(run, trainer):
    await run("turn on Bluetooth", BLUETOOTH)
    again = await run("turn on Bluetooth", BLUETOOTH, auto=True)
    await trainer.sessions.judge(again.id, "failure")
    assert sources(await run("turn on Bluetooth", BLUETOOTH, auto=True)) == "---"


async def test_a_route_that_led_to_a_failure_is_not_used_after_a_reviewed_repeat_either(run, trainer):
    await run("turn on Bluetooth", BLUETOOTH)
    again = await run("turn on Bluetooth", BLUETOOTH)
    await trainer.memory.catch_up()
    await trainer.sessions.judge(again.id, "failure")
    assert sources(await run("turn on Bluetooth", BLUETOOTH, auto=True)) == "---"


async def test_with_memory_off_nothing_is_used_or_learned(run, trainer):
    await run("turn on Bluetooth", BLUETOOTH)
    assert sources(await run("turn on Bluetooth", BLUETOOTH, memory=False)) == "---"
    await run("open Notes", [Open("Notes")], memory=False)
    assert [one.text for one in await trainer.memory.listings()] == ["turn on Bluetooth"]


async def test_struck_steps_are_not_learned_and_a_deleted_session_is_forgotten(run, trainer):
    first = await run("turn on Bluetooth", [Open("Settings"), "About phone", Key("back"), "Bluetooth"])
    await trainer.sessions.strike(first.id, [2, 3])
    again = await run("turn on Bluetooth", BLUETOOTH, auto=True)
    assert (sources(again), again.wrong) == ("mm-", [])
    await trainer.sessions.delete(first.id)
    assert await trainer.memory.listings() == []


async def test_tomorrow_is_not_remembered_past_midnight(run, trainer):
    await run("show the tea for tomorrow", [Open("Shop"), "Matcha"])
    (listed,) = await trainer.memory.listings()
    route = await trainer.memory.get(listed.id)
    await trainer.memory._save(
        [route.model_copy(update={"learned_at": route.learned_at - timedelta(days=1)})]
    )
    assert (await run("show the tea for tomorrow", [Open("Shop"), "Chamomile"])).wrong == []


async def test_a_note_is_in_the_prompt_only_in_its_app_and_while_it_is_on(run, trainer):
    note = await trainer.memory.add_note(NOTES, "Drafts are under Me.")
    outcome = await run("open Notes", [Open("Notes")], auto=True)
    assert ["Drafts are under Me." in prompt for prompt in outcome.prompts] == [False, True]
    await trainer.memory.switch(note.id, enabled=False)
    assert "Drafts" not in (await run("open Notes", [Open("Notes")])).prompts[1]


async def test_a_follow_up_is_told_what_came_before_and_is_not_learned_if_it_refers_back(run, trainer):
    first = await run('write a note "Friday"', write("Friday"))
    second = await run("now change that to Saturday", [Open("Notes")], continues=first.id)
    assert 'Earlier task: write a note "Friday"\n  Performed: Open' in second.prompts[0]
    assert second.session.record.continues == first.id
    assert [one.session for one in await trainer.memory.listings()] == [first.id]


@pytest.mark.parametrize(
    ("instruction", "taught", "before", "asked", "after"),
    [
        ("set Bluetooth like Wi-Fi", BLUETOOTH, {}, BLUETOOTH[:1], {"wifi": ""}),
        ('make sure a note "milk" exists', write("milk"), {}, [Open("Notes")], {"notes": ["milk"]}),
        ("没有“牛奶”笔记的话就新建", write("牛奶"), {}, [Open("Notes")], {"notes": ["牛奶"]}),
        ("打开牛奶糖笔记", [Open("Notes"), "牛奶"], {"notes": ["牛奶", "a"]},
         [Open("Notes"), "牛奶糖"], {"notes": ["牛奶", "牛奶糖"]}),
        ("open Plank 30 seconds", [Open("Notes"), top_row], {"notes": ["Plank 30 seconds", "a"]},
         [Open("Notes")], {"notes": ["Plank 90 seconds", "a"]}),
    ],
)  # fmt: skip
async def test_a_change_that_matters_is_noticed(run, instruction, taught, before, asked, after):
    await run(instruction, taught, state(**before))
    again = await run(instruction, asked, state(**after))
    assert (again.wrong, again.remembered) == ([], 1)


async def test_a_choice_that_another_conversation_led_to_is_not_recalled(run):
    start = state(notes=["milk", "eggs"])
    for word in ("milk", "eggs"):
        asked = await run(f"do my notes mention {word}?", [], start)
        follow_up = await run("show the note", [Open("Notes"), word], start, continues=asked.id)
    assert (sources(follow_up), follow_up.wrong) == ("---", [])


async def test_a_repeat_in_the_same_conversation_is_recalled(run):
    first = await run("show my usual tea", [Open("Shop"), "Matcha"])
    assert sources(await run("show my usual tea", [Open("Shop"), "Matcha"], continues=first.id)) == "mm-"


@pytest.mark.parametrize("hint", ["Just this once, take Chamomile.", "Take Chamomile."])
async def test_a_hint_that_changes_the_task_changes_no_later_run(run, hint):
    await run("add Matcha to the cart", MATCHA)
    await run("add Matcha to the cart", [Open("Shop"), "Chamomile", add_to_cart()], hint=hint)
    assert (await run("add Matcha to the cart", MATCHA)).wrong == []


@pytest.mark.parametrize("version", [1, 2])
async def test_a_struck_step_is_gone_from_later_copies_of_its_route(run, trainer, version):
    stray = [Open("Shop"), "Chamomile", Key("back"), "Matcha"]
    first = await run("show Matcha", stray)
    await run("show Matcha", stray, version=version)
    await trainer.memory.catch_up()
    await trainer.sessions.strike(first.id, [2, 3])
    assert (await run("show Matcha", [Open("Shop"), "Matcha"])).wrong == []


async def test_a_plain_repeat_leaves_the_route_with_its_first_session(run, trainer):
    first, again = [await run("turn on Bluetooth", BLUETOOTH) for _ in range(2)]
    await trainer.memory.catch_up()
    await trainer.sessions.delete(again.id)
    assert [one.session for one in await trainer.memory.listings()] == [first.id]


async def test_what_was_forgotten_or_switched_off_stays_so(run, trainer):
    first = await run("turn on Bluetooth", BLUETOOTH, mistakes={1: "Wi-Fi"})
    entries = {one.kind: one.id for one in await trainer.memory.listings()}
    await trainer.memory.forget([entries["correction"]])
    await trainer.memory.switch(entries["route"], enabled=False)
    for verdict in ("failure", "success"):
        await trainer.sessions.judge(first.id, verdict)
        await trainer.memory.catch_up()
    assert [(one.kind, one.enabled) for one in await trainer.memory.listings()] == [("route", False)]


@pytest.mark.parametrize("when", ["0001-01-01T00:00:00+10:00", "9999-12-31T23:59:59-10:00"])
async def test_an_imported_route_of_any_date_can_be_corrected(run, trainer, tmp_path, when):
    first = await run("show my usual tea", [Open("Shop"), "Matcha"])
    await trainer.memory.export(path := tmp_path / "memory.json")
    await trainer.sessions.delete(first.id)
    path.write_bytes(re.sub(rb'(?<="learned_at": ")[^"]+', when.encode(), path.read_bytes()))
    await trainer.memory.import_(path)
    runs = [await run("show my usual tea", [Open("Shop"), "Chamomile"]) for _ in range(2)]
    assert [one.corrections for one in runs] == [1, 0]
    assert await trainer.memory.import_(path) == (0, 1)


async def test_another_conversation_may_mean_another_app(run):
    for instruction, app in (("show Settings", "Settings"), ("show Notes", "Notes")):
        earlier = await run(instruction, [Open(app)])
        assert (await run("reopen the app", [Open(app)], continues=earlier.id)).wrong == []


async def test_a_resumed_run_recalls_nothing_and_is_resumed_once(run):
    await run('write a note "milk"', write("milk"))
    cut_short = await run('write a note "milk"', write("milk"), budget=Budget(4))
    resumed = await run(None, [Open("Notes")], state(notes=["milk"]), continues=cut_short.id)
    assert (sources(cut_short), sources(resumed)) == ("mmmm", "--")
    with pytest.raises(BadInput, match=f"was resumed as session {resumed.id}"):
        await run(None, [], continues=cut_short.id)


async def test_a_follow_up_keeps_and_can_type_its_conversations_secret(run, trainer, home, tmp_path):
    first = await run("write a note, the password is hunter2x9", write("${PASSWORD}"))
    second = await run("try with hunter2x9", write("${PASSWORD}"), continues=first.id)
    assert "hunter2x9" in second.session.device.system.xml()
    await trainer.memory.export(path := tmp_path / "memory.json")
    assert not any(b"hunter2x9" in file.read_bytes() for file in (path, *home.iterdir()))
    assert "hunter2x9" not in "".join(second.prompts)


async def test_striking_a_one_off_hint_out_does_not_make_a_route_of_what_followed(run, trainer):
    plan, hint = [Open("Settings"), "Wi-Fi"], "Just this once, Wi-Fi."
    first = await run("turn on Bluetooth", plan, mistakes={1: "Bluetooth"}, hint=hint)
    await trainer.sessions.strike(first.id, [2])
    assert (await run("turn on Bluetooth", BLUETOOTH)).wrong == []


async def test_striking_a_remembered_step_out_switches_its_route_off_and_loses_nothing(run, trainer):
    first, again = [await run("turn on Bluetooth", BLUETOOTH) for _ in range(2)]
    for out in (True, False):
        await trainer.sessions.strike(again.id, [2], out=out)
        await trainer.memory.catch_up()
    assert [(one.session, one.enabled) for one in await trainer.memory.listings()] == [(first.id, False)]
