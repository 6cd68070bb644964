"""A dataset's examples are the requests that a model gets."""

import json
import re

import pytest

from console_app.datasets.labels import LabelFilter, select
from console_app.datasets.sharegpt import write_dataset
from tapdeck_agents.actions import Done, Key, Open
from tapdeck_agents.dialects import DIALECTS
from tapdeck_agents.dialects.agentcpm import PICTURE_TOKEN
from tests.support.model import ScriptedModel, supervised
from tests.support.rig import rigged

pytestmark = pytest.mark.usefixtures("brisk")


def chat_ml(messages):
    def text(content):
        return content if isinstance(content, str) else "".join(p.get("text", "<image>") for p in content)

    return "".join(f"<|im_start|>{one['role']}\n{text(one['content'])}<|im_end|>\n" for one in messages)


@pytest.mark.parametrize("name", ["qwen3-vl", "gui-owl-1.5", "autoglm", "mai-ui", "ui-tars", "agentcpm"])
async def test_an_example_has_the_tokens_of_the_request_that_was_sent(name, tmp_path):
    actions = Key("home") if name == "agentcpm" else Open("Notes"), Key("back"), Key("home"), Done()
    model = ScriptedModel(*(DIALECTS[name].write(one, (9, 9), thought="Why.\nHow.") for one in actions))
    (tmp_path / "own.txt").write_text("My own words.")
    fields = {"dialect": name, "picture_size": 256, "prompt_file": str(tmp_path / "own.txt")}
    async with rigged() as rig:
        await supervised(rig, model, recovery=False, **fields)
        selection = await select(rig.sessions, LabelFilter([rig.session.record.id]))
    written = write_dataset(selection, tmp_path / "d", "sft", model.profile(**fields))
    examples = [json.loads(line) for line in written.file.read_text(encoding="utf-8").splitlines()]
    for example, request in zip(examples, model.requests, strict=True):
        assert chat_ml(example["messages"][:-1]) == chat_ml(request["messages"]).replace(PICTURE_TOKEN, "")
        assert re.fullmatch("s?(ua)+", "".join(one["role"][0] for one in example["messages"]))
        assert example["images"][-1].endswith(".jpg" if name == "agentcpm" else ".png")
