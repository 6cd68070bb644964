"""Keeps a program and all that it starts in one job, which is Windows's nearest thing to a process group."""

import contextlib
import subprocess
import sys
import weakref
from typing import Any

import psutil

#: No window, and suspended, so that it starts nothing before it is in its job.
CREATION_FLAGS = 0x08000000 | 0x4 if sys.platform == "win32" else 0

_jobs: "weakref.WeakKeyDictionary[subprocess.Popen[bytes], Any]" = weakref.WeakKeyDictionary()


def begin(child: "subprocess.Popen[bytes]") -> None:
    """Lets a child that was made with CREATION_FLAGS run."""
    if sys.platform == "win32":
        import win32api
        import win32con
        import win32job

        # A job that Tapdeck is in may forbid it. The child's living descendants are still found by psutil.
        with contextlib.suppress(win32api.error):
            job = win32job.CreateJobObject(None, "")
            process = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, child.pid)
            win32job.AssignProcessToJobObject(job, process)
            _jobs[child] = job
        psutil.Process(child.pid).resume()


def end(child: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32" and child in _jobs:
        import win32job

        win32job.TerminateJobObject(_jobs[child], 1)
