"""What Maestro's integration tests expect of scripts, conditions, variables and hooks, on the wire phone.

The numbers are those of Maestro's cases. The flows are our own.
"""

import json
from types import SimpleNamespace

import pytest

from console_app.config.paths import phone_note
from console_app.device.android.state import AndroidState
from console_app.errors import ActionFailed
from tests.support.flows import flow, play
from tests.support.rig import rigged
from tests.support.wire_phone import Habits
from tests.support.wire_phone.counter import Counter

pytestmark = pytest.mark.usefixtures("brisk")

APP = Counter.foreground


@pytest.fixture(autouse=True)
def prompt(monkeypatch):
    """This screen answers at once, and never crashes late."""
    monkeypatch.setattr("console_app.session.observation.GRACE", 0.05)
    monkeypatch.setattr("console_app.flows.commands.checks._ABSENCE", 0)
    monkeypatch.setattr("console_app.flows.commands.checks.OPTIONAL_LOOKUP", 0.3)
    monkeypatch.setattr("console_app.session.crash_monitor.AFTERMATH", 0)


async def printed(rig):
    steps = await rig.steps()
    return [
        line for step in steps if step.title.startswith(("Evaluate", "Run ")) for line in step.note.split()
    ]


async def test_variables_scripts_and_conditions(tmp_path, plug):
    for name, text in {
        "first.js": "const local = 1; output.who = 'main'; output.box = {file: MAESTRO_FILENAME}",
        "second.js": "const local = 2; output.who = 'sub'; console.log(MAESTRO_FILENAME)",
        "greet.js": "console.log('hi-' + whom); LEVEL = 9",
    }.items():
        (tmp_path / name).write_text(text)
    say = "- evalScript: '${console.log(%s)}'"
    flow(
        tmp_path,
        say % "LEVEL, OUTER",
        "- runScript: second.js",
        header="env: {LEVEL: own}\n",
        name="sub.yaml",
    )
    truths = ("true", "false", "'text'", "undefined", "", "null", "0", "7", "{a: 1}", "[]", "UNSET")
    commands = [
        "- copyTextFrom: {focused: true}\n- assertTrue: ${maestro.copiedText === ''}",
        # 028, 063, 077: values are text, and a backslash keeps a slot as it is.
        r"- inputText: ${A + B} ${parseInt(A) + parseInt(B)} \${A} ${ODD} ${null ?? 'x'}",
        # 064, 070, 092: only `output` is shared, also with sub-flows.
        "- runScript: first.js",
        # 057, 058, 060, 094, 127: an env reaches inward and ends with its block.
        "- runFlow: {file: sub.yaml, env: {LEVEL: given, OUTER: '${OUTER}'}}",
        "- runFlow: {env: {LEVEL: one}, commands: [{runScript: {file: greet.js, env: {whom: '${LEVEL}'}}}]}",
        say % "LEVEL, output.who, output.box.file, typeof local, typeof whom",
        # 065, 096, 098
        *(
            f'- runFlow: {{when: {{true: "${{{truth}}}"}}, commands: [{(say % n)[2:]}]}}'
            for n, truth in enumerate(truths)
        ),
        "- runFlow: {when: {platform: iOS}, commands: [inputText: never]}",
        "- runScript: {file: greet.js, when: {true: '${1 + 1 != 2}', visible: Add}}",
        "- runScript: {file: greet.js, env: {whom: seen}, when: {visible: Add}}",
        # 049, 053, 075, 082, 119, 071, 032
        "- evalScript: ${output.list = [1]; output.n = 0}",
        "- repeat: {times: '${output.list.length}', commands: [tapOn: {text: Add, index: '${1 - 1}'}]}",
        "- repeat: {while: {true: '${output.n < 3}'}, commands: [evalScript: '${console.log(++output.n)}']}",
        "- repeat: {while: {notVisible: Count 2}, commands: [tapOn: {point: '${relativePoint(.5, .57)}'}]}",
        "- retry: {maxRetries: 3, commands: [evalScript: '${output.n++}', assertTrue: '${output.n == 5}']}",
        # 066, 133
        "- copyTextFrom: Count .*",
        "- setClipboard: ${', ' + maestro.copiedText}",
        "- pasteText",
        # 128
        "- evalScript: ${output.die = faker.expression(\"#{number.numberBetween '1' '7'}\")}",
        "- assertTrue: ${output.die >= 1 && output.die <= 6}",
    ]
    header = "env:\n  A: 1\n  B: 2\n  LEVEL: top\n  APP: ${APP || 'test.card'}\n"  # 093
    phone = plug(screens=Counter())
    async with rigged(phone) as rig:
        path = flow(tmp_path, *commands, app="${APP}", header=header)
        ending = await play(rig, path, {"OUTER": "outer", "ODD": "$&{}\\'\""})
        assert (ending.status, rig.session.record.app) == ("flaky", APP), ending
        assert " ".join(await printed(rig)) == (
            "own outer case hi-one top sub case undefined undefined 0 2 7 8 9 hi-seen 1 2 3"
        )
    assert (phone.screens.text, phone.screens.count) == ("12 3 ${A} $&{}\\'\" x, Count 2", 2)


async def test_hooks(tmp_path, plug):
    """067 and 103 to 109."""

    def hooked(start="true", body="true", end="true", name="case.yaml"):
        steps = [
            f"[evalScript: '${{console.log(WHO + {n}, output.last); output.last = {n}}}', "
            f"assertTrue: '${{{c}}}']"
            for n, c in enumerate((start, body, end))
        ]
        header = f"env: {{WHO: {name[0]}}}\nonFlowStart: {steps[0]}\nonFlowComplete: {steps[2]}\n"
        return flow(tmp_path, steps[1], header=header, app=APP, name=name)

    async def outcome(path):
        return (await play(rig, path)).status, " ".join(await printed(rig))

    async with rigged(plug(screens=Counter())) as rig:
        whole = "c0 undefined c1 0 c2 1"
        assert await outcome(hooked(start="1 - 1")) == ("failed", "c0 undefined c2 0")
        assert await outcome(hooked(body="1 - 1")) == ("failed", whole)
        assert await outcome(hooked(end="1 - 1")) == ("failed", whole)
        hooked(name="sub.yaml")
        outer = flow(tmp_path, "- runFlow: sub.yaml\n- assertTrue: ${output.last == 2}", app=APP)
        assert await outcome(outer) == ("passed", whole.replace("c", "s"))


async def test_what_a_flow_changes_on_the_phone_is_put_back(tmp_path, plug):
    phone = plug(screens=Counter())
    phone.services.night, phone.settings["accelerometer_rotation"] = "auto", "1"
    phone.files["/sdcard/Pictures/茶 1.png"] = b"the owner's"
    (tmp_path / "茶 1.png").write_bytes(b"the flow's")
    commands = """
        - launchApp: {permissions: {notifications: allow}}
        - toggleAirplaneMode
        - setDarkMode: enabled
        - assertDarkMode
        - setPermissions: {permissions: {camera: allow}}
        - addMedia: [茶 1.png]
        - setLocation: {latitude: "${-33 - .5}", longitude: 151}
        - setOrientation: landscapeRight
        - assertLightMode
    """

    def state():
        services, pictures = phone.services, {k: v for k, v in phone.files.items() if "Pictures" in k}
        granted = sorted(name.split(".")[-1] for name in phone.granted.get(APP, ()))
        modes = services.airplane, services.night, phone.display.rotation, granted
        return *modes, len(services.providers), sorted(services.gallery), sorted(pictures.values())

    before = state()
    async with rigged(phone) as rig:
        rig.device.state.kept = True
        ending = await play(rig, flow(tmp_path, commands, app=APP))
        assert (ending.status, ending.message.endswith("Dark mode is on.")) == ("failed", True), ending
        added = ["/sdcard/Pictures/茶 1 (1).png"]
        granted = ["CAMERA", "POST_NOTIFICATIONS"]
        assert state() == (True, "yes", 3, granted, 3, added, [b"the flow's", b"the owner's"])
        assert set(phone.services.positions) == {(-33.5, 151)}
        await rig.device.state.close()
        # As after a kill, only the note in the data folder is left to go by.
        rig.device.state = AndroidState(rig.device._adb, rig.clock)
        assert (await play(rig, flow(tmp_path, "- clearKeychain", app=APP))).status == "passed"
    assert state() == before
    assert (phone.settings["accelerometer_rotation"], "user_rotation" in phone.settings) == ("1", False)
    assert (phone.services.mock_location, phone.unknown) == ("deny", [])
    assert not phone_note("changes", phone.serial).exists()


async def test_what_a_phone_cannot_do_and_what_cannot_be_put_back_yet(tmp_path, plug, request):
    phone = plug(Habits(sdk=30, physical=True), Counter())
    async with rigged(phone) as rig:
        ending = await play(rig, flow(tmp_path, "- travel: {points: ['1, 1', '2, 2']}", app=APP))
        assert (ending.status, ending.reason, "Android 12" in ending.message) == (
            "could_not_run",
            "phone_state",
            True,
        )
        state = rig.device.state
        note = phone_note("changes", phone.serial)
        note.write_bytes((request.config.rootpath / "tests/fixtures/changes-1.json").read_bytes())
        phone.drop()
        assert (
            await state.put_back() == "The next run on this phone will put back dark mode, the orientation."
        )
        assert list(json.loads(note.read_text())["before"]) == ["dark", "setting user_rotation"]


async def test_airplane_mode_is_refused_where_it_would_cut_the_connection():
    async def answer(*words, timeout):
        assert "enable" not in words
        return "disabled" if "airplane-mode" in words else ""

    state = AndroidState(SimpleNamespace(serial="adb-R5CT._adb-tls-connect._tcp", to_the_end=answer), None)
    with pytest.raises(ActionFailed, match="would cut the connection"):
        await state.switch("airplane", True)
