"""Write synthetic_panel.parquet. Every number in it is drawn at random; no real stock is described."""

from pathlib import Path

import numpy as np
import pandas as pd

SYMBOLS, DATES, HORIZON = 120, 300, 20
INDUSTRIES = ["银行", "医药生物", "电子", "食品饮料", "汽车", "房地产"]


def make_panel(seed: int = 7) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    shape = (DATES + 2 * HORIZON, SYMBOLS)

    def persistent() -> pd.DataFrame:
        """Fat-tailed, and slow to change within a stock."""
        drift = pd.DataFrame(random.standard_t(4, shape)).ewm(alpha=0.02).mean() * 4
        return drift + random.standard_t(5, SYMBOLS) * 0.6

    industry = random.integers(len(INDUSTRIES), size=SYMBOLS)
    quality, price, size = persistent(), persistent(), persistent()
    # The planted signal: cheap, profitable stocks earn a little more.
    returns = 0.0002 * (quality - price).shift().fillna(0) + 0.014 * random.standard_t(4, shape)
    amount = np.exp(0.5 * random.normal(size=shape))
    loses_money = quality < -1.6

    wide = {
        "market_cap": (np.exp(4.5 + 0.9 * size) * 10).round() * 1e7,
        "pe": (np.exp(2.8 + 0.1 * industry + 0.6 * price - 0.2 * quality) * (1 - 2 * loses_money)).round(1),
        "pb": np.exp(0.6 + 0.1 * industry + 0.45 * price + 0.25 * quality).round(2),
        "roe": (0.08 + 0.05 * quality).round(3),
        "momentum_5": returns.rolling(5).sum().round(4),
        "momentum_20": returns.rolling(20).sum().round(4),
        "volatility_20": returns.rolling(20).std().round(4),
        "amount_ratio_20": (amount / pd.DataFrame(amount).rolling(20).mean()).round(2),
        "label_return_20d": returns.rolling(HORIZON).sum().shift(-HORIZON).round(4),
    }
    day, stock = np.divmod(np.arange(DATES * SYMBOLS), SYMBOLS)
    codes = [f"{base + number:06d}" for base in (1, 300_001, 600_000) for number in range(SYMBOLS // 3)]
    listed = np.where(random.random(SYMBOLS) < 0.15, random.integers(DATES // 2, size=SYMBOLS), -HORIZON)
    delisted = np.where(random.random(SYMBOLS) < 0.08, random.integers(DATES // 2, DATES, SYMBOLS), DATES)
    panel = pd.DataFrame(
        {
            "symbol": np.array(codes)[stock],
            "trade_date": pd.bdate_range("2024-01-02", periods=DATES).date[day],
            "industry": np.array(INDUSTRIES)[industry[stock]],
            "in_universe": day >= listed[stock] + HORIZON,
        }
    )
    for name, values in wide.items():
        panel[name] = values.to_numpy()[day + HORIZON, stock]
    for name in ["pe", "pb", "roe"]:
        is_gap = (random.random((DATES // 10, SYMBOLS)) < 0.06)[day // 10, stock]
        panel[name] = panel[name].mask(is_gap)
    panel.loc[day >= DATES - HORIZON, "label_return_20d"] = np.nan
    is_trading = (day >= listed[stock]) & (day < delisted[stock]) & (random.random(len(day)) > 0.005)
    return panel.loc[is_trading]


if __name__ == "__main__":
    make_panel().to_parquet(Path(__file__).with_name("synthetic_panel.parquet"), index=False, compression="zstd")
