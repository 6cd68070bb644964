"""Watches the system calls of a run, since only they show what is on the disk."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# Each kind of input reaches the practice phone, which names it in a system call first.
RUN = """
import asyncio, os, pathlib, sys
from console_app.device.practice import system
from console_app.session.manual.events import TextInput, Wheel
from tapdeck_agents.actions import Key
from tests.support.flows import flow, play
from tests.support.rig import ScriptedOperator, never, rigged

def announce(owner, name):
    real = getattr(owner, name)
    def announced(*args, **options):
        if args[:1] not in (("move",), ("up",)):
            os.access(f"/input/{name}", os.F_OK)
        return real(*args, **options)
    setattr(owner, name, announced)

async def main():
    system._TRANSITION = 1e-6  # Slides are most of the work.
    async with rigged() as rig:
        for name in ("touch", "press", "paste", "scroll", "launch"):
            announce(rig.device, name)
        announce(rig.device.manager, "clear")
        await rig.run('open Notes; tap New note; type "milk"; go back')
        await rig.replay()
        await play(rig, flow(pathlib.Path(sys.argv[1]), "- clearState", "- launchApp", "- tapOn: New note"))
        running = rig.start("go home", reviewer=ScriptedOperator(never))
        await rig.waiting_at(1)
        rig.session.take_over()
        for event in (TextInput("tea"), Key("back"), Wheel(500, 500, 0, 1)):
            rig.session.hand.send(event)
        rig.tap(500, 500)
        await rig.hand_rests(5)
        rig.session.stop()
        await running

asyncio.run(main())
"""


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_each_intent_is_synced_to_the_disk_before_its_input_is_sent(tmp_path):
    trace = tmp_path / "trace"
    calls = "trace=fsync,fdatasync,pwrite64,?access,faccessat,?faccessat2"
    strace = ["strace", "-f", "--seccomp-bpf", "-y", "-s", "4200", "-e", calls, "-o", trace]
    subprocess.run([*strace, sys.executable, "-c", RUN, tmp_path], check=True, cwd=Path(__file__).parents[2])
    inputs, written, synced, syncing = [], False, False, ""
    for line in trace.read_text().splitlines():
        thread = line.split()[0]
        if re.search(r"pwrite64\(\d+<.*?-wal>.*intended", line):
            written = True
        elif re.search(r"sync\(\d+<.*-wal>", line) and written:
            syncing = thread
        elif found := re.search(r'access\w*\(.*"/input/(\w+)"', line):
            inputs.append((found[1], synced))
            written = synced = False
        if thread == syncing and line.endswith("= 0"):  # Perhaps on a later line, as "resumed".
            synced, syncing = True, ""
    by_agent = ["launch", "touch", "paste", "press"]
    expected = [*by_agent, *by_agent, "clear", "touch", "paste", "press", "scroll", "touch"]
    assert inputs == [(name, True) for name in expected]
