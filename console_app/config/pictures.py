"""Opens a picture that someone else made, and refuses one too large to decode."""

import io
import warnings
from pathlib import Path

from PIL import Image

from tapdeck_agents import limits
from tapdeck_agents.language import tr

#: Pillow knows many more, and hands some of them to other programs.
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF")
#: What opening or decoding a bad picture raises.
BAD_PICTURE = (OSError, ValueError, SyntaxError, EOFError)


def open_picture(source: Path | bytes) -> Image.Image:
    """Only its header has been read. Raises one of BAD_PICTURE."""
    if (source.stat().st_size if isinstance(source, Path) else len(source)) > limits.PICTURE_BYTES:
        raise ValueError(tr("it is larger than {most} MB", most=limits.PICTURE_BYTES // limits.MB))
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(source if isinstance(source, Path) else io.BytesIO(source), formats=_FORMATS)
        if picture.width * picture.height <= limits.PICTURE_PIXELS:
            return picture
        picture.close()
    except Image.DecompressionBombError:
        pass
    raise ValueError(tr("it has more than {most:,} pixels", most=limits.PICTURE_PIXELS))


def load_picture(source: Path | bytes) -> Image.Image:
    """In RGB. Raises one of BAD_PICTURE."""
    with open_picture(source) as picture:
        return picture.convert("RGB")
