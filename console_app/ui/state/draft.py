"""The waiting proposal as the operator has edited it. The mirror and the card both change it."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from console_app.session.approval import Review
from tapdeck_agents.action_json import InvalidAction, from_json, to_json
from tapdeck_agents.actions import (
    Action,
    Done,
    DoubleTap,
    Drag,
    Fail,
    Flick,
    Key,
    LongPress,
    Open,
    Press,
    Swipe,
    Tap,
    Type,
    Wait,
    points,  # fmt: skip
)
from tapdeck_agents.language import tr_noop
from tapdeck_agents.target import Target, target_of

#: The kinds an operator may change a proposal to.
KINDS: dict[str, str] = {
    "tap": tr_noop("Tap"),
    "double_tap": tr_noop("Double tap"),
    "long_press": tr_noop("Long press"),
    "swipe": tr_noop("Swipe"),
    "drag": tr_noop("Drag"),
    "type": tr_noop("Type"),
    "key": tr_noop("Press key"),
    "open": tr_noop("Open app"),
    "wait": tr_noop("Wait"),
    "done": tr_noop("Done"),
    "fail": tr_noop("Give up"),
}


class Draft(QObject):
    """The waiting proposal as the operator has edited it."""

    changed = Signal()
    #: The operator has laid a hand on it, so auto-run must not take it away.
    touched = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.review: Review | None = None
        self.action: Action | None = None

    @property
    def original(self) -> Action | None:
        return self.review.step.proposal if self.review else None

    @property
    def edited(self) -> bool:
        return self.action != self.original

    @property
    def target(self) -> Target | None:
        return target_of(self.action, self.review.observation.full_tree) if self.review else None

    @property
    def complete(self) -> bool:
        try:
            return self.action is not None and bool(from_json(to_json(self.action)))
        except InvalidAction:
            return False

    def begin(self, review: Review | None) -> None:
        if review is not self.review:
            self.review = review
            self.action = self.original
            self.changed.emit()

    def edit(self, action: Action | None) -> None:
        self.action = action
        self.touched.emit()
        self.changed.emit()

    def undo(self) -> None:
        self.edit(self.original)

    def move(self, end: int, x: int, y: int) -> None:
        action = self.action
        if points(action)[end : end + 1] == ((x, y),):
            self.touched.emit()
            return
        action = action.path() if isinstance(action, Flick) else action
        if isinstance(action, Swipe | Drag) and end:
            self.edit(replace(action, x2=x, y2=y))
        elif isinstance(action, Press | Swipe | Drag):
            self.edit(replace(action, x=x, y=y))

    def change_kind(self, kind: str) -> None:
        """Keep whatever carries over: the point, the path or the text."""
        if self.action and kind == self.action.kind:
            return
        if self.original and kind == self.original.kind and not points(self.action):
            self.undo()
            return
        start, *rest = points(self.action) or points(self.original) or ((500, 600),)
        end = rest[0] if rest else (start[0], start[1] + (-300 if start[1] >= 400 else 300))
        text = getattr(self.action, "text", "") or getattr(self.action, "app", "")
        made: list[Action] = [
            Tap(*start), DoubleTap(*start), LongPress(*start), Swipe(*start, *end), Drag(*start, *end),
            Type(text), Key("back"), Open(text), Wait(), Done(text), Fail(text),
        ]  # fmt: skip
        self.edit(next(action for action in made if action.kind == kind))
