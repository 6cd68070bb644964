"""What video costs a run, and how soon a huge bundle is refused: python -m tests.measurements.evidence"""

import asyncio
import os
import statistics
import tempfile
import time
import zipfile
from datetime import datetime
from pathlib import Path

from console_app.bundles.reading import import_bundle
from console_app.config.settings import Settings
from console_app.errors import BadInput
from console_app.runner.jobs import open_instruction
from console_app.runner.workspace import Runner
from console_app.store.reader import Sessions
from tests.support.rig import NOTE

ROUNDS = 5


async def video_cost() -> None:
    steps, ends, sizes = {False: [], True: []}, {False: [], True: []}, []
    for video in (False, True) * ROUNDS:
        runner = Runner(settings=Settings(), video=video)
        async with runner, open_instruction(runner, NOTE, "literal") as job:
            log = (session := await runner.workspace("practice").run(job)).log
            ends[video].append(time.time() - _seconds(log.steps[-1].started_at))
            steps[video] += [sum(step.timings.values()) for step in log.steps[:-1]]
            if video:
                sizes.append(len(await Sessions(runner.store).video(session.record.id)))
    for video in (False, True):
        step, end = statistics.median(steps[video]), statistics.median(ends[video]) * 1000
        print(f"video {'on' if video else 'off'}: a step {step:.0f} ms, ending the session {end:.0f} ms")
    print(f"the video: {statistics.median(sizes) / 1000:.0f} kB")


def _seconds(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


async def refusals(folder: Path) -> None:
    def bomb(archive, name, megabytes):
        with archive.open(name, "w") as file:
            for _ in range(megabytes):
                file.write(b"[0," * 333_333)

    makers = {
        "600 MB when unpacked": lambda archive: bomb(archive, "video.mp4", 600),
        "190 MB of records on one line": lambda archive: bomb(archive, "records.jsonl", 190),
        "200,000 files": lambda archive: [archive.writestr(str(n), b"", 0) for n in range(200_000)],
    }
    async with Runner(settings=Settings()) as runner:
        for name, make in makers.items():
            with zipfile.ZipFile(
                path := folder / "huge.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as archive:
                archive.writestr("bundle.json", '{"format": 1}')
                make(archive)
            began = time.perf_counter()
            try:
                await import_bundle(Sessions(runner.store), path)
            except BadInput as error:
                print(f"{name}: {(time.perf_counter() - began) * 1000:.0f} ms. {error}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["TAPDECK_HOME"] = home
        asyncio.run(video_cost())
        asyncio.run(refusals(Path(home)))
