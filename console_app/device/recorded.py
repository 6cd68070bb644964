"""A phone made of recorded screenshots. A benchmark's own rules say where each action leads."""

import asyncio
import contextlib
import math
from abc import ABC, abstractmethod
from pathlib import Path

from PIL import Image

from console_app.config.pictures import BAD_PICTURE, load_picture, open_picture
from console_app.device.app_names import standing_in
from console_app.device.base import App, Device, Inspection, Phase
from console_app.errors import BadInput
from console_app.screen.frames import Frame, StillFrame
from tapdeck_agents.actions import Action, Flick, Key, Open, Swipe, Tap, Type
from tapdeck_agents.language import tr
from tapdeck_agents.pictures import Size

#: A finger that moves less than this has tapped.
_SLOP = 20
_BLANK = (108, 237)


class Walk(ABC):
    """One way through the screens."""

    #: The screen that it is on.
    place: str
    #: The benchmark takes no more actions.
    over = False

    @abstractmethod
    def picture(self) -> Path | None:
        """None shows a blank. Raises BadInput if there should be one."""

    @abstractmethod
    def act(self, action: Action | None, size: Size | None) -> str:
        """Returns a note for the log. No action is an unreadable reply; `size` is the picture's."""


class RecordedScreens(Device):
    """Raises BadInput for a picture that is missing or damaged."""

    instant = True
    #: The screen that the next action must lead to, where that is known beforehand.
    ahead: Frame | None = None

    def __init__(self, serial: str, name: str, walk: Walk) -> None:
        super().__init__(serial, name)
        self.walk = walk
        self._shown: tuple[str, Frame] | None = None
        self._size: Size | None = None
        self._down = (0, 0)

    @property
    def mode(self) -> str:
        return tr("recorded screens")

    async def frame(self, *, fresh: bool = False) -> Frame:
        if self._shown is None or self._shown[0] != self.walk.place:
            place, path = self.walk.place, self.walk.picture()
            picture = await asyncio.to_thread(read_still, path) if path else Image.new("RGB", _BLANK)
            self._shown, self._size = (place, StillFrame(picture)), picture.size if path else None
            self.feed.publish(self._shown[1])
        return self._shown[1]

    async def inspect(self) -> Inspection:
        return Inspection(no_tree=tr("recorded screens have none"), hollow=True)

    async def foreground(self) -> str:
        return ""

    async def take(self, action: Action | None) -> str:
        await self.frame()
        if isinstance(action, Open) and all(app.name != action.app for app in self.stand_ins):
            meant = standing_in(self.stand_ins, action.app)
            action = Open(meant.name) if meant else action
        note = "" if self.walk.over else self.walk.act(action, self._size)
        if not self.walk.over:
            await self.frame()
        return note

    async def touch(self, phase: Phase, x: int, y: int, *, landscape: bool) -> None:
        if phase == "down":
            self._down = (x, y)
        elif phase == "up":
            still = math.dist(self._down, (x, y)) < _SLOP
            await self.take(Tap(*self._down) if still else Swipe(*self._down, x, y))

    async def scroll(self, x: int, y: int, right: float, up: float) -> None:
        await self.take(Flick(("down" if up > 0 else "up") if up else "left" if right > 0 else "right"))

    async def press(self, key: str) -> None:
        await self.take(Key(key))

    async def paste(self, text: str) -> bool:
        await self.take(Type(text))
        return True

    async def type_keys(self, text: str) -> None:
        await self.take(Type(text))

    async def apps(self, *, refresh: bool = False) -> list[App]:
        return []

    async def launch(self, package: str) -> None:
        await self.take(Open(package))

    async def close(self) -> None:
        return


def is_blank(logged: bytes) -> bool:
    """Whether it only stood in for a picture that a graph came without."""
    with contextlib.suppress(*BAD_PICTURE), open_picture(logged) as picture:
        return picture.size == _BLANK
    return False


def read_still(path: Path) -> Image.Image:
    try:
        return load_picture(path)
    except BAD_PICTURE as error:
        raise BadInput(
            tr("{path} cannot be read as a picture ({error}). Replace it.", path=path, error=error)
        ) from error
