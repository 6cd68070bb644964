import asyncio
import json
import shutil
import ssl
import subprocess

import pytest

from tapdeck_agents.endpoint import Endpoint, EndpointError, EndpointSpec, ModelGone
from tapdeck_agents.layout import USUAL_SAMPLING
from tapdeck_agents.responses import ChatReply
from tests.support.endpoint import HANG, LoopbackEndpoint, Raw, Stream, chat
from tests.support.rig import until

HELLO = [{"role": "user", "content": "hello"}]


def ask(url, times=1, sampling=USUAL_SAMPLING, **spec):
    async def run():
        endpoint = Endpoint(EndpointSpec(url, "m", **spec))
        try:
            return [await endpoint.complete(HELLO, sampling=sampling) for _ in range(times)][-1]
        finally:
            await endpoint.close()

    return asyncio.run(run())


def test_sends_the_key_and_only_the_basic_fields():
    with LoopbackEndpoint("hi") as server:
        completion = ask(server.url, key="sk-1")
    assert (completion.text, completion.tokens_in, completion.tokens_out) == ("hi", 1200, 34)
    assert server.requests == [{"model": "m", "messages": HELLO, "max_tokens": 2048, "temperature": 0}]
    assert server.headers[0]["authorization"] == "Bearer sk-1"


def test_credentials_meant_for_openai_go_nowhere_else(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "leak")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: leak\nauthorization: Bearer leak")
    with LoopbackEndpoint("hi") as server:
        ask(server.url)
    assert "leak" not in str(server.headers)


def test_a_redirect_is_not_followed():
    with LoopbackEndpoint("hi") as other:
        moved = Raw("", 307, {"Location": other.url + "/chat/completions"})
        with LoopbackEndpoint(moved) as server, pytest.raises(EndpointError, match="redirects"):
            ask(server.url, key="sk-1")
    assert other.requests == []


def test_a_local_model_is_reached_without_the_proxy(monkeypatch):
    with LoopbackEndpoint("proxied") as proxy, LoopbackEndpoint("direct") as server:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("ALL_PROXY", proxy.url.replace("http", "socks5"))
        assert ask(server.url).text == "direct"


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (Raw('{"error": {"message": "Bad key sk-1"}}', 401), "401: Bad key <key>. Check the profile's key"),
        (Raw('[{"error": {"message": "No such model"}}]', 404), "No such model. It does not offer"),
        (Raw("", 503), "503: nothing. The fault is on the server"),
        (Raw("<html>Sign in</html>"), "other than a chat reply: a web page"),
        (Raw("{}"), "other than a chat reply"),
        (Raw('{"choices": [{"message": null}]}'), "other than a chat reply"),
        (Raw('{"error": {"message": "Overloaded"}}'), "reported an error: Overloaded"),
    ],
)
def test_faults_name_the_cause_and_are_not_retried(response, message):
    with LoopbackEndpoint(response) as server, pytest.raises(EndpointError, match=message):
        ask(server.url, key="sk-1")
    assert len(server.requests) == 1


def test_a_closed_port_is_named():
    with LoopbackEndpoint() as server:
        pass
    with pytest.raises(EndpointError, match="cannot be reached"):
        ask(server.url)


def test_the_deadline_closes_the_connection():
    with LoopbackEndpoint(HANG) as server:
        with pytest.raises(EndpointError, match=r"did not answer within 0\.5 s"):
            ask(server.url, deadline=0.5)
        assert server.hung_up.wait(10)


def test_refused_options_are_adapted_and_remembered():
    refusals = ["Unsupported 'max_tokens'. Use 'max_completion_tokens'.", "'temperature' does not support 0"]
    script = [Raw(json.dumps({"error": {"message": text}}), 400) for text in refusals]
    with LoopbackEndpoint(*script, "one", "two") as server:
        assert ask(server.url, times=2).text == "two"
    assert server.requests[-1] == {"model": "m", "messages": HELLO, "max_completion_tokens": 2048}


def test_reads_parts_reasoning_and_the_finish_reason():
    reply = chat(
        [{"type": "text", "text": "a\ud83d"}], finish_reason="length", message={"reasoning_content": "hm"}
    )
    with LoopbackEndpoint(reply) as server:
        completion = ask(server.url)
    assert (completion.text, completion.reasoning, completion.cut_off) == ("a\ufffd", "hm", True)


def test_missing_usage_is_unknown_not_zero():
    with LoopbackEndpoint(Raw('{"choices": [{"message": {"content": null}}]}')) as server:
        assert ask(server.url).tokens_in is None


def test_a_stream_is_put_together_as_it_comes():
    call = {"index": 0, "function": {"name": "mobile_use", "arguments": '{"action": '}}
    deltas = [
        {"reasoning_content": "想"},
        {"content": "\ud83d"},
        {"content": "\ude00"},
        {"tool_calls": [call]},
    ]
    deltas.append({"tool_calls": [{"index": 0, "function": {"arguments": '"wait"}'}}]})
    seen = []

    async def run():
        endpoint = Endpoint(EndpointSpec(server.url, "m", stream=True, extra_body={"top_p": 0.5}))
        try:
            return await endpoint.complete([], seen.append)
        finally:
            await endpoint.close()

    heard = lambda: asyncio.run(until(lambda: seen))  # noqa: E731
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    with LoopbackEndpoint(Stream([chunks[0], heard, *chunks[1:]])) as server:
        done = asyncio.run(run())
    assert (seen[0], done.reasoning, done.tokens_in) == ("想", "想", 9)
    assert done.text == '😀\n<tool_call>{"name": "mobile_use", "arguments": {"action": "wait"}}</tool_call>'
    assert (server.requests[0]["stream"], server.requests[0]["top_p"]) == (True, 0.5)


@pytest.mark.parametrize(
    ("response", "status", "retry_after"),
    [
        (Stream(['{"kind": "tap", "x": 1, "y": 2}'], finished=False), 502, 0),
        (Stream(["a", {"error": {"code": 429, "message": "slow down"}}]), 429, 0),
        (Stream([{"error": {"code": "503", "message": "busy"}}]), 503, 0),
        (Stream([{"error": {"code": None, "type": "server_error"}}]), 500, 0),
        (chat("", finish_reason="error"), 502, 0),
        (chat('{"kind": "done"}', finish_reason="network_error"), 502, 0),
        (Stream(["a", {"choices": [{"delta": {}, "finish_reason": "abort"}]}]), 502, 0),
        (chat("", finish_reason="insufficient_system_resource"), 502, 0),
        (chat('{"kind": "done"}', finish_reason="sensitive"), 400, None),
        (Raw("'max_tokens' or 'max_completion_tokens' is too large", 400), 400, None),
        (Raw('[{"error": {"message": "busy"}}]', 503, {"Retry-After": "7"}), 503, 7),
        (Raw('{"error": {"code": 402, "message": "no credit"}}'), 402, None),
    ],
)
def test_a_fault_says_whether_to_try_again(response, status, retry_after):
    with LoopbackEndpoint(response) as server, pytest.raises(EndpointError) as raised:
        ask(server.url, stream=True)
    assert (raised.value.status, raised.value.retry_after) == (status, retry_after)


def test_a_server_that_refuses_to_stream_is_asked_plainly():
    refusals = (Raw(f'{{"error": "unknown field {name}"}}', 400) for name in ("stream_options", "stream"))
    with LoopbackEndpoint(*refusals, "hi") as server:
        ask(server.url, stream=True)
    assert [{"stream", "stream_options"} & set(body) for body in server.requests[1:]] == [{"stream"}, set()]


def test_a_profiles_proxy_is_used():
    with LoopbackEndpoint("proxied") as proxy, LoopbackEndpoint("direct") as server:
        ask(server.url, proxy=proxy.url.removesuffix("/v1"))
    assert (len(proxy.requests), server.requests) == (1, [])


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_company_certificate_is_trusted_only_when_given(tmp_path):
    pem, key = tmp_path / "公司.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    # On Windows, openssl may have no configuration of its own, and cannot be given a Chinese name.
    (tmp_path / "conf").write_text("[req]\ndistinguished_name = req\n")
    files = "-config conf -keyout key.pem -out made.pem"
    subprocess.run([*make.split(), *files.split()], check=True, capture_output=True, cwd=tmp_path)
    (tmp_path / "made.pem").rename(pem)
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), LoopbackEndpoint("hi")
    context.load_cert_chain(pem, key)
    server._server.socket = context.wrap_socket(server._server.socket, server_side=True)
    with server:
        with pytest.raises(EndpointError, match="certificate file"):
            ask(server.url.replace("http", "https"))
        ask(server.url.replace("http", "https"), ca_file=str(pem))
    assert len(server.requests) == 1


@pytest.mark.parametrize("size", [1, 7, 10_000])
@pytest.mark.parametrize("between", ["\n\n", "\r\n\r\n", "\n", "\n\n ", "\n: ping\n"])
async def test_a_stream_is_read_live_however_its_events_are_set_apart(between, size):
    pieces = ["点击", " a\u2028b", " end"]
    events = [
        json.dumps({"choices": [{"delta": {"content": piece}}]}, ensure_ascii=False) for piece in pieces
    ]
    body = ("\n" * 1500 + between.join(f"data: {event}" for event in [*events, "[DONE]"]) + "\n").encode()

    async def chunks():
        for start in range(0, len(body), size):
            yield body[start : start + size]
        pytest.fail("It waited for more after [DONE].")

    shown = []
    assert (await ChatReply().read(chunks(), shown.append)).text == "".join(pieces)
    assert shown[0] == pieces[0]


@pytest.mark.parametrize(
    ("usage", "written"),
    [
        ({"completion_tokens": 20, "total_tokens": 1120}, 1020),
        ({"completion_tokens": 20, "completion_tokens_details": {"reasoning_tokens": 1000}}, 1020),
        ({"completion_tokens": 1020, "total_tokens": 1120, "reasoning_tokens": 1000}, 1020),
        ({"completion_tokens": 20, "total_tokens": 0}, 20),
    ],
)
def test_thinking_is_counted_once_wherever_it_is_reported(usage, written):
    body = {"choices": [{"message": {"content": "hi"}}], "usage": {"prompt_tokens": 100, **usage}}
    with LoopbackEndpoint(Raw(json.dumps(body))) as server:
        assert ask(server.url).tokens_out == written


def test_a_vendors_sampling_gives_way_to_the_profile_and_to_the_server():
    sampling = {"max_tokens": 65535, "temperature": 0, "top_p": 0.7, "top_k": -1, "seed": 42}
    refusals = Raw("top_k must be positive", 400), Raw("This model's maximum context length is 32768", 400)
    with LoopbackEndpoint(*refusals, "hi") as server:
        done = ask(server.url, sampling=sampling, temperature=0.5, extra_body={"seed": None})
    assert done.options == {"max_tokens": 2048, "temperature": 0.5, "top_p": 0.7}
    assert server.requests[-1] == {"model": "m", "messages": HELLO, **done.options}
    assert done.refused == ["top_k", "max_tokens"]


def test_azures_query_and_its_key_header_are_sent():
    with LoopbackEndpoint("hi", "hi") as server:
        ask(server.url + "?api-version=preview", key="k-1")
        ask(server.url, key="k-1")
    assert server.paths == ["/v1/chat/completions?api-version=preview", "/v1/chat/completions"]
    assert [headers.get("api-key") for headers in server.headers] == ["k-1", None]


@pytest.mark.parametrize(
    ("refusal", "listed", "advice"),
    [
        (Raw("The model or endpoint m does not exist", 404), ["x", "m2"], "withdrawn.*such as m2, x"),
        (Raw("models/m is no longer available to new users", 404), ["m", "n"], "withdrawn.*such as n."),
        (Raw('{"error": {"message": "模型不存在，请检查模型代码。"}}', 400), None, "withdrawn. Check"),
        (Raw("", 404), ["n"], "withdrawn.*such as n."),
        (Raw("", 404), None, "base path"),
        (Raw("No endpoints found that support image input", 404), ["m"], "base path"),
    ],
)
def test_a_withdrawn_model_is_named_as_such(refusal, listed, advice):
    with (
        LoopbackEndpoint(refusal, models=listed) as server,
        pytest.raises(EndpointError, match=advice) as got,
    ):
        ask(server.url)
    assert isinstance(got.value, ModelGone) == ("withdrawn" in advice)


async def test_options_that_a_complaint_only_quotes_are_sent_again():
    quoting = Raw('{"detail": "bad picture", "input": {"temperature": 0}}', 422)
    with LoopbackEndpoint(quoting, quoting, "hi") as server:
        endpoint = Endpoint(EndpointSpec(server.url, "m"))
        with pytest.raises(EndpointError):
            await endpoint.complete(HELLO)
        completion = await endpoint.complete(HELLO)
        await endpoint.close()
    assert (completion.options["temperature"], completion.refused) == (0, [])
