"""Edits the user's PATH for the Windows installer, whose own strings would cut a long one short."""

import ntpath
import sys


def edited(path: str, folder: str, *, present: bool) -> str:
    """The other entries stay exactly as they are written."""

    def plain(entry: str) -> str:
        return ntpath.normcase(ntpath.normpath(ntpath.expandvars(entry.strip('"'))))

    entries = path.split(";") if path else []
    others = [entry for entry in entries if plain(entry) != plain(folder)]
    if not present:
        return ";".join(others)
    return path if others != entries else ";".join([*entries, folder])


def set_on_path(folder: str, *, present: bool) -> None:
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            try:
                path, kind = winreg.QueryValueEx(key, "Path")
            except FileNotFoundError:
                path, kind = "", winreg.REG_EXPAND_SZ
            if (changed := edited(path, folder, present=present)) != path:
                winreg.SetValueEx(key, "Path", 0, kind, changed)
