"""What NumPy supplies to the SQL: ranks, quantiles and aggregates."""

import statistics

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from panelscale.aggregates import of_each_run
from panelscale.moving import Blocks
from panelscale.order_statistics import average_ranks, quantiles

# Python's statistics works in exact fractions.
EXACT = {
    "count(x)": len,
    "avg(x)": lambda values: statistics.mean(values) if values else None,
    "stddev_pop(x)": lambda values: statistics.pstdev(values) if values else None,
    "stddev_samp(x)": lambda values: statistics.stdev(values) if values[1:] else None,
    "min(x)": lambda values: min(values, default=None),
    "max(x)": lambda values: max(values, default=None),
}
AGGREGATES = {sql: sql for sql in EXACT}
VALUES = st.sampled_from([None, None, -0.087, -0.087, 0.1, 0.3, 2.0, 1e12, 1e150])


def column(values):
    return pa.chunked_array([values[:3], values[3:]], pa.float64())


def assert_exact(found, groups):
    for sql, exact in EXACT.items():
        expected = [exact([value for value in group if value is not None]) for group in groups]
        # A spread must be 0 exactly where all values are equal.
        np.testing.assert_allclose(found[sql], np.array(expected, float), 1e-12, 1e-15 * ("avg" in sql), err_msg=sql)
        assert found[sql].null_count == expected.count(None)


@given(st.lists(st.lists(st.sampled_from([np.nan, -1.5, -0.0, 0.0, 2.0, 1e150]), min_size=1), min_size=1))
def test_average_ranks_agree_with_scipy(runs):
    x, bounds = np.concatenate(runs), np.cumsum([0, *map(len, runs)])
    expected = np.concatenate([stats.rankdata(run, nan_policy="omit") for run in runs])
    assert average_ranks(x, bounds)[~np.isnan(x)].tolist() == expected[~np.isnan(x)].tolist()


@pytest.mark.parametrize("centre", [1.0, -1e9, 0.0, -np.inf])
def test_values_that_differ_in_their_last_bits_rank_apart(centre):
    random = np.random.default_rng(0)
    near = centre + random.integers(-40, 40, 300) * np.nan_to_num(np.spacing(centre))
    runs = [random.normal(size=50), near[:200], random.normal(size=50), near[200:]]
    ranks = average_ranks(np.concatenate(runs), np.cumsum([0, *map(len, runs)]))
    assert ranks.tolist() == np.concatenate([stats.rankdata(run) for run in runs]).tolist()


@given(
    st.lists(st.lists(st.sampled_from([np.nan, -1.5, -0.087, 0.1, 2.0, 1e150]), min_size=1), min_size=1),
    st.floats(0, 1),
)
def test_quantiles_agree_with_pandas(runs, probability):
    x, bounds, probabilities = np.concatenate(runs), np.cumsum([0, *map(len, runs)]), [0, probability, 0.99, 1]
    expected = [pd.Series(run).quantile(probabilities) for run in runs]
    np.testing.assert_allclose(quantiles(x, bounds, probabilities), expected, rtol=1e-12, atol=1e-12)


def test_the_quantiles_of_equal_values_are_that_value_exactly():
    assert (quantiles(np.full(7, -0.087), np.array([0, 7]), [0.01, 0.3, 0.99]) == -0.087).all()


@settings(max_examples=100)
@given(st.lists(st.lists(VALUES, min_size=1), min_size=1))
def test_the_aggregates_of_runs_are_exact(runs):
    assert_exact(of_each_run(AGGREGATES, {"x": column(sum(runs, []))}, np.cumsum([0, *map(len, runs)])), runs)


@pytest.mark.parametrize("value", [0.1, -0.087, 1e9 + 0.1])
def test_a_long_run_of_one_value_has_that_mean_and_no_spread(value):
    found = of_each_run(AGGREGATES, {"x": column([value] * 100_001)}, np.array([0, 100_001]))
    assert (found["avg(x)"][0].as_py(), found["stddev_pop(x)"][0].as_py()) == (value, 0)


def test_a_nan_is_a_value_as_in_sql():
    cells = pa.table({"x": column([1.0, np.nan, None, 2.0, None, 3.0]), "y": column([None, 1, 1, 1, 1, 1])})
    aggregates = {sql: sql for sql in ["count(x)", "count(x + y)", "min(x)", "max(x)", "avg(x)"]}
    found = of_each_run(aggregates, dict(zip("xy", cells.columns, strict=True)), np.array([0, 3, 6]))
    for run in range(2):
        (expected,) = duckdb.from_arrow(cells[3 * run : 3 * run + 3]).aggregate(", ".join(aggregates)).fetchall()
        np.testing.assert_equal([found[sql][run].as_py() for sql in aggregates], list(expected))


@settings(max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 3), VALUES), min_size=1, max_size=60), st.integers(1, 7), st.floats(0, 0.99))
def test_the_aggregates_of_moving_windows_are_exact(rows, length, share_past):
    symbols, values = map(list, zip(*rows, strict=True))
    windows = [
        [value for other, value in rows[: place + 1] if other == symbol][-length:]
        for place, symbol in enumerate(symbols)
    ][int(share_past * len(rows)) :]
    assert_exact(Blocks(np.array(symbols), length, len(windows)).aggregates(AGGREGATES, column(values)), windows)


@pytest.mark.parametrize("level", [0, 1e9])
def test_a_spike_changes_no_digit_before_it_or_once_it_has_passed(level):
    calm = level + np.random.default_rng(0).normal(0, 1e-3, 300)
    calm[[120, 121, 180]] = np.nan
    spiked = np.where(np.arange(300) == 122, 1e12, calm)
    blocks, outside = Blocks(np.zeros(300, int), 60, 300), np.r_[:122, 182:300]
    found, expected = (blocks.aggregates(AGGREGATES, column(pa.array(x, from_pandas=True))) for x in (spiked, calm))
    assert pa.table(found).take(outside).equals(pa.table(expected).take(outside))
    exact = [statistics.pstdev(pd.Series(calm[end - 59 : end + 1]).dropna()) for end in range(182, 300)]
    np.testing.assert_allclose(found["stddev_pop(x)"][182:], exact, rtol=1e-4 if level else 1e-13)


def test_whole_numbers_have_the_same_moving_mean_in_any_order():
    x = np.random.default_rng(0).integers(-3, 6, 500).astype(float)
    found = Blocks(np.zeros(500, int), 7, 494).aggregates({"mean": "avg(x)"}, column(x))
    assert found["mean"].to_pylist() == [sum(x[start : start + 7]) / 7 for start in range(494)]
