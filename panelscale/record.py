"""build.json, which says what build a folder holds and which files are its own. docs/outputs.md has the format."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

from panelscale.errors import InputError
from panelscale.files import Sizes, sizes_of

FORMAT_VERSION = 1
RECORD = "build.json"
PARAMETERS = "scaler_parameters.parquet"
UNRECORDED = re.compile(
    r"(ml_dataset_scaled|ml_dataset_folds|scaler_parameters)\.parquet|scaling_report\.csv|panelscale\.sql"
    r"|plots/(histograms|coverage|drift|cumulative_ic)(_\d+)?\.png"
)

Record = dict[str, Any]


def read_record(folder: Path) -> Record | None:
    file = folder / RECORD
    if not file.exists():
        return None
    try:
        record = json.loads(file.read_bytes())
        is_newer = record["format_version"] > FORMAT_VERSION
        is_sound = is_newer or ("build_id" in record and all(map(stays_inside, recorded_sizes(record))))
    except ValueError, KeyError, TypeError:
        is_newer = is_sound = False
    if is_newer:
        raise InputError(f"panelscale: {file} has format version {record['format_version']}. Upgrade panelscale.")
    if not is_sound:
        raise InputError(f"panelscale: {file} is not as a build wrote it. Move it away, or change panel_output_dir.")
    return record


def record_text(record: Record, files: Sizes) -> str:
    listed = [{"name": name, "size": size} for name, size in sorted(files.items())]
    whole = {"format_version": FORMAT_VERSION} | record | {"files": listed}
    return json.dumps(whole, indent=2, ensure_ascii=False, default=str) + "\n"


def way_back(folder: Path) -> str:
    """To the working folder. It is relative, so that a project can move as a whole, unless that is another drive."""
    folder, working = folder.resolve(), Path.cwd()
    return Path(os.path.relpath(working, folder) if working.anchor == folder.anchor else working).as_posix()


def recorded_sizes(record: Record) -> Sizes:
    return {file["name"]: file["size"] for file in record["files"]}


def dataset_files(names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith("ml_dataset_scaled") and name.endswith(".parquet")]


def stays_inside(name: str) -> bool:
    return not PurePath(name).anchor and ".." not in PurePath(name).parts


def unrecorded_files(folder: Path) -> Sizes:
    """Version 0.1.0 wrote no record. Its folders have panelscale.sql, and its months a profile."""
    profiles = list(folder.glob("ml_dataset_scaled/panel_month=*/_profile-*"))
    months = sizes_of([*profiles, *(profile.with_name("data.parquet") for profile in profiles)], folder)
    others = sizes_of([*folder.glob("*"), *folder.glob("plots/*")], folder)
    return months | {name: others[name] for name in others if UNRECORDED.fullmatch(name) and "panelscale.sql" in others}
