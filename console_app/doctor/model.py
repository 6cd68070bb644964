"""Checks a model's endpoint, its key and its eyes, by showing it a small picture of a number."""

import base64
import io
import re
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from console_app.config.keys import read_key
from console_app.config.profiles import LITERAL, Profile
from console_app.config.settings import Settings
from console_app.device.blocking import in_thread
from console_app.doctor.finding import Finding
from console_app.errors import TapdeckError
from console_app.session.agents import default_agent, find_profile, open_endpoint
from tapdeck_agents.agent import Messages
from tapdeck_agents.endpoint import Endpoint, EndpointError, ModelGone
from tapdeck_agents.language import tr

NUMBER = "742"
_ANSWER_SECONDS = 20.0
#: Servers refuse a picture with any of these. llama.cpp and Ollama use 500, and OpenRouter 404.
_MAYBE_THE_PICTURE = (400, 404, 415, 422, 500, 501)
# Some providers answer a wrong key with 400.
_BAD_KEY = re.compile(r"(invalid|incorrect|valid) api.?key|api.?key (is )?(not valid|invalid)", re.IGNORECASE)


async def check_model(agent: str | None, settings: Settings) -> list[Finding]:
    """With no agent named: the usual one, or the first profile if that is not a model."""
    name = agent or default_agent(settings)
    if agent and agent.casefold() == LITERAL:
        return [Finding("model.ok", "ok", tr("The literal agent needs no model."), subject=LITERAL)]
    if name == LITERAL:
        if not settings.profiles:
            fix = tr("Add a model in the window, or set API_BASE, API_KEY and MODEL_NAME.")
            return [Finding("model.none", "warning", tr("There is no model yet."), fix)]
        name = settings.profiles[0].name
    return [replace(await _check(name, settings), subject=name)]


async def _check(name: str, settings: Settings) -> Finding:
    try:
        profile = find_profile(name, settings)
    except TapdeckError as error:
        return Finding(
            "model.unknown", "problem", tr("The agent “{name}” cannot be used.", name=name), str(error)
        )
    try:
        key = await in_thread(lambda: read_key(profile))
    except TapdeckError as error:
        return Finding(
            "model.no_key", "problem", tr("The key of “{name}” cannot be read.", name=name), str(error)
        )
    if not (key.isascii() and key.isprintable()):
        cause = tr("The key of “{name}” holds characters that no key has.", name=name)
        return Finding("model.wrong_key", "problem", cause, tr("Copy it again, with nothing around it."))
    brief = profile.model_copy(update={"deadline_seconds": min(profile.deadline_seconds, _ANSWER_SECONDS)})
    async with open_endpoint(brief, key) as endpoint:
        finding = await _ask(endpoint, profile)
    return replace(finding, detail=finding.detail.replace(key, "<key>")) if key else finding


async def _ask(endpoint: Endpoint, profile: Profile) -> Finding:
    model = profile.model
    try:
        reply = await endpoint.complete(await in_thread(_question))
    except EndpointError as refusal:
        plain = isinstance(refusal, ModelGone) or _BAD_KEY.search(str(refusal))
        if plain or refusal.status not in _MAYBE_THE_PICTURE:
            return _failure(refusal, profile)
        try:
            await endpoint.complete([{"role": "user", "content": "Answer with the word OK."}])
        except EndpointError as error:
            return _failure(error, profile)
        cause = tr("The model {model} answers text, but takes no pictures.", model=model)
        fix = tr("Choose a vision model. On your own server, load the model's vision part too.")
        return Finding("model.no_pictures", "problem", cause, fix, str(refusal))
    if NUMBER in reply.text + reply.reasoning:
        return Finding("model.ok", "ok", tr("The model {model} answers, and sees pictures.", model=model))
    cause = tr("The model {model} answers, but did not read the number in a test picture.", model=model)
    fix = tr("Check that it is a vision model. One that only writes actions may be fine: use Test in Models.")
    return Finding("model.picture_unread", "warning", cause, fix)


def _failure(error: EndpointError, profile: Profile) -> Finding:
    if error.status is None:
        outcome, cause = (
            "unreachable",
            tr("The endpoint of “{name}” cannot be reached, or is no chat API.", name=profile.name),
        )
        fix = tr("Check its address, that its server is running, and any proxy or VPN.")
    elif isinstance(error, ModelGone):
        outcome = "refused"
        cause = tr("The model {model} is not offered, and may have been withdrawn.", model=profile.model)
        fix = tr("Choose another from the endpoint's list, in Models.")
    elif error.status in (401, 403) or _BAD_KEY.search(str(error)):
        outcome, cause = (
            "wrong_key",
            tr("The endpoint of “{name}” does not accept the key.", name=profile.name),
        )
        fix = tr("Copy the key again from the provider, and check that it may use this model.")
    else:
        outcome, cause = "refused", tr("The endpoint of “{name}” answers with an error.", name=profile.name)
        fix = tr("Check the address, the model's name and the account's credit.")
    return Finding(f"model.{outcome}", "problem", cause, fix, str(error))


def _question() -> Messages:
    picture, png = Image.new("RGB", (336, 336), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((168, 168), NUMBER, "black", ImageFont.load_default(140), "mm")
    picture.save(png, "PNG")
    url = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
    words = {"type": "text", "text": "Which number is in the picture? Answer with its digits."}
    return [{"role": "user", "content": [words, {"type": "image_url", "image_url": {"url": url}}]}]
