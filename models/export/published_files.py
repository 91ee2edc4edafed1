"""Move the draft into place. SQL can't rename a file, and a rename is never half done."""

import json
import shutil
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa


def publish(draft: Path, inputs: list[str]) -> list[Path]:
    moves = {file: draft.parent / file.relative_to(draft) for file in sorted(draft.rglob("*")) if file.is_file()}
    # Paths were compared before the build began. A link can still lead from one to the other.
    read = {Path(file).resolve() for file in inputs}
    for target in moves.values():
        if target.resolve() in read:
            raise FileExistsError(f"panelscale: the output {target} is also an input. Change panel_output_dir.")
    for file, target in moves.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
    return list(moves.values())


def model(dbt: Any, session: duckdb.DuckDBPyConnection) -> pa.Table:
    export_plan = dbt.ref("export_plan")
    plan = json.loads(export_plan.fetchall()[0][0])
    draft = Path(plan["draft"]).expanduser()
    draft.mkdir(parents=True, exist_ok=True)
    try:
        for name, (query, options) in plan["copies"].items():
            session.execute(f"copy ({query}) to ? ({options})", [str(draft / name)])
        published = [] if plan["is_dry_run"] else publish(draft, plan["inputs"])
    finally:
        shutil.rmtree(draft)
    return pa.table({"path": pa.array(map(str, published), pa.string())})
