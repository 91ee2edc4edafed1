"""Stream the panel through scaled_batch, a few dates at a time, into a draft of the output.

All arithmetic is in the SQL. Python is here because COPY can't append to a parquet file, and
one query over the whole panel would have to hold it in memory to keep its order.
A dbt Python model can't import a sibling, so reading, scaling and writing share this file.
"""

import json
import shutil
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import groupby, pairwise, repeat
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from dbt.adapters.events.logging import AdapterLogger

Plan = dict[str, Any]
Session = duckdb.DuckDBPyConnection

VALUES_PER_BATCH = 7_000_000
MOST_WORKERS = 4
SECONDS_BETWEEN_REPORTS = 10


class Date(NamedTuple):
    text: str
    rows: int
    first_row: int
    last_row: int


class Scaled(NamedTuple):
    rows: pa.Table
    profile: pa.Table


# Reading


def quote(text: object, mark: str = '"') -> str:
    return mark + str(text).replace(mark, mark * 2) + mark


def is_by_date(dates: list[Date], plan: Plan) -> bool:
    """Only a file is sure to give its rows in the same order twice."""
    return plan["is_file"] and all(earlier.last_row < later.first_row for earlier, later in pairwise(dates))


def batch_sizes(dates: list[Date], plan: Plan) -> list[int]:
    """Row counts of batches that hold whole dates."""
    width = len(plan["saved"]) + len(plan["scaled"])
    # Every batch is planned afresh. Many columns or a long search make that slow, so they get larger batches.
    target = max(
        VALUES_PER_BATCH // width * (2 if plan["is_slow_to_plan"] else 1), min(40_000, 7 * VALUES_PER_BATCH // width)
    )
    # Every batch reads the carried rows again, so it should be well above them.
    target = max(target, 3 * plan["history"]["reach"] * max((date.rows for date in dates), default=0))
    sizes = [0]
    for date in dates:
        if sizes[-1] >= target:
            sizes.append(0)
        sizes[-1] += date.rows
    return sizes


def read(session: Session, query: str, sizes: Iterable[int]) -> Iterator[pa.Table]:
    with session.cursor() as cursor:
        cursor.execute("set timezone = 'UTC'")
        reader = cursor.sql(query).to_arrow_reader(1 << 15)
        waiting = reader.schema.empty_table()
        for size in sizes:
            while waiting.num_rows < size and (more := next(reader, None)) is not None:
                waiting = pa.concat_tables([waiting, pa.table(more)])
            yield waiting.slice(0, size)
            if waiting.num_rows < size:
                return
            waiting = waiting.slice(size)


def in_input_order(table: pa.Table) -> pa.Table:
    rows = table["_row"].to_numpy()
    return table if (rows[:-1] < rows[1:]).all() else table.take(rows.argsort())


def numbered_by(table: pa.Table, *keys: str) -> pa.Table:
    """With a _row that follows the keys."""
    order = pc.sort_indices(table, [(key, "ascending") for key in keys]).to_numpy()
    return table.append_column("_row", pa.array(order.argsort()))


# Scaling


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


def scale(session: Session, plan: Plan, batches: Iterable[pa.Table], total: int) -> Iterator[Scaled]:
    """In order, and a little ahead of the caller, so that scaling and writing overlap."""
    history = session.sql(plan["history"]["first"]).to_arrow_table()
    looks_back = plan["history"]["reach"] > 0

    def scale_one(batch: pa.Table) -> Scaled:
        nonlocal history
        with session.cursor() as cursor:
            cursor.register("batch", batch).register("history", history)
            scaled = cursor.sql(f"from {plan['scale']}('batch', 'history')").to_arrow_table()
            if looks_back:
                history = cursor.register("scaled", scaled).sql(plan["history"]["next"]).to_arrow_table()
            batch, scaled = in_input_order(batch), in_input_order(scaled).drop_columns("_row")
            batch = pa.table(batch.columns + scaled.columns, batch.column_names + scaled.column_names)
            return Scaled(batch, cursor.register("batch", batch).sql(plan["profile"]).to_arrow_table())

    cores = session.sql("select current_setting('threads')").fetchall()[0][0]
    workers = 1 if looks_back else min(cores, MOST_WORKERS)
    # DuckDB can't tell how long an Arrow table is, and would hash the rows, not their statistics.
    # The other two gain nothing here, and take seconds on a long recipe.
    skipped = "join_order,build_side_probe_side,projection_pullup,common_subplan"
    as_written = settings(session, threads=cores // workers, disabled_optimizers=skipped)
    done, reported = 0, time.monotonic()
    with as_written, ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[Scaled]] = deque()
        for batch in batches:
            pending.append(pool.submit(scale_one, batch))
            if len(pending) > workers:
                yield pending.popleft().result()
            done += batch.num_rows
            if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                AdapterLogger("panelscale").info(f"scaling row {done:,} of {total:,}")
                reported = time.monotonic()
        while pending:
            yield pending.popleft().result()


# Writing


def saved_timestamp_types(files: list[str]) -> dict[str, pa.DataType]:
    """DuckDB forgets a timestamp's unit and zone. The output gets them back."""
    schemas = (pq.read_schema(file) for file in files if file.endswith(".parquet") and Path(file).exists())
    fields = [field for schema in schemas for field in schema if pa.types.is_timestamp(field.type)]
    fields.sort(key=lambda field: ["s", "ms", "us", "ns"].index(field.type.unit))
    return {field.name: field.type for field in fields}


def write(path: Path, tables: Iterable[pa.Table], columns: dict[str, str], types: dict[str, pa.DataType]) -> None:
    """`columns` maps a name in the file to its name in the tables."""
    tables = (table.select(list(columns.values())) for table in tables)
    table = next(tables)
    schema = pa.schema(
        (name, types.get(name, kind) if pa.types.is_timestamp(kind) else kind)
        for name, kind in zip(columns, table.schema.types, strict=True)
    )
    # Floats barely compress, and trying is most of the cost of writing them.
    keys = [field.name for field in schema if not pa.types.is_floating(field.type)]
    codecs = {name: "snappy" if name in keys else "none" for name in schema.names}
    with pq.ParquetWriter(path, schema, compression=codecs, use_dictionary=keys, write_statistics=keys) as writer:
        while table is not None:
            writer.write_table(pa.table(table.columns, schema=schema))
            table = next(tables, None)


def rows_of(results: Iterable[Scaled], profiles: list[pa.Table]) -> Iterator[pa.Table]:
    for result in results:
        profiles.append(result.profile)
        yield result.rows


def write_file(session: Session, plan: Plan, dates: list[Date]) -> list[pa.Table]:
    sizes, profiles = batch_sizes(dates, plan), list[pa.Table]()
    order = "" if is_by_date(dates, plan) and not plan["is_joined"] else f"order by {quote(plan['date'])}, _row"
    tables = rows_of(scale(session, plan, read(session, f"from {plan['rows']} {order}", sizes), sum(sizes)), profiles)
    by_date = plan["draft"] / "by_date.tmp"
    if len(sizes) > 1 and not is_by_date(dates, plan):
        write(by_date, tables, {name: name for name in ["_row", *plan["columns"].values()]}, {})
        location = quote(by_date, "'")
        tables = read(session, f"from read_parquet({location}, hive_partitioning = false) order by _row", sizes)
    write(plan["draft"] / plan["name"], tables, plan["columns"], plan["types"])
    by_date.unlink(missing_ok=True)
    return profiles


def scale_months(session: Session, plan: Plan, dates: list[Date]) -> Iterator[tuple[str, Iterator[Scaled]]]:
    """Each month of `dates`, with its rows by date and symbol: a new day then moves no earlier row."""
    months = [(month, batch_sizes(list(days), plan)) for month, days in groupby(dates, lambda date: date.text[:7])]
    sizes = [size for _, month_sizes in months for size in month_sizes]
    date = quote(plan["date"])
    order = "" if is_by_date(dates, plan) and not plan["is_joined"] else f"order by {date}"
    query = f"select * exclude (_row) from {plan['rows']} where {date} between '{dates[0].text}' and '{dates[-1].text}'"
    batches = (numbered_by(batch, plan["date"], plan["symbol"]) for batch in read(session, f"{query} {order}", sizes))
    labels = [month for month, month_sizes in months for _ in month_sizes]
    for month, results in groupby(zip(labels, scale(session, plan, batches, sum(sizes)), strict=True), lambda x: x[0]):
        yield month, (result for _, result in results)


def write_months(session: Session, plan: Plan, dates: list[Date]) -> list[pa.Table]:
    (plan["draft"] / plan["name"]).mkdir()
    query = f"select strftime(month, '%Y-%m'), read_from::string, profile_file, is_stale from {plan['months']}"
    months = session.sql(f"{query} order by month").fetchall()
    AdapterLogger("panelscale").info(f"{sum(month[-1] for month in months)} of {len(months)} months need scaling")
    profiles = []
    for is_stale, group in groupby(months, lambda month: month[-1]):
        run = {month: (read_from, Path(profile)) for month, read_from, profile, _ in group}
        if not is_stale:
            profiles += [pq.ParquetFile(profile).read() for _, profile in run.values()]
            continue
        # Months before the run are scaled only to fill its rolling windows.
        first = min(read_from for read_from, _ in run.values())
        needed = [date for date in dates if first <= date.text and date.text[:7] <= max(run)]
        for month, results in scale_months(session, plan, needed):
            if month in run:
                folder, parts = plan["draft"] / plan["name"] / run[month][1].parent.name, list[pa.Table]()
                folder.mkdir()
                write(folder / "data.parquet", rows_of(results, parts), plan["columns"], plan["types"])
                pq.write_table(pa.concat_tables(parts), folder / run[month][1].name)
                profiles += parts
    return profiles


def write_draft(session: Session, plan: Plan, dates: list[Date]) -> pa.Table:
    shutil.rmtree(plan["draft"], ignore_errors=True)
    plan["draft"].mkdir(parents=True)
    plan["columns"] = plan["saved"] | {name: name for name in plan["scaled"]}
    plan["types"] = saved_timestamp_types(plan["files"])
    profiles = (write_months if plan["months"] and dates else write_file)(session, plan, dates)
    if plan["folds"]:
        tables = read(session, f"from {plan['folds']} order by _copy, _row", repeat(batch_sizes(dates, plan)[0] or 1))
        columns = {"fold": "_copy", "role": "_role"} | plan["columns"]
        write(plan["draft"] / "ml_dataset_folds.parquet", tables, columns, plan["types"])
    return pa.concat_tables(profiles, promote_options="permissive")


def model(dbt: Any, session: Session) -> pa.Table:
    batch_plan, panel_dates = dbt.ref("batch_plan"), dbt.ref("panel_dates")
    plan = json.loads(batch_plan.fetchall()[0][0])
    plan["draft"] = Path(plan["draft"])
    dates = panel_dates.order("trade_date").select("trade_date::string, row_count, first_row, last_row").fetchall()
    try:
        profile = write_draft(session, plan, [Date(*date) for date in dates])
    except (duckdb.Error, OSError) as error:
        shutil.rmtree(plan["draft"], ignore_errors=True)
        sys.tracebacklimit = 0  # dbt would print a traceback around the message
        raise RuntimeError(error) from None
    return profile
