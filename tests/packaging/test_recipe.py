"""What the build leaves out, pins and credits, and that the Windows installer's script compiles."""

import shutil
from importlib import metadata

import pytest
from PIL import Image

import for_windows
from app_icons import draw_icons
from environment import CONSTRAINTS, unpinned
from notices import notices
from trimming import trim


@pytest.mark.parametrize(
    ("library", "plugin"),
    [
        ("PySide6/Qt/lib/libQt6{}.so.6", "PySide6/Qt/plugins/{}/lib{}.so"),
        ("PySide6\\Qt6{}.dll", "PySide6\\plugins\\{}\\{}.dll"),
        ("PySide6/Qt/lib/Qt{0}.framework/Versions/A/Qt{0}", "PySide6/Qt/plugins/{}/lib{}.dylib"),
    ],
)
def test_a_qt_library_goes_with_the_last_plugin_that_needs_it(library, plugin):
    svg, core, pdf = map(library.format, ("Svg", "Core", "Pdf"))
    draws_svg, draws_pdf = (plugin.format("imageformats", name) for name in ("qsvg", "qpdf"))
    links = {draws_svg: [svg], draws_pdf: [pdf], svg: [core], pdf: [core], core: []}
    entries = [(place, place, "BINARY") for place in links] + [("link", pdf.replace("\\", "/"), "SYMLINK")]
    kept = trim(
        entries, lambda source: [name.replace("\\", "/").rpartition("/")[2] for name in links[source]]
    )
    assert [place for place, _, _ in kept] == [draws_svg, svg, core]


def test_translations_and_python_stay_and_the_systems_libraries_go():
    stay = [
        ("PySide6/Qt/translations/qtbase_zh_CN.qm", "", "DATA"),
        ("console_app/_resources/translations/tapdeck_zh_CN.qm", "", "DATA"),
        ("console_app/_resources/translations/tapdeck_de.qm", "", "DATA"),
        ("PySide6/Qt/translations/qtbase_de.qm", "", "DATA"),
        ("libpython3.11.so.1.0", "/usr/lib/libpython3.11.so.1.0", "BINARY"),
    ]
    go = [("libstdc++.so.6", "/lib/libstdc++.so.6", "BINARY"), ("qtawesome/fonts/phosphor.ttf", "", "DATA")]
    go += [("PySide6/Qt/translations/qtbase_fr.qm", "", "DATA")]
    assert trim(stay + go, lambda _: []) == stay


def test_ocr_keeps_its_extensions_and_loses_the_libraries_that_they_do_not_load():
    stay = ["cv2/cv2.pyd", "onnxruntime/capi/libonnxruntime_providers_shared.so", "rapidocr/models/a.onnx"]
    go = ["cv2\\opencv_videoio_ffmpeg510_64.dll", "onnxruntime/capi/libonnxruntime.so.1.32.0"]
    assert [place for place, _, _ in trim([(place, "", "DATA") for place in stay + go], list)] == stay


def test_a_package_without_a_pin_is_named():
    pins = CONSTRAINTS.read_text(encoding="utf-8")
    assert unpinned(["tapdeck", "ruamel.yaml", "PySide6_Essentials", "newcomer"], pins) == ["newcomer"]


def test_notices_credit_what_is_bundled_and_nothing_else():
    text = notices(
        [("qasync", str(metadata.distribution("qasync").locate_file("qasync/__init__.py")), "PYMODULE")]
    )
    assert f"qasync {metadata.version('qasync')}: BSD-2-Clause" in text
    assert "GNU GENERAL PUBLIC LICENSE" in text
    assert "hypothesis" not in text


@pytest.mark.skipif(not shutil.which("makensis"), reason="NSIS is not installed")
def test_the_windows_installer_compiles_without_warnings(tmp_path):
    folder = tmp_path / "stand in" / "tapdeck"
    (folder / "_internal").mkdir(parents=True)
    for name in ("tapdeck.exe", "tapdeckw.exe", "_internal/python311.dll"):
        (folder / name).write_bytes(b"stand-in")
    draw_icons(tmp_path)
    assert Image.open(tmp_path / "tapdeck.png").getpixel((20, 128)) == (0x2F, 0x62, 0xDE, 255)
    (made,) = for_windows.wrap(folder.parent, tmp_path, "1.2.3", icons=tmp_path)
    assert b'level="asInvoker"' in made.read_bytes()
