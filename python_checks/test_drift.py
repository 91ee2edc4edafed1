import numpy as np
from harness import assert_close, make_panel

PANEL = make_panel(100, 130).assign(tied=lambda panel: (panel.pb > 2) * 1.0)
SETTINGS = {"features": ["pe", "pb", "tied"], "train": {"end": "2025-02-28"}}


def test_a_stationary_panel_is_silent(folder):
    folder.build(PANEL, **SETTINGS)
    assert folder.status["features_have_not_drifted"] == "pass"
    assert len(folder.query("from scaling_drift")) == 3 * 5


def test_a_shifted_panel_warns(folder):
    is_may = PANEL.trade_date.dt.month == 5
    panel = PANEL.assign(pb=PANEL.pb + 1.0 * is_may)
    folder.build(panel, **SETTINGS)
    assert folder.status["features_have_not_drifted"] == "warn"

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
    row = folder.query("from scaling_drift where feature = 'pb' and month = '2025-05-01'").iloc[0]
    assert_close(row[["mean_shift", "std_ratio", "psi", "share_outside"]], expected)
