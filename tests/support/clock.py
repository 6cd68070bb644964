"""A clock that jumps ahead, so that waits cost no time."""

import asyncio

from console_app.clock import Clock


class FastClock(Clock):
    def __init__(self):
        self.time = 0.0

    def now(self):
        return self.time

    async def sleep(self, seconds):
        until = self.time + seconds
        await asyncio.sleep(0)
        self.time = max(self.time, until)
