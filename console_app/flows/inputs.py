"""Gets and checks the variables that a flow needs from outside, before the phone is touched."""

import asyncio
import difflib
import os
import re
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from console_app.config.keys import ModelKeys
from console_app.config.secret_store import how_to_supply, model_keys, read_secret
from console_app.errors import BadInput
from console_app.flows import variables
from console_app.flows.folder_config import folder_config_of
from console_app.flows.library import Library
from console_app.flows.model import APP_COMMANDS, Command, Flow
from console_app.flows.parser import texts
from console_app.session.secrets import names_in
from console_app.store.records import SessionRecord
from tapdeck_agents.language import tr

BUILT_IN = ("MAESTRO_FILENAME", "MAESTRO_DEVICE_UDID", "MAESTRO_SHARD_ID", "MAESTRO_SHARD_INDEX")
_SECRET = re.compile(
    r"PASSW|PASSCODE|PASSPHRASE|SECRET|TOKEN|API_?KEY|(?:^|_)(?:PASS|PWD|PW|PIN|OTP)(?:_|$)", re.IGNORECASE
)


def sounds_secret(name: str, value: str = "?") -> bool:
    return bool(_SECRET.search(name)) and value.lower() not in ("", "true", "false")


def shard_values(number: int) -> dict[str, str]:
    return {"MAESTRO_SHARD_ID": str(number), "MAESTRO_SHARD_INDEX": str(number - 1)}


@dataclass
class Inputs:
    """Shared by the cases of a suite, so that nobody is asked twice."""

    #: From --env.
    given: Mapping[str, str] = field(default_factory=dict)
    #: Which share of a suite this is, counted from 1.
    shard: int = 1
    #: From the environment, the keyring or the operator.
    secrets: dict[str, str] = field(default_factory=dict, repr=False)
    #: The secrets that the operator was asked for and did not give.
    declined: set[str] = field(default_factory=set)
    #: What a flow may not read. By default, the keys of the saved profiles.
    keys: ModelKeys | None = field(default=None, repr=False, compare=False)

    @property
    def plain(self) -> dict[str, str]:
        keys = self.keys or model_keys()
        names = (name for name in os.environ if name.startswith("MAESTRO_") and name not in BUILT_IN)
        shell = {name: value for name in names if (value := keys.other_variable(name))}
        return shell | dict(self.given) | shard_values(self.shard)

    async def gather(
        self, flow: Flow, library: Library, ask: Callable[[str], Awaitable[str | None]]
    ) -> dict[str, str]:
        """Returns the flow's secrets. Raises BadInput for one that it needs and lacks."""
        free, plain, keys = _Free(library).of(flow), self.plain, self.keys or model_keys()
        found = []
        for name, use in free.items():
            if keys.is_in(plain.get(name, "")):
                raise BadInput(
                    tr(
                        "The value given for {name} is a model's key, which is never given to an app. "
                        "Give another.",
                        name=name,
                    )
                )
            if name in (*BUILT_IN, *plain) or not (use.alone or sounds_secret(name)):
                continue
            # The environment only fills a gap. It changes no default, condition or script.
            known = self.secrets.get(name) if use.bare else None
            value = known or await asyncio.to_thread(read_secret, name, keys, environment=use.bare)
            if value := value or (await ask(name) if use.certain and name not in self.declined else None):
                found.append((name, value))
                if use.bare:
                    self.secrets[name] = value
            elif use.certain:
                self.declined.add(name)
                advice = tr(
                    "Add it to “Values for this run”, or pass --env {name}=VALUE. "
                    "If it is a secret: {advice}",
                    name=name,
                    advice=how_to_supply(name, keys),
                )
                raise BadInput(
                    tr(
                        "{where}: ${{{name}}} has no value. {advice}",
                        where=use.where,
                        name=name,
                        advice=advice,
                    )
                )
        return dict(found)


def used_names(flow: Flow, library: Library) -> set[str]:
    """The variables whose value from outside may reach a step, a script, a condition or a pop-up rule."""
    return set(_all_uses(flow, library))


@dataclass(frozen=True)
class _Use:
    where: str
    #: It is all that a ${…} holds.
    alone: bool = False
    #: So it does in a text for the phone, which cannot do without it.
    bare: bool = False
    #: That step is outside any condition.
    certain: bool = False


def _all_uses(flow: Flow, library: Library) -> dict[str, _Use]:
    rules = [part for rule in folder_config_of(flow.path).popups for part in (rule.sign, rule.button)]
    answers = {
        c.output_variable: _Use("", alone=True) for c in library.commands(flow) if c.name == "askOperator"
    }
    answers.pop("", None)
    return _joined(_Free(library).of(flow), _under(flow.env, _uses(texts(rules), ""), ""), answers)


class _Free:
    """Finds the variables that a flow reads and does not set itself."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._known: dict[tuple[Flow, bool], dict[str, _Use]] = {}

    def of(self, flow: Flow, *, called: bool = False) -> dict[str, _Use]:
        if (flow, called) not in self._known:
            where = tr("{path}, line 1", path=flow.path)
            # A sub-flow needs its appId only for a command that names no app.
            app = _uses([flow.app], where)
            header = _joined(_uncertain(app) if called else app, _uses([flow.expect_crash], where))
            body = _joined(header, self._block(flow.outermost, flow.app))
            self._known[flow, called] = _under(flow.env, body, where)
        return self._known[flow, called]

    def _block(self, commands: tuple[Command, ...], app: str) -> dict[str, _Use]:
        found: dict[str, _Use] = {}
        for command in reversed(commands):
            where, args = tr("{path}, line {line}", path=command.path, line=command.line), dict(command.args)
            if command.name in APP_COMMANDS:
                args.setdefault("appId", app)
            if called := self._library.called(command):
                inner = self.of(called, called=True)
            elif command.name == "runScript":
                names = variables.names_in_script(self._library.script(command).text)
                inner = dict.fromkeys(names, _Use(where))
            else:
                inner = self._block(command.inner, app)
            inner = _under(args.pop("env", {}), inner, where)
            # These are content with a variable that has no value.
            lenient = [args.pop(key) for key in ("condition", "script", "label") if key in args]
            for condition in (dict(args.pop(key)) for key in ("when", "while") if key in args):
                lenient.append(condition.pop("true", ""))
                inner = _uncertain(_joined(inner, _uses(texts(condition), where)))
            found.pop(command.output_variable, None)
            own = _uses([*texts(args), *args.get("arguments", ())], where)
            found = _joined(own, _uses(lenient, where, _Use(where, alone=True)), inner, found)
        return found


def _uses(written: Iterable[str], where: str, as_much_as: _Use | None = None) -> dict[str, _Use]:
    """`as_much_as` is the use that is made of the texts themselves."""
    most = replace(as_much_as, where=where) if as_much_as else _Use(where, True, True, True)
    return _joined(
        *(
            {slot.plain[0]: most}
            if slot.plain
            else dict.fromkeys(variables.names_in_script(slot.source), _Use(where))
            for text in written
            for slot in variables.slots(text)
        )
    )


def _uncertain(uses: dict[str, _Use]) -> dict[str, _Use]:
    return {name: replace(use, certain=False) for name, use in uses.items()}


def _under(env: Mapping[str, str], inner: dict[str, _Use], where: str) -> dict[str, _Use]:
    """What only goes into a variable that nothing reads is left out."""
    for name, value in reversed(list(env.items())):
        if name in inner:
            others = {other: use for other, use in inner.items() if other != name}
            inner = _joined(_uses([value], where, inner[name]), others)
    return inner


def _joined(*groups: dict[str, _Use]) -> dict[str, _Use]:
    def weight(use: _Use) -> int:
        return use.alone + use.bare + use.certain

    found: dict[str, _Use] = {}
    for name, use in (item for group in groups for item in group.items()):
        if name not in found or weight(use) > weight(found[name]):
            found[name] = use
    return found


_SEPARATOR = re.compile(r"[;；](?=[\s;；]*(?:[^\s;；=]+\s*=|$))")


def read_env(pairs: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in pairs:
        name, sign, value = pair.partition("=")
        if not sign or not name.strip():
            raise BadInput(tr("--env takes NAME=VALUE, such as --env USER=demo."))
        if found.setdefault(name.strip(), value) != value:
            raise BadInput(tr("{name} is given two values. Keep one of them.", name=name.strip()))
    return found


def read_line(text: str) -> dict[str, str]:
    """Reads "NAME=value; OTHER=value". A semicolon that no name follows is part of its value."""
    parts = [part.partition("=") for part in _SEPARATOR.split(text) if part.strip()]
    if not all(name.strip() and sign for name, sign, _ in parts):
        raise BadInput(tr("Write the values as NAME=value, with ; between them."))
    return read_env(f"{name}={value.strip()}" for name, _, value in parts)


def check_values(
    given: Mapping[str, str], flows: Sequence[Flow], library: Library, also_used: Collection[str] = ()
) -> list[str]:
    """Raises BadInput for a value that is meant for these cases and would not take effect.

    Returns a warning for one that has nothing to do with them, as when CI gives every job the same values.
    """
    if not given:
        return []
    uses = _joined(*(_all_uses(flow, library) for flow in flows))
    used = {*also_used, *uses}
    members = dict.fromkeys(part for flow in flows for part in library.family(flow))
    faults = [_header_fault(one, name, given[name]) for one in members for name in given if name in one.env]
    # A script's own variables are not what anyone meant to give.
    meant = {*also_used, *(name for name, use in uses.items() if use.alone or name.isupper())}
    missing = {name.casefold(): name for name in sorted(meant - given.keys())}
    for name, value in given.items():
        if name in BUILT_IN:
            faults.append(tr("Tapdeck sets {name} itself, so it cannot be given. Leave it out.", name=name))
        if other := next(
            (n for n in re.findall(r"[\s,;，；](\w+)\s*=", value) if n in missing.values()), None
        ):
            faults.append(
                tr("The value of {name} runs on into {other}=. Give each by itself.", name=name, other=other)
            )
    unused = [name for name in given if name not in used]
    for name in unused:
        for command in (c for flow in flows for c in library.commands(flow) if name in c.args.get("env", {})):
            if name not in variables.names(command.args["env"][name]):
                faults.append(
                    _overruled(tr("{path}, line {line}", path=command.path, line=command.line), name)
                )
        if close := difflib.get_close_matches(name.strip("${}").casefold()[:60], missing, 1, 0.8):
            faults.append(
                tr("No step uses {name}. Did you mean {other}?", name=name, other=missing[close[0]])
            )
    if any(faults):  # All of them, since `tapdeck test` only warns and goes on.
        raise BadInput("\n".join(dict.fromkeys(filter(None, faults))))
    return [tr("No step uses the value given for {names}.", names=", ".join(unused))] if unused else []


async def values_of(
    session: SessionRecord, known: Mapping[str, str], ask: Callable[[str], Awaitable[str | None]]
) -> dict[str, str]:
    """The values of an earlier run, under those that are `known`.

    A secret that was given then is asked for, since the environment may hold another value by that name.
    """
    values = {**session.variables, **known}
    for name, logged in session.variables.items():
        if name not in known and {name, *session.secrets} & set(names_in(logged)):
            if not (value := await ask(name)):
                raise BadInput(
                    tr(
                        "That run was given a secret value for {name}, which is not kept. Give it again.",
                        name=name,
                    )
                )
            values[name] = value
    return values


def _header_fault(flow: Flow, name: str, value: str) -> str:
    written = flow.env[name]
    if not flow.problems and name not in variables.names(written):
        return _overruled(str(flow.path), name)
    if not value and re.match(rf"\$\{{\s*{re.escape(name)}\s*\|\|(?!\s*(\"\"|'')\s*\}})", written):
        return tr(
            "{name} is given an empty value, which {path} replaces with its default. "
            "Leave {name} out, or take the default away.",
            name=name,
            path=flow.path,
        )
    return ""


def _overruled(where: str, name: str) -> str:
    return tr(
        "{path} sets {name} itself, which wins over the value given for this run. "
        'Write {name}: ${{{name} || "default"}} there.',
        path=where,
        name=name,
    )
