"""The driver of a session that the operator records by hand, with no agent."""

from collections.abc import Callable

from console_app.run.ending import Ending
from console_app.run.session import Session


async def by_hand(session: Session, take_over: Callable[[], None]) -> Ending:
    """`take_over` gives the operator the phone, and the session ends when they hand it back."""
    await session.look()
    session.steerable = True
    take_over()
    await session.operator_done()
    return Ending("done")
