"""Gives the input's columns back as they were saved, after they have been through SQL."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.types as is_

from panelscale.reading.columns import converted, plain
from panelscale.reading.ledger import schema_from
from panelscale.reading.parquet_rows import ROWS_PER_FILE, RowReader


class SavedColumns:
    def __init__(self, source: dict[str, Any]) -> None:
        """A relation has no Arrow schema. Of a file, SQL has the same columns, but calls a second `vol` vol_1."""
        self.fields: dict[str, pa.Field] = {}
        if "arrow_schema" in source:
            schema = schema_from(source["arrow_schema"])
            self.fields = dict(zip(source["columns"], map(without_categories, schema), strict=True))
        self.reader = cache(lambda place: RowReader(Path(source["parquet"][place])))

    def restored(self, table: pa.Table) -> pa.Table:
        """`table` has the column _row, which is dropped."""
        rows, table = table["_row"].to_numpy(), table.drop_columns("_row")
        fields = [self.fields.get(field.name, field) for field in table.schema]
        columns = [
            converted(values, field.type)
            if name not in self.fields or survives_sql(field.type)
            else self.read(field, rows)
            for name, field, values in zip(table.column_names, fields, table.columns, strict=True)
        ]
        return pa.table(columns, schema=pa.schema(fields))

    def read(self, field: pa.Field, rows: np.ndarray) -> pa.ChunkedArray:
        order = rows.argsort(kind="stable")
        files, places = np.divmod(rows[order], ROWS_PER_FILE)
        chunks = list[pa.Array]()
        for file, some in zip(np.unique(files), np.split(places, np.flatnonzero(np.diff(files)) + 1), strict=False):
            reader = self.reader(file)
            has_column = field.name in reader.names
            values = reader.take(field.name, some) if has_column else pa.chunked_array([pa.nulls(len(some))])
            chunks += converted(values, field.type).chunks
        return pa.chunked_array(chunks, field.type).take(order.argsort(kind="stable"))


def without_categories(field: pa.Field) -> pa.Field:
    """Each file, and each batch, would have categories of its own."""
    return field.with_type(field.type.value_type) if is_.is_dictionary(field.type) else field


def survives_sql(kind: pa.DataType) -> bool:
    """Whether a cast undoes all that DuckDB does to it."""
    checks = [is_.is_integer, is_.is_floating, is_.is_boolean, is_.is_null, is_.is_date, is_.is_timestamp]
    return plain(kind) == pa.string() or any(check(kind) for check in checks)
