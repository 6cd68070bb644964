"""Decides which of the files that PyInstaller found are left out."""

import posixpath
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatch

#: PyInstaller's form: the place in the bundle, the source, and the kind.
Entry = tuple[str, str, str]

#: Libraries import these only if they are there, or for features that Tapdeck does not use.
UNUSED_MODULES = (
    "PIL.AvifImagePlugin",
    "PIL.ImageQt",
    "PIL.ImageTk",
    "PIL._avif",
    "PySide6.QtDBus",
    "PySide6.QtNetwork",
    "PySide6.QtOpenGL",
    "PySide6.QtOpenGLWidgets",
    "numpy.f2py",
    "onnxruntime.quantization",
    "onnxruntime.tools",
    "onnxruntime.transformers",
    "pip",
    "pkg_resources",
    "pygments",
    *(f"rapidocr.inference_engine.{name}" for name in ("mnn", "openvino", "paddle", "pytorch", "tensorrt")),
    "rapidocr.main",
    "readline",
    "setuptools",
    "tkinter",
)

_QT_PLUGINS = (
    "iconengines/*",
    "imageformats/*qjpeg.*",
    "imageformats/*qsvg.*",
    "imageformats/*qwebp.*",
    "platforminputcontexts/*compose*",
    "platforminputcontexts/*ibus*",
    "platforms/*qcocoa.*",
    "platforms/*qoffscreen.*",
    "platforms/*qwayland.*",
    "platforms/*qwindows.*",
    "platforms/*qxcb.*",
    "platformthemes/*xdgdesktopportal*",
    "styles/*",
    "wayland-decoration-client/*",
    "wayland-shell-integration/*xdg-shell*",
)
_UNUSED_FILES = (
    # OpenCV's face detectors, and its video reader for Windows. The rest is one library and what it links.
    "cv2/data/*.xml",
    "*opencv_videoio_ffmpeg*",
    # For programs in C. The Python extension holds its own copy.
    "*libonnxruntime.*",
    "onnxruntime/capi/onnxruntime.dll",
    # A software OpenGL for Windows.
    "*opengl32sw.dll",
    # It would hold the path of the checkout.
    "*/direct_url.json",
)
_QT_LIBRARY = re.compile(r"(?:^|/)(?:(?:lib)?Qt6(\w+)\.(?:so|dll)|Qt(\w+)(?:\.framework/|$))")


def trim(entries: list[Entry], links: Callable[[str], Iterable[str]]) -> list[Entry]:
    """`links` gives the names of the libraries that a binary is linked with."""
    ours = [place for place in map(_place, entries) if fnmatch(place, "console_app/*.qm")]
    kept = [entry for entry in entries if _wanted(_place(entry), ours) and not _from_the_system(entry)]
    used = _used_qt_libraries(kept, links)
    kept = [entry for entry in kept if _qt_library(_place(entry)) in ("", *used)]
    gone = set(map(_place, entries)) - set(map(_place, kept))
    return [entry for entry in kept if entry[2] != "SYMLINK" or _target(entry) not in gone]


def _wanted(place: str, our_translations: list[str]) -> bool:
    name = posixpath.basename(place)
    if place.startswith("PySide6/") and "/plugins/" in place:
        return any(fnmatch(place.partition("/plugins/")[2], plugin) for plugin in _QT_PLUGINS)
    if place.startswith("PySide6/") and "/translations/" in place:
        language = name.removeprefix("qtbase_")
        spoken = any(ours.endswith(language) for ours in ("en.qm", "zh_CN.qm", *our_translations))
        return language != name and spoken
    if place.startswith("rapidfuzz/"):
        return "x86_64_v3" not in name  # Second copies for newer processors; it falls back to the first.
    if place.startswith("qtawesome/fonts/"):
        return name.startswith("materialdesignicons6")
    return not any(fnmatch(place, unused) for unused in _UNUSED_FILES)


def _from_the_system(entry: Entry) -> bool:
    """Linux's own libraries must match its drivers, fonts and certificates, and get its updates."""
    place, source, kind = entry
    loose = kind == "BINARY" and "/" not in place and not place.startswith("libpython")
    return loose and source.startswith(("/lib", "/usr/lib")) and "-packages/" not in source


def _used_qt_libraries(entries: list[Entry], links: Callable[[str], Iterable[str]]) -> set[str]:
    binaries = [e for e in entries if e[2] in ("BINARY", "EXTENSION") and _place(e).startswith("PySide6/")]
    used: set[str] = set()
    # The empty name stands for all that is not a Qt library: Python's bindings and the plugins.
    fresh = {""}
    while fresh:
        used |= fresh
        sources = [entry[1] for entry in binaries if _qt_library(_place(entry)) in fresh]
        fresh = {_qt_library(name) for source in sources for name in links(source)} - used
    return used


def _qt_library(place: str) -> str:
    found = _QT_LIBRARY.search(place)
    return (found[1] or found[2]) if found else ""


def _place(entry: Entry) -> str:
    return entry[0].replace("\\", "/")


def _target(link: Entry) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(_place(link)), link[1]))
