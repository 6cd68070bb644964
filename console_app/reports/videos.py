"""Writes the videos of sessions into a folder, each under the name of its case or instruction."""

import asyncio
import contextlib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from console_app.config.files import write_atomic
from console_app.errors import TapdeckError
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from tapdeck_agents.language import tr


async def save_videos(
    records: Iterable[SessionRecord], sessions: Sessions, folder: Path, warn: Callable[[str], None]
) -> dict[str, Path]:
    """By session, the file of each that has a video. With the id in its name, it replaces no other.

    One that cannot be written stays in the log, and costs the run neither its verdict nor its report.
    """
    saved = {}
    for record in records:
        if record.video:
            name = re.sub(r"\W+", "-", record.instruction)[:50].strip("-")
            path = folder / f"{name}-{record.id}.mp4".lstrip("-")
            try:
                await asyncio.to_thread(write_atomic, path, await sessions.video(record.id), private=False)
                saved[record.id] = path
            except TapdeckError as error:
                warn(tr("The video was not saved. {cause}", cause=error))
    return saved


def links_from(report: Path, videos: Mapping[str, Path]) -> dict[str, str]:
    """For `html_report`. A video on another drive has no relative path, and goes into the report itself."""
    links = {}
    for session, path in videos.items():
        with contextlib.suppress(ValueError):
            links[session] = Path(os.path.relpath(path.resolve(), report.resolve().parent)).as_posix()
    return links
