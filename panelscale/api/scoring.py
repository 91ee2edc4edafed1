"""The scaled columns of a staged frame, in its own row order, and the build's warnings about them."""

from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa

from panelscale.api.frames import NewColumns
from panelscale.api.staging import Staging
from panelscale.batches import Batch, batch_sizes, calendar, is_by_date, overlapping, read_batches, tuned_for_reading
from panelscale.draft import record_em_runs
from panelscale.publish import PARAMETER_ORDER
from panelscale.runner import Runner


def fitted_parameters(staging: Staging) -> pa.Table | None:
    if not any(recipe["is_fitted"] for recipe in staging.panel["recipes"]):
        return None
    table = staging.models.ref("scaler_parameters")
    return staging.session.sql(f"from {table} order by {PARAMETER_ORDER}").to_arrow_table()


def scaled_columns(staging: Staging, parameters: pa.Table | None, row_count: int) -> NewColumns:
    """Of the first `row_count` rows, which are the frame's. Any others are its history."""
    macros, panel, session = staging.macros, staging.panel, staging.session
    dates = calendar(session.table("panel_dates"))
    earlier = list(takewhile(lambda date: date.first_row >= row_count, dates))
    names = [column["name"] for column in panel["scaled"]]
    others = panel["output_columns"][len(panel["source"]["columns"]) :]
    columns = macros._batch_columns(panel)
    columns["saved"] = {name: columns["saved"].get(name, name) for name in ["_row", *others]}
    del columns["non_finite"]
    typed = is_by_date(dates) and staging.models.ref("base_panel")
    rows = macros._rows_by_date(panel, macros._whole_panel(), typed, "true", {})
    numbers = np.empty((len(names), row_count))

    with Runner(macros, panel, parameters) as runner, tuned_for_reading(session, is_sorting=not typed):
        width = len(panel["features"]) + len(names)
        remembered = batch_sizes(earlier, width, runner.reach) if earlier else []
        sizes = remembered + batch_sizes(dates[len(earlier) :], width, runner.reach)

        def scale(numbered: tuple[int, Batch]) -> tuple[pa.Table, pa.Table, list[dict[str, Any]]] | None:
            number, batch = numbered
            if number < len(remembered):
                runner.remember(batch["keys"], batch["values"])
                return None
            unknown = pa.nulls(len(batch["keys"]), pa.bool_())
            scaled = runner.scale(batch["keys"], batch["values"], pa.table(dict.fromkeys(panel["features"], unknown)))
            places = batch["saved"]["_row"].to_numpy()
            own = np.flatnonzero(places < row_count)
            source, target = as_slice(own), as_slice(places[own])
            for row, name in zip(numbers, names, strict=True):
                row[target] = scaled.columns[name].to_numpy()[source]
            return batch["saved"].take(own), scaled.profile, scaled.em_runs

        batches = enumerate(read_batches(session, columns, rows, sizes))
        saved, profiles, em_runs = zip(*filter(None, overlapping(scale, batches, runner.reach > 0)), strict=True)

    warn(staging, pa.concat_tables(profiles, promote_options="permissive"), sum(em_runs, []), row_count)
    unscaled = pa.concat_tables(saved).sort_by("_row") if others else {}
    origins = {column["name"]: column["feature"] for column in panel["scaled"]}
    return NewColumns({name: unscaled[name] for name in others}, names, numbers, origins)


def as_slice(places: np.ndarray) -> np.ndarray | slice:
    """NumPy copies a run several times as fast as it gathers one."""
    is_run = len(places) and (np.diff(places) == 1).all()
    return slice(places[0], places[-1] + 1) if is_run else places


def warn(staging: Staging, profile: pa.Table, em_runs: list[dict[str, Any]], row_count: int) -> None:
    """Runs those of the project's tests that warn, on the frame's own dates."""
    macros, models, panel = staging.macros, staging.models, staging.panel
    own_dates = f"panel_dates where first_row < {row_count}"
    staging.session.from_arrow(profile).create_view("draft_dataset")
    models.built.add("draft_dataset")
    tests = {}
    # Most frames give no cause for these two, and their models would be a tenth of a day's time.
    if staging.session.sql("from draft_dataset where min = max or unserved_count > 0 limit 1").fetchall():
        tests["has_spread"] = f"from {models.ref('daily_scaling_checks')} where zero_spread"
        tests["fills_reach_every_row"] = models.test("fills_reach_every_row")
    if any(step["scope"] == "fit" and step["options"]["by"] for step in panel["steps"]):
        tests["groups_were_seen_in_training"] = models.test("groups_were_seen_in_training")
    if em_runs:
        record_em_runs(staging.session, macros._em_runs(), em_runs, profile.schema.field("trade_date"))
        tests["em_converged"] = models.test("em_converged")
    if any(recipe["is_fitted"] for recipe in panel["recipes"]):
        tests["rows_have_parameters"] = macros._dates_without_parameters(panel, "panel_dates")
    for name, sql in tests.items():
        found = f"from ({sql}\n) where trade_date in (select trade_date from {own_dates})"
        lines = macros._warning_lines({"name": name, "package_name": "panelscale", "compiled_code": found})
        staging.warnings += [f"panelscale: {line}" for line in lines]
