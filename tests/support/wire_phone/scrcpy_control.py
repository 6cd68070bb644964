"""Reads and obeys scrcpy's control messages, after upstream's ControlMessageReader and Controller."""

import math
import struct
import time

from .dispatcher import KEYCODES, REFUSAL, typeable

PHASES = {0: "down", 1: "up", 2: "move", 3: "cancel"}
META_SHIFT, META_CTRL = 0x1, 0x1000
SCROLL_NOTCH = 2048
REFUSAL_LOG_SECONDS = 3
#: Each type's handler, fixed fields, and the length prefix of each byte string that follows them.
MESSAGES = {
    0: ("key", "Biii", ""),
    1: ("text", "", "I"),
    2: ("touch", "BqiiHHHii", ""),
    3: ("scroll", "iiHHhhi", ""),
    4: ("back", "B", ""),
    5: (None, "", ""),
    6: (None, "", ""),
    7: (None, "", ""),
    8: ("get_clipboard", "B", ""),
    9: ("set_clipboard", "Q?", "I"),
    10: (None, "?", ""),
    11: ("rotate", "", ""),
    12: (None, "HHH", "BH"),
    13: (None, "H", "H"),
    14: (None, "H", ""),
    15: (None, "", ""),
    16: ("start_app", "", "B"),
    17: ("reset_video", "", ""),
}
#: Type 22 scans a file. The other types new in 4.x end a session that mirrors the real display.
MESSAGES_4 = MESSAGES | {22: (None, "", "I")}


class Controller:
    def __init__(self, server, stream):
        self._server, self._stream = server, stream
        self._phone, self._log = server.phone, server.log
        self._keys_down = set()
        self._refused_at = -math.inf

    async def run(self):
        messages = MESSAGES_4 if self._server.options.modern else MESSAGES
        while True:
            (kind,) = await self._read("B")
            if kind not in messages:
                title = "Control protocol error" if self._server.options.modern else "Controller error"
                cause = f"com.genymobile.scrcpy.control.ControlProtocolException: Unknown event type: {kind}"
                self._log("ERROR", f"{title}\n{cause}")
                return
            handler, layout, prefixes = messages[kind]
            fields = list(await self._read(layout))
            for prefix in prefixes:
                (length,) = await self._read(prefix)
                fields.append((await self._stream.reader.readexactly(length)).decode(errors="replace"))
            if handler:
                getattr(self, f"_{handler}")(*fields)

    async def _read(self, layout):
        layout = struct.Struct(f">{layout}")
        return layout.unpack(await self._stream.reader.readexactly(layout.size))

    def _key(self, action, keycode, _repeat=0, meta=0):
        # A key counts on its release, so that a client which forgets either half is found out.
        if not self._allowed():
            return
        if action == 0:
            self._keys_down.add(keycode)
        elif keycode in self._keys_down:
            self._keys_down.remove(keycode)
            self._phone.dispatcher.key(keycode, ctrl=bool(meta & META_CTRL), shift=bool(meta & META_SHIFT))

    def _back(self, action):
        self._key(action, KEYCODES["BACK"])

    def _text(self, text):
        typed = ""
        for character in text:
            if typeable(character) and self._allowed():
                typed += character
            else:
                for (unit,) in struct.iter_unpack(">H", character.encode("utf-16-be")):
                    self._log("WARN", f"Could not inject char u+{unit:04x}")
        if typed:
            self._phone.dispatcher.type(typed)

    def _touch(self, action, _pointer, x, y, width, height, *_):
        if (point := self._on_screen(x, y, width, height)) and self._allowed() and action in PHASES:
            self._phone.dispatcher.touch(PHASES[action], *point)

    def _scroll(self, x, y, width, height, right, up, _buttons):
        if (point := self._on_screen(x, y, width, height)) and self._allowed():
            notches = (16.0 if amount == 0x7FFF else amount / SCROLL_NOTCH for amount in (right, up))
            self._phone.dispatcher.scroll(*point, *notches)

    def _get_clipboard(self, _copy_key):
        if self._phone.clipboard and not self._server.options.on("clipboard_autosync"):
            text = self._phone.clipboard.encode()
            self._stream.write(struct.pack(">BI", 0, len(text)) + text)

    def _set_clipboard(self, sequence, paste, text):
        if text != self._phone.clipboard:
            if not self._phone.habits.stale_clipboard:
                self._phone.clipboard = text
            # Android does not tell the server that it ignored the call.
            self._log("INFO", "Device clipboard set")
        if paste and self._allowed():
            self._phone.dispatcher.key(KEYCODES["PASTE"])
        if sequence:
            self._stream.write(struct.pack(">BQ", 1, sequence))

    def _rotate(self):
        self._phone.display.rotate()

    def _start_app(self, name):
        name, apps = name.removeprefix("+"), self._phone.screens.apps()
        if name.startswith("?"):
            name, key = name[1:], "name"
            found = [app for app in apps if app[1].lower().startswith(name.lower())]
        else:
            key, found = "package", [app for app in apps if app[0] == name]
        if len(found) == 1:
            package, label = found[0]
            self._log("INFO", f'Starting app "{label}" [{package}] on display 0...')
            self._phone.dispatcher.launch(package)
        else:
            self._log("WARN", f'No {"unique " if found else ""}app found for {key} "{name}"')

    def _reset_video(self):
        if self._server.video:
            self._log("INFO", "Video capture reset")
            self._server.video.reset()

    def _on_screen(self, x, y, width, height):
        if not self._server.video:
            return x, y
        if (width, height) != (current := self._server.video.size()):
            sizes = f"{width}x{height} (current size is {current[0]}x{current[1]})"
            self._log("VERBOSE", f"Ignore positional event generated for size {sizes}")
            return None
        screen_width, screen_height = self._phone.display.size
        return x * screen_width // width, y * screen_height // height

    def _allowed(self):
        refused = self._phone.habits.input_refused
        if refused and time.monotonic() - self._refused_at >= REFUSAL_LOG_SECONDS:
            self._refused_at = time.monotonic()
            self._log("ERROR", REFUSAL)
            self._log(
                "ERROR",
                'Make sure you have enabled "USB debugging (Security Settings)" '
                "and then rebooted your device.",
            )
        return not refused
