"""Lays wide files side by side, each as one column of a row per symbol and date."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelscale.batches import one_ahead
from panelscale.parquet import write_parquet
from panelscale.reading.columns import Columns, plain
from panelscale.reading.copy import VALUES_PER_CHUNK
from panelscale.reading.csv_types import Notation
from panelscale.reading.dates import as_times
from panelscale.reading.listing import File
from panelscale.reading.request import Request, Rows, folded, refuse, shown
from panelscale.reading.symbols import Symbols, padded
from panelscale.reading.wide_file import WideFile

FEWEST_ROWS = 60_000
FILES_AT_ONCE = 2


def read_wide(files: list[File], request: Request, notation: Notation, copy: Path) -> Rows:
    refuse_repeated_stems(files, request)
    with TemporaryDirectory(dir=copy.parent) as folder, ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        spills = [Path(folder, str(place)) for place in range(len(files))]
        read = pool.map(lambda file, spill: WideFile(file, request, notation, spill), files, spills)
        grid = Grid(list(read), request)
        write_parquet(copy, one_ahead(grid.tables()))
    if grid.empty_count:
        request.note("made no row", Path(request.location), f"{grid.empty_count:,} cells that are empty in every file")
    return Rows([copy], grid.schema, has_unpadded_symbols=grid.spellings.are_unpadded)


def refuse_repeated_stems(files: list[File], request: Request) -> None:
    taken: dict[str, object] = {folded(request.symbol): "the symbols", folded(request.date["name"]): "the dates"}
    for file in files:
        if (first := taken.setdefault(folded(file.stem), file.path)) != file.path:
            refuse(f"{file.path} and {first} would both be the column {shown(file.stem)}. Rename or join them.")


class Grid:
    """Every date and symbol that any of the files has."""

    def __init__(self, files: list[WideFile], request: Request) -> None:
        self.files, self.request, self.empty_count = files, request, 0
        self.blanks = pa.array(request.macros._blanks())

        self.spellings = Symbols()
        for file in files:
            self.spellings.add(pa.chunked_array([file.symbols]), file.path)
        width = self.spellings.lost_width
        symbols = [padded(pa.chunked_array([file.symbols]), width).combine_chunks() for file in files]
        for file, respelled in zip(files, symbols, strict=True) if width else []:
            file.refuse_repeated(respelled.to_pylist())
        self.symbols = pc.unique(pa.chunked_array(symbols))
        self.symbol_places = [places(self.symbols, each) for each in symbols]

        dates = of_one_type({file.path: dates_of(file, request) for file in files}, request)
        self.dates = pc.unique(pa.chunked_array(dates)).sort()
        self.date_places = [places(self.dates, each) for each in dates]
        for place, file in enumerate(files):
            # Each side file is known as of its own latest date, so a monthly one lasts between those of a daily one.
            if request.is_side and folded(file.name) not in request.bound_to_their_date:
                self.date_places[place] = carried_forward(self.date_places[place])
        keys = {request.symbol: pa.string(), request.date["name"]: self.dates.type}
        self.schema = pa.schema(keys | {file.name: file.type for file in files})

    def tables(self) -> Iterator[pa.Table]:
        step = max(max(VALUES_PER_CHUNK // len(self.files), FEWEST_ROWS) // len(self.symbols), 1)
        for start in range(0, max(len(self.dates), 1), step):
            dates = np.arange(start, min(start + step, len(self.dates)))
            columns = []
            for file, down, across in zip(self.files, self.date_places, self.symbol_places, strict=True):
                is_absent = (down[dates, None] < 0) | (across < 0)
                cells = np.where(is_absent, -1, down[dates, None] * len(file.symbols) + across)
                columns.append(file.cells.take("cell", cells.ravel()))
            keys = [
                self.symbols.take(np.tile(np.arange(len(self.symbols)), len(dates))),
                self.dates.take(dates.repeat(len(self.symbols))),
            ]
            table = pa.table(keys + columns, schema=self.schema)
            # In a side file, an empty cell ends the value before it.
            yield table if self.request.is_side else self.listed_rows(table)

    def listed_rows(self, table: pa.Table) -> pa.Table:
        """A stock that no file has a value for is not listed on that date. A fill would make one up."""
        is_empty = pa.repeat(True, table.num_rows)
        for column in table.columns[2:]:
            is_empty = pc.and_(is_empty, self.is_missing(column))
            if not pc.any(is_empty).as_py():
                return table
        self.empty_count += pc.sum(is_empty).as_py()
        return table.filter(pc.invert(is_empty))

    def is_missing(self, column: pa.ChunkedArray) -> pa.ChunkedArray:
        if plain(column.type) != pa.string():
            return column.is_null(nan_is_null=True)
        return pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(column.cast(pa.string()).fill_null(""))), self.blanks)


def dates_of(file: WideFile, request: Request) -> pa.Array:
    saved = pa.concat_arrays(file.date_parts or [pa.array([], pa.date32())])
    is_typed = pa.types.is_timestamp(saved.type) or pa.types.is_date(saved.type)
    dates = saved if is_typed else as_times(saved, request, file.notation.for_sql)
    if dates.null_count:
        refuse(
            f"{file.path} has {shown(str(saved.filter(dates.is_null())[0]))} where a wide file has its dates: in the"
            " first column, or the pandas index. Write the year first, or say how they are written, as in"
            f" {request.csv_option('dateformat', shown('%d/%m/%Y'))}."
        )
    counts = pc.value_counts(dates)
    if len(counts) < len(dates):
        repeated = counts.filter(pc.greater(counts.field("counts"), 1))[0]["values"]
        refuse(
            f"{file.path} has the date {repeated} twice. Keep one row for each, or if the file has a row per symbol"
            f" and date, remove {request.option('wide', 'true')}."
        )
    return dates


def of_one_type(dates: dict[Path, pa.Array], request: Request) -> list[pa.Array]:
    columns, tables = Columns(request.timezone), {path: pa.table({request.date["name"]: dates[path]}) for path in dates}
    for path, table in tables.items():
        columns.add(table, path)
    return [columns.conformed(table, path).column(0).combine_chunks() for path, table in tables.items()]


def places(wanted: pa.Array, within: pa.Array) -> np.ndarray:
    """-1 for a value that is not there."""
    return pc.index_in(wanted, within).fill_null(-1).to_numpy().astype(np.int64)


def carried_forward(found: np.ndarray) -> np.ndarray:
    return found[np.maximum.accumulate(np.where(found < 0, 0, np.arange(len(found))))]
