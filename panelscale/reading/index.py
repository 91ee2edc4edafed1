"""The index: a table of each row's keys, text and hash. With it, a monthly build checks the whole input and finds the
changed months, but reads only the files that are new."""

from collections.abc import Sequence
from typing import Any

from panelscale.reading.ledger import digest
from panelscale.reading.request import Request, folded

NUMBERS = {"float", "integer"}


def update_index(
    request: Request, table: str, source: dict[str, Any], stamps: Sequence[str], is_fresh: bool
) -> dict[str, Any] | None:
    """Returns {relation, columns}. One file gets no index, as each new day would have it made again."""
    session, macros = request.session, request.macros
    if is_fresh or not stamps[1:]:
        session.execute(f"drop table if exists {table}")
    if not stamps[1:]:
        return None
    named = request.indexed or []
    columns = {name: kind for name, kind in source["columns"].items() if kind not in NUMBERS or folded(name) in named}
    form = digest(source["arrow_schema"], columns)
    # A row's number has its file's place in it.
    current = [int(digest(form, place, stamp)[:15], 16) for place, stamp in enumerate(stamps)]
    rows = macros._index_rows(source, list(columns), current)
    session.execute(f"create table if not exists {table} as {rows} where false")
    stored = {stamp for (stamp,) in session.sql(f"select distinct _file_stamp from {table}").fetchall()}
    if stored.isdisjoint(current):
        session.execute(f"create or replace table {table} as {rows}")
    else:
        if outdated := sorted(stored.difference(current)):
            session.execute(f"delete from {table} where _file_stamp in ({str(outdated)[1:-1]})")
        if new := [place for place, stamp in enumerate(current) if stamp not in stored]:
            session.execute(f"insert into {table} {rows} where file_index in ({str(new)[1:-1]})")
    return {"relation": table, "columns": columns}
