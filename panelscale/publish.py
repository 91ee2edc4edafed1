"""Move the draft into place. SQL can't rename a file, and a rename is never half done."""

import shutil
from pathlib import Path

import pyarrow as pa

from panelscale.build import Build, Relation, Session, subquery
from panelscale.errors import InputError

PARAMETER_ORDER = "fold nulls first, recipe, position, feature, group_value, statistic, knot"


def publish(session: Session, build_settings: Relation, audit: Relation, report: Relation, cli: Relation) -> pa.Table:
    """Returns the paths that it wrote."""
    build = Build(build_settings)
    build.draft.mkdir(parents=True, exist_ok=True)
    try:
        # `dbt run` skips the test that holds this.
        if audit.limit(1).fetchall():
            raise InputError("panelscale: the draft differs from the models, so it is not published. See draft_audit.")
        write_small_files(session, build, report, cli)
        inputs = [file for source in (build.panel["source"], build.panel["side"]) if source for file in source["files"]]
        published = [] if build.is_dry_run else move_into_place(build.draft, inputs, obsolete_files(session, build))
    finally:
        shutil.rmtree(build.draft)
    return pa.table({"path": pa.array(map(str, published), pa.string())})


def write_small_files(session: Session, build: Build, report: Relation, cli: Relation) -> None:
    definitions = f"select definition from {subquery(cli)} order by position"
    copies = {
        "scaling_report.csv": (build.macros._report_for_spreadsheets(subquery(report)), "format csv"),
        "panelscale.sql": (definitions, "format csv, header false, quote '', escape ''"),
    }
    if build.panel["learns"]:
        parameters = f"from {build.parameters_table} order by {PARAMETER_ORDER}"
        copies["scaler_parameters.parquet"] = (parameters, "format parquet")
    for name, (query, options) in copies.items():
        session.execute(f"copy ({query}) to ? ({options})", [str(build.draft / name)])


def obsolete_files(session: Session, build: Build) -> list[Path]:
    """Those of panelscale's own that no longer belong in the monthly folder."""
    if not build.months_table or not (build.draft / build.dataset).is_dir():
        return []
    current = session.sql(f"select unnest([data_file, profile_file]) from {build.months_table}").fetchall()
    folder = build.draft.parent / build.dataset
    stored = {*folder.glob("panel_month=*/_profile-*"), *folder.glob("panel_month=*/data.parquet")}
    return sorted(stored - {Path(file) for (file,) in current})


def move_into_place(draft: Path, inputs: list[str], obsolete: list[Path]) -> list[Path]:
    # A month's profile vouches for its data, so it goes first and comes last.
    files = sorted((file for file in draft.rglob("*") if file.is_file()), key=is_profile)
    moves = {file: draft.parent / file.relative_to(draft) for file in files}
    # Paths were compared before the build began. A link can still lead from one to the other.
    read = {Path(file).resolve() for file in inputs}
    for target in [*moves.values(), *obsolete]:
        if target.resolve() in read or target.is_dir():
            problem = "is a folder, as Spark writes it" if target.is_dir() else "is also an input"
            raise InputError(f"panelscale: the output {target} {problem}. Change panel_output_dir.")

    for file in sorted(obsolete, key=is_profile, reverse=True):
        file.unlink()
        if not any(file.parent.iterdir()):
            file.parent.rmdir()
    for file, target in moves.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
    return list(moves.values())


def is_profile(file: Path) -> bool:
    return file.name.startswith("_profile-")
