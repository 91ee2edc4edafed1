"""`panelscale clean`. The current folder is the user's, so this removes only files that it knows by name."""

import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from panelscale.macros import querying
from panelscale.reading.copies import copies_beside

WORKING_FILES = {
    "target": ["compiled/panelscale", "run/panelscale", "partial_parse.msgpack", "graph.gpickle"]
    + [f"{name}.json" for name in ["catalog", "graph_summary", "manifest", "run_results", "semantic_manifest"]]
    + ["osi_document.json", "perf_info.json", "index.html", "static_index.html"],
    "logs": ["dbt.log", "dbt.log.[0-9]"],
    ".": ["panelscale.duckdb.tmp"],
}


def clean(folder: Path, project: Path) -> None:
    database = folder / "panelscale.duckdb"
    # Opening it fails while a build runs, before anything is removed.
    if database.exists():
        if theirs := users_objects(database, project):
            print(f"Kept {database.name}, which holds objects of yours: {', '.join(theirs[:10])}")
        else:
            database.unlink()
    if not database.exists():
        shutil.rmtree(copies_beside(database), ignore_errors=True)
    for place, patterns in WORKING_FILES.items():
        for path in [path for pattern in patterns for path in (folder / place).glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for place in ["target/compiled", "target/run", "target", "logs"]:
        with suppress(OSError):
            (folder / place).rmdir()


def users_objects(database: Path, project: Path) -> list[str]:
    with duckdb.connect(database) as session:
        return list(querying(project, session)._users_objects())
