import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from harness import assert_close, make_panel
from quick import Quick
from scipy import stats
from test_significance import judged

HORIZON = 10
NOISE = [f"noise_{number}" for number in range(20)]


def planted_panel(symbols=100, dates=300):
    """`label` is the sum of the next ten returns. `signal` predicts it; the noise features are slow and don't."""
    panel, random = make_panel(symbols, dates), np.random.default_rng(5)

    def slow():
        return pd.DataFrame(random.normal(size=(dates + 200, symbols))).ewm(alpha=0.02).mean()[200:] * 10

    signal = slow()
    returns = 0.1 * signal.shift() + random.normal(size=signal.shape)
    panel["label"] = returns.rolling(HORIZON).sum().shift(-HORIZON).to_numpy().ravel()
    panel["signal"] = np.where(random.random(len(panel)) < 0.1, np.nan, signal.round(1).to_numpy().ravel())
    panel["shuffled"] = random.permutation(panel.signal)
    return panel.assign(**{name: slow().to_numpy().ravel() for name in NOISE})


PANEL = planted_panel()
BOTH = PANEL.dropna(subset=["signal", "label"])
SETTINGS = {"label": "label", "label_horizon": HORIZON}


@pytest.fixture(scope="module")
def built(runner):
    quick = runner.folder(Quick)
    quick.build(PANEL, features=["signal", "shuffled", *NOISE], recipes={"g": ["gauss_rank"]}, **SETTINGS)
    return quick


def spread(day, is_top, is_bottom, weights=None):
    top, bottom = (np.average(day.label[leg], weights=weights and day[weights][leg]) for leg in (is_top, is_bottom))
    return top - bottom


def test_ics_and_spreads_agree_with_scipy(built):
    days = [day for _, day in BOTH.groupby("trade_date")]
    ics = built.query("from factor_ic where scaled_feature = 'signal' order by trade_date")
    assert_close(ics.ic, [stats.pearsonr(day.signal, day.label)[0] for day in days])
    assert_close(ics.rank_ic, [stats.spearmanr(day.signal, day.label)[0] for day in days])
    returns = built.query("from factor_returns where scaled_feature = 'signal' order by trade_date")
    places = [(day.signal.rank() - 0.5) * 10 / len(day) for day in days]
    for column, weights in {"spread": None, "spread_cap_weighted": "market_cap"}.items():
        assert_close(returns[column], [spread(d, p >= 9, p < 1, weights) for d, p in zip(days, places, strict=True)])

    row = built.query("from factor_summary where scaled_feature = 'signal'").iloc[0]
    t = judged(ics[["rank_ic"]].to_numpy(), HORIZON).t[0]
    per_year = 299 / ((PANEL.trade_date.max() - PANEL.trade_date.min()).days / 365.25)
    sharpe = returns.spread.mean() / returns.spread.std() * np.sqrt(per_year / HORIZON)
    expected = [ics.rank_ic.mean() / ics.rank_ic.std(), t, sharpe, len(BOTH) / PANEL.label.count()]
    assert_close(row[["icir", "rank_ic_t", "sharpe", "coverage"]], expected)


def test_only_the_planted_signal_shows(built):
    summary = built.query("from factor_summary").set_index("scaled_feature")
    assert summary.rank_ic_t.signal > 4 and summary.rank_ic.signal_g == pytest.approx(summary.rank_ic.signal)
    noise = summary.loc[["shuffled", *NOISE]]
    assert abs(noise.rank_ic_t).max() < 3.3 and noise.rank_ic_t.std() < 1.5
    assert set(summary.index[summary.q_value < 0.05]) == {"signal", "signal_g"}
    # Treating overlapping dates as independent would have found several signals.
    assert (abs(noise.icir * np.sqrt(noise.date_count)) > 3.3).sum() >= 3


def test_top_n_and_a_label_of_unknown_horizon(quick):
    quick.build(PANEL[:500], features=["signal"], label="label", top_n=7)
    day = BOTH[BOTH.trade_date == BOTH.trade_date.min()]
    expected = spread(day, day.signal.rank(ascending=False) <= 7, day.signal.rank() <= 7)
    assert_close(
        quick.query("from factor_returns where scaled_feature = 'signal' order by trade_date").spread[:1], [expected]
    )
    assert quick.query("from factor_summary")[["rank_ic_t", "sharpe"]].isna().all(axis=None)
    assert "set panel_label_horizon" in quick.log


def test_forecasts_find_a_slope_that_differs_by_size(quick):
    panel, random = make_panel(150, 40), np.random.default_rng(0)
    is_big = panel.groupby("trade_date").market_cap.rank(pct=True) > 0.5
    panel["label"] = np.where(is_big, -0.5, 1) * stats.zscore(panel.pe) + random.normal(size=len(panel))
    reports = {"forecast_comparison": {"window": 15, "refit_every": 30, "components": [2]}}
    quick.build(panel, recipes={"z": ["zscore"]}, label="label", label_horizon=1, reports=reports)
    table = quick.query("from forecast_comparison where recipe = 'z'").pivot(index="forecaster", columns="fit").rank_ic
    assert sorted(table.index) == ["network", "ols", "pcr_2", "scaled_pcr_2", "trees"]
    assert (table.by_size > table.pooled + 0.1).all()
    assert_close(table.loc[["pcr_2", "scaled_pcr_2"]], table.loc[["ols", "ols"]], 1e-6)


def test_forecasts_use_only_labels_that_were_complete(quick):
    reports = {"forecast_comparison": {"window": 50, "refit_every": 100, "forecasters": ["ols"], "fits": ["pooled"]}}
    quick.build(PANEL, features=NOISE, recipes={"z": ["zscore"]}, reports=reports, **SETTINGS)
    day = PANEL.trade_date.rank(method="dense")
    # The second refit is on date 161. The label of date 150 ends on date 160.
    train, test = PANEL[day.between(101, 150)], PANEL[day == 161]
    expected = sm.OLS(train.label, sm.add_constant(train[NOISE])).fit().predict(sm.add_constant(test[NOISE]))
    rows = f"recipe = 'raw' and trade_date = '{test.trade_date.iloc[0]}'"
    assert_close(quick.query(f"from forecasts where {rows} order by symbol").value, expected)
    assert abs(quick.query("from forecast_comparison").rank_ic_t).max() < 3


def test_pcr_does_not_depend_on_the_features_units(quick):
    panel, random = make_panel(60, 30), np.random.default_rng(0)
    common = random.normal(size=len(panel))
    a, b, c, label = random.normal(size=(4, len(panel))) + np.outer([2, 2, 0, 1], common)
    reports = {"forecast_comparison": {"forecasters": ["pcr"], "components": [1], "fits": ["pooled"]}}
    panel = panel.assign(a=a, b=b, c=1e6 * c, ret_1d=label)
    quick.build(panel, features=["a", "b", "c"], recipes={"d": ["demean"]}, label="ret_1d", reports=reports)
    assert (quick.query("from forecast_comparison").rank_ic > 0.5).all()
