"""Serves adb's file transfer service from a dict of files."""

import stat
import struct
import time

REQUEST = struct.Struct("<4sI")
CHUNK = 64 * 1024
WRITABLE = ("/data/local/tmp", "/sdcard", "/storage/emulated/0")


def writable(path):
    return path.startswith(tuple(f"{folder}/" for folder in WRITABLE))


async def serve_sync(files, stream):
    while True:
        verb, length = REQUEST.unpack(await stream.reader.readexactly(REQUEST.size))
        path = (await stream.reader.readexactly(length)).decode()
        if verb == b"QUIT":
            return
        if verb == b"STAT":
            stream.write(b"STAT" + struct.pack("<III", *_status(files, path)))
        elif verb == b"SEND":
            path, content = path.rpartition(",")[0], await _upload(stream.reader)
            if not writable(path):
                _fail(stream, "couldn't create file: Permission denied")
                return
            files[path] = content
            stream.write(REQUEST.pack(b"OKAY", 0))
        elif verb == b"RECV" and path in files:
            chunks = (files[path][start : start + CHUNK] for start in range(0, len(files[path]), CHUNK))
            stream.write(b"".join(REQUEST.pack(b"DATA", len(chunk)) + chunk for chunk in chunks))
            stream.write(REQUEST.pack(b"DONE", 0))
        else:
            _fail(stream, "open failed: No such file or directory" if verb == b"RECV" else "unknown command")
            return


def _status(files, path):
    if path in files:
        return stat.S_IFREG | 0o644, len(files[path]), int(time.time())
    if path.rstrip("/") in WRITABLE:
        return stat.S_IFDIR | 0o771, 4096, int(time.time())
    return 0, 0, 0


async def _upload(reader):
    content = bytearray()
    while True:
        verb, length = REQUEST.unpack(await reader.readexactly(REQUEST.size))
        if verb == b"DONE":
            return bytes(content)
        content += await reader.readexactly(length)


def _fail(stream, reason):
    stream.write(REQUEST.pack(b"FAIL", len(reason)) + reason.encode())
