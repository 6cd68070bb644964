"""Encodes pictures for the log, paints parts of them out, and takes them out of stored prompts."""

import base64
import hashlib
import io
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image, ImageFilter

from console_app.config.pictures import BAD_PICTURE, load_picture
from console_app.config.settings import load_settings
from console_app.errors import LogFailed, TapdeckError
from tapdeck_agents.actions import SCALE
from tapdeck_agents.agent import Messages
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr

_THUMBNAIL = (128, 128)
_MOST_RECENT = 64
_STRIP = 128
_recent: dict[tuple[tuple[int, int], bytes, bool], dict[str, Any]] = {}


def picture_row(picture: Image.Image, *, streamed: bool = False) -> dict[str, Any]:
    """A run often comes back to a screen, and knowing it again takes a fraction of encoding it.

    A `streamed` picture is not looked for, since video seldom gives the very same pixels twice.
    """
    lossless = _lossless()
    if streamed:
        return _encoded(picture, lossless)
    key = picture.size, _digest(picture), lossless
    row = _recent.pop(key, None) or _encoded(picture, lossless)
    _recent[key] = row
    for old in list(_recent)[:-_MOST_RECENT]:
        _recent.pop(old, None)
    return row


def _digest(picture: Image.Image) -> bytes:
    """In strips, because one copy of the whole would take 15 MB and hold up every other thread."""
    digest = hashlib.sha256()
    for top in range(0, picture.height, _STRIP):
        digest.update(picture.crop((0, top, picture.width, top + _STRIP)).tobytes())
    return digest.digest()


def _lossless() -> bool:
    """Read each time, so that a change counts at once in every process. A damaged file loses no picture."""
    try:
        return load_settings().lossless_pictures
    except TapdeckError:
        return False


def _encoded(picture: Image.Image, lossless: bool) -> dict[str, Any]:
    data = _webp(picture, lossless=lossless)
    return {
        "hash": hashlib.sha256(data).hexdigest(),
        "width": picture.width,
        "height": picture.height,
        "thumbnail": thumbnail_of(picture),
        "data": data,
    }


def thumbnail_of(picture: Image.Image) -> bytes:
    small = picture.reduce(max(1, max(picture.size) // 256))
    small.thumbnail(_THUMBNAIL)
    return _webp(small)


def read_picture(data: bytes) -> Image.Image:
    try:
        return load_picture(data)
    except (*BAD_PICTURE, TypeError) as error:
        raise LogFailed(
            tr("A picture in the log is damaged. Delete its session, or record it again.")
        ) from error


def without_pictures(prompt: Messages) -> Messages:
    """Each picture becomes its size and hash: it is a scaled copy of a screen that the log already holds."""

    def stripped(part: dict[str, Any]) -> dict[str, Any]:
        header, comma, encoded = part.get("image_url", {}).get("url", "").partition(";base64,")
        if not comma:
            return part
        data = base64.b64decode(encoded)
        width, height = Image.open(io.BytesIO(data)).size
        url = f"{header.replace('data:', 'sent:')};{width}x{height};sha256={hashlib.sha256(data).hexdigest()}"
        return {**part, "image_url": {**part["image_url"], "url": url}}

    return [
        {**m, "content": list(map(stripped, m["content"]))} if isinstance(m["content"], list) else m
        for m in prompt
    ]


def _webp(picture: Image.Image, *, lossless: bool = False) -> bytes:
    encoded = io.BytesIO()
    # Without loss, quality is the effort spent on making it small.
    picture.save(encoded, "WEBP", lossless=lossless, quality=10 if lossless else 75, method=1)
    return encoded.getvalue()


#: A grey that no app is likely to fill anything with, so that it can be told from the app's own.
PAINT = (124, 112, 141)
#: With more of a picture painted than this share, the rest says nothing about the screen.
MOST_PAINTED = 0.9
#: Letters can reach a little beyond their element.
_MARGIN = 3


def painted(picture: Image.Image, boxes: Iterable[Box]) -> Image.Image:
    """A copy."""
    picture, (width, height) = picture.copy(), picture.size
    for box in boxes:
        left = math.floor((box.left - _MARGIN) * width / SCALE)
        top = math.floor((box.top - _MARGIN) * height / SCALE)
        right = math.ceil((box.right + _MARGIN) * width / SCALE)
        bottom = math.ceil((box.bottom + _MARGIN) * height / SCALE)
        picture.paste(PAINT, (max(0, left), max(0, top), min(width, right), min(height, bottom)))
    return picture


def painted_alike(one: Image.Image, other: Image.Image) -> tuple[Image.Image, Image.Image, float]:
    """Both, painted wherever either is, so that they can be compared, and the share that is painted."""
    size = min(one.size, other.size)
    size = max(1, size[0] // 3), max(1, size[1] // 3)
    found = Image.fromarray(np.maximum(_paint_in(one, size), _paint_in(other, size)))
    # Specks of that colour are not paint, and compression blurs the paint's edges.
    found = found.filter(ImageFilter.MinFilter(3)).filter(ImageFilter.MaxFilter(7))
    one, other = one.copy(), other.copy()
    for picture in (one, other):
        picture.paste(PAINT, mask=found.resize(picture.size, Image.Resampling.NEAREST))
    return one, other, float(np.asarray(found).mean() / 255)


def is_painted_over(picture: Image.Image) -> bool:
    """Whether so much is painted that the rest says nothing about the screen."""
    return bool(_paint_in(picture, (60, 60)).mean() / 255 > MOST_PAINTED)


def _paint_in(picture: Image.Image, size: tuple[int, int]) -> np.ndarray:
    pixels = np.asarray(picture.convert("RGB").resize(size, Image.Resampling.NEAREST), np.int16)
    return np.where(np.abs(pixels - PAINT).max(axis=2) <= 5, 255, 0).astype(np.uint8)
