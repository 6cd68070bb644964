"""What memory holds, as the log and an exported file store it. docs/memory.md describes the format."""

from functools import cached_property
from secrets import token_hex
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from console_app.memory.instructions import Template
from console_app.screen.content import ControlContent, ScreenContent
from console_app.screen.healing.fingerprint import from_data
from tapdeck_agents.action_json import from_json
from tapdeck_agents.actions import Action, Type
from tapdeck_agents.describe import describe
from tapdeck_agents.language import tr

VERSION = 1
LONGEST_NOTE = 1000
PACKAGE = r"^[A-Za-z]\w*(\.\w+)+$"
_Place = Annotated[float, Field(allow_inf_nan=False)]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Move(_Stored):
    """An action, with what is needed to know its target again."""

    #: As the log writes it.
    action: dict[str, Any]
    #: For a swipe, what it begins on.
    target: ControlContent | None = None
    #: Where the target was: its left, top, right and bottom.
    box: tuple[_Place, _Place, _Place, _Place] | None = None
    #: For healing, once the app has another version.
    fingerprint: dict[str, Any] | None = None

    @field_validator("action")
    @classmethod
    def _readable(cls, action: dict[str, Any]) -> dict[str, Any]:
        from_json(action)
        return action

    @cached_property
    def parsed(self) -> Action:
        return from_json(self.action)

    @property
    def title(self) -> str:
        return describe(self.parsed, self.target.name if self.target else "")

    def check(self) -> None:
        """Raises ValueError. It decodes pictures, so it is done once, on import."""
        if self.fingerprint:
            from_data(self.fingerprint)


class RouteStep(_Stored):
    """One step of a route."""

    #: Its number in the session that it was learned from.
    number: int
    #: None where the screen could not be read. Such a step is never recalled.
    screen: ScreenContent | None
    move: Move


class _Entry(_Stored):
    id: str = Field(default_factory=lambda: token_hex(4), pattern="^[0-9a-f]{8}$")
    #: The session that it came from. None if it was written by hand or imported.
    session: str | None = None
    learned_at: AwareDatetime
    enabled: bool = True


class _Learned(_Entry):
    instruction: str = Field(min_length=1)
    #: By package, as they were then.
    app_versions: dict[str, str] = {}
    #: A digest of the conversation's other runs, which may be why an item was chosen.
    context: str = ""

    @property
    def moves(self) -> list[Move]:
        raise NotImplementedError

    @property
    def template(self) -> Template:
        typed = [move.parsed.text for move in self.moves if isinstance(move.parsed, Type)]
        targets = (move.target for move in self.moves if move.target and move.target.item)
        tapped = {target.item[0]: [item[0] for item in target.items if item] for target in targets}
        return Template(self.instruction, typed, tapped)


class Route(_Learned):
    """The steps that carried out an instruction."""

    kind: Literal["route"] = "route"
    steps: list[RouteStep] = Field(min_length=1)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps]

    @property
    def app(self) -> str:
        return next((step.screen.app for step in reversed(self.steps) if step.screen), "")

    @property
    def lines(self) -> list[str]:
        return [f"{number}. {move.title}" for number, move in enumerate(self.moves, 1)]


class Correction(_Learned):
    """A proposal that the operator changed or refused, and what they wanted instead."""

    kind: Literal["correction"] = "correction"
    number: int
    screen: ScreenContent
    proposed: Move
    chosen: Move | None
    hint: str = ""
    #: Whether `chosen` may take the place of a proposal. Otherwise the model is only told of it.
    offered: bool = True
    #: How often each of the two had been performed by then. A task may come to one screen twice.
    earlier: tuple[int, int] = (0, 0)

    @property
    def moves(self) -> list[Move]:
        return [self.chosen] if self.chosen else []

    @property
    def app(self) -> str:
        return self.screen.app

    @property
    def lines(self) -> list[str]:
        chosen = tr("Chosen instead: {action}", action=self.chosen.title) if self.chosen else ""
        hint = self.hint and tr("{name}: {text}", name=tr("Hint"), text=self.hint)
        return list(filter(None, (tr("Proposed: {action}", action=self.proposed.title), chosen, hint)))


class AppNote(_Entry):
    """The operator's words about an app, which a model reads whenever that app is in front."""

    kind: Literal["note"] = "note"
    app: str = Field(pattern=PACKAGE)
    text: str = Field(min_length=1, max_length=LONGEST_NOTE)

    @property
    def lines(self) -> list[str]:
        return [self.text]


Entry = Route | Correction | AppNote
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])


class MemoryFile(_Stored):
    """An export."""

    tapdeck_memory: int = VERSION
    entries: list[Annotated[Entry, Field(discriminator="kind")]]


def text_of(entry: Entry) -> str:
    """What it is listed by, and what editing it changes."""
    return entry.text if isinstance(entry, AppNote) else entry.instruction
