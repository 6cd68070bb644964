"""A phone as the adb server lists it."""

import re
from dataclasses import dataclass

_FIXES = {
    "unauthorized": "Unlock the phone and accept its “Allow USB debugging?” question.",
    "offline": "Unplug it and plug it in again, or switch its debugging off and on.",
    "no": "This user may not open its USB port. Install Android's udev rules, then plug it in again.",
}
_OFFLINE_WIRELESS = "Wake it, check that it is on the same network as this computer, and connect it again."
# A name found by mDNS can hold a space, as in "adb-1A2B-x (2)._adb-tls-connect._tcp".
_LINE = re.compile(r"(.+?\._tcp\.?|\(no serial number\)|\S+)\s+(\S+)(.*)")


@dataclass(frozen=True)
class Listing:
    serial: str
    #: adb's word for it: "device" when it is ready.
    state: str
    model: str = ""

    @property
    def name(self) -> str:
        return self.model or self.serial

    @property
    def wireless(self) -> bool:
        return ":" in self.serial or "._tcp" in self.serial

    @property
    def status(self) -> str:
        return {"device": "ready", "no": "no permission", "unauthorized": "unauthorised"}.get(
            self.state, self.state
        )

    @property
    def fix(self) -> str:
        if self.state == "offline" and self.wireless:
            return _OFFLINE_WIRELESS
        return _FIXES.get(self.state, "Wait until Android has started.")

    @property
    def problem(self) -> str:
        """What stops it being used and how to mend that, or ""."""
        return "" if self.state == "device" else f"{self.name} is not ready ({self.status}). {self.fix}"


def read_listings(text: str) -> list[Listing]:
    """From the answer to `host:devices-l`."""
    phones = []
    for found in filter(None, map(_LINE.match, text.splitlines())):
        model = re.search(r" model:(\S+)", found[3])
        phones.append(Listing(found[1], found[2], model[1].replace("_", " ") if model else ""))
    return phones
