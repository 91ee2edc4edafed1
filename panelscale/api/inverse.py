"""Scaled columns back in their features' own units, by the macro unscale."""

import numpy as np
import pyarrow as pa

from panelscale.api.frames import NewColumns
from panelscale.api.staging import Staging
from panelscale.reading.request import refuse


def unscaled_columns(staging: Staging, scaled: pa.Table, absent: set[str]) -> NewColumns:
    """`scaled` has the frame's scaled columns, and `absent` the features that it lacks. Of a feature's columns, the
    first that has an inverse is used."""
    panel, macros = staging.panel, staging.macros
    recipes, chosen = {recipe["name"]: recipe for recipe in panel["recipes"]}, dict[str, dict[str, str]]()
    columns = [column for column in panel["scaled"] if column["name"] in scaled.column_names]
    for column in sorted(columns, key=lambda column: not has_inverse(recipes[column["recipe"]])):
        chosen.setdefault(column["feature"], column)
    if not chosen:
        refuse(f"The frame has no scaled column to undo, such as {panel['scaled'][0]['name']}.")

    keys = [panel["source"]["symbol"], panel["source"]["date"]]
    given = staging.table.select(keys).slice(0, len(scaled)).append_column("_row", [np.arange(len(scaled))])
    numbers = np.empty((len(chosen), len(scaled)))
    for row, (feature, column) in zip(numbers, chosen.items(), strict=True):
        staging.session.from_arrow(given.append_column("_copy", scaled[column["name"]])).create_view("to_unscale")
        query = macros.unscale("to_unscale", "_copy", column["name"])
        for step in recipes[column["recipe"]]["steps"] if feature in absent else []:
            if step["statistics"] and step["scope"] != "fit":
                refuse(f'{step["where"]} takes its statistics from the column "{feature}". Add it to the frame.')
        row[:] = staging.session.sql(f"select _copy_unscaled from ({query}) order by _row").to_arrow_table()[0]
    return NewColumns({}, list(chosen), numbers, {feature: column["name"] for feature, column in chosen.items()})


def has_inverse(recipe: dict[str, list[dict[str, str]]]) -> bool:
    return all(step.get("inverse") for step in recipe["steps"])
