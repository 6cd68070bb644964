"""The wire phone as a test sees it: its state, its controls and the thread it runs in."""

import asyncio
import threading
from functools import partial

from .activities import Activities
from .app_commands import tell_screens
from .app_errors import AppErrors, Bug
from .automation import end_u2
from .dispatcher import Dispatcher
from .display import Display
from .habits import Habits
from .identity import INPUT_METHOD
from .lock_screen import LockScreen
from .logcat import Log
from .nodes import centre
from .programs import PROGRAMS
from .services import Services
from .shell import serve_shell
from .sync import serve_sync
from .transport import Link

HOST = "127.0.0.1"
PATIENCE = 20


class WirePhone:
    def __init__(self, screens, habits=None):
        self.screens = screens
        self.habits = habits or Habits()
        #: Everything that Android was given, in screen pixels.
        self.inputs = []
        #: Touches that neither moved nor were held.
        self.taps = []
        self.commands = []
        #: What was done to apps: ("stop" | "kill" | "clear", package), ("grant" | "revoke", package, name),
        #: ("appops", package, operation, mode), ("link", url, browser or "") and ("install", the bytes).
        self.managed = []
        #: The runtime permissions that each package holds.
        self.granted = {}
        #: Installed, with no screens here. Each takes web links.
        self.other_packages = ["com.android.chrome"]
        self.log = Log()
        self.app_errors = AppErrors(self)
        #: Told of each toast, while it is the UiAutomation client.
        self.toast_listener = None
        self.unknown = []
        self.files = {}
        self.settings = {"stay_on_while_plugged_in": "0", "default_input_method": INPUT_METHOD}
        self.services = Services()
        self.clipboard = ""
        self.scrcpy_options = {}

        self.scrcpy_servers = []
        self.automation_client = None
        #: The command line and the task of uiautomator2's server.
        self.u2_process = None
        #: The phone's listening sockets, by adb's name for them.
        self.listeners = {}
        #: Errors in the phone itself, raised on exit so that they are not taken for the client's.
        self.faults = []
        self.activities = Activities(self)
        self.display = Display(self)
        self.dispatcher = Dispatcher(self)
        self._links = {}
        self._attached = True

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="wire-phone", daemon=True)
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._serve, HOST, 0))
        self.port = self._server.sockets[0].getsockname()[1]
        self.serial = f"{HOST}:{self.port}"
        return self

    def __exit__(self, *_):
        try:
            self.switch_off()
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
        if self.faults:
            raise ExceptionGroup("the wire phone itself failed", self.faults)

    def switch_off(self):
        self._run(self._call(self._server.close))
        self._run(end_u2(self))
        self.drop()

    @property
    def finger_down(self):
        return self.dispatcher.finger_down

    @property
    def scrcpy_running(self):
        return bool(self.scrcpy_servers)

    @property
    def u2_running(self):
        return self.automation_client == "u2"

    def key_point(self, key):
        """The centre of a key: a letter, "Space", "Delete" or "Enter"."""
        return centre(self.display.keyboard.keys[key])

    def rotate(self):
        self._run(self._call(self.display.rotate))

    def lock(self):
        """Put the lock screen over the apps."""
        self.habits.locked, self.screens = True, LockScreen(self.screens)

    def unlock(self):
        self.habits.locked, self.screens = False, self.screens.behind

    def garble_video(self, data):
        """Put these bytes between two packets of the stream."""
        self._run(self._call(lambda: self.scrcpy_servers[-1].send_on_video(data)))

    def toast(self, text):
        """Announced to accessibility, and not drawn."""
        self._run(self._call(lambda: self.toast_listener and self.toast_listener(text)))

    def crash(self, package, exception="java.lang.IllegalStateException: The cart is gone", *, native=False):
        """The app dies, and leaves the screen."""
        if native:
            self.log.native_crash(package)
        else:
            self.log.java_crash(package, exception)
        self._run(self._call(partial(tell_screens, self, "stop", package)))

    def crash_on_tap(self, control, kind="java", *, process="", seconds=0, times=1):
        """The app fails so long after the control with this name is tapped: "java", "native" or "anr"."""
        self.app_errors.bugs.append(Bug(control, kind, process, seconds, times))

    def anr(self, package):
        self.log.anr(package)

    def kill_scrcpy(self):
        self._run(self._kill_scrcpy())

    def drop(self):
        """Pull the cable. adb lists the phone as offline until it is plugged in again."""
        self._attached = False
        self._run(self._cut_links())

    def attach(self):
        self._attached = True

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    async def _call(self, function):
        function()

    async def _kill_scrcpy(self):
        victims = set(self.scrcpy_servers)
        for server in victims:
            server.kill()
        while victims.intersection(self.scrcpy_servers):
            await asyncio.sleep(0.001)

    async def _cut_links(self):
        for link in self._links:
            link.cut()
        await asyncio.gather(*self._links.values())

    async def _serve(self, reader, writer):
        link = Link(self, self._find_service, reader, writer)
        if not self._attached:
            link.cut()
            return
        self._links[link] = asyncio.current_task()
        try:
            await link.serve()
        finally:
            del self._links[link]

    def _find_service(self, name):
        match name.partition(":"):
            case "shell" | "exec", _, line:
                return partial(serve_shell, self, PROGRAMS, line)
            case "sync", _, _:
                return partial(serve_sync, self.files)
            case "reverse", _, request:
                return partial(_serve_reverse, request)
            case "localabstract" | "tcp", _, _:
                return self.listeners.get(name)
        self.unknown.append(name)
        return None


async def _serve_reverse(request, stream):
    verb, _, ends = request.partition(":")
    on_phone, _, on_desktop = ends.removeprefix("norebind:").partition(";")
    if verb == "forward":
        stream.link.tunnels[on_phone] = on_desktop
    elif verb != "killforward" or not stream.link.tunnels.pop(on_phone, None):
        reason = f"listener '{on_phone}' not found"
        stream.write(f"FAIL{len(reason):04x}{reason}".encode())
        return
    stream.write(b"OKAY")
