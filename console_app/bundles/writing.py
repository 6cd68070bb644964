"""Writes a session as a bundle."""

import asyncio
import io
import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from console_app.bundles import layout
from console_app.bundles.reproduction import reproducing_flow, steps_to_reproduce
from console_app.bundles.shareable import Shareable
from console_app.config.files import write_atomic
from console_app.errors import BadInput
from console_app.flows.codegen import NewCase
from console_app.flows.saving import write_case
from console_app.reports.html import html_report
from console_app.reports.results import result_of
from console_app.store import rows
from console_app.store.pictures import read_picture, thumbnail_of
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord
from console_app.version import __version__
from tapdeck_agents import limits
from tapdeck_agents.language import tr


async def export_bundle(log: Sessions, session_id: str, path: Path) -> list[str]:
    """Returns a sentence for each thing that the bundle lacks, or that its reader should know."""
    sessions = await Shareable.of(log, session_id)
    session = await sessions.get(session_id)
    if session.status == "running":
        raise BadInput(tr("Session {id} is still running. Use it when it has ended.", id=session.id))
    steps, events = await sessions.steps(session.id), await sessions.events(session.id)
    manifest = {"format": layout.VERSION, "session": session.id, "tapdeck": __version__}
    files, notes = {layout.MANIFEST: json.dumps(manifest).encode()}, []
    records: list[dict[str, Any]] = [{"session": rows.session_data(session)}]
    records += [{"step": rows.step_data(step)} for step in steps]
    records += [{"event": vars(event)} for event in events]
    for number in await sessions.screen_numbers(session.id):
        if screen := await sessions.screen(session.id, number):
            tree = screen.tree and rows.tree_data(screen.tree)
            data = {"number": number, "app": screen.app, "no_tree": screen.no_tree, "tree": tree}
            records.append({"screen": data | {"picture": bool(screen.picture)}})
            if screen.picture:
                files[layout.picture(number)] = screen.picture
                files[layout.thumbnail(number)] = await asyncio.to_thread(_thumbnail, screen.picture)
    files[layout.RECORDS] = await asyncio.to_thread(_lines, records)
    if session.video:
        files[layout.VIDEO] = await sessions.video(session.id)
    if app_log := _app_log(session):
        files[layout.APP_LOG] = app_log.encode()
    else:
        notes.append(tr("It has none of the app's log. Switch video on, and run it again."))
    try:
        flow = await reproducing_flow(sessions, session.id)
    except BadInput as error:
        notes.append(tr("The bundle has no flow. {cause}", cause=error))
    else:
        files |= await asyncio.to_thread(_flow_files, flow)
        notes += [] if session.kind in ("run", "recording") else flow.warnings
    files[layout.STEPS] = (await steps_to_reproduce(log, session.id)).encode()
    result = result_of(session, steps, events)
    files[layout.REPORT] = await html_report([result], sessions, {session.id: layout.VIDEO})
    await asyncio.to_thread(_write, path, files)
    return notes


def _thumbnail(picture: bytes) -> bytes:
    return thumbnail_of(read_picture(picture))


def _lines(records: list[dict[str, Any]]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _app_log(session: SessionRecord) -> str:
    return "".join(f"{text}\n\n" for text in (*session.crashes, session.phone_log) if text)


def _flow_files(flow: NewCase) -> dict[str, bytes]:
    """The flow with its companion."""
    with tempfile.TemporaryDirectory() as folder:
        write_case(Path(folder, layout.FLOW), flow)
        written = (path for path in Path(folder).rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in written}


def _write(path: Path, files: dict[str, bytes]) -> None:
    if (
        len(files) > limits.BUNDLE_FILES
        or sum(map(len, files.values())) > limits.BUNDLE_BYTES
        or len(files[layout.RECORDS]) > limits.BUNDLE_RECORDS_BYTES
        or files[layout.RECORDS].count(b"\n") > limits.BUNDLE_RECORDS
    ):
        raise BadInput(
            tr("This session is too large for a bundle. Record a shorter one that shows the fault.")
        )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            packed = name.endswith((".webp", ".mp4"))
            archive.writestr(name, data, zipfile.ZIP_STORED if packed else None)
    write_atomic(path, file.getvalue(), private=False)
