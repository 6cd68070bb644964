"""`tapdeck parse`: reads a file of model replies, and prints the action that each one means."""

import json
import re
from pathlib import Path
from typing import Any

import typer

from console_app.cli.output import Output
from console_app.config.files import read_text
from console_app.errors import BadInput
from tapdeck_agents.action_json import InvalidAction, to_json
from tapdeck_agents.describe import short
from tapdeck_agents.dialects import DIALECTS, Dialect

#: Exports also write 1080 as "1080" or 1080.0.
_SIDE = re.compile(r"([1-9][0-9]{0,4})(?:\.0+)?")


async def parse_replies(out: Output, path: Path, durations: bool) -> int:
    # Not splitlines: JSON lets U+2028 and its like stand unescaped inside a text.
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise BadInput(f"{path} holds no rows. Each line must be an object with dialect, sent and reply.")
    broken = []
    for number, line in rows:
        try:
            dialect, reply, sent = _row(line)
            result = to_json(dialect.read(reply, sent).action)
        except InvalidAction as error:
            result = {"kind": "invalid", "reason": str(error)}
        except BadInput as error:
            broken.append(f"line {number}: {error}")
            result = {"kind": "invalid", "reason": broken[-1]}
        if not durations:
            result.pop("seconds", None)
        typer.echo(json.dumps(result))
    if broken:
        raise BadInput(
            f"{len(broken)} of the {len(rows)} rows in {path} cannot be used. The first is {broken[0]}."
        )
    return 0


def _row(line: str) -> tuple[Dialect, str, tuple[int, int]]:
    try:
        # Files that were joined end to end have a byte order mark at each join.
        data = json.loads(line.strip().lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        cause = (
            f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else "too large"
        )
        raise BadInput(f"not JSON ({cause}); each line must be one whole object") from None
    if not isinstance(data, dict):
        raise BadInput("not an object with dialect, sent and reply")
    row = {name.strip().lower(): value for name, value in data.items()}
    if missing := [name for name in ("dialect", "sent", "reply") if name not in row]:
        raise BadInput(f"the row has no {' and no '.join(missing)}")
    dialect = DIALECTS.get(str(row["dialect"]).strip().lower())
    if dialect is None:
        raise BadInput(f"{_shown(row['dialect'])} is not a dialect; choose one of {', '.join(DIALECTS)}")
    if not isinstance(row["reply"], str | None):
        raise BadInput(f"reply must be text, not {_shown(row['reply'])}")
    # An endpoint gives null for a reply with no content.
    return dialect, row["reply"] or "", _size(row["sent"])


def _size(sent: Any) -> tuple[int, int]:
    sides = [_SIDE.fullmatch(str(side)) for side in sent] if isinstance(sent, list) else []
    match sides:
        case [re.Match() as width, re.Match() as height]:
            return int(width[1]), int(height[1])
    raise BadInput(f"sent must be the picture's [width, height] in pixels, not {_shown(sent)}")


def _shown(value: Any) -> str:
    return short(json.dumps(value, ensure_ascii=False), 40)
