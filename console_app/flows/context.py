"""What every command of a running flow is given: the session, the options and the variables in force."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import signature
from itertools import count
from keyword import iskeyword
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from pydantic.alias_generators import to_snake

from console_app.config.settings import Settings
from console_app.flows.companion import Companion, RecordedTarget
from console_app.flows.failure import Failure
from console_app.flows.inputs import sounds_secret
from console_app.flows.library import Library
from console_app.flows.model import Command, is_optional, typed_argument
from console_app.flows.polling import ScreenPoller
from console_app.flows.scope import Scope
from console_app.screen.selectors import Selector
from console_app.session.approval import Pace, at_once
from console_app.session.observation import Observation
from console_app.session.secrets import names_in, placeholder
from console_app.session.session import Session
from console_app.session.stepper import Work
from console_app.store.records import FlowCommand, StepFields, StepRecord
from tapdeck_agents.actions import Action

#: What becomes of a healed target: it is only named, is used if it is not risky, or is put to a person.
HealingMode = Literal["suggest", "use", "propose"]
Arguments = TypeVar("Arguments")


#: Maestro's patience with a target or a check, and with an optional one or a condition.
LOOKUP = 17.0
OPTIONAL_LOOKUP = 7.0
#: How often an action is aimed anew because the screen changed before it was sent.
AIMS = 4


@dataclass(frozen=True)
class FlowOptions:
    """How a flow is played: with which agent, how it heals, and at what pace."""

    settings: Settings
    #: The profile for the commands that ask a model.
    agent: str = ""
    #: A healed target is only suggested, used with nobody asked, or shown to an operator who is watching.
    healing: HealingMode = "suggest"
    pace: Pace = at_once


class StepTitle(TypedDict):
    """Where a step's command stands in its file, and what the step is called."""

    place: str
    label: str
    command: FlowCommand | None


@dataclass(frozen=True)
class CommandCall:
    """A command about to run."""

    command: Command
    #: Its values.
    args: Mapping[str, Any]
    #: The same as text, with secrets as names.
    shown: Mapping[str, Any]
    words: str
    #: Tells it from the same command's next round.
    number: int = field(default_factory=count(1).__next__)

    def read(self, kind: type[Arguments]) -> Arguments:
        return read_arguments(kind, self.args)

    @property
    def optional(self) -> bool:
        return is_optional(self.command.name, self.args)

    @property
    def patience(self) -> float:
        return OPTIONAL_LOOKUP if self.optional else LOOKUP

    @property
    def title(self) -> StepTitle:
        """For a step that its action names."""
        return {"place": self.command.place, "label": self.shown.get("label", ""), "command": self._logged}

    @property
    def named(self) -> StepTitle:
        """For a step with no action."""
        return {"place": self.command.place, "label": self.words, "command": self._logged}

    @property
    def _logged(self) -> FlowCommand:
        """Enough to write it again. What a block holds is logged by its own steps."""
        args = {k: v for k, v in self.shown.items() if k not in ("commands", "env", "when", "while")}
        if "arguments" in args:
            written = self.command.args["arguments"]
            args["arguments"] = {
                name: placeholder(name)
                if sounds_secret(name, text) and not names_in(text)
                else typed_argument(text, written.get(name))
                for name, text in args["arguments"].items()
            }
        return {"call": self.number, "name": self.command.name, "args": args}


@dataclass
class FlowContext:
    """What every command of a running flow is given."""

    session: Session
    poller: ScreenPoller
    scope: Scope
    options: FlowOptions
    library: Library
    companions: Mapping[Path, Companion] = field(default_factory=dict)
    #: The folder for the files that the flow writes. By default they go to the working folder.
    output: Path | None = None
    #: How many optional blocks the running command is inside.
    optional_depth: int = 0

    def recorded_targets(self, call: CommandCall, shown: Selector) -> list[RecordedTarget]:
        return self.companions[call.command.path].about(shown)

    async def act(self, call: CommandCall, action: Action, *, popups: bool = True) -> StepRecord:
        """Perform an action that needs no target, once."""
        for _ in range(AIMS):
            observation = await (self.poller.clear_view() if popups else self.poller.look())
            step = await self.poller.act(action, observation, **call.title)
            if step.outcome != "stale":
                break
        return await self.performed(step)

    async def command(self, call: CommandCall, work: Work) -> StepRecord:
        await self.options.pace(call.words)
        return await self.performed(await self.poller.command(work, **call.named))

    async def performed(self, step: StepRecord) -> StepRecord:
        if step.outcome != "performed":
            raise Failure(step.note, "action", observation=await self.poller.look())
        return step

    def passed(self, call: CommandCall, observation: Observation, **more: Unpack[StepFields]) -> None:
        self.session.note("check", observation, "passed", **(more | call.named))


def read_arguments(kind: type[Arguments], args: Mapping[str, Any]) -> Arguments:
    """Fill a command's dataclass, whose fields are Maestro's keys in snake case."""
    given = {to_snake(key) + "_" * iskeyword(key): value for key, value in args.items()}
    return kind(**{name: given[name] for name in signature(kind).parameters if name in given})
