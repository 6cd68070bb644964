"""Turns a screen's picture into the part of a message that carries it."""

from __future__ import annotations

import base64
import io
from typing import Any, NamedTuple

from PIL import Image


class SentPicture(NamedTuple):
    url: str
    size: tuple[int, int]

    def part(self) -> dict[str, Any]:
        return {"type": "image_url", "image_url": {"url": self.url}}


def prepare(picture: Image.Image, longest_side: int) -> SentPicture:
    scale = longest_side / max(picture.size)
    if scale < 1:
        size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
        picture = picture.resize(size, Image.Resampling.BILINEAR)
    encoded = io.BytesIO()
    picture.convert("RGB").save(encoded, "JPEG", quality=88)
    return SentPicture(
        "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode(), picture.size
    )
