"""Each guard, loop signal and recovery path, with a scripted model on the practice phone."""

import pytest

from console_app.datasets.labels import read_labels
from console_app.device.base import Inspection
from console_app.session.approval import Decision
from tapdeck_agents.actions import Open
from tapdeck_agents.sent import pictures_in
from tests.support.endpoint import HANG, Raw, chat
from tests.support.model import BACK, DONE, ScriptedModel, opening, subgoal, supervised
from tests.support.rig import APPROVE, SIGN_IN, ScriptedOperator, rigged

pytestmark = pytest.mark.usefixtures("brisk")

NOTHING = {"kind": "tap", "x": 500, "y": 800}
ELSEWHERE = {"kind": "tap", "x": 200, "y": 900}
SCROLL = {"kind": "swipe", "x": 500, "y": 700, "x2": 500, "y2": 560}


def typing(text):
    return {"kind": "type", "text": text}


def events(rig, kind, *names):
    found = [tuple(e.data[name] for name in names) for e in rig.session.log.events if e.kind == kind]
    return [one[0] for one in found] if len(names) == 1 else found


def performed(rig):
    return [step.title for step in rig.session.log.steps if step.outcome == "performed"]


async def test_a_run_that_goes_well_costs_one_request_a_step_and_no_tree():
    model = ScriptedModel(opening("Notes"), "@New note")
    async with rigged() as rig:
        assert (await supervised(rig, model)).status == "done"
    assert (model.asked, rig.session.log.events, rig.session.record.claim) == (
        ["actor"] * 3,
        [],
        "unchecked",
    )
    assert not any("elements" in prompt for prompt in model.prompts())


async def test_an_unreadable_reply_is_retried_once_with_the_error_and_the_tree():
    model = ScriptedModel('{"kind": "tap", "x": 5000, "y": 1}', "@Notes", "Hmm", "Hmm", DONE)
    async with rigged() as rig:
        ending = await supervised(rig, model)
    assert (ending.reason, performed(rig), len(model.asked)) == ("unreadable", ["Tap “Notes”"], 4)
    assert events(rig, "protocol_guard", "result") == ["retry", "retry", "failed"]
    assert "x must be a number from 0 to 1000" in model.prompts()[1]
    assert ["control “Settings”" in prompt for prompt in model.prompts()[:3]] == [False, True, False]


async def test_after_the_retry_the_operator_sees_the_raw_reply_and_can_act():
    def act(review):
        assert review.step.reply == "Second"
        return Decision("edited", action=Open("Notes"))

    async with rigged() as rig:
        await supervised(rig, ScriptedModel("First", "Second"), reviewer=ScriptedOperator(act))
    assert performed(rig) == ["Open Notes", "Done"]


@pytest.mark.parametrize(
    ("actions", "signal", "count"),
    [
        ([NOTHING, NOTHING | {"x": 510}, NOTHING], "repeat", 2),
        ([NOTHING, ELSEWHERE, SCROLL], "stall", 3),
        ([{"kind": "wait", "seconds": 10}] * 3, "stall", 3),
        (["@Notes", BACK] * 2 + ["@Notes"], "cycle", 4),
        (["@Notes", "@New note", BACK, BACK] * 2 + ["@Notes"], "cycle", 8),
        (["@Notes", BACK, "@Shop", BACK, "@Notes", BACK, "@Notes"], "revisit", 6),
        (["@Notes", "@New note", *[typing("hi"), NOTHING | {"y": 300}] * 3, typing("hi")], "cycle", 8),
    ],
)
async def test_going_nowhere_is_noticed_and_recovered_from(actions, signal, count):
    model = ScriptedModel(*actions, opening("Notes"))
    async with rigged() as rig:
        assert (await supervised(rig, model)).status == "done"
    assert events(rig, "loop", "signal") == [signal]
    assert events(rig, "recovery_replan", "changed_action", "new_evidence") == [
        (True, "the task names the app")
    ]
    assert performed(rig)[count:] == ["Open Notes", "Done"]
    assert ["elements" in prompt for prompt in model.prompts()].count(True) == 1


@pytest.mark.parametrize("tree", [True, False])
async def test_a_long_scroll_and_a_count_going_up_are_no_loops(tree):
    adding = ["@Earl Grey", "@Add to cart", BACK] * 5
    async with rigged() as rig:
        await rig.run(SIGN_IN)
        if not tree:
            rig.device.inspect = _no_tree
        ending = await supervised(rig, ScriptedModel(*adding, *[SCROLL] * 10))
    assert (ending.status, len(performed(rig)), rig.session.log.events) == ("done", 26, [])


async def _no_tree():
    return Inspection("dev.tapdeck.shop", no_tree="it has none")


@pytest.mark.parametrize(
    ("then", "reason"),
    [
        ([NOTHING], "repeated_action"),
        ([ELSEWHERE], "no_new_evidence"),
        ([opening("Settings")], "no_new_evidence"),
        (["@Notes", *[NOTHING] * 3, "@New note", *[NOTHING] * 3], "recovery_exhausted"),
    ],
)
async def test_a_recovery_that_fails_ends_a_headless_run_with_its_reason(then, reason):
    async with rigged() as rig:
        ending = await supervised(rig, ScriptedModel(*[NOTHING] * 3, *then))
    assert (ending.status, ending.reason) == ("failed", reason)
    assert rig.session.log.steps[-1].outcome == "not_performed"
    assert events(rig, "recovery", "level") == ["action", "subgoal"][: 1 + (reason == "recovery_exhausted")]


async def test_with_an_operator_it_is_handed_over_and_the_budget_starts_afresh():
    def overrule(review):
        assert "repeats what did not work" in review.step.objection
        return APPROVE

    async with rigged() as rig:
        operator = ScriptedOperator(APPROVE, APPROVE, overrule)
        ending = await supervised(rig, ScriptedModel(*[NOTHING] * 7, "@Notes"), reviewer=operator)
    assert (ending.status, events(rig, "recovery", "id", "level")) == ("done", [(1, "action"), (2, "action")])


async def test_two_failed_actions_start_a_recovery():
    async with rigged() as rig:
        await supervised(rig, ScriptedModel(opening("Nope"), opening("Nada"), "@Notes"))
    assert events(rig, "recovery", "trigger") == ["action_failed"]


async def test_with_the_runtime_off_the_model_is_on_its_own():
    async with rigged() as rig:
        ending = await supervised(rig, ScriptedModel(*[NOTHING] * 5, "Hmm"), guard=False, recovery=False)
    assert (ending.reason, len(performed(rig)), rig.session.log.events) == ("unreadable", 5, [])


async def test_cheap_evidence_closes_subgoals_and_confirms_the_claim_with_no_verifier():
    goals = [subgoal("text", "Settings"), subgoal("app", "Notes"), subgoal("text", "ＭＩＬＫ", last=True)]
    model = ScriptedModel("@Notes", "@New note", DONE, typing("milk"), DONE, subgoal=goals)
    async with rigged() as rig:
        await supervised(rig, model)
    assert events(rig, "subgoal", "state") == ["refused", "set", "reached", "set", "reached"]
    assert events(rig, "claim", "state") == ["refused", "confirmed"]
    assert set(model.asked) == {"actor", "subgoal"}
    assert "dev.tapdeck.notes is in front" in model.prompts()[0]
    assert "does not look finished" in model.prompts()[3]
    assert (rig.session.record.claim, rig.session.record.verdict) == ("confirmed", "")


async def test_a_claim_that_is_repeated_against_the_evidence_fails_the_run():
    async with rigged() as rig:
        ending = await supervised(rig, ScriptedModel(DONE, DONE, subgoal=[subgoal("text", "Order placed")]))
    assert (ending.status, ending.reason, rig.session.record.claim) == (
        "failed",
        "contradicted",
        "unconfirmed",
    )
    assert "Order placed" in ending.message


async def test_a_second_check_that_gives_no_answer_does_not_clear_a_refused_claim():
    model = ScriptedModel(
        DONE, DONE, subgoal=[subgoal("visual", "a receipt")], statement=["VERDICT: NO", "Hm"]
    )
    async with rigged() as rig:
        assert (await supervised(rig, model)).reason == "contradicted"


@pytest.mark.parametrize(
    "logged",
    [
        "status = status",
        "status = 'done', reason = ''",  # As version 1 had it.
        "status = 'passed', claim = 'confirmed'",  # As when a case goes on to another agent.
    ],
)
async def test_a_contradicted_done_is_never_a_label(logged):
    model = ScriptedModel("@Notes", DONE, DONE, subgoal=[subgoal("text", "Order placed")])
    async with rigged() as rig:
        await supervised(rig, model)
        await rig.store.run(lambda db: (db.execute(f"UPDATE sessions SET {logged}"), db.conn.commit()))
        labels = await read_labels(rig.sessions, rig.session.record.id)
    assert [label.action.kind for label in labels] == ["tap"]


async def test_the_model_judges_visual_evidence_and_the_second_recovery_replaces_the_subgoal():
    verdicts = [
        {"verdict": word, "evidence": "Seen."} for word in ("uncertain", "regressed", "stalled", "completed")
    ]
    goals = [subgoal("app", "No such app"), subgoal("visual", "an empty list", last=True)]
    actions = (NOTHING, "@Shop", BACK, "@Settings", opening("Notes"))
    model = ScriptedModel(*actions, subgoal=goals, progress=verdicts, statement=["It is. VERDICT: YES"])
    async with rigged() as rig:
        await supervised(rig, model)
    assert events(rig, "subgoal", "state", "kind") == [
        (s, "visual") for s in ("set", "abandoned", "set", "reached")
    ]
    assert events(rig, "recovery", "trigger") == ["progress_regressed", "progress_stalled"]
    assert events(rig, "tree_request", "trigger") == ["progress_uncertain", "recovery", "recovery"]
    assert "led nowhere" in model.prompts("subgoal")[1]
    assert (model.asked.count("progress"), rig.session.record.claim) == (4, "confirmed")


async def test_a_model_that_cannot_set_subgoals_is_soon_left_alone():
    model = ScriptedModel("@Notes", "@New note", typing("a"), subgoal=[Raw("{}", 503), "CLICK", "TAP"])
    async with rigged() as rig:
        assert (await supervised(rig, model, retries=0)).status == "done"
    assert (model.asked.count("subgoal"), rig.session.record.claim) == (3, "unchecked")


async def test_planner_reflector_and_memory_are_logged_and_reach_the_prompt():
    roles = {
        "planner": ["Open it.", "Write."],
        "reflector": ["It opened."],
        "memory": ["The time is 9:41", "NONE"],
    }
    model = ScriptedModel("@Notes", "@New note", **roles)
    async with rigged() as rig:
        await supervised(rig, model, planner=True, reflector=True, memory=True, price_in=1000, price_out=0.0)
        logged = await rig.sessions.events(rig.session.record.id)
    assert model.asked[:5] == ["planner", "actor", "memory", "reflector", "planner"]
    assert all(words in model.prompts()[1] for words in ("Plan: Write.", "It opened.", "The time is 9:41"))
    assert [e.data["role"] for e in logged if e.kind == "model_call"] == [
        r for r in model.asked if r != "actor"
    ]
    used = rig.session.log.usage
    assert (used.calls, used.cost) == (len(model.asked), pytest.approx(1.2 * len(model.asked)))


async def test_a_password_is_scrubbed_from_the_runtimes_own_calls():
    model = ScriptedModel("@Shop", "@Password", typing("hunter2-x"), planner=["Type hunter2-x."] * 9)
    async with rigged() as rig:
        await supervised(rig, model, "Sign in with hunter2-x", planner=True)
        assert b"hunter2" not in rig.bytes_on_disk()


@pytest.mark.parametrize(
    ("limit", "steps"), [({"max_steps": 2}, 2), ({"tokens": 3000}, 3), ({"seconds": 25}, 3)]
)
async def test_budgets(limit, steps):
    model = ScriptedModel(*[{"kind": "wait", "seconds": 10}] * 5)
    async with rigged() as rig:
        ending = await supervised(rig, model, limits=limit)
    assert (ending.reason, len(performed(rig))) == (f"max_{next(iter(limit)).removeprefix('max_')}", steps)


async def test_passing_faults_are_tried_again_as_often_as_the_profile_says():
    busy = Raw("{}", 429, {"Retry-After": "30"})
    async with rigged() as rig:
        ending = await supervised(
            rig, ScriptedModel(busy, Raw("", 500), "@Notes", busy, busy, busy), retries=2
        )
    assert (ending.status, performed(rig)) == ("could_not_run", ["Tap “Notes”"])
    assert events(rig, "endpoint_retry", "seconds") == [30, 2, 30, 30]


async def test_a_models_own_warning_pauses_auto_run():
    model = ScriptedModel('do(action="Tap", element=[500, 800], message="This pays")')
    async with rigged() as rig:
        ending = await supervised(rig, model, reviewer=rig.auto(), dialect="autoglm")
    assert (ending.reason, "This pays" in ending.message) == ("risky", True)


async def test_a_refused_claim_does_not_lift_a_block():
    model = ScriptedModel(*[NOTHING] * 3, DONE, NOTHING, subgoal=[subgoal("text", "Order placed")])
    async with rigged() as rig:
        assert (await supervised(rig, model)).reason == "repeated_action"


async def test_the_same_text_in_a_fresh_field_each_round_is_no_loop():
    model = ScriptedModel("@Notes", *["@New note", typing("milk"), "@Save"] * 4)
    async with rigged() as rig:
        assert ((await supervised(rig, model)).status, rig.session.log.events) == ("done", [])


async def test_with_no_tree_another_action_is_enough_for_a_recovery():
    async with rigged() as rig:
        rig.device.inspect = _no_tree
        assert (await supervised(rig, ScriptedModel(*[NOTHING] * 3, "@Notes"))).status == "done"
    assert events(rig, "recovery_replan", "changed_action") == [True]


@pytest.mark.parametrize(
    "reply", ["<think>If so, VERDICT: YES. But", chat("If so, VERDICT: YES. But", finish_reason="length")]
)
async def test_half_a_thought_confirms_nothing(reply):
    async with rigged() as rig:
        await supervised(rig, ScriptedModel(subgoal=[subgoal("visual", "a note")], statement=[reply]))
    assert rig.session.record.claim == "unchecked"


async def test_a_claim_is_checked_again_when_the_screen_changes_under_review():
    async def leave(_):
        await rig.device.press("home")
        await rig.session.clock.sleep(1)
        return APPROVE

    model = ScriptedModel("@Notes", subgoal=[subgoal("app", "Notes", last=True)], statement=["VERDICT: NO"])
    async with rigged() as rig:
        ending = await supervised(rig, model, reviewer=ScriptedOperator(APPROVE, leave))
    assert ending.reason == "contradicted"
    assert events(rig, "claim", "state") == ["confirmed", "unconfirmed"]


async def test_the_time_budget_leaves_out_review_and_covers_the_roles():
    async def ponder(_):
        await rig.session.clock.sleep(600)
        return APPROVE

    async with rigged() as rig:
        operator = ScriptedOperator(ponder)
        ending = await supervised(rig, ScriptedModel("@Notes"), reviewer=operator, limits={"seconds": 300})
        assert ending.status == "done"
        model = ScriptedModel(BACK, reflector=[HANG])
        ending = await supervised(rig, model, limits={"seconds": 2}, reflector=True, deadline_seconds=3600)
    assert ending.reason == "max_seconds"


async def test_with_the_picture_only_no_part_of_the_runtime_gives_the_tree_away():
    actions = "Hmm", opening("Nope"), *["@Notes", BACK] * 2, "@Notes", "@Settings"
    model = ScriptedModel(*actions, subgoal=[subgoal("text", "Bluetooth")])
    async with rigged() as rig:
        await supervised(rig, model, "Look around", tree="never", planner=True, reflector=True, memory=True)
    assert events(rig, "loop", "signal") == ["cycle"] and not events(rig, "tree_request", "trigger")
    assert "check" not in events(rig, "subgoal", "by")
    texts = "".join(map(model.prompt, range(len(model.requests))))
    assert "Do not do this again: Tap at" in texts and "“Notes”" not in texts and "“Settings”" not in texts


@pytest.mark.parametrize(
    "refusal",
    [
        Raw('{"message": "At most 1 image(s) may be provided in one request."}', 400),
        Raw('{"error": "this model only supports one image while more than one image requested"}', 500),
        Raw('{"error": {"code": "1210", "message": "API 调用参数有误，请检查文档。"}}', 400),
    ],
)
async def test_a_server_that_takes_one_picture_is_sent_one(refusal):
    back, done = "Action: press_back()", "Action: finished()"
    model = ScriptedModel(back, refusal, back, done, reflector=[refusal, "Fine.", "Fine."])
    async with rigged() as rig:
        ending = await supervised(rig, model, dialect="ui-tars", reflector=True, picture_size=256)
    assert ending.status == "done" and events(rig, "option_refused", "option") == ["pictures"]
    assert [pictures_in(body["messages"]) for body in model.requests] == [1, 2, 1, 2, 1, 1, 1]
    assert "side by side" in model.prompts("reflector")[-1]


async def test_auto_run_does_not_lock_the_phone_unasked():
    async with rigged() as rig:
        keys = ({"kind": "key", "key": key} for key in ("volume up", "camera", "power"))
        ending = await supervised(
            rig, ScriptedModel(*keys), reviewer=rig.auto(), dialect="qwen3-vl", picture_size=256
        )
    assert (ending.reason, performed(rig)) == ("risky", ["Press Volume up", "Press Camera"])
