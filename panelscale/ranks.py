"""The average rank, as a primitive for the SQL: NumPy sorts several times as fast as a window function."""

from itertools import pairwise

import numpy as np


def average_ranks(x: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """From 1, within each run x[bounds[i]:bounds[i + 1]]. NaN is missing, and ranks after every value."""
    # NumPy leaves its vectorised sort when it meets a NaN.
    x = np.where(np.isnan(x), np.inf, x)
    order = np.empty(len(x), np.intp)
    for start, end in pairwise(bounds.tolist()):
        order[start:end] = start + x[start:end].argsort()

    ordered = x[order]
    starts_tie = np.ones(len(x) + 1, bool)
    starts_tie[1:-1] = ordered[1:] != ordered[:-1]
    starts_tie[bounds] = True
    edges = np.flatnonzero(starts_tie)
    ranks = np.empty(len(x))
    ranks[order] = np.repeat((edges[:-1] + edges[1:] + 1) / 2, np.diff(edges)) - np.repeat(bounds[:-1], np.diff(bounds))
    return ranks
