"""Reads files that have a row per symbol and date."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path

import pyarrow as pa

from panelscale.batches import one_ahead, overlapping
from panelscale.reading.columns import plain, repeated_names
from panelscale.reading.copy import VALUES_PER_CHUNK, Chunk
from panelscale.reading.csv_text import open_csv
from panelscale.reading.csv_types import Notation
from panelscale.reading.dates import date_of_each, dates_named_by
from panelscale.reading.ledger import Ledger
from panelscale.reading.listing import File
from panelscale.reading.parquet_rows import ROWS_PER_FILE, open_parquet, parquet_tables
from panelscale.reading.request import Request, Rows, folded, refuse, shown
from panelscale.reading.symbols import Symbols, padded

SYMBOL_LIKE = re.compile(r"([A-Za-z]{2,4}\.?)?\d{4,6}(\.\w+)?|[A-Z]{1,5}([-./ ]\w+)*")
# DuckDB numbers rows under these names, and a real column would hide the numbers.
ROW_NUMBERS = {"file_index", "file_row_number"}


class LongFiles:
    def __init__(self, files: list[File], request: Request, notation: Notation) -> None:
        self.files, self.request, self.notation = files, request, notation
        self.symbols, self.row_counts = Symbols(), dict[Path, int]()
        self.repeated = set[str]()
        self.found_keys: dict[tuple[str, ...], tuple[str, str | None]] = {}

    def in_place(self, ledger: Ledger) -> Rows | None:
        """Parquet files that agree on each column's type, and need no column added, are read where they are."""
        fields, orders = dict[str, pa.Field](), set[tuple[str, ...]]()
        if self.request.date["is_added"] or any(file.is_csv for file in self.files):
            return None
        last = pa.schema([])
        for file in self.files:
            schema = ledger.footer(file.path, file.stamp).schema
            if self.added_columns(file, schema.names):
                return None
            self.keys(file, schema.names)
            orders.add(tuple(schema.names))
            for field in [] if schema == last else schema:
                known = fields.setdefault(field.name, field.with_nullable(True))
                if plain(known.type) != plain(field.type):
                    return None
                fields[field.name] = known if known.type == field.type else known.with_type(plain(known.type))
            last = schema
        if ROW_NUMBERS & set(map(folded, fields)) or (len(orders) > 1 and repeated_names(list(fields))):
            return None
        first_rows = [place * ROWS_PER_FILE for place in range(len(self.files))]
        paths, stamps = [file.path for file in self.files], [file.stamp for file in self.files]
        return Rows(paths, pa.schema(fields.values()), first_rows, is_uniform=len(orders) == 1, stamps=stamps)

    @cached_property
    def dates(self) -> dict[File, pa.Scalar]:
        return dict(zip(self.files, date_of_each(self.files, self.request), strict=True))

    def added_columns(self, file: File, names: list[str]) -> dict[str, pa.Scalar]:
        """A folder's name never replaces a column that the file has."""
        added = {name: pa.scalar(value, pa.string()) for name, value in file.partitions.items()}
        if self.request.date["is_added"]:
            added[self.request.date["name"]] = self.dates[file]
        taken = set(map(folded, names)) if added else set()
        if self.request.date["is_added"] and folded(self.request.date["name"]) in taken:
            refuse(
                f"{file.path} already has the column {shown(self.request.date['name'])}, which the date setting would"
                f" add. To use that column, set {self.request.option('date', self.request.date['name'])}."
            )
        return {name: value for name, value in added.items() if folded(name) not in taken}

    def keys(self, file: File, names: list[str]) -> tuple[str, str | None]:
        """The file's own spelling of the symbol and date columns."""
        if tuple(names) not in self.found_keys:
            if len(set(names)) < len(names):
                refuse(f"{file.path} has two columns of one name. Rename one.")
            request, date = self.request, self.request.date
            setting = "panel_attributes.date" if request.is_side else "panel_date"
            is_undated = date["is_optional"] and folded(date["name"]) not in map(folded, names)
            find = request.macros._find_column
            self.found_keys[tuple(names)] = (
                find(request.symbol, names, "panel_symbol", self.symbol_hint(file, names), str(file.path)),
                None if is_undated else find(date["name"], names, setting, self.date_hint(), str(file.path)),
            )
        return self.found_keys[tuple(names)]

    def symbol_hint(self, file: File, names: list[str]) -> str:
        if 2 * sum(bool(SYMBOL_LIKE.fullmatch(name)) for name in names) >= len(names):
            return f" If it has dates down and symbols across, set {self.request.option('wide', 'true')}."
        skip = self.request.csv_option("skip", 2)
        return f" If those are not its header, skip the lines above that, as in {skip}." if file.is_csv else ""

    def date_hint(self) -> str:
        if dates_named_by(self.files[0]):
            return f" The files' names hold dates. To use those, set {self.request.option('date', '{from: filename}')}."
        return f" For a snapshot of one date, set {self.request.option('date', '{value: 2025-03-04}')}."

    def chunks(self, files: list[File], width: int) -> Iterator[Chunk]:
        """Symbols that are numbers get leading zeros up to `width`."""
        tables = ((file, table) for file in files for table in self.tables(file, width))
        return overlapping(self.typed, one_ahead(gathered(tables)), in_flight=2)

    def tables(self, file: File, symbol_width: int) -> Iterator[pa.Table]:
        self.row_counts[file.path] = 0
        for table in self.csv_tables(file) if file.is_csv else self.parquet_tables(file):
            for name, value in self.added_columns(file, table.column_names).items():
                table = table.append_column(name, pa.repeat(value, table.num_rows))
            symbol, _ = self.keys(file, table.column_names)
            self.symbols.add(table[symbol], file.path)
            table = table.set_column(table.column_names.index(symbol), symbol, padded(table[symbol], symbol_width))
            self.row_counts[file.path] += table.num_rows
            yield table

    def csv_tables(self, file: File) -> Iterator[pa.Table]:
        with open_csv(file.path, self.request) as opened:
            self.repeated |= repeated_names(opened.layout.header)
            keys = self.keys(file, [*opened.names, *self.added_columns(file, opened.names)])
            yield from opened.tables(*(name if name in opened.names else None for name in keys))

    def parquet_tables(self, file: File) -> Iterator[pa.Table]:
        with open_parquet(file.path) as opened:
            yield from parquet_tables(opened, VALUES_PER_CHUNK)

    def typed(self, gathering: tuple[File, pa.Table]) -> Chunk:
        file, table = gathering
        if not file.is_csv:
            return Chunk(file.path, table)
        as_they_are = {folded(name) for name in [self.request.symbol, *file.partitions]}
        text = table.combine_chunks()
        columns = [
            self.notation.typed(values.chunk(0))
            if len(values) and values.type == pa.string() and folded(name) not in as_they_are
            else values
            for name, values in zip(text.column_names, text.columns, strict=True)
        ]
        return Chunk(file.path, pa.table(columns, text.column_names), text)


def gathered(tables: Iterator[tuple[File, pa.Table]]) -> Iterator[tuple[File, pa.Table]]:
    """Small files are typed and written many at a time, under the name of the first."""
    for _, alike in groupby(tables, lambda each: (each[0].is_csv, each[1].schema)):
        waiting, values = list[tuple[File, pa.Table]](), 0
        for file, table in alike:
            waiting.append((file, table))
            values += table.num_rows * table.num_columns
            if values >= VALUES_PER_CHUNK:
                yield waiting[0][0], pa.concat_tables(table for _, table in waiting)
                waiting, values = [], 0
        if waiting:
            yield waiting[0][0], pa.concat_tables(table for _, table in waiting)
