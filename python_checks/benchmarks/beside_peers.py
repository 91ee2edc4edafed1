"""A build beside another library's process, with the two outputs checked against each other."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow.parquet as pq
from measure import BIN, FOLDER, OUTPUTS, PROJECT, build, dbt_build, heading, median, row, run
from panels import SHAPES, panel, rewritten
from width import NEUTRALIZE

PEERS_SCRIPT = Path(__file__).with_name("peers.py")
ROLLING = {"zscore": {"window": 60, "min_periods": 40}}
CLEAN = ["winsorize", NEUTRALIZE, "zscore"]
SMALLEST_PROJECT = {
    "dbt_project.yml": "{name: smallest, profile: smallest, flags: {send_anonymous_usage_stats: false}}",
    "profiles.yml": "smallest: {target: dev, outputs: {dev: {type: duckdb, path: smallest.duckdb}}}",
    "models/one.sql": "select 1 as x",
    "tests/is_one.sql": "from {{ ref('one') }} where x <> 1",
}


class Contest(NamedTuple):
    shape: str
    work: str
    steps: list[Any] | None
    # A job of peers.py -> the largest difference allowed.
    peers: dict[str, float]


CONTESTS = [
    # qlib keeps the input's float32.
    Contest("wide", "z-score", [{"zscore": {"ddof": 1}}], {"qlib_zscore": 1e-4}),
    Contest("wide", "rank", [{"rank": {"convention": "qlib"}}], {"qlib_rank": 1e-9}),
    Contest("wide", "winsorize, neutralize, z-score", CLEAN, {"polars_ta": 1e-8, "polars_neutralize": 1e-8}),
    Contest("ten-year", "default build", None, {"pandas": 1e-9, "polars": 1e-9}),
    Contest("ten-year", "Gauss rank", ["gauss_rank"], {"skfolio": 1e-9}),
    Contest("ten-year", "Yeo-Johnson per date", ["yeo_johnson"], {"scipy": 1e-4}),
    Contest("ten-year", "60-row rolling z-score", [ROLLING], {"pandas_rolling": 1e-8}),
]


def check_equal(theirs: Path, tolerance: float) -> None:
    """A file must have our rows in our order. A folder from Spark has no order, and is matched by key."""
    ours = OUTPUTS / "ml_dataset_scaled.parquet"
    names = pq.read_schema(ours).names
    assert names == pq.ParquetDataset(theirs).schema.names
    differs = ["a.symbol is distinct from b.symbol", "a.trade_date is distinct from b.trade_date"] + [
        f"(a.{name} is null) <> (b.{name} is null) or abs(a.{name} - b.{name}) > {tolerance} * (1 + abs(b.{name}))"
        for name in names
        if name.startswith("f")
    ]
    by_key = f"full join '{theirs}/*.parquet' b using (symbol, trade_date)"
    join = by_key if theirs.is_dir() else f"positional join '{theirs}' b"
    query = f"select count(*) from '{ours}' a {join} where {' or '.join(differs)}"
    assert duckdb.execute(query).fetchall() == [(0,)], f"{theirs} differs from ours"


def peers(repeats: int, only: list[str]) -> None:
    heading("panel", "work", "peer", "peer's cost", "ours", "our speed", "our memory")
    script = [PROJECT / ".venv-bench/bin/python", PEERS_SCRIPT]
    for shape, work, steps, tolerances in CONTESTS:
        source, ours = panel(FOLDER, *SHAPES[shape]), []
        theirs: dict[str, Any] = {peer: [] for peer in tolerances if peer in only or not only}
        # The first build with new vars also parses the project, so a median needs three.
        for repeat in range(max(repeats, 3) if theirs else 0):
            shutil.rmtree(OUTPUTS, ignore_errors=True)
            ours.append(build(source, recipes=steps and {"x": steps}))
            for peer, costs in theirs.items() if repeat < repeats else []:
                costs.append(run(*script, peer, source, FOLDER / f"{peer}.parquet"))
        for peer, costs in theirs.items():
            check_equal(FOLDER / f"{peer}.parquet", tolerances[peer])
            (FOLDER / f"{peer}.parquet").unlink()
            we, they = median(ours), median(costs)
            row(
                shape, work, peer, they, we, f"{they.seconds / we.seconds:.2f}x", f"{we.gigabytes / they.gigabytes:.0%}"
            )


def floor(repeats: int, only: list[str]) -> None:
    heading("panel", "recipes", "a build that only reads, tests and writes")
    for shape, count in [("wide", 1), ("ten-year", 1), ("ten-year", 3)]:
        source, costs = panel(FOLDER, *SHAPES[shape]), []
        for _ in range(max(repeats, 3)):
            shutil.rmtree(OUTPUTS, ignore_errors=True)
            costs.append(build(source, recipes={f"x{number}": ["fill_value"] for number in range(count)}))
        row(shape, count, median(costs))


def sample(repeats: int, only: list[str]) -> None:
    heading("a dbt project of one model and one test", "the sample", "time")
    smallest = FOLDER / "smallest"
    for name, text in SMALLEST_PROJECT.items():
        (smallest / name).parent.mkdir(parents=True, exist_ok=True)
        (smallest / name).write_text(text)
    command = [BIN / "dbt", "build", "--project-dir", smallest, "--profiles-dir", smallest]
    # The first run of each parses its project.
    runs = [(run(*command), dbt_build()) for _ in range(repeats + 1)][1:]
    they, we = (median(list(costs)) for costs in zip(*runs, strict=True))
    row(they, we, f"{we.seconds / they.seconds:.2f}x")


def training(repeats: int, only: list[str]) -> None:
    heading("panel", "pandas", "ours", "our speed", "ours with z-scores alone")
    quarterly = """
        select symbol, date_trunc('quarter', trade_date) as period, min(trade_date) as first,
            first + to_days(100 + (hash(symbol, period) % 120)::int) as announced, 1e8 * avg(f0) as earnings
        from source group by symbol, period"""
    for name, shape in SHAPES.items():
        if only and name not in only:
            continue
        source, ours, theirs, plain = panel(FOLDER, *shape), [], [], []
        reports = rewritten(source, "reports.parquet", f"select * exclude (first) from ({quarterly})")
        settings: dict[str, Any] = {
            "attributes": {"path": str(reports), "date": "announced", "period": "period", "max_age": 400},
            "columns": {"f_yield": "earnings / market_cap"},
            "returns": {"price": "market_cap", "horizons": [5, 20]},
            "label": [],
            "features": {"regex": "^f[0-9_]"},
        }
        for _ in range(repeats):
            plain.append(build(source, recipes={"x": ["zscore"]}))
            ours.append(build(source, recipes={"x": ["zscore"]}, **settings))
            theirs.append(run(BIN / "python", PEERS_SCRIPT, "pandas_training_set", source, OUTPUTS / "peer.parquet"))
        check_equal(OUTPUTS / "peer.parquet", 1e-9)
        we, they = median(ours), median(theirs)
        row(name, they, we, f"{they.seconds / we.seconds:.2f}x", median(plain))
