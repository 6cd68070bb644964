"""What an agent sees: a picture, the foreground app, and the elements if the phone gave any."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

    from tapdeck_agents.tree import Tree


@dataclass(frozen=True)
class Screen:
    picture: Image
    #: The foreground package, or "" when it is not known.
    app: str = ""
    tree: Tree | None = None
