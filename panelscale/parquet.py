"""Appends tables to one parquet file, which DuckDB's COPY can't."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

SAMPLED_VALUES = 8192


def write_parquet(path: Path, tables: Iterator[pa.Table], rows_per_group: int | None = None) -> None:
    table = next(tables)
    schema = table.schema
    # Most floats barely compress, and trying is most of the cost of writing them.
    keys = [field.name for field in schema if not pa.types.is_floating(field.type)]
    packed = keys + [field.name for field in schema if pa.types.is_floating(field.type) and repeats(table[field.name])]
    codecs = dict.fromkeys(schema.names, "none") | dict.fromkeys(packed, "snappy")
    with pq.ParquetWriter(
        path, schema, compression=codecs, use_dictionary=packed, write_statistics=keys, write_batch_size=1 << 14
    ) as writer:
        while table is not None:
            writer.write_table(pa.table(table.columns, schema=schema), rows_per_group)
            table = next(tables, None)


def repeats(column: pa.ChunkedArray) -> bool:
    """As buckets, flags and prices do. So may a column that has no value yet."""
    values = column[-SAMPLED_VALUES:].drop_null().to_numpy()
    return 2 * len(np.unique(values)) <= len(values)
