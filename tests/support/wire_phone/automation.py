"""The two readers of the tree, uiautomator2's server and `uiautomator dump`, which exclude each other."""

import asyncio
import json
import re
from contextlib import contextmanager
from functools import partial

from .nodes import box_of
from .shell import NotUnderstood
from .sync import writable
from .xiaomi import grumble

U2_PID = 9471
ALREADY_REGISTERED = (
    "java.lang.IllegalStateException: UiAutomationService "
    "android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@5deffd5already registered!"
)


def _taken(phone):
    return phone.habits.ui_automation_taken or phone.automation_client is not None


@contextmanager
def _registered(phone, client):
    phone.automation_client = client
    try:
        yield
    finally:
        phone.automation_client = None


async def _read_tree(phone, seconds, all_windows, *, stock=False):
    await asyncio.sleep(seconds / 2)
    xml = phone.display.dump(all_windows, stock=stock)
    await asyncio.sleep(seconds / 2)
    return xml


async def uiautomator(process, *args):
    phone = process.phone
    if args[:1] != ("dump",):
        raise NotUnderstood
    path = next((arg for arg in args[1:] if not arg.startswith("-")), "/sdcard/window_dump.xml")
    grumble(process)
    if _taken(phone):
        return process.fail(f"{ALREADY_REGISTERED}\nKilled", 137)
    with _registered(phone, "dump"):
        if phone.habits.dump_not_idle:
            await asyncio.sleep(phone.habits.dump_seconds)
            # It exits with 0 and leaves an earlier dump in place.
            return process.fail("ERROR: could not get idle state.", 0)
        xml = await _read_tree(phone, phone.habits.dump_seconds, all_windows=False, stock=True)
    if path in ("/dev/tty", "/dev/stdout"):
        process.stdout(xml.encode())
    elif writable(path):
        phone.files[path] = xml.encode()
    # The misspelling is Android's.
    process.print(f"UI hierchary dumped to: {path}")
    return grumble(process)


async def u2_main(process, *args):
    phone = process.phone
    grumble(process)
    if phone.habits.no_u2:
        return process.fail("Aborted", 134)
    process.print("[server] INFO: [UiAutomator2Server] Starting Server")
    if _taken(phone):
        return process.fail(ALREADY_REGISTERED)
    # Main.java reads -p with commons-cli, which passes over any other word.
    serving = asyncio.ensure_future(_serve_u2(process, f"tcp:{args[1] if args[:1] == ('-p',) else 9008}"))
    phone.u2_process = (" ".join(["app_process / com.wetest.uia2.Main", *args]), serving)
    return await (asyncio.shield(serving) if phone.habits.u2_outlives_shell else serving)


def pgrep(process, *args):
    """toybox's: with -f, a regular expression is searched for in each command line."""
    if len(args) != 2 or args[0] != "-f":
        raise NotUnderstood
    line, serving = process.phone.u2_process or ("", None)
    if not serving or serving.done() or not re.search(args[1], line):
        return 1
    return process.print(str(U2_PID))


async def kill(process, *args):
    if args != ("-9", str(U2_PID)):
        raise NotUnderstood
    await end_u2(process.phone)


async def end_u2(phone):
    if phone.u2_process:
        phone.u2_process[1].cancel()
        await asyncio.wait([phone.u2_process[1]])


async def _serve_u2(process, address):
    phone = process.phone
    clients = []
    with _registered(phone, "u2"):
        # The server prints the event's list of texts, and leaves toasts out of its dump.
        phone.toast_listener = lambda text: process.print(
            f"[server] INFO: detect toast:[{_toast_texts(phone, text)}]"
        )
        heard = set(_toasts(phone))
        phone.listeners[address] = partial(_serve_http, phone, clients)
        try:
            while not phone.habits.no_u2:
                await asyncio.sleep(0.05)
                for toast in _toasts(phone):
                    if toast not in heard:
                        heard.add(toast)
                        phone.toast_listener(toast.text)
        finally:
            phone.toast_listener = None
            del phone.listeners[address]
            for stream in clients:
                stream.close()
    return process.fail("Killed", 137)


def _toast_texts(phone, text):
    """From Android 12 a toast has the app's icon, whose description is the app's name."""
    name = dict(phone.screens.apps()).get(phone.screens.foreground)
    return f"{text}, {name}" if name and phone.habits.sdk >= 31 and not phone.habits.custom_toasts else text


def _find_all(phone, selector):
    """AutomatorServiceImpl.objInfoOfAllInstances. Its texts go out as JSON, with nothing stripped."""
    key, name = {0x04: ("textMatches", "text"), 0x100: ("descriptionMatches", "content-desc")}[
        selector["mask"]
    ]
    pattern = re.sub(r"\\x\{(\w+)\}", lambda code: chr(int(code[1], 16)), selector[key])
    found = []
    for node in phone.display.nodes():
        if re.fullmatch(pattern, node.get(name, "")):
            box = dict(zip(("left", "top", "right", "bottom"), box_of(node), strict=True))
            texts = {"text": node.get("text", ""), "contentDescription": node.get("content-desc", "")}
            found.append({"bounds": box, "visibleBounds": box, "className": node.get("class"), **texts})
    return found


def _toasts(phone):
    return phone.screens.toasts.recent() if hasattr(phone.screens, "toasts") else []


async def _serve_http(phone, clients, stream):
    clients.append(stream)
    try:
        headers = {}
        while headers.get("connection") != "close":
            request, *lines = (await stream.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {name: value.strip() for name, _, value in (x.lower().partition(":") for x in lines)}
            body = await stream.reader.readexactly(int(headers.get("content-length", 0)))
            match request.split()[:2]:
                case "GET", "/ping":
                    status, kind, reply = "200 OK", "text/plain", b"pong"
                case "POST", "/jsonrpc/0":
                    status, kind, reply = "200 OK", "application/json", await _call(phone, json.loads(body))
                case _:
                    status, kind, reply = "404 Not Found", "text/plain", b"Not Found"
            head = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {len(reply)}\r\n\r\n"
            stream.write(head.encode() + reply)
    finally:
        clients.remove(stream)


async def _call(phone, request):
    match request.get("method"), request.get("params"):
        case "dumpWindowHierarchy", _ if phone.habits.failing_dumps > 0:
            phone.habits.failing_dumps -= 1
            outcome = {"error": {"code": -32001, "message": "java.lang.NullPointerException", "data": ""}}
        case "objInfoOfAllInstances", [{"mask": 0x04 | 0x100} as selector]:
            outcome = {"result": _find_all(phone, selector)}
        case "dumpWindowHierarchy", [bool(), *rest]:
            # The dumper logs each hidden view in full.
            skipped = f"Skipping invisible child: packageName: {phone.screens.foreground}; text: Hidden"
            phone.log.write("AccessibilityNodeInfoDumper", skipped, pid=U2_PID)
            active_only = rest[1:] == [True]
            outcome = {"result": await _read_tree(phone, phone.habits.tree_seconds, not active_only)}
        case "setClipboard", [_, str() as text]:
            if not phone.habits.stale_clipboard:
                phone.clipboard = text
            outcome = {"result": None}
        case "pressKeyCode", [int() as keycode, int() as meta]:
            phone.dispatcher.key(keycode, ctrl=bool(meta & 0x1000))
            outcome = {"result": True}
        case "getClipboard", []:
            outcome = {"result": phone.clipboard or None}
        case method, params:
            phone.unknown.append(f"jsonrpc {method} {params}")
            outcome = {"error": {"code": -32601, "message": "method not found"}}
    return json.dumps({"jsonrpc": "2.0", "id": request.get("id"), **outcome}, ensure_ascii=False).encode()
