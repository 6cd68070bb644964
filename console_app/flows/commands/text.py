"""The commands that type, erase, copy and press keys."""

from dataclasses import dataclass

from console_app.flows.context import CommandCall, FlowContext
from console_app.flows.failure import Failure
from console_app.flows.fake_data import fake
from console_app.flows.targets import require
from console_app.flows.values import CLEAR_LABEL, ERASED
from console_app.session.text_entry import TextField
from tapdeck_agents.actions import Key, Type
from tapdeck_agents.describe import quoted
from tapdeck_agents.language import tr
from tapdeck_agents.target import Target

#: How long a field may take to get the focus after the tap on it.
_FOCUS = 2.0
#: The call of `faker` that each stands for.
RANDOM = {
    "inputRandomText": "text.text",
    "inputRandomNumber": "number.randomNumber",
    "inputRandomEmail": "internet.emailAddress",
    "inputRandomPersonName": "name.fullName",
    "inputRandomCityName": "address.city",
    "inputRandomCountryName": "address.country",
    "inputRandomColorName": "color.name",
}


@dataclass(frozen=True)
class InputText:
    """The arguments of inputText and setClipboard, and of the commands that type something random."""

    text: str = ""
    length: float = 0


@dataclass(frozen=True)
class EraseText:
    """The arguments of eraseText."""

    characters_to_erase: float = ERASED


@dataclass(frozen=True)
class PressKey:
    """The arguments of pressKey. back takes none."""

    key: str = "back"


async def input_text(context: FlowContext, call: CommandCall) -> None:
    name, args = call.command.name, call.read(InputText)
    if name in RANDOM:
        sized = name in ("inputRandomText", "inputRandomNumber")
        text = str(fake(RANDOM[name], *([int(args.length) or 8] if sized else [])))
    else:
        text = context.scope.copied if name == "pasteText" else args.text
    if not text:
        context.session.note("command", None, "skipped", note=tr("There is no text to type."), **call.named)
        return
    async for observation in context.poller.watch(_FOCUS):
        if observation.tree is None or observation.tree.field:
            break
    # A short secret is masked only where it stands alone, as it does in a variable.
    secrets, shown = context.session.secrets, call.shown.get("text", text)
    await context.act(
        call,
        Type(
            next(
                t
                for t in (secrets.mask(shown), secrets.mask(text), text)
                if t is text or secrets.reveal(t) == text
            )
        ),
    )


async def erase_text(context: FlowContext, call: CommandCall) -> None:
    observation, count = await context.poller.clear_view(), int(call.read(EraseText).characters_to_erase)
    field = TextField.focused(observation.tree)
    held = len(context.session.secrets.reveal(field.value)) if field else 0
    # A large count that covers the text is how a Maestro flow says "all of it".
    whole = call.shown.get("label") == CLEAR_LABEL or (count >= ERASED and 0 < held <= count)
    await context.command(
        call, lambda gate: gate.typist.clear(observation) if whole else gate.typist.erase(count, observation)
    )


async def press_key(context: FlowContext, call: CommandCall) -> None:
    key = call.read(PressKey).key
    await context.act(call, Key(key), popups=key != "back")  # Back may be meant for the pop-up.


async def hide_keyboard(context: FlowContext, call: CommandCall) -> None:
    device = context.session.device
    # With no keyboard up, Back would leave the screen.
    if not await device.keyboard_shown():
        context.session.note("command", None, "skipped", note=tr("No keyboard is up."), **call.named)
        return
    await context.command(call, lambda gate: gate.require_open().press("back"))
    async for observation in context.poller.watch(_FOCUS):
        if not await device.keyboard_shown():
            return
        failure = Failure(
            tr("The keyboard stayed up. Tap a plain text on the screen instead."),
            "action",
            observation=observation,
        )
    raise failure


async def copy_text(context: FlowContext, call: CommandCall) -> None:
    await context.options.pace(call.words)
    seen, element = await require(context, call)
    text = element.text or element.hint or element.description
    context.scope.copy(context.session.secrets.reveal(text))
    note, target = tr("Copied {text}.", text=quoted(text)), Target(element, text)
    context.session.note("command", seen.observation, "performed", note=note, target=target, **call.named)


async def set_clipboard(context: FlowContext, call: CommandCall) -> None:
    """As in Maestro, it is only what pasteText types and `maestro.copiedText` holds."""
    context.scope.copy(call.read(InputText).text)
    context.session.note("command", None, "performed", **call.named)
