"""Folders and globs, files whose types differ, and the types that SQL has no name for."""

import re
import uuid
from datetime import date, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from harness import assert_close, make_panel
from test_input_forms import PANEL, zscores

DAYS = [day.reset_index(drop=True) for _, day in PANEL.groupby("trade_date")]


def test_every_data_file_of_a_folder_is_read(quick, notes):
    files = {"in [1]/a.parquet": DAYS[0], "in [1]/b.PQ": DAYS[1].rename(columns=str.upper), "elsewhere/0_0": DAYS[3]}
    files |= {"in [1]/c.TSV": DAYS[2].to_csv(index=False, sep="\t"), "in [1]/.checkpoints/a.parquet": DAYS[0]}
    quick.save(files | dict.fromkeys(["in [1]/README.txt", "in [1]/_SUCCESS", "in 1/other.csv"], "Words"))
    (quick.path / "in [1]/linked").symlink_to(quick.path / "elsewhere")
    (quick.path / "elsewhere/back").symlink_to(quick.path / "in [1]")
    output = quick.build(path="in [1]")
    assert list(output)[:7] == [*PANEL, "pe_zscore"]
    assert_close(output.pe_zscore, zscores(PANEL.pe))
    assert "README.txt: left out" in notes.text and ".checkpoints: left out" in notes.text
    assert len(quick.record()["inputs"]) == 4

    message = quick.save({"in [1]/d.xlsx": "PK", "in [1]/e.parquet.bak": "PAR1"}).refusal(path="in [1]")
    assert "would be left out" in message and "d.xlsx" in message and "e.parquet.bak" in message
    assert len(quick.staged(path="in [1]/**/*.tsv")) == 6


def test_only_folders_within_the_input_give_columns_and_none_replaces_one(quick):
    quick.save({"industry=all/run=1/in/a.parquet": PANEL, "year=2025/board=a%2Fb/industry=all/a.parquet": PANEL})
    for path, added in {"industry=all/run=1/in": {}, "year=2025": {"year": "2025", "board": "a/b"}}.items():
        output = quick.build(path=path, features=["pe"], recipes={"z": ["zscore"]})
        pd.testing.assert_frame_equal(output.drop(columns="pe_z"), PANEL.assign(**added))


def test_a_message_names_the_file_that_holds_the_value(quick):
    files = [day.astype({"pe": str}).assign(**{"pe": "oops"} if place == 2 else {}) for place, day in enumerate(DAYS)]
    quick.save({f"parquet/{place}.parquet": day for place, day in enumerate(files)})
    quick.save({f"csv/{place}.csv": day.to_csv(index=False) for place, day in enumerate(files)})
    for form in ["parquet", "csv"]:
        assert f'{form}/2.{form}, the column "pe" has text' in quick.refusal(path=form)
    quick.save({"twice/a.parquet": DAYS[0], "twice/b.parquet": DAYS[1], "twice/c.parquet": DAYS[0]})
    assert re.search(r"repeated .* in \S+/a.parquet and \S+/c.parquet", quick.refusal(path="twice"))
    assert "3.parquet can't be read as parquet" in quick.save({"parquet/3.parquet": "a,b"}).refusal(path="parquet")


def two_files(quick, first, second, name="other"):
    tables = [pa.table(day[["symbol", "trade_date", "pe"]][:2]) for day in DAYS]
    tables = [table.drop_columns([name] if name in table.column_names else []) for table in tables]
    files = zip("ab", tables, [first, second], strict=False)
    return quick.save({f"in/{file}.parquet": table.append_column(name, values) for file, table, values in files})


TIMES = pd.to_datetime(["2025-01-02 15:00", "2025-01-03 15:00"])
UNIFIED = {
    "integers and float32": (pa.array([100000001, 3]), pa.array([0.5, None], pa.float32()), [100000001, 3, 0.5, None]),
    "signed and not": (pa.array([-1, 2], pa.int8()), pa.array([2**60, 1], pa.uint64()), [-1, 2, 2**60, 1]),
    "decimals": (pa.array([Decimal("1.25"), None]), pa.array([10**17, 1]), [Decimal("1.25"), None, 10**17, 1]),
    "no values": (pa.array([None, None], pa.float64()), pa.array([[1], []]), [None, None, [1], []]),
    "numbers and text": (pa.array([0.1, 2]), pa.array(["--", "x"]).dictionary_encode(), ["0.1", "2", "--", "x"]),
    "days and times": (pa.array(TIMES.date), pa.array(TIMES.as_unit("ns")), [*TIMES.normalize(), *TIMES]),
}


@pytest.mark.parametrize("case", UNIFIED)
def test_types_that_differ_are_unified_without_loss(quick, case):
    first, second, expected = UNIFIED[case]
    two_files(quick, first, second).build(path="in")
    assert quick.written()["other"].to_pylist() == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (pa.array([2**53 + 1, 1]), pa.array([0.5, 1])),
        (pa.array([-1, 1]), pa.array([2**63, 1], pa.uint64())),
        (pa.array([Decimal("0.12345678901234567891"), None]), pa.array([0.5, 1])),
        (pa.array(TIMES), pa.array(TIMES.tz_localize("Asia/Shanghai"))),
        (pa.array(TIMES.tz_localize("UTC")), pa.array(TIMES.tz_localize("Asia/Shanghai"))),
        (pa.array([[1], [2]]), pa.array([1, 2])),
    ],
)
def test_other_types_that_differ_are_refused(quick, first, second):
    message = two_files(quick, first, second).refusal(path="in")
    assert '"other"' in message and "in/a.parquet" in message and "in/b.parquet" in message


def test_zeros_that_one_file_lost_are_given_back(quick):
    lost = DAYS[0].assign(symbol=DAYS[0].symbol.astype(int))
    quick.save({"a/1.parquet": lost, "a/2.parquet": DAYS[1], "one.csv": pd.concat([lost, DAYS[1]]).to_csv(index=False)})
    quick.save({"b/1.csv": lost.to_csv(index=False), "b/2.csv": DAYS[1].to_csv(index=False)})
    for path in "ab":
        output = quick.build(path=path, recipes={"ts": [{"demean": {"window": 2}}]})
        assert list(output.symbol) == list(PANEL.symbol[:12])
        assert_close(output.pe_ts[6:], (DAYS[1].pe - DAYS[0].pe) / 2)
    assert '"000001" on some dates and "1" on others' in quick.refusal(path="one.csv")
    quick.use(pd.concat([lost.astype({"symbol": str}), DAYS[0]]))
    assert quick.staged().symbol.nunique() == 12


def rare_types(rows):
    numbers = np.arange(rows)
    nanoseconds = pa.array(1_700_000_000_123_456_789 + numbers)
    return {
        "held": pa.array(numbers, pa.duration("ms")),
        "wide": pa.array([Decimal(f"{10**50 + row}.25") for row in range(rows)], pa.decimal256(60, 2)),
        "money": pa.array([Decimal(f"{row}.10") for row in range(rows)], pa.decimal128(38, 2)),
        "id": pa.array([uuid.UUID(int=row).bytes for row in range(rows)], pa.uuid()),
        "instant": nanoseconds.cast(pa.timestamp("ns", "America/New_York")),
        "stamp": nanoseconds.cast(pa.timestamp("ns")),
        "opens": pa.array([time(9, row % 60) for row in range(rows)], pa.time32("ms")),
        "half": pa.array(numbers.astype("float16")),
        "unsigned": pa.array(numbers.astype("uint64") + 2**63),
        "bytes": pa.array([b"\xff" * row for row in range(rows)]),
        "nested": pa.array([{"gap": [row]} for row in range(rows)], pa.struct({"gap": pa.list_(pa.duration("s"))})),
        "Vol": pa.array(numbers),
        "vol": pa.array(-numbers),
    }


@pytest.mark.parametrize("order", [["trade_date"], ["symbol"]])
def test_unused_columns_come_out_as_they_went_in(quick, order):
    panel = make_panel(3, 40).sort_values(order, kind="stable", ignore_index=True)
    table = pa.table({**panel, **rare_types(len(panel))})
    quick.save({"in/a.parquet": table[:50], "in/b.parquet": table[50:]})
    folds = [{"name": "a", "train_end": "2025-01-15", "test_start": "2025-01-16", "test_end": "2025-01-20"}]

    def assert_holds(name, rows):
        written, expected = quick.written(name).select(table.column_names), table.take(list(rows))
        assert written.schema.types == expected.schema.types
        assert [name for name in table.column_names if written[name] != expected[name]] == []

    quick.build(path="in", folds=folds)
    assert_holds("ml_dataset_scaled.parquet", panel.index)
    assert_holds("ml_dataset_folds.parquet", panel.index[panel.trade_date <= "2025-01-20"])
    quick.use(path="in", layout="monthly").run()
    february = panel[panel.trade_date.dt.month == 2].sort_values(["trade_date", "symbol"])
    assert_holds("ml_dataset_scaled/panel_month=2025-02/data.parquet", february.index)
    assert '"Vol" has a namesake' in quick.refusal(path="in", features=["vol"])


def test_categories_come_back_as_their_values(quick):
    panel = make_panel(100, 2).assign(name=[f"name {row}" for row in range(200)])
    days = [day.astype({"name": "category", "symbol": "category"}) for day in (panel[:100], panel[100:])]
    output = quick.save({"in/a.parquet": days[0], "in/b.parquet": days[1].reset_index(drop=True)}).build(path="in")
    pd.testing.assert_frame_equal(output[list(panel)], panel)


def test_columns_named_like_duckdbs_row_numbers(quick):
    panel = PANEL.assign(file_index=7, held=pd.to_timedelta(PANEL.index, "s"))
    output = quick.save({"in/a.parquet": panel[:9], "in/b.parquet": panel[9:].reset_index(drop=True)}).build(path="in")
    pd.testing.assert_frame_equal(output[list(panel)], panel)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("600000_20250304.csv", date(2025, 3, 4)),
        ("因子 2025年3月4日.parquet", date(2025, 3, 4)),
        ("2024/export-2025-03-04.csv", date(2025, 3, 4)),
        ("2025/03/04.csv", date(2025, 3, 4)),
        ("f202502.csv", date(2025, 2, 28)),
        ("202503040930.csv", pd.Timestamp("2025-03-04 09:30")),
        ("20250101_20250304.csv", "has 20250101 and 20250304"),
        ("latest.csv", "latest.csv has none"),
        ("20250230.csv", "no such date"),
    ],
)
def test_dates_from_names(quick, name, expected):
    day = DAYS[0].drop(columns="trade_date")
    quick.save({f"19990101/{name}": day.to_csv(index=False) if name.endswith("csv") else day})
    settings = {"path": "19990101", "date": {"from": "filename"}}
    if isinstance(expected, str):
        assert expected in quick.refusal(**settings)
    else:
        assert set(quick.build(**settings).trade_date) == {expected}
        assert "panel_date: {from: filename}" in quick.refusal(path="19990101")


def test_a_date_setting_never_replaces_the_files_own_dates(quick):
    assert "already has the column" in quick.refusal(PANEL, date={"value": "2025-03-03"})


def test_the_copy_lasts_as_long_as_the_views_that_read_it(folder):
    (folder.path / "a.csv").write_text(PANEL.to_csv(index=False))
    folds = [{"name": "a", "train_end": "2025-03-04", "test_start": "2025-03-05", "test_end": "2025-03-06"}]
    every_model = {"layout": "monthly", "folds": folds, "label": "ret_1d", "recipes": {"em": ["fill_em"]}}
    every_model |= {"reports": ["imputation_error", "forecast_comparison", "plots"]}
    assert folder.use(path="a.csv", **every_model).dbt("compile") and "has not been read" in folder.log, folder.errors
    assert (
        not folder.use(path="a.csv").dbt("run", "--select", "base_panel")
        and "select read_input too" in folder.errors[0]
    )
    folder.build(path="a.csv")
    (folder.path / "a.csv").unlink()
    assert_close(folder.query("from scaled_zscore order by trade_date, symbol").pe_zscore, zscores(PANEL.pe))
    folder.build(PANEL)
    assert list(folder.path.glob(".*.input")) == []


def test_a_csv_that_is_removed_after_it_was_read_stops_the_build(quick):
    quick.save({f"in/{place}.csv": day.to_csv(index=False) for place, day in enumerate(DAYS)}).staged(path="in")
    (quick.path / "in/2.csv").unlink()
    with pytest.raises(ValueError, match="2.csv changed during the build"):
        quick.ref("published_files")
