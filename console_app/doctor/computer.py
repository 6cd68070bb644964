"""Checks Tapdeck's own files: the data folder, the settings and the scrcpy server. These calls block."""

import shutil
import tempfile

from console_app.config.paths import home
from console_app.config.settings import load_settings
from console_app.device.scrcpy.server_file import NEWEST, NoServer, find_server
from console_app.doctor.finding import Finding
from console_app.errors import BadInput, CouldNotRun

NO_SCRCPY = "scrcpy.missing"
_LEAST_FREE = 100 << 20


def check_data_folder() -> list[Finding]:
    try:
        folder = home()
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"A full disk takes an empty file.")
    except (CouldNotRun, OSError) as error:
        cause = "The data folder cannot be written to, so nothing can be logged or saved."
        fix = "Check its permissions and the free space, or set TAPDECK_HOME to another folder."
        return [Finding("data.unusable", "problem", cause, fix, str(error))]
    if shutil.disk_usage(folder).free < _LEAST_FREE:
        fix = "Free some space, or delete old sessions."
        return [Finding("data.nearly_full", "warning", f"The disk that holds {folder} is nearly full.", fix)]
    return [Finding("data.ok", "ok", f"The data folder is {folder}.")]


def check_settings() -> list[Finding]:
    try:
        load_settings()
    except CouldNotRun:
        return []  # There is no data folder, which has its own finding.
    except (BadInput, OSError) as error:
        fix = "Correct the file, or move it away to start afresh."
        cause = "The settings file cannot be read."
        return [Finding("settings.damaged", "problem", cause, fix, str(error).removesuffix(fix).strip())]
    return [Finding("settings.ok", "ok", "The settings can be read.")]


def check_scrcpy() -> list[Finding]:
    try:
        server = find_server()
    except (NoServer, CouldNotRun) as error:
        cause = "There is no scrcpy server, so a phone's picture and input will be slow."
        fix = (
            f"Install scrcpy, or get the file scrcpy-server-v{NEWEST} from scrcpy's releases. Choose that "
            "file in the window's “Check the setup”, or name it in SCRCPY_SERVER_PATH."
        )
        return [Finding(NO_SCRCPY, "warning", cause, fix, str(error))]
    return [Finding("scrcpy.ok", "ok", f"The scrcpy server {server.version} is at hand.")]
