"""The earlier rows that rolling steps and fill_last look back at."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from panelscale.api.gaps import check_gap
from panelscale.api.staging import Source, Staging
from panelscale.reading.columns import Columns
from panelscale.reading.request import refuse


class Stored(NamedTuple):
    """Rows as they were saved, in a table or in parquet files. `layout` has their symbol, date and notation."""

    name: str
    rows: pa.Table | list[str]
    layout: dict[str, Any]

    def source(self, staging: Staging) -> Source:
        macros, rows = staging.macros, self.rows
        keys = {key: self.layout[key] for key in ["symbol", "date"] if self.layout[key]}
        is_table = isinstance(rows, pa.Table)
        saved = staging.source_of(rows, "stored") if is_table else macros._duckdb_parquet_source(rows, True)
        return macros._open_input(macros._checked_settings(keys | {"path": self.name}), saved | self.layout["notation"])


class History:
    """The stored rows, beside a staged frame. Their dates are numbered from 0, in the table stored_dates."""

    def __init__(self, staging: Staging, stored: Stored) -> None:
        self.staging, self.session, self.name = staging, staging.session, stored.name
        self.macros, self.panel = staging.macros, staging.macros._looking_back(staging.panel)
        self.source = stored.source(staging) | {"zone": self.panel["source"]["zone"]}
        self.date = self.macros._quote(self.source["date"])
        self.session.execute(f"""
            create table stored_dates as
            select *, dense_rank() over (order by trade_date) - 1 as number
            from (
                select {self.date} as saved, {self.typed(self.source["date"], "time")} as trade_date
                from (select distinct {self.date} from {self.source["relation"]})
            )""")

    def values(self, query: str) -> np.ndarray:
        return self.session.sql(query).to_arrow_table()[0].to_numpy()

    def typed(self, name: str, role: str) -> str:
        return self.macros._typed(self.macros._quote(name), self.source["columns"][name], role, self.source)

    def keys(self, first: int, end: int) -> str:
        """A query of the symbol and the date number of each row, from one number up to another."""
        symbol = self.typed(self.source["symbol"], "key")
        return f"""
            select symbol, number
            from (select ({symbol})::string as symbol, {self.date} as saved from {self.source["relation"]})
            inner join (from stored_dates where number >= {first} and number < {end}) using (saved)"""

    def after_the_frame(self, max_gap: int | None) -> pa.Table:
        """The frame's rows, and then the stored ones that it needs. A date that both have is the frame's."""
        stored = self.values("select any_value(trade_date)::timestamp from stored_dates group by number order by 1")
        given = self.values("select trade_date::timestamp from panel_dates order by 1")
        start, end = np.searchsorted(stored, given[[0, -1]]).tolist()
        if start == len(stored):
            self.staging.warnings += check_gap(stored, given[0], max_gap, self.name)
        numbers = self.needed_dates(start, end) - set(np.flatnonzero(np.isin(stored, given)).tolist())

        columns = Columns(self.panel["source"]["zone"])
        tables = {Path("the frame"): self.staging.table, Path(self.name): self.rows(numbers)}
        for name, table in tables.items():
            columns.add(table, name)
        return pa.concat_tables(columns.conformed(table, name) for name, table in tables.items())

    def needed_dates(self, start: int, end: int) -> set[int]:
        """For a frame that lies among the stored dates from `start` up to `end`."""
        reach, numbers = self.macros._reach(self.panel), set[int]()
        symbols = f"select {self.panel['symbol']}::string as symbol from base_panel"
        for level in range(reach["depth"]):
            # A step between two windows may compare the symbols of a date, so the first reaches back for them all.
            others = f" union all select symbol from ({self.keys(start, end)})" if level else ""
            self.session.execute(f"create or replace table wanted as select distinct symbol from ({symbols}{others})")
            reached = self.latest_dates(start, reach["rows"])
            if start and not reached and not level:
                self.refuse_strangers(start)
            numbers = reached | set(range(max(start - reach["rows"], 0), end))
            start = min(numbers, default=0)
        # A forward return counts every date.
        return set(range(start, end)) if self.panel["price"] in self.panel["source"]["columns"] else numbers

    def latest_dates(self, start: int, rows: int) -> set[int]:
        """Those of each wanted symbol's last rows. Only a suspended or a new one needs a search of the whole past."""
        numbers = set[int]()
        for first in dict.fromkeys([max(start - rows, 0), 0]):
            self.session.execute(f"""
                create or replace table latest as
                select symbol, max(number, {rows}) as numbers from ({self.keys(first, start)})
                where symbol in (from wanted) group by symbol;
                delete from wanted where symbol in (select symbol from latest where len(numbers) = {rows})""")
            numbers.update(self.values("select distinct unnest(numbers) from latest").tolist())
            if not len(self.values("from wanted limit 1")):
                break
        return numbers

    def column(self, name: str) -> str:
        """SQL for a column of the frame. Text that only its own file's notation explains is read here."""
        frame, stored, role = self.panel["source"], self.source, self.panel["roles"].get(name)
        keys = {frame["symbol"]: stored["symbol"], frame["date"]: stored["date"]}
        own = keys.get(name) or self.macros._find_column(name, stored["columns"], "A recipe", holder=self.name)
        has_notation = role == "number" or (role == "time" and (stored["day_place"] or stored.get("dateformat")))
        return self.typed(own, role) if has_notation and stored["columns"][own] == "text" else self.macros._quote(own)

    def rows(self, numbers: set[int]) -> pa.Table:
        columns = {self.macros._quote(name): self.column(name) for name in self.panel["source"]["columns"]}
        dates = f"select saved from stored_dates where list_contains({sorted(numbers)}::bigint[], number)"
        rows = f"(from {self.source['relation']} where {self.date} in ({dates}))"
        return self.session.sql(self.macros._select(self.macros._aliased(columns), rows)).to_arrow_table()

    def refuse_strangers(self, start: int) -> None:
        ours = self.macros._examples(["symbol"], "wanted")
        theirs = self.macros._examples(["symbol"], f"({self.keys(start - 1, start)})")
        refuse(
            f"No symbol of the frame has earlier rows in {self.name}. The frame has {ours}; those rows have {theirs}."
            " Spell them the same way."
        )
