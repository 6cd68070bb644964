"""A screenshot for the operator to keep, with every secret that this process knows painted out."""

import asyncio
import io

from console_app.clock import Clock
from console_app.device.base import Device
from console_app.errors import ActionFailed
from console_app.screen import ocr
from console_app.screen.ocr_tree import unread_regions
from console_app.session.observation import observe
from console_app.session.redaction import Redactor
from console_app.session.secrets import known_secrets
from tapdeck_agents.language import tr


async def take_screenshot(device: Device, clock: Clock, running: Redactor | None = None) -> bytes:
    """As PNG. `running` is that of the session on the phone, which knows where its secrets went."""
    redactor = known_secrets().mask
    if redactor.active:
        if running:
            redactor.fields, redactor.pasted_at = list(running.fields), running.pasted_at
        seen = await observe(device, clock, redactor)
        unsure = seen.exposure.unsure or (seen.tree is None and not seen.words.pending)
        unreadable = await asyncio.to_thread(ocr.problem) if unread_regions(seen.tree) else ""
        if unsure or unreadable:
            raise ActionFailed(
                tr(
                    "No screenshot was saved, because a secret may be on this screen and Tapdeck cannot tell "
                    "where. Try again when the screen is still, or on another screen."
                )
            )
        frame = await asyncio.to_thread(seen.redacted)
    else:
        frame = await device.screenshot()
    file = io.BytesIO()
    await asyncio.to_thread(lambda: frame.picture().save(file, "PNG"))
    return file.getvalue()
