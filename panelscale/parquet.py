"""Appends tables to one parquet file, which DuckDB's COPY can't."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq


def saved_timestamp_types(files: list[str]) -> dict[str, pa.DataType]:
    """DuckDB forgets a timestamp's unit and zone. The output gets them back."""
    schemas = (pq.read_schema(file) for file in files if file.endswith(".parquet") and Path(file).exists())
    fields = [field for schema in schemas for field in schema if pa.types.is_timestamp(field.type)]
    fields.sort(key=lambda field: ["s", "ms", "us", "ns"].index(field.type.unit))
    return {field.name: field.type for field in fields}


def write_parquet(path: Path, tables: Iterator[pa.Table], timestamp_types: dict[str, pa.DataType]) -> None:
    table = next(tables)
    schema = pa.schema(
        (field.name, timestamp_types.get(field.name, field.type) if pa.types.is_timestamp(field.type) else field.type)
        for field in table.schema
    )
    # Floats barely compress, and trying is most of the cost of writing them.
    keys = [field.name for field in schema if not pa.types.is_floating(field.type)]
    codecs = dict.fromkeys(schema.names, "none") | dict.fromkeys(keys, "snappy")
    with pq.ParquetWriter(
        path, schema, compression=codecs, use_dictionary=keys, write_statistics=keys, write_batch_size=1 << 14
    ) as writer:
        while table is not None:
            writer.write_table(pa.table(table.columns, schema=schema))
            table = next(tables, None)
