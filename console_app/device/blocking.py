"""Runs a blocking network call where it cannot hold up the event loop, or the program's exit."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


async def in_thread(call: Callable[[], T]) -> T:
    """Unlike `asyncio.to_thread`, a call that is abandoned is not waited for at exit."""
    return await asyncio.wrap_future(start_thread(call))


def start_thread(call: Callable[[], T]) -> Future[T]:
    result: Future[T] = Future()

    def work() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(call())
            except BaseException as error:
                result.set_exception(error)

    threading.Thread(target=work, name="tapdeck-io", daemon=True).start()
    return result
