"""`tapdeck devices`."""

from console_app.cli.output import Output, Piece
from console_app.device.adb_server import AdbServer
from console_app.device.base import PRACTICE_NAMES
from console_app.device.listing import Listing
from console_app.errors import CouldNotRun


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
