"""The card on which the operator approves, edits or rejects a proposal, or answers a question."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from console_app.config.risk_rules import RiskRules
from console_app.session.approval import PendingApproval
from console_app.session.risk.rules import assess
from console_app.ui.panes.cards import Card
from console_app.ui.state.draft import KINDS, Draft
from console_app.ui.widgets.controls import Button
from console_app.ui.widgets.layout import STRETCH, column, named, row, surface
from console_app.ui.widgets.text import Notice, Prose
from tapdeck_agents.actions import BUTTONS, KEYS, SCALE, Ask, Done, Fail, Key, Open, Type, points
from tapdeck_agents.describe import describe, short
from tapdeck_agents.language import tr, tr_noop


def key_name(key: str) -> str:
    return {
        "back": tr("Back", "key"),
        "home": tr("Home", "key"),
        "recents": tr("Recents", "key"),
        "enter": tr("Enter", "key"),
        "menu": tr("Menu", "key"),
        "backspace": tr("Backspace", "key"),
        "delete": tr("Delete", "key"),
        "tab": tr("Tab", "key"),
        "up": tr("Up", "key"),
        "down": tr("Down", "key"),
        "left": tr("Left", "key"),
        "right": tr("Right", "key"),
        "volume up": tr("Volume up"),
        "volume down": tr("Volume down"),
        "mute": tr("Mute"),
        "power": tr("Power"),
        "camera": tr("Camera"),
    }[key]


def _is_flow_key(draft: Draft) -> bool:
    return isinstance(draft.action, Key) and not draft.complete


_PLACEHOLDERS = {
    "type": tr_noop("Text to type"),
    "open": tr_noop("App name or package"),
    "done": tr_noop("Answer (optional)"),
    "fail": tr_noop("Why (optional)"),
}


class ActionEditor(QWidget):
    """The fields that edit a proposal's kind, points and text."""

    #: A choice was made in a list, and the keyboard can go back to the proposal.
    chosen = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._showing = False
        self.kind, self.key = QComboBox(), QComboBox()
        for kind, words in KINDS.items():
            self.kind.addItem(tr(words), kind)
        self.kind.setPlaceholderText(tr("Choose an action"))
        self.kind.setMaxVisibleItems(len(KINDS))
        self.key.addItems([key_name(key) for key in KEYS + BUTTONS])
        self.numbers = [self._number(name) for name in ("x", "y", tr("to x"), "y")]
        self.text = QLineEdit(maxLength=1_000_000)
        self.clear, self.submit = QCheckBox(tr("Clear the field first")), QCheckBox(tr("Then press Enter"))
        self._start = surface("", row(*self.numbers[:2]))
        self._end = surface("", row(*self.numbers[2:]))
        self._options = surface("", row(self.clear, self.submit, STRETCH, gap=16))
        first = row((self.kind, 4), (self.key, 5), (self._start, 5))
        self.setLayout(column(first, self._end, self.text, self._options))
        for field, name in (
            (self.kind, tr("Kind of action")),
            (self.key, tr("Key", "on the phone")),
            (self.text, tr("Text")),
        ):
            field.setAccessibleName(name)
        self.kind.activated.connect(self._kind_chosen)
        self.key.activated.connect(self._key_chosen)
        self.text.textEdited.connect(self._text_edited)
        self.clear.clicked.connect(self._text_edited)
        self.submit.clicked.connect(self._text_edited)
        draft.changed.connect(self._show)

    def _number(self, name: str) -> QSpinBox:
        field = named(name, QSpinBox(minimum=0, maximum=SCALE, singleStep=5, prefix=f"{name}  "))
        field.setMinimumWidth(64)
        field.valueChanged.connect(self._number_edited)
        return field

    def _show(self) -> None:
        action = None if _is_flow_key(self._draft) else self._draft.action
        kind, path = action.kind if action else "", points(action)
        self._showing = True
        self.kind.setCurrentIndex(self.kind.findData(kind))
        for field, value in zip(self.numbers, (n for point in path for n in point), strict=False):
            if field.value() != value:
                field.setValue(value)
        if isinstance(action, Key):
            self.key.setCurrentIndex((KEYS + BUTTONS).index(action.key))
        text = action.app if isinstance(action, Open) else getattr(action, "text", "")
        if text != self.text.text():
            self.text.setText(text)
        self.text.setPlaceholderText(tr(_PLACEHOLDERS.get(kind, "")))
        self.clear.setChecked(isinstance(action, Type) and action.clear)
        self.submit.setChecked(isinstance(action, Type) and action.submit)
        self._showing = False
        self._start.setVisible(bool(path))
        self._end.setVisible(len(path) == 2)
        self.key.setVisible(kind == "key")
        self.text.setVisible(kind in _PLACEHOLDERS)
        self._options.setVisible(kind == "type")

    def _kind_chosen(self) -> None:
        self._draft.change_kind(self.kind.currentData())
        if self.text.isVisible():
            self.text.setFocus()
        else:
            self.chosen.emit()

    def _key_chosen(self, index: int) -> None:
        self._draft.edit(Key((KEYS + BUTTONS)[index]))
        self.chosen.emit()

    def _number_edited(self) -> None:
        if not self._showing:
            values = [field.value() for field in self.numbers]
            for end in range(len(points(self._draft.action))):
                self._draft.move(end, values[2 * end], values[2 * end + 1])

    def _text_edited(self) -> None:
        action, text = self._draft.action, self.text.text()
        if isinstance(action, Type):
            self._draft.edit(Type(text, submit=self.submit.isChecked(), clear=self.clear.isChecked()))
        elif isinstance(action, Open):
            self._draft.edit(Open(text))
        elif isinstance(action, Done | Fail):
            self._draft.edit(replace(action, text=text))


class ProposalCard(Card):
    """The card on which the operator answers a proposal or a question."""

    approved = Signal()
    #: A hint or an answer, which may be empty.
    told = Signal(str)
    waived = Signal(str)
    #: An AllowedControl.
    allowed = Signal(object)

    def __init__(self, draft: Draft, rules: Callable[[], RiskRules]) -> None:
        super().__init__()
        self._rules = rules
        self._draft = draft
        self._waiting: PendingApproval | None = None
        self._auto = False
        #: The screens are recorded, so no action is worth a warning.
        self.harmless = False
        self._hinting = False
        self.title = Prose(size=17, bold=True, tallest=66)
        self.reasoning = Prose("neutral", tallest=112)
        self.notice = Notice()
        self.waive = Button(tr("Let auto-run tap blind in this app"), self._waive)
        self.always = Button(tr("Always allow this control in this app"), self._allow)
        self.editor = ActionEditor(draft)
        self.approve = Button(tr("Approve"), self.approved.emit, kind="primary", key="Enter")
        self.reject = Button(tr("Reject with hint"), self.begin_hint, key="R")
        self.undo = Button(tr("Undo edit"), draft.undo, key="U")
        self.words = named(tr("Hint or answer"), QLineEdit())
        self.words.returnPressed.connect(self._tell)
        self.send = Button(tr("Reject"), self._tell, kind="primary")
        self.cancel = Button(tr("Cancel"), self.end_hint)
        self._deciding = surface("", column(self.editor, self.approve, row(self.reject, self.undo), gap=10))
        self._telling = surface("", column(self.words, row((self.send, 1), self.cancel), gap=10))
        self.fill(
            self.title, self.reasoning, self.notice, self.always, self.waive, self._deciding, self._telling
        )
        draft.changed.connect(self._show)

    @property
    def asks(self) -> bool:
        return isinstance(self._draft.original, Ask)

    @property
    def approvable(self) -> bool:
        return self._draft.complete or self._as_written

    @property
    def _as_written(self) -> bool:
        """A flow's command, or a key that only a flow may press, is taken or left."""
        command = self._waiting is not None and self._waiting.review.step.source == "command"
        return command or _is_flow_key(self._draft)

    def show_waiting(self, waiting: PendingApproval | None, *, auto: bool) -> None:
        if waiting is None or waiting.review is not self._draft.review:
            self._hinting = False
            self.words.clear()
        self._waiting, self._auto = waiting, auto
        self._draft.begin(waiting.review if waiting else None)
        self._show()

    def begin_hint(self) -> None:
        if self._waiting and self._waiting.review.step.repair:
            self.told.emit("")  # No agent is there to take a hint.
            return
        self._hinting = True
        self._draft.touched.emit()
        self._show()
        self.words.setFocus()

    def end_hint(self) -> None:
        self._hinting = False
        self._show()

    def _tell(self) -> None:
        self.told.emit(self.words.text().strip())

    def _waive(self) -> None:
        if self._waiting and self._waiting.risk and self._waiting.risk.blind_in is not None:
            self.waived.emit(self._waiting.risk.blind_in)

    def _allow(self) -> None:
        if self._waiting and self._waiting.risk and self._waiting.risk.control:
            self.allowed.emit(self._waiting.risk.control)

    def _show(self) -> None:
        if self._waiting is None:
            return
        draft, step = self._draft, self._waiting.review.step
        target = draft.target
        if isinstance(step.proposal, Ask):
            self.title.set(tr("The case asks") if step.place else tr("The agent asks"))
            self.reasoning.set(step.proposal.text)
        else:
            self.title.set(
                describe(draft.action, target.name if target else "") if draft.action else step.title
            )
            self.reasoning.set(step.reasoning if step.proposal else step.reply or step.reasoning)
        self._show_notice(self._waiting)
        telling = self.asks or self._hinting
        self._deciding.setVisible(not telling)
        self._telling.setVisible(telling)
        self.cancel.setVisible(not self.asks)
        self.words.setPlaceholderText(
            tr("Your answer") if self.asks else tr("What should it do instead? (optional)")
        )
        answer = tr("Continue") if step.place else tr("Answer", "verb")
        proposed = step.proposal or self._as_written
        self.send.set_text(answer if self.asks else tr("Reject") if proposed else tr("Ask again"))
        self.reject.set_text(
            tr("Reject") if step.repair else tr("Reject with hint") if proposed else tr("Ask again")
        )
        self.editor.setVisible(not self._as_written)
        self.approve.setEnabled(self.approvable)
        self.undo.setEnabled(draft.edited)

    def _show_notice(self, waiting: PendingApproval) -> None:
        step, risk, draft = waiting.review.step, waiting.risk, self._draft
        if draft.edited and draft.action:
            risk = assess(draft.action, waiting.review.observation, self._rules())
        risk = None if self.harmless else risk
        paused = self._auto and not waiting.automatic and not draft.edited and not step.repair
        if step.objection and not draft.edited:
            self.notice.set(tr("Over to you. {objection}", objection=step.objection))
        elif step.problem:
            self.notice.set(
                step.problem
                if step.reply is None
                else tr("Unreadable: {problem}.", problem=short(step.problem, 300)),
                "bad",
            )
        elif risk and paused:
            self.notice.set(tr("Auto-run paused: {reason}", reason=risk.reason))
        elif risk:
            self.notice.set(tr("Take care: {reason}", reason=risk.reason))
        else:
            self.notice.set("")
        self.always.setVisible(bool(paused and risk and risk.control and not step.objection))
        self.waive.setVisible(bool(paused and risk and risk.blind_in is not None))
