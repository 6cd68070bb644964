"""Reads Tapdeck's sessions and MobilePilot's traces into one form, the account of a run."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from console_app.config.files import find_file, read_text, refuse_newer, require_shallow
from console_app.config.given_paths import is_folder, is_there, real
from console_app.errors import BadInput
from console_app.reports.events import VERSION, ExportedEvent, session_events
from console_app.reports.json_lines import PILOT_RUNS, PilotRun, json_lines, read_pilot_runs
from console_app.store.reader import Sessions
from tapdeck_agents.language import tr, tr_noop


def not_judged(status: str) -> str:
    """The outcome of a run that nobody has judged. It is a key, so it stays English."""
    return f"{status}, not judged"


@dataclass(frozen=True)
class RecoveryAccount:
    """One attempt to recover a run that was going nowhere, and what came of it."""

    recovery_id: int
    step: int
    level: str
    trigger: str
    blocked_action: str
    #: None if the run ended before the model answered.
    changed_action: bool | None
    executed: bool
    #: The action changed, it was executed, and the task then succeeded with no more help.
    strict_rescue: bool


@dataclass
class Account:
    """What the audit knows of one run, whichever tool made it."""

    task: str
    #: A session's id, or a file's name.
    source: str
    agent: str = ""
    status: str = ""
    reason: str = ""
    #: By a judge, a reward or the operator. None if nobody has said; the model's claim does not count.
    success: bool | None = None
    claim: str = ""
    #: Its id, if it is one of Tapdeck's.
    session: str = ""
    actions: int = 0
    invalid_replies: int = 0
    tree_requests: int = 0
    recoveries: list[RecoveryAccount] = field(default_factory=list)
    #: Those of which only the number is known.
    recoveries_without_trace: int = 0
    interventions: Counter[str] = field(default_factory=Counter)
    model_calls: int = 0
    #: Requests that got no whole reply, and replies that gave no usage. Tokens and cost leave both out.
    failed_requests: int = 0
    calls_without_usage: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    #: By currency.
    cost: dict[str, float] = field(default_factory=dict)
    #: Seconds, by where they went.
    time: dict[str, float] = field(default_factory=dict)

    @property
    def outcome(self) -> str:
        return {True: "success", False: "failure", None: not_judged(self.status)}[self.success]

    def count_call(
        self, tokens_in: int | None, tokens_out: int | None, cost: float | None, currency: str
    ) -> None:
        self.model_calls += 1
        self.calls_without_usage += tokens_in is None or tokens_out is None
        self.tokens_in += tokens_in or 0
        self.tokens_out += tokens_out or 0
        if cost is not None:
            self.cost[currency] = self.cost.get(currency, 0) + cost

    def spend(self, phase: str, seconds: float) -> None:
        self.time[phase] = self.time.get(phase, 0) + seconds

    def spend_the_rest(self, phase: str, began: str | None, ended: str | None) -> None:
        if began and ended:
            whole = (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds()
            self.spend(phase, max(0, whole - sum(self.time.values())))


_PHASES = {
    "think": "model", "review": "review", "recheck": "looking", "look": "looking",
    "perform": "acting", "settle": "settling",
}  # fmt: skip
_ENDINGS = ("done", "fail")


def own_account(events: list[ExportedEvent]) -> Account:
    session, steps = events[0], [event for event in events if event["event"] == "step"]
    checked = (
        {"passed": True, "healed": True, "flaky": True, "failed": False} if session["kind"] != "run" else {}
    )
    if session["claim"] == "unconfirmed" and session["kind"] == "run":
        checked = {"done": False, "failed": False}
    account = Account(
        str(session["instruction"]),
        str(session["id"]),
        str(session["agent"]),
        str(session["status"]),
        str(session["reason"]),
        success={"success": True, "failure": False}.get(session["verdict"], checked.get(session["status"])),
        claim=session["claim"],
        session=str(session["id"]),
        actions=sum(map(_acted, steps)),
        invalid_replies=sum(
            s["source"] == "agent" and s["reply"] is not None and not s["proposal"] for s in steps
        ),
        failed_requests=sum(event["event"] in ("endpoint_retry", "endpoint_failure") for event in events)
        + sum(
            s["source"] == "agent" and s["reply"] is None and bool(s["problem"])
            for s in steps
            if session["model"]
        ),
        tree_requests=sum(event["event"] == "tree_request" for event in events),
    )
    account.interventions.update(filter(None, map(_intervention, steps)))
    currency = (session["setup"] or {}).get("currency", "")
    for event in events:
        if event.get("reply") is not None:
            account.count_call(event["tokens_in"], event["tokens_out"], event["cost"], currency)
        for phase, milliseconds in event.get("timings", {}).items():
            where = "runtime's questions" if event["event"] == "model_call" else _PHASES.get(phase, "other")
            account.spend(where, milliseconds / 1000)
    account.spend_the_rest("other", session["started_at"], session["ended_at"])
    begun = [event for event in events if event["event"] == "recovery"]
    account.recoveries = [
        _recovery(e, events, steps, won=bool(account.success) and e is begun[-1]) for e in begun
    ]
    return account


def _recovery(
    begun: ExportedEvent, events: list[ExportedEvent], steps: list[ExportedEvent], *, won: bool
) -> RecoveryAccount:
    replan = next((e for e in events if e["event"] == "recovery_replan" and e["id"] == begun["id"]), None)
    later = [step for step in steps if replan and step["number"] > replan["step"]]
    changed = bool(replan["changed_action"]) if replan else None
    executed = (
        bool(later)
        and later[0]["source"] == "agent"
        and later[0]["decision"] == "approved"
        and _acted(later[0])
    )
    alone = not any(map(_intervention, later))
    rescued = won and bool(changed) and executed and alone
    return RecoveryAccount(
        begun["id"],
        begun["step"],
        begun["level"],
        begun["trigger"],
        begun["blocked"],
        changed,
        executed,
        rescued,
    )


def _acted(step: ExportedEvent) -> bool:
    """An agent that drives the phone itself leaves steps in its own words, with no action."""
    acts = step["action"]["kind"] not in _ENDINGS if step["action"] else step["source"] == "agent"
    return bool(step["outcome"] == "performed" and acts)


def _intervention(step: ExportedEvent) -> str:
    if step["source"] in ("hand", "hint"):
        return "by hand" if step["source"] == "hand" else "hint"
    if step["decided_by"] != "operator":
        return ""
    if step["decision"] == "approved":
        return "overruled the runtime" if step["objection"] else ""
    return str(step["decision"])


_SUCCESS = 1.0


def mobilepilot_account(events: list[ExportedEvent], task: str, source: str) -> Account:
    def named(name: str) -> list[ExportedEvent]:
        return [event for event in events if event["event"] == name]

    rewards = [
        float(event["reward"]) for event in named("official_reward") if event.get("reward") is not None
    ]
    success = rewards[-1] >= _SUCCESS if rewards else None
    # A run that earns its reward is ended from outside, and its trace has no last word.
    unfinished = "official_success_without_agent_finish" if success else ""
    versions = [str(event["runtime_version"]) for event in events if event.get("runtime_version")]
    account = Account(
        task,
        source,
        agent=" ".join(["MobilePilot", *versions[:1]]),
        status="ended",
        reason=next(
            (str(event.get("reason", "")) for event in reversed(named("agent_finished"))), unfinished
        ),
        success=success,
        actions=sum(bool(event.get("executed")) for event in named("execution")),
        invalid_replies=sum(event.get("parsed") is False for event in named("actor_decision")),
        tree_requests=sum(bool(event.get("ui_tree_requested")) for event in named("observation")),
    )
    if account.reason == "actor_proposed_complete":
        account.claim = "unchecked"
    for event in events:
        if metrics := event.get("metrics"):
            cost = metrics.get("estimated_list_cost_cny")
            account.count_call(metrics.get("prompt_tokens"), metrics.get("completion_tokens"), cost, "CNY")
            phase = "model" if event["event"] == "actor_decision" else "runtime's questions"
            account.spend(phase, metrics.get("latency_seconds") or 0)
    account.spend_the_rest("other", events[0].get("timestamp"), events[-1].get("timestamp"))
    starts = [n for n, event in enumerate(events) if event["event"] == "agent_recovery_triggered"]
    account.recoveries = [
        _traced_recovery(events[start:end], events, won=bool(success), last=end is None)
        for start, end in zip(starts, [*starts[1:], None], strict=False)
    ]
    return account


def _traced_recovery(
    span: list[ExportedEvent], events: list[ExportedEvent], *, won: bool, last: bool
) -> RecoveryAccount:
    """`span` runs from its trigger up to the next recovery's."""
    begun, changed, executed = span[0], None, False
    number, blocked = begun.get("recovery_id", 0), str(begun.get("blocked_action", ""))
    for event in span:
        if event["event"] == "agent_recovery_replan" and event.get("recovery_id", number) == number:
            changed = bool(event.get("changed_action", event.get("candidate_action", blocked) != blocked))
        elif event["event"] == "execution" and changed is not None:
            executed = bool(event.get("executed"))
            break
    outcomes = (
        e for e in events if e["event"] == "agent_recovery_outcome" and e.get("recovery_id") == number
    )
    rescued = next((bool(outcome.get("rescued")) for outcome in outcomes), last)
    strict = rescued and won and bool(changed) and executed
    level, trigger = str(begun.get("recovery_level", "")), str(begun.get("trigger", ""))
    return RecoveryAccount(number, begun.get("step", 0), level, trigger, blocked, changed, executed, strict)


_WANTED = tr_noop("Give a file from `tapdeck sessions export`, or one of MobilePilot's traces.")


async def accounts(sessions: Sessions, targets: Sequence[str], search: str | None = None) -> list[Account]:
    """`search` adds every session that mentions its words."""
    found: list[Account] = []
    files: dict[Path, Path] = {}
    matching = (
        [] if search is None else [summary.session.id for summary in reversed(await sessions.search(search))]
    )
    named: list[str] = []
    for target in targets:
        if not is_folder(folder := Path(target)):
            named.append(target)
        elif inside := await asyncio.to_thread(_contents, folder):
            named += inside
        else:
            raise BadInput(tr("{path} holds no run. {fix}", path=folder, fix=tr(_WANTED)))
    for target in dict.fromkeys([*named, *matching]):
        path = Path(target)
        if is_there(path) or not re.fullmatch(r"[0-9a-fA-F]{8}", target):
            files[real(path)] = path
        else:
            found.append(own_account(await session_events(sessions, target, whole=False)))
    found += await asyncio.to_thread(_read_files, files)
    # A session may be named, and be in an export too.
    return list({run.session or id(run): run for run in reversed(found)}.values())[::-1]


def _contents(folder: Path) -> list[str]:
    """The sessions of every attempt in Tapdeck's runs, and the files that tell of other runs."""
    files = sorted(
        p for p in folder.rglob("*") if p.suffix.lower() == ".jsonl" and not p.name.startswith(".")
    )
    found = []
    for file in files:
        if file.name == "results.jsonl" and is_there(file.with_name("run.json")):
            found += re.findall(r'(?<!\\)"session": *"([0-9a-f]{8})"', read_text(file))
        elif file.name.casefold() == PILOT_RUNS or not _is_other_data(file):
            found.append(str(file))
    return found


def _is_other_data(file: Path) -> bool:
    """Such as AppSim's result files, or a list of replies, which lie beside the traces."""
    first = json_lines(read_text(file).lstrip().partition("\n")[0])[:1]
    return bool(first) and isinstance(first[0], dict) and "event" not in first[0]


def _read_files(files: dict[Path, Path]) -> list[Account]:
    """A trace that a line of runs.jsonl names is that line's run, and counts once."""
    found: list[Account] = []
    traces = dict(files)
    for file in files.values():
        if file.name.casefold() == PILOT_RUNS and _is_other_data(file):
            del traces[real(file)]
            runs = read_pilot_runs(file)
            # The path is of the computer that made it. An attempt that was made again has lost its trace.
            last = {(run.trace_path or "").replace("\\", "/").rpartition("/")[2]: run for run in runs}
            own = {id(run): find_file(file.parent / "traces", name) for name, run in last.items()}
            for run in runs:
                if trace := own.get(id(run)):
                    traces.pop(real(trace), None)
                found.append(_pilot_account(run, file, trace))
    return found + [account for file in traces.values() for account in read_trace(file)]


def _pilot_account(run: PilotRun, file: Path, trace: Path | None) -> Account:
    """The line has the verdict. The trace has the recoveries, unless a fault cut it off."""
    account = Account(
        run.task,
        file.name,
        actions=run.actions,
        invalid_replies=run.invalid_replies,
        tree_requests=run.tree_requests,
        recoveries_without_trace=run.recoveries,
        model_calls=run.model_calls or int(run.prompt_tokens is not None),
        tokens_in=run.prompt_tokens or 0,
        tokens_out=run.completion_tokens or 0,
        cost={} if run.cost is None else {"CNY": run.cost},
        time={
            "model": run.model_seconds or 0,
            "other": max(0, (run.seconds or 0) - (run.model_seconds or 0)),
        },
    )
    if trace and run.success is not None:
        account = read_trace(trace)[-1]
    account.task, account.agent, account.success = run.task, f"MobilePilot {run.variant}".strip(), run.success
    account.status = "could_not_run" if run.success is None else "ended"
    account.reason = run.reason or (run.status if run.success is None else account.reason)
    return account


def read_trace(path: Path) -> list[Account]:
    runs: dict[str, list[ExportedEvent]] = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", read_text(path)), 1):
        if line.strip():
            event = _event(path, number, line.strip().lstrip("\ufeff"))
            run = runs.setdefault(str(event.get("session") or event.get("run_id") or ""), [])
            if event["event"] == "session":  # Exported again, to the end of the same file.
                run.clear()
            run.append(event)
    if not runs:
        raise BadInput(tr("{path} is empty. {fix}", path=path, fix=tr(_WANTED)))
    try:
        return [_checked(_account(path, events)) for events in runs.values()]
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise BadInput(
            tr(
                "{path} has a missing or unexpected field ({error}). {fix}",
                path=path,
                error=error,
                fix=tr(_WANTED),
            )
        ) from None


def _checked(account: Account) -> Account:
    """The figures are copied from the file, so they may be of any type, or not finite."""
    data = json.dumps(vars(account), default=vars, allow_nan=False)
    try:
        TypeAdapter(Account).validate_python(json.loads(data))
    except ValidationError as error:
        raise ValueError(error.errors()[0]["loc"][0]) from None
    return account


def _event(path: Path, number: int, line: str) -> ExportedEvent:
    require_shallow(path, line)
    try:
        event = json.loads(line)
    except ValueError:
        raise BadInput(
            tr(
                "{path}, line {line}, is not JSON. If the run was cut off there, remove the line.",
                path=path,
                line=number,
            )
        ) from None
    if not isinstance(event, dict) or not isinstance(event.get("event"), str):
        raise BadInput(
            tr("{path}, line {line}, names no event. {fix}", path=path, line=number, fix=tr(_WANTED))
        )
    return event


def _account(path: Path, events: list[ExportedEvent]) -> Account:
    if events[0]["event"] == "session":
        refuse_newer(path, events[0], "format", VERSION)
        return own_account(events)
    if not any(event["event"] in ("observation", "actor_decision", "execution") for event in events):
        raise BadInput(tr("{path} holds no run. {fix}", path=path, fix=tr(_WANTED)))
    return mobilepilot_account(events, path.stem.partition("--")[0], path.name)
