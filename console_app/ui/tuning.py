"""Sets the interpreter up for a program that must answer within a frame, and may run for days."""

import ctypes
import gc
import sys

#: More new modules than this means that a library has been loaded.
_A_LIBRARY = 30
_M_ARENA_MAX = -8


def before_start() -> None:
    """Before any thread starts."""
    gc.disable()  # Starting makes little garbage, and looking for it takes a tenth of the time.
    # The video's threads need the interpreter several times a frame, and by default wait 5 ms each time.
    sys.setswitchinterval(0.001)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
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
