"""`tapdeck test`: `tapdeck replay` under the flags of `maestro test`."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import Json
from console_app.cli.output import Output, execute
from console_app.cli.replay import (
    Agent,
    Config,
    Env,
    ExcludeTags,
    Heal,
    Install,
    Learn,
    Request,
    Retries,
    Video,
    run_replay,
)
from console_app.device.adb_server import AdbServer
from console_app.errors import BadInput, CouldNotRun

app = typer.Typer()

#: By format, the file that is written unless --output names another.
_FORMATS = {"junit": "report.xml", "html": "report.html", "html-detailed": "report.html", "noop": ""}


@app.command()
def test(
    context: typer.Context,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Flows, or folders of them.")],
    env: Env = None,
    include_tags: Annotated[
        list[str] | None, typer.Option(metavar="T,U", help="Only flows with one of these tags.")
    ] = None,
    exclude_tags: ExcludeTags = None,
    config: Config = None,
    report: Annotated[
        str, typer.Option("--format", metavar="JUNIT|HTML|HTML-DETAILED|NOOP", help="Write a report.")
    ] = "noop",
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: report.xml or report.html.")
    ] = None,
    test_suite_name: Annotated[str, typer.Option(metavar="NAME", help="For JUnit.")] = "",
    test_output_dir: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep screenshots, logs and a report here.")
    ] = None,
    debug_output: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="The same, under .maestro/tests in it.")
    ] = None,
    flatten_debug_output: Annotated[
        bool, typer.Option("--flatten-debug-output", help="Make no folder for the time of the run.")
    ] = False,
    shard_split: Annotated[
        int | None,
        typer.Option(
            "--shard-split", "--shards", "-s", min=1, metavar="N", help="Deal the flows to N phones."
        ),
    ] = None,
    shard_all: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Run every flow on each of N phones.")
    ] = None,
    device: Annotated[
        str,
        typer.Option("--device", "--udid", metavar="SERIAL,...", help="One phone, or one for each shard."),
    ] = "",
    platform: Annotated[str, typer.Option("--platform", "-p", metavar="android")] = "",
    heal: Heal = False,
    install: Install = None,
    retries: Retries = 0,
    agent: Agent = None,
    video: Video = None,
    learn: Learn = False,
    no_ansi: Annotated[bool, typer.Option("--no-ansi", hidden=True)] = False,
    reinstall_driver: Annotated[bool, typer.Option(hidden=True)] = True,
    as_json: Json = False,
) -> None:
    """Run flows as `maestro test` does."""
    before = context.find_root().params  # Maestro also takes these two before the command.
    serials = [
        serial.strip() for serial in (device or before.get("device") or "").split(",") if serial.strip()
    ]
    stamp = f"{datetime.now():%Y-%m-%d_%H%M%S}"
    request = Request(
        paths,
        heal=heal,
        install=install,
        env=env or [],
        tags=include_tags or [],
        retries=retries,
        agent=agent,
        exclude_tags=exclude_tags or [],
        config=config,
        suite_name=test_suite_name,
        spread="all" if shard_all else "split" if shard_split else "",
        strict_values=False,
        learn=learn,
        video=video,
    )

    async def run(out: Output) -> int:
        if (platform or before.get("platform") or "android").lower() != "android":
            raise BadInput("Tapdeck drives Android only. Pass --platform android, or leave it out.")
        if shard_split and shard_all:
            raise BadInput("--shard-split and --shard-all exclude each other. Keep one of them.")
        kind = report.lower().replace("_", "-")
        if kind not in _FORMATS:
            raise BadInput(f"--format {report} is not a format. Choose from {', '.join(_FORMATS)}.")
        if output and kind == "noop":
            out.say(("--output writes nothing without --format.", "edited"))
        file = output or Path(_FORMATS[kind])
        if flatten_debug_output:
            folder, usual = debug_output or test_output_dir, None
        else:
            folder = test_output_dir and test_output_dir / stamp
            usual = debug_output and debug_output / ".maestro" / "tests" / stamp
        return await run_replay(
            out,
            replace(
                request,
                devices=await _phones(serials, shard_split or shard_all or 1),
                junit=file if kind == "junit" else None,
                html=file if kind.startswith("html") else None,
                folder=folder,
                usual_folder=usual,
            ),
        )

    execute(run, as_json)


async def _phones(named: list[str], shards: int) -> list[str]:
    if shards == 1:
        return named[:1]
    serials = list(dict.fromkeys(named)) or [p.serial for p in await AdbServer().phones() if not p.problem]
    if len(serials) < shards:
        raise CouldNotRun(f"{shards} shards need as many phones, and there are {len(serials)}. Attach more.")
    return serials[:shards]
