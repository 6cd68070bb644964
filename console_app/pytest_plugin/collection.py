"""Collects cases as tests, and runs each on a phone that its pytest worker has claimed."""

import asyncio
import contextlib
import math
import os
import platform
import re
import time
import warnings
from collections.abc import Generator, Iterator
from pathlib import Path

import pytest

from console_app.api import run_case
from console_app.config.paths import home
from console_app.device.adb_server import AdbServer
from console_app.device.base import is_practice
from console_app.device.lock import DriverLock
from console_app.errors import BadInput, CouldNotRun, TapdeckError
from console_app.flows.data_table import read_table
from console_app.flows.discovery import SUFFIXES
from console_app.flows.folder_config import is_config
from console_app.flows.inputs import check_values, read_env, used_names
from console_app.flows.library import Library
from console_app.flows.model import Flow
from console_app.flows.plan import Plan, make_plan
from console_app.store.records import ROW

_POLL = 0.2
_PATIENCE = 3600


@contextlib.contextmanager
def claimed(named: list[str]) -> Iterator[str]:
    """Each worker keeps to a phone of its own. With more workers than phones, they take turns."""
    serials = _usable(named or list(filter(None, [os.environ.get("ANDROID_SERIAL")])))
    own = int(os.environ.get("PYTEST_XDIST_WORKER", "").removeprefix("gw") or 0) % len(serials)
    deadline = time.monotonic() + _PATIENCE
    while True:
        for serial in serials[own:] + serials[:own]:
            lock = DriverLock(
                serial, None if is_practice(serial) else f"pytest {AdbServer().lock_name(serial)}"
            )
            try:
                lock.acquire()
            except CouldNotRun:
                if time.monotonic() > deadline:
                    raise
                continue
            try:
                yield serial
            finally:
                lock.release()
            return
        time.sleep(_POLL)


def _usable(named: list[str]) -> list[str]:
    """Phones that are named but attached to another host are that host's workers' to use."""
    if named and all(map(is_practice, named)):
        return named
    ready = sorted(phone.serial for phone in asyncio.run(AdbServer().phones()) if not phone.problem)
    if usable := [s for s in named if s in ready or is_practice(s)] if named else ready:
        return usable
    raise CouldNotRun("No phone is ready on this computer. Attach one, or pass --tapdeck-device practice.")


class TapdeckWarning(UserWarning):
    """A case passed only by healing or on a later try, or a flow or a given value was left out."""


class CaseCollector:
    """The pytest hooks that collect cases and check the values given to them."""

    def __init__(self, config: pytest.Config) -> None:
        self._library = Library()
        self._plans: dict[Path, Plan] = {}
        self._flows: list[Flow] = []
        try:
            self.env = read_env(config.getoption("tapdeck_env"))
        except BadInput as error:
            raise pytest.UsageError(str(error).replace("--env", "--tapdeck-env")) from None

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, config: pytest.Config) -> None:
        """xdist copies no name that begins with a dot, so such a case would be missed on every host."""
        for folder in (Path(one).resolve() for one in config.args if config.getoption("rsyncdir")):
            for flow in self._plan(folder).cases if folder.is_dir() else ():
                if flow.path.is_relative_to(folder) and any(
                    part.startswith(".") for part in flow.path.relative_to(folder).parts
                ):
                    raise pytest.UsageError(f"xdist would not copy {flow.path}. Take the dot off its name.")

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.suffix.lower() not in SUFFIXES or is_config(file_path):
            return None
        session, plan, flow = parent.session, Plan(), None
        if not session.isinitpath(file_path):
            folder = next((above for above in file_path.parents if session.isinitpath(above)), None)
            plan = self._plan(folder) if folder else plan
            if (flow := self._library.load(file_path) if plan.cases else None) not in plan.cases:
                return None
        file = CaseFile.from_parent(parent, path=file_path)
        file.flow, file.plan = flow or self._library.load(file_path), plan
        self._flows.append(file.flow)
        used = used_names(file.flow, self._library) if self.env else set()
        file.env = {name: value for name, value in self.env.items() if name in used}
        return file

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items.sort(key=lambda item: item.turn if isinstance(item, CaseTest) else math.inf)
        for plan in self._plans.values():
            for warning in (*plan.left_out_words(), *plan.warnings):
                warnings.warn(warning, TapdeckWarning, stacklevel=1)
        try:
            for warning in check_values(self.env, self._flows, self._library):
                warnings.warn(warning, TapdeckWarning, stacklevel=1)
        except BadInput as error:
            raise pytest.UsageError(str(error)) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CaseTest) and call.excinfo and isinstance(call.excinfo.value, TapdeckError):
            report.longrepr = _with_our_flags(str(call.excinfo.value))
        if (
            isinstance(item, CaseTest)
            and report.failed
            and item.is_ordered
            and not item.plan.config.continue_on_failure
        ):
            reason = f"{item.name} did not pass, and continueOnFailure is false."
            for later in item.session.items:
                if (
                    isinstance(later, CaseTest)
                    and later.plan is item.plan
                    and item.turn < later.turn < math.inf
                ):
                    later.add_marker(pytest.mark.skip(reason))
        return report

    def _plan(self, folder: Path) -> Plan:
        if folder not in self._plans:
            try:
                self._plans[folder] = make_plan([folder], self._library)
            except BadInput as error:
                raise pytest.UsageError(str(error)) from None
        return self._plans[folder]


class CaseFile(pytest.File):
    """A flow file as pytest collects it."""

    flow: Flow
    plan: Plan
    env: dict[str, str]

    def collect(self) -> Iterator[pytest.Item]:
        name, rows = " ".join(self.flow.title.split()), 0
        with contextlib.suppress(BadInput):  # Its one test says what is wrong with the table.
            rows = len(read_table(self.path))
        for number in range(1, rows + 1):
            yield self._test(f"{name}[row {number}]", self.env | {ROW: str(number)})
        if not rows:
            yield self._test(name, self.env)

    def _test(self, name: str, env: dict[str, str]) -> pytest.Item:
        test = CaseTest.from_parent(self, name=name)
        test.env, test.plan = env, self.plan
        if self.flow in self.plan.ordered:
            test.turn = self.plan.ordered.index(self.flow)
            if self.config.pluginmanager.hasplugin("xdist"):
                test.add_marker(pytest.mark.xdist_group("executionOrder"))
        test.extra_keyword_matches.update(self.flow.tags)
        return test


class CaseTest(pytest.Item):
    """One case as a pytest test."""

    env: dict[str, str]
    plan: Plan
    #: Its place in its folder's executionOrder.
    turn: float = math.inf

    @property
    def is_ordered(self) -> bool:
        return self.turn < math.inf

    def setup(self) -> None:
        """The case runs here, so that one that could not run is an error to pytest, and not a failure."""
        option = self.config.getoption
        if self.is_ordered and hasattr(self.config, "workerinput") and not option("loadgroup", False):
            raise BadInput("The cases of executionOrder must stay on one worker. Pass --dist loadgroup.")
        with claimed(option("tapdeck_device")) as serial:
            result = self._result = run_case(
                self.path,
                device=serial,
                env=self.env,
                heal=option("tapdeck_heal"),
                retries=option("tapdeck_retries"),
                agent=option("tapdeck_agent"),
            )
        self.user_properties += [
            (f"tapdeck_{name}", getattr(result, name))
            for name in ("status", "session", "device", "unverified", "altered")
        ]
        # The session is in the log of the host that ran it.
        self.user_properties += [("tapdeck_host", platform.node()), ("tapdeck_home", str(home()))]
        if result.status == "could_not_run":
            raise CouldNotRun(f"{result.message} (session {result.session})")
        if result.status == "stopped":
            raise KeyboardInterrupt

    def runtest(self) -> None:
        result = self._result
        said = f"{_with_our_flags(result.message)} (session {result.session} on {result.device})"
        if not result.ok:
            pytest.fail("\n\n".join([said, *result.crashes]), pytrace=False)
        if result.status != "passed":
            warnings.warn_explicit(f"{result.status}: {said}", TapdeckWarning, str(self.path), 1)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def _with_our_flags(message: str) -> str:
    return re.sub(r"(?<![\w-])--(env|heal|agent|device|retries)\b", r"--tapdeck-\1", message)
