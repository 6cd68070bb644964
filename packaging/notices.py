"""Writes the third-party notices, from the files that really go into the bundle."""

import os
import platform
import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from places import PACKAGING, ROOT
from trimming import Entry

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_LIBRARY = re.compile(r"\.(so(\.[\d.]+)?|dll|dylib)$|\.framework/")


def notices(entries: list[Entry]) -> str:
    sources = {os.path.normcase(os.path.realpath(source)): kind for _, source, kind in entries if source}
    index, texts = [], []
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        kinds = {
            file: sources.get(os.path.normcase(os.path.realpath(str(file.locate()))))
            for file in package.files or []
        }
        if package.name == "tapdeck" or not any(kinds.values()):
            continue
        title = f"{package.name} {package.version}"
        index.append(f"  {title}: {_licence_name(package)}")
        native = sorted(f.name for f, kind in kinds.items() if kind == "BINARY" and _LIBRARY.search(str(f)))
        carried = [f"Libraries inside: {', '.join(native)}"] if native else []
        texts.append(_section(title, *carried, *_licence_texts(package)))
    shared = [ROOT / "LICENSE", *sorted((PACKAGING / "licences").glob("*.txt"))]
    return "\n".join(
        [
            (PACKAGING / "notices-preface.txt").read_text(encoding="utf-8"),
            _section("Python packages in this build", "\n".join(index)),
            _section(f"Python {platform.python_version()}", _python_licence()),
            *texts,
            *(_section(path.stem.replace("LICENSE", "Apache-2.0"), _read(path)) for path in shared),
        ]
    )


def _licence_name(package: metadata.Distribution) -> str:
    about = package.metadata
    classified = [
        line.rpartition(":: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License")
    ]
    names = [*about.get_all("License-Expression", []), *classified, *about.get_all("License", [])]
    return str(names[0]).partition("\n")[0] if names else "see its text below"


def _licence_texts(package: metadata.Distribution) -> list[str]:
    texts = [
        _read(Path(str(file.locate())))
        for file in package.files or []
        # onnxruntime keeps its own beside its code.
        if (file.parts[0].endswith(".dist-info") or (len(file.parts) == 2 and file.suffix in ("", ".txt")))
        and _LICENCE_FILE.search(file.name)
    ]
    return list(dict.fromkeys(texts)) or [
        f"Its wheel holds no licence text. It is under {_licence_name(package)}; see the end."
    ]


def _python_licence() -> str:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            return _read(path)
    raise SystemExit("This Python has no LICENSE.txt to ship. Build with one from `uv python install`.")


def _section(title: str, *paragraphs: str) -> str:
    return "\n\n".join([f"{'=' * 100}\n{title}\n{'=' * 100}", *paragraphs]) + "\n"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip("\n")
