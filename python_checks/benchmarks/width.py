"""What many features, exposures and columns cost."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from measure import FOLDER, Cost, build, dbt_build, heading, median, row
from panels import panel, rewritten

NEUTRALIZE = {"neutralize": {"industry": "industry", "log": ["market_cap"]}}
Build = Callable[[], Cost]


def with_more_features(step: Any, is_fitted: bool = False) -> tuple[Build, Build]:
    def of(dates: int, features: int, train_end: str) -> Build:
        train = {"end": train_end} if is_fitted else None
        return lambda: build(panel(FOLDER, 2000, dates, features), recipes={"x": [step]}, train=train)

    # Each has 44 million values, and trains on the first half of its dates.
    return of(3160, 7, "2021-01-22"), of(140, 158, "2015-04-10")


def with_exposures(count: int) -> Cost:
    columns = ", ".join(f"hash(hash(symbol, trade_date, {number})) / 1e19 as e{number}" for number in range(30))
    path = rewritten(panel(FOLDER, 4000, 250), "exposures.parquet", f"select *, {columns} from source")
    step = {"industry": "industry", "linear": [f"e{number}" for number in range(count)]}
    return build(path, recipes={"x": [{"neutralize": step}]})


def on_100_rows(features: int, recipes: dict[str, Any] | None = None) -> Cost:
    return build(panel(FOLDER, 20, 5, features), recipes=recipes)


PAIRS: dict[str, tuple[Build, Build]] = {
    "gauss_rank: 7 features, and 158": with_more_features("gauss_rank"),
    "yeo_johnson: 7 features, and 158": with_more_features("yeo_johnson"),
    "fitted rank: 7 features, and 158": with_more_features({"rank": {"fit": True}}, is_fitted=True),
    "neutralize: 7 features, and 158": with_more_features(NEUTRALIZE),
    "neutralize: 3 exposures, and 30": (partial(with_exposures, 3), partial(with_exposures, 30)),
    "the sample, and 100 rows of 1,666 features × 3 recipes": (dbt_build, partial(on_100_rows, 1666)),
    "the sample, and 100 rows of 5,000 features": (dbt_build, partial(on_100_rows, 5000, {"x": ["zscore"]})),
}


def width(repeats: int, only: list[str]) -> None:
    heading("case", "narrow", "wide", "ratio")
    for name, pair in PAIRS.items():
        if not only or any(word in name for word in only):
            narrow, wide = (median([case() for _ in range(repeats)]) for case in pair)
            row(name, narrow, wide, f"{wide.seconds / narrow.seconds:.2f}x")


def audit(repeats: int, only: list[str]) -> None:
    heading("panel", "recipes", "cost", "the audit's share")
    paths = {"ten-year": panel(FOLDER), "wide": panel(FOLDER, 5000, 250, 158, number="float32")}
    for name, path in paths.items():
        for label, recipes in {"default": None, "winsorize, Gauss rank": {"x": ["winsorize", "gauss_rank"]}}.items():
            cost = median([build(path, recipes=recipes) for _ in range(repeats)])
            nodes = json.loads((FOLDER / "target" / "run_results.json").read_text())["results"]
            (seconds,) = (node["execution_time"] for node in nodes if node["unique_id"].endswith(".draft_audit"))
            row(name, label, cost, f"{seconds / cost.seconds:.1%}")
