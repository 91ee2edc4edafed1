"""Files as people save them give the same numbers as a clean one."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from harness import assert_close, make_panel
from scipy import stats

PANEL = make_panel(6, 4, start="2025-03-03")
DAY = PANEL.trade_date
BLANKS = ["", "-", "--", "NA", "N/A", "#N/A", "nan", "None", "null", " "]


def zscores(values, dates=DAY):
    return values.astype(float).groupby(dates).transform(stats.zscore, nan_policy="omit")


def days(quick):
    return list(quick.query("select strftime(trade_date, '%Y-%m-%d %H:%M') from panel_dates order by 1").iloc[:, 0])


spellings = ["%Y%m%d", "%Y-%m-%d", "%Y/%-m/%-d", "%Y-%m-%d 00:00:00", "%Y-%m-%dT00:00:00+08:00", "%Y年%m月%d日"]
DATES = {
    "date": DAY.dt.date,
    "milliseconds": DAY.dt.as_unit("ms"),
    "nanoseconds in Shanghai": DAY.dt.as_unit("ns").dt.tz_localize("Asia/Shanghai"),
    "fixed offset": DAY.dt.tz_localize("+08:00"),
    "integer": DAY.dt.strftime("%Y%m%d").astype(int),
    "float": DAY.dt.strftime("%Y%m%d").astype(float),
    "named months": pd.Series(
        [day.strftime(["%-d %b %Y", "%d-%b-%Y", "%b %-d, %Y"][row % 3]) for row, day in DAY.items()]
    ),
    "mixed text": pd.Series([day.strftime(spellings[row % 6]) for row, day in DAY.items()]),
}


@pytest.mark.parametrize("form", DATES)
def test_dates(quick, form):
    panel = PANEL.assign(trade_date=DATES[form])
    output = quick.build(panel)
    assert_close(output.pe_zscore, zscores(PANEL.pe))
    assert days(quick) == [f"2025-03-0{day} 00:00" for day in (3, 4, 5, 6)]
    pd.testing.assert_frame_equal(output[list(panel)], pd.read_parquet(quick.path / "panel.parquet"))


def test_months_end_on_their_last_day_and_symbols_may_be_integers(quick):
    output = quick.build(PANEL.assign(trade_date=202500 + DAY.dt.day, symbol=PANEL.symbol.astype(int)))
    assert_close(output.pe_zscore, zscores(PANEL.pe))
    assert days(quick)[:2] == ["2025-03-31 00:00", "2025-04-30 00:00"]


def test_minute_bars_with_a_pandas_index(quick):
    panel = make_panel(6, 4, start="2025-03-03 09:30", freq="min")
    panel.set_index(["trade_date", "symbol"]).to_parquet(quick.path / "panel.parquet")
    assert_close(quick.build().pe_zscore, zscores(panel.pe, panel.trade_date))
    assert days(quick)[1] == "2025-03-03 09:31"


def awkward_features():
    text = [BLANKS[row // 2] if row % 2 and row < 20 else f" {value} " for row, value in PANEL.pe.items()]
    with_nan = np.where(PANEL.index % 5 == 0, np.nan, PANEL.pe)
    return {
        "市盈率-动态": pa.array(PANEL.pe, pa.float32()),
        "Price/Earnings": pa.array((PANEL.pe * 100).astype(int)),
        "order": pa.array([Decimal(f"{value:.2f}") for value in PANEL.pe], pa.decimal128(9, 2)),
        'it\'s "quoted" {x}': pa.array(text),
        "PE(TTM)\n[latest]": pa.array(PANEL.pe),
        "=1+1": pa.array(with_nan, from_pandas=False),
        "count": pa.nulls(len(PANEL)),
    }


def test_feature_types_names_and_paths(quick):
    features = awkward_features()
    table = pa.table({"Stock Code": PANEL.symbol, "TRADE_DATE": DAY, **features})
    pq.write_table(table, quick.path / "it's 因子 data.parquet")
    quick.outputs = quick.path / "out 'put' 输出"
    settings = {"symbol": "stock code", "features": list(features), "output_dir": quick.outputs.name}
    output = quick.build(path="it's 因子 data.parquet", **settings)

    for name in list(features)[:-1]:
        values = pd.to_numeric(features[name].to_pandas(), errors="coerce").astype(float)
        assert_close(output[f"{name}_zscore"], zscores(values), name=name)
    assert_close(output.order_robust, PANEL.groupby(DAY).pe.transform(lambda x: (x - x.median()) / stats.iqr(x)))
    assert output.count_minmax.isna().all()
    written = pq.read_schema(quick.outputs / "ml_dataset_scaled.parquet")
    assert [written.field(name).type for name in features] == [values.type for values in features.values()]
    report = pd.read_csv(quick.outputs / "scaling_report.csv").set_index("scaled_feature")
    assert report.loc["'=1+1_zscore", ["feature", "non_finite_count"]].tolist() == ["'=1+1", 5]


def test_files_whose_columns_differ(quick):
    PANEL[:12].drop(columns="pb").to_parquet(quick.path / "a.parquet")
    PANEL[12:].iloc[:, ::-1].to_parquet(quick.path / "b.parquet")
    output = quick.build(path="*.parquet")
    assert_close(output.pe_zscore, zscores(PANEL.pe))
    assert_close(output.pb_zscore, zscores(PANEL.pb).where(PANEL.index >= 12))


def test_hive_folder(quick):
    PANEL.to_parquet(quick.path / "hive", partition_cols=["symbol"])
    output = quick.build(path="hive").sort_values(["trade_date", "symbol"])
    assert list(output.symbol) == list(PANEL.symbol)
    assert_close(output.pe_zscore, zscores(PANEL.pe))
