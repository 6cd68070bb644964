import shutil
from pathlib import Path

import pytest

from console_app.config.paths import home
from console_app.errors import BadInput
from console_app.flows.data_table import rows_of
from console_app.flows.drafts import Draft, drafts
from console_app.flows.element_commands import commands_for
from console_app.flows.folder_config import Popup, read_workspace
from console_app.flows.library import Library
from console_app.flows.lines import completions, insertion, whole_commands
from console_app.flows.model import FlowError
from console_app.flows.popup_rules import add_rule
from console_app.flows.refactoring import calls_from, extract, free_path, own_files, rename
from console_app.flows.writing import selector_change
from console_app.screen.hierarchy import read_tree
from console_app.screen.selectors import select
from tests.support.cli import tapdeck
from tests.support.flows import flow

NESTED = "appId: a.b\n---\n- retry:\n    commands:\n      - tapOn:\n          id: a\n      - back\n- scroll\n"


@pytest.mark.parametrize(
    ("before", "words"),
    [
        ("app", ["appId: "]),
        ("appId: a\n---\n- hideK", ["hideKeyboard"]),
        ("---\n- launchApp:\n    clearS", ["clearState: "]),
        ("---\n- retry:\n    commands:\n    - back\n    - tapO", ["tapOn: "]),
        ("---\n- tapOn:\n    text: a\n    below:\n      ind", ["index: "]),
        ("onFlowStart:\n- runF", ["runFlow: "]),
        ("---\n- inputText: tap", []),
    ],
)
def test_completion_follows_the_grammar(before, words):
    assert completions(before)[1] == words


def test_steps_are_inserted_in_the_block_of_the_cursor():
    assert insertion(NESTED, 5, "- x\n") == (6, "      - x\n")
    assert insertion(NESTED, 6, "- x\n", before=True) == (4, "      - x\n")
    assert insertion(NESTED, 3, "- x\n") == (7, "- x\n")
    assert insertion(NESTED, 1, "- x\n") == (8, "- x\n")
    assert whole_commands(NESTED, 6, 7) == range(5, 8)


def test_a_renamed_flow_takes_its_files_and_callers_along(tmp_path):
    old = flow(tmp_path, "- runScript: a.js", name="login.yaml")
    caller = flow(tmp_path, "- runFlow: 'login.yaml'  # in\n- inputText: login.yaml", name="buy.yaml")
    for name, text in {"a.js": "", "login.data.csv": "A\n1", "config.yaml": "flows: [login.yaml]"}.items():
        (tmp_path / name).write_text(text)
    new = free_path(tmp_path, "common/sign-in")
    with pytest.raises(BadInput, match=r"changes to buy\.yaml"):
        rename(old, new, tmp_path, {caller: ""})
    with pytest.raises(BadInput, match=r"draft\.yaml first"):
        rename(old, new, tmp_path, {old.with_name("draft.yaml"): f"appId: a.b\n---\n- runFlow: {old.name}"})
    rename(old, new, tmp_path, {})
    assert caller.read_text().endswith("- runFlow: common/sign-in.yaml  # in\n- inputText: login.yaml\n")
    assert read_workspace(tmp_path / "config.yaml").globs == ["common/sign-in.yaml"]
    assert (old.exists(), new.with_suffix(".data.csv").exists()) == (False, True)
    assert Library().load(new).problems == []
    for name in ("buy", "../out", "", "config"):
        with pytest.raises(BadInput):
            free_path(tmp_path, name)


def test_a_script_owns_no_files_of_the_flow_of_its_name(tmp_path):
    for name in ("login.js", "login.yaml", "login.data.csv"):
        (tmp_path / name).touch()
    assert own_files(tmp_path / "login.js") == [tmp_path / "login.js"]


def test_a_call_completes_to_a_path_from_its_own_folder(tmp_path):
    paths = calls_from(
        tmp_path / "a/buy.yaml", [tmp_path / n for n in ("a/buy.yaml", "b/login.yaml", "x.yaml")]
    )
    assert completions("---\n- runFlow: log", lambda: paths) == ("log", ["../b/login.yaml"])


def test_a_picked_check_is_not_answered_by_a_namesake():
    rows = (
        f'<node text="$6" resource-id="a:id/{name}" bounds="[0,{top}][500,{top + 90}]"/>'
        for name, top in (("price", 200), ("total", 400))
    )
    tree = read_tree(
        f'<hierarchy><node bounds="[0,0][1000,1000]">{"".join(rows)}</node></hierarchy>', (1000, 1000)
    )
    total = tree.elements[-1]
    assert select(commands_for(tree, total)["visible"].selector, tree) == [total]


def test_nested_steps_become_a_sub_flow(tmp_path):
    new = tmp_path / "common/x.yaml"
    assert extract(tmp_path / "a.yaml", NESTED, range(5, 8), new) == "      - runFlow: common/x.yaml\n"
    assert new.read_text() == "appId: a.b\n---\n- tapOn:\n    id: a\n- back\n"
    with pytest.raises(BadInput, match="one block"):
        extract(tmp_path / "a.yaml", NESTED, range(7, 9), new)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Ours\nflows: ['*']",
        "tapdeck:\n    version: 1\n",
        "tapdeck:\n  popups:\n  - tapOn: X\nflows: ['*']\n",
    ],
)
def test_a_pop_up_rule_joins_what_config_yaml_holds(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    rule = Popup({"text": "Offer"}, {"id": "not_now"})
    config = read_workspace(add_rule(flow(tmp_path, "- back"), tmp_path, rule, []))
    assert (config.problems, config.popups[0], len(config.popups)) == ([], rule, 1 + text.count("tapOn"))
    assert set(text.splitlines()) <= set(config.path.read_text().splitlines())


def test_a_table_reads_the_same_however_it_was_saved():
    for text in (
        'A,B\r\n007,"x, y"\r\n\r\n',
        "sep=;\nA; B;\n007;x, y;\n;;",
        "\nA\tB\n007\tx, y",
        'A, B\n007, "x, y"',
    ):
        assert rows_of(text) == [{"A": "007", "B": "x, y"}]
    for text, line in (("A,B\n1", 2), ("A\n1,2", 2), ("A,A\n1,2", 1), ("A\n", 1), ('A\n"x', 2)):
        with pytest.raises(FlowError) as caught:
            rows_of(text)
        assert caught.value.problem.line == line


@pytest.mark.usefixtures("fast", "impatient")
def test_each_row_has_its_own_result_and_only_learn_writes(tmp_path):
    path = flow(tmp_path, "- launchApp\n- assertVisible: ${WANT}")
    (tmp_path / "case.data.csv").write_text("WANT\nGoodbye\nNew note\n", encoding="utf-16")
    ran = tapdeck("replay", str(path), "--device", "practice", "--json")
    results = [(one["name"], one["status"]) for one in ran.json["results"]]
    assert (ran.code, results) == (1, [("case (row 1)", "failed"), ("case (row 2)", "passed")])
    assert not (tmp_path / "case.tapdeck.json").exists()
    again = tapdeck("replay", ran.json["results"][1]["session"], "--device", "practice", "--learn", "--json")
    assert (again.code, again.json["name"], again.json["warnings"]) == (0, "case (row 2)", [])
    assert (tmp_path / "case.tapdeck.json").exists()
    (tmp_path / "case.data.csv").write_text("WNAT\nNew note\n")
    assert tapdeck("replay", str(path), "--device", "practice").code == 2


def test_a_draft_of_version_1_opens():
    shutil.copytree(Path(__file__).parents[1] / "fixtures/drafts-1", home() / "drafts")
    assert drafts() == [Draft(Path("cases/buy.yaml"), "- back\n", "- scroll\n")]


def test_a_heal_names_the_old_and_the_new_selector():
    assert (
        selector_change({"id": "sign_in", "label": "x"}, {"id": "login_button"}) == "sign_in → login_button"
    )
    assert selector_change({"id": "a"}, {"text": "B"}) == "id: a → text: B"
