"""Writes a scaler's folder. docs/python.md has the format."""

import uuid
from pathlib import Path
from typing import Any

from panelscale import draft_folders
from panelscale.api.fitted import HISTORY, Fitted, side_file, stored_rows
from panelscale.api.staging import Source, Staging, as_vars, has_frame, sides_of
from panelscale.folder import locked
from panelscale.macros import Macros, version
from panelscale.reading.request import refuse
from panelscale.record import PARAMETERS, dataset_files, way_back


def write_folder(folder: Path, fitted: Fitted, staging: Staging, settings: dict[str, Any]) -> None:
    """Publishes it as a build would."""
    sides = [side | {"path": None} if has_frame(side) else side for side in sides_of(settings["attributes"])]
    record = {
        "build_id": str(uuid.uuid4()),
        "version": version(),
        "settings": as_vars(dict(settings, attributes=sides or None, parameters=None)),
        "inputs": [],
        "working_folder": way_back(folder),
        "panel": fitted.layout,
    }
    draft = folder / f".draft-{record['build_id']}"
    with locked(folder) as output:
        if dataset_files(output.owned):
            refuse(f"{folder} holds a build, whose dataset a scaler would replace. Save it in a folder of its own.")
        output.start_draft(draft)
        try:
            write_files(draft, fitted, staging)
            draft_folders.seal(draft)
            output.publish(draft, record, {})
        finally:
            draft_folders.discard(draft)


def write_files(draft: Path, fitted: Fitted, staging: Staging) -> None:
    def copy(query: str, name: str) -> None:
        staging.session.execute(f"copy ({query}) to ? (format parquet)", [str(draft / name)])

    parameters = staging.saved_parameters() if fitted.parameters is not None else None
    if parameters:
        copy(f"from {parameters['relation']}", PARAMETERS)
    if names := fitted.layout["history_columns"]:
        with stored_rows(fitted) as stored:
            copy(staging.macros._select(staging.macros._quote_all(names), stored.source(staging)["relation"]), HISTORY)
    for number, side in enumerate(staging.read_sides().values(), 1):
        copy(f"from {side['relation']}", side_file(number))
    if fitted.panel:
        text = cli_text(draft.parent, fitted.panel, parameters, staging.macros)
        (draft / "panelscale.sql").write_text(text, "utf-8")


def cli_text(folder: Path, panel: dict[str, Any], parameters: Source | None, macros: Macros) -> str:
    macros.give("_panel", panel)
    sides = [
        side | {"relation": macros._parquet_files([(folder / side_file(number)).as_posix()])}
        for number, side in enumerate(panel["sides"], 1)
    ]
    file, table = (folder / PARAMETERS).as_posix(), parameters and parameters["relation"]
    return "\n".join(macros._cli_definitions(panel | {"sides": sides}, file, table).values())
