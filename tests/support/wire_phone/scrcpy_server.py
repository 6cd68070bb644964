"""The life of a scrcpy server process, after upstream's Server.java, DesktopConnection and CleanUp."""

import asyncio
from contextlib import ExitStack

from .identity import MODEL, PROPERTIES, RELEASE
from .scrcpy_control import Controller
from .scrcpy_options import LOG_LEVELS, Options
from .video import Video
from .xiaomi import grumble

STAY_ON = "stay_on_while_plugged_in"
ANY_CHARGER = "7"
NAME_COLUMN = 30


async def main(process, *args):
    phone = process.phone
    grumble(process)
    try:
        options = Options(phone.habits.scrcpy_version, args)
    except ValueError as error:
        # This comes before the clean-up starts, so the file stays.
        trace = f"java.lang.IllegalArgumentException: {error}\n\tat com.genymobile.scrcpy.Options.parse"
        return process.fail(f"[server] ERROR: {error}\n{trace}")
    phone.scrcpy_options = options.given
    server = Server(process, options)
    for key in options.unknown:
        process.print(f"[server] WARN: Unknown server option: {key}")
    maker, brand = PROPERTIES["ro.product.manufacturer"], PROPERTIES["ro.product.brand"]
    server.log("INFO", f"Device: [{maker}] {brand} {MODEL} (Android {RELEASE})")
    if options.on("cleanup"):
        del phone.files[process.env["CLASSPATH"]]
    if options.on("list_apps"):
        server.log("INFO", "Processing Android apps... (this may take some time)")
        server.log("INFO", _app_list(phone.screens.apps()))
        return 0
    return await server.run()


def _app_list(apps):
    lines = ["List of apps:"]
    rows = sorted((not package.startswith("com.android."), name, package) for package, name in apps)
    for installed, name, package in rows:
        # Java measures a string in UTF-16 units.
        padding = NAME_COLUMN - len(name.encode("utf-16-le")) // 2
        gap = " " * padding if padding > 0 else "\n   " + " " * NAME_COLUMN
        lines.append(f" {'-' if installed else '*'} {name}{gap} {package}")
    return "\n".join(lines)


class Server:
    def __init__(self, process, options):
        self.phone, self.options = process.phone, options
        self.video = None
        self._process = process
        self._link = process.stream.link
        self._sockets = {}
        self._killed = False

    def log(self, level, message):
        if LOG_LEVELS.index(level) >= LOG_LEVELS.index(self.options.log_level):
            self._process.print(f"[server] {level}: {message}")

    def send_on_video(self, data):
        self._sockets["video"].write(data)

    def kill(self):
        self._killed = True
        self._job.cancel()

    async def run(self):
        with ExitStack() as on_exit:
            self.phone.scrcpy_servers.append(self)
            on_exit.callback(self.phone.scrcpy_servers.remove, self)
            # The real clean-up is a process of its own, so it also runs after a kill or a pulled cable.
            if self.options.on("cleanup") and self.options.on("stay_awake"):
                before = self.phone.settings.get(STAY_ON, "null")
                self.phone.settings[STAY_ON] = ANY_CHARGER
                if before.isdigit() and before != ANY_CHARGER:
                    on_exit.callback(self.phone.settings.update, {STAY_ON: before})
            self._job = self._link.spawn(self._mirror(on_exit))
            on_exit.callback(self._job.cancel)
            await asyncio.wait([self._job])
        return self._process.fail("Killed", 137) if self._killed else 0

    async def _mirror(self, on_exit):
        options, sockets = self.options, self._sockets
        on_exit.callback(lambda: [stream.close() for stream in sockets.values()])
        kinds = [kind for kind in ("video", "audio", "control") if options.on(kind)]
        if options.on("tunnel_forward") and options.socket in self.phone.listeners:
            self.log("ERROR", "Address already in use\njava.io.IOException: Address already in use")
            return
        try:
            await (self._accept(kinds) if options.on("tunnel_forward") else self._dial(kinds))
        except ConnectionRefusedError:
            self.log("ERROR", "Connection refused\njava.io.IOException: Connection refused")
            return
        if kinds and options.on("send_device_meta"):
            sockets[kinds[0]].write(MODEL.encode().ljust(64, b"\0"))
        if "audio" in sockets:
            # The codec id 0 tells the client to carry on without sound.
            sockets["audio"].write(bytes(4))
        workers = []
        if "video" in sockets:
            self.video = Video(self.phone, options, sockets["video"])
            workers.append(self._link.spawn(self.video.run()))
        if "control" in sockets:
            workers.append(self._link.spawn(Controller(self, sockets["control"]).run()))
        for worker in workers:
            on_exit.callback(worker.cancel)
        if workers:
            await asyncio.wait(workers, return_when=asyncio.FIRST_COMPLETED)

    async def _dial(self, kinds):
        for kind in kinds:
            self._sockets[kind] = await self._link.dial(self.options.socket)

    async def _accept(self, kinds):
        arrivals = asyncio.Queue()

        async def arrive(stream):
            arrivals.put_nowait(stream)
            await stream.closed.wait()

        self.phone.listeners[self.options.socket] = arrive
        try:
            for kind in kinds:
                self._sockets[kind] = await arrivals.get()
                if kind == kinds[0] and self.options.on("send_dummy_byte"):
                    self._sockets[kind].write(b"\0")
        finally:
            del self.phone.listeners[self.options.socket]
