import numpy as np
import pytest
from harness import assert_close, make_panel

PANEL = make_panel(100, 130).assign(tied=lambda panel: (panel.pb > 2) * 1.0)
SETTINGS = {"features": ["pe", "pb", "tied"], "train": {"end": "2025-02-28"}}


def test_a_stationary_panel_is_silent(quick):
    quick.build(PANEL, **SETTINGS)
    assert quick.failures("features_have_not_drifted").empty
    assert len(quick.query("from scaling_drift")) == 3 * 5


def test_a_shifted_panel_warns(quick):
    is_may = PANEL.trade_date.dt.month == 5
    panel = PANEL.assign(pb=PANEL.pb + 1.0 * is_may)
    quick.build(panel, **SETTINGS)
    assert quick.failures("features_have_not_drifted").feature.tolist() == ["pb"]

    training, may = panel.pb[panel.trade_date < "2025-03-01"], panel.pb[is_may]
    deciles = training.quantile(np.arange(1, 10) / 10)
    before, after = (
        np.maximum(np.bincount(np.digitize(x, deciles, right=True)) / len(x), 1e-4) for x in (training, may)
    )
    expected = [
        (may.mean() - training.mean()) / training.std(ddof=0),
        may.std(ddof=0) / training.std(ddof=0),
        ((after - before) * np.log(after / before)).sum(),
        1 - may.between(training.min(), training.max()).mean(),
    ]
    row = quick.query("from scaling_drift where feature = 'pb' and month = '2025-05-01'").iloc[0]
    assert_close(row[["mean_shift", "std_ratio", "psi", "share_outside"]], expected)


@pytest.mark.parametrize("figure", ["mean_shift", "psi", "share_outside"])
def test_each_figure_warns_alone(quick, figure):
    panel = make_panel(2000, 3, start="2025-02-27")
    x = np.tile(np.linspace(-1, 1, 2000), 3)
    drifted = {
        "mean_shift": np.where(x > 0.9, 3, x),
        "psi": x**3,
        "share_outside": np.where(abs(x) > 0.85, 1.01 * np.sign(x), x),
    }[figure]
    quick.build(
        panel.assign(pe=np.where(panel.trade_date.dt.month == 3, drifted, x)), **SETTINGS | {"features": ["pe"]}
    )
    (row,) = quick.failures("features_have_not_drifted").to_dict("records")
    assert [name for name in ["mean_shift", "psi", "share_outside"] if abs(row[name]) > 0.1] == [figure]


def test_psi_sees_a_shift_on_either_side_of_a_tie(quick):
    panel = make_panel(100, 2, start="2025-02-28")
    is_rare = np.r_[np.arange(100) < 5, np.arange(100) < 50] * 1.0
    quick.build(panel.assign(pe=is_rare, pb=1 - is_rare), **SETTINGS | {"features": ["pe", "pb"]})
    before, after = np.array([0.95, 0.05]), np.array([0.5, 0.5])
    assert_close(quick.query("from scaling_drift").psi, [((after - before) * np.log(after / before)).sum()] * 2)
