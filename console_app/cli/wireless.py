"""`tapdeck connect`, `tapdeck disconnect` and `tapdeck pair`."""

import sys

from console_app.cli.output import Output, readable
from console_app.clock import Clock
from console_app.device import pairing, wireless
from console_app.device.adb_server import AdbServer
from console_app.device.address import address_in, read_address, read_code
from console_app.device.blocking import in_thread
from console_app.device.listing import Listing
from console_app.errors import CouldNotRun, TapdeckError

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
