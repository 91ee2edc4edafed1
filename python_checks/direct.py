"""The compiler in plain Jinja, on a frame: no dbt and no file."""

import duckdb
import pandas as pd
import pyarrow as pa
from harness import KEYS, PROJECT, finite

from panelscale.batches import read_batches
from panelscale.macros import Macros
from panelscale.runner import Runner

MACROS = Macros(PROJECT)
DATABASE = duckdb.connect(config={"threads": 1})


def describe(frame, macros=MACROS, **settings):
    kinds = {name: "float" if values.dtype == float else "text" for name, values in frame.items()}
    source = {"columns": kinds, "symbol": "symbol", "date": "trade_date"}
    return macros._describe_panel(macros._checked_settings(settings), source)


def stage(frame, panel, width=100):
    """Makes the tables stg_panel and, where a step is fitted, parameters."""
    numbers = {name: finite(values) for name, values in frame.items() if values.dtype == float}
    DATABASE.register("given", pa.Table.from_pandas(frame.assign(**numbers), preserve_index=False))
    DATABASE.execute("create or replace table stg_panel as from given")
    if panel["learns"]:
        fits = MACROS._fit_queries(panel, "stg_panel", panel["windows"], width)
        DATABASE.execute(f"create or replace table parameters as {MACROS._with(fits, MACROS._all_rows_of(fits))}")


def by_view(frame, panel):
    cells = DATABASE.sql(MACROS._recipe_cells(panel, "stg_panel", "parameters")).df()
    assert len(cells) == len(frame) * len(panel["scaled"])
    return cells.assign(name=cells.feature + "_" + cells.recipe).pivot(index=KEYS, columns="name", values="value")


def by_runner(frame, panel, dates_per_batch=4):
    rows = frame.groupby("trade_date").size()
    sizes = [int(rows.iloc[start : start + dates_per_batch].sum()) for start in range(0, len(rows), dates_per_batch)]
    values = {name: MACROS._quote(name) for name in panel["features"]}
    columns = {"keys": MACROS._cell_keys(panel, panel["steps"]), "values": values}
    parameters = DATABASE.table("parameters").to_arrow_table() if panel["learns"] else None
    with Runner(MACROS, panel, parameters) as runner:
        tables = [
            pa.table(runner.scale(**batch).columns | {key: batch["keys"][key] for key in KEYS})
            for batch in read_batches(DATABASE, columns, "stg_panel order by trade_date", sizes or [0])
        ]
    return pa.concat_tables(tables).to_pandas().set_index(KEYS)


ROUTES = {"view": by_view, "runner": by_runner}


def scale(frame, recipes, route="runner", width=100, **settings):
    """The scaled columns, in the frame's order and with its index."""
    panel = describe(frame, recipes=recipes, **settings)
    stage(frame, panel, width)
    scaled = ROUTES[route](frame, panel).reindex(pd.MultiIndex.from_frame(frame[KEYS]))
    return scaled[[column["name"] for column in panel["scaled"]]].set_axis(frame.index)


def parameters():
    """Those of the last call of scale."""
    return DATABASE.table("parameters").df()
