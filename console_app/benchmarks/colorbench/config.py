"""Finds and reads one of ColorBench's config files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from console_app.config.files import find_file, read_text
from console_app.errors import BadInput
from console_app.flows.model import FlowError
from console_app.flows.yaml_nodes import documents
from tapdeck_agents.language import tr

DEFAULT = "default"


@dataclass(frozen=True)
class ColorBenchConfig:
    """A config file, with its sections."""

    path: Path
    sections: dict[str, Any]

    @property
    def agent(self) -> dict[str, Any]:
        if not isinstance(section := self.sections.get("agent"), dict):
            raise BadInput(tr("{path} has no section called agent. Add it.", path=self.path))
        return section

    def value(self, section: str, key: str) -> str:
        found = self.sections.get(section)
        value = found.get(key) if isinstance(found, dict) else None
        return "" if value is None else str(value).strip()

    def place(self, section: str, key: str) -> str:
        """ColorBench is run from the folder above `config`, and its paths start there."""
        if not (written := self.value(section, key).replace("\\", "/")):
            return ""
        places = [folder / Path(written).expanduser() for folder in self.path.parents[:2]][::-1]
        return str(next(filter(Path.exists, places), places[0]))


def read_config(path: Path) -> ColorBenchConfig:
    text = read_text(path)
    try:
        documents(text)  # It bounds the size, the aliases and the depth.
        sections = json.loads(json.dumps({**YAML(typ="safe").load(text)}, default=str))
    except FlowError as fault:
        raise BadInput(fault.problem.at(path)) from None
    except (YAMLError, TypeError, ValueError, RecursionError):
        raise BadInput(
            tr("{path} is not YAML with a section called agent. Correct it, or move it away.", path=path)
        ) from None
    return ColorBenchConfig(path.absolute(), sections)


def find_config(agent: Path) -> Path | None:
    """The agent's own, else the default. That of agent_tars.py is uitars.yaml."""
    if beside := find_file(agent.parent, f"{agent.stem}.yaml"):
        return beside
    name = agent.stem.casefold().removeprefix("agent_").removesuffix("_agent")
    for folder in agent.parents[:3]:
        files = {file.stem.casefold(): file for file in sorted(folder.glob("config/*.yaml"))}
        for wanted in (agent.stem.casefold(), name, name.partition("_")[0]):
            if wanted in files:
                return files[wanted]
            fitting = [file for stem, file in files.items() if wanted and stem.endswith(wanted)]
            if len(fitting) == 1 and wanted != "agent":
                return fitting[0]
        if DEFAULT in files:
            return files[DEFAULT]
    return None
