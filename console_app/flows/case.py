"""A flow made ready to run: checked, with its companions and its inputs, before any phone is touched."""

import asyncio
import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from console_app.config.files import other_readings, read_file
from console_app.config.given_paths import real
from console_app.config.profiles import LITERAL
from console_app.config.secret_store import model_keys
from console_app.errors import BadInput
from console_app.flows import variables
from console_app.flows.companion import Companion, load_companion
from console_app.flows.context import FlowContext, FlowOptions
from console_app.flows.debugger import Debugger
from console_app.flows.evidence import with_evidence
from console_app.flows.failure import Failure
from console_app.flows.folder_config import FolderConfig, Popup, folder_config_of
from console_app.flows.grammar import SELECTOR
from console_app.flows.inputs import BUILT_IN, Inputs, shard_values, sounds_secret, used_names
from console_app.flows.interpreter import Interpreter
from console_app.flows.library import Library
from console_app.flows.model import MODEL_COMMANDS, Flow, Script
from console_app.flows.polling import ScreenPoller
from console_app.flows.scope import Scope
from console_app.session.agents import find_profile, open_agent
from console_app.session.approval import AskSecret
from console_app.session.results import RunResult
from console_app.session.secrets import placeholder
from console_app.session.session import Job, Session
from console_app.store.records import SessionInfo
from tapdeck_agents.language import tr, tr_count

#: An ordered case runs after the one before it, on that phone. If it does not pass, the rest go on or stop.
Ordering = Literal["", "go_on", "stop"]


@dataclass(frozen=True)
class Case(Job):
    """A flow that has been checked, with its companions and its values, ready to run as a job."""

    written = True

    flow: Flow
    library: Library
    companions: dict[Path, Companion]
    popups: list[Popup]
    options: FlowOptions
    values: dict[str, str]
    #: Which of the values are secrets.
    secrets: list[str]
    #: Those that were given for this run and that it uses, as the log keeps them.
    variables: dict[str, str]
    #: By path, what each of its files that is not Unicode was read as.
    encodings: dict[str, str]
    #: As in `ScreenPoller`.
    misreadings: dict[str, str]
    #: The secrets that come from this computer's environment, which scripts and conditions do not see.
    from_shell: tuple[str, ...] = ()
    #: Its part in its folder's executionOrder.
    ordering: Ordering = ""
    #: The folder for the files that it writes.
    output: Path | None = None
    #: The position of the command to begin with.
    start: int = 0
    #: What went wrong in an earlier attempt.
    earlier: str = ""
    #: Its row of the data table, counted from 1.
    row: int = 0
    #: Which of its values come from that row.
    columns: tuple[str, ...] = ()
    #: In a retry or a rerun, the serial of the phone on which it failed.
    failed_on: str = ""
    debugger: Debugger | None = None

    @property
    def name(self) -> str:
        title = self.flow.title
        return tr("{name} (row {number})", name=title, number=self.row) if self.row else title

    @property
    def info(self) -> SessionInfo:
        return SessionInfo(
            kind="case",
            instruction=self.name,
            case_path=str(self.flow.path.resolve()),
            variables=self.variables,
            encodings=self.encodings,
            partial=self.start > 0 or bool(self.debugger and self.debugger.selection),
            unsaved=self.library.is_edited(self.flow),
        )

    def again(self, earlier: str) -> "Case":
        return replace(self, earlier=earlier)

    def in_shard(self, number: int) -> "Case":
        """`number` counts from 1."""
        output = self.output and self.output.with_name(f"{self.output.name}-shard-{number}")
        return replace(self, values=self.values | shard_values(number), output=output)

    async def run(self, session: Session) -> RunResult:
        self._keep_secrets(session)
        return await session.run(self._drive, [])

    async def join(self, session: Session) -> RunResult:
        """Play it as one part of a session that is running."""
        self._keep_secrets(session)
        return await self._drive(session)

    def _keep_secrets(self, session: Session) -> None:
        for name in self.secrets:
            session.secrets.keep(name, self.values[name])

    async def _drive(self, session: Session) -> RunResult:
        built_in = {"MAESTRO_FILENAME": self.flow.path.stem, "MAESTRO_DEVICE_UDID": session.device.serial}
        scope = Scope(session, shard_values(1) | self.values | built_in, self.from_shell)
        context = FlowContext(
            session,
            ScreenPoller(session),
            scope,
            self.options,
            self.library,
            self.companions,
            self.output,
        )
        context.poller.misreadings = self.misreadings
        player = Interpreter(context, self.debugger)
        if self.debugger:
            self.debugger.begin(context, self.flow)
        with contextlib.closing(scope):
            try:
                await scope.define(self.flow.env)
                for rule in self.popups:
                    parts = [
                        (await scope.fill(part, SELECTOR, "popups"))[0] for part in (rule.sign, rule.button)
                    ]
                    context.poller.popups.append(Popup(*parts))
            except Failure as failure:
                return RunResult(failure.status, failure.reason, f"{self.flow.path.name}: {failure.cause}")
            app = await player.name_app(self.flow)
            result = await with_evidence(lambda _: self._play(context, player), app)(session)
            return self.debugger.verdict(result) if self.debugger else result

    async def _play(self, context: FlowContext, player: Interpreter) -> RunResult:
        try:
            await player.play(self.flow, self.start)
        except Failure as failure:
            context.session.record.failed_step = failure.step
            return RunResult(
                failure.status, failure.reason, f"{failure.where or self.flow.path.name}: {failure.cause}"
            )
        steps = context.session.log.steps
        checks = sum(step.source == "check" and step.outcome == "passed" for step in steps)
        healed = sum(step.source == "healed" and step.outcome == "performed" for step in steps)
        said = [
            tr_count(checks, "{n} check passed.", "{n} checks passed.")
            if checks
            else tr("Nothing was checked.")
        ]
        if warned := sum(step.outcome == "warned" for step in steps):
            said.append(tr_count(warned, "{n} optional step failed.", "{n} optional steps failed."))
        if player.crashed_as_expected:
            said.append(tr("The app crashed, as the flow expects."))
        if healed:
            said.append(
                tr_count(
                    healed,
                    "{n} target had changed; the run did not edit the file.",
                    "{n} targets had changed; the run did not edit the file.",
                )
            )
        first = self.earlier or next((f"{failure.where}: {failure.cause}" for failure in player.retried), "")
        if first:
            said.append(tr("It passed only when tried again. At first: {failure}", failure=first))
        return RunResult("flaky" if first else "healed" if healed else "passed", message=" ".join(said))


@dataclass(frozen=True)
class BrokenCase(Job):
    """A case that cannot begin. It is logged all the same, so that no earlier pass stands as its result."""

    flow: Flow
    cause: str
    ordering: Ordering = ""
    #: The values that were given for the run, for a rerun once it is mended.
    given: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.flow.title

    @property
    def info(self) -> SessionInfo:
        return SessionInfo(kind="case", instruction=self.name, case_path=str(real(self.flow.path)))

    @property
    def result(self) -> RunResult:
        return RunResult("could_not_run", "flow", self.cause)

    async def run(self, session: Session) -> RunResult:
        async def refuse(_: Session) -> RunResult:
            return self.result

        return await session.run(refuse, [])


async def prepare(
    flow: Flow,
    library: Library,
    inputs: Inputs,
    options: FlowOptions,
    ask: AskSecret | None = None,
    config: FolderConfig | None = None,
) -> Case:
    """`config` is that of the suite that it runs in. Raises BadInput, with the file and the line."""
    library.require_sound(flow)
    companions = await asyncio.to_thread(
        lambda: {f.path: load_companion(f.path) for f in library.family(flow)}
    )
    workspace = folder_config_of(flow.path).require_sound()
    await _require_agent(flow, library, options)
    inputs.keys = await asyncio.to_thread(model_keys, options.settings.profiles)
    secrets = await inputs.gather(flow, library, ask or _nobody)
    plain = inputs.plain
    answers = {c.output_variable for c in library.commands(flow) if c.name == "askOperator"}
    hidden = [n for n, value in plain.items() if sounds_secret(n, value) or (value and n in answers)]
    known = secrets | plain
    used = used_names(flow, library).difference(BUILT_IN)
    given = {n: placeholder(n) if n in hidden else value for n, value in plain.items() if n in used}
    configs = {real(one.path): one for one in (workspace, config) if one and one.path}
    files: list[Flow | Script | FolderConfig] = [*library.files(flow), *configs.values()]
    encodings = {str(file.path): file.encoding for file in files if file.encoding}
    return Case(
        flow,
        library,
        companions,
        [rule for one in configs.values() for rule in one.popups],
        options,
        known,
        [*secrets, *hidden],
        given,
        encodings,
        {word: path for path in encodings for word in other_readings(read_file(Path(path)))},
        tuple(name for name, value in secrets.items() if os.environ.get(name) == value),
    )


async def _require_agent(flow: Flow, library: Library, options: FlowOptions) -> None:
    for command in library.commands(flow):
        try:
            if command.name in MODEL_COMMANDS and options.agent == LITERAL:
                raise BadInput(
                    tr(
                        "{name} needs a model. Add one in the window, "
                        "then choose it there or pass --agent PROFILE.",
                        name=command.name,
                    )
                )
            if command.name in MODEL_COMMANDS:
                find_profile(options.agent, options.settings)
            elif command.name == "runAgent" and not variables.has_variables(command.args["instruction"]):
                async with open_agent(options.agent, command.args["instruction"], options.settings):
                    pass
        except BadInput as error:
            raise BadInput(
                tr("{path}, line {line}: {error}", path=command.path, line=command.line, error=error)
            ) from error


async def _nobody(name: str) -> None:
    """With nobody to ask, a secret comes from the environment or the keyring, or not at all."""
