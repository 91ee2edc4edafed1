"""Steps that look back, on new rows: their history comes from the fitted frame or from the folder."""

import warnings

import numpy as np
import pandas as pd
import pytest
from harness import assert_close, make_panel
from hypothesis import given
from hypothesis import strategies as st

import panelscale
from panelscale import InputError, Scaler

PANEL = make_panel(8, 20)
DAYS = PANEL.trade_date.unique()
PAST, TODAY = PANEL[:-8], PANEL[-8:]
MEAN_OF_3 = {"features": ["pe"], "recipes": {"d": [{"demean": {"window": 3}}]}}


def reference(panel):
    return panel.pe - panel.groupby("symbol").pe.transform(lambda pe: pe.rolling(3).mean())


@pytest.mark.filterwarnings("ignore::panelscale.InputWarning")
@pytest.mark.parametrize("is_deep", [False, True])
@given(seed=st.integers(0, 1000), chosen=st.sets(st.integers(8, 29), min_size=1, max_size=3))
def test_any_dates_get_what_the_whole_panel_gives_them(is_deep, seed, chosen):
    panel, random = make_panel(9, 30, seed), np.random.default_rng(seed)
    day, stock = np.divmod(np.arange(len(panel)), 9)
    starts, lengths = random.integers(0, 25, (2, 9))
    is_suspended = (stock > 3) & (day >= starts[stock]) & (day < (starts + lengths)[stock])
    panel = panel.assign(pe=panel.pe.mask(random.random(len(panel)) < 0.2))[~is_suspended]
    rolling, last = {"demean": {"window": 4, "min_periods": 2}}, {"fill_last": {"limit": 3}}
    recipes = {"a": ["robust", rolling], "b": [last], "c": ["rank"]}
    recipes |= {"d": [last, "zscore", rolling, "demean", rolling]} if is_deep else {}
    scaler = Scaler(features=["pe"], recipes=recipes)
    expected = scaler.fit_transform(panel)
    rows = expected[np.isin(day[~is_suspended], list(chosen))].sample(frac=1, random_state=seed)
    assert_close(scaler.transform(rows[panel.columns]).iloc[:, 6:], rows.iloc[:, 6:])


def test_a_rolling_label_counts_every_date():
    panel = PANEL[(PANEL.symbol != "000001") | ~PANEL.trade_date.isin(DAYS[8:15])]
    recipes = {"d": {"features": ["forward_return_2"], "steps": [{"demean": {"window": 5, "min_periods": 1}}]}}
    scaler = Scaler(recipes=recipes | {"z": ["zscore"]}, features=["pe"], returns={"price": "pb", "horizons": [2]})
    expected, is_new = scaler.fit_transform(panel), panel.trade_date >= DAYS[15]
    assert_close(scaler.fit(panel[~is_new]).transform(panel[is_new]).iloc[:, 6:], expected[is_new].iloc[:, 6:])


def test_the_frames_values_replace_the_stored_ones_of_its_dates():
    restated = PANEL.assign(pe=PANEL.pe.mask(PANEL.trade_date == DAYS[-2], PANEL.pb))
    assert_close(Scaler(**MEAN_OF_3).fit(PAST).transform(restated[-16:]).pe_d, reference(restated)[-16:])


def test_changing_the_fitted_frame_afterwards_changes_nothing():
    past = PAST.copy()
    scaler = Scaler(**MEAN_OF_3).fit(past)
    past.loc[:, "pe"] = 0.0
    assert_close(scaler.transform(TODAY).pe_d, reference(PANEL)[-8:])


@pytest.mark.parametrize(
    ("options", "saved"),
    [
        ({"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "na_rep": "--"}, {}),
        ({"date_format": "%Y%m%d"}, {}),
        ({"date_format": "%y|%d|%m"}, {"csv_options": {"dateformat": "%y|%d|%m"}}),
    ],
)
def test_a_build_of_a_csv_serves_a_typed_frame(quick, options, saved):
    past = PAST.assign(pe=PAST.pe.mask(PAST.index == 0)).rename(columns={"symbol": "代码"})
    quick.save({"a.csv": past.to_csv(index=False, **options)}).build(path="a.csv", symbol="代码", **MEAN_OF_3, **saved)
    today = TODAY.set_index(["trade_date", "symbol"]).rename_axis(["datetime", "instrument"])
    assert_close(panelscale.load(quick.outputs).transform(today).pe_d, reference(PANEL)[-8:])


@pytest.mark.parametrize(
    ("today", "phrase"),
    [
        (TODAY.assign(symbol=TODAY.symbol + ".SZ"), "No symbol of the frame has earlier rows"),
        (TODAY.assign(symbol=TODAY.symbol.mask(TODAY.index == 159, "8")), "leading zeros"),
        (TODAY.assign(trade_date=DAYS[-1] + pd.offsets.BDay()), "leaves 1 weekday that windows would pass over"),
        (TODAY.assign(trade_date=TODAY.trade_date.dt.tz_localize("UTC")), "no type holds both"),
        (TODAY.assign(trade_date=DAYS[0]), "needs 3 dates"),
        (TODAY[:1], "most rows are alone"),
    ],
)
def test_history_that_does_not_fit_is_refused(today, phrase):
    scaler = Scaler(features=["pe"], recipes=MEAN_OF_3["recipes"] | {"z": ["zscore"]}).fit(PAST)
    with pytest.raises(InputError, match=phrase):
        scaler.transform(today)


def test_a_break_may_be_a_holiday():
    panel = PANEL[~PANEL.trade_date.isin(DAYS[[5, -2]])]
    scaler = Scaler(**MEAN_OF_3).fit(panel[:-8])
    with pytest.warns(panelscale.InputWarning, match="leaves 1 weekday"):
        assert_close(scaler.transform(TODAY).pe_d, reference(panel)[-8:])
    with warnings.catch_warnings(action="error"):
        scaler.set_params(max_gap=1).transform(TODAY)
    with pytest.raises(InputError, match="leaves 1 weekday"):
        scaler.set_params(max_gap=0).transform(TODAY)


@pytest.mark.parametrize("frequency", ["B", "D", "W-FRI", "ME", "BME", "3h"])
def test_the_next_date_is_no_gap(frequency):
    panel = make_panel(2, 16, freq=frequency)
    with warnings.catch_warnings(action="error"):
        for rows in range(16, 32, 2):
            Scaler(**MEAN_OF_3).fit(panel[:rows]).transform(panel[rows : rows + 2])


def test_a_folder_without_its_dataset_serves_only_recipes_that_need_none(quick):
    recipes = {"z": ["zscore"], "last": ["fill_last"]}
    quick.build(PAST, features=["pe"], recipes=recipes)
    (quick.outputs / "ml_dataset_scaled.parquet").unlink()
    with pytest.raises(InputError, match="ml_dataset_scaled.parquet is missing"):
        panelscale.load(quick.outputs).transform(TODAY)
    assert panelscale.load(quick.outputs, recipes={"z": ["zscore"]}).transform(TODAY).pe_z.notna().all()
