"""A logged session, read back as the steps that a replay must repeat."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from console_app.errors import BadInput
from console_app.screen.content import ScreenContent, screen_content
from console_app.session.secrets import names_in
from console_app.store.pictures import read_picture
from console_app.store.reader import Sessions
from console_app.store.records import MAPPING, SessionRecord, StepRecord
from tapdeck_agents.actions import Done, Fail, Flick, Key, Swipe, Tap, Type
from tapdeck_agents.language import tr
from tapdeck_agents.screen import Screen


@dataclass(frozen=True)
class Recording:
    """A logged session, read back as the steps that a replay must repeat."""

    session: SessionRecord
    #: What reached the phone, whoever decided it, and the operator's checks.
    steps: Sequence[StepRecord]
    #: The number of the screen on which it ended.
    last_screen: int | None
    #: Typing by hand that may have changed the app, and is not among the steps: it failed, or was never read.
    left_out: Sequence[StepRecord] = ()

    @property
    def secrets(self) -> list[str]:
        """Only names that were secrets then. One that a model made up was typed as it stood."""
        typed = " ".join(s.action.text if isinstance(s.action, Type) else str(s.selector) for s in self.steps)
        return [name for name in names_in(typed) if name in self.session.secrets]

    def without(self, numbers: Collection[int]) -> "Recording":
        return replace(self, steps=[step for step in self.steps if step.number not in numbers])


async def load_recording(sessions: Sessions, session_id: str) -> Recording:
    session = await sessions.get(session_id)
    if session.status == "running":
        raise BadInput(tr("Session {id} is still running. Replay it when it has ended.", id=session.id))
    if session.case_path:
        raise BadInput(
            tr(
                "Session {id} is a run of the case {path}. Use that file.",
                id=session.id,
                path=session.case_path,
            )
        )
    if session.kind in MAPPING:
        raise BadInput(
            tr("Session {id} only served to make a screen graph. Choose a run or a recording.", id=session.id)
        )
    logged = await sessions.steps(session.id, prompts=False)
    performed = [s for s in logged if s.outcome == "performed" and not s.struck_out]
    steps = [s for s in performed if s.selector or (s.action and not isinstance(s.action, Done | Fail))]
    if not steps:
        raise BadInput(
            tr("Session {id} did nothing on the phone, so there is nothing to replay.", id=session.id)
        )
    left_out = [s for s in logged if s.source == "hand" and not s.struck_out and _is_lost_typing(s)]
    return Recording(session, steps, performed[-1].after, left_out)


def _is_lost_typing(step: StepRecord) -> bool:
    if step.outcome == "failed":
        return step.action is None or isinstance(step.action, Type)
    return step.action is None and step.verification == "unverified" and bool(step.note)


async def detours(recording: Recording, sessions: Sessions) -> list[int]:
    """The numbers of steps that only went somewhere and came back, with Back, to an unchanged screen.

    Something may have been changed on the way, so only a person may drop them.
    """

    async def content(number: int | None) -> ScreenContent | None:
        screen = await sessions.screen(recording.session.id, number)
        return screen_content(screen.app, screen.tree) if screen else None

    steps, found = recording.steps, set[int]()
    pairs = [(await content(step.before), await content(step.after)) for step in steps]
    for last, step in enumerate(steps):
        if step.action != Key("back") or (back_at := pairs[last][1]) is None:
            continue
        for first in range(last - 1, -1, -1):
            before, after = pairs[first]
            if not (
                isinstance(steps[first].action, Tap | Swipe | Flick) or steps[first].action == Key("back")
            ):
                break
            if (
                before is None
                or after is None
                or (before.page == after.page and before.checked != after.checked)
            ):
                break
            if before == back_at:
                found |= {one.number for one in steps[first : last + 1]}
                break
    return sorted(found) if len(found) < len(steps) else []


async def logged_screen(sessions: Sessions, session: str, number: int | None) -> Screen | None:
    screen = await sessions.screen_with_words(session, number)
    if screen is None or screen.picture is None:
        return None
    return Screen(await asyncio.to_thread(read_picture, screen.picture), screen.app, screen.tree)
