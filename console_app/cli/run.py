"""`tapdeck run`."""

from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import DeviceOption, Json
from console_app.cli.output import EXIT_CODES, Output, execute, readable
from console_app.cli.terminal import TerminalFrontend, attended, run_job
from console_app.cli.tree_server import ask_about_phones
from console_app.runner.jobs import open_instruction
from console_app.runner.own_agents import agent_for
from console_app.runner.workspace import Runner
from console_app.session.budget import Budget
from console_app.session.session import Session
from console_app.store.status_text import (
    claim_words,
    cost_words,
    counted,
    remembered_count,
    remembered_words,
    session_state,
    verification_counts,
    verification_words,
    video_words,
)

app = typer.Typer()


@app.command()
def run(
    instruction: Annotated[str | None, typer.Argument(help="What to do on the phone.")] = None,
    device: DeviceOption = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="PROFILE|literal|FILE.py",
            help="Default: env if API_BASE and MODEL_NAME are set, else the one last chosen in the window.",
        ),
    ] = None,
    auto: Annotated[bool, typer.Option("--auto", help="Ask only before a risky action.")] = False,
    allow_risky: Annotated[
        bool, typer.Option("--allow-risky", help="With --auto, do not ask even then.")
    ] = False,
    max_steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Default: 30.")] = None,
    max_seconds: Annotated[float | None, typer.Option(min=0, metavar="S", help="Default: no limit.")] = None,
    max_tokens: Annotated[int | None, typer.Option(min=0, metavar="N", help="Default: no limit.")] = None,
    memory: Annotated[
        bool | None, typer.Option("--memory/--no-memory", help="Use and add to memory. Default: on.")
    ] = None,
    continues: Annotated[
        str | None,
        typer.Option(
            "--continue", metavar="ID", help="Follow that session up, or with no instruction resume it."
        ),
    ] = None,
    python: Annotated[Path | None, typer.Option(metavar="PATH", help="Runs an agent's file.")] = None,
    video: Annotated[bool, typer.Option("--video", help="Keep a video of the run in the log.")] = False,
    as_json: Json = False,
) -> None:
    """Carry out an instruction, asking before each action."""

    async def command(out: Output) -> int:
        # Without --auto, answers may also come down a pipe.
        frontend = TerminalFrontend(out, ask=not auto or attended())
        runner = Runner(frontend, auto=auto, allow_risky=allow_risky, video=video)
        budget = Budget.of(runner.settings, max_steps, max_seconds, max_tokens)
        await ask_about_phones(out, [device], runner.settings)
        opening = open_instruction(
            runner,
            instruction and readable(instruction),
            await agent_for(agent, python),
            budget,
            memory=memory,
            continues=continues and readable(continues),
        )
        async with runner, opening as job:
            session = await run_job(runner.workspace(device and readable(device)), job)
        return _report(out, session)

    execute(command, as_json)


def _report(out: Output, session: Session) -> int:
    result = session.result
    record, used = session.record, session.log.usage
    tone, words = session_state(record)
    out.say(
        (words, tone),
        f". {result.message or result.answer} {claim_words(record)}".replace("  ", " ").rstrip(),
    )
    steps, crashes = session.log.steps, session.log.masked_session().crashes
    if doubts := verification_words(steps):
        out.say((doubts, "edited"))
    if remembered := remembered_words(steps):
        out.say((remembered, "neutral"))
    for crash in crashes[:1]:
        out.say((crash, "bad"))
    if record.video:
        export = f"tapdeck sessions export {record.id} --format video --output {record.id}.mp4"
        out.say((f"`{export}` writes its video. {video_words(record)}".strip(), "neutral"))
    spent = (counted(used.calls, "model call"), f"{used.tokens:,} tokens", cost_words(used.cost, record))
    out.say((" · ".join(filter(None, (f"Session {record.id}", *(spent if used.calls else ())))), "neutral"))
    counts = {"steps": len(session.log.steps), "model_calls": used.calls, "cost": used.cost}
    counts["remembered"] = remembered_count(steps)
    tokens = {"tokens_in": used.tokens_in, "tokens_out": used.tokens_out}
    out.result(
        {
            "session": record.id,
            **vars(result),
            "claim": record.claim,
            "crashes": crashes,
            "video": record.video,
            **counts,
            **verification_counts(steps),
            **tokens,
        }
    )
    return EXIT_CODES.get(result.status, 1)
