"""Each step, in each scope, against its reference."""

import numpy as np
import pandas as pd
import pytest
import references as ref
from harness import assert_close, finite, make_awkward_panel, make_panel
from scipy import special, stats
from sklearn.preprocessing import normalize

PANEL = make_awkward_panel()
SCOPED = ref.WITH_STATISTICS | ref.RANKS
SCOPES = {
    "date": ({}, SCOPED | ref.POWERS),
    "by": ({"by": "industry"}, SCOPED | ref.POWERS),
    "window": ({"window": 5, "min_periods": 3}, SCOPED),
}


@pytest.mark.parametrize("scope", SCOPES)
def test_steps_with_statistics(folder, scope):
    options, table = SCOPES[scope]
    output = folder.build(PANEL, recipes=ref.recipes(table, **options))
    keys = [PANEL.trade_date, PANEL.industry][: 2 if scope == "by" else 1]
    for name, (step, _, reference) in table.items():
        for feature in ["pb"] if step == "box_cox" else ["pe", "pb"]:
            if scope == "window":
                expected = ref.rolling(reference, PANEL[feature], PANEL.symbol, **options)
            else:
                expected = ref.per_group(reference, PANEL[feature], keys)
            assert_close(output[f"{feature}_{name}"], expected, 1e-4 if name in ref.POWERS else 1e-9, name)


def test_steps_without_statistics(folder):
    output = folder.build(PANEL, recipes=ref.recipes(ref.POINTWISE) | {"l2": ["l2"]})
    values = finite(PANEL[["pe", "pb"]])
    for name, (_, _, reference) in ref.POINTWISE.items():
        assert_close(output[f"pe_{name}"], reference(values.pe.to_numpy()), name=name)
    assert_close(output[["pe_l2", "pb_l2"]], np.where(values.isna(), np.nan, normalize(values.fillna(0))))


def test_chains_share_their_first_steps_and_keep_their_own_features(folder):
    recipes = {
        "a": ["winsorize", "zscore"],
        "b": {"features": ["pb", "market_cap"], "steps": ["winsorize", "rank"]},
        "c": {"features": ["pb"], "steps": ["winsorize"]},
    }
    output = folder.build(PANEL, recipes=recipes)
    assert list(output)[len(PANEL.columns) :] == ["pe_a", "pb_a", "pb_b", "market_cap_b", "pb_c"]
    assert_close(output.pb_b, ref.per_group(ref.rank, output.pb_c, PANEL.trade_date))
    compiled = (folder.target / "compiled/panelscale/models/scaling/scaled_batch.sql").read_text()
    assert compiled.count('as "pb:winsorize"') == 1 and "winsorize_2" not in compiled


def test_rolling_steps_reach_across_batches(folder):
    panel = make_panel(1500, 600)
    panel = panel[(panel.symbol != "000002") | (panel.index < 9000) | (panel.index > 880_000)].reset_index(drop=True)
    chain = ["demean", {"demean": {"window": 4}}, "demean", {"minmax": {"window": 9, "min_periods": 2}}]
    output = folder.build(panel, recipes={"ts": [{"zscore": {"window": 20}}], "chain": chain, "x": ["arctan"]})

    def recent(values, window, statistic, min_periods=None, **options):
        windows = values.groupby(panel.symbol).rolling(window, min_periods)
        return getattr(windows, statistic)(**options).droplevel(0)

    x = panel.pe
    assert_close(output.pe_ts, (x - recent(x, 20, "mean")) / recent(x, 20, "std", ddof=0), 1e-7)
    x = x - x.groupby(panel.trade_date).transform("mean")
    x = x - recent(x, 4, "mean")
    x = x - x.groupby(panel.trade_date).transform("mean")
    low, high = recent(x, 9, "min", 2), recent(x, 9, "max", 2)
    assert_close(output.pe_chain, (x - low) / (high - low), 1e-7)


def test_equal_values_after_a_huge_one_give_zero(folder):
    panel = make_panel(1, 80).assign(pe=[1e15] + [0.1] * 79)
    steps = ["zscore", "demean", "mean_norm"]
    output = folder.build(panel, features=["pe"], recipes={step: [{step: {"window": 40}}] for step in steps})
    scaled = output[[f"pe_{step}" for step in steps]]
    assert scaled[:39].isna().all(axis=None) and (scaled.iloc[39] < 0).all() and (scaled[40:] == 0).all(axis=None)


def test_lambda_is_within_1e5_of_scipy(folder):
    random = np.random.default_rng(1)
    draws = [
        lambda n: random.normal(2000, 10, n),
        lambda n: random.lognormal(27, 1.5, n),
        lambda n: random.pareto(0.7, n) + 1e-3,
        lambda n: random.standard_cauchy(n) * 1e4,
        lambda n: random.standard_t(3, n) * 0.02,
        lambda n: -random.lognormal(5, 2, n),
        lambda n: random.lognormal(20, 2, n) * random.choice([1, -1], n, p=[0.9, 0.1]),
        lambda n: np.append(random.normal(20, 5, n - 1), -1e6),
        lambda n: random.beta(8, 1, n),
        lambda n: random.standard_t(4, n) * 4 + 3,
        lambda n: np.append(random.lognormal(25, 1, n - 1), -1e3),
        lambda n: random.poisson(0.3, n) + (np.arange(n) == 0),
    ]
    samples = [draw(n).astype(float) for n in (5, 40, 400) for _ in range(12) for draw in draws]
    panel = make_panel(400, len(samples))
    panel["pe"] = np.concatenate([np.pad(x, (0, 400 - len(x)), constant_values=np.nan) for x in samples])
    panel["pb"] = abs(panel.pe) + 0.01
    # The fitted scope shows the λ of the same search.
    settings = {"recipes": ref.recipes(ref.POWERS, fit=True, by="sample"), "train": {"end": "2030-01-01"}}
    folder.build(panel.assign(sample=panel.index // 400), **settings)
    found = folder.output("scaler_parameters").query("statistic == 'lambda'")
    assert len(found) == 3 * len(samples)
    for row in found.itertuples():
        x = panel[row.feature][panel.index // 400 == int(row.group_value)].dropna().to_numpy()
        likelihood = stats.boxcox_llf if row.step == "box_cox" else ref.yeo_johnson_llf
        best = ref.best_lambda(likelihood, x)
        # Where the likelihood is nearly flat, SciPy's own search is off by more, and ours must be as likely.
        assert abs(row.value - best) < 1e-5 or likelihood(row.value, x) >= likelihood(best, x) - 1e-11 * len(x), row
        assert abs(row.value - best) < 1e-2


def test_a_negative_power_of_huge_values_keeps_their_differences_for_the_next_step(folder):
    panel = make_panel(50, 3)
    unit = 1 + np.random.default_rng(0).pareto(6, len(panel))
    recipes = {step: [step, "zscore"] for step in ref.POWERS} | {"alone": ["box_cox"]}
    output = folder.build(panel.assign(pe=unit * 1e12), features=["pe"], recipes=recipes)
    # Box-Cox followed by a z-score doesn't depend on the unit.
    expected = ref.per_group(ref.POWERS["box_cox"][2], pd.Series(unit), panel.trade_date)
    expected = expected.groupby(panel.trade_date).transform(stats.zscore)
    assert_close(output[["pe_box_cox", "pe_yeo_johnson"]].T, [expected, expected], 1e-6)
    assert_close(output.pe_alone, ref.per_group(ref.POWERS["box_cox"][2], output.pe, panel.trade_date), 1e-6)


def test_normal_quantile_in_the_tails(folder):
    (folder.copy_project() / "models" / "quantiles.sql").write_text(
        """{% set quantile = _normal_quantile() %}
        select p, {{ quantile.formula.format(p='p', t='t') }} as z
        from (select p, {{ quantile.terms[0].t.format(p='p') }} as t from 'p.parquet')
        {{ config(materialized='table') }}"""
    )
    tail = np.logspace(-10, np.log10(0.5), 5000)
    pd.DataFrame({"p": np.concatenate([tail, 1 - tail])}).to_parquet(folder.path / "p.parquet")
    assert folder.dbt("run", "--select", "quantiles"), folder.errors
    table = folder.query("from quantiles")
    assert len(table) == 10_000 and abs(table.z - special.ndtri(table.p)).max() < 1e-12


BAD_RECIPES = {
    "unknown step": (["zscoer"], 'Did you mean "zscore"'),
    "unknown option": ([{"winsorize": {"lowr": 0.1}}], 'Did you mean "lower"'),
    "out of range": ([{"winsorize": {"upper": 99}}], "a number from 0 to 1"),
    "crossed bounds": ([{"clip": {"lower": 3, "upper": -3}}], "must be below upper"),
    "missing column": ([{"zscore": {"by": "industy"}}], 'Did you mean "industry"'),
    "needless scope": ([{"log": {"by": "industry"}}], 'can\'t take "by"'),
    "rolling search": ([{"box_cox": {"window": 5}}], "It takes by or fit"),
    "two scopes": ([{"zscore": {"window": 5, "by": "industry"}}], "Keep one"),
    "not a list": ("zscore", "needs a list of steps"),
    "too long": (["zscore"] * 13, "the limit is 12"),
    "box_cox of a negative": (["box_cox"], "Use yeo_johnson"),
}


@pytest.mark.parametrize("case", BAD_RECIPES)
def test_bad_recipe(folder, case):
    steps, fix = BAD_RECIPES[case]
    message = folder.refusal(PANEL, recipes={"mine": steps})
    assert 'Recipe "mine"' in message and fix in message
