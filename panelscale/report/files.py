"""Writes the report's files."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import pyarrow as pa

from panelscale.build import Build, Relation, Session, subquery
from panelscale.macros import Macros
from panelscale.publish import publish_report
from panelscale.report.page import page

PREFIX = "factor_"


def publish_factor_report(
    session: Session, build_settings: Relation, tables: Mapping[str, Relation], pages: Relation
) -> pa.Table:
    build, html = Build(session, build_settings), page(pages, tables["recipe_tests"])
    sources = {name: subquery(table) for name, table in tables.items()}
    return publish_report(build, PREFIX, partial(write_files, session, build.macros, sources, html))


def write_files(session: Session, macros: Macros, tables: Mapping[str, str], html: str, folder: Path) -> Path:
    """`tables` are relations in the session, by name. Returns the page's path."""
    for name, table in tables.items():
        file = folder / f"{PREFIX}{name}.csv"
        session.execute(f"copy ({macros._report_for_spreadsheets(table)}) to ? (format csv)", [str(file)])
    file = folder / f"{PREFIX}report.html"
    file.write_text(html, "utf-8")
    return file
