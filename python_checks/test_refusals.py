"""Bad input stops `dbt run` with one message that gives the cause, and writes nothing."""

import pytest
from harness import make_panel

PANEL = make_panel(4, 3)


def with_value(column, value, row=1):
    panel = PANEL.astype({column: str} if isinstance(value, str) else {})
    panel.loc[row, column] = value
    return panel


CASES = {
    "no rows": (PANEL[:0], {}, ["no rows"]),
    "no key": (PANEL.rename(columns={"symbol": "symbols"}), {}, ["panel_symbol", 'Did you mean "symbols"']),
    "no default feature": (PANEL.drop(columns=["pe", "pb"]), {}, ["Set panel_features", "market_cap"]),
    "repeated key": (with_value("symbol", "000001"), {}, ["repeated", '"000001" "2025-01-01']),
    "two spellings of one key": (with_value("trade_date", "20250101", row=4), {}, ["repeated", "000001"]),
    "NULL symbol": (with_value("symbol", None), {}, ['"symbol"', "NULL"]),
    "NULL date": (with_value("trade_date", None), {}, ['"trade_date"', "NULL"]),
    "text": (with_value("pe", "亏损"), {}, ['"pe"', "not a number", "亏损"]),
    "ambiguous date": (with_value("trade_date", "03/04/2025"), {}, ["03/04/2025", "ambiguous", "dateformat"]),
    "two-digit year": (with_value("trade_date", "25-03-04"), {}, ["25-03-04"]),
    "impossible date": (with_value("trade_date", "20250230"), {}, ["20250230"]),
    "overflow": (with_value("pe", 1e200), {}, ['"pe" holds 1e+200']),
    "name taken": (PANEL.assign(PE_zscore=0), {}, ['"pe_zscore"', "Rename the recipe"]),
    "one symbol": (make_panel(1, 3), {}, ["single symbol", "window"]),
    "no file": (PANEL, {"path": "absent.parquet"}, ["No such file", "absent.parquet"]),
    "no feature": (PANEL, {"features": ["pee"]}, ['"pee"', 'Did you mean "pe"']),
    "empty features": (PANEL, {"features": []}, ["panel_features is empty"]),
    "repeated feature": (PANEL, {"features": ["pe", "PE"]}, ['repeats "pe"']),
    "unknown var": (PANEL, {"feature": ["pe"]}, ['Did you mean "panel_features"']),
    "output in glob": (PANEL, {"path": "*.parquet", "output_dir": "x/.."}, ["would match the input"]),
    "output in folder": (PANEL, {"path": "."}, ["would match the input", "panel_output_dir"]),
}


@pytest.mark.parametrize("case", CASES)
def test_refusal(quick, case):
    panel, settings, phrases = CASES[case]
    message = quick.refusal(panel, **settings)
    assert [phrase for phrase in phrases if phrase not in message] == [], message


def test_a_url_is_no_path(quick):
    assert "panel_path is the URL s3://bucket/a" in quick.refusal(path="s3://bucket/a")


@pytest.mark.parametrize("case", ["unknown var", "text", "overflow"])
def test_dbt_shows_the_message_alone(folder, case):
    """These stop it while it parses, in a hook and in a Python model."""
    panel, settings, phrases = CASES[case]
    assert phrases[0] in folder.refusal(panel, **settings)


def test_a_link_from_the_input_to_the_output(quick):
    quick.outputs.mkdir(parents=True)
    PANEL.to_parquet(quick.outputs / "ml_dataset_scaled.parquet")
    (quick.path / "panel.parquet").symlink_to(quick.outputs / "ml_dataset_scaled.parquet")
    assert "is also an input" in quick.refusal()


def test_refused_and_empty_builds_leave_the_outputs(folder):
    assert folder.use(PANEL).dbt("build", "--empty"), folder.errors
    assert folder.files() == {}
    folder.build()
    before = folder.files()
    assert folder.dbt("build", "--empty"), folder.errors
    assert not folder.use(with_value("pe", "oops")).dbt("build")
    assert folder.files() == before
