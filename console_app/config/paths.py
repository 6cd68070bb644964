"""Where Tapdeck's own files and the user's data live."""

import hashlib
import os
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
        os.scandir(folder).close()  # In a folder that is closed to us, even asking for a file raises.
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


def phone_note(subject: str, serial: str) -> Path:
    """A file that says what to put right on a phone after a crash. A serial may hold any character."""
    return home() / f"{subject}-{hashlib.sha256(serial.encode()).hexdigest()[:16]}"
