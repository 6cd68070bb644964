"""Chooses what the right pane shows while no proposal waits, by the tool that the mouse is set to."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from console_app.device.base import is_practice
from console_app.session.manual.events import Check
from console_app.session.observation import Observation
from console_app.store.records import StepRecord
from console_app.store.status_text import status_state, tally
from console_app.ui.operate.inspector import InspectorPane
from console_app.ui.operate.welcome import Welcome
from console_app.ui.panes.cards import BusyCard, PromptCard, ResultCard, SessionButtons
from console_app.ui.phone.mirror import Use
from console_app.ui.state.picking import ElementPicker
from console_app.ui.state.replays import Replays
from console_app.ui.state.runs import Runs
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.text import Badge
from tapdeck_agents.language import tr, tr_noop


class Tools:
    """The buttons beside the phone that change what the mouse does on it."""

    def __init__(self, runs: Runs, picking: ElementPicker, proposal: QWidget) -> None:
        """`proposal` is what gets the keyboard when the phone gives it up."""
        self._runs = runs
        self._picking = picking
        self._proposal = proposal
        self.take_over = Button(
            tr("Take over"), self.toggle_hand, kind="side", icon="hand-back-right-outline"
        )
        self.record = Button(tr("Record", "verb"), runs.record, kind="side", icon="record-circle-outline")
        self.add_check = Button(tr("Add check"), self.toggle_check, kind="side", icon="check-circle-outline")
        self.inspect = Button(tr("Inspect", "verb"), self._toggle_inspector, kind="side", icon="crosshairs")
        self.buttons = (self.take_over, self.record, self.add_check, self.inspect)
        self.record.setToolTip(tr("Record a case by hand, with no model"))
        for button in (self.add_check, self.inspect):
            button.setCheckable(True)

    @property
    def use(self) -> Use:
        runs = self._runs
        if runs.taken_over or not runs.active:
            return "pick" if self._picking.active else "phone"
        return "edit" if runs.waiting else "watch"

    def refresh(self) -> None:
        runs, picking = self._runs, self._picking
        self.take_over.setVisible(runs.active and not runs.recording)
        self.take_over.setEnabled(runs.steerable)
        self.take_over.set_text(tr("Hand back") if runs.taken_over else tr("Take over"))
        self.record.setVisible(not runs.active)
        self.add_check.setVisible(runs.taken_over)
        self.add_check.setChecked(picking.for_check)
        self.inspect.setEnabled(self.use in ("phone", "pick"))
        self.inspect.setChecked(picking.active and not picking.for_check)

    def toggle_hand(self) -> None:
        if self._runs.taken_over:
            self._proposal.setFocus()
            self._runs.hand_back()
        else:
            self._runs.take_over()

    def toggle_check(self) -> None:
        if self._picking.for_check:
            self._picking.end()
        else:
            self._picking.begin(self.into_run)

    def into_run(self, check: Check, view: Observation) -> None:
        self._runs.use_phone(check)

    def _toggle_inspector(self) -> None:
        if self._picking.active and not self._picking.for_check:
            self._picking.end()
        else:
            self._picking.begin()


_ACTIVITIES = {
    "looking": tr_noop("Looking at the screen…"),
    "acting": tr_noop("Performing…"),
    "settling": tr_noop("Waiting for the screen…"),
    "subgoal": tr_noop("Choosing a subgoal…"),
    "verifier": tr_noop("Judging progress…"),
    "planner": tr_noop("Planning…"),
    "reflector": tr_noop("Looking back…"),
    "memory": tr_noop("Taking notes…"),
}
_BY_HAND = tr_noop(
    "Use the mirror with the mouse, the wheel and the keyboard. What you do becomes steps. {advice}"
)


class LiveCards:
    """Chooses the cards that the right pane shows while no proposal waits."""

    def __init__(
        self,
        runs: Runs,
        replays: Replays,
        picking: ElementPicker,
        tools: Tools,
        session_actions: SessionButtons,
        add_model: Callable[[], None],
    ) -> None:
        self._runs = runs
        self._replays = replays
        self._picking = picking
        self.welcome, self.busy, self.result = (
            Welcome(add_model),
            BusyCard(self._give_up),
            ResultCard(session_actions),
        )
        # A reply may grow hundreds of times a second, and laying it out that often would hold the window.
        self._streaming = QTimer(self.busy, singleShot=True, interval=50)
        self._streaming.timeout.connect(lambda: self.busy.show_reply(runs.progress.reply))
        runs.progress.reply_grew.connect(lambda: self._streaming.isActive() or self._streaming.start())
        self.hand_back = Button(tr("Hand back"), tools.toggle_hand, kind="primary")
        self.by_hand = PromptCard(self.hand_back)
        self.next = Button(tr("Next step"), replays.go_on, kind="primary", key="Enter")
        self.to_the_end = Button(tr("Run to the end"), lambda: replays.go_on(to_the_end=True))
        self.paused = PromptCard(self.next, self.to_the_end)
        self.checking = PromptCard(Button(tr("Cancel"), picking.end, key="Esc"))
        self.inspector = InspectorPane(
            picking, Button(tr("Add check"), lambda: picking.add_check(picking.receiver or tools.into_run))
        )
        self.show_suite = Button(tr("Show the suite run"), kind="primary")
        self.suite_state = Badge(17, bold=True)
        self.suite = PromptCard(self.suite_state, self.show_suite)
        self.all = (
            self.suite,
            self.busy,
            self.by_hand,
            self.paused,
            self.checking,
            self.inspector,
            self.result,
            self.welcome,
        )

    def choose(self, steps: list[StepRecord]) -> tuple[str, tuple[QWidget, ...]]:
        """The heading, and the cards filled in."""
        runs, picking, session = self._runs, self._picking, self._runs.progress.session
        if picking.for_check:
            blind = picking.view and picking.view.no_tree
            advice = tr("The case will fail at this point unless it is there, with the same words.")
            self.checking.set(
                tr("Click what must be on the screen"),
                tr("Nothing can be picked: {reason}.", reason=blind) if blind else advice,
            )
            self.inspector.add_check.show()
            return tr("Add a check"), (self.checking, self.inspector)
        if picking.active:
            self.inspector.add_check.setVisible(runs.taken_over)
            return tr("Inspector"), (self.inspector,)
        if runs.taken_over:
            more = (
                tr("Add a check wherever the result matters.")
                if runs.recording
                else tr("Hand back to go on.")
            )
            self.by_hand.set(
                tr("Recording", "under way") if runs.recording else tr("You have the phone"),
                tr(_BY_HAND, advice=more),
            )
            self.hand_back.set_text(tr("Finish recording") if runs.recording else tr("Hand back"))
            return tr("By hand"), (self.by_hand,)
        if self._replays.paused is not None:
            self.paused.set(self._replays.paused, tr("This step is next."))
            return tr("Stepping through"), (self.paused,)
        if runs.active:
            self._fill_busy(steps[-1] if steps and runs.progress.running else None)
            return tr("Running"), (self.busy,)
        if suite := runs.suite:
            self.suite.set(suite.title, tally(case.status for case in suite.finished))
            self.suite_state.set(*status_state(suite.status))
            return tr("Suite run"), (self.suite,)
        if session is None:
            return tr("Get started"), (self.welcome,)
        self.result.show_session(session, steps)
        examples = is_practice(session.device) and session.kind == "run"
        return tr("Result"), (self.result, *([self.welcome] if examples else []))

    def _give_up(self) -> None:
        if retry := self._runs.progress.retry:
            retry.give_up()

    def _fill_busy(self, last: StepRecord | None) -> None:
        progress = self._runs.progress
        activity = progress.activity if progress.running else ""
        model = progress.session.model if progress.session else ""
        thinking = tr("Asking {model}…", model=model) if model else tr("Finding the next step…")
        self.busy.title.setText(
            thinking if activity == "thinking" else tr(_ACTIVITIES.get(activity, tr_noop("Starting…")))
        )
        if activity == "waiting":
            self.busy.title.setText(tr("Waiting for {client}…", client=self._runs.client))
        if retry := progress.retry:
            self.busy.title.setText(tr("Trying again in {seconds} s…", seconds=retry.seconds))
        self.busy.since = progress.since if activity else None
        self.busy.trouble.set(retry.cause if retry else "")
        self.busy.give_up.setVisible(retry is not None)
        self.busy.show_reply(progress.reply)
        if last and (last.outcome == "stale" or last.decided_by == "runtime"):
            self.busy.body.set(tr("Not performed. {note}", note=last.note))
        else:
            self.busy.body.set(
                tr("Step {number}: {title}", number=last.number, title=last.title) if last else ""
            )
