"""Turns the operator's input into steps, which are logged when they begin and named when they end."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator
from typing import NamedTuple

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.screen.ocr_tree import words_at
from console_app.screen.same_screen import same_element
from console_app.session.gestures import SLOP, Movement, named
from console_app.session.log import SessionLog
from console_app.session.manual.events import Check, Input, TextInput, Touch, Wheel
from console_app.session.manual.poller import HierarchyPoller, Moment
from console_app.session.manual.typing_span import TypingSpan, text_in
from console_app.session.observation import CAP, Observation
from console_app.session.results import Effect, TextFailed
from console_app.session.secrets import Secrets
from console_app.store.records import StepRecord
from tapdeck_agents.actions import DoubleTap, Key, Press, Swipe, Tap, on_screen
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target, target_of
from tapdeck_agents.tree import Tree

#: What keyboards call the key that submits.
ENTER_KEYS = {
    "enter", "go", "search", "send", "done", "next",
    "回车", "前往", "搜索", "发送", "完成", "下一步", "下一项", "确定",
}  # fmt: skip
_DOUBLE_TAP = 0.3
#: About how far one notch of the wheel moves a list, in the 0 to 1000 space.
_NOTCH = 70
_LONGEST_WHEEL = 500


class _Tap(NamedTuple):
    step: StepRecord
    #: The tree of the picture that it was made on.
    tree: Tree | None
    #: The count of inputs when it was over, and the time.
    inputs: int
    at: float


class Recorder:
    """Turns the operator's input into logged steps."""

    def __init__(
        self, device: Device, clock: Clock, log: SessionLog, secrets: Secrets, seen: Observation | None
    ) -> None:
        self._device = device
        self._clock = clock
        self._log = log
        self._secrets = secrets
        self._poller = HierarchyPoller(device, clock, secrets.mask, seen, self._learn)
        self._step: StepRecord | None = None
        self._observation: Observation | None = None
        self._path: list[Movement] = []
        self._lifted = -math.inf
        self._wheeling = False
        self._typing: TypingSpan | None = None
        #: Typing that is over, and waits for a tree.
        self._unread: list[TypingSpan] = []
        #: The latest taps, if no tree that is surely current said what they hit. They may have been keys.
        self._unplaced: list[_Tap] = []
        #: The last tap that is known to have hit a control, which may be bringing up the keyboard.
        self._opener: _Tap | None = None
        self._naming: list[asyncio.Task[None]] = []

    @property
    def typing_view(self) -> Observation | None:
        """The screen on which the typing that is under way began."""
        return self._observation if self._typing else None

    @contextlib.asynccontextmanager
    async def recording(self) -> AsyncIterator[None]:
        watching = asyncio.create_task(self._poller.watch())
        try:
            yield
            await asyncio.gather(self._poller.caught_up(watching), *self._naming)
        finally:
            for task in (watching, *self._naming):
                task.cancel()
            self._end_typing()
            for typing in self._unread:
                typing.step.note = tr("The run ended before the field could be read.")
                self._log.save(typing.step)
            if self._step and self._step.outcome == "intended":
                self._step.outcome = "cut_short"
                self._log.save(self._step)
            await asyncio.gather(watching, return_exceptions=True)

    async def intend(self, event: Input) -> None:
        """Returns once the log holds a row for this input."""
        if isinstance(event, Touch) and event.phase != "down":
            self._path.append(Movement(event.at, event.phase, event.x, event.y))
            return
        observation = await self._poller.begin_input()
        if isinstance(event, Touch):
            self._finger_down(event, observation)
        elif isinstance(event, Wheel):
            self._wheel(event, observation)
        elif isinstance(event, TextInput):
            self._keep_typing(observation, on_screen=False).text += event.text
        elif event == Key("backspace") and self._typing and not self._typing.on_screen and self._typing.text:
            self._keep_typing(observation, on_screen=False).text = self._typing.text[:-1]
        else:
            self._begin(observation).action = event
        if self._step:
            self._log.save(self._step)
        await self._log.flush()

    async def check(self, check: Check) -> None:
        step = self._begin(await self._poller.begin_input())
        self._poller.end_input()
        step.source, step.outcome, step.after = "check", "performed", step.before
        step.label, step.selector, step.target = check.label, check.selector, check.target
        self._unplaced = []
        self._log.save(step)

    def sent(self, event: Input, failure: str) -> None:
        step = self._step
        finger_stays = isinstance(event, Touch) and event.phase in ("down", "move") and not failure
        if step is None or finger_stays or (isinstance(event, Touch) and len(self._path) < 2 and not failure):
            return
        step.outcome, step.note = ("failed", failure) if failure else ("performed", step.note)
        inputs = self._poller.end_input()
        if self._typing:
            if self._typing.on_screen:
                self._typing.shown = self._poller.read_once_shown()
            else:
                self._typing.shown = Moment(inputs, -math.inf)
                step.verification, step.field_text, step.note = "unverified", None, failure
            self._typing.name(self._secrets)
        elif isinstance(event, Touch) and event.phase == "cancel":
            step.outcome = "cut_short"
        elif isinstance(event, Touch) and not failure and not isinstance(step.action, Key):
            step = self._name_gesture(step)
        if isinstance(event, Touch):
            self._path = []
        self._log.save(step)

    def read_back(self, seen: Effect | TextFailed) -> None:
        """What the field made of the text from the computer's keyboard."""
        if self._typing:
            step = self._typing.step
            if isinstance(seen, Effect):
                step.note, step.verification = seen.note, seen.verification
            else:
                step.outcome, step.note, step.verification = "failed", str(seen), ""
            step.field_text = seen.field_text
            self._save_typing(self._typing)

    def _finger_down(self, touch: Touch, observation: Observation) -> None:
        self._path = [Movement(touch.at, "down", touch.x, touch.y)]
        # Typing changes the picture, but not where the keyboard is.
        tree = observation.tree or (self._poller.last_tree if self._typing else None)
        if not (tree and tree.field and tree.keyboard and tree.keyboard.contains(touch.x, touch.y)):
            self._begin(observation).action = Tap(touch.x, touch.y)
        elif (key := tree.at(touch.x, touch.y)) and tree.label(key).casefold() in ENTER_KEYS:
            self._begin(observation).action = Key("enter")
        else:
            self._keep_typing(
                observation, on_screen=True, tree=tree
            )  # Its point is not logged: it spells the text.

    def _name_gesture(self, step: StepRecord) -> StepRecord:
        action = step.action = named(self._path)
        tree = self._observation.tree if self._observation else None
        step.target = target_of(action, self._observation.full_tree if self._observation else None)
        if self._observation and self._observation.words.pending and isinstance(action, Press):
            self._naming.append(asyncio.create_task(self._name_by_sight(step, action, self._observation)))
        step.timings["perform"] = round((self._path[-1].at - self._path[0].at) * 1000)
        earlier = self._log.steps[step.number - 2] if step.number > 1 else None
        quick, self._lifted = self._path[0].at - self._lifted < _DOUBLE_TAP, self._path[-1].at
        if not isinstance(action, Tap):
            self._unplaced = []
        elif (
            quick
            and earlier
            and earlier.source == "hand"
            and isinstance(first := earlier.action, Tap)
            and math.dist((first.x, first.y), (action.x, action.y)) <= SLOP
            and step is self._log.steps[-1]
        ):
            earlier.action, earlier.after = DoubleTap(first.x, first.y), None
            self._log.drop_after(earlier)
            self._step = step = earlier
        else:
            tap = _Tap(step, tree, self._poller.inputs, self._clock.now())
            if tree is None or self._may_be_behind(tree):
                self._unplaced.append(tap)
            else:
                self._unplaced, self._opener = [], tap if step.target else None
        return step

    async def _name_by_sight(self, step: StepRecord, press: Press, observation: Observation) -> None:
        """For a tap that came before the screen's words had been read."""
        words = await asyncio.to_thread(lambda: words_at(observation.frame.picture(), press.x, press.y))
        if words and step.target is None and step.action == press and step in self._log.steps:
            step.target = target_of(press, self._secrets.mask.tree(words))
            self._log.save(step)

    def _may_be_behind(self, tree: Tree) -> bool:
        """The video and the tree lag, so a keyboard can be up while both still show the screen without it."""
        opener = self._opener
        if not (opener and opener.tree) or self._clock.now() - opener.at > CAP + 2 * self._device.lag:
            return False
        return tree.content == opener.tree.content or (tree.field is not None and tree.keyboard is None)

    def _wheel(self, wheel: Wheel, observation: Observation) -> None:
        dx, dy = -wheel.right * _NOTCH, wheel.up * _NOTCH
        so_far = self._step.action if self._step and self._wheeling else None
        if isinstance(so_far, Swipe):
            moved = (so_far.x2 - so_far.x, so_far.y2 - so_far.y)
            if dx * moved[0] + dy * moved[1] >= 0 and math.hypot(*moved) < _LONGEST_WHEEL:
                dx, dy = dx + moved[0], dy + moved[1]
            else:
                so_far = None
        step = self._step if so_far and self._step else self._begin(observation)
        # Centred on the pointer, and slow, so that a replay moves the list as far and does not fling it.
        x, y = (max(50 + abs(d) / 2, min(950 - abs(d) / 2, at)) for at, d in ((wheel.x, dx), (wheel.y, dy)))
        x1, y1, x2, y2 = map(on_screen, (x - dx / 2, y - dy / 2, x + dx / 2, y + dy / 2))
        step.action = Swipe(x1, y1, x2, y2, seconds=1.0)
        step.note, step.after, self._wheeling = (
            tr("With the mouse wheel; the distance is an estimate."),
            None,
            True,
        )

    def _keep_typing(
        self, observation: Observation, *, on_screen: bool, tree: Tree | None = None
    ) -> TypingSpan:
        if self._typing is None or self._typing.on_screen != on_screen:
            tree = tree or observation.tree
            field = Target.of(tree, tree.field) if tree and tree.field else None
            was = (text_in(tree, field) or "") if field and on_screen else ""
            step = self._begin(observation)
            self._typing, self._unplaced = TypingSpan(step, on_screen, field, was, text=was), []
        self._typing.step.after = None
        return self._typing

    def _begin(self, observation: Observation) -> StepRecord:
        self._end_typing()
        step = self._log.begin("hand", observation)
        if self._step and self._step.after is None:
            self._step.after = step.before
            self._log.save(self._step)
        step.decided_by, step.outcome = "operator", "intended"
        self._step, self._observation, self._wheeling = step, observation, False
        return step

    def _end_typing(self) -> None:
        if typing := self._typing:
            self._typing, typing.over = None, True
            if not typing.known:
                self._unread.append(typing)
            self._save_typing(typing)

    def _save_typing(self, typing: TypingSpan) -> None:
        typing.name(self._secrets)
        self._log.scrub()
        self._log.save(typing.step)

    def _learn(
        self, observation: Observation, asked_at: Moment, earlier: Tree | None, *, still: bool
    ) -> None:
        """The poller has read a tree. `still` means that nothing has happened since it asked."""
        self._fold_keys(observation.tree, earlier, asked_at.inputs)
        for typing in [*self._unread, *filter(None, [self._typing])]:
            typing.read(observation.tree, asked_at)
            self._save_typing(typing)
        self._unread = [typing for typing in self._unread if not typing.known]
        if still and self._step and self._step.after is None:
            self._step.after = self._log.screen(observation)
            self._log.save(self._step)

    def _fold_keys(self, tree: Tree | None, earlier: Tree | None, asked_at: int) -> None:
        """Make one typing step of the taps that hit a keyboard before any tree showed it."""
        if not (tree and tree.field and tree.keyboard):
            return
        field, first = Target.of(tree, tree.field), None
        was = text_in(earlier, field) or ""
        candidates, self._unplaced = self._unplaced, []
        if self._path and self._step and not self._typing:  # The finger is still down.
            seen = self._observation.tree if self._observation else None
            candidates.append(_Tap(self._step, seen, self._poller.inputs + 1, self._clock.now()))
        typed = 0 < abs(len(text_in(tree, field) or "") - len(was)) <= 2 * len(candidates)
        for tap, logged in zip(reversed(candidates), reversed(self._log.steps), strict=False):
            action = tap.step.action
            if tap.step is not logged or not isinstance(action, Tap | DoubleTap):
                break
            if not tree.keyboard.contains(action.x, action.y):
                break
            # One that had a tree may have brought up the keyboard, unless that came first or text came of it.
            if tap.tree and (
                not (typed or asked_at < tap.inputs - 1)
                or (tap.step.target and same_element(tap.step.target, field) and not tap.tree.field)
            ):
                break
            first = tap.step
        if first is not None:
            first.action, first.target, first.after = None, None, None
            shown = self._poller.read_once_shown()
            self._step, self._typing = first, TypingSpan(first, True, field, was, was, shown)
            self._log.save(first)
            self._log.drop_after(first)
