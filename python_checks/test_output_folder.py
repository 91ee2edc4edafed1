"""The folder holds one build, and a build replaces or removes only what is its own."""

import json

import pandas as pd
import pytest
from harness import make_panel

PANEL = make_panel(5, 80)
TODAY = PANEL[PANEL.trade_date == PANEL.trade_date.max()]
FITTED = {"recipes": {"std": [{"zscore": {"fit": True}}]}}
FIT = FITTED | {"train": {"end": "2025-01-31"}}
FOLD = {"name": "a", "train_start": "2025-01-01", "train_end": "2025-01-31", "test_start": "2025-02-03"}
FOLDS = [FOLD | {"test_end": "2025-02-28"}]
PARAMETERS = "scaler_parameters.parquet"
ALWAYS = {"ml_dataset_scaled.parquet", "scaling_report.csv", "panelscale.sql"}


def put(folder, name, content=b"mine"):
    (folder.outputs / name).parent.mkdir(parents=True, exist_ok=True)
    (folder.outputs / name).write_bytes(content)


def previous(folder):
    return {content for name, content in folder.files().items() if name.startswith("previous/")}


def months(folder, pattern="ml_dataset_scaled/*/data.parquet"):
    return sorted(file.parent.name[-7:] for file in folder.outputs.glob(pattern))


def test_the_record_describes_the_build(quick):
    quick.build(PANEL, **FIT)
    record = quick.record()
    keys = ["format_version", "build_id", "version", "settings", "inputs", "working_folder", "panel", "is_tested"]
    assert list(record) == [*keys, "files"] and record["working_folder"] == "../.."
    assert record["format_version"] == 1 and record["build_id"] == quick.query("from checked_build").build_id[0]
    assert record["settings"] == {"path": "panel.parquet"} | FIT
    assert record["files"] == ALWAYS | {PARAMETERS} == quick.files().keys() - {"build.json"}
    ((name, size, _),) = (file.values() for file in record["inputs"])
    assert (name, size) == (str(quick.path / "panel.parquet"), (quick.path / "panel.parquet").stat().st_size)


@pytest.mark.parametrize(
    ("stored", "scoring", "parameters"),
    [("monthly", "monthly", "inside"), ("monthly", "monthly", "outside"), ("monthly", "file", "outside")]
    + [("file", "monthly", "outside"), ("file", "file", "inside")],
)
def test_scoring_a_day_keeps_the_history(quick, stored, scoring, parameters):
    quick.build(PANEL, layout=stored, **FIT)
    path = quick.outputs / PARAMETERS if parameters == "inside" else quick.path / PARAMETERS
    path.write_bytes(quick.files()[PARAMETERS])
    # A day's file seldom has the types of the history's.
    today = TODAY.assign(trade_date=TODAY.trade_date.dt.strftime("%Y%m%d"))
    message = quick.refusal(today, layout=scoring, parameters=str(path), **FITTED)
    assert "drop 79 of the 80 dates" in message and "--full-refresh" in message and "panel_output_dir" in message

    quick.is_full_refresh = True
    assert len(quick.build(layout=scoring, parameters=str(path), **FITTED)) == len(TODAY)
    assert path.exists() and (PARAMETERS in quick.record()["files"]) == (parameters == "inside")


def test_half_of_the_dates_may_go(quick):
    quick.build(PANEL, layout="monthly")
    assert "drop 41 of the 80" in quick.refusal(PANEL[5 * 41 :], layout="monthly")
    assert "another date column" in quick.refusal(
        PANEL.rename(columns={"trade_date": "day"}), layout="monthly", date="day"
    )
    assert len(quick.build(PANEL[5 * 40 :], layout="monthly")) == 200 and months(quick)[0] == "2025-02"


def test_months_of_the_users_are_kept_and_not_read(quick):
    theirs = "ml_dataset_scaled/panel_month=2019-12/data.parquet"
    put(quick, theirs, PANEL[:3].to_parquet())
    put(quick, "ml_dataset_scaled/panel_month=2025-01/notes.txt")
    before = quick.files()
    for panel in [PANEL, PANEL[PANEL.trade_date >= "2025-02-01"]]:
        quick.use(panel, layout="monthly").run()
        assert before.items() <= quick.files().items()
        assert len(quick.query("from ml_dataset_scaled")) == len(panel)
    assert months(quick) == ["2019-12", "2025-02", "2025-03", "2025-04"]


@pytest.mark.parametrize(
    ("name", "layout"),
    [("scaling_report.csv", "file"), ("ml_dataset_scaled/panel_month=2025-02/data.parquet", "monthly")]
    + [("ml_dataset_scaled", "monthly"), ("build.json", "file")],
)
def test_a_users_file_in_the_way_is_refused(quick, name, layout):
    put(quick, name)
    assert str(quick.outputs / name) in quick.refusal(PANEL, layout=layout)


@pytest.mark.parametrize(
    ("change", "phrase"),
    [({"format_version": 2}, "Upgrade"), ({"files": [{"name": "../../panel.parquet", "size": 1}]}, "Move it")],
)
def test_a_record_that_cannot_be_trusted_is_refused(quick, change, phrase):
    quick.build(PANEL)
    put(quick, "build.json", json.dumps(json.loads(quick.files()["build.json"]) | change).encode())
    assert phrase in quick.refusal()


@pytest.mark.parametrize(
    ("name", "neighbour"), [("out[12]", "out1"), ("o*t/", "out"), ("ou?//", "out"), ('a=b/it\'s "新" %d {x}', "a=b")]
)
def test_the_output_path_is_literal(quick, name, neighbour):
    quick.outputs = quick.path / neighbour
    quick.build(make_panel(5, 150), layout="monthly", output_dir=neighbour, **FIT)
    before = quick.files()
    quick.outputs = quick.path / name
    saved = FITTED | {"parameters": f"{name}/{PARAMETERS}"}
    for layout, settings in [("monthly", FIT), ("monthly", saved), ("file", saved)]:
        panel = PANEL.assign(pe=PANEL.pe * 100).sort_values("symbol")
        output = quick.build(panel, layout=layout, output_dir=name, **settings)
        assert len(output) == len(quick.query("from ml_dataset_scaled")) == len(PANEL)
        assert abs(output.pe_std.mean()) < 1
    quick.outputs = quick.path / neighbour
    assert before.items() <= quick.files().items()


@pytest.mark.parametrize("url", ["s3://bucket/out", "https://example.com/out"])
def test_a_url_is_refused(quick, url):
    assert f"the URL {url}" in quick.refusal(PANEL, output_dir=url)
    assert sorted(file.name for file in quick.path.iterdir()) == ["panel.parquet", "quick.duckdb"]


def test_parameters_that_a_model_may_depend_on_are_kept(quick):
    quick.build(PANEL, **FIT)
    first = quick.files()[PARAMETERS]
    quick.build(**FIT)
    assert previous(quick) == set()
    quick.build(train={"end": "2025-02-28"}, **FITTED)
    second = quick.files()[PARAMETERS]
    assert previous(quick) == {first} != {second}
    quick.build()
    assert previous(quick) == {first, second} and PARAMETERS not in quick.files()


def test_an_output_that_the_user_edited_is_kept(quick):
    quick.build(PANEL)
    put(quick, "scaling_report.csv", b"with my notes")
    quick.build()
    assert previous(quick) == {b"with my notes"} and quick.record()["files"] == ALWAYS


def test_files_of_a_setting_go_with_it(quick):
    quick.build(PANEL, folds=FOLDS, layout="monthly")
    put(quick, "model.pkl")
    quick.build()
    assert quick.files().keys() == ALWAYS | {"build.json", "model.pkl"}
    assert not (quick.outputs / "ml_dataset_scaled").exists()


def test_a_folder_with_no_record_is_taken_over_whole(quick):
    quick.build(PANEL, folds=FOLDS, layout="monthly", **FITTED)
    parameters = quick.files()[PARAMETERS]
    (quick.outputs / "build.json").unlink()
    for name in ["plots/histograms_2.png", "plots/mine.png", "ml_dataset_scaled.parquet.bak", ".draft-0123abcd/x"]:
        put(quick, name)
    assert "drop 79 of the 80" in quick.refusal(TODAY, layout="monthly")
    output = quick.build(PANEL[PANEL.trade_date >= "2025-02-01"], layout="monthly")
    assert len(output) == 5 * 57 and previous(quick) == {parameters} and not list(quick.outputs.glob(".draft*"))
    others = {name for name in quick.files().keys() - quick.record()["files"] if not name.startswith("previous/")}
    assert others == {"build.json", "plots/mine.png", "ml_dataset_scaled.parquet.bak"}


@pytest.mark.parametrize("change", ["replaced", "added", "side file", "parameters"])
def test_an_input_that_changes_during_the_build_is_not_published(quick, change):
    (quick.path / "input").mkdir()
    PANEL.to_parquet(quick.path / "input/a.parquet")
    pd.DataFrame({"symbol": PANEL.symbol.unique(), "sector": "a"}).to_parquet(quick.path / "side.parquet")
    settings = FITTED | {"path": "input", "attributes": {"path": "side.parquet", "static": True}}
    quick.build(train=FIT["train"], **settings)
    before = quick.files()
    (quick.path / "saved.parquet").write_bytes(before[PARAMETERS])

    quick.use(parameters="saved.parquet", **settings).start()
    quick.ref("panel_dates")
    name = {"replaced": "input/a", "added": "input/b", "side file": "side", "parameters": "saved"}[change]
    file = quick.path / f"{name}.parquet"
    # The same bytes: only the time of writing tells.
    file.write_bytes(PANEL[:0].to_parquet() if change == "added" else file.read_bytes())
    with pytest.raises(ValueError, match=f"{name}.parquet changed during the build"):
        quick.ref("published_files")
    assert quick.files() == before
