"""Asks the adb server which phones announce themselves on the local network."""

from console_app.device.adb_server import AdbServer, Refused
from console_app.device.address import Address, address_in
from console_app.errors import CouldNotRun
from tapdeck_agents.language import later, tr

PAIRING = "_adb-tls-pairing._tcp"
CONNECT = "_adb-tls-connect._tcp"

# Tapdeck leaves the restart to the user, since other tools may be using the server.
UPDATE_ADB = later(
    "Install Android's platform-tools 30 or later, put its adb first on PATH, and run `adb kill-server` once."
)
MEND_MDNS = later(
    "Pair with a code instead. For QR codes, use the adb in Google's newest platform-tools, unset ADB_MDNS, "
    "and run `adb kill-server` once."
)


class TooOld(CouldNotRun):
    def __init__(self) -> None:
        super().__init__(tr("The running adb is too old to pair with a phone. {fix}", fix=tr(UPDATE_ADB)))


class NoMdns(CouldNotRun):
    def __init__(self) -> None:
        super().__init__(
            tr(
                "The running adb has no mDNS, so it cannot find the phone that scans a QR code. {fix}",
                fix=tr(MEND_MDNS),
            )
        )


async def require_mdns(server: AdbServer) -> None:
    """Raises TooOld or NoMdns. The version number is no guide: adb 29 and adb 36 both say 41."""
    try:
        said = await server.ask("host:mdns:check")
    except Refused:
        raise TooOld from None
    # Debian builds adb without mDNS, and that one answers with nothing.
    if not said.startswith("mdns daemon version"):
        raise NoMdns


async def advertised(server: AdbServer, kind: str, name: str) -> Address | None:
    try:
        lines = (await server.ask("host:mdns:services")).splitlines()
    except Refused:
        return None
    for fields in (line.split("\t") for line in lines):
        # A name that was taken gets a number after it, and Bonjour ends the kind with a dot.
        if len(fields) == 3 and fields[0].partition(" (")[0] == name and fields[1].rstrip(".") == kind:
            address = address_in(fields[2])
            if address and address.host != "0.0.0.0":
                return address
    return None
