"""What a run is told of the sessions that it continues."""

from dataclasses import dataclass

from console_app.errors import BadInput
from console_app.session.log import SessionLog
from console_app.session.secrets import without_spelled
from console_app.store.deletion import TOLD
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, StepRecord
from tapdeck_agents.describe import short
from tapdeck_agents.language import tr

_MOST_STEPS = 20
_UNFINISHED = ("stopped", "interrupted", "could_not_run", "failed")
_DOUBTFUL = ("intended", "cut_short")


@dataclass(frozen=True)
class Conversation:
    """The earlier sessions of a follow-up or of a resumed run."""

    #: The session that is continued.
    last: SessionRecord
    #: Whether its own instruction is taken up again.
    resumes: bool
    #: For the model's prompt.
    lines: list[str]
    #: The part of those lines that tells of each session.
    parts: dict[str, str]

    @property
    def instruction(self) -> str:
        return without_spelled(self.last.instruction)

    def note_in(self, log: SessionLog) -> None:
        """So that deleting one of the sessions can take it out of this run's prompts."""
        for source, text in self.parts.items():
            log.event(TOLD, from_session=source, text=text)


def can_resume(session: SessionRecord) -> bool:
    unfinished = session.status in _UNFINISHED and session.verdict != "success"
    return session.kind == "run" and bool(session.model) and unfinished


async def read_conversation(sessions: Sessions, session_id: str, *, resumes: bool) -> Conversation:
    """Raises BadInput if that session cannot be continued."""
    last = await sessions.get(session_id)
    if last.kind != "run" or last.status == "running":
        raise BadInput(tr("Session {id} is not a run that has ended. Choose one that is.", id=last.id))
    if resumes and (last.status not in _UNFINISHED or last.verdict == "success"):
        raise BadInput(
            tr("Session {id} has finished its task. Give an instruction to follow it.", id=last.id)
        )
    if resumes and (later := await sessions.resumption(last.id)):
        raise BadInput(
            tr("Session {id} was resumed as session {later}. Continue that one.", id=last.id, later=later)
        )
    chain = await sessions.conversation(last.id)
    parts = {one.id: "\n".join(_told(one, await sessions.steps(one.id, prompts=False))) for one in chain}
    gap = ["(Earlier runs are left out, so more may have been done.)"] * bool(chain[0].continues)
    lines = ["This conversation so far, oldest first:", *gap, *parts.values()]
    lines.append(
        "The last of these was broken off, and is the task now. Go on, and do not repeat what was done."
        if resumes
        else "Those tasks are over. The task now may refer to them. If it repeats one, carry it out anew."
    )
    return Conversation(last, resumes, lines, parts)


def _told(session: SessionRecord, steps: list[StepRecord]) -> list[str]:
    lines = []
    for step in steps:
        if (
            step.action
            and step.action.kind not in ("done", "fail")
            and step.outcome in ("performed", *_DOUBTFUL)
        ):
            how = "Performed" if step.outcome == "performed" else "May or may not have been performed"
            lines.append(f"  {how}{', by mistake' * step.struck_out}: {short(step.title, 200)}")
        if step.hint:
            lines.append(f"  The operator said: {short(step.hint, 500)}")
    omitted = [f"  ({len(lines) - _MOST_STEPS} earlier steps are left out.)"] * (len(lines) > _MOST_STEPS)
    ending = f"judged a {session.verdict}" if session.verdict else session.status.replace("_", " ")
    return [
        f"Earlier task: {short(without_spelled(session.instruction), 2000)}",
        *omitted,
        *lines[-_MOST_STEPS:],
        f"  Result: {ending}. {short(session.answer, 1000)}".rstrip(),
    ]
