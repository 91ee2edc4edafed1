"""Spark reads and refuses what DuckDB does."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import KEYS, assert_close, make_awkward_panel, make_panel, make_reports
from spark_harness import assert_same, report
from test_input_forms import DATES, DAY, PANEL, awkward_features, zscores
from test_printed_values import NOT_NUMBERS, NUMBERS, holding
from test_refusals import CASES


def staged(folder, spark, panel=None, **settings):
    assert folder.use(panel, **settings).dbt("run", "--select", "+stg_panel"), folder.errors
    return spark.sql("select * from panelscale.stg_panel order by trade_date, symbol").toArrow().to_pandas()


@pytest.mark.parametrize("form", DATES)
def test_dates(folder, spark, form):
    rows = staged(folder, spark, PANEL.assign(trade_date=DATES[form]), timezone="Asia/Shanghai")
    assert list(rows.trade_date.astype(str).str[:10]) == list(DAY.astype(str))
    assert pd.to_datetime(rows.trade_date).dt.hour.eq(0).all()


def test_feature_types_names_and_paths(folder):
    features = awkward_features()
    table = pa.table({"Stock Code": PANEL.symbol.astype(int), "TRADE_DATE": DAY.dt.as_unit("ns"), **features})
    pq.write_table(table, folder.path / "it's 因子 100%.parquet")
    folder.outputs = folder.path / "out 'put' 输出 100%"
    output = folder.build(path="it's 因子 100%.parquet", symbol="stock code", features=list(features))
    output = output.sort_values(["TRADE_DATE", "Stock Code"], ignore_index=True)

    pd.testing.assert_frame_equal(output[table.column_names], table.to_pandas())
    for name in list(features)[:-1]:
        values = pd.to_numeric(features[name].to_pandas(), errors="coerce").astype(float)
        assert_close(output[f"{name}_zscore"], zscores(values), name=name)
    assert output.count_minmax.isna().all()
    assert list(report(folder).feature[:7]) == [name.replace("=", "'=") for name in features]


@pytest.mark.parametrize("path", ["days", "days/**/*.parquet"])
def test_files_at_any_depth_whose_columns_differ(folder, spark, path):
    (folder.path / "days/2025/03").mkdir(parents=True)
    PANEL[:6].drop(columns="pb").to_parquet(folder.path / "days/a.parquet")
    PANEL[6:12].to_parquet(folder.path / "days/2025/b.parquet")
    PANEL[12:].iloc[:, ::-1].to_parquet(folder.path / "days/2025/03/c.parquet")
    (folder.path / "days/README.txt").write_text("One file a day.")
    assert_close(staged(folder, spark, path=path)[["pe", "pb"]].T, [PANEL.pe, PANEL.pb.where(PANEL.index >= 6)])


@pytest.mark.parametrize("path", ["hive", "hive/*/*.parquet"])
def test_hive_folder(folder, spark, path):
    PANEL.to_parquet(folder.path / "hive", partition_cols=["symbol"])
    rows = staged(folder, spark, path=path)
    assert list(rows.symbol) == list(PANEL.symbol) and list(rows.pe) == list(PANEL.pe)


def test_printed_numbers_and_the_day_of_a_time(folder, spark):
    times = [f"13/03/2025 9:{minute:02}" for minute in range(len(NUMBERS))]
    rows = staged(folder, spark, holding(list(NUMBERS)).assign(trade_date=times), date={"day_of": "trade_date"})
    assert list(rows.pe) == list(NUMBERS.values()) and set(rows.trade_date.astype(str)) == {"2025-03-13"}
    assert not folder.use(holding(["1,234,567", *NOT_NUMBERS])).dbt("run", "--select", "+stg_panel")
    assert "not a number" in folder.errors[0]
    assert spark.sql("select count(pe) from panelscale.base_panel").first()[0] == 1


def test_files_that_would_be_left_out_are_refused(folder):
    (folder.path / "industry=all/in").mkdir(parents=True)
    PANEL[:12].to_parquet(folder.path / "industry=all/in/a.parquet")
    PANEL[12:].to_parquet(folder.path / "industry=all/in/b.PARQUET")
    assert "b.PARQUET" in folder.refusal(path="industry=all/in")
    assert set(folder.build(path="industry=all/in/*.parquet").industry) == set(PANEL.industry)


def test_a_side_file_is_known_from_its_instant(folder, spark):
    times = pd.date_range("2025-03-03 15:00", periods=3, freq="12h", tz="Asia/Shanghai")
    side = pd.DataFrame({"symbol": "A", "trade_date": ["2025-03-03T14:30:00-05:00"], "close": 1.0})
    side.to_parquet(folder.path / "side.parquet")
    settings = {"attributes": {"path": str(folder.path / "side.parquet")}, "recipes": {"a": ["arctan"]}}
    panel = pd.DataFrame({"symbol": "A", "trade_date": times, "pe": 1.0})
    rows = staged(folder, spark, panel, timezone="Asia/Shanghai", **settings)
    assert list(rows.close.notna()) == [False, False, True]


def test_attributes_with_many_versions(folder, spark):
    panel = make_panel(3, 300)
    side = panel[[*KEYS, "market_cap"]].sample(frac=0.6, random_state=0).sort_values("trade_date")
    side.to_parquet(folder.path / "side.parquet", index=False)
    panel = panel.drop(columns="market_cap")
    rows = staged(folder, spark, panel, attributes={"path": str(folder.path / "side.parquet")})
    assert_close(rows.market_cap, pd.merge_asof(panel, side, on="trade_date", by="symbol").market_cap)


@pytest.mark.parametrize(
    ("steps", "keep"),
    [(["fill_mean", {"zscore": {"fit": True, "weight": "market_cap"}}], ["roe", "period"]), (["zscore"], ["period"])],
)
def test_text_input_universe_attributes_and_folds(folder, on_duckdb, steps, keep):
    panel, spellings = make_awkward_panel(dates=16), ["%Y%m%d", "%Y-%m-%d", "%Y/%-m/%-d"]
    days = [day.strftime(spellings[row % 3]) for row, day in panel.trade_date.items()]
    panel = panel.assign(trade_date=days, pb=panel.pb.astype(str).fillna("--"))
    side = pd.DataFrame({"symbol": [*range(1, 28), 2], "since": [20240101] * 27 + [20250110], "member": [1] * 27 + [0]})
    side.to_parquet(folder.path / "side.parquet")
    reports = make_reports(make_awkward_panel(dates=16))
    quarters = reports.period.dt.to_period("Q").astype(str)
    reports["period"] = quarters.where(reports.index % 2 == 0, reports.period.dt.strftime("%Y%m%d"))
    reports.to_parquet(folder.path / "reports.parquet")
    by_period = {"date": "announced", "period": "period", "max_age": 9, "keep": keep}
    valid = {"valid_start": "2025-01-10", "valid_end": "2025-01-13"}
    settings = {
        "attributes": [
            {"path": str(folder.path / "side.parquet"), "date": "since"},
            {"path": str(folder.path / "reports.parquet")} | by_period,
        ],
        "universe": "member",
        "features": ["pe", "pb", "roe"],
        "recipes": {"z": steps},
        "folds": [
            {"name": "a", "train_end": "2025-01-09", "test_start": "2025-01-14", "test_end": "2025-01-20"} | valid
        ],
    }
    assert_same(folder.build(panel, **settings), on_duckdb.build(panel, **settings))
    assert_same(folder.output("ml_dataset_folds"), on_duckdb.output("ml_dataset_folds"))
    assert_same(report(folder), report(on_duckdb), None)


SPARK_CASES = CASES | {
    "overflow": (*CASES["overflow"][:2], ["`pe` holds 1.0E200"]),
    "Box-Cox of a negative": (PANEL.assign(pe=-PANEL.pe), {"recipes": {"b": ["box_cox"]}}, ["pe", "yeo_johnson"]),
    "wide": (PANEL, {"wide": True}, ["panel_wide works on DuckDB only"]),
    "dated names": (PANEL, {"date": {"from": "filename"}}, ["filename", "works on DuckDB only"]),
    "two numbers": (holding(["1,234", "5"]), {}, ['"1,234", which could mean two']),
    "namesakes": (PANEL.assign(Vol=1, vol=2), {}, ["letter case"]),
    "zone": (PANEL.assign(trade_date=DATES["fixed offset"]), {"train": {"end": "2025-03-04"}}, ["panel_timezone"]),
}


@pytest.mark.parametrize("case", SPARK_CASES)
def test_refusal(folder, case):
    panel, settings, phrases = SPARK_CASES[case]
    message = folder.refusal(panel, **settings)
    assert [phrase for phrase in phrases if phrase not in message] == [] and "\tat " not in message, message


def test_files_whose_types_differ_are_refused(folder):
    PANEL[:12].astype({"pe": int}).to_parquet(folder.path / "a.parquet")
    PANEL[12:].to_parquet(folder.path / "b.parquet")
    assert "another type in some files" in folder.refusal(path="*.parquet")
