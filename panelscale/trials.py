"""Tries each fill on values that are hidden from it, for imputation_error."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from panelscale.batches import Batch, batch_sizes, calendar, read_batches
from panelscale.build import Build, Relation, Session, subquery
from panelscale.runner import Runner


def fill_hidden_values(
    session: Session, build_settings: Relation, stg_panel: Relation, panel_dates: Relation
) -> pa.Table:
    build = Build(session, build_settings)
    panel, recipes = build.panel, build.macros._trial_recipes(build.panel)
    columns = build.macros._trial_columns(panel, recipes)
    methods = [recipe["name"] for recipe in recipes]
    with Runner(build.macros, panel | {"recipes": recipes}) as runner:
        sizes = batch_sizes(calendar(panel_dates), len(panel["features"]) * (len(methods) + 2), runner.reach)
        batches = read_batches(session, columns, f"{subquery(stg_panel)} order by {panel['date']}", sizes)
        return pa.concat_tables(table for batch in batches for table in hidden_cells(runner, batch, methods))


def hidden_cells(runner: Runner, batch: Batch, methods: list[str]) -> Iterator[pa.Table]:
    filled = runner.scale(batch["keys"], batch["values"]).columns
    for feature in batch["hidden"].column_names:
        places = np.flatnonzero(batch["hidden"][feature].is_valid())
        cells = (
            batch["keys"]
            .select(["symbol", "trade_date"])
            .append_column("hidden", batch["hidden"][feature])
            .take(places)
        )
        cells = cells.append_column("feature", pa.repeat(feature, len(places)))
        for method in methods:
            values = filled[f"{feature}_{method}"].take(places)
            yield cells.append_column("method", pa.repeat(method, len(places))).append_column("filled", values)
