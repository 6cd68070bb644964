import base64
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

from console_app.benchmarks.grounding import Grounding
from console_app.benchmarks.results import RunFolder
from console_app.errors import BadInput
from console_app.screen.ocr import Line, TextReader
from tapdeck_agents.elements import Box
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint

pytestmark = pytest.mark.usefixtures("fast")


def written(folder, *samples, name="mobile.json", **shared):
    (folder / "images").mkdir(exist_ok=True)
    Image.new("RGB", (200, 400), "grey").save(folder / "images/a.png")
    rows = [{"img_filename": "a.png", "instruction": "<b>Close</b>", **shared, **one} for one in samples]
    text = "\r\n".join(map(json.dumps, rows)) if name.endswith("l") else json.dumps(rows)
    (folder / name).write_text(text, encoding="utf-16")
    return folder / name


def test_a_set_is_scored_by_kind_and_its_misses_are_drawn(tmp_path, monkeypatch):
    kinds = [{"data_type": kind} for kind in ("text", "icon", "icon")]
    file = written(tmp_path, *kinds, {"img_filename": "gone.png"}, {"bbox": "x"}, bbox=[100, 200, 40, 40])
    edge, outside = ({"kind": "tap", "x": x, "y": 600} for x in (700, 900))
    with LoopbackEndpoint(edge, outside, {"kind": "key", "key": "back"}) as model:
        model.set_env(monkeypatch)
        found = tapdeck("eval", "grounding", file, "--output-dir", tmp_path / "run", "--json").json
    assert [r["outcome"] for r in found["results"]] == ["passed", "failed", "failed", "broken", "broken"]
    assert (found["results"][1]["message"], found["no_point"]) == ("The tap is 40.0 px outside the box.", 1)
    assert {kind: part["success_rate"] for kind, part in found["groups"]["kind"].items()} == {
        "icon": 0,
        "text": 1,
    }
    page = (tmp_path / "run/report.html").read_text(encoding="utf-8")
    drawn, _ = (Image.open(io.BytesIO(base64.b64decode(d))) for d in re.findall(r'base64,([^"]+)', page))
    (red, green, _), box = drawn.getpixel((180, 240)), drawn.getpixel((98, 220))
    assert (red > green + 80, box[1] > box[0] + 40, "<b>" in page) == (True, True, False)


@pytest.mark.parametrize(
    "sample",
    [
        {"bbox": [20, 40, 60, 80], "data_type": "icon"},
        {"bbox": [20, 40, 80, 120], "ui_type": "icon", "img_size": [200, 400]},
        {"bbox": [0.1, 0.1, 0.4, 0.3], "data_type": "icon"},
        {"bbox_xywh": [20, 40, 60, 80]},
        {"bbox": [40, 80, 160, 240], "img_size": [400, 800], "ui_type": "icon"},
    ],
    ids=["ScreenSpot", "ScreenSpot-Pro", "fractions", "named", "shrunk picture"],
)
def test_each_sets_boxes_are_read_in_its_own_way(tmp_path, sample):
    (task,) = Grounding(written(tmp_path, sample, name="set.jsonl")).tasks
    assert task.box == pytest.approx((20, 40, 80, 120))


@pytest.mark.parametrize(
    "sample", [{"bbox": [20, 40, 60, 80]}, {"bbox": [150, 40, 190, 80], "data_type": "icon"}]
)
def test_boxes_that_could_be_either_are_not_guessed(tmp_path, sample):
    file = written(tmp_path, sample, sample)
    with pytest.raises(BadInput, match="--boxes"):
        Grounding(file)
    assert Grounding(file, boxes="xyxy").tasks[0].box == tuple(sample["bbox"])


def test_corners_and_fractions_are_not_taken_for_a_width_and_a_height(tmp_path):
    with pytest.raises(BadInput, match="--boxes"):
        Grounding(
            written(tmp_path, {"bbox": [10, 10, 60, 60]}, {"bbox": [150, 9, 190, 80]}, data_type="icon")
        )
    (task,) = Grounding(written(tmp_path, {"bbox": [0.5, 0.5, 0.1, 0.1], "data_type": "icon"})).tasks
    assert "is no box" in task.problem


def test_only_a_sample_counts_as_one(tmp_path):
    listed = written(tmp_path, {"bbox": [100, 200, 40, 40], "data_type": "icon"}).read_text("utf-16")
    for text, problems in ((listed, [False]), (f"# Notes\n{listed[1:-1]}\n{{cut", [False, True])):
        (tmp_path / "set.jsonl").write_text(text)
        assert ["no JSON" in task.problem for task in Grounding(tmp_path / "set.jsonl").tasks] == problems


def test_a_bad_file_in_a_folder_spoils_only_itself(tmp_path):
    sample = {"bbox": [100, 200, 40, 40], "data_type": "icon", "instruction": "Half an emoji: \ud83d"}
    written(tmp_path, sample)
    (tmp_path / "web.json").write_text("[{")
    command = "eval", "grounding", tmp_path, "--agent", "oracle", "--json", "--output-dir", tmp_path / "run"
    found = tapdeck(*command).json
    assert [(r["task"], r["outcome"]) for r in found["results"]] == [
        ("mobile-0", "passed"),
        ("web", "broken"),
    ]
    assert list(found["groups"]["file and kind"]) == ["mobile, icon"]
    written(tmp_path, sample, name="web.json")
    assert tapdeck(*command).json["total_tasks"] == 2
    assert [result.task for result in RunFolder(tmp_path / "run").results()] == ["mobile-0", "web-0"]


def test_words_that_were_read_are_stated_and_are_in_the_runs_examples(tmp_path, monkeypatch, ocr):
    monkeypatch.setattr("console_app.screen.ocr.problem", str)
    monkeypatch.setattr(TextReader, "read", lambda *_: [Line(Box(500, 500, 700, 600), "Close", (1,) * 5)])
    file = written(tmp_path, {"bbox": [100, 200, 40, 40], "data_type": "icon"})
    for tree, read in (("always", True), ("never", False)):
        with LoopbackEndpoint({"kind": "tap", "x": 600, "y": 550}) as model:
            model.set_env(monkeypatch)
            flags = "--tree", tree, "--output-dir", tmp_path / tree, "--json"
            run = tapdeck("eval", "grounding", file, *flags).json
        assert ("“Close”" in model.prompt(), run["setup"]["agent"]["ocr"]) == (read, read)
        assert (run["sent"]["requests_with_ocr"], run["sent"]["requests_with_elements"]) == (read, 0)
        data = tapdeck("export", "dataset", tmp_path / tree, "-o", tmp_path / tree / "data", "--json").json
        example = json.loads(Path(data["output"]).read_text(encoding="utf-8"))
        assert example["messages"][1]["content"] == model.prompt() + "<image>"
