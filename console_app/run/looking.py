"""Looks at the phone: a picture and a tree that belong together."""

import asyncio
from dataclasses import dataclass

from console_app.clock import Clock
from console_app.device.base import Device, Inspection
from console_app.device.frames import Frame
from console_app.run.settling import Settled, has_moved, settle
from console_app.store.masking import Mask, masked_tree
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen
from tapdeck_agents.tree import Tree

_ATTEMPTS = 3


@dataclass(frozen=True, eq=False)
class View:
    settled: Settled
    app: str = ""
    tree: Tree | None = None
    #: Why there is no tree.
    no_tree: str = ""
    toasts: tuple[str, ...] = ()

    @property
    def frame(self) -> Frame:
        return self.settled.frame

    async def screen(self) -> Screen:
        return Screen(await asyncio.to_thread(self.frame.picture), self.app, self.tree)


async def look(device: Device, clock: Clock, mask: Mask, settled: Settled | None = None) -> View:
    settled = settled or Settled(await device.frame())
    for attempts_left in reversed(range(_ATTEMPTS)):
        found = await device.inspect()
        frame = await device.frame()
        if not attempts_left or not await has_moved(settled, frame):
            break
        settled = await settle(device, clock)
    return view_of(Settled(frame, settled.moving), found, mask)


def view_of(settled: Settled, found: Inspection, mask: Mask) -> View:
    toasts = tuple(map(mask, found.toasts))
    if found.tree is None:
        return View(settled, found.app, None, found.no_tree, toasts)
    if (found.tree.size[0] > found.tree.size[1]) != settled.frame.landscape:
        return View(settled, found.app, None, tr("the screen rotated while its UI tree was read"), toasts)
    return View(settled, found.app, masked_tree(found.tree, mask), "", toasts)
