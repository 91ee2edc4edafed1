import numpy as np
import pandas as pd
import pytest
from harness import KEYS, assert_close, make_panel
from sklearn.linear_model import LinearRegression

PANEL = make_panel()
SCALED = ["zscore", "robust", "minmax", "mad", "mean_norm", "demean", "maxabs", "decimal", "log_max"]
RECIPES = (
    {step: [step] for step in [*SCALED, "log", "log1p", "arctan", "box_cox"]}
    | {f"fit_{step}": [{step: {"fit": True}}] for step in [*SCALED, "box_cox"]}
    | {
        "power": ["zscore", "yeo_johnson", {"robust": {"by": "industry"}}],
        "shifted": ["yeo_johnson", "zscore"],
        "rolling": [{"zscore": {"window": 3, "min_periods": 1}}],
        "lines": [{"robust": {"fit": True}}, {"demean": {"fit": True}}, {"minmax": {"fit": True}}],
        "lossy": ["winsorize", "zscore"],
    }
)


@pytest.fixture(scope="module")
def built(runner):
    folder = runner.folder()
    folder.copy_project()
    folder.build(PANEL, features=["pb", "market_cap"], recipes=RECIPES, train={"end": "2025-01-09"})
    return folder


def run_model(folder, sql):
    (folder.project / "models" / "mine.sql").write_text("{{ config(materialized='table') }}\n" + sql)
    return folder.dbt("run", "--select", "mine")


def test_inverse_after_transform_returns_the_input(built):
    selects = [
        f"""select '{name}' as recipe, pb, pb_{name}_unscaled as back
        from ({{{{ unscale(ref('ml_dataset_scaled'), 'pb_{name}', 'pb_{name}') }}}})"""
        for name in RECIPES
        if name != "lossy"
    ]
    assert run_model(built, " union all ".join(selects)), built.errors
    table = built.query("from mine")
    assert len(table) == len(selects) * len(PANEL)
    for name, rows in table.groupby("recipe"):
        assert_close(rows.back, rows.pb, name=name)


def test_fitted_inverse_of_predictions_for_a_date_not_in_the_panel(built):
    pd.DataFrame([("000001", "20300101", 2.0)], columns=[*KEYS, "y"]).to_parquet(built.path / "predictions.parquet")
    assert run_model(built, "{{ unscale(\"'predictions.parquet'\", 'y', 'pb_fit_zscore') }}"), built.errors
    training = PANEL.pb[PANEL.trade_date <= "2025-01-09"]
    assert_close(built.query("from mine").y_unscaled, [training.mean() + 2 * training.std(ddof=0)])


def test_a_lossy_step_has_no_inverse(built):
    assert not run_model(built, "{{ unscale(ref('ml_dataset_scaled'), 'pb_lossy', 'pb_lossy') }}")
    assert "step winsorize loses information" in built.errors[0]


def test_raw_coefficients_are_those_of_a_fit_on_raw_features(built):
    output, terms = built.output(), ["pb_lines", "market_cap_fit_zscore"]
    model = LinearRegression().fit(output[terms], output.pe)
    table = pd.DataFrame({"term": [*terms, "intercept"], "coefficient": [*model.coef_, model.intercept_]})
    table.to_parquet(built.path / "model.parquet")
    assert run_model(built, "{{ raw_coefficients(\"'model.parquet'\") }}"), built.errors
    raw = built.query("from mine").set_index("term").coefficient
    assert_close(raw.intercept + output[["pb", "market_cap"]] @ raw[["pb", "market_cap"]], model.predict(output[terms]))
    assert np.all(raw != 0)

    table.replace("pb_lines", "pb_zscore").to_parquet(built.path / "model.parquet")
    assert not run_model(built, "{{ raw_coefficients(\"'model.parquet'\") }}")
    assert "pb_zscore is not a column whose steps are all linear" in built.errors[0]
