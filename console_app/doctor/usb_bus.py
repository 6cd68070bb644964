"""Lists the Android phones that the system sees on USB, whatever adb makes of them. These calls block."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SYSFS = Path("/sys/bus/usb/devices")
NODES = Path("/dev/bus/usb")

#: Class, subclass and protocol.
_ADB = ("ff", "42", "01")
_FILE_TRANSFER = ("06", "01", "01")
#: Cameras offer file transfer too, so a phone with debugging off is also known by its maker.
_MAKERS = {
    "04e8", "05c6", "0b05", "0bb4", "0e8d", "0fce", "1004", "12d1", "17ef", "18d1", "19d2", "22b8", "22d9",
    "2717", "2a45", "2a70", "2d95", "339b",
}  # fmt: skip
_QUERY = (
    "[Console]::OutputEncoding = [Text.Encoding]::UTF8; ConvertTo-Json -Compress -InputObject @("
    "Get-CimInstance Win32_PnPEntity | Where-Object PNPDeviceID -like 'USB\\VID_*' | "
    "Select-Object Name, PNPDeviceID, CompatibleID, ConfigManagerErrorCode)"
)


@dataclass(frozen=True)
class UsbPhone:
    name: str
    debugging: bool
    #: Empty where the system does not say.
    serial: str = ""
    permitted: bool = True
    has_driver: bool = True


def usb_phones() -> list[UsbPhone]:
    if sys.platform == "win32":
        said = subprocess.run(
            ["powershell", "-NoProfile", "-NonInteractive", "-Command", _QUERY],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            check=True,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
        return read_windows_devices(said.stdout.decode("utf-8-sig", "replace"))
    return [phone for folder in sorted(SYSFS.glob("*")) if (phone := _linux_phone(folder))]


def read_windows_devices(text: str) -> list[UsbPhone]:
    """Windows lists each function of a phone apart. They share the maker's and the product's number."""
    debugging: list[UsbPhone] = []
    debugged, files_only = set(), {}
    for row in json.loads(text.strip() or "[]"):
        if not (product := re.search(r"vid_(\w{4})&pid_\w{4}", str(row.get("PNPDeviceID")).lower())):
            continue
        name, kinds = row.get("Name") or product[0], str(row.get("CompatibleID")).lower()
        if "class_ff&subclass_42&prot_01" in kinds:
            debugging.append(UsbPhone(name, True, has_driver=not row.get("ConfigManagerErrorCode")))
            debugged.add(product[0])
        elif product[1] in _MAKERS and ("ms_comp_mtp" in kinds or "class_06&subclass_01" in kinds):
            files_only[product[0]] = UsbPhone(name, False)
    return debugging + [phone for product_id, phone in files_only.items() if product_id not in debugged]


def _linux_phone(folder: Path) -> UsbPhone | None:
    functions = list(folder.glob(f"{folder.name}:*"))
    kinds = [
        tuple(_read(f / f"bInterface{part}") for part in ("Class", "SubClass", "Protocol")) for f in functions
    ]
    transfers = _FILE_TRANSFER in kinds or any(_read(f / "interface") == "MTP" for f in functions)
    if _ADB not in kinds and not (transfers and _read(folder / "idVendor") in _MAKERS):
        return None
    node = NODES / _read(folder / "busnum").zfill(3) / _read(folder / "devnum").zfill(3)
    # A container may see the bus without being given its nodes, which no udev rule mends.
    permitted = not node.exists() or os.access(node, os.R_OK | os.W_OK)
    return UsbPhone(
        _read(folder / "product") or folder.name, _ADB in kinds, _read(folder / "serial"), permitted
    )


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""
