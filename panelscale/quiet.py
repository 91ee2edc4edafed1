"""Runs dbt, and shows only its progress, panelscale's own lines, warnings and errors."""

import os
import re
import shutil
import sys
import time
from collections import Counter
from typing import Any

from dbt.cli.main import dbtRunner

OWN_LINE = re.compile(r"panelscale(?: adapter)?: (.*)", re.DOTALL)
PROGRESS = re.compile(r"at row |forecasting from ")
# The end hook spells these out, and run_quietly the errors.
RESULT_EVENTS = re.compile(r"Log\w+Result|RunResult\w+")
BAR_WIDTH = 24


class Screen:
    def __init__(self) -> None:
        self.bar, self.shown = "", set[str]()

    def show(self, event: Any) -> None:
        info = event.info
        own = OWN_LINE.match(info.msg) if info.level != "debug" else None
        if info.name == "LogStartLine":
            done = BAR_WIDTH * (event.data.index - 1) // event.data.total
            self.bar = f"[{'#' * done:-<{BAR_WIDTH}}]"
            self.draw(f"{self.bar} {event.data.node_info.node_name}")
        elif own and PROGRESS.match(own[1]):
            self.draw(f"{self.bar} {own[1]}")
        elif own:
            self.print(f"panelscale: {own[1]}")
        elif info.level == "warn" and not RESULT_EVENTS.fullmatch(info.name):
            self.print(info.msg)

    def draw(self, line: str) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]:{width}}", end="\r", file=sys.stderr, flush=True)

    def print(self, line: str) -> None:
        self.draw("")
        if line not in self.shown:
            self.shown.add(line)
            print(line, flush=True)


def run_quietly(arguments: list[str]) -> int:
    """Returns dbt's exit code."""
    os.environ.update(DBT_LOG_LEVEL="none", DBT_USE_COLORS="false")
    screen, start = Screen(), time.monotonic()
    screen.draw("starting dbt")
    outcome = dbtRunner(callbacks=[screen.show]).invoke(arguments)
    screen.draw("")
    results = getattr(outcome.result, "results", [])
    errors = [described(result) for result in results if result.status in ("error", "fail")]
    for error in dict.fromkeys([*errors, *([str(outcome.exception)] if outcome.exception else [])]):
        own = OWN_LINE.search(error)
        print(f"panelscale: {own[1].strip()}" if own else error, file=sys.stderr)
    if not outcome.success:
        print("Stopped. Add --verbose for dbt's log.", file=sys.stderr)
        return 2 if outcome.exception else 1
    statuses = Counter(result.status for result in results)
    models = sum(result.node.resource_type == "model" for result in results)
    warned = f" and {statuses['warn']} warned" if statuses["warn"] else ""
    print(f"Done in {time.monotonic() - start:.0f} s: {models} models built, {statuses['pass']} tests passed{warned}.")
    return 0


def described(result: Any) -> str:
    return f"The test {result.node.name} failed: {result.message}" if result.status == "fail" else result.message
