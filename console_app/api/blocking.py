"""Lets plain code wait for the asynchronous core, also where a loop is running already, as in a notebook."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from typing import Any, Self, TypeVar

T = TypeVar("T")


class LoopThread:
    """An event loop on a thread of its own. It goes on between calls, as a phone's video must."""

    def __init__(self) -> None:
        ready: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

        async def serve() -> None:
            ready.set_result((asyncio.get_running_loop(), closing := asyncio.Event()))
            await closing.wait()

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()), name="tapdeck-loop", daemon=True)
        self._thread.start()
        self._loop, self._closing = ready.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def closed(self) -> bool:
        return not self._thread.is_alive()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Ctrl+C cancels the work, and is raised once that has let go of the phone."""
        ended: Future[asyncio.Task[T]] = Future()
        tasks: list[asyncio.Task[T]] = []

        def start() -> None:
            tasks.append(asyncio.create_task(work))
            tasks[0].add_done_callback(ended.set_result)

        self._loop.call_soon_threadsafe(start)
        try:
            while not wait([ended], 0.2).done:  # On Windows, an endless wait would not hear Ctrl+C.
                pass
        except BaseException:
            self._loop.call_soon_threadsafe(lambda: tasks[0].cancel())
            ended.result()
            raise
        return ended.result().result()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()


def complete(work: Coroutine[Any, Any, T]) -> T:
    with LoopThread() as loop:
        return loop.run(work)
