"""Endpoint keys, which live in the system keyring or the environment. These calls may block."""

import contextlib
import os

from console_app.config.profiles import ENV, Profile
from console_app.errors import BadInput, CouldNotRun
from tapdeck_agents.language import tr

_SERVICE = "Tapdeck"


def read_key(profile: Profile) -> str:
    """Empty for an endpoint that needs none."""
    if profile.key_variable:
        key = os.environ.get(profile.key_variable, "").strip()
        if not key and profile.name != ENV:
            raise BadInput(
                tr(
                    "The profile “{name}” takes its key from {variable}, which is not set. Set it before "
                    "starting Tapdeck, or edit the profile.",
                    name=profile.name,
                    variable=profile.key_variable,
                )
            )
        return key
    import keyring
    from keyring.errors import KeyringError, NoKeyringError

    try:
        return keyring.get_password(_SERVICE, _account(profile)) or ""
    except NoKeyringError:
        return ""
    except KeyringError as error:
        raise CouldNotRun(
            tr("The system keyring would not give the key ({error}). Unlock it.", error=error)
        ) from error


def save_key(profile: Profile, key: str) -> None:
    import keyring
    from keyring.errors import KeyringError

    try:
        keyring.set_password(_SERVICE, _account(profile), key)
    except KeyringError as error:
        raise CouldNotRun(
            tr(
                "The key was not saved: this computer has no keyring, or it is locked. Put the key in an "
                "environment variable, and give the profile that variable's name."
            )
        ) from error


def forget_key(profile: Profile) -> None:
    import keyring
    from keyring.errors import KeyringError

    with contextlib.suppress(KeyringError):
        keyring.delete_password(_SERVICE, _account(profile))


def _account(profile: Profile) -> str:
    # The address is part of the name, so a profile pointed elsewhere finds no key to send there.
    return f"{profile.name} {profile.base_url}"
