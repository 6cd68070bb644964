"""Turns the operator's input into steps, which are logged when they begin and named when they end."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.screen.ocr_tree import words_at
from console_app.session.gestures import SLOP, Movement, named
from console_app.session.log import SessionLog
from console_app.session.manual.events import Check, Input, TextInput, Touch, Wheel
from console_app.session.manual.poller import HierarchyPoller, Moment
from console_app.session.manual.typing_span import TypingSpan
from console_app.session.observation import Observation
from console_app.session.results import Effect, TextFailed
from console_app.session.secrets import Secrets
from console_app.session.text_entry import TextField
from console_app.store.records import StepRecord
from tapdeck_agents.actions import DoubleTap, Key, Press, Swipe, Tap, on_screen
from tapdeck_agents.language import tr
from tapdeck_agents.target import target_of

#: What keyboards call the key that submits.
ENTER_KEYS = {
    "enter", "go", "search", "send", "done", "next",
    "回车", "前往", "搜索", "发送", "完成", "下一步", "下一项", "确定",
}  # fmt: skip
_DELETE_KEYS = {"delete", "backspace", "删除"}
_DOUBLE_TAP = 0.3
#: About how far one notch of the wheel moves a list, in the 0 to 1000 space.
_NOTCH = 70
_LONGEST_WHEEL = 500
#: The part of a keyboard, from its right and its bottom, that holds the key that submits.
_CORNER = 0.15, 0.37
#: How much taller a keyboard may have become since it was last seen.
_TALLER = 60
#: After so many seconds with no key, the keyboard may have gone by itself.
_PAUSE = 1.0


class Recorder:
    """Turns the operator's input into logged steps.

    Only the UI tree says where typing goes and what the phone's own keys spell. So the first key waits for a
    tree that shows the input before it, and the input after the last key waits until the field has been read.
    """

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
        #: The typing that is under way.
        self.typing: TypingSpan | None = None
        #: Whether the last input hit a key that types into no known field, and so was logged as a tap.
        self._tapping_keys = False
        self._naming: list[asyncio.Task[None]] = []

    @contextlib.asynccontextmanager
    async def recording(self) -> AsyncIterator[None]:
        async with self._poller.watching():
            try:
                yield
                await self._finish_typing()
                await asyncio.gather(self._poller.catch_up(), *self._naming)
            finally:
                for task in self._naming:
                    task.cancel()
                if self.typing and self.typing.must_be_read:
                    self.typing.step.note = tr("The run ended before the field could be read.")
                    self.typing.step.verification = "unverified"
                self._end_typing()
                if self._step and self._step.outcome == "intended":
                    self._step.outcome = "cut_short"
                    self._log.save(self._step)

    async def intend(self, event: Input) -> None:
        """Returns once the log holds a row for this input."""
        if isinstance(event, Touch) and event.phase != "down":
            self._path.append(Movement(event.at, event.phase, event.x, event.y))
            return
        if (ended := self.typing) and not await self._carries_on(ended, event):
            await self._finish_typing()
            if ended.start and isinstance(event, Touch):
                await self._poller.make_current()  # So that the tap has a name.
        types, password = (True, False) if self.typing else await self._begins_typing(event)
        typing = self.typing
        if typing:
            typing.key_down()
        observation = await self._poller.begin_input()
        if isinstance(event, Touch):
            self._path = [Movement(event.at, "down", event.x, event.y)]
        if types:  # A key's point is not logged: it spells the text.
            typing = self.typing or self._begin_typing(observation, isinstance(event, Touch), password)
            typing.keys += typing.on_screen
            if not typing.on_screen:
                typing.sent = typing.sent + event.text if isinstance(event, TextInput) else typing.sent[:-1]
        elif isinstance(event, Touch):
            enter = self._key_name(event) in ENTER_KEYS
            self._begin(observation).action = Key("enter") if enter else Tap(event.x, event.y)
        elif isinstance(event, Wheel):
            self._wheel(event, observation)
        elif isinstance(event, Key):
            self._begin(observation).action = event
        if self._step:
            self._log.save(self._step)
        await self._log.flush()

    async def check(self, check: Check) -> None:
        await self._finish_typing()
        step = self._begin(await self._poller.begin_input())
        self._poller.end_input(shows=False)
        step.source, step.outcome, step.after = "check", "performed", step.before
        step.label, step.selector, step.target = check.label, check.selector, check.target
        self._log.save(step)

    def sent(self, event: Input, failure: str) -> None:
        step = self._step
        finger_stays = isinstance(event, Touch) and event.phase in ("down", "move") and not failure
        if step is None or finger_stays or (isinstance(event, Touch) and len(self._path) < 2 and not failure):
            return
        step.outcome, step.note = ("failed", failure) if failure else ("performed", step.note)
        moment = self._poller.end_input(shows=not (failure or self.typing or self._keeps_focus(step)))
        if typing := self.typing:
            typing.key_up(moment)
            self._poller.eager = typing.must_be_read
            if not typing.on_screen:
                step.verification, step.field_text, step.note = "unverified", None, failure
            typing.name(self._secrets, over=False)
        elif isinstance(event, Touch) and event.phase == "cancel":
            step.outcome = "cut_short"
        elif isinstance(event, Touch) and not failure and not isinstance(step.action, Key):
            step = self._name_gesture(step)
        if isinstance(event, Touch):
            self._path = []
        self._log.save(step)

    def read_back(self, typing: TypingSpan, seen: Effect | TextFailed) -> None:
        """What the field made of the text from the computer's keyboard."""
        step = typing.step
        if isinstance(seen, Effect):
            step.note, step.verification = seen.note, seen.verification
        else:
            step.outcome, step.note, step.verification = "failed", str(seen), ""
        step.field_text = seen.field_text
        self._log.save(step)

    async def _carries_on(self, typing: TypingSpan, event: Input) -> bool:
        """Whether it is one more key of the typing that is under way."""
        if not typing.on_screen:
            return isinstance(event, TextInput) or (event == Key("backspace") and bool(typing.sent))
        if not (isinstance(event, Touch) and self._hits_typing_key(event)):
            return False
        paused = typing.last_key and self._clock.now() - typing.last_key.time > _PAUSE
        return not paused or await self._poller.is_current() or await self._device.keyboard_shown()

    async def _begins_typing(self, event: Input) -> tuple[bool, bool]:
        """Whether it does, and whether into a password field."""
        tapping, self._tapping_keys = self._tapping_keys, False
        if isinstance(event, Touch):
            if tapping and self._hits_typing_key(event):
                self._tapping_keys = True
                return False, False
            if not await self._find_keyboard(event) or not self._hits_typing_key(event):
                return False, False
        elif isinstance(event, TextInput):
            await self._poller.make_current()
        else:
            return False, False
        if (tree := self._poller.last_tree) and tree.field:
            return True, tree.field.password
        password = await self._device.password_field()
        self._tapping_keys = isinstance(event, Touch) and not password
        return not self._tapping_keys, password

    async def _find_keyboard(self, touch: Touch) -> bool:
        """Whether the finger may be on a keyboard. If so, the poller's tree is current afterwards."""
        poller = self._poller
        if poller.keyboard and touch.y < poller.keyboard.top - _TALLER:
            return False
        # A keyboard comes up a little after its field has the focus.
        if await poller.is_current() and (
            poller.keyboard or (poller.last_tree and not poller.last_tree.field)
        ):
            return poller.keyboard is not None
        if not await self._device.keyboard_shown():
            poller.keyboard = None
            return False
        await poller.make_current()
        if poller.keyboard is None:
            await poller.read_anew()
        return True

    def _hits_typing_key(self, touch: Touch) -> bool:
        """The key that submits has many names, and the stock dump gives none. It is in the corner."""
        box, name = self._poller.keyboard, self._key_name(touch)
        if not (box and box.contains(touch.x, touch.y)) or name in ENTER_KEYS:
            return False
        corner = (
            touch.x > box.right - _CORNER[0] * box.width and touch.y > box.bottom - _CORNER[1] * box.height
        )
        return not corner or name in _DELETE_KEYS

    def _key_name(self, touch: Touch) -> str:
        tree, box = self._poller.last_tree, self._poller.keyboard
        key = tree.at(touch.x, touch.y) if tree and box and box.contains(touch.x, touch.y) else None
        return tree.label(key).casefold() if tree and key and key.layer == "keyboard" else ""

    def _keeps_focus(self, step: StepRecord) -> bool:
        """Whether it is a tap on the field that has the focus already, of which no tree shows a sign."""
        tree, tap = self._poller.last_tree, step.action
        return bool(isinstance(tap, Tap) and tree and tree.field and tree.field.box.contains(tap.x, tap.y))

    def _name_gesture(self, step: StepRecord) -> StepRecord:
        action = step.action = named(self._path)
        step.target = target_of(action, self._observation.full_tree if self._observation else None)
        if self._observation and self._observation.words.pending and isinstance(action, Press):
            self._naming.append(asyncio.create_task(self._name_by_sight(step, action, self._observation)))
        step.timings["perform"] = round((self._path[-1].at - self._path[0].at) * 1000)
        earlier = self._log.steps[step.number - 2] if step.number > 1 else None
        quick, self._lifted = self._path[0].at - self._lifted < _DOUBLE_TAP, self._path[-1].at
        if (
            isinstance(action, Tap)
            and quick
            and earlier
            and earlier.source == "hand"
            and isinstance(first := earlier.action, Tap)
            and math.dist((first.x, first.y), (action.x, action.y)) <= SLOP
            and step is self._log.steps[-1]
        ):
            earlier.action, earlier.after = DoubleTap(first.x, first.y), None
            self._log.drop_after(earlier)
            self._step = step = earlier
        return step

    async def _name_by_sight(self, step: StepRecord, press: Press, observation: Observation) -> None:
        """For a tap that came before the screen's words had been read."""
        words = await asyncio.to_thread(lambda: words_at(observation.frame.picture(), press.x, press.y))
        if words and step.target is None and step.action == press and step in self._log.steps:
            step.target = target_of(press, self._secrets.mask.tree(words))
            self._log.save(step)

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

    def _begin(self, observation: Observation) -> StepRecord:
        step = self._log.begin("hand", observation)
        if self._step and self._step.after is None:
            self._step.after = step.before
            self._log.save(self._step)
        step.decided_by, step.outcome = "operator", "intended"
        self._step, self._observation, self._wheeling = step, observation, False
        return step

    def _begin_typing(self, observation: Observation, on_screen: bool, password: bool) -> TypingSpan:
        tree = self._poller.last_tree
        field = TextField.focused(tree)
        was = field.value if field else ""
        self.typing = TypingSpan(self._begin(observation), observation, on_screen, tree, field, was, password)
        return self.typing

    async def _finish_typing(self) -> None:
        if self.typing and self.typing.last_key:
            await self._poller.read_until(lambda: not (self.typing and self.typing.must_be_read))
        self._end_typing()

    def _end_typing(self) -> None:
        if typing := self.typing:
            self.typing, self._poller.eager = None, False
            typing.name(self._secrets, over=True)
            self._log.scrub()
            self._log.save(typing.step)

    def _learn(self, observation: Observation, asked_at: Moment, *, still: bool) -> None:
        """The poller has read a tree. `still` means that nothing has happened since it asked."""
        if self.typing and (later := self.typing.read(observation, asked_at)):
            self._pass_typing_on(self.typing, later)
            later.read(observation, asked_at)
        if typing := self.typing:
            self._poller.eager = typing.must_be_read
            typing.name(self._secrets, over=False)
            self._log.save(typing.step)
            if typing.settled and typing.left:
                self._end_typing()
        if still and self._step and self._step.after is None:
            self._step.after = self._log.screen(observation)
            self._log.save(self._step)

    def _pass_typing_on(self, typing: TypingSpan, later: TypingSpan) -> None:
        """The keys that went into another field are a step of their own, or this one if they all did."""
        step = typing.step
        sending = step.outcome == "intended"
        if not typing.is_empty:
            step.outcome = "performed"
            self._end_typing()
            later.step = self._begin(later.observation)
        later.step.outcome = "intended" if sending else "performed"
        later.step.action, later.step.note = None, ""
        later.step.verification, later.step.field_text = "" if later.on_screen else "unverified", None
        self.typing = later
