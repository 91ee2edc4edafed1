"""A batch's features as the steps see them. Masking them in Arrow spares SQL two more copies of each to read."""

import pyarrow as pa
import pyarrow.compute as pc

from panelscale.build import Session
from panelscale.cells import Column
from panelscale.macros import Macros
from panelscale.queries import query


class Features:
    def __init__(self, macros: Macros, database: Session) -> None:
        self.macros, self.database, self.largest = macros, database, float(macros._largest_number())

    def usable(self, name: str, numbers: Column, in_universe: Column | None) -> tuple[Column, Column]:
        """As stg_panel has them, and NULL outside the universe. With them, flags that are NULL unless one was NaN or
        infinite."""
        if pa.types.is_decimal(numbers.type):
            # Arrow may round one otherwise, and it must tie with what a fit saw.
            numbers = self.by_sql("cast(x as double)", numbers)
        x, flags = numbers.cast(pa.float64()), pa.chunked_array([pa.nulls(len(numbers), pa.bool_())])
        is_finite = pc.is_finite(numbers)
        if not pc.all(is_finite, min_count=0).as_py():
            x, flags = pc.if_else(is_finite, x, None), pc.if_else(is_finite, None, True)
        if numbers.type == pa.float64() and pc.any(pc.greater(pc.abs(x), self.largest)).as_py():
            x = self.by_sql(self.macros._valid_number("x", self.macros._quote(name)), x)
        return x if in_universe is None else pc.if_else(in_universe, x, None), flags

    def by_sql(self, sql: str, x: Column) -> Column:
        return query(self.database, f"select {sql} from cells", {"cells": pa.table({"x": x})}).column(0)
