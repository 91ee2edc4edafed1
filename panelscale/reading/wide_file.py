"""Reads one file with dates down and symbols across, into one column of its cells."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from panelscale.reading.columns import Columns, common_type, converted
from panelscale.reading.copy import VALUES_PER_CHUNK, Chunk, write_copy
from panelscale.reading.csv_layout import DATE_LIKE
from panelscale.reading.csv_text import open_csv
from panelscale.reading.csv_types import Notation
from panelscale.reading.listing import File
from panelscale.reading.parquet_rows import RowReader, open_parquet, parquet_tables
from panelscale.reading.request import Request, folded, refuse, shown

# The cells of a few dates are read back at a time.
CELLS_PER_GROUP = 1 << 15


class WideFile:
    """The cells go to `spill`, a date after a date."""

    def __init__(self, file: File, request: Request, notation: Notation, spill: Path) -> None:
        self.path, self.name, self.request, self.notation = file.path, file.stem, request, notation
        self.symbols = pa.array([], pa.string())
        self.date_parts: list[pa.Array] = []
        chunks = self.csv_chunks if file.is_csv else self.parquet_chunks
        self.type = write_copy(spill, chunks, Columns(request.timezone), CELLS_PER_GROUP).field(0).type
        self.cells = RowReader(spill)

    def csv_chunks(self) -> Iterator[Chunk]:
        self.date_parts = []
        with open_csv(self.path, self.request) as opened:
            date = self.date_column(opened.names, opened.names[0])
            if DATE_LIKE.match(opened.names[0]):
                refuse(f"{self.path} starts with the date {shown(opened.names[0])}. It needs a header of symbols.")
            self.refuse_repeated([name for name in opened.layout.header if name])
            for table in opened.tables(None, date):
                text = self.cells_of(table, date, {date})
                yield Chunk(self.path, pa.table({"cell": self.notation.typed(text)}), pa.table({"cell": text}))

    def parquet_chunks(self) -> Iterator[Chunk]:
        self.date_parts = []
        with open_parquet(self.path) as opened:
            schema = opened.schema_arrow
            index = [name for name in (schema.pandas_metadata or {}).get("index_columns", []) if isinstance(name, str)]
            is_dated = [name for name in index if not pa.types.is_integer(schema.field(name).type)]
            date = self.date_column(schema.names, (is_dated or index or schema.names)[0])
            self.refuse_repeated(schema.names)
            for table in parquet_tables(opened, VALUES_PER_CHUNK):
                yield Chunk(self.path, pa.table({"cell": self.cells_of(table, date, {date, *index})}))

    def date_column(self, names: list[str], otherwise: str) -> str:
        known = {folded(name): name for name in names}
        if folded(self.request.symbol) in known and folded(self.request.date["name"]) in known:
            refuse(
                f"{self.path} has the columns {shown(self.request.symbol)} and {shown(self.request.date['name'])}, so"
                f" it is not a wide file. Remove {self.request.option('wide', 'true')}, or leave the file out."
            )
        return known.get(folded(self.request.date["name"]), otherwise)

    def refuse_repeated(self, names: list[str]) -> None:
        for name, count in Counter(map(str.strip, names)).most_common(1):
            if count > 1:
                refuse(
                    f"{self.path} has {count} columns for the symbol {shown(name)}. Keep one. If that line is not"
                    f" the symbols, set {self.request.csv_option('skip', 1)}."
                )

    def cells_of(self, table: pa.Table, date: str, keys: set[str]) -> pa.Array:
        self.date_parts += table[date].chunks
        values = table.drop_columns(list(keys))
        if not values.num_columns:
            refuse(f"{self.path} has no column beside its dates. Check {self.request.csv_option('delim', shown(';'))}.")
        for name in filter(re.compile(r"column\d+|").fullmatch, values.column_names):
            refuse(f"{self.path} has values under no symbol, in {name}. Name that column, or delete it.")
        self.symbols = pa.array(map(str.strip, values.column_names))
        columns = self.of_one_type(values)
        by_symbol = pa.chunked_array([chunk for each in columns for chunk in each.chunks], columns[0].type)
        return by_symbol.combine_chunks().take(
            np.arange(len(by_symbol), dtype=np.int32).reshape(len(columns), -1).T.ravel()
        )

    def of_one_type(self, values: pa.Table) -> list[pa.ChunkedArray]:
        """pandas types each symbol on its own: whole numbers where none is missing, or floats where all are."""
        columns = values.columns
        if len(set(values.schema.types)) == 1:
            return list(columns)
        named = zip(values.column_names, columns, strict=True)
        examples = {column.type: name for name, column in named if column.null_count < len(column)}
        kind, first = next(iter(examples.items()), (pa.null(), ""))
        for other, name in examples.items():
            if (kind := common_type(kind, other, self.request.timezone)) is None:
                refuse(f"{self.path} has {other} for {name} and another type for {first}. Save it with one type.")
        return [converted(column, kind) for column in columns]
