"""The settings of a phone that a flow may change. Each change is put back when the session ends."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from console_app.errors import ActionFailed
from tapdeck_agents.language import tr

Mode = Literal["airplane", "dark"]


class PhoneState:
    """As it is, it stands for a phone that can do none of this. Methods raise ActionFailed with the cause."""

    #: The cases that run in a fixed order build on each other, so nothing is put back between them.
    kept = False

    async def is_on(self, mode: Mode) -> bool:
        raise _simulated()

    async def switch(self, mode: Mode, on: bool) -> None:
        raise _simulated()

    async def set_orientation(self, turns: int) -> None:
        """In quarter turns from upright, as Android counts them."""
        raise _simulated()

    async def set_location(self, latitude: float, longitude: float) -> None:
        raise _simulated()

    async def add_media(self, file: Path) -> None:
        """Put a picture or a video in the gallery."""
        raise _simulated()

    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        """As `AppManager.set_permissions`."""
        raise _simulated()

    async def remember_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        """Before `AppManager.set_permissions`, so that what it changes is put back."""

    async def put_back(self) -> str:
        """Undo every change. It never raises, but says what is left, if anything is."""
        return ""


def _simulated() -> ActionFailed:
    return ActionFailed(tr("This phone is simulated, and cannot do that. Use a real phone or an emulator."))
