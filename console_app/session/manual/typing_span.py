"""Works out what was typed by hand from what its field is seen to hold."""

from dataclasses import dataclass

from console_app.screen.same_screen import same_element
from console_app.session.manual.poller import START, Moment
from console_app.session.secrets import Secrets, placeholder
from console_app.session.text_entry import TextField
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Type
from tapdeck_agents.elements import Element
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree


def _find_field(tree: Tree | None, field: Target) -> Element | None:
    """The same text field in another tree, whether or not it has the focus there."""
    if tree is None:
        return None
    if not field.element.editable:  # A custom view is a field only while it has the focus.
        return tree.field if tree.field and tree.field.id == field.element.id else None
    same = (e for e in tree.content if e.editable and same_element(field, Target.of(tree, e)))
    return min(same, key=lambda e: abs(e.index - field.element.index), default=None)


def text_in(tree: Tree | None, field: Target) -> str | None:
    """What the field holds in that tree, with its whole row if it is a code box. None if it is gone."""
    element = _find_field(tree, field)
    return TextField(tree, element).value if tree and element else None


@dataclass
class TypingSpan:
    """A stretch of typing by hand, which becomes one step once its text and its field are known."""

    step: StepRecord
    #: On the phone's own keyboard, where only the tree can say what was typed.
    on_screen: bool
    field: Target | None
    #: What the field held at the start.
    was: str = ""
    #: From the computer's keyboard: the text. From the phone's: all that the field was last seen to hold.
    text: str = ""
    #: From when on a tree shows its last key, and when the last tree that it read was asked for.
    shown: Moment = START
    read_at: Moment | None = None
    over: bool = False

    @property
    def known(self) -> bool:
        read = self.read_at is not None and self.read_at.is_from(self.shown)
        return read or (self.field is not None and not self.on_screen)

    def read(self, tree: Tree | None, asked_at: Moment) -> None:
        """Learn from a tree. Once typing is over, the focus may have moved and the field been emptied."""
        self.read_at = asked_at
        if tree and self.field is None:
            # If the focus may have moved, a password field that holds this much text is the safe guess.
            hidden = (e for e in tree.content if e.password and len(e.value) >= len(self.text) > 0)
            element = (next(hidden, None) if self.over else None) or tree.field
            self.field = Target.of(tree, element) if element else None
        if not self.on_screen or self.field is None:
            return
        now = text_in(tree, self.field)
        if now is not None and (now or not self.over):
            self.text, self.step.note = now, ""
        else:
            self.step.note = tr("The field was gone before it was read, so the last keys may be missing.")

    def name(self, secrets: Secrets) -> None:
        """Set the step's action. Text stays out of it until it is known not to be a password."""
        self.step.target = self.field
        if self.field and self.field.element.password:
            if not self.over:
                return
            typed = None if self.on_screen else self.text
            logged = self.step.action
            if typed != "" and not (
                isinstance(logged, Type) and logged.text in map(placeholder, secrets.names)
            ):
                self.step.action = Type(secrets.capture(typed))
        elif self.on_screen:
            added = self.text.startswith(self.was)
            action = Type(self.text.removeprefix(self.was)) if added else Type(self.text, clear=True)
            self.step.action = action if action.text or action.clear else None
        elif self.known:
            self.step.action = Type(self.text) if self.text else None
