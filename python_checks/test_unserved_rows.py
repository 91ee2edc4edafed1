"""A fill replaces what is missing, not what could not be scaled."""

import numpy as np
import pandas as pd
import pytest
from harness import assert_close, finite, make_awkward_panel, make_panel

from panelscale.errors import InputError

PANEL = make_awkward_panel(dates=14)
X = finite(PANEL.pe)
TRAIN = {"train": {"start": "2025-01-03", "end": "2025-01-14"}}
# Valid values among the last four rows, with the row's own counted as one.
HISTORY = X.notna().groupby(PANEL.symbol).transform(lambda valid: valid.shift(fill_value=False).rolling(3, 1).sum()) + 1
STEPS = {
    "group": ({"demean": {"by": "industry"}}, PANEL.industry.notna()),
    "exposure": (
        {"neutralize": {"industry": "industry", "log": ["market_cap"]}},
        PANEL.industry.notna() & PANEL.market_cap.notna(),
    ),
    "weight": ({"neutralize": {"linear": ["cap"], "weight": "market_cap"}}, PANEL.market_cap.notna()),
    "history": ({"demean": {"window": 4, "min_periods": 3}}, HISTORY >= 3),
    "parameters": ({"demean": {"fit": True}}, PANEL.trade_date >= "2025-01-03"),
}


@pytest.mark.parametrize("lack", STEPS)
def test_a_fill_passes_over_rows_that_a_step_could_not_serve(scale, lack):
    step, is_served = STEPS[lack]
    fills = ["fill_value", "fill_mean", "fill_median", "fill_last", "is_missing"]
    recipes = {"bare": [step, "arctan"], "twice": [step, "arctan", {"fill_mean": {"by": "industry"}}, "fill_value"]}
    for fill in fills:
        recipes |= {fill: [step, "arctan", fill], f"all_{fill}": [step, "arctan", {fill: {"all": True}}]}
    recipes["after_all"] = [step, {"fill_last": {"all": True}}, "fill_value"]
    output = scale(PANEL.assign(cap=np.arange(len(PANEL)) % 7.0), recipes, **TRAIN)

    assert_close(output.pe_fill_value, output.pe_bare.fillna(0).where(is_served))
    assert_close(output.pe_all_fill_value, output.pe_bare.fillna(0))
    assert list(output.pe_twice.notna()) == list(is_served) and output.pe_after_all.notna().all()
    assert (output.pe_bare.isna() & is_served).any() and not is_served.all()
    for fill in fills:
        assert_close(output[f"pe_{fill}"], output[f"pe_all_{fill}"].where(is_served), name=fill)


def test_the_build_counts_them_and_gives_the_cause(folder):
    panel = make_panel(12, 2).assign(member=[True] * 23 + [False])
    panel.loc[[0, 12, 23], "industry"] = [None, " ", None]
    panel.loc[1, "pe"] = np.nan
    recipes = {"clean": [{"neutralize": {"industry": "industry"}}, "zscore", "fill_em"]}
    output = folder.build(panel, recipes=recipes, universe="member")
    assert list(output.index[output.pe_clean.isna()]) == [0, 12, 23]
    assert "pe_clean stays NULL for lack of industry on 2 dates from 2025-01-01 to 2025-01-02: 2 rows." in folder.log


def test_a_fit_after_a_fill_does_not_learn_from_them(scale):
    recipes = {"a": [{"rank": {"by": "industry"}}, "fill_value", {"demean": {"fit": True}}]}
    output = scale(PANEL, recipes | {"rank": recipes["a"][:1]}, **TRAIN)
    filled = pd.Series(output.pe_rank.to_numpy()).fillna(0).where(PANEL.industry.notna())
    mean = filled[PANEL.trade_date.between(*TRAIN["train"].values())].mean()
    assert_close(output.pe_a, (filled - mean).where(PANEL.trade_date >= "2025-01-03"))


def test_only_a_fill_takes_all(scale):
    with pytest.raises(InputError, match="which is for fills"):
        scale(PANEL, {"a": [{"zscore": {"all": True}}]})
