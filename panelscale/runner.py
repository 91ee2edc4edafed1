"""Runs the recipes' SQL over batches of whole dates, a few features a query. No formula is here."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from panelscale.aggregates import of_each_run
from panelscale.build import Session
from panelscale.cells import Column, Rows, apart_by_feature, beside_cells, end_to_end, in_cell_order, unquoted
from panelscale.features import Features
from panelscale.fills import estimate_by_date
from panelscale.macros import Macros
from panelscale.moving import Blocks
from panelscale.order_statistics import average_ranks, quantiles

# With fewer, planning a query is much of its cost.
CELLS_PER_QUERY = 1_000_000
# With fewer, it is most of it, and a second core gains nothing.
FEWEST_CELLS = 100_000
WORKERS = min(os.cpu_count() or 1, 8)
SKIPPED_OPTIMIZERS = (
    # DuckDB can't tell how long an Arrow table is, and would hash the rows, not their statistics.
    "join_order,build_side_probe_side,"
    # Every cell finds its match and is already small, so these two only add work.
    "join_filter_pushdown,compressed_materialization,"
    # These gain nothing here, and take seconds on a long query.
    "projection_pullup,common_subplan"
)

Result = TypeVar("Result")
# A column of the cells, such as x_given or x_zscore -> feature -> its values.
Values = dict[str, dict[str, Column]]
Cells = dict[str, Column]


class Pass(NamedTuple):
    """As the macro _runner_passes gives it."""

    stages: list[dict[str, Any]]
    one_date_stages: list[dict[str, Any]] | None
    moving: dict[str, str] | None
    input: str
    unserved: str | None
    reads_given: bool
    outputs: list[str]
    scope: str
    reach: int
    needs_ranks: bool
    em: dict[str, Any] | None


class Chain(NamedTuple):
    """Recipes that have the same features."""

    features: list[str]
    passes: list[Pass]
    results: dict[str, str]
    profile: dict[str, Any]


class Scaled(NamedTuple):
    columns: dict[str, Column]
    profile: pa.Table | None
    em_runs: list[dict[str, Any]]


class Runner:
    """Where steps look back, give it a panel's batches one by one, in date order: it keeps the rows that they need."""

    def __init__(
        self, macros: Macros, panel: dict[str, Any], parameters: pa.Table | None = None, database: Session | None = None
    ) -> None:
        """`database` is from runner_database, for a caller that keeps one."""
        lists = macros._by_features(panel["recipes"])
        self.chains = [compile_chain(macros, recipes, bool(panel["universe"])) for recipes in lists]
        self.reach = max(each.reach for chain in self.chains for each in chain.passes)
        self.in_flight = 1 if self.reach else 2
        self.profiles_all = True
        self.macros, self.parameters, self.output_type = macros, parameters, panel["output_type"]
        self.database = database.cursor() if database else runner_database()
        self.features = Features(macros, self.database)
        self.pool = ThreadPoolExecutor(WORKERS)
        self.forget()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown(cancel_futures=True)
        self.database.close()

    def forget(self) -> None:
        """The next batch does not follow the last."""
        self.past_keys: pa.Table | None = None
        self.past_values: dict[tuple[int, str, str, str], Column] = {}

    def scale(self, keys: pa.Table, values: pa.Table, is_profiled: bool = False) -> Scaled:
        return self.run_chains(self.chains, keys, values, is_profiled)

    def remember(self, keys: pa.Table, values: pa.Table) -> None:
        """For rows that are only looked back at."""
        self.run_chains([up_to_its_windows(chain) for chain in self.chains], keys, values, False)

    def run_chains(self, chains: list[Chain], keys: pa.Table, values: pa.Table, is_profiled: bool) -> Scaled:
        dates = keys["trade_date"].to_numpy()
        last_number = self.past_keys["date_number"][-1].as_py() if self.past_keys else 0
        numbers = last_number + np.cumsum(np.concatenate([[True], dates[1:] != dates[:-1]])[: len(dates)])
        keys = keys.rename_columns([unquoted(name) for name in keys.column_names])
        keys = keys.append_column("date_number", pa.array(numbers, pa.int32()))
        rows = Rows(keys)
        history = Rows(pa.concat_tables([self.past_keys, keys])) if self.past_keys else rows
        latest = history.latest(self.reach) if self.reach else None
        in_universe = keys["in_universe"] if "in_universe" in keys.column_names else None

        columns, profiles, em_runs = dict[str, Column](), list[pa.Table](), list[dict[str, Any]]()
        for number, chain in enumerate(chains):
            usable = {name: self.features.usable(name, values[name], in_universe) for name in chain.features}
            known: Values = {"x_given": {name: x for name, (x, _) in usable.items()}}
            for place, each in enumerate(chain.passes, 1):
                given = {"x": known[each.input]} | ({"unserved": known[each.unserved]} if each.unserved else {})
                given |= {"x_given": known["x_given"]} if each.reads_given else {}
                for role, x in given.items() if each.reach else []:
                    given[role] = {
                        name: self.with_past((number, each.outputs[0], role, name), x[name], latest) for name in x
                    }
                if each.em:
                    given["estimate"], runs = self.estimate(each, each.em, rows, given["x"])
                    em_runs += runs
                if each.stages and each.one_date_stages and rows.date_count == 1:
                    known |= self.run_last_date(each._replace(stages=each.one_date_stages), history, given, rows.count)
                elif each.stages and each.moving:
                    known |= self.run_moving(each, each.moving, history, rows, given)
                elif each.stages:
                    known |= self.run_pass(each, history if each.reach else rows, given, rows.count)
                if each.input not in ["x_given", *chain.results.values(), *(p.input for p in chain.passes[place:])]:
                    del known[each.input]
            for recipe, output in chain.results.items():
                columns |= {f"{name}_{recipe}": self.stored(x, f"{name}_{recipe}") for name, x in known[output].items()}
            if is_profiled:
                known["is_non_finite"] = {name: flags for name, (_, flags) in usable.items()}
                features = [name for name in chain.features if self.profiles_all or may_warn(chain, rows, known, name)]
                profiles += self.in_parts(partial(self.profile, chain, rows, known), features, rows) if features else []

        if self.reach:
            self.past_keys = history.keys.take(latest)
        return Scaled(columns, pa.concat_tables(profiles, promote_options="permissive") if profiles else None, em_runs)

    def stored(self, x: Column, name: str) -> Column:
        if self.output_type == "double":
            return x
        narrow = x.cast(pa.float32())
        if pc.any(pc.is_inf(narrow)).as_py():
            self.macros._refuse(self.macros._overflows(name))
        return narrow

    def with_past(self, key: tuple[int, str, str, str], x: Column, latest: np.ndarray | None) -> Column:
        whole = end_to_end([self.past_values[key], x]) if key in self.past_values else x
        self.past_values[key] = whole.take(latest)
        return whole

    def in_parts(self, task: Callable[[list[str]], Result], features: list[str], rows: Rows) -> Iterator[Result]:
        # Each batch in flight should have work for its share of the cores.
        share = self.in_flight * len(features) * rows.count / WORKERS
        width = math.ceil(min(max(share, FEWEST_CELLS), CELLS_PER_QUERY) / max(rows.count, 1))
        return self.pool.map(task, [features[start : start + width] for start in range(0, len(features), width)])

    def estimate(
        self, each: Pass, em: dict[str, Any], rows: Rows, x: dict[str, Column]
    ) -> tuple[dict[str, Column], list[dict[str, Any]]]:
        zscores = self.run_pass(each._replace(stages=em["zscore_stages"]), rows, {"x": x}, rows.count)
        estimates, runs = estimate_by_date(rows, zscores["x_zscore"], em["tolerance"])
        return estimates, [run | {"recipe": recipe} for run in runs for recipe in em["recipes"]]

    def run_last_date(self, each: Pass, history: Rows, given: Values, kept: int) -> Values:
        reached = history.latest(each.reach + 1)
        given = {role: {name: x.take(reached) for name, x in columns.items()} for role, columns in given.items()}
        return self.run_pass(each, Rows(history.keys.take(reached)), given, kept)

    def run_moving(self, each: Pass, aggregates: dict[str, str], history: Rows, rows: Rows, given: Values) -> Values:
        blocks, past = Blocks(history.symbols, each.reach + 1, rows.count), history.count - rows.count
        own = {role: {name: x[past:] for name, x in columns.items()} for role, columns in given.items()}

        def windows(features: list[str]) -> dict[str, Column]:
            found = [blocks.aggregates(aggregates, given["x"][feature]) for feature in features]
            return {name: pa.chunked_array([columns[name] for columns in found]) for name in aggregates}

        return self.run_pass(each, rows, own, rows.count, windows)

    def run_pass(
        self, each: Pass, rows: Rows, given: Values, kept: int, supplied: Callable[[list[str]], Cells] = lambda _: {}
    ) -> Values:
        """The pass's outputs on the last `kept` of the rows. `supplied` gives some features' cells more columns."""
        x = given["x"]
        groupings = {tuple(stage["groups"]) for stage in each.stages if stage["statistics"]}
        partitions = {groups: rows.symbols if each.reach else rows.partitions(groups) for groups in groupings}

        def statistics(stage: dict[str, Any], cells: dict[str, Column], features: list[str]) -> dict[str, pa.Array]:
            if each.scope == "features":
                parts = np.tile(np.arange(rows.count), len(features))
            else:
                parts = apart_by_feature(partitions[tuple(stage["groups"])], len(features))
            if stage["probabilities"]:
                tables = {"supplied": quantiles_by_part([x[name] for name in features], rows, stage["probabilities"])}
            elif stage["aggregates"]:
                found = of_each_run(stage["aggregates"], cells, rows.section_bounds(len(features)))
                tables = {"supplied": pa.table(found | {"part": np.arange(len(features) * rows.date_count)})}
            else:
                tables = {"cells": pa.table(cells | {"part": parts})}
            return beside_cells(query(self.database, stage["statistics"], tables), parts)

        def run(features: list[str]) -> Values:
            cells = rows.cells(features, each.scope, select(given, features)) | supplied(features)
            if each.stages[-1]["is_numbered"]:
                cells |= rows.numbering(len(features), each.scope)
            if each.needs_ranks:
                cells["r"] = np.concatenate([average_ranks(x[name].to_numpy(), rows.date_bounds) for name in features])
            tables = {}
            if each.scope == "fit" and self.parameters is not None:
                tables["parameters"] = self.parameters.filter(pc.field("feature").isin(features))
            for stage in each.stages:
                beside = statistics(stage, cells, features) if stage["statistics"] else {}
                result = in_cell_order(query(self.database, stage["sql"], tables | {"cells": pa.table(cells | beside)}))
                # One column of a result keeps all the others in memory.
                cells = {name: column for name, column in cells.items() if name not in stage["replaces"]}
                cells |= zip(result.column_names, result.columns, strict=True)
            return {
                name: {feature: column.slice((n + 1) * rows.count - kept, kept) for n, feature in enumerate(features)}
                for name, column in zip(result.column_names, result.columns, strict=True)
            }

        outputs: Values = {}
        for part in [run(list(x))] if each.scope == "features" else self.in_parts(run, list(x), rows):
            for name, columns in part.items():
                outputs.setdefault(name, {}).update(columns)
        return outputs

    def profile(self, chain: Chain, rows: Rows, known: Values, features: list[str]) -> pa.Table:
        cells = {name: end_to_end(columns) for name, columns in select(known, features).items()}
        bounds = rows.section_bounds(len(features))
        positions, dates = np.divmod(np.arange(len(bounds) - 1), rows.date_count)
        measured = of_each_run(chain.profile["aggregates"], cells, bounds) | {
            "feature": pa.array(features).take(positions),
            "trade_date": rows.keys["trade_date"].take(rows.date_bounds[dates]),
            "row_count": np.diff(bounds),
        }
        sql = f"select trade_date, {', '.join(chain.profile['items_of'])} from measured"
        return query(self.database, sql, {"measured": pa.table(measured)})


def runner_database() -> Session:
    """One thread a query, and one query a core."""
    return duckdb.connect(config={"threads": 1, "disabled_optimizers": SKIPPED_OPTIMIZERS})


def query(database: Session, sql: str, tables: dict[str, pa.Table]) -> pa.Table:
    named = sql.lower()
    with database.cursor() as cursor:
        for name, table in tables.items():
            # Each column costs time to bind, even one that is never named.
            unnamed = [column for column in table.column_names if column.isidentifier() and column not in named]
            cursor.register(name, table.drop_columns(unnamed))
        return cursor.sql(sql).to_arrow_table()


def compile_chain(macros: Macros, recipes: list[dict[str, Any]], has_universe: bool) -> Chain:
    plan = macros._passes(recipes)
    return Chain(
        recipes[0]["features"],
        [Pass(**each) for each in macros._runner_passes(plan, has_universe)],
        {name: node["output"] for name, node in plan["results"].items()},
        macros._profile_measures(macros._profiled_cells(plan["results"])),
    )


def may_warn(chain: Chain, rows: Rows, known: Values, feature: str) -> bool:
    """Whether a date has no spread, or a row was not served. It is far quicker to rule that out than to profile."""
    for output in chain.results.values():
        x, unserved = known[output][feature].to_numpy(), known.get(f"{output}_unserved", {}).get(feature)
        least, greatest = (extreme.reduceat(x, rows.date_bounds[:-1]) for extreme in (np.fmin, np.fmax))
        if (least == greatest).any() or (unserved is not None and unserved.null_count < len(unserved)):
            return True
    return False


def up_to_its_windows(chain: Chain) -> Chain:
    """Without what no window reads. A window that no other reads has no stages, and only keeps its input."""
    passes: list[Pass] = []
    for each in reversed(chain.passes):
        is_read = any(later.input in each.outputs for later in passes)
        if is_read or each.reach:
            passes.insert(0, each if is_read else each._replace(stages=[]))
    return chain._replace(passes=passes, results={})


def quantiles_by_part(columns: list[Column], rows: Rows, probabilities: list[float]) -> pa.Table:
    found = np.concatenate([quantiles(column.to_numpy(), rows.date_bounds, probabilities) for column in columns])
    lists = pa.FixedSizeListArray.from_arrays(pa.array(found.ravel(), from_pandas=True), len(probabilities))
    return pa.table({"part": np.arange(len(found)), "_quantiles": lists})


def select(values: Values, features: Sequence[str]) -> dict[str, list[Column]]:
    return {name: [columns[feature] for feature in features] for name, columns in values.items()}
