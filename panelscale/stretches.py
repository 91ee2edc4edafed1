"""Lays a batch's columns out as the cells that macros/reports/evidence.sql describes."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from panelscale.cells import numbered
from panelscale.order_statistics import Ranking

Cells = dict[str, Any]


class Scan(NamedTuple):
    """Whole dates, in order."""

    keys: pa.Table
    labels: pa.Table
    values: pa.Table

    @property
    def dates(self) -> np.ndarray:
        return numbered(self.keys["trade_date"]).to_numpy()

    def by_date(self) -> Stretch:
        return Stretch(self, self.dates, ["trade_date"])

    def by_industry(self) -> Stretch:
        rows = np.flatnonzero(self.keys["industry"].is_valid())
        runs = self.dates[rows] * np.int64(len(rows)) + numbered(self.keys["industry"].take(rows)).to_numpy()
        order = runs.argsort(kind="stable")
        return Stretch(Scan(*(table.take(rows[order]) for table in self)), runs[order], ["industry"])


class Stretch:
    """Rows in runs that are judged apart, such as dates. The keys that are `names` say which run is which."""

    def __init__(self, scan: Scan, runs: np.ndarray, names: list[str]) -> None:
        starts = np.flatnonzero(np.diff(runs, prepend=runs[:1] - 1))
        self.scan, self.bounds = scan, np.append(starts, len(runs))
        self.names = scan.keys.select(names).take(starts)
        self.runs = np.repeat(np.arange(len(starts), dtype=np.int32), np.diff(self.bounds))
        self.labels = {name: Ranking(scan.labels[name].to_numpy(), self.bounds) for name in scan.labels.column_names}

    def ranking(self, column: str) -> Ranking:
        return Ranking(self.scan.values[column].to_numpy(), self.bounds)

    def cells(self, value: Ranking, label: str, among: np.ndarray | bool = True) -> Cells:
        """Enough for the ICs."""
        is_judged = value.is_valid & self.labels[label].is_valid & among
        below, upto = value.places(is_judged)
        label_rank = np.add(*self.labels[label].places(is_judged))
        given = {"value": value.x, "label": self.labels[label].x}
        return given | {"is_judged": is_judged, "below": below, "upto": upto, "label_rank": label_rank}

    def earlier_rows(self, lag: int) -> np.ndarray:
        """Each symbol's row `lag` dates earlier, or -1."""
        symbols = numbered(self.scan.keys["symbol"]).to_numpy()
        rows = np.full((len(self.bounds) + lag, symbols.max(initial=0) + 1), -1)
        rows[self.runs + lag, symbols] = np.arange(len(symbols))
        return rows[self.runs, symbols]

    def with_earlier(self, cells: Cells, lag: int, earlier: np.ndarray) -> Cells:
        """Enough for the portfolios too."""
        is_judged, sizes = cells["is_judged"], np.diff(self.bounds)
        counts = np.add.reduceat(is_judged, self.bounds[:-1], dtype=np.int32)
        had_value = is_judged[earlier] & (earlier >= 0)
        return cells | {
            "market_cap": self.scan.keys["market_cap"],
            "n": np.repeat(counts, sizes),
            "earlier_n": np.repeat(np.pad(counts, (lag, 0))[:-lag], sizes),
            "earlier_below": cells["below"][earlier] * had_value,
            "earlier_upto": cells["upto"][earlier] * had_value,
        }
