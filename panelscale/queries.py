"""Queries over Arrow tables, several at a time."""

import os

import duckdb
import pyarrow as pa

from panelscale.build import Session

# With fewer, planning a query is much of its cost.
CELLS_PER_QUERY = 1_000_000
# With fewer, it is most of it, and a second core gains nothing.
FEWEST_CELLS = 100_000
WORKERS = min(os.cpu_count() or 1, 8)
SKIPPED_OPTIMIZERS = (
    # DuckDB can't tell how long an Arrow table is, and would hash the rows, not their statistics.
    "join_order,build_side_probe_side,"
    # Every cell finds its match and is already small, so these two only add work.
    "join_filter_pushdown,compressed_materialization,"
    # These gain nothing here, and take seconds on a long query.
    "projection_pullup,common_subplan"
)


def runner_database() -> Session:
    """One thread a query, and one query a core."""
    return duckdb.connect(config={"threads": 1, "disabled_optimizers": SKIPPED_OPTIMIZERS})


def query(database: Session, sql: str, tables: dict[str, pa.Table]) -> pa.Table:
    named = sql.lower()
    with database.cursor() as cursor:
        for name, table in tables.items():
            # Each column costs time to bind, even one that is never named.
            unnamed = [column for column in table.column_names if column.isidentifier() and column.lower() not in named]
            cursor.register(name, table.drop_columns(unnamed))
        return cursor.sql(sql).to_arrow_table()
