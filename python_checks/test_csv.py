"""A CSV file gives every row and value, or a message that names the file and the cause."""

import gzip
from datetime import date, datetime

import numpy as np
import pytest
from harness import assert_close, make_panel
from test_input_forms import PANEL, days, zscores

from panelscale.reading import csv_text, long

CSV = PANEL.to_csv(index=False)
HEADER, *LINES = CSV.splitlines(keepends=True)
DAY_FIRST = {"decimal_separator": ",", "dateformat": "%d/%m/%Y"}
FORMS = {
    "BOM, CRLF and empty rows": ("\ufeff" + CSV.replace("\n", "\n\n", 3).replace("\n", "\r\n") + ",,,,,\r\n", {}),
    "mixed line ends and spaces": (CSV.replace("\n", "\r\n  \n", 5).replace("3\n", "3\r") + " \x1a", {}),
    "title and tabs": ("Factor export\n" + PANEL.to_csv(index=False, sep="\t"), {}),
    "padded title": ("Factor export,,,,,\nsymbol,all,,,,\n,,,,,\n" + CSV, {}),
    "skipped title": ('"Factor\n1,2,3,4,5,6\n' + CSV, {"skip": 2}),
    "separators after rows": (HEADER + "".join(line.replace("\n", ",\n") for line in LINES), {}),
    "separator after the header": (HEADER.replace("\n", ",\n") + "".join(LINES), {}),
    "files joined end to end": (HEADER + "".join(LINES[:6]) + "\ufeff" + HEADER + "".join(LINES[6:]), {}),
    "comments": ("# one\n" + CSV.replace("\n", "\n# two\n#,,,,,\n", 2), {"comment": "#"}),
    "no header": ("".join(LINES), {"header": False, "names": list(PANEL)}),
    "spaces": (PANEL.to_csv(index=False, sep=" "), {}),
    "another delimiter": (PANEL.to_csv(index=False, sep="~"), {"sep": "~"}),
    "decimal commas": (PANEL.to_csv(index=False, sep=";", decimal=","), {}),
    "day first": (PANEL.to_csv(index=False, sep=";", decimal=",", date_format="%d/%m/%Y"), DAY_FIRST),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(quick, form):
    text, options = FORMS[form]
    output = quick.save({"panel.csv": text}).build(path="panel.csv", csv_options=options)
    assert list(output)[:7] == [*PANEL, "pe_zscore"] and list(output.symbol) == list(PANEL.symbol)
    assert_close(output[["pe", "pe_zscore"]].T, [PANEL.pe, zscores(PANEL.pe)])
    assert days(quick)[1] == "2025-03-04 00:00" and output.trade_date[0] == date(2025, 3, 3)


def test_a_row_that_starts_with_a_hash_is_a_row(quick):
    quick.save({"a.csv": "pe,symbol,trade_date\n1,A,2025-03-03\n#N/A,B,2025-03-03\n3,C,2025-03-03\n#N/A,D,2025-03-03"})
    assert_close(quick.build(path="a.csv").pe_zscore, [-1, np.nan, 1, np.nan])


UNUSED = {
    "id": (["42345678901234567891", "9007199254740993"], None),
    "cusip": (["31E2", "30E2"], None),
    "listed": (["yes", "no"], None),
    "grade": (["T", "F"], None),
    "code": (["007", "12"], None),
    "phone": (["+8610", "+8621"], None),
    "exact": (["0.123456789012345678901", "1.5"], None),
    "marked": (["1.50", "--"], None),
    "no day": (["2025-02-30", "2025-02-28"], None),
    "huge": (["1.0e999", "1.0"], None),
    "remark": ([' a "b",\r\nc ', '5" disk'], None),
    "count": (["-12", ""], [-12, None]),
    "price": (["0.10000000000000001", "1e-05"], [0.1, 1e-5]),
    "flag": (["TRUE", "false"], [True, False]),
    "day": (["2025-02-28", ""], [date(2025, 2, 28), None]),
    "time": (["2025-02-28 09:30:00.5", "2025-03-01"], [datetime(2025, 2, 28, 9, 30, 0, 500000), datetime(2025, 3, 1)]),
}


@pytest.mark.parametrize("rows_a_block", [1, 2])
def test_a_column_is_typed_only_where_nothing_is_lost(quick, monkeypatch, rows_a_block):
    monkeypatch.setattr(long, "VALUES_PER_CHUNK", rows_a_block * (len(UNUSED) + 3))
    frame = PANEL[["symbol", "trade_date", "pe"]][:2].assign(**{name: typed for name, (typed, _) in UNUSED.items()})
    quick.save({f"in/{row}.csv": frame[row : row + 1].to_csv(index=False) for row in (0, 1)}).build(path="in")
    expected = {name: values or typed for name, (typed, values) in UNUSED.items()}
    assert quick.written().select(list(UNUSED)).to_pydict() == expected


def test_surprises_that_come_in_a_later_block(quick, monkeypatch):
    monkeypatch.setattr(csv_text, "BLOCK_CHARACTERS", 5000)
    monkeypatch.setattr(long, "VALUES_PER_CHUNK", 3000)
    panel = make_panel(2, 1500, freq="min").assign(pe="1.50", industry="two\nlines, and a comma")
    panel["symbol"] = "6" + panel.symbol.str[1:]
    panel.loc[len(panel) - 1, ["symbol", "pe", "industry"]] = ["000001", "--", 'a "b", c']
    output = quick.save({"panel.csv": panel.to_csv(index=False) + "Source: us\n"}).build(path="panel.csv")
    assert output[["symbol", "pe", "industry"]].equals(panel[["symbol", "pe", "industry"]])
    assert np.isnan(output.pe_zscore.iloc[-1]) and abs(output.pb_zscore.iloc[-1]) == pytest.approx(1)


ROWS = "symbol,trade_date,pe\nA,2025-03-03,1\nB,2025-03-03,3\n"
SNAPSHOT = "symbol,pe\nA,1\nB,3\n"
ONE_DATE = {"date": {"value": "2025-03-03"}}


@pytest.mark.parametrize(
    ("rows", "footer"),
    [
        (ROWS, ",,\n数据来源：示例,,\n"),
        (ROWS, "Source: Example, Inc., 2025, all rights reserved"),
        (ROWS, "Figures are not audited\nEND\n,,\n"),
        (ROWS, '\n"Past returns,\nare no guide"\n'),
        (ROWS, "Total,,4\n"),
        (SNAPSHOT, "合计,4\n"),
        (SNAPSHOT, "数据来源：示例,\n"),
        (SNAPSHOT, "Data provided by us,\n"),
        (SNAPSHOT, ",\nFigures are not audited,\n"),
    ],
)
def test_a_footer_and_a_title_are_skipped_and_logged(quick, notes, rows, footer):
    quick.save({"a.csv": f"My export,\n{rows}{footer}"})
    assert list(quick.staged(path="a.csv", **ONE_DATE if rows == SNAPSHOT else {}).pe) == [1, 3]
    assert 'a.csv: skipped a title: "My export"' in notes.text
    assert f'a.csv: skipped a footer: "{footer.strip(chr(10) + chr(34) + ",")[:2]}' in notes.text


@pytest.mark.parametrize(
    "symbols",
    [
        ("A", "C"),
        ("A", "600000"),
        ("A US Equity", "C US Equity"),
        ("平安银行", "中国石油化工"),
        ("A", "NYSE:C"),
        ("A", "TOTAL"),
    ],
)
def test_a_last_row_with_no_values_is_no_footer(quick, symbols):
    quick.save({"a.csv": "symbol,pe\n{},1\n{},\nSource: us\n".format(*symbols)})
    assert tuple(quick.staged(path="a.csv", **ONE_DATE).symbol) == symbols


@pytest.mark.parametrize("encoding", ["gbk", "gb18030", "utf-16", "big5", "shift_jis"])
def test_encodings(quick, encoding):
    text = 'symbol,trade_date,"利益\r\n[倍]",名\nA,2025-03-03,1,中山\nB,2025-03-03,3,表示\n'
    quick.save({"a.CSV.gz": gzip.compress(text.encode(encoding))})
    message = quick.refusal(path="a.CSV.gz")
    assert "a.CSV.gz is not UTF-8" in message and "panel_csv_options: {encoding: gbk}" in message
    output = quick.build(path="a.CSV.gz", csv_options={"encoding": encoding}, features=["利益 [倍]"])
    assert list(output["名"]) == ["中山", "表示"] and list(output["利益\n[倍]_zscore"]) == [-1, 1]


LAST = "C,2025-03-03,5\n"
REFUSED = {
    "short row": (ROWS + "X,2025-03-03\n" + LAST, {}, ["a.csv has a broken row at line 4", '"X,2025-03-03"']),
    "long row": (ROWS + "X,2025-03-03,1,234\n" + LAST, {}, ["line 4", "4 fields where the header has 3"]),
    "note in the middle": (ROWS + "Source: us\n" + LAST, {}, ["line 4", "Source: us"]),
    "cut short": (ROWS + "C,2025-0", {}, ["line 4"]),
    "cut after the symbol": (ROWS + "MSFT", {}, ["line 4"]),
    "cut before a footer": (ROWS + "C,2025-0\n\nSource: us\n", {}, ["line 4"]),
    "last row without a date": (ROWS + "AAPL US Equity,,5\n", {}, ["a.csv", '"trade_date"', "NULL"]),
    "open quote": (ROWS.replace(",1\n", ',"1\n') + LAST, {}, ["a.csv has a quote that is not closed"]),
    "row above the header": (LAST + ROWS, {}, ["a row of data above its header", "{skip: 1}"]),
    "value beyond the header": (ROWS.replace("1\n", "1,\n").replace("3\n", "3,x\n"), {}, ["right of its header"]),
    "one name twice": ("symbol,trade_date,pe,pe\nA,2025-03-03,1,2\n", {}, ['"pe" has a namesake']),
    "empty": ("", {}, ["a.csv is empty"]),
    "only a header": ("symbol,trade_date,pe\n", {}, ["no rows"]),
    "not UTF-8 far down": (ROWS.encode() * 9000 + "银行".encode("gbk"), {}, ["not UTF-8"]),
    "wide": (",000001.SZ,600000.SH\n2025-03-03,1,2\n", {}, ["a.csv does not have", "panel_wide: true"]),
    "no date": (SNAPSHOT, {}, ["a.csv does not have", "panel_date: {value:"]),
    "unknown encoding": (ROWS, {"encoding": "gkb"}, ['Unknown encoding "gkb"']),
    "unknown option": (ROWS, {"ignore_errors": True}, ['unknown option "ignore_errors"']),
    "long delimiter": (ROWS, {"delim": "||"}, ["delim must be one ASCII character"]),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusal(quick, case):
    text, options, phrases = REFUSED[case]
    message = quick.save({"a.csv": text}).refusal(path="a.csv", csv_options=options)
    assert [phrase for phrase in phrases if phrase not in message] == [], message
