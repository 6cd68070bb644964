"""Lets the operator point at elements on the mirror, to inspect them or to add a check."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from console_app.clock import Clock
from console_app.errors import ActionFailed, TapdeckError
from console_app.flows.descriptions import command_words
from console_app.screen.selector_generator import check_target, for_check
from console_app.session.manual.events import Check
from console_app.session.observation import Observation, has_moved, observe
from console_app.session.secrets import Secrets, known_secrets
from console_app.ui.state.phones import Phones
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

_POLL = 0.3

#: Takes a check, and the screen that it was made on.
Receiver = Callable[[Check, Observation], None]


class ElementPicker(QObject):
    """Lets the operator point at an element on the mirror, to inspect it or to add a check."""

    #: It began or ended, or the tree is new.
    changed = Signal()
    #: Another element is chosen, or under the pointer.
    moved = Signal()

    def __init__(
        self,
        phones: Phones,
        runs: Runs,
        tasks: Tasks,
        clock: Clock,
        is_free: Callable[[], bool] | None = None,
    ) -> None:
        """With `is_free`, it goes on for as long as that holds, also while a run is paused."""
        super().__init__()
        self._phones = phones
        self._runs = runs
        self._tasks = tasks
        self._clock = clock
        self._task: asyncio.Task[None] | None = None
        self.receiver: Receiver | None = None
        self.view: Observation | None = None
        #: Those that are names in `view`.
        self.secrets = Secrets()
        self.chosen: Element | None = None
        self.hovered: Element | None = None
        phones.changed.connect(lambda: None if phones.device else self.end())
        free = is_free or (lambda: not runs.active or runs.taken_over)
        runs.changed.connect(lambda: None if free() else self.end())
        runs.progress.changed.connect(lambda: None if is_free or runs.progress.running else self.end())

    @property
    def active(self) -> bool:
        return self._task is not None

    @property
    def for_check(self) -> bool:
        """Whether the next click adds a check."""
        return self.receiver is not None

    def begin(self, receiver: Receiver | None = None) -> None:
        self.receiver = receiver
        self._task = self._task or self._tasks.start(self._follow())
        self.changed.emit()

    def end(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = self.receiver = self.view = self.chosen = self.hovered = None
            if not self._runs.active:
                self._phones.release_tree()
            self.changed.emit()

    def hover(self, x: int, y: int) -> None:
        target = check_target(self.view.full_tree, (x, y)) if self.view and self.view.full_tree else None
        self.hovered = target.element if target else None
        self.moved.emit()

    def click(self, x: int, y: int) -> None:
        self.hover(x, y)
        self.choose(self.hovered)
        if self.receiver and self.chosen:
            self.add_check(self.receiver)

    def choose(self, element: Element | None) -> None:
        self.chosen = self.hovered = element
        self.moved.emit()

    def add_check(self, receiver: Receiver) -> None:
        view, element = self.view, self.chosen
        if view and view.full_tree and element:
            if selector := for_check(view.full_tree, element):
                check = Check(
                    command_words("assertVisible", selector), selector, Target.of(view.full_tree, element)
                )
                self.end()
                receiver(check, view)
            else:
                self._tasks.report(
                    ActionFailed(tr("That element has no text or id to know it by. Choose another."))
                )

    async def _follow(self) -> None:
        try:
            while device := self._phones.device:
                if self.view is None or await has_moved(self.view.settled, await device.frame()):
                    self.view = None  # An old tree must not answer a click.
                    session = self._runs.session
                    # An app may go on showing a secret after the run that typed it.
                    secrets = session.secrets if session else known_secrets()
                    view = await observe(device, self._clock, secrets.mask)
                    await view.read_words()
                    self.view, self.secrets = view, secrets
                    self.chosen = self.hovered = None
                    self.changed.emit()
                await self._clock.sleep(_POLL)
        except TapdeckError as error:
            self._tasks.report(error)
            self.end()
