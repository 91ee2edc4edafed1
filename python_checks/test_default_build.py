import io

import numpy as np
import pandas as pd
import pytest
from harness import KEYS, PROJECT, assert_close, finite, make_awkward_panel, make_panel
from scipy import stats
from sklearn import preprocessing

SCALERS = {
    "zscore": preprocessing.StandardScaler,
    "robust": preprocessing.RobustScaler,
    "minmax": preprocessing.MinMaxScaler,
}
SCALED = [f"{feature}_{recipe}" for recipe in SCALERS for feature in ["pe", "pb"]]
PANEL = make_awkward_panel().sample(frac=1, random_state=0, ignore_index=True)


@pytest.fixture(scope="module")
def built(runner):
    folder = runner.folder()
    folder.build(PANEL)
    return folder


def test_input_comes_back_untouched_and_in_order(built):
    output = built.output()
    assert list(output) == [*PANEL, *SCALED]
    pd.testing.assert_frame_equal(output[list(PANEL)], PANEL)
    assert (output[SCALED].dtypes == "float64").all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("recipe", SCALERS)
@pytest.mark.parametrize("feature", ["pe", "pb"])
def test_agrees_with_scikit_learn(built, feature, recipe):
    by_date = finite(PANEL[feature]).groupby(PANEL.trade_date)
    expected = by_date.transform(lambda x: SCALERS[recipe]().fit_transform(x.to_frame())[:, 0])
    assert_close(built.output()[f"{feature}_{recipe}"], expected)


@pytest.mark.parametrize("recipe", SCALERS)
def test_views_agree_with_the_file(built, recipe):
    view = built.query(f"from scaled_{recipe} order by symbol, trade_date")
    file = built.output().sort_values(KEYS, ignore_index=True)
    pd.testing.assert_frame_equal(view, file[list(view)], check_dtype=False, rtol=1e-12, atol=1e-12)


def test_report_agrees_with_pandas(built):
    raw = (built.outputs / "scaling_report.csv").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbffeature,scaled_feature,count,missing_count,mean,std,min,max,")
    report, scaled = pd.read_csv(io.BytesIO(raw)), built.output()[SCALED]
    assert list(report.scaled_feature) == SCALED
    expected = [scaled.count(), scaled.isna().sum(), scaled.mean(), scaled.std(ddof=0), scaled.min(), scaled.max()]
    assert_close(report.iloc[:, 2:8].T, expected)
    assert list(report.non_finite_count) == [np.isinf(PANEL[feature]).sum() for feature in report.feature]
    flat = finite(PANEL.pe).groupby(PANEL.trade_date).nunique() == 1
    assert report.zero_spread_dates[0] == flat.sum() > 0


def test_daily_checks_agree_with_pandas(built):
    daily = built.query("from daily_scaling_checks where scaled_feature = 'pb_zscore' order by trade_date")
    by_date = built.output().groupby("trade_date").pb_zscore
    assert_close(daily[["count", "mean", "std"]].T, [by_date.count(), by_date.mean(), by_date.std(ddof=0)])
    assert daily.mean_is_zero.dropna().all()
    assert daily.zero_spread[2] and not daily.zero_spread[1]
    assert built.status["dates_with_zero_spread"] == "warn"


@pytest.mark.parametrize("column", ["pe", "pb_robust"])
def test_method_comparison_agrees_with_scipy(built, column):
    row = built.query(f"from method_comparison where scaled_feature = '{column}'").iloc[0]
    x = finite(built.output()[column]).dropna()
    expected = [x.mean(), x.std(ddof=0), *x.quantile([0, 0.25, 0.5, 0.75, 1]), stats.skew(x), stats.kurtosis(x)]
    assert_close(row[["mean", "std", "min", "q1", "median", "q3", "max", "skewness", "kurtosis"]], expected)


@pytest.mark.parametrize(("symbols", "dates"), [(1, 1), (3, 2), (500, 7)])
def test_the_quartiles_of_method_comparison_are_exact_for_any_shape(quick, symbols, dates):
    random, rows = np.random.default_rng(0), symbols * dates
    shapes = {
        "ties": random.choice([-1.0, 0.0, 1.0], rows),
        "flat": np.full(rows, 0.1),
        "narrow": 1e9 + random.normal(0, 1e-3, rows),
        "outlier": np.append(random.normal(size=rows - 1), 1e12),
        "halves": np.where(np.arange(rows) % 2, 1e6, 0) + random.random(rows),
        "gaps": np.append(np.full(rows // 2, np.nan), random.lognormal(size=rows - rows // 2)),
    }
    panel = make_panel(symbols, dates).assign(empty=np.nan, **shapes)
    quick.build(panel, features=["empty", *shapes], recipes={"a": ["arctan"]})
    found = quick.query("from method_comparison where recipe = 'raw'").set_index("feature")
    assert set(found.index) == set(shapes)
    expected = panel[found.index].quantile([0.25, 0.5, 0.75]).T
    np.testing.assert_allclose(found[["q1", "median", "q3"]], expected, rtol=1e-15, atol=1e-15)


def test_the_view_of_the_recipes_agrees_with_the_file(built):
    cells = built.query("from scaled_recipes")
    view = cells.assign(name=cells.feature + "_" + cells.recipe).pivot(index=KEYS, columns="name", values="value")
    assert_close(view[SCALED], built.output().sort_values(KEYS)[SCALED], 1e-12)


def test_nothing_optional_is_built(built):
    optional = ("factor", "forecast", "labelled", "em_", "trial", "plot", "month", "scaler")
    assert not [name for name in built.status if name.startswith(optional)]


def test_log_says_what_was_skipped_and_where_the_output_went(built):
    assert "not in the input: roe, momentum_5" in built.log
    assert f"over {len(PANEL)} rows and 12 dates. Wrote {built.outputs}/ml_dataset_scaled.parquet" in built.log


def test_zero_spread_is_relative_and_steps_chain(quick):
    values = {"flat": [0.1] * 3, "tiny": [1e-13, 2e-13, 3e-13], "offset": [1e9 + 1e-3, 1e9 + 3e-3, 1e9 + 9e-3]}
    recipes = {"z": ["zscore"], "sample": [{"zscore": {"ddof": 1}}], "chain": ["robust", "minmax"]}
    output = quick.build(make_panel(3, 1).assign(**values), features=list(values), recipes=recipes)
    assert (output.filter(like="flat_") == 0).all(axis=None)
    assert_close(output.tiny_z, stats.zscore([1, 2, 3]))
    assert_close(output.tiny_sample, [-1, 0, 1])
    assert_close(output.tiny_chain, [0, 0.5, 1])
    assert_close(output.offset_z, stats.zscore([1, 3, 9]), 1e-4)


def test_the_sample_is_what_its_script_writes(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT / "seeds")
    from make_synthetic_panel import make_panel as make_sample

    path = PROJECT / "seeds" / "synthetic_panel.parquet"
    pd.testing.assert_frame_equal(pd.read_parquet(path), make_sample().reset_index(drop=True))
    assert path.stat().st_size < 1_000_000
