"""dbt build, each kind of frame, scale_recipes and scoring day by day give the same numbers."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import references as ref
from harness import assert_close, make_awkward_panel, make_reports
from quick import Quick
from test_cli import cli

import panelscale

pytestmark = pytest.mark.filterwarnings("ignore::panelscale.InputWarning")

PANEL = make_awkward_panel(dates=30).assign(
    close=lambda rows: 10 + np.sin(rows.index), volume=lambda rows: rows.index % 23
)
PANEL = PANEL.sample(frac=1, random_state=0, ignore_index=True)
DAYS = sorted(PANEL.trade_date.unique())
REPORTS = make_reports(PANEL)
ROLLING = {"window": 6, "min_periods": 3}
SETTINGS = {
    "attributes": {"path": "reports.parquet", "date": "announced", "period": "period", "keep": ["period"]},
    "columns": {"ep": "1 / pe", "tradable": "volume > 0"},
    "universe": "tradable",
    "returns": {"price": "close", "horizons": [2]},
    "features": ["ep", "pb", "roe"],
    "train": {"start": "2025-01-03", "end": "2025-01-24"},
    "recipes": {
        "clean": ["winsorize", {"neutralize": {"industry": "industry", "log": ["market_cap"]}}, "zscore", "fill_mean"],
        "sector": [{"gauss_rank": {"by": "industry"}}],
        "mixed": [{"fill_last": {"limit": 3}}, "robust", {"zscore": ROLLING}, {"minmax": {"fit": True}}],
        "fitted": [{"rank": {"fit": True, "by": "industry"}}],
        "em": ["fill_em"],
        "target": {"features": ["forward_return_2"], "steps": ["zscore"]},
    },
}
KINDS = {
    "pandas": (pd.DataFrame.copy, pd.DataFrame.copy),
    "polars": (pl.from_pandas, pl.DataFrame.to_pandas),
    "arrow": (pa.table, pa.Table.to_pandas),
    "batch": (pa.record_batch, pa.RecordBatch.to_pandas),
}


def assert_same(actual, expected, names):
    for name in names:
        assert_close(actual[name], expected[name], name=name)


def numbers_of(output, without=()):
    made = output.columns[len(PANEL.columns) :]
    return [name for name in made if output[name].dtype == float and not any(word in name for word in without)]


@pytest.fixture(scope="module")
def built(runner):
    folder = runner.folder()
    REPORTS.to_parquet(folder.path / "reports.parquet")
    folder.build(PANEL, **SETTINGS)
    return folder


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_frame(built, kind):
    make, back = KINDS[kind]
    frame, expected = make(PANEL), built.output()
    scaled = panelscale.scale(frame, **SETTINGS | {"attributes": SETTINGS["attributes"] | {"path": make(REPORTS)}})
    assert type(scaled) is type(frame)
    pd.testing.assert_frame_equal(back(scaled), expected, check_dtype=False, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("database", ["panelscale.duckdb", ":memory:"])
def test_scale_recipes(built, database):
    PANEL.drop(columns="close").assign(trade_date=PANEL.trade_date.dt.strftime("%Y%m%d").astype(int)).to_parquet(
        built.path / "new.parquet"
    )
    read = ".read data/processed/panelscale.sql\n" * (database == ":memory:")
    scaled, expected = cli(built.path, read + "from scale_recipes('new.parquet');", database), built.output()
    predictors = [name for name in numbers_of(expected, ["_em", "forward"]) if name != "ep"]
    assert list(scaled.columns) == [*PANEL.columns.drop("close"), *predictors]
    assert_same(scaled, expected, predictors)


@pytest.mark.parametrize("layout", ["file", "monthly"])
def test_scoring_day_by_day(built, runner, layout):
    nightly, expected = runner.folder(Quick).save({"reports.parquet": REPORTS}), built.output()
    scaler = None
    for day in DAYS[-3:]:
        nightly.build(PANEL[PANEL.trade_date < day], layout=layout, **SETTINGS)
        scaler = scaler or panelscale.load(nightly.outputs)
        today = scaler.transform(PANEL[PANEL.trade_date == day])
        assert list(today.columns) == list(expected.columns) == list(scaler.get_feature_names_out())
        assert_same(today, expected.loc[today.index], numbers_of(expected, ["forward"]))


def test_a_build_and_a_scaler_read_each_others_parameters(built, quick, tmp_path):
    settings = SETTINGS | {"attributes": SETTINGS["attributes"] | {"path": built.path / "reports.parquet"}}
    pickle.loads(pickle.dumps(panelscale.Scaler(**settings).fit(PANEL))).save(tmp_path)
    saved, own = (pd.read_parquet(folder / "scaler_parameters.parquet") for folder in (tmp_path, built.outputs))
    pd.testing.assert_frame_equal(saved, own, rtol=1e-9)

    expected, untrained = built.output(), {"train": None, "parameters": str(tmp_path / "scaler_parameters.parquet")}
    assert_same(quick.save({"reports.parquet": REPORTS}).build(PANEL, **SETTINGS | untrained), expected, ["pb_mixed"])
    assert_same(panelscale.load(quick.outputs).transform(PANEL), expected, ["pb_mixed"])
    theirs = {"train": None, "parameters": built.outputs / "scaler_parameters.parquet"}
    assert_same(panelscale.scale(PANEL, **settings | theirs), expected, numbers_of(expected))
    PANEL.to_parquet(tmp_path / "panel.parquet")
    assert_same(cli(tmp_path, ".read panelscale.sql\nfrom scale_recipes('panel.parquet');"), expected, ["roe_mixed"])


def test_every_step_in_every_scope(quick):
    panel = make_awkward_panel()
    settings = {"features": ["pb"], "recipes": ref.EVERY_STEP, "train": {"end": "2025-01-08"}}
    expected, is_last = quick.build(panel, **settings), panel.trade_date == panel.trade_date.max()
    scaler = pickle.loads(pickle.dumps(panelscale.Scaler(**settings).fit(panel[~is_last])))
    assert_same(scaler.transform(panel[is_last]), expected[is_last], expected.columns[len(panel.columns) :])


@pytest.mark.parametrize(
    ("rows", "phrase"),
    [
        ("from 'new.parquet' union all (from 'new.parquet' limit 1)", 'repeated ("symbol", "trade_date")'),
        ("select * replace ('soon' as trade_date) from 'new.parquet'", "unreadable or ambiguous: soon"),
        ("from 'new.parquet' where trade_date = '2025-02-03'", 'Recipe "mixed" needs 3 dates'),
    ],
)
def test_scale_recipes_refuses_what_a_build_would(built, rows, phrase):
    PANEL.to_parquet(built.path / "new.parquet")
    sql = f".read data/processed/panelscale.sql\ncreate table saved as {rows}; from scale_recipes('saved');"
    assert phrase in cli(built.path, sql, check=False)


def test_scale_recipes_takes_only_its_own_parameters(tmp_path):
    panel = PANEL.assign(source=PANEL.industry, parameters=PANEL.pb)
    scaler = panelscale.Scaler(features=["parameters"], recipes={"z": [{"zscore": {"fit": True, "by": "source"}}]})
    expected = scaler.fit_transform(panel)
    scaler.save(tmp_path)
    (tmp_path / "first.sql").write_bytes((tmp_path / "panelscale.sql").read_bytes())
    scaler.fit(panel[:400]).save(tmp_path)
    panel.to_parquet(tmp_path / "panel.parquet")
    query = ".read first.sql\nfrom scale_recipes('panel.parquet'{});"
    assert "not the parameters of the build" in cli(tmp_path, query.format(""), check=False)
    assert_same(cli(tmp_path, query.format(", parameters_ := 'previous/*.parquet'")), expected, ["parameters_z"])
