"""Spark gives DuckDB's numbers. One session, with two executor processes on loopback, serves every test."""

from pathlib import Path

import pandas as pd
import pyspark
import pytest
import references as ref
from harness import KEYS, assert_close, make_awkward_panel
from pyspark.sql import SparkSession

PANEL = make_awkward_panel(dates=16).rename(columns={"pe": "市盈率 `it's`.a\\b"})
FEATURES = ["市盈率 `it's`.a\\b", "pb"]
TRAIN = {"start": "2025-01-02", "end": "2025-01-14"}
FILLS = {name: (name, {}, None) for name in ["fill_mean", "fill_median"]}
SCOPED = ref.WITH_STATISTICS | ref.RANKS
NEUTRALIZE = {"industry": "industry", "log": ["market_cap"], "linear": ["pb"], "weight": "market_cap"}
GROUPS = {
    "per date": ref.recipes(SCOPED | FILLS),
    "by": ref.recipes(SCOPED | FILLS, by="industry"),
    "window": ref.recipes(SCOPED, window=5, min_periods=3) | {"last": [{"fill_last": {"limit": 2}}]},
    "fit": ref.recipes(SCOPED | FILLS, fit=True) | {"sector": ["demean", {"rank": {"fit": True, "by": "industry"}}]},
    "power per date": ref.recipes(ref.POWERS) | {"then_z": ["yeo_johnson", "zscore"]},
    "power by": ref.recipes(ref.POWERS, by="industry"),
    "power fit": ref.recipes(ref.POWERS, fit=True),
    "others": ref.recipes(ref.POINTWISE)
    | {step: [step] for step in ["l2", "fill_value", "is_missing"]}
    | {"neutral": ["winsorize", {"neutralize": NEUTRALIZE}, "zscore"]},
}


@pytest.fixture(scope="module", autouse=True)
def cluster(tmp_path_factory):
    # Spark's workers write beside its jars, so they get a home of their own.
    home = tmp_path_factory.mktemp("spark")
    for name in ["bin", "jars", "python"]:
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    (home / "RELEASE").touch()
    (home / "conf").mkdir()
    (home / "conf" / "spark-defaults.conf").write_text("spark.sql.shuffle.partitions 3\nspark.ui.enabled false\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(home))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PANELSCALE_SPARK_MASTER", "local-cluster[2,1,2048]")
        patch.setenv("PANELSCALE_SPARK_MEMORY", "2g")
        patch.setenv("PANELSCALE_SPARK_WAREHOUSE", str(home / "warehouse"))
        yield
        SparkSession.builder.getOrCreate().stop()


def on_spark(folder, panel=None, command="build", **settings):
    # The session outlives a test's working folder, so paths are absolute.
    folder.use(panel, **{"path": str(folder.path / "panel.parquet"), "output_dir": str(folder.outputs)} | settings)
    return folder.dbt(command, "--target", "spark")


def assert_same(actual, expected, keys=KEYS, tolerance=1e-9):
    actual, expected = (table.sort_values(keys, ignore_index=True) for table in (actual, expected))
    pd.testing.assert_frame_equal(actual, expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("group", GROUPS)
def test_steps_agree_with_duckdb(folder, runner, group):
    settings = {"features": FEATURES, "recipes": GROUPS[group]} | ({"train": TRAIN} if "fit" in group else {})
    duckdb = runner.folder()
    expected = duckdb.build(PANEL, **settings)
    assert on_spark(folder, PANEL, **settings), folder.errors
    tolerance = 1e-5 if 'power' in group else 1e-9
    assert_same(folder.output(), expected, tolerance=tolerance)
    (report,) = (folder.outputs / "scaling_report.csv").glob("*.csv")
    assert report.read_bytes().startswith(b"\xef\xbb\xbffeature,")
    assert_same(pd.read_csv(report), pd.read_csv(duckdb.outputs / "scaling_report.csv"), "scaled_feature", tolerance)

    if group != "window" and "fit" not in group:
        sql = (folder.target / "compiled/panelscale/models/spark/spark_rows.sql").read_text()
        plan = SparkSession.builder.getOrCreate().sql(f"explain {sql}").first()[0]
        assert "Exchange hashpartitioning(trade_date" in plan and "SinglePartition" not in plan


def test_two_executor_processes_do_the_work(folder):
    assert on_spark(folder, PANEL), folder.errors
    tracker = SparkSession.builder.getOrCreate().sparkContext._jsc.sc()
    # The driver is in this list too.
    assert tracker.getExecutorMemoryStatus().size() == 3
    assert_close(folder.output().sort_values(KEYS).pb, PANEL.sort_values(KEYS).pb)


def test_parameters_carry_over_both_ways(runner):
    recipes = {"z": [{"zscore": {"fit": True, "by": "industry"}}], "g": [{"gauss_rank": {"fit": True}}]}
    fitted_here, fitted_there, applied_here, applied_there = (runner.folder() for _ in range(4))
    expected = fitted_here.build(PANEL, recipes=recipes, train=TRAIN)
    assert on_spark(fitted_there, PANEL, recipes=recipes, train=TRAIN), fitted_there.errors
    saved = [str(folder.outputs / "scaler_parameters.parquet") for folder in (fitted_here, fitted_there)]
    assert on_spark(applied_there, PANEL, recipes=recipes, parameters=saved[0]), applied_there.errors
    assert_same(applied_there.output(), expected)
    assert_same(applied_here.build(PANEL, recipes=recipes, parameters=saved[1]), expected)


def test_text_input_universe_attributes_and_folds(folder, runner):
    spellings = ["%Y%m%d", "%Y-%m-%d", "%Y/%-m/%-d"]
    days = [day.strftime(spellings[row % 3]) for row, day in PANEL.trade_date.items()]
    panel = PANEL.assign(trade_date=days, pb=PANEL.pb.astype(str).fillna("--"))
    side = pd.DataFrame({"symbol": [*range(1, 28), 2], "since": [20240101] * 27 + [20250110], "member": [1] * 27 + [0]})
    side.to_parquet(folder.path / "side.parquet")
    settings = {
        "attributes": {"path": str(folder.path / "side.parquet"), "date": "since"},
        "universe": "member",
        "recipes": {"z": ["fill_mean", {"zscore": {"fit": True}}]},
        "folds": [{"name": "a", "train_end": "2025-01-09", "test_start": "2025-01-10", "test_end": "2025-01-20"}],
    }
    duckdb = runner.folder()
    duckdb.build(panel, **settings)
    assert on_spark(folder, panel, **settings), folder.errors
    for name in ["ml_dataset_scaled", "ml_dataset_folds"]:
        assert_same(folder.output(name), duckdb.output(name))
    (report,) = (folder.outputs / "scaling_report.csv").glob("*.csv")
    assert_same(pd.read_csv(report), pd.read_csv(duckdb.outputs / "scaling_report.csv"), keys="scaled_feature")


@pytest.mark.parametrize(
    ("panel", "settings", "phrase"),
    [
        (pd.concat([PANEL, PANEL[:1]]), {}, "repeated"),
        (PANEL.assign(symbol=PANEL.symbol.shift()), {}, "NULL or blank"),
        (PANEL.assign(pb="亏损"), {}, "亏损"),
        (PANEL.assign(trade_date="03/04/2025"), {}, "ambiguous"),
        (PANEL, {"recipes": {"em": ["fill_em"]}}, "fill_em works on DuckDB only"),
        (PANEL, {"layout": "monthly"}, "monthly works on DuckDB only"),
        (PANEL, {"path": "panel.csv"}, "only DuckDB reads"),
    ],
)
def test_refusals(folder, panel, settings, phrase):
    assert not on_spark(folder, panel, "run", **settings)
    assert phrase in folder.errors[0] and not folder.outputs.exists()
