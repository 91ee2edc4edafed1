"""Fill each date's missing z-scores with their conditional means, under a normal model fitted by EM."""

import time
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dbt.adapters.events.logging import AdapterLogger

MOST_ITERATIONS = 1000
SMALLEST_EIGENVALUE = 1e-7
# With no more stocks than features, the likelihood has no maximum and EM would fit the noise.
RIDGE_FOR_FEW_STOCKS = 0.1
ROWS_PER_READ = 100_000
SECONDS_BETWEEN_REPORTS = 10


class Fit(NamedTuple):
    filled: np.ndarray
    iterations: int
    last_change: float
    ridge: float


def missing_blocks(is_missing: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Rows with equally many gaps: their numbers, their missing columns, and where that block lies in Σ."""
    counts, width = is_missing.sum(axis=1), is_missing.shape[1]
    blocks = []
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        columns = np.nonzero(is_missing[rows])[1].reshape(len(rows), count)
        blocks.append((rows[:, None], columns, columns[:, :, None] * width + columns[:, None, :]))
    return blocks


def fill(zscores: np.ndarray, tolerance: float) -> Fit:
    """With P = Σ⁻¹, a row's missing block has covariance P_mm⁻¹ and mean -P_mm⁻¹ P_mo x_o.

    That equals the usual Σ_mo Σ_oo⁻¹ x_o, and needs one large inverse an iteration, not one a row.
    """
    result = np.nan_to_num(zscores)
    varies = result.any(axis=0)
    observed = result[:, varies]
    stocks, width = observed.shape
    blocks = missing_blocks(np.isnan(zscores[:, varies]))
    least_ridge = RIDGE_FOR_FEW_STOCKS if stocks <= width else 0.0

    filled, sigma = observed.copy(), np.eye(width)
    iterations, change, ridge = 0, np.inf if blocks else 0.0, 0.0
    while change > tolerance and iterations < MOST_ITERATIONS:
        eigenvalues, vectors = np.linalg.eigh(sigma)
        ridge = max(least_ridge, SMALLEST_EIGENVALUE - eigenvalues[0])
        precision = (vectors / (eigenvalues + ridge)) @ vectors.T
        pull = observed @ precision
        uncertainty = np.zeros(width * width)
        for rows, columns, cells in blocks:
            covariance = np.linalg.inv(precision.take(cells))
            filled[rows, columns] = -(covariance @ pull[rows, columns][:, :, None])[:, :, 0]
            uncertainty += np.bincount(cells.ravel(), covariance.ravel(), width * width)
        updated = (filled.T @ filled + uncertainty.reshape(width, width)) / stocks
        iterations, change, sigma = iterations + 1, abs(updated - sigma).max(), updated

    result[:, varies] = filled
    return Fit(result, iterations, change, ridge)


def fill_cross_section(rows: pa.Table) -> pa.Table:
    zscores = pc.list_flatten(rows["zscores"]).to_numpy().reshape(rows.num_rows, -1)
    tolerance = rows["tolerance"][0].as_py()
    fit = fill(zscores, tolerance)
    columns = {name: rows[name] for name in ["recipe", "fold", "trade_date", "symbol"]}
    columns["zscores"] = pa.ListArray.from_arrays(range(0, zscores.size + 1, zscores.shape[1]), fit.filled.ravel())
    diagnostics = {"iterations": fit.iterations, "last_change": fit.last_change, "ridge": fit.ridge}
    for name, value in (diagnostics | {"converged": bool(fit.last_change <= tolerance)}).items():
        columns[name] = pa.repeat(value, rows.num_rows)
    return pa.table(columns)


def fill_dates(inputs: duckdb.DuckDBPyRelation, dates: list[tuple[str, int]]) -> Iterator[pa.Table]:
    step = max(1, ROWS_PER_READ // max((rows for _, rows in dates), default=1))
    reported = time.monotonic()
    for start in range(0, len(dates), step):
        first, last = dates[start][0], dates[start : start + step][-1][0]
        numbered = "*, dense_rank() over (order by trade_date, recipe, fold) as section"
        rows = inputs.filter(f"trade_date between '{first}' and '{last}'").select(numbered).order("section, symbol")
        table = rows.to_arrow_table()
        _, offsets, counts = np.unique(table["section"], return_index=True, return_counts=True)
        for offset, count in zip(offsets, counts, strict=True):
            yield fill_cross_section(table.slice(offset, count))
            if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                AdapterLogger("panelscale").info(
                    f"fill_em has reached {table['trade_date'][offset]}, of {dates[-1][0]}"
                )
                reported = time.monotonic()


def model(dbt: Any, session: duckdb.DuckDBPyConnection) -> Any:
    inputs, panel_dates = dbt.ref("em_input"), dbt.ref("panel_dates")
    dates = panel_dates.order("trade_date").select("trade_date::string, row_count").fetchall()
    tables = fill_dates(inputs, dates)
    first = next(tables, None)
    if first is None:
        result = inputs.limit(0).select("*, 0 as iterations, 0e0 as last_change, 0e0 as ridge, true as converged")
    else:
        batches = (batch for table in chain([first], tables) for batch in table.to_batches())
        result = pa.RecordBatchReader.from_batches(first.schema, batches)
    return result
