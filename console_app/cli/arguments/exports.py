"""The arguments of `tapdeck export`."""

from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.arguments.shared import Json

app = typer.Typer()
export_app = typer.Typer(help="Write Tapdeck's agent out for use elsewhere.", no_args_is_help=True)
app.add_typer(export_app, name="export")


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
