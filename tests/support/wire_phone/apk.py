"""Makes the smallest file that passes for an APK: a zip with a compiled manifest."""

import struct
import zipfile

NONE = 0xFFFFFFFF
STRING = 0x03000008


def make_apk(path, package, *, utf8=False):
    strings = ["manifest", "versionName", "1.0", "package", package]
    if utf8:
        encoded = [bytes([len(text), len(text)]) + text.encode() + b"\0" for text in strings]
    else:
        encoded = [struct.pack("<H", len(text)) + text.encode("utf-16-le") + b"\0\0" for text in strings]
    offsets = b"".join(struct.pack("<I", len(b"".join(encoded[:n]))) for n in range(len(strings)))
    header = struct.pack("<5I", len(strings), 0, 0x100 if utf8 else 0, 28 + len(offsets), 0)
    pool = _chunk(0x0001, header, offsets + b"".join(encoded))
    attributes = b"".join(struct.pack("<5I", NONE, name, name + 1, STRING, name + 1) for name in (1, 3))
    line = struct.pack("<II", 1, NONE)
    start = _chunk(0x0102, line, struct.pack("<II6H", NONE, 0, 20, 20, 2, 0, 0, 0) + attributes)
    end = _chunk(0x0103, line, struct.pack("<II", NONE, 0))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("AndroidManifest.xml", _chunk(0x0003, b"", pool + start + end))
    return path


def _chunk(kind, header, body):
    body += bytes(-len(body) % 4)
    return struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body
