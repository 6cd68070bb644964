import asyncio
import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from console_app.flows import values
from console_app.flows.failure import Failure
from console_app.flows.model import Script
from console_app.flows.variables import is_true
from tapdeck_agents import limits
from tests.support.endpoint import LoopbackEndpoint
from tests.support.flows import expand, flow, play, scope_of
from tests.support.rig import rigged, until

pytestmark = pytest.mark.usefixtures("brisk")

WRITE = "- launchApp\n- tapOn: New note"


@pytest.fixture(autouse=True)
def prompt(monkeypatch):
    """Nothing here crashes late or is slow to show, so no frames are drawn in waiting for that."""
    monkeypatch.setattr("console_app.session.observation.GRACE", 0.05)
    monkeypatch.setattr("console_app.flows.commands.checks._ABSENCE", 0)
    monkeypatch.setattr("console_app.session.crash_monitor.AFTERMATH", 0)


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.asked.append(self.path)
        if self.path == "/hang":
            self.rfile.read(1)
            return
        self.send_response({"/here": 302, "/away": 302, "/gone": 404}.get(self.path, 200))
        self.send_header(
            "Location", "/" if self.path == "/here" else f"http://localhost:{self.server.server_port}/x"
        )
        self.send_header("Twice", "a")
        self.send_header("Twice", "b")
        self.end_headers()
        said = {
            "method": self.command,
            "body": body,
            "who": self.headers["Authorization"],
            "token": "fresh-t0ken",
        }
        self.wfile.write(json.dumps(said).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


async def run(tmp_path, source, given=None):
    """What it printed, or its failure."""
    with scope_of(given) as scope:
        try:
            await scope.run_file(Script(tmp_path / "scripts/a.js", source))
        except Failure as failure:
            return failure
        return scope.take_lines()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("${[1, 2].map(n => { return n * 2 }).join('}')}!", "2}4!"),
        ('{"a": "${A}"}', '{"a": "1"}'),
        ("${A + '$'}", "${A + '$'}"),
        ("${x = 2; x} ${typeof x}", "2 undefined"),
        ("${typeof require + typeof process + typeof Java + typeof __host}", "undefined" * 4),
        ("${(1234567.5).toLocaleString()}", "1,234,567.5"),
        ("${['B', 'a b', 'A', '1', 'a', '_'].sort((a, b) => a.localeCompare(b)).join()}", "_,1,a,A,a b,B"),
        ("${'茶😀'.length} ${'\\ud83d'}", "3 \ufffd"),
        ("${faker.number().numberBetween(4, 5)} ${faker.numerify('a#').length}", "4 2"),
    ],
)
def test_slots(text, value):
    if "typeof" in text:  # The word may be seen, though never typed.
        assert expand(text, kind=values.truth) == value
    else:
        assert expand(text, {"A": "1"}) == value


@pytest.mark.parametrize("source", ["'a' + U", "(U + '').toUpperCase()", "'#' + U * 2", "output.n + 1"])
async def test_what_a_missing_value_turns_into_is_not_typed(source):
    with scope_of() as scope:
        scope.copy("undefined behaviour")
        assert (await scope.fill("${maestro.copiedText}", values.text, "text"))[0] == "undefined behaviour"
        with pytest.raises(Failure, match="has no value"):
            await scope.fill(f"${{{source}}}", values.text, "text")


async def test_a_secret_stays_masked_in_output_in_base64_and_in_a_parse_error(tmp_path):
    with scope_of() as scope:
        scope.set_secret("PIN", "s3cret-word")
        await scope.run_inline("${output.a = PIN.substring(0, 6)} ${output.b = 'plain' + 'text'}")
        await scope.run_file(Script(tmp_path / "a.js", "output.c = 'Basic ' + btoa('me:' + PIN)"))
        assert await scope.fill("${output.a} ${output.b} ${output.c}", values.text, "text") == (
            "s3cret plaintext Basic bWU6czNjcmV0LXdvcmQ=",
            "${PIN_2} plaintext Basic ${PIN_3}",
        )
        scope.set_secret("TOKEN", "hunter2-x")
        with pytest.raises(Failure) as caught:
            await scope.run_inline("${json(TOKEN)}")
    assert caught.value.cause.endswith("'${TOKEN.slice(0,7)}'")


def test_truth_is_judged_by_the_text():
    assert not any(map(is_true, ["", " ", "FALSE", "undefined", "null", "0", "-0.00", "0e3"]))
    assert all(map(is_true, ["NaN", "no", "NULL", "[]", "0x"]))
    assert expand("${A == '$5'}", {"A": "$4"}, values.assertion) == "false"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="It sets the time zone.")
async def test_dates_are_in_the_computers_time_zone(tmp_path, monkeypatch):
    source = """
        const d = new Date(Date.UTC(2026, 11, 31, 20, 5))
        console.log(d.getFullYear(), d.getHours(), d.getTimezoneOffset(), d.toLocaleString(), String(d))
        d.setDate(d.getDate() + 1)
        console.log(d, new Date(2027, 0, 1), new Date('2027-01-01T00:00'), new Date('2027-01-01'))
    """
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        lines = await run(tmp_path, source)
    time.tzset()
    assert lines == [
        "2027 4 -480 1/1/2027, 4:05:00 AM Fri Jan 01 2027 04:05:00 GMT+0800",
        "2027-01-01T20:05:00.000Z 2026-12-31T16:00:00.000Z 2026-12-31T16:00:00.000Z 2027-01-01T00:00:00.000Z",
    ]


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        (
            "function f() {\n  throw new Error('wrong total')\n}\nf()",
            "failed",
            "In a.js:2: Error: wrong total",
        ),
        ("\n\nrequire('fs')", "could_not_run", "In a.js:3: TypeError"),
        ("\nfaker.cat().breed()", "could_not_run", "In a.js:2: Tapdeck's faker has no cat.breed"),
        ("new Date().toLocaleDateString('de')", "could_not_run", "no Intl"),
        ("http.get('file:///a.txt')", "could_not_run", "starts with http://"),
        ("http.get('http://127.0.0.1:99999')", "could_not_run", "needs a port"),
        ("'茶'.localeCompare('水')", "could_not_run", "no Intl"),
        ("while (true) try { while (true) {} } catch {}", "could_not_run", "ran for over 0.2 s"),
        ("const all = []; while (true) all.push(new ArrayBuffer(1e5))", "could_not_run", "over 4 MB"),
        ("(function again() { again() })()", "could_not_run", "nested too deeply"),
    ],
)
async def test_an_error_or_a_limit_names_the_place(tmp_path, monkeypatch, source, status, words):
    monkeypatch.setattr(limits, "SCRIPT_SECONDS", 0.2 if "0.2" in words else 60)
    monkeypatch.setattr(limits, "SCRIPT_BYTES", 4 * limits.MB)
    failure = await run(tmp_path, source)
    assert (failure.status, failure.reason, words in failure.cause) == (status, "script", True), failure.cause


async def test_http(tmp_path, server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "unusable://")
    (tmp_path / "tea.txt").write_text("green")
    source = """
        let r = http.request(URL + '/a?key=1', {method: 'PATCH', body: '茶', headers: {Authorization: 'me'}})
        console.log(r.ok, r.headers.twice, json(r.body).method, json(r.body).body, json(r.body).who)
        console.log(http.get(URL + '/gone').ok, http.get(URL + '/here').status)
        const upload = multipartForm => http.post(URL, {multipartForm})
        console.log(/name="n"\\s+1/.test(json(upload({n: 1}).body).body))
        for (const act of [() => upload({f: {filePath: '../tea.txt'}}), () => http.get(URL + '/away')])
            try { act() } catch (e) { console.log(/cannot read a file|did not name/.exec(e.message)[0]) }
    """
    lines = await run(tmp_path, source, {"URL": server.url})
    assert lines[0] == f"PATCH {server.url}/a → 200"
    assert [line for line in lines if server.url not in line] == [
        "true a,b PATCH 茶 me", "false 200", "true", "cannot read a file", "did not name",
    ]  # fmt: skip
    assert "/x" not in server.asked


async def test_secrets_stay_masked_through_scripts(tmp_path, server):
    (tmp_path / "in.js").write_text(
        "const r = http.post(URL.replace('//', '//me:pa55@') + '?key=k3y', {body: PASSWORD})\n"
        "output.user = {token: json(r.body).token}\n"
        "console.log(PASSWORD.toUpperCase(), output.user.token)"
    )
    commands = """
        - runScript: in.js
        - inputText: ${output.user.token} ${[...PASSWORD].reverse().join('')} ${PASSWORD.substring(1, 4)}
        - evalScript: ${throw new Error('no ' + PASSWORD)}
    """
    async with rigged() as rig:
        path = flow(tmp_path, WRITE, commands)
        ending = await play(rig, path, {"URL": server.url, "PASSWORD": "s3cret-word"})
        assert await rig.shows("fresh-t0ken drow-terc3s 3cr")
        assert ending.message.endswith("Error: no ${PASSWORD}")
        assert "Type “${token} ${PASSWORD_2} ${PASSWORD.slice(1,4)}”" in await rig.titles()
        kept = rig.bytes_on_disk().lower()
    assert [word for word in (b"s3cret", b"t0ken", b"terc3s", b"pa55", b"k3y") if word in kept] == []


@pytest.mark.parametrize("script", ["http.get(URL); while (true) {}", "http.get(URL + '/hang')"])
async def test_stop_ends_a_script_and_puts_the_phone_back(tmp_path, server, script):
    async with rigged() as rig:
        path = flow(tmp_path, f"- toggleDarkMode\n- evalScript: ${{{script}}}")
        playing = asyncio.ensure_future(play(rig, path, {"URL": server.url}))
        await until(lambda: server.asked)
        assert rig.device.system.dark
        rig.session.stop()
        assert ((await playing).status, rig.device.system.dark) == ("stopped", False)
    await until(lambda: "tapdeck-script" not in [thread.name for thread in threading.enumerate()])


async def test_each_slot_is_evaluated_once_and_in_maestros_order(tmp_path):
    commands = """
        - runFlow: {env: {N: inner, M: "${N}"}, commands: [assertTrue: "${M == 'outer'}"]}
        - assertNotVisible: {label: "${output.n+='c'}", id: "${output.n+='b'}", text: "${output.n+='a'}"}
        - repeat: {times: 1, while: {true: "${output.n += 'w'}"}, commands: []}
        - evalScript: ${(async () => { await 0; output.n += '!' })()}
        - assertTrue: ${output.n == 'habcww!'}
    """
    header = """env: {N: outer, H: "${output.n = (output.n || '') + 'h'}"}\n"""
    async with rigged() as rig:
        assert (await play(rig, flow(tmp_path, commands, header=header))).message == "3 checks passed."


@pytest.mark.parametrize("block", ["runFlow: {optional: true, ", "retry: {maxRetries: 2, "])
async def test_neither_optional_nor_retry_gets_past_a_scripts_error(tmp_path, block):
    commands = f"- {block}commands: [evalScript: '${{console.log(7); throw Error(1)}}']}}"
    async with rigged() as rig:
        assert (await play(rig, flow(tmp_path, commands))).status == "failed"
        assert [step.note for step in await rig.steps()] == ["7", "Error: 1"]


async def test_the_shells_variables_reach_no_condition_or_script(tmp_path, monkeypatch):
    for name in ("CI", "API_TOKEN", "MAESTRO_MODE"):
        monkeypatch.setenv(name, f"from-{name}")
    flow(
        tmp_path,
        "- runFlow: {when: {true: '${ON}'}, commands: [inputText: a]}",
        app="${NO_APP}",
        name="sub.yaml",
    )
    commands = """
        - runFlow: {when: {true: "${CI}"}, commands: [inputText: "${CI}"]}
        - runFlow: {when: {true: "${UNSET}", visible: "${UNSET}"}, commands: [inputText: b]}
        - runFlow: {file: sub.yaml, env: {ON: "${CI}", UNREAD: "${UNSET}"}}
        - assertTrue: ${API_TOKEN === undefined && MAESTRO_MODE == 'from-MAESTRO_MODE'}
        - inputText: ${API_TOKEN}
    """
    async with rigged() as rig:
        assert (await play(rig, flow(tmp_path, WRITE, commands))).status == "passed"
        assert (await rig.tree()).field.value == "from-API_TOKEN"


async def test_a_model_reads_a_text_and_looks_for_defects(tmp_path, monkeypatch):
    commands = "- extractTextWithAI: the time\n- assertTrue: ${aiOutput == '09:30'}"
    defects = "- assertNoDefectsWithAI: {optional: false}"
    with LoopbackEndpoint('{"text": "09:30"}', "The title is cut off. VERDICT: NO") as endpoint:
        for name, value in endpoint.env.items():
            monkeypatch.setenv(name, value)
        async with rigged() as rig:
            ending = await play(rig, flow(tmp_path, commands, defects), agent="env")
    assert (ending.status, ending.message.startswith("case.yaml:5"), "cut off" in ending.message) == (
        "failed",
        True,
        True,
    )


async def test_plain_variables_load_no_engine(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "quickjs_rs", None)
    async with rigged() as rig:
        plain = await play(rig, flow(tmp_path, "- assertNotVisible: ${A}"), {"A": "x"})
        scripted = await play(rig, flow(tmp_path, "- assertTrue: ${1 + 1}"))
    assert (plain.status, scripted.status, "selftest" in scripted.message) == (
        "passed",
        "could_not_run",
        True,
    )
