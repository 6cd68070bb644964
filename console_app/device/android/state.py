"""Changes an Android phone's modes, orientation, location, gallery and permissions, and puts them back.

What was there before goes into a note in the data folder first. So if the cable is pulled or Tapdeck is
killed, the next run on that phone puts it back.
"""

import asyncio
import contextlib
import json
import re
import shlex
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from console_app.clock import Clock
from console_app.config.files import read_text, write_atomic
from console_app.config.paths import phone_note
from console_app.device.adb import Adb
from console_app.device.adb_server import Listing
from console_app.device.android import manager
from console_app.device.android.status import read_version
from console_app.device.state import Mode, PhoneState
from console_app.errors import ActionFailed, TapdeckError
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr, tr_noop

VERSION = 1
#: The command that reads a mode, and sets it when a word follows. Then its words for off and on.
_MODES = {
    "airplane": (("cmd", "connectivity", "airplane-mode"), ("disable", "enable")),
    "dark": (("cmd", "uimode", "night"), ("no", "yes")),
}
_MODE_WORD = re.compile(r"^(?:(enable|disable)d|Night mode: (yes|no|auto|custom\w*))$", re.MULTILINE)
_NAMES = {
    "airplane": tr_noop("airplane mode"),
    "dark": tr_noop("dark mode"),
    "setting": tr_noop("the orientation"),
    "location": tr_noop("the location"),
    "media": tr_noop("the gallery"),
    "permission": tr_noop("the permissions"),
}
_SHELL, _MOCK = "com.android.shell", "android:mock_location"
_PROVIDERS = ("gps", "network", "fused")
#: Android 12, the first whose shell can stand in for a location provider.
_MOCKS_FROM_SDK = 31
#: An app that begins to listen later gets no earlier position, so it is sent again this often.
_RESEND = 2.0


class AndroidState(PhoneState):
    """An Android phone's settings, changed with stock commands."""

    def __init__(self, adb: Adb, clock: Clock) -> None:
        self._adb = adb
        self._clock = clock
        self._position = ""
        self._resending: asyncio.Task[None] | None = None
        self._sending = asyncio.Lock()

    async def is_on(self, mode: Mode) -> bool:
        word, (off, on) = await self._read_mode(mode), _MODES[mode][1]
        if word not in (off, on):
            raise ActionFailed(tr("Dark mode follows a schedule on this phone. Use setDarkMode first."))
        return word == on

    async def switch(self, mode: Mode, on: bool) -> None:
        before, wanted = await self._read_mode(mode), _MODES[mode][1][on]
        if before != wanted:
            if mode == "airplane" and on:
                await self._require_cable()
            await self._remember({mode: before})
            await self._write_mode(mode, wanted)

    async def set_orientation(self, turns: int) -> None:
        wanted = {"accelerometer_rotation": "0", "user_rotation": str(turns)}
        await self._remember({f"setting {name}": await self._read_setting(name) for name in wanted})
        for name, value in wanted.items():
            await self._write_setting(name, value)

    async def set_location(self, latitude: float, longitude: float) -> None:
        if self._resending is None:
            await self._take_over_location()
        self._position = f"{latitude:.7f},{longitude:.7f}"
        await self._send_position()
        self._resending = self._resending or asyncio.ensure_future(self._resend())

    async def add_media(self, file: Path) -> None:
        folder = PurePosixPath("/sdcard/Movies" if file.suffix.lower() == ".mp4" else "/sdcard/Pictures")
        for number in count():  # The gallery's own way to name a second file. The owner's is never replaced.
            path = str(folder / (f"{file.stem} ({number}){file.suffix}" if number else file.name))
            if not await self._exists(path):
                break
        await self._remember({f"media {path}": ""})
        await manager.push(self._adb, file, path)
        if not re.search(r"STREAM=(?!null)", said := await self._scan(path)):
            raise _refused("media", said)

    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        await manager.set_permissions(self._adb, package, await self._note_permissions(package, permissions))

    async def remember_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        await self._note_permissions(package, permissions)

    async def _note_permissions(self, package: str, permissions: Mapping[str, str]) -> dict[str, str]:
        """Returns the changes, by Android's names."""
        held = await manager.read_permissions(self._adb, package)
        wanted = manager.permission_changes(held, permissions)
        before = {name: "allow" if held[name] else "deny" for name in wanted}
        if manager.ALL_FILES in wanted:
            before[manager.ALL_FILES] = await self._read_operation(package, "MANAGE_EXTERNAL_STORAGE")
        await self._remember({f"permission {package} {name}": value for name, value in before.items()})
        return wanted

    async def put_back(self) -> str:
        if self.kept:
            return ""
        await self.close()
        left, causes = await asyncio.to_thread(self._load), []
        if not left:
            return ""
        with contextlib.suppress(TapdeckError):  # The phone is gone.
            for key in reversed(list(left)):
                try:
                    await self._undo(key, left[key])
                except ActionFailed as error:  # Trying again would not help.
                    causes.append(str(error))
                del left[key]
        with contextlib.suppress(TapdeckError, OSError):
            await asyncio.to_thread(self._save, left)
        said = [tr("Not everything was put back. {causes}", causes=" ".join(causes))] if causes else []
        if left:
            names = tr(", ", "list").join(dict.fromkeys(tr(_NAMES[key.split()[0]]) for key in left))
            said.append(tr("The next run on this phone will put back {names}.", names=names))
        return " ".join(said)

    async def close(self) -> None:
        """Stop sending the position."""
        resending, self._resending = self._resending, None
        if resending and resending.cancel():
            await asyncio.wait([resending])

    async def _undo(self, key: str, before: str) -> None:
        kind, _, name = key.partition(" ")
        if kind == "setting":
            await self._write_setting(name, before)
        elif kind == "media":
            await self._adb.to_the_end("rm", "-f", name)
            await self._scan(name)
        elif kind == "permission":
            package, _, permission = name.partition(" ")
            await manager.set_permissions(self._adb, package, {permission: before})
        elif kind == "location":
            await self._for_providers("remove-test-provider")
            await self._adb.to_the_end("appops", "set", _SHELL, _MOCK, before)
        else:
            await self._write_mode(kind, before)

    async def _read_mode(self, mode: str) -> str:
        said = await self._ask(*_MODES[mode][0])
        if not (found := _MODE_WORD.search(said)):
            raise _refused(mode, said)
        return found[1] or found[2]

    async def _write_mode(self, mode: str, word: str) -> None:
        said = await self._ask(*_MODES[mode][0], word)
        if await self._read_mode(mode) != word:
            raise _refused(mode, said)

    async def _require_cable(self) -> None:
        serial = self._adb.serial
        if Listing(serial, "").wireless and not serial.startswith(("127.", "localhost:", "[::1]")):
            emulated = [await self._ask("getprop", f"ro.{part}.qemu") for part in ("boot", "kernel")]
            if "1" not in emulated:
                raise ActionFailed(tr("Airplane mode would cut the connection to this phone. Use a cable."))

    async def _read_setting(self, name: str) -> str:
        said = await self._ask("settings", "get", "system", name)
        if not (found := re.search(r"^(?:\d|null)$", said, re.MULTILINE)):
            raise _refused("setting", said)
        return found[0]

    async def _write_setting(self, name: str, value: str) -> None:
        words = ("delete", "system", name) if value == "null" else ("put", "system", name, value)
        said = await self._ask("settings", *words)
        if await self._read_setting(name) != value:
            raise _refused("setting", said)

    async def _read_operation(self, package: str, operation: str) -> str:
        said = await self._ask("appops", "get", package, operation)
        found = re.search(r"[A-Z_]: (allow|ignore|deny|default|foreground)\b|Default mode: (\w+)", said)
        return (found[1] or found[2]) if found else "default"

    async def _take_over_location(self) -> None:
        if (await read_version(self._adb)).sdk < _MOCKS_FROM_SDK:
            raise ActionFailed(tr("Setting the location needs Android 12 or later. Use a newer phone."))
        await self._remember({"location": await self._read_operation(_SHELL, _MOCK)})
        said = await self._ask("appops", "set", _SHELL, _MOCK, "allow")
        if await self._read_operation(_SHELL, _MOCK) != "allow":
            raise _refused("location", said)
        await self._for_providers("add-test-provider")
        await self._for_providers("set-test-provider-enabled", "true")

    async def _send_position(self) -> None:
        async with self._sending:  # An older position must not arrive after a newer one.
            await self._for_providers(
                "set-test-provider-location", "--location", self._position, "--accuracy", "1"
            )

    async def _resend(self) -> None:
        while True:
            await self._clock.sleep(_RESEND)
            with contextlib.suppress(
                TapdeckError
            ):  # The flow's next step meets the same fault, and reports it.
                await self._send_position()

    async def _for_providers(self, verb: str, *more: str) -> None:
        """These commands say nothing when they work."""
        commands = [shlex.join(("cmd", "location", "providers", verb, name, *more)) for name in _PROVIDERS]
        said = (await self._adb.output("; ".join(commands))).decode("utf-8", "replace").strip()
        if said and verb != "remove-test-provider":
            raise _refused("location", said)

    async def _exists(self, path: str) -> bool:
        return bool(await self._adb.call(lambda device: device.sync.exists(path)))

    async def _scan(self, path: str) -> str:
        return await self._ask(
            "content", "call", "--uri", "content://media", "--method", "scan_file", "--arg", path
        )

    async def _ask(self, *words: str) -> str:
        return (await self._adb.to_the_end(*words, timeout=30)).replace("\r\n", "\n").strip()

    async def _remember(self, before: Mapping[str, str]) -> None:
        """Of several changes to one thing, the first is the one to undo."""

        def add() -> None:
            noted = self._load()
            self._save(noted | {key: value for key, value in before.items() if key not in noted})

        await asyncio.to_thread(add)

    def _load(self) -> dict[str, str]:
        with contextlib.suppress(TapdeckError, ValueError, LookupError, TypeError, AttributeError):
            data: Any = json.loads(read_text(phone_note("changes", self._adb.serial)))
            if data["version"] == VERSION:
                return {key: str(value) for key, value in data["before"].items() if key.split()[0] in _NAMES}
        return {}

    def _save(self, before: Mapping[str, str]) -> None:
        note = phone_note("changes", self._adb.serial)
        if before:
            write_atomic(note, json.dumps({"version": VERSION, "before": before}).encode())
        else:
            note.unlink(missing_ok=True)


def _refused(kind: str, said: str) -> ActionFailed:
    cause = re.search(r"^java\.lang\..*", said, re.MULTILINE) or re.search(".+", said)
    return ActionFailed(
        tr(
            "The phone does not let a computer change {what} ({cause}). {fix}",
            what=tr(_NAMES[kind]),
            cause=short(cause[0], 200) if cause else tr("it gave no reason"),
            fix=tr(manager.UNLOCK),
        )
    )
