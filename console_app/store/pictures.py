"""Encodes pictures for the log, and takes them out of the prompts it stores."""

import base64
import hashlib
import io
from typing import Any

from PIL import Image

from console_app.config.pictures import BAD_PICTURE, load_picture
from console_app.config.settings import load_settings
from console_app.errors import LogFailed, TapdeckError
from tapdeck_agents.agent import Messages
from tapdeck_agents.language import tr

_THUMBNAIL = (128, 128)
_MOST_RECENT = 64
_STRIP = 128
_recent: dict[tuple[tuple[int, int], bytes, bool], dict[str, Any]] = {}


def picture_row(picture: Image.Image) -> dict[str, Any]:
    """A run often comes back to a screen, and knowing it again takes a fraction of encoding it."""
    lossless = _lossless()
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
    small = picture.reduce(max(1, max(picture.size) // 256))
    small.thumbnail(_THUMBNAIL)
    return {
        "hash": hashlib.sha256(data).hexdigest(),
        "width": picture.width,
        "height": picture.height,
        "thumbnail": _webp(small),
        "data": data,
    }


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
