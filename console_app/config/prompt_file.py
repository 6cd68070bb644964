"""A profile's own words for its requests: a text file with the prompt, or YAML or JSON with every part."""

import io
import json
from pathlib import Path
from typing import Any, NamedTuple

from console_app.config.files import read_text, refuse_newer, write_atomic
from console_app.errors import BadInput
from tapdeck_agents import limits
from tapdeck_agents.describe import join_surrogates, quoted
from tapdeck_agents.dialects import Dialect
from tapdeck_agents.language import tr
from tapdeck_agents.prompting import holds_task

VERSION = 1
_YAML = (".yaml", ".yml")


class OwnWords(NamedTuple):
    """What a prompt file holds."""

    #: Templates, by the names that the dialect has for them.
    words: dict[str, str]
    #: What an app is called, by its package.
    apps: dict[str, str]


def read_prompt_file(path: Path, dialect: Dialect) -> OwnWords:
    text = read_text(path).replace("\r\n", "\n")
    if path.suffix.casefold() not in (*_YAML, ".json"):
        return OwnWords({"prompt": text} if text else {}, {})
    data = _parsed(path, text)
    if (version := str(data.pop("version", VERSION))).isdecimal():
        refuse_newer(path, {"version": int(version[:9])}, "version", VERSION)
    apps = data.pop("apps", None) or {}
    for name, value in data.items():
        if name not in dialect.words:
            raise BadInput(
                tr(
                    "{path} has the part {name}, which this dialect lacks. Its parts are {names}.",
                    path=path,
                    name=quoted(str(name)),
                    names=", ".join(dialect.words),
                )
            )
        if not isinstance(value, str):
            raise BadInput(tr("In {path}, {name} must be a text. Put it in quotes.", path=path, name=name))
    if not isinstance(apps, dict) or not all(isinstance(one, str) for pair in apps.items() for one in pair):
        raise BadInput(tr("In {path}, apps must give a name for each package.", path=path))
    words = dialect.words | data
    if not (holds_task(words["prompt"]) or holds_task(words["task"])):
        raise BadInput(
            tr(
                "With {path}, the model would not be told its task. Put {placeholder} in prompt or task.",
                path=path,
                placeholder="{instruction}",
            )
        )
    return OwnWords(*({name: join_surrogates(t) for name, t in part.items()} for part in (data, apps)))


def write_prompt_file(path: Path, dialect: Dialect) -> None:
    """The dialect's words, for the user to change."""
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import LiteralScalarString

    if path.suffix.casefold() not in _YAML:
        raise BadInput(tr("{path} is not the name of a YAML file. End it with .yaml.", path=path))
    words = {name: LiteralScalarString(t) if "\n" in t.strip() else t for name, t in dialect.words.items()}
    yaml, text = YAML(), io.StringIO()
    yaml.width = limits.YAML_CHARACTERS
    yaml.dump({"version": VERSION, **words}, text)
    write_atomic(path, text.getvalue().encode(), private=False)


def _parsed(path: Path, text: str) -> dict[Any, Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if len(text) > limits.YAML_CHARACTERS:
        raise BadInput(tr("{path} is too long to be a prompt file. Check the path.", path=path))
    try:
        # The base loader leaves every value a text, so None and 007 stay as written.
        is_json = path.suffix.casefold() == ".json"
        data = json.loads(text) if is_json else YAML(typ="base", pure=True).load(text)
    except (YAMLError, ValueError, RecursionError, AssertionError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        raise BadInput(
            tr(
                "{path}, line {line}, cannot be read ({error}). Check its quotes and its indentation.",
                path=path,
                line=mark.line + 1 if mark else getattr(error, "lineno", 1),
                error=getattr(error, "problem", None) or getattr(error, "msg", type(error).__name__),
            )
        ) from None
    if not isinstance(data, dict):
        raise BadInput(
            tr("{path} must give each part by its name. For the prompt alone, use a .txt file.", path=path)
        )
    return data
