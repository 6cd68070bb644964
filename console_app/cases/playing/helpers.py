"""The commands that call on a person or a model: askOperator, runAgent and assertWithAI."""

import asyncio

from console_app.cases.playing.failure import Failure
from console_app.cases.playing.stage import Call, Stage
from console_app.config.keys import read_key
from console_app.errors import BadInput
from console_app.run.agent_loop import AgentLoop
from console_app.run.agents import find_profile, open_agent, open_endpoint
from console_app.store.pictures import without_pictures
from tapdeck_agents.actions import Ask
from tapdeck_agents.agent import Proposal
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.questions import is_true


async def ask_operator(stage: Stage, call: Call) -> None:
    """The operator answers, or takes over and hands back."""
    session, name = stage.session, call.args.get("outputVariable")
    if name and (given := stage.scope.given(name)):
        stage.scope.set_secret(name, given)
        session.note("command", None, "skipped", note=f"{name} was given.", **call.named)
        return
    step, session.steerable = None, True
    try:
        while step is None or (name and not step.hint and step.decision != "stopped"):
            async with session.turn():
                question, view = Proposal(Ask(call.shown["message"])), await stage.seeker.look()
                step = (await session.step(question, view, "replay", **call.fields)).step
            by_hand = await session.operator_done()
            stage.seeker.forget()
            if by_hand and not name:
                return
    finally:
        session.steerable = False
    if step.decision == "stopped":
        advice = f"Pass --env {name}=VALUE, or run" if name else "Run"
        raise Failure(
            f"Nobody was there to ask. {advice} it in a terminal or the window.", "question", "could_not_run"
        )
    if name:
        stage.scope.set_secret(name, step.hint)


async def run_agent(stage: Stage, call: Call) -> None:
    session, options, instruction = stage.session, stage.options, call.shown["instruction"]
    await options.pace(call.words)
    session.note("command", await stage.seeker.clear_view(), "performed", **call.named)
    try:
        async with open_agent(options.agent, instruction, options.settings) as chosen:
            vars(session.record).update(chosen.about)
            ending = await AgentLoop(
                chosen.agent, int(call.args.get("maxSteps", options.settings.max_steps)), instruction
            )(session)
    except BadInput as error:
        raise Failure(str(error), "endpoint", "could_not_run") from None
    stage.seeker.forget()
    if ending.reason == "operator":
        session.stop()
    if ending.status != "done":
        status = ending.status if ending.status == "failed" else "could_not_run"
        raise Failure(ending.message, ending.reason, status, await stage.seeker.look())


async def assert_with_ai(stage: Stage, call: Call) -> None:
    session = stage.session
    await stage.options.pace(call.words)
    view = await stage.seeker.clear_view()
    profile = find_profile(stage.options.agent, stage.options.settings)
    session.record.agent, session.record.model = profile.name, profile.model
    session.watcher.doing("thinking")
    began = session.clock.now()
    try:
        async with open_endpoint(profile, await asyncio.to_thread(read_key, profile)) as endpoint:
            picture = (await view.screen()).picture
            answer = await is_true(call.shown["assertion"], picture, endpoint.complete, profile.picture_size)
    except EndpointError as error:
        raise Failure(str(error), "endpoint", "could_not_run", view) from None
    fields = {
        "reasoning": answer.reason,
        "prompt": without_pictures(answer.prompt),
        "reply": answer.completion.text,
        "tokens_in": answer.completion.tokens_in,
        "tokens_out": answer.completion.tokens_out,
        "timings": {"think": round((session.clock.now() - began) * 1000)},
    }
    if answer.holds is None:
        raise Failure(
            "The model gave no verdict. Try another.", "unreadable", "could_not_run", view, fields=fields
        )
    if not answer.holds:
        raise Failure(f"The model says no. {answer.reason[:300]}".strip(), view=view, fields=fields)
    stage.passed(call, view, **fields)
