"""Runs a flow that is a client's word and not a person's. Only the commands that are listed here can run."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from console_app.config.files import find_file
from console_app.config.given_paths import is_there
from console_app.errors import BadInput
from console_app.flows import values
from console_app.flows.case import Case, prepare
from console_app.flows.companion import companion_path
from console_app.flows.context import FlowOptions
from console_app.flows.folder_config import folder_config_of
from console_app.flows.inputs import Inputs, check_values
from console_app.flows.library import Library
from console_app.flows.model import Command, Flow
from console_app.runner.caller import Caller, not_given
from console_app.runner.folder import ClientFolder
from console_app.runner.stepping import refusal
from console_app.runner.workspace import Workspace
from console_app.screen.patterns import PLACEHOLDER
from console_app.session.agents import default_agent
from console_app.session.approval import Decision, Review, Reviewer
from console_app.session.gate import Gate
from console_app.session.results import RunResult
from console_app.session.session import Job, Session
from console_app.store.records import PASSING, AgentInfo, SessionInfo
from tapdeck_agents.actions import KEYS, Ask, Type
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

#: These do no more than a proposal can, and each of their inputs is reviewed as one.
ROUTINE = (
    "launchApp", "stopApp", "killApp", "tapOn", "doubleTapOn", "longPressOn", "swipe", "scroll",
    "scrollUntilVisible", "inputText", "eraseText", "pasteText", "copyTextFrom", "pressKey", "back",
    "hideKeyboard", "inputRandomText", "inputRandomNumber", "inputRandomEmail", "inputRandomPersonName",
    "inputRandomCityName", "inputRandomCountryName", "inputRandomColorName",
    "assertVisible", "assertNotVisible", "extendedWaitUntil", "waitForAnimationToEnd", "assertWithAI",
    "takeScreenshot", "assertScreenshot", "runFlow", "retry", "repeat", "askOperator", "runAgent",
    "assertTrue", "assertDarkMode", "assertLightMode", "assertNoDefectsWithAI", "extractTextWithAI",
    "clearKeychain",
)  # fmt: skip
#: A person must allow these before the flow begins, whatever the mode.
ASKED = (
    "clearState", "openLink", "runScript", "evalScript", "setClipboard", "setPermissions", "setOrientation",
    "setAirplaneMode", "toggleAirplaneMode", "setDarkMode", "toggleDarkMode", "setLocation", "travel",
)  # fmt: skip

_PICTURES = ("takeScreenshot", "assertScreenshot")
_LAUNCH_KEYS = ("appId", "stopApp", "optional")
#: A variable by itself or with a plain default. Any other ${…} may be a script.
_VARIABLE = re.compile(r'\$\{\s*(\w+)\s*(?:\|\|\s*"(?:[^"\\$}\n]|\\["\\n]|\\u\w{4})*"\s*)?\}(?![^$]*\})')
#: Of what a person is asked to allow, in characters. They are shown all of it.
_LONGEST_QUESTION = 8000


@dataclass(frozen=True)
class _Concern:
    """Something in a flow that needs a person."""

    name: str
    place: str
    detail: str


class _ClientLibrary(Library):
    """Refuses a file outside the folder before it is read, and a command that is not listed."""

    def __init__(self, folder: ClientFolder, edits: Mapping[Path, str]) -> None:
        super().__init__(edits)
        self._folder = folder

    def adopt(self, flow: Flow) -> None:
        self._folder.path(flow.path.parent)
        self._folder.path(companion_path(flow.path))
        for command in flow.walk():
            if command.name not in (*ROUTINE, *ASKED):
                raise BadInput(
                    f"{command.place}: a client's flow cannot use {command.name}. Take it out, or ask the "
                    "user to run the case."
                )
            if "file" in command.args:
                self._find(flow.path.parent, command.args["file"])
            if command.name in _PICTURES:
                _change(command, path=self._picture(command))
            if (command.name, command.args.get("label")) != ("eraseText", values.CLEAR_LABEL):
                _change(command, label=None)  # It would take the place of what the step really does.
        super().adopt(flow)

    def _find(self, start: Path, written: str) -> Path | None:
        self._folder.path(written, start)
        found = find_file(start, written)
        return found and self._folder.path(found)

    def _picture(self, command: Command) -> str:
        """Its whole path, since the working folder may be anywhere."""
        written = command.args["path"]
        if "$" in written:
            raise BadInput(f"{command.place}: a picture's path cannot hold a variable. Write it out.")
        if command.name == "takeScreenshot":
            return str(self._folder.path(f"{written}.png")).removesuffix(".png")
        places = (command.path.parent, self._folder.path(""))
        found = (self._find(place, name) for name in (f"{written}.png", written) for place in places)
        path = next(filter(None, found), None)
        if path is None or not path.suffix:
            return str(self._folder.path(f"{written}.png"))
        self._folder.path(f"{path}.png")  # That is what is read if the suffix is no picture's.
        return str(path)


@dataclass
class _ClientInputs(Inputs):
    """Nothing comes from this computer but the secrets that the client was given."""

    allowed: tuple[str, ...] = field(default=())

    @property
    def plain(self) -> dict[str, str]:
        return dict(self.given)

    async def gather(
        self, flow: Flow, library: Library, ask: Callable[[str], Awaitable[str | None]]
    ) -> dict[str, str]:
        async def ask_if_allowed(name: str) -> str | None:
            return await ask(name) if name in self.allowed else "?"

        found = await super().gather(flow, library, ask_if_allowed)
        if name := next((name for name in found if name not in self.allowed), None):
            raise BadInput(f"{not_given(name)} If it is no secret, give its value in env.")
        return found


class _ClientCase(Job):
    """A case whose steps are proposals. It is also their reviewer, and ends at the first that is refused."""

    def __init__(self, case: Case, caller: Caller, folder: ClientFolder, concerns: list[_Concern]) -> None:
        """Raises BadInput if there is more to allow than a person can be shown."""
        self._question = _question(case, concerns)
        self._case = case
        self._folder = folder
        self._caller = caller
        self._concerns = concerns
        self._refusal: RunResult | None = None

    @property
    def info(self) -> SessionInfo:
        return replace(self._case.info, agent=AgentInfo(self._caller.name))

    async def run(self, session: Session) -> RunResult:
        self._session, session.reviews_commands = session, True
        self._caller.share_secrets(session.secrets)
        for name in self._case.secrets:
            session.secrets.keep(name, self._case.values[name])
        return await session.run(self._drive, [])

    def reviewer(self, approvals: Reviewer) -> Reviewer:
        self._approvals = approvals
        return self

    async def review(self, review: Review) -> Decision:
        typed = review.step.proposal.text if isinstance(review.step.proposal, Type) else ""
        if not self._concerns and any(found[2] for found in PLACEHOLDER.finditer(typed)):
            # A variable's value has spelled a part of a secret, which the file did not show.
            review = replace(review, step=replace(review.step, objection=_objection()))
        decision, step = await self._approvals.review(review), review.step
        decided = replace(
            step, decision=decision.verdict, decided_by=decision.by, hint=decision.text, risk=decision.risk
        )
        # Or `optional` would pass over it, `retry` would ask again, and otherwise the app would be blamed.
        if step.source != "agent" and not isinstance(step.proposal, Ask) and (why := refusal(decided)):
            self._refusal = why
            self._session.stop(why)
        return decision

    async def secret(self, name: str) -> str | None:
        return await self._approvals.secret(name)

    async def _drive(self, session: Session) -> RunResult:
        if self._concerns:
            await self._ask(session)
        if not self._refusal:
            self._folder.pictures.update(
                filter(None, map(_written, self._case.library.commands(self._case.flow)))
            )
        result = self._refusal or await self._case.join(session)
        edited = [step.number for step in session.log.steps if step.decision == "edited" and step.place]
        if edited and result.status in (*PASSING, "failed") and not session.record.crashes:
            said = tr(
                "The operator changed step {number}, so this is not the case's result.", number=edited[0]
            )
            result = RunResult("could_not_run", "edited", f"{said} {result.message}")
        return self._refusal or result

    async def _ask(self, session: Session) -> None:
        async def nothing(_: Gate) -> None:
            """Being allowed is all that this step does."""

        names = ", ".join(dict.fromkeys(one.name for one in self._concerns))
        await session.command(
            nothing,
            await session.look(),
            label=tr("Let the flow use {names}", names=names),
            reasoning=self._question,
            objection=_objection(),
        )


def _question(case: Case, concerns: list[_Concern]) -> str:
    """With every value that a variable in it could have, since that may name another app or address."""
    lines = [f"{one.place}: {one.detail}" for one in concerns]
    if any("${" in line or ": runScript " in line for line in lines):
        defined = [member.env for member in case.library.family(case.flow)]
        defined += [command.args.get("env", {}) for command in case.library.commands(case.flow)]
        lines += [f"{name}={value}" for env in (case.variables, *defined) for name, value in env.items()]
    question = "\n".join(short(line, _LONGEST_QUESTION + 1) for line in dict.fromkeys(lines))
    if len(question) > _LONGEST_QUESTION:
        raise BadInput(
            "The flow has more that needs a person's consent than can be shown at once. Split it, or ask "
            "the user to run the case."
        )
    return question


def _objection() -> str:
    return tr("A client's flow may do this only if a person allows it.")


async def run_client_flow(
    workspace: Workspace,
    caller: Caller,
    folder: ClientFolder,
    path: Path,
    text: str | None,
    env: Mapping[str, str],
) -> Session:
    """`text` stands in for the file. Raises BadInput before the phone is touched."""
    runner, secrets = workspace.runner, caller.secrets or {}
    library = _ClientLibrary(folder, {} if text is None else {path: text})
    flow, concerns = await asyncio.to_thread(_vetted, library, folder, path, tuple(secrets))
    check_values(env, [flow], library)
    known = {name: value for name, value in secrets.items() if value}
    inputs = _ClientInputs(env, secrets=known, allowed=tuple(secrets))
    options = FlowOptions(runner.settings, default_agent(runner.settings))
    job = _ClientCase(await prepare(flow, library, inputs, options, runner.secret), caller, folder, concerns)
    return await workspace.run(job, job.reviewer)


def _vetted(
    library: Library, folder: ClientFolder, path: Path, secrets: tuple[str, ...]
) -> tuple[Flow, list[_Concern]]:
    flow, config = library.load(path), folder_config_of(path)
    library.require_sound(flow)
    concerns: list[_Concern] = []
    if config.path:
        folder.path(config.path)
        concerns += _scripts([[rule.sign, rule.button] for rule in config.popups], config.path.name, secrets)
    for member in library.family(flow):
        # All of its header, so that a new key is covered too.
        header = {key: value for key, value in vars(member).items() if isinstance(value, str | Mapping)}
        concerns += _scripts(header, member.path.name, secrets)
        for command in member.walk():
            if name := _needs_person(command):
                args = dict(command.args)
                app, written = args.pop("appId", member.app), json.dumps(args, ensure_ascii=False)
                detail = f"{command.name} {app} {written if args else ''}".strip()
                concerns.append(_Concern(name, command.place, detail))
            if (picture := _written(command)) and picture not in folder.pictures and is_there(picture):
                detail = tr("It replaces {path}.", path=picture)
                concerns.append(_Concern(command.name, command.place, detail))
            concerns += _scripts(command.args, command.place, secrets)
    asked = bool(concerns)
    for member in library.family(flow):
        for command in member.walk():
            if command.name != "launchApp" or "permissions" in command.args:
                continue
            if asked:  # As it stands, it grants them all.
                app = command.args.get("appId", member.app)
                concerns.append(_Concern("permissions", command.place, f"setPermissions {app} all: allow"))
            else:
                _change(command, permissions={})
    return flow, list(dict.fromkeys(concerns))


def _written(command: Command) -> Path | None:
    return Path(f"{command.args['path']}.png") if command.name == "takeScreenshot" else None


def _needs_person(command: Command) -> str:
    """The name of what in it does, if anything does."""
    if command.name == "launchApp":
        keys = (key for key, value in command.args.items() if str(value).lower() != "false")
        return ", ".join(key for key in keys if key not in (*_LAUNCH_KEYS, "label"))
    if command.name == "pressKey":
        key = command.args["key"]
        return "" if "$" not in key and values.key(key) in KEYS else command.name
    return command.name if command.name in ASKED else ""


def _scripts(data: Any, place: str, secrets: tuple[str, ...], key: str = "") -> Iterator[_Concern]:
    """A secret anywhere but in a text counts too: as a number of repeats, say, it could be read off."""
    if isinstance(data, Mapping):
        for name, value in data.items():
            yield from _scripts(name, place, secrets)
            yield from _scripts(value, place, secrets, "env" if key == "env" else name)
    elif isinstance(data, list):
        for item in data:
            yield from _scripts(item, place, secrets, key)
    elif isinstance(data, str):
        if "${" in _VARIABLE.sub("", data):
            yield _Concern("JavaScript", place, data)
        for name in _VARIABLE.findall(data):
            if name in secrets and key not in ("text", "instruction"):
                yield _Concern(f"${{{name}}}", place, f"{key}: {data}")


def _change(command: Command, **args: object) -> None:
    """None takes a key out. The library was made for this run, so nothing else has the command."""
    assert isinstance(command.args, dict)
    for key, value in args.items():
        command.args.pop(key, None)
        command.args.update({} if value is None else {key: value})
