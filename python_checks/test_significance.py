"""The test of a mean over dates, on series whose truth is known."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from harness import PROJECT, assert_close
from scipy import fft, signal, stats

from panelscale.macros import Macros


def judged(series, horizon):
    """`series` has a column for each factor."""
    macros, count = Macros(PROJECT), series.shape[1]
    macros.give("_horizons", f"select 'a' as label, {horizon}::int as horizon")
    days, factors = np.divmod(np.arange(series.size), count)
    daily = pd.DataFrame({"trade_date": days, "factor": factors, "label": "a", "ic": series.ravel()})
    query = macros._tested_means("daily", "ic", ["factor", "label"], ["label"])
    return duckdb.connect().register("daily", daily.iloc[::-1]).sql(f"from ({query}) order by factor").df()


def noise_ics(dates, horizon, persistence, count):
    """Of factors that follow an AR(1), against the sum of the next `horizon` returns, which are independent of them."""
    random, stocks = np.random.default_rng([dates, horizon]), 8
    shocks = random.standard_normal((dates, count, stocks), np.float32)
    shocks[1:] *= np.sqrt(1 - persistence**2)
    factors = signal.lfilter([1], [1, -persistence], shocks, axis=0)
    prices = random.standard_normal((dates + horizon, count, stocks), np.float32).cumsum(axis=0)
    return (stats.zscore(factors, axis=2) * stats.zscore(prices[horizon:] - prices[:-horizon], axis=2)).mean(axis=2)


@pytest.mark.parametrize("horizon", [1, 5, 20])
@pytest.mark.parametrize(("dates", "persistence"), [(60, 0.99), (60, 0), (250, 0.99), (2500, 0.99)])
def test_one_in_twenty_of_noise_passes(dates, persistence, horizon):
    t = judged(noise_ics(dates, horizon, persistence, max(750_000 // dates, 1000)), horizon).t
    assert t.notna().all() and 0.03 < (abs(t) > 1.96).mean() < 0.07


@pytest.mark.parametrize(
    ("dates", "horizon", "power"), [(250, 1, 0.9), (250, 5, 0.9), (250, 20, 0.85), (1000, 20, 0.9)]
)
def test_a_signal_of_four_standard_errors_is_found(dates, horizon, power):
    ics = noise_ics(dates, horizon, 0.99, 500)
    assert (judged(ics + 4 * ics.mean(axis=0).std(), horizon).t > 1.96).mean() > power


@pytest.mark.parametrize(("dates", "horizon", "cosines"), [(6, 2, 1), (60, 10, 4), (250, 1, 15), (2500, 1, 73)])
def test_it_agrees_with_scipy(dates, horizon, cosines):
    means = np.concatenate([[0], np.geomspace(1e-4, 30, 40) * (-1) ** np.arange(40)])
    series = means + np.random.default_rng(0).normal(size=(dates, len(means)))
    variance = np.square(fft.dct(series, axis=0, norm="ortho")[1 : cosines + 1]).mean(axis=0)
    variance /= 1 - (horizon**2 - 1) * ((np.pi * cosines / (6 * dates)) ** 2 + 1 / (3 * horizon * dates))
    p = 2 * stats.t.sf(abs(series.mean(axis=0)) / np.sqrt(variance / dates), cosines)
    found = judged(series, horizon)
    np.testing.assert_allclose(found.p_value, p, rtol=1e-6)
    np.testing.assert_allclose(found.q_value, stats.false_discovery_control(p), rtol=1e-6)
    assert_close(found.t, np.sign(series.mean(axis=0)) * stats.norm.isf(p / 2), 1e-4)


def test_what_cannot_be_tested_says_why_and_does_not_count_for_the_others():
    series = np.random.default_rng(0).normal(size=(60, 4))
    series[1:, 1], series[:, 2], series[0, 3] = np.nan, 0.3, np.nan
    found = judged(series, 20)
    assert found[["t", "p_value", "q_value"]].notna().all(axis=1).tolist() == [True, False, False, False]
    assert found.q_value[0] == found.p_value[0] and found[["t", "p_value", "q_value"]][1:].isna().all(axis=None)
    assert list(found.untested_because[2:]) == [
        "it is the same on every date",
        "59 dates are too few for a horizon of 20",
    ]
    assert "unknown" in judged(series, "null").untested_because[0]
