"""What is kept of a target when a step is recorded, and its form as JSON data."""

import base64
import io
import json
import struct
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from console_app.config.validation import fault_words
from console_app.screen.healing.controls import ControlIndex, Landmarks, Traits, landmarks, words_beside
from console_app.screen.healing.patches import LARGEST_PATCH, THUMBNAIL, GreyScreen, is_flat, repeats
from tapdeck_agents.actions import SCALE, Point
from tapdeck_agents.elements import Box
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen

VERSION = 2
_LONGEST_SIDE = 20_000
_LONGEST_TEXT = 300
_LONGEST_LIST = 200
_LONGEST_PICTURE = 20_000
_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


@dataclass(frozen=True)
class Fingerprint:
    """What a target looked like when its step was recorded, in the tree and in the picture."""

    app: str
    #: The screen in pixels.
    size: tuple[int, int]
    point: Point
    box: Box
    #: None when there was no tree, or nothing in it at the point.
    element: Traits | None
    screen: Landmarks | None
    #: A grey PNG of the target, and where it was cut.
    patch: bytes
    patch_box: Box
    #: The same picture was elsewhere on the screen too.
    patch_repeats: bool
    #: A grey PNG of the whole screen, too coarse to read.
    thumbnail: bytes
    #: For a target with no name on a screen with no tree: the words on its line.
    beside: str = ""

    @property
    def name(self) -> str:
        x, y = self.point
        return self.element.name if self.element else tr("the target at ({x}, {y})", x=x, y=y)

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.patch))

    def overview(self) -> Image.Image:
        return Image.open(io.BytesIO(self.thumbnail))


def capture(screen: Screen, point: Point) -> Fingerprint:
    canvas = GreyScreen(screen)
    index = ControlIndex(screen.tree) if screen.tree else None
    control = index.at(*point) if index else None
    patch = canvas.within(control.face.box) if control else canvas.around(point)
    return Fingerprint(
        app=screen.app,
        size=screen.picture.size,
        point=point,
        box=control.element.box if control else patch.area,
        element=control.traits if control else None,
        screen=landmarks(index, control, point) if index else None,
        patch=_png(patch.picture, shades=32),
        patch_box=patch.area,
        patch_repeats=not is_flat(patch.picture) and repeats(patch.picture, canvas.picture),
        thumbnail=_png(canvas.thumbnail(), shades=256),
        beside=words_beside(screen.tree, patch.area) if screen.tree and not control else "",
    )


def to_data(fingerprint: Fingerprint) -> dict[str, Any]:
    return {
        "version": VERSION,
        "app": fingerprint.app,
        "size": list(fingerprint.size),
        "point": list(fingerprint.point),
        "box": list(fingerprint.box),
        "element": _record(fingerprint.element),
        "screen": _record(fingerprint.screen),
        "patch": base64.b64encode(fingerprint.patch).decode(),
        "patch_box": list(fingerprint.patch_box),
        "patch_repeats": fingerprint.patch_repeats,
        "thumbnail": base64.b64encode(fingerprint.thumbnail).decode(),
        "beside": fingerprint.beside,
    }


_Side = Annotated[float, Field(ge=1, le=_LONGEST_SIDE)]
_Place = Annotated[float, Field(ge=0, le=SCALE)]
_Edges = tuple[_Place, _Place, _Place, _Place]


class _Stored(BaseModel):
    """A fingerprint in a companion, which anyone may have edited."""

    model_config = ConfigDict(strict=True, str_max_length=_LONGEST_TEXT)

    version: int
    app: str
    size: tuple[_Side, _Side]
    point: tuple[_Place, _Place]
    box: _Edges
    element: Traits | None
    screen: Landmarks | None
    patch: str = Field(max_length=_LONGEST_PICTURE)
    patch_box: _Edges
    patch_repeats: bool
    thumbnail: str = Field(max_length=_LONGEST_PICTURE)
    beside: str = ""


def from_data(data: object) -> Fingerprint:
    """Raises ValueError, naming the field, for anything that `to_data` could not have written."""
    try:
        stored = _Stored.model_validate_json(json.dumps(data))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(fault_words(fault, ".".join(map(str, fault["loc"])) or "fingerprint")) from None
    if stored.version not in range(1, VERSION + 1):
        raise ValueError(tr("the fingerprint was written by another version of Tapdeck"))
    if stored.element and not stored.screen:
        raise ValueError(tr('"{name}" is missing', name="screen"))
    for name, value in (*vars(stored.element or stored).items(), *vars(stored.screen or stored).items()):
        if isinstance(value, tuple) and len(value) > _LONGEST_LIST:
            raise ValueError(tr('"{name}" is too long', name=name))
    (width, height), (x, y) = stored.size, stored.point
    return Fingerprint(
        app=stored.app,
        size=(round(width), round(height)),
        point=(round(x), round(y)),
        box=_box(stored.box, "box"),
        element=stored.element,
        screen=stored.screen,
        patch=_picture(stored.patch, "patch", LARGEST_PATCH),
        patch_box=_box(stored.patch_box, "patch_box"),
        patch_repeats=stored.patch_repeats,
        thumbnail=_picture(stored.thumbnail, "thumbnail", THUMBNAIL),
        beside=stored.beside,
    )


def _box(edges: _Edges, name: str) -> Box:
    if not (box := Box(*edges)).share:
        raise ValueError(tr('"{name}" is empty', name=name))
    return box


def _picture(text: str, name: str, largest: tuple[int, int]) -> bytes:
    try:
        png = base64.b64decode(text, validate=True)
        # Read the size here, so that no decoder is handed a bomb.
        start, width, height = struct.unpack_from(">16sII", png)
        if start != _PNG or width > largest[0] or height > largest[1] or png.count(b"IHDR") != 1:
            raise ValueError("not a PNG, or too large")
        opened = Image.open(io.BytesIO(png), formats=["PNG"])
        if opened.mode != "L":
            raise ValueError("not grey")
        opened.load()
    except (ValueError, OSError, SyntaxError, EOFError, struct.error) as error:
        raise ValueError(tr('"{name}" is not a small grey PNG in base64', name=name)) from error
    return png


def _record(record: Traits | Landmarks | None) -> dict[str, Any] | None:
    if record is None:
        return None
    return {name: list(v) if isinstance(v, tuple) else v for name, v in asdict(record).items()}


def _png(picture: Image.Image, *, shades: int) -> bytes:
    # Fewer shades take fewer bytes, and are enough for words and icons.
    step = 255 / (shades - 1)
    file = io.BytesIO()
    picture.point(lambda shade: round(round(shade / step) * step)).save(file, "PNG", optimize=True)
    return file.getvalue()
