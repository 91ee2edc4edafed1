"""Each dbt test fails on a table that is wrong in its way."""

from harness import make_panel

DAMAGE = {
    "no_nan_or_infinity": "update draft_dataset set max = 'nan' where scaled_feature = 'pe_robust'",
    "missing_stays_missing": "update draft_dataset set filled_count = 1 where scaled_feature = 'pb_robust'",
    "zscores_have_mean_0_and_std_1": "update draft_dataset set std = 1.000001 where scaled_feature = 'pe_zscore'",
    "minmax_lies_in_0_to_1": "update draft_dataset set min = -1e-12 where scaled_feature = 'pe_minmax'",
    "each_date_keeps_its_rows": "delete from draft_dataset where scaled_feature = 'pb_minmax'",
    "draft_matches_the_models": "insert into draft_audit (model_name) values ('scaled_recipes')",
    "output_keeps_every_row": "update draft_rows set written_rows = written_rows - 1",
    "worked_examples_hold": "update worked_examples set expected = null where x = 1000",
}

OWN_MODEL = """
select * from (values (1, 1, -1, -1, 0), (1, 2, 1, 0.5, 1), (1, null, null, 'inf'::double, 1.5))
as t (trade_date, x, good, bad, wide)
"""
OWN_TESTS = """
models:
  - name: own
    columns:
      - name: good
        data_tests:
          - {standardized: {name: good_standardized}}
          - {finite: {name: good_finite}}
          - {missing_stays_missing: {name: good_missing, arguments: {input: x}}}
      - name: bad
        data_tests:
          - {standardized: {name: bad_standardized}}
          - {finite: {name: bad_finite}}
          - {missing_stays_missing: {name: bad_missing, arguments: {input: x}}}
      - name: wide
        data_tests:
          - {in_unit_range: {name: bad_range}}
          - {standardized: {name: bad_mean}}
"""


def test_each_test_fails_on_a_damaged_table(folder):
    folder.build(make_panel())
    assert {folder.status[name] for name in DAMAGE} == {"pass"}
    with folder.connect() as database:
        database.execute(";".join(DAMAGE.values()))
    folder.dbt("test")
    assert {name for name, status in folder.status.items() if status == "fail"} == set(DAMAGE)


def test_the_examples_replace_a_table_with_other_columns(folder):
    assert folder.dbt("seed")
    with folder.connect() as database:
        database.execute("create or replace table worked_examples as select 'zscore' as step")
    assert folder.dbt("build", "--select", "worked_examples"), folder.errors
    assert folder.status["worked_examples_hold"] == "pass"


def test_generic_tests_on_a_users_model(folder):
    models = folder.copy_project() / "models"
    (models / "own.sql").write_text(OWN_MODEL)
    (models / "own.yml").write_text(OWN_TESTS)
    folder.dbt("build", "--select", "own")
    results = {name: status for name, status in folder.status.items() if name.startswith(("good", "bad"))}
    assert len(results) == 8
    assert results == {name: "pass" if name.startswith("good") else "fail" for name in results}
