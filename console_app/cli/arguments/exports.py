"""The arguments of `tapdeck export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from console_app.cli.arguments.shared import Instruction, Json, PersonOnly, SessionIds

app = typer.Typer()
export_app = typer.Typer(help="Write sessions, or Tapdeck's agent, for use elsewhere.", no_args_is_help=True)
app.add_typer(export_app, name="export")


@export_app.command()
def dataset(
    ids: SessionIds,
    kind: Annotated[
        Literal["sft", "pairs"],
        typer.Option("--format", case_sensitive=False, help="Conversations, or chosen and rejected replies."),
    ] = "sft",
    dialect: Annotated[str, typer.Option(metavar="D", help="The prompt, syntax and coordinates.")] = "json",
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR")] = Path("dataset"),
    picture_size: Annotated[
        int, typer.Option(min=256, max=8192, metavar="PX", help="The longest side, as in a profile.")
    ] = 1280,
    instruction: Instruction = "",
    person_only: PersonOnly = False,
    as_json: Json = False,
) -> None:
    """Write sessions as training data for LLaMA-Factory."""
    from console_app.cli.labels import export_dataset
    from console_app.cli.output import execute
    from console_app.suites.labels.selection import Wanted

    wanted = Wanted(ids, instruction, person_only)
    execute(lambda out: export_dataset(out, wanted, output, kind, dialect, picture_size), as_json)


@export_app.command()
def contest(
    ids: SessionIds,
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    instruction: Instruction = "",
    as_json: Json = False,
) -> None:
    """Write each session as a case of the ZTE contest, in a folder of its own under DIR."""
    from console_app.cli.labels import export_contest
    from console_app.cli.output import execute
    from console_app.suites.labels.selection import Wanted

    execute(lambda out: export_contest(out, Wanted(ids, instruction), folder), as_json)


@export_app.command()
def submission(
    agent_base: Annotated[Path, typer.Option(metavar="FILE", help="The agent_base.py of the contest's kit.")],
    output: Annotated[Path, typer.Option(metavar="FILE.zip", help="It is replaced.")] = Path(
        "submission.zip"
    ),
    as_json: Json = False,
) -> None:
    """Write an entry for the ZTE contest around Tapdeck's agent."""
    from console_app.cli.output import Output, execute
    from console_app.suites.contest.submission import write_submission

    async def export(out: Output) -> int:
        write_submission(agent_base, output)
        out.say(f"Wrote {output}.")
        out.result({"output": str(output), "bytes": output.stat().st_size})
        return 0

    execute(export, as_json)
