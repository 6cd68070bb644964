"""Who decides a replay's steps: written ones count as approved, and any other goes to the desk."""

from collections.abc import Awaitable, Callable

from console_app.run.review import Decision, Review, Reviewer
from tapdeck_agents.actions import Ask

#: Given a step's title, returns when it may go ahead: at once, after a preview, or at the operator's word.
Pace = Callable[[str], Awaitable[None]]


async def at_once(title: str) -> None:
    """The pace when nobody is watching."""


class Approved:
    def __init__(self, desk: Reviewer, pace: Pace = at_once) -> None:
        self._desk = desk
        self._pace = pace

    async def review(self, review: Review) -> Decision:
        if review.step.source not in ("replay", "popup") or isinstance(review.step.proposal, Ask):
            return await self._desk.review(review)
        await self._pace(review.step.title)
        return Decision("approved", "replay")

    async def secret(self, name: str) -> str | None:
        return await self._desk.secret(name)
