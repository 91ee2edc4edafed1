"""The evidence: beside alphalens, and its memory as dates are added."""

from pathlib import Path
from typing import Any

import duckdb
from measure import FOLDER, OUTPUTS, PROJECT, build, heading, median, row, run
from panels import SHAPES, panel, rewritten

HORIZONS = [1, 5, 20]
# A measure of by_alphalens.py -> our file, and its key and value.
MEASURES = {
    "rank_ic": ("summary", "''", "rank_ic"),
    "year": ("ic_by_year", "year", "rank_ic"),
    "industry": ("ic_by_industry", "industry", "rank_ic"),
    "mean_return": ("quantiles", "quantile", "mean_return"),
    "turnover": ("quantiles", "quantile", "turnover"),
    "rank_autocorrelation": ("turnover", "''", "rank_autocorrelation"),
}
SETTINGS: dict[str, Any] = {
    "label": [f"ret_{days}d" for days in HORIZONS],
    "recipes": {"z": ["zscore"]},
    "reports": ["factors"],
}


def labelled(dates: int, features: int) -> Path:
    """alphalens drops a row that lacks any label, so each row has them all."""
    labels = [f"lead(market_cap, {days}) over later / market_cap - 1 as ret_{days}d" for days in HORIZONS]
    query = f"""
        select *, {", ".join(labels)} from source window later as (partition by symbol order by trade_date)
        qualify ret_{max(HORIZONS)}d is not null order by trade_date, symbol"""
    return rewritten(panel(FOLDER, 3000, dates + max(HORIZONS), features), "labelled.parquet", query)


def largest_difference(theirs: Path, folder: Path) -> float:
    ours = " union all ".join(
        f"select scaled_feature, label, '{name}' as measure, {key}::string as key, {value} as value"
        f" from '{folder}/factor_{file}.csv'"
        for name, (file, key, value) in MEASURES.items()
    )
    difference = "coalesce(abs(theirs.value - ours.value), 'inf')"
    joined = f"'{theirs}' as theirs left join ({ours}) as ours using (scaled_feature, label, measure, key)"
    return float(duckdb.execute(f"select max({difference}) from {joined}").fetchall()[0][0])


def alphalens(repeats: int, only: list[str]) -> None:
    """alphalens takes minutes a factor, so `only` may give it fewer of the twenty. Ours judges them all."""
    heading("alphalens' factors", "alphalens", "ours, on 20 raw and 20 scaled", "our speed", "largest difference")
    source, peer, count = labelled(1000, 20), FOLDER / "alphalens.parquet", only[0] if only else 20
    script = [PROJECT / ".venv-alphalens/bin/python", Path(__file__).with_name("by_alphalens.py")]
    we = median([build(source, **SETTINGS) for _ in range(repeats)])
    they, difference = run(*script, source, peer, count), largest_difference(peer, OUTPUTS)
    row(count, they, we, f"{they.seconds / we.seconds:.1f}x", f"{difference:.0e}")
    assert difference < 1e-9


def evidence(repeats: int, only: list[str]) -> None:
    heading("panel", "labels", "cost")
    for dates in [] if only else [500, 1000, 4000]:
        row(f"3,000 × {dates:,} × 7", 3, median([build(labelled(dates, 7), **SETTINGS) for _ in range(repeats)]))
    settings: dict[str, Any] = SETTINGS | {"label": None, "returns": {"price": "market_cap", "horizons": [5]}}
    for shape in only or ["ten-year", "wide"]:
        row(shape, 1, median([build(panel(FOLDER, *SHAPES[shape]), **settings) for _ in range(repeats)]))
