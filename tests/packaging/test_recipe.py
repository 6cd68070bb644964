"""What the build leaves out, pins and credits, and that the Windows installer's script compiles."""

import io
import shutil
import tarfile
from hashlib import sha256
from importlib import metadata

import pytest
from PIL import Image

import for_linux
import for_windows
from app_icons import draw_icons
from environment import CONSTRAINTS, unpinned
from notices import notices
from sources import av_sources
from trimming import trim
from user_path import edited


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


def test_notices_hold_the_licences_of_the_ocr_engine_and_its_models():
    files = [metadata.distribution(n).locate_file(f"{n}/__init__.py") for n in ("onnxruntime", "rapidocr")]
    text = notices([("", str(file), "PYMODULE") for file in files])
    assert "Copyright (c) Microsoft Corporation" in text
    assert "RapidOCR Model License" in text


def test_the_gpl_sources_are_those_that_avs_ffmpeg_was_built_from():
    def archive(name, text):
        packed, member = io.BytesIO(), tarfile.TarInfo(name)
        member.size = len(text)
        with tarfile.open(fileobj=packed, mode="w:gz") as files:
            files.addfile(member, io.BytesIO(text.encode()))
        return packed.getvalue()

    site = {f"{name}.tar": name.encode() for name in ("ffmpeg", "x264", "x265")}
    listed = "".join(
        f'Package(name="{data.decode()}", source_url="site/{name}", sha256="{sha256(data).hexdigest()}")'
        for name, data in site.items()
    )
    site["v18.1.tar.gz"] = archive("a/scripts/ffmpeg-latest.json", '{"url": "download/8.1.3-2/f.tar.gz"}')
    site["8.1.3-2.tar.gz"] = archive("b/scripts/pkg.py", listed)

    def fetched(ffmpeg):
        return dict(av_sources("18.1", ffmpeg, lambda address: site[address.rpartition("/")[2]]))

    assert fetched("8.1.3")["x264/x264.tar"] == b"x264"
    with pytest.raises(SystemExit, match="no build of FFmpeg 9"):
        fetched("9")
    site["x265.tar"] = b"another"
    with pytest.raises(SystemExit, match="SHA-256"):
        fetched("8.1.3")


def test_the_installer_changes_only_its_own_entry_of_the_path():
    ours, others = "C:\\用户\\Tapdeck", "%TOOLS%\\bin;;" + "C:\\long;" * 500
    added = edited(others, ours, present=True)
    assert added == f"{others};{ours}" == edited(added, ours, present=True)
    assert edited(added, ours, present=False) == others
    assert edited('"c:\\用户\\tapdeck\\";D:\\', ours, present=False) == "D:\\"
    assert edited("", ours, present=True) == ours


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("", ""),
        ("team@example.org", " <team@example.org>"),
        ("Team <team@example.org>", " <team@example.org>"),
    ],
)
def test_the_deb_names_only_an_address_that_its_builder_gave(monkeypatch, given, address):
    monkeypatch.setenv("DEBEMAIL", given)
    assert for_linux.maintainer() == f"The Tapdeck project{address}"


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
