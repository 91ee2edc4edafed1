import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from harness import assert_close, finite, make_awkward_panel
from quick import Quick

PANEL = make_awkward_panel(40).assign(
    beta=lambda panel: np.random.default_rng(3).normal(1, 0.3, len(panel)),
    twice_beta=lambda panel: 2 * panel.beta + 5,
    constant=0.1,
    weight=lambda panel: np.sqrt(panel.market_cap),
    explained=lambda panel: 0.3 * np.log(panel.market_cap) + 0.1 * panel.industry.str.len(),
)
BOTH = {"industry": "industry", "log": ["market_cap"]}
OPTIONS = {
    "both": BOTH,
    "industry": {"industry": "industry"},
    "size": {"log": ["market_cap"]},
    "weighted": BOTH | {"linear": ["beta"], "weight": "weight"},
    "collinear": BOTH | {"linear": ["constant", "beta", "twice_beta", "pb"]},
}


def residuals(day, feature, industry=None, log=(), linear=(), weight=None):
    exposures = finite(pd.concat([np.log(day[list(log)]), day[list(linear)]], axis=1)).assign(intercept=1.0)
    y = finite(day[feature])
    valid = y.notna() & exposures.notna().all(axis=1) & day[[c for c in (industry, weight) if c]].notna().all(axis=1)
    if industry:
        exposures = exposures.join(pd.get_dummies(day[industry], dtype=float))
    if not valid.any():
        return y * np.nan
    weights = day[weight][valid] if weight else 1.0
    return sm.WLS(y[valid], exposures[valid], weights).fit().resid.reindex(day.index)


@pytest.fixture(scope="module")
def built(runner):
    quick = runner.folder(Quick)
    recipes = {name: [{"neutralize": options}] for name, options in OPTIONS.items()}
    recipes["z"] = {"features": ["explained", "constant"], "steps": [{"neutralize": BOTH}, "zscore"]}
    quick.build(PANEL, recipes=recipes | {"plain": ["zscore"]})
    return quick


@pytest.mark.parametrize("name", OPTIONS)
def test_agrees_with_statsmodels(built, name):
    for feature in ["pe", "pb"]:
        expected = pd.concat(residuals(day, feature, **OPTIONS[name]) for _, day in PANEL.groupby("trade_date"))
        assert_close(built.output()[f"{feature}_{name}"], expected, 1e-8)


def test_nothing_left_to_explain_is_exactly_zero(built):
    output = built.output()
    assert set(output.explained_z.dropna()) == set(output.constant_z.dropna()) == {0}
    assert set(output.pe_weighted[output.industry == "alone"].dropna()) == {0}


def test_residual_exposures(built):
    report = built.query("from residual_exposures where trade_date = '2025-01-02'").set_index("scaled_feature")
    day = built.output()[PANEL.trade_date == "2025-01-02"]
    grouped = day.dropna(subset=["pe_plain", "industry"])
    fit = sm.OLS(grouped.pe_plain, pd.get_dummies(grouped.industry, dtype=float)).fit()
    expected = [fit.rsquared, day.pe_plain.corr(np.log(day.market_cap))]
    assert_close(report.loc["pe_plain", ["industry_r2", "size_correlation"]], expected)
    assert_close(report.loc["pe_both", ["industry_r2", "size_correlation"]], [0, 0])
