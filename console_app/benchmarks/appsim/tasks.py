"""AppSim-Bench as a benchmark: reset the app, let the agent run, and ask the checkout's verifier."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from console_app.benchmarks.appsim.checkout import Checkout, SimApp, SimItem
from console_app.benchmarks.appsim.extractor import Extractor, find_extractor
from console_app.benchmarks.appsim.own_agents import REPORT, SimAgent
from console_app.benchmarks.base import (
    Benchmark,
    BenchmarkKind,
    Judgement,
    SourceField,
    Task,
    read_json,
    split_words,
)
from console_app.benchmarks.results import RunFolder, TaskResult
from console_app.benchmarks.subprocesses import make_folder
from console_app.config.files import write_atomic
from console_app.device.adb import Adb
from console_app.device.adb_server import AdbServer
from console_app.device.base import App, is_practice
from console_app.errors import ActionFailed, BadInput, CouldNotRun
from console_app.session.gate import Gate
from console_app.session.results import Effect, RunResult
from console_app.session.session import Session
from console_app.store.masking import masked_data
from tapdeck_agents.actions import Action, Ask, Done, Fail, Key, Open, Tap, Type, points
from tapdeck_agents.language import tr, tr_noop


def reported(action: Action) -> dict[str, str]:
    """Verifiers search the texts for numbers and words, so the model's reasoning is left out."""
    match action, [f"<point>{x} {y}</point>" for x, y in points(action)]:
        case _, [start, end]:
            return {"action": "drag", "start_point": start, "end_point": end}
        case _, [point]:
            return {"action": "click" if isinstance(action, Tap) else action.kind, "point": point}
        case Done(text), _:
            return {"action": "finished", "content": text}
        case Type(text) | Ask(text) | Fail(text), _:
            return {"action": action.kind, "content": text}
        case Key(key), _:
            return {"action": f"press_{key}"}
        case Open(app), _:
            return {"action": "open_app", "app_name": app}
    return {"action": action.kind}


_STEPS = 50
#: By its name in the checkout, what else people call an app. resources/app_names.txt has the rest.
_OTHER_NAMES = {
    "MUSIC": ("网易云音乐", "音乐"), "MYJD": ("JD",), "TENCENT_MEETING": ("腾讯会议",),
    "AMAZON": ("Amazon Shopping",), "BOOKING": ("Booking.com",), "ZOOM": ("Zoom Workplace",),
}  # fmt: skip


@dataclass(kw_only=True)
class SimTask(Task):
    """One AppSim task, which the checkout's verifier judges."""

    checkout: Checkout
    app: SimApp
    index: int
    #: Every app of the checkout, under the names of the app that it imitates.
    clones: Sequence[App]
    extractor: Extractor | None = None

    @property
    def item(self) -> SimItem:
        return self.app.tasks[self.index]

    def files(self) -> list[Path]:
        return self.checkout.task_code

    async def prepare(self, session: Session) -> None:
        package, device = self.app.package, session.device
        if is_practice(device.serial) or not await device.manager.installed(package):
            raise BadInput(
                tr("{app} is not on this phone. Install AppSim's APK on a phone or an emulator.", app=package)
            )

        device.stand_ins, session.record.app = self.clones, package

        async def clear(gate: Gate) -> None:
            await gate.require_open().manager.clear(package)

        async def clear_log(gate: Gate) -> None:
            """Some verifiers search it, and would find what an earlier task did."""
            if said := await Adb(AdbServer(), gate.require_open().serial).shell("logcat", "-c"):
                raise ActionFailed(said)

        async def start(gate: Gate) -> Effect:
            await gate.require_open().manager.start(package, {})
            return await gate.started(package)

        observation = await session.look()
        for label, work in (
            (tr("Clear the data of {app}", app=package), clear),
            (tr("Clear the phone's log"), clear_log),
            (tr("Launch {app}", app=package), start),
        ):
            done = await session.command(work, observation, label=label)
            if done.step.outcome != "performed":
                raise CouldNotRun(f"{label}: {done.step.note}")
            observation = done.after or observation

    async def judge(self, session: Session, run_result: RunResult, folder: Path) -> Judgement:
        folder, mask = make_folder(folder), session.secrets.mask
        steps = [step for step in session.log.steps if step.source in ("agent", "hand")]
        actions = [s.action for s in steps if s.action and s.outcome == "performed"]
        executed = [reported(action) for action in actions if not isinstance(action, Fail)]
        result = masked_data(_result(executed, str(folder), run_result.message, run_result.answer), mask)
        if (folder / REPORT).exists():
            result = read_json(folder / REPORT)
        if not result["success"]:
            return Judgement(False, run_result.message, {"result": result, "verify_result": False})
        unread = await self._extract(session, result)
        observation = await session.look()
        reply = await self.checkout.verify(session, self.app, self.index, result, folder)
        verdict = reply.get("raised") or reply["returned"]
        verdict = verdict[0] if isinstance(verdict, list) and len(verdict) == 2 else verdict
        passed, why = verdict is True, ""
        if "raised" in reply:
            why = tr("The verifier raised {error}", error=verdict)
        elif not passed:
            why = tr("The verifier returned {value}.", value=repr(reply["returned"])[:300])
        session.note(
            "check", observation, "passed" if passed else "differs", label=tr("Run the verifier"), note=why
        )
        why = "" if passed else " ".join(filter(None, (run_result.message, unread, why)))
        details = {"result": result, "verify_result": verdict, "raised": "raised" in reply}
        # Many verifiers raise when they are handed no answer, which is the agent's doing.
        answer = result.get("extracted_answer")
        lacking = (
            unread
            or result["final_message"] is None
            or (isinstance(answer, dict) and None in answer.values())
        )
        return Judgement(None if "raised" in reply and not lacking else passed, why, details)

    async def _extract(self, session: Session, result: dict[str, Any]) -> str:
        """Adds the answer to the result, and returns why there is none."""
        if not (self.extractor and self.item.answer_schema):
            return ""
        message, schema = result["final_message"] or "", self.item.answer_schema
        found = await self.extractor.extract(session, self.instruction, message, schema)
        result["no_canonicalize_answer"] = found.no_canonicalize_answer
        result["extracted_answer"], result["answer_extraction"] = found.answer, vars(found)
        session.note(
            "check",
            None,
            "passed" if found.success else "warned",
            label=tr("Extract the answer with {model}", model=self.extractor.profile.model),
            note=found.error or json.dumps(found.answer, ensure_ascii=False),
        )
        return found.error or ""


class AppSim(Benchmark):
    """Making one runs the checkout's code, so show the caution of `KIND` first."""

    needs_phone = True

    def __init__(self, checkout: Path, apps: Sequence[str], python: Path | None = None) -> None:
        code = self._checkout = Checkout(checkout, python)
        every = code.apps()
        chosen = _chosen(code, every, apps)
        clones = [
            App(app.package, name)
            for app in every
            for name in (app.value, app.name, *_OTHER_NAMES.get(app.name, ()))
        ]
        tasks = [_task(code, app, index, clones) for app in chosen for index in range(len(app.tasks))]
        super().__init__("appsim", {"checkout": str(code.path), "apps": [a.name for a in chosen]}, tasks)
        self._by_id = {task.id: task for task in tasks}
        self.warnings.append(
            tr(
                "Each task clears the phone's log and its app's data ({apps}), and runs the checkout's code.",
                apps=", ".join(app.package for app in chosen),
            )
        )
        for task in tasks:
            if task.item.answer_schema and task.item.evaluation_type in ("answer", "hybrid"):
                try:
                    task.extractor = find_extractor(code.dotenv)
                except BadInput as error:
                    task.problem = str(error)
        self.warnings += dict.fromkeys(task.problem for task in tasks if task.problem)

    def own_agent(self, name: str) -> SimAgent:
        return SimAgent(self._checkout, name)

    def figures(self, results: Sequence[TaskResult]) -> dict[str, Any]:
        return {"verifier_errors": sum(bool(result.details.get("raised")) for result in results)}

    def write_files(self, results: Sequence[TaskResult], folder: Path) -> None:
        """A file for each app and round. Rounds are a second apart in name, which has no other room."""
        began = datetime.fromisoformat(RunFolder(folder).manifest().started_at).astimezone()
        files: dict[str, list[str]] = defaultdict(list)
        for result in results:
            if task := self._by_id.get(result.task):
                stamp = began + timedelta(seconds=result.round - 1)
                verdict = result.details.get("verify_result", False)
                line = {
                    "id": task.index,
                    "instruction": result.instruction,
                    "result": result.details.get("result") or _result([], "", result.message, ""),
                    "verify_result": verdict if result.scored else False,
                    "evaluation_type": task.item.evaluation_type,
                }
                name = f"eval_details_{task.app.value}_{stamp:%Y%m%d_%H%M%S}.jsonl"
                files[name].append(json.dumps(line, ensure_ascii=False) + "\n")
        for name, lines in files.items():
            write_atomic(folder / name, "".join(lines).encode(errors="replace"), private=False)


def _chosen(checkout: Checkout, apps: Sequence[SimApp], names: Sequence[str]) -> list[SimApp]:
    known = {name.casefold(): app for app in apps for name in (app.value, app.name)}
    unknown = [name for name in names if name.strip().casefold() not in known]
    if unknown or not names:
        raise BadInput(
            tr(
                "{path} has no app called “{name}”. Choose from {names}.",
                path=checkout.path,
                name=", ".join(unknown),
                names=", ".join(app.name for app in apps),
            )
        )
    return list({app.name: app for app in (known[name.strip().casefold()] for name in names)}.values())


def _task(checkout: Checkout, app: SimApp, index: int, clones: Sequence[App]) -> SimTask:
    item = app.tasks[index]
    groups = {"app": app.name, "type": item.evaluation_type}
    if (steps := item.human_steps) is not None:
        groups["difficulty"] = "L1" if steps <= 5 else "L2" if steps <= 10 else "L3"
    if item.is_reasoning is not None:
        groups["reasoning"] = "yes" if item.is_reasoning else "no"
    return SimTask(
        id=f"{app.name}-{index}",
        instruction=item.instruction,
        max_steps=_STEPS,
        groups=groups,
        checkout=checkout,
        app=app,
        index=index,
        clones=clones,
    )


def _result(actions: list[dict[str, Any]], folder: str, error: str, answer: str) -> dict[str, Any]:
    """As upstream's agents report it. The screenshots are in the session's log instead."""
    finished = bool(actions) and actions[-1]["action"] == "finished"
    return {
        "success": bool(actions),
        "completed_steps": len(actions),
        "total_actions": len(actions),
        "executed_actions": actions,
        "screenshot_dir": folder,
        "screenshots": [],
        "error": error or None,
        "final_message": answer if answer or finished else None,
    }


KIND = BenchmarkKind(
    "appsim",
    tr_noop("AppSim"),
    tr_noop("The tasks of an AppSim checkout, on a phone that has its apps."),
    (
        SourceField("checkout", tr_noop("Checkout"), "CHECKOUT", "folder"),
        SourceField(
            "apps", tr_noop("Apps"), "APP...", "words", "--task", tr_noop("Names such as WECHAT, ZOOM")
        ),
    ),
    lambda given, options: AppSim(Path(given["checkout"]), split_words(given["apps"]), options.python),
    needs_phone=True,
    caution=lambda given: tr(
        "This executes the code in {path} with your rights, and clears the chosen apps' data on the phone.",
        path=given["checkout"],
    ),
    own_agents="M3A, V-Droid",
)
