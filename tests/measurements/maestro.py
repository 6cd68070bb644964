"""Counts the flows that can run, without running them.

    python -m tests.measurements.maestro --maestro CHECKOUT SUITE...

CHECKOUT is Maestro's repository, and each SUITE is a project's folder of flows, fetched whole.
"""

import argparse
import asyncio
import re
from pathlib import Path

from console_app.flows.checking import check_paths, problems_of
from console_app.flows.discovery import yaml_files
from console_app.flows.folder_config import is_config
from console_app.flows.library import Library

#: Where Maestro keeps the flows that it tests itself with.
OWN = ("maestro-test/src/test", "maestro-orchestra/src/test", "maestro-cli/src/test", "e2e")


def flows_in(folder, library):
    """A flow has a header and a line of dashes. A repository has other YAML too."""
    paths = [path for path in yaml_files(folder, hidden=True) if not is_config(path)]
    return [library.load(path) for path in paths if re.search(r"^---", text_of(path), re.MULTILINE)]


def text_of(path):
    return path.read_text(encoding="utf-8", errors="replace")


def count(title, flows, library):
    refused = [(flow, found[0]) for flow in flows if (found := problems_of(flow, library))]
    print(f"{title}: {len(flows) - len(refused)} of {len(flows)}")
    for flow, problem in refused:
        print(f"    {problem.at(flow.path)[:240]}")
    return len(flows) - len(refused), len(flows)


def own_flows(checkout):
    library = Library()
    flows = [flow for part in OWN for flow in flows_in(checkout / part, library)]
    web = [
        f for f in flows if re.search(r"^(url:|appId: *[\"']?(https?|data):)", text_of(f.path), re.MULTILINE)
    ]
    # Maestro numbers the workspaces that must be refused e001, e002 and so on.
    invalid = [flow for flow in flows if re.search(r"/workspaces/e\d{3}_", flow.path.as_posix())]
    print(f"Maestro's own: {len(web)} web flows and {len(invalid)} in tests of errors are set aside.")
    count("The others that can run", [f for f in flows if f not in (*web, *invalid)], library)


def entry_flows(suite):
    """Those that no other flow calls."""
    library = Library()
    flows = flows_in(suite, library)
    parts = {part for flow in flows for part in library.family(flow)[1:]}
    counted = count(f"Entry flows of {suite}", [flow for flow in flows if flow not in parts], library)
    for file in asyncio.run(check_paths([suite])):
        for note in (note for note in file.notes if "JavaScript" in note.cause):
            print(f"    {note.at(file.path)}")
    return counted


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--maestro", type=Path)
    parser.add_argument("suites", nargs="*", type=Path)
    arguments = parser.parse_args()
    if arguments.maestro:
        own_flows(arguments.maestro)
    if counts := list(map(entry_flows, arguments.suites)):
        sound, total = map(sum, zip(*counts, strict=True))
        print(f"In all, {sound} of {total} entry flows can run: {sound / total:.1%}.")


if __name__ == "__main__":
    main()
