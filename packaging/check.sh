#!/usr/bin/env bash
# Builds the .deb and the wheel, and uses each as a user would. It installs and removes a package and a user.
# With --built, it takes the installers that are already in dist/.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout="$PWD"
export PATH="$PATH:/usr/sbin:/sbin"

fail() { echo "packaging/check.sh: $*" >&2; exit 1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
apt_get() { as_root env DEBIAN_FRONTEND=noninteractive apt-get -y -qq "$@" >/dev/null; }

! dpkg -s tapdeck >/dev/null 2>&1 || fail "Tapdeck is installed here, and this would remove it."
python="$(uv run python -c 'import sys; print(sys.executable)')"
version="$("$python" -c 'from console_app import __version__; print(__version__)')"
deb="$checkout/dist/tapdeck_${version}_$(dpkg --print-architecture).deb"
tarball="$checkout/dist/tapdeck-$version-linux-$(uname -m).tar.gz"
instruction='open Notes; tap New note; type "milk 牛奶"; tap Save'
user="tapdeck-check-$$"
scratch="$(mktemp -d -p /tmp)"
chmod 755 "$scratch"

clean_up() {
    wait
    if dpkg -s tapdeck >/dev/null 2>&1; then apt_get purge tapdeck; fi
    if id "$user" >/dev/null 2>&1; then as_root userdel "$user"; fi
    as_root rm -rf "$scratch"
}
trap clean_up EXIT

# Installs $2 into a new environment named $1, and runs, saves and replays a session away from the checkout.
try_python_install() (
    mkdir "$scratch/$1" && cd "$scratch/$1"
    uv venv --quiet --python "$python" venv
    uv pip install --quiet --python venv "$2"
    export TAPDECK_HOME="$PWD/data"
    venv/bin/tapdeck run "$instruction" --device practice --agent literal --auto --json </dev/null >run.json
    venv/bin/tapdeck save "$(grep -Po '"session": "\K[^"]+' run.json)" note.yaml --check 'milk 牛奶' </dev/null
    venv/bin/tapdeck replay note.yaml --device practice --html report.html </dev/null
)

try_python_installs() {
    uv build --quiet --python "$python" --out-dir "$scratch/built"
    try_python_install wheel "$scratch/built/tapdeck-$version-py3-none-any.whl"
    # A repository made from the source archive, because CI's own clone may be shallow.
    tar -xzf "$scratch/built/tapdeck-$version.tar.gz" -C "$scratch"
    local git=(git -C "$scratch/tapdeck-$version" -c user.name=check -c user.email=check@example.invalid)
    "${git[@]}" init --quiet
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-gpg-sign --message check
    try_python_install git "tapdeck @ git+file://$scratch/tapdeck-$version"
}

# Freezing mostly uses one core, so these cost little beside it.
try_python_installs >"$scratch/python.log" 2>&1 &
python_installs=$!

# The scrcpy server is left out, so that the result does not depend on GitHub.
[ "${1:-}" = --built ] || uv run packaging/freeze.py --scrcpy skip
[ "$(stat -c %s "$deb")" -le 200000000 ] || fail "The .deb is over 200 MB."

wait "$python_installs" || { cat "$scratch/python.log"; fail "The wheel or the install from git does not work."; }
echo "The wheel and the install from git each ran, saved and replayed a session."

home="$scratch/用户 home"
folder="$home/我的 cases"
as_root useradd --create-home --home-dir "$home" "$user"
as_root runuser -u "$user" -- mkdir "$folder"
as_user() { as_root runuser -u "$user" -- env -i -C "$folder" HOME="$home" LANG=C.UTF-8 PATH="$scratch/bin" "$@" </dev/null; }

cp "$deb" "$scratch/tapdeck.deb"
apt_get install --no-install-recommends "$scratch/tapdeck.deb"
# The user's PATH holds the package's command and nothing else, so no Python.
mkdir -m 755 "$scratch/bin"
ln -s /usr/bin/tapdeck "$scratch/bin/tapdeck"
for file in applications/tapdeck.desktop icons/hicolor/scalable/apps/tapdeck.svg; do
    [ -s "/usr/share/$file" ] || fail "The package lacks $file."
done
diff -r --exclude=scrcpy --exclude=source --exclude=__pycache__ resources /opt/tapdeck/_internal/console_app/_resources || fail "The resources differ."

as_root tar -xzf "$tarball" -C "$folder"
as_user "$folder/tapdeck/tapdeck" selftest >"$scratch/tarball.log" 2>&1 &
from_tarball=$!
as_user tapdeck selftest
wait "$from_tarball" || { cat "$scratch/tarball.log"; fail "The .tar.gz failed its selftest."; }

data="$home/.local/share/Tapdeck"
as_root test ! -e "$data" || fail "The selftest used the user's data folder."
as_user tapdeck run 'open Notes' --device practice --agent literal --auto >/dev/null
# A user's own agent runs under their Python, on the source of tapdeck_agents that the installer carries.
printf 'from tapdeck_agents import Done, Proposal\ndef propose(turn):\n    return Proposal(Done())\n' >"$scratch/agent.py"
as_root env TAPDECK_HOME="$scratch/eval" tapdeck eval tasks practice --device practice --end-index 1 \
    --agent "$scratch/agent.py" --python "$checkout/.venv" --json </dev/null | grep '"reason": "", "agent": "agent.py"' >/dev/null \
    || fail "The installed program cannot run a user's agent."
server='{"mcpServers": {"tapdeck": {"command": "/usr/bin/tapdeck", "args": ["mcp", "--device", "practice", "--auto"]}}}'
printf '%s\n' "$server" '{"tool": "act", "action": {"kind": "open", "app": "Notes"}}' \
    | TAPDECK_HOME="$scratch/mcp" "$python" -m tests.support.mcp_client | grep '^{"ok": true' >/dev/null \
    || fail "The installed program cannot serve an MCP client."
before="$(as_root sha256sum "$data/tapdeck.db")"
apt_get purge tapdeck
if [ -e /opt/tapdeck ] || [ -L /usr/bin/tapdeck ]; then fail "Uninstalling left the program behind."; fi
[ "$(as_root sha256sum "$data/tapdeck.db")" = "$before" ] || fail "Uninstalling changed the user's data."
echo "The .deb and the .tar.gz work, and uninstalling keeps the user's data ($SECONDS s)."
