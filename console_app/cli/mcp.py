"""`tapdeck mcp`."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from console_app.cli.options import DeviceOption
from console_app.cli.output import Output, execute, readable
from console_app.cli.terminal import attended, stopping_on_interrupt
from console_app.config.given_paths import is_folder, real
from console_app.config.secret_store import read_secret
from console_app.errors import BadInput
from console_app.flows import values
from console_app.mcp.tools import ServerOptions

app = typer.Typer()


@app.command()
def mcp(
    device: DeviceOption = None,
    auto: Annotated[bool, typer.Option("--auto", help="Ask only before a risky action.")] = False,
    allow_risky: Annotated[
        bool, typer.Option("--allow-risky", help="With --auto, do not ask even then.")
    ] = False,
    folder: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The only one for the client's files. Default: the working folder."),
    ] = None,
    secret: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Let the client type this secret. May be repeated."),
    ] = None,
) -> None:
    """Let an MCP client drive a phone, over standard input and output."""

    async def command(out: Output) -> int:
        from console_app.mcp.server import PhoneServer

        serial = readable(device or os.environ.get("ANDROID_SERIAL", "")) or None
        secrets = await asyncio.to_thread(_secrets, secret or [])
        server = PhoneServer(ServerOptions(serial, auto, auto and allow_risky, _folder(folder), secrets))
        if attended():
            typer.echo("This waits for an MCP client, which should start it. Ctrl+C ends it.", err=True)
        interrupted = asyncio.Event()
        with stopping_on_interrupt(interrupted.set):
            serving, waiting = (
                asyncio.create_task(server.serve_stdio()),
                asyncio.create_task(interrupted.wait()),
            )
            await asyncio.wait([serving, waiting], return_when=asyncio.FIRST_COMPLETED)
            if not serving.done():
                await server.close()
                os._exit(1)  # The SDK's thread would wait for another line of input.
        serving.result()
        return 0

    execute(command, as_json=False)


def _folder(given: Path | None) -> str:
    folder = real((given or Path()).expanduser())
    if given is None:
        # Some clients start their servers in the home folder or above it, which nobody meant to give.
        return "" if folder == folder.parent or real(Path.home()).is_relative_to(folder) else str(folder)
    if not is_folder(folder) and not is_folder(folder.parent):
        raise BadInput(f"{given} is not a folder. Check --folder.")
    return str(folder)


def _secrets(names: list[str]) -> dict[str, str | None]:
    try:
        return {values.name(name): read_secret(name) for name in names}
    except ValueError as error:
        raise BadInput(f"A secret's name {error}. Give --secret only its name.") from None
