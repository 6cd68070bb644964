"""The values of named secrets: from the environment, else the system keyring. These calls may block."""

import os

from console_app.errors import BadInput, CouldNotRun
from tapdeck_agents.language import tr

_SERVICE = "Tapdeck secrets"
#: The system sets these. A flow that says ${USERNAME} does not mean the login on this computer.
_SYSTEM_NAMES = ("USER", "USERNAME", "LOGNAME", "NAME", "HOME", "PATH", "PWD", "LANG", "TEMP", "TMP")


def read_secret(name: str) -> str | None:
    import keyring
    from keyring.errors import KeyringError

    if name.upper() not in _SYSTEM_NAMES and (value := os.environ.get(name)):
        return value
    try:
        return keyring.get_password(_SERVICE, name)
    except KeyringError:
        return None


def how_to_supply(name: str) -> str:
    if name.upper() in _SYSTEM_NAMES:
        return tr("Store it with `tapdeck secrets set {name}`.", name=name)
    return tr("Set {name} in the environment, or store it with `tapdeck secrets set {name}`.", name=name)


def save_secret(name: str, value: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.set_password(_SERVICE, name, value)
    except KeyringError as error:
        raise CouldNotRun(
            tr(
                "{name} was not saved: this computer has no keyring, or it is locked. Set it in the "
                "environment.",
                name=name,
            )
        ) from error


def forget_secret(name: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.delete_password(_SERVICE, name)
    except KeyringError as error:
        raise BadInput(
            tr("The keyring holds no secret called {name}. Check its spelling.", name=name)
        ) from error
