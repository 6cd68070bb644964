"""Sets the interpreter up for a program that must answer within a frame, and may run for days."""

import asyncio
import ctypes
import gc
import sys
from collections.abc import Callable

#: More new modules than this means that a library has been loaded.
_A_LIBRARY = 30
_M_ARENA_MAX = -8
_TRIM_SECONDS = 5


def before_start() -> None:
    """Before any thread starts."""
    gc.disable()  # Starting makes little garbage, and looking for it takes a tenth of the time.
    # The video's threads need the interpreter several times a frame, and by default wait 5 ms each time.
    sys.setswitchinterval(0.001)
    if mallopt := _glibc("mallopt"):
        # glibc would give each thread a heap of its own, and each would keep a few freed pictures.
        mallopt(_M_ARENA_MAX, 1)


def after_start() -> None:
    """A full search for garbage holds every thread, so what stays for good is left out of it."""
    modules = len(sys.modules)

    def keep_libraries(phase: str, info: dict[str, int]) -> None:
        nonlocal modules
        if phase == "stop" and info["generation"] > 0 and len(sys.modules) > modules + _A_LIBRARY:
            modules = len(sys.modules)
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(keep_libraries)
    gc.enable()


async def return_memory(busy: Callable[[], bool]) -> None:
    """Freed pictures leave holes in the heap, which glibc keeps until it is asked to give them back."""
    while trim := _glibc("malloc_trim"):
        await asyncio.sleep(_TRIM_SECONDS)
        if busy():
            await asyncio.to_thread(trim, 0)


def _glibc(name: str) -> Callable[..., int] | None:
    return getattr(ctypes.CDLL(None), name, None) if sys.platform == "linux" else None
