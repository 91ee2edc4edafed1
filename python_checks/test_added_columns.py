"""panel_columns and panel_returns."""

import numpy as np
import pandas as pd
import pytest
import references as ref
from harness import KEYS, assert_close, finite, make_awkward_panel, make_panel

from panelscale.errors import InputError

PANEL = make_awkward_panel(20, 16).sample(frac=1, random_state=0, ignore_index=True)
PANEL = PANEL.assign(close=PANEL.pb.mask(PANEL.index % 29 == 0, 0), is_st=PANEL.index % 9 // 8)
ZSCORE = ref.SCOPED["zscore"][2]
Z = {"z": ["zscore"]}
RETURNS = {"price": "close", "horizons": [1]}


def test_a_column_can_be_a_feature_a_group_an_exposure_and_the_universe(quick):
    columns = {
        "size": "ln(cap) -- in yuan",
        "cap": "Market_Cap / 1e8",
        "e/p": "1 / (pe + 0.087)",
        "tradable": "not is_st and pb > 0",
        "half": "case when symbol < '000010' then 'low\nhalf' else 'high' end",
    }
    recipes = {"z": [{"zscore": {"by": "half"}}], "n": [{"neutralize": {"linear": ["size"]}}]}
    output = quick.build(PANEL, columns=columns, features=["e/p"], recipes=recipes, universe="tradable")
    assert list(output) == [*PANEL, *columns, "e/p_z", "e/p_n"]
    pd.testing.assert_frame_equal(output[list(PANEL)], PANEL)
    ep, is_tradable = finite(1 / (finite(PANEL.pe) + 0.087)), (PANEL.is_st == 0) & finite(PANEL.pb).notna()
    assert_close(output["e/p"], ep)
    assert_close(output["size"], np.log(PANEL.market_cap / 1e8))
    assert list(output.tradable.eq(True)) == list(is_tradable) and set(output.half) == {"low\nhalf", "high"}
    assert_close(output["e/p_z"], ref.per_group(ZSCORE, ep.where(is_tradable), [PANEL.trade_date, output.half]))
    assert abs(quick.query("from residual_exposures where scaled_feature = 'e/p_n'").size_2_r2).max() < 1e-9
    staged, scaled = (quick.query(f"from {model} order by all") for model in ["stg_panel", "scaled_panel"])
    pd.testing.assert_frame_equal(scaled[list(staged)], staged)


def test_text_is_read_as_what_it_holds(quick):
    rows = [
        "A,2025-01-02,1,9,10,000300,801010,1.2亿",
        "B,2025-01-02,2,--,--,000905,801020,--",
        "C,20250102,3,100,20,1,7,5",
    ]
    quick.save(
        {"a.csv": "\n".join(["symbol,trade_date,pe,close,open,code,sector,amount", *rows, "D,20250102,4,1,2,2,NA,1"])}
    )
    columns = {"up": "close > open", "same": "code", "top": "left(sector, 3)", "yi": "amount / 1e8"}
    output = quick.build(path="a.csv", columns=columns | {"month": "month(trade_date)"}, recipes=Z)
    assert list(output.up) == [False, None, True, False] and list(output.month) == [1] * 4
    assert list(output.same) == list(output.code) and list(output.top[:3]) == ["801", "801", "7"]
    assert_close(output.yi, [1.2, np.nan, 5e-8, 1e-8])
    quick.save({"a.csv": (quick.path / "a.csv").read_text().replace("--,--", "停牌,--")})
    assert '"close" has text that is not a number' in quick.refusal(path="a.csv", columns=columns)


@pytest.mark.parametrize("delay", [0, 1, 3])
def test_forward_returns_agree_with_pandas(quick, delay):
    returns = {"price": "close", "horizons": [1, 5]} | ({} if delay == 1 else {"delay": delay})
    output = quick.build(PANEL, returns=returns, recipes=Z, features=["pe"])
    assert list(output) == [*PANEL, "forward_return_1", "forward_return_5", "pe_z"]
    for horizon in [1, 5]:
        assert_close(output[f"forward_return_{horizon}"], ref.forward_return(PANEL, "close", horizon, delay))


def test_a_price_may_be_a_column_and_a_column_may_read_a_return(quick):
    splits = pd.DataFrame({"symbol": "000001", "trade_date": ["2024-01-01", "2025-01-08"], "factor": [1, 2]})
    columns = {"up": "forward_return_2 > 0", "adjusted": "close * coalesce(factor, 1)"}
    settings = {"attributes": {"path": "splits.parquet"}, "returns": {"price": "adjusted", "horizons": 2}}
    output = quick.save({"splits.parquet": splits}).build(PANEL, columns=columns, label="up", **settings)
    panel = PANEL.assign(
        close=PANEL.close * np.where((PANEL.symbol == "000001") & (PANEL.trade_date >= "2025-01-08"), 2, 1)
    )
    expected = pd.Series(ref.forward_return(panel, "close", 2))
    assert_close(output.up, (expected > 0).where(expected.notna()))
    assert quick.render("{{ _label_span('up') }}") == str({"horizon": 2, "reach": 3})


@pytest.mark.parametrize("is_wide", [False, True])
def test_a_side_file_carries_forward_no_price_and_nothing_that_a_label_is_made_from(quick, is_wide):
    side = PANEL[KEYS].assign(price=PANEL.close, later=PANEL.pe, beta=1.0)
    is_given = side.trade_date.dt.day_of_week != 2
    if is_wide:
        for name, rows in {"price": side[is_given], "later": side[is_given], "beta": side}.items():
            quick.save({f"side/{name}.parquet": rows.pivot(index="trade_date", columns="symbol", values=name)})
    else:
        quick.save({"side/a.parquet": side[is_given].reset_index(drop=True)})
    settings = {"returns": {"price": "price", "horizons": [1]}, "columns": {"y": "100 * later"}, "label": "y"}
    output = quick.build(PANEL, attributes={"path": "side", "wide": is_wide}, **settings)
    assert_close(output.y, 100 * finite(side.later).where(is_given))
    assert_close(output.forward_return_1, ref.forward_return(side.assign(price=side.price.where(is_given)), "price", 1))


def test_the_evidence_is_by_label_and_has_no_column_made_from_one(quick):
    panel = make_panel(30, 40)
    columns = {"excess": "forward_return_5 - 0.01", "sign": "excess > 0", "ep": "1 / pe"}
    recipes = Z | {"grouped": {"features": ["pe"], "steps": [{"demean": {"by": ["industry", "sign"]}}]}}
    settings = {"returns": {"price": "pb", "horizons": [1, 5]}, "columns": columns, "recipes": recipes}
    output = quick.build(panel, features=["ep", "sign", "forward_return_1"], **settings)
    both = quick.query("from factor_summary")
    assert set(both.scaled_feature) == {"pe", "ep", "ep_z"} and both.sharpe.notna().all()
    for horizon in [1, 5]:
        quick.build(
            panel.assign(y=output[f"forward_return_{horizon}"], ep=output.ep),
            features=["ep"],
            recipes=Z,
            label=["y"],
            label_horizon={"y": horizon},
        )
        rows = both[(both.label == f"forward_return_{horizon}") & (both.feature == "ep")]
        # A q-value depends on which other columns are judged.
        numbers = rows.select_dtypes("number").columns.drop("q_value")
        assert_close(rows[numbers], quick.query("from factor_summary")[numbers])
    quick.build(panel, label=[], **settings)
    assert quick.render("{{ _settings().has_label }}") == "False"


def test_a_pattern_sets_no_added_label_among_the_features(quick):
    recipes = Z | {"y": {"features": {"regex": "^forward"}, "steps": ["rank"]}}
    columns = {"fine": "1 / pe", "future": "-forward_return_1"}
    quick.build(PANEL, columns=columns, returns=RETURNS, features={"regex": "^f"}, recipes=recipes)
    found = quick.query("from data_dictionary").set_index("scaled_feature").is_predictor
    assert found.to_dict() == {"fine_z": True, "forward_return_1_y": False}


def test_names_are_text_and_clash_with_none_of_ours(quick):
    names = {"symbol": "代码", "trade_date": 'it\'s "day"', "close": "price", "pe": "returns", "pb": "typed"}
    columns = {
        "symbol": "1",
        "trade_date": "returns + typed",
        "it's {{ y }}": "forward_return_1 * 100",
        "label": "null",
    }
    fold = {"name": "it's", "train_end": "2025-01-14", "test_start": "2025-01-15", "test_end": "2025-01-31"}
    output = quick.build(
        PANEL.rename(columns=names),
        symbol=names["symbol"],
        date=names["trade_date"],
        columns=columns,
        returns=RETURNS | {"price": "price"},
        label=["it's {{ y }}", "forward_return_1"],
        features=["trade_date"],
        folds=[fold],
    )
    assert_close(output["it's {{ y }}"], 100 * ref.forward_return(PANEL, "close", 1))
    assert_close(output.trade_date, finite(PANEL.pe + PANEL.pb))
    assert quick.query("from factor_summary").rank_ic.count() == 8
    assert quick.output("ml_dataset_folds").query("role == 'train'")[names["trade_date"]].max().day == 10


@pytest.mark.parametrize("layout", ["file", "monthly"])
def test_dbt_compiles_it_and_runs_it_empty(folder, layout):
    fold = {"name": "a", "train_end": "2025-01-14", "test_start": "2025-01-15", "test_end": "2025-01-31"}
    settings = {"columns": {"ep": "1 / pe"}, "returns": RETURNS, "folds": [fold], "layout": layout}
    folder.use(PANEL.sort_values("trade_date"), **settings)
    assert folder.dbt("compile") and folder.dbt("build", "--empty"), folder.errors
    assert folder.files() == {}


def test_forecasts_wait_for_the_delay(quick):
    reports = {"forecast_comparison": {"forecasters": ["ols"], "fits": ["pooled"], "window": 10}}
    quick.build(make_panel(30, 30), returns={"price": "pb", "horizons": [3, 9], "delay": 2}, reports=reports)
    inputs = quick.query("from forecast_inputs").dropna(subset="label")
    assert set(inputs.label_known_on - inputs.date_number) == {5}
    assert set(quick.query("from forecast_comparison").label) == {"forward_return_3"}


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"columns": {"a": "lead(pe) over (order by trade_date)"}}, "has a window"),
        ({"columns": {"a": "pe / avg(pe)"}}, "has the aggregate avg"),
        ({"columns": {"a": "pe in (select pb from typed)"}}, "has a subquery"),
        ({"columns": {"a": "pe / geomean(pe)"}}, "cannot contain aggregates"),
        ({"columns": {"a": "unnest([pe, pb])"}}, "calls unnest"),
        ({"columns": {"a": "trade_date < today()"}}, "may change from run to run"),
        ({"columns": {"a": "1; drop table typed"}}, "is not one SQL expression"),
        ({"columns": {"a": "1 / pee"}}, 'Did you mean "pe"'),
        ({"columns": {"a": "industry * 2"}}, "can't be worked out"),
        ({"columns": {"a": ["pe"]}}, "must be SQL"),
        ({"columns": {"PE": "1"}}, "which is there already"),
        ({"columns": {"_row": "1"}}, "is reserved"),
        ({"columns": {"a": "b", "b": "a + 1"}}, "in a circle"),
        ({"columns": {"a": "pe"}, "universe": "a"}, "not true, false, 1 or 0"),
        ({"columns": {"a": "forward_return_1 is not null"}, "universe": "a", "returns": RETURNS}, "made from a label"),
        ({"returns": {"price": "close"}}, "needs a price and horizons"),
        ({"returns": RETURNS | {"horizons": [0]}}, "a whole number from 1"),
        ({"returns": RETURNS | {"delay": -1}}, "a whole number from 0"),
        ({"returns": RETURNS | {"price": "clos"}}, 'Did you mean "close"'),
        ({"label": "pb", "label_horizon": {"pe": 5}}, "which panel_label does not have"),
    ],
)
def test_refusals(quick, settings, phrase):
    assert phrase in quick.refusal(PANEL, **settings)


def test_a_macro_of_the_database_cannot_hide_a_window(quick):
    quick.use(PANEL, columns={"a": "tomorrow(pe)"}).start()
    quick.database.execute("create macro tomorrow(x) as lead(x) over ()")
    with pytest.raises(InputError, match="is no function of DuckDB's own"):
        quick.query("from stg_panel")
