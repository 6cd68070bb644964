"""The functions that each do one whole job, as a command of the command line does."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from console_app.api.approval import Approve
from console_app.api.blocking import complete
from console_app.api.phone import AsyncPhone, FilePath, closing_phone, gathered, several
from console_app.api.results import FolderResult, Result, SavedCase, case_result
from console_app.config.files import ResultFiles, refuse_replacing, require_writable
from console_app.errors import BadInput
from console_app.flows.saving import check_destination
from console_app.reports.html import html_report
from console_app.reports.junit import junit as junit_report
from console_app.reports.results import overall
from console_app.runner.remote import save_session
from console_app.runner.suite import Suite
from console_app.runner.workspace import Runner
from console_app.store.database import Store
from console_app.store.reader import Sessions


def run_instruction(
    instruction: str,
    *,
    device: str | None = None,
    agent: object = None,
    approve: Approve | None = None,
    allow_risky: bool = False,
    max_steps: int | None = None,
    memory: bool | None = None,
    continues: str | None = None,
) -> Result:
    """As `tapdeck run --auto`, or asking `approve`. Raises BadInput or CouldNotRun if it cannot begin."""

    async def run() -> Result:
        async with closing_phone(AsyncPhone(device, approve, allow_risky)) as phone:
            return await phone.run(
                instruction, agent=agent, max_steps=max_steps, memory=memory, continues=continues
            )

    return complete(run())


def run_case(
    path: FilePath,
    *,
    device: str | None = None,
    env: Mapping[str, object] | None = None,
    heal: bool = False,
    retries: int = 0,
    agent: object = None,
    approve: Approve | None = None,
) -> Result:
    """As `tapdeck replay` on one flow. Raises BadInput or CouldNotRun if it cannot begin."""

    async def run() -> Result:
        async with closing_phone(AsyncPhone(device, approve, allow_risky=False, holds=False)) as phone:
            return await phone.replay(path, env=env, heal=heal, retries=retries, agent=agent)

    if not Path(path).is_file():
        raise BadInput(f"{path} is not a file. Give the path of one flow.")
    return complete(run())


def run_folder(
    path: FilePath,
    *,
    devices: Sequence[str] = (),
    env: Mapping[str, object] | None = None,
    tags: Sequence[str] = (),
    heal: bool = False,
    retries: int = 0,
    agent: object = None,
    junit: FilePath | None = None,
    html: FilePath | None = None,
) -> FolderResult:
    """As `tapdeck replay` on a folder. Several phones share its cases."""

    async def run() -> FolderResult:
        async with Runner() as runner:
            jobs = await gathered(
                runner, str(path), env, heal=heal, retries=retries, agent=agent, tags=several(tags)
            )
            phones: list[str | None] = [*several(devices)] or [None]
            cases = await Suite(runner, jobs, retries=retries, name="").run(
                list(map(runner.workspace, phones))
            )
            reports = ResultFiles()
            if junit:
                reports.write(Path(junit), junit_report(cases))
            if html:
                reports.write(Path(html), await html_report(cases, Sessions(runner.store)))
            reports.raise_failures()
        return FolderResult(overall(cases), tuple(map(case_result, cases)))

    if not Path(path).is_dir():
        raise BadInput(f"{path} is not a folder. Give a folder of cases.")
    for report in map(Path, filter(None, (junit, html))):
        refuse_replacing(report, ".yaml", ".yml", ".json", ".apk")
        require_writable(report)
    return complete(run())


def save_case(
    session: Result | str,
    path: FilePath,
    *,
    checks: Sequence[str] = (),
    clear_state: bool = False,
    overwrite: bool = False,
) -> SavedCase:
    """As `tapdeck save`, for a result or a session's id."""
    check_destination(Path(path), overwrite=overwrite)
    with closing(Store()) as store:
        session_id = session if isinstance(session, str) else session.session
        saving = save_session(
            Sessions(store), session_id, Path(path), several(checks), clear_state=clear_state
        )
        return SavedCase.of(Path(path), complete(saving))
