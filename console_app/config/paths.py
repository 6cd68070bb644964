"""Where Tapdeck's own files and the user's data live."""

import contextlib
import hashlib
import os
import sys
from pathlib import Path

from platformdirs import user_data_path

from console_app.errors import CouldNotRun
from tapdeck_agents.language import tr


def resource(name: str) -> Path:
    """A shipped file. The wheel holds them inside the package; a checkout holds them beside it."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "_resources"
    return (packed if packed.is_dir() else package.parent / "resources") / name


def home() -> Path:
    """The user's data folder, made private to its owner when it is first needed."""
    chosen = os.environ.get("TAPDECK_HOME")
    folder = Path(chosen).expanduser() if chosen else user_data_path("Tapdeck", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.scandir(folder) as files:  # In a folder that is closed to us, even asking for a file raises.
            if next(files, None) is None:
                restrict_to_user(folder)
    except OSError as error:
        raise CouldNotRun(
            tr(
                "Cannot use {folder} as the data folder ({error}). Set TAPDECK_HOME to a folder you can "
                "write to.",
                folder=folder,
                error=error.strerror,
            )
        ) from error
    return folder


def restrict_to_user(path: Path) -> None:
    """On Windows, where mode bits keep nothing private. What is made in a folder inherits it."""
    if sys.platform == "win32":
        import win32api
        import win32security as security

        with contextlib.suppress(win32api.error):  # A FAT disk has no permissions.
            token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
            user = security.ConvertSidToStringSid(security.GetTokenInformation(token, security.TokenUser)[0])
            inherited = "OICI" if path.is_dir() else ""
            # All rights for the user and the system, and none taken from the folder above.
            rights = f"D:P(A;{inherited};FA;;;{user})(A;{inherited};FA;;;SY)"
            descriptor = security.ConvertStringSecurityDescriptorToSecurityDescriptor(rights, 1)
            security.SetFileSecurity(str(path), security.DACL_SECURITY_INFORMATION, descriptor)


def phone_note(subject: str, serial: str) -> Path:
    """A file that says what to put right on a phone after a crash. A serial may hold any character."""
    return home() / f"{subject}-{hashlib.sha256(serial.encode()).hexdigest()[:16]}"
