"""What becomes of taking over, of corrected gestures, and of sessions that are judged or deleted later."""

import base64
import io
import json

import pytest
from PIL import Image

from console_app.errors import BadInput
from console_app.session.budget import Budget
from console_app.session.manual.events import Touch
from tapdeck_agents.actions import Key, LongPress, Open, Swipe, Tap
from tapdeck_agents.literal import find
from tests.support.memory import NOTES, state

SHELF = state(notes=["milk", "eggs"])
PRIVATE = "zebra-overdraft"


def at(name, gesture):
    return lambda tree: gesture(*find(tree, name)[-1].box.centre)


def take_over(trainer, monkeypatch, number, name, times=1):
    """In the next run, tap where `name` is by hand while step `number` waits, as the plan goes on."""
    show, sessions = trainer.show, []

    def once(waiting):
        if waiting is None or waiting.review.step.number != number:
            return show(waiting)
        monkeypatch.setattr(trainer, "show", show)
        session, point = sessions[0], at(name, Tap)(waiting.review.observation.tree)
        session.take_over()
        for second in range(times):
            for phase in ("down", "up"):
                session.hand.send(Touch(phase, point.x, point.y, False, second))
        trainer._place += times
        return session.hand_back()

    monkeypatch.setattr(trainer, "began", lambda _, session: sessions.append(session))
    monkeypatch.setattr(trainer, "show", once)


async def test_what_was_done_by_hand_is_not_done_again(run, trainer, monkeypatch):
    await run("make a blank note", [Open("Notes"), "New note", "Save"])
    take_over(trainer, monkeypatch, 2, "New note", times=2)  # Save is in the same place.
    # The model then opens the editor, only to look.
    again = await run("make a blank note", [Open("Notes"), "New note", "Save", "New note", Key("back")])
    assert ([step.source for step in again.steps].count("hand"), again.wrong) == (2, [])


async def test_taking_over_corrects_the_step_that_was_waiting(run, trainer, monkeypatch):
    await run("show my list", [Open("Notes"), "milk"], SHELF)
    take_over(trainer, monkeypatch, 2, "eggs")
    await run("show my list", [Open("Notes"), "eggs"], SHELF, auto=True)
    again = await run("show my list", [Open("Notes"), "eggs"], SHELF)
    assert (again.wrong, again.remembered) == ([], 2)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        [at(name, lambda x, y: Swipe(800, y, 200, y)) for name in ("milk", "eggs")],
        [at("milk", lambda x, y, s=seconds: LongPress(x, y, s)) for seconds in (0.6, 1.5)],
        [at("milk", lambda x, y, left=left: LongPress(left, y)) for left in (200, 800)],
    ],
    ids=["another row", "a longer press", "another place"],
)
async def test_a_corrected_gesture_replaces_the_remembered_one(run, wrong, right):
    await run("put my list away", [Open("Notes"), wrong], SHELF)
    runs = [await run("put my list away", [Open("Notes"), right], SHELF, budget=Budget(2)) for _ in range(2)]
    assert [(one.corrections, one.remembered) for one in runs] == [(1, 1), (0, 2)]


@pytest.mark.parametrize("hint", ["Nur dieses Mal: eggs.", "Juste cette fois, eggs."])
async def test_a_hint_for_one_run_changes_no_later_run_in_any_language(run, hint):
    await run("show my list", [Open("Notes"), "eggs"], SHELF, mistakes={1: "milk"}, hint=hint)
    assert (await run("show my list", [Open("Notes"), "milk"], SHELF)).wrong == []


@pytest.mark.parametrize("struck", [False, True])
async def test_condemning_the_first_run_keeps_the_route_that_corrected_it(run, trainer, struck):
    first = await run("show my list", [Open("Notes"), "milk"], SHELF)
    await run("show my list", [Open("Notes"), "eggs"], SHELF)
    await trainer.memory.catch_up()
    await (trainer.sessions.strike(first.id, [2]) if struck else trainer.sessions.judge(first.id, "failure"))
    assert [one.enabled for one in await trainer.memory.listings("route")] == [True]


@pytest.mark.parametrize("source", ["route", "correction"])
async def test_a_failed_step_is_switched_off_wherever_it_was_copied(run, trainer, source):
    plan, options = [Open("Notes"), "milk"], {"mistakes": {1: "eggs"}}
    if source == "route":
        await run("show my list", plan, SHELF)
    failed = await run("show my list", plan, SHELF, budget=Budget(2), **options)
    await run("show my list", [*plan, Key("back")], SHELF, **options)
    await trainer.memory.catch_up()
    await trainer.sessions.judge(failed.id, "failure")
    assert [one.enabled for one in await trainer.memory.listings("route")] == [False]


async def test_a_follow_ups_choice_depends_on_what_the_earlier_run_found(run, trainer):
    for word in ("milk", "eggs"):
        asked = await run("what did I look at?", [Open("Notes"), word], SHELF, memory=False)
        follow_up = await run("show the note in Notes", [Open("Notes"), word], SHELF, continues=asked.id)
    await trainer.sessions.delete(asked.id)
    afresh = await run("show the note in Notes", [Open("Notes"), "milk"], SHELF)
    assert (follow_up.wrong, afresh.wrong) == ([], [])


async def test_a_deleted_session_leaves_the_prompts_of_later_runs(run, trainer, home):
    plan, hint = [Open("Notes"), "eggs"], f"Take the one about {PRIVATE}."
    first = await run("show my list", plan, SHELF, mistakes={1: "milk"}, hint=hint)
    await trainer.memory.add_note(NOTES, hint, first.id)
    told = await run("show my list", plan, SHELF)
    follow_up = await run("go back", [], continues=first.id, subgoals=True)
    assert [PRIVATE in "".join(one.prompts) for one in (told, follow_up)] == [True, True]
    await trainer.sessions.delete(first.id)
    assert not any(PRIVATE.encode() in path.read_bytes() for path in home.iterdir())
    assert "Task: go back" in json.dumps((await trainer.sessions.steps(follow_up.id))[0].prompt)


async def test_a_resumed_run_is_told_of_a_gap_and_a_judged_success_is_not_resumed(run, trainer):
    first = await run("go round", [Open("Notes"), Key("home")], budget=Budget(1))
    second = await run(None, [Key("home")], continues=first.id, budget=Budget(1))
    await trainer.sessions.delete(first.id)
    third = await run(None, [Open("Shop")], continues=second.id, budget=Budget(1))
    assert "Earlier runs are left out" in third.prompts[0]
    await trainer.sessions.judge(third.id, "success")
    with pytest.raises(BadInput, match="has finished its task"):
        await run(None, [], continues=third.id)


async def test_an_exports_pictures_do_not_show_what_became_a_secret_later(run, trainer, tmp_path):
    plan, start = [Open("Notes"), "hunter2x9"], state(notes=["hunter2x9"])
    await run("show my list", plan, start, mistakes={2: Key("back")}, hint="The password is hunter2x9")
    await trainer.memory.export(path := tmp_path / "memory.json", "route")
    move = json.loads(path.read_bytes())["entries"][0]["steps"][1]["move"]
    patch = Image.open(io.BytesIO(base64.b64decode(move["fingerprint"]["patch"])))
    darkest, lightest = patch.crop((10, 10, patch.width - 10, patch.height - 10)).getextrema()
    assert lightest - darkest < 20
    assert (move["target"]["label"], b"hunter2x9" in path.read_bytes()) == ("${PASSWORD}", False)
