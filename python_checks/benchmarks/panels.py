"""Seeded panels to measure on: fat tails, 5% missing, 30 industries."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

# The arguments of `panel`, after its folder.
SHAPES: dict[str, Any] = {"small": (300, 250), "ten-year": (), "wide": (5000, 250, 158, "B", "float32")}


def blocks(symbols: int, dates: int, features: int, frequency: str, number: str) -> Iterator[pa.Table]:
    random = np.random.default_rng(0)
    names = pa.array([f"{stock:06d}" for stock in range(symbols)])
    industries = pa.array([f"industry {stock % 30}" for stock in range(symbols)])
    times = pd.date_range("2015-01-05", periods=dates, freq=frequency).to_numpy()
    for some in np.array_split(times, -(-symbols * dates // 1_000_000)):
        stock = np.tile(np.arange(symbols), len(some))
        columns = {
            "symbol": names.take(stock),
            "trade_date": np.repeat(some, symbols),
            "industry": industries.take(stock),
            "market_cap": random.lognormal(22, 1, len(stock)),
        }
        for place in range(features):
            values = random.standard_t(4, len(stock)) * (place % 7 + 1) + place % 7
            columns[f"f{place}"] = pa.array(values.astype(number), mask=random.random(len(stock)) < 0.05)
        yield pa.table(columns)


def panel(
    folder: Path,
    symbols: int = 5000,
    dates: int = 2500,
    features: int = 7,
    frequency: str = "B",
    number: str = "float64",
) -> Path:
    """The defaults give the ten-year panel."""
    path = folder / f"{symbols}x{dates}{frequency}x{features}{number}.parquet"
    if not path.exists():
        tables = blocks(symbols, dates, features, frequency, number)
        first = next(tables)
        with pq.ParquetWriter(folder / "partial", first.schema) as writer:
            writer.write_table(first)
            for table in tables:
                writer.write_table(table)
        (folder / "partial").rename(path)
    return path


def rewritten(source: Path, suffix: str, query: str = "from source", options: str = "format parquet") -> Path:
    """A panel saved another way."""
    path = source.with_name(f"{source.stem}-{suffix}")
    if not path.exists():
        duckdb.execute(f"copy (with source as (from '{source}') {query}) to '{path}' ({options})")
    return path
