"""The user's own task list as a benchmark, judged by expected answers, flow commands and verifiers."""

import asyncio
import json
from dataclasses import dataclass, replace
from pathlib import Path

from console_app.benchmarks.base import Benchmark, BenchmarkKind, Judgement, SourceField, Task
from console_app.benchmarks.subprocesses import Program, ProgramResult, find_python, make_folder
from console_app.benchmarks.tasklist.files import TaskSpec, fill, read_entries
from console_app.config.files import encoding_warning, find_file, write_atomic
from console_app.config.paths import resource
from console_app.config.settings import load_settings
from console_app.device.base import PRACTICE
from console_app.errors import BadInput, CouldNotRun
from console_app.flows.case import prepare
from console_app.flows.context import FlowOptions
from console_app.flows.inputs import Inputs
from console_app.flows.model import Flow, FlowError
from console_app.session.agents import default_agent
from console_app.session.gate import Gate
from console_app.session.results import Effect, RunResult
from console_app.session.session import Session
from console_app.store.masking import masked_data
from tapdeck_agents.describe import folded, quoted
from tapdeck_agents.language import tr, tr_noop

_SCRIPTS = (".py", ".sh", ".js", ".bat", ".ps1")


def by_answer(plan: TaskSpec, session: Session, answer: str) -> Judgement:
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


async def by_flow(plan: TaskSpec, session: Session, flow: Flow) -> Judgement:
    """Raises unless the screen decided it."""
    settings = await asyncio.to_thread(load_settings)
    case = await prepare(flow, plan.library, Inputs(), FlowOptions(settings, default_agent(settings)))
    result = await case.join(session)
    if result.reason == "operator":
        raise asyncio.CancelledError
    if result.status == "stopped" or result.reason in ("variable", "no_app"):
        raise BadInput(result.message)
    if result.status == "could_not_run":
        raise CouldNotRun(result.message)
    return Judgement(result.status != "failed", result.message if result.status == "failed" else "")


async def by_verifier(
    plan: TaskSpec, session: Session, result: RunResult, folder: Path, python: Path | None
) -> Judgement:
    folder, mask = make_folder(folder), session.secrets.mask
    facts = {"format": 1, "id": plan.id, "instruction": plan.instruction, "session": session.record.id}
    facts |= {
        "status": result.status,
        "reason": result.reason,
        "message": result.message,
        "answer": result.answer,
    }
    write_atomic(folder / "result.json", json.dumps(masked_data(facts, mask)).encode(), private=False)
    observation = await session.look()
    ran = await run(plan, session, plan.verifier, python, TAPDECK_RESULT=str(folder / "result.json"))
    write_atomic(folder / "verifier.log", mask(ran.output).encode(), private=False)
    # Python exits with 1 when it crashes, too.
    if ran.code not in (0, 1) or (ran.code and "Traceback (most recent call last)" in ran.output):
        raise crashed(plan, plan.verifier, ran)
    label = tr("Run the verifier")
    session.note("check", observation, "differs" if ran.code else "passed", label=label, note=ran.last_line)
    why = tr("The verifier says no. {words}", words=ran.last_line).strip() if ran.code else ""
    return Judgement(not ran.code, why)


async def run(
    plan: TaskSpec, session: Session, words: list[str], python: Path | None, **more: str
) -> ProgramResult:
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


def crashed(plan: TaskSpec, words: list[str], ran: ProgramResult) -> BadInput:
    return BadInput(
        tr(
            "{place}: {command} failed with exit code {code} ({words}). Run it by itself, and mend it.",
            place=place(plan),
            command=" ".join(words),
            code=ran.code,
            words=ran.last_line,
        )
    )


def place(plan: TaskSpec) -> str:
    return tr("{path}, line {line}", path=plan.path, line=plan.line)


def _bare(answer: str) -> str:
    text = folded(answer)
    return text.rstrip(".。! ") or text


@dataclass(kw_only=True)
class ListedTask(Task):
    """One task of the user's own list."""

    plan: TaskSpec
    python: Path | None

    def files(self) -> list[Path]:
        """The scripts that its commands name. Any other file there may be one that they write."""
        commands = (self.plan.setup_command, self.plan.verifier)
        scripts = (w for words in commands for n, w in enumerate(words) if not n or w.endswith(_SCRIPTS))
        return [path for word in scripts if (path := find_file(self.plan.path.parent, word))]

    async def prepare(self, session: Session) -> None:
        plan = self.plan
        if plan.app and not await session.device.manager.installed(plan.app):
            raise BadInput(
                tr(
                    "{place}: {app} is not on this phone. Install it, or choose another phone.",
                    place=place(plan),
                    app=plan.app,
                )
            )
        await self._play(session, plan.clearing)
        if plan.setup_command:
            await self._command(session)
        await self._play(session, plan.setup)

    async def judge(self, session: Session, result: RunResult, folder: Path) -> Judgement:
        """The verifier comes before the checks, which may leave the agent's last screen."""
        plan, said = self.plan, []
        if plan.answers or plan.answer_pattern:
            said.append(by_answer(plan, session, result.answer))
        if plan.verifier:
            said.append(await by_verifier(plan, session, result, folder, self.python))
        if plan.checks:
            said.append(await by_flow(plan, session, plan.checks))
        if all(judgement.passed for judgement in said):
            return Judgement(True)
        return Judgement(False, " ".join(filter(None, [result.message, *(one.why for one in said)])))

    async def _play(self, session: Session, flow: Flow | None) -> None:
        if flow and not (played := await by_flow(self.plan, session, flow)).passed:
            raise BadInput(tr("The task's set-up failed. {why}", why=played.why))

    async def _command(self, session: Session) -> None:
        words = self.plan.setup_command

        async def work(gate: Gate) -> Effect:
            gate.require_open()
            ran = await run(self.plan, session, words, self.python)
            if ran.code:
                raise crashed(self.plan, words, ran)
            return Effect(ran.last_line)

        await session.command(work, await session.look(), label=tr("Run {command}", command=" ".join(words)))


class TaskList(Benchmark):
    """The user's own task list as a benchmark."""

    needs_phone = True

    def __init__(self, file: Path, python: Path | None = None) -> None:
        shipped = str(file).casefold() == PRACTICE and not file.is_file()
        path = resource("practice_tasks.yaml") if shipped else file.expanduser().absolute()
        tasks: dict[str, ListedTask] = {}
        warnings: list[str] = []
        for number, entry in enumerate(read_entries(path, warnings), 1):
            plan, problem = TaskSpec(path, entry.line, str(number)), ""
            try:
                fill(plan, entry)
                if plan.id in tasks:
                    raise FlowError(plan.line, tr("{key} is given twice", key=plan.id), tr("Use another id."))
            except FlowError as fault:
                problem = fault.problem.at(path)
            except BadInput as error:
                problem = str(error)
            while plan.id in tasks:
                plan.id += f"@{plan.line}"
            tasks[plan.id] = ListedTask(
                id=plan.id,
                instruction=plan.instruction,
                max_steps=plan.max_steps,
                groups={name: value for name, value in (("app", plan.app), ("group", plan.group)) if value},
                problem=problem,
                definition=repr(replace(entry, line=0)),
                plan=plan,
                python=python,
            )
        super().__init__("tasks", {"file": PRACTICE if shipped else str(path)}, list(tasks.values()))
        guessed = {p: e for task in tasks.values() for p, e in task.plan.library.encodings.items()}
        self.warnings = warnings + [encoding_warning(*file) for file in guessed.items()]
        if ignored := sorted({name or '""' for task in tasks.values() for name in task.plan.ignored}):
            self.warnings.append(
                tr("In {path}, these are ignored: {names}.", path=path, names=", ".join(ignored))
            )


KIND = BenchmarkKind(
    "tasks",
    tr_noop("Task list"),
    tr_noop("Your own tasks, in YAML or CSV, on a phone. Their verifiers run as code on this computer."),
    (SourceField("file", tr_noop("Task file"), "FILE", hint=tr_noop("A file, or the word practice")),),
    lambda given, options: TaskList(Path(given["file"]), options.python),
    needs_phone=True,
)
