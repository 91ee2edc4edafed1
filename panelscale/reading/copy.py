"""Writes tables whose columns may differ to one parquet file, in flat memory."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from panelscale.parquet import write_parquet
from panelscale.reading.columns import Columns

VALUES_PER_CHUNK = 3_000_000


class Chunk(NamedTuple):
    file: Path
    table: pa.Table
    # The same before it was typed, if it comes from CSV.
    text: pa.Table | None = None


def write_copy(
    path: Path, chunks: Callable[[], Iterator[Chunk]], columns: Columns, rows_per_group: int | None = None
) -> pa.Schema:
    """The first chunk's types are a guess that mostly holds. Where it does not, the chunks are read once more."""
    schemas = list[pa.Schema]()

    def while_the_guess_holds() -> Iterator[pa.Table]:
        for file, table, text in chunks():
            columns.add(table, file)
            if columns.schema not in schemas[-1:]:
                schemas.append(columns.schema)
            if len(schemas) == 1:
                yield columns.conformed(table, file, text)

    write_parquet(path, while_the_guess_holds(), rows_per_group)
    if schemas[1:]:
        write_parquet(path, (columns.conformed(table, file, text) for file, table, text in chunks()), rows_per_group)
    return columns.schema
