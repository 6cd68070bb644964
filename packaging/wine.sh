#!/usr/bin/env bash
# Runs the tests, and builds and tries the Windows installer, under Wine. docs/installing.md describes it.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"
export PATH="$PATH:/usr/sbin:/sbin"

fail() { echo "packaging/wine.sh: $*" >&2; exit 1; }

case "${2:-}" in
    setup | test | build | try | run) ;;
    *) fail "Give a work folder, and then setup, test [PYTEST ARGUMENTS], build, try [EARLIER INSTALLER] or run PROGRAM." ;;
esac
work="$(realpath -m "$1")"
command="$2"
[[ "$work/" != "$checkout/"* ]] || fail "Choose a work folder outside the checkout."
[ "$(id -u)" = 0 ] || fail "It needs root, for debootstrap and chroot."
for tool in debootstrap micromamba uv python3 xvfb-run makensis objdump ld git; do
    command -v "$tool" >/dev/null || fail "Install $tool."
done
mkdir -p "$work"

# What is mounted, and the X server, end with the script.
if [ -z "${TAPDECK_WINE_INSIDE:-}" ]; then
    TAPDECK_WINE_INSIDE=1 exec unshare --mount xvfb-run --auto-servernum --auth-file "$work/$command.xauth" \
        --server-args="-screen 0 1920x1200x24" bash "$0" "$@"
fi
shift 2

root="$work/debian"
packages="$work/py/Lib/site-packages"
python="$work/py/python.exe"
# Each command has a prefix of its own, so that they can run side by side.
prefix="$work/prefix-$command"
language=en_US.UTF-8
user=tester
variables=()

# Runs a step, unless it has been done for the same words.
once() {
    if [ "$(cat "$work/$1.done" 2>/dev/null)" != "$*" ]; then "$1"; echo "$*" >"$work/$1.done"; fi
}

# Debian 12's own Wine is too old, so Debian 13 goes into a folder, from the source that apt uses here.
set_up_debian() {
    local mirror
    # shellcheck disable=SC2016
    mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)"
    [ -n "$mirror" ] || fail "apt knows no source of Debian. Run apt-get update."
    debootstrap --variant=minbase trixie "$root" "$mirror"
    cp -r --parents /etc/apt/apt.conf.d /etc/hosts "$root"
    # adb.exe and NSIS's installers are 32-bit.
    DEBIAN_FRONTEND=noninteractive env -u TMPDIR chroot "$root" sh -ec '
        dpkg --add-architecture i386
        apt-get update -qq
        apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io \
            wine wine64 wine32:i386 libfreetype6 libfontconfig1 fonts-wqy-microhei fonts-liberation \
            libxrender1 libxrandr2 libxi6 libxcursor1 libxcomposite1 libxfixes3 locales
        localedef -i zh_CN -f UTF-8 zh_CN.UTF-8
        localedef -i en_US -f UTF-8 en_US.UTF-8'
}

set_up_python() {
    micromamba create --quiet --yes --platform win-64 -c conda-forge -p "$work/py" python=3.11
    micromamba create --quiet --yes --platform win-64 -c conda-forge -p "$work/icu" --no-deps icu=78
    cp "$work/py/LICENSE_PYTHON.txt" "$work/py/LICENSE.txt"
}

# Nothing under Wine uses the network, so the build's wheels are fetched here too.
set_up_packages() {
    local target=(--quiet --python-platform x86_64-pc-windows-msvc --python-version 3.11)
    printf '%s\n' pyinstaller hatchling uv | uv pip compile "${target[@]}" --no-header --no-annotate \
        "$checkout/pyproject.toml" - --group "$checkout/pyproject.toml:dev" \
        --constraints "$checkout/packaging/constraints.txt" >"$work/requirements.txt"
    python3 -m pip download --quiet --platform win_amd64 --python-version 3.11 --only-binary :all: --no-deps \
        --requirement "$work/requirements.txt" --dest "$work/wheels"
    target+=(--target "$packages" --no-deps --no-compile-bytecode)
    uv pip install "${target[@]}" --no-index --find-links "$work/wheels" --requirements "$work/requirements.txt"
    uv pip install "${target[@]}" --editable "$checkout"
    printf 'Z:%s\n' "$checkout" "$checkout/agents" >"$packages/checkout.pth"
}

imported_names() { objdump -p "$packages/PySide6/$1" | sed -n "/DLL Name: $2/I,/^\$/p" | awk '$2 ~ /^[0-9]+$/ {print $3}'; }

# Two of Windows's own libraries, of which Qt needs more than Wine has. They never enter the installer.
set_up_libraries() (
    mkdir -p "$work/system32" && cd "$work/system32"
    cp "$work/py/ucrtbase.dll" "$work"/icu/Library/bin/icu{uc,dt}78.dll .
    printf '.globl nothing\nnothing: xor %%eax, %%eax\nret\n' | as -o nothing.o
    objcopy -O pe-x86-64 -j .text nothing.o
    { echo EXPORTS; imported_names Qt6Core.dll icuuc.dll | sed 's/.*/& = icuuc78.&_78/'; } >icuuc.def
    { echo EXPORTS; imported_names plugins/platforms/qwindows.dll mscms.dll | sed 's/.*/& = nothing/'; } >mscms.def
    for name in icuuc mscms; do ld -m i386pep --shared -e 0 -o "$name.dll" "$name.def" nothing.o; done
)

in_debian() {
    chroot "$root" env -i -C "$checkout" PATH=/usr/bin:/bin HOME="$work" USER="$user" LANG="$language" \
        DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" WINEPREFIX="$prefix" WINEDEBUG=-all \
        WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase,mscms=n,b" \
        WINEPATH="Z:$work/py;Z:$work/py/Library/bin" WINEQT_QPA_FONTDIR=Z:/usr/share/fonts/truetype/wqy \
        "${variables[@]}" "$@"
}

# Python under Wine takes pipes, but not files.
wine() { : | in_debian /usr/lib/wine/wine64 "$@" > >(cat) 2>&1; }

# It ends only the programs of this prefix. A new server takes up a new language.
stop_wine() { in_debian /usr/lib/wine/wineserver -k || true; in_debian /usr/lib/wine/wineserver -w; }

start_wine() {
    if [ ! -e "$prefix/drive_c/windows/system32/icuuc78.dll" ]; then
        # With Python's 64-bit libraries on the path, the 32-bit half would silently not be made.
        (variables=(WINEPATH=) && wine wineboot --init)
        stop_wine
        cp "$work"/system32/*.dll "$prefix/drive_c/windows/system32/"
    fi
    in_debian /usr/lib/wine/wineserver -p
}

build() {
    variables=("UV=Z:$packages/bin/uv.exe" UV_OFFLINE=1 UV_LINK_MODE=copy "UV_FIND_LINKS=Z:$work/wheels")
    start_wine
    wine "$python" packaging/freeze.py --scrcpy skip --no-installer
    mkdir -p "$checkout/dist"
    PYTHONPATH="$checkout/packaging" python3 -c '
import runpy, for_windows, places
version = runpy.run_path(places.ROOT / "console_app/version.py")["__version__"]
for_windows.wrap(places.FROZEN, places.DIST, version)'
    ls -l "$checkout"/dist/*-setup.exe
}

# Code pages 936 and 1252, in a new prefix whose user has a Chinese name.
try() {
    local installers=("$checkout"/dist/*-setup.exe) failed=0
    [ -f "${installers[-1]}" ] || fail "Build the installer first."
    variables=("TAPDECK_INSTALLER=Z:${installers[-1]}" "TAPDECK_SHOTS=Z:$work/shots")
    if [ $# -gt 0 ]; then cp "$1" "$work/earlier.exe"; variables+=("TAPDECK_EARLIER_INSTALLER=Z:$work/earlier.exe"); fi
    user=张三
    rm -rf "$prefix"
    for language in zh_CN.UTF-8 en_US.UTF-8; do
        start_wine
        wine "$python" -m pytest -n0 -v -s --timeout 1200 tests/packaging/test_windows_installer.py || failed=1
        stop_wine
    done
    return "$failed"
}

once set_up_debian
once set_up_python
once set_up_packages "$checkout" "$(cat "$checkout"/{pyproject.toml,packaging/constraints.txt} | sha256sum)"
once set_up_libraries "$(grep -i pyside6 "$work/requirements.txt")"
for folder in /dev /proc /sys "$work" "$checkout" "$(dirname "$checkout")/shared/data"; do
    [ -d "$folder" ] || continue
    mkdir -p "$root$folder"
    mount --rbind "$folder" "$root$folder"
done
trap stop_wine EXIT

case "$command" in
    test) start_wine; wine "$python" -m pytest "$@" ;;
    run) start_wine; wine "$@" ;;
    build) build ;;
    try) try "$@" ;;
esac
