"""`tapdeck replay`."""

import asyncio
import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from console_app.cli.options import Json
from console_app.cli.output import EXIT_CODES, Output, execute, readable
from console_app.cli.terminal import (
    TerminalFrontend,
    attended,
    say_differences,
    stopping_on_interrupt,
)
from console_app.cli.tree_server import ask_about_phones
from console_app.config.files import ResultFiles, refuse_replacing, require_writable
from console_app.config.given_paths import is_there, portable_name
from console_app.device.adb_server import AdbServer
from console_app.device.apk import apk_package
from console_app.device.base import Device, is_practice
from console_app.errors import BadInput
from console_app.flows.case import Case
from console_app.flows.context import HealingMode
from console_app.flows.inputs import Inputs, read_env
from console_app.flows.learning import can_teach, learn_targets
from console_app.flows.plan import Plan, Selection
from console_app.flows.replay import Replay
from console_app.reports.events import jsonl, session_events
from console_app.reports.html import html_report
from console_app.reports.junit import junit
from console_app.reports.results import CaseResult, overall
from console_app.reports.suite_runs import rerun_words
from console_app.reports.videos import links_from, save_videos
from console_app.runner.reruns import gather_failed
from console_app.runner.suite import CaseJob, Spread, Suite, gather
from console_app.runner.workspace import Runner
from console_app.session.log import SessionListener
from console_app.session.session import Job
from console_app.store.reader import Sessions
from console_app.store.status_text import (
    counted,
    run_notes,
    session_state,
    status_state,
    tally,
    verification_counts,
    video_words,
)
from console_app.store.suite_runs import SuiteRun

app = typer.Typer()

Heal = Annotated[bool, typer.Option("--heal", help="Use a healed target instead of only suggesting it.")]
Install = Annotated[Path | None, typer.Option(metavar="APK", help="Install this on each phone first.")]
Env = Annotated[list[str] | None, typer.Option("--env", "-e", metavar="K=V", help="Set a variable.")]
ExcludeTags = Annotated[list[str] | None, typer.Option(metavar="T,U", help="No case with one of these tags.")]
Config = Annotated[Path | None, typer.Option(metavar="FILE", help="In place of the folder's config.yaml.")]
Retries = Annotated[int, typer.Option(min=0, metavar="N", help="Run a case again if it does not pass.")]
Agent = Annotated[str | None, typer.Option(metavar="PROFILE", help="For the commands that ask a model.")]
Video = Annotated[Path | None, typer.Option(metavar="DIR", help="Write an MP4 of each case here.")]
Learn = Annotated[bool, typer.Option("--learn", help="Write passing cases' targets to their companions.")]


@dataclass(frozen=True)
class Request:
    """The arguments of `tapdeck replay` and `tapdeck test`."""

    targets: list[str]
    devices: list[str] = field(default_factory=list)
    heal: bool = False
    install: Path | None = None
    env: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    shard: str = "1/1"
    retries: int = 0
    agent: str | None = None
    junit: Path | None = None
    html: Path | None = None
    exclude_tags: list[str] = field(default_factory=list)
    config: Path | None = None
    suite_name: str = ""
    spread: Spread = ""
    strict_values: bool = True
    learn: bool = False
    #: For the run's files. The first goes before config.yaml's testOutputDir, and the second after it.
    folder: Path | None = None
    usual_folder: Path | None = None
    #: The folder for a video of each case.
    video: Path | None = None
    #: The suite run whose failures take the place of the targets.
    rerun: SuiteRun | None = None


@app.command()
def replay(
    targets: Annotated[
        list[str], typer.Argument(metavar="PATH|SESSION_ID...", help="Cases, folders of them, or sessions.")
    ],
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="SERIAL|practice", help="Repeat it to share the cases among several phones."),
    ] = None,
    heal: Heal = False,
    install: Install = None,
    env: Env = None,
    tag: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Only cases with one of these tags.")
    ] = None,
    exclude_tags: ExcludeTags = None,
    config: Config = None,
    shard: Annotated[str, typer.Option(metavar="I/N", help="Only every Nth case, from the Ith.")] = "1/1",
    retries: Retries = 0,
    agent: Agent = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report with pictures.")] = None,
    video: Video = None,
    learn: Learn = False,
    as_json: Json = False,
) -> None:
    """Run cases or logged sessions, with no model."""
    request = Request(
        targets,
        device or [],
        heal,
        install,
        env or [],
        tag or [],
        shard,
        retries,
        agent,
        junit,
        html,
        exclude_tags or [],
        config,
        learn=learn,
        video=video,
    )
    execute(lambda out: run_replay(out, request), as_json)


def require_reports(*reports: Path | None) -> None:
    for report in filter(None, reports):
        refuse_replacing(report, ".yaml", ".yml", ".json", ".apk")
        require_writable(report)


async def run_replay(out: Output, request: Request) -> int:
    shard = _shard(request.shard)
    require_reports(request.junit, request.html)
    if request.video:
        require_writable(request.video / "video.mp4")
    if request.install:
        await asyncio.to_thread(apk_package, request.install)
    inputs = Inputs(read_env(map(readable, request.env)), shard[0])
    serials = list(dict.fromkeys(map(readable, request.devices)))
    selection = Selection(_tags(request.tags), _tags(request.exclude_tags), request.config)
    plans: list[Plan] = []
    frontend = _SuiteFrontend(out, ask=attended())
    async with Runner(frontend, heal=request.heal, video=bool(request.video)) as runner:
        healing: HealingMode = "use" if request.heal else "suggest"
        warnings: list[str] = []
        if request.rerun:
            jobs = await gather_failed(runner, request.rerun, inputs.given, healing)
        else:
            jobs, warnings = await gather(
                runner,
                list(map(readable, request.targets)),
                inputs,
                agent=request.agent,
                healing=healing,
                selection=selection,
                shard=shard,
                strict_values=request.strict_values,
                on_plan=plans.append,
            )
        plan = plans[0] if plans else Plan()
        for warning in (*plan.left_out_words(), *warnings):
            out.say((warning, "edited"))
        if folder := _run_folder(request, plan):
            require_writable(folder / "report.html")
            jobs = _with_folders(jobs, folder)
        phones: list[str | None] = [*serials] or [await _recorded_on(jobs)]
        await ask_about_phones(out, phones, runner.settings)
        frontend.begin(len(jobs) * (len(phones) if request.spread == "all" else 1), len(phones))
        suite = Suite(
            runner,
            jobs,
            retries=request.retries,
            apk=request.install,
            spread=request.spread,
            on_result=frontend.ended,
            name=request.suite_name,
            config=request.config,
            rerun=request.rerun,
        )
        with stopping_on_interrupt(runner.stop):
            cases = await suite.run([runner.workspace(phone) for phone in phones])
        reports = ResultFiles()
        if request.junit:
            reports.write(
                request.junit,
                junit(cases, suite.stored.title if request.rerun and suite.stored else request.suite_name),
            )
        sessions, attempts = Sessions(runner.store), [one for case in cases for one in case.attempts]
        videos = await save_videos(attempts, sessions, request.video, out.say) if request.video else {}
        if videos:
            out.say((f"The videos are in {request.video}.", "neutral"))
        if request.html:
            report_page = await html_report(
                cases, sessions, links_from(request.html, videos), rerun_words(suite.stored)
            )
            reports.write(request.html, report_page)
        for taught in (c.last for c in cases if request.learn and c.last and can_teach(c.last)):
            for path, new in (await learn_targets(Sessions(runner.store), taught.id)).items():
                out.say((f"Remembered {counted(new, 'target')} of {path}.", "neutral"))
        if folder:
            await _keep_files(folder, suite, sessions, reports)
            out.say((f"The run's files are in {folder}.", "neutral"))
    reports.raise_failures()
    return _summary(out, cases, warnings, plan, videos, suite.stored)


def _tags(given: list[str]) -> list[str]:
    return [tag.strip() for some in given for tag in some.split(",") if tag.strip()]


def _run_folder(request: Request, plan: Plan) -> Path | None:
    if plan.config.output_folder and not request.folder:
        return Path(plan.config.output_folder, f"{datetime.now():%Y-%m-%d_%H%M%S}")
    return request.folder or request.usual_folder


def _with_folders(jobs: list[CaseJob], folder: Path) -> list[CaseJob]:
    """Each case gets a folder of its name, which no other case or earlier run has."""
    taken, placed = {"report.html"}, []
    for job in jobs:
        if isinstance(job, Case):
            plain = portable_name(job.name[:60])
            names = (plain if number == 1 else f"{plain}-{number}" for number in count(1))
            name = next(n for n in names if n.casefold() not in taken and not is_there(folder / n))
            taken.add(name.casefold())
            job = replace(job, output=folder / name)
        placed.append(job)
    return placed


async def _keep_files(folder: Path, suite: Suite, sessions: Sessions, files: ResultFiles) -> None:
    cases = [case for _, case in suite.outcomes]
    files.write(folder / "report.html", await html_report(cases, sessions))
    for job, case in suite.outcomes:
        if isinstance(job, Case) and job.output and case.last:
            events = jsonl(await session_events(sessions, case.last.id))
            files.write(job.output / "session.jsonl", events.encode())
            if case.last.phone_log:
                files.write(job.output / "logs" / "device-logcat.txt", case.last.phone_log.encode())


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text.strip(), re.ASCII)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise BadInput(
            f"--shard {text} is not a share of the cases. Give I/N with I from 1 to N, such as 2/4."
        )
    return int(found[1]), int(found[2])


async def _recorded_on(jobs: list[CaseJob]) -> str | None:
    """For a session, the phone it was recorded on if that is still there; else the usual choice."""
    serial = next((job.recorded_on for job in jobs if isinstance(job, Replay)), None)
    if serial is None or is_practice(serial):
        return serial
    if os.environ.get("ANDROID_SERIAL"):
        return None
    return serial if any(phone.serial == serial for phone in await AdbServer().phones()) else None


class _SuiteFrontend(TerminalFrontend):
    _total = _ended = 0
    _alone = True

    def begin(self, cases: int, phones: int) -> None:
        """The steps and questions of several phones would run into each other."""
        self._total, self._alone = cases, phones == 1
        self.ask = self.ask and self._alone

    def listener(self, job: Job, device: Device) -> SessionListener:
        name = job.name if isinstance(job, CaseJob) else ""
        if self._alone:
            self.out.say("\n", (name, "bold"))
            return super().listener(job, device)
        self.out.say((f"{device.serial} begins {name}", "neutral"))
        return SessionListener()

    def ended(self, case: CaseResult) -> None:
        self._ended += 1
        tone, words = session_state(case.last) if case.last else status_state(case.result.status)
        self.out.say(
            f"[{self._ended}/{self._total}] ", (words, tone), f"  {case.name}. {case.result.message}"
        )
        if last := case.last:
            say_differences(self.out, last)
            facts = (
                last.device_name,
                f"{last.app} {last.app_version}".strip(),
                f"{case.seconds:.1f} s",
                f"session {last.id}",
            )
            self.out.say((" · ".join(filter(None, facts)), "neutral"))
            for note in filter(None, (*run_notes(last), video_words(last))):
                self.out.say((note, "neutral"))
            if case.result.status == "healed":
                self.out.say((f"See the repair, and accept it, with `tapdeck repair {last.id}`.", "edited"))
            for crash in last.crashes[:1]:
                self.out.say((crash, "bad"))


def _summary(
    out: Output,
    cases: list[CaseResult],
    warnings: list[str],
    plan: Plan,
    videos: dict[str, Path],
    run: SuiteRun | None,
) -> int:
    counts = Counter(case.result.status for case in cases)
    calls, status = sum(case.model_calls for case in cases), overall(cases)
    out.say(
        "\n",
        (tally(counts.elements()) or "This shard has no cases", status_state(status).tone),
        f". {counted(calls, 'model call')}.",
        (
            f" {counted(len(plan.left_out), 'flow')} left out, as named above." if plan.left_out else "",
            "edited",
        ),
    )
    if note := rerun_words(run):
        out.say((note, "edited"))
    if run and len(cases) > 1:
        again = f" Rerun what did not pass with `tapdeck suites rerun {run.id}`." if run.unsuccessful else ""
        out.say((f"This is suite run {run.id}.{again}", "neutral"))
    results = [_data(case, videos) for case in cases]
    totals = {
        name: counts[name] for name in ("passed", "healed", "flaky", "failed", "could_not_run", "stopped")
    }
    alone = results[0] if len(results) == 1 else {"session": None}
    out.result(
        alone
        | {"status": status, "model_calls": calls, "counts": totals, "results": results, "warnings": warnings}
        | {"suite_run": run.id if run else None}
        | {"left_out": [vars(one) | {"path": str(one.path)} for one in plan.left_out]}
    )
    return EXIT_CODES.get(status, 1)


def _data(case: CaseResult, videos: dict[str, Path]) -> dict[str, Any]:
    last, result = case.last, case.result
    return {
        "session": last.id if last else None,
        **{name: getattr(result, name) for name in ("status", "reason", "message")},
        **{name: getattr(case, name) for name in ("name", "path", "shard", "steps", "model_calls")},
        "seconds": round(case.seconds, 2),
        "video": str(videos[last.id]) if last and last.id in videos else None,
        "attempts": [attempt.id for attempt in case.attempts],
        **{
            name: getattr(last, name, None)
            for name in (
                "device",
                "device_name",
                "app",
                "app_version",
                "crashes",
                "differences",
                "variables",
                "encodings",
            )
        },
        **verification_counts(case.doubtful),
        "doubtful_steps": [
            {name: getattr(step, name) for name in ("number", "title", "place", "verification", "field_text")}
            for step in case.doubtful
        ],
    }
