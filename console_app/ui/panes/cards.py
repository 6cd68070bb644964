"""The cards of the right pane that only tell: a past step, a session's result, and work in progress."""

from PySide6.QtWidgets import QFrame, QProgressBar

from console_app.store.records import SessionRecord, StepRecord
from console_app.store.wording import session_state
from console_app.ui.look.button import Button
from console_app.ui.look.layout import Item, column
from console_app.ui.look.text import Badge, Label, Notice, Prose
from tapdeck_agents.describe import describe


class Card(QFrame):
    def fill(self, *items: Item) -> None:
        self.setProperty("surface", "card")
        self.setLayout(column(*items, gap=10, margins=16))


class StepCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.title = Prose(size=17, bold=True, tallest=66)
        self.reasoning = Prose("neutral", tallest=120)
        self.trouble = Notice()
        self.facts = Prose(tallest=120)
        self.fill(self.title, self.reasoning, self.trouble, self.facts)

    def show_step(self, step: StepRecord) -> None:
        self.title.set(step.title)
        self.reasoning.set(step.reasoning)
        went_wrong = step.outcome in ("failed", "differs", "stale", "cut_short")
        self.trouble.set(
            step.note if went_wrong else step.problem, "edited" if step.outcome == "stale" else "bad"
        )
        proposed = describe(step.proposal, step.proposed_target.name if step.proposed_target else "")
        facts = {
            "Proposed": proposed if step.decision == "edited" and step.proposal else "",
            "Risk": step.risk,
            "Answer" if step.decision == "answered" else "Hint": step.hint,
        }
        lines = [f"{name}: {text}" for name, text in facts.items() if text]
        self.facts.set("\n".join([*lines, *([step.note] if step.note and not went_wrong else [])]))


class ResultCard(Card):
    def __init__(self, *buttons: Item) -> None:
        super().__init__()
        self.state = Badge(17, bold=True)
        self.message = Prose(tallest=160)
        self.caveat = Label(tone="neutral", wrap=True)
        self.fill(self.state, self.message, self.caveat, *buttons)

    def show_session(self, session: SessionRecord) -> None:
        self.state.set(*session_state(session))
        self.message.set(session.message or session.answer)
        claimed = session.status == "done" and session.model
        self.caveat.set("This is the model's own claim. Check the screen." if claimed else "")


class BusyCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.title = Label(size=17, bold=True, wrap=True)
        self.body = Label(tone="neutral", wrap=True)
        bar = QProgressBar()
        bar.setRange(0, 0)
        bar.setTextVisible(False)
        self.fill(self.title, self.body, bar)


class TakeoverCard(Card):
    def __init__(self, hand_back: Button) -> None:
        super().__init__()
        body = (
            "Use the mirror with the mouse, the wheel and the keyboard. What you do becomes steps, and the "
            "agent is told when you hand back."
        )
        self.fill(
            Label("You have the phone", size=17, bold=True), Label(body, "neutral", wrap=True), hand_back
        )
