"""Ranks and quantiles, as primitives for the SQL: NumPy sorts several times as fast as DuckDB.

Each works within the runs x[bounds[i]:bounds[i + 1]], and takes NaN as missing.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

# Above any value, and still a number whatever its last bits.
MISSING = np.finfo(np.float64).max


def missing_last(x: np.ndarray) -> np.ndarray:
    """NumPy leaves its vectorised sort when it meets a NaN."""
    return np.fmin(x, MISSING, dtype=np.float64)


def sorted_runs(x: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """In place."""
    for start, end in pairwise(bounds.tolist()):
        x[start:end].sort()
    return x


def sorted_ties(x: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts each run, and in that order where each tie starts, and where the last ends."""
    x = np.maximum(missing_last(x), -MISSING)
    # A sort is far quicker than an argsort, so each value carries its place in its last bits.
    last_bits = (1 << len(x).bit_length()) - 1
    tagged = (x.view(np.int64) & ~last_bits) | np.arange(len(x))
    order = sorted_runs(tagged.view(np.float64), bounds).view(np.int64) & last_bits
    ordered = x.take(order)
    # Values that differ in those bits alone may have come out the wrong way round.
    falls = np.setdiff1d(np.flatnonzero(ordered[1:] < ordered[:-1]) + 1, bounds)
    for run in np.unique(bounds.searchsorted(falls, "right")):
        rows = slice(bounds[run - 1], bounds[run])
        order[rows] = rows.start + x[rows].argsort()
        ordered[rows] = x[order[rows]]

    starts_tie = np.ones(len(x) + 1, bool)
    starts_tie[1:-1] = ordered[1:] != ordered[:-1]
    starts_tie[bounds] = True
    return order, np.flatnonzero(starts_tie)


def average_ranks(x: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """From 1. What is missing ranks after every value."""
    order, edges = sorted_ties(x, bounds)
    places = np.arange(1.0, len(x) + 1)
    # Most ties are of one value, and have their rank already.
    ties = np.flatnonzero(np.diff(edges) > 1)
    starts, sizes = edges[ties], edges[ties + 1] - edges[ties]
    tied = np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())
    places[tied] = np.repeat(starts + (sizes + 1) / 2, sizes)
    ranks = np.empty(len(x))
    ranks[order] = places - np.repeat(bounds[:-1], np.diff(bounds))
    return ranks


def ranks_within(parts: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """average_ranks among the rows that have the same number. The rows are sorted once, for all features."""
    bounds = np.append(0, np.bincount(parts).cumsum())
    if (parts[:-1] <= parts[1:]).all():
        return lambda x: average_ranks(x, bounds)
    order = parts.argsort(kind="stable")
    places = order.argsort()
    return lambda x: average_ranks(x[order], bounds)[places]


class Ranking:
    """One sort, from which the places among any of the rows follow."""

    def __init__(self, x: np.ndarray, bounds: np.ndarray) -> None:
        self.x, self.is_valid, self.bounds = x, ~np.isnan(x), bounds
        self.order, edges = sorted_ties(x, bounds)
        self.tie_starts, self.tie_ends = np.empty((2, len(x)), np.intp)
        self.tie_starts[self.order] = np.repeat(edges[:-1], np.diff(edges))
        self.tie_ends[self.order] = np.repeat(edges[1:], np.diff(edges))

    def places(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, how many of those `among` its run are below it, and how many are not above it."""
        counts = np.zeros(len(among) + 1, np.int32)
        np.cumsum(among[self.order], out=counts[1:])
        before = np.repeat(counts[self.bounds[:-1]], np.diff(self.bounds))
        return counts[self.tie_starts] - before, counts[self.tie_ends] - before


def quantiles(x: np.ndarray, bounds: np.ndarray, probabilities: Sequence[float]) -> np.ndarray:
    """As quantile_cont: a row for each run, which is NaN if the run has no value."""
    ordered = sorted_runs(missing_last(x), bounds)
    counts = np.add.reduceat(ordered < MISSING, bounds[:-1], dtype=np.intp)
    places = np.outer(np.maximum(counts - 1, 0), probabilities)
    below, above = (ordered[bounds[:-1, None] + whole(places).astype(np.intp)] for whole in (np.floor, np.ceil))
    return np.where(counts[:, None] > 0, below + (above - below) * (places % 1), np.nan)
