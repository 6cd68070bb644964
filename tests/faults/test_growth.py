"""At ten times the usual size, reading takes about ten times the processor time and the memory."""

import asyncio
import gc
import io
import json
import time
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from console_app.audit.accounts import read_trace
from console_app.benchmarks.base import read_json
from console_app.benchmarks.tasklist.files import read_entries
from console_app.config.pictures import load_picture
from console_app.config.settings import load_settings
from console_app.device.apk import apk_package
from console_app.flows.companion import load_companion
from console_app.flows.folder_config import read_workspace
from console_app.flows.library import Library
from console_app.screen.hierarchy import read_tree
from console_app.screen.selectors import select
from tapdeck_agents.actions import Tap
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.responses import ChatReply
from tapdeck_agents.target import target_of
from tests.support.faults import full_only
from tests.support.wire_phone import make_apk

FIXTURES = Path(__file__).parents[1] / "fixtures"
#: Growth with the square of the size would be 100.
MOST = 20


def written(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    return path


def flow(folder, count):
    path = written(folder / "a.yaml", "appId: a.b\n---\n" + "- tapOn:\n    id: save  # 保存\n" * count)
    return lambda: len(Library().load(path).commands)


def aliases(folder, count):
    path = written(
        folder / "a.yaml", "appId: a.b\n---\n- &tap {tapOn: {id: save}}\n" + "- *tap\n" * (count - 1)
    )
    return lambda: len(Library().load(path).commands)


def config(folder, count):
    path = written(folder / "config.yaml", "tapdeck:\n  popups:\n" + "    - tapOn: Not now\n" * count)
    return lambda: len(read_workspace(path).popups)


def companion(folder, count):
    data = json.loads((FIXTURES / "case-1/buy.tapdeck.json").read_bytes())
    written(folder / "a.tapdeck.json", json.dumps(data | {"targets": data["targets"][:1] * count}))
    return lambda: len(load_companion(folder / "a.yaml").recorded_targets)


def settings(folder, count):
    profiles = [{"name": f"p{n}", "base_url": "http://127.0.0.1/v1", "model": "m"} for n in range(count)]
    written(folder / "settings.json", json.dumps({"profiles": profiles}))
    return lambda: len(load_settings().profiles)


def benchmark_json(folder, count):
    path = written(
        folder / "a.json",
        json.dumps([{"query": "搜索牛奶", "at": [1, 2]}] * count, ensure_ascii=False),
        "gbk",
    )
    return lambda: len(read_json(path))


def task_list(folder, count):
    path = written(
        folder / "a.yaml", "- instruction: open Notes\n  checks: [{assertVisible: milk}]\n" * count
    )
    return lambda: len(read_entries(path))


def task_table(folder, count):
    path = written(folder / "a.csv", "instruction,checks\n" + "open Notes,- assertVisible: milk\n" * count)
    return lambda: len(read_entries(path))


def trace(folder, count):
    one = (FIXTURES / "export-1.jsonl").read_text(encoding="utf-8")
    session = json.loads(one.partition("\n")[0])["session"]
    path = written(folder / "a.jsonl", "".join(one.replace(session, f"{n:08x}") for n in range(count)))
    return lambda: len(read_trace(path))


def tree(_, count):
    """It is also searched, and a tap in it is named."""
    label = '<node text="Row {0}" bounds="[0,{0}][50,{1}]"/>'
    row = '<node clickable="true" bounds="[0,{0}][99,{1}]">' + label + "</node>"
    rows = "".join(row.format(n, n + 1) for n in range(count // 2))
    xml = f'<hierarchy><node bounds="[0,0][99,{count}]">{rows}</node></hierarchy>'

    def read():
        found = read_tree(xml, (100, count))
        assert select({"text": "Row 7"}, found)
        assert target_of(Tap(100, 100), found)
        return len(found.elements) - 1

    return read


def reply(_, count):
    text = (
        "<think>"
        + ("The list (so far) has {no} milk. " * count)[:count]
        + '</think>{"kind": "tap", "x": 1, "y": 2}'
    )
    return lambda: count * (DIALECTS["json"].read(text, (100, 100)).action == Tap(1, 2))


def stream(_, count):
    async def chunks():
        for _ in range(count):
            yield b'data: {"choices": [{"delta": {"content": "word "}}]}\n\n'
        yield b"data: [DONE]\n"

    return lambda: len(asyncio.run(ChatReply().read(chunks(), len)).text.split())


def picture(_, count):
    data = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 4, (count, 1080, 3), np.uint8)).save(
        data, "PNG", compress_level=1
    )
    # Pillow's own memory is hidden from tracemalloc, so the pixels are taken out.
    return lambda: len(load_picture(data.getvalue()).tobytes()) // (3 * 1080)


def apk(folder, count):
    make_apk(folder / "a.apk", "a.b")
    with zipfile.ZipFile(folder / "a.apk", "a") as archive:
        for number in range(count):
            archive.writestr(f"res/{number}.xml", "x")
    return lambda: count * (apk_package(folder / "a.apk") == "a.b")


USUAL = {
    flow: 100, aliases: 100, config: 20, companion: 30, settings: 20, benchmark_json: 20_000, task_list: 200,
    task_table: 200, trace: 30, tree: 500, reply: 5000, stream: 8000, picture: 2400, apk: 3000,
}  # fmt: skip


def peak_memory(read, count):
    assert read() == count  # It also fills the caches.
    tracemalloc.start()
    try:
        read()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def cost(read, count):
    read()
    gc.collect()
    gc.disable()  # A collection costs as much as everything that the test process holds.
    try:
        seconds = []
        for _ in range(3):
            began = time.thread_time()
            read()
            seconds.append(time.thread_time() - began)
    finally:
        gc.enable()
    return min(seconds), peak_memory(read, count)


@pytest.mark.parametrize("kind", USUAL)
def test_memory_grows_in_proportion(home, kind):
    """The short form, which times nothing."""
    home.mkdir()
    count = max(2, USUAL[kind] // 10)
    small, large = (peak_memory(kind(home, n), n) for n in (count, 10 * count))
    assert large < MOST * small


@full_only
@pytest.mark.parametrize("kind", USUAL)
def test_time_and_memory_grow_in_proportion(home, kind, record_property):
    home.mkdir()
    usual, large = (cost(kind(home, count), count) for count in (USUAL[kind], 10 * USUAL[kind]))
    ratios = {name: round(b / a, 1) for name, a, b in zip(("time", "memory"), usual, large, strict=True)}
    for name, ratio in ratios.items():
        record_property(f"growth of {kind.__name__}: {name}", ratio)
    assert max(ratios.values()) < MOST, (usual, large)
