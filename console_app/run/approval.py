"""Follows one approval from the decision to the touch, looking at the phone again whenever it must."""

from dataclasses import replace

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.device.motion import joined
from console_app.run import recheck
from console_app.run.looking import View, look
from console_app.run.settling import Settled, has_changed, has_moved, settle
from console_app.store.masking import Mask, masked_tree
from tapdeck_agents.actions import Action

#: How long a target in a moving picture is watched.
_GLANCE = 0.4
#: Logging that took less than this is not worth a screenshot, which takes longer.
_PROMPT = 0.1


class Approval:
    def __init__(self, device: Device, clock: Clock, mask: Mask, given_on: View, action: Action) -> None:
        self._device = device
        self._clock = clock
        self._mask = mask
        self._given_on = given_on
        self._action = action
        self._checked_at = clock.now()
        #: The newest view, and the picture that showed when it was last checked.
        self.view, self.frame = given_on, given_on.frame

    async def void(self) -> str:
        """Why it no longer holds, or nothing if it does."""
        action, changed = self._action, ""
        self.frame = await self._device.frame()
        if recheck.depends_on_screen(action) and not await recheck.looks_untouched(
            self.view, action, self.frame
        ):
            changed = await self._look_again()
            self.frame = self.view.frame
        self._checked_at = self._clock.now()
        return changed

    async def outlasted_logging(self) -> bool:
        """Whether the screen has stayed since `void`. Another writer can hold the log for seconds."""
        if not recheck.depends_on_screen(self._action):
            return True
        prompt = self._clock.now() - self._checked_at < _PROMPT
        if prompt and not self.frame.streamed:
            return True
        # Digits count only after a delay, or a countdown would void every approval.
        differs = has_moved if prompt else has_changed
        return not await differs(Settled(self.frame, self.view.settled.moving), await self._device.frame())

    async def _look_again(self) -> str:
        then, action = self._given_on, self._action
        if then.tree:  # A secret learnt since the view was taken must not count as a change on the screen.
            then = replace(then, tree=masked_tree(then.tree, self._mask))
        changed = await self._compare(then, Settled(self.frame, self.view.settled.moving))
        if changed or not any(recheck.aims_into_motion(view, action) for view in (then, self.view)):
            return changed
        # One look may have met a moving target in passing.
        glance = await settle(self._device, self._clock, cap=_GLANCE)
        if glance.moving is None:  # It has ended, so it was no video, and what it did to the picture counts.
            then = replace(then, settled=Settled(then.frame))
            # A tree from a moving screen need not fit the picture that the action was aimed by.
            return await self._compare(then, glance) or await recheck.repainted(then, action, self.view)
        return await self._compare(
            then, Settled(glance.frame, joined(glance.moving, self.view.settled.moving))
        )

    async def _compare(self, then: View, settled: Settled) -> str:
        self.view = await look(self._device, self._clock, self._mask, settled)
        return await recheck.what_changed(then, self._action, self.view)
