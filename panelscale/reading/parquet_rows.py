"""Reads parquet as Arrow, which keeps the types that SQL has no name for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from panelscale.reading.request import refuse

# The _row of base_panel is a file's place times this, plus the row's place in it: see _duckdb_parquet_source.
ROWS_PER_FILE = 10**12


@contextmanager
def open_parquet(path: Path, metadata: pq.FileMetaData | None = None) -> Iterator[pq.ParquetFile]:
    try:
        # In nanoseconds, the 9999-12-31 that Spark wrote would wrap around.
        with pq.ParquetFile(path, metadata=metadata, coerce_int96_timestamp_unit="us", pre_buffer=False) as file:
            yield file
    except (pa.ArrowInvalid, OSError) as error:
        refuse(
            f"{path} can't be read as parquet: {str(error).strip().rstrip('.')}. Save it again, as parquet or under a"
            " name that ends in .csv."
        )


def parquet_tables(file: pq.ParquetFile, values: int) -> Iterator[pa.Table]:
    """One at least, of about that many values each."""
    if not file.metadata.num_rows:
        yield file.schema_arrow.empty_table()
    for batch in file.iter_batches(max(values // file.metadata.num_columns, 1), use_threads=False):
        yield pa.Table.from_batches([batch])


class RowReader:
    """Takes rows from a file by their places. It reads only the row groups that hold them."""

    def __init__(self, path: Path) -> None:
        with open_parquet(path) as file:
            self.path, self.metadata, self.names = path, file.metadata, file.schema_arrow.names
        self.sizes = np.array(
            [self.metadata.row_group(group).num_rows for group in range(self.metadata.num_row_groups)]
        )
        self.ends = np.cumsum(self.sizes)

    def take(self, name: str, places: np.ndarray) -> pa.ChunkedArray:
        """A negative place gives NULL."""
        wanted = places[places >= 0]
        first, last = np.searchsorted(self.ends, [wanted.min(), wanted.max()], "right") if wanted.size else (0, -1)
        with open_parquet(self.path, self.metadata) as file:
            values = file.read_row_groups(range(first, last + 1), [name], use_threads=False)[name]
        return values.take(pa.array(places - self.sizes[:first].sum(), mask=places < 0))
