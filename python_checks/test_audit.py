"""draft_audit holds the file to the models, and the worked examples hold the formulas that they share."""

import numpy as np
import pandas as pd
import pytest
import references as ref
from harness import PROJECT, make_awkward_panel, make_panel

from panelscale import draft

PANEL = make_panel(30, 9)
RECIPES = {
    "zscore": ["zscore"],
    "clean": ["winsorize", {"neutralize": {"log": ["market_cap"]}}, "zscore"],
    "ts": [{"zscore": {"window": 3}}],
    "fit": [{"rank": {"fit": True}}],
}
SETTINGS = {"recipes": RECIPES, "train": {"end": "2025-01-03"}}


def damage_the_file(monkeypatch, damage):
    def write(path, tables):
        damaged = (table.from_pandas(damage(table.to_pandas()), table.schema, preserve_index=False) for table in tables)
        write_parquet(path, damaged)

    write_parquet = draft.write_parquet
    monkeypatch.setattr(draft, "write_parquet", write)


DAMAGE = {
    "swapped features": lambda rows, a, b: rows.assign(**{a: rows[b], b: rows[a]}),
    "shifted by a row": lambda rows, a, b: rows.assign(**{name: np.roll(rows[name], 1) for name in (a, b)}),
    "slightly off": lambda rows, a, b: rows.assign(**{name: rows[name] * (1 + 1e-6) for name in (a, b)}),
    "emptied": lambda rows, a, b: rows.assign(**{a: np.nan, b: np.nan}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_column_is_found_and_not_published(quick, monkeypatch, damage):
    def damaged(rows):
        for recipe in RECIPES:
            rows = DAMAGE[damage](rows, f"pe_{recipe}", f"pb_{recipe}")
        return rows

    damage_the_file(monkeypatch, damaged)
    assert "See draft_audit" in quick.refusal(PANEL, **SETTINGS)
    found = quick.query("select distinct model_name, scaled_feature from draft_audit")
    found = found.groupby("model_name").scaled_feature
    assert set(found.get_group("scaled_recipes")) == {f"{x}_{recipe}" for x in ("pe", "pb") for recipe in RECIPES}
    assert set(found.get_group("scaled_zscore")) == {"pe_zscore", "pb_zscore"}


@pytest.mark.parametrize("layout", ["file", "monthly"])
@pytest.mark.parametrize(
    "damage", [lambda rows: rows[:-1], lambda rows: rows.assign(pb_robust=[*rows.pb_robust[:-1], 9])]
)
def test_one_wrong_or_lost_row_is_found(quick, monkeypatch, damage, layout):
    damage_the_file(monkeypatch, damage)
    quick.refusal(PANEL, layout=layout)
    found = quick.query("from draft_audit")
    assert set(found.symbol) == {"000030"} and set(found.trade_date) == {PANEL.trade_date.max()}


@pytest.mark.parametrize(
    ("model", "column"), [("scaled_minmax", "pe_minmax"), ("scaled_robust", "pb_robust"), ("scaled_recipes", "value")]
)
def test_a_changed_model_is_found(quick, model, column):
    file = quick.copy_project() / "models" / "scaling" / f"{model}.sql"
    config, query = file.read_text().split("\n", 1)
    file.write_text(f"{config}\nselect * replace ({column} + 0.001 as {column}) from ({query})")
    quick.refusal(PANEL)
    assert set(quick.query("from draft_audit").model_name) == {model}


def test_rounding_alone_fails_no_build(quick):
    random = np.random.default_rng(0)
    panel = make_awkward_panel(60, 8)
    panel["pair"] = panel.symbol.astype(int) // 2 * (panel.symbol < "000020")
    panel["offset"] = 1e9 + 1e-3 * random.normal(size=len(panel))
    panel["coarse"] = random.choice([0.1, 0.2, 0.3, 0.7], len(panel))
    panel["twin"] = np.log(panel.market_cap) + 1e-9 * random.normal(size=len(panel))
    recipes = ref.recipes(ref.WITH_STATISTICS) | {
        "collinear": [{"neutralize": {"log": ["market_cap"], "linear": ["twin"]}}],
        "pairs": [{"zscore": {"by": "pair"}}, "rank"],
        "sector": [{"demean": {"by": "industry"}}, "gauss_rank"],
        "power": [{"yeo_johnson": {"by": "pair"}}],
        "clean": [{"neutralize": {"industry": "industry"}}, "bucket"],
        "ts": [{"zscore": {"window": 3}}, "zscore"],
    }
    quick.build(
        panel.sample(frac=1, random_state=0), features=["pe", "market_cap", "offset", "coarse"], recipes=recipes
    )
    assert quick.query("from draft_audit").empty


def test_a_feature_that_stands_still_fails_no_build(quick):
    panel = make_panel(503, 8).assign(pe=lambda panel: panel.symbol.astype(int) * 0.37)
    later = [{"rank": {"window": 3}}, {"zscore": {"window": 3}}, {"rank": {"fit": True}}]
    recipes = {f"r{number}": ["yeo_johnson", step] for number, step in enumerate(later)}
    quick.build(panel.sample(frac=1, random_state=0), features=["pe"], recipes=recipes, train={"end": "2025-01-06"})
    assert quick.query("from draft_audit").empty


def test_the_worked_examples_catch_a_change_to_any_formula(quick):
    steps = set(pd.read_csv(PROJECT / "seeds" / "worked_examples.csv").step)
    quick.use(recipes={step: [step] for step in steps}).start()
    assert len(steps) >= 29 and quick.failures("worked_examples_hold").empty

    def broken(definition):
        return lambda options: definition(options) | {"formula": f"({definition(options)['formula']}) * 1.0001"}

    quick.macros.loaded |= {f"_step__{step}": broken(quick.macros[f"_step__{step}"]) for step in steps}
    assert set(quick.failures("worked_examples_hold").step) == steps


@pytest.mark.parametrize("fault", ["formula", "column"])
def test_dbt_build_fails_and_publishes_nothing(folder, monkeypatch, fault):
    if fault == "formula":
        steps = folder.copy_project() / "macros" / "steps" / "linear.sql"
        steps.write_text(steps.read_text().replace("'q3 - q1'", "'q3 - median'"))
    else:
        damage_the_file(monkeypatch, lambda rows: DAMAGE["swapped features"](rows, "pe_robust", "pb_robust"))
    assert not folder.use(PANEL).dbt("build")
    failed = {name for name, status in folder.status.items() if status == "fail"}
    assert failed == {"worked_examples_hold" if fault == "formula" else "draft_matches_the_models"}
    assert folder.status["published_files"] == "skipped" and folder.files() == {}
