"""Writes flow files, and plays them on a rig."""

import asyncio
import contextlib
import textwrap
from types import SimpleNamespace

from console_app.config.settings import Settings
from console_app.flows import values
from console_app.flows.case import prepare
from console_app.flows.context import FlowOptions
from console_app.flows.inputs import Inputs
from console_app.flows.library import Library
from console_app.flows.scope import Scope
from console_app.session.approval import ReplayReviewer
from console_app.session.secrets import Secrets

SHOP, NOTES = "dev.tapdeck.shop", "dev.tapdeck.notes"
SIGN_IN = """\
- launchApp: {clearState: true}
- tapOn: Username
- inputText: demo
- tapOn: {id: password}
- inputText: tapdeck123
- tapOn: Sign in
"""


def flow(folder, *commands, app=NOTES, header="", name="case.yaml"):
    """The commands begin on line 3, if there is no more header."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    body = "".join(textwrap.dedent(text).strip("\n") + "\n" for text in commands)
    path.write_text(f"appId: {app}\n{textwrap.dedent(header).lstrip()}---\n{body}", encoding="utf-8")
    return path


async def play(rig, path, env=None, *, approvals=None, healing="suggest", agent="literal"):
    library, approvals = Library(), approvals or rig.auto(heal=healing == "use")
    case = await prepare(
        library.load(path),
        library,
        Inputs(env or {}),
        FlowOptions(Settings(), agent, healing),
        approvals.secret,
    )
    return await case.run(rig.open(case.info, ReplayReviewer(approvals)))


def scope_of(given=None):
    """With no phone and no log. Use it in `with`."""
    session = SimpleNamespace(secrets=Secrets(), log=SimpleNamespace(scrub=lambda: None))
    return contextlib.closing(Scope(session, given or {}))


def expand(text, given=None, kind=values.text):
    with scope_of(given) as scope:
        return asyncio.run(scope.fill(text, kind, "text"))[0]
