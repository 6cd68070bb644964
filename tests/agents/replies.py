"""Reads replies for tests, and takes apart the requests that a model was sent."""

import base64
import io

from PIL import Image

from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.dialects import DIALECTS

SENT = (1080, 2400)
INVALID = {"kind": "invalid"}


def read(dialect, reply, sent=SENT, screen=None):
    try:
        return to_json(DIALECTS[dialect].read(reply, sent, screen).action)
    except InvalidAction:
        return INVALID


def agrees(got, expected):
    """Equal, but for one unit in each coordinate."""
    return got.keys() == expected.keys() and all(
        abs(got[name] - value) <= 1 if name in ("x", "y", "x2", "y2") else got[name] == value
        for name, value in expected.items()
    )


def _parts(messages):
    for message in messages:
        content = message["content"]
        yield from [{"text": content}] if isinstance(content, str) else content


def words(messages):
    return "\n".join(part["text"] for part in _parts(messages) if "text" in part)


def pictures(messages):
    urls = (part["image_url"]["url"] for part in _parts(messages) if "image_url" in part)
    return [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]
