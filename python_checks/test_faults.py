"""Whatever goes wrong, the outputs are one build or say that they are not, and the next build succeeds."""

import os
import resource
import signal
import subprocess
import time
from functools import partial

import pandas as pd
import pytest
from harness import BIN, make_panel
from quick import Quick

OLD, NEW = make_panel(500, 300, seed=1), make_panel(500, 301, seed=2)
KILL_BEFORE_THE_REPORT = """
import os, signal, sys

def kill(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith("processed/scaling_report.csv"):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
"""


def start(folder, **options):
    command = [BIN / "dbt", *folder.arguments("build")]
    return subprocess.Popen(command, cwd=folder.path, stdout=subprocess.PIPE, text=True, **options)


def read_until(process, text):
    assert any(text in line for line in process.stdout)


@pytest.fixture
def state(folder):
    """Builds OLD, makes NEW the input, and gives a function that says which of them each output holds."""
    Quick(folder.path, None).build(OLD)
    folder.use(NEW)

    def holds():
        output, report = folder.output(), pd.read_csv(folder.outputs / "scaling_report.csv")
        panels = {len(OLD): ("old", OLD), len(NEW): ("new", NEW)}
        name, panel = panels[len(output)]
        assert output.pe.equals(panel.pe) and output.notna().all(axis=None) and len(report) == 6
        return {name, panels[report["count"][0]][0]}

    yield holds
    folder.build(NEW)
    assert holds() == {"new"}
    assert sorted(file.name for file in folder.outputs.iterdir()) == [
        ".panelscale.lock",
        "build.json",
        "ml_dataset_scaled.parquet",
        "panelscale.sql",
        "scaling_report.csv",
    ]


def test_killed_while_drafting(folder, state):
    with start(folder) as process:
        while not list(folder.outputs.glob(".draft-*/*.parquet")):
            assert process.poll() is None
            time.sleep(0.002)
        process.kill()
    assert state() == {"old"}


def test_killed_between_two_files(folder, state):
    """test_kills.py tries every moment of publishing. This is one of them, in dbt itself."""
    (folder.path / "sitecustomize.py").write_text(KILL_BEFORE_THE_REPORT)
    folder.record()
    with start(folder, env=os.environ | {"PYTHONPATH": str(folder.path)}) as process:
        process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert state() == {"old", "new"} and "build.json" not in folder.files()


def test_the_input_is_replaced_after_its_checks(folder, state):
    replace = partial(NEW.assign(pb=NEW.pb + 1).to_parquet, folder.path / "panel.parquet", index=False)
    assert not folder.dbt("build", panel_dates=replace)
    assert "panel.parquet changed during the build" in folder.errors[0] and state() == {"old"}


def test_no_room_to_write(folder, state):
    # A limit on file size fails a write part-way, as a full disk does, and needs no privileges.
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8_000_000, 8_000_000))

    with start(folder, preexec_fn=limit) as process:
        read_until(process, "File too large")
        process.communicate()
    assert process.returncode == 1 and state() == {"old"}


def test_truncated_input(folder, state):
    file = folder.path / "panel.parquet"
    file.write_bytes(file.read_bytes()[:-5000])
    assert "panel.parquet" in folder.refusal()
    assert state() == {"old"}


@pytest.mark.parametrize("shares_a_database", [True, False])
def test_two_builds_at_once(folder, state, runner, shares_a_database):
    other = folder if shares_a_database else runner.folder()
    other.use(path=str(folder.path / "panel.parquet"), output_dir=str(folder.outputs))
    with start(folder) as first, start(other) as second:
        logs = [process.communicate()[0] for process in (first, second)]
    failed = [log for log, process in zip(logs, (first, second), strict=True) if process.returncode]
    assert len(failed) <= shares_a_database and all("lock" in log for log in failed)
    assert state() == {"new"}


def test_a_build_that_another_overtakes_mixes_no_months(folder, runner):
    """The first finds all but its last month stored. Before it publishes, a second replaces them all."""
    mine, theirs = make_panel(5, 80), make_panel(5, 80, seed=1)
    folder.build(mine[:-5], layout="monthly")
    other = runner.folder().use(theirs, layout="monthly", output_dir=str(folder.outputs))
    has_published = folder.use(mine, layout="monthly").dbt("build", draft_dataset=lambda: start(other).communicate())
    assert folder.output().pe.equals(theirs.pe)
    assert not has_published and "another build changed" in folder.errors[0]
