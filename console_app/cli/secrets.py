"""`tapdeck secrets`."""

import getpass

from console_app.cases.flow import values
from console_app.cli.output import Output
from console_app.cli.terminal import attended, read_line
from console_app.config.secret_store import forget_secret, save_secret
from console_app.errors import BadInput


async def set_secret(out: Output, name: str) -> int:
    """The value is never an argument, which would stay in the shell's history."""
    try:
        values.name(name)
        value = (
            getpass.getpass(f"Value of {name}: ") if attended() else await read_line(out, "", strip="\r\n")
        )
    except ValueError as error:
        raise BadInput(f"A secret's name {error}.") from None
    except EOFError:
        value = ""
    if not value:
        raise BadInput("The value is empty. Type it at the prompt, or pipe it in.")
    save_secret(name, value)
    out.say(f"{name} is in the system keyring.")
    return 0


async def delete_secret(out: Output, name: str) -> int:
    forget_secret(name)
    out.say(f"{name} is no longer in the system keyring.")
    return 0
