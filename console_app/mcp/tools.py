"""Carries out a client's calls. It runs in the server, or in the window when that is open."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from console_app.config.given_paths import is_folder, is_there
from console_app.config.logs import log_unexpected
from console_app.config.settings import load_settings
from console_app.device.adb_server import AdbServer
from console_app.device.base import PRACTICE_NAMES
from console_app.errors import BadInput, CouldNotRun, TapdeckError
from console_app.flows.companion import companion_path
from console_app.flows.saving import check_destination
from console_app.mcp import catalogue
from console_app.mcp.replies import ToolReply, error_reply, session_reply, step_reply
from console_app.runner.caller import Caller
from console_app.runner.client_flows import run_client_flow
from console_app.runner.folder import ClientFolder
from console_app.runner.hosts import Host
from console_app.runner.remote import RemoteControl, SessionEnded
from console_app.session.results import RunResult
from console_app.session.secrets import Secrets
from console_app.store.reader import SessionFilter, Sessions
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr

#: For how long a client that asks for nothing keeps the phone.
IDLE_SECONDS = 900.0
_STOPPED = "Do not go on unless the user tells you to."


@dataclass(frozen=True)
class ServerOptions:
    """What the user put on the server's command line. No call can change it."""

    device: str | None = None
    auto: bool = False
    allow_risky: bool = False
    #: A real path, or nothing if the client may use no files.
    folder: str = ""
    #: With their values, where the server found them.
    secrets: dict[str, str | None] = field(default_factory=dict, repr=False)


class Toolbox:
    """One client's tools. It takes one call at a time."""

    def __init__(self, host: Host, client: str, options: ServerOptions) -> None:
        self._options = options
        self._folder = ClientFolder(Path(options.folder) if options.folder else None)
        self._sessions = Sessions(host.store)
        self.control = RemoteControl(host, Caller(client, options.secrets, IDLE_SECONDS), options.device)
        # For what no session of this client has masked: a file's words, and older sessions.
        self._secrets = Secrets()
        self.control.caller.share_secrets(self._secrets)

    async def call(self, name: str, arguments: dict[str, Any]) -> ToolReply:
        """Whatever goes wrong is a reply."""
        try:
            return await self._carry_out(catalogue.read_call(name, arguments))
        except SessionEnded as error:
            stopped = error.session.result.reason == "operator"
            return error_reply(f"{error} {_STOPPED if stopped else 'The next call begins a new one.'}")
        except TapdeckError as error:
            return error_reply(self._secrets.mask(str(error)))
        except Exception as error:
            return error_reply(log_unexpected(error))

    async def close(self) -> None:
        await self.control.end(RunResult("stopped", "client", tr("The client disconnected.")))

    async def _carry_out(self, call: catalogue.ToolCall) -> ToolReply:
        control = self.control
        match call:
            case catalogue.ListPhones():
                return await self._list_phones()
            case catalogue.Begin():
                return await self._begin(call)
            case catalogue.Act():
                return await step_reply(await control.step(lambda job: job.act(call.action, call.reason)))
            case catalogue.AddCheck():
                if bool(call.text) == bool(call.element):
                    raise BadInput("Give either text or element.")
                return await step_reply(await control.step(lambda job: job.check(call.text or call.element)))
            case catalogue.RunInstruction():
                session = await control.instruct(call.instruction, call.agent or None, call.max_steps)
                return await self._read(session.record.id)
            case catalogue.RunCase():
                return await self._run_case(call)
            case catalogue.SaveCase():
                return await self._save_case(call)
            case catalogue.AppLog():
                return ToolReply({"ok": True, "log": await control.step(lambda job: job.app_log(call.app))})
            case catalogue.ReadSession():
                return await self._read(call.session or await self._last_failure())
        return await step_reply(await control.step(lambda job: job.observe()))

    async def _list_phones(self) -> ToolReply:
        phones, problem = await self._phones()
        return ToolReply({"ok": True, "phones": phones} | ({"problem": problem} if problem else {}))

    async def _phones(self) -> tuple[list[dict[str, str]], str]:
        """Those that the client may choose, and why adb lists none."""
        phones, problem = [], ""
        try:
            for phone in await AdbServer(load_settings().adb_server).phones():
                phones.append({"serial": phone.serial, "name": phone.name, "state": phone.problem or "ready"})
        except CouldNotRun as error:
            problem = str(error)
        phones += [
            {"serial": serial, "name": name, "state": "ready"} for serial, name in PRACTICE_NAMES.items()
        ]
        if only := self._options.device:
            return [phone for phone in phones if phone["serial"] == only] or [{"serial": only}], problem
        return phones, problem

    async def _begin(self, call: catalogue.Begin) -> ToolReply:
        control = self.control
        if call.device and call.device != control.serial:
            # Only one that is listed, since an address would be dialled.
            serials = [phone["serial"] for phone in (await self._phones())[0]]
            if call.device not in serials:
                raise BadInput(f"{quoted(call.device)} cannot be chosen. Choose from {', '.join(serials)}.")
            control.serial = call.device
        await control.begin(call.task)
        report = await control.step(lambda job: job.observe())
        device = control.session.device if control.session else None
        return await step_reply(report, device=device and device.serial, notice=device and device.notice)

    async def _run_case(self, call: catalogue.RunCase) -> ToolReply:
        if bool(call.path) == bool(call.flow):
            raise BadInput("Give either path or flow.")
        folder, control = self._folder, self.control
        path = folder.path(call.path or "(unsaved).yaml")
        if call.path and (
            path.suffix.lower() not in (".yaml", ".yml") or is_folder(path) or not is_there(path)
        ):
            raise BadInput(f"{path} is not a flow. Give the path of one .yaml file.")
        session = await control.run(
            lambda lent: run_client_flow(lent, control.caller, folder, path, call.flow or None, call.env)
        )
        return await self._read(session.record.id)

    async def _save_case(self, call: catalogue.SaveCase) -> ToolReply:
        control, path = self.control, self._folder.path(call.path)
        check_destination(path, overwrite=True)
        companion = self._folder.path(companion_path(path))
        if is_there(path) and not is_there(companion):
            raise BadInput(f"{path} exists, and is no case that Tapdeck saved. Choose another name.")
        if is_there(path) and not call.overwrite:
            raise BadInput(f"{path} exists. Choose another name, or set overwrite.")
        running = control.session.record.id if control.session else ""
        ended = await control.end(RunResult("done")) if call.session in ("", running) else None
        case = await control.save(path, call.checks, clear_state=call.clear_state, session=call.session)
        crashes = ended.log.masked_session().crashes if ended else []
        about = {"session": call.session or control.last.session, "path": str(path)}
        said = {"warnings": case.warnings, "secrets": case.secrets, "flow": self._secrets.mask(case.text)}
        return ToolReply({"ok": not crashes} | about | said | ({"crashes": crashes} if crashes else {}))

    async def _last_failure(self) -> str:
        for summary in await self._sessions.search(limit=1, only=SessionFilter(results=["failed"])):
            return summary.session.id
        raise BadInput("No logged session has failed. Give the id of another.")

    async def _read(self, session: str) -> ToolReply:
        record = await self._sessions.get(session)
        reply = await session_reply(self._sessions, record, self._secrets.mask)
        if record.reason == "operator":
            reply.data["advice"] = _STOPPED
        return reply
