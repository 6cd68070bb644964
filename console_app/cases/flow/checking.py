"""What `tapdeck check` says of each file."""

from dataclasses import dataclass, field
from pathlib import Path

from console_app.cases.flow.discovery import is_config, yaml_files
from console_app.cases.flow.library import Library
from console_app.cases.flow.model import Flow, Problem
from console_app.cases.flow.workspace import read_workspace
from console_app.config.given_paths import is_folder
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class Checked:
    path: Path
    problems: list[Problem]
    notes: list[Problem] = field(default_factory=list)


def check(paths: list[Path]) -> list[Checked]:
    """A file is judged by its own commands. A sub-flow with problems is listed too, though not asked for."""
    library, found, flows = Library(), [], []
    for given in paths:
        files = yaml_files(given) if is_folder(given) else [given]
        if not files:
            found.append(
                Checked(given, [Problem(1, "the folder holds no .yaml or .yml file", "Check the path.")])
            )
        for path in files:
            if is_config(path):
                workspace = read_workspace(path)
                found.append(Checked(path, workspace.problems, workspace.notes))
            else:
                flows.append((path, library.load(path)))
    asked = [flow for _, flow in flows]
    parts = dict.fromkeys(part for flow in asked for part in library.family(flow)[1:])
    found += [
        Checked(path, flow.problems, notes_on(flow, library, case=flow not in parts)) for path, flow in flows
    ]
    return found + [Checked(p.path, p.problems, p.notes) for p in parts if p.problems and p not in asked]


def notes_on(flow: Flow, library: Library, *, case: bool = True) -> list[Problem]:
    notes = list(flow.notes)
    for command in flow.walk():
        inner = library.called(command)
        if inner and (broken := next((part for part in library.family(inner) if part.problems), None)):
            cause = tr("it cannot run until the sub-flow {name} is mended", name=broken.path.name)
            notes.append(Problem(command.line, cause, broken.problems[0].at(broken.path)))
    if case and not flow.problems and not library.has_check(flow):
        notes.append(
            Problem(
                1,
                tr("the case has no check"),
                tr("Add an assertVisible, or it passes whatever the app shows."),
            )
        )
    return sorted(notes, key=lambda note: note.line)
