"""Takes a picture of the screen with the stock `screencap` command."""

import asyncio

from console_app.config.pictures import BAD_PICTURE, load_picture
from console_app.device.adb import Adb
from console_app.device.frames import StillFrame
from console_app.errors import CouldNotRun
from tapdeck_agents.language import tr


class NoPicture(CouldNotRun):
    """The phone is there, but gave no picture. One is never made up in its place."""


async def screencap(adb: Adb) -> StillFrame:
    data = await adb.output("screencap -p", timeout=20)
    try:
        return await asyncio.to_thread(_decode, data)
    except BAD_PICTURE as error:
        await adb.to_the_end("true")  # A picture also ends early when the cable is pulled.
        raise NoPicture(
            tr(
                "The phone gave no picture of its screen. The app in front may forbid capture, as banks and "
                "password pages do: get past it on the phone itself."
            )
        ) from error


def _decode(data: bytes) -> StillFrame:
    data = data[max(0, data.find(b"\x89PNG")) :]  # Warnings may come first.
    if data.startswith(b"\x89PNG\r\r\n"):
        data = data.replace(b"\r\n", b"\n")  # Before Android 7, the shell rewrites line ends.
    return StillFrame(load_picture(data))
