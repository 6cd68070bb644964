"""The one folder in which a client's files are read and written."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from console_app.config.given_paths import real
from console_app.errors import BadInput
from tapdeck_agents.describe import quoted


@dataclass(frozen=True)
class ClientFolder:
    """A folder that no path may leave, by dots or by a link."""

    #: With no link in it. None if the client may use no files.
    root: Path | None
    #: The pictures that the client's flows have been let write, and so may replace.
    pictures: set[Path] = field(default_factory=set)

    def path(self, written: str | Path, start: Path | None = None) -> Path:
        """It counts from `start`, or else from the folder. Raises BadInput if it leads outside."""
        if self.root is None:
            raise BadInput(
                "The server has no folder for files. The user can add --folder DIR to its command."
            )
        text = str(written).strip().replace("\\", "/")
        path = Path(os.path.normpath((start or self.root) / text))
        # By its name first, because even asking about a path on a network would call that computer.
        if "\0" in text or not (path.is_relative_to(self.root) and real(path).is_relative_to(self.root)):
            raise BadInput(f"{quoted(text)} is outside {self.root}. Give a path inside that folder.")
        return path
