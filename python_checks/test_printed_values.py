"""Numbers and dates as vendors print them."""

import re

import pandas as pd
import pytest
from harness import assert_close, make_panel

from panelscale.errors import InputError

NUMBERS = {
    "26.70%": 0.267,
    "-3.5％": -0.035,
    "286.86M": 286_860_000,
    "950.5K": 950_500,
    "1.2 B": 1.2e9,
    "3T": 3e12,
    "1.2亿": 1.2e8,
    "-9500万": -9.5e7,
    "2.1万亿": 2.1e12,
    "1,137,452": 1_137_452,
    "88,010": 88_010,
    "1,234.5万": 12_345_000,
    "12,34,567": 1_234_567,
    "1 234.5": 1234.5,
    "$1,200.25": 1200.25,
    "(3.5)": -3.5,
    "−7": -7,
    "+2%": 0.02,
    "1e-3": 0.001,
    "\t8 ": 8,
    "\xa04.5\u3000": 4.5,
}
NOT_NUMBERS = ["1,5", "12,34", "0,123", "1.234,5", "5m", "5D", "1.2.3", "5%%", "亿", "1亿2万", "(5", "(-5)", "3-5"]


def holding(texts):
    return pd.DataFrame({"symbol": [f"S{row:02}" for row in range(len(texts))], "trade_date": 20250303, "pe": texts})


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_numbers_are_exact_and_the_text_is_kept(quick, name):
    panel = holding([*NUMBERS, "-", "#DIV/0!"])
    quick.save({name: panel.to_csv(index=False) if name == "a.csv" else panel})
    output = quick.build(path=name, recipes={"x": [{"clip": {"lower": -1e15}}]})
    assert list(output.pe_x[:-2]) == list(NUMBERS.values()) and output.pe_x[-2:].isna().all()
    assert list(output.pe) == list(panel.pe)


@pytest.mark.parametrize("text", NOT_NUMBERS)
def test_other_text_is_refused_with_its_value(quick, text):
    assert f'not a number, or could mean two: "{text}"' in quick.refusal(holding(["1,234,567", text]))


@pytest.mark.parametrize(
    ("texts", "options", "expected"),
    [
        (["1,234", "940"], {}, None),
        (["1,234", "940"], {"thousands": ","}, [1234, 940]),
        (["1,234", "940"], {"decimal_separator": ","}, [1.234, 940]),
        (["1,234", "9.5"], {}, [1234, 9.5]),
        (["1,234", "9,5%"], {}, [1.234, 0.095]),
        (["1.234", "940"], {}, None),
        (["1.234", "0.940"], {}, [1.234, 0.94]),
        (["1.234", "9,5"], {}, None),
        (["1.234", "9,5"], {"thousands": "."}, [1234, 9.5]),
        (["1.234", "2.000,5"], {}, [1234, 2000.5]),
    ],
)
def test_a_mark_that_could_mean_two_things_needs_proof(quick, texts, options, expected):
    quick.save({"a.csv": holding(texts).to_csv(index=False, sep=";")})
    if expected:
        assert list(quick.staged(path="a.csv", csv_options=options).pe) == expected
    else:
        assert re.search(f'a.csv.* has "{texts[0]}", which could mean two', quick.refusal(path="a.csv"))


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%Y %-H:%M"])
def test_the_day_and_month_are_known_once_a_day_is_past_the_twelfth(quick, spelling):
    panel = make_panel(2, 4, start="2025-03-10")
    quick.use(panel.assign(trade_date=panel.trade_date.dt.strftime(spelling)))
    assert list(quick.staged().trade_date) == list(panel.trade_date)
    assert "ambiguous" in quick.refusal(pd.read_parquet(quick.path / "panel.parquet")[:6])


def test_a_year_after_a_dash_is_no_offset(quick):
    panel = make_panel(2, 4, start="2025-03-10")
    dashed = panel.assign(trade_date=panel.trade_date.dt.strftime("%d-%m-%Y"))
    quick.save({"side.parquet": dashed[["symbol", "trade_date", "pb"]]}).use(dashed.drop(columns="pb"))
    rows = quick.staged(attributes={"path": "side.parquet"}, timezone="Asia/Shanghai")
    assert list(rows.sort_values(["trade_date", "symbol"]).pb) == list(panel.pb)


def test_times_scattered_through_the_day(quick):
    panel = make_panel(6, 3)
    times = panel.trade_date + pd.to_timedelta([1, 1, 2, 3, 4, 5] * 3, "h")
    scattered = panel.assign(trade_date=times.dt.tz_localize("Asia/Shanghai"))
    message = quick.refusal(scattered)
    assert "12 of 18" in message and "panel_date: {day_of: trade_date}" in message
    assert quick.build(recipes={"ts": [{"demean": {"window": 2}}]}).pe_ts.count() == 12

    output = quick.build(date={"day_of": "trade_date"}, recipes={"d": ["demean"]})
    assert_close(output.pe_d, panel.pe - panel.groupby("trade_date").pe.transform("mean"))
    assert list(output.trade_date) == list(scattered.trade_date)


def test_groups_that_are_spelled_nearly_alike(quick):
    groups = ["Café", "Cafe\u0301", "Bank", "BANK.", "Ｂａｎｋ", "Oil"]
    output = quick.build(holding(range(6)).assign(industry=groups), recipes={"d": [{"demean": {"by": "industry"}}]})
    assert list(output.pe_d) == [-0.5, 0.5, 0, 0, 0, 0] and list(output.industry) == groups
    assert '"BANK.", "Ｂａｎｋ" are separate groups' in quick.log


def test_the_macro_scale_reads_and_refuses_the_same(quick):
    call = "{{ scale('read_parquet(\\'panel.parquet\\')', ['pe'], ['demean'], date='trade_date') }}"
    quick.use(holding(["1K", "3,000.0"])).start()
    assert sorted(quick.query(quick.render(call)).pe_scaled) == [-1000, 1000]
    for text in ["1,234", "oops"]:
        with pytest.raises(InputError, match=text):
            quick.use(holding(["1", text])).render(call)
