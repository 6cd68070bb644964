"""The Operate view: the three panes, showing the live phone and the run that is going on, and its keys."""

import asyncio
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from console_app.clock import Clock
from console_app.config.profiles import LITERAL
from console_app.config.risk_rules import AllowedControl
from console_app.device.recorded import RecordedScreens
from console_app.screen.frames import Frame
from console_app.session.agents import agent_names
from console_app.session.observation import Observation
from console_app.session.secrets import without_spelled
from console_app.store.reader import Sessions
from console_app.store.records import EventRecord, StepRecord, failed_step
from console_app.ui.operate.composer import Composer
from console_app.ui.operate.device_panel import DevicePanel
from console_app.ui.operate.live_cards import LiveCards, Tools
from console_app.ui.operate.proposal import ProposalCard
from console_app.ui.panes.cards import SessionButtons
from console_app.ui.panes.stills import Stills
from console_app.ui.panes.three_panes import ThreePanes, marks_of
from console_app.ui.phone.evidence import AppLogButton, ScreenshotButton, VideoSwitch
from console_app.ui.phone.mirror import Use
from console_app.ui.phone.overlay import Markers
from console_app.ui.state.draft import Draft
from console_app.ui.state.keyboard import KeyboardFocus
from console_app.ui.state.phones import Phones
from console_app.ui.state.picking import ElementPicker
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.replays import Replays
from console_app.ui.state.runs import Runs
from console_app.ui.state.tasks import Tasks
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import STRETCH, row, surface
from tapdeck_agents.actions import Ask
from tapdeck_agents.language import tr, tr_noop

_MOST_EARLIER = 12


class Operate(ThreePanes):
    """The Operate view."""

    def __init__(
        self,
        runs: Runs,
        replays: Replays,
        phones: Phones,
        preferences: Preferences,
        sessions: Sessions,
        tasks: Tasks,
        clock: Clock,
        session_actions: SessionButtons,
        add_model: Callable[[], None],
    ) -> None:
        super().__init__(sessions, tasks, session_actions)
        self._runs = runs
        self._replays = replays
        self._preferences = preferences
        #: The number of the earlier step being looked at, instead of the live phone.
        self.looking_back: int | None = None
        self._sent = False
        self._suite = runs.suite
        self.draft = Draft()
        self._use: Use = "watch"
        self._paused: str | None = None
        self.picking = ElementPicker(phones, runs, tasks, clock)
        self.tools = Tools(runs, self.picking, self.right)
        self.screenshot = ScreenshotButton(lambda: phones.device, lambda: runs.session, tasks, clock)
        self.app_log, self.video = AppLogButton(lambda: phones.device, tasks, clock), VideoSwitch(preferences)
        self.stage = DevicePanel(phones, (*self.tools.buttons, self.screenshot, self.app_log, self.video))
        self.mirror = self.stage.mirror
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        self.keyboard = KeyboardFocus(app, self.mirror, clock)
        self.composer = Composer(preferences, runs.new_task)
        self.proposal = ProposalCard(self.draft, lambda: preferences.settings.risk)
        self.live = LiveCards(runs, replays, self.picking, self.tools, session_actions, add_model)
        self.back_to_live = Button(
            tr("Back to the live phone"), self.go_live, kind="side", icon="cellphone-play"
        )
        self._back_row = surface("", row(STRETCH, self.back_to_live, STRETCH))
        self.left.addWidget(self.composer)
        self.ahead = Stills()
        self._ahead: Frame | None = None
        self._live_page = surface("", row((self.stage, 3), (self.ahead, 2), gap=0))
        self.middle.addWidget(self._live_page)
        self.centre.addWidget(self._back_row)
        for card in (self.proposal, *self.live.all):
            self.cards.addWidget(card)
        # The pane itself holds the keyboard for the proposal, so a card can come and go without moving it.
        self.right.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.right.setAccessibleName(tr("Proposal"))
        self.about.set(tr("Write one below, or run an example."))
        self.instruction.set("")
        self._connect()
        self.refresh()

    def _connect(self) -> None:
        runs, progress = self._runs, self._runs.progress
        for signal in (runs.changed, progress.changed, self._preferences.changed, self.picking.changed):
            signal.connect(self.refresh)
        progress.began.connect(self._began)
        progress.step_changed.connect(self._step_changed)
        progress.event_logged.connect(self._event_logged)
        progress.steps_dropped.connect(self.model.drop_after)
        progress.screen_logged.connect(lambda number, view: self.tasks.start(self._thumbnail(number, view)))
        self.steps.picked.connect(self._look_back)
        self.composer.submitted.connect(self._submit)
        self.composer.earlier_wanted.connect(lambda: self.tasks.start(self._offer_earlier()))
        self.live.welcome.tried.connect(lambda instruction: runs.start(instruction, fresh_practice=True))
        self.mirror.used.connect(runs.use_phone)
        self.mirror.dragged.connect(self._dragged)
        self.mirror.hovered.connect(self.picking.hover)
        self.mirror.picked.connect(self.picking.click)
        self.picking.moved.connect(self._show_pick)
        self.mirror.refused.connect(self._refused)
        self.draft.touched.connect(runs.hold)
        self.draft.changed.connect(self._show_draft)
        self.keyboard.changed.connect(self._keyboard_moved)
        self.proposal.approved.connect(self.approve)
        self.proposal.told.connect(self._tell)
        self.proposal.waived.connect(self._waive)
        self.proposal.allowed.connect(self._allow)
        self.proposal.editor.chosen.connect(self.right.setFocus)

    @property
    def deciding(self) -> bool:
        """Whether a proposal is in sight, with its Approve button."""
        return self._runs.waiting is not None and self.proposal.approve.isVisible()

    def approve(self) -> None:
        review, action = self.draft.review, self.draft.action
        if self.deciding and review and self.proposal.approvable and self.keyboard.proposal_seen:
            self.right.setFocus()
            self._runs.approve(review, action)
        elif self.live.next.isVisible() and self.keyboard.proposal_seen:
            self._replays.go_on()

    def go_live(self) -> None:
        self.looking_back = None
        self.picking.end()
        self.keyboard.proposal_shown()
        self.right.setFocus()
        self.refresh()

    def release(self) -> None:
        super().release()
        self.mirror.watch(None)
        self._show_ahead(None)

    def refresh(self) -> None:
        runs = self._runs
        session, waiting, literal = runs.progress.session, runs.waiting, runs.acting_agent == LITERAL
        just_ended = self.model.live and not runs.progress.running
        if session:
            self.show_session(session)
        if just_ended and session and (failed := failed_step(self.model.steps, session)):
            self.looking_back = failed.number
        arrived = waiting is not None and waiting.review is not self.draft.review
        needs_operator = bool(waiting and not waiting.automatic)
        if arrived or needs_operator != self.model.needs_operator or self._replays.paused != self._paused:
            self.keyboard.proposal_shown()
        if arrived and needs_operator and runs.client:  # The operator may be in the client's window.
            QApplication.alert(self.window())
        self._paused = self._replays.paused
        self.model.needs_operator = needs_operator
        if waiting is None and self.proposal.isAncestorOf(self.focusWidget() or self):
            self.right.setFocus()  # Or Qt would pass the focus to whatever comes next, perhaps the phone.
        device = runs.session.device if runs.session else None
        self.proposal.harmless = isinstance(device, RecordedScreens)
        self._show_ahead(device.ahead if isinstance(device, RecordedScreens) else None)
        self.proposal.show_waiting(waiting, auto=runs.auto)
        self.composer.set_mode(
            running=runs.active,
            steerable=runs.steerable and not runs.recording,
            literal=literal,
            follows=runs.follows is not None,
        )
        self.live.welcome.set_agent(
            literal=literal, has_models=len(agent_names(self._preferences.settings)) > 1
        )
        self._show_phone_use()
        if runs.suite is not self._suite:  # The last case's failed step would hide the suite's result.
            self._suite, self.looking_back = runs.suite, None
        self._back_row.setVisible(self.looking_back is not None)
        if self.looking_back is None or self.looking_back > len(self.model.steps):
            self._show_live()
        elif just_ended:
            self._look_back(self.looking_back)
        if arrived and self.proposal.asks and self.keyboard.owner == "proposal":
            self.proposal.words.setFocus()

    def _show_ahead(self, frame: Frame | None) -> None:
        self.ahead.setVisible(frame is not None)
        self.stage.show_keys(frame is None)
        if frame is not self._ahead:
            self._ahead = frame
            self.ahead.show_frames([(tr("It must lead to"), frame)] if frame else [], None)

    def _show_phone_use(self) -> None:
        was, self._use = self._use, self.tools.use
        if self._use != "phone" and self.mirror.hasFocus():
            self.right.setFocus()
        self.mirror.set_use(self._use)
        if self._use != was and (self._use == "pick" or self._runs.taken_over):
            self.looking_back = None
            (self.right if self._use == "pick" else self.mirror).setFocus()
        for key in self.stage.keys:
            key.setEnabled(self._use in ("phone", "pick"))
        self.tools.refresh()

    def _show_live(self) -> None:
        runs = self._runs
        last = self.model.steps[-1] if self.model.steps else None
        self.middle.setCurrentWidget(self._live_page)
        self.steps.highlight(last.number if last and runs.active else None)
        self.right_state.set("neutral", "")
        if runs.waiting:
            step = runs.waiting.review.step
            title = (
                tr_noop("Healed target · step {number}")
                if step.repair
                else tr_noop("{client} · step {number}")
                if runs.client
                else tr_noop("Proposal · step {number}")
            )
            self.show_cards(tr(title, number=step.number, client=runs.client), self.proposal, details=True)
            self._show_draft()
            return
        under_way = last and runs.active and last.source != "hand" and last.outcome in ("waiting", "intended")
        self.mirror.set_marks(marks_of(last) if last and under_way else None)
        self._show_pick()
        title, cards = self.live.choose(self.model.steps)
        self.show_cards(title, *cards, details=False, fill=self.live.inspector in cards)

    def _show_pick(self) -> None:
        if self.picking.active:
            element = self.picking.hovered or self.picking.chosen
            self.mirror.set_marks(Markers(None, element.box) if element else None)

    def _show_draft(self) -> None:
        draft, waiting = self.draft, self._runs.waiting
        if waiting is None or draft.review is None or self.looking_back is not None:
            return
        target = draft.target
        box, ghost = target.element.box if target else None, draft.original if draft.edited else None
        drawn = draft.action is not None and not isinstance(draft.action, Ask)
        self.mirror.set_marks(
            Markers(draft.action, box, ghost, movable=True) if draft.action and drawn else None
        )
        self.details.show_step(draft.review.step, target, draft.review.observation.no_tree)
        if draft.edited:
            self.right_state.set("edited", tr("Edited"))
        elif waiting.automatic:
            self.right_state.set("good", tr("Auto-run"), "play")
        else:
            self.right_state.set("waiting", tr("Waiting for you"))

    def _began(self) -> None:
        self.looking_back = None
        self.model.reset([])
        self.show_events([])
        session = self._runs.progress.session
        if session and session.kind == "run" and self._sent:
            self.composer.box.clear()
        self._sent = False
        if self.isVisible():  # A benchmark's tasks begin while another view has the keyboard.
            self.right.setFocus()

    def _event_logged(self, event: EventRecord) -> None:
        self.events[event.number - 1 : event.number] = [event]
        self.show_events(self.events)

    def _step_changed(self, step: StepRecord) -> None:
        self.model.put(step)
        if self.looking_back is None:
            self._show_live()

    def _look_back(self, number: int) -> None:
        step = self.model.steps[number - 1]
        if step.outcome == "waiting" and self._runs.active:
            self.go_live()
            return
        self.looking_back = number
        self._back_row.show()
        self.steps.highlight(number)
        cards: tuple[QWidget, ...] = ()
        if self.session and step is failed_step(self.model.steps, self.session):
            self.live.result.show_session(self.session, self.model.steps, brief=True)
            cards = (self.live.result,)
        self.show_logged_step(step, *cards)

    def _submit(self, text: str) -> None:
        if self._runs.active:
            self.composer.box.clear()
            self._tell(text)
        else:
            self._sent = True  # It is cleared only once the run has begun, so a mistake is not lost.
            self._runs.start(text)

    def _tell(self, words: str) -> None:
        if words or self.keyboard.proposal_seen:
            self.right.setFocus()
            self._runs.tell(words)

    def _dragged(self, end: int, x: int, y: int) -> None:
        self.right.setFocus()
        self.draft.move(end, x, y)

    def _refused(self) -> None:
        advice = (
            tr("A run has the phone. Take over to use it yourself.")
            if self._runs.steerable
            else tr("A run has the phone. Stop it to use the phone.")
        )
        QToolTip.showText(QCursor.pos(), advice, self.mirror)

    def _keyboard_moved(self) -> None:
        if self.keyboard.owner == "text" and self.proposal.isAncestorOf(self.focusWidget() or self):
            self._runs.hold()

    def _allow(self, control: AllowedControl) -> None:
        self._preferences.choose(risk=self._preferences.settings.risk.allowing(control))

    def _waive(self, app: str) -> None:
        rules = self._preferences.settings.risk
        self._preferences.choose(risk=rules.model_copy(update={"blind_apps": [*rules.blind_apps, app]}))

    async def _offer_earlier(self) -> None:
        self.composer.offer(list(map(without_spelled, await self.sessions.instructions(_MOST_EARLIER))))

    async def _thumbnail(self, number: int, view: Observation) -> None:
        self.model.set_thumbnail(number, None)
        self.model.set_thumbnail(number, await asyncio.to_thread(lambda: view.redacted().sketch))


_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def take_key(operate: Operate, runs: Runs, event: QKeyEvent) -> None:
    """Only keys that their owner left unused come this far."""
    key, keyboard = event.key(), operate.keyboard
    if key == Qt.Key.Key_F6:
        order = {"phone": operate.right, "text": operate.right, "proposal": operate.mirror}
        usable = order[keyboard.owner].focusPolicy() != Qt.FocusPolicy.NoFocus
        (order[keyboard.owner] if usable else operate.composer.box).setFocus()
    elif keyboard.owner == "text" and key in (*_ENTER, Qt.Key.Key_Escape):
        operate.proposal.end_hint()
        operate.right.setFocus()
    elif not keyboard.armed:
        keyboard.stray_key()
    elif not event.modifiers() & ~(Qt.KeyboardModifier.KeypadModifier | Qt.KeyboardModifier.ShiftModifier):
        _command(operate, runs, key, event.text())


def _command(operate: Operate, runs: Runs, key: int, text: str) -> None:
    if key == Qt.Key.Key_Escape and runs.active and not (operate.picking.active or operate.looking_back):
        runs.stop()
    elif key == Qt.Key.Key_Escape:
        operate.go_live()
        operate.keyboard.stray_key()  # Pressed twice, it must not go on to stop the run.
    elif key in _ENTER and isinstance(focused := operate.window().focusWidget(), Button):
        focused.click()
    elif key in _ENTER:
        operate.approve()
    elif key == Qt.Key.Key_R and operate.deciding:
        operate.proposal.begin_hint()
    elif key == Qt.Key.Key_U and operate.deciding:
        operate.draft.undo()
    elif key == Qt.Key.Key_T and runs.steerable and not runs.recording:
        operate.tools.toggle_hand()
    elif text.strip():
        operate.keyboard.stray_key()
