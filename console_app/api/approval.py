"""Puts proposals to the function that is given as `approve`."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from console_app.api.results import Step
from console_app.runner.hosts import AskingFrontend
from console_app.runner.own_agents import call_back, checked, is_action
from console_app.session.approval import Decision, PendingApproval
from console_app.session.results import RunResult
from console_app.session.session import Job, Session
from tapdeck_agents.actions import Action, Ask
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class Reject:
    """What `approve` returns to reject a proposal with a hint. For a question, the hint is the answer."""

    hint: str = ""


Verdict = bool | Action | Reject
Approve = Callable[[Step], Verdict | Awaitable[Verdict]]


class CallbackFrontend(AskingFrontend):
    """A function that raises, or whose answer is unclear, stops the session. `raise_any` then says so."""

    def __init__(self, approve: Approve) -> None:
        super().__init__(self._decision)
        self._approve = approve
        self._error: BaseException | None = None

    def began(self, job: Job, session: Session) -> None:
        self._session = session

    def raise_any(self) -> None:
        error, self._error = self._error, None
        if error:
            raise error

    async def _decision(self, waiting: PendingApproval) -> Decision:
        review = waiting.review
        if review.step.proposal is None:  # The agent gave nothing to decide on, which ends the run.
            return Decision("stopped", "auto")
        step = Step.of(review.step, review.observation, risk=waiting.risk.reason if waiting.risk else "")
        try:
            return _read(await call_back(self._approve, step), review.step.proposal)
        except asyncio.CancelledError:
            raise
        except BaseException as error:  # Such as pytest.fail.
            self._error = error
            self._session.stop(RunResult("stopped", "client", tr("The program that reviews it failed.")))
            return Decision("stopped", "auto")


def _read(verdict: object, proposal: Action) -> Decision:
    if isinstance(verdict, Reject):
        return Decision("answered" if isinstance(proposal, Ask) else "rejected", text=verdict.hint)
    if verdict is False:
        return Decision("rejected")
    if verdict is True or verdict == proposal:
        # Nobody has answered a question that is only approved.
        return Decision("stopped", "auto") if isinstance(proposal, Ask) else Decision("approved")
    if is_action(verdict):
        return Decision("edited", action=checked(verdict))
    raise TypeError(f"approve must return True, False, an action or Reject(hint), and it gave {verdict!r}.")
