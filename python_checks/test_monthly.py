"""A rerun scales only what changed, and always equals a full rebuild."""

import pandas as pd
import pytest
from harness import assert_close, make_panel, make_reports
from quick import Quick

PANEL = make_panel(8, 150)
# One stock is suspended through February and March.
PANEL = PANEL[(PANEL.symbol != "000002") | ~PANEL.trade_date.dt.month.isin([2, 3])].reset_index(drop=True)
PANEL.loc[::7, "pe"] = None
ALL = {1, 2, 3, 4, 5, 6, 7}


def restated(panel, day):
    return panel.assign(pe=panel.pe.mask((panel.trade_date == day) & (panel.symbol == "000002"), 99.0))


@pytest.fixture
def rerun(quick, runner):
    """Builds in the monthly layout, checks against a single-file build, and returns the months written."""

    def written():
        files = (quick.outputs / "ml_dataset_scaled").glob("*/data.parquet")
        return {int(file.parent.name[-2:]): file.stat().st_mtime_ns for file in files}

    def run(panel, **settings):
        before, whole = written(), runner.folder(Quick)
        monthly = quick.build(panel, layout="monthly", **settings).drop(columns="panel_month")
        expected = whole.build(panel, **settings).sort_values(["trade_date", "symbol"], ignore_index=True)
        pd.testing.assert_frame_equal(monthly, expected, rtol=1e-9, atol=1e-9)
        pd.testing.assert_frame_equal(*(each.query("from scaling_report") for each in (quick, whole)), atol=1e-9)
        return {month for month, time in written().items() if time != before.get(month)}

    return run


def test_only_changed_months_are_scaled(rerun, quick):
    settings = {"recipes": {"z": ["zscore"], "em": ["fill_em"]}}
    assert rerun(PANEL[:-8], **settings) == ALL
    assert rerun(PANEL.sort_values(["symbol", "trade_date"]), **settings) == {7}
    changed = restated(PANEL, "2025-04-15").drop(index=3).query("trade_date.dt.month != 6")
    # As after a build that was killed while it published May.
    next(quick.outputs.glob("ml_dataset_scaled/*-05/_profile-*")).unlink()
    assert rerun(changed, **settings) == {1, 4, 5}
    assert not list(quick.outputs.glob("ml_dataset_scaled/*-06"))
    assert rerun(changed, recipes={"z": ["robust"], "em": ["fill_em"]}) == ALL - {6}


def test_rolling_steps_reach_later_months_across_a_suspension(rerun):
    recipes = {"ts": ["fill_last", "demean", {"zscore": {"window": 10, "min_periods": 3}}]}
    assert rerun(PANEL, recipes=recipes) == ALL
    assert {1, 4} <= rerun(restated(PANEL, "2025-01-31"), recipes=recipes) <= {1, 2, 3, 4, 5}


def test_training_rows_and_attributes_count_as_input(rerun, quick):
    side = pd.DataFrame({"symbol": PANEL.symbol.unique(), "trade_date": "2024-01-01", "sector": list("aabbaabb")})
    side.to_parquet(quick.path / "side.parquet")
    settings = {
        "recipes": {"z": [{"zscore": {"fit": True, "by": "sector"}}]},
        "train": {"end": "2025-01-20"},
        "attributes": {"path": str(quick.path / "side.parquet")},
    }
    assert rerun(PANEL, **settings) == ALL
    pd.concat([side, side[:1].assign(trade_date="2025-06-20", sector="b")]).to_parquet(quick.path / "side.parquet")
    assert rerun(restated(PANEL, "2025-01-31"), **settings) == {1, 6, 7}
    assert rerun(restated(PANEL, "2025-01-15"), **settings) == ALL


def test_a_change_to_a_steps_sql_scales_every_month_again(quick):
    steps = quick.copy_project() / "macros" / "steps" / "pointwise.sql"
    settings = {"layout": "monthly", "recipes": {"a": ["arctan"]}}
    before = quick.build(PANEL, **settings)
    quick.build(**settings)
    assert not quick.query("from draft_dataset").is_drafted.any()
    steps.write_text(steps.read_text().replace("'2 * atan(x) / pi()'", "'4 * atan(x) / pi()'"))
    assert_close(quick.build(**settings).pb_a, 2 * before.pb_a)


def test_a_new_day_completes_the_labels_of_earlier_months(rerun, quick):
    reports = make_reports(PANEL)
    reports.to_parquet(quick.path / "reports.parquet")
    side = {"path": str(quick.path / "reports.parquet"), "date": "announced", "period": "period", "max_age": 40}
    settings = {
        "attributes": [side],
        "returns": {"price": "pb", "horizons": [1, 30]},
        "columns": {"yield": "roe / pb"},
        "features": ["yield", "forward_return_1"],
        "recipes": {"f": [{"formula": {"sql": "x - m", "statistics": {"m": "min(x)"}}}, {"demean": {"weight": "pb"}}]},
    }
    assert rerun(PANEL[:-8], **settings) == ALL
    assert rerun(PANEL, **settings) == {6, 7}
    assert rerun(PANEL, **settings | {"attributes": [side | {"keep": ["roe"]}]}) == ALL


def test_a_fitted_label_follows_the_purge(rerun):
    settings = {"recipes": {"d": [{"demean": {"fit": True}}]}, "label": "pb", "label_horizon": 10}
    fold = {"name": "a", "train_end": "2025-01-31", "test_start": "2025-02-10", "test_end": "2025-03-31"}
    assert rerun(PANEL, folds=[fold], **settings) == ALL
    assert rerun(PANEL[PANEL.trade_date != "2025-02-05"], folds=[fold], **settings) == ALL
