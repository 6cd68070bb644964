"""Connects phones over the network, remembers them, and connects them again."""

import asyncio
import contextlib
from collections.abc import Sequence

from console_app.clock import Clock
from console_app.config.settings import KnownPhone, load_settings, update_settings
from console_app.device.adb_server import AdbServer, Refused
from console_app.device.address import PHONE_PORT, Address, address_in, read_address
from console_app.device.listing import Listing
from console_app.device.mdns import CONNECT, advertised
from console_app.errors import CouldNotRun, TapdeckError
from tapdeck_agents.language import tr

#: adb itself would wait minutes for an address where nothing answers.
_DIAL_SECONDS = 12
_TAKEN_UP = ("connected to", "already connected", "failed to authenticate")


async def dial(server: AdbServer, address: Address, clock: Clock) -> Listing:
    """The phone is then ready, or waits for its owner to allow this computer."""
    serial = str(address)
    before = await _listed(server, serial)
    if before and before.state == "offline":
        # adb calls a dead link "already connected", and its own retries come far apart.
        await _hang_up(server, serial)
    try:
        async with asyncio.timeout(_DIAL_SECONDS):
            # Asked more than once, because adb lets go of an old link a moment after it says it has.
            while (said := await _request(server, serial)).startswith(_TAKEN_UP):
                if (phone := await _listed(server, serial)) and phone.state in ("device", "unauthorized"):
                    return phone
                await clock.sleep(0.2)
    except TimeoutError:
        raise CouldNotRun(
            tr(
                "Nothing answers at {serial}. Wake the phone, and check that it is on the same network as "
                "this computer. Guest networks and VPNs often keep devices apart.",
                serial=serial,
            )
        ) from None
    if said == f"failed to connect to {serial}":  # With no reason: the port is open, and the greeting failed.
        await _hang_up(server, serial)
        raise CouldNotRun(
            tr(
                "{serial} answered, but did not accept this computer. Pair the phone first. Then connect to "
                "the port on its “Wireless debugging” page, which is not the pairing port.",
                serial=serial,
            )
        )
    raise CouldNotRun(
        tr(
            "Cannot connect to {serial} ({cause}). Check the address and the port on the phone's “Wireless "
            "debugging” page. The port changes each time that is switched on.",
            serial=serial,
            cause=said.rpartition(": ")[2],
        )
    )


async def remember(phone: Listing, guid: str = "", replacing: str = "") -> None:
    def save() -> None:
        before = load_settings().known_phones
        same = [k for k in before if k.serial == replacing or is_known_as(k, phone.serial)]
        kept_guid = guid or next((known.guid for known in same), "")
        others = [k for k in before if k not in same and not (kept_guid and k.guid == kept_guid)]
        update_settings(
            known_phones=[*others, KnownPhone(serial=phone.serial, name=phone.model, guid=kept_guid)]
        )

    await asyncio.to_thread(save)


async def disconnect(server: AdbServer, typed: str) -> str:
    """Forgets the phone too, or it would be connected again. Returns its serial."""
    known = await known_phones()
    serials = [phone.serial for phone in known]
    # A phone can be forgotten while its adb server is away.
    with contextlib.suppress(CouldNotRun) if typed in serials else contextlib.nullcontext():
        serials += [phone.serial for phone in await server.phones() if phone.wireless]
    serial = resolve(typed, serials) or str(read_address(typed))
    if serial not in serials:
        raise CouldNotRun(
            tr("{serial} is not connected. `tapdeck devices` lists the phones that are.", serial=serial)
        )
    if (kept := [phone for phone in known if not is_known_as(phone, serial)]) != known:
        await asyncio.to_thread(update_settings, known_phones=kept)
    with contextlib.suppress(CouldNotRun):
        await _hang_up(server, serial)
    return serial


async def reconnect(server: AdbServer, known: KnownPhone, clock: Clock) -> Listing:
    """A paired phone's port changes, so it is looked for by name first."""
    if phone := present(known, await server.phones()):
        return phone
    address = await advertised(server, CONNECT, known.guid) if known.guid else None
    if (address := address or address_in(known.serial)) is None:
        raise CouldNotRun(
            tr(
                "{name} was not found on the network. Switch on its “Wireless debugging”.",
                name=known.name or known.serial,
            )
        )
    phone = await dial(server, address, clock)
    if phone.serial != known.serial:
        with contextlib.suppress(TapdeckError):
            await remember(phone, known.guid, replacing=known.serial)
    return phone


async def reach(server: AdbServer, named: str, known: Sequence[KnownPhone], clock: Clock) -> str:
    """Connect the phone that --device names, if it is known or is an address. Returns adb's serial for it."""
    listed = [phone.serial for phone in await server.phones()]
    serial = resolve(named, [*listed, *(phone.serial for phone in known)])
    if remembered := next((phone for phone in known if phone.serial == serial), None):
        return (await reconnect(server, remembered, clock)).serial
    if serial is None and (address := address_in(named)):
        return (await dial(server, address, clock)).serial
    return serial or named


async def known_phones() -> list[KnownPhone]:
    """Read afresh, since another Tapdeck may have changed them. Damaged settings are reported elsewhere."""
    try:
        return (await asyncio.to_thread(load_settings)).known_phones
    except TapdeckError:
        return []


def present(known: KnownPhone, phones: Sequence[Listing]) -> Listing | None:
    return next((p for p in phones if is_known_as(known, p.serial) and p.state != "offline"), None)


def is_known_as(known: KnownPhone, serial: str) -> bool:
    return serial == known.serial or bool(known.guid and serial.startswith(known.guid))


def resolve(typed: str, serials: Sequence[str]) -> str | None:
    """The serial meant. A host with no port will do when only one phone is there."""
    if typed.strip() in serials:
        return typed.strip()
    if (address := address_in(typed, PHONE_PORT)) is None:
        return None
    if str(address) in serials:
        return str(address)
    there = {serial for serial in serials if (at := address_in(serial)) and at.host == address.host}
    return there.pop() if len(there) == 1 and address_in(typed) is None else None


async def _listed(server: AdbServer, serial: str) -> Listing | None:
    return next((phone for phone in await server.phones() if phone.serial == serial), None)


async def _request(server: AdbServer, serial: str) -> str:
    try:
        return await server.ask(f"host:connect:{serial}")
    except Refused as refusal:
        return str(refusal)


async def _hang_up(server: AdbServer, serial: str) -> None:
    with contextlib.suppress(Refused):
        await server.ask(f"host:disconnect:{serial}")
