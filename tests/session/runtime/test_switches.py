"""What a scored model sees and gets, and what run.json says of it."""

import json

import pytest

from console_app.config.profiles import Profile
from console_app.config.settings import update_settings
from console_app.errors import BadInput
from console_app.session.runtime.switches import described, switches
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint, Raw


@pytest.mark.parametrize(
    ("fields", "flags", "parts", "tree"),
    [
        ({"planner": True, "tree": "always"}, (False,), [], "never"),
        ({"subgoals": False, "planner": True}, (True,), ["guard", "recovery", "planner"], "on-demand"),
        ({}, (False, ["reflector, Guard"]), ["guard", "reflector"], "on-demand"),
        ({}, (True, (), "never"), ["guard", "recovery", "subgoals"], "never"),
        ({}, (False, (), "always"), [], "always"),
        ({}, (False, (), "", True), [], "on-demand"),
        ({"dialect": "marks"}, (False,), [], "always"),
        ({"dialect": "marks"}, (False, (), "never"), [], "never"),
    ],
)
def test_each_part_and_the_tree_are_switched_and_stated(fields, flags, parts, tree):
    profile = Profile(name="m", base_url="https://example.test/v1", model="m", **fields)
    said = described(profile.model_copy(update=switches(profile, *flags)))
    assert (said["runtime"], said["tree"]) == (parts, tree)
    with pytest.raises(BadInput, match="“gard” is not one of guard"):
        switches(profile, False, ["gard"])


def test_memory_is_no_part_of_a_score_by_the_picture_alone():
    with pytest.raises(BadInput, match="Memory goes by the UI tree"):
        switches(Profile(name="m", base_url="https://example.test/v1", model="m"), False, (), "never", True)


def test_a_bare_score_sends_no_tree_and_run_json_has_what_was_sent(tmp_path, fast):
    replies = "click(point='(150,200)')", "open_app(app_name='Nope')", "finished()"
    first, *later = (f"Action: {reply}" for reply in replies)
    refusals = Raw("'temperature' does not support 0", 400), Raw("At most 1 image(s) may be provided", 400)
    with LoopbackEndpoint(refusals[0], first, refusals[1], *later) as server:
        update_settings(profiles=[Profile(name="m", base_url=server.url, model="m", dialect="ui-tars")])
        flags = "--agent", "m", "--device", "practice", "--end-index", 1, "--output-dir", tmp_path
        ran = tapdeck("eval", "tasks", "practice", *flags)
    run = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))
    assert "elements" not in str(server.requests) and " on “" not in str(server.requests)
    assert (run["setup"]["agent"]["tree"], run["setup"]["agent"]["asked_for"]["temperature"]) == ("never", 0)
    assert run["sent"] == {
        "requests": 3,
        "requests_with_elements": 0,
        "requests_with_ocr": 0,
        "options": [{"max_tokens": 1000, "top_p": 0.7, "thinking": {"type": "disabled"}}],
        "refused": ["temperature", "pictures"],
        "most_pictures": 1,
        "picture_sizes": ["975x2168"],
        "answered_by": [],
    }
    assert "refused what was asked for as temperature, pictures" in ran.out
