"""Wraps the frozen folder as a .deb and a .tar.gz."""

import os
import platform
import shutil
import subprocess
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from email.utils import parseaddr
from pathlib import Path

from app_icons import SVG
from places import ICONS, NOTICES, PACKAGING

TOOLS = ("dpkg-deb", "dpkg-shlibdeps", "objdump", "strip")

_CONTROL = """\
Package: tapdeck
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {kibibytes}
Depends: {libraries}, ca-certificates, fonts-dejavu-core
Recommends: fonts-noto-cjk | fonts-wqy-microhei, {for_phones}
Suggests: gnome-keyring
Section: devel
Priority: optional
Description: console for operating an Android phone with a vision-language model
 Each proposed action is drawn on the live screen, to be approved or corrected.
 Runs are logged, and can be saved as flows that replay with no model.
"""


def wrap(frozen: Path, dist: Path, version: str) -> list[Path]:
    folder = frozen / "tapdeck"
    _strip(folder / "_internal")
    with ThreadPoolExecutor() as threads:
        jobs = [threads.submit(make, folder, dist, version) for make in (_deb, _tarball)]
    return [job.result() for job in jobs]


def _strip(internal: Path) -> None:
    """Only Python, its extensions and wasmtime. Qt has no symbols, and patched libraries can break."""
    files = [*internal.glob("libpython*"), *internal.rglob("*.cpython-*.so"), *internal.rglob("*.abi3.so")]
    files += internal.rglob("_libwasmtime.so")
    ours = [file for file in files if file.parent.name not in ("PySide6", "shiboken6")]
    subprocess.run(["strip", "--strip-unneeded", *ours], check=True)


def _tarball(folder: Path, dist: Path, version: str) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "root", "root"
        member.mode = _mode(member.mode)
        return member

    path = dist / f"tapdeck-{version}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(folder, "tapdeck", filter=anonymous)
        archive.add(NOTICES, f"tapdeck/{NOTICES.name}", filter=anonymous)
    return path


def _deb(folder: Path, dist: Path, version: str) -> Path:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    path = dist / f"tapdeck_{version}_{architecture}.deb"
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        root = Path(scratch, "debian", "tapdeck")
        _lay_out(folder, root)
        (root / "DEBIAN").mkdir()
        has_adb = (folder / "_internal/adbutils/binaries/adb").exists()
        control = _CONTROL.format(
            version=version,
            architecture=architecture,
            maintainer=maintainer(),
            kibibytes=sum(file.lstat().st_size for file in root.rglob("*")) // 1024,
            libraries=_linked_packages(root),
            # The udev rules that let an ordinary user open a phone's USB port. Debian's adb brings them.
            for_phones="android-sdk-platform-tools-common" if has_adb else "adb",
        )
        (root / "DEBIAN/control").write_text(control, encoding="utf-8")
        for file in (root, *root.rglob("*")):
            if not file.is_symlink():
                file.chmod(_mode(file.stat().st_mode))
        # The lowest level that keeps it under its limit. Higher ones take minutes for a few megabytes.
        command = ["dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build"]
        subprocess.run([*command, root, path], stdout=subprocess.DEVNULL, check=True)
    return path


def maintainer() -> str:
    """The address is that of whoever publishes the package, in the variable that Debian's own tools read."""
    address = parseaddr(os.environ.get("DEBEMAIL", ""))[1]
    return f"The Tapdeck project <{address}>" if address else "The Tapdeck project"


def _lay_out(folder: Path, root: Path) -> None:
    shutil.copytree(folder, root / "opt/tapdeck", symlinks=True, copy_function=os.link)
    for source, place in (
        (PACKAGING / "tapdeck.desktop", "applications/tapdeck.desktop"),
        (SVG, "icons/hicolor/scalable/apps/tapdeck.svg"),
        (ICONS / "tapdeck.png", "icons/hicolor/256x256/apps/tapdeck.png"),
        (NOTICES, "doc/tapdeck/copyright"),
    ):
        target = root / "usr/share" / place
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/tapdeck").symlink_to("/opt/tapdeck/tapdeck")


def _linked_packages(root: Path) -> str:
    """It fails if this machine lacks a library, so none can be forgotten."""
    binaries = [file for file in root.rglob("*") if _is_elf(file)]
    # The tool runs only in what looks like a source package.
    (root.parent / "control").write_text("Source: tapdeck\n\nPackage: tapdeck\nArchitecture: any\n")
    private = f"-l{root / 'opt/tapdeck/_internal'}"
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", private]
    said = subprocess.check_output([*command, *binaries], cwd=root.parents[1], text=True)
    return said.strip().removeprefix("shlibs:Depends=")


def _is_elf(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _mode(mode: int) -> int:
    """Readable by every user, whatever the builder's umask."""
    return 0o755 if mode & 0o100 else 0o644
