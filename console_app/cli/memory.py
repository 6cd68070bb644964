"""`tapdeck memory`."""

from collections.abc import Awaitable, Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import Json
from console_app.cli.output import Output, execute, readable
from console_app.config.files import refuse_replacing
from console_app.memory.entries import AppNote, Entry
from console_app.memory.library import Memory
from console_app.session.secrets import without_secrets
from console_app.store.database import Store
from console_app.store.status_text import counted
from tapdeck_agents.describe import short

app = typer.Typer()
memory_app = typer.Typer(help="List, edit, forget and share the routes, corrections and notes of runs.")
app.add_typer(memory_app, name="memory")

EntryId = Annotated[str, typer.Argument(metavar="ID")]
File = Annotated[Path, typer.Argument(metavar="FILE")]
Search = Annotated[str, typer.Option(metavar="WORDS", help="Only entries that mention these.")]


def _execute(work: Callable[[Output, Memory], Awaitable[None]], as_json: bool) -> None:
    async def command(out: Output) -> int:
        with closing(Store()) as store:
            await work(out, Memory(store))
        return 0

    execute(command, as_json)


@memory_app.callback(invoke_without_command=True)
def listing(context: typer.Context, search: Search = "", as_json: Json = False) -> None:
    async def work(out: Output, memory: Memory) -> None:
        found = await memory.listings(readable(search))
        out.result([one._asdict() for one in found])
        if not found:
            out.say(
                "No entry matches." if search else "Memory is empty. Review a run to its end to add to it."
            )
        elif not out.as_json:
            rows = [(e.id, e.kind, "on" if e.enabled else "off", e.app, short(e.text, 160)) for e in found]
            out.table(("Id", "Kind", "State", "App", "Instruction or note"), rows)

    context.obj = as_json
    if context.invoked_subcommand is None:
        _execute(work, as_json)


@memory_app.command()
def show(context: typer.Context, entry: EntryId, as_json: Json = False) -> None:
    """Show a route's steps, a correction or a note."""

    async def work(out: Output, memory: Memory) -> None:
        _say(out, await memory.get(readable(entry)))

    _execute(work, as_json or context.obj)


@memory_app.command()
def note(context: typer.Context, package: str, text: str, as_json: Json = False) -> None:
    """Write a note that the model reads whenever that app is in front."""

    async def work(out: Output, memory: Memory) -> None:
        _say(out, await memory.add_note(readable(package), await without_secrets(readable(text))))

    _execute(work, as_json or context.obj)


@memory_app.command()
def edit(context: typer.Context, entry: EntryId, text: str, as_json: Json = False) -> None:
    """Change a note's text, or the instruction that a route or a correction is for."""

    async def work(out: Output, memory: Memory) -> None:
        _say(out, await memory.reword(readable(entry), await without_secrets(readable(text))))

    _execute(work, as_json or context.obj)


@memory_app.command()
def off(context: typer.Context, entry: EntryId, as_json: Json = False) -> None:
    """Keep an entry, and stop using it."""
    _execute(lambda out, memory: _switch(out, memory, entry, enabled=False), as_json or context.obj)


@memory_app.command()
def on(context: typer.Context, entry: EntryId, as_json: Json = False) -> None:
    """Use an entry again."""
    _execute(lambda out, memory: _switch(out, memory, entry, enabled=True), as_json or context.obj)


@memory_app.command()
def forget(
    context: typer.Context,
    entries: Annotated[list[str], typer.Argument(metavar="ID...")],
    as_json: Json = False,
) -> None:
    """Delete entries. The sessions that they came from stay."""

    async def work(out: Output, memory: Memory) -> None:
        await memory.forget(list(map(readable, entries)))
        out.result({"forgotten": entries})
        out.say(f"Forgot {', '.join(entries)}.")

    _execute(work, as_json or context.obj)


@memory_app.command()
def export(context: typer.Context, file: File, search: Search = "", as_json: Json = False) -> None:
    """Write memory to a JSON file. It holds the words of the screens, and no secret."""

    async def work(out: Output, memory: Memory) -> None:
        refuse_replacing(file, ".db", ".yaml", ".yml")
        count = await memory.export(file, readable(search))
        out.result({"path": str(file), "entries": count})
        out.say(f"Wrote {counted(count, 'item')} of memory to {file}.")

    _execute(work, as_json or context.obj)


@memory_app.command("import")
def import_(context: typer.Context, file: File, as_json: Json = False) -> None:
    """Add the entries of an exported file. They lift no risk rule."""

    async def work(out: Output, memory: Memory) -> None:
        added, known = await memory.import_(file)
        out.result({"added": added, "known": known})
        out.say(f"Added {counted(added, 'item')} to memory." + f" It had {known} already." * bool(known))

    _execute(work, as_json or context.obj)


async def _switch(out: Output, memory: Memory, entry: str, *, enabled: bool) -> None:
    _say(out, await memory.switch(readable(entry), enabled=enabled))


def _say(out: Output, entry: Entry) -> None:
    out.result(entry.model_dump(mode="json"))
    source = f"from session {entry.session}" if entry.session else ""
    facts = (f"{entry.kind.capitalize()} {entry.id}", "on" if entry.enabled else "off", entry.app, source)
    out.say((" · ".join(filter(None, facts)), "neutral"))
    if not isinstance(entry, AppNote):
        out.say((entry.instruction, "bold"))
    for line in entry.lines:
        out.say(f"  {line}")
