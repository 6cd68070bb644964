"""Finds fonts, breaks text into lines that fit, and renders each line once."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from console_app.device.practice.views import Label, line_height

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Pillow looks for these names in the font folders of Windows, macOS and Linux.
# The number picks a face from a collection.
_REGULAR = (("Inter-Regular", 0), ("segoeui.ttf", 0), ("Helvetica.ttc", 0), ("DejaVuSans.ttf", 0))
_BOLD = (("Inter-SemiBold", 0), ("seguisb.ttf", 0), ("Helvetica.ttc", 1), ("DejaVuSans-Bold.ttf", 0))
_CHINESE = (
    ("NotoSansCJK-Regular.ttc", 2),
    ("msyh.ttc", 0),
    ("simsun.ttc", 0),
    ("PingFang.ttc", 0),
    ("Hiragino Sans GB.ttc", 0),
    ("STHeiti Light.ttc", 0),
    ("wqy-microhei.ttc", 0),
    ("DroidSansFallbackFull.ttf", 0),
)
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
#: More characters than a line can show, so that a huge paste is no slower to draw than a short one.
_PER_LINE = 120


def fit(label: Label) -> list[str]:
    """The lines to show. An ellipsis marks a cut, except in a field, which shows the end of its text."""
    most = _PER_LINE * label.lines
    text = label.text[-most:] if label.editing else label.text[:most]
    text = _CONTROL.sub("□", text.replace("\r\n", "\n").replace("\t", " "))
    if label.lines == 1:
        text = text.replace("\n", " ")
        if label.editing:
            return [_wrap(text[::-1], label, words=False)[0][::-1]]
    lines = [line for part in text.split("\n") for line in _wrap(part, label, words=label.lines > 1)]
    if label.editing:
        return lines[-label.lines :]
    if len(lines) > label.lines:
        lines[label.lines - 1] = _wrap("…" + lines[label.lines - 1], label, words=False)[0][1:].rstrip() + "…"
    return lines[: label.lines]


@lru_cache(maxsize=512)
def line_mask(text: str, size: int, bold: bool) -> Image.Image:
    if not _face(_BOLD if bold else _REGULAR):
        text = text.replace("•", "*").replace("×", "x")  # Pillow's own font has neither.
    runs = [(run, _font(size, bold, bool(_CJK.match(run)))) for run in re.split(f"({_CJK.pattern}+)", text)]
    mask = Image.new("L", (ceil(sum(font.getlength(run) for run, font in runs)) + 2, line_height(size)))
    pen, left = ImageDraw.Draw(mask), 0.0
    for run, font in runs:
        pen.text((left, round(size * 1.04)), run, fill=255, font=font, anchor="ls")
        left += font.getlength(run)
    return mask


def _wrap(text: str, label: Label, *, words: bool) -> list[str]:
    lines, start, used = [], 0, 0.0
    for index, char in enumerate(text):
        used += _advance(char, label.size, label.bold)
        if used > label.box.width and index > start:
            end = (text.rfind(" ", start, index + 1) + 1 if words else 0) or index
            lines.append(text[start:end])
            start, used = end, sum(_advance(c, label.size, label.bold) for c in text[end : index + 1])
    return [*lines, text[start:]]


@lru_cache(maxsize=8192)
def _advance(char: str, size: int, bold: bool) -> float:
    return _font(size, bold, bool(_CJK.match(char))).getlength(char)


@cache
def _font(size: int, bold: bool, chinese: bool) -> Font:
    face = _face((_CHINESE if chinese else ()) + (_BOLD if bold else _REGULAR))
    return face.font_variant(size=size) if face else ImageFont.load_default(size)


@cache
def _face(candidates: tuple[tuple[str, int], ...]) -> ImageFont.FreeTypeFont | None:
    for name, index in candidates:
        with suppress(OSError):
            return ImageFont.truetype(name, index=index)
    return None
