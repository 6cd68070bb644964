"""The selftest's checks. Each imports what it tests, and says what it found or raises."""

import asyncio
import contextlib
import dis
import importlib
import io
import json
import os
import pkgutil
import subprocess
import sys
import threading
import zipfile
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler
from importlib import metadata, resources
from pathlib import Path
from socketserver import BaseRequestHandler, StreamRequestHandler, ThreadingTCPServer
from types import CodeType
from typing import Any

from console_app.cli.output import Output, Piece
from console_app.config.paths import home, resource
from console_app.errors import CouldNotRun

REPLY = "你好"


def empty_adb_server() -> contextlib.AbstractContextManager[int]:
    """Gives its port. A closed port would not do: adbutils would start a real server on it."""
    return _serving(_NoPhones)


def chat_endpoint() -> contextlib.AbstractContextManager[int]:
    """Gives its port. It answers REPLY to anything."""
    return _serving(_Chat)


class _NoPhones(StreamRequestHandler):
    def handle(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            request = self.rfile.read(int(self.rfile.read(4), 16))
            self.wfile.write(b"OKAY00040029" if request == b"host:version" else b"OKAY0000")


class _Chat(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        body = json.dumps({"choices": [{"message": {"content": REPLY}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def _serving(handler: type[BaseRequestHandler]) -> Iterator[int]:
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


_PACKAGES = ("console_app", "tapdeck_agents")
#: One starts the program, and the other needs pytest, which only its users have.
NOT_IMPORTED = ("console_app.__main__", "console_app.pytest_plugin")


def import_everything() -> str:
    ours = [name for package in _PACKAGES for name in _modules(package)]
    wanted: set[str] = set()
    for name in ours:
        # An installer holds no source, but it does hold the bytecode.
        loader: Any = sys.modules[name].__loader__
        wanted.update(_imported_by(loader.get_code(name)))
    # Parts of the standard library exist on one system only, and so does pywin32.
    wanted = {name for name in wanted if name.partition(".")[0] not in sys.stdlib_module_names}
    wanted = {name for name in wanted if sys.platform == "win32" or not name.startswith("win32")}
    for name in sorted(wanted):
        importlib.import_module(name)
    libraries = {name.partition(".")[0] for name in wanted} - set(_PACKAGES)
    return f"{len(ours)} modules and {len(libraries)} libraries"


def _modules(name: str) -> Iterator[str]:
    if name in NOT_IMPORTED:
        return
    module = importlib.import_module(name)
    yield name
    for inner in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
        yield from _modules(inner.name)


def _imported_by(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "IMPORT_NAME")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imported_by(constant)


_INSTRUCTION = 'open Notes; tap New note; type "milk 牛奶"; tap Save'
#: One red frame of 64 by 64. It is not encoded on the spot, because an LGPL FFmpeg has no encoder.
_RED_FRAME = bytes.fromhex(
    "000000016742c00ad9042684000003000400000300f23c4899200000000168cb8112c80000000165888404bc46280009"
    "1cc7000110d8e00026b52727275d75d75d75d75d75d780"
)


class _Kept(Output):
    """Holds a command's words back, for the message if it fails."""

    def __init__(self) -> None:
        super().__init__(as_json=False)
        self.said = ""

    def say(self, *pieces: Piece, end: str = "\n") -> None:
        self.said += "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces) + end


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise CouldNotRun(otherwise)


def _session() -> str:
    from console_app.api import run_instruction
    from console_app.cli.cases import save_case
    from console_app.cli.replay import Request, run_replay

    ran = run_instruction(_INSTRUCTION, device="practice", agent="literal")
    _require(ran.ok, f"The session ended as {ran.status}. {ran.message}")
    out, case, report = _Kept(), home() / "便签 note.yaml", home() / "report.html"
    asyncio.run(
        save_case(out, ran.session, case, clear_state=False, app="", checks=[], force=False, trial=False)
    )
    request = Request([ran.session, str(case)], ["practice"], html=report, junit=home() / "junit.xml")
    _require(asyncio.run(run_replay(out, request)) == 0, f"The replay did not pass. {out.said}")
    _require("data:image/webp" in report.read_text(encoding="utf-8"), "The report has no pictures.")
    return "ran on the practice phone, was saved as a case, and both replayed"


def _video() -> str:
    from console_app.device.scrcpy.decoder import Decoder

    frame = Decoder().decode(_RED_FRAME)
    if frame is None:
        raise CouldNotRun("The H.264 decoder gave no frame.")
    red, green, blue = frame.picture().crop((32, 32, 33, 33)).tobytes()
    _require(red > 200 and max(green, blue) < 50, f"A red frame was decoded as {red, green, blue}.")
    return "decoded H.264"


def _ocr() -> str:
    from PIL import Image, ImageDraw, ImageFont

    from console_app.screen import ocr

    _require(not ocr.problem(), f"No text can be read from a picture, because {ocr.problem()}.")
    picture, words = Image.new("RGB", (480, 160), "white"), "Order 4096"
    ImageDraw.Draw(picture).text((40, 50), words, "black", ImageFont.load_default(40))
    read = [line.text for line in ocr.TextReader().read(picture)]
    _require(read == [words], f"“{words}” was read as {read}.")
    return "read words from a picture"


def _javascript() -> str:
    from console_app.flows.script_engine import ScriptEngine
    from console_app.flows.script_globals import ScriptGlobals

    with chat_endpoint() as port, contextlib.closing(ScriptEngine(ScriptGlobals().answer)) as engine:
        source = "json(http.post(URL, {body: '{}'}).body).choices[0].message.content"
        said, _ = asyncio.run(engine.evaluate(source, {"URL": f"http://127.0.0.1:{port}"}))
    _require(said == REPLY, f"A script gave {said}.")
    return "ran a script that made a request"


def _files() -> str:
    from PIL import Image

    from console_app.config.files import read_file

    for kind in ("PNG", "JPEG", "WEBP"):
        encoded = io.BytesIO()
        Image.new("RGB", (8, 8)).save(encoded, kind)
        Image.open(encoded).load()
    words, path = "打开便签，新建一条笔记", home() / "text"
    for encoding in ("utf-8", "utf-16", "gbk"):
        path.write_bytes(words.encode(encoding))
        _require(read_file(path).text == words, f"Text in {encoding} was misread.")
    return "PNG, JPEG and WebP; UTF-8, UTF-16 and GBK"


def _endpoint() -> str:
    from tapdeck_agents.endpoint import Endpoint, EndpointSpec

    async def ask(port: int) -> str:
        endpoint = Endpoint(EndpointSpec(f"http://127.0.0.1:{port}/v1", "selftest", deadline=30))
        try:
            return (await endpoint.complete([{"role": "user", "content": "Hello"}])).text
        finally:
            await endpoint.close()

    with chat_endpoint() as port:
        _require(asyncio.run(ask(port)) == REPLY, "The reply was misread.")
    # The SDK wants it only behind a SOCKS proxy.
    __import__("socksio")
    return "the SDK sent a request to a stand-in on this computer"


def _keyring() -> str:
    # Loaded but not asked, because asking can put up a password prompt.
    backends = metadata.entry_points(group="keyring.backends")
    _require(backends, "No keyring backend is registered.")
    for backend in backends:
        backend.load()
    needs = {"win32": "win32ctypes.pywin32.win32cred", "darwin": "keyring.backends.macOS.api"}
    __import__(needs.get(sys.platform, "secretstorage"))
    return ", ".join(sorted(backends.names))


def _tree_server() -> str:
    jar = resources.files("uiautomator2").joinpath("assets/u2.jar").read_bytes()
    with zipfile.ZipFile(io.BytesIO(jar)) as archive:
        _require("classes.dex" in archive.namelist() and not archive.testzip(), "u2.jar is damaged.")
    return "u2.jar is whole"


def _adb() -> str:
    if bundle := getattr(sys, "_MEIPASS", None):
        inherited = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
        _require(bundle not in inherited, "Other programs would be started with Tapdeck's libraries.")
    folder = Path(str(resources.files("adbutils.binaries")))
    program = folder / ("adb.exe" if sys.platform == "win32" else "adb")
    if not program.is_file():
        return "not inside; phones need Android's platform-tools"
    # `version` speaks to no server.
    said = subprocess.run(
        [program, "version"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=30,
        check=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    version = ", ".join(said.stdout.decode(errors="replace").splitlines()[:2])
    _require(
        version.startswith("Android Debug Bridge"), f"adb did not give its version. It said {version!r}."
    )
    return version


def _scrcpy_server() -> str:
    from console_app.device.scrcpy.server_file import BUNDLED_FOLDER, bundled_server

    if server := bundled_server():
        return f"{server.version} is inside, with its official SHA-256"
    _require(not resource(BUNDLED_FOLDER).exists(), "The server inside does not have its official SHA-256.")
    return "not inside; it is fetched on first use"


def _window() -> str:
    from console_app.ui.selftest import check_window

    return check_window()


CHECKS: dict[str, Callable[[], str]] = {
    "imports": import_everything,
    "session": _session,
    "video": _video,
    "ocr": _ocr,
    "javascript": _javascript,
    "files": _files,
    "endpoint": _endpoint,
    "keyring": _keyring,
    "uiautomator2": _tree_server,
    "adb": _adb,
    "scrcpy server": _scrcpy_server,
    "window": _window,
}
