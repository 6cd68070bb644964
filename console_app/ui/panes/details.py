"""The tabs under the card: a step's target, the raw reply, the prompt as sent, and where the time went."""

from typing import Any

from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from console_app.store.records import EventRecord, StepRecord
from console_app.store.status_text import event_words
from console_app.ui.widgets.controls import Choice
from console_app.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from console_app.ui.widgets.text import Label, Prose
from tapdeck_agents.actions import points
from tapdeck_agents.agent import Messages
from tapdeck_agents.describe import quoted, short
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

_MOST_FACTS = 8


class Details(QWidget):
    """The tabs under a card: a step's target, reply, prompt and timings."""

    def __init__(self) -> None:
        super().__init__()
        self.tabs = Choice(
            (
                tr("Target"),
                tr("Reply", "noun"),
                tr("Prompt", "for a model"),
                tr("Runtime"),
                tr("Time", "taken"),
            )
        )
        self.events: list[EventRecord] = []
        self.target, self.timing = Facts(), Facts()
        self.reply, self.prompt, self.runtime = Prose(size=12), Prose(size=12), Prose(size=12)
        self._pages = QStackedWidget()
        for page in (scrolling(self.target), self.reply, self.prompt, self.runtime, scrolling(self.timing)):
            self._pages.addWidget(page)
        self._pages.setMinimumHeight(48)
        self._wanted = 0
        self.tabs.chosen.connect(self._show_tab)
        self.setLayout(column(row(self.tabs, STRETCH), (self._pages, 1), gap=12))

    def show_step(self, step: StepRecord, target: Target | None, no_tree: str = "") -> None:
        self.target.set([*_effect_facts(step), *_target_facts(step, target, no_tree)])
        self.reply.set(step.reply or tr("The reply was empty."))
        self.prompt.set(_prompt_text(step.prompt) if step.prompt else tr("No prompt was sent."))
        # What the runtime did between the step before and this one is what led to it.
        said = [event_words(event) for event in self.events if event.step == step.number - 1]
        self.runtime.set("\n\n".join(filter(None, said)))
        self.timing.set(_timing_facts(step))
        asked = step.reply is not None
        for button, shown in zip(self.tabs.buttons, (True, asked, asked, any(said), True), strict=True):
            button.setVisible(shown)
        self._show_tab(self._wanted)

    def _show_tab(self, wanted: int) -> None:
        """The operator's choice comes back with the next step that has it."""
        self._wanted = wanted
        number = 0 if self.tabs.buttons[wanted].isHidden() else wanted
        self.tabs.set_current(number)
        self._pages.setCurrentIndex(number)


class Facts(QWidget):
    """A list of names and values."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout()
        grid.setContentsMargins(4, 0, 0, 0)
        grid.setColumnMinimumWidth(0, 72)
        grid.setColumnStretch(1, 1)
        self._rows = [(Label(tone="neutral"), Label(wrap=True)) for _ in range(_MOST_FACTS)]
        for number, (name, value) in enumerate(self._rows):
            grid.addWidget(name, number, 0)
            grid.addWidget(value, number, 1)
        self.facts: list[tuple[str, str]] = []
        self.setLayout(column(surface("", grid), STRETCH))

    def set(self, facts: list[tuple[str, str]]) -> None:
        self.facts = facts
        for number, labels in enumerate(self._rows):
            for label, text in zip(labels, facts[number] if number < len(facts) else ("", ""), strict=True):
                label.set(short(text, 160))


def _timing_facts(step: StepRecord) -> list[tuple[str, str]]:
    phases = {
        "think": tr("Agent"),
        "review": tr("Review", "phase"),
        "recheck": tr("Recheck", "phase"),
        "perform": tr("Perform", "phase"),
        "settle": tr("Settle", "phase"),
        "look": tr("Look", "phase"),
    }
    facts = [
        (words, tr("{milliseconds:,} ms", milliseconds=step.timings[phase]))
        for phase, words in phases.items()
        if phase in step.timings
    ]
    if step.reply is not None:
        sent, received = (
            f"{n:,}" if n is not None else tr("unknown", "number") for n in (step.tokens_in, step.tokens_out)
        )
        facts.append((tr("Tokens"), tr("{sent} in, {received} out", sent=sent, received=received)))
    if step.cost is not None:
        facts.append((tr("Cost"), f"{step.cost:.4f}"))
    return facts


def _effect_facts(step: StepRecord) -> list[tuple[str, str]]:
    seen = {
        "verified": tr("Verified: it was as asked"),
        "altered": tr("Altered: it was not quite as asked"),
        "unverified": tr("Unverified: it could not be read"),
    }
    facts = [(tr("Effect"), seen[step.verification])] if step.verification else []
    return facts if step.field_text is None else [*facts, (tr("Field holds"), quoted(step.field_text))]


def _target_facts(step: StepRecord, target: Target | None, no_tree: str) -> list[tuple[str, str]]:
    if target is None:
        if no_tree:
            return [(tr("No tree"), tr("{reason}.", reason=no_tree[0].upper() + no_tree[1:]))]
        if step.shown[0] is None:
            return []
        aimed = points(step.shown[0]) and step.shown[0] and step.shown[0].kind != "swipe"
        return [(tr("Element"), tr("None at this point") if aimed else tr("This action has no target"))]
    element = target.element
    facts = {
        tr("Text"): target.label,
        tr("Source", "element"): source_words(element),
        tr("Beside", "element"): ", ".join(list(dict.fromkeys(target.context))[:3]),
        tr("Id"): element.id.rpartition("/")[2],
        tr("Class", "element"): element.cls.rpartition(".")[2],
        tr("App"): element.package,
    }
    return [(name, value) for name, value in facts.items() if value]


def source_words(element: Element) -> str:
    return tr("Read from the picture, {share:.0%} sure", share=element.confidence) if element.by_sight else ""


def _prompt_text(prompt: Messages) -> str:
    blocks = []
    for message in prompt:
        content = message["content"]
        parts: list[dict[str, Any]] = [{"text": content}] if isinstance(content, str) else content
        texts = (part["text"] if "text" in part else f"[{part['image_url']['url']}]" for part in parts)
        blocks.append("\n".join([message["role"].upper(), *texts]))
    return "\n\n".join(blocks)
