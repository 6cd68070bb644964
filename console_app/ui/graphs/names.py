"""What the Graphs view calls screens."""

from pathlib import PurePath

from console_app.suites.mapping.atlas import Atlas


def screen_name(atlas: Atlas, name: str) -> str:
    number, title = name.partition("_")[0], atlas.shots[name].title if name in atlas.shots else ""
    return f"{int(number)} · {title}" if title and number.isdecimal() else PurePath(name).stem
