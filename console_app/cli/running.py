"""`tapdeck run`."""

import contextlib

from console_app.cli.interrupt import stopping_on_interrupt
from console_app.cli.output import EXIT_CODES, Output, readable
from console_app.cli.terminal import Progress, Terminal, attended, say_phone
from console_app.clock import Clock
from console_app.config.settings import load_settings
from console_app.device.connect import driving
from console_app.run.agent_loop import AgentLoop
from console_app.run.agents import default_agent, open_agent
from console_app.run.desk import Desk
from console_app.run.session import Session
from console_app.store.database import Store
from console_app.store.records import model_calls
from console_app.store.wording import session_state


async def run_instruction(
    out: Output,
    instruction: str,
    serial: str | None,
    agent: str | None,
    auto: bool,
    allow_risky: bool,
    max_steps: int | None,
) -> int:
    settings, clock = load_settings(), Clock()
    # Without --auto, answers may also come down a pipe.
    terminal = Terminal(out) if not auto or attended() else None
    desk = Desk(lambda: settings.risk, clock, terminal, auto=auto, allow_risky=allow_risky)
    if terminal:
        terminal.desk = desk
    async with (
        open_agent(agent or default_agent(settings), readable(instruction), settings) as chosen,
        driving(serial and readable(serial), settings, clock) as device,
    ):
        say_phone(out, device)
        with contextlib.closing(Store()) as store:
            session = Session(
                device,
                desk,
                store,
                clock,
                Progress(out),
                locked=True,
                instruction=instruction,
                **chosen.about,
            )
            with stopping_on_interrupt(session.stop):
                ending = await session.run(AgentLoop(chosen.agent, max_steps or settings.max_steps))
    steps = session.journal.steps
    tone, words = session_state(session.record)
    out.say((words, tone), f". {ending.message or ending.answer}".rstrip())
    out.say((f"Session {session.record.id}", "neutral"))
    out.result(
        {"session": session.record.id, **vars(ending), "steps": len(steps), "model_calls": model_calls(steps)}
    )
    return EXIT_CODES.get(ending.status, 1)
