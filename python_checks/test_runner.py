"""What the runner does around the SQL: batches, parts of features, and the primitives that it supplies."""

import numpy as np
import pandas as pd
import pytest
import references as ref
from direct import scale
from harness import assert_close, make_awkward_panel
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from panelscale import batches, runner
from panelscale.order_statistics import average_ranks, quantiles

PANEL = make_awkward_panel(20, 14).assign(roe=lambda panel: panel.pe[::-1].to_numpy() * 0.01)


@given(st.lists(st.lists(st.sampled_from([np.nan, -1.5, -0.0, 0.0, 2.0, 1e150]), min_size=1), min_size=1))
def test_average_ranks_agree_with_scipy(runs):
    x, bounds = np.concatenate(runs), np.cumsum([0, *map(len, runs)])
    expected = np.concatenate([stats.rankdata(run, nan_policy="omit") for run in runs])
    assert average_ranks(x, bounds)[~np.isnan(x)].tolist() == expected[~np.isnan(x)].tolist()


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


@pytest.mark.parametrize("cells_per_query", [1, 150, 10**6])
def test_any_split_of_the_features_gives_the_views_numbers(monkeypatch, cells_per_query):
    monkeypatch.setattr(runner, "CELLS_PER_QUERY", cells_per_query)
    names = ["zscore", "rank", "by_rank", "rolling_robust", "fit_rank", "l2", "fill_last", "neutral", "yeo_johnson"]
    recipes, settings = {name: ref.EVERY_STEP[name] for name in names}, {"train": {"end": "2025-01-09"}}
    assert_close(scale(PANEL, recipes, "runner", **settings), scale(PANEL, recipes, "view", **settings), 1e-7)


@pytest.mark.parametrize("order", [["trade_date", "symbol"], ["symbol", "trade_date"]])
def test_a_file_of_several_batches_keeps_its_order(quick, monkeypatch, order):
    monkeypatch.setattr(batches, "VALUES_PER_BATCH", 100)
    monkeypatch.setattr(batches, "FEWEST_ROWS", 1)
    panel = PANEL.sort_values(order, ignore_index=True)
    recipes = {"z": ["zscore"], "ts": ["demean", {"minmax": {"window": 4, "min_periods": 2}}]}
    fold = {"name": "a", "train_start": "2025-01-07", "train_end": "2025-01-10", "test_start": "2025-01-14"}
    output = quick.build(panel, recipes=recipes, folds=[fold | {"test_end": "2025-01-17"}])
    pd.testing.assert_frame_equal(output[list(panel)], panel)
    assert_close(output.iloc[:, len(panel.columns) :], scale(panel, recipes, "view"))
    in_fold = output.trade_date.between("2025-01-07", "2025-01-17") & (output.trade_date != "2025-01-13")
    pd.testing.assert_frame_equal(
        quick.output("ml_dataset_folds")[list(output)], output[in_fold].reset_index(drop=True)
    )
    assert quick.query(f"from parquet_file_metadata('{quick.outputs}/ml_dataset_scaled.parquet')").num_row_groups[0] > 2


def test_columns_may_have_the_names_that_the_cells_use(quick):
    names = {"pe": "x", "pb": "feature", "roe": "cell", "industry": 'se"ction', "market_cap": "position"}

    def recipes(group, cap):
        neutral = {"neutralize": {"industry": group, "log": [cap], "weight": cap}}
        return {"value": [neutral, "fill_last"], "y": [{"rank": {"by": group, "fit": True}}], "z": ["zscore"]}

    settings = {"train": {"end": "2025-01-09"}}
    expected = scale(PANEL, recipes("industry", "market_cap"), **settings)
    panel = PANEL.rename(columns=names | {"symbol": "trade_date", "trade_date": "fold"})
    settings |= {"features": ["x", "feature", "cell"], "symbol": "trade_date", "date": "fold"}
    output = quick.build(panel, recipes=recipes('se"ction', "position"), **settings)
    assert_close(output.iloc[:, len(panel.columns) :], expected)
