"""Sizes a screen's picture for a model, and turns it into the part of a message that carries it."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PIL import Image

Size = tuple[int, int]


class SentPicture(NamedTuple):
    """A picture as it was sent to a model."""

    url: str
    size: Size

    def part(self) -> dict[str, Any]:
        return {"type": "image_url", "image_url": {"url": self.url}}


@dataclass(frozen=True)
class Sizing:
    """The size and the format of the pictures that a family is sent."""

    multiple: int = 1
    fewest_pixels: int = 0
    most_pixels: float = math.inf
    longest_side: float = math.inf
    #: The longest side where the user names none.
    usual_side: float = math.inf
    resample: Image.Resampling = Image.Resampling.BILINEAR
    #: Of a JPEG. None is a PNG.
    quality: int | None = 88

    def fit(self, size: Size, longest_side: int = 0) -> Size:
        """With patches this is Qwen's smart_resize, so a server with the same bounds changes nothing."""
        area, limit = size[0] * size[1], min(longest_side or self.usual_side, self.longest_side)
        width, height = (max(1, round(side / self.multiple)) * self.multiple for side in size)
        if max(width, height) > limit or width * height > self.most_pixels:
            scale = min(1, limit / max(size), math.sqrt(self.most_pixels / area)) / self.multiple
            # The millionth keeps 1119.9999999 from losing a patch.
            width, height = (max(1, math.floor(side * scale + 1e-6)) * self.multiple for side in size)
        if width * height < self.fewest_pixels:
            scale = math.sqrt(self.fewest_pixels / area) / self.multiple
            width, height = (math.ceil(side * scale) * self.multiple for side in size)
        return width, height

    def scaled(self, picture: Image.Image, longest_side: int = 0) -> Image.Image:
        return resized(picture, self.fit(picture.size, longest_side), self.resample)

    def encode(self, picture: Image.Image) -> SentPicture:
        encoded, kind = io.BytesIO(), "png" if self.quality is None else "jpeg"
        picture.save(encoded, kind, quality=self.quality)
        data = base64.b64encode(encoded.getvalue()).decode()
        return SentPicture(f"data:image/{kind};base64,{data}", picture.size)


def _patches(side: int, most: int, longest_side: float = math.inf) -> Sizing:
    """For answers in pixels, where a server that resized the picture again would shift every tap.

    llama.cpp advises a least size of 1,024 patches, and enlarges to that.
    """
    return Sizing(
        side, 1024 * side**2, most * side**2, longest_side, resample=Image.Resampling.BICUBIC, quality=None
    )


FULL_SIZE = Sizing(resample=Image.Resampling.BICUBIC, quality=None)
#: llama.cpp shrinks a picture of more than 4,096 patches.
PATCHES_OF_28, PATCHES_OF_32 = _patches(28, 4096), _patches(32, 4096)
#: DashScope shrinks one of more than 1,280, and Claude one that is longer than 1,568 pixels.
FEW_PATCHES_OF_28 = _patches(28, 1280, 1568)


def resized(
    picture: Image.Image, size: Size, resample: Image.Resampling = Image.Resampling.BILINEAR
) -> Image.Image:
    """Always a copy, so it may be drawn on."""
    return picture.resize(size, resample).convert("RGB")


def side_by_side(pictures: Sequence[Image.Image]) -> Image.Image:
    """One picture of several, from left to right, with a black bar between each two."""
    bar = 24
    width, height = sum(one.width + bar for one in pictures) - bar, max(one.height for one in pictures)
    joined, left = Image.new("RGB", (width, height)), 0
    for picture in pictures:
        joined.paste(picture, (left, 0))
        left += picture.width + bar
    return joined
