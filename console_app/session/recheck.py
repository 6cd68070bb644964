"""Decides whether an approval still holds: is this the screen, and the target, that it was given on?"""

import asyncio
import re
from dataclasses import replace

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.screen.frames import Frame
from console_app.screen.image_diff import (
    Cells,
    changed_finely,
    has_shifted,
    inside,
    is_motion,
    joined,
)
from console_app.screen.same_screen import (
    around,
    changed_in,
    labels_remain,
    picture_remains,
    same_context,
    same_element,
)
from console_app.screen.times import without_clocks
from console_app.session.observation import (
    Observation,
    Settled,
    changes,
    has_changed,
    has_moved,
    observe,
    settle,
)
from console_app.store.masking import Mask, masked_tree
from tapdeck_agents.actions import Action, Drag, Key, Press, Stroke, Type, points
from tapdeck_agents.describe import quoted
from tapdeck_agents.elements import Box, Element
from tapdeck_agents.language import tr
from tapdeck_agents.read_text import legible_form, reads_as
from tapdeck_agents.target import Target, target_of
from tapdeck_agents.tree import Tree

#: In the 0 to 1000 space.
_DRIFT = 6
_NEAR = 150

_MONEY = re.compile(r"[$€£¥￥₹] ?\d|\d ?[元€]")


def depends_on_screen(action: Action) -> bool:
    return isinstance(action, Press | Stroke | Type) or (isinstance(action, Key) and action.key != "home")


def aims_into_motion(observation: Observation, action: Action) -> bool:
    moving = observation.settled.moving
    aimed = isinstance(action, Press | Drag)
    return (
        aimed
        and moving is not None
        and any(inside(moving, area).any() for area in _areas(observation, action))
    )


async def looks_untouched(observation: Observation, action: Action, frame: Frame) -> bool:
    """The quick way: the picture alone shows that nothing has changed. If it does not, look again."""
    # What never stops moving can hide a new label on the target, which only the tree would show.
    if observation.settled.moving is not None and observation.tree is not None:
        return False
    if aims_into_motion(observation, action):
        return False
    if frame is observation.frame:
        return True
    cells = await changes(observation.settled, frame)
    if is_motion(cells) or any(inside(cells, area).any() for area in _areas(observation, action)):
        return False
    return observation.full_tree is None or not await asyncio.to_thread(
        changed_finely, observation.frame, frame
    )  # Such as a price.


async def what_changed(observation: Observation, action: Action, now: Observation) -> str:
    """Why the approval no longer holds, or nothing if it does."""
    if observation.frame.landscape != now.frame.landscape:
        return tr("the screen rotated")
    if observation.app and now.app and observation.app != now.app:
        return tr("another app came to the front ({app})", app=now.app)
    target = target_of(action, observation.tree)
    if changed := await _words_change(observation, action, now):
        return changed
    if observation.tree and now.tree:
        if changed := _tree_change(observation.tree, now.tree, action, target):
            return changed
        if (
            isinstance(action, Type)
            or not points(action)
            or (target and (target.label or target.element.editable))
        ):
            return ""
    # A video may be tapped, whatever it shows by now. A page that is still sliding may not.
    if aims_into_motion(observation, action) and await asyncio.to_thread(
        lambda: any(has_shifted(observation.frame, now.frame, area) for area in _around(action))
    ):
        return tr("{name} has moved", name=tr("the target"))
    cells = await changes(observation.settled, now.frame)
    if (
        now.settled.moving is not None
        and now.settled.moving.shape == cells.shape
        and observation.settled.moving is not None
    ):
        cells &= ~now.settled.moving
    return _picture_change(cells, _areas(observation, action), judge_all=not (observation.tree and now.tree))


async def repainted(observation: Observation, action: Action, now: Observation) -> str:
    """As `what_changed`, by the picture at the target alone."""
    return _picture_change(await changes(observation.settled, now.frame), _around(action), judge_all=False)


async def _words_change(observation: Observation, action: Action, now: Observation) -> str:
    """For a target that is known only by sight. Words elsewhere may be a film's or a game's."""
    then = observation.full_tree
    target = target_of(action, then)
    if then is None or target is None or not target.element.by_sight:
        return ""
    await now.read_words()
    found, name = target_of(action, now.full_tree), quoted(target.name)
    if now.full_tree is None or found is None or not reads_as(found.label, target.label):
        return _gone(name, action, found)
    if _bearing(then, target.element) != _bearing(now.full_tree, found.element):
        return tr("{name} has changed", name=name)
    before, after = (
        set(map(legible_form, _prices(tree, target.element.box))) for tree in (then, now.full_tree)
    )
    return "" if before == after else tr("a price beside {name} has changed", name=name)


def _bearing(tree: Tree, word: Element) -> set[str]:
    """What says which thing a word acts on: the rest of its dialog, or else of its row."""
    in_dialog = word.parent != tree.words[0].parent
    texts = [e.text for e in tree.words if e.parent == word.parent and not e.is_stray] if in_dialog else []
    return {legible_form(without_clocks(text)) for text in texts or tree.context(word)}


def _tree_change(then: Tree, now: Tree, action: Action, target: Target | None) -> str:
    found = target_of(action, now)
    if target is None and found is not None:
        return tr("{name} has appeared there", name=quoted(found.name))
    if target is not None:
        name = quoted(target.name) if target.name else tr("the target")
        if found is None or not same_element(target, found):
            return _gone(name, action, found)
        a, b = target.element, found.element
        if (
            not isinstance(action, Type)
            and max(abs(p - q) for p, q in zip(a.box, b.box, strict=True)) > _DRIFT
        ):
            return tr("{name} has moved", name=name)
        if (a.enabled, a.checked) != (b.enabled, b.checked) or not same_context(target, found):
            return tr("{name} has changed", name=name)
        if _prices(then, a.box) != _prices(now, a.box):
            return tr("a price beside {name} has changed", name=name)
    return "" if labels_remain(then, now) else tr("the screen shows something else")


def _gone(name: str, action: Action, found: Target | None) -> str:
    gone = (
        tr("{name} no longer has the focus", name=name)
        if isinstance(action, Type)
        else tr("{name} is no longer there", name=name)
    )
    return (
        tr("{change}; now it is {name}", change=gone, name=quoted(found.name))
        if found and found.name
        else gone
    )


def _picture_change(cells: Cells, areas: list[Box], *, judge_all: bool) -> str:
    if any(changed_in(cells, area) for area in areas):
        return tr("the picture changed at the target")
    return tr("the screen shows something else") if judge_all and not picture_remains(cells) else ""


def _areas(observation: Observation, action: Action) -> list[Box]:
    """The parts of the picture that the action is aimed at."""
    target, ends = target_of(action, observation.tree), _around(action)
    return [target.element.box, *ends[1:]] if target else ends


def _around(action: Action) -> list[Box]:
    return list(map(around, points(action))) if isinstance(action, Press | Drag) else []


def _prices(tree: Tree, box: Box) -> set[str]:
    near = (e for e in tree.content if box.top - _NEAR < e.box.bottom and e.box.top < box.bottom + _NEAR)
    return {e.text for e in near if _MONEY.search(e.text)}


#: How long a target in a moving picture is watched.
_GLANCE = 0.4
#: Logging that took less than this is not worth a screenshot, which takes longer.
_PROMPT = 0.1


class Approval:
    """Follows one approved action until it is sent, and looks at the phone again whenever it must."""

    def __init__(
        self, device: Device, clock: Clock, mask: Mask, given_on: Observation, action: Action
    ) -> None:
        self._device = device
        self._clock = clock
        self._mask = mask
        self._given_on = given_on
        self._action = action
        self._checked_at = clock.now()
        #: The newest view, and the picture that showed when it was last checked.
        self.observation, self.frame = given_on, given_on.frame

    async def stale_reason(self) -> str:
        """Why it no longer holds, or nothing if it does."""
        action, changed = self._action, ""
        self.frame = await self._device.frame()
        if depends_on_screen(action) and not await looks_untouched(self.observation, action, self.frame):
            changed = await self._look_again()
            self.frame = self.observation.frame
        self._checked_at = self._clock.now()
        return changed

    async def still_valid(self) -> bool:
        """Whether the screen has stayed since `stale_reason`. Another writer can hold the log for seconds."""
        if not depends_on_screen(self._action):
            return True
        prompt = self._clock.now() - self._checked_at < _PROMPT
        if prompt and not self.frame.streamed:
            return True
        # Digits count only after a delay, or a countdown would void every approval.
        differs = has_moved if prompt else has_changed
        return not await differs(
            Settled(self.frame, self.observation.settled.moving), await self._device.frame()
        )

    async def _look_again(self) -> str:
        then, action = self._given_on, self._action
        if then.tree:  # A secret learnt since the view was taken must not count as a change on the screen.
            then = replace(then, tree=masked_tree(then.tree, self._mask))
        changed = await self._compare(then, Settled(self.frame, self.observation.settled.moving))
        if changed or not any(
            aims_into_motion(observation, action) for observation in (then, self.observation)
        ):
            return changed
        # One look may have met a moving target in passing.
        glance = await settle(self._device, self._clock, cap=_GLANCE)
        if glance.moving is None:  # It has ended, so it was no video, and what it did to the picture counts.
            then = replace(then, settled=Settled(then.frame))
            # A tree from a moving screen need not fit the picture that the action was aimed by.
            return await self._compare(then, glance) or await repainted(then, action, self.observation)
        return await self._compare(
            then, Settled(glance.frame, joined(glance.moving, self.observation.settled.moving))
        )

    async def _compare(self, then: Observation, settled: Settled) -> str:
        self.observation = await observe(self._device, self._clock, self._mask, settled)
        return await what_changed(then, self._action, self.observation)
