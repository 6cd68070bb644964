"""Reads a session for someone else, without what an earlier release left unmasked in it."""

import asyncio
from dataclasses import replace

from console_app.session.redaction import Exposure
from console_app.session.secrets import Secrets
from console_app.session.spelled_secrets import spelled_secrets
from console_app.store.masking import masked_data, masked_event, masked_session, masked_step, scrubbing
from console_app.store.pictures import painted, picture_row, read_picture
from console_app.store.reader import Sessions
from console_app.store.records import EventRecord, ScreenRecord, SessionRecord, StepRecord


class Shareable(Sessions):
    """One session, in which a password that the instruction or a hint spells out is a secret too."""

    def __init__(self, sessions: Sessions, secrets: Secrets) -> None:
        super().__init__(sessions.store)
        self._mask = secrets.mask
        self._names = secrets.names

    @classmethod
    async def of(cls, sessions: Sessions, session_id: str) -> "Shareable":
        session, secrets = await sessions.get(session_id), Secrets()
        for name in session.secrets:  # So that no other value is given one of their names.
            secrets.add(name, None)
        hints = [step.hint for step in await sessions.steps(session.id, prompts=False)]
        for text in (session.instruction if session.kind in ("run", "replay") else "", *hints):
            for name, value, certain in spelled_secrets(text):
                if certain:
                    secrets.keep(name, value)
        return cls(sessions, secrets)

    async def get(self, session: str) -> SessionRecord:
        record = masked_session(await super().get(session), self._mask)
        return replace(record, secrets=self._names, setup=masked_data(record.setup, scrubbing(str), ()))

    async def steps(self, session: str, *, prompts: bool = True) -> list[StepRecord]:
        steps = await super().steps(session, prompts=prompts)
        return await asyncio.to_thread(lambda: [masked_step(step, self._mask) for step in steps])

    async def events(self, session: str) -> list[EventRecord]:
        return [masked_event(event, self._mask) for event in await super().events(session)]

    async def screen(self, session: str, number: int | None) -> ScreenRecord | None:
        screen = await super().screen(session, number)
        return screen and await asyncio.to_thread(self._masked, screen)

    def _masked(self, screen: ScreenRecord) -> ScreenRecord:
        tree = screen.tree and self._mask.tree(screen.tree)
        if tree == screen.tree or screen.picture is None:
            return replace(screen, tree=tree)
        picture = painted(read_picture(screen.picture), self._mask.boxes(tree, Exposure()))
        return replace(screen, tree=tree, picture=picture_row(picture)["data"])
