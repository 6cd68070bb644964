"""The `tapdeck` command: it opens the window, or runs one of the commands under it."""

import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from console_app.cli.streams import prepare_output
from console_app.cli.wildcards import expand_file_arguments
from console_app.version import __version__

_SHELL_EXPANDS = sys.platform != "win32"
#: Each command's module in this package, and its line in `tapdeck --help`.
COMMANDS = {
    "run": ("run", "Carry out an instruction, asking before each action."),
    "replay": ("replay", "Run cases or logged sessions, with no model."),
    "suites": ("suites", "List, show, rerun, report and compare suite runs."),
    "test": ("maestro", "Run flows under the flags of `maestro test`."),
    "mcp": ("mcp", "Let an MCP client drive a phone."),
    "save": ("cases", "Save a session as a case."),
    "check": ("cases", "Say what would keep flows from running."),
    "repair": ("cases", "Show and accept the repair that a run of a case found."),
    "secrets": ("cases", "Keep the values of secrets in the system keyring."),
    "sessions": ("sessions", "List, show, judge, export and delete logged sessions."),
    "memory": ("memory", "List, edit, forget and share what runs have learned."),
    "rules": ("rules", "Show or change what pauses auto-run."),
    "devices": ("phones", "List the phones that can be driven."),
    "nickname": ("phones", "Give a phone a name for the window, the log and the reports."),
    "connect": ("phones", "Connect a phone or an emulator over the network."),
    "disconnect": ("phones", "Disconnect a phone that is on the network."),
    "pair": ("phones", "Pair with a phone's wireless debugging."),
    "tree-server": ("phones", "Allow or deny uiautomator2's server on a phone."),
    "doctor": ("phones", "Check the setup, and name the fix for each problem."),
    "models": ("models", "List, add, test and remove model profiles."),
    "calibrate": ("models", "Find the coordinate space that a model answers in."),
    "parse": ("models", "Print the action that each model reply in a file means."),
    "eval": ("evaluate", "Score an agent on a benchmark."),
    "audit": ("audit", "Count how runs went, from sessions or traces."),
    "graph": ("graphs", "Make and edit screen graphs."),
    "export": ("exports", "Write a dataset, contest cases or a submission."),
    "selftest": ("selftest", "Check that this installation is whole."),
}


def load_command(name: str) -> Any:
    commands = typer.Typer(add_completion=False, rich_markup_mode=None)
    commands.add_typer(import_module(f"console_app.cli.{COMMANDS[name][0]}").app)
    command = typer.main.get_group(commands).commands[name]
    if not _SHELL_EXPANDS:
        expand_file_arguments(command)
    return command


class _LazyCommands(TyperGroup):
    """Imports only the command that is run, so that `tapdeck --help` imports none."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = {name: TyperCommand(name, short_help=line) for name, (_, line) in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.commands[args[0]] = load_command(args[0])
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_LazyCommands, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    debug: Annotated[
        bool,
        typer.Option("--debug", help="Write adb's commands and timings to debug.log in the data folder."),
    ] = False,
    device: Annotated[str, typer.Option("--device", "--udid", hidden=True)] = "",
    platform: Annotated[str, typer.Option("--platform", "-p", hidden=True)] = "",
) -> None:
    """Operate an Android phone with a vision-language model. With no command, the window opens.

    Exit codes: 0 done or passed, 1 failed, 2 bad input, 3 could not run.
    """
    if version:
        typer.echo(f"Tapdeck {__version__}")
        raise typer.Exit
    if (device or platform) and context.invoked_subcommand != "test":
        context.fail("Only `tapdeck test` takes --device and --platform before its name. Put them after it.")
    if debug:
        from console_app.cli.output import start_debug_log

        context.call_on_close(start_debug_log())
    if context.invoked_subcommand is None:
        from console_app.cli.window import open_window

        open_window()


def main() -> None:
    prepare_output()
    if sys.platform == "win32":  # Ctrl+Break would end the process with nothing put back.
        signal.signal(signal.SIGBREAK, lambda *_: signal.raise_signal(signal.SIGINT))
    if len(sys.argv) > 1:
        # Typer would expand variables and wildcards in every argument, passwords included.
        app(prog_name="tapdeck", windows_expand_args=False)
    else:  # Building the commands would only delay it.
        from console_app.cli.window import open_window

        open_window()
