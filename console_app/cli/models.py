"""`tapdeck models`, `tapdeck calibrate` and `tapdeck parse`."""

import asyncio
import contextlib
import getpass
import io
import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from console_app.cli.options import Json
from console_app.cli.output import Output, execute, readable
from console_app.cli.terminal import attended
from console_app.clock import Clock
from console_app.config.files import read_text, write_atomic
from console_app.config.keys import forget_key, read_key, save_key
from console_app.config.profiles import ENV, LITERAL, Profile, Provider, explain, providers
from console_app.config.prompt_file import write_prompt_file
from console_app.config.settings import load_settings, update_settings
from console_app.errors import BadInput, TapdeckError
from console_app.session.agents import default_agent, find_profile
from console_app.session.model_list import offered_models, pick_model
from console_app.session.profile_check import LEGEND, calibrate_profile, marked, try_profile
from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.calibration import CalibrationShot
from tapdeck_agents.describe import short
from tapdeck_agents.dialects import DIALECTS, Dialect, dialect_for

app = typer.Typer()
models_app = typer.Typer(help="List, add, test and remove model profiles.")
app.add_typer(models_app, name="models")


@models_app.callback(invoke_without_command=True)
def models(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        execute(list_models, as_json)


@models_app.command("add")
def models_add(
    name: str,
    provider: Annotated[str | None, typer.Option(metavar="P", help="Start from a ready profile.")] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="FIELD=VALUE")] = None,
) -> None:
    """Add a profile, or change the one of that name. At a terminal, the key is asked for."""
    execute(lambda out: add_model(out, name, provider, changes or []), as_json=False)


@models_app.command("test")
def models_test(name: Annotated[str | None, typer.Argument()] = None) -> None:
    """Show the model the practice phone, and say what came back."""
    execute(lambda out: test_model(out, name), as_json=False)


@models_app.command("offered")
def models_offered(name: Annotated[str | None, typer.Argument()] = None, as_json: Json = False) -> None:
    """List the models that a profile's endpoint offers."""
    execute(lambda out: list_offered(out, name), as_json)


@models_app.command("prompt")
def models_prompt(dialect: str, file: Annotated[Path, typer.Argument(metavar="FILE.yaml")]) -> None:
    """Write a dialect's words to a new file, to change and then give as a profile's prompt_file."""
    execute(lambda out: save_words(out, dialect, file), as_json=False)


@models_app.command("remove")
def models_remove(name: str) -> None:
    """Remove a profile and its key."""
    execute(lambda out: remove_model(out, name), as_json=False)


@app.command()
def calibrate(
    agent: Annotated[str | None, typer.Option(metavar="PROFILE")] = None,
    pictures: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Draw where it pointed.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Save the space that fits in the profile.")] = False,
    as_json: Json = False,
) -> None:
    """Show a model known targets, and name the coordinate space that fits its answers."""
    execute(lambda out: calibrate_model(out, agent, pictures, apply=apply), as_json)


@app.command()
def parse(
    file: Annotated[Path, typer.Argument(metavar="FILE.jsonl", help="Rows with dialect, sent and reply.")],
    durations: Annotated[bool, typer.Option("--durations", help="Also print an action's seconds.")] = False,
) -> None:
    """Print the action that each model reply in a file means, one JSON line a row."""
    execute(lambda out: parse_replies(out, file, durations), as_json=False)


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
            [[p.name, p.fields["dialect"], p.fields["model"] or "your own", p.note] for p in ready],
        )
    return 0


async def add_model(out: Output, name: str, provider: str | None, changes: list[str]) -> int:
    """A profile of that name is changed instead."""
    profiles = load_settings().profiles
    old = next((profile for profile in profiles if profile.name.casefold() == name.casefold()), None)
    known = {one.name.casefold(): one for one in providers()}
    if provider and provider.casefold() not in known:
        raise BadInput(f"There is no provider {provider}. Choose one of {', '.join(known)}.")
    ready, given = known.get((provider or "").casefold()), dict(map(_setting, changes))
    values = {**(ready.fields if ready else old.model_dump() if old else {}), "name": readable(name), **given}
    picking = ready if ready and ready.models and "model" not in given else None
    try:
        profile = Profile.model_validate(values | ({"model": "to be picked"} if picking else {}))
    except ValidationError as error:
        note = ready.note if ready and not ready.fields["base_url"] else ""
        raise BadInput(f"{explain(error)}. Give it with --set FIELD=VALUE. {note}".strip()) from None
    moved = old is None or old.base_url != profile.base_url
    if moved and "key_variable" not in given:
        profile = profile.model_copy(update={"key_variable": ""})  # That key was set for the old address.
    asks = moved and not profile.key_variable and attended()
    key = getpass.getpass("Key (Enter for none): ").strip() if asks else ""
    if picking:
        profile = profile.model_copy(update={"model": await _offered_model(out, profile, picking, key)})
    suited = dialect_for(profile.model)
    if suited not in ("", profile.dialect) and "dialect" not in given:
        if ready or old is None:
            profile = profile.model_copy(
                update={"dialect": suited, "space": profile.space * ("space" in given)}
            )
            out.say(f"The dialect is {suited}, by the model's name.")
        elif "model" in given:
            out.say(("Warning: ", "edited"), f"By its name, this model needs --set dialect={suited}.")
    if key:
        save_key(profile, key)
    update_settings(profiles=[profile if one is old else one for one in profiles] + [profile] * (old is None))
    out.say(f"Saved {profile.name}. Try it with `tapdeck models test`, and use it with --agent.")
    return 0


async def _offered_model(out: Output, profile: Profile, provider: Provider, key: str) -> str:
    """The ready profile's own name stands in where the endpoint's list has none, or cannot be had."""
    try:
        offered = await offered_models(profile, key or await asyncio.to_thread(read_key, profile))
        why = f"The endpoint lists {short(', '.join(offered), 300)}, and none is known to suit."
    except TapdeckError as error:
        offered, why = [], str(error)
    if picked := pick_model(provider, offered):
        out.say(f"Picked {picked} from the endpoint's list.")
        return picked
    if not (model := str(provider.fields["model"])):
        raise BadInput(f"{why} Name the model with --set model=NAME.")
    out.say(("Warning: ", "edited"), f"{why} The model is {model}, which may have been withdrawn.")
    return model


async def list_offered(out: Output, name: str | None) -> int:
    profile = _chosen(name)
    offered = await offered_models(profile, await asyncio.to_thread(read_key, profile))
    out.result({"model": profile.model, "listed": profile.model in offered, "models": offered})
    if not out.as_json:
        out.table(("Model", "Dialect"), [[model, dialect_for(model)] for model in offered])
        if profile.model not in offered:
            out.say(
                ("Warning: ", "edited"), f"{profile.model} is not among them, and may have been withdrawn."
            )
    return 0


async def save_words(out: Output, name: str, path: Path) -> int:
    if (dialect := DIALECTS.get(name.casefold())) is None:
        raise BadInput(f"There is no dialect {readable(name)}. Choose one of {', '.join(DIALECTS)}.")
    if path.exists():
        raise BadInput(f"{path} exists already. Delete it, or choose another name.")
    write_prompt_file(path, dialect)
    out.say(f"Wrote {path}. Change its words, and give it with --set prompt_file={path.absolute()}.")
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

    def tell(shot: CalibrationShot) -> None:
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
            write_atomic(pictures / f"{shot.label.lower()}.png", encoded.getvalue(), private=False)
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


#: Exports also write 1080 as "1080" or 1080.0.
_SIDE = re.compile(r"([1-9][0-9]{0,4})(?:\.0+)?")


async def parse_replies(out: Output, path: Path, durations: bool) -> int:
    # Not splitlines: JSON lets U+2028 and its like stand unescaped inside a text.
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise BadInput(f"{path} holds no rows. Each line must be an object with dialect, sent and reply.")
    broken = []
    for number, line in rows:
        try:
            dialect, reply, sent = _row(line)
            result = to_json(dialect.read(reply, sent).action)
        except InvalidAction as error:
            result = {"kind": "invalid", "reason": str(error)}
        except BadInput as error:
            broken.append(f"line {number}: {error}")
            result = {"kind": "invalid", "reason": broken[-1]}
        if not durations:
            result.pop("seconds", None)
        typer.echo(json.dumps(result))
    if broken:
        raise BadInput(
            f"{len(broken)} of the {len(rows)} rows in {path} cannot be used. The first is {broken[0]}."
        )
    return 0


def _row(line: str) -> tuple[Dialect, str, tuple[int, int]]:
    try:
        # Files that were joined end to end have a byte order mark at each join.
        data = json.loads(line.strip().lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        )
        raise BadInput(f"not JSON ({cause}); each line must be one whole object") from None
    if not isinstance(data, dict):
        raise BadInput("not an object with dialect, sent and reply")
    row = {name.strip().lower(): value for name, value in data.items()}
    if missing := [name for name in ("dialect", "sent", "reply") if name not in row]:
        raise BadInput(f"the row has no {' and no '.join(missing)}")
    dialect = DIALECTS.get(str(row["dialect"]).strip().lower())
    if dialect is None:
        raise BadInput(f"{_shown(row['dialect'])} is not a dialect; choose one of {', '.join(DIALECTS)}")
    if not isinstance(row["reply"], str | None):
        raise BadInput(f"reply must be text, not {_shown(row['reply'])}")
    # An endpoint gives null for a reply with no content.
    return dialect, row["reply"] or "", _size(row["sent"])


def _size(sent: Any) -> tuple[int, int]:
    sides = [_SIDE.fullmatch(str(side)) for side in sent] if isinstance(sent, list) else []
    match sides:
        case [re.Match() as width, re.Match() as height]:
            return int(width[1]), int(height[1])
    raise BadInput(f"sent must be the picture's [width, height] in pixels, not {_shown(sent)}")


def _shown(value: Any) -> str:
    return short(json.dumps(value, ensure_ascii=False), 40)
