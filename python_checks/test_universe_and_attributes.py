import numpy as np
import pandas as pd
import pytest
import references as ref
from harness import assert_close, make_panel, make_reports

PANEL = make_panel(8, 6).drop(columns="industry")
ZSCORE = ref.WITH_STATISTICS["zscore"][2]
SIDE = pd.DataFrame(
    [(number, 20241231 if number < 8 else 20250106, "ab"[number % 2], number != 3) for number in range(1, 10)]
    + [(1, 20250103, "a", True), (2, 20250107, None, True), (4, 20260101, "b", False)],
    columns=["symbol", "since", "industry", "member"],
)
BY_INDUSTRY = {"z": [{"zscore": {"by": "industry"}}]}


def test_rows_outside_the_universe_enter_no_statistic_and_get_null(quick):
    panel = PANEL.assign(member=[1, 1, 0, 1, None, 1, 1, 1] * 6)
    output = quick.build(panel, universe="member", recipes={"zscore": ["zscore"], "log": ["log"]})
    expected = ref.per_group(ZSCORE, panel.pe.where(panel.member == 1), panel.trade_date)
    assert_close(output.pe_zscore, expected)
    assert_close(quick.query("from scaled_zscore order by trade_date, symbol").pe_zscore, expected)
    assert list(output.pb_log.notna()) == list(panel.member == 1)


def test_attributes_are_joined_as_of_each_date(quick):
    SIDE.to_parquet(quick.path / "side.parquet")
    attributes = {"path": "side.parquet", "date": "since"}
    output = quick.build(PANEL, attributes=attributes, universe="member", recipes=BY_INDUSTRY)
    side = SIDE.assign(symbol=SIDE.symbol.map("{:06d}".format), since=pd.to_datetime(SIDE.since, format="%Y%m%d"))
    known = pd.merge_asof(PANEL, side.sort_values("since"), left_on="trade_date", right_on="since", by="symbol")
    pd.testing.assert_frame_equal(output[list(PANEL)], PANEL)
    assert_close(
        output.pe_z, ref.per_group(ZSCORE, known.pe.where(known.member.eq(True)), [known.trade_date, known.industry])
    )


def test_undated_attributes_need_static(quick):
    SIDE[:9].drop(columns="since").to_csv(quick.path / "side.csv", index=False)
    assert "look-ahead" in quick.refusal(PANEL, attributes={"path": "side.csv"})
    output = quick.build(attributes={"path": "side.csv", "static": True}, recipes=BY_INDUSTRY)
    assert_close(output.pe_z, ref.per_group(ZSCORE, PANEL.pe, [PANEL.trade_date, PANEL.symbol.astype(int) % 2]))


@pytest.mark.parametrize(
    ("side", "phrase"),
    [
        (pd.concat([SIDE, SIDE[:1]]), "repeated"),
        (SIDE.assign(symbol=SIDE.symbol.map("{:06d}.SZ".format)), "No symbol of panel_attributes"),
        (SIDE.assign(since="01/02/2025"), "ambiguous"),
        (SIDE.assign(pe=1), 'both have the column "pe"'),
    ],
)
def test_bad_attributes(quick, side, phrase):
    side.to_parquet(quick.path / "side.parquet")
    assert phrase in quick.refusal(PANEL, attributes={"path": "side.parquet", "date": "since"})


LONGER = make_panel(8, 25)
REPORTS = make_reports(LONGER)
BY_PERIOD = {"path": "reports.parquet", "date": "announced", "period": "period"}


@pytest.mark.parametrize("max_age", [None, 0, 6])
@pytest.mark.parametrize("seed", range(3))
def test_a_row_gets_the_latest_version_of_the_latest_period(quick, seed, max_age):
    reports = make_reports(LONGER, seed)
    assert reports.duplicated(["symbol", "announced"]).any() and reports.duplicated(["symbol", "period"]).any()
    quick.save({"reports.parquet": reports}).use(LONGER)
    rows = quick.staged(attributes=BY_PERIOD | {"max_age": max_age}).sort_values(["trade_date", "symbol"])
    assert_close(rows.roe, ref.as_known(LONGER, reports, "roe", 10**5 if max_age is None else max_age))


@pytest.mark.parametrize(
    "form",
    [
        lambda period: period.dt.strftime("%Y%m%d").astype(int),
        lambda period: period.dt.strftime("%Y/%-m/%d"),
        lambda period: period.dt.strftime("%Y-%m"),
        lambda period: period.dt.to_period("Q").astype(str),
        lambda period: 2000 + period.rank(method="dense"),
    ],
)
def test_a_period_as_people_write_it(quick, form):
    quick.save({"reports.csv": REPORTS.assign(period=form(REPORTS.period)).to_csv(index=False)}).use(LONGER)
    rows = quick.staged(attributes=BY_PERIOD | {"path": "reports.csv"}).sort_values(["trade_date", "symbol"])
    assert_close(rows.roe, ref.as_known(LONGER, REPORTS, "roe"))


def test_several_side_files_and_what_they_keep(quick):
    debts = make_reports(LONGER, 1).rename(columns={"roe": "debt"})
    quick.save({"reports.parquet": REPORTS, "debts.parquet": debts, "side.parquet": SIDE})
    attributes = [
        BY_PERIOD | {"keep": ["ROE", "period", "announced"]},
        BY_PERIOD | {"path": "debts.parquet"},
        {"path": "side.parquet", "date": "since", "keep": "member"},
    ]
    panel = LONGER.drop(columns="industry").sample(frac=1, random_state=0, ignore_index=True)
    output = quick.build(panel, attributes=attributes, features=["roe", "debt"], recipes={"a": ["arctan"]})
    assert list(output) == [*panel, "roe", "period", "announced", "member", "roe_a", "debt_a"]
    assert_close(output.roe, ref.as_known(panel, REPORTS, "roe"))
    assert_close(np.tan(output.debt_a * np.pi / 2), ref.as_known(panel, debts, "debt"))
    assert len(output.merge(REPORTS)) == output.announced.count() > 100
    assert quick.query("from scaled_panel").debt.count() == output.debt_a.count()


@pytest.mark.parametrize(
    ("attributes", "phrase"),
    [
        (BY_PERIOD | {"period": None}, "name that column as period"),
        (BY_PERIOD | {"path": "twice.parquet"}, "Keep one row for each"),
        (BY_PERIOD | {"period": "roe"}, "is the period, and has values that are NULL or unreadable"),
        (BY_PERIOD | {"date": "period"}, "as both date and period"),
        (BY_PERIOD | {"date": None, "static": True}, 'date names the column "trade_date"'),
        (BY_PERIOD | {"keep": ["roa"]}, 'Did you mean "roe"'),
        (BY_PERIOD | {"keep": ["symbol"]}, 'both have the column "symbol"'),
        (BY_PERIOD | {"max_age": "1y"}, "must be a whole number"),
        (BY_PERIOD | {"wide": True}, "a wide file has no column for period"),
        ({"path": "wide", "wide": True, "max_age": 5}, "separate entries"),
        ([BY_PERIOD, BY_PERIOD], 'reports.parquet both have the column "roe"'),
        (["reports.parquet"], "must be a mapping with a path"),
    ],
)
def test_bad_reports(quick, attributes, phrase):
    wide = {f"wide/{name}.csv": "day,000001\n2025-01-01,1\n" for name in "ab"}
    quick.save({"reports.parquet": REPORTS, "twice.parquet": pd.concat([REPORTS, REPORTS[:1]])} | wide)
    assert phrase in quick.refusal(LONGER, attributes=attributes)
