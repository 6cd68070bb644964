"""Loads an agent's file into its process, and says why if that cannot be done."""

import hashlib
import json
import os
from contextlib import closing
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from console_app.cases.flow.model import Fault
from console_app.cases.flow.syntax import documents
from console_app.config.files import find_file, read_text
from console_app.errors import BadInput
from console_app.suites.agent_source import agent_source
from console_app.suites.interpreter import find_python
from console_app.suites.plugged.process import AgentProcess, Reply, loggable
from tapdeck_agents.language import later, tr

#: For loading, which may read a model's weights, and for each step.
SECONDS = 600.0
_ENVIRONMENT = {"base_url": "API_BASE", "api_key": "API_KEY", "model": "MODEL_NAME"}
_REFUSALS = {
    "none": later("{path} defines no agent. It needs a class with propose, act or agent_step."),
    "several": later("{path} defines several agents: {detail}. Call the one to run Agent."),
    "no_set_task": later("{path}: {detail} has agent_step but no set_task. Add it."),
    "no_pillow": later(
        "{path} needs Pillow, which {detail} lacks. Install it, or name another Python in the Python field "
        "or with --python."
    ),
    "old_python": later(
        "{path} would run on Python {detail}. Name 3.10 or later in the Python field or with --python."
    ),
}


def is_agent_file(name: str) -> bool:
    return name.casefold().endswith(".py")


class AgentFile:
    def __init__(self, name: str, python: Path | None) -> None:
        self.path = Path(name).expanduser().absolute()
        self.python = find_python(python)
        self._source = read_text(self.path)
        self.sha256 = hashlib.sha256(self.path.read_bytes()).hexdigest()
        self._config: dict[str, Any] = {}
        #: It matters only if this proves to be a ColorBench agent.
        self._bad_config: BadInput | None = None
        try:
            self._config = _config(self.path)
        except BadInput as error:
            self._bad_config = error

    def request(self) -> dict[str, Any]:
        given = {key: os.environ[name] for key, name in _ENVIRONMENT.items() if os.environ.get(name)}
        return {
            "path": str(self.path),
            "source": self._source,
            "package": str(agent_source()),
            "oldest_python": (3, 10),
            "config": dict.fromkeys((*_ENVIRONMENT, "system_prompt"), "") | self._config | given,
        }

    def protocol(self, reply: Reply) -> str:
        """From the reply to `request`. Raises BadInput if it did not load."""
        if "refused" in reply:
            cause, detail = reply["refused"]
            raise BadInput(tr(_REFUSALS[cause], path=self.path, detail=detail))
        if "error" in reply:
            raise BadInput(
                tr(
                    "{path} cannot be loaded: {error}. Correct it, or name a Python that has its packages "
                    "in the Python field or with --python.",
                    path=self.path,
                    error=loggable(reply["error"]),
                )
            )
        if self._bad_config and reply["protocol"] == "agent_step":
            raise self._bad_config
        return str(reply["protocol"])

    def describe(self) -> dict[str, Any]:
        """For the results. It loads the agent once, and blocks meanwhile."""
        with closing(AgentProcess(self.python)) as process:
            try:
                reply = process.ask(self.request()).result(SECONDS)
            except TimeoutError:
                reply = overdue()
        about = {
            "protocol": self.protocol(reply),
            "model": loggable(reply["model"]) or self.path.name,
            "file": self.path.name,
            "file_sha256": self.sha256,
        }
        if about["protocol"] == "agent_step":
            shaping = {key: value for key, value in self._config.items() if key not in _ENVIRONMENT}
            about["config_sha256"] = hashlib.sha256(json.dumps(shaping, sort_keys=True).encode()).hexdigest()
        return about


def overdue() -> Reply:
    return {"error": tr("it did not answer within {seconds:g} seconds", seconds=SECONDS)}


def _config(agent: Path) -> dict[str, Any]:
    """The `agent` section of ColorBench's config, which holds the system prompt."""
    places = [
        (agent.parent, f"{agent.stem}.yaml"),
        *((up, "config/default.yaml") for up in agent.parents[:3]),
    ]
    path = next(filter(None, (find_file(*place) for place in places)), None)
    if path is None:
        return {}
    try:
        text = read_text(path)
        documents(text)  # It bounds the size, the aliases and the depth.
        section = YAML(typ="safe").load(text)["agent"]
        return dict(json.loads(json.dumps({**section}, default=str)))
    except (Fault, YAMLError, LookupError, TypeError, ValueError, RecursionError):
        raise BadInput(
            tr("{path} is not YAML with a section called agent. Correct it, or move it away.", path=path)
        ) from None
