import json

import pytest
from typer.testing import CliRunner

from console_app.cli.main import app
from tests.agents.replies import agrees
from tests.support.shared import shared

TEXT = "明天\u2028开会\x85，别忘了带上电脑"
ROW = {"dialect": "autoglm", "sent": [500, 1000], "reply": f'do(action="Type", text="{TEXT}")'}
#: These were labelled by the words of the vendors' prompts. Their executors do otherwise.
AS_THE_EXECUTORS = {
    "ui-tars/ok-drag": {"kind": "swipe"},
    "ui-tars-1.5/ok-drag": {"kind": "swipe"},
    "ui-tars/ok-scroll-left": {"direction": "left"},
    "ui-tars/ok-scroll-right": {"direction": "right"},
    "ui-tars-1.5/ok-scroll-right": {"direction": "right"},
    "qwen2.5-vl/bad-volume": {"kind": "key", "key": "volume up"},
}
TYPED = {"kind": "type", "text": TEXT}


def parse(path, *options):
    result = CliRunner().invoke(app, ["parse", str(path), *options])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def saved(folder, *rows, encoding="utf-8", newline="\n"):
    lines = (row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows)
    path = folder / "回复.jsonl"
    path.write_bytes(newline.join(lines).encode(encoding))
    return path


def test_every_labelled_reply_is_read_as_labelled():
    path = shared("replies.jsonl")
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    code, printed, _ = parse(path)
    assert code == 0
    for row, got in zip(rows, printed, strict=True):
        assert got["kind"] != "invalid" or got.pop("reason")
        assert agrees(got, row["expect"] | AS_THE_EXECUTORS.get(row["id"], {})), row["id"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_files_are_read_however_they_were_saved(tmp_path, encoding):
    shouted = {"Dialect": "AutoGLM", "SENT": ["500", 1000.0], "Reply": ROW["reply"]}
    path = saved(tmp_path, ROW, "", shouted, " ", encoding=encoding, newline="\r\n")
    code, actions, said = parse(path)
    assert (code, actions) == (0, [TYPED, TYPED])
    assert "was read as GBK" in said if encoding == "gb18030" else said == ""


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{"dialect": "json", ', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ([1], "not an object"),
        ({"dialect": "json", "sent": [1, 1]}, "no reply"),
        (ROW | {"dialect": "klingon"}, '"klingon" is not a dialect'),
        (ROW | {"sent": [0, 5]}, "sent must be"),
        (ROW | {"reply": 5}, "reply must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_row_is_named_and_the_others_still_print(tmp_path, row, cause):
    code, (first, broken, last), errors = parse(saved(tmp_path, ROW, "", row, ROW))
    assert (code, first, broken["kind"], last) == (2, TYPED, "invalid", TYPED)
    assert broken["reason"].startswith("line 3: ") and cause in broken["reason"]
    assert "line 3" in errors


def test_an_unreadable_reply_is_a_result_and_not_an_error(tmp_path):
    code, printed, _ = parse(saved(tmp_path, ROW | {"reply": None}))
    assert (code, printed) == (0, [{"kind": "invalid", "reason": "the reply is empty"}])


def test_durations_are_printed_on_request(tmp_path):
    path = saved(tmp_path, ROW | {"reply": 'do(action="Wait", duration="3 seconds")'})
    assert parse(path)[1] == [{"kind": "wait"}]
    assert parse(path, "--durations")[1] == [{"kind": "wait", "seconds": 3}]


def test_a_missing_or_empty_file_is_bad_input(tmp_path):
    assert parse(saved(tmp_path, ""))[:2] == (2, [])
    code, printed, errors = parse(tmp_path / "none.jsonl")
    assert (code, printed) == (2, []) and "Cannot read" in errors
