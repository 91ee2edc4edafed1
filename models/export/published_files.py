"""Move the draft into place. SQL can't rename a file, and a rename is never half done."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa


def publish(draft: Path, inputs: list[str], obsolete: list[Path]) -> list[Path]:
    # A month's profile vouches for its data, so it goes first and comes last.
    files = sorted((file for file in draft.rglob("*") if file.is_file()), key=is_profile)
    moves = {file: draft.parent / file.relative_to(draft) for file in files}
    # Paths were compared before the build began. A link can still lead from one to the other.
    read = {Path(file).resolve() for file in inputs}
    for target in [*moves.values(), *obsolete]:
        if target.resolve() in read or target.is_dir():
            sys.tracebacklimit = 0  # dbt would print a traceback around the message
            problem = "is a folder, as Spark writes it" if target.is_dir() else "is also an input"
            raise FileExistsError(f"panelscale: the output {target} {problem}. Change panel_output_dir.")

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


def model(dbt: Any, session: duckdb.DuckDBPyConnection) -> pa.Table:
    export_plan = dbt.ref("export_plan")
    plan = json.loads(export_plan.fetchall()[0][0])
    draft = Path(plan["draft"])
    draft.mkdir(parents=True, exist_ok=True)
    try:
        for name, (query, options) in plan["copies"].items():
            session.execute(f"copy ({query}) to ? ({options})", [str(draft / name)])
        has_months = (draft / "ml_dataset_scaled").is_dir()
        obsolete = [Path(file) for (file,) in session.sql(plan["obsolete"]).fetchall()] if has_months else []
        published = [] if plan["is_dry_run"] else publish(draft, plan["inputs"], obsolete)
    finally:
        shutil.rmtree(draft)
    return pa.table({"path": pa.array(map(str, published), pa.string())})
