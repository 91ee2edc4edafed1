"""Stream the panel through scaled_batch, a few dates at a time, into a draft of the output.

All arithmetic is in the SQL. Python is here because COPY can't append to a parquet file, and
one query over the whole panel would have to hold it in memory to keep its order.
"""

import json
import shutil
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from dbt.adapters.events.logging import AdapterLogger

Plan = dict[str, Any]
Session = duckdb.DuckDBPyConnection

VALUES_PER_BATCH = 6_000_000
MOST_WORKERS = 4
SECONDS_BETWEEN_REPORTS = 10


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def batch_sizes(rows_per_date: list[int], plan: Plan) -> list[int]:
    """Row counts of batches that hold whole dates."""
    target = VALUES_PER_BATCH // (len(plan["saved"]) + len(plan["scaled"]))
    # Carried rows are read again by every batch, so a batch should be well above them.
    target = max(target, 3 * plan["history"]["reach"] * max(rows_per_date, default=0))
    sizes = [0]
    for rows in rows_per_date:
        if sizes[-1] >= target:
            sizes.append(0)
        sizes[-1] += rows
    return sizes


def read(session: Session, query: str, sizes: Iterable[int]) -> Iterator[pa.Table]:
    with session.cursor() as cursor:
        cursor.execute("set timezone = 'UTC'")
        reader = cursor.sql(query).to_arrow_reader(1 << 16)
        waiting = reader.schema.empty_table()
        for size in sizes:
            while waiting.num_rows < size and (more := next(reader, None)) is not None:
                waiting = pa.concat_tables([waiting, pa.table(more)])
            yield waiting.slice(0, size)
            if waiting.num_rows < size:
                return
            waiting = waiting.slice(size)


def in_input_order(table: pa.Table) -> pa.Table:
    rows = table["_row"]
    is_ordered = pc.all(pc.less(rows[:-1], rows[1:]), min_count=0).as_py()
    return table if is_ordered else table.sort_by("_row")


@contextmanager
def settings(session: Session, **values: object) -> Iterator[None]:
    before = {name: session.sql(f"select current_setting('{name}')").fetchall()[0][0] for name in values}
    try:
        for name, value in values.items():
            session.execute(f"set {name} = '{value}'")
        yield
    finally:
        for name, value in before.items():
            session.execute(f"set {name} = '{value}'")


class Scaler:
    """Scales batches, keeping the last rows of each symbol for rolling steps."""

    def __init__(self, session: Session, plan: Plan) -> None:
        self.session = session
        self.plan = plan
        self.history = session.sql(plan["history"]["first"]).to_arrow_table()
        self.profiles: list[pa.Table] = []

    def scale(self, batch: pa.Table) -> pa.Table:
        with self.session.cursor() as cursor:
            cursor.register("batch", batch)
            cursor.register("history", self.history)
            scaled = cursor.sql(f"from {self.plan['scale']}('batch', 'history')").to_arrow_table()
            batch, scaled = in_input_order(batch), in_input_order(scaled)
            if self.plan["history"]["reach"]:
                cursor.register("scaled", scaled)
                self.history = cursor.sql(self.plan["history"]["next"]).to_arrow_table()
            scaled = scaled.drop_columns("_row")
            batch = pa.table(batch.columns + scaled.columns, batch.column_names + scaled.column_names)
            cursor.register("batch", batch)
            self.profiles.append(cursor.sql(self.plan["profile"]).to_arrow_table())
        return batch

    def scale_all(self, batches: Iterable[pa.Table], total: int) -> Iterator[pa.Table]:
        """In order, and a little ahead of the caller, so that scaling and writing overlap."""
        cores = self.session.sql("select current_setting('threads')").fetchall()[0][0]
        workers = 1 if self.plan["history"]["reach"] else min(cores, MOST_WORKERS)
        # DuckDB can't tell how long an Arrow table is, and would hash the rows, not their statistics.
        as_written = settings(
            self.session, threads=cores // workers, disabled_optimizers="join_order,build_side_probe_side"
        )
        done, reported = 0, time.monotonic()
        with as_written, ThreadPoolExecutor(workers) as pool:
            pending: deque[Future[pa.Table]] = deque()
            for batch in batches:
                pending.append(pool.submit(self.scale, batch))
                if len(pending) > workers:
                    yield pending.popleft().result()
                done += batch.num_rows
                if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                    AdapterLogger("panelscale").info(f"scaling row {done:,} of {total:,}")
                    reported = time.monotonic()
            yield from (future.result() for future in pending)


def saved_timestamp_types(files: list[str]) -> dict[str, pa.DataType]:
    """DuckDB forgets a timestamp's unit and zone. The output gets them back."""
    fields = [
        field
        for file in files
        if file.endswith(".parquet")
        for field in pq.read_schema(file)
        if pa.types.is_timestamp(field.type)
    ]
    fields.sort(key=lambda field: ["s", "ms", "us", "ns"].index(field.type.unit))
    return {field.name: field.type for field in fields}


def write(path: Path, tables: Iterator[pa.Table], columns: dict[str, str], types: dict[str, Any]) -> None:
    """Write `columns`, a mapping from the name in the file to the name in the tables."""
    table: pa.Table | None = next(tables)
    assert table is not None
    schema = pa.schema(
        (name, types[name] if name in types and pa.types.is_timestamp(kind) else kind)
        for name, kind in zip(columns, table.select(list(columns.values())).schema.types, strict=True)
    )
    # Floats barely compress, and trying is most of the cost of writing them.
    keys = [field.name for field in schema if not pa.types.is_floating(field.type)]
    codecs = {name: "snappy" if name in keys else "none" for name in schema.names}
    with pq.ParquetWriter(path, schema, compression=codecs, use_dictionary=keys, write_statistics=keys) as writer:
        while table is not None:
            writer.write_table(pa.table(table.select(list(columns.values())).columns, schema=schema))
            table = next(tables, None)


def write_draft(session: Session, plan: Plan, dates: list[tuple[int, int, int]]) -> pa.Table:
    draft = Path(plan["draft"]).expanduser()
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)

    sizes = batch_sizes([rows for rows, _, _ in dates], plan)
    # Only a file is sure to give its rows in the same order twice.
    is_by_date = plan["is_file"] and all(earlier[2] < later[1] for earlier, later in pairwise(dates))
    order = "" if is_by_date and not plan["is_joined"] else f"order by {quote(plan['date'])}, _row"
    scaler = Scaler(session, plan)
    tables = scaler.scale_all(read(session, f"from {plan['rows']} {order}", sizes), sum(sizes))

    columns = plan["saved"] | {name: name for name in plan["scaled"]}
    if len(sizes) > 1 and not is_by_date:
        by_date = draft / "by_date.tmp"
        write(by_date, tables, {name: name for name in ["_row", *columns.values()]}, {})
        location = str(by_date).replace("'", "''")
        tables = read(session, f"from read_parquet('{location}', hive_partitioning = false) order by _row", sizes)
    types = saved_timestamp_types(plan["files"])
    write(draft / plan["name"], tables, columns, types)
    (draft / "by_date.tmp").unlink(missing_ok=True)
    if plan["folds"]:
        tables = read(session, f"from {plan['folds']} order by _copy, _row", repeat(sizes[0] or 1))
        write(draft / "ml_dataset_folds.parquet", tables, {"fold": "_copy", "role": "_role"} | columns, types)
    return pa.concat_tables(scaler.profiles)


def model(dbt: Any, session: Session) -> pa.Table:
    batch_plan, panel_dates = dbt.ref("batch_plan"), dbt.ref("panel_dates")
    plan = json.loads(batch_plan.fetchall()[0][0])
    dates = panel_dates.order("trade_date").select("row_count, first_row, last_row").fetchall()
    try:
        profile = write_draft(session, plan, dates)
    except (duckdb.Error, OSError) as error:
        shutil.rmtree(Path(plan["draft"]).expanduser(), ignore_errors=True)
        # dbt prints a Python model's whole traceback; these errors explain themselves.
        sys.tracebacklimit = 0
        raise RuntimeError(error) from None
    return profile
