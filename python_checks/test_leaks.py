"""Nothing is known before its time: not a label, a side file's value, or what parameters learned."""

import numpy as np
import pandas as pd
import pytest
from harness import assert_close, make_panel

from panelscale.errors import InputError

PANEL = make_panel(40, 30).assign(ret=lambda panel: np.random.default_rng(1).normal(size=len(panel)))
LABEL = {"label": "ret", "label_horizon": 1}


def test_nothing_made_from_the_label_predicts_it(quick):
    recipes = {
        "z": ["zscore"],
        "y": {"features": ["ret"], "steps": ["rank"]},
        "exposed": [{"neutralize": {"linear": ["ret"]}}],
        "row": {"features": ["pe", "ret"], "steps": ["l2"]},
    }
    reports = {"forecast_comparison": {"forecasters": ["ols"], "fits": ["pooled"]}}
    output = quick.build(PANEL, features=["pe", "ret"], recipes=recipes, reports=reports, **LABEL)
    assert output.ret_y.corr(PANEL.ret) > 0.9
    for model in ["factor_summary", "factor_ic"]:
        assert set(quick.query(f"from {model}").scaled_feature) == {"pe", "pe_z"}
    compared = quick.query("from forecast_comparison")
    assert set(compared.recipe) == {"raw", "z"} and compared.rank_ic.abs().max() < 0.15
    quick.build(features=["ret"], **LABEL)
    with pytest.raises(InputError, match="Every column is made from panel_label"):
        quick.query("from factor_summary")


@pytest.mark.parametrize("is_wide", [False, True])
def test_a_label_in_a_side_file_is_not_carried_forward(quick, is_wide):
    side = PANEL[["symbol", "trade_date", "industry", "ret"]]
    has_label = side.trade_date.dt.day_of_week == 0
    if is_wide:
        for name, rows in {"ret": side[has_label], "industry": side}.items():
            quick.save({f"side/{name}.parquet": rows.pivot(index="trade_date", columns="symbol", values=name)})
    else:
        quick.save({"side/a.parquet": side[has_label].reset_index(drop=True)})
    quick.use(PANEL.drop(columns=["ret", "industry"]))
    rows = quick.staged(attributes={"path": "side", "wide": is_wide}, **LABEL).sort_values(["trade_date", "symbol"])
    assert_close(rows.ret, side.ret.where(has_label))
    assert rows.industry[rows.trade_date > "2025-01-06"].notna().all()


def test_a_label_needs_a_date(quick):
    quick.save({"side.csv": "symbol,ret\n000001,0.1\n"})
    attributes = {"path": "side.csv", "static": True}
    assert "belongs to one date" in quick.refusal(PANEL.drop(columns="ret"), attributes=attributes, **LABEL)


def as_text(times):
    return times.map(pd.Timestamp.isoformat)


@pytest.mark.parametrize("panel_form", [pd.Series.copy, as_text])
@pytest.mark.parametrize("side_form", [pd.Series.copy, as_text])
def test_a_side_file_in_another_zone_is_known_from_its_instant(quick, panel_form, side_form):
    times = pd.Series(pd.date_range("2025-03-03 15:00", periods=4, freq="12h", tz="Asia/Shanghai"))
    known = pd.Series(pd.to_datetime(["2025-03-02 16:00", "2025-03-03 14:30"]).tz_localize("America/New_York"))
    panel, side = pd.DataFrame({"symbol": "A", "trade_date": times, "pe": range(4)}), {"symbol": "A", "close": [1, 2]}
    quick.save({"side.parquet": pd.DataFrame(side | {"trade_date": side_form(known)})})
    rows = quick.use(panel.assign(trade_date=panel_form(times))).staged(attributes={"path": "side.parquet"})
    assert list(rows.sort_values("pe").close) == [1, 1, 2, 2]


def test_the_hour_that_comes_twice(quick):
    first, second = (pd.Timestamp(f"2025-11-02 {time}Z").tz_convert("America/New_York") for time in ["05:30", "06:10"])
    quick.save({"side.parquet": pd.DataFrame({"symbol": "A", "trade_date": [second], "close": 1})})
    quick.use(pd.DataFrame({"symbol": "A", "trade_date": [first, second], "pe": [0, 1]}))
    assert_close(quick.staged(attributes={"path": "side.parquet"}).sort_values("pe").close, [np.nan, 1])


def test_the_audit_fails_on_parameters_that_were_trained_later(quick):
    recipes = {"z": [{"zscore": {"fit": True}}]}
    quick.build(PANEL, recipes=recipes, train={"end": "2025-01-31"})
    (quick.outputs / "scaler_parameters.parquet").rename(quick.path / "saved.parquet")
    quick.build(recipes=recipes, parameters="saved.parquet")
    quick.render("{{ audit_look_ahead('2025-01-31') }}")
    assert "no look-ahead" in quick.log
    with pytest.raises(InputError, match="Look-ahead: panel_parameters was trained on rows after the cut"):
        quick.render("{{ audit_look_ahead('2025-01-30') }}")


@pytest.mark.parametrize(
    ("frequency", "horizons"),
    [("B", [1, 21, 22, 63]), ("W-FRI", [1, 5, 5, 13]), ("BME", [1, 1, 1, 3]), ("bh", [8, 168, 176, 504])],
)
def test_a_suffix_counts_trading_days(quick, frequency, horizons):
    panel = make_panel(2, 40, freq=frequency).assign(**{f"ret_{days}d": 0.0 for days in [1, 21, 22, 63]})
    found = []
    for label in panel.columns[-4:]:
        quick.use(panel, label=label).start()
        found.append(int(quick.render("{{ _label_span(label).horizon }}", label=label)))
    assert found == horizons
    quick.use(label="ret_21d", label_horizon=7).start()
    assert quick.render("{{ _label_span('ret_21d').horizon }}") == "7"


def test_a_window_that_no_symbol_can_fill_is_refused(quick):
    rolling = {"zscore": {"window": 12, "min_periods": 4}}
    assert 'Recipe "ts" needs 4 dates' in quick.refusal(PANEL[:40], recipes={"ts": [rolling, "fill_value"]})
    assert "needs 7 dates" in quick.refusal(PANEL[: 6 * 40], recipes={"ts": [rolling, rolling]})
    assert quick.build(PANEL[: 7 * 40], recipes={"ts": [rolling, rolling]}).pe_ts.count() == 40
