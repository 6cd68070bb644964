"""The phones that are live in the window: which of them is in front, and which wait for the operator."""

from PySide6.QtCore import QObject, Signal

from console_app.clock import Clock
from console_app.device.base import PRACTICE_NAMES
from console_app.store.database import Store
from console_app.ui.state.phones import Phones
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks


class LivePhones(QObject):
    """Holds one `Runs` for each live phone. The first stays for as long as the window."""

    #: A phone came, went or came to the front, or its name, connection, run or proposal changed.
    changed = Signal()
    added = Signal(object)
    brought_forward = Signal()

    def __init__(self, preferences: Preferences, store: Store, tasks: Tasks, clock: Clock) -> None:
        super().__init__()
        self.preferences = preferences
        self.tasks = tasks
        self._store = store
        self._clock = clock
        self.all: list[Runs] = []
        #: The phones whose proposals need a person, the longest waiting first.
        self.waiting: list[Runs] = []
        self.first = self.front = self._make(None)
        preferences.changed.connect(self.changed)

    def offered(self) -> dict[str, str]:
        """By serial, the name of each phone that could be live."""
        phones = self.first.phones
        ready = [phone.serial for phone in phones.attached if not phone.problem]
        return {serial: phones.name_of(serial) for serial in (*ready, *PRACTICE_NAMES)}

    def find(self, serial: str) -> Runs | None:
        return next((runs for runs in (self.front, *self.all) if runs.phones.serial == serial), None)

    def add(self, serial: str) -> Runs:
        """Make this phone live, if it is not. The phone in front stays there."""
        if runs := self.find(serial):
            return runs
        runs = self._make(self.first.phones)
        self.added.emit(runs)
        runs.phones.pick(serial)
        return runs

    def show(self, serial: str) -> None:
        self.bring_forward(self.add(serial))

    def bring_forward(self, runs: Runs, *, quietly: bool = False) -> None:
        """With `quietly`, the caller goes on to open a view for it."""
        self.front = runs
        if not quietly:
            self.brought_forward.emit()
        self.changed.emit()

    def next_waiting(self) -> Runs | None:
        return next((runs for runs in self.waiting if runs is not self.front), next(iter(self.waiting), None))

    def can_remove(self, runs: Runs) -> bool:
        return runs in self.all[1:] and not runs.active

    def remove(self, runs: Runs) -> None:
        self.all.remove(runs)
        runs.phones.retire()
        if runs is self.front:
            self.bring_forward(self.first)
        self.changed.emit()

    def stop_all(self) -> None:
        for runs in self.all:
            runs.stop()

    def _make(self, first: Phones | None) -> Runs:
        phones = Phones(self.preferences, self.tasks, self._clock, first)
        runs = Runs(phones, self.preferences, self._store, self.tasks, self._clock)
        self.all.append(runs)
        phones.changed.connect(self.changed)
        runs.changed.connect(self._queue)
        return runs

    def _queue(self) -> None:
        in_turn = dict.fromkeys((*self.waiting, *self.all))
        self.waiting = [runs for runs in in_turn if runs.waiting and not runs.waiting.automatic]
        self.changed.emit()
