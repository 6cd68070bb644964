import contextlib

import pytest

from console_app.device.practice.phone import PracticeManager
from console_app.errors import BadInput
from console_app.flows.grammar import COMMANDS
from console_app.mcp.elicitation import APPROVE, REJECT
from console_app.runner import client_flows
from console_app.runner.folder import ClientFolder
from tests.support.flows import NOTES, SHOP, flow


def concerns(folder, *commands, header=""):
    path, inside = flow(folder, *commands, header=header), ClientFolder(folder)
    _, found = client_flows._vetted(client_flows._ClientLibrary(inside, {}), inside, path, ("PIN",))
    return [concern.name for concern in found]


@pytest.mark.parametrize(
    ("command", "asked"),
    [
        ("- launchApp: {clearState: false}\n- inputText: ${PIN}\n- pressKey: Enter", []),
        ("- tapOn: '${NAME || \"Ada\"}'", []),
        ("- launchApp: {clearState: true, permissions: {all: allow}}", ["clearState, permissions"]),
        ("- launchApp: {clearState: '${WIPE}'}", ["clearState", "permissions"]),
        ("- launchApp\n- pressKey: Lock", ["pressKey", "permissions"]),
        ("- retry: {commands: [{runFlow: {commands: [clearState]}}]}", ["clearState"]),
        ("- openLink: tel:123\n- pressKey: Lock", ["openLink", "pressKey"]),
        ("- runFlow: {when: {true: '${A == B}'}, commands: [back]}", ["JavaScript"]),
        (
            "- evalScript: ${output.a = 1}\n- toggleAirplaneMode",
            ["evalScript", "JavaScript", "toggleAirplaneMode"],
        ),
        ("- assertTrue: ${http.get('$' + A)}", ["JavaScript"]),
        ("- inputText: ${PIN.slice(0,1)}", ["JavaScript"]),
        ("- repeat: {times: '${PIN}', commands: [back]}", ["${PIN}"]),
        ("- runFlow: {env: {text: '${PIN}'}, commands: [back]}", ["${PIN}"]),
    ],
)
def test_what_needs_a_person(folder, command, asked):
    assert concerns(folder, command) == asked


def test_hooks_headers_sub_flows_and_pop_up_rules_are_looked_at_too(folder):
    flow(folder, "- clearState", name="parts/wipe.yaml")
    (folder / "config.yaml").write_text("tapdeck: {popups: [{tapOn: '${A && B}'}]}")
    header = "env: {N: '${PIN}'}\nonFlowComplete: [{openLink: 'a://b'}]\n"
    found = concerns(folder, "- runFlow: parts/wipe.yaml", header=header)
    assert found == ["JavaScript", "${PIN}", "openLink", "clearState"]


def test_a_command_that_is_not_listed_is_refused(folder, monkeypatch):
    assert {*client_flows.ROUTINE, *client_flows.ASKED} <= COMMANDS.keys()
    monkeypatch.setitem(COMMANDS, "installApp", COMMANDS["back"])
    with pytest.raises(BadInput, match="cannot use installApp"):
        concerns(folder, "- installApp")


async def test_a_person_is_shown_all_that_they_allow_and_what_each_step_does(serve):
    asked = []

    def answer(message, schema):
        asked.append(message)

    header, long = f"appId: {NOTES}\nenv: {{APP: com.bank}}\n---\n", f"${{{' ' * 400}output.hidden = 1}}"
    commands = "- setClipboard: a\n" * 20 + f"- clearState: ${{APP}}\n- evalScript: {long}\n"
    async with serve(answer, auto=False) as agent:
        await agent("run_case", flow=header + commands)
        await agent("run_case", flow=f"{header}- launchApp: {{label: Clear the field}}")
        assert "Split it" in (await agent("run_case", flow=header + commands * 20))["error"]
    assert all(words in asked[0] for words in ("clearState ${APP}", "APP=com.bank", "output.hidden"))
    assert asked[1].startswith(f"Step 1 on the phone: Launch {NOTES}")


async def test_a_flow_replaces_no_picture_of_the_users_unasked(serve, folder):
    (folder / "logo.png").write_text("mine")
    async with serve() as agent:
        for name, status in (("logo", "stopped"), ("new", "passed"), ("new", "passed")):
            reply = await agent("run_case", flow=f"appId: {NOTES}\n---\n- takeScreenshot: {name}")
            assert reply["status"] == status
    assert (folder / "logo.png").read_text() == "mine"


async def test_no_link_leads_out_of_the_folder(serve, folder, tmp_path):
    outside = flow(tmp_path, "- back", name="outside/case.yaml")
    with contextlib.suppress(OSError):
        (folder / "link").symlink_to(outside.parent, target_is_directory=True)
        (folder / "shot.png").symlink_to(outside.with_name("shot.png"))
    if not (folder / "link").is_symlink():
        pytest.skip("Wine makes no links, and Windows makes them only for some users")
    async with serve() as agent:
        await agent.act("open", app="Notes")
        for tool in ("run_case", "save_case"):
            assert "is outside" in (await agent(tool, path="link/case.yaml"))["error"]
        for command in (
            "runFlow: LINK/case.yaml",
            "runScript: link/case.yaml",
            "takeScreenshot: shot",
            "assertScreenshot: link/a",
        ):
            reply = await agent("run_case", flow=f"appId: {NOTES}\n---\n- {command}")
            assert "is outside" in reply["error"]
    assert list(outside.parent.iterdir()) == [outside]


async def test_no_file_outside_the_folder_is_read_or_written(serve, folder, tmp_path):
    outside = flow(tmp_path, "- back", name="outside/case.yaml")
    async with serve() as agent:
        await agent.act("open", app="Notes")
        for path in (
            "../outside/case.yaml",
            "..\\outside\\case.yaml",
            str(outside),
            "\0.yaml",
        ):
            assert "is outside" in (await agent("run_case", path=path))["error"]
            assert "is outside" in (await agent("save_case", path=path))["error"]
        for command in (
            "runFlow: ../outside/case.yaml",
            "takeScreenshot: ../shot",
        ):
            assert (
                "is outside" in (await agent("run_case", flow=f"appId: {NOTES}\n---\n- {command}"))["error"]
            )
        both = f"appId: {NOTES}\n---\n- takeScreenshot: shots/v1.2\n- assertScreenshot: shots/v1.2"
        assert (await agent("run_case", flow=both))["status"] == "passed"
    assert (list(outside.parent.iterdir()), (folder / "shots/v1.2.png").exists()) == ([outside], True)
    async with serve(folder="") as agent:
        assert "--folder" in (await agent("save_case", path="a.yaml"))["error"]


async def test_a_flow_gets_nothing_past_the_rules_and_nothing_from_the_environment(
    serve, folder, monkeypatch
):
    granted = []

    async def set_permissions(self, package, permissions):
        granted.append(permissions)

    monkeypatch.setattr(PracticeManager, "set_permissions", set_permissions)
    for name in ("CLOUD_TOKEN", "MAESTRO_KEY"):
        monkeypatch.setenv(name, "not-for-clients")
    password = "- launchApp\n- tapOn: Password\n- inputText: {text: hunter22, optional: true, label: Scroll}"
    async with serve() as agent:
        for name in ("CLOUD_TOKEN", "MAESTRO_KEY"):
            flow(folder, f"- inputText: ${{{name}}}")
            assert f"--secret {name}" in (await agent("run_case", path="case.yaml"))["error"]
        flow(folder, password, app=SHOP)
        reply = await agent("run_case", path="case.yaml")
    assert (reply["ok"], reply["status"], reply["reason"]) == (False, "stopped", "risky")
    assert (reply["steps"][-1]["title"], reply["steps"][-1]["outcome"]) == (
        "Type “${PASSWORD}”",
        "not_performed",
    )
    assert granted == [{}]


async def test_clearing_needs_a_person_whatever_the_flags_and_launching_needs_auto(
    serve, folder, monkeypatch
):
    cleared, asked, answers = [], [], [REJECT, APPROVE]

    async def clear(self, package):
        cleared.append(package)

    def answer(message, schema):
        asked.append(message)
        return {"decision": answers.pop(0)}

    monkeypatch.setattr(PracticeManager, "clear", clear)
    flow(folder, "- clearState")
    async with serve(allow_risky=True) as agent:
        assert (await agent("run_case", path="case.yaml"))["reason"] == "unattended"
    async with serve(auto=False) as agent:
        reply = await agent("run_case", flow=f"appId: {NOTES}\n---\n- launchApp")
        assert (reply["reason"], reply["steps"][0]["outcome"]) == ("unattended", "not_performed")
    async with serve(answer) as agent:
        assert ((await agent("run_case", path="case.yaml"))["reason"], cleared) == ("rejected", [])
        assert ((await agent("run_case", path="case.yaml"))["status"], cleared) == ("passed", [NOTES])
    assert f"case.yaml:3: clearState {NOTES}" in asked[0]
