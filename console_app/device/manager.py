"""The commands that a flow may give a phone and that no model can propose."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

#: How many lines of the phone's log a `PhoneLog` keeps.
LOG_LINES = 200


@dataclass(frozen=True)
class PhoneLog:
    #: The newest lines, from every app.
    text: str = ""
    #: The app's Java crashes, native crashes and ANRs: a line of summary, then the top of the stack.
    crashes: list[str] = field(default_factory=list)


class AppManager(ABC):
    """Methods raise CouldNotRun when the phone is gone, and ActionFailed when it refuses."""

    @abstractmethod
    async def installed(self, package: str) -> bool: ...

    @abstractmethod
    async def version(self, package: str) -> str:
        """Such as "2.4.1 (241)", or nothing when it is not known."""

    @abstractmethod
    async def describe_phone(self) -> str:
        """Such as "Pixel 7, Android 14"."""

    @abstractmethod
    async def stop(self, package: str) -> None:
        """Force-stop the app. Its data stays. An app that is not installed counts as stopped."""

    @abstractmethod
    async def kill(self, package: str) -> None:
        """End the app as Android does when short of memory, which spares one that is in front."""

    @abstractmethod
    async def clear(self, package: str) -> None:
        """Stop the app and erase its data. Returning means that it was done, so a missing app raises."""

    @abstractmethod
    async def set_permissions(self, package: str, permissions: Mapping[str, str]) -> None:
        """Keys are "all", Maestro's short names or Android's full ones. Values are allow, deny or unset.

        Permissions that cannot be changed are passed over. A phone that lets no computer change any raises
        only for one that was named, since every launch asks for "all".
        """

    @abstractmethod
    async def open_link(self, url: str, *, browser: bool = False) -> None: ...

    @abstractmethod
    async def install(self, apk: Path) -> str:
        """Install or update, keeping data. Gives the package, or nothing. Raises BadInput for a bad file."""

    @abstractmethod
    async def mark(self) -> str:
        """The present position in the phone's log, for `log_since`."""

    @abstractmethod
    async def log_since(self, mark: str, package: str) -> PhoneLog: ...
