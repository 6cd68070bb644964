"""Follows the attached phones, and keeps the chosen one connected. Recorded screens can stand in for one."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from console_app.clock import Clock
from console_app.device.adb_server import AdbServer, Listing
from console_app.device.base import PRACTICE, PRACTICE_NAMES, Device, is_practice
from console_app.device.connect import connect
from console_app.device.recorded import RecordedScreens, Walk
from console_app.device.wireless import WirelessReconnector, known_phones
from console_app.errors import BadInput, CouldNotRun, TapdeckError
from console_app.runner.workspace import locked
from console_app.session.agent_loop import Referee
from console_app.session.results import RunResult
from console_app.store.records import StepRecord
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.actions import Action
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

#: The serials that recorded screens have in the log.
SERIALS = ("graph", "contest")


class _Laps(Walk):
    """A walk that begins again when it is over."""

    def __init__(self, make: Callable[[], Walk]) -> None:
        self._make = make
        self.count = 0
        self.begin()

    def begin(self) -> None:
        self._walk = self._make()
        self.place = self._walk.place
        self.count += 1

    def picture(self) -> Path | None:
        return self._walk.picture()

    def act(self, action: Action | None, size: Size | None) -> str:
        note = self._walk.act(action, size)
        self.place = self._walk.place
        if self._walk.over:
            self.begin()
        return note


class EndlessScreens(RecordedScreens):
    """Recorded screens that stand in for the window's phone, and start again when they end."""

    def __init__(self, serial: str, name: str, make: Callable[[], Walk]) -> None:
        self._laps = _Laps(make)
        super().__init__(serial, name, self._laps)

    async def start_afresh(self) -> None:
        self._laps.begin()
        await self.frame()

    def referee(self) -> Referee:
        """For one run, which ends with the walk. The next run then finds the first screen."""
        lap = self._laps.count

        async def rule(step: StepRecord, result: RunResult | None) -> RunResult | None:
            if self._laps.count != lap:
                return result or RunResult("done", "walk_over", tr("The recorded screens came to their end."))
            if result and result.status == "done":
                await self.start_afresh()
            return result

        return rule


def open_case(file: Path) -> EndlessScreens:
    """`file` is its ref.json."""
    from console_app.benchmarks.contest.cases import ContestBenchmark

    case = ContestBenchmark(file.parent).tasks[0]
    if case.problem:
        raise BadInput(case.problem)

    def walk() -> Walk:
        screens = case.screens("")
        assert screens
        return screens.walk

    return EndlessScreens("contest", case.id, walk)


def open_graph(file: Path, pictures: Path) -> EndlessScreens:
    from console_app.benchmarks.colorbench.graph import read_graph
    from console_app.benchmarks.colorbench.tasks import GraphWalk

    graph = read_graph(file, None, [])
    return EndlessScreens("graph", file.resolve().parent.name, lambda: GraphWalk(graph, pictures, ""))


class Phones(QObject):
    """The attached phones, and the connection to the chosen one."""

    changed = Signal()

    def __init__(
        self, preferences: Preferences, tasks: Tasks, clock: Clock, first: "Phones | None" = None
    ) -> None:
        """Each live phone has its own. The `first` one follows the adb server for them all."""
        super().__init__()
        self._first: Phones = first or self
        self._family: list[Phones] = first._family if first else []
        self._family.append(self)
        self._preferences = preferences
        self._tasks = tasks
        self._clock = clock
        self._practice: dict[str, Device] = {}
        self._recorded: EndlessScreens | None = None
        self._given_up = False
        self._switching: asyncio.Task[None] | None = None
        self._following: asyncio.Task[None] | None = None
        self._reconnector: WirelessReconnector | None = None
        self._followed: tuple[str, int] | None = None
        self._picked = bool(os.environ.get("ANDROID_SERIAL"))
        self.serial = os.environ.get("ANDROID_SERIAL") or PRACTICE
        self.attached: list[Listing] = first.attached if first else []
        #: Why phones cannot be listed.
        self.adb_problem: str = first.adb_problem if first else ""
        self.device: Device | None = None
        #: Why the chosen phone is not connected. With no device and no problem, it is being connected.
        self.problem = ""
        #: Whether a run is using the phone, which must then not be swapped.
        self.in_use: Callable[[], bool] = lambda: False
        #: Asks the operator whether uiautomator2's server may run on a phone.
        self.ask_tree_server: Callable[[Device], Awaitable[None]] | None = None
        self._asked: set[str] = set()

    @property
    def listing(self) -> Listing | None:
        return next((phone for phone in self.attached if phone.serial == self.serial), None)

    @property
    def recorded(self) -> EndlessScreens | None:
        """The recorded screens, if they are the chosen phone."""
        return self._recorded if self._recorded and self._recorded.serial == self.serial else None

    @property
    def name(self) -> str:
        shown = (self.device if self._given_up else None) or self.recorded
        return shown.name if shown else self.name_of(self.serial)

    def name_of(self, serial: str) -> str:
        """Its nickname or its model, with the end of its serial if another phone has the same name."""
        names = {other: tr(name) for other, name in PRACTICE_NAMES.items()}
        names |= {phone.serial: phone.name for phone in self.attached} | self._preferences.settings.nicknames
        name = names.get(serial, serial)
        twins = [
            phone.serial for phone in self.attached if phone.serial != serial and names[phone.serial] == name
        ]
        if not twins:
            return name
        ends = (serial[-length:] for length in range(4, len(serial)))
        return f"{name} · {next((end for end in ends if not any(t.endswith(end) for t in twins)), serial)}"

    def is_elsewhere(self, serial: str) -> bool:
        """Whether this real phone is already another of the window's live phones."""
        return not is_practice(serial) and any(o.serial == serial for o in self._family if o is not self)

    @property
    def busy(self) -> list[str]:
        """The serials of all the window's live phones that a run is using."""
        return [one.serial for one in self._family if one.in_use()]

    @property
    def simulated(self) -> bool:
        return is_practice(self.serial) or self.recorded is not None

    @property
    def _listed_ready(self) -> bool:
        return self.listing is not None and not self.listing.problem

    def start(self) -> None:
        self._switch(self.serial)
        self.follow_server()

    def server(self, address: str | None = None) -> AdbServer:
        return AdbServer(self._preferences.settings.adb_server if address is None else address)

    def follow_server(self) -> None:
        """Follow the adb server that the settings name, if it is not the one followed now."""
        if self._first is not self:
            self._first.follow_server()
            return
        try:
            server = self.server()
        except TapdeckError as error:
            self.adb_problem = str(error)
            self.changed.emit()
            return
        if (server.host, server.port) == self._followed:
            return
        if self._following:
            self._following.cancel()
            for one in self._family:
                one.leave(one.serial)
        self._followed = server.host, server.port
        for one in self._family:
            one.attached, one.adb_problem = [], ""
        self._reconnector = WirelessReconnector(server, self._clock, self._moved)
        self._following = self._tasks.start(self._follow(server, self._reconnector))
        self.changed.emit()

    async def reread(self) -> None:
        """Take in the known phones as they are on disk, where the command line changes them too."""
        known = await known_phones()
        self._preferences.settings = self._preferences.settings.model_copy(update={"known_phones": known})
        self.changed.emit()

    def leave(self, serial: str) -> None:
        """If this phone is the chosen one, go back to the practice phone until a real one is ready."""
        if serial == self.serial and not self.simulated:
            self._picked = False
            self._switch(PRACTICE)

    async def forget(self, serial: str) -> None:
        """Disconnect a wireless phone for good, even while it is being connected again."""
        reconnector = self._keeping()
        await reconnector.forget(serial)
        try:
            await self.reread()
            await reconnector.let_go(serial)
        finally:
            self.leave(serial)

    def pick(self, serial: str) -> None:
        """The operator's choice, which also serves to connect again."""
        if serial not in SERIALS and self.is_elsewhere(serial):
            raise CouldNotRun(
                tr(
                    "{phone} is already live in this window. Bring it to the front.",
                    phone=self.name_of(serial),
                )
            )
        self._picked = True
        if serial != self.serial or not self.simulated:
            self._switch(serial, dial=True)

    async def pick_recorded(self, screens: EndlessScreens) -> None:
        await screens.frame()  # Without its first picture, the phone stays as it is.
        if self.in_use():
            raise CouldNotRun(tr("A run is going on. Stop it first."))
        self._recorded, self._picked = screens, True
        self._switch(screens.serial)

    def require_apps(self) -> None:
        if self.recorded:
            raise BadInput(
                tr("Recorded screens have no apps, so they take no APK, case or replay. Choose a phone.")
            )

    @contextlib.asynccontextmanager
    async def given_up(self) -> AsyncIterator[None]:
        """For a benchmark, which makes its own connections. `show` puts each in the mirror."""
        await self.ready()
        old, self._given_up = self.device, True
        self.show(None)
        try:
            if old and not is_practice(old.serial):
                await _close(old)
            yield
        finally:
            self.device, self._given_up = None, False
            self._switch(self.serial)

    def show(self, device: Device | None) -> None:
        self.device, self.problem = device, ""
        self.changed.emit()

    def release_tree(self) -> None:
        """Stop uiautomator2's server, now that the work that needed it is over."""
        if self.device:
            self._tasks.start(self.device.release_tree())

    def install(self, apk: Path) -> None:
        self._tasks.start(self._install(apk))

    async def _install(self, apk: Path) -> None:
        self.require_apps()
        device = await self.ready()
        if device is None or self.in_use():
            raise CouldNotRun(self.problem or tr("A run has the phone. Stop it, and then install."))
        async with locked(device):
            self._tasks.told.emit(tr("Installing {apk} on {phone}…", apk=apk.name, phone=device.name))
            package = await device.manager.install(apk)
            version = await device.manager.version(package)
        self._tasks.told.emit(tr("Installed {app}.", app=f"{package or apk.name} {version}".strip()))

    async def ready(self) -> Device | None:
        while self._switching and not self._switching.done():
            await asyncio.wait([self._switching])
        return self.device

    def retire(self) -> None:
        """It is no longer among the live phones. `close` then lets the phone go."""
        self._family.remove(self)
        if self._switching:
            self._switching.cancel()

    async def close(self) -> None:
        for device in {self.device, *self._practice.values()}:
            if device:
                await device.close()

    def reconsider(self) -> None:
        """Act on what is attached now."""
        ready = [phone.serial for phone in self.attached if not phone.problem]
        if self.simulated:
            # Until the operator has chosen, a real phone is what they came for.
            free = [serial for serial in ready if not self.is_elsewhere(serial)]
            if free and not self._picked and not self.in_use():
                self._picked = True
                self._switch(free[0])
        elif (self.serial in ready) == bool(self.problem) or (self.listing and self.listing.problem):
            self._switch(self.serial)
        self.changed.emit()

    async def _follow(self, server: AdbServer, reconnector: WirelessReconnector) -> None:
        keeping = self._tasks.start(reconnector.run())
        try:
            async for found in server.follow(self._clock):
                now = ([], str(found)) if isinstance(found, TapdeckError) else (found, "")
                if now != (self.attached, self.adb_problem):
                    for one in self._family:
                        one._take_listing(*now)
                if not self.adb_problem:
                    reconnector.notice(self.attached)
        finally:
            keeping.cancel()

    def _take_listing(self, attached: list[Listing], problem: str) -> None:
        was_ready = self._listed_ready
        self.attached, self.adb_problem = attached, problem
        if self._listed_ready and not was_ready and self.device is None:
            # An attempt that is under way may have looked just before the phone came back.
            self._switch(self.serial)
        self.reconsider()

    def _keeping(self) -> WirelessReconnector:
        if self._first._reconnector is None:
            raise CouldNotRun(self.adb_problem)
        return self._first._reconnector

    def _moved(self, old: str, new: str) -> None:
        if nickname := self._preferences.settings.nicknames.get(old):
            self._preferences.set_nickname(new, nickname)
            self._preferences.set_nickname(old, "")
        for one in self._family:
            if one.serial == old:
                one._switch(new)
        self._tasks.start(self.reread())

    def _switch(self, serial: str, *, dial: bool = False) -> None:
        if self._given_up:
            self.serial = serial
            return
        if self._switching:
            self._switching.cancel()
        old, self.device = self.device, None
        self.serial, self.problem = serial, ""
        closing = self._tasks.start(_close(old)) if old and not is_practice(old.serial) else None
        self._switching = self._tasks.start(self._connect(serial, closing, dial))
        self.changed.emit()

    async def _connect(self, serial: str, closing: asyncio.Task[None] | None, dial: bool) -> None:
        if closing:
            await asyncio.wait([closing])
        try:
            if dial and not self.simulated:
                serial = self.serial = await self._keeping().reach(serial)
            kept = self.recorded or self._practice.get(serial)
            self.device = kept or await connect(serial, self._preferences.settings, self._clock)
        except TapdeckError as error:
            self.problem = str(error)
        self.changed.emit()
        if is_practice(serial) and self.device:
            self._practice[serial] = self.device
            await self.device.frame()
        consent = self.device.tree_server if self.device else None
        if self.device and consent and consent.unasked and self.ask_tree_server and serial not in self._asked:
            await self.ask_tree_server(self.device)  # A run waits in `ready` until it is answered.
            self._asked.add(serial)


async def _close(device: Device) -> None:
    # Even while the window closes, the phone's setting must be put back.
    closing = asyncio.ensure_future(device.close())
    try:
        await asyncio.shield(closing)
    finally:
        await asyncio.wait([closing])
