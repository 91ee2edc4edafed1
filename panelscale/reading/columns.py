"""One schema for files whose columns differ, where one can hold all their values."""

from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.types as is_

from panelscale.reading.csv_types import WHOLE_DIGITS
from panelscale.reading.request import folded, refuse, shown


class Columns:
    """The columns of the tables that were added so far, in the order in which they first came."""

    def __init__(self, timezone: str | None) -> None:
        self.timezone = timezone
        self.fields: dict[str, pa.Field] = {}
        # The file that gave each column its type. A column that had no value yet has none.
        self.typed_by: dict[str, Path] = {}

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(self.fields.values())

    def known_names(self, names: list[str]) -> list[str]:
        """PE in one file is pe in another, unless a file has both."""
        known, twins = {folded(name): name for name in reversed(self.fields)}, repeated_names(names)
        return [
            name if name in self.fields or folded(name) in twins else known.get(folded(name), name) for name in names
        ]

    def add(self, table: pa.Table, file: Path) -> None:
        for name, field, values in zip(self.known_names(table.column_names), table.schema, table.columns, strict=True):
            field = field.with_name(name).with_nullable(True)
            if values.null_count == len(values):
                self.fields.setdefault(name, field)
            elif name not in self.typed_by:
                self.fields[name], self.typed_by[name] = field, file
            elif (known := self.fields[name].type) != field.type:
                common = common_type(known, field.type, self.timezone)
                if common is None:
                    self.refuse_types(name, field.type, file)
                self.fields[name] = self.fields[name].with_type(common)
                self.typed_by[name] = self.typed_by[name] if common == known else file

    def conformed(self, table: pa.Table, file: Path, text: pa.Table | None = None) -> pa.Table:
        """`text` is the table as a CSV file has it, for the columns that turn out to be text."""
        places = {name: place for place, name in enumerate(self.known_names(table.column_names))}
        columns = []
        for name, field in self.fields.items():
            if name not in places:
                columns.append(pa.nulls(table.num_rows, field.type))
                continue
            values = (text if text is not None and plain(field.type) == pa.string() else table).column(places[name])
            try:
                columns.append(converted(values, field.type))
            except pa.ArrowException as error:
                self.refuse_types(name, values.type, file, f" ({error})")
        return pa.table(columns, schema=self.schema)

    def refuse_types(self, name: str, kind: pa.DataType, file: Path, detail: str = "") -> None:
        known = self.fields[name].type
        are_zoned = all(getattr(each, "tz", None) for each in (known, kind))
        refuse(
            f"The column {shown(name)} is {known} in {self.typed_by[name]} and {kind} in {file}, and no type holds both"
            f" without loss{detail}. Save them with one type" + (", or set panel_timezone." if are_zoned else ".")
        )


def repeated_names(names: list[str]) -> set[str]:
    return {name for name, count in Counter(map(folded, names)).items() if count > 1}


def zone_of(schema: pa.Schema, date: str) -> str | None:
    return next((getattr(field.type, "tz", None) for field in schema if folded(field.name) == folded(date)), None)


def plain(kind: pa.DataType) -> pa.DataType:
    """Without what says only how Arrow holds the values."""
    kind = kind.value_type if is_.is_dictionary(kind) else kind
    return pa.string() if is_.is_large_string(kind) or is_.is_string_view(kind) else kind


def common_type(one: pa.DataType, other: pa.DataType, timezone: str | None = None) -> pa.DataType | None:
    kinds = {plain(one), plain(other)}
    if len(kinds) == 1:
        return kinds.pop()
    if all(is_.is_timestamp(kind) or is_.is_date(kind) for kind in kinds):
        zones = {getattr(kind, "tz", None) for kind in kinds}
        unit = max((getattr(kind, "unit", "ms") for kind in kinds), key=["s", "ms", "us", "ns"].index)
        if len(zones) == 1:
            return pa.timestamp(unit, zones.pop())
        return pa.timestamp(unit, timezone) if timezone and None not in zones else None
    if all(is_.is_integer(kind) for kind in kinds):
        return pa.int64()
    if all(is_.is_integer(kind) or is_.is_decimal(kind) for kind in kinds):
        decimals = [pa.schema({"x": kind if is_.is_decimal(kind) else pa.decimal128(20)}) for kind in kinds]
        return pa.unify_schemas(decimals, promote_options="permissive").field(0).type
    if all(map(is_number, kinds)):
        return None if any(getattr(kind, "precision", 0) > WHOLE_DIGITS for kind in kinds) else pa.float64()
    return pa.string() if all(map(can_be_text, kinds)) else None


def is_number(kind: pa.DataType) -> bool:
    return bool(is_.is_integer(kind) or is_.is_floating(kind) or is_.is_decimal(kind))


def can_be_text(kind: pa.DataType) -> bool:
    is_naive = is_.is_date(kind) or (is_.is_timestamp(kind) and not kind.tz)
    return bool(is_naive or is_number(kind) or kind in (pa.string(), pa.bool_()))


def converted(values: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    """Raises where a value would change."""
    if values.type == kind:
        return values
    if values.null_count == len(values):
        return pa.chunked_array([pa.nulls(len(values), kind)])
    values = values.cast(plain(values.type))
    # A float32 is printed as the number that it is, and a decimal becomes the nearest double.
    if is_.is_floating(values.type):
        values = values.cast(pa.float64())
    elif is_.is_decimal(values.type) and is_.is_floating(kind):
        values = values.cast(pa.string())
    return values.cast(kind)
