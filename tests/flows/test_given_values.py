import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from console_app.errors import BadInput
from console_app.flows.editing import outline, with_variable
from console_app.flows.grammar import COMMANDS
from console_app.flows.inputs import check_values, read_env, read_line
from console_app.flows.library import Library
from console_app.flows.parser import read_flow
from console_app.screen.patterns import matches
from tests.support.cli import tapdeck
from tests.support.flows import flow, scope_of

WANT = 'env:\n  WANT: ${WANT || "New note"}\n'


def made(step, given, name="V", secret=False):
    """The step's text as it runs and as it is shown, once its value is a variable."""
    text = with_variable(outline(f"appId: a.b\n---\n{step}\n"), 0, name, secret=secret).text
    read = read_flow(Path("a.yaml"), text)
    assert read.problems == []
    (command,) = read.commands
    with scope_of({} if given is None else {name: given}) as scope:
        asyncio.run(scope.define(read.env))
        args, shown = asyncio.run(scope.fill(command.args, COMMANDS[command.name], command.name))
    return args["text"], shown["text"]


@pytest.mark.parametrize(
    ("written", "given", "fits", "misses"),
    [
        (r"'\$7\.40'", None, "$7.40", "$7140"),
        ("$7.40", None, "$7.40", "$7140"),
        (r"'\$7\.40'", "$99.00", "$99.00", "$7.40"),
        ("Total", "7.40", "7.40", "7,40"),
        ("Total", "C++", "C++", "C"),
        ("Total", "Cart (2)", "Cart (2)", "Cart 2"),
        ("Total", "Yes|No", "Yes|No", "Yes"),
        ("Total", r"C:\Examples.txt", r"C:\Examples.txt", r"C:\Examples_txt"),
        (r"'\{a\} \(2\)'", None, "{a} (2)", "a 2"),
        ("Order .*", None, "Order 12", "Total"),
        ("Order .*", "Order 1.2", "Order 1.2", "Order 112"),
        ("{below: {text: Other}, text: Total}", "Sum", "Sum", "Total"),
    ],
)
@pytest.mark.parametrize("name", ["V", "PIN_LABEL"])
def test_a_variable_in_a_selector_matches_its_text_alone(written, given, fits, misses, name):
    pattern, _ = made(f"- assertVisible: {written}", given, name)
    assert (matches(pattern, fits), matches(pattern, misses)) == (True, False)


def test_a_target_made_a_variable_is_still_the_one_that_the_companion_knows():
    assert made(r"- tapOn: 'Pay \$7\.40'", None)[1] == r"Pay \$7\.40"


@pytest.mark.parametrize(
    ("written", "text"),
    [("$5", "$5"), ("'{a}'", "{a}"), (r'"a\nb"', "a\nb"), (r"'a\.b'", r"a\.b"), ("{text: 1.5}", "1.5")],
)
def test_typed_text_keeps_its_default_and_takes_a_given_value(written, text):
    assert [made(f"- inputText: {written}", given)[0] for given in (None, "$9.00")] == [text, "$9.00"]


@pytest.mark.parametrize(("name", "secret"), [("OLD", True), ("USED", False), ("null", False)])
def test_a_name_that_would_not_work_is_refused(name, secret):
    text = "appId: a.b\nenv:\n  OLD: x\n---\n- inputText: milk\n- inputText: ${USED}\n"
    with pytest.raises(BadInput):
        with_variable(outline(text), 0, name, secret=secret)


def checked(folder, given, commands="- assertVisible: ${WANT}", header=WANT):
    flow(folder, "- inputText: ${WHO}", header="env:\n  WHO: bob\n", name="part.yaml")
    library = Library()
    return check_values(given, [library.load(flow(folder, commands, header=header))], library)


@pytest.mark.parametrize(
    ("given", "case", "words"),
    [
        ({"WANT": "x"}, {"header": "env:\n  WANT: $7.40\n"}, "sets WANT itself"),
        ({"WANT": "x"}, {"header": 'env:\n  WANT: ${WANT || "$7"}\n'}, "sets WANT itself"),
        ({"WHO": "x"}, {"commands": "- runFlow: part.yaml"}, "part.yaml sets WHO"),
        (
            {"A": "x"},
            {"commands": "- runFlow: {env: {A: b}, commands: [inputText: '${A}']}"},
            "line 5 sets A",
        ),
        ({"want": "x"}, {}, "Did you mean WANT"),
        ({"WANTS": "x"}, {}, "Did you mean WANT"),
        ({"${WANT}": "x"}, {}, "Did you mean WANT"),
        ({"WANT": ""}, {}, "empty value"),
        ({"A": "1, WANT=x"}, {}, "runs on into WANT"),
        ({"MAESTRO_FILENAME": "x"}, {}, "cannot be given"),
    ],
)
def test_a_value_that_would_be_lost_is_refused(tmp_path, given, case, words):
    with pytest.raises(BadInput, match=words):
        checked(tmp_path, given, **case)


def test_a_value_that_is_used_passes_and_one_for_other_cases_is_named(tmp_path):
    assert checked(tmp_path, {"WANT": "https://a.b/?x=1&WANT=2"}) == []
    assert checked(tmp_path, {"WANT": ""}, "- inputText: a${WANT}", header="") == []
    assert checked(tmp_path, {"CODE": "1"}, "- askOperator: {message: Code, outputVariable: CODE}") == []
    assert checked(tmp_path, {"SERVER": "x"}) == ["No step uses the value given for SERVER."]
    assert checked(tmp_path, {"WANT": "x"}, "- back") == ["No step uses the value given for WANT."]


def test_values_are_read_as_people_type_them():
    assert read_line(" A = one; two ；B=$9.00;; C=; ") == {"A": "one; two", "B": "$9.00", "C": ""}
    with pytest.raises(BadInput, match="NAME=value"):
        read_line("Goodbye")
    with pytest.raises(BadInput, match="two values"):
        read_env(["A=1", "A=2"])


@pytest.mark.usefixtures("fast", "impatient")
def test_a_run_named_by_its_session_has_the_values_that_it_had(tmp_path, monkeypatch):
    path = flow(tmp_path, "- launchApp\n- assertNotVisible: ${TOKEN}\n- assertVisible: ${WANT}", header=WANT)

    def replay(target, *pairs):
        return tapdeck("replay", target, "--device", "practice", "--json", *(f"--env={p}" for p in pairs))

    assert replay(path, "WNAT_=x", "want=x").code == 2
    first = replay(path, "WANT=Goodbye", "TOKEN=hunter22", "SERVER=x").json
    assert (first["status"], first["variables"]) == ("failed", {"WANT": "Goodbye", "TOKEN": "${TOKEN}"})
    assert first["warnings"] == ["No step uses the value given for SERVER."]
    assert "WANT=Goodbye; TOKEN=${TOKEN}" in tapdeck("sessions", "show", first["session"]).out
    monkeypatch.setenv("TOKEN", "another")
    assert "secret value for TOKEN" in replay(first["session"]).json["message"]
    assert replay(first["session"], "TOKEN=hunter22").json["status"] == "failed"
    assert replay(first["session"], "TOKEN=hunter22", "WANT=New note").json["status"] == "passed"


def test_pytest_gives_each_case_its_values_and_refuses_a_misspelt_one(tmp_path):
    flow(tmp_path, "- launchApp\n- assertVisible: ${WANT}", header=WANT, name="a.yaml")
    flow(tmp_path, "- launchApp\n- assertNotVisible: ${WANTS || 'Nothing'}", name="b.yaml")

    def says(pair):
        unused = [f"-pno:{name}" for name in ("pytest-qt", "hypothesispytest", "anyio", "cacheprovider")]
        command = [sys.executable, "-m", "pytest", "--tapdeck", "--tapdeck-device=practice", "-q", *unused]
        ran = subprocess.run(
            [*command, f"--tapdeck-env={pair}"], cwd=tmp_path, capture_output=True, text=True
        )
        return ran.stdout + ran.stderr

    assert "Did you mean WANT?" in says("want=Notes")
    assert "2 passed in" in says("WANT=Notes")


def test_every_value_that_would_not_take_effect_is_named(tmp_path):
    library = Library()
    case = library.load(flow(tmp_path, "- inputText: ${A}${B}", header="env: {A: 1, B: 2}\n"))
    with pytest.raises(BadInput, match=r"(?s)sets A itself.*sets B itself"):
        check_values({"A": "x", "B": "y"}, [case], library)
