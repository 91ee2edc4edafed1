"""What a Python model knows of the build that it runs in."""

import json
from pathlib import Path
from typing import Any

import duckdb

from panelscale.macros import Macros

Session = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation


class Build:
    """The one row of the model build_settings."""

    def __init__(self, build_settings: Relation) -> None:
        settings = json.loads(build_settings.fetchall()[0][0])
        self.panel: dict[str, Any] = settings["panel"]
        self.macros = Macros(Path(settings["project"]))
        self.draft = Path(settings["draft"])
        self.dataset: str = settings["dataset"]
        self.is_dry_run: bool = settings["is_dry_run"]
        self.parameters_table: str | None = settings["parameters_table"]
        self.months_table: str | None = settings["months_table"]
        self.em_table: str = settings["em_table"]


def subquery(relation: Relation) -> str:
    return f"({relation.sql_query()})"
