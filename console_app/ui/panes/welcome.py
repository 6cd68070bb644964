"""What the right pane offers before the first run: examples, and the way to add a model."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from console_app.ui.look.button import Button
from console_app.ui.look.layout import STRETCH, column, row, surface
from console_app.ui.look.text import Label
from tapdeck_agents.literal.steps import EXAMPLE

#: A title, the instruction spelled out for the literal agent, and the same for a model.
_EXAMPLES = (
    ("Write a note", EXAMPLE, 'Write a note that says "milk"'),
    (
        "Sign in and buy tea",
        'open Shop; type "demo" into Username; type "tapdeck123" into Password; tap Sign in; tap Sencha; '
        "tap Add to cart; tap Pay",
        "Sign in to the shop with the demo account and buy the cheapest green tea",
    ),
    ("打开深色主题", "打开设置，然后点击 Dark theme", "在设置里打开深色主题"),
)


class Welcome(QWidget):
    #: An instruction to run on a fresh practice phone.
    tried = Signal(str)

    def __init__(self, add_model: Callable[[], None]) -> None:
        super().__init__()
        self._texts: list[Label] = []
        self.buttons: list[Button] = []
        cards = []
        for number, (title, _, _) in enumerate(_EXAMPLES):
            text = Label(tone="neutral", size=12, wrap=True)
            button = Button("Run", self._runner(text), kind="" if number else "primary", icon="play")
            button.setAccessibleName(f"Run the example: {title}")
            self._texts.append(text)
            self.buttons.append(button)
            words = column(Label(title, bold=True), text, gap=4)
            cards.append(surface("card", row((words, 1), button, gap=12, margins=12)))
        no_model = (
            "The literal agent is not a model: it follows spelled-out steps by reading the UI tree. "
            "Add a model to give instructions in your own words."
        )
        self.add_model = Button("Add a model…", add_model, icon="plus")
        lines = (
            Label("No model yet", bold=True),
            Label(no_model, "neutral", wrap=True),
            row(self.add_model, STRETCH),
        )
        self._no_model = surface("", column(*lines, margins=(4, 12, 4, 0)))
        self.setLayout(column(*cards, self._no_model))

    def set_agent(self, *, literal: bool, has_models: bool) -> None:
        for text, (_, spelled, spoken) in zip(self._texts, _EXAMPLES, strict=True):
            text.setText(spelled if literal else spoken)
        self._no_model.setVisible(not has_models)

    def _runner(self, text: Label) -> Callable[[], None]:
        return lambda: self.tried.emit(text.text())
