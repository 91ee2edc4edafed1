import pandas as pd
import pytest
import references as ref
from harness import assert_close, make_panel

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
