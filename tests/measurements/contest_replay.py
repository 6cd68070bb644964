"""Records the contest's cases from the oracle, saves each as a case, and replays it at another resolution."""

import argparse
import asyncio
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from PIL import Image

from console_app.benchmarks.contest.cases import CaseOracle, CaseWalk, ContestBenchmark
from console_app.device.base import App, PhoneLog
from console_app.device.recorded import RecordedScreens
from console_app.flows.recording import load_recording
from console_app.flows.saving import make_case, write_case
from console_app.screen.frames import StillFrame
from tapdeck_agents.actions import Open
from tests.support.clock import FastClock
from tests.support.flows import play
from tests.support.rig import Rig

APP = "com.example.contest"


class Installed:
    """A manager for which the app is always there, and starts at the case's first screen."""

    def __init__(self, phone):
        self._phone = phone

    async def installed(self, package):
        return True

    async def start(self, package, extras):
        await self._phone.launch(package)

    async def log_since(self, mark, package):
        return PhoneLog()

    def __getattr__(self, name):
        async def nothing(*_, **__):
            return ""

        return nothing


class Phone(RecordedScreens):
    """A case's screens as one app, at a scale."""

    def __init__(self, task, scale):
        super().__init__("contest", task.id, CaseWalk(task.folder, task.states))
        self.manager, self._scale, self._scaled = Installed(self), scale, {}
        opening = [move for move in self.walk.moves if move.action == "OPEN"]
        self._name = opening[0].params["app"] if opening else ""

    async def frame(self, *, fresh=False):
        picture = (await super().frame()).picture()
        if self.walk.place not in self._scaled:
            size = round(picture.width * self._scale), round(picture.height * self._scale)
            self._scaled[self.walk.place] = StillFrame(picture.resize(size, Image.Resampling.BICUBIC))
        return self._scaled[self.walk.place]

    async def foreground(self):
        return APP if self.walk.marks or not self._name else "com.example.launcher"

    async def inspect(self):
        return replace(await super().inspect(), app=await self.foreground())

    async def launch(self, package):
        if self._name:
            await self.take(Open(self._name))

    async def apps(self, *, refresh=False):
        return [App(APP, self._name)]


async def attempt(task, folder, scale):
    rig, path = Rig(Phone(task, 1), FastClock()), folder / f"{task.id}.yaml"
    await rig.run(task.instruction, CaseOracle(rig.device.walk))
    case = await make_case(await load_recording(rig.sessions, rig.session.record.id), rig.sessions, app=APP)
    write_case(path, case)
    rig.device = Phone(task, scale)
    ending = await play(rig, path)
    rig.store.close()
    wrong = [state for state, right in rig.device.walk.marks if not right]
    texts, points = case.text.count("by sight"), case.text.count("point:")
    print(
        f"{task.id}: {ending.status}, {texts} by text, {points} by point, wrong at {wrong}. {ending.message}"
    )
    return ending.status == "passed" and not wrong, len(wrong)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, metavar="DIR", help="the contest's test_data/offline")
    parser.add_argument("--scale", type=float, default=1.5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TAPDECK_HOME"] = folder
        tasks = ContestBenchmark(options.cases).tasks
        results = [asyncio.run(attempt(task, Path(folder), options.scale)) for task in tasks]
    passed, wrong = map(sum, zip(*results, strict=True))
    print(f"{passed} of {len(results)} cases pass, with {wrong} wrong actions")


if __name__ == "__main__":
    main()
