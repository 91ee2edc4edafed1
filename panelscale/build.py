"""What a Python model knows of the build that it runs in."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import yaml

from panelscale.macros import querying
from panelscale.record import PARAMETERS, Record, way_back

Session = duckdb.DuckDBPyConnection
Relation = duckdb.DuckDBPyRelation


class Month(NamedTuple):
    """A row of month_plan."""

    month: str
    read_from: str
    data_file: str
    profile_file: str

    @property
    def files(self) -> set[str]:
        return {self.data_file, self.profile_file}


class Build:
    """The one row of the model build_settings."""

    def __init__(self, session: Session, build_settings: Relation) -> None:
        settings = json.loads(build_settings.fetchall()[0][0])
        self.panel: dict[str, Any] = settings["panel"]
        self.macros = querying(Path(settings["project"]), session)
        self.draft = Path(settings["draft"])
        self.folder = self.draft.parent
        sources = self.macros._file_sources(self.panel)
        self.record: Record = {
            "build_id": settings["build_id"],
            "version": settings["version"],
            "settings": yaml.safe_load(settings["vars_yaml"]),
            "inputs": [{"name": name} | file for each in sources for name, file in each["listed"].items()],
            "working_folder": way_back(self.folder),
            "panel": self.macros._layout(self.panel),
        }
        self.dataset: str = settings["dataset"]
        self.is_dry_run: bool = settings["is_dry_run"]
        self.is_full_refresh: bool = settings["is_full_refresh"]
        self.parameters_table: str | None = settings["parameters_table"]
        self.joined_table: str | None = settings["joined_table"]
        self.dates_table: str = settings["dates_table"]
        self.em_table: str = settings["em_table"]
        self.months = read_months(session, settings["months_table"]) if settings["months_table"] else []

    @property
    def outputs(self) -> list[str]:
        """The files that the folder must hold, by their paths within it."""
        optional = {PARAMETERS: self.panel["learns"], "ml_dataset_folds.parquet": self.panel["folds"]}
        dataset = [name for month in self.months for name in sorted(month.files)] or [self.dataset]
        return [*dataset, "scaling_report.csv", "panelscale.sql", *(name for name in optional if optional[name])]


def read_months(session: Session, table: str) -> list[Month]:
    columns = "strftime(month, '%Y-%m'), read_from::string, data_file, profile_file"
    return [Month(*row) for row in session.sql(f"select {columns} from {table} order by month").fetchall()]


def subquery(relation: Relation) -> str:
    return f"({relation.sql_query()})"
