"""A file per factor, with dates down and symbols across."""

import numpy as np
import pandas as pd
import pytest
from harness import assert_close, make_panel

PE = ",000001,600000,300003,688001\n2024-02-29,12,--,18,#N/A\n2024-01-31,10,20,30,\n"


def test_files_are_aligned_and_no_stock_is_made_up(quick, notes):
    industry = pd.DataFrame({"600000": "bank", "1": ["bank", "oil"], "5": np.nan}, [20240229, 20240329])
    quick.save({"in/pe.csv": PE, "in/industry.parquet": industry})
    output = quick.build(path="in", wide=True, recipes={"z": ["zscore", "fill_mean"]})
    rows = output.assign(month=pd.to_datetime(output.trade_date).dt.month).set_index(["month", "symbol"]).sort_index()
    assert rows.industry.dropna().to_dict() == {
        (2, "000001"): "bank",
        (2, "600000"): "bank",
        (3, "000001"): "oil",
        (3, "600000"): "bank",
    }
    assert list(rows.pe[:6]) == ["10", "30", "20", "12", "18", "--"]
    assert_close(rows.pe_z, [-(1.5**0.5), 1.5**0.5, 0, -1, 1, 0, np.nan, np.nan])
    assert "7 cells that are empty in every file" in notes.text


def test_a_zoned_index_and_columns_of_several_types(quick):
    days = pd.date_range("2025-03-03", periods=2, tz="Asia/Shanghai", name="day")
    quick.save({"pe.parquet": pd.DataFrame({"A": [1, 100000001], "B": np.float32([0.5, np.nan])}, days)})
    rows = quick.staged(path="pe.parquet", wide=True, symbol="code")
    assert list(zip(rows.code, rows.trade_date.dt.day, rows.pe, strict=True)) == [
        ("A", 3, 1),
        ("B", 3, 0.5),
        ("A", 4, 100000001),
    ]


def test_each_wide_side_file_is_known_as_of_its_own_dates(quick):
    panel = make_panel(2, 4)[["symbol", "trade_date", "pe"]]
    quick.save({
        "side/sector.csv": "日期,000001,000002\n20241231,银行,银行\n20250106,银行,\n".encode("gbk"),
        "side/size.csv": "日期,000001,000002\n2025/1/2,1亿,2亿\n2025/1/3,3亿,4亿\n".encode("gbk"),
    })  # fmt: skip
    attributes = {"path": "side", "wide": True, "csv_options": {"encoding": "gbk"}}
    rows = quick.use(panel).staged(attributes=attributes, features=["size"]).sort_values(["trade_date", "symbol"])
    assert list(rows.sector.notna()) == [True] * 7 + [False]
    assert_close(rows["size"], [np.nan, np.nan, 1e8, 2e8, 3e8, 4e8, 3e8, 4e8])


def test_a_side_file_a_day(quick):
    quick.save({f"side/{day}.csv": f"symbol,cap\n1,{day}\n2,5%\nSource: us" for day in (20250102, 20250106)})
    quick.use(make_panel(2, 4))
    rows = quick.staged(attributes={"path": "side", "date": {"from": "filename"}}, features=["cap"])
    assert_close(
        rows.sort_values(["symbol", "trade_date"]).cap[:6], [np.nan, 20250102, 20250102, 20250106, np.nan, 0.05]
    )


REFUSED = {
    "long": ({"pe.csv": "symbol,trade_date,pe\nA,2025-03-03,1\n"}, "Remove panel_wide: true"),
    "long, under other names": (
        {"pe.csv": "day,code,pe\n20250303,A,1\n20250303,B,2\n"},
        "has the date 2025-03-03 twice",
    ),
    "symbols down": (
        {"pe.csv": ",20250303,20250304\nA,1,2\nB,3,4\n"},
        'pe.csv has "A" where a wide file has its dates',
    ),
    "a symbol twice": ({"pe.csv": ",A,A\n20250303,1,2\n"}, '2 columns for the symbol "A"'),
    "one, once padded": ({"pb.csv": PE, "pe.csv": ",1,000001\n20250303,1,2\n"}, '2 columns for the symbol "000001"'),
    "no symbol": ({"pe.csv": ",A,,B\n20250303,1,2,3\n"}, "pe.csv"),
    "no last symbol": ({"pe.csv": ",A,B,\n20250303,1,,\n20250304,1,,3\n"}, "has values under no symbol"),
    "no header": ({"pe.csv": "20250303,1,2\n20250304,3,4\n"}, "needs a header of symbols"),
    "a stem twice": ({"2024/pe.csv": PE, "2025/PE.csv": PE}, "would both be the column"),
    "text": ({"pb.csv": PE, "pe.csv": PE.replace("18", "oops")}, 'pe.csv, the column "pe" has text'),
    "no dates": ({"pe.csv": ",A,B\n"}, "no rows"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusal(quick, case):
    files, phrase = REFUSED[case]
    quick.save({f"in/{name}": text for name, text in files.items()})
    assert phrase in quick.refusal(path="in", wide=True)
