"""A listed task's judges: its expected answer, its flow commands and its verifier."""

import asyncio
import json
from pathlib import Path

from console_app.cases.case import prepare
from console_app.cases.flow.model import Flow
from console_app.cases.playing.inputs import Inputs
from console_app.cases.playing.stage import Options
from console_app.config.files import find_file, write_whole
from console_app.config.settings import load_settings
from console_app.errors import BadInput, CouldNotRun
from console_app.run.agents import default_agent
from console_app.run.desk import Desk
from console_app.run.ending import Ending
from console_app.run.session import Session
from console_app.store.masking import masked_data
from console_app.suites.benchmark import Judgement
from console_app.suites.interpreter import find_python
from console_app.suites.programs import Finished, Program, make_folder
from console_app.suites.tasklist.plan import Plan
from tapdeck_agents.describe import folded, quoted
from tapdeck_agents.language import tr


def by_answer(plan: Plan, session: Session, answer: str) -> Judgement:
    pattern = plan.answer_pattern
    try:
        passed = _bare(answer) in map(_bare, plan.answers) or bool(
            pattern and pattern.search(answer, timeout=1)
        )
    except TimeoutError:
        raise BadInput(tr("{place}: answer_pattern is too slow. Simplify it.", place=place(plan))) from None
    wanted = " / ".join(map(quoted, [*plan.answers, *([pattern.pattern] if pattern else [])]))
    why = "" if passed else tr("The answer was {answer}, not {wanted}.", answer=quoted(answer), wanted=wanted)
    session.note("check", None, "passed" if passed else "differs", label=tr("Check the answer"), note=why)
    return Judgement(passed, why)


async def by_flow(plan: Plan, session: Session, flow: Flow) -> Judgement:
    """Raises unless the screen decided it."""
    settings = await asyncio.to_thread(load_settings)
    nobody = Desk(lambda: settings.risk, session.clock, None, auto=True)
    case = await prepare(flow, plan.library, Inputs(), Options(settings, default_agent(settings)), nobody)
    ending = await case.join(session)
    if ending.reason == "operator":
        raise asyncio.CancelledError
    if ending.status == "stopped" or ending.reason in ("variable", "no_app"):
        raise BadInput(ending.message)
    if ending.status == "could_not_run":
        raise CouldNotRun(ending.message)
    return Judgement(ending.status != "failed", ending.message if ending.status == "failed" else "")


async def by_verifier(
    plan: Plan, session: Session, ending: Ending, folder: Path, python: Path | None
) -> Judgement:
    folder, mask = make_folder(folder), session.secrets.mask
    facts = {"format": 1, "id": plan.id, "instruction": plan.instruction, "session": session.record.id}
    facts |= {
        "status": ending.status,
        "reason": ending.reason,
        "message": ending.message,
        "answer": ending.answer,
    }
    write_whole(folder / "result.json", json.dumps(masked_data(facts, mask)).encode(), private=False)
    view = await session.look()
    ran = await run(plan, session, plan.verifier, python, TAPDECK_RESULT=str(folder / "result.json"))
    write_whole(folder / "verifier.log", mask(ran.output).encode(), private=False)
    # Python exits with 1 when it crashes, too.
    if ran.code not in (0, 1) or (ran.code and "Traceback (most recent call last)" in ran.output):
        raise crashed(plan, plan.verifier, ran)
    label = tr("Run the verifier")
    session.note("check", view, "differs" if ran.code else "passed", label=label, note=ran.last_line)
    why = tr("The verifier says no. {words}", words=ran.last_line).strip() if ran.code else ""
    return Judgement(not ran.code, why)


async def run(plan: Plan, session: Session, words: list[str], python: Path | None, **more: str) -> Finished:
    first, *rest = words
    beside = find_file(plan.path.parent, first)
    program = [str(beside or first)]
    if first in ("python", "python3"):
        program = [find_python(python)]
    elif first.casefold().endswith(".py"):
        program.insert(0, find_python(python))
    variables = {"TAPDECK_TASK_ID": plan.id, "TAPDECK_INSTRUCTION": plan.instruction, **more}
    named = Program([*program, *rest], plan.path.parent, plan.timeout, f"{place(plan)}: {' '.join(words)}")
    return await named.run_on(session.device, variables)


def crashed(plan: Plan, words: list[str], ran: Finished) -> BadInput:
    return BadInput(
        tr(
            "{place}: {command} failed with exit code {code} ({words}). Run it by itself, and mend it.",
            place=place(plan),
            command=" ".join(words),
            code=ran.code,
            words=ran.last_line,
        )
    )


def place(plan: Plan) -> str:
    return tr("{path}, line {line}", path=plan.path, line=plan.line)


def _bare(answer: str) -> str:
    text = folded(answer)
    return text.rstrip(".。! ") or text
