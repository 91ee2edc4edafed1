"""Appends tables to one parquet file, which DuckDB's COPY can't."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def write_parquet(path: Path, tables: Iterator[pa.Table], rows_per_group: int | None = None) -> None:
    table = next(tables)
    schema = table.schema
    # Floats barely compress, and trying is most of the cost of writing them.
    keys = [field.name for field in schema if not pa.types.is_floating(field.type)]
    codecs = dict.fromkeys(schema.names, "none") | dict.fromkeys(keys, "snappy")
    with pq.ParquetWriter(
        path, schema, compression=codecs, use_dictionary=keys, write_statistics=keys, write_batch_size=1 << 14
    ) as writer:
        while table is not None:
            writer.write_table(pa.table(table.columns, schema=schema), rows_per_group)
            table = next(tables, None)
