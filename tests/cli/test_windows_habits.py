"""What Windows does differently. Elsewhere its ways are imitated, where they can be."""

import errno
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from console_app.benchmarks import subprocesses
from console_app.cli import main, selftest_checks, streams
from console_app.config import files
from console_app.config.given_paths import portable_name
from console_app.config.paths import home as data_folder
from console_app.errors import BadInput, CouldNotRun
from tests.support.cli import TAPDECK, tapdeck, tapdeck_process
from tests.support.flows import flow

WINDOWS = sys.platform == "win32"
only_windows = pytest.mark.skipif(not WINDOWS, reason="it needs Windows")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(main, "_SHELL_EXPANDS", False)
    monkeypatch.setattr(files, "_WINDOWS", True)
    monkeypatch.setattr(files, "_PAUSES", (0,))


def test_no_argument_is_expanded_by_typer(monkeypatch):
    given = {}
    monkeypatch.setattr(main, "app", lambda **options: given.update(options))
    monkeypatch.setattr(main, "prepare_output", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["tapdeck", "run", "pa$$word"])
    main.main()
    assert given["windows_expand_args"] is False


def test_wildcards_are_expanded_in_files_and_nowhere_else(windows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("[a]1.yaml", "[a]2.yaml", "a3.yaml", "app-7.apk"):
        Path(name).touch()

    def parsed(name, *arguments):
        return main.load_command(name).make_context(name, list(arguments)).params

    replay = parsed(
        "replay", "[a]?.yaml", "no*", "-e", "K=*", "--exclude-tags", "*", "--install", "app-*.apk"
    )
    assert replay["targets"] == ["[a]1.yaml", "[a]2.yaml", "no*"]
    assert (replay["env"], replay["exclude_tags"], str(replay["install"])) == (["K=*"], ["*"], "app-7.apk")
    assert list(map(Path, parsed("check", "a*.yaml", "~")["paths"])) == [Path("a3.yaml"), Path.home()]
    assert parsed("run", "*")["instruction"] == "*"
    assert "matches 3 files" in tapdeck("parse", "*.yaml").err
    assert "matches 3 files" in tapdeck("memory", "import", "*.yaml").err


def test_redirected_output_is_utf8_and_nobody_is_asked_for_a_secret():
    instruction = 'open Notes; type "${PASSWORD}"'
    ran = tapdeck_process("run", instruction, "--device", "practice", PYTHONIOENCODING="cp1252")
    assert (ran.code, "has no value" in ran.out + ran.err) == (2, True)
    assert "保存" in tapdeck_process("check", "保存.yaml", PYTHONIOENCODING="cp1252").out


def test_nul_is_no_terminal():
    with Path(os.devnull).open() as nul:
        assert not streams.is_terminal(nul)


def test_a_reader_that_has_gone_is_a_broken_pipe_once():
    class Gone(io.RawIOBase):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    pipe = io.BufferedWriter(streams.WindowsPipe(Gone()))
    pipe.write(b"words")
    with pytest.raises(BrokenPipeError):
        pipe.flush()
    pipe.close()


@only_windows
def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen([*TAPDECK, "rules"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


@only_windows
def test_ctrl_break_is_ctrl_c(monkeypatch):
    monkeypatch.setattr(main, "app", lambda **_: signal.raise_signal(signal.SIGBREAK))
    monkeypatch.setattr(main, "prepare_output", lambda: None)
    monkeypatch.setattr(sys, "argv", ["tapdeck", "run"])
    with pytest.raises(KeyboardInterrupt):
        main.main()


def test_a_closed_folder_is_tried_once(tmp_path, monkeypatch):
    tried = []

    def refuse(path, *_):
        tried.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patched:
        patched.setattr(os, "open", refuse)
        with pytest.raises(BadInput, match="Cannot write"):
            files.require_writable(tmp_path / "report.html")
        with pytest.raises(CouldNotRun, match="Check its folder"):
            files.write_atomic(tmp_path / "report.html", b"")
    assert len(tried) == 2


@pytest.fixture
def held_open(windows, monkeypatch):
    """Makes a file and opens it, as another program would."""

    def held_open(held):
        replace = Path.replace

        def like_windows(draft, target):
            if target.name == held.name:
                raise PermissionError(errno.EACCES, "Access is denied")
            return replace(draft, target)

        if not WINDOWS:
            monkeypatch.setattr(Path, "replace", like_windows)
        held.write_bytes(b"old")
        return held.open("rb")

    return held_open


def test_a_file_that_is_open_elsewhere_costs_no_other(held_open, tmp_path):
    held, results = tmp_path / "results.csv", files.ResultFiles()
    with held_open(held):
        results.write(held, b"new")
        results.write(tmp_path / "report.html", b"new")
    with pytest.raises(CouldNotRun, match=r"results\.csv.*close it"):
        results.raise_failures()
    assert (held.read_bytes(), (tmp_path / "report.html").read_bytes()) == (b"old", b"new")
    assert not list(tmp_path.glob("*.tmp"))


def test_a_report_that_is_open_costs_no_other_file_of_the_run(held_open, tmp_path, fast):
    case, xml, page = flow(tmp_path, "- launchApp"), tmp_path / "junit.xml", tmp_path / "report.html"
    with held_open(page):
        ran = tapdeck(
            "test", case, "--device", "practice", "--debug-output", tmp_path, "--flatten-debug-output"
        )
    assert (ran.code, "close it" in ran.err, len(list(tmp_path.glob("*/session.jsonl")))) == (3, True, 1)
    with held_open(xml):
        ran = tapdeck("suites", "report", "last", "--junit", xml, "--html", tmp_path / "new.html")
    assert (ran.code, "close it" in ran.err, (tmp_path / "new.html").is_file()) == (3, True, True)


@pytest.mark.parametrize("name", ["CON", "nul.yaml", "aux/a.html", "COM1 .tar.gz"])
def test_a_devices_name_is_refused_or_changed(windows, tmp_path, name):
    for use in (files.require_writable, files.read_bytes, lambda path: files.write_atomic(path, b"")):
        with pytest.raises(BadInput, match="for a device"):
            use(tmp_path / name)
    files.write_atomic(tmp_path / portable_name(name), b"kept")
    assert portable_name("Console") == "Console"


@pytest.mark.parametrize("command", ["check", "replay", "parse", "audit"])
def test_a_device_is_bad_input(windows, tmp_path, command):
    assert tapdeck(command, tmp_path / "CON").code == 2


@pytest.mark.parametrize("name", ["10:30.html", "why?/a.html"])
def test_a_name_that_windows_forbids_is_refused_before_the_run(windows, tmp_path, name):
    for use in (files.require_writable, lambda path: files.write_atomic(path, b"")):
        with pytest.raises(BadInput, match=r"does not allow “[:?]”"):
            use(tmp_path / "reports" / name)
    assert not (tmp_path / "reports").exists()


def test_a_path_that_is_too_long_is_called_so(windows):
    error = FileNotFoundError(errno.ENOENT, "No such file or directory")
    assert "too long" in str(files.unwritable(Path("a" * 200, "b" * 70), error))
    assert "too long" in str(files.unreadable(Path("a" * 200, "b" * 70), error))
    assert "too long" not in str(files.unwritable(Path("a"), error))


@only_windows
def test_the_data_folder_is_its_users_alone():
    import win32security as security

    rights = security.GetFileSecurity(str(data_folder())).GetSecurityDescriptorDacl()
    holders = {security.ConvertSidToStringSid(rights.GetAce(n)[2]) for n in range(rights.GetAceCount())}
    assert [holder.startswith("S-1-5-21-") for holder in holders - {"S-1-5-18"}] == [True]


@pytest.mark.parametrize(
    ("code_page", "codec", "words"),
    [("cp936", "gbk", "失败"), ("cp1252", "gbk", "验证失败：没有找到订单"), ("cp936", "utf-8", "失败")],
)
def test_what_a_verifier_prints_is_read_in_its_own_encoding(monkeypatch, code_page, codec, words):
    monkeypatch.setattr("locale.getencoding", lambda: code_page)
    output = io.BytesIO("开始".encode() * 4000 + b"\r\n" + words.encode(codec))
    ran = subprocesses._finished(1, output)
    assert (ran.last_line, "�" in ran.output, "开始开始" in ran.output) == (words, False, True)


def test_killing_a_script_ends_a_child_whose_parent_has_gone(tmp_path):
    sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(20); print('alive')"]
    (tmp_path / "starts.py").write_text(
        f"import subprocess, sys; subprocess.Popen({sleeper!r}, stdout=sys.stdout)"
    )
    script = tmp_path / ("verify.bat" if WINDOWS else "verify.sh")
    first, wait = ("@echo off", "set /p line=") if WINDOWS else ("#!/bin/sh", "read line")
    script.write_text(f'{first}\n"{sys.executable}" -S starts.py\necho started\n{wait}\n')
    script.chmod(0o755)
    with (
        (tmp_path / "errors").open("wb") as errors,
        subprocesses.start([str(script)], errors, piped=True, folder=tmp_path) as child,
    ):
        assert child.stdout.readline().strip() == b"started"
        subprocesses.kill(child)
        assert child.stdout.read() == b""


def test_a_conda_environment_has_its_python_at_the_top(tmp_path):
    (tmp_path / "python.exe").touch(0o755)
    assert subprocesses.find_python(tmp_path) == str(tmp_path / "python.exe")


def test_the_stores_stub_is_not_taken_for_python(tmp_path, monkeypatch):
    stub = tmp_path / ("python3.bat" if WINDOWS else "python3")
    stub.write_text("@exit /b 9009" if WINDOWS else "#!/bin/sh\nexit 49")
    stub.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent)]))
    assert Path(subprocesses.find_python(None)).parent == Path(sys.executable).parent


def test_an_adb_that_prints_nothing_fails_the_selftest(monkeypatch):
    monkeypatch.setattr(Path, "is_file", lambda _: True)
    monkeypatch.setattr(subprocess, "run", lambda words, **_: subprocess.CompletedProcess(words, 0, b"", b""))
    with pytest.raises(CouldNotRun, match="did not give its version"):
        selftest_checks.CHECKS["adb"]()
