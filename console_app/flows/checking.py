"""What `tapdeck check` says of each file: what keeps it from running, and what its author should know."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from console_app.config.given_paths import is_folder
from console_app.errors import BadInput
from console_app.flows import variables
from console_app.flows.folder_config import config_in, is_config, read_workspace
from console_app.flows.library import Library
from console_app.flows.model import Command, Flow, Problem
from console_app.flows.parser import texts
from console_app.flows.plan import files_in, make_plan
from console_app.flows.script_engine import ScriptEngine, ScriptError
from console_app.flows.script_globals import ScriptGlobals
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class CheckedFile:
    """What `tapdeck check` says of one file."""

    path: Path
    problems: list[Problem]
    notes: list[Problem] = field(default_factory=list)


async def check_paths(paths: list[Path]) -> list[CheckedFile]:
    """A flow can run only if all that it calls can. A broken sub-flow is listed, though not asked for."""
    library, found, flows = Library(), {}, {}
    for given in paths:
        files = files_in(given, library) if is_folder(given) else [given]
        if not files:
            problem = Problem(1, "the folder holds no .yaml or .yml file", "Check the path.")
            found[given] = CheckedFile(given, [problem])
        for path in files:
            if is_config(path):
                workspace = read_workspace(path)
                found[path] = CheckedFile(path, workspace.problems, workspace.notes)
            else:
                flows[path] = library.load(path)
    parts = dict.fromkeys(part for flow in flows.values() for part in library.family(flow)[1:])
    flows |= {p.path: p for p in parts if problems_of(p, library) and p not in flows.values()}
    with contextlib.closing(ScriptEngine(ScriptGlobals().answer)) as engine:
        for path, flow in flows.items():
            notes = [*flow.notes, *await _syntax_errors(flow, library, engine)]
            if flow not in parts and not flow.problems and not library.has_check(flow):
                advice = tr("Add an assertVisible, or it passes whatever the app shows.")
                notes.append(Problem(1, tr("the case has no check"), advice))
            found[path] = CheckedFile(path, problems_of(flow, library), sorted(notes, key=lambda n: n.line))
    for folder in filter(is_folder, paths):
        _add_plan(folder, library, found, {part.path for part in parts})
    return list(found.values())


def problems_of(flow: Flow, library: Library) -> list[Problem]:
    return sorted((*flow.problems, *_inherited(flow, library)), key=lambda problem: problem.line)


def notes_on(flow: Flow, library: Library) -> list[Problem]:
    """For the editor, which shows a sub-flow's problem at the step that calls it."""
    return sorted((*flow.notes, *_inherited(flow, library)), key=lambda note: note.line)


def _inherited(flow: Flow, library: Library) -> list[Problem]:
    found = []
    for command in flow.walk():
        inner = library.called(command)
        if inner and (broken := next((part for part in library.family(inner) if part.problems), None)):
            cause = tr("it cannot run until the sub-flow {name} is mended", name=broken.path.name)
            found.append(Problem(command.line, cause, broken.problems[0].at(broken.path)))
    return found


def _add_plan(folder: Path, library: Library, found: dict[Path, CheckedFile], parts: set[Path]) -> None:
    """What a run of the folder would leave out, warn of, or refuse."""
    config = found.get(config_in(folder) or folder)
    try:
        plan = make_plan([folder], library)
    except BadInput as error:
        if config and not config.problems:
            config.problems.append(Problem(1, tr("the folder cannot run"), str(error)))
        return
    for one in plan.left_out:
        if one.path in found and one.path not in parts:
            found[one.path].notes.append(Problem(1, tr("a run of the folder leaves it out"), one.advice))
    if config:
        config.notes.extend(Problem(1, tr("a run of the folder warns"), said) for said in plan.warnings)


async def _syntax_errors(flow: Flow, library: Library, engine: ScriptEngine) -> list[Problem]:
    """They are notes, since a condition may keep the flow from ever coming there."""
    found = []
    for command in (Command("", {"env": flow.env, "appId": flow.app}, flow.path, 1), *flow.walk()):
        slots = [slot for text in texts(command.args) for slot in variables.slots(text) if not slot.plain]
        sources: list[tuple[str, Path | None]] = [(slot.source, None) for slot in slots]
        if command.name == "runScript":
            sources.append((library.script(command).text, library.script(command).path))
        for source, file in sources:
            try:
                await engine.check_syntax(source, file)
            except ScriptError as error:
                found.append(Problem(command.line, tr("its JavaScript will fail"), str(error)[:300]))
    return found
