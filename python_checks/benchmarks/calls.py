"""Calls from Python, each in a process of its own: `calls.py JOB ARGUMENT...`. A job leaves its seconds in a file."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

sys.path.append(str(Path(__file__).resolve().parents[2]))
QLIB_RECIPES = {"zscore": [{"zscore": {"ddof": 1}}], "rank": [{"rank": {"convention": "qlib"}}]}


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def first_call(path: str) -> list[float]:
    frame = pd.read_parquet(path)
    return [timed(lambda: import_module("panelscale").scale(frame, features={"regex": "^f"}))[0]]


def one_day(folder: str, path: str) -> list[float]:
    """The process's first call, and the median of later ones."""
    from panelscale import load

    today = pd.read_parquet(path)
    first, *later = (timed(lambda: load(folder).transform(today))[0] for _ in range(16))
    return [first, statistics.median(later)]


def by_qlib(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    from qlib.data.dataset.processor import CSRankNorm, CSZScoreNorm

    processors = {"zscore": CSZScoreNorm(), "rank": CSRankNorm()}
    # A processor overwrites its frame, so two need one each.
    return pd.concat([processors[name](frame.copy(deep=False)).add_suffix(f"_{name}") for name in names], axis=1)


def by_panelscale(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    from panelscale import scale

    return scale(frame, features={"regex": "^f"}, recipes={name: QLIB_RECIPES[name] for name in names})


def frame_to_frame(path: str, library: str, *names: str) -> list[float]:
    frame = pd.read_parquet(path).set_index(["trade_date", "symbol"]).rename_axis(["datetime", "instrument"])
    frame, work = frame.filter(regex="^f").copy(), {"qlib": by_qlib, "panelscale": by_panelscale}[library]
    # So that neither is timed while it imports.
    work(frame[:100].copy(), list(names))
    seconds, scaled = timed(lambda: work(frame, list(names)))
    scaled[::97].filter(like="_").to_parquet(f"{library}.parquet")
    return [seconds]


if __name__ == "__main__":
    Path("seconds.json").write_text(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
