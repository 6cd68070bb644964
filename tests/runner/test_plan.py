"""Which flows run, in what order, and `tapdeck test`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from console_app.errors import BadInput
from console_app.flows.globs import glob
from console_app.flows.library import Library
from console_app.flows.plan import Selection, make_plan
from tests.support.cli import tapdeck
from tests.support.flows import flow

pytestmark = pytest.mark.usefixtures("brisk", "fast")

PASSES, FAILS = "- assertLightMode", "- assertDarkMode"


@pytest.mark.parametrize(
    ("written", "chosen"),
    [
        ("*", "a.yaml"),
        ("**", "a.yaml auth/b.yaml shop/c1.yml shop/x/d.yaml"),
        ("**/*.yaml", "auth/b.yaml shop/x/d.yaml"),
        ("{auth,shop}/*", "auth/b.yaml shop/c1.yml"),
        ("shop/[a-c][!2].y?l", "shop/c1.yml"),
        ("shop", ""),
    ],
)
def test_globs_are_javas(written, chosen):
    paths = ("a.yaml", "auth/b.yaml", "shop/c1.yml", "shop/x/d.yaml")
    assert " ".join(filter(glob(written).fullmatch, paths)) == chosen


@pytest.fixture
def plan(tmp_path):
    flow(
        tmp_path,
        "- runFlow: login.yaml\n- runFlow: helpers/part.yaml",
        name="buy.yaml",
        header="tags: [shop]\n",
    )
    flow(tmp_path, "- back", name="login.yaml", header="name: Sign in\ntags: [smoke]\n")
    for name in ("helpers/part.yaml", "helpers/wipe.yaml", ".wip/new.yaml"):
        flow(tmp_path, "- back", name=name)
    (tmp_path / "nightly.yaml").write_text("includeTags: [smoke]\n")

    def plan(config="", *selection):
        (tmp_path / "config.yaml").write_text(config)
        made = make_plan([tmp_path], Library(), Selection(*selection))
        return " ".join(f.path.stem for f in made.cases), {one.path.stem: one.reason for one in made.left_out}

    return plan


def test_the_flows_that_run_and_those_that_are_left_out(plan, tmp_path):
    assert plan() == ("buy login", {"wipe": "subfolder"})
    assert plan("", ["smoke"]) == ("login", {"buy": "not_tagged", "part": "subfolder", "wipe": "subfolder"})
    assert plan("flows: ['**', '!helpers/*']") == ("new buy login", {"wipe": "flows"})
    assert plan("includeTags: shop", ["smoke"])[0] == "buy login"
    assert plan("excludeTags: [Shop, smoke]") == ("buy", {"login": "excluded_tag", "wipe": "subfolder"})
    assert plan("excludeTags: smoke", [], [], tmp_path / "nightly.yaml")[0] == "login"
    assert plan("executionOrder: {flowsOrder: [Sign in, absent, buy]}")[0] == "login buy"
    assert plan("appId: a.b\nappSize: {enabled: false}\nplatform: {ios: {}}")[0] == "buy login"


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("excludeTag: [a]", "Did you mean excludeTags"),
        ("include_tags: [a]", "Did you mean includeTags"),
        ("flowsOrder: [buy]", "Did you mean executionOrder"),
        ("executionOrder: {flowOrder: [buy]}", "Did you mean flowsOrder"),
        ("executionOrder: {flowsOrder: [login, buy]}", "begins with login"),
        ("excludeTags: smoke, wip", "not written as a list"),
        ("excludeTags:\n  -smoke", "not written as a list"),
        (r'testOutputDir: "out\0"', "control character"),
        ("flows: ['!a']", "chooses nothing"),
        ("flows: ['{a,b/*']", "does not fit"),
    ],
)
def test_a_config_that_would_run_other_flows_than_meant_is_refused(plan, tmp_path, config, words):
    with pytest.raises(BadInput, match=words):
        plan(config)
    assert tapdeck("check", tmp_path).code == 2


def test_a_hidden_flow_runs_and_another_tools_hidden_file_does_not(tmp_path):
    hidden = flow(tmp_path, PASSES, name=".smoke.yaml")
    (tmp_path / ".gitlab-ci.yml").write_text("stages: [test]")
    assert [case.path for case in make_plan([tmp_path], Library()).cases] == [hidden]


def outcomes(ran):
    return [(result["name"], result["status"]) for result in ran.json["results"]]


def test_an_ordered_run_with_a_broken_flow_and_its_junit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = "name: Dusk\ntags: [a, b]\nproperties: {junitClassname: ui.Theme, junitId: T1, owner: Wen}\n"
    flow(tmp_path, "- setDarkMode: enabled\n- takeScreenshot: dusk", name="z.yaml", header=header)
    flow(tmp_path, "- nonsense", name="a.yaml")
    for name in ("b", "x", "y", "deep/c"):
        flow(tmp_path, PASSES, name=f"{name}.yaml")
    flow(tmp_path, "- inputText: ${UNSET}", name="c.yaml")
    Path("config.yaml").write_text("executionOrder: {continueOnFailure: false, flowsOrder: [Dusk, y, x]}")
    flags = ("--format=JUNIT", "--test-output-dir", "out", "--test-suite-name", "Nightly", "--json")
    ran = tapdeck("--device", "practice", "test", "-p", "android", *flags, tmp_path)
    # y still has the dark mode of the flow before it, and b no longer has.
    assert (ran.code, outcomes(ran)) == (
        1,
        [
            ("Dusk", "passed"),
            ("y", "failed"),
            ("x", "stopped"),
            ("a", "could_not_run"),
            ("b", "passed"),
            ("c", "could_not_run"),
        ],
    )
    assert "c.yaml. Only the top level runs" in ran.err
    assert [Path(one["path"]).parent.name for one in ran.json["left_out"]] == ["deep"]
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert [suite.get(key) for key in ("name", "failures", "errors", "skipped")] == ["Nightly", "1", "2", "1"]
    assert suite.get("device").count("Practice phone") == 1
    assert [[case.get(key) for key in ("id", "classname", "file", "status")] for case in suite[:2]] == [
        ["T1", "ui.Theme", "z.yaml", "SUCCESS"],
        ["y", "y", "y.yaml", "ERROR"],
    ]
    assert [(one.get("name"), one.get("value")) for one in suite[0][0][:2]] == [
        ("owner", "Wen"),
        ("tags", "a, b"),
    ]
    (run,) = Path("out").iterdir()
    assert all(
        (run / name).exists() for name in ("report.html", "Dusk/takeScreenshot/dusk.png", "y/session.jsonl")
    )


@pytest.mark.parametrize(
    ("flag", "runs"),
    [("--shard-split", "a1 b2"), ("--shard-all", "a1 b1 a2 b2")],
)
def test_shards(tmp_path, monkeypatch, flag, runs):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        check = "- assertTrue: ${(MAESTRO_DEVICE_UDID == 'practice') == (MAESTRO_SHARD_ID == 1)}"
        flow(tmp_path, check, name=f"{name}.yaml", header="env: {A: own}\n")
    ran = tapdeck(
        "test", ".", flag, 2, "--udid", "practice,practice-v2", "-e", "A=x", "--format", "junit", "--json"
    )
    assert (ran.code, " ".join(f"{r['name']}{r['shard']}" for r in ran.json["results"])) == (0, runs)
    assert "sets A itself" in ran.json["warnings"][0]
    assert len(ElementTree.parse("report.xml").findall("testsuite")) == 2


@pytest.mark.parametrize(
    "flags",
    [
        "--platform ios",
        "--format pdf",
        "--shard-all 2 --shard-split 2",
        "--config absent.yaml",
        "--include-tags x",
    ],
)
def test_flags_that_cannot_be_followed(tmp_path, flags):
    flow(tmp_path, PASSES)
    assert tapdeck("test", tmp_path, "--device", "practice", *flags.split()).code == 2
