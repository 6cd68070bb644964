"""`tapdeck eval sessions`, `tapdeck export dataset` and `tapdeck export contest`."""

import asyncio
import re
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from console_app.cli.evaluating import Printer, say_comparison, say_warnings, sum_up
from console_app.cli.interrupt import stopping_on_interrupt
from console_app.cli.output import Output, readable
from console_app.clock import Clock
from console_app.config.settings import load_settings
from console_app.errors import BadInput
from console_app.run.agents import default_agent
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.suites.labels.benchmark import PastSessions
from console_app.suites.labels.contest_case import write_cases
from console_app.suites.labels.dataset import Format, write_dataset
from console_app.suites.labels.selection import Selection, Wanted, select
from console_app.suites.labels.trial import SIDES, batches_for, new_folder, run_trial
from console_app.suites.options import Options
from console_app.suites.scores import comparison


async def evaluate_sessions(
    out: Output, wanted: Wanted, options: Options, folder: Path | None, *, verbose: bool
) -> int:
    settings, clock = load_settings(), Clock()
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
        with stopping_on_interrupt(batch.stop):
            await run_trial([batch], settings, clock, lambda _: Printer(out, verbose))
        data, code = sum_up(out, batch, folder)
        runs.append(data)
        codes.append(code)
        out.say()
        if batch.stopped:
            break
    found = comparison(*(batch.folder for batch in batches)) if len(runs) == len(SIDES) else None
    if found:
        say_comparison(out, found)
    out.result(runs[0] if alone else {"output_dir": str(folder), "runs": runs, "comparison": found})
    return 1 if 1 in codes else max(codes)


async def export_dataset(
    out: Output, wanted: Wanted, folder: Path, kind: Format, dialect: str, longest_side: int
) -> int:
    selection, stopped = await _selected(wanted), threading.Event()
    try:
        written = await asyncio.to_thread(
            write_dataset, selection, folder, kind, readable(dialect), longest_side, stopped.is_set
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
            "training": written.training,
        }
    )
    return 0


async def export_contest(out: Output, wanted: Wanted, folder: Path) -> int:
    if re.fullmatch(r"[0-9a-f]{8}", str(folder)) and not folder.exists():
        raise BadInput(f"{folder} looks like a session's id. Name the folder last, or make it first.")
    selection = await _selected(wanted)
    cases, warnings = await asyncio.to_thread(write_cases, selection, folder)
    say_warnings(out, warnings)
    for case in cases:
        out.say(f"Wrote {case}.")
    out.result({"cases": list(map(str, cases)), "left_out": _left_out(selection), "warnings": warnings})
    return 0


async def _selected(wanted: Wanted) -> Selection:
    for text in (*wanted.sessions, wanted.instruction):
        readable(text)
    with closing(Store()) as store:
        return await select(Sessions(store), wanted)


def _left_out(selection: Selection) -> dict[str, list[str]]:
    return {reason: [label.id for label in labels] for reason, labels in selection.left_out.items()}
