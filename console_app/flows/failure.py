"""Why a command did not succeed."""

from dataclasses import dataclass, field

from console_app.session.observation import Observation
from console_app.store.records import Status, StepFields
from tapdeck_agents.language import tr


@dataclass(eq=False)
class Failure(Exception):
    """Why a command of a flow did not succeed."""

    #: A sentence or two: the cause, and the fix if there is one.
    cause: str
    #: A fixed word for programs; docs/command-line.md lists them.
    reason: str = "assertion"
    #: "could_not_run" when it says nothing about the app.
    status: Status = "failed"
    #: The screen on which it happened, and the one that was expected.
    observation: Observation | None = None
    expected: Observation | None = None
    #: More fields for its step.
    fields: StepFields = field(default_factory=StepFields)
    #: The command's place and words, once it has been logged.
    where: str = ""
    #: The number of that step.
    step: int | None = None


def blind(observation: Observation, more: str = "") -> Failure:
    """Could not look is not the same as not visible."""
    reason = observation.no_tree or tr("a part of it has no UI tree")
    return Failure(
        " ".join([tr("The screen could not be read: {reason}.", reason=reason), more]).strip(),
        "no_tree",
        "could_not_run",
        observation,
    )
