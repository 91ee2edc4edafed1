"""What a panel costs as daily or wide files, beside the same data as one parquet file."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.csv
import pyarrow.parquet as pq
from measure import FOLDER, OUTPUTS, Cost, build, heading, median, row
from panels import panel

SYMBOLS = 5000


def folder_of(source: Path, form: str, write: Callable[[Path, Path], None]) -> Path:
    folder = source.with_name(f"{source.stem}-{form}")
    if not folder.exists():
        partial = source.with_name("partial-folder")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        write(source, partial)
        partial.rename(folder)
    return folder


def daily_files(suffix: str) -> Callable[[Path, Path], None]:
    """A CSV has its date in its name alone."""

    def write(source: Path, folder: Path) -> None:
        table = pq.read_table(source)
        for start in range(0, table.num_rows, SYMBOLS):
            day = table.slice(start, SYMBOLS)
            path = folder / f"{day['trade_date'][0].as_py():%Y%m%d}.{suffix}"
            if suffix == "csv":
                pyarrow.csv.write_csv(day.drop_columns("trade_date"), path)
            else:
                pq.write_table(day, path)

    return write


def wide_files(suffix: str) -> Callable[[Path, Path], None]:
    def write(source: Path, folder: Path) -> None:
        for name in pq.read_schema(source).names[2:]:
            long = pq.read_table(source, columns=["symbol", "trade_date", name]).to_pandas()
            wide = long.pivot(index="trade_date", columns="symbol", values=name)
            (wide.to_csv if suffix == "csv" else wide.to_parquet)(folder / f"{name}.{suffix}")

    return write


def scaled_totals() -> list[float]:
    """Each z-score times its stock's number, so that a value in the wrong row shows."""
    query = "select sum(columns('^f.*_zscore$') * symbol::int * dayofyear(trade_date)) from read_parquet(?)"
    relation = duckdb.execute(query, [str(OUTPUTS / "ml_dataset_scaled.parquet")])
    totals = dict(zip((column[0] for column in relation.description), relation.fetchall()[0], strict=True))
    return [totals[name] for name in sorted(totals)]


def forms(repeats: int, only: list[str]) -> None:
    heading("form", "panel", "one parquet file", "as that form", "time")
    by_name = {"date": {"from": "filename"}}
    z_score = {"recipes": {"zscore": ["zscore"]}}
    cases: list[tuple[str, int, int, Callable[[Path, Path], None], dict[str, Any], dict[str, Any]]] = [
        ("daily CSVs", 625, 7, daily_files("csv"), by_name, {}),
        ("daily CSVs", 2500, 7, daily_files("csv"), by_name, {}),
        *(
            (f"wide {suffix} files", dates, 156, wide_files(suffix), {"wide": True}, z_score)
            for suffix in ["parquet", "csv"]
            for dates in [60, 250]
        ),
    ]
    for form, dates, features, write, how_saved, settings in cases:
        if only and not all(word in f"{form} {dates}" for word in only):
            continue
        source = panel(FOLDER, SYMBOLS, dates, features, number="float32" if features > 7 else "float64")
        inputs = [(source, {}), (folder_of(source, form.replace(" ", "-"), write), how_saved)]
        costs, totals = [list[Cost](), list[Cost]()], []
        for _ in range(repeats):
            for (path, how), measured in zip(inputs, costs, strict=True):
                shutil.rmtree(OUTPUTS, ignore_errors=True)
                measured.append(build(path, **how, **settings))
                totals.append(scaled_totals())
        # A float32 that is printed and read as a double differs in its eighth digit.
        largest = max(map(abs, totals[0]))
        assert all(abs(one - other) < 1e-6 * largest for one, other in zip(*totals[:2], strict=True))
        one, many = map(median, costs)
        row(form, f"{SYMBOLS:,} × {dates:,} × {features}", one, many, f"{many.seconds / one.seconds:.2f}x")
