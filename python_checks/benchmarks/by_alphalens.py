"""The factor tables by alphalens: `by_alphalens.py INPUT OUTPUT FACTORS`. Names are as f0 and ret_5d."""

import sys
from collections.abc import Iterator

import pandas as pd
from alphalens import performance, utils


def tables(data: pd.DataFrame, periods: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each has a column for each period."""
    ics = performance.factor_information_coefficient(data)
    yield "rank_ic", ics.mean().to_frame("").T
    yield "year", ics.groupby(ics.index.year).mean()
    yield "industry", performance.mean_information_coefficient(data, by_group=True)
    yield "mean_return", performance.mean_return_by_quantile(data, demeaned=False)[0]
    lags = {period: int(period[:-1]) for period in periods}
    turnover = {
        period: {n: performance.quantile_turnover(data.factor_quantile, n, lag).mean() for n in range(1, 6)}
        for period, lag in lags.items()
    }
    yield "turnover", pd.DataFrame(turnover)
    kept = {period: performance.factor_rank_autocorrelation(data, lag).mean() for period, lag in lags.items()}
    yield "rank_autocorrelation", pd.DataFrame(kept, [""])


def main(source: str, target: str, count: str) -> None:
    panel = pd.read_parquet(source).set_index(["trade_date", "symbol"]).rename_axis(["date", "asset"])
    labels = {f"{name[4:-1]}D": name for name in panel.filter(regex="^ret_")}
    returns = panel[list(labels.values())].set_axis(list(labels), axis=1)
    returns.index.levels[0].freq = pd.offsets.BDay()
    rows = []
    for factor in panel.filter(regex="^f").columns[: int(count)]:
        data = utils.get_clean_factor(panel[factor], returns, panel.industry, max_loss=1)
        for name, table in tables(data, list(labels)):
            rows += [(factor, labels[period], name, str(key), value) for (key, period), value in table.stack().items()]
    pd.DataFrame(rows, columns=["scaled_feature", "label", "measure", "key", "value"]).dropna().to_parquet(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
