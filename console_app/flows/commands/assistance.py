"""The commands that call on a person or a model: askOperator, runAgent, and those that end in WithAI."""

import json
from dataclasses import dataclass

from console_app.errors import BadInput
from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from console_app.flows.scope import Value
from console_app.session.agent_loop import AgentLoop
from console_app.session.agents import open_agent
from console_app.session.budget import Budget
from console_app.session.observation import Observation
from console_app.store.records import StepFields
from tapdeck_agents.actions import Ask
from tapdeck_agents.advisers import EXTRACT, STATEMENT, read_extracted, read_verdict
from tapdeck_agents.agent import Proposal
from tapdeck_agents.describe import quoted
from tapdeck_agents.endpoint import EndpointError
from tapdeck_agents.language import tr

#: The statement that assertNoDefectsWithAI puts to the model.
_NO_DEFECTS = (
    "The screen has no visible defect, such as text that is cut off or overlaps, elements that are out of "
    "place, a broken picture, a raw placeholder or a mix of languages."
)


@dataclass(frozen=True)
class AskOperator:
    """What askOperator takes beside its message, which is read with secrets as names."""

    output_variable: str = ""


@dataclass(frozen=True)
class RunAgent:
    """What runAgent takes beside its instruction, which is read with secrets as names."""

    max_steps: float = 0


async def ask_operator(context: FlowContext, call: CommandCall) -> None:
    """The operator answers, or takes over and hands back."""
    session, name = context.session, call.read(AskOperator).output_variable
    if name and (given := context.scope.given(name)):
        context.scope.set_secret(name, given)
        session.note("command", None, "skipped", note=tr("{name} was given.", name=name), **call.named)
        return
    step, session.steerable = None, True
    try:
        while step is None or (name and not step.hint and step.decision != "stopped"):
            async with session.turn():
                question, observation = Proposal(Ask(call.shown["message"])), await context.poller.look()
                step = (await session.step(question, observation, "replay", **call.title)).step
            by_hand = await session.operator_done()
            context.poller.forget()
            if by_hand and not name:
                return
    finally:
        session.steerable = False
    if step.decision == "stopped":
        if name:
            cause = tr(
                "Nobody was there to ask. Pass --env {name}=VALUE, or run it in a terminal or the window.",
                name=name,
            )
        else:
            cause = tr("Nobody was there to ask. Run it in a terminal or the window.")
        raise Failure(cause, "question", "could_not_run")
    if name:
        context.scope.set_secret(name, step.hint)


async def run_agent(context: FlowContext, call: CommandCall) -> None:
    session, options, instruction = context.session, context.options, call.shown["instruction"]
    await session.learn_spelled(instruction)
    await options.pace(call.words)
    session.note("command", await context.poller.clear_view(), "performed", **call.named)
    try:
        async with open_agent(options.agent, instruction, options.settings) as chosen:
            session.record.name_agent(chosen.info)
            budget = Budget.of(options.settings, int(call.read(RunAgent).max_steps))
            result = await AgentLoop(chosen, budget, instruction)(session)
    except BadInput as error:
        raise Failure(str(error), "endpoint", "could_not_run") from None
    context.poller.forget()
    if result.reason == "operator":
        session.stop()
    if result.status != "done":
        status = result.status if result.status == "failed" else "could_not_run"
        raise Failure(result.message, result.reason, status, await context.poller.look())


async def assert_with_ai(context: FlowContext, call: CommandCall) -> None:
    statement = call.shown.get("assertion", _NO_DEFECTS)
    answer, observation, fields = await _ask(context, call, STATEMENT, f"Statement: {statement}")
    holds, fields["reasoning"] = read_verdict(answer)
    if holds is None:
        raise Failure(
            tr("The model gave no verdict. Try another."),
            "unreadable",
            "could_not_run",
            observation,
            fields=fields,
        )
    if not holds:
        raise Failure(
            tr("The model says no. {reasoning}", reasoning=fields["reasoning"]).strip(),
            observation=observation,
            fields=fields,
        )
    context.passed(call, observation, **fields)


async def extract_text_with_ai(context: FlowContext, call: CommandCall) -> None:
    answer, observation, fields = await _ask(context, call, EXTRACT, f"Query: {call.shown['query']}")
    readable, text = read_extracted(answer)
    if not readable:
        cause = tr("The model's answer could not be read. Try another.")
        raise Failure(cause, "unreadable", "could_not_run", observation, fields=fields)
    if text is None:
        raise Failure(
            tr("The model finds no such text."), "not_found", observation=observation, fields=fields
        )
    context.scope.set({call.command.output_variable: Value(text, text)})
    fields["note"] = tr("Copied {text}.", text=quoted(context.session.secrets.mask(text)))
    context.session.note("command", observation, "performed", **(fields | call.named))


async def _ask(
    context: FlowContext, call: CommandCall, system: str, line: str
) -> tuple[str, Observation, StepFields]:
    """One question about the screen. Returns the answer, that screen, and what the log keeps of the call."""
    session, lines = context.session, [line]
    await context.options.pace(call.words)
    observation = await context.poller.clear_view()
    if observation.toasts:  # One may have faded from the picture, and still counts for the other checks.
        shown = json.dumps(observation.toasts, ensure_ascii=False)
        lines.append(f"Toasts that the screen showed just now, whether or not the picture has them: {shown}")
    session.listener.doing("thinking")
    try:
        async with open_agent(context.options.agent, call.words, context.options.settings) as chosen:
            assert chosen.model
            session.record.name_agent(chosen.info)
            chosen.model.session = session
            answer, fields = await chosen.model.ask(system, lines, [observation])
    except (EndpointError, BadInput) as error:
        raise Failure(str(error), "endpoint", "could_not_run", observation) from None
    return answer, observation, fields
