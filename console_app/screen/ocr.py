"""Reads lines of text from a picture, with rapidocr and the models in its wheel. Every call blocks."""

import logging
import math
import os
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from PIL import Image

from console_app.config.logs import LOG
from tapdeck_agents.actions import SCALE
from tapdeck_agents.elements import EMOJI, Box
from tapdeck_agents.language import tr

SWITCH = "TAPDECK_OCR"
WHOLE = Box(0, 0, SCALE, SCALE)

Pixels = NDArray[np.uint8]
#: Left, top, right and bottom.
_Edges = tuple[int, int, int, int]

_MODELS = ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")
_THREADS = min(4, os.cpu_count() or 1)
#: Lines are found in a copy of so many pixels, and read from one of at most so many.
_FINDING, _READING = 450_000, 2_600_000
#: A digit that is less sure than this is read again at another size.
_SURE_DIGIT = 0.995
_LEAST_DIGIT = 0.8
#: Levels of 255.
_INK, _CHANGE, _FLAT = 40, 20, 6
#: In the 0 to 1000 space: how much is read above and below a change, or a point.
_REACH = 30
_SCRIPTS = regex.compile(r"[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Common}\p{Inherited}]*")
_LOADING = threading.Lock()


class Line(NamedTuple):
    """Words that stand together on one line."""

    box: Box
    text: str
    #: For each character, from 0 to 1.
    confidences: tuple[float, ...]


def can_read(text: str) -> bool:
    """The model knows Latin letters, Chinese and Japanese. It makes nonsense of Korean or Cyrillic."""
    return bool(_SCRIPTS.fullmatch(text)) and not EMOJI.search(text)


def is_off() -> bool:
    return os.environ.get(SWITCH, "").casefold() == "off"


def problem() -> str:
    """Why no text can be read, or nothing if it can. It loads the engine."""
    if is_off():
        return tr("{name} is set to off", name=SWITCH)
    with _LOADING:
        engine = _load()
    return engine if isinstance(engine, str) else ""


class _Options(dict[str, Any]):
    """rapidocr reads its options both as keys and as attributes."""

    def __getattr__(self, name: str) -> Any:
        return self.get(name)


class _Engine:
    def __init__(self) -> None:
        import cv2
        import onnxruntime
        import rapidocr
        from rapidocr.ch_ppocr_det import TextDetector
        from rapidocr.ch_ppocr_rec import TextRecInput, TextRecognizer

        def options(model: str, threads: int, **more: object) -> _Options:
            """With a session of our own, rapidocr never looks for a model to download."""
            tuning = onnxruntime.SessionOptions()
            tuning.intra_op_num_threads, tuning.enable_cpu_mem_arena = threads, False
            tuning.add_session_config_entry("session.intra_op.allow_spinning", "0")
            path = Path(rapidocr.__file__).parent / "models" / model
            session = onnxruntime.InferenceSession(path.read_bytes(), tuning, ["CPUExecutionProvider"])
            return _Options(engine_type=rapidocr.EngineType.ONNXRUNTIME, session=session, **more)

        onnxruntime.disable_telemetry_events()
        logging.getLogger("RapidOCR").disabled = True
        cv2.setNumThreads(0)
        self._detector = TextDetector(
            options(_MODELS[0], _THREADS, limit_type="max", limit_side_len=math.inf)
        )
        # Its default pads every line to 320 pixels, which triples the time for a short label.
        self._recognizer = TextRecognizer(
            options(_MODELS[1], 1, lang_type="ch", rec_batch_num=1, rec_img_shape=[3, 48, 48])
        )
        self._input = TextRecInput
        self.pool = ThreadPoolExecutor(_THREADS, "tapdeck-ocr")

    def detect(self, picture: Image.Image, scale: float) -> list[_Edges]:
        width, height = (max(32, round(side * scale / 32) * 32) for side in picture.size)
        found = self._detector(np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR)))
        grow = np.array([picture.width / width, picture.height / height])
        corners = [] if found.boxes is None else found.boxes * grow
        return [(*map(math.floor, c.min(axis=0)), *map(math.ceil, c.max(axis=0))) for c in corners]

    def recognize(self, pixels: Pixels) -> tuple[str, tuple[float, ...]]:
        read = self._recognizer(self._input(pixels, return_word_box=True))
        text = read.txts[0]
        return text, tuple(read.word_results[0].confs) if text else ()


@cache
def _load() -> _Engine | str:
    try:
        return _Engine()
    except Exception as error:  # A missing library, a processor that is too old, a damaged model.
        LOG.debug("the OCR engine did not load", exc_info=True)
        return tr("its engine did not load ({error})", error=str(error).partition("\n")[0])


class TextReader:
    """Reads a phone's screens one after another, and of each only the rows that have changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        #: What each row of pixels showed when it was read.
        self._shown: Pixels | None = None
        self._regions: Sequence[Box] = ()
        self._lines: list[Line] = []

    def read(self, picture: Image.Image, regions: Sequence[Box] = (WHOLE,)) -> list[Line]:
        """Call `problem` first."""
        picture = _for_reading(picture)
        # In colour, since blue on black or red on green is all one grey.
        shown = np.array(picture.reduce(max(1, min(picture.size) // 480)))
        with self._lock:
            if self._shown is None or self._shown.shape != shown.shape or self._regions != regions:
                kept, bands = [], [WHOLE]
            else:
                changed = (np.abs(shown.astype(np.int16) - self._shown) > _CHANGE).any(axis=(1, 2))
                bands = _bands(np.flatnonzero(changed) * SCALE / len(shown), self._lines)
                kept = [one for one in self._lines if not any(b.contains(*one.box.centre) for b in bands)]
                rows = (np.arange(len(shown)) + 0.5) * SCALE / len(shown)
                old = ~np.any([(b.top <= rows) & (rows <= b.bottom) for b in bands] or [rows < 0], axis=0)
                shown[old] = self._shown[old]
            parts = [band.intersection(region) for band in bands for region in regions]
            lines = sorted([*kept, *_read(picture, parts)], key=lambda line: line.box.top)
            self._shown, self._regions, self._lines = shown, regions, lines
            return lines


def read_at(picture: Image.Image, x: float, y: float) -> list[Line]:
    """Only the line at a point. Call `problem` first."""
    return _read(_for_reading(picture), [WHOLE.intersection(Box(0, y - 1, SCALE, y + 1))], (x, y))


def _for_reading(picture: Image.Image) -> Image.Image:
    scale = math.sqrt(_READING / (picture.width * picture.height))
    return (
        picture
        if scale >= 1
        else picture.resize((round(picture.width * scale), round(picture.height * scale)))
    )


def _bands(rows: NDArray[np.float64], lines: Sequence[Line]) -> list[Box]:
    """Strips across the screen that hold those rows, and cut through none of the lines."""
    bands = []
    for run in np.split(rows, np.flatnonzero(np.diff(rows) > 4 * _REACH) + 1) if len(rows) else ():
        band = Box(0, run[0] - _REACH / 2, SCALE, run[-1] + _REACH / 2)
        for line in lines:
            band = band.union(line.box) if band.intersection(line.box).share else band
        bands.append(WHOLE.intersection(band))
    merged: list[Box] = []
    for band in bands:
        merged.append(merged.pop().union(band) if merged and merged[-1].bottom >= band.top else band)
    return merged


def _read(picture: Image.Image, parts: Sequence[Box], point: tuple[float, float] | None = None) -> list[Line]:
    engine = _load()
    assert isinstance(engine, _Engine)
    pixels, scale = np.asarray(picture), math.sqrt(_FINDING / (picture.width * picture.height))
    sides = picture.size * 2
    found: dict[Box, _Edges] = {}
    for part in (part for part in parts if part.share):
        around = WHOLE.intersection(part._replace(top=part.top - _REACH, bottom=part.bottom + _REACH))
        x, y, right, bottom = (round(edge * side / SCALE) for edge, side in zip(around, sides, strict=True))
        if right - x < 8 or bottom - y < 8:
            continue
        for a, b, c, d in engine.detect(picture.crop((x, y, right, bottom)), scale):
            for edges in _pieces(pixels, (x + a, y + b, min(right, x + c), min(bottom, y + d))):
                box = Box(*(round(edge * SCALE / side, 2) for edge, side in zip(edges, sides, strict=True)))
                wanted = box.contains(*point) if point else part.contains(*box.centre)
                if wanted and not any(other.encloses(box) for other in found):
                    found[box] = edges

    def recognize(box: Box) -> Line:
        left, top, right, bottom = found[box]
        text, confidences = _with_checked_digits(engine, pixels[top:bottom, left:right])
        if _numbers(text) and is_cut(pixels, found[box]):
            confidences = _without_digits(text, confidences)
        return Line(box, text, confidences)

    return list(engine.pool.map(recognize, found))


def _pieces(pixels: Pixels, edges: _Edges) -> Iterator[_Edges]:
    """The detector joins neighbouring tabs, and a label with its icon. A wide gap parts them again."""
    left, top, right, bottom = edges
    height = bottom - top
    if min(height, right - left) < 4:
        return
    middle = pixels[top + height // 5 : bottom - height // 5, left:right]
    columns = np.flatnonzero((np.abs(middle - np.median(middle, axis=(0, 1))) > _INK).any(axis=(0, 2)))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 0.62 * height) + 1)
    # Buttons space out single characters: "登 录".
    if len(runs) < 2 or (all(np.ptp(run) < height for run in runs[:3]) and len(runs) == 2):
        yield edges
        return
    for run in runs:
        yield (
            max(left, left + int(run[0]) - height // 4),
            top,
            min(right, left + int(run[-1]) + height // 4),
            bottom,
        )


def is_cut(pixels: Pixels, edges: _Edges) -> bool:
    """Whether a line runs under a bar or off the screen. The top half of a 3 reads as a 2."""
    left, top, right, bottom = edges
    line = pixels[top:bottom, left:right].astype(np.int16)
    printed = np.ptp(line, axis=1).max(axis=1) > _INK
    if not printed.any():
        return False
    first, last = np.flatnonzero(printed)[[0, -1]]
    height, width = pixels.shape[:2]
    sides = [column for column, at_edge in ((0, left == 0), (-1, right == width)) if at_edge]
    if any(np.ptp(line[:, column], axis=0).max() > _INK for column in sides):
        return True

    def is_bar(inner: int, outer: int) -> bool:
        """Strokes, and right beyond them a plain row that is of another colour than their paper."""
        paper = line[inner, 0]
        strokes = np.count_nonzero(np.diff(np.abs(line[inner] - paper).max(axis=1) > _INK)) // 2
        other = np.abs(line[outer] - paper).max(axis=1).min() > _FLAT
        return bool(strokes > 1 and other and np.ptp(line[outer], axis=0).max() <= 2 * _FLAT)

    rows = ((first + 1, first - 2), (last - 1, last + 2))
    barred = last > first and any(is_bar(inner, outer) for inner, outer in rows if 0 <= outer < len(line))
    return bool(barred or top + first == 0 or top + last == height - 1)


def _with_checked_digits(engine: _Engine, pixels: Pixels) -> tuple[str, tuple[float, ...]]:
    """A misread digit makes another number, so one that is in doubt counts for nothing."""
    text, confidences = engine.recognize(pixels)
    least = min((sure for char, sure in zip(text, confidences, strict=True) if char.isdigit()), default=1)
    if least >= _SURE_DIGIT:
        return text, confidences
    if least >= _LEAST_DIGIT:
        margin = len(pixels) // 6
        again, _ = engine.recognize(np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)), "edge"))
        if _numbers(again) == _numbers(text):
            return text, confidences
    return text, _without_digits(text, confidences)


def _without_digits(text: str, confidences: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(0.0 if char.isdigit() else sure for char, sure in zip(text, confidences, strict=True))


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+(?:[.,]\d+)*", text)
