"""A suite on four phones in the real window: how long the GUI thread is held, and what is painted."""

import asyncio
import contextlib
from collections import Counter
from unittest.mock import patch

from console_app.ui.phone.canvas import Canvas
from console_app.ui.state.suites import SuitePlan
from tests.measurements.speed.driving import case
from tests.measurements.speed.figures import Figure, at_most
from tests.measurements.speed.phone import ring
from tests.measurements.speed.windowed import heartbeat, in_qt, operating
from tests.support.rig import until

STEPS = 24
#: The taps on each phone for which one page is in sight.
SHARE = 6


def measure(setup):
    with contextlib.ExitStack() as stack:
        phones = [stack.enter_context(ring(setup)) for _ in range(4)]
        yield from in_qt(_watch(phones, case(phones[0], STEPS, setup.scratch)))


async def _watch(phones, flow):
    painted, scaled, paint, take = Counter(), Counter(), Canvas.paintEvent, Canvas._take

    def counting(counter, method):
        return lambda canvas, *event: (counter.update([canvas]), method(canvas, *event))[1]

    figures, hidden, shown = [], 0, 0
    with (
        patch.object(Canvas, "paintEvent", counting(painted, paint)),
        patch.object(Canvas, "_take", counting(scaled, take)),
    ):
        async with operating(phones[0]) as operator:
            window, serials = operator.window, [phone.serial for phone in phones]
            live = [window.live.add(serial) for serial in serials]
            await until(lambda: all(runs.phones.device for runs in live), 60)
            pages = {
                "Operate": window.top.views.buttons[0].click,
                "the overview": window.show_overview,
                "Suites": window.top.views.buttons[6].click,
            }
            for open_page in pages.values():
                open_page()
            running = window.suites.suites.start(SuitePlan(flow, serials, on_each=True))
            await until(lambda: all(_step(runs) for runs in live), 60)
            for turn, (name, open_page) in enumerate(pages.items(), 1):
                open_page()
                await asyncio.sleep(0.3)  # A picture that was being scaled may still arrive.
                painted.clear()
                scaled.clear()
                with heartbeat() as gaps:
                    await until(lambda turn=turn: _step(live[0]) > turn * SHARE, 120)
                assert all(runs.progress.running for runs in live), "a phone was not running"
                hidden += sum(n for canvas, n in (painted + scaled).items() if not canvas.isVisible())
                shown += sum(n for canvas, n in painted.items() if canvas.isVisible())
                figures.append(
                    at_most(f"Four live phones: longest hold in {name}", max(gaps) * 1000, 50, "{:.0f} ms")
                )
            await running
            assert live[0].suite.status == "passed", live[0].suite
    measured = f"{hidden} (against {shown} painted in sight)"
    return [
        *figures,
        Figure("Frames scaled or painted out of sight", measured, "0", not hidden and shown > 0),
    ]


def _step(runs):
    return len(runs.session.log.steps) if runs.session else 0
