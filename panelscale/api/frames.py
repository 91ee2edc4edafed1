"""From a pandas, Polars or Arrow frame to an Arrow table, and new columns back onto that frame."""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from panelscale.reading.columns import plain
from panelscale.reading.request import folded, refuse

FRAMES = {("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "Table"), ("pyarrow", "RecordBatch")}


class NewColumns(NamedTuple):
    """`numbers` has a row for each of `names`, with NaN for NULL: pandas takes such a block without a copy."""

    others: dict[str, pa.ChunkedArray]
    names: list[str]
    numbers: np.ndarray
    # A column -> the one that it was made from.
    origins: dict[str, str]

    def only(self, names: list[str]) -> NewColumns:
        numbers = self.numbers if names == self.names else self.numbers[[self.names.index(name) for name in names]]
        return NewColumns({}, names, numbers, self.origins)


def library_of(frame: Any) -> str | None:
    """By name, so that no library is imported for another's frame."""
    kinds = {(base.__module__.partition(".")[0], base.__name__) for base in type(frame).__mro__}
    return next((library for library, _ in kinds & FRAMES), None)


def column_names(frame: Any) -> list[str]:
    """Of qlib's columns, such as ("feature", "KMID"), the last level."""
    labels = frame.columns if library_of(frame) != "pyarrow" else frame.column_names
    return [str(label[-1] if isinstance(label, tuple) else label) for label in labels]


def to_table(frame: Any, keys: Mapping[str, str]) -> pa.Table:
    """`keys` has the names of the `symbol` and the `date`, which a pandas index may stand in for."""
    library = library_of(frame)
    if not library:
        hint = " Call its collect() first." if hasattr(frame, "collect") else ""
        refuse(f"A frame must be a pandas or Polars DataFrame, or an Arrow table, not {type(frame).__name__}.{hint}")
    if library == "pandas":
        names = column_names(frame)
        levels = index_levels(frame.index, names, keys)
        columns = [*levels.values(), *(column for _, column in frame.items())]
        table = pa.table([from_pandas(column) for column in columns], [*levels, *names])
    else:
        table = frame.to_arrow() if library == "polars" else pa.table(frame)
    return pa.table([for_duckdb(column) for column in table.columns], table.column_names)


def index_levels(index: Any, columns: list[str], keys: Mapping[str, str]) -> dict[str, Any]:
    levels = [index.get_level_values(place) for place in range(index.nlevels)]
    names = [None if level.name is None else str(level.name) for level in levels]
    known = {folded(name) for name in [*columns, *names] if name}
    are_dates = [level.dtype.kind == "M" or level[:1].inferred_type in ("date", "period") for level in levels]
    # An index of a date and one other level says which key is which, whatever its names.
    for place, is_date in enumerate(are_dates) if sorted(are_dates) == [False, True] else []:
        wanted = keys.get("date" if is_date else "symbol")
        if wanted and folded(wanted) not in known:
            names[place] = wanted
    return {name: level for name, level in zip(names, levels, strict=True) if name and name not in columns}


def from_pandas(column: Any) -> pa.Array:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "f":
        # Marking NaN as NULL would take a pass, and the SQL does that anyway.
        return pa.array(column.to_numpy())
    try:
        values = pa.array(column, from_pandas=True)
        if not isinstance(plain(values.type), pa.BaseExtensionType):
            return values
    except pa.ArrowException, OverflowError:
        pass
    # Periods, intervals, and mixed objects such as 1.5 beside "--", are read as a CSV's text would be.
    return pa.array(column.astype("string"))


def for_duckdb(column: pa.ChunkedArray) -> pa.ChunkedArray:
    # DuckDB fails on a dictionary of structs, and a dictionary of dates would hide their zone.
    if pa.types.is_dictionary(column.type) and plain(column.type) != pa.string():
        return pa.chunked_array([chunk.dictionary_decode() for chunk in column.chunks], column.type.value_type)
    stand_ins = {pa.float16(): pa.float32(), pa.string_view(): pa.large_string()}
    return column.cast(stand_ins[column.type]) if column.type in stand_ins else column


def like(frame: Any, table: pa.Table) -> Any:
    """The table, in the frame's library."""
    library = library_of(frame)
    if library == "polars":
        return sys.modules["polars"].from_arrow(table)
    return table.to_pandas() if library == "pandas" else table


def with_columns(frame: Any, kept: list[str], new: NewColumns) -> Any:
    """A frame of the same kind, with its columns that are `kept`. A new one of the same name takes its place."""
    names, wanted = column_names(frame), set(kept)
    places = [place for place, name in enumerate(names) if name in wanted]
    made = {name: len(names) + place for place, name in enumerate([*new.others, *new.names])}
    order = [made.get(names[place], place) for place in places] + [made[name] for name in made if name not in wanted]
    if library_of(frame) == "pandas":
        joined = beside_pandas(frame, new)
        return joined if order == list(range(joined.shape[1])) else joined.iloc[:, order]

    arrays = [*new.others.values(), *(pa.array(row, from_pandas=True) for row in new.numbers)]
    if library_of(frame) == "polars":
        polars = sys.modules["polars"]
        series = [*frame.get_columns(), *polars.from_arrow(pa.table(arrays, list(made))).get_columns()]
        return polars.DataFrame([series[place] for place in order])
    fields = [*frame.schema, *(pa.field(name, array.type) for name, array in zip(made, arrays, strict=True))]
    arrays = [*frame.columns, *arrays]
    schema = pa.schema([fields[place] for place in order], frame.schema.metadata)
    table = pa.table([arrays[place] for place in order], schema=schema)
    return table if isinstance(frame, pa.Table) else table.combine_chunks().to_batches()[0]


def beside_pandas(frame: Any, new: NewColumns) -> Any:
    pandas = sys.modules["pandas"]
    parts = [
        pa.table(new.others).to_pandas().set_axis(frame.index) if new.others else frame.iloc[:, :0],
        pandas.DataFrame(new.numbers.T, frame.index, copy=False),
    ]
    labels = dict(zip(column_names(frame), frame.columns, strict=True))

    def label(name: str) -> Any:
        """Under several levels, a column goes beside the one that it was made from."""
        if name in labels or frame.columns.nlevels == 1:
            return labels.get(name, name)
        return (*labels.get(new.origins.get(name, ""), [""] * frame.columns.nlevels)[:-1], name)

    joined = pandas.concat([frame, *parts], axis=1)
    joined.columns = pandas.Index([*frame.columns, *map(label, [*new.others, *new.names])])
    joined.columns.names, joined.attrs = frame.columns.names, frame.attrs
    return joined
