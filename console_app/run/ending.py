"""How a session ended."""

from dataclasses import dataclass

from console_app.store.records import Status
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class Ending:
    status: Status
    #: A fixed word for programs; docs/command-line.md lists them.
    reason: str = ""
    #: The same for people: the cause, and the fix if there is one.
    message: str = ""
    #: What the agent gave with "done".
    answer: str = ""


def stopped() -> Ending:
    return Ending("stopped", "operator", tr("Stopped by the operator."))
