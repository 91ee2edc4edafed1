"""Puts a frame through the project's staging models and input checks, in a database of its own."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from panelscale.api.frames import library_of, to_table
from panelscale.api.workspaces import workspace
from panelscale.errors import InputError
from panelscale.reading.columns import repeated_names, zone_of
from panelscale.reading.inputs import read
from panelscale.reading.ledger import Ledger
from panelscale.reading.request import Request, refuse

# A reserved name, so no column of the user's has it.
ROW_NUMBER = "_id_0"
# In values.
SMALL_FRAME = 2_000_000
# Our own refusals of a value, and a value that the user's SQL fails on. Arrow's reader hands them on as its own errors.
REFUSED_BY_SQL = re.compile("(?:Conversion|Out of Range|Invalid Input) Error: (.*)")
Source = dict[str, Any]


@contextmanager
def staging_for(given: Mapping[str, Any], parameters: pa.Table | None) -> Iterator[Staging]:
    """`given` has the vars without panel_. `parameters` are fitted ones, to use in place of a file."""
    try:
        with ExitStack() as cleanup:
            yield Staging(given, parameters, cleanup)
    except InputError as error:
        # The macros' call stack would bury the message.
        raise InputError(str(error)) from None
    except (duckdb.Error, OSError, pa.ArrowException) as error:
        if found := REFUSED_BY_SQL.search(str(error)):
            raise InputError(f"panelscale: {found[1].removeprefix('panelscale: ')}") from None
        raise


class Staging:
    def __init__(self, given: Mapping[str, Any], parameters: pa.Table | None, cleanup: ExitStack) -> None:
        self.parameters, self.cleanup = parameters, cleanup
        self.workspace = cleanup.enter_context(workspace())
        self.session, self.models = self.workspace.session, self.workspace.models
        self.macros, self.warnings = self.models.macros, self.models.log
        self.sides: dict[str, Source] = {}

        sides = sides_of(given.get("attributes"))
        self.side_frames = [side["path"] if has_frame(side) else None for side in sides]
        named = [side | {"path": f"side frame {n}"} if has_frame(side) else side for n, side in enumerate(sides, 1)]
        fitted = {} if parameters is None else {"parameters": "the scaler's"}
        variables = as_vars(dict(given, path="the frame", attributes=named, **fitted))
        self.settings = self.macros._checked_settings(variables)
        self.macros.give("_settings", self.settings)

    def pin_features(self, features: Mapping[str, list[str]]) -> None:
        """By recipe. A pattern would take whatever columns a new frame has."""
        recipes = self.settings["recipes"]
        self.settings["recipes"] = recipes | {
            name: (body if isinstance(body, dict) else {"steps": body}) | {"features": features[name]}
            for name, body in recipes.items()
            if name in features
        }

    def train_on_all_dates(self) -> None:
        span = "select strftime(min(trade_date), '%Y-%m-%d %H:%M:%S'), max(trade_date)::date::string from panel_dates"
        ((start, end),) = self.session.sql(span).fetchall()
        self.panel["windows"] = [self.macros._parse_train({"start": start.removesuffix(" 00:00:00"), "end": end})]

    def table_of(self, frame: Any, date: dict[str, Any] | None = None, is_strict: bool = False) -> pa.Table:
        """If it `is_strict`, a key that the settings name must go by that name."""
        date = date or self.settings["date"]
        keys = {"symbol": str(self.settings["symbol"]), "date": date["name"]}
        table = to_table(frame, {key: keys[key] for key in keys if not (is_strict and key in self.settings["given"])})
        return table.append_column(date["name"], pa.repeat(date["value"], len(table))) if date["value"] else table

    def stage(self, table: pa.Table, zone: str | None = None, awaits_history: bool = False) -> None:
        """Makes `table` the input, and checks it. Dates are read on the clock of `zone`, or else on their own."""
        self.table = table
        self.session.execute(f"drop {'table' if self.models.tables else 'view'} if exists base_panel")
        # Each check would bind the view and scan Arrow anew, which costs more than to copy a small frame.
        self.is_small = table.num_rows * table.num_columns < SMALL_FRAME
        self.models.tables = {"base_panel"} if self.is_small else set()
        source = self.source_of(table.append_column(ROW_NUMBER, [np.arange(len(table))]), "the frame")
        source["columns"].popitem()
        source |= {"row_number": ROW_NUMBER, "zone": zone or zone_of(table.schema, self.settings["date"]["name"])}
        sources = {"panel": source} | {name: dict(side) for name, side in self.read_sides().items()}
        self.panel: dict[str, Any] = self.macros._checked_panel(self.settings, sources, self.saved_parameters())
        self.panel["awaits_history"] = awaits_history and self.macros._reach(self.panel)["rows"] > 0
        self.macros.give("_panel", self.panel)
        self.models.built = {"read_input"}
        self.models.ref("panel_dates")

    def source_of(self, table: pa.Table, name: str) -> Source:
        """As the macro _open_files describes files."""
        relation = self.macros._quote(name)
        self.session.from_arrow(table).create_view(name)
        return {
            "relation": relation,
            "columns": self.macros._column_kinds(relation),
            "files": [],
            "pattern": name,
            "repeated_names": repeated_names(table.column_names),
        }

    def saved_parameters(self) -> Source | None:
        if self.parameters is not None:
            return self.source_of(self.parameters, self.settings["parameters"])
        path = self.settings["parameters"]
        return None if path is None else self.macros._open_parameters(path)

    def read_sides(self) -> dict[str, Source]:
        for number, (side, frame) in enumerate(zip(self.settings["attributes"], self.side_frames, strict=True), 1):
            if f"side_{number}" not in self.sides:
                self.sides[f"side_{number}"] = self.read_file(side) if frame is None else self.read_frame(side, frame)
        return self.sides

    def read_frame(self, side: dict[str, Any], frame: Any) -> Source:
        if side["wide"]:
            refuse(f"wide is for files. Give {side['path']} a row per symbol and date, as its stack() does.")
        table = self.table_of(frame, side["date"])
        return self.source_of(table, side["path"]) | {"zone": zone_of(table.schema, side["date"]["name"])}

    def read_file(self, side: dict[str, Any]) -> Source:
        located = side | {"path": Path(side["path"]).expanduser().absolute().as_posix()}
        request = self.macros._request(self.settings, located, "panel_attributes.path")
        copy = Path(self.cleanup.enter_context(TemporaryDirectory())) / "side.parquet"
        source = read(Request(self.session, self.macros, **request), Ledger(copy))
        return source | self.macros._duckdb_parquet_source(source["parquet"], source["is_uniform"])


def sides_of(attributes: Any) -> list[Any]:
    """As a list, in which a bare frame has become {path: frame}."""
    listed = attributes if isinstance(attributes, list | tuple) else [] if attributes is None else [attributes]
    return [{"path": side} if library_of(side) else side for side in listed]


def has_frame(side: Any) -> bool:
    return isinstance(side, dict) and library_of(side.get("path")) is not None


def as_vars(given: Mapping[str, Any]) -> dict[str, Any]:
    """In the types that YAML would give: lists for tuples and arrays, and text for paths and dates."""

    def plain(value: Any) -> Any:
        if isinstance(value, Iterable):
            return sorted(value) if isinstance(value, set) else list(value)
        return value.item() if isinstance(value, np.number | np.bool_) else str(value)

    return json.loads(json.dumps({name: value for name, value in given.items() if value is not None}, default=plain))
