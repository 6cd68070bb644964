import asyncio
import contextlib
import json
import math
import sqlite3

import pytest
from PIL import Image

from console_app.config.profiles import Profile
from console_app.config.settings import settings_path, update_settings
from console_app.datasets.labels import screen_of
from console_app.datasets.past_sessions import disagreement
from console_app.datasets.sharegpt import write_dataset
from console_app.errors import BadInput
from console_app.store.pictures import PAINT, picture_row, read_picture
from tapdeck_agents.actions import Done, Flick, Key, LongPress, Open, Tap, Type
from tapdeck_agents.dialects import DIALECTS
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint, Raw
from tests.support.labels import (
    CANCEL,
    DELETE,
    MIXED,
    ROW,
    SAVE,
    SIZE,
    by_hand,
    did,
    log,
    refused,
    selected,
    tree,  # fmt: skip
)
from tests.support.rig import SIGN_IN, rigged


def logged(*steps, **about):
    return asyncio.run(log(*steps, **about))


def examples(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


async def test_only_what_was_performed_is_a_label():
    setup = did(None, "replay", source="command"), did(SAVE, "replay", source="replay")
    selection = await selected(await log(*setup, *MIXED), " AAAA0001")
    assert [(x.step.number, x.decided_by, x.correction, x.proposal) for x in selection.labels] == [
        (3, "auto-run", "none", None),
        (5, "person", "edited", DELETE),
        (6, "person", "by hand", None),
        (7, "auto-run", "none", None),
        (9, "person", "told", CANCEL),
        (10, "person", "none", None),
    ]
    assert [e.action for e in selection.labels[-1].history] == [x.action for x in selection.labels[:-1]]
    assert [x.step.number for x in selection.left_out["no_task"]] == [2]


async def test_a_failed_session_keeps_only_what_a_person_vouched_for():
    selection = await selected(await log(*MIXED, verdict="failure"))
    assert [x.step.number for x in selection.labels] == [3, 4, 7]


async def test_a_refusal_on_another_screen_is_no_pair_but_its_words_are_kept():
    (label,) = (await selected(await log(refused(CANCEL, hint="the other one"), did(SAVE)))).labels
    assert label.proposal is None
    assert [event.note for event in label.history] == ["the other one"]


async def test_agreement():
    opened, row, swipe, typed, _, done = (await selected(await log(*MIXED))).labels
    (blind,) = (await selected(await log(did(Tap(500, 500), tree=None), name="b"))).labels
    for label, same, other in (
        (opened, [Open("notes"), Open("org.notes")], [Open("Shop"), ROW]),
        (row, [Tap(10, 299)], [DELETE, Tap(300, 301), LongPress(300, 250)]),
        (swipe, [Flick("up")], [Flick("down"), Flick("right")]),
        (typed, [Type("牛奶 'x'", submit=True)], [Type("牛奶")]),
        (done, [Done("All set")], [Key("back")]),
        (blind, [Tap(565, 530)], [Tap(575, 500), Tap(500, 535)]),
    ):
        assert [a for a in same + other if not disagreement(label, a, SIZE)] == same


def test_two_agents_are_scored_on_what_was_performed_and_compared(tmp_path, fast):
    session, wrong = logged(*MIXED), "Action: type(content='my own guess')"
    right = [{"kind": "open", "app": "Notes"}, {"kind": "tap", "x": 40, "y": 210}]
    with (
        LoopbackEndpoint(*right, "no idea", *[{"kind": "done"}] * 3) as a,
        LoopbackEndpoint(*[wrong] * 6) as b,
    ):
        update_settings(
            profiles=[
                Profile(name="a", base_url=a.url, model="a"),
                Profile(name="b", base_url=b.url, model="b", dialect="ui-tars"),
            ]
        )
        command = (
            "eval",
            "sessions",
            session,
            "--agent",
            "a",
            "--agent",
            "b",
            "--output-dir",
            tmp_path / "r",
        )
        ran, again = tapdeck(*command, "--json"), tapdeck(*command)
    first, second = ran.json["runs"]
    assert (ran.code, again.code, len(a.requests), len(b.requests)) == (0, 0, 6, 6)
    assert (first["passed_tasks"], second["passed_tasks"], ran.json["comparison"]["difference"]) == (
        3,
        0,
        -0.5,
    )
    assert {k: v["passed_tasks"] for k, v in first["groups"]["decided by"].items()} == {
        "auto-run": 1,
        "person": 2,
    }
    assert first["groups"]["correction"]["edited"]["success_rate"] == 1
    assert "B less A is -50.0%" in again.out
    assert '"x": 300, "y": 250}\n' in a.prompt() and "“Milk”" not in a.prompt()
    last = json.dumps(b.requests[-1])
    assert (last.count("data:image"), "my own guess" in last, "refused" in last) == (5, False, False)
    assert len(tapdeck("sessions", "--json").json) == 1


def test_an_outage_is_no_miss_and_is_resumed(tmp_path, monkeypatch, fast):
    command = ("eval", "sessions", logged(did(Done())), "--output-dir", tmp_path / "r", "--json")
    with LoopbackEndpoint(*[Raw("{}", 401)] * 3, {"kind": "done"}) as model:
        model.set_env(monkeypatch)
        down, up = tapdeck(*command), tapdeck(*command)
    assert (down.code, down.json["failed_tasks"], up.code, up.json["passed_tasks"]) == (3, 0, 0, 1)


def test_a_real_run_with_a_password(tmp_path, fast):
    async def sign_in():
        async with rigged() as rig:
            await rig.run(SIGN_IN)  # The shop's first screen shows its demo password.
            return rig.session.record.id

    session = asyncio.run(sign_in())
    ran = tapdeck("eval", "sessions", session, "--agent", "literal", "--json").json
    assert ran["passed_tasks"] == ran["total_tasks"] == 7
    wrote = tapdeck("export", "dataset", session, "-o", tmp_path / "d", "--json").json
    text = (tmp_path / "d/tapdeck_sft_json.jsonl").read_text(encoding="utf-8")
    assert "tapdeck123" not in text
    assert wrote["left_out"] == {}
    assert "names a secret" in tapdeck("export", "contest", session, tmp_path / "c").err


def test_a_secret_is_typed_by_its_name_and_a_guess_is_not_it(monkeypatch, fast):
    typing = did(Type("${PASSWORD}"), tree=tree(password=True))
    session = logged(typing, typing, instruction="Sign in with ${PASSWORD}", secrets=["PASSWORD"])
    with LoopbackEndpoint(*({"kind": "type", "text": text} for text in ("${PASSWORD}", "guess"))) as model:
        model.set_env(monkeypatch)
        results = tapdeck("eval", "sessions", session, "--json").json["results"]
    assert [result["outcome"] for result in results] == ["passed", "failed"]


async def test_an_earlier_releases_pictures_are_painted_as_they_are_read(tmp_path, home):
    steps = did(ROW), did(SAVE, tree=tree("code ${PIN}")), did(SAVE, tree=None), did(Type("${PIN}"))
    steps = *steps, did(SAVE, tree=tree("48 21")), did(SAVE, tree=tree("•••", password=True))
    session = await log(*steps, secrets=["PIN"], instruction="The password is hunter22")
    lost = await log(did(Type("${PIN}"), tree=None), did(SAVE, tree=None), name="aaaa0002", secrets=["PIN"])
    with contextlib.closing(sqlite3.connect(home / "tapdeck.db")) as db, db:
        db.execute("UPDATE screens SET painted = 0")
    selection = await selected(session, lost)
    assert [label.id for label in selection.left_out["secret"]] == [f"{lost}-2"]
    written = write_dataset(selection, tmp_path / "d", "sft", "json", 400)
    assert "hunter22" not in written.file.read_text(encoding="utf-8")
    pictures = [Image.open(tmp_path / "d" / e["images"][-1]).convert("RGB") for e in examples(written.file)]
    field, button = (
        [math.dist(one.getpixel((one.width // 2, one.height * y // 1000)), PAINT) < 10 for one in pictures]
        for y in (440, 900)
    )
    assert (field[:6], any(button)) == ([False, True, True, False, True, True], False)


@pytest.mark.parametrize("name", DIALECTS)
async def test_every_dialect_exports_what_it_reads_back(name, tmp_path):
    await log(*MIXED, dialect="json")
    for kind, count in (("sft", 6), ("pairs", 2)):
        selection = await selected("aaaa0001")
        labels = {label.step.number: label for label in selection.labels}
        found = examples(write_dataset(selection, tmp_path / "d", kind, name, 400).file)
        assert len(found) == count - (kind == "sft" and name == "agentcpm")  # It cannot open an app.
        assert len(found) + sum(map(len, selection.left_out.values())) == len(labels)
        for example in found:
            label, turns = (
                labels[example["step"]],
                [*example["messages"], *filter(None, [example.get("chosen")])],
            )
            roles = [turn["role"] for turn in turns if turn["role"] != "system"]
            assert roles == ["user", "assistant"] * (len(roles) // 2)
            assert sum(turn["content"].count("<image>") for turn in turns) == len(example["images"])
            with Image.open(tmp_path / "d" / example["images"][-1]) as picture:
                sight = picture.size, screen_of(label.before)
            assert disagreement(label, DIALECTS[name].read(turns[-1]["content"], *sight).action, SIZE) == ""
            assert "Delete is what" not in json.dumps(example)
            if kind == "pairs":
                wrong = DIALECTS[name].read(example["rejected"]["content"], *sight).action
                assert label.before.tree.at(wrong.x, wrong.y) == label.refused.proposed_target.element
    index = json.loads((tmp_path / "d/dataset_info.json").read_text())
    assert [entry["ranking"] for entry in index.values()] == [False, True]


async def test_a_pair_is_asked_as_the_model_was_before_it_was_refused(tmp_path):
    steps = did(ROW), refused(DELETE, hint="keep it"), refused(CANCEL, hint="the other one")
    session = await log(*steps, did(SAVE, same_screen=True))
    prompts = {}
    for kind in ("pairs", "sft"):
        written = write_dataset(await selected(session), tmp_path / "d", kind, "json", 400)
        prompts[kind] = json.dumps(examples(written.file)[-1]["messages"])
    assert [words in prompts["pairs"] for words in ("Milk", "keep it", "the other one")] == [
        True,
        True,
        False,
    ]
    assert "the other one" in prompts["sft"]


def test_what_a_dataset_leaves_out_is_counted(tmp_path):
    nudged = did(SAVE, proposal=Tap(650, 900), decision="edited")
    session = logged(did(ROW, reasoning="It is the row."), nudged, did(ROW, "auto"), did(Type("a <image> b")))
    command = ("export", "dataset", session, "-o", tmp_path / "d", "--json")
    wrote = tapdeck(*command, "--person-only").json
    assert wrote["left_out"] == {"not_a_person": [f"{session}-3"], "placeholder": [f"{session}-4"]}
    assert examples(tmp_path / "d/tapdeck_sft_json.jsonl")[0]["messages"][-1]["content"].startswith(
        "It is the row."
    )
    for more, words in (
        ((), "exists already"),
        (("--format", "pairs"), "would have done the same"),
        (("--dialect", "klingon"), "no dialect"),
        (("nobody",), "no session"),
    ):
        ran = tapdeck(*command, *more)
        assert (ran.code, words in ran.err) == (2, True)


async def test_no_recording_is_used_without_its_task():
    session = await log(by_hand(SAVE), kind="recording")
    with pytest.raises(BadInput, match="needs an instruction"):
        await selected(session)
    assert (await selected(session, instruction="Save it")).labels[0].instruction == "Save it"


def test_exported_cases_pass_as_contest_cases(tmp_path, fast):
    run = logged(*MIXED)
    steps = by_hand(Tap(0, 500), tree=None), by_hand(Key("back")), by_hand(Type("正则表达式"))
    recording = logged(*steps, name="bbbb0002", kind="recording")
    ran = tapdeck("export", "contest", run, recording, tmp_path / "c", "--instruction", "搜索")
    assert "can only tap, swipe, type, open an app and finish (bbbb0002-2)" in ran.out
    case = json.loads((tmp_path / "c" / recording / "ref.json").read_text(encoding="utf-8"))
    assert [case[state][0]["action"] for state in "012"] == ["CLICK", "TYPE", "COMPLETE"]
    scored = tapdeck("eval", "contest", tmp_path / "c", "--agent", "oracle", "--json").json
    assert (scored["passed_cases"], scored["passed_steps"]) == (2, 9)
    assert tapdeck("export", "contest", run, tmp_path / "c").code == 2


def test_lossless_pictures():
    picture = Image.effect_noise((40, 40), 60).convert("RGB")

    def exact():
        return read_picture(picture_row(picture)["data"]).tobytes() == picture.tobytes()

    assert not exact()
    update_settings(lossless_pictures=True)
    assert exact()
    settings_path().write_text("{")
    assert not exact()
