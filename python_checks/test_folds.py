"""A fold keeps no row whose label reaches into its next window."""

import numpy as np
import pandas as pd
import pytest
from harness import KEYS, assert_close, make_panel

FULL = make_panel(6, 60).assign(ret_5d=lambda panel: np.random.default_rng(1).normal(size=len(panel)))
DAYS = [str(day.date()) for day in FULL.trade_date.unique()]
# One stock is suspended from before the end of training, and one is delisted.
IS_ABSENT = (FULL.symbol == "000002") & FULL.trade_date.between(DAYS[14], DAYS[32])
PANEL = FULL[~IS_ABSENT & ((FULL.symbol != "000003") | (FULL.trade_date < DAYS[9]))].reset_index(drop=True)


def fold(name, **windows):
    return {"name": name} | {
        f"{role}_{end}": DAYS[day]
        for role, days in windows.items()
        for end, day in zip(["start", "end"], days, strict=True)
    }


FOLDS = [fold("a", train=(2, 19), valid=(20, 34), test=(37, 45)), fold("b", train=(0, 30), test=(50, 59))]


def roles(fold, label_end):
    windows = [role for role in ["train", "valid", "test"] if f"{role}_end" in fold]
    result = pd.Series(None, PANEL.index, object)
    for role, following in zip(windows, [*windows[1:], None], strict=True):
        is_complete = label_end < fold[f"{following}_start"] if following else True
        result[PANEL.trade_date.between(fold[f"{role}_start"], fold[f"{role}_end"]) & is_complete] = role
    return PANEL[KEYS].assign(role=result).dropna()


def by_calendar(dates):
    calendar = pd.Series(FULL.trade_date.unique())
    return PANEL.trade_date.map(dict(zip(calendar, calendar.shift(-dates), strict=True)))


def by_own_rows(rows):
    return PANEL.groupby("symbol").trade_date.shift(-rows).fillna(by_calendar(rows))


@pytest.mark.parametrize(
    ("settings", "label_end"),
    [
        ({}, PANEL.trade_date),
        ({"label": "ret_5d"}, by_own_rows(5)),
        ({"label": ["ret_5d", "pb"], "label_horizon": {"pb": 8}}, by_own_rows(8)),
        ({"returns": {"price": "pb", "horizons": [1, 5]}}, by_calendar(6)),
        ({"returns": {"price": "pb", "horizons": [1, 4], "delay": 0}, "label": "forward_return_1"}, by_calendar(4)),
    ],
)
def test_the_purge_agrees_with_pandas(quick, settings, label_end):
    quick.build(PANEL, folds=FOLDS, features=["pe"], **settings)
    output = quick.output("ml_dataset_folds")
    for each in FOLDS:
        rows = output.loc[output.fold == each["name"], [*KEYS, "role"]]
        assert rows.to_numpy().tolist() == roles(each, label_end).to_numpy().tolist()
    for role in ["train", "valid"] if settings else []:
        before, after = ((roles(FOLDS[0], end).role == role).sum() for end in [PANEL.trade_date, label_end])
        assert f'fold "a": purged {before - after} of {before} {role} rows' in quick.log


def test_a_fitted_label_learns_nothing_from_purged_rows(quick):
    recipes = {"d": [{"demean": {"fit": True}}]}
    quick.build(PANEL, folds=FOLDS[:1], label="ret_5d", features=["pe", "ret_5d"], recipes=recipes)
    train = quick.output("ml_dataset_folds").query("role == 'train'")
    assert_close(train.ret_5d_d, train.ret_5d - train.ret_5d.mean())
    assert_close(train.pe_d, train.pe - PANEL.pe[PANEL.trade_date.between(DAYS[2], DAYS[19])].mean())
    quick.render("{{ audit_look_ahead() }}")
    assert "no look-ahead" in quick.log


def test_a_label_of_unknown_horizon_relies_on_the_gap(quick):
    quick.build(PANEL, folds=FOLDS[1:], label="pb")
    assert len(quick.output("ml_dataset_folds")) == len(roles(FOLDS[1], PANEL.trade_date))
    assert "Whether its gap of 19 dates is enough is unknown" in quick.log


def test_a_fold_whose_next_window_is_still_to_come(quick):
    quick.build(FULL[FULL.trade_date <= DAYS[22]], folds=FOLDS[:1], label="ret_5d")
    assert quick.output("ml_dataset_folds").groupby("role").trade_date.nunique().to_dict() == {"train": 13}


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"label": "pb"}, 'Fold "a" has no gap after its train rows'),
        ({"label": "pb", "label_horizon": 18}, 'Fold "a" has no train row left'),
        ({"folds": [fold("a", train=(0, 9), valid=(9, 12), test=(13, 20))]}, "valid_start must be after train_end"),
        ({"folds": [fold("a", train=(0, 9), valid=(10, 13), test=(13, 20))]}, "test_start must be after valid_end"),
        ({"folds": [FOLDS[0] | {"valid_end": None}]}, "valid end is"),
        ({"columns": {"role": "1"}}, 'panel_folds adds the column "role"'),
    ],
)
def test_refusals(quick, settings, phrase):
    assert phrase in quick.refusal(PANEL, **{"folds": FOLDS} | settings)
