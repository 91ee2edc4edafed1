"""Properties of every step, on the compiled SQL of a real build, and the audit that users run."""

import numpy as np
import pandas as pd
import pytest
import references as ref
from harness import PROJECT, assert_close, finite, make_awkward_panel, make_panel
from hypothesis import given
from hypothesis import strategies as st

PANEL = make_awkward_panel(12, 9).assign(pb=lambda panel: abs(panel.pb))
TRAIN = {"end": "2025-01-03"}
SCOPED = ref.WITH_STATISTICS | ref.RANKS
FILLS = {name: (name, {}, None) for name in ["fill_mean", "fill_median"]}
GROUPS = {
    "": ref.recipes(SCOPED | ref.POWERS | ref.POINTWISE | FILLS),
    "by_": ref.recipes(SCOPED | FILLS, by="industry"),
    "rolling_": ref.recipes(SCOPED, window=3, min_periods=2),
    "fit_": ref.recipes(SCOPED | FILLS, fit=True),
    "other_": {step: {"steps": [step]} for step in ["l2", "fill_value", "fill_last", "is_missing"]}
    | {"neutral": {"steps": [{"neutralize": {"industry": "industry", "log": ["market_cap"]}}]}},
}
RECIPES = {prefix + name: recipe for prefix, recipes in GROUPS.items() for name, recipe in recipes.items()}
seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def scale(runner):
    """Runs the build's own scaled_batch on any frame."""
    folder = runner.folder()
    folder.build(PANEL, features=["pb"], recipes=RECIPES, train=TRAIN)

    def run(frame):
        batch = frame.assign(_row=frame.index, pb=finite(frame.pb))
        carried = ", ".join(f"null as _carried_{number}" for number in range(1, 5))
        database.register("batch", batch)
        database.execute(f"create or replace temp view history as select {carried} where false")
        scaled = database.sql("from scaled_batch('batch', 'history') order by _row").df()
        return scaled.set_index("_row")[[f"pb_{name}" for name in RECIPES]]

    with folder.connect() as database:
        database.execute("set disabled_optimizers = 'join_order,projection_pullup'")  # as the build does
        run.full = run(PANEL)
        yield run


def test_every_step_is_covered():
    defined = {
        line.split("_step__")[1].split("(")[0]
        for file in (PROJECT / "macros" / "steps").iterdir()
        for line in file.read_text().splitlines()
        if line.startswith("{% macro _step__")
    }
    steps = [step for recipe in RECIPES.values() for step in recipe["steps"]]
    # fill_em runs in Python, and has this property tested with the other fills.
    assert {step if isinstance(step, str) else next(iter(step)) for step in steps} == defined - {"fill_em"}


@given(seed=seeds, cut=st.sampled_from(sorted(set(PANEL.trade_date))[2:-1]), dropped=st.sampled_from([0, 0.5, 1]))
def test_changing_or_removing_later_dates_changes_no_earlier_value(scale, seed, cut, dropped):
    random, is_later = np.random.default_rng(seed), PANEL.trade_date > cut
    other = make_panel(len(PANEL), 1, seed)
    changed = PANEL.copy()
    changed.loc[is_later, ["pb", "market_cap", "industry"]] = other.assign(pb=other.pb * 1e6)
    scaled = scale(changed[~is_later | (random.random(len(PANEL)) >= dropped)])
    assert_close(scaled.loc[PANEL.index[~is_later]], scale.full[~is_later.to_numpy()])


@given(seed=seeds)
def test_row_order_changes_nothing(scale, seed):
    assert_close(scale(PANEL.sample(frac=1, random_state=seed)), scale.full, 1e-7)


@given(shift=st.floats(0, 1e3), factor=st.floats(1e-3, 1e9))
def test_units_change_nothing(scale, shift, factor):
    steps = ["zscore", "robust", "minmax", "mad", "mean_norm", "rank", "gauss_rank"]
    columns = [f"pb_{prefix}{step}" for prefix in ["", "by_", "rolling_"] for step in steps]
    assert_close(scale(PANEL.assign(pb=(PANEL.pb + shift) * factor))[columns], scale.full[columns], 1e-7)


def test_the_audit_passes_on_the_shipped_steps(folder):
    folder.build(PANEL, features=["pb"], recipes=RECIPES | {"em": ["fill_em"]}, train=TRAIN)
    assert folder.dbt("run-operation", "audit_look_ahead"), folder.log
    assert f"all {len(RECIPES) + 1} scaled columns are unchanged" in folder.log


def test_the_audit_fails_on_a_leaky_step(folder):
    (folder.copy_project() / "macros" / "steps" / "leaky.sql").write_text(
        """{% macro _step__leaky(step) %}
        {{ return({'summary': 'x - the mean of all dates', 'formula': '{x} - avg({x}) over ()'}) }}
        {% endmacro %}"""
    )
    folder.build(PANEL, features=["pb"], recipes={"fine": ["zscore"], "leak": ["leaky"]})
    assert not folder.dbt("run-operation", "audit_look_ahead", "--args", "{cut: 2025-01-06}")
    rows = np.isfinite(PANEL.pb[PANEL.trade_date <= pd.Timestamp("2025-01-06")]).sum()
    assert f"earlier values change in pb_leak ({rows} rows)." in folder.log
