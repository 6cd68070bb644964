"""Android's code for each key that a device can press."""

KEYCODES = {
    "home": 3, "back": 4, "up": 19, "down": 20, "left": 21, "right": 22, "tab": 61, "enter": 66,
    "backspace": 67, "menu": 82, "delete": 112, "recents": 187,
    "lock": 276, "power": 26, "escape": 111, "volume up": 24, "volume down": 25, "mute": 164,
    "camera": 27,
    "remote dpad up": 19, "remote dpad down": 20, "remote dpad left": 21, "remote dpad right": 22,
    "remote dpad center": 23, "remote media play pause": 85, "remote media stop": 86,
    "remote media next": 87, "remote media previous": 88, "remote media rewind": 89,
    "remote media fast forward": 90, "remote system navigation up": 280,
    "remote system navigation down": 281, "remote button a": 96, "remote button b": 97, "remote menu": 82,
    "tv input": 178, "tv input hdmi 1": 243, "tv input hdmi 2": 244, "tv input hdmi 3": 245,
}  # fmt: skip

#: For shortcuts. Ctrl+V pastes in more apps than the Paste key, which Flutter does not bind.
KEY_A, KEY_V = 29, 50
KEY_CTRL = 113
#: META_CTRL_ON and META_CTRL_LEFT_ON.
META_CTRL = 0x3000
