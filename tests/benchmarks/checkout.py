"""A small checkout in AppSim-Bench's form, for the practice apps."""

TASKS = """
import enum, pathlib, subprocess
from types import SimpleNamespace as Plain

def sees_settings(device_id, result, backup_dir):
    with open(pathlib.Path(__file__).with_name("calls"), "a") as calls:
        calls.write("x")
    adb = ["adb", "-s", device_id, "shell"]
    subprocess.run([*adb, "uiautomator", "dump", "/sdcard/ui.xml"])
    return b"Bluetooth" in subprocess.check_output([*adb, "cat", "/sdcard/ui.xml"])

def counts(device_id, result, backup_dir):
    return result["extracted_answer"]["count"] == 4, "a pair is always truthy"

SCHEMA = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
ASK = dict(verify_func=counts, evaluation_type="answer", answer_schema=SCHEMA)
AppEnum = enum.Enum("AppEnum", {"SETTINGS": "Settings", "NOTES": "Notes"})
APP_TASKS_MAP = {
    AppEnum.SETTINGS: Plain(package_name="dev.tapdeck.settings", task_items=[
        Plain(instruction="看设置", verify_func=sees_settings, human_steps=5, is_reasoning=False),
        Plain(instruction="Count", human_steps=6, is_reasoning=True, **ASK),
    ]),
    AppEnum.NOTES: Plain(package_name="dev.tapdeck.notes", task_items=[
        Plain(instruction="Count again", human_steps=11, **ASK | {"evaluation_type": "hybrid"}),
    ]),
}
"""

FACTORY = """
import enum, os, urllib.request
from types import SimpleNamespace as Plain

AgentEnum = enum.Enum("AgentEnum", {"M3A_AGENT": "m3a_agent", "V_DROID": "V-Droid"})

class Agent:
    def reset(self): pass
    def execute_instruction(self, instruction):
        print("the key is", os.getenv("M3A_API_KEY"))
        os.getenv("AZURE_KEY"), os.getenv("AZURE_ENDPOINT")
        try:
            urllib.request.urlopen(os.getenv("M3A_API_BASE") + "/chat/completions", b"{}")
        except OSError:
            pass
        steps = [{"action_json": {"action_type": "click", "index": 3}, "action_reason": "It is there."}]
        result = {"success": True, "executed_actions": steps, "final_message": os.getenv("M3A_ANSWER")}
        return Plain(model_dump=lambda: result)

def create_agent(agent_name, device_id, screenshots_dir="screenshots", app_package=""):
    assert app_package == "dev.tapdeck.settings"
    return Agent()
"""


def write_checkout(parent, tasks=TASKS):
    folder = parent / "App 模拟"
    (folder / "src/appsim/tasks").mkdir(parents=True)
    (folder / "src/appsim/tasks/__init__.py").write_text(tasks, encoding="utf-8")
    (folder / "scripts/agent_factory").mkdir(parents=True)
    (folder / "scripts/agent_factory/agent_factory.py").write_text(FACTORY)
    return folder
