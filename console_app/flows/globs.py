"""Java's globs, in which config.yaml chooses flows."""

import os
import re

from tapdeck_agents.language import tr

_TOKEN = re.compile(r"\*{2,}|\[!?[^\]/]+\]|.", re.DOTALL)
_WILD = {"*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", ",": "|"}


def glob(written: str) -> re.Pattern[str]:
    """For a path from the folder, with slashes. So `**/a.yaml` is in a subfolder. Raises ValueError."""
    parts, grouped = [], False
    for token in _TOKEN.findall(written.replace("\\", "/")):
        if token == "[" or (token == "{" and grouped):
            raise _broken(written)
        if token.startswith("**"):
            parts.append(".*")
        elif token[0] == "[":
            members = re.escape(token[1:-1].removeprefix("!")).replace(r"\-", "-")
            parts.append(f"(?!/)[{'^' * (token[1] == '!')}{members}]")
        elif token in "*?{" or (grouped and token in ",}"):
            grouped = token == "{" or (grouped and token != "}")
            parts.append(_WILD[token])
        else:
            parts.append(re.escape(token))
    try:
        return re.compile("".join(parts), re.IGNORECASE if os.name == "nt" else 0)
    except re.error:
        raise _broken(written) from None


def _broken(written: str) -> ValueError:
    return ValueError(tr("has a bracket or a brace that does not fit: {glob}", glob=written[:80]))
