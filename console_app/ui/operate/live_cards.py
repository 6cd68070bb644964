"""Chooses what the right pane shows while no proposal waits."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from console_app.device.base import is_practice
from console_app.store.records import StepRecord
from console_app.ui.look.button import Button
from console_app.ui.operate.tools import Tools
from console_app.ui.panes.cards import BusyCard, PromptCard, ResultCard, Sequels
from console_app.ui.panes.inspector import Inspector
from console_app.ui.panes.welcome import Welcome
from console_app.ui.state.picking import Picking
from console_app.ui.state.replays import Replays
from console_app.ui.state.runs import Runs
from tapdeck_agents.language import later, tr

_ACTIVITIES = {
    "looking": later("Looking at the screen…"),
    "acting": later("Performing…"),
    "settling": later("Waiting for the screen…"),
    "subgoal": later("Choosing a subgoal…"),
    "verifier": later("Judging progress…"),
    "planner": later("Planning…"),
    "reflector": later("Looking back…"),
    "memory": later("Taking notes…"),
}
_BY_HAND = later(
    "Use the mirror with the mouse, the wheel and the keyboard. What you do becomes steps. {advice}"
)


class LiveCards:
    def __init__(
        self,
        runs: Runs,
        replays: Replays,
        picking: Picking,
        tools: Tools,
        sequels: Sequels,
        add_model: Callable[[], None],
    ) -> None:
        self._runs = runs
        self._replays = replays
        self._picking = picking
        self.welcome, self.busy, self.result = (
            Welcome(add_model),
            BusyCard(self._give_up),
            ResultCard(sequels),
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
        self.inspector = Inspector(
            picking, Button(tr("Add check"), lambda: picking.add_check(picking.receiver or tools.into_run))
        )
        self.all = (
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
            thinking if activity == "thinking" else tr(_ACTIVITIES.get(activity, later("Starting…")))
        )
        if retry := progress.retry:
            self.busy.title.setText(tr("Trying again in {seconds} s…", seconds=retry.seconds))
        self.busy.trouble.set(retry.cause if retry else "")
        self.busy.give_up.setVisible(retry is not None)
        self.busy.show_reply(progress.reply)
        if last and (last.outcome == "stale" or last.decided_by == "runtime"):
            self.busy.body.set(tr("Not performed. {note}", note=last.note))
        else:
            self.busy.body.set(
                tr("Step {number}: {title}", number=last.number, title=last.title) if last else ""
            )
