"""Aggregates over each symbol's last rows, as primitives for the SQL. DuckDB would work out each window afresh.

A symbol's rows are cut into blocks of the window's length, so a window is the end of one block and the start of the
next (van Herk, 1992). Nothing is taken out of a running sum, so a spike leaves no trace once it has passed.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa

from panelscale.aggregates import EXTREMES, MOMENTS, Measures, aggregated
from panelscale.cells import Column


class Blocks:
    """For the windows that end on the last `kept` rows. A block is a column of a matrix, and the last one is empty."""

    def __init__(self, symbols: np.ndarray, length: int, kept: int) -> None:
        order, counts = symbols.argsort(kind="stable"), np.bincount(symbols)
        self.length = min(length, int(counts.max(initial=1)))
        earlier_rows = np.arange(len(symbols)) - np.repeat(counts.cumsum() - counts, counts)
        depths = earlier_rows % self.length
        starts = np.flatnonzero(depths == 0)
        # In the order of their first rows, so that a date's rows lie side by side.
        numbers = order[starts].argsort().argsort()
        self.previous = np.full(len(starts) + 1, len(starts))
        self.previous[numbers] = np.where(earlier_rows[starts] > 0, np.roll(numbers, 1), len(starts))
        self.places = np.empty(len(symbols), np.intp)
        self.places[order] = depths * len(self.previous) + numbers[np.cumsum(depths == 0) - 1]
        self.kept_places = self.places[len(symbols) - kept :]

    def aggregates(self, aggregates: Mapping[str, str], x: Column) -> dict[str, pa.Array]:
        return aggregated(aggregates, lambda _, functions: self.measures(x.to_numpy(), functions))

    def measures(self, x: np.ndarray, functions: set[str]) -> Measures:
        own = np.full((self.length, len(self.previous)), np.nan)
        own.ravel()[self.places] = x
        # A window at depth i has the rows up to i of its own block, and those after i of the one before.
        before = np.full_like(own, np.nan)
        own[:0:-1].take(self.previous, axis=1, out=before[1:], mode="clip")
        tails = list(running_measures(before, functions))
        windows = [pooled(head, tails.pop()) for head in running_measures(own, functions)]
        return {name: np.concatenate([row[name] for row in windows]).take(self.kept_places) for name in windows[0]}


def pooled(one: Measures, other: Measures) -> Measures:
    count = one["count"] + other["count"]
    measures = {name: pick(one[name], other[name]) for name, pick in EXTREMES.items() if name in one}
    if "avg" in one:
        between = np.square(one["avg"] - other["avg"]) * (one["count"] / count * other["count"])
        measures["squares"] = between + one["squares"] + other["squares"]
        # Whole numbers then have the same mean in any order, and so tie in a later rank.
        measures["avg"] = (one["sum"] + other["sum"]) / count
    return measures | {"count": count}


def running_measures(x: np.ndarray, functions: set[str]) -> Iterator[Measures]:
    """Of each column down to each row. A row at a time stays in the processor's cache."""
    is_missing = np.isnan(x)
    # Each sum has the column's first value among its own, so sums about that one keep their digits.
    first = np.nan_to_num(x[is_missing.argmin(axis=0), np.arange(x.shape[1])])
    extremes = {name: x[0] for name in EXTREMES if name in functions}
    count = totals = squares = np.zeros(x.shape[1])
    for row, gaps in zip(x, is_missing, strict=True):
        count = count + ~gaps
        extremes = {name: EXTREMES[name](so_far, row) for name, so_far in extremes.items()}
        measures = extremes | {"count": count}
        if functions & MOMENTS:
            deviations = row - first
            deviations[gaps] = 0
            totals, squares = totals + deviations, squares + np.square(deviations)
            shifts = totals / np.maximum(count, 1)
            measures |= {"squares": squares - totals * shifts, "avg": first + shifts, "sum": first * count + totals}
        yield measures
