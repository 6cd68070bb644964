"""Checks that a file is an APK, and reads its package from its compiled manifest."""

import os
import struct
import zipfile
import zlib
from pathlib import Path

from console_app.config.files import require_size
from console_app.errors import BadInput
from tapdeck_agents import limits
from tapdeck_agents.language import tr

_MANIFEST = "AndroidManifest.xml"
_STRING_POOL, _START_TAG = 0x0001, 0x0102
_UTF8 = 0x100
_NONE = 0xFFFFFFFF


def apk_package(path: Path) -> str:
    """Nothing if the manifest cannot be understood: the phone is the judge of that. Raises BadInput."""
    if not os.path.isfile(path):  # noqa: PTH113 - pathlib raises for a name that is too long.
        raise BadInput(tr("There is no file at {path}. Give the path of an APK.", path=path))
    try:
        require_size(path, limits.APK_BYTES, tr("Install it with adb yourself."))
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if _MANIFEST not in names:
                bundle = any(name.endswith((".apk", f"/manifest/{_MANIFEST}")) for name in names)
                raise BadInput(
                    tr(
                        "{path} is a bundle, not one APK. Make a universal APK from it with bundletool.",
                        path=path,
                    )
                    if bundle
                    else tr(
                        "{path} is not an APK: it has no {manifest}. Give the .apk file of a build.",
                        path=path,
                        manifest=_MANIFEST,
                    )
                )
            return _package(archive)
    except (zipfile.BadZipFile, UnicodeError, NotImplementedError) as error:
        raise BadInput(
            tr("{path} is not an APK, or is cut short. Build or download it again.", path=path)
        ) from error
    except OSError as error:
        raise BadInput(
            tr("{path} cannot be read ({cause}). Check its permissions.", path=path, cause=error.strerror)
        ) from error


def _package(archive: zipfile.ZipFile) -> str:
    try:
        with archive.open(_MANIFEST) as manifest:
            return _root_attribute(manifest.read(limits.APK_MANIFEST_BYTES), "package")
    # Packers garble the manifest, or flag it as encrypted, in ways that Android overlooks.
    except (struct.error, IndexError, RuntimeError, EOFError, zlib.error):
        return ""


def _root_attribute(data: bytes, wanted: str) -> str:
    at, pool = 8, 0
    while at < len(data):
        kind, header, size = struct.unpack_from("<HHI", data, at)
        if kind == _STRING_POOL:
            pool = at
        elif kind == _START_TAG and pool:
            start, pitch, count = struct.unpack_from("<3H", data, at + header + 8)
            for index in range(count):
                _, name, raw, _, typed = struct.unpack_from("<5I", data, at + header + start + index * pitch)
                if _string(data, pool, name) == wanted:
                    return _string(data, pool, typed if raw == _NONE else raw)
            break
        at += max(size, 8)
    return ""


def _string(data: bytes, pool: int, index: int) -> str:
    """Only short strings come out right, which names and packages are."""
    header, _, _, _, flags, start = struct.unpack_from("<H5I", data, pool + 2)
    at = pool + start + struct.unpack_from("<I", data, pool + header + 4 * index)[0]
    if flags & _UTF8:
        # Two lengths come first, in characters and in bytes, and each takes a second byte from 128 up.
        for _ in range(2):
            at += 2 if data[at] & 0x80 else 1
        return data[at : at + 256].partition(b"\0")[0].decode("utf-8", "replace")
    (length,) = struct.unpack_from("<H", data, at)
    return data[at + 2 : at + 2 + 2 * length].decode("utf-16-le", "replace")
