"""Time and peak memory of whole processes."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

PROJECT = Path(__file__).resolve().parents[2]
FOLDER = PROJECT / "data" / "bench"
OUTPUTS = FOLDER / "data" / "processed"
BIN = Path(sys.executable).parent

# A child's peak memory starts from its parent's, so a small process stands between.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=sys.stderr)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, peak / 1e9)
sys.exit(done.returncode)
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def run(*command: object, **environment: str) -> Cost:
    # Writing out the last process's files is not this one's work.
    os.sync()
    arguments = [sys.executable, "-c", STOPWATCH, *map(str, command)]
    done = subprocess.run(arguments, cwd=FOLDER, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return Cost(*map(float, done.stdout.split()))


def dbt_build(*arguments: str, **environment: str) -> Cost:
    places = ["--project-dir", PROJECT, "--profiles-dir", PROJECT, "--target-path", FOLDER / "target"]
    return run(BIN / "dbt", "build", *places, *arguments, **environment)


def build(path: Path, memory_limit: str | None = None, target: str = "duckdb", **settings: Any) -> Cost:
    given = {"path": str(path), "features": {"regex": "^f"}} | settings
    variables = json.dumps({f"panel_{name}": value for name, value in given.items()})
    environment = {"PANELSCALE_MEMORY_LIMIT": memory_limit} if memory_limit else {}
    return dbt_build("--target", target, "--vars", variables, **environment)


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
