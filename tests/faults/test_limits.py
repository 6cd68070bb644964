"""Just past each limit comes a refusal that says why, and what is just within it is read."""

import io
import json
import struct
import zlib

import pytest
from PIL import Image

from console_app.audit.accounts import read_trace
from console_app.benchmarks.base import read_json
from console_app.benchmarks.results import RunFolder
from console_app.benchmarks.tasklist.files import read_entries
from console_app.config.files import read_text
from console_app.config.pictures import BAD_PICTURE, load_picture
from console_app.config.settings import load_settings
from console_app.device.adb import Adb
from console_app.device.adb_server import AdbServer
from console_app.device.apk import apk_package
from console_app.device.scrcpy.demuxer import BrokenStream, demux
from console_app.errors import BadInput, CouldNotRun
from console_app.flows.companion import load_companion
from console_app.flows.folder_config import read_workspace
from console_app.flows.library import Library
from console_app.flows.model import FlowError
from console_app.flows.yaml_nodes import documents, line_of
from console_app.screen.hierarchy import NoTree, read_tree
from tapdeck_agents import limits


def read_flow(path):
    library = Library()
    library.require_sound(library.load(path))


READERS = {
    "case.yaml": read_flow,
    "config.yaml": lambda path: read_workspace(path).require_sound(),
    "tasks.YML": read_entries,
    "tasks.csv": read_entries,
    "case.tapdeck.json": lambda path: load_companion(path.with_name("case.yaml")),
    "settings.json": lambda _: load_settings(),
    "graph.JSON": read_json,
    "graph.txt": read_json,
    "run.json": lambda path: RunFolder(path.parent).manifest(),
    "results.jsonl": lambda path: RunFolder(path.parent).attempts(),
    "trace.jsonl": read_trace,
    "app.apk": apk_package,
}
BYTES = {
    **dict.fromkeys(("yaml", "YML"), 4 * limits.YAML_CHARACTERS),
    "jsonl": limits.LINES_FILE_BYTES,
    "apk": limits.APK_BYTES,
}
LAUGHS = "- &a0 [x, x]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
BAD_YAML = {
    "long": ("#" * limits.YAML_CHARACTERS + "\n", "too long"),
    "aliases": (LAUGHS, "aliases"),
    "cycle": ("&a [*a]", "aliases"),
    "brackets": ("[" * 100_000, "nested too deeply"),
    "keys in brackets": ("{a: " * 100_000, "nested too deeply"),
    "lists in brackets": ("[a,\n" * 100_000, "nested too deeply"),
    "dashes": ("- " * 100_000, "nested too deeply"),
    "one level too many": ("- " * (limits.YAML_DEPTH + 1) + "a", "nest"),
}


@pytest.fixture
def folder(home):
    home.mkdir()
    return home


def sparse(path, size):
    """It takes no room on the disk."""
    with path.open("wb") as file:
        file.truncate(size)
    return path


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_is_too_large_is_refused_unread(folder, name):
    most = BYTES.get(name.rpartition(".")[2], limits.FILE_BYTES)
    with pytest.raises(BadInput, match=f"{name} is larger than {most // limits.MB:,} MB"):
        READERS[name](sparse(folder / name, most + 1))
    (folder / name).unlink()


@pytest.mark.parametrize("name", [n for n in READERS if n.lower().endswith(("json", "txt", "trace.jsonl"))])
@pytest.mark.parametrize("depth", [limits.JSON_DEPTH + 1, 100_000])
def test_json_that_is_too_deep_is_refused(folder, name, depth):
    (folder / name).write_text("[" * depth + "]" * depth)
    with pytest.raises(BadInput, match=f"{name} is nested too deeply"):
        READERS[name](folder / name)


def test_brackets_in_a_text_are_no_nesting(folder):
    data = ["\\", '"' + "[{" * 200]
    for _ in range(limits.JSON_DEPTH - 1):
        data = [data]
    (folder / "a.json").write_text(json.dumps(data))
    assert read_json(folder / "a.json") == data


@pytest.mark.parametrize("name", ["case.yaml", "config.yaml", "tasks.YML"])
@pytest.mark.parametrize("kind", BAD_YAML)
def test_yaml_that_is_too_long_too_deep_or_multiplies_is_refused(folder, name, kind):
    text, cause = BAD_YAML[kind]
    (folder / name).write_text(text)
    with pytest.raises(BadInput, match=cause):
        READERS[name](folder / name)


def test_the_longest_yaml_is_read_in_any_encoding(folder):
    text = "#" + "牛" * (limits.YAML_CHARACTERS - 1)
    (folder / "a.yaml").write_text(text, encoding="utf-8-sig")
    assert read_text(folder / "a.yaml") == text


def test_yaml_from_a_cell_knows_its_line():
    (root,) = documents("- &a x\n- *a\n- y", 7)
    assert list(map(line_of, (root, *root.value))) == [7, 7, 7, 9]
    with pytest.raises(FlowError) as raised:
        documents("a\n'b: [\n\t", 7)
    assert raised.value.problem.line >= 7


def tree(inner):
    return read_tree(f"<hierarchy>{inner}</hierarchy>", (100, 100))


LEAF = '<node text="a" bounds="[0,0][9,9]"/>'


def nested(depth):
    return "<node>" * (depth - 1) + LEAF + "</node>" * (depth - 1)


def test_a_tree_past_a_limit_is_no_tree():
    assert len(tree(nested(limits.TREE_DEPTH)).elements) == limits.TREE_DEPTH
    for inner, cause in {
        nested(limits.TREE_DEPTH + 1): "nested more than",
        LEAF * (limits.TREE_ELEMENTS + 1): "elements",
        " " * limits.TREE_CHARACTERS: "characters",
    }.items():
        with pytest.raises(NoTree, match=cause):
            tree(inner)


@pytest.mark.parametrize("side", [7072, 10_000, 60_000])
def test_a_picture_of_too_many_pixels_is_refused_undecoded(side):
    small = io.BytesIO()
    Image.new("RGB", (1, 1)).save(small, "PNG")
    data = small.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(BAD_PICTURE, match="more than 50,000,000 pixels"):
        load_picture(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_a_picture_file_that_is_too_large_is_refused(folder):
    with pytest.raises(BAD_PICTURE, match="larger than 100 MB"):
        load_picture(sparse(folder / "a.png", limits.PICTURE_BYTES + 1))
    (folder / "a.png").unlink()


@pytest.mark.parametrize("size", [(0, 100), (limits.VIDEO_SIDE + 1, 100)])
def test_a_video_of_no_possible_size_is_damaged(size):
    with pytest.raises(BrokenStream, match="damaged"):
        next(demux(io.BytesIO(b"h264" + struct.pack(">III", 1 << 31, *size)).read, 4))


async def test_a_command_that_prints_too_much_is_cut_off(plug, monkeypatch):
    monkeypatch.setattr(limits, "COMMAND_BYTES", limits.MB)
    phone = plug()
    phone.files = {"most": bytes(limits.MB), "more": bytes(limits.MB + 1)}
    adb = Adb(AdbServer(), phone.serial)
    assert len(await adb.output("cat most")) == limits.MB
    with pytest.raises(CouldNotRun, match="more than 1 MB"):
        await adb.output("cat more")
