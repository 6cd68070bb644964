"""One HTML file with every step's picture and marker. It has no scripts, and loads only linked videos."""

import asyncio
import base64
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from PIL import Image

from console_app.reports.results import CaseResult, overall
from console_app.reports.templates import render
from console_app.store.pictures import read_picture
from console_app.store.reader import Sessions
from console_app.store.records import WORST_FIRST, SessionRecord, StepRecord, failed_step, step_times
from console_app.store.status_text import (
    clock_words,
    counted,
    difference_words,
    field_words,
    run_notes,
    session_state,
    started,
    status_state,
    step_state,
    video_words,
)
from tapdeck_agents.actions import points

#: The longest side of a step's picture, and of those that show a failure.
_SMALL, _LARGE = 560, 1200
#: With the text around them, 200 steps then stay under 10 MB however noisy the screens are.
_MOST_BYTES = 30_000
#: How much video is put into a report that has no files to link to.
_MOST_VIDEO_BYTES = 20_000_000


@dataclass(frozen=True)
class _Shot:
    """A picture is written once, as a CSS class, however many steps show it."""

    css: str
    size: tuple[int, int]


class _Album:
    def __init__(self, sessions: Sessions, links: Mapping[str, str]) -> None:
        self._links = links
        self._video_room = _MOST_VIDEO_BYTES
        self._sessions = sessions
        self.pictures: dict[str, str] = {}

    async def shot(self, session: str, number: int | None, longest: int) -> _Shot | None:
        screen = await self._sessions.screen(session, number)
        if screen is None or screen.picture is None:
            return None
        size, data = await asyncio.to_thread(_shrunk, screen.picture, longest)
        return _Shot(self.pictures.setdefault(data, f"p{len(self.pictures)}"), size)

    def link(self, session: SessionRecord) -> str:
        return quote(self._links.get(session.id, "")) if session.video else ""

    async def video(self, session: SessionRecord) -> str:
        """Its address, or nothing if it has no file and no room."""
        if session.video is None or session.id in self._links:
            return self.link(session)
        data = await self._sessions.video(session.id)
        if len(data) > self._video_room:
            return ""
        self._video_room -= len(data)
        return f"data:video/mp4;base64,{base64.b64encode(data).decode()}"


async def html_report(
    verdicts: Sequence[CaseResult],
    sessions: Sessions,
    videos: Mapping[str, str] | None = None,
    note: str = "",
) -> bytes:
    """`videos` has, by session, the path from the report to each video that is a file. `note` is on top."""
    album = _Album(sessions, videos or {})
    cases = [
        {
            "verdict": v,
            "attempts": [await _attempt(attempt, sessions, album) for attempt in reversed(v.attempts)],
        }
        # Whoever opens a report is looking for what went wrong.
        for v in sorted(verdicts, key=lambda v: WORST_FIRST.index(v.result.status))
    ]
    return render(
        "report.html",
        cases=cases,
        note=note,
        status=overall(verdicts),
        counts=Counter(verdict.result.status for verdict in verdicts),
        model_calls=sum(verdict.model_calls for verdict in verdicts),
        first=next((verdict.attempts[0] for verdict in verdicts if verdict.attempts), None),
        pictures=album.pictures,
        status_state=status_state,
        session_state=session_state,
        step_state=step_state,
        field_words=field_words,
        difference_words=difference_words,
        points=points,
        clock_words=clock_words,
        video_words=video_words,
        counted=counted,
        started=started,
    )


async def _attempt(session: SessionRecord, sessions: Sessions, album: _Album) -> dict[str, Any]:
    steps = await sessions.steps(session.id, prompts=False)
    failure = failed_step(steps, session)

    seen = ((failure.crash and failure.after) or failure.before) if failure else None

    def screen(step: StepRecord) -> int | None:
        return step.after if step.source == "command" and step.after else step.before

    return {
        "session": session,
        "notes": run_notes(session),
        "steps": [(step, await album.shot(session.id, screen(step), _SMALL)) for step in steps],
        "video": await album.video(session),
        "link": album.link(session),
        "times": step_times(session.video, steps) if session.video else {},
        "failure": failure,
        "expected": await album.shot(session.id, failure.expected, _LARGE) if failure else None,
        "actual": await album.shot(session.id, seen, _LARGE),
    }


def _shrunk(stored: bytes, longest: int) -> tuple[tuple[int, int], str]:
    picture = read_picture(stored)
    while True:
        picture.thumbnail((longest, longest), Image.Resampling.LANCZOS)
        encoded = io.BytesIO()
        picture.save(encoded, "WEBP", quality=65, method=2)
        if encoded.tell() <= _MOST_BYTES * (4 if longest > _SMALL else 1):
            return picture.size, base64.b64encode(encoded.getvalue()).decode()
        longest = longest * 3 // 4
