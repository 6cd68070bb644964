"""The text that makes a client start this installation's server."""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from console_app.config.paths import home


@dataclass(frozen=True)
class Launch:
    """How the server is started. A client has its own PATH, so the program's path is whole."""

    command: str
    args: list[str]
    env: dict[str, str]

    @property
    def entry(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value}


def launch(folder: Path, *, auto: bool = False) -> Launch:
    program, args = Path(sys.executable), ["mcp", "--folder", str(folder), *["--auto"] * auto]
    # On Windows the window is tapdeckw or pythonw, and neither has a standard input.
    program = program.with_name(re.sub(r"w(?=\.exe$)", "", program.name, flags=re.IGNORECASE))
    # A client passes few variables on, and the server finds the window by the data folder.
    env = (
        {"TAPDECK_HOME": str(home().absolute())}
        if {"TAPDECK_HOME", "XDG_DATA_HOME"} & set(os.environ)
        else {}
    )
    # Without -P, a folder called mcp in the client's project would be imported in place of the SDK.
    python = [] if getattr(sys, "frozen", False) else ["-P", "-m", "console_app"]
    return Launch(str(program), [*python, *args], env)


def _json(key: str, **more: str) -> Callable[[Launch], str]:
    return lambda how: json.dumps({key: {"tapdeck": more | how.entry}}, indent=2, ensure_ascii=False)


def _toml(how: Launch) -> str:
    def lines(table: str, values: dict[str, object]) -> list[str]:
        return [f"[{table}]", *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in values.items())]

    # Its usual minute is too short for a person to decide, and its ten seconds for a first start.
    own = {"command": how.command, "args": how.args, "startup_timeout_sec": 60, "tool_timeout_sec": 900}
    env = ["", *lines("mcp_servers.tapdeck.env", dict(how.env))] if how.env else []
    return "\n".join([*lines("mcp_servers.tapdeck", dict(own)), *env])


#: By client: where its text goes, and how that is written.
CLIENTS: dict[str, tuple[str, Callable[[Launch], str]]] = {
    "Claude Code": (".mcp.json", _json("mcpServers")),
    "Claude Desktop": ("claude_desktop_config.json", _json("mcpServers")),
    "Codex": ("~/.codex/config.toml", _toml),
    "Cursor": (".cursor/mcp.json", _json("mcpServers")),
    "Gemini CLI": (".gemini/settings.json", _json("mcpServers")),
    "VS Code": (".vscode/mcp.json", _json("servers", type="stdio")),
}
