import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from harness import assert_close, finite, make_awkward_panel, make_panel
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
    assert_close(report.beta_correlation[["pe_plain", "pe_collinear"]], [day.pe_plain.corr(day.beta), 0])


def test_residual_exposures_has_each_exposure_once(quick):
    panel = make_panel().assign(sector=list("ab") * 180, size=lambda panel: panel.pb**2)
    exposures = {"industry": "sector", "log": ["market_cap", "pb"], "linear": ["size"]}
    output = quick.build(panel, features=["pe"], recipes={"n": [{"neutralize": exposures}], "z": ["zscore"]})[:30]
    report = quick.query("from residual_exposures where trade_date = '2025-01-01' order by scaled_feature")
    explained = report[["sector_r2", "log_pb_r2", "size_2_r2"]]
    assert set(report.filter(like="_r2")) == {*explained, "size_r2", "industry_r2"}
    expected = [output.pe_z.corr(other) ** 2 for other in [output.sector == "a", np.log(output.pb), output["size"]]]
    assert_close(explained, [[0, 0, 0], expected])


def noisy_panel():
    panel = make_panel(200, 2)
    size, noise = np.log(panel.market_cap), np.random.default_rng(7).normal(size=len(panel))
    return panel.assign(
        size=size,
        single=size.astype("float32").astype(float),
        printed=size.astype("float32").astype(str).astype(float),
        noise=noise,
        faint=size + 1e-8 * noise,
        faint_single=(size + 1e-3 * noise).astype("float32").astype(float),
        offset=1e9 + 1e-2 * noise,
        spike=np.where(panel.symbol == "000001", 2.0**50, noise),
    )


@pytest.mark.parametrize("before", [[], ["zscore"], [{"clip": {"lower": 0}}, "minmax"]])
def test_the_rounding_of_a_float32_is_not_blown_up(scale, before):
    recipes = {
        "feature": {"features": ["single", "printed"], "steps": [*before, {"neutralize": BOTH}, "zscore"]},
        "exposure": {"features": ["size"], "steps": [*before, {"neutralize": {"linear": ["single"]}}, "demean"]},
    }
    assert (scale(noisy_panel(), recipes) == 0).all(axis=None)


def test_a_faint_residual_is_kept(scale):
    panel = noisy_panel()
    panel.loc[panel.symbol == "000001", "industry"] = "alone"
    features = ["faint", "faint_single", "offset", "spike"]
    output = scale(panel, {"z": [{"neutralize": BOTH}, "zscore"]}, features=features)
    assert (output.corrwith(panel.noise) > 0.95).all()


def test_constant_industries_tie_at_zero(scale):
    values = {"a": [0.1] * 3000, "b": [0.7] * 999, "c": [0.1, 0.2, 0.3]}
    panel = make_panel(4002, 1).assign(
        industry=[name for name in values for _ in values[name]], pe=np.concatenate(list(values.values()))
    )
    ranks = scale(panel, {"r": [{"neutralize": {"industry": "industry"}}, "rank"]}).pe_r
    assert (ranks == 0.5).sum() == 4000
