"""Moves a build's files into the output folder. SQL can't rename a file."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from panelscale import draft_folders
from panelscale.build import Build, Relation, Session, subquery
from panelscale.errors import InputError
from panelscale.files import Sizes, files_in
from panelscale.folder import locked
from panelscale.losses import refuse_losses, saved_parameters
from panelscale.reading.inputs import refuse_added_files
from panelscale.record import PARAMETERS

PARAMETER_ORDER = "fold nulls first, recipe, position, feature, group_value, statistic, knot"


def publish(session: Session, build_settings: Relation, checked: Relation, report: Relation, cli: Relation) -> pa.Table:
    """Returns the files that the folder then holds."""
    build = Build(session, build_settings)
    try:
        if build.is_dry_run:
            return listed(build, {})
        ((is_tested,),) = checked.select("is_tested").fetchall()
        refuse_added_files(session, build)
        write_small_files(session, build, report, cli)
        draft_folders.seal(build.draft)
        with locked(build.folder) as folder:
            refuse_losses(session, build, folder)
            reused = set(build.outputs) - files_in(build.draft).keys()
            if not reused <= {name for month in build.months for name in month.files} & folder.intact.keys():
                raise InputError(f"panelscale: another build changed {build.folder} during this one. Run it again.")
            needed = reused | {saved_parameters(build)}
            kept = {name: size for name, size in folder.owned.items() if name in needed}
            return listed(build, folder.publish(build.draft, build.record | {"is_tested": is_tested}, kept))
    finally:
        draft_folders.discard(build.draft)


def publish_report(build: Build, prefix: str, write: Callable[[Path], object]) -> pa.Table:
    """Adds files made from the published dataset. `write` drafts them, at paths that start with `prefix`."""
    if build.is_dry_run:
        return listed(build, {})
    try:
        with locked(build.folder) as folder:
            folder.start_draft(build.draft)
        write(build.draft)
        draft_folders.seal(build.draft)
        with locked(build.folder) as folder:
            if not folder.record or folder.record["build_id"] != build.record["build_id"]:
                raise InputError(f"panelscale: {build.folder} holds another build than the database. Run dbt build.")
            kept = {name: size for name, size in folder.owned.items() if not name.startswith(prefix)}
            files = folder.publish(build.draft, folder.record, kept)
        return listed(build, {name: size for name, size in files.items() if name not in kept})
    finally:
        draft_folders.discard(build.draft)


def write_small_files(session: Session, build: Build, report: Relation, cli: Relation) -> None:
    definitions = f"select definition from {subquery(cli)} order by position"
    copies = {
        "scaling_report.csv": (build.macros._report_for_spreadsheets(subquery(report)), "format csv"),
        "panelscale.sql": (definitions, "format csv, header false, quote '', escape ''"),
    }
    if build.panel["learns"]:
        parameters = f"from {build.parameters_table} order by {PARAMETER_ORDER}"
        copies[PARAMETERS] = (parameters, "format parquet")
    for name, (query, options) in copies.items():
        session.execute(f"copy ({query}) to ? ({options})", [str(build.draft / name)])


def listed(build: Build, files: Sizes) -> pa.Table:
    rows = [{"path": (build.folder / name).as_posix(), "name": name, "size": files[name]} for name in sorted(files)]
    return pa.Table.from_pylist(rows, pa.schema({"path": pa.string(), "name": pa.string(), "size": pa.int64()}))
