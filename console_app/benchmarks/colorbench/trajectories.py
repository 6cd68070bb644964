"""The trajectory files that ColorBench's own scorer reads, and actions in its words."""

import json
import os
from itertools import zip_longest
from pathlib import Path
from typing import Any

from console_app.benchmarks.results import TaskResult
from console_app.config.files import BadFile, write_atomic
from console_app.errors import CouldNotRun
from console_app.screen.frames import to_pixels
from tapdeck_agents.actions import Action, Done, Fail, Key, LongPress, Open, Tap, Type, Wait, points
from tapdeck_agents.describe import heading
from tapdeck_agents.pictures import Size


def in_colorbench_words(action: Action | None, size: Size) -> dict[str, Any] | None:
    """In pixels. None for what it has no word for, such as a double tap."""
    match action, [to_pixels(x, y, size) for x, y in points(action)]:
        case Tap() | LongPress(), [(x, y)]:
            return {"action_type": "click" if isinstance(action, Tap) else "long_press", "x": x, "y": y}
        case _, [start, end]:
            corners = dict(zip(("x1", "y1", "x2", "y2"), (*start, *end), strict=True))
            return {"action_type": "swipe", "direction": heading(start, end), **corners}
        case Type(text), _:
            return {"action_type": "type", "text": text}
        case Open(app), _:
            return {"action_type": "open", "app": app}
        case Key(key), _:
            return {"action_type": "system_button", "button": key}
        case Wait(), _:
            return {"action_type": "wait"}
        case Done() | Fail(), _:
            return {"action_type": "complete", "status": "success" if isinstance(action, Done) else "failure"}
    return None


def write_trajectory(result: TaskResult, query: str, run: Path) -> bool:
    """False if the query cannot be a folder's name here, which is where the scorer looks."""
    name = query.replace("/", "_")
    if name.strip(". ") == "" or "\0" in name or (os.name == "nt" and set(name) & set('\\:*?"<>|')):
        return False
    # A result of the first release has no actions. The scorer reads only the screens.
    pairs = zip_longest(result.details["visited"], result.details.get("actions", ()))
    steps = [{"id": n, "screenshot": node, "action": action} for n, (node, action) in enumerate(pairs)]
    folder = run / ("trajectories" if result.round == 1 else f"trajectories-{result.round}")
    text = json.dumps(steps, ensure_ascii=False, indent=2)
    try:
        write_atomic(folder / name / "trajectory.json", text.encode(errors="replace"), private=False)
    except (BadFile, CouldNotRun, ValueError):
        return False
    return True
