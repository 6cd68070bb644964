"""`tapdeck models` and `tapdeck calibrate`."""

import asyncio
import contextlib
import getpass
import io
import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from console_app.cli.output import Output, readable
from console_app.cli.terminal import attended
from console_app.clock import Clock
from console_app.config.files import write_whole
from console_app.config.keys import forget_key, read_key, save_key
from console_app.config.profiles import ENV, LITERAL, Profile, explain
from console_app.config.providers import providers
from console_app.config.settings import load_settings, update_settings
from console_app.errors import BadInput
from console_app.run.agents import default_agent, find_profile
from console_app.run.calibration_picture import LEGEND, marked
from console_app.run.trial import calibrate_profile, try_profile
from tapdeck_agents.calibration import Shot


async def list_models(out: Output) -> int:
    profiles, ready = load_settings().profiles, providers()
    out.result({"profiles": [p.model_dump() for p in profiles], "providers": list(map(vars, ready))})
    if not out.as_json:
        if profiles:
            out.table(
                ("Profile", "Dialect", "Model", "Address"),
                [[p.name, p.dialect, p.model, p.base_url] for p in profiles],
            )
        out.say("\n" * bool(profiles), "Add one with `tapdeck models add NAME --provider P`:")
        out.table(
            ("Provider", "Dialect", "Model", "Note"),
            [[p.name, p.fields["dialect"], p.fields["model"], p.note] for p in ready],
        )
    return 0


async def add_model(out: Output, name: str, provider: str | None, changes: list[str]) -> int:
    """A profile of that name is changed instead."""
    profiles = load_settings().profiles
    old = next((profile for profile in profiles if profile.name.casefold() == name.casefold()), None)
    ready = {one.name.casefold(): one.fields for one in providers()}
    if provider and provider.casefold() not in ready:
        raise BadInput(f"There is no provider {provider}. Choose one of {', '.join(ready)}.")
    start = ready[provider.casefold()] if provider else old.model_dump() if old else {}
    given = dict(map(_setting, changes))
    try:
        profile = Profile.model_validate({**start, "name": readable(name), **given})
    except ValidationError as error:
        raise BadInput(f"{explain(error)}. Give it with --set FIELD=VALUE.") from None
    moved = old is None or old.base_url != profile.base_url
    if moved and "key_variable" not in given:
        profile = profile.model_copy(update={"key_variable": ""})  # That key was set for the old address.
    if (
        moved
        and not profile.key_variable
        and attended()
        and (key := getpass.getpass("Key (Enter for none): ").strip())
    ):
        save_key(profile, key)
    update_settings(profiles=[profile if one is old else one for one in profiles] + [profile] * (old is None))
    out.say(f"Saved {profile.name}. Try it with `tapdeck models test`, and use it with --agent.")
    return 0


async def remove_model(out: Output, name: str) -> int:
    settings = load_settings()
    profile = find_profile(readable(name), settings)
    update_settings(profiles=[one for one in settings.profiles if one is not profile])
    forget_key(profile)
    out.say(f"Removed {profile.name}, and its key.")
    return 0


async def test_model(out: Output, name: str | None) -> int:
    profile = _chosen(name)
    trial = await try_profile(profile, await asyncio.to_thread(read_key, profile), Clock())
    out.say((trial.message, {"warning": "edited"}.get(trial.level, trial.level)))
    return {"good": 0, "warning": 1, "bad": 3}[trial.level]


async def calibrate_model(out: Output, name: str | None, pictures: Path | None, *, apply: bool) -> int:
    profile = _chosen(name)

    def tell(shot: Shot) -> None:
        answer = (
            "answered {:g}, {:g}".format(*shot.numbers) if shot.numbers else f"gave no point: {shot.problem}"
        )
        out.say(
            f"{shot.label} is at {shot.target.centre} of 1000, "
            f"in {shot.sent[0]} × {shot.sent[1]} pixels. The model {answer}."
        )

    found = await calibrate_profile(profile, await asyncio.to_thread(read_key, profile), tell)
    out.say((found.verdict, "good" if found.space else "bad"))
    if pictures:
        for shot in found.shots:
            marked(shot).save(encoded := io.BytesIO(), "PNG")
            write_whole(pictures / f"{shot.label.lower()}.png", encoded.getvalue(), private=False)
        out.say(f"The pictures are in {pictures}. {LEGEND}")
    if apply and found.space:
        if profile.name == ENV:
            out.say(f"Set TAPDECK_SPACE={found.space} in the environment.")
        else:
            await add_model(out, profile.name, None, [f"space={found.space}"])
    shots = [
        {"label": s.label, "target": s.target, "sent": s.sent, "numbers": s.numbers, "reply": s.reply}
        for s in found.shots
    ]
    out.result({"space": found.space, "swapped": found.swapped, "verdict": found.verdict, "shots": shots})
    return 0 if found.space or not found.shots else 1


def _chosen(name: str | None) -> Profile:
    settings = load_settings()
    name = readable(name or default_agent(settings))
    if name.casefold() == LITERAL:
        raise BadInput("The literal agent is not a model. Name a profile; `tapdeck models` lists them.")
    return find_profile(name, settings)


def _setting(pair: str) -> tuple[str, Any]:
    field, sign, value = readable(pair).partition("=")
    if not sign:
        raise BadInput("--set takes FIELD=VALUE, such as --set model=qwen3-vl-plus.")
    if value == "null" or value.startswith("{"):
        with contextlib.suppress(ValueError, RecursionError):
            return field.strip(), json.loads(value)
    return field.strip(), value
