"""The Python interface: a first call, one new day, and a wide frame beside qlib."""

import json
import shutil
import statistics
from pathlib import Path

import pandas as pd
from measure import BIN, FOLDER, OUTPUTS, PROJECT, Cost, build, heading, median, row, run
from panels import panel, rewritten
from width import NEUTRALIZE

CALLS = Path(__file__).with_name("calls.py")
CLEAN = ["winsorize", NEUTRALIZE, "zscore", "fill_mean"]


def call(repeats: int, *job: object, python: Path = BIN / "python") -> tuple[Cost, list[float]]:
    """The whole process's cost, and the seconds that the job took of itself."""
    costs, seconds = [], []
    for _ in range(repeats):
        costs.append(run(python, CALLS, *job))
        seconds.append(json.loads((FOLDER / "seconds.json").read_text()))
    return median(costs), list(map(statistics.median, zip(*seconds, strict=True)))


def live(repeats: int, only: list[str]) -> None:
    heading("work", "import and first call", "the whole process")
    process, (seconds,) = call(repeats, "first_call", panel(FOLDER, 300, 20))
    row("the default recipes, 300 × 20 × 7", f"{seconds:.2f} s", process)
    heading("one day of 5,000 stocks", "load and first call", "load and a later call")
    last = "(select max(trade_date) from source)"
    for name, source, steps in [
        ("the clean recipe, 7 features", panel(FOLDER, dates=20), CLEAN),
        ("the clean recipe, 158 features", panel(FOLDER, 5000, 20, 158, number="float32"), CLEAN),
        ("a 60-row z-score, after ten years", panel(FOLDER), [{"zscore": {"window": 60}}]),
    ]:
        shutil.rmtree(OUTPUTS, ignore_errors=True)
        build(rewritten(source, "but-a-day.parquet", f"from source where trade_date < {last}"), recipes={"x": steps})
        today = rewritten(source, "last-day.parquet", f"from source where trade_date = {last}")
        row(name, *(f"{seconds:.2f} s" for seconds in call(repeats, "one_day", OUTPUTS, today)[1]))


def frames(repeats: int, only: list[str]) -> None:
    heading("wide panel", "qlib", "ours", "our speed")
    source = panel(FOLDER, 5000, 250, 158, number="float32")
    for names in [only] if only else [["zscore"], ["rank"], ["zscore", "rank"]]:
        pythons = {"qlib": PROJECT / ".venv-bench/bin/python", "panelscale": BIN / "python"}
        results = [call(repeats, "frame_to_frame", source, name, *names, python=pythons[name]) for name in pythons]
        # qlib works in float32.
        outputs = (pd.read_parquet(FOLDER / f"{name}.parquet") for name in pythons)
        pd.testing.assert_frame_equal(*outputs, check_dtype=False, rtol=1e-4, atol=1e-4)
        they, we = (Cost(seconds, process.gigabytes) for process, (seconds,) in results)
        row(" and ".join(names), they, we, f"{they.seconds / we.seconds:.2f}x")
