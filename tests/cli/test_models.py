from pathlib import Path

import pytest

from console_app.config.profiles import Profile, providers
from console_app.config.prompt_file import read_prompt_file
from console_app.config.settings import load_settings
from console_app.errors import BadInput
from tapdeck_agents.dialects import DIALECTS, dialect_for
from tests.support.cli import tapdeck
from tests.support.endpoint import LoopbackEndpoint
from tests.support.model import in_pixels


def test_every_ready_profile_is_valid_and_sends_its_quirks():
    for ready in providers():
        given = {"base_url": "https://example.test/v1", "model": "m"}
        profile = Profile(name=ready.name, **{k: given[k] if v == "" else v for k, v in ready.fields.items()})
        assert dialect_for(profile.model) in ("", profile.dialect)
    with LoopbackEndpoint({"kind": "open", "app": "Settings"}) as server:
        changes = ("--set", f"base_url={server.url}", "--set", "dialect=json")
        assert tapdeck("models", "add", "gpt", "--provider", "openai", *changes).code == 0
        assert tapdeck("models", "test", "GPT").code == 0
    assert {"max_tokens", "temperature", "max_completion_tokens"} & set(server.requests[0]) == {
        "max_completion_tokens"
    }
    assert tapdeck("models", "remove", "gpt").code == 0
    assert tapdeck("models", "--json").json["profiles"] == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("colour=red", "not a setting"),
        ("proxy=http://me:pw@p:1", "no password"),
        ("extra_body=[", "braces"),
        ("temperature=3", "temperature should be less"),
        ("max_tokens=many", "max_tokens should be a valid"),
        ("picture_size=9", "256 or more"),
        ("tree=sometimes", "'on-demand' or 'always'"),
        ("base_url=http://example.test/v1?api-key=1", "no password or key"),
        ("base_url=http://example.test/v1?x=AIzaSyA1234567890abcdefg", "no password or key"),
    ],
)
def test_a_bad_field_is_named(change, words):
    ran = tapdeck("models", "add", "x", "--provider", "ollama", "--set", "model=m", "--set", change)
    assert (ran.code, words in ran.err, load_settings().profiles) == (2, True, [])


def test_calibration_finds_the_space_and_a_vendors_prompt_is_used(tmp_path):
    (tmp_path / "提示.txt").write_bytes("你是助手。任务：{instruction}".encode("gbk"))
    with LoopbackEndpoint(*[in_pixels] * 4) as server:
        changes = [f"base_url={server.url}", "model=m", f"prompt_file={tmp_path / '提示.txt'}"]
        tapdeck("models", "add", "m", *(word for change in changes for word in ("--set", change)))
        ran = tapdeck("calibrate", "--agent", "m", "--apply", "--pictures", tmp_path / "shots", "--json")
    assert (ran.code, ran.json["space"], load_settings().profiles[0].space) == (0, "pixels", "pixels")
    assert len(list((tmp_path / "shots").iterdir())) == 4
    assert server.requests[0]["messages"][0]["content"].startswith("你是助手。任务：Tap")


@pytest.mark.parametrize(
    ("provider", "listed", "model", "dialect"),
    [
        ("openai", ["gpt-6.1-audio", "gpt-6.10", "gpt-6.9", "whisper-9"], "gpt-6.10", "marks"),
        ("openai", ["gpt-6", "gpt-5.5"], "gpt-5.5", "marks"),
        ("gemini", ["models/gemini-4-flash-tts", "models/gemini-4-flash"], "gemini-4-flash", "json"),
        ("vllm", ["ByteDance-Seed/UI-TARS-1.5-7B"], "ByteDance-Seed/UI-TARS-1.5-7B", "ui-tars-1.5"),
        ("ollama", ["qwen3-vl:8b", "qwen3-vl:4b-instruct"], "qwen3-vl:4b-instruct", "qwen3-vl"),
        ("claude", ["claude-sonnet-4-20250514", "claude-sonnet-4-6"], "claude-sonnet-4-6", "json"),
        ("zhipu", None, "autoglm-phone", "autoglm"),
    ],
)
def test_a_ready_profiles_model_is_picked_from_the_endpoints_list(provider, listed, model, dialect):
    with LoopbackEndpoint(models=listed) as server:
        ran = tapdeck("models", "add", "m", "--provider", provider, "--set", f"base_url={server.url}")
        offered = tapdeck("models", "offered", "m", "--json")
    (profile,) = load_settings().profiles
    assert (profile.model, profile.dialect, "withdrawn" in ran.out) == (model, dialect, not listed)
    assert offered.json["listed"] if listed else offered.code == 3


def test_azure_takes_the_address_that_its_portal_shows():
    assert "openai.azure.com" in tapdeck("models", "add", "az", "--provider", "azure").err
    with LoopbackEndpoint({"action_type": "open_app", "app_name": "Settings"}) as server:
        address = f"base_url={server.url}/deployments/mine/chat/completions?api-version=2025-04-01-preview"
        tapdeck("models", "add", "az", "--provider", "azure", "--set", address, "--set", "model=mine")
        assert tapdeck("models", "test", "az").code == 0
    assert server.paths == ["/v1/deployments/mine/chat/completions?api-version=2025-04-01-preview"]


@pytest.mark.parametrize("name", DIALECTS)
def test_a_dialects_words_are_written_and_read_back(name, tmp_path):
    assert tapdeck("models", "prompt", name, tmp_path / "w.yaml").code == 0
    assert read_prompt_file(tmp_path / "w.yaml", DIALECTS[name]).words == DIALECTS[name].words
    assert "exists already" in tapdeck("models", "prompt", name, tmp_path / "w.yaml").err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("taks: a", "has the part “taks”"),
        ("task: {instruction}", "must be a text"),
        ("task: Go on", "would not be told its task"),
        ("prompt: a\n  task: b", "line 2"),
        ("prompt: a\nprompt: b", "line 2"),
        ("You are an agent.", "use a .txt file"),
        ("apps: [a]", "a name for each package"),
        ("version: 2\nnew: a", "newer Tapdeck"),
    ],
)
def test_a_bad_prompt_file_names_its_fault(text, cause, tmp_path):
    (tmp_path / "w.yaml").write_text(text)
    with pytest.raises(BadInput, match=cause):
        read_prompt_file(tmp_path / "w.yaml", DIALECTS["qwen3-vl"])


def test_the_first_format_of_prompt_file_is_read():
    own = read_prompt_file(Path(__file__).parents[1] / "fixtures/prompt-1.yaml", DIALECTS["autoglm"])
    assert own == ({"prompt": "今天是 {date}。\n请操作手机。", "home": "None"}, {"com.tencent.mm": "微信"})
