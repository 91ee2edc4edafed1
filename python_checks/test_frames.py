"""What panelscale.scale takes, and what it gives back."""

import datetime
import decimal
import doctest
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import KEYS, PROJECT, assert_close, make_panel
from scipy import stats

import panelscale
from panelscale.api import scaler

PANEL = make_panel(12, 6)
ZSCORES = PANEL.groupby("trade_date").pe.transform(stats.zscore)
Z = {"features": ["pe"], "recipes": {"z": ["zscore"]}}


def test_a_pandas_frame_keeps_its_order_index_and_dtypes_and_is_not_changed():
    frame = PANEL.assign(
        symbol=PANEL.symbol.astype("category"),
        trade_date=PANEL.trade_date.dt.tz_localize("Asia/Shanghai").dt.as_unit("ns"),
        pe=PANEL.pe.astype("Float64"),
        half=PANEL.pb.astype("float16"),
        count=pd.array([None, *range(71)], "Int8"),
        wait=pd.Timedelta(1),
        quarter=pd.Period("2025Q1"),
        band=pd.cut(PANEL.pb, 3),
        wave=1j,
        anything=[object(), 1, "a", None] * 18,
    ).set_axis(PANEL.index % 5)
    order = np.random.default_rng(0).permutation(len(frame))
    frame = frame.iloc[order].rename(columns={"pb": 7}).rename_axis(index="slot", columns="field")
    frame.attrs["vendor"] = "x"
    before = frame.copy()
    scaled = panelscale.scale(frame, **Z)
    assert_close(scaled.pe_z, ZSCORES[order])
    assert scaled.attrs == before.attrs
    pd.testing.assert_frame_equal(scaled.drop(columns="pe_z"), before)
    scaled.loc[:, "market_cap"] = 0.0
    pd.testing.assert_frame_equal(frame, before)


def test_intervals_may_be_groups():
    frame = PANEL.assign(band=pd.qcut(PANEL.pb, 2))
    expected = frame.pe - frame.groupby(["trade_date", "band"]).pe.transform("mean")
    for each in [frame, pa.table(frame)]:
        assert_close(
            panelscale.scale(each, features=["pe"], recipes={"d": [{"demean": {"by": "band"}}]})["pe_d"], expected
        )


def test_polars_and_arrow_keep_their_types_and_get_null_not_nan():
    frame = pl.from_pandas(PANEL).with_columns(
        pl.col("trade_date").cast(pl.Date),
        pl.col("symbol").cast(pl.Categorical),
        pl.col("industry").cast(pl.Enum(["i0", "i1", "i2", "i3"])),
        pl.when(pl.col("pb") > 1).then("pe").cast(pl.Decimal(10, 2)).alias("pe"),
        lags=pl.concat_list("pb", "pb"),
    )
    table = frame.to_arrow(compat_level=pl.CompatLevel.newest()).replace_schema_metadata({"vendor": "x"})
    settings = Z | {"recipes": {"z": [{"zscore": {"by": "industry"}}]}}
    by_polars, by_arrow = panelscale.scale(frame, **settings), panelscale.scale(table, **settings)
    assert by_polars.drop("pe_z").equals(frame) and by_polars.drop("pe_z").schema == frame.schema
    assert by_arrow.drop_columns("pe_z").equals(table, check_metadata=True)
    assert by_polars["pe_z"].null_count() == by_arrow["pe_z"].null_count == frame["pe"].null_count() > 0


@pytest.mark.parametrize("names", [["datetime", "instrument"], ["date", "asset"], [None, None], KEYS[::-1]])
@pytest.mark.parametrize("is_swapped", [False, True])
def test_keys_may_be_levels_of_the_index(names, is_swapped):
    frame = PANEL.set_index(KEYS[::-1]).rename_axis(names)
    frame = frame.swaplevel() if is_swapped else frame
    scaled = panelscale.scale(frame, **Z)
    assert_close(scaled.pe_z, ZSCORES)
    pd.testing.assert_frame_equal(scaled.drop(columns="pe_z"), frame)


def test_named_levels_one_key_in_the_index_and_a_date_for_all_rows():
    frame = PANEL.rename(columns={"symbol": "code", "trade_date": "day"})
    for levels in [["day"], ["industry", "code", "day"]]:
        assert_close(panelscale.scale(frame.set_index(levels), symbol="code", date="day", **Z).pe_z, ZSCORES)
    one_day = PANEL[:12].drop(columns="trade_date")
    assert_close(panelscale.scale(one_day, date={"value": datetime.date(2025, 1, 1)}, **Z).pe_z, ZSCORES[:12])
    with pytest.raises(panelscale.InputError, match='panel_date names the column "announced"'):
        panelscale.scale(frame.set_index(["day", "code"]), date="announced", **Z)


def test_qlibs_two_levels_of_columns():
    rows = PANEL.set_index(KEYS[::-1])
    frame = pd.concat({"feature": rows[["pe"]], "label": rows[["pb"]]}, axis=1)
    scaled = panelscale.scale(frame, **Z)
    assert list(scaled.columns) == [("feature", "pe"), ("label", "pb"), ("feature", "pe_z")]
    assert_close(scaled["feature", "pe_z"], ZSCORES)


@pytest.mark.parametrize(
    "changes",
    [
        {"trade_date": PANEL.trade_date.dt.strftime("%Y%m%d").astype(int)},
        {"trade_date": PANEL.trade_date.dt.date},
        {"trade_date": PANEL.trade_date.dt.to_period("D")},
        {"trade_date": PANEL.trade_date.dt.strftime("%Y/%m/%d").astype("category")},
        {"symbol": PANEL.symbol.astype(int), "pe": PANEL.pe.map("{:.2f}%".format)},
        {"pe": [decimal.Decimal(str(pe)) if row % 2 else str(pe) for row, pe in enumerate(PANEL.pe)]},
        {"pe": pd.arrays.SparseArray(PANEL.pe), "symbol": PANEL.symbol.astype(object)},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_columns_as_people_hold_them(changes):
    assert_close(panelscale.scale(PANEL.assign(**changes), **Z).pe_z, ZSCORES)


def test_settings_may_be_python_objects():
    window = {"start": np.datetime64("2025-01-01"), "end": pd.Timestamp("2025-01-02")}
    recipes = {"z": ({"zscore": {"fit": True, "ddof": np.int64(1)}},)}
    known = PANEL.pe[:24]
    for features in [PANEL.columns[4:5], np.array(["pe"]), ("pe",), {"pe"}, {"pe": 1}.keys()]:
        scaled = panelscale.scale(PANEL, features=features, recipes=recipes, train=window)
        assert_close(scaled.pe_z, (PANEL.pe - known.mean()) / known.std())


def test_a_side_file_may_be_a_frame_or_a_csv(tmp_path):
    sectors = PANEL[:12].set_index(KEYS[::-1])[["industry"]]
    sectors.to_csv(tmp_path / "sectors.csv")
    expected = PANEL.groupby(["trade_date", "industry"]).pe.transform(stats.zscore)
    for side in [sectors, [sectors.rename_axis([None, None])], {"path": tmp_path / "sectors.csv"}]:
        recipes = {"z": [{"zscore": {"by": "industry"}}]}
        scaled = panelscale.scale(PANEL.drop(columns="industry"), features=["pe"], recipes=recipes, attributes=side)
        assert_close(scaled.pe_z, expected)


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (PANEL, {"features": ["pee"]}),
        (PANEL, {"recipes": {"z": ["zscor"]}}),
        (PANEL, {"recipes": {"z": [{"zscore": {"fit": True}}]}}),
        (PANEL, {"columns": {"next": "lead(pe) over ()"}}),
        (PANEL[:12], {"recipes": {"z": [{"zscore": {"window": 3}}]}}),
        (PANEL[:0], {}),
        (PANEL[::12], {}),
        (pd.concat([PANEL, PANEL[:1]]), {}),
        (PANEL.assign(pe="亏损"), {}),
        (PANEL.assign(PE=1), {}),
        (PANEL.assign(pe_z=1), {}),
        (PANEL.assign(_id_0=1), {}),
        (PANEL.assign(pe=1e200), {}),
        (PANEL.assign(trade_date=None), {}),
    ],
)
def test_bad_input_gets_the_builds_message(quick, frame, settings):
    with pytest.raises(panelscale.InputError) as raised:
        panelscale.scale(frame, **Z | settings)
    assert str(raised.value).replace("the frame", str(quick.path / "panel.parquet")) in quick.refusal(
        frame, **Z | settings
    )


@pytest.mark.parametrize(
    ("frame", "settings", "phrase"),
    [
        (PANEL.pe, {}, "not Series"),
        (PANEL.to_numpy(), {}, "not ndarray"),
        (pl.from_pandas(PANEL).lazy(), {}, "collect"),
        (PANEL[[*KEYS, "pe", "pe"]], {}, "namesake"),
        (PANEL, {"recipe": {}}, 'Did you mean "recipes"'),
        (PANEL, {"columns": {"code": "industry::int"}}, "Could not convert"),
        (PANEL, {"attributes": {"path": PANEL, "wide": True}}, "wide is for files"),
    ],
)
def test_what_only_python_can_get_wrong(frame, settings, phrase):
    with pytest.raises(panelscale.InputError, match=phrase) as raised:
        panelscale.scale(frame, **Z | settings)
    assert len(raised.traceback) < 10


@pytest.mark.parametrize(
    ("changes", "steps", "message"),
    [
        ({"pe": PANEL.pe.mask(PANEL.index < 12, 1)}, ["zscore"], "pe_z has no spread on 2025-01-01: 12 rows"),
        ({"industry": PANEL.industry[1:]}, [{"zscore": {"by": "industry"}}, "fill_mean"], "for lack of industry"),
        (
            {"industry": PANEL.industry.mask(PANEL.index == 70, "new")},
            [{"demean": {"by": "industry", "fit": True}}],
            '"new"',
        ),
        ({}, [{"demean": {"fit": True}}], "look-ahead, which leaves NULL in pe_z on 2025-01-01: 12 rows"),
        ({"industry": PANEL.industry.map({"i0": "Bank", "i1": "BANK"})}, [{"rank": {"by": "industry"}}], "separate"),
    ],
)
def test_warnings_are_python_warnings_at_the_callers_line(changes, steps, message):
    train = {"start": "2025-01-02" if not changes else None, "end": "2025-01-03"}
    with pytest.warns(panelscale.InputWarning, match=message) as caught:
        panelscale.scale(PANEL.assign(**changes), features=["pe"], recipes={"z": steps}, train=train)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_clean_frame_gets_no_warning():
    with warnings.catch_warnings(action="error"):
        assert panelscale.scale(PANEL, features=["pe", "pb"]).shape == (72, 12)


def test_it_imports_no_dbt_and_no_other_frame_library_and_writes_no_file(tmp_path):
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys(["dbt", "sklearn", "polars"]))
        import pyarrow as pa, panelscale
        table = pa.table({"symbol": ["a", "b"], "trade_date": [20250303] * 2, "pe": [1, 3]})
        scaler = panelscale.Scaler(features=["pe"], recipes={"z": [{"zscore": {"fit": True}}]})
        print(scaler.fit_transform(table)["pe_z"].to_pylist())"""
    environment = {"PYTHONPATH": str(PROJECT), "TMPDIR": str(tmp_path), "HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[-1.0, 1.0]\n", "")
    assert list(tmp_path.iterdir()) == []


def test_the_docstrings_examples():
    failed, tried = doctest.testmod(scaler)
    assert (failed, tried > 0) == (0, True)
