"""Runs the command line, in this process or as its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

from typer.testing import CliRunner

from console_app.cli.main import app

TAPDECK = [sys.executable, "-m", "console_app"]


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def tapdeck(*arguments, typed=""):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)
    return Ran(result.exit_code, result.stdout, result.stderr)


def tapdeck_process(*arguments, **environment):
    done = subprocess.run(
        [*TAPDECK, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    return Ran(done.returncode, done.stdout, done.stderr)
