"""What the runner does around the SQL: batches, and parts of features."""

import pandas as pd
import pytest
import references as ref
from direct import by_runner, describe, scale, stage
from harness import assert_close, make_awkward_panel

from panelscale import batches, passes

PANEL = make_awkward_panel(20, 14).assign(roe=lambda panel: panel.pe[::-1].to_numpy() * 0.01)


@pytest.mark.parametrize("cells_per_query", [1, 150, 10**6])
def test_any_split_of_the_features_gives_the_views_numbers(monkeypatch, cells_per_query):
    monkeypatch.setattr(passes, "CELLS_PER_QUERY", cells_per_query)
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


def test_every_step_takes_a_batch_with_no_rows():
    panel = describe(PANEL, recipes=ref.EVERY_STEP, train={"end": "2025-01-09"})
    stage(PANEL, panel)
    scaled = by_runner(PANEL[:0], panel)
    assert scaled.shape == (0, len(panel["scaled"]))
