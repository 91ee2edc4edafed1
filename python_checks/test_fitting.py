import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
import references as ref
from harness import assert_close, finite, make_awkward_panel, make_panel
from quick import Quick
from sklearn.preprocessing import PowerTransformer, QuantileTransformer, StandardScaler

PANEL = make_awkward_panel(dates=16)
PANEL.loc[(PANEL.symbol == "000009") & (PANEL.trade_date > "2025-01-15"), "industry"] = "new"
TRAIN = {"start": "2025-01-02", "end": "2025-01-14"}
IS_TRAINING = PANEL.trade_date.between(*TRAIN.values())
FITTED = {"zscore": {"fit": True}}
RECIPES = ref.recipes(ref.WITH_STATISTICS | ref.RANKS | ref.POWERS, fit=True) | {
    "sector": [{"robust": {"fit": True, "by": "industry"}}],
    "sector_rank": [{"rank": {"fit": True, "by": "industry"}}],
    "chain": ["demean", {"winsorize": {"fit": True}}, FITTED, "minmax"],
}


def fitted(reference, values, is_training=IS_TRAINING):
    """Rows before the training window get nothing."""
    values = finite(values)
    scaled = reference(values.to_numpy(), values[is_training[values.index]].dropna().to_numpy())
    return pd.Series(scaled, values.index).where(PANEL.trade_date[values.index] >= PANEL.trade_date[is_training].min())


@pytest.fixture(scope="module")
def built(runner):
    quick = runner.folder(Quick)
    quick.build(PANEL, recipes=RECIPES, train=TRAIN)
    return quick


def test_fitted_steps_agree_with_their_references(built):
    output = built.output()
    for name, (_, _, reference) in (ref.WITH_STATISTICS | ref.POWERS).items():
        assert_close(output[f"pb_{name}"], fitted(reference, PANEL.pb), 1e-5 if name in ref.POWERS else 1e-9, name)
    for name, (_, _, reference) in ref.RANKS.items():
        assert_close(output[f"pb_{name}"][IS_TRAINING], fitted(reference, PANEL.pb)[IS_TRAINING], name=name)
    power = ref.scaler(PowerTransformer, standardize=False)
    assert_close(output.pe_yeo_johnson, fitted(power, PANEL.pe), 1e-5)


def test_fitted_steps_chain_with_per_date_ones(built):
    steps = ref.WITH_STATISTICS
    x = ref.per_group(steps["demean"][2], PANEL.pe, PANEL.trade_date)
    x = fitted(lambda x, sample: np.clip(x, *np.quantile(sample, [0.01, 0.99])), x)
    x = fitted(steps["zscore"][2], x)
    assert_close(built.output().pe_chain, ref.per_group(steps["minmax"][2], x, PANEL.trade_date))


def test_a_group_unseen_in_training_gets_null_and_a_warning(built):
    output, seen = built.output(), PANEL[PANEL.industry != "new"].groupby("industry").pe
    expected = seen.transform(lambda x: fitted(ref.WITH_STATISTICS["robust"][2], x)).reindex(PANEL.index)
    assert_close(output.pe_sector, expected)
    ranks = ref.per_group(ref.rank, PANEL.pe[IS_TRAINING], PANEL.industry)
    assert_close(output.pe_sector_rank[IS_TRAINING], ranks)
    assert output.pe_sector_rank[PANEL.industry == "new"].isna().all()
    assert set(built.failures("groups_were_seen_in_training").group_value) == {"new"}


def test_saved_parameters_scale_one_row_elsewhere(built, quick):
    quick.outputs.mkdir(parents=True)
    saved = shutil.copy(built.outputs / "scaler_parameters.parquet", quick.outputs)
    before = quick.files()
    recipes = {name: steps for name, steps in RECIPES.items() if name != "chain"}
    row = built.output().dropna().tail(1)
    output = quick.build(row[list(PANEL)], recipes=recipes, parameters=saved)
    pd.testing.assert_frame_equal(output, row[list(output)].reset_index(drop=True), check_exact=True)
    assert quick.files()["scaler_parameters.parquet"] == before["scaler_parameters.parquet"]


def test_parameters_of_format_version_1_still_apply(quick):
    rows = {"statistic": ["min", "max", "n", "n", "rank", "rank", "rank"], "value": [10.0, 30, 3, 3, 1, 2, 3]}
    saved = pd.DataFrame(rows).assign(
        knot=[None] * 4 + [10.0, 20, 30],
        recipe=["minmax"] * 3 + ["rank"] * 4,
        step=lambda saved: saved.recipe,
        steps=["minmax(fit=True)"] * 3 + ["rank(convention=midpoint, fit=True)"] * 4,
        **{"format_version": 1, "position": 1, "feature": "pe", "train_end": "2024-12-31"},
        **dict.fromkeys(["fold", "train_start", "group_value"], pd.Series(dtype="string")),
    )
    saved.to_parquet(quick.path / "saved.parquet")
    recipes = {step: [{step: {"fit": True}}] for step in ["minmax", "rank"]}
    panel = make_panel(3, 1).assign(pe=[15, 25, 40])
    output = quick.build(panel, features=["pe"], recipes=recipes, parameters="saved.parquet")
    assert_close(output[["pe_minmax", "pe_rank"]].T, [[0.25, 0.75, 1.5], [1 / 3, 2 / 3, 5 / 6]])


def test_a_fitted_box_cox_names_the_feature_that_is_negative(quick):
    recipes = {"b": [{"box_cox": {"fit": True}}]}
    panel = make_panel().assign(pe=1.0, pb=-2.0)
    assert "but pb holds -2" in quick.refusal(panel, recipes=recipes, train=TRAIN)


@pytest.mark.parametrize(
    ("version", "settings", "phrase"),
    [
        (1, {"recipes": {"other": [FITTED]}}, 'not fitted for the recipe "other"'),
        (1, {"recipes": {"sample_z": [FITTED]}}, "ddof=1"),
        (1, {"recipes": {"zscore": [FITTED]}, "features": ["pe"]}, "on the features pb, pe"),
        (1, {}, "no step has fit: true"),
        (2, {"recipes": {"zscore": [FITTED]}}, "format version 2"),
    ],
)
def test_parameters_that_do_not_fit(built, quick, version, settings, phrase):
    built.output("scaler_parameters").assign(format_version=version).to_parquet(quick.path / "saved.parquet")
    assert phrase in quick.refusal(PANEL, parameters="saved.parquet", **settings)


def fold(name, *days):
    keys = ["train_start", "train_end", "test_start", "test_end"]
    return {"name": name} | {key: f"2025-01-{day:02d}" for key, day in zip(keys, days, strict=True)}


def test_an_empty_training_window_is_refused(quick):
    assert "is empty" in quick.refusal(PANEL, recipes={"z": [FITTED]}, train={"start": 20200101, "end": 20201231})


def test_a_fit_in_several_batches_of_features(quick):
    dialect = quick.copy_project() / "macros" / "engines" / "duckdb.sql"
    dialect.write_text(dialect.read_text().replace("20000000", "700"))
    names = [f"f{number}" for number in range(5)]
    panel = PANEL.assign(**{name: PANEL.pb ** (1 + number) - number for number, name in enumerate(names)})
    recipes = {
        "chain": [{"winsorize": {"fit": True}}, FITTED],
        "unit": ["l2", FITTED],
        "rank": [{"rank": {"fit": True}}],
    }
    output = quick.build(panel, features=names, recipes=recipes, train=TRAIN)
    assert quick.macros._features_per_fit(quick.macros._panel(), "panel_dates") == 2

    zscore, norm = ref.WITH_STATISTICS["zscore"][2], np.sqrt((finite(panel[names]) ** 2).sum(axis=1))
    for name in names:
        clipped = fitted(lambda x, sample: np.clip(x, *np.quantile(sample, [0.01, 0.99])), panel[name])
        assert_close(output[f"{name}_chain"], fitted(zscore, clipped))
        assert_close(output[f"{name}_unit"], fitted(zscore, panel[name] / norm))
        assert_close(output[f"{name}_rank"][IS_TRAINING], fitted(ref.rank, panel[name])[IS_TRAINING])
    means = quick.query("from scaler_parameters where step = 'drift' and statistic = 'mean' order by feature").value
    assert_close(means, finite(panel[names])[IS_TRAINING].mean())


def test_each_fold_has_its_own_parameters(quick):
    folds = [fold("a", 1, 8, 10, 14), fold("b", 6, 14, 15, 22)]
    main = quick.build(PANEL, recipes={"z": [FITTED], "ts": [{"demean": {"window": 3}}]}, folds=folds)
    output = quick.output("ml_dataset_folds")
    assert list(output) == ["fold", "role", *main]
    for name, train_start, train_end, test_start, test_end in (entry.values() for entry in folds):
        is_training, is_test = (
            PANEL.trade_date.between(*days) for days in [(train_start, train_end), (test_start, test_end)]
        )
        rows, kept = output[output.fold == name], is_training | is_test
        expected = fitted(ref.scaler(StandardScaler), PANEL.pe, is_training)
        assert list(rows.role) == list(np.where(is_test, "test", "train")[kept])
        assert_close(rows.pe_z, expected[kept])
        assert_close(rows.pe_ts, main.pe_ts[kept])
        assert_close(main.pe_z[is_test], expected[is_test])
    assert main.pe_z[PANEL.trade_date <= "2025-01-08"].isna().all()


def test_fitted_ranks_are_bounded_monotone_and_near_scikit_learn(quick):
    panel = make_panel(500, 60)
    panel["pe"] = panel.pe + np.random.default_rng(0).random(len(panel)) / 100
    panel.loc[len(panel) - 2 :, "pe"] = [-1e9, 1e9]
    recipes = {"u": [{"rank": {"fit": True}}], "g": [{"gauss_rank": {"fit": True}}]}
    output = quick.build(panel, features=["pe"], recipes=recipes, train={"end": 20250228}).sort_values("pe")
    training = panel.loc[panel.trade_date <= "2025-02-28", ["pe"]]
    uniform, normal = (
        QuantileTransformer(subsample=None, output_distribution=name).fit(training).transform(output[["pe"]])[:, 0]
        for name in ["uniform", "normal"]
    )
    assert abs(output.pe_u - uniform).max() < 1e-3
    assert abs(output.pe_g - normal)[abs(normal) < 2.33].max() < 0.02
    assert np.isfinite(output.pe_g).all() and output.pe_g.is_monotonic_increasing
    assert len(quick.output("scaler_parameters").query("recipe == 'u'")) < 3100


@pytest.mark.parametrize(("frequency", "dates"), [("D", 4), ("6h", 16)])
def test_the_window_ends_at_midnight_in_the_panels_zone(quick, monkeypatch, frequency, dates):
    monkeypatch.setenv("TZ", "America/Los_Angeles")
    panel = make_panel(5, dates, freq=frequency)
    zoned = panel.assign(trade_date=panel.trade_date.dt.tz_localize("Asia/Shanghai"))
    output = quick.build(zoned, recipes={"d": [{"demean": {"fit": True}}]}, train={"end": "2025-01-02"})
    assert_close(output.pe_d, panel.pe - panel.pe[panel.trade_date < "2025-01-03"].mean())


def test_instants_without_a_zone_are_ambiguous(quick):
    panel = make_panel(5, 4)
    panel.assign(trade_date=panel.trade_date.dt.tz_localize("Asia/Shanghai")).to_parquet(quick.path / "a.parquet")
    duckdb.execute(f"copy (from '{quick.path}/a.parquet') to '{quick.path}/panel.parquet'")
    settings = {"recipes": {"d": [{"demean": {"fit": True}}]}, "train": {"end": "2025-01-02"}}
    assert "Set panel_timezone" in quick.refusal(**settings)
    output = quick.build(timezone="Asia/Shanghai", **settings)
    assert_close(output.pe_d, panel.pe - panel.pe[:10].mean())
