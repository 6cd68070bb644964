"""Works out what was typed by hand, and into which field, from the UI trees that are read meanwhile."""

import math
from dataclasses import dataclass, replace

from console_app.session.manual.poller import Moment
from console_app.session.observation import Observation
from console_app.session.secrets import Secrets
from console_app.session.text_entry import TextField
from console_app.store.records import StepRecord
from tapdeck_agents.actions import Type
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target
from tapdeck_agents.tree import Tree

#: How long a slow app may take to show a key.
_PATIENCE = 2.5
#: How long a field must rest after that, unless it has gained a character for each key.
_REST = 0.6


@dataclass(eq=False)
class TypingSpan:
    """A stretch of typing by hand into one field, which becomes one step."""

    step: StepRecord
    observation: Observation
    #: On the phone's own keyboard, where only the tree can say what was typed.
    on_screen: bool
    #: The tree from before the first key, the field, and what that held then.
    start: Tree | None
    field: TextField | None
    was: str
    password: bool
    #: When the input before it was sent, which a slow app may still be busy with.
    last_other_input: float
    #: What was typed on the computer's keyboard, or how many of the phone's keys were tapped.
    sent: str = ""
    keys: int = 0
    erased: bool = False
    #: What the field was last seen to hold, and since when. None until it has changed.
    holds: str | None = None
    changed_at: float = -math.inf
    #: When the first key was sent, and how long the field then took to change.
    began_at: float = math.inf
    slowness: float = _PATIENCE
    #: None while a key is on its way.
    last_key: Moment | None = None
    #: Whether the app has taken in every key, so that the trees have no more to tell.
    settled: bool = False
    #: Whether the field has gone, or has lost the focus.
    left: bool = False

    def key_down(self) -> None:
        self.last_key, self.settled, self.step.after = None, False, None

    def key_up(self, moment: Moment) -> None:
        self.last_key, self.began_at = moment, min(self.began_at, moment.time)

    def read(self, observation: Observation, asked: Moment) -> "TypingSpan | None":
        """Learn from a tree. Returns the span of the later keys, if those went into another field."""
        tree = observation.tree
        now = self.field.read(tree) if self.field and tree else None
        if self.on_screen and now == "" and self.keys < 2 * len(self._gain):
            now = None  # Too few keys to have deleted it, so the app has taken the text away.
        if now is not None and now != (self.was if self.holds is None else self.holds):
            self.holds, self.changed_at = now, asked.time
            self.slowness = min(self.slowness, max(0.0, asked.time - self.began_at))
        focused = TextField.focused(tree)
        self.left = bool(tree and self.field and (now is None or self.field.lost_focus(tree)))
        if focused and (self.left or not self.field) and self._went_to(focused):
            return self._pass_on(focused, observation)
        if self.settled or not self.last_key or asked.inputs < self.last_key.inputs:
            return None
        readable = now is not None or (focused is not None and self.field is None)
        shown_by = self.last_key.time + (self.slowness if readable else 0)
        if self.holds is None:
            shown_by = max(shown_by, self.last_other_input + _PATIENCE - _REST)
        whole = self._is_whole()
        self.settled = whole or asked.time >= max(shown_by, self.changed_at) + _REST
        if not self.settled:
            return None
        if self.on_screen:
            self._say_how_sure(whole, now)
        elif whole and not self.password and not self.step.note:
            self.step.verification, self.step.field_text = "verified", self.holds
        elif now is None and self.password and self.field:
            self.step.note = tr("The field was gone before it was read, so all of the text is kept secret.")
        elif now is None and not (focused and self.sent in focused.value):
            return self._hide_unseen(observation)
        return None

    def name(self, secrets: Secrets, *, over: bool) -> None:
        """Set the step's action. Text stays out of it until it is known not to have gone into a password."""
        step, holds = self.step, self.holds
        step.target = Target.of(self.field.tree, self.field.element) if self.field else None
        if self.password:
            if over:
                step.action = self._password_action(secrets)
        elif holds is not None and (self.on_screen or (self.settled and self._misled_by_backspace)):
            added = holds.startswith(self.was)
            step.action = None if holds == self.was else Type(self._gain if added else holds, clear=not added)
        elif self.settled and not self.on_screen:
            step.action = Type(self.sent) if self.sent else None
        if over and not self._count:  # It was all deleted again.
            step.verification, step.note = "", ""

    def may_show_secret(self, secrets: Secrets) -> bool:
        """Whether a picture of it so far may show a secret that is not yet known as one."""
        return secrets.begins_with(self.sent or self._gain) or (self.password and not self._is_hidden)

    @property
    def _is_hidden(self) -> bool:
        return self.field is not None and self.field.element.password

    @property
    def _misled_by_backspace(self) -> bool:
        """After a key that the field refused, Backspace takes the character before it."""
        return self.erased and not self.left and self._gain != self.sent

    def _password_action(self, secrets: Secrets) -> Type | None:
        if not self.on_screen:
            return Type(secrets.capture(self.sent)) if self.sent else None
        if self.holds == "":
            return Type("", clear=True) if self.was else None
        if self.holds and not self._is_hidden:
            return Type(secrets.capture(self.holds), clear=bool(self.was))
        return Type(secrets.capture(None))

    @property
    def is_empty(self) -> bool:
        return not self.sent and self.holds is None

    @property
    def _count(self) -> int:
        return self.keys if self.on_screen else len(self.sent)

    @property
    def _gain(self) -> str:
        """What the field has gained, at whichever place the cursor was."""
        holds = self.was if self.holds is None else self.holds
        same = next(
            (n for n, (a, b) in enumerate(zip(self.was, holds, strict=False)) if a != b), len(self.was)
        )
        return holds[same : same + max(0, len(holds) - len(self.was))]

    def _is_whole(self) -> bool:
        """Whether the field has gained a character for each key."""
        if self.holds is None or len(self.holds) - len(self.was) != self._count:
            return False
        return self.on_screen or self.password or self.sent in self.holds

    def _say_how_sure(self, whole: bool, now: str | None) -> None:
        step = self.step
        if whole or (self.password and self.holds is None):
            step.note, step.verification = "", ""
        elif now is None:
            step.note = tr("The field was gone before it was read, so the last keys may be missing.")
            step.verification = "unverified"
        elif now == self.was:
            step.note, step.verification = tr("The field did not show what these keys typed."), "unverified"
        else:  # Shift, Delete and pinyin do that, but so does a key that sends the text away.
            step.note = tr("The field did not gain a character for each key. This is what it came to hold.")
            step.verification = ""

    def _hide_unseen(self, observation: Observation) -> "TypingSpan | None":
        """Text that no field was seen to take may have gone into the page's password, which then left."""
        trees = () if self.password or self._taken() >= len(self.sent) else (self.start, observation.tree)
        found = (TextField(tree, e) for tree in trees if tree for e in tree.content if e.password)
        field = next(found, None)
        return self._pass_on(field, observation) if field else None

    def _went_to(self, other: TextField) -> bool:
        """An app moves the focus by itself, or moves it late. It takes the keys in order."""
        before = other.read(self.start) if self.start else None
        changed, rest = other.value != (before or ""), self.sent[self._taken() :]
        if self.on_screen:  # A field that was not there may have come with its text.
            return changed and (before is not None or len(other.value) <= self.keys - len(self._gain))
        # Text that may be a password counts as plain only where it is seen whole.
        plain = not self.password and (before is not None or self.holds is not None)
        return bool(rest) and (other.element.password or (changed and (plain or rest in other.value)))

    def _pass_on(self, other: TextField, observation: Observation) -> "TypingSpan":
        was = (other.read(self.start) if self.start else None) or ""
        later = replace(self, observation=observation, field=other, was=was, password=other.element.password)
        later.keys, later.sent = max(self.keys - len(self._gain), self.on_screen), self.sent[self._taken() :]
        later.holds, later.settled, later.left = None, False, False
        self.sent, self.settled = self.sent.removesuffix(later.sent), True
        return later

    def _taken(self) -> int:
        """How much of the computer's text the field is seen to have taken, whatever it put in between."""
        gain = self._gain
        if self.password or self.sent.startswith(gain):
            return len(gain)
        letters = [char.casefold() for char in gain if char.isalnum()]
        typed = [(n, char.casefold()) for n, char in enumerate(self.sent) if char.isalnum()][: len(letters)]
        return typed[-1][0] + 1 if typed and [char for _, char in typed] == letters else 0
