"""The bridges' end of benchmarks/bridge.py: a line of JSON in, and a marked line of JSON out."""

from __future__ import annotations

import json
import numbers
import os
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

#: Tells a reply from whatever the interpreter printed before the bridge began.
MARK = b"\ntapdeck-reply "


def serve(answer: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Answers each request until Tapdeck has gone. If `answer` raises, the reply has `error`."""
    # The channel moves to descriptors of its own, out of reach of print, input, C code and child processes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for line in requests:
        try:
            text = json.dumps(answer(json.loads(line)), default=plain)
        except BaseException as error:
            traceback.print_exc()
            text = json.dumps({"error": described(error)})
        replies.write(MARK + text.encode() + b"\n")
        replies.flush()
    os._exit(0)  # No thread of the user's code may outlive Tapdeck.


def described(error: BaseException) -> str:
    """With the last place in the user's code that it passed."""
    places = [
        f"{frame.filename}:{frame.lineno}: "
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).parent != Path(__file__).parent and not frame.filename.startswith("<")
    ]
    return f"{places[-1] if places else ''}{type(error).__name__}: {error}"


def plain(value: Any) -> Any:
    """NumPy's numbers count as numbers. Anything else becomes what no checker accepts."""
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return {"not_json": repr(value)}
