"""Reads back what the log holds."""

from contextlib import closing

from console_app.store.database import Store
from console_app.store.reader import Sessions


async def logged(place=-1):
    """A session and its steps, counted from the oldest."""
    with closing(Store()) as store:
        sessions = Sessions(store)
        session = (await sessions.search())[::-1][place].session
        return session, await sessions.steps(session.id)
