"""The user's checkout, whose code runs only in a subprocess, through resources/bridges/appsim_bridge.py."""

import contextlib
import io
import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from pydantic import TypeAdapter, ValidationError

from console_app.benchmarks.base import read_json
from console_app.benchmarks.subprocesses import Program, ProgramResult, find_python, is_another_address
from console_app.config.files import read_text, write_atomic
from console_app.config.paths import resource
from console_app.config.profiles import explain
from console_app.device.android.consent import HOW_TO_ALLOW
from console_app.errors import BadInput, CouldNotRun
from console_app.session.session import Session
from tapdeck_agents.language import tr

_SECONDS = 180


@dataclass(frozen=True)
class SimItem:
    """One task as an AppSim checkout describes it."""

    instruction: str
    human_steps: int | None
    evaluation_type: str
    answer_schema: dict[str, Any] | None
    is_reasoning: bool | None


@dataclass(frozen=True)
class SimApp:
    """One app of an AppSim checkout, with its tasks."""

    #: As --task names it, and as upstream's result files do.
    name: str
    value: str
    package: str
    tasks: list[SimItem]


class Checkout:
    """The user's AppSim checkout, which lists tasks and verifies them in a subprocess."""

    def __init__(self, path: Path, python: Path | None) -> None:
        self.path = path.expanduser().resolve()
        if not (self.path / "src/appsim/tasks/__init__.py").is_file():
            raise BadInput(
                tr("{path} has no src/appsim/tasks. Give the top folder of AppSim's checkout.", path=path)
            )
        self.python = find_python(python)
        file = next((f for f in (self.path / "scripts/.env", self.path / ".env") if f.is_file()), None)
        written = dotenv_values(stream=io.StringIO(read_text(file), None)) if file else {}
        #: What its .env adds to the environment. As upstream has it, a variable that is set stays.
        self.dotenv = {name: v for name, v in written.items() if v is not None and name not in os.environ}
        for name in (name for name in written if name.endswith("API_BASE")):
            if is_another_address(written[name], os.environ.get(name)):
                self.dotenv.pop(name.removesuffix("BASE") + "KEY", None)

    @cached_property
    def task_code(self) -> list[Path]:
        """Verifiers share helpers, so all of it counts for each task."""
        return sorted((self.path / "src/appsim/tasks").rglob("*.py"), key=Path.as_posix)

    def apps(self) -> list[SimApp]:
        with self._bridge({}) as bridge:
            reply = self._reply(bridge, bridge.run())
        try:
            return TypeAdapter(list[SimApp]).validate_python(reply["apps"])
        except ValidationError as error:
            raise self.unusable(explain(error)) from None

    async def verify(
        self, session: Session, app: SimApp, index: int, result: dict[str, Any], folder: Path
    ) -> dict[str, Any]:
        """Holds what the verifier `returned`, or what it `raised`. Raises CouldNotRun if it was blind."""
        arguments = {"device_id": session.device.serial, "result": result, "backup_dir": str(folder)}
        task = {"app": app.name, "index": index, "instruction": app.tasks[index].instruction}
        consent = session.device.tree_server
        with self._bridge(
            task | {"arguments": arguments, "tree_server": not consent or consent.allowed}
        ) as bridge:
            ran = await bridge.run_on(session.device, {"APPSIM_CHECK_LOG_DIR": str(folder)})
            write_atomic(folder / "verifier.log", session.secrets.mask(ran.output).encode(), private=False)
            reply = self._reply(bridge, ran)
        if reply["needs_tree_server"]:
            raise CouldNotRun(
                tr(
                    "The verifier uses uiautomator2, so there is no verdict. To get one, {allow}.",
                    allow=tr(HOW_TO_ALLOW),
                )
            )
        if reply["blind"]:
            raise CouldNotRun(
                tr(
                    "The verifier's `uiautomator dump` gave no UI tree, so there is no verdict. The screen "
                    "may never stop moving, or another tool may hold the tree."
                )
            )
        return reply

    @contextlib.contextmanager
    def _bridge(self, request: dict[str, Any]) -> Iterator[Program]:
        with tempfile.TemporaryDirectory(prefix="tapdeck-appsim-", ignore_cleanup_errors=True) as name:
            asked, reply = Path(name, "request.json"), Path(name, "reply.json")
            write_atomic(asked, json.dumps(request | {"source": str(self.path / "src")}).encode())
            words = [self.python, *map(str, (resource("bridges/appsim_bridge.py"), asked, reply))]
            yield Program(words, Path(name), _SECONDS, str(self.path))

    def _reply(self, bridge: Program, ran: ProgramResult) -> dict[str, Any]:
        path = bridge.folder / "reply.json"
        reply: dict[str, Any] = read_json(path) if path.exists() else {"error": ran.last_line or ran.code}
        if "error" in reply:
            raise self.unusable(reply["error"])
        return reply

    def unusable(self, cause: object) -> BadInput:
        return BadInput(
            tr(
                "The code in {path} failed under {python} ({cause}). Mend it, or name an environment that "
                "has its requirements in the Python field or with --python.",
                path=self.path,
                python=self.python,
                cause=cause,
            )
        )
