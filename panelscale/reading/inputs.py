"""Reads each input that the settings name, and describes it for the macros."""

import json
from pathlib import Path
from typing import Any

import pyarrow as pa

from panelscale.build import Build, Relation, Session
from panelscale.macros import querying
from panelscale.reading.columns import repeated_names, zone_of
from panelscale.reading.copies import Copies
from panelscale.reading.csv_notation import notation_of
from panelscale.reading.index import update_index
from panelscale.reading.ledger import Ledger, schema_text
from panelscale.reading.listing import File, find_files
from panelscale.reading.long import LongFiles
from panelscale.reading.parts import Parts
from panelscale.reading.request import Request
from panelscale.reading.wide import read_wide

DESCRIBED = pa.schema({"input": pa.string(), "description_json": pa.string()})


def read_inputs(session: Session, input_settings: Relation) -> pa.Table:
    settings = json.loads(input_settings.fetchall()[0][0])
    macros, requests, sources = querying(Path(settings["project"]), session), {}, {}
    with Copies(session, settings["schema"]) as copies:
        for name, given in settings["requests"].items():
            requests[name] = Request(session, macros, **given)
            source = read(requests[name], copies.ledger(name, given, settings["is_full_refresh"]))
            lasting = [str(copies.lasting(Path(path))) for path in source["parquet"]]
            sources[name] = source | {"request": given, "parquet": lasting}
    for name, source in sources.items():
        source |= macros._duckdb_parquet_source(source["parquet"], source["is_uniform"])
        stamps = source.pop("stamps")
        if name == "panel" and requests[name].indexed is not None:
            table, is_fresh = settings["index_table"], settings["is_full_refresh"]
            source["index"] = update_index(requests[name], table, source, stamps, is_fresh)
    return pa.table([list(sources), list(map(json.dumps, sources.values()))], schema=DESCRIBED)


def refuse_added_files(session: Session, build: Build) -> None:
    """The export that they belong to was still being written. checked_build has looked at the files that were read."""
    for source in build.macros._file_sources(build.panel):
        files = find_files(Request(session, build.macros, **source["request"])) if "request" in source else []
        for added in sorted({str(file.path) for file in files}.difference(source["files"])):
            build.macros._refuse_changed_input(added)


def read(request: Request, ledger: Ledger) -> dict[str, Any]:
    files = find_files(request)
    if not files:
        request.macros._refuse_no_file(request.setting, request.path, request.location)
    # Taken before any row, so that publishing sees each change from here on.
    listed = request.macros._duckdb_listed([request.macros._literal_path(str(file.path)) for file in files])
    notation = notation_of(files, request)
    if request.is_wide:
        rows = read_wide(files, request, notation, ledger.copy)
    else:
        reader = LongFiles(files, request, notation)
        rows = reader.in_place(ledger) or Parts(reader, ledger).read()
    request.log_notes()
    return {
        **listed,
        **notation.for_sql,
        "pattern": request.location,
        "files": [str(file.path) for file in files],
        "first_rows": rows.first_rows,
        "file_of": {file.stem: str(file.path) for file in files if request.is_wide},
        "parquet": [str(path) for path in rows.parquet],
        "stamps": rows.stamps,
        "is_uniform": rows.is_uniform,
        "arrow_schema": schema_text(rows.schema),
        "zone": recorded_zone(files, rows.schema, request, ledger),
        "has_unpadded_symbols": rows.has_unpadded_symbols,
        "repeated_names": sorted({*rows.repeated_names, *repeated_names(rows.schema.names)}),
    }


def recorded_zone(files: list[File], schema: pa.Schema, request: Request, ledger: Ledger) -> str | None:
    """Parquet itself says only that times are instants, which Arrow shows as UTC. Its own schema has the zone."""
    zone = zone_of(schema, request.date["name"])
    for file in files if zone == "UTC" else []:
        if not file.is_csv and not ledger.footer(file.path, file.stamp).is_from_arrow:
            return None
    return zone
