"""Draws the program's icon in each system's format, from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from places import ROOT

SVG = ROOT / "resources" / "icons" / "tapdeck.svg"


def draw_icons(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(large := folder / "large.png")):
        raise SystemExit(f"Qt cannot draw {SVG}: {reader.errorString()}")
    with Image.open(large) as picture:
        picture.save(folder / "tapdeck.ico")
        picture.save(folder / "tapdeck.icns")
        picture.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "tapdeck.png")
