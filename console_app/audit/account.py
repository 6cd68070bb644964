"""What the audit knows of one run, whichever tool made it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime


def not_judged(status: str) -> str:
    """The outcome of a run that nobody has judged. It is a key, so it stays English."""
    return f"{status}, not judged"


@dataclass(frozen=True)
class Recovery:
    recovery_id: int
    step: int
    level: str
    trigger: str
    blocked_action: str
    #: None if the run ended before the model answered.
    changed_action: bool | None
    executed: bool
    #: The action changed, it was executed, and the task then succeeded with no more help.
    strict_rescue: bool


@dataclass
class Account:
    task: str
    #: A session's id, or a file's name.
    source: str
    agent: str = ""
    status: str = ""
    reason: str = ""
    #: By a judge, a reward or the operator. None if nobody has said; the model's claim does not count.
    success: bool | None = None
    claim: str = ""
    #: Its id, if it is one of Tapdeck's.
    session: str = ""
    actions: int = 0
    invalid_replies: int = 0
    tree_requests: int = 0
    recoveries: list[Recovery] = field(default_factory=list)
    interventions: Counter[str] = field(default_factory=Counter)
    model_calls: int = 0
    #: Requests that got no whole reply, and replies that gave no usage. Tokens and cost leave both out.
    failed_requests: int = 0
    calls_without_usage: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    #: By currency.
    cost: dict[str, float] = field(default_factory=dict)
    #: Seconds, by where they went.
    time: dict[str, float] = field(default_factory=dict)

    @property
    def outcome(self) -> str:
        return {True: "success", False: "failure", None: not_judged(self.status)}[self.success]

    def count_call(
        self, tokens_in: int | None, tokens_out: int | None, cost: float | None, currency: str
    ) -> None:
        self.model_calls += 1
        self.calls_without_usage += tokens_in is None or tokens_out is None
        self.tokens_in += tokens_in or 0
        self.tokens_out += tokens_out or 0
        if cost is not None:
            self.cost[currency] = self.cost.get(currency, 0) + cost

    def spend(self, phase: str, seconds: float) -> None:
        self.time[phase] = self.time.get(phase, 0) + seconds

    def spend_the_rest(self, phase: str, began: str | None, ended: str | None) -> None:
        if began and ended:
            whole = (datetime.fromisoformat(ended) - datetime.fromisoformat(began)).total_seconds()
            self.spend(phase, max(0, whole - sum(self.time.values())))
