"""Which flows run when files and folders are named, and in what order. The rules are Maestro's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from console_app.config.given_paths import is_folder, real
from console_app.errors import BadInput
from console_app.flows.discovery import SUFFIXES, yaml_files
from console_app.flows.folder_config import FolderConfig, config_in, is_config, read_workspace
from console_app.flows.globs import glob
from console_app.flows.library import Library
from console_app.flows.model import Flow
from tapdeck_agents.language import tr, tr_count


@dataclass(frozen=True)
class Selection:
    """What a run asks for beside its paths."""

    tags: Sequence[str] = ()
    exclude_tags: Sequence[str] = ()
    #: It takes the place of the first folder's config.yaml.
    config: Path | None = None


@dataclass(frozen=True)
class LeftOut:
    """A flow that does not run."""

    path: Path
    reason: Literal["subfolder", "flows", "not_tagged", "excluded_tag"]
    #: Why, and how to include it.
    advice: str


@dataclass
class Plan:
    """The flows of one run."""

    config: FolderConfig = field(default_factory=FolderConfig)
    #: In the order in which they run.
    cases: list[Flow] = field(default_factory=list)
    #: The first of the cases, which run one after another on one phone.
    ordered: list[Flow] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def left_out_words(self, most: int | None = None) -> list[str]:
        """One sentence for each reason, with the flows' paths, or the `most` first of them."""
        said = []
        for advice in dict.fromkeys(one.advice for one in self.left_out):
            paths = [str(one.path) for one in self.left_out if one.advice == advice]
            listed = ", ".join(paths[:most]) + ("…" if paths[:most] != paths else "")
            said.append(
                tr_count(
                    len(paths),
                    "{n} flow is left out: {paths}. {advice}",
                    "{n} flows are left out: {paths}. {advice}",
                    paths=listed,
                    advice=advice,
                )
            )
        return said


def make_plan(paths: Sequence[Path], library: Library, selection: Selection | None = None) -> Plan:
    """Raises BadInput for a config.yaml that cannot be followed."""
    selection = selection or Selection()
    folders = list(filter(is_folder, paths))
    configs = list(dict.fromkeys(filter(None, (selection.config, *map(config_in, folders)))))
    plan = Plan(read_workspace(configs[0]).require_sound() if configs else FolderConfig())
    if not selection.config:
        plan.warnings += [
            tr("{path} is not read, since a run has one config.yaml.", path=p) for p in configs[1:]
        ]
    skipped = list(map(real, configs[:1]))
    named = [
        library.load(p) for p in paths if p not in folders and real(p) not in skipped and not is_config(p)
    ]
    if len(paths) == 1 and not folders:
        plan.cases = named
        if named and not _is_wanted(named[0], selection.tags, selection.exclude_tags):
            plan.warnings.append(tr("A file that is named by itself runs whatever its tags are."))
        return plan
    found, passed_over = _in_folders(plan, folders, skipped, library)
    candidates = list(dict.fromkeys((*named, *found)))
    _choose_by_tags(plan, candidates, selection)
    running = {part for flow in plan.cases for part in library.family(flow)}
    plan.left_out += [
        one for flow, one in passed_over.items() if flow not in running and flow not in candidates
    ]
    _put_in_order(plan)
    return plan


def _in_folders(
    plan: Plan, folders: Sequence[Path], skipped: Sequence[Path], library: Library
) -> tuple[list[Flow], dict[Flow, LeftOut]]:
    """The flows that the globs choose, and the others."""
    globs = ["*"] if plan.config.globs is None else plan.config.globs
    patterns = {written: glob(written.removeprefix("!")) for written in globs}
    found, others, used = [], {}, set()
    for folder in folders:
        for path in files_in(folder, library, chosen=plan.config.globs is not None):
            if real(path) in skipped or is_config(path):
                continue
            inner, flow = path.relative_to(folder).as_posix(), library.load(path)
            fitting = [written for written, pattern in patterns.items() if pattern.fullmatch(inner)]
            used.update(fitting)
            # A folder that could not be read may hold flows that the globs choose.
            unread = is_folder(path) and (plan.config.globs is not None or path == folder)
            if unread or (fitting and not any(written.startswith("!") for written in fitting)):
                found.append(flow)
            elif flow.app or flow.commands or is_folder(path):
                others[flow] = _by_globs(path, plan.config)
    unused = [written for written in plan.config.globs or () if written not in used]
    plan.warnings += [
        tr("“{glob}” in {path} matches no flow.", glob=g, path=plan.config.path) for g in unused
    ]
    return found, others


def files_in(folder: Path, library: Library, *, chosen: bool = False) -> list[Path]:
    """Maestro runs hidden files too. One with no appId is another tool's, unless globs have `chosen` it."""
    dotted = (path for path in folder.glob(".*") if path.suffix.lower() in SUFFIXES)
    flows = (path for path in dotted if not path.name.startswith("._") and library.load(path).app)
    return sorted({*yaml_files(folder, hidden=chosen), *flows})


def _by_globs(path: Path, config: FolderConfig) -> LeftOut:
    if config.globs is None:
        advice = tr('Only the top level runs. For subfolders too, write flows: ["**"] in config.yaml.')
        return LeftOut(path, "subfolder", advice)
    advice = tr("The flows key of {path} does not choose them. Add a pattern there.", path=config.path)
    return LeftOut(path, "flows", advice)


def _choose_by_tags(plan: Plan, flows: Sequence[Flow], selection: Selection) -> None:
    wanted = [*selection.tags, *plan.config.include_tags]
    unwanted = [*selection.exclude_tags, *plan.config.exclude_tags]
    for flow in flows:
        # One that could not be read may have had the tag, so it is reported rather than passed over.
        if _is_wanted(flow, wanted, unwanted) or (flow.problems and not flow.commands and not flow.tags):
            plan.cases.append(flow)
        elif excluded := [tag for tag in unwanted if tag in flow.tags]:
            advice = tr(
                "The tag {tag} is excluded. Take it out of the run's tags or excludeTags.", tag=excluded[0]
            )
            plan.left_out.append(LeftOut(flow.path, "excluded_tag", advice))
        else:
            advice = tr(
                "Only the tags {tags} run. Add one to the flow, or ask for its own.", tags=", ".join(wanted)
            )
            plan.left_out.append(LeftOut(flow.path, "not_tagged", advice))
    present = dict.fromkeys(tag for flow in flows for tag in flow.tags)
    plan.warnings += [
        tr("The tags {one} and {other} differ in letter case, and so do not match.", one=tag, other=other)
        for tag in dict.fromkeys((*wanted, *unwanted))
        for other in present
        if other != tag and other.casefold() == tag.casefold()
    ]


def _is_wanted(flow: Flow, wanted: Sequence[str], unwanted: Iterable[str]) -> bool:
    return (not wanted or any(tag in flow.tags for tag in wanted)) and not any(
        t in flow.tags for t in unwanted
    )


def _put_in_order(plan: Plan) -> None:
    """The order holds up to the first name that is not among the cases."""
    order, by_name = list(dict.fromkeys(plan.config.order)), {flow.title: flow for flow in plan.cases}
    absent = [name for name in order if name not in by_name]
    if absent and absent[0] == order[0] and len(absent) < len(order):
        raise BadInput(
            tr(
                "{path}: flowsOrder begins with {name}, which is not among the flows that run. "
                "Use a flow's name, or its file's if it has none.",
                path=plan.config.path,
                name=absent[0],
            )
        )
    if absent:
        order = order[: order.index(absent[0])]
        plan.warnings.append(
            tr(
                "flowsOrder names {name}, which is not among the flows that run. The order ends there.",
                name=absent[0],
            )
        )
    plan.ordered = [by_name[name] for name in order]
    plan.cases = list(dict.fromkeys((*plan.ordered, *plan.cases)))
