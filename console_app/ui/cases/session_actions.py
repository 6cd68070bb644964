"""What follows a session in the window: saving it as a case, accepting a repair, reading the device log."""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from console_app.device.base import is_practice
from console_app.errors import BadInput
from console_app.memory.library import Memory
from console_app.store.reader import Sessions
from console_app.store.records import SessionRecord, StepRecord
from console_app.ui.dialogs.base import ListingDialog
from console_app.ui.dialogs.questions import accepted
from console_app.ui.panes.cards import SessionButtons
from console_app.ui.state.preferences import Preferences
from console_app.ui.state.replays import Replays
from console_app.ui.state.tasks import Tasks
from tapdeck_agents.language import tr


def session_buttons(
    window: QWidget,
    replays: Replays,
    preferences: Preferences,
    sessions: Sessions,
    memory: Memory,
    tasks: Tasks,
    show_case: Callable[[Path], None],
) -> SessionButtons:
    async def save(session: SessionRecord) -> None:
        from console_app.flows.recording import detours, load_recording
        from console_app.flows.saving import make_case, start_of, write_case
        from console_app.flows.suggested_checks import suggested_checks
        from console_app.ui.dialogs.save_case import SaveCaseDialog

        recording, app = await load_recording(sessions, session.id), ""
        with contextlib.suppress(BadInput):
            app, _ = await start_of(recording, sessions)
        suggested = await suggested_checks(recording, sessions)
        needless = await detours(recording, sessions)
        dialog = SaveCaseDialog(
            window,
            tasks,
            preferences.case_folder,
            session.instruction,
            app,
            suggested,
            needless,
            checked=any(step.selector for step in recording.steps),
            simulated=is_practice(session.device),
        )
        answers = dialog.wishes
        if not await accepted(dialog, 620):
            return
        wish = answers[-1]
        recording = recording.without(needless if wish.drop_detours else ())
        case = await make_case(
            recording, sessions, clear_state=wish.clear_state, app=wish.app, checks=wish.checks
        )
        await asyncio.to_thread(write_case, wish.path, case)
        show_case(wish.path)
        if wish.trial:
            replays.cases([wish.path])
        tasks.told.emit(" ".join([tr("Saved {path}.", path=wish.path), *case.warnings]))

    async def repair(session: SessionRecord) -> None:
        from console_app.flows.repairs import plan_repairs

        repairs = await plan_repairs(sessions, session.id)
        tokens = {"+": "good", "-": "bad", "@": "neutral"}
        lines = [
            (line, tokens.get(line[:1], "text")) for r in repairs for line in (str(r.file.path), *r.diff)
        ]
        about = tr("Accept this only if the app was meant to change. The rest of the file stays as it is.")
        if await accepted(
            ListingDialog(window, tr("Repair the case"), about, lines, tr("Accept the repair")), None
        ):
            for one in repairs:
                await asyncio.to_thread(one.apply)
            replays.repaired.add(session.id)
            replays.runs.changed.emit()
            tasks.told.emit(tr("Repaired {files}.", files=", ".join(one.file.path.name for one in repairs)))

    async def judge(session: SessionRecord, verdict: str) -> None:
        session.verdict = (await sessions.judge(session.id, verdict)).verdict

    async def keep_hint(session: SessionRecord, step: StepRecord) -> None:
        # A hint that came between two steps has no screen of its own.
        earlier = (await sessions.steps(session.id, prompts=False))[: step.number]
        number = step.before or next((s.after or s.before for s in reversed(earlier) if s.before), 1)
        screen = await sessions.screen(session.id, number)
        note = await memory.add_note(screen.app if screen else "", step.hint, session.id)
        tasks.told.emit(tr("The hint is kept as a note on {app}.", app=note.app))

    def phone_log(session: SessionRecord) -> None:
        lines = [*((f"{crash}\n", "bad") for crash in session.crashes), (session.phone_log, "text")]
        ListingDialog(
            window, tr("The phone's log"), tr("Its last lines from this run, with secrets as names."), lines
        ).show()

    return SessionButtons(
        replay=lambda session: replays.session((not session.imported_at and session.replay_of) or session.id),
        save=lambda session: tasks.start(save(session)),
        repair=lambda session: tasks.start(repair(session)),
        is_repaired=lambda session: session.id in replays.repaired,
        edit=lambda session: show_case(Path(session.case_path)),
        judge=lambda session, verdict: tasks.start(judge(session, verdict)),
        phone_log=phone_log,
        resume=replays.runs.resume,
        keep_hint=lambda session, step: tasks.start(keep_hint(session, step)),
    )
