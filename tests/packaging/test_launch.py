"""What the frozen program does before it starts."""

import subprocess
import sys

import pytest

import launch


@pytest.mark.parametrize("original", [None, "/home/me/lib"])
def test_other_programs_get_the_users_own_library_path(original):
    environment = {"LD_LIBRARY_PATH": "/opt/tapdeck/_internal", "QT_PLUGIN_PATH": "/opt/tapdeck/plugins"}
    if original:
        environment["LD_LIBRARY_PATH_ORIG"] = original
    launch.restore_environment(environment, "linux")
    assert environment.get("LD_LIBRARY_PATH") == original
    assert "/opt/tapdeck" not in str(environment)


def test_an_app_started_by_finder_looks_for_homebrews_adb_last():
    environment = {"PATH": "/usr/bin"}
    launch.restore_environment(environment, "darwin")
    assert environment["PATH"].startswith("/usr/bin:/opt/homebrew/bin:")


@pytest.mark.parametrize(("arguments", "code"), [(["sessions", "--json"], 0), (["--no-such-flag"], 2)])
def test_commands_end_properly_with_no_streams(arguments, code):
    windowed = (
        "import runpy, sys; sys.stdin = sys.stdout = sys.stderr = None; "
        f"runpy.run_path({launch.__file__!r}, run_name='__main__')"
    )
    assert subprocess.run([sys.executable, "-c", windowed, *arguments]).returncode == code
