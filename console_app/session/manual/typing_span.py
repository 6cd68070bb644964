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
    #: What was typed on the computer's keyboard, or how many of the phone's keys were tapped.
    sent: str = ""
    keys: int = 0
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

    @property
    def must_be_read(self) -> bool:
        """With no tree at all there is nothing to wait for."""
        return not (self.settled or self.start is None)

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
        if focused and (self.left or not self.field) and (later := self._passed_to(focused, observation)):
            self.settled = True
            return later
        if self.last_key and asked.inputs >= self.last_key.inputs and not self.settled:
            whole = self._is_whole()
            shown_by = self.last_key.time + (0 if now is None else self.slowness)
            self.settled = whole or asked.time >= max(shown_by, self.changed_at) + _REST
            if self.settled and self.on_screen and not self.password:
                self._say_doubt(whole, now)
        return None

    def name(self, secrets: Secrets, *, over: bool) -> None:
        """Set the step's action. Text stays out of it until it is known not to have gone into a password."""
        self.step.target = Target.of(self.field.tree, self.field.element) if self.field else None
        if self.password:
            if over and self._count:
                self.step.action = Type(secrets.capture(None if self.on_screen else self.sent))
        elif self.on_screen and self.holds is not None:
            added = self.holds.startswith(self.was)
            self.step.action = Type(self._gain if added else self.holds, clear=not added)
            if self.holds == self.was:
                self.step.action = None
        elif not self.on_screen and not self.must_be_read:
            self.step.action = Type(self.sent) if self.sent else None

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

    def _say_doubt(self, whole: bool, now: str | None) -> None:
        if whole or (now is not None and self.holds is not None):
            self.step.note, self.step.verification = "", ""
        else:
            self.step.verification = "unverified"
            self.step.note = (
                tr("The field was gone before it was read, so the last keys may be missing.")
                if now is None
                else tr("The field did not show what these keys typed.")
            )

    def _passed_to(self, other: TextField, observation: Observation) -> "TypingSpan | None":
        """An app moves the focus by itself, or moves it late. It takes the keys in order."""
        before = other.read(self.start) if self.start else None
        changed, secret = other.value != (before or ""), other.element.password
        keys, sent = self.keys - len(self._gain), self.sent[self._taken() :]
        if self.on_screen:
            # A field that was not there may have come with its text.
            went = changed and (before is not None or len(other.value) <= keys)
        else:
            went = bool(sent) and (secret or (changed and (not self.password or sent in other.value)))
        if not went:
            return None
        later = replace(self, observation=observation, field=other, was=before or "", password=secret)
        later.sent, later.keys, later.holds, later.settled = sent, max(keys, self.on_screen), None, False
        later.left, self.sent = False, self.sent.removesuffix(sent)
        return later

    def _taken(self) -> int:
        """How much of the computer's text the field is seen to have taken, whatever it put in between."""
        gain = self._gain
        if self.password or self.sent.startswith(gain):
            return len(gain)
        letters = [char.casefold() for char in gain if char.isalnum()]
        typed = [(n, char.casefold()) for n, char in enumerate(self.sent) if char.isalnum()][: len(letters)]
        return typed[-1][0] + 1 if typed and [char for _, char in typed] == letters else 0
