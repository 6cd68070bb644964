"""A stand-in for the android_world package, and a mocked emulator for the real one."""

STAND_IN = {
    "android_env/components/adb_controller.py": "class AdbController: pass",
    "android_world/task_metadata.json": '[{"task_name": "Count", "difficulty": "easy"}]',
    "android_world/env/adb_utils.py": "get_adb_activity = {'jotter': 'dev.tapdeck.notes/.Main'}.get",
    "android_world/env/env_launcher.py": """
import os
from android_env.components.adb_controller import AdbController

def note(*words):
    with open(os.environ["WORLD_LOG"], "a") as log:
        print(os.getpid(), *words, file=log)

class Env:
    interaction_cache, tree = "", "old"
    def reset(self, go_home): self.interaction_cache, self.tree = "", "new"
    def hide_automation_ui(self): self.tree = "old"
    def get_state(self): return self.tree

def load_and_setup_env(console_port, grpc_port, adb_path):
    note("connect", grpc_port, *AdbController().command_prefix()[1:])
    return Env()
""",
    "android_world/suite_utils.py": """
def create_suite(registry, n_task_combinations, seed):
    return {name: [kind(seed + n) for n in range(n_task_combinations)] for name, kind in registry.items()}
""",
    "android_world/registry.py": """
import os, time
from android_world.env.env_launcher import note

class Count:
    template, complexity, app_names, start_on_home_screen = "Say {n}", 0.2, ("jotter",), True
    def __init__(self, seed): self.n, self.goal = seed, f"Not yet worded at {time.time()}"
    def initialize_task(self, env): self.goal = self.template.format(n=self.n)
    def is_successful(self, env): return env.get_state() == "new" and env.interaction_cache == str(self.n)
    def tear_down(self, env): note("tear_down", type(self).__name__)

class Dies(Count):
    def is_successful(self, env): os._exit(7)

class Endless(Count):
    complexity = 0.1
    def is_successful(self, env): return 1.0

class Half(Count):
    def is_successful(self, env): return 0.5

class Raises(Count):
    def initialize_task(self, env): raise OSError("no database")

class TaskRegistry:
    def get_registry(self, family): return {k.__name__: k for k in (Count, Dies, Endless, Half, Raises)}
""",
}

#: The real controller, on android_env's real adb client. Android's settings are a folder of files, the UI
#: tree comes from the wire phone, and any other command prints nothing. There is no gRPC.
MOCKED_EMULATOR = {
    "sitecustomize.py": """
import os, pathlib, time
import dm_env
from android_env.components import adb_call_parser, adb_controller, config_classes
from android_world.env import android_world_controller as controller
from android_world.task_evals.information_retrieval import task_app_utils

SETTINGS = pathlib.Path(os.environ["WORLD_SETTINGS"])
time.sleep = lambda seconds: None
task_app_utils.setup_task_state = task_app_utils.clear_task_db = lambda *_: None  # There are no databases.

class Adb(adb_controller.AdbController):
    def execute_command(self, args, timeout=None, device_specific=True):
        match " ".join(args).split():
            case ["shell", "settings", "put", _, name, value]:
                (SETTINGS / name).write_text(value)
            case ["shell", "settings", "get", _, name]:
                return (SETTINGS / name).read_bytes() if (SETTINGS / name).exists() else b"0"
            case ["shell", "svc", name, state]:
                (SETTINGS / f"{name}_on").write_text(str(int(state == "enable")))
            case ["shell", "if", "[", test, path, *_]:
                return b"Exists" if test == "-d" and "snapshots" not in path else b"Does not exist"
            case ["shell", "am", "stack", "list", *_]:
                return b"visible=true topActivity=ComponentInfo{com.android.settings/.Settings}"
            case ["shell", "whoami"]:
                return b"root"
            case ["shell", "uiautomator" | "cat", *_] if args[-1].endswith("window_dump.xml"):
                return super().execute_command(args, timeout)
        return b""

class Env:
    def __init__(self):
        self.execute_adb_call = adb_call_parser.AdbCallParser(Adb(config_classes.AdbControllerConfig())).parse
    def reset(self, action=None):
        return dm_env.restart({"pixels": None})
    step = reset

controller.get_controller = lambda *_: controller.AndroidWorldController(
    Env(), controller.A11yMethod.UIAUTOMATOR
)
""",
}


def install(files, folder, monkeypatch):
    """Put the files on the path of the Pythons that Tapdeck starts."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("WORLD_LOG", str(folder / "log"))
    monkeypatch.setenv("WORLD_SETTINGS", str(folder))
    return folder
