"""panel_output_type, and how each column is encoded."""

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from harness import make_awkward_panel, make_panel

import panelscale

pytestmark = pytest.mark.filterwarnings("ignore::panelscale.InputWarning")

PANEL = make_awkward_panel()
RECIPES = {"z": ["zscore"], "ts": [{"demean": {"window": 3}}]}
SCALED = ["pe_z", "pb_z", "pe_ts", "pb_ts"]


def test_each_interface_rounds_the_doubles_once(folder):
    expected = panelscale.scale(PANEL, recipes=RECIPES).astype(dict.fromkeys(SCALED, "float32"))
    for found in [
        folder.build(PANEL, recipes=RECIPES, output_type="float"),
        folder.query(f"from scale_recipes('{folder.path}/panel.parquet')"),
        panelscale.scale(PANEL, recipes=RECIPES, output_type="float"),
        panelscale.load(folder.outputs).transform(PANEL),
    ]:
        pd.testing.assert_frame_equal(found[["pe", *SCALED]], expected[["pe", *SCALED]], rtol=2e-7, atol=1e-12)
    assert set(folder.query("from scaled_panel")[SCALED].dtypes) == {np.dtype(float)}


def test_a_new_type_rewrites_the_months(quick):
    quick.build(PANEL, recipes=RECIPES, layout="monthly")
    quick.use(recipes=RECIPES, layout="monthly", output_type="float").run()
    assert set(quick.output()[SCALED].dtypes) == {np.dtype("float32")}


def test_what_a_float_cannot_hold_is_refused(quick):
    huge, settings = PANEL.assign(pb=PANEL.pb * 1e40), {"recipes": RECIPES, "output_type": "float"}
    assert "pb_ts has a value beyond" in quick.refusal(huge, **settings)
    with pytest.raises(panelscale.InputError, match="pb_ts has a value beyond"):
        panelscale.scale(huge, **settings)
    assert 'Did you mean "float"?' in quick.refusal(output_type="float32")
    quick.build(PANEL, **settings)
    huge.to_parquet(quick.path / "huge.parquet")
    quick.ref("cli_macros")
    with pytest.raises(Exception, match="pb_ts has a value beyond"):
        quick.query("from scale_recipes('huge.parquet')")


def test_columns_with_few_values_take_little_room(quick):
    panel = make_panel(500, 40).assign(pe=np.random.default_rng(0).normal(size=20_000))
    quick.build(panel, features=["pe"], recipes={"z": ["zscore"], "tenth": ["bucket"], "gap": ["is_missing"]})
    group = pq.read_metadata(quick.outputs / "ml_dataset_scaled.parquet").row_group(0)
    columns = {each["path_in_schema"]: each for each in group.to_dict()["columns"]}
    sizes = {name: columns[name]["total_compressed_size"] / group.num_rows for name in ["pb", "pe_tenth", "pe_gap"]}
    assert sizes["pe_gap"] < 0.1 and sizes["pe_tenth"] < 0.6 and sizes["pb"] < 2
    assert not columns["pe_z"]["has_dictionary_page"] and columns["pe_z"]["compression"] == "UNCOMPRESSED"
