"""A weighted mean, and groups of several columns, in each scope."""

import numpy as np
import pandas as pd
import pytest
import references as ref
from direct import DATABASE, MACROS, parameters
from harness import assert_close, finite, make_awkward_panel

PANEL = make_awkward_panel(40).assign(
    board=lambda panel: np.where(panel.symbol == "000009", None, np.where(panel.symbol < "000020", "main", "star")),
    w=lambda panel: np.sqrt(panel.market_cap) * panel.symbol.map({"000002": 0, "000003": -1}).fillna(1),
)
TRAIN = {"end": "2025-01-08"}
X = finite(PANEL.pe).where(PANEL.w > 0)


def weighted(step, sample, ddof=0):
    """The last step's result on X, by the statistics of the rows that `sample` gives for each row."""
    result = pd.Series(np.nan, X.index)
    for row in X.dropna().index:
        x = X[sample(PANEL.loc[row])].dropna()
        if len(x):
            spread = 1 if step == "demean" else x.std(ddof=ddof)
            result[row] = (X[row] - np.average(x, weights=PANEL.w[x.index])) / spread if spread > 1e-12 else 0
    return result


SAMPLES = {
    "date": ({}, lambda row: PANEL.trade_date == row.trade_date),
    "by": ({"by": "board"}, lambda row: (PANEL.trade_date == row.trade_date) & (PANEL.board == row.board)),
    "fit": ({"fit": True}, lambda row: PANEL.trade_date <= TRAIN["end"]),
    "window": (
        {"window": 4, "min_periods": 1},
        lambda row: PANEL.index[(PANEL.symbol == row.symbol) & (PANEL.trade_date <= row.trade_date)][-4:],
    ),
}


@pytest.mark.parametrize("scope", SAMPLES)
def test_a_weighted_mean_agrees_with_numpy(scale, scope):
    options, sample = SAMPLES[scope]
    recipes = {step: [{step: options | {"weight": "w"}}] for step in ["zscore", "demean"]}
    recipes |= {"sample": [{"zscore": options | {"weight": "w", "ddof": 1}}], "plain": [{"demean": options}]}
    output = scale(PANEL, recipes, features=["pe"], train=TRAIN)
    assert_close(output.pe_zscore, weighted("zscore", sample))
    assert_close(output.pe_sample, weighted("zscore", sample, ddof=1))
    assert_close(output.pe_demean, weighted("demean", sample))
    assert_close(output.pe_plain, scale(PANEL, {"plain": recipes["plain"]}, features=["pe"], train=TRAIN).pe_plain)


def test_a_row_without_a_weight_is_not_filled(quick):
    recipes = {"z": [{"zscore": {"weight": "w"}}], "filled": [{"zscore": {"weight": "w"}}, "fill_value"]}
    output = quick.build(PANEL, features=["pe"], recipes=recipes)
    assert list(output.pe_filled.notna()) == list(PANEL.w > 0)
    assert set(quick.failures("fills_reach_every_row").unserved_rows_lack) == {"a positive w"}
    assert quick.query("from data_dictionary").promise.isna().all()


def test_several_group_columns(scale):
    by = {"by": ["industry", "board"]}
    recipes = {"z": [{"zscore": by}], "r": [{"rank": by}], "fit": [{"demean": by | {"fit": True}}]}
    output, keys = scale(PANEL, recipes, features=["pe"], train=TRAIN), [PANEL.industry, PANEL.board]
    assert_close(output.pe_z, ref.per_group(ref.SCOPED["zscore"][2], PANEL.pe, [PANEL.trade_date, *keys]))
    assert_close(output.pe_r, ref.per_group(ref.SCOPED["rank"][2], PANEL.pe, [PANEL.trade_date, *keys]))
    x = finite(PANEL.pe)
    assert_close(output.pe_fit, x - x.where(PANEL.trade_date <= TRAIN["end"]).groupby(keys).transform("mean"))
    assert "i1 | star" in set(parameters().group_value)


def test_groups_that_would_read_the_same_stay_apart(scale):
    panel = PANEL[:4].assign(industry=["a | b", "a"] * 2, board=["c", "b | c"] * 2, pe=[1.0, 10, 3, 30])
    assert_close(scale(panel, {"d": [{"demean": {"by": ["industry", "board"]}}]}).pe_d, [-1, -10, 1, 10])


def test_the_step_macros_take_both(scale):
    options = {"by": ["industry", "board"], "weight": "w"}
    DATABASE.register("weighted", PANEL.reset_index())
    expression = MACROS.zscore("pe", "trade_date", **options | {"weight": "2 * w"})
    actual = DATABASE.sql(f"select {expression} as z from weighted order by index").df().z
    assert_close(actual, scale(PANEL, {"z": [{"zscore": options}]}).pe_z)


def test_both_can_be_undone(quick):
    recipes = {"z": [{"zscore": {"by": ["industry", "board"], "weight": "w"}}]}
    output = quick.build(PANEL, features=["pe"], recipes=recipes)
    undone = quick.database.sql(quick.render("{{ unscale(ref('scaled_panel'), 'pe_z', 'pe_z') }}")).df()
    assert_close(undone.pe_z_unscaled, undone.pe.where(undone.pe_z.notna()))
    assert undone.pe_z.count() == output.pe_z.count()
