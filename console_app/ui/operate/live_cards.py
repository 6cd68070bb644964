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

_ACTIVITIES = {
    "looking": "Looking at the screen",
    "acting": "Performing",
    "settling": "Waiting for the screen",
    "subgoal": "Choosing a subgoal",
    "verifier": "Judging progress",
    "planner": "Planning",
    "reflector": "Looking back",
    "memory": "Taking notes",
}
_BY_HAND = "Use the mirror with the mouse, the wheel and the keyboard. What you do becomes steps."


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
        self.hand_back = Button("Hand back", tools.toggle_hand, kind="primary")
        self.by_hand = PromptCard(self.hand_back)
        self.next = Button("Next step", replays.go_on, kind="primary", key="Enter")
        self.to_the_end = Button("Run to the end", lambda: replays.go_on(to_the_end=True))
        self.paused = PromptCard(self.next, self.to_the_end)
        self.checking = PromptCard(Button("Cancel", picking.end, key="Esc"))
        self.inspector = Inspector(
            picking, Button("Add check", lambda: picking.add_check(picking.receiver or tools.into_run))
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
            advice = "The case will fail at this point unless it is there, with the same words."
            self.checking.set(
                "Click what must be on the screen", f"Nothing can be picked: {blind}." if blind else advice
            )
            self.inspector.add_check.show()
            return "Add a check", (self.checking, self.inspector)
        if picking.active:
            self.inspector.add_check.setVisible(runs.taken_over)
            return "Inspector", (self.inspector,)
        if runs.taken_over:
            more = "Add a check wherever the result matters." if runs.recording else "Hand back to go on."
            self.by_hand.set("Recording" if runs.recording else "You have the phone", f"{_BY_HAND} {more}")
            self.hand_back.set_text("Finish recording" if runs.recording else "Hand back")
            return "By hand", (self.by_hand,)
        if self._replays.paused is not None:
            self.paused.set(self._replays.paused, "This step is next.")
            return "Stepping through", (self.paused,)
        if runs.active:
            self._fill_busy(steps[-1] if steps and runs.progress.running else None)
            return "Running", (self.busy,)
        if session is None:
            return "Get started", (self.welcome,)
        self.result.show_session(session, steps)
        examples = is_practice(session.device) and session.kind == "run"
        return "Result", (self.result, *([self.welcome] if examples else []))

    def _give_up(self) -> None:
        if retry := self._runs.progress.retry:
            retry.give_up()

    def _fill_busy(self, last: StepRecord | None) -> None:
        progress = self._runs.progress
        activity = progress.activity if progress.running else ""
        model = progress.session.model if progress.session else ""
        thinking = f"Asking {model}" if model else "Finding the next step"
        self.busy.title.setText(
            (thinking if activity == "thinking" else _ACTIVITIES.get(activity, "Starting")) + "…"
        )
        if retry := progress.retry:
            self.busy.title.setText(f"Trying again in {retry.seconds} s…")
        self.busy.trouble.set(retry.cause if retry else "")
        self.busy.give_up.setVisible(retry is not None)
        self.busy.show_reply(progress.reply)
        if last and (last.outcome == "stale" or last.decided_by == "runtime"):
            self.busy.body.set(f"Not performed. {last.note}")
        else:
            self.busy.body.set(f"Step {last.number}: {last.title}" if last else "")
