"""Starts and kills the subprocesses that run users' code, also when a load is given up."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextvars import ContextVar
from pathlib import Path
from typing import IO, TypeVar

T = TypeVar("T")

#: Within `cancellable`: it is cancelled when the load is.
_load: ContextVar[Future[None] | None] = ContextVar("load", default=None)


def start(
    words: Sequence[str],
    output: IO[bytes],
    *,
    piped: bool = False,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    """It prints to `output`, or with `piped` only its errors. Raises OSError or ValueError."""
    # In UTF-8 mode, because Chinese Windows would otherwise read files and pipes as GBK.
    environment = {**os.environ, "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8", **(variables or {})}
    child = subprocess.Popen(
        words,
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
        stdout=subprocess.PIPE if piped else output,
        stderr=output,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if load := _load.get():
        load.add_done_callback(lambda _: kill(child) if child.returncode is None else None)
    return child


def kill(child: "subprocess.Popen[bytes]") -> None:
    """With its own children, except on Windows. It does not wait."""
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()


async def cancellable(load: Callable[[], T]) -> T:
    """Runs a blocking load in a thread. Cancelling kills what it has started, and whatever it starts next."""
    given_up: Future[None] = Future()
    token = _load.set(given_up)
    try:
        return await asyncio.to_thread(load)
    except asyncio.CancelledError:
        given_up.cancel()
        raise
    finally:
        _load.reset(token)
