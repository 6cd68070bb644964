"""A logged session, read back as the steps that a replay must repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

from console_app.errors import BadInput
from console_app.run.secrets import names_in
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, StepRecord
from tapdeck_agents.actions import Action, Done, Fail, Type


@dataclass(frozen=True)
class Recording:
    session: SessionRecord
    #: What reached the phone, whoever decided it.
    steps: Sequence[tuple[StepRecord, Action]]
    #: The number of the screen on which it ended.
    last_screen: int | None

    @property
    def secrets(self) -> list[str]:
        """Only names that were secrets then. One that a model made up was typed as it stood."""
        typed = " ".join(action.text for _, action in self.steps if isinstance(action, Type))
        return [name for name in names_in(typed) if name in self.session.secrets]


async def load_recording(sessions: Sessions, session_id: str) -> Recording:
    session = await sessions.get(session_id)
    if session.status == "running":
        raise BadInput(f"Session {session.id} is still running. Replay it when it has ended.")
    performed = [s for s in await sessions.steps(session.id, prompts=False) if s.outcome == "performed"]
    steps = [(s, s.action) for s in performed if s.action and not isinstance(s.action, Done | Fail)]
    if not steps:
        raise BadInput(f"Session {session.id} did nothing on the phone, so there is nothing to replay.")
    return Recording(session, steps, performed[-1].after)
