"""Every benchmark that the command line and the window offer."""

from console_app.benchmarks import androidworld, grounding
from console_app.benchmarks.appsim import tasks as appsim
from console_app.benchmarks.base import BenchmarkKind
from console_app.benchmarks.colorbench import tasks as colorbench
from console_app.benchmarks.contest import cases as contest
from console_app.benchmarks.tasklist import tasks as tasklist

BENCHMARKS: dict[str, BenchmarkKind] = {
    module.KIND.name: module.KIND
    for module in (tasklist, contest, colorbench, appsim, androidworld, grounding)
}
