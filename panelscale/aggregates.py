"""SQL's plain aggregates, as primitives for it: NumPy needs no hash table for rows that lie side by side."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelscale.cells import Column

EXTREMES = {"min": np.fmin, "max": np.fmax}
MOMENTS = {"avg", "stddev_pop", "stddev_samp"}
# Of each group: its count, and as far as asked for its min, max, avg, and `squares` about that avg.
Measures = dict[str, np.ndarray]


def aggregated(aggregates: Mapping[str, str], measure: Callable[[str, set[str]], Measures]) -> dict[str, pa.Array]:
    """`aggregates` has SQL such as avg(x). `measure` is given each argument, and the functions that are taken of it."""
    calls = {name: sql.removesuffix(")").split("(") for name, sql in aggregates.items()}
    columns: dict[str, pa.Array] = {}
    for argument in {argument for _, argument in calls.values()}:
        functions = {name: function for name, (function, given) in calls.items() if given == argument}
        with np.errstate(all="ignore"):
            measures = measure(argument, set(functions.values()))
            columns |= {name: finished(function, measures) for name, function in functions.items()}
    return columns


def finished(function: str, measures: Measures) -> pa.Array:
    if function == "count":
        return pa.array(measures["count"].astype(np.int64))
    freedom = measures["count"] - (function == "stddev_samp")
    found = measures[function] if function in measures else np.sqrt(np.maximum(measures["squares"], 0) / freedom)
    is_null = freedom < 1
    return pa.array(found, mask=is_null if is_null.any() else None)


def of_each_run(aggregates: Mapping[str, str], cells: Mapping[str, Column], bounds: np.ndarray) -> dict[str, pa.Array]:
    """Over the runs bounds[i]:bounds[i + 1]. An argument is a column of `cells`, or a sum of them."""

    def measure(argument: str, functions: set[str]) -> Measures:
        return run_measures(reduce(pc.add, (cells[name] for name in argument.split(" + "))), bounds, functions)

    return aggregated(aggregates, measure)


def run_measures(x: Column, bounds: np.ndarray, functions: set[str]) -> Measures:
    """As in SQL, a NULL is no value but a NaN is the largest, so that the tests would see it."""
    starts, sizes = bounds[:-1], np.diff(bounds)
    if functions == {"count"}:
        is_mixed = 0 < x.null_count < len(x)
        return {"count": np.add.reduceat(x.is_valid().to_numpy(), starts) if is_mixed else sizes * (not x.null_count)}

    values = x.to_numpy()
    measures = {name: pick.reduceat(values, starts) for name, pick in EXTREMES.items() if name in functions}
    gaps = np.flatnonzero(np.isnan(values))
    if len(gaps) > x.null_count:
        gaps = np.flatnonzero(x.is_null().to_numpy())
        measures["max"] = np.maximum.reduceat(x.fill_null(-np.inf).to_numpy(), starts)
    counts = sizes - np.diff(gaps.searchsorted(bounds))
    if functions & MOMENTS:
        # With a NULL, the values are a copy.
        if len(gaps):
            values[gaps] = 0
        rough = np.add.reduceat(values, starts) / counts
        deviations = np.repeat(rough, sizes)
        np.subtract(values, deviations, out=deviations)[gaps] = 0
        # This takes back what the first sum rounded, so equal values have no spread.
        error = np.add.reduceat(deviations, starts) / counts
        squares = np.add.reduceat(np.square(deviations, out=deviations), starts)
        measures |= {"avg": rough + error, "squares": squares - counts * error**2}
    return measures | {"count": counts}
