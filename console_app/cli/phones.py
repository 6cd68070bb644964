"""The commands that list and connect phones, and check the setup."""

import asyncio
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import DeviceOption, Json
from console_app.cli.output import Output, Piece, execute, readable
from console_app.clock import Clock
from console_app.config.logs import captured
from console_app.config.settings import load_settings, update_settings
from console_app.device import pairing, wireless
from console_app.device.adb_server import AdbServer, Listing
from console_app.device.address import address_in, read_address, read_code
from console_app.device.base import PRACTICE_NAMES
from console_app.device.blocking import in_thread
from console_app.doctor.finding import LEVEL_WORDS, TONES, summary, worst
from console_app.doctor.report import check_report_name, examine, write_report
from console_app.errors import BadInput, CouldNotRun, TapdeckError

app = typer.Typer()

PhoneAddress = Annotated[list[str], typer.Argument(metavar="ADDRESS", help="HOST[:PORT]; 5555 by default.")]


@app.command()
def devices(as_json: Json = False) -> None:
    """List the phones that can be driven."""
    execute(list_devices, as_json)


@app.command()
def nickname(
    serial: Annotated[str, typer.Argument(metavar="SERIAL")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="An empty one takes the nickname away.")],
    as_json: Json = False,
) -> None:
    """Give a phone a name for the window, the log and the reports."""

    async def work(out: Output) -> int:
        phone, known = readable(serial), load_settings()
        if phone not in (*known.nicknames, *PRACTICE_NAMES) and not any(
            one.serial == phone for one in await AdbServer().phones()
        ):
            raise BadInput(f"There is no phone {phone}. `tapdeck devices` lists them.")
        kept = update_settings(nicknames=known.with_nickname(phone, readable(name))).nicknames.get(phone, "")
        out.say(f"{phone} is now called {kept}." if kept else f"{phone} has no nickname now.")
        out.result({"serial": phone, "nickname": kept})
        return 0

    execute(work, as_json)


@app.command()
def connect(address: PhoneAddress, as_json: Json = False) -> None:
    """Connect a phone or an emulator over the network, and remember it."""
    execute(lambda out: connect_phone(out, address), as_json)


@app.command()
def disconnect(address: PhoneAddress, as_json: Json = False) -> None:
    """Disconnect a phone that is on the network, and forget it."""
    execute(lambda out: disconnect_phone(out, address), as_json)


@app.command()
def pair(
    words: Annotated[list[str] | None, typer.Argument(metavar="[ADDRESS [CODE]]")] = None,
    as_json: Json = False,
) -> None:
    """Pair with a phone's wireless debugging, then connect. With no address, show a QR code."""
    execute(lambda out: pair_phone(out, words or []), as_json)


@app.command("tree-server")
def tree_server(
    answer: Annotated[str | None, typer.Argument(metavar="[allow|deny|forget]")] = None,
    device: DeviceOption = None,
    as_json: Json = False,
) -> None:
    """Show or change whether uiautomator2's server may run on a phone."""
    from console_app.cli.tree_server import answer_tree_server

    execute(lambda out: answer_tree_server(out, answer, device), as_json)


@app.command()
def doctor(
    device: Annotated[
        str | None, typer.Option(metavar="SERIAL", help="Default: ANDROID_SERIAL, else every phone.")
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="PROFILE", help="Default: the usual model.")] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.zip", help="Also pack the findings and the debug log, to send to us."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check adb, the phones, the model and this computer, and name the fix for each problem."""
    execute(lambda out: run_doctor(out, device, agent, report), as_json)


async def list_devices(out: Output) -> int:
    phones, code = [], 0
    try:
        phones = await AdbServer().phones()
    except CouldNotRun as error:
        out.error(str(error))
        code = error.exit_code
    phones += [Listing(serial, "device", f"{name}, simulated") for serial, name in PRACTICE_NAMES.items()]
    out.result(
        [{"serial": p.serial, "name": p.name, "status": p.status, "problem": p.problem} for p in phones]
    )
    if not out.as_json:
        rows: list[list[Piece]] = [
            [p.serial, (p.status, "bad" if p.problem else "good"), p.name] for p in phones
        ]
        out.table(("Serial", "Status", "Name"), rows)
        for phone in phones:
            if phone.problem:
                out.say(phone.problem)
    return code


#: By whether the upper and the lower square are dark.
_BLOCKS = {(True, True): "█", (True, False): "▀", (False, True): "▄", (False, False): " "}


async def connect_phone(out: Output, words: list[str]) -> int:
    address = read_address(readable(" ".join(words)))
    return await _connected(out, await wireless.dial(AdbServer(), address, Clock()))


async def disconnect_phone(out: Output, words: list[str]) -> int:
    serial = await wireless.disconnect(AdbServer(), readable(" ".join(words)))
    out.say(f"Disconnected {serial}. Tapdeck will not connect to it again by itself.")
    out.result({"serial": serial, "status": "disconnected"})
    return 0


async def pair_phone(out: Output, words: list[str]) -> int:
    server, clock = AdbServer(), Clock()
    if not words:
        invitation = await pairing.invite(server)
        out.say(pairing.HOW_TO_SCAN)
        _draw(out, invitation.modules())
        out.say("Waiting for the phone. Press Ctrl+C to give up.")
        address, code = await pairing.await_scan(server, invitation, clock), invitation.password
    else:
        typed, typed_code = _address_and_code(words)
        address = read_address(readable(typed), default_port=None)
        code = read_code(typed_code or await _ask(out, "Pairing code: "))
    paired = await pairing.pair(server, address, code)
    out.say(f"Paired with {paired.host}.")
    try:
        phone = await pairing.connect_paired(server, paired, clock)
    except pairing.PortUnknown:
        question = "Which port does the “Wireless debugging” page show under “IP address & Port”? "
        if not (answer := await _ask(out, question)):
            raise
        there = read_address(f"{paired.host} {answer}" if answer.isdecimal() else answer)
        phone = await wireless.dial(server, there, clock)
    return await _connected(out, phone, paired.guid)


def _address_and_code(words: list[str]) -> tuple[str, str]:
    """The shell splits both wherever a space was typed, so the address ends with its port."""
    ends = (n for n in range(1, len(words)) if address_in(" ".join(words[:n])))
    end = next(ends, 1 if len(words) == 2 and len(words[1]) == 6 else len(words))
    return " ".join(words[:end]), "".join(words[end:])


async def _connected(out: Output, phone: Listing, guid: str = "") -> int:
    try:
        await wireless.remember(phone, guid)
    except TapdeckError as error:
        out.say((f"The phone will not be remembered. {error}", "edited"))
    if phone.problem:
        raise CouldNotRun(phone.problem)
    out.say((f"Connected to {phone.name} ({phone.serial}).", "good"))
    out.result({"serial": phone.serial, "name": phone.name, "status": phone.status})
    return 0


async def _ask(out: Output, question: str) -> str:
    """Empty when there is nobody to answer."""
    if sys.stdin is None:
        return ""
    out.say(question, end="" if sys.stdin.isatty() else "\n")
    return readable(await in_thread(sys.stdin.readline)).strip()


def _draw(out: Output, rows: list[list[bool]]) -> None:
    rows = [*rows, [False] * len(rows)]
    for upper, lower in zip(rows[::2], rows[1::2], strict=False):
        # In set colours, because a dark terminal would turn the code into its negative.
        line = "".join(_BLOCKS[pair] for pair in zip(upper, lower, strict=True))
        out.say((line, "color(16) on color(231)"))


async def run_doctor(out: Output, serial: str | None, agent: str | None, report: Path | None) -> int:
    if report:
        check_report_name(report)
    with captured() as commands:
        findings = await examine(serial and readable(serial), agent and readable(agent), Clock())
    if not out.as_json:
        for finding in findings:
            out.say((f"{LEVEL_WORDS[finding.level]:9}", TONES[finding.level]), finding.cause)
            for line in filter(None, (finding.fix, (finding.detail, "neutral") if finding.detail else "")):
                out.say(" " * 9, line)
        out.say("\n", summary(findings))
    if report:
        await asyncio.to_thread(write_report, report, findings, commands.getvalue())
        out.say(f"The report is {report}. It holds no keys, typed text or pictures.")
    out.result({"status": worst(findings), "findings": [asdict(finding) for finding in findings]})
    return CouldNotRun.exit_code if worst(findings) == "problem" else 0
