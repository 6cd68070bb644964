"""Turns the operator's input into steps, which are logged when they begin and named when they end."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Callable

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.screen.ocr_tree import words_at
from console_app.session.gestures import SLOP, Movement, named
from console_app.session.log import SessionLog
from console_app.session.manual.events import Check, Input, TextInput, Touch, Wheel
from console_app.session.manual.poller import HierarchyPoller, Moment
from console_app.session.manual.revealed import RevealedPasswords
from console_app.session.manual.typing_span import TypingSpan
from console_app.session.observation import Observation
from console_app.session.results import Effect, TextFailed
from console_app.session.secrets import Secrets
from console_app.session.text_entry import TextField
from console_app.store.records import StepRecord
from tapdeck_agents.actions import DoubleTap, Key, Press, Swipe, Tap, on_screen
from tapdeck_agents.language import tr
from tapdeck_agents.target import target_of
from tapdeck_agents.tree import Tree

#: What keyboards call the key that submits.
ENTER_KEYS = {
    "enter", "go", "search", "send", "done", "next",
    "回车", "前往", "搜索", "发送", "完成", "下一步", "下一项", "确定",
}  # fmt: skip
_DELETE_KEYS = {"delete", "backspace", "删除"}
#: Taps that are closer in time than this are a double tap.
DOUBLE_TAP = 0.3
#: About how far one notch of the wheel moves a list, in the 0 to 1000 space.
_NOTCH = 70
_LONGEST_WHEEL = 500
#: The part of a keyboard, from its right and its bottom, that holds the key that submits.
_CORNER = 0.15, 0.37
#: How much taller a keyboard may have become since it was last seen.
_TALLER = 60
#: A keyboard's bounds include the navigation bar, which on an upright screen is below this.
_NAVIGATION = 950
#: How long an app with no tree is given to move the focus.
_UNSEEN_FOCUS = 1.0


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
        self._last_other_input = -math.inf
        self._revealed = RevealedPasswords()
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
                if self.typing and not (self.typing.settled or self.typing.password):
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
            if ended.start and isinstance(event, Touch) and not self._poller.slow:
                await self._poller.make_current()  # So that the tap has a name.
        types = self.typing is not None or await self._begins_typing(event)
        if self.typing:
            self.typing.key_down()
        observation = await self._poller.begin_input()
        if isinstance(event, Touch):
            self._path = [Movement(event.at, "down", event.x, event.y)]
        if types:  # A key's point is not logged: it spells the text.
            typing = self.typing or await self._begin_typing(observation, on_screen=isinstance(event, Touch))
            if isinstance(event, Touch):
                typing.keys += 1
            elif isinstance(event, TextInput):
                typing.sent += event.text
            else:
                typing.sent, typing.erased = typing.sent[:-1], True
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
        self._poller.end_input()
        step.source, step.outcome, step.after = "check", "performed", step.before
        step.label, step.selector, step.target = check.label, check.selector, check.target
        self._log.save(step)

    def sent(self, event: Input, failure: str) -> None:
        step = self._step
        finger_stays = isinstance(event, Touch) and event.phase in ("down", "move") and not failure
        if step is None or finger_stays or (isinstance(event, Touch) and len(self._path) < 2 and not failure):
            return
        step.outcome, step.note = ("failed", failure) if failure else ("performed", step.note)
        moment = self._poller.end_input(self._expected_of(step))
        if typing := self.typing:
            typing.key_up(moment)
            self._poller.eager = True
            if not typing.on_screen:
                step.verification, step.field_text, step.note = "unverified", None, failure
            typing.name(self._secrets, over=False)
        elif isinstance(event, Touch) and event.phase == "cancel":
            step.outcome = "cut_short"
        elif isinstance(event, Touch) and not failure and not isinstance(step.action, Key):
            step = self._name_gesture(step)
        if not self.typing:
            self._last_other_input = moment.time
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
        return await self._poller.is_current() or await self._device.keyboard_shown()

    async def _begins_typing(self, event: Input) -> bool:
        tapping, self._tapping_keys = self._tapping_keys, False
        if isinstance(event, TextInput):
            if not self._poller.slow:  # Otherwise the tree after the last key must say where the text went.
                await self._poller.make_current()
            return True
        if not isinstance(event, Touch):
            return False
        tapping = tapping and self._hits_typing_key(event)
        if not (tapping or (await self._find_keyboard(event) and self._hits_typing_key(event))):
            return False
        if (tree := self._poller.last_tree) and tree.field:
            return True
        if not tapping:  # Nothing says when the app has moved the focus.
            await self._clock.sleep(max(0.0, self._last_other_input + _UNSEEN_FOCUS - self._clock.now()))
        self._tapping_keys = not await self._device.password_field()
        return not self._tapping_keys

    async def _find_keyboard(self, touch: Touch) -> bool:
        """Whether the finger may be on a keyboard. If so, the poller's tree is current afterwards."""
        poller = self._poller
        if self._doubled_tap(self._step, touch):
            return False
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
        if not name and touch.y > _NAVIGATION and not touch.landscape:
            return False
        corner = (
            touch.x > box.right - _CORNER[0] * box.width and touch.y > box.bottom - _CORNER[1] * box.height
        )
        return not corner or name in _DELETE_KEYS

    def _key_name(self, touch: Touch) -> str:
        tree, box = self._poller.last_tree, self._poller.keyboard
        key = tree.at(touch.x, touch.y) if tree and box and box.contains(touch.x, touch.y) else None
        return tree.label(key).casefold() if tree and key and key.layer == "keyboard" else ""

    def _expected_of(self, step: StepRecord) -> Callable[[Tree], bool] | None:
        """How a tree shows that the app has taken in a step which may move the focus."""
        before, action = self._poller.last_tree, step.action
        if before is None or self.typing or step.outcome == "failed" or self._wheeling:
            return None
        element = before.at(action.x, action.y) if isinstance(action, Tap) else None
        if element and element.editable:
            field = TextField(before, element)
            return lambda now: (
                field.read(now) is None or (now.field is not None and not field.lost_focus(now))
            )
        return lambda now: now.content != before.content

    def _name_gesture(self, step: StepRecord) -> StepRecord:
        action = step.action = named(self._path)
        step.target = target_of(action, self._observation.full_tree if self._observation else None)
        if self._observation and self._observation.words.pending and isinstance(action, Press):
            self._naming.append(asyncio.create_task(self._name_by_sight(step, action, self._observation)))
        step.timings["perform"] = round((self._path[-1].at - self._path[0].at) * 1000)
        earlier = self._log.steps[step.number - 2] if step.number > 1 else None
        first, self._lifted = self._doubled_tap(earlier, self._path[0]), self._path[-1].at
        if earlier and first and isinstance(action, Tap) and step is self._log.steps[-1]:
            earlier.action, earlier.after = DoubleTap(first.x, first.y), None
            self._log.drop_after(earlier)
            self._step = step = earlier
        return step

    def _doubled_tap(self, earlier: StepRecord | None, down: Touch | Movement) -> Tap | None:
        """The earlier step's tap, if this finger came down soon and near enough to make it a double tap."""
        tap = earlier.action if earlier and earlier.source == "hand" else None
        if not isinstance(tap, Tap) or down.at - self._lifted >= DOUBLE_TAP:
            return None
        return tap if math.dist((tap.x, tap.y), (down.x, down.y)) <= SLOP else None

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

    async def _begin_typing(self, observation: Observation, *, on_screen: bool) -> TypingSpan:
        poller, sure = self._poller, self._poller.showed_last_input
        tree = poller.last_tree
        field = TextField.focused(tree) if on_screen or sure else None
        password = self._is_password(field) if field else await self._device.password_field()
        step, was = self._begin(observation), field.value if field else ""
        self.typing = TypingSpan(
            step, observation, on_screen, tree, field, was, password, self._last_other_input
        )
        return self.typing

    def _is_password(self, field: TextField) -> bool:
        return field.element.password or field.element in self._revealed.fields

    async def _finish_typing(self) -> None:
        if self.typing and self.typing.last_key:
            await self._poller.read_until(lambda: not self.typing or self.typing.settled)
        self._end_typing()

    def _end_typing(self) -> None:
        if typing := self.typing:
            self.typing, self._poller.eager = None, False
            typing.name(self._secrets, over=True)
            self._log.scrub()
            self._log.save(typing.step)

    def _learn(self, observation: Observation, asked_at: Moment, *, password: bool, still: bool) -> None:
        """The poller has read a tree. `still` means that nothing has happened since it asked."""
        if observation.tree:
            self._revealed.follow(observation.tree)
        if self.typing and not self.typing.field:
            self.typing.password |= password
        if self.typing and (later := self.typing.read(observation, asked_at)):
            self._pass_typing_on(self.typing, later)
            later.password |= later.field is not None and self._is_password(later.field)
            later.read(observation, asked_at)
        if typing := self.typing:
            self._poller.eager = not typing.settled
            typing.name(self._secrets, over=False)
            self._log.save(typing.step)
            if typing.settled and typing.left:
                self._end_typing()
        if self.typing and self.typing.may_show_secret(self._secrets):
            return
        for field in self._revealed.fields:
            if field.value:
                self._secrets.capture(field.value)
                self._log.scrub()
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
