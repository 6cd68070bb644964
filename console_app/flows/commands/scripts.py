"""The commands that run JavaScript: runScript, evalScript and assertTrue."""

from dataclasses import dataclass

from console_app.flows import variables
from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from console_app.flows.model import is_constant
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr


@dataclass(frozen=True)
class EvalScript:
    """The argument of evalScript, as it was written."""

    script: str


@dataclass(frozen=True)
class AssertTrue:
    """The argument of assertTrue, once it has been evaluated."""

    condition: str


async def run_script(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    await context.scope.run_file(context.library.script(call.command))
    _ran(context, call)


async def eval_script(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    await context.scope.run_inline(call.read(EvalScript).script)
    _ran(context, call)


async def assert_true(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    value, observation = call.read(AssertTrue).condition, await context.poller.look()
    if not variables.is_true(value):
        cause = tr(
            "Expected it to be true, and it is {value}.", value=quoted(context.session.secrets.mask(value))
        )
        raise Failure(cause, observation=observation)
    if is_constant(call.command.args["condition"]):
        note = tr("Text outside ${…} is always true.")
        context.passed(call, observation, note=note, verification="unverified")
    else:
        context.passed(call, observation)


def _ran(context: FlowContext, call: CommandCall) -> None:
    context.session.note(
        "command", None, "performed", note="\n".join(context.scope.take_lines()), **call.named
    )
