"""`tapdeck save`, `tapdeck check` and `tapdeck repair`."""

from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from console_app.cases.flow.checking import check
from console_app.cli.output import Output, readable
from console_app.cli.terminal import agrees, attended
from console_app.store.database import Store
from console_app.store.reader import Sessions
from console_app.store.wording import counted


async def check_flows(out: Output, paths: list[Path]) -> int:
    files = check(paths)
    out.result(
        [
            {
                "path": str(f.path),
                "ok": not f.problems,
                "problems": list(map(asdict, f.problems)),
                "notes": list(map(asdict, f.notes)),
            }
            for f in files
        ]
    )
    sound = sum(not file.problems for file in files)
    if not out.as_json:
        for file in files:
            for label, found in ((("Problem: ", "bad"), file.problems), (("Note: ", "edited"), file.notes)):
                for problem in found:
                    out.say(label, problem.at(file.path))
        out.say(
            (f"{sound} of {counted(len(files), 'file')} can run.", "good" if sound == len(files) else "bad")
        )
    return 0 if sound == len(files) else 2


async def save_case(
    out: Output,
    session_id: str,
    path: Path,
    *,
    clear_state: bool,
    app: str,
    checks: list[str],
    force: bool,
    trial: bool,
) -> int:
    from console_app.cases.companion import companion_path
    from console_app.cases.recording import load_recording
    from console_app.cases.saving import check_destination, make_case, write_case
    from console_app.cli.replaying import Request, replay

    check_destination(path, overwrite=force)
    with closing(Store()) as store:
        sessions = Sessions(store)
        recording = await load_recording(sessions, readable(session_id))
        case = await make_case(
            recording, sessions, clear_state=clear_state, app=app, checks=list(map(readable, checks))
        )
    write_case(path, case)
    out.say(("Saved", "good"), f" {path}. Commit {companion_path(path).name} with it, for healing.")
    for warning in case.warnings:
        out.say((warning, "edited"))
    for name in case.secrets:
        out.say(f"It needs the secret {name}, from the environment or `tapdeck secrets set {name}`.")
    device = recording.session.device
    if trial or (attended() and not out.as_json and await agrees(out, "Replay it now, as a trial?")):
        return await replay(out, Request([str(path)], [device]))
    out.say((f"Try it with: tapdeck replay {path} --device {device}", "neutral"))
    out.result(
        {
            "session": recording.session.id,
            "status": "saved",
            "path": str(path),
            "warnings": case.warnings,
            "secrets": case.secrets,
        }
    )
    return 0


async def repair_case(out: Output, session_id: str, *, accept: bool) -> int:
    from console_app.cases.repairs import plan_repairs

    with closing(Store()) as store:
        repairs = await plan_repairs(Sessions(store), readable(session_id))
    for repair in repairs:
        out.say((str(repair.file.path), "bold"))
        for line in repair.diff:
            out.say((line, {"+": "good", "-": "bad"}.get(line[0], "neutral")))
    accept = accept or (attended() and await agrees(out, "Accept this repair?"))
    for repair in repairs if accept else ():
        repair.apply()
    out.say("Repaired." if accept else "Nothing was changed. Pass --accept to write it.")
    files = [{"path": str(repair.file.path), "diff": repair.diff} for repair in repairs]
    out.result({"session": session_id, "status": "repaired" if accept else "proposed", "files": files})
    return 0
