"""Each table of the evidence against plain pandas, and the report's files."""

import doctest

import numpy as np
import pandas as pd
import polars as pl
import pytest
from harness import assert_close, make_panel
from quick import Quick

import panelscale
from panelscale import batches, evidence
from panelscale.api import report as report_module

pytestmark = pytest.mark.filterwarnings("ignore::panelscale.InputWarning", "ignore::RuntimeWarning")
HORIZONS = {"ret_1d": 1, "ret_3d": 3}


def awkward_panel():
    """Slow factors with ties and gaps, over a new year. Rows are absent, and on one date a whole label is."""
    panel, random = make_panel(37, 24, start="2024-12-16"), np.random.default_rng(1)
    panel["pe"] = random.normal(size=(24, 37)).cumsum(axis=0).round(2).ravel()
    panel["vote"] = np.sign(panel.pe.round())
    for name in HORIZONS:
        panel[name] = (0.1 * panel.pe + random.normal(size=len(panel))).round(1)
    for name in ["pe", "industry", *HORIZONS]:
        panel.loc[random.random(len(panel)) < 0.1, name] = None
    panel.loc[panel.trade_date == "2025-01-06", "ret_3d"] = None
    return panel[random.random(len(panel)) > 0.05].reset_index(drop=True)


PANEL = awkward_panel()
DATES = PANEL.trade_date.unique()
SETTINGS = {
    "features": ["pe", "vote"],
    "recipes": {"z": ["zscore"], "f": ["arctan", "fill_mean"]},
    "label": [*HORIZONS],
}


@pytest.fixture(scope="module")
def report():
    with pytest.MonkeyPatch.context() as patch:
        for module, name in [(batches, "FEWEST_ROWS"), (evidence, "COLUMNS_PER_SCAN")]:
            patch.setattr(module, name, 1)
        patch.setattr(batches, "VALUES_PER_BATCH", 20)
        return panelscale.factor_report(PANEL.sample(frac=1, random_state=0), **SETTINGS)


def of(table, column, label):
    return table[(table.scaled_feature == column) & (table.label == label)]


def ics(rows, column, label, keys, method="spearman"):
    return rows.dropna(subset=[column, label]).groupby(keys).apply(lambda part: part[column].corr(part[label], method))


def wide(rows, values):
    return rows.assign(values=values).pivot(index="trade_date", columns="symbol", values="values").reindex(DATES)


def turnover(rows, is_member, lag):
    members = wide(rows, is_member.astype(float))
    earlier = members.shift(lag)
    new = ((members == 1) & (earlier != 1)).sum(axis=1) / (members == 1).sum(axis=1)
    return new[earlier.notna().any(axis=1)].mean()


@pytest.mark.parametrize("label", HORIZONS)
def test_quantiles_turnover_and_autocorrelation(report, label):
    rows, lag = PANEL.dropna(subset=["pe", label]), HORIZONS[label]
    by_date = rows.groupby("trade_date").pe
    quantile, found = by_date.transform(pd.qcut, 5, labels=False) + 1, of(report.quantiles, "pe", label)
    assert list(found["quantile"]) == [1, 2, 3, 4, 5]
    assert_close(found.mean_return, rows[label].groupby([quantile, rows.trade_date]).mean().groupby(level=0).mean())
    assert_close(found.turnover, [turnover(rows, quantile == number, lag) for number in range(1, 6)])

    ranks, place = wide(rows, by_date.rank()), (by_date.rank() - 0.5) * 10 / by_date.transform("size")
    top, bottom = (turnover(rows, leg, lag) for leg in (place >= 9, place < 1))
    cost = abs(of(report.summary, "pe", label).mean_spread.item()) / (2 * (top + bottom))
    expected = [lag, ranks.corrwith(ranks.shift(lag), axis=1).mean(), top, bottom, cost]
    assert_close(of(report.turnover, "pe", label).iloc[0, 2:], expected)


@pytest.mark.parametrize("label", HORIZONS)
def test_ics_by_horizon_year_and_industry(report, label):
    for measure, method in {"rank_ic": "spearman", "ic": "pearson"}.items():
        daily = ics(PANEL, "pe", label, "trade_date", method)
        assert_close(of(report.ic_by_horizon, "pe", label)[["horizon", measure]], [[HORIZONS[label], daily.mean()]])
        assert_close(of(report.ic_by_year, "pe", label)[measure], daily.groupby(daily.index.year).mean())
        within = ics(PANEL, "pe", label, ["industry", "trade_date"], method)
        assert_close(of(report.ic_by_industry, "pe", label)[measure], within.groupby(level=0).mean())


@pytest.mark.parametrize("top_n", [None, 3])
def test_the_legs_of_a_signal_with_few_values_are_its_top_and_bottom_ones(top_n):
    report = panelscale.factor_report(PANEL.assign(flat=1), top_n=top_n, **SETTINGS | {"features": ["vote", "flat"]})
    means = PANEL.groupby(["trade_date", "vote"]).ret_1d.mean().unstack()
    assert_close(of(report.dates, "vote", "ret_1d").sort_values("trade_date").spread, means[1] - means[-1])
    assert_close(of(report.quantiles, "vote", "ret_1d").mean_return.iloc[-1], means[1].mean())
    assert (
        of(report.dates, "flat", "ret_1d")[["spread", "quantile_1_return", "quantile_5_return"]].isna().all(axis=None)
    )


def test_two_recipes_are_compared_on_the_rows_that_both_have(report):
    scaled = panelscale.scale(PANEL, **SETTINGS).dropna(subset="pe")
    tests = report.recipe_tests.query("feature == 'pe' and label == 'ret_1d'").set_index(
        ["recipe", "other_recipe", "measure"]
    )
    assert len(tests) == 6
    filled, raw = (ics(scaled, column, "ret_1d", "trade_date", "pearson") for column in ["pe_f", "pe"])
    columns = ["mean", "other_mean", "difference", "date_count"]
    assert_close(tests.loc["f", "raw", "ic"][columns], [filled.mean(), raw.mean(), (filled - raw).mean(), 24])
    assert tests.t.notna().to_dict() == {key: key[0] == "f" and key[2] == "ic" for key in tests.index}


def test_a_better_recipe_is_told_from_a_worse():
    panel, random = make_panel(100, 60), np.random.default_rng(0)
    panel = panel.assign(ret_1d=np.log(panel.pb) + random.normal(size=len(panel)), pb=panel.pb**5)
    tests = panelscale.factor_report(
        pl.from_pandas(panel), features=["pb"], recipes={"g": ["gauss_rank"]}, label="ret_1d"
    )
    assert tests.recipe_tests.filter(measure="ic")["t"].item() > 3


def test_a_build_writes_the_same_report_and_text_stays_text(report, runner, tmp_path):
    quick, names = runner.folder(Quick), {"pe": "=1+1", "vote": "投票"}
    panel = PANEL.rename(columns=names).replace({"industry": {"i0": "@x"}})
    settings = SETTINGS | {"features": list(names.values())}
    quick.build(panel, reports=["factors"], **settings)
    quick.ref("factor_report")
    panelscale.factor_report(panel, **settings).save(tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {name for name in quick.record()["files"] if "factor_" in name}
    for file in tmp_path.glob("*.csv"):
        assert file.read_bytes().startswith("\ufeff".encode())
        pd.testing.assert_frame_equal(pd.read_csv(file), pd.read_csv(quick.outputs / file.name))
    by_industry = pd.read_csv(tmp_path / "factor_ic_by_industry.csv")
    assert list(by_industry.iloc[0, :3]) == ["'=1+1", "ret_1d", "'@x"] and "投票" in set(by_industry.scaled_feature)
    assert_close(by_industry.rank_ic, report.ic_by_industry.rank_ic)
    quick.build(panel, **settings)
    assert [name for name in quick.files() if "factor_" in name] == []


def test_without_industries_or_a_label():
    assert panelscale.factor_report(PANEL.drop(columns=["industry", "market_cap"]), **SETTINGS).ic_by_industry.empty
    assert panelscale.factor_report(PANEL.assign(industry=None), **SETTINGS).ic_by_industry.empty
    with pytest.raises(panelscale.InputError, match="needs panel_label or panel_returns"):
        panelscale.factor_report(PANEL)


def test_the_docstrings_example():
    failed, tried = doctest.testmod(report_module)
    assert (failed, tried > 0) == (0, True)
