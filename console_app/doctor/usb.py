"""Explains the phones that are on USB but that adb does not list."""

import subprocess
from collections.abc import Sequence

from console_app.device.listing import Listing
from console_app.doctor.finding import Finding
from console_app.doctor.usb_bus import UsbPhone, usb_phones

UDEV_FIX = (
    "Install Android's udev rules, which Debian and Ubuntu have in android-sdk-platform-tools-common, and "
    "run `sudo usermod -aG plugdev $USER`. Then log in again, and plug the phone in again."
)
_DRIVER_FIX = (
    "Install the USB driver of the phone's maker, or Google's USB driver. In Device Manager, choose "
    "“Update driver” on the entry with a warning sign. Then plug the phone in again."
)
_DEBUGGING_FIX = (
    "In the phone's settings, tap “Build number” seven times. Then switch on “USB debugging” in its "
    "developer options."
)
_UNLISTED_FIX = (
    "Close phone assistants and other programs that bring their own adb. Then plug the phone straight into "
    "the computer, with another cable if you have one. On Windows, install its maker's USB driver."
)


def check_usb(listed: Sequence[Listing]) -> list[Finding]:
    """Blocks."""
    try:
        return explain(usb_phones(), listed)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        cause = "The system would not list its USB devices."
        fix = "If a phone is plugged in and is not listed, check its cable and its USB driver."
        return [Finding("usb.unchecked", "warning", cause, fix, type(error).__name__)]


def explain(seen: Sequence[UsbPhone], listed: Sequence[Listing]) -> list[Finding]:
    wired = {p.serial for p in listed if not p.wireless and not p.serial.startswith("emulator-")}
    # Where serials are not known, adb's phones are matched by their count.
    unmatched = len(wired - {phone.serial for phone in seen})
    findings = []
    for phone in seen:
        name = phone.name
        if phone.serial in wired:
            continue
        if not phone.debugging:
            cause = f"{name} is plugged in, but its USB debugging is off."
            findings.append(Finding("usb.debugging_off", "warning", cause, _DEBUGGING_FIX))
        elif not phone.has_driver:
            cause = f"Windows has no working USB driver for {name}."
            findings.append(Finding("usb.no_driver", "problem", cause, _DRIVER_FIX))
        elif unmatched:
            unmatched -= 1
        elif not phone.permitted:
            cause = f"This user may not open the USB port of {name}."
            findings.append(Finding("usb.no_permission", "problem", cause, UDEV_FIX))
        else:
            cause = f"{name} is plugged in with USB debugging on, but adb does not list it."
            findings.append(Finding("usb.unlisted", "problem", cause, _UNLISTED_FIX))
    return findings
