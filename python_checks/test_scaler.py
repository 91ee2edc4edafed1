"""Scaler as a scikit-learn transformer, and its folder."""

import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pytest
from harness import KEYS, assert_close, make_panel
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

import panelscale
from panelscale import InputError, Scaler

PANEL = make_panel(12, 10)
TRAIN, TEST = PANEL[:84], PANEL[84:]
FEATURES = ["pe", "pb"]
STD = {"features": FEATURES, "recipes": {"std": [{"zscore": {"fit": True}}]}}
REFERENCE = StandardScaler().fit(TRAIN[FEATURES])


def assert_standardized(scaled):
    assert_close(scaled[["pe_std", "pb_std"]], REFERENCE.transform(TEST[FEATURES]))


def test_it_learns_from_the_fitted_frame_alone_and_survives_pickle():
    scaler = Scaler(**STD)
    with pytest.raises(ValueError, match="not fitted"):
        scaler.transform(TEST)
    pd.testing.assert_frame_equal(scaler.fit_transform(TRAIN), scaler.transform(TRAIN))
    check_is_fitted(scaler)
    assert_standardized(pickle.loads(pickle.dumps(scaler)).transform(TEST))
    assert list(scaler.get_feature_names_out()) == list(scaler.transform(TEST).columns)
    assert scaler.n_features_in_ == 6 and repr(Scaler(features=["pe"])) == "Scaler(features=['pe'])"
    assert clone(scaler).get_params() == scaler.get_params() and not hasattr(clone(scaler), "fitted_")


def test_rows_before_the_fitted_frame_stay_null():
    with pytest.warns(panelscale.InputWarning, match="would be look-ahead"):
        scaled = Scaler(**STD).fit(TEST).transform(PANEL)
    assert list(scaled.pe_std.notna()) == [False] * 84 + [True] * 36


def test_in_a_pipeline_and_a_search():
    target = PANEL.pe - PANEL.pb
    pipeline = make_pipeline(Scaler(**STD, predictors_only=True), Ridge()).set_output(transform="pandas")
    expected = (
        Ridge().fit(REFERENCE.transform(TRAIN[FEATURES]), target[:84]).predict(REFERENCE.transform(TEST[FEATURES]))
    )
    assert_close(pipeline.fit(TRAIN, target[:84]).predict(TEST), expected)
    assert list(pipeline[:-1].get_feature_names_out()) == ["pe_std", "pb_std"]
    grid = {"scaler__recipes": [{"rank": ["rank"]}, STD["recipes"]]}
    search = GridSearchCV(pipeline, grid, cv=[(TRAIN.index, TEST.index)], error_score="raise").fit(PANEL, target)
    assert search.best_params_ == {"scaler__recipes": STD["recipes"]}


def test_a_label_is_no_predictor_and_may_be_absent_later():
    labelled = TRAIN.assign(ret=TRAIN.pb - 1)
    scaler = Scaler(features=[*FEATURES, "ret"], recipes=STD["recipes"], label="ret", predictors_only=True).fit(
        labelled
    )
    assert scaler.transform(pl.from_pandas(TEST)).columns == ["pe_std", "pb_std"]
    assert_standardized(scaler.transform(TEST))


def test_a_pattern_keeps_the_features_that_it_found_in_the_fit():
    scaler = Scaler(features={"regex": "^p"}, recipes={"z": ["zscore"]}).fit(TRAIN)
    assert list(scaler.transform(TEST.assign(ps=1.0)).columns[-3:]) == ["ps", "pe_z", "pb_z"]
    with pytest.raises(InputError, match='names the column "pb"'):
        scaler.transform(TEST.drop(columns="pb"))


def test_a_new_frame_is_read_on_the_fitted_ones_clock():
    def zoned(frame, zone):
        return frame.assign(trade_date=frame.trade_date.dt.tz_localize("Asia/Shanghai").dt.tz_convert(zone))

    scaler = Scaler(features=["pe"], recipes={"d": [{"demean": {"window": 2}}], **STD["recipes"]})
    expected = scaler.fit_transform(zoned(TRAIN, "Asia/Shanghai"))
    for rows in [slice(0, 24), slice(24, 36)]:
        assert_close(scaler.transform(zoned(TRAIN[rows], "UTC")).iloc[:, -2:], expected[rows].iloc[:, -2:])


def test_threads_may_share_a_scaler():
    scaler = Scaler(features=["pe"], recipes={"d": [{"demean": {"window": 2}}]}).fit(PANEL)
    days = [day for _, day in PANEL[12:].groupby("trade_date")]
    with ThreadPoolExecutor(4) as pool:
        assert_close(pd.concat(pool.map(scaler.transform, days)).pe_d, PANEL.groupby("symbol").pe.diff()[12:] / 2)


@pytest.mark.parametrize(
    "steps", [["robust"], [{"zscore": {"window": 4}}], [{"zscore": {"by": "industry"}}, {"minmax": {"fit": True}}]]
)
def test_inverse_transform_gives_the_frame_back(steps):
    scaler = Scaler(features=FEATURES, recipes={"rank": ["rank"], "a": steps}).fit(TRAIN)
    pd.testing.assert_frame_equal(scaler.inverse_transform(scaler.transform(TEST)), TEST)
    table = scaler.inverse_transform(scaler.transform(pl.from_pandas(TEST)))
    pd.testing.assert_frame_equal(table.to_pandas(), TEST.reset_index(drop=True))


def test_inverse_transform_of_predictions():
    predictions = TEST[KEYS].assign(pe_std=2.0)
    undone = Scaler(**STD).fit(TRAIN).inverse_transform(predictions)
    assert list(undone.columns) == [*KEYS, "pe"]
    assert_close(undone.pe, [TRAIN.pe.mean() + 2 * TRAIN.pe.std(ddof=0)] * 36)
    for steps, phrase in [(["zscore"], 'statistics from the column "pe"'), (["rank"], "has no inverse")]:
        with pytest.raises(InputError, match=phrase):
            Scaler(features=FEATURES, recipes={"std": steps}).fit(TRAIN).inverse_transform(predictions)
    with pytest.raises(InputError, match="no scaled column"):
        Scaler(**STD).fit(TRAIN).inverse_transform(TEST)


def test_a_saved_folder_stands_alone_and_can_be_saved_again(tmp_path):
    rows, sectors = PANEL.drop(columns="industry"), PANEL[:12][[*KEYS, "industry"]]
    recipes = {"a": [{"zscore": {"by": "industry"}}, {"demean": {"window": 3}}, {"robust": {"fit": True}}]}
    scaler = Scaler(features=FEATURES, recipes=recipes, attributes=sectors, predictors_only=True).fit(rows[:84])
    pickle.loads(pickle.dumps(scaler)).save(tmp_path / "it's [a]")
    moved = shutil.move(tmp_path / "it's [a]", tmp_path / "moved*")
    panelscale.load(moved).save(moved)
    pd.testing.assert_frame_equal(panelscale.load(moved).transform(rows[84:]), scaler.transform(rows[84:]))


def test_saving_loses_nothing(quick, tmp_path):
    (tmp_path / "model.pkl").write_text("mine")
    Scaler(**STD).fit(TRAIN).save(tmp_path)
    Scaler(**STD).fit(PANEL).save(tmp_path)
    (replaced,) = tmp_path.glob("previous/*.parquet")
    assert_standardized(panelscale.load(tmp_path, parameters=replaced).transform(TEST))
    assert (tmp_path / "model.pkl").read_text() == "mine"

    quick.build(TRAIN)
    before = quick.files()
    with pytest.raises(InputError, match="holds a build"):
        Scaler(**STD).fit(TRAIN).save(quick.outputs)
    assert quick.files() == before


def test_a_project_that_moved_finds_its_side_files(quick, tmp_path):
    quick.save({"sectors.csv": PANEL[:12][[*KEYS, "industry"]].to_csv(index=False)})
    rows, recipes = PANEL.drop(columns="industry"), {"a": [{"demean": {"by": "industry"}}]}
    expected = quick.build(rows, recipes=recipes, attributes={"path": "sectors.csv"})
    moved = shutil.move(quick.path, tmp_path / "moved")
    assert_close(panelscale.load(moved / "data/processed").transform(rows[84:]).pe_a, expected.pe_a[84:])


@pytest.mark.parametrize("layout", ["file", "monthly"])
def test_a_folder_with_no_record_needs_its_settings(quick, layout):
    settings = STD | {"recipes": STD["recipes"] | {"d": [{"demean": {"window": 2}}]}}
    quick.build(TRAIN, train={"end": "2025-12-31"}, layout=layout, **settings)
    (quick.outputs / "build.json").unlink()
    with pytest.raises(InputError, match="has no build.json"):
        panelscale.load(quick.outputs)
    scaled = panelscale.load(quick.outputs, **settings).transform(TEST)
    assert_standardized(scaled)
    assert_close(scaled.pe_d, PANEL.groupby("symbol").pe.diff()[84:] / 2)


def test_training_windows_need_no_rows_in_a_new_frame(quick):
    folds = [{"name": "a", "train_end": "2025-01-03", "test_start": "2025-01-06", "test_end": "2025-01-09"}]
    quick.build(TRAIN, features=["pe"], recipes={"d": ["demean"]}, train={"end": "2025-01-03"}, folds=folds)
    expected = TEST.pe - TEST.groupby("trade_date").pe.transform("mean")
    assert_close(panelscale.load(quick.outputs).transform(TEST).pe_d, expected)


def test_a_damaged_or_newer_folder_is_refused(tmp_path):
    Scaler(**STD).fit(TRAIN).save(tmp_path)
    (tmp_path / "scaler_parameters.parquet").write_text("")
    with pytest.raises(InputError, match="not as it was written"):
        panelscale.load(tmp_path)
    (tmp_path / "build.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(InputError, match="Upgrade panelscale"):
        panelscale.load(tmp_path)
