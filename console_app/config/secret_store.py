"""The values of named secrets: from the environment, else the system keyring. These calls may block."""

import os

from console_app.errors import BadInput, CouldNotRun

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
    start = "Store" if name.upper() in _SYSTEM_NAMES else f"Set {name} in the environment, or store"
    return f"{start} it with `tapdeck secrets set {name}`."


def save_secret(name: str, value: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.set_password(_SERVICE, name, value)
    except KeyringError as error:
        raise CouldNotRun(
            f"{name} was not saved: this computer has no keyring, or it is locked. Set it in the environment."
        ) from error


def forget_secret(name: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.delete_password(_SERVICE, name)
    except KeyringError as error:
        raise BadInput(f"The keyring holds no secret called {name}. Check its spelling.") from error
