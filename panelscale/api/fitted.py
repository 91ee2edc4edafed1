"""What a scaler knows once it is fitted, and how that is read from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from panelscale.api.history import Stored
from panelscale.api.staging import sides_of
from panelscale.files import sizes_of
from panelscale.folder import JOURNAL
from panelscale.reading.request import refuse
from panelscale.record import PARAMETERS, RECORD, Record, dataset_files, read_record, recorded_sizes, unrecorded_files

HISTORY = "history.parquet"


class Fitted(NamedTuple):
    # As the macro _layout gives it. Of a folder with no build.json, only the keys are known.
    layout: dict[str, Any]
    parameters: pa.Table | None
    # The training rows that later ones look back at, or the folder that has them.
    history: pa.Table | Path | None
    # Only a fit has seen the input, which panelscale.sql is written for.
    panel: dict[str, Any] | None = None


def read_folder(folder: Path, given: dict[str, Any]) -> tuple[dict[str, Any], Fitted]:
    """Its settings, with paths that work from here, and what was fitted. `given` will replace some of them."""
    record = whole_record(folder)
    if not record and not ("recipes" in given and folder.is_dir()):
        refuse(
            f"{folder} has no {RECORD}. Name a build's output folder, or a saved scaler's. If version 0.1.0 or Spark"
            " wrote it, give load the settings of that build too, with its recipes."
        )
    keys: dict[str, Any] = {"symbol": given.get("symbol"), "date": given.get("date"), "notation": {}}
    layout = record["panel"] if record else keys
    settings = recorded_settings(folder, record, given) if record else {}
    has_own = PARAMETERS in recorded_sizes(record) if record else (folder / PARAMETERS).exists()
    path = given.get("parameters") or (intact(folder, record, PARAMETERS) if has_own else settings.get("parameters"))
    if given.keys() & {"features", "recipes", "columns", "returns"}:
        layout = {key: layout[key] for key in [*keys, "input_labels"] if key in layout}
    return settings, Fitted(layout, read_parquet(path) if path else None, folder)


def whole_record(folder: Path) -> Record | None:
    record = read_record(folder)
    if not record and (folder / JOURNAL).exists():
        refuse(f"A build is publishing to {folder}, or was stopped while it did. Wait for it, or run it again.")
    return record


def intact(folder: Path, record: Record | None, name: str) -> Path:
    file = folder / name
    if record and sizes_of([file], folder).get(name) != recorded_sizes(record).get(name):
        refuse(f"{file} is {'not as it was written' if file.exists() else 'missing'}. Restore it, or build again.")
    return file


def read_parquet(path: str | Path) -> pa.Table:
    try:
        return pq.read_table(Path(path).expanduser(), partitioning=None)
    except FileNotFoundError, pa.ArrowInvalid:
        refuse(f"{path} is missing, or is no parquet file.")


def recorded_settings(folder: Path, record: Record, given: dict[str, Any]) -> dict[str, Any]:
    settings, working = record["settings"], (folder / record["working_folder"]).resolve()

    def located(path: object) -> str:
        return str(working / Path(str(path)).expanduser())

    sides = [
        side | {"path": located(side["path"]) if side["path"] else read_parquet(intact(folder, record, side_file(n)))}
        for n, side in enumerate(sides_of(None if "attributes" in given else settings.get("attributes")), 1)
    ]
    return settings | {
        "symbol": record["panel"]["symbol"],
        "date": record["panel"]["date"],
        "attributes": sides or None,
        "parameters": located(settings["parameters"]) if "parameters" in settings else None,
    }


@contextmanager
def stored_rows(fitted: Fitted) -> Iterator[Stored]:
    """A folder is read as it is now, so a scaler that stays loaded sees each night's build."""
    folder = fitted.history
    if folder is None:
        refuse("A recipe looks back, but none did when the scaler was fitted. Fit it again.")
    if not isinstance(folder, Path):
        yield Stored("the fitted frame", folder, fitted.layout)
        return
    record = whole_record(folder)
    owned = recorded_sizes(record) if record else unrecorded_files(folder)
    files = [intact(folder, record, name) for name in ([HISTORY] if HISTORY in owned else dataset_files(owned))]
    files = files or sorted(folder.glob("ml_dataset_scaled.parquet/*.parquet"))
    if not files:
        refuse(
            f"A recipe looks back, and {folder} has no earlier rows. Load a folder that has its dataset, or put the"
            " earlier dates in the frame and use panelscale.scale."
        )
    yield Stored(str(folder), [str(file) for file in files], record["panel"] if record else fitted.layout)
    if whole_record(folder) != record:
        refuse(f"A build replaced {folder} while it was read. Try again.")


def side_file(number: int) -> str:
    return f"side_{number}.parquet"
