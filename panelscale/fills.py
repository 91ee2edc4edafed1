"""Fill each date's missing z-scores with their conditional means, under a normal model fitted by EM."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from panelscale.cells import Column, Rows

MOST_ITERATIONS = 1000
SMALLEST_EIGENVALUE = 1e-7
# With fewer, EM would fit the noise, so Σ is shrunk towards the identity.
ENOUGH_STOCKS_PER_FEATURE = 10
RIDGES = np.logspace(-3, 2, 16)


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


def best_ridge(observed: np.ndarray, is_missing: np.ndarray) -> float:
    """The one that best predicts each value from the rest of its row, when that row is left out of Σ.

    Leaving a row out is a rank-one change to the inverse (Sherman-Morrison), so nothing is refitted.
    """
    stocks = len(observed)
    eigenvalues, vectors = np.linalg.eigh(observed.T @ observed)
    # A row also leaves the mean, which would otherwise give it away.
    rows = observed * np.sqrt(stocks / (stocks - 1))

    def error(ridge: float) -> float:
        precision = (vectors / (eigenvalues + ridge * stocks)) @ vectors.T
        pull = rows @ precision
        rest = 1 - (pull * rows).sum(axis=1, keepdims=True)
        return float(np.square(pull / (rest * precision.diagonal() + pull**2))[~is_missing].sum())

    return float(min(RIDGES, key=error))


def fill(zscores: np.ndarray, tolerance: float) -> Fit:
    """With P = Σ⁻¹, a row's missing block has covariance P_mm⁻¹ and mean -P_mm⁻¹ P_mo x_o.

    That equals the usual Σ_mo Σ_oo⁻¹ x_o, and needs one large inverse an iteration, not one a row.
    """
    result = np.nan_to_num(zscores)
    varies = result.any(axis=0)
    observed = result[:, varies]
    stocks, width = observed.shape
    is_missing = np.isnan(zscores[:, varies])
    blocks = missing_blocks(is_missing)
    has_few_stocks = blocks and stocks < ENOUGH_STOCKS_PER_FEATURE * width
    least_ridge = best_ridge(observed, is_missing) if has_few_stocks else 0.0

    filled, sigma = observed.copy(), np.eye(width)
    iterations, change, ridge = 0, np.inf if blocks else 0.0, 0.0
    while change > tolerance and iterations < MOST_ITERATIONS:
        eigenvalues, vectors = np.linalg.eigh(sigma)
        ridge = max(least_ridge, SMALLEST_EIGENVALUE - eigenvalues[0])
        precision = (1 + least_ridge) * (vectors / (eigenvalues + ridge)) @ vectors.T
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


def estimate_by_date(
    rows: Rows, zscores: dict[str, Column], tolerance: float
) -> tuple[dict[str, Column], list[dict[str, Any]]]:
    """Each feature's z-scores with their gaps filled, and how EM went on each date."""
    matrix, runs = np.column_stack([column.to_numpy() for column in zscores.values()]), []
    for start, end in pairwise(rows.date_bounds):
        members = start + np.flatnonzero(rows.in_universe[start:end])
        if len(members):
            run = fill(matrix[members], tolerance)._asdict()
            matrix[members] = run.pop("filled")
            date = rows.keys["trade_date"][start].as_py()
            runs.append(run | {"trade_date": date, "converged": run["last_change"] <= tolerance})
    return {name: pa.chunked_array([pa.array(matrix[:, n], from_pandas=True)]) for n, name in enumerate(zscores)}, runs
