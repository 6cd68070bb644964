"""Writes the videos of sessions into a folder, each under the name of its case or instruction."""

import asyncio
import contextlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from console_app.config.files import write_atomic
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord


async def save_videos(records: Iterable[SessionRecord], sessions: Sessions, folder: Path) -> dict[str, Path]:
    """By session, the file of each that has a video. With the id in its name, it replaces no other."""
    saved = {}
    for record in records:
        if record.video:
            name = re.sub(r"\W+", "-", record.instruction)[:50].strip("-")
            path = saved[record.id] = folder / f"{name}-{record.id}.mp4".lstrip("-")
            await asyncio.to_thread(write_atomic, path, await sessions.video(record.id), private=False)
    return saved


def links_from(report: Path, videos: Mapping[str, Path]) -> dict[str, str]:
    """For `html_report`. A video on another drive has no relative path, and goes into the report itself."""
    links = {}
    for session, path in videos.items():
        with contextlib.suppress(ValueError):
            links[session] = Path(os.path.relpath(path.resolve(), report.resolve().parent)).as_posix()
    return links
