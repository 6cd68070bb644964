"""Fetches the source of the installers' GPL and LGPL parts into dist/, for a release to carry.

Run it on Linux after a build, with the build's own Python, so that it sees the versions that were frozen.
"""

import hashlib
import io
import json
import re
import sys
import tarfile
import urllib.request
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from importlib import import_module, metadata

from console_app.version import __version__
from places import DIST

#: A file's name and its content.
Source = tuple[str, bytes]
Fetch = Callable[[str], bytes]

_QT = "https://download.qt.io/official_releases"
_QT_MODULES = ("qtbase", "qtimageformats", "qtsvg", "qttranslations", "qtwayland")
#: In av's wheel for Windows, which a build on Linux cannot see. The installer's test compares them.
LIBICONV = "1.19"


def av_sources(av: str, ffmpeg: str, fetch: Fetch) -> Iterator[Source]:
    """av names the scripts that built its FFmpeg, and they name each library with its SHA-256."""
    binding = fetch(f"https://github.com/PyAV-Org/PyAV/archive/refs/tags/v{av}.tar.gz")
    yield f"PyAV-{av}.tar.gz", binding
    tags = [json.loads(text)["url"].split("/")[-2] for text in _texts(binding, "*/scripts/ffmpeg-*.json")]
    tag = max((tag for tag in tags if tag.partition("-")[0] == ffmpeg), default=None)
    if tag is None:
        sys.exit(f"The source of av {av} names no build of FFmpeg {ffmpeg}.")
    scripts = fetch(f"https://github.com/PyAV-Org/pyav-ffmpeg/archive/refs/tags/{tag}.tar.gz")
    yield f"pyav-ffmpeg-{tag}.tar.gz", scripts
    names = set()
    for entry in "".join(_texts(scripts, "*/scripts/pkg.py")).split("Package(")[1:]:
        package = dict(re.findall(r'\b(name|source_url|sha256)="([^"]+)"', entry))
        data = fetch(package["source_url"])
        if hashlib.sha256(data).hexdigest() != package["sha256"]:
            sys.exit(f"{package['source_url']} does not have the SHA-256 that FFmpeg was built from.")
        names.add(package["name"])
        yield f"{package['name']}/{package['source_url'].rpartition('/')[2]}", data
    if missing := {"ffmpeg", "x264", "x265"} - names:
        sys.exit(f"pyav-ffmpeg {tag} names no source for {', '.join(sorted(missing))}.")


def _other_addresses() -> Iterator[str]:
    qt = metadata.version("PySide6-Essentials")
    for module in _QT_MODULES:
        yield f"{_QT}/qt/{qt.rpartition('.')[0]}/{qt}/submodules/{module}-everywhere-src-{qt}.tar.xz"
    yield f"{_QT}/QtForPython/pyside6/PySide6-{qt}-src/pyside-setup-everywhere-src-{qt}.tar.xz"
    yield f"https://download.osgeo.org/geos/geos-{import_module('shapely').geos_version_string}.tar.bz2"
    yield f"https://ftp.gnu.org/pub/gnu/libiconv/libiconv-{LIBICONV}.tar.gz"
    # OpenCV's wheel for Linux has an FFmpeg of its own.
    for file in metadata.files("opencv-python-headless") or []:
        if file.name.startswith("libavutil"):
            (version,) = set(re.findall(rb"FFmpeg version (\d[\d.]*)", file.read_binary()))
            yield f"https://ffmpeg.org/releases/ffmpeg-{version.decode()}.tar.xz"


def _texts(archive: bytes, pattern: str) -> Iterator[str]:
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in files:
            if fnmatch(member.name, pattern) and (file := files.extractfile(member)):
                yield file.read().decode()


def _fetch(address: str) -> bytes:
    print(address)
    try:
        with urllib.request.urlopen(address, timeout=300) as reply:
            return bytes(reply.read())
    except OSError as error:
        sys.exit(f"{address} could not be fetched ({error}). A release must hold it.")


def main() -> None:
    sources = [*av_sources(metadata.version("av"), import_module("av").ffmpeg_version_info, _fetch)]
    sources += [(address.rpartition("/")[2], _fetch(address)) for address in _other_addresses()]
    with tarfile.open(DIST / f"tapdeck-{__version__}-third-party-sources.tar", "w") as archive:
        for name, data in sources:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))


if __name__ == "__main__":
    main()
