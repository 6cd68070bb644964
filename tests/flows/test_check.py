import asyncio
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console_app.flows import checking
from console_app.flows.failure import Failure
from console_app.flows.parser import read_flow
from console_app.flows.variables import literal
from console_app.flows.writing import command_text
from tests.support.cli import tapdeck
from tests.support.flows import expand, flow
from tests.support.shared import shared


def check_paths(paths):
    return asyncio.run(checking.check_paths(paths))


@pytest.mark.parametrize(
    ("commands", "line", "cause", "suggestion"),
    [
        ("- back\n- tapon2: Save", 4, "tapon2 is not a command", "tapOn"),
        ("- runScript: gone.js", 3, "gone.js is missing", "folder"),
        ("- addMedia: [gone.png]", 3, "gone.png is missing", "folder"),
        ("- addMedia: [case.yaml]", 3, "not a picture or a video", ".mp4"),
        ("- setLocation: {latitude: 1}", 3, "needs longitude", "Add"),
        ("- travel: {points: ['91, 0']}", 3, "from -90 to 90", "Correct"),
        ("- setOrientation: sideways", 3, "LANDSCAPE_LEFT", "Correct"),
        ("- tapOn: {css: a}", 3, "css is not supported", "text or id"),
        ("- tapOn:\n    txet: Save", 4, "txet is not a key of tapOn", "text"),
        ("- tapOn:\n  id: save", 4, "id stands level with tapOn", "Indent"),
        ("- tapOn:\n    optional: true", 3, "needs id or text", "Add"),
        ("- tapOn：保存", 3, "not a command", "ASCII colon"),
        ("- tapOn: #save", 3, "needs id or text", "Add"),
        ("- tapOn: {point: '150%,5%'}", 3, "0% to 100%", "Correct"),
        ('- tapOn: "Save\n- back', 3, "not valid YAML", "quotation mark"),
        ("- tapOn:\n\tid: x", 4, "not valid YAML", "spaces"),
        ("- tapOn:\n    id: a\n    id: b", 5, "given twice", "Remove"),
        ("- pressKey: Frobnicate", 3, "must be one of", "Correct"),
        ("- extendedWaitUntil:\n    visible: A\n    timeout: soon", 5, "must be a number", "Correct"),
        ("- swipe: {start: '1,1'}", 3, "a start and an end", "Give"),
        ("- repeat:\n    commands: [back]", 3, "never end", "times"),
        ("- retry:\n    commands:\n      - back\n      - nope", 6, "nope is not a command", "Choose"),
        ("- runFlow: gone.yaml", 3, "gone.yaml is missing", "folder"),
        ("- runFlow: case.yaml", 3, "cycle: case.yaml → case.yaml", "repeat"),
        ("- assertVisible: (a+)+$", 3, "runaway", "repeat"),
        (r"- assertVisible: '(\w+\s?)*!'", 3, "runaway", "repeat"),
        ("- assertVisible: (a|aa)+$", 3, "runaway", "repeat"),
        ("- assertVisible: '((a{999}){999}){999}'", 3, "runaway", "repeat"),
        ("- " + "[" * 2000, 1, "nested too deeply", "sub-flow"),
        ("- &a [*a]", 3, "far too large", "aliases"),
        (
            "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            3,
            "far too large",
            "aliases",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_has_its_line_cause_and_suggestion(tmp_path, commands, line, cause, suggestion):
    ran = tapdeck("check", flow(tmp_path, commands), "--json")
    (file,) = ran.json
    (problem,) = file["problems"]
    assert (ran.code, file["ok"], problem["line"]) == (2, False, line)
    assert cause in problem["cause"]
    assert suggestion in problem["suggestion"]


@pytest.mark.parametrize("text", ["", "- back\n", "appId: a.b\n", "name: x\n---\n- back\n", "\0\1\2"])
def test_a_file_that_is_no_flow_is_refused(tmp_path, text):
    (tmp_path / "x.yaml").write_text(text)
    assert [len(file.problems) for file in check_paths([tmp_path / "x.yaml", tmp_path / "absent.yaml"])] == [
        1,
        1,
    ]


def test_what_runs_all_the_same_is_only_noted(tmp_path):
    commands = r"""
        - inputText: ${GIVEN_LATER}
        - TapOn: '(\d+\.)+\d+'
        - askOperator: Code?
        - runAgent: Dismiss it
        - tapOn: {text: A, retryTapIfNoChange: true}
    """
    (file,) = check_paths([flow(tmp_path, commands, header="onFlowEnd: []\n")])
    assert file.problems == []
    assert [(note.line, note.cause) for note in file.notes] == [
        (1, "the case has no check"),
        (2, "the header key onFlowEnd is ignored"),
        (5, "TapOn is read as tapOn"),
        (6, "askOperator runs only in Tapdeck"),
        (7, "runAgent runs only in Tapdeck"),
        (8, "retryTapIfNoChange is ignored"),
    ]


def test_a_broken_sub_flow_is_listed_and_stops_a_replay(tmp_path):
    flow(tmp_path, "- runScript: x.js", name="Parts/Inner.yaml")
    outer = flow(tmp_path, r"- runFlow: parts\inner.yaml")
    ran = tapdeck("check", outer, "--json")
    assert (ran.code, [file["ok"] for file in ran.json]) == (2, [False, False])
    replayed = tapdeck("replay", outer, "--device", "nowhere")
    assert (replayed.code, "inner.yaml, line 3: the file x.js" in replayed.err.lower()) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_flow_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "用例.YAML"
    path.write_bytes("appId: a.b\r\n---\r\n- tapOn: 保存\r\n- inputText: 007\r\n".encode(encoding))
    assert [(c.line, dict(c.args)) for c in read_flow(path).commands] == [
        (3, {"text": "保存"}),
        (4, {"text": "007"}),
    ]


def test_real_flows_are_accepted_unless_a_file_that_they_name_was_left_behind():
    files = check_paths([shared("maestro")])
    assert len(files) == 230
    problems = [problem for file in files for problem in file.problems]
    assert [problem for problem in problems if "is missing" not in problem.cause + problem.suggestion] == []


@pytest.mark.parametrize(
    ("commands", "header", "cause"),
    [
        ("- pressKey: ${V}", "", "Maestro refuses a variable in pressKey"),
        ("- launchApp: {clearState: '${V}'}", "", "Maestro refuses a variable in clearState"),
        ("- tapOn: {below: {text: A, enabled: '${V}'}}", "", "Maestro refuses a variable in enabled"),
        ("- tapOn: {point: '50.5%,20%'}", "", "Maestro refuses the point 50.5%,20%"),
        ("- swipe: {start: '5%,5%', end: '9,9'}", "", "from percent to pixels"),
        ("- back:", "", "Maestro refuses this form of back"),
        ("- inputRandomText: 5", "", "Maestro refuses this form of inputRandomText"),
        ("- back", "tags: smoke\n", "Maestro needs a list for tags"),
        ("- back", "jsEngine: rhino\n", "Rhino"),
        ("- back", "androidWebViewHierarchy: devtools\n", "androidWebViewHierarchy is ignored"),
        ("- back", "env: {A: a, B: '${A}'}\n", "B does not see the A"),
        ("- tapOn: {text: A, waitToSettleTimeoutMs: 5}", "", "waitToSettleTimeoutMs is ignored"),
        ("- tapOn: {text: A, waitUntilVisible: true}", "", "waitUntilVisible is ignored"),
        (
            "- scrollUntilVisible: {element: A, visibilityPercentage: 50}",
            "",
            "visibilityPercentage is ignored",
        ),
        ("- doubleTapOn: {text: A, delay: 500}", "", "delay is ignored"),
        ("- evalScript: output.a = 1", "", "runs nothing"),
        ("- assertTrue: ${A} == ${B}", "", "always true"),
        ("- inputText: ${A + '$'}", "", "holds a $"),
        ('- inputText: \'{"a": "${A}"}\'', "", "up to the last brace"),
        ("- inputText: ${1 +}", "", "JavaScript will fail"),
    ],
)
def test_what_maestro_would_refuse_or_tapdeck_ignores_is_noted(tmp_path, commands, header, cause):
    (file,) = check_paths([flow(tmp_path, commands, "- assertVisible: A", header=header)])
    assert (file.problems, [cause in note.cause for note in file.notes]) == ([], [True])


def test_a_script_is_read_for_its_syntax_and_not_run(tmp_path):
    (tmp_path / "good.js").write_text("#!/usr/bin/env node\nwhile (true) {}")
    (tmp_path / "bad.js").write_text("let a = 1\nlet a = 2")
    (file,) = check_paths([flow(tmp_path, "- runScript: good.js\n- runScript: bad.js\n- assertTrue: ${1}")])
    assert [(note.line, note.suggestion[:24]) for note in file.notes] == [(4, "In bad.js:2: SyntaxError")]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("${A}-${ A }", "1-1"),
        ('${B || "x"} ${A || 2}', "x 1"),
        ("${A == '1' && !(B === 'x')}", "true"),
        ("${A !== '1' || B != undefined}", "false"),
        (r"\${A} $A {A}", "${A} $A {A}"),
    ],
)
def test_variables(text, value):
    assert expand(text, {"A": "1"}) == value


@pytest.mark.parametrize("text", ["${B}", "${'Hi ' + B}", "${output.B}", "${'Hi ' + output.B}", "${+B}"])
def test_a_variable_with_no_value_is_never_typed_as_undefined(text):
    with pytest.raises(Failure) as raised:
        expand(text)
    assert (raised.value.status, "B} has no value" in raised.value.cause) == ("could_not_run", True)


@given(
    st.text(min_size=1) | st.text("${}\\'\"#: -\n", min_size=1) | st.sampled_from(["no", "007", "null", "~"])
)
def test_any_text_survives_being_written(text):
    source = f"appId: a.b\n---\n{command_text('inputText', literal(text), text)}"
    (command,) = read_flow(Path("x.yaml"), source).commands
    assert expand(command.args["text"]) == text


@pytest.mark.parametrize(("files", "calls", "cause"), [(20, 2, "far too many"), (40, 1, "too deeply")])
def test_sub_flows_that_multiply_are_refused_in_whatever_order_they_are_read(tmp_path, files, calls, cause):
    flow(tmp_path, "- back", name="00.yaml")
    for number in range(1, files):
        flow(tmp_path, *[f"- runFlow: {number - 1:02}.yaml"] * calls, name=f"{number:02}.yaml")
    ran = tapdeck("check", tmp_path)
    assert (ran.code, cause in ran.out) == (2, True)
    ran = tapdeck("replay", tmp_path / f"{files - 1}.yaml", "--device", "practice")
    assert (ran.code, cause in ran.err) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="It needs links and pipes.")
@pytest.mark.parametrize("command", ["check", "replay"])
def test_odd_paths_are_bad_input(tmp_path, command):
    (tmp_path / "loop.yaml").symlink_to("loop.yaml")
    os.mkfifo(tmp_path / "pipe.yaml")
    for name in ("loop.yaml", "pipe.yaml", "a" * 300 + ".yaml", "."):
        assert tapdeck(command, tmp_path / name).code == 2


@pytest.mark.skipif(os.name == "nt", reason="It needs links.")
def test_no_folder_of_cases_is_left_out_without_a_word(tmp_path, monkeypatch):
    cases, scandir = tmp_path / "cases", os.scandir
    flow(tmp_path, "- back", name="common/linked.yaml")
    flow(cases, "- back", name="locked/hidden.yaml")
    for name, target in {"common": "../common", "again": ".", "up": ".."}.items():
        (cases / name).symlink_to(target)

    def refusing(path):
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    found = {file.path.name: bool(file.problems) for file in check_paths([cases])}
    assert found == {"linked.yaml": False, "locked": True}
