"""Asks about paths that users give. pathlib raises for a name that is too long or a link to itself."""

import os
import re
from pathlib import Path

_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\..*)?", re.IGNORECASE)
#: What Windows allows in no name. After a colon, it would write into a hidden stream of another file.
FORBIDDEN = re.compile(r'[\x00-\x1f/\\:*?"<>|]')


def real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except OSError:  # Only on Windows, as for a device's name. Reading it will say what is wrong.
        return path.absolute()


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def is_there(path: Path) -> bool:
    """A broken link counts, so that reading it can say what is wrong."""
    return os.path.lexists(path)


def is_device_name(name: str) -> bool:
    """On Windows it is no file, in any folder and with any suffix."""
    return bool(_DEVICE.fullmatch(name))


def portable_name(name: str) -> str:
    """A name that a file or folder can have on every system."""
    plain = re.sub(rf"{FORBIDDEN.pattern}|[. ]$", "_", name)
    return f"_{plain}" if is_device_name(plain) else plain


def is_endless(path: Path) -> bool:
    """A pipe or a device, which could keep its reader waiting for ever."""
    return os.path.exists(path) and not os.path.isfile(path) and not is_folder(path)  # noqa: PTH110, PTH113
