"""`tapdeck export`, and `tapdeck eval sessions`, which reads the same labels."""

import asyncio
import re
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from console_app.benchmarks.base import BenchmarkOptions
from console_app.benchmarks.comparison import comparison
from console_app.cli.evaluate import BenchmarkFrontend, say_comparison, say_warnings, sum_up
from console_app.cli.options import Instruction, Json, PersonOnly, SessionIds
from console_app.cli.output import Output, execute, readable
from console_app.cli.terminal import stopping_on_interrupt
from console_app.config.settings import load_settings
from console_app.datasets.contest_cases import write_cases
from console_app.datasets.labels import LabelFilter, Selection, select
from console_app.datasets.past_sessions import PastSessions
from console_app.datasets.sharegpt import Format, write_dataset
from console_app.errors import BadInput
from console_app.runner.evaluation import SIDES, batches_for, new_folder, run_trial
from console_app.runner.workspace import Runner
from console_app.session.agents import default_agent, find_profile
from console_app.store.database import Store
from console_app.store.reader import Sessions

app = typer.Typer()
export_app = typer.Typer(help="Write sessions, or Tapdeck's agent, for use elsewhere.", no_args_is_help=True)
app.add_typer(export_app, name="export")


@export_app.command()
def dataset(
    ids: Annotated[list[str], typer.Argument(metavar="SESSION_ID|RUN_FOLDER...")],
    kind: Annotated[
        Literal["sft", "pairs"],
        typer.Option("--format", case_sensitive=False, help="Conversations, or chosen and rejected replies."),
    ] = "sft",
    dialect: Annotated[str, typer.Option(metavar="D", help="The prompt, syntax and coordinates.")] = "json",
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR")] = Path("dataset"),
    picture_size: Annotated[
        int | None, typer.Option(min=256, max=8192, metavar="PX", help="Default: the dialect's.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="Its dialect, words and pictures, for --dialect.")
    ] = None,
    instruction: Instruction = "",
    person_only: PersonOnly = False,
    as_json: Json = False,
) -> None:
    """Write sessions, or those of a benchmark run, as training data for LLaMA-Factory."""
    wanted = LabelFilter(ids, instruction, person_only)
    execute(lambda out: export_dataset(out, wanted, output, kind, dialect, picture_size or 0, agent), as_json)


@export_app.command()
def contest(
    ids: SessionIds,
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    instruction: Instruction = "",
    as_json: Json = False,
) -> None:
    """Write each session as a case of the ZTE contest, in a folder of its own under DIR."""
    execute(lambda out: export_contest(out, LabelFilter(ids, instruction), folder), as_json)


@export_app.command()
def submission(
    agent_base: Annotated[Path, typer.Option(metavar="FILE", help="The agent_base.py of the contest's kit.")],
    output: Annotated[Path, typer.Option(metavar="FILE.zip", help="It is replaced.")] = Path(
        "submission.zip"
    ),
    as_json: Json = False,
) -> None:
    """Write an entry for the ZTE contest around Tapdeck's agent."""
    from console_app.benchmarks.contest.submission import write_submission

    async def export(out: Output) -> int:
        write_submission(agent_base, output)
        out.say(f"Wrote {output}.")
        out.result({"output": str(output), "bytes": output.stat().st_size})
        return 0

    execute(export, as_json)


async def evaluate_sessions(
    out: Output, wanted: LabelFilter, options: BenchmarkOptions, folder: Path | None, *, verbose: bool
) -> int:
    settings, frontend = load_settings(), BenchmarkFrontend(out, verbose)
    options = replace(options, agents=tuple(map(readable, options.agents)) or (default_agent(settings),))
    benchmark, alone = PastSessions(await _selected(wanted)), len(options.agents) == 1
    # One folder holds both runs, so that one flag resumes them.
    folder = folder or new_folder()
    folders = [folder] if alone else [folder / side for side in SIDES]
    batches = await asyncio.to_thread(batches_for, benchmark, options, settings, folders)
    say_warnings(out, benchmark.warnings)
    runs, codes = [], []
    for side, agent, batch in zip(SIDES, options.agents, batches, strict=False):
        if not alone:
            out.say((f"{side}: {agent}", "bold"))
        if batch.manifest.setup["agent"].get("protocol") in ("act", "agent_step"):
            say_warnings(out, [f"{agent} keeps its own history, so it is told nothing of the earlier steps."])
        async with Runner(frontend, settings) as runner:
            with stopping_on_interrupt(runner.stop):
                await run_trial(runner, {batch: frontend.ended})
        data, code = sum_up(out, batch, folder)
        runs.append(data)
        codes.append(code)
        out.say()
        if batch.stopped:
            break
    found = comparison(*(batch.folder.path for batch in batches)) if len(runs) == len(SIDES) else None
    if found:
        say_comparison(out, found)
    out.result(runs[0] if alone else {"output_dir": str(folder), "runs": runs, "comparison": found})
    return 1 if 1 in codes else max(codes)


async def export_dataset(
    out: Output,
    wanted: LabelFilter,
    folder: Path,
    kind: Format,
    dialect: str,
    longest_side: int,
    agent: str | None,
) -> int:
    model = find_profile(readable(agent), load_settings()) if agent else readable(dialect)
    selection, stopped = await _selected(wanted), threading.Event()
    try:
        written = await asyncio.to_thread(
            write_dataset, selection, folder, kind, model, longest_side, stopped.is_set
        )
    finally:
        stopped.set()
    say_warnings(out, selection.omissions())
    deciders = ", ".join(f"{name} {count}" for name, count in written.decided_by.items())
    out.say(f"Wrote {written.file}. Examples: {written.examples} (decided by: {deciders}).")
    out.say("Give LLaMA-Factory these settings:")
    for line in written.training_lines:
        out.say(f"  {line}")
    out.result(
        {
            "output": str(written.file),
            "examples": written.examples,
            "decided_by": written.decided_by,
            "left_out": _left_out(selection),
            "missing_sessions": selection.missing,
            "training": written.training,
        }
    )
    return 0


async def export_contest(out: Output, wanted: LabelFilter, folder: Path) -> int:
    if re.fullmatch(r"[0-9a-f]{8}", str(folder)) and not folder.exists():
        raise BadInput(f"{folder} looks like a session's id. Name the folder last, or make it first.")
    selection = await _selected(wanted)
    cases, warnings = await asyncio.to_thread(write_cases, selection, folder)
    say_warnings(out, warnings)
    for case in cases:
        out.say(f"Wrote {case}.")
    out.result({"cases": list(map(str, cases)), "left_out": _left_out(selection), "warnings": warnings})
    return 0


async def _selected(wanted: LabelFilter) -> Selection:
    for text in (*wanted.sessions, wanted.instruction):
        readable(text)
    with closing(Store()) as store:
        return await select(Sessions(store), wanted)


def _left_out(selection: Selection) -> dict[str, list[str]]:
    return {reason: [label.id for label in labels] for reason, labels in selection.left_out.items()}
